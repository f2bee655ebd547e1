/* The step slide(). Under a gentle affine map, the taps of neighbouring samples lie in a window of
 * a few short rows. Loading those and permuting them costs far less than fetching each tap, and the
 * positions never leave the registers. AVX-512 has a way of its own (avx512/slide.c). */
#pragma once

#include "kernels/sample/cpu/tile.h"

void TX_CPU_OWN(tx_slide_tile)(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]);
