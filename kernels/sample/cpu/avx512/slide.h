/* The step `slide` of steps-tmpl.h, for AVX-512. */
#pragma once

#include "kernels/sample/cpu/tile.h"

void tx_slide_tile(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]);
