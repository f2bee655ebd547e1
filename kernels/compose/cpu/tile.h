/* Blends a tile whose items have been sampled into scratch frames. */
#pragma once

#include "common/cpu.h"
#include "kernels/compose/math/blend.h"

/* `sampled` has an output for each item of each entry in turn, bound from the tile's corner on. */
typedef void TxBlendTileFunc(const TxBlendJob *job, const TxScenePiece *tile,
                             const TxOutput *sampled);

typedef TxBlendTileFunc *TxBlendTile;
TX_CPU_DECLARE(const TxBlendTile, tx_blend_tile);
