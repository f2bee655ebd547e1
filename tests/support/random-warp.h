/* Seeded warps, from gentle to ones with folds, poles and holes in view. */
#pragma once

#include "tests/support/reference/warp.h"

/* Fills all of `warp` but its params, and returns the same warp as the kernels take it. A table's
 * positions are for the caller to g_free(). */
TxWarp tx_random_warp(GRand *random, TxWarpKind kind, TxShape input, TxShape view,
                      TxWarpCase *warp);

/* The same onto a surface that is not flat, from an equirectangular frame or an ideal fisheye. */
TxWarp tx_random_panorama(GRand *random, TxWarpKind kind, TxShape input, TxShape view,
                          TxWarpCase *warp);
