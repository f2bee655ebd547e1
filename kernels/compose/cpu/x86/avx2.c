/* Blending for AVX2. */
#include "kernels/compose/cpu/blend-tmpl.h"

void tx_blend_tile_avx2(const TxBlendJob *job, const TxPiece *tile, const TxOutput *sampled) {
  blend_tile(job, tile, sampled);
}
