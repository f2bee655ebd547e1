/* vector.h for AVX2 with FMA. */
#pragma once

#include <immintrin.h>

#define MM(operation) _mm256_##operation
typedef __m256i Raw;

#include "common/vector/x86.h"

#define VEC_NARROWER(name) name##_c

TX_INLINE VecU8 vec_from_lanes(const LaneU8 lanes[VEC_LANES]) {
  return (VecU8)_mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)lanes[0]),
                                        (__m128i)lanes[1], 1);
}

TX_INLINE VecU8 vec_all_lanes(LaneU8 lane) {
  return (VecU8)_mm256_broadcastsi128_si256((__m128i)lane);
}

TX_INLINE LaneU8 vec_lane(VecU8 value, int lane) {
  return (LaneU8)(lane ? _mm256_extracti128_si256((Raw)value, 1)
                       : _mm256_castsi256_si128((Raw)value));
}

TX_INLINE VecI32 vec_load_widened(const uint8_t *from) {
  return (VecI32)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
}

TX_INLINE VecU8 vec_load_pixels(const uint8_t *from, int bytes) {
  return bytes == 2   ? vec_all_lanes(lane_load(from))
         : bytes == 3 ? vec_from_lanes((LaneU8[]){lane_load(from), lane_load(from + 8)})
                      : vec_load(from);
}

TX_INLINE VecU32 vec_pixel_starts(int bytes) {
  const uint32_t high = bytes == 2 ? 8 : bytes == 3 ? 4 : 0;
  return (VecU32){0, 1, 2, 3, 0, 1, 2, 3} * (uint32_t)bytes +
         (VecU32){0, 0, 0, 0, 1, 1, 1, 1} * high;
}

TX_INLINE void vec_store_narrowed(void *to, VecU32 value) {
  lane_store(to, (LaneU8)_mm_packus_epi32((__m128i)vec_lane((VecU8)value, 0),
                                          (__m128i)vec_lane((VecU8)value, 1)));
}

TX_INLINE VecU8 vec_permute_words(VecU8 value, VecU32 indexes) {
  return VEC_BINARY(VecU8, permutevar8x32_epi32, value, indexes);
}

TX_INLINE void vec_store_triples(uint8_t *to, VecU8 lanes) {
  VecU8 joined = vec_permute_words(lanes, (VecU32){0, 1, 2, 4, 5, 6, 7, 7});
  lane_store(to, vec_lane(joined, 0));
  _mm_storel_epi64((__m128i *)(to + LANE_BYTES), (__m128i)vec_lane(joined, 1));
}

TX_INLINE VecU8 vec_reverse_lanes(VecU8 lanes) {
  return (VecU8)_mm256_permute4x64_epi64((Raw)lanes, _MM_SHUFFLE(1, 0, 3, 2));
}

TX_INLINE VecU8 vec_join_halves(VecU8 lanes) {
  return (VecU8)_mm256_permute4x64_epi64((Raw)lanes, _MM_SHUFFLE(3, 1, 2, 0));
}

TX_INLINE VecU8 vec_join_quarters(VecU8 lanes) {
  return vec_permute_words(lanes, (VecU32){0, 4, 1, 5, 2, 6, 3, 7});
}

TX_INLINE VecU16 vec_subtract_if_less(VecU16 value, VecU16 amount, VecU16 a, VecU16 b) {
  return value - VEC_BINARY(VecU16, andnot_si256, vec_min_u16(a, b) == b, amount);
}

TX_INLINE VecI32 vec_select_if_equal(VecF32 a, VecF32 b, VecI32 same, VecI32 other) {
  return (VecI32)_mm256_blendv_epi8((Raw)other, (Raw)same, (Raw)_mm256_cmp_ps(a, b, _CMP_EQ_OQ));
}
