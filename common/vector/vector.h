/* One layer of vectors for AVX2, AVX-512 and NEON. Steps are written once against it, and compiled
 * for each. It declares what C's operators lack, and a header for each set defines that. */
#pragma once

#include "common/vector/types.h"

TX_INLINE VecU8 vec_from_lanes(const LaneU8 lanes[VEC_LANES]);
TX_INLINE VecU8 vec_all_lanes(LaneU8 lane);
TX_INLINE LaneU8 vec_lane(VecU8 value, int lane);

/* VEC_WORDS bytes, as numbers. */
TX_INLINE VecI32 vec_load_widened(const uint8_t *from);

/* VEC_WORDS pixels of 2, 3 or 4 bytes and no more, four to a lane. The second gives the byte of its
 * lane at which each begins. */
TX_INLINE VecU8 vec_load_pixels(const uint8_t *from, int bytes);
TX_INLINE VecU32 vec_pixel_starts(int bytes);

/* Stores half a vector: words that are below 2^16, in 16 bits each. */
TX_INLINE void vec_store_narrowed(void *to, VecU32 value);

/* Stores the first 12 bytes of each lane. */
TX_INLINE void vec_store_triples(uint8_t *to, VecU8 lanes);

/* An index is below LANE_BYTES, or has its top bit set and gives 0. */
TX_INLINE VecU8 vec_shuffle(VecU8 value, VecU8 indexes);

/* Items of 1, 2, 4 or 8 bytes from `a` and `b` in turn, from the low or high half of each lane. */
TX_INLINE VecU8 vec_zip_low(VecU8 a, VecU8 b, int bytes);
TX_INLINE VecU8 vec_zip_high(VecU8 a, VecU8 b, int bytes);

/* The even or the odd words of each lane: those of `a`, then those of `b`. */
TX_INLINE VecU8 vec_unzip_words(VecU8 a, VecU8 b, bool odd);

/* These clamp signed numbers to half their bits. Each lane has those of `a`, then those of `b`. */
TX_INLINE VecU8 vec_pack_to_u8(VecU16 a, VecU16 b);
TX_INLINE VecU16 vec_pack_to_i16(VecI32 a, VecI32 b);
TX_INLINE VecU16 vec_pack_to_u16(VecI32 a, VecI32 b);

TX_INLINE VecU8 vec_reverse_lanes(VecU8 lanes);

/* Take 8 or 4 bytes from each lane in turn, which puts in order what was packed once or twice. */
TX_INLINE VecU8 vec_join_halves(VecU8 lanes);
TX_INLINE VecU8 vec_join_quarters(VecU8 lanes);

/* Weigh neighbours and add them. Weights are below 2^7. Sums of bytes, and values of 16 bits, are
 * below 2^15, and sums of those below 2^16. */
TX_INLINE VecU16 vec_weigh_byte_pairs(VecU8 values, VecU8 weights);
TX_INLINE VecU32 vec_weigh_half_pairs(VecU16 values, VecU16 weights);

/* The same for weights that add up to 256, plus 128. */
TX_INLINE VecU16 vec_blend_byte_pairs(VecU8 values, VecU8 weights);

/* The second of each pair less the first. */
TX_INLINE VecU16 vec_rise_of_pairs(VecU8 pairs);

TX_INLINE VecU8 vec_mean_up(VecU8 a, VecU8 b);
TX_INLINE VecU16 vec_multiply_high(VecU16 a, VecU16 b);
TX_INLINE VecU16 vec_min_u16(VecU16 a, VecU16 b);
TX_INLINE VecI32 vec_min_i32(VecI32 a, VecI32 b);

/* a < b ? value - amount : value */
TX_INLINE VecU16 vec_subtract_if_less(VecU16 value, VecU16 amount, VecU16 a, VecU16 b);

/* a == b ? same : other */
TX_INLINE VecI32 vec_select_if_equal(VecF32 a, VecF32 b, VecI32 same, VecI32 other);

/* Where `a` is not a number, these give `b`. */
TX_INLINE VecF32 vec_min(VecF32 a, VecF32 b);
TX_INLINE VecF32 vec_max(VecF32 a, VecF32 b);

TX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 addend);

/* To the nearest, ties to even. */
TX_INLINE VecI32 vec_round(VecF32 value);

/* Each header also defines VEC_NARROWER(name): that of the set to which short rows are left. */
#if TX_HAVE_NEON
#include "common/vector/neon.h"
#elif VEC_BYTES == 64
#include "common/vector/avx512.h"
#else
#include "common/vector/avx2.h"
#endif

/* A window is the bytes that one instruction can pick from: a lane, or with VBMI a vector. */
#ifdef TX_CPU_HAS_VBMI
#define WINDOW_BYTES VEC_BYTES
#define VEC_WITHOUT_VBMI(name) name##_avx512
#else
#define WINDOW_BYTES LANE_BYTES
#define VEC_WITHOUT_VBMI TX_CPU_OWN
#endif
#define VEC_WINDOWS (VEC_BYTES / WINDOW_BYTES)

/* Lane k comes from `first` + k * `apart`. */
TX_INLINE VecU8 vec_load_lanes(const uint8_t *first, ptrdiff_t apart) {
  LaneU8 lanes[VEC_LANES];
  TX_UNROLL_FULLY
  for (int k = 0; k < VEC_LANES; k++)
    lanes[k] = lane_load(first + k * apart);
  return vec_from_lanes(lanes);
}

TX_INLINE VecU8 vec_load_windows(const uint8_t *const from[VEC_WINDOWS]) {
  if (VEC_WINDOWS == 1)
    return vec_load(from[0]);
  LaneU8 lanes[VEC_LANES];
  TX_UNROLL_FULLY
  for (int k = 0; k < VEC_WINDOWS; k++)
    lanes[k] = lane_load(from[k]);
  return vec_from_lanes(lanes);
}

/* vec_shuffle() within windows. */
TX_INLINE VecU8 vec_pick(VecU8 windows, VecU8 indexes) {
#ifdef TX_CPU_HAS_VBMI
  __mmask64 wanted = _mm512_testn_epi8_mask((Raw)indexes, _mm512_set1_epi8(INT8_MIN));
  return (VecU8)_mm512_maskz_permutexvar_epi8(wanted, (Raw)indexes, (Raw)windows);
#else
  return vec_shuffle(windows, indexes);
#endif
}

/* The same where no index has its top bit set. */
TX_INLINE VecU8 vec_pick_all(VecU8 windows, VecU8 indexes) {
#ifdef TX_CPU_HAS_VBMI
  return VEC_BINARY(VecU8, permutexvar_epi8, indexes, windows);
#else
  return vec_shuffle(windows, indexes);
#endif
}

/* vec_shuffle() with one order for all lanes. */
TX_INLINE VecU8 vec_reorder(VecU8 value, LaneU8 order) {
  return vec_shuffle(value, vec_all_lanes(order));
}

/* From pixels of four bytes to what vec_store_triples() takes. */
TX_INLINE VecU8 vec_drop_fourth(VecU8 pixels) {
  return vec_reorder(pixels, (LaneU8){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14});
}

/* Zips the first half of `count` vectors with the second, so many times. */
TX_INLINE void vec_riffle(VecU8 *vectors, int count, int bytes, int rounds) {
  TX_UNROLL_FULLY
  for (int round = 0; round < rounds; round++) {
    VecU8 zipped[LANE_BYTES];
    TX_UNROLL_FULLY
    for (int k = 0; k < count / 2; k++) {
      zipped[2 * k] = vec_zip_low(vectors[k], vectors[k + count / 2], bytes);
      zipped[2 * k + 1] = vec_zip_high(vectors[k], vectors[k + count / 2], bytes);
    }
    TX_UNROLL_FULLY
    for (int k = 0; k < count; k++)
      vectors[k] = zipped[k];
  }
}
