/* tx_blend_bytes() for vectors of 16-bit channels. */
#pragma once

#include "common/vector/vector.h"

/* The top byte of each fraction, in the low or the high byte of both its halves. */
TX_INLINE VecU16 spread_weights(VecU32 fractions, bool high) {
  const LaneU16 tops = {3, 3, 7, 7, 11, 11, 15, 15};
  return (VecU16)vec_reorder((VecU8)fractions, (LaneU8)(high ? tops << 8 | 0xff : tops | 0xff00));
}

/* The first half, rounding included. Each channel of a pair of pixels lies beside its fellow. */
TX_INLINE VecU16 blend_across(VecU8 pairs, VecU16 weights) {
  return ((VecU16)pairs << 8 | 128) + vec_rise_of_pairs(pairs) * weights;
}

/* The second half, as in blend_sums(). */
TX_INLINE VecU16 blend_down(VecU16 top, VecU16 bottom, VecU16 weights) {
  VecU16 sum = top + vec_multiply_high(bottom - top, weights);
  return vec_subtract_if_less(sum, weights, bottom, top) >> 8;
}
