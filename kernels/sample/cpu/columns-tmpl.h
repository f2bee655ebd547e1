/* The first half of a wide filter: its taps, and its sums down columns that lie side by side. */
#pragma once

#include "kernels/sample/cpu/blend-tmpl.h"

/* Neighbouring columns of a source. */
typedef struct ColumnRun {
  const TxSource *source;
  int first;
  int n_values;    /* the channels of all of them */
  ptrdiff_t ahead; /* from a row to the one that is prefetched */
} ColumnRun;

TX_INLINE void weigh_run(TxFilter filter, TxFilterShape shape, TxTapRun run, TxTap *restrict taps) {
  shape.filter = filter;
  for (int i = 0; i < shape.n_taps; i++)
    taps[i] = (TxTap){run.first + i, tx_tap_weight(shape, run.fraction, i)};
}

/* Fills in shape.n_taps taps. One on the border, or one that is omitted, loses its weight and reads
 * the sample that is nearest. */
static TxNorm plan_taps(TxFilterShape shape, TxFixed coordinate, TxSiting siting, int n,
                        TxAddressMode mode, bool omits, TxTap *taps) {
  TxTapRun run = tx_tap_run(shape, coordinate, siting);
  TX_WITH_FILTER(shape.filter, weigh_run(FILTER, shape, run, taps))

  TxWeightSums sums = {0, 0};
  for (TxTap *tap = taps; tap < taps + shape.n_taps; tap++) {
    if ((unsigned)tap->index < (unsigned)n) {
      sums.all += tap->weight;
      continue;
    }
    int index = omits ? TX_OUTSIDE : tx_address(tap->index, n, mode);
    tx_sum_weight(&sums, omits ? 0 : tap->weight, index == TX_OUTSIDE);
    *tap = index == TX_OUTSIDE ? (TxTap){tx_clamp(tap->index, 0, n - 1), 0}
                               : (TxTap){index, tap->weight};
  }
  return tx_norm(sums);
}

/* A row of sums, and its taps. */
typedef struct RowSums {
  const TxTap *taps;
  float *sums;
} RowSums;

TX_INLINE void add_words(TxPixelLayout layout, uint32_t mask, const TxWeighing *weighing, int k,
                         float *restrict sums, ptrdiff_t i, int n) {
  const int channels = tx_pixel_channels(layout);
  bool starts = k >= weighing->n_begun;
  for (; i < n; i++) {
    for (int c = 0; c < channels; c++) {
      float sum = starts ? 0 : sums[i * channels + c];
      for (int j = 0; j < weighing->n_rows; j++)
        sum = fmaf(weighing->weights[k][j],
                   channel_value(layout, mask, padded_word(layout, weighing->rows[j], i), c), sum);
      sums[i * channels + c] = sum;
    }
  }
}

/* Adds n_taps rows from tap `first` on. A row is read as words of `layout`. */
TX_INLINE void add_rows(TxPixelLayout layout, const ColumnRun *run, const RowSums *to, int n_sums,
                        int first, int n_taps, int n_begun) {
  const TxSource *source = run->source;
  TxWeighing weighing; /* clearing it would take as long as a short row */
  weighing.n_rows = n_taps;
  weighing.n_sums = n_sums;
  weighing.n_begun = n_begun;
  for (int j = 0; j < n_taps; j++)
    weighing.rows[j] =
        tx_source_pixel(source->layout, source, run->first, to->taps[first + j].index);
  for (int k = 0; k < n_sums; k++) {
    weighing.sums[k] = to[k].sums;
    for (int j = 0; j < n_taps; j++)
      weighing.weights[k][j] = to[k].taps[first + j].weight;
  }
  int n = run->n_values / tx_pixel_channels(layout);
  int done = layout == TX_LAYOUT_8X1 ? add_byte_rows(&weighing, run->ahead, n) : 0;
  for (int k = 0; k < n_sums; k++)
    add_words(layout, source->mask, &weighing, k, to[k].sums, done, n);
}

/* Adds an even number of rows to one row of sums, or to two whose taps read the same rows. The
 * first n_begun of them hold something already. */
TX_INLINE void sum_rows(TxPixelLayout layout, ColumnRun run, const RowSums *to, int n_sums,
                        int n_taps, int n_begun) {
  int j = 0;
  /* The first rows of bytes get a loop of their own, so that neither has a branch. */
  if (layout == TX_LAYOUT_8X1 && n_begun < n_sums && n_taps >= 4) {
    add_rows(layout, &run, to, n_sums, 0, 4, n_begun);
    j = 4;
  }
  for (; j + 4 <= n_taps; j += 4)
    add_rows(layout, &run, to, n_sums, j, 4, layout != TX_LAYOUT_8X1 && j == 0 ? n_begun : n_sums);
  if (j < n_taps)
    add_rows(layout, &run, to, n_sums, j, 2, j == 0 ? n_begun : n_sums);
}

/* Weighs an even number of rows into run->n_values sums, with room as for add_byte_rows(). */
TX_INLINE void sum_down(const ColumnRun *run, RowSums to, int n_taps) {
  if (tx_pixel_is_8bit(run->source->layout))
    sum_rows(TX_LAYOUT_8X1, *run, &to, 1, n_taps, 0);
  else if (tx_pixel_is_16bit(run->source->layout))
    sum_rows(TX_LAYOUT_16X1, *run, &to, 1, n_taps, 0);
  else
    sum_rows(TX_LAYOUT_10X3_2, *run, &to, 1, n_taps, 0);
}
