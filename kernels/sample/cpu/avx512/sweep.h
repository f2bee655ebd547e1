/* A separable filter of an 8-bit source, row by row, for AVX-512. Where the taps of a vector of
 * samples lie close together, permutes fetch them, and nothing needs transposing. */
#pragma once

#include "kernels/sample/cpu/tile.h"

#define TX_MOST_SWEPT_TAPS 8 /* on either axis */

typedef struct TxSweepShape {
  TxPlane from; /* the columns that are read */
  int bytes;    /* of a pixel */
  int width;    /* in samples */
  int n_across, n_down;
  ptrdiff_t ahead; /* from a row to one that is wanted soon */
} TxSweepShape;

typedef struct TxSweep TxSweep;

size_t tx_sweep_size(const TxSweepShape *shape);

/* `taps` are those of each sample in turn. False if they lie too far apart. */
bool tx_plan_sweep(TxSweep *sweep, const TxSweepShape *shape, const TxTap *taps,
                   const TxNorm *norms);

/* The first half of a row. */
void tx_sweep_down(TxSweep *sweep, const TxTap *taps);

/* The second. Channel c goes to `to` + c * `pitch`, which has room for whole vectors. */
void tx_sweep_across(const TxSweep *sweep, float row_scale, float *to, ptrdiff_t pitch);

/* The same where the mix changes nothing, into pixels like the source's. `pitch` leads to the next
 * row. */
void tx_sweep_to_pixels(const TxSweep *sweep, float row_scale, uint8_t *to, size_t pitch);
