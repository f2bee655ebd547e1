/* The inner loops of the CPU back end, one table for each instruction set. */
#pragma once

#include "kernels/bayer/job.h"

enum {
  TX_BAYER_TILE_WIDTH = 2048,
};

typedef struct TxBayerSteps {
  /* Writes a part of the output that starts in an even column, and is no wider than the above. */
  void (*make_tile)(const TxBayerJob *job, TxRect tile);
} TxBayerSteps;

extern const TxBayerSteps tx_bayer_steps_c;
extern const TxBayerSteps tx_bayer_steps_avx2;
