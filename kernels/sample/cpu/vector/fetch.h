/* Vectors of pixels from scattered places. */
#pragma once

#include "common/vector/vector.h"
#include "kernels/sample/cpu/tile.h"

/* Hides where a pointer comes from. The compiler would otherwise take offsets out of vectors, and
 * add the pitch to each, which is slower than loading and indexing. */
TX_INLINE const void *opaque(const void *pointer) {
  __asm__("" : "+r"(pointer));
  return pointer;
}

TX_INLINE double load_eight(const uint8_t *from) {
  double bits;
  memcpy(&bits, from, sizeof bits);
  return bits;
}

/* A lane of `size` bytes from each offset, with three-byte pixels padded. */
TX_INLINE LaneU8 fetch_lane(const uint8_t *from, const uint32_t *offsets, int size) {
#define AT(i, skip, size) tx_load_word(from + offsets[i] + (skip), size)
  if (size == 8)
    return (LaneU8)(LaneF64){load_eight(from + offsets[0]), load_eight(from + offsets[1])};
  if (size == 6)
    return (LaneU8)((LaneU32){AT(0, 0, 4), AT(0, 2, 4), AT(1, 0, 4), AT(1, 2, 4)} >>
                    (LaneU32){0, 8, 0, 8});
  if (size >= 3) /* an inner pixel has a neighbour on its right */
    return (LaneU8)(LaneU32){AT(0, 0, 4), AT(1, 0, 4), AT(2, 0, 4), AT(3, 0, 4)};
  LaneU16 halves = (LaneU16)(LaneU32){AT(0, 0, 2)};
  TX_UNROLL_FULLY
  for (int i = 1; i < 8; i++)
    halves[i] = (uint16_t)AT(i, 0, 2);
  return (LaneU8)halves;
#undef AT
}

TX_INLINE int padded_size(int size) {
  return size % 3 ? size : size / 3 * 4;
}

#ifdef VEC_IS_AVX512
TX_INLINE bool gathers_are_fast(void) {
  return tx_cpu_flags() & TX_CPU_GATHERS;
}

/* A gather's offsets are signed. */
#define GATHER_BIAS 0x80000000u

TX_INLINE VecU32 gather_words(const uint8_t *from, VecU32 offsets) {
  const void *middle = (const void *)((uintptr_t)from + GATHER_BIAS);
  return (VecU32)_mm512_i32gather_epi32((Raw)(offsets ^ GATHER_BIAS), middle, 1);
}

/* Gathers take 4 or 8 bytes. Where fewer are wanted, the rest lie before them, lest they leave the
 * plane: all but its first bytes have that many before them, and those have a row after them. */
TX_INLINE VecU8 gather_vector(const uint8_t *from, const uint32_t *offsets, int size) {
  if (size == 3 || size == 4)
    return (VecU8)gather_words(from, (VecU32)vec_load(offsets));
  if (size == 2) {
    VecI32 halves[2];
    TX_UNROLL_FULLY
    for (int k = 0; k < 2; k++) {
      VecU32 at = (VecU32)vec_load(offsets + k * VEC_WORDS);
      VecU32 back = (VecU32)_mm512_min_epu32((Raw)at, _mm512_set1_epi32(2));
      halves[k] = (VecI32)(gather_words(from, at - back) >> (back << 3) & 0xffff);
    }
    return vec_join_halves((VecU8)vec_pack_to_u16(halves[0], halves[1]));
  }
  Raw at = _mm512_cvtepu32_epi64(_mm256_loadu_si256((const __m256i *)offsets));
  if (size == 8)
    return (VecU8)_mm512_i64gather_epi64(at, from, 1);
  Raw back = _mm512_min_epu64(at, _mm512_set1_epi64(2));
  Raw pairs = _mm512_srlv_epi64(_mm512_i64gather_epi64(at - back, from, 1), back << 3);
  return vec_reorder((VecU8)pairs, (LaneU8){0, 1, 2, 2, 3, 4, 5, 5, 8, 9, 10, 10, 11, 12, 13, 13});
}
#else
TX_INLINE bool gathers_are_fast(void) {
  return false;
}
#endif

#if VEC_BYTES == 32
/* For 4 or 8 bytes. Neither a load that fills a vector nor a blend takes a shuffle's unit. */
TX_INLINE VecU8 blend_loads(const uint8_t *from, const uint32_t *offsets, int size) {
  const int count = VEC_BYTES / size;
  Raw loads[VEC_WORDS];
  TX_UNROLL_FULLY
  for (int i = 0; i < count; i++)
    loads[i] = size == 4 ? (Raw)vec_all_words(tx_load_word(from + offsets[i], 4))
                         : (Raw)_mm256_set1_pd(load_eight(from + offsets[i]));
  if (size == 4) {
    TX_UNROLL_FULLY
    for (int i = 0; i < 4; i++)
      loads[i] = _mm256_blend_epi32(loads[2 * i], loads[2 * i + 1], 0xaa);
  }
  return (VecU8)_mm256_blend_epi32(_mm256_blend_epi32(loads[0], loads[1], 0xcc),
                                   _mm256_blend_epi32(loads[2], loads[3], 0xcc), 0xf0);
}
#endif

/* The same as fetch_lane() for a vector. `gathers` is what gathers_are_fast() says. */
TX_INLINE VecU8 fetch_vector(const uint8_t *from, const uint32_t *offsets, int size, bool gathers) {
#ifdef VEC_IS_AVX512
  if (gathers)
    return gather_vector(from, offsets, size);
#elif VEC_BYTES == 32
  if (size == 3 || size == 4 || size == 8)
    return blend_loads(from, offsets, padded_size(size));
#endif
  LaneU8 lanes[VEC_LANES];
  TX_UNROLL_FULLY
  for (int k = 0; k < VEC_LANES; k++)
    lanes[k] = fetch_lane(from, offsets + k * LANE_BYTES / padded_size(size), size);
  return vec_from_lanes(lanes);
}
