/* The inner loop of the CPU back end, one table for each instruction set. */
#pragma once

#include "common/cpu.h"
#include "kernels/fields/job.h"

typedef struct TxFieldsSteps {
  /* Writes a row that the present field lacks. */
  void (*make_row)(const TxFieldsJob *job, const TxFieldsPlane *plane, int y);
} TxFieldsSteps;

TX_CPU_DECLARE(const TxFieldsSteps, tx_fields_steps);
