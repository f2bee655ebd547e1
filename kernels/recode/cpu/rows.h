/* The inner loops of the CPU back end, one table for each instruction set. */
#pragma once

#include "common/cpu.h"
#include "kernels/recode/job.h"

typedef struct TxRecodeSteps {
  void (*make_row)(const TxRecodeJob *job, int plane, int y);
} TxRecodeSteps;

TX_CPU_DECLARE(const TxRecodeSteps, tx_recode_steps);
