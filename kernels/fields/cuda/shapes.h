/* What the kernels and the host agree on. */
#pragma once

#include "kernels/fields/job.h"

enum {
  TX_FIELDS_BLOCK_WIDTH = 32,
  TX_FIELDS_BLOCK_HEIGHT = 4,
  TX_FIELDS_THREAD_BYTES = 8, /* of a row */
  TX_FIELDS_THREAD_PAIRS = 4, /* of a present row and a missing one */
  TX_FIELDS_BLOCK_ROWS = 2 * TX_FIELDS_THREAD_PAIRS * TX_FIELDS_BLOCK_HEIGHT,
};

/* The planes lie one below the other in the grid, each on this many rows of blocks. */
TX_INLINE int tx_fields_blocks_down(const TxFieldsPlane *plane) {
  return tx_div_up(plane->height + 1 - plane->parity, TX_FIELDS_BLOCK_ROWS);
}
