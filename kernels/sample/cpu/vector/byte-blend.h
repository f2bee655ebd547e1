/* tx_blend_bytes() for vectors of 16-bit channels. */
#pragma once

#include "common/vector/vector.h"

/* The first half, rounding included. Each channel of a pair of pixels lies beside its fellow. */
TX_INLINE VecU16 blend_across(VecU8 pairs, VecU16 weights) {
  return ((VecU16)pairs << 8 | 128) + vec_rise_of_pairs(pairs) * weights;
}

/* The second half, as in blend_sums(). */
TX_INLINE VecU16 blend_down(VecU16 top, VecU16 bottom, VecU16 weights) {
  VecU16 sum = top + vec_multiply_high(bottom - top, weights);
  return vec_subtract_if_less(sum, weights, bottom, top) >> 8;
}
