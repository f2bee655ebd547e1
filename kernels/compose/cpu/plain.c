/* Blending for any processor. */
#include "kernels/compose/cpu/blend-tmpl.h"

void tx_blend_tile_c(const TxBlendJob *job, const TxPiece *tile, const TxOutput *sampled) {
  blend_tile(job, tile, sampled);
}
