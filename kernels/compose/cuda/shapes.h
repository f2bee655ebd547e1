/* What the blending kernel and its planner agree on.
 *
 * A piece is cut into cells: a patch's width of one store's samples, and some rows. A block takes a
 * few cells, and each of its threads a column of each. Its shared memory holds their items, and
 * after those what each item makes of one cell. */
#pragma once

#include "kernels/compose/math/blend.h"
#include "kernels/sample/cuda/plan/shapes.h"
#include "kernels/sample/math/job.h"

#define TX_BLEND_THREADS TX_DIRECT_THREADS
#define TX_BLEND_WARPS (TX_BLEND_THREADS / 32)
#define TX_BLEND_LEAST_ROWS (TX_BLEND_THREADS / TX_TILE_WIDTH * TX_BATCH)
#define TX_BLEND_BLOCKS 5 /* that a multiprocessor holds */

/* A tile, or a plain piece that goes with the tiles. */
typedef struct TxGpuPiece {
  TxScenePiece scene;
  int lone_item; /* of a plain one, among its layer's; otherwise TX_NO_ITEM */
  int n_items;
  /* Its items do not all fit. Those of one entry are taken at a time, for one batch of rows. */
  bool is_deep;
  int cell_rows, block_cells;
  unsigned first_block;
} TxGpuPiece;

/* An item that is ready to make one cell. */
typedef struct TxReadyItem {
  TxSampleJob job;
  TxPatch patch;
  bool skips_clear; /* where the next item, which is its matte, gives 0 */
} TxReadyItem;

typedef struct TxGpuBlendJob {
  TxBlendJob blend; /* without its tiles */
  const TxGpuPiece *pieces;
  int n_pieces;
  unsigned n_blocks;
  int n_ready;       /* the most items of a block */
  int sample_bytes;  /* the most that an item makes of one sample */
  int scratch_bytes; /* the most that all make of one cell */
} TxGpuBlendJob;

/* In shared memory. */
TX_INLINE int tx_scratch_word_bytes(const TxStore *store) {
  return store->bytes == 3 ? 4 : store->bytes;
}

TX_INLINE int tx_cells_across(const TxBlendStore *store, TxRect rect) {
  return tx_div_up(rect.width, TX_TILE_WIDTH << store->x.sub);
}

TX_INLINE int tx_count_cells(const TxBlendStore *store, TxRect rect, int cell_rows) {
  return tx_cells_across(store, rect) * tx_div_up(rect.height, cell_rows << store->y.sub);
}
