/* A separable filter of an 8-bit source, row by row, for AVX-512. Where the taps of a vector of
 * samples lie close together, permutes fetch them, and nothing needs transposing. */
#pragma once

#include "kernels/sample/cpu/tile.h"

#define TX_MOST_SWEPT_TAPS 12 /* on either axis */

typedef struct TxSweep TxSweep;

/* `taps` are n_taps for each of `width` samples, and count from the first of the n_pixels that are
 * read. The result has this size at most. */
size_t tx_sweep_size(int width, int n_taps, int n_pixels);

/* False if the taps lie too far apart. `bytes` is that of a pixel. */
bool tx_plan_sweep(TxSweep *sweep, const TxTap *taps, const TxNorm *norms, int width, int n_taps,
                   int n_pixels, int bytes);

/* Filters down and then across. `from` begins at the first column that is read, and `ahead` leads
 * from a row to one that is wanted soon. Channel c goes to `to` + c * `to_pitch`, which has room for
 * whole vectors. */
void tx_sweep_row(TxSweep *sweep, TxPlane from, ptrdiff_t ahead, const TxTap *row_taps, int n_rows,
                  float row_scale, float *to, ptrdiff_t to_pitch);
