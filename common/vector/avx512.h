/* vector.h for AVX-512, and what that set alone has. */
#pragma once

#include <immintrin.h>

#define MM(operation) _mm512_##operation
typedef __m512i Raw;

#include "common/vector/x86.h"

#define VEC_NARROWER(name) name##_avx2
#define VEC_IS_AVX512

TX_INLINE VecU8 vec_from_lanes(const LaneU8 lanes[VEC_LANES]) {
  Raw all = _mm512_inserti32x4(_mm512_castsi128_si512((__m128i)lanes[0]), (__m128i)lanes[1], 1);
  all = _mm512_inserti32x4(all, (__m128i)lanes[2], 2);
  return (VecU8)_mm512_inserti32x4(all, (__m128i)lanes[3], 3);
}

TX_INLINE VecU8 vec_all_lanes(LaneU8 lane) {
  return (VecU8)_mm512_broadcast_i32x4((__m128i)lane);
}

TX_INLINE LaneU8 vec_lane(VecU8 value, int lane) {
  return (LaneU8)(lane == 0   ? _mm512_castsi512_si128((Raw)value)
                  : lane == 1 ? _mm512_extracti32x4_epi32((Raw)value, 1)
                  : lane == 2 ? _mm512_extracti32x4_epi32((Raw)value, 2)
                              : _mm512_extracti32x4_epi32((Raw)value, 3));
}

TX_INLINE VecI32 vec_load_widened(const uint8_t *from) {
  return (VecI32)_mm512_cvtepu8_epi32((__m128i)lane_load(from));
}

TX_INLINE VecU8 vec_permute_words(VecU8 value, VecU32 indexes) {
  return VEC_BINARY(VecU8, permutexvar_epi32, indexes, value);
}

#define TRIPLE_WORDS 0x0fff /* as a mask */

TX_INLINE VecU8 vec_load_pixels(const uint8_t *from, int bytes) {
  if (bytes == 2)
    return (VecU8)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
  if (bytes == 4)
    return vec_load(from);
  return vec_permute_words((VecU8)_mm512_maskz_loadu_epi32(TRIPLE_WORDS, from),
                           (VecU32){0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0});
}

TX_INLINE VecU32 vec_pixel_starts(int bytes) {
  return (VecU32){0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3} * (bytes == 3 ? 3u : 4u);
}

TX_INLINE void vec_store_narrowed(void *to, VecU32 value) {
  _mm256_storeu_si256(to, _mm512_cvtepi32_epi16((Raw)value));
}

TX_INLINE void vec_store_triples(uint8_t *to, VecU8 lanes) {
  VecU8 joined = vec_permute_words(lanes, (VecU32){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14});
  _mm256_storeu_si256((__m256i *)to, _mm512_castsi512_si256((Raw)joined));
  lane_store(to + 2 * LANE_BYTES, vec_lane(joined, 2));
}

TX_INLINE VecU8 vec_reverse_lanes(VecU8 lanes) {
  return (VecU8)_mm512_shuffle_i64x2((Raw)lanes, (Raw)lanes, _MM_SHUFFLE(0, 1, 2, 3));
}

TX_INLINE VecU8 vec_join_halves(VecU8 lanes) {
  return VEC_BINARY(VecU8, permutexvar_epi64, _mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), lanes);
}

TX_INLINE VecU8 vec_join_quarters(VecU8 lanes) {
  return vec_permute_words(lanes, (VecU32){0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

TX_INLINE VecU16 vec_subtract_if_less(VecU16 value, VecU16 amount, VecU16 a, VecU16 b) {
  return (VecU16)_mm512_mask_sub_epi16((Raw)value, _mm512_cmplt_epu16_mask((Raw)a, (Raw)b),
                                       (Raw)value, (Raw)amount);
}

TX_INLINE VecI32 vec_select_if_equal(VecF32 a, VecF32 b, VecI32 same, VecI32 other) {
  return (VecI32)_mm512_mask_mov_epi32((Raw)other, _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ), (Raw)same);
}

/* vec_load_widened() for fewer bytes than that, and zeros. */
TX_INLINE VecI32 vec_load_first_widened(const uint8_t *from, int n) {
  return (VecI32)_mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8((__mmask16)((1u << n) - 1), from));
}
