/* A faster way for a warp's bytes that keep their format. Under an affine map, the taps of
 * neighbouring samples lie in a window of a few short rows. Loading those and permuting them costs
 * far less than fetching each tap, and the positions never leave the registers. */
#pragma once

#include "kernels/sample/cpu/tile.h"

/* Makes the spans of the tile that it can, which in plain C are none. For each it sets the bit of
 * its row in its cell's word. */
typedef void TxSlideFunc(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]);
TX_CPU_DECLARE(TxSlideFunc, tx_slide_tile);
