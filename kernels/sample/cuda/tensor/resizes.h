/* A tensor whose items are all axis-aligned, in a form so short that 64 of them fit the launch's
 * parameters. What resize.cu and its planner agree on.
 *
 * Any input is read as three channels, in the order of the mix's columns: a first one, and two
 * others that lie alike and may be subsampled. */
#pragma once

#include "kernels/sample/math/wide.h"

#define TX_RESIZE_THREADS 128
#define TX_RESIZE_WARPS (TX_RESIZE_THREADS / 32)
#define TX_BAND 4             /* the rows that a thread makes side by side */
#define TX_MAX_LINEAR_ROWS 32 /* of a warp's tile: one for each lane */
#define TX_ROWS_IN_FLIGHT 6   /* of a wide filter's source */
/* A warp's lanes lie across so many rows of a transposed picture, and fill a sector of the tensor.
 */
#define TX_TRANSPOSED_LANES (TX_MAX_LINEAR_ROWS / TX_BAND)

typedef enum TxReading {
  TX_READ_BYTES,
  TX_READ_WORDS,       /* of 16 bits */
  TX_READ_SEMI_PLANAR, /* a plane of bytes, and one of aligned pairs that has two or more a row */
} TxReading;

/* What the items of one format, pitch and filter share. Arrays of two are for the first channel and
 * for the others. */
typedef struct TxResizeKind {
  int64_t to_third; /* the bytes from a sample of the second channel to that of the third */
  uint32_t pitch[2];
  float gain[3][3], bias[3], border[3];
  uint16_t mask; /* of a word's bits that are in use */
  uint8_t step[2];
  uint8_t sub_x, sub_y;
  uint8_t reading;
  uint8_t wide_filter; /* or TX_FILTER_NEAREST, for the convert method's two taps */
  bool antialias, omits_outside, transposed;
} TxResizeKind;

typedef struct TxLine {
  TxFixed start, step;
} TxLine;

typedef struct TxResizeItem {
  const uint8_t *data[2];
  TxLine u, v;
  uint16_t width, height; /* of the picture */
  uint16_t kind;
  uint8_t shift_x, shift_y; /* of the other channels: their siting's origin, plus TX_PIXEL_ORIGIN */
} TxResizeItem;

/* Steps are in bytes. */
typedef struct TxDenseOutput {
  uint8_t *data;
  uint32_t item_bytes, channel_step, x_step, y_step;
  uint16_t width, height;
  int n_channels;
  TxElements elements;
} TxDenseOutput;

/* A block's tile under a wide filter. */
typedef struct TxWideTile {
  uint16_t columns, rows; /* at most one for each thread, and whole bands */
  int others_begin;       /* in shared memory, in floats */
} TxWideTile;

#define TX_RESIZE_RECORDS 495

/* Row k of the grid makes item k. In the kernels, "columns" and "rows" are those of the picture:
 * the samples along u, and along v. */
typedef struct TxResizeJob {
  TxDenseOutput output;
  int n_items;
  int linear_rows; /* of a warp's tile, unless it is transposed */
  TxWideTile wide;
  /* The items, and after them the kinds: in the device's memory if they do not fit here. */
  const uint64_t *sent;
  uint64_t records[TX_RESIZE_RECORDS];
} TxResizeJob;

/* A warp's tile under the convert method. */
TX_INLINE int tx_linear_columns(const TxResizeKind *kind) {
  return kind->transposed ? 32 / TX_TRANSPOSED_LANES : 32;
}

TX_INLINE int tx_linear_rows(const TxResizeKind *kind, int unless_transposed) {
  return kind->transposed ? TX_MAX_LINEAR_ROWS : unless_transposed;
}

/* One axis of the first channel, or of the others. */
typedef struct TxChannelAxis {
  TxLine line;
  TxSiting siting;
  int n; /* samples */
} TxChannelAxis;

TX_INLINE TxChannelAxis tx_channel_axis(TxLine line, int pixels, int sub, int origin) {
  TxChannelAxis axis = {line, {sub, origin}, (pixels + tx_cut_pixels(origin) + sub) >> sub};
  return axis;
}

TX_INLINE TxChannelAxis tx_axis_across(const TxResizeItem *item, const TxResizeKind *kind,
                                       int others) {
  return tx_channel_axis(item->u, item->width, others ? kind->sub_x : 0,
                         others ? item->shift_x - TX_PIXEL_ORIGIN : TX_PIXEL_ORIGIN);
}

TX_INLINE TxChannelAxis tx_axis_down(const TxResizeItem *item, const TxResizeKind *kind,
                                     int others) {
  return tx_channel_axis(item->v, item->height, others ? kind->sub_y : 0,
                         others ? item->shift_y - TX_PIXEL_ORIGIN : TX_PIXEL_ORIGIN);
}

TX_INLINE TxFilterShape tx_axis_filter(const TxResizeKind *kind, TxChannelAxis axis) {
  float widening = tx_step_length(axis.line.step) * (axis.siting.sub ? 0.5f : 1);
  return tx_filter_shape((TxFilter)kind->wide_filter,
                         kind->antialias && widening > 1 ? widening : 1);
}

/* At least the samples that the taps of `count` neighbouring outputs span. */
TX_INLINE int tx_axis_span(TxChannelAxis axis, TxFilterShape filter, int count) {
  TxFixed step = axis.line.step < 0 ? -axis.line.step : axis.line.step;
  return tx_whole(step * (count - 1) >> axis.siting.sub) + 1 + filter.n_taps;
}

/* A wide filter's arrays in shared memory, for the first channel or for the others. Offsets and
 * sizes count floats. */
typedef struct TxWideArrays {
  TxFilterShape across, down;
  /* Of the source, under one band of the tile. A pair is two columns of the first channel, or one
   * of both others. */
  int n_pairs, n_rows;
  int weights_pitch;
  int sums, row_weights; /* TX_BAND for each half of a pair, and for each row */
  int column_weights;
  int end;
} TxWideArrays;

TX_INLINE TxWideArrays tx_wide_arrays(const TxResizeItem *item, const TxResizeKind *kind,
                                      int others, int tile_columns, int begin) {
  TxChannelAxis x = tx_axis_across(item, kind, others), y = tx_axis_down(item, kind, others);
  TxWideArrays arrays;
  arrays.across = tx_axis_filter(kind, x);
  arrays.down = tx_axis_filter(kind, y);
  int n_columns = tx_axis_span(x, arrays.across, tile_columns);
  arrays.n_pairs = others ? n_columns : tx_div_up(n_columns, 2);
  arrays.n_rows =
      tx_div_up(tx_axis_span(y, arrays.down, TX_BAND), TX_ROWS_IN_FLIGHT) * TX_ROWS_IN_FLIGHT;
  arrays.weights_pitch = arrays.across.n_taps | 2; /* spreads the columns' pairs over the banks */
  arrays.sums = begin;
  arrays.row_weights = arrays.sums + 2 * TX_BAND * arrays.n_pairs;
  arrays.column_weights = arrays.row_weights + TX_BAND * arrays.n_rows;
  arrays.end = (arrays.column_weights + arrays.weights_pitch * tile_columns + 3) & ~3;
  return arrays;
}
