/* The inner loops of the CPU back end, one table for each instruction set. */
#pragma once

#include "common/cpu.h"
#include "kernels/bayer/job.h"

enum {
  TX_BAYER_TILE_WIDTH = 2048,
};

typedef struct TxBayerSteps {
  /* Writes a part of the output that starts in an even column, and is no wider than the above. */
  void (*make_tile)(const TxBayerJob *job, TxRect tile);
} TxBayerSteps;

TX_CPU_DECLARE(const TxBayerSteps, tx_bayer_steps);
