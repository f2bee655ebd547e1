/* Positions in the picture, and what the address modes do to them before any tap is chosen. */
#pragma once

#include "kernels/sample/math/item.h"

TX_INLINE TxFixed tx_ramp_at(const TxRamp *ramp, int x, int y) {
  return ramp->per_x * x + ramp->per_y * y + ramp->start;
}

TX_INLINE TxPosition tx_affine_position(const TxPart *part, int x, int y) {
  TxPosition position = {tx_ramp_at(&part->u, x, y), tx_ramp_at(&part->v, x, y)};
  return position;
}

/* A picture coordinate in a source's own units, in which sample i lies at i, plus `rounding`. */
TX_INLINE TxFixed tx_source_coordinate(TxFixed coordinate, TxSiting siting, TxFixed rounding) {
  int sub = siting.sub & 1; /* tells the compiler that the shift is short */
  return (coordinate + ((rounding << sub) - siting.origin * (TX_FIXED_ONE / 4))) >> sub;
}

TX_INLINE bool tx_mode_folds(TxAddressMode mode) {
  return mode == TX_ADDRESS_REPEAT || mode == TX_ADDRESS_MIRROR;
}

/* Whether the tap next to an edge reads that edge. */
TX_INLINE bool tx_mode_reads_edge(TxAddressMode mode) {
  return mode != TX_ADDRESS_CLAMP && mode != TX_ADDRESS_REPEAT;
}

/* floor(i / n), for n > 0. The picture and its neighbours need no division. */
TX_INLINE int tx_period(int i, int n) {
  if (i >= -n && i < 2 * n)
    return (i >= n) - (i < 0);
  return i >= 0 ? i / n : ~(~i / n);
}

/* Brings a coordinate from the given period of `repeat` or `mirror` into the picture. */
TX_INLINE TxFixed tx_fold(TxFixed coordinate, int period, int n, TxAddressMode mode) {
  TxFixed folded = coordinate - period * n * TX_FIXED_ONE;
  return mode == TX_ADDRESS_MIRROR && (period & 1) ? ~folded + n * TX_FIXED_ONE : folded;
}

TX_INLINE bool tx_is_within(TxFixed coordinate, int n, TxFixed slack) {
  return (uint64_t)(coordinate + slack) < (uint64_t)(n * TX_FIXED_ONE + 2 * slack);
}

/* Folds a coordinate if its mode does. False where `clip` shows the border. */
TX_INLINE bool tx_settle_axis(TxFixed *coordinate, int n, TxAddressMode mode, TxFixed slack) {
  if (tx_is_within(*coordinate, n, slack))
    return true;
  if (tx_mode_folds(mode))
    *coordinate = tx_fold(*coordinate, tx_period(tx_whole(*coordinate), n), n, mode);
  return mode != TX_ADDRESS_CLIP;
}

TX_INLINE TxPosition tx_settle(const TxBounds *bounds, TxFixed slack, TxPosition position) {
  bool shown = tx_is_somewhere(position) &&
               tx_settle_axis(&position.u, bounds->width, bounds->address_x, slack) &&
               tx_settle_axis(&position.v, bounds->height, bounds->address_y, slack);
  return shown ? position : tx_nowhere();
}

/* Whether a position needs no settling, and its nearest and linear taps no addressing. */
TX_INLINE bool tx_is_interior(const TxSampleItem *item, TxPosition position) {
  unsigned margin = (unsigned)item->margin;
  unsigned width = (unsigned)tx_max(item->picture.width - 2 * item->margin, 0);
  unsigned height = (unsigned)tx_max(item->picture.height - 2 * item->margin, 0);
  return (unsigned)tx_whole(position.u) - margin < width &&
         (unsigned)tx_whole(position.v) - margin < height;
}
