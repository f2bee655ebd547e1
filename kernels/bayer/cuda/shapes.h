/* What the kernels and the host agree on. */
#pragma once

#include "kernels/bayer/job.h"

enum {
  TX_BAYER_BLOCK_WIDTH = 32,
  TX_BAYER_BLOCK_HEIGHT = 4,
  TX_BAYER_THREAD_COLUMNS = 4,
  TX_BAYER_THREAD_ROWS = 4,
};

/* The grid begins on a row whose first sample is not green. */
TX_INLINE int tx_bayer_rows_above(const TxBayerJob *job) {
  return job->first_x ^ job->first_y;
}
