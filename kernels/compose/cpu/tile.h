/* Blends a tile whose items have been sampled into scratch frames. */
#pragma once

#include "kernels/compose/math/blend.h"

/* `sampled` has an output for each item of each entry in turn, bound from the tile's corner on. */
typedef void TxBlendTileFunc(const TxBlendJob *job, const TxPiece *tile, const TxOutput *sampled);

TxBlendTileFunc tx_blend_tile_c, tx_blend_tile_avx2;
