/* What the blending kernel and its planner agree on. A block takes a cell's width of one store's
 * samples in one tile, and each of its threads a few rows of one column. */
#pragma once

#include "kernels/compose/math/blend.h"
#include "kernels/sample/cuda/plan/shapes.h"

#define TX_BLEND_ROWS 16

TX_INLINE int tx_blend_columns(const TxBlendStore *store, int width) {
  return tx_div_up(width, TX_TILE_WIDTH << store->x.sub);
}

TX_INLINE int tx_blend_blocks(const TxBlendStore *store, int width, int height) {
  return tx_blend_columns(store, width) * tx_div_up(height, TX_BLEND_ROWS << store->y.sub);
}
