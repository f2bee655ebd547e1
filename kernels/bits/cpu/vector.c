/* The steps for any instruction set with vectors. */
#include "common/vector/vector.h"
#include "kernels/bits/cpu/steps.h"

/* Where the vector that covers `item` starts. The last one steps back to end at n, and so does some
 * items twice. Loops count in `item`, since one that went on from this result would wait for it. */
TX_INLINE int vector_start(int item, int n) {
  return tx_min(item, n - VEC_BYTES);
}

TX_INLINE void reverse(VecU8 vectors[8]) {
  TX_UNROLL_FULLY
  for (int i = 0; i < 4; i++) {
    VecU8 first = vectors[i];
    vectors[i] = vectors[7 - i];
    vectors[7 - i] = first;
  }
}

/* Byte i of three lanes is taken from byte sources[i] of the three. */
TX_INLINE void permute_three(VecU8 vectors[8], const uint8_t sources[3][LANE_BYTES]) {
  VecU8 inputs[3] = {vectors[0], vectors[1], vectors[2]};
  TX_UNROLL_FULLY
  for (int to = 0; to < 3; to++) {
    vectors[to] = (VecU8){0};
    TX_UNROLL_FULLY
    for (int from = 0; from < 3; from++) {
      LaneU8 own = lane_load(sources[to]) - (uint8_t)(from * LANE_BYTES);
      vectors[to] |= vec_reorder(inputs[from], own | (LaneU8)(own >= LANE_BYTES));
    }
  }
}

/* A copy of the addresses stays in registers, since no store can change it. */
typedef struct Parts {
  uint8_t *of[8];
} Parts;

TX_INLINE Parts hold_parts(uint8_t *const *parts, int ways) {
  Parts held = {0};
  TX_UNROLL_FULLY
  for (int k = 0; k < ways; k++)
    held.of[k] = parts[k];
  return held;
}

TX_INLINE void load_parts(VecU8 vectors[8], const Parts *parts, int ways, int x) {
  TX_UNROLL_FULLY
  for (int k = 0; k < ways; k++)
    vectors[k] = vec_load(parts->of[k] + x);
}

TX_INLINE void store_parts(const VecU8 vectors[8], const Parts *parts, int ways, int x) {
  TX_UNROLL_FULLY
  for (int k = 0; k < ways; k++)
    vec_store(parts->of[k] + x, vectors[k]);
}

/* A perfect shuffle of a power of two of lanes rotates a byte's index left by a bit, so log2(ways)
 * of them zip, and the four that complete the turn unzip. */
TX_INLINE void zip_lanes(VecU8 vectors[8], int ways) {
  static const uint8_t sources[3][LANE_BYTES] = {
      {0, 16, 32, 1, 17, 33, 2, 18, 34, 3, 19, 35, 4, 20, 36, 5},
      {21, 37, 6, 22, 38, 7, 23, 39, 8, 24, 40, 9, 25, 41, 10, 26},
      {42, 11, 27, 43, 12, 28, 44, 13, 29, 45, 14, 30, 46, 15, 31, 47}};
  if (ways == 3)
    permute_three(vectors, sources);
  else
    vec_riffle(vectors, ways, 1, __builtin_ctz(ways));
}

TX_INLINE void store_joined(const VecU8 vectors[8], uint8_t *joined, int ways, int x) {
  TX_UNROLL_FULLY
  for (int lane = 0; lane < VEC_LANES; lane++) {
    TX_UNROLL_FULLY
    for (int k = 0; k < ways; k++)
      lane_store(joined + ways * x + (lane * ways + k) * LANE_BYTES, vec_lane(vectors[k], lane));
  }
}

TX_INLINE void load_joined(VecU8 vectors[8], const uint8_t *joined, int ways, int x) {
  TX_UNROLL_FULLY
  for (int k = 0; k < ways; k++)
    vectors[k] = vec_load_lanes(joined + ways * x + k * LANE_BYTES, ways * LANE_BYTES);
}

TX_INLINE void unzip_lanes(VecU8 vectors[8], int ways) {
  static const uint8_t sources[3][LANE_BYTES] = {
      {0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45},
      {1, 4, 7, 10, 13, 16, 19, 22, 25, 28, 31, 34, 37, 40, 43, 46},
      {2, 5, 8, 11, 14, 17, 20, 23, 26, 29, 32, 35, 38, 41, 44, 47}};
  if (ways == 3)
    permute_three(vectors, sources);
  else
    vec_riffle(vectors, ways, 1, __builtin_ctz(LANE_BYTES));
}

#ifdef TX_CPU_HAS_VBMI
/* In each eight bytes, bit b of byte 7 - i becomes bit i of byte b, or of byte 7 - b. */
TX_INLINE void transpose_eights(VecU8 vectors[8], bool backwards) {
  const Raw bits = _mm512_set1_epi64(backwards ? 0x0102040810204080 : (int64_t)0x8040201008040201u);
  TX_UNROLL_FULLY
  for (int k = 0; k < 8; k++)
    vectors[k] = (VecU8)_mm512_gf2p8affine_epi64_epi8(bits, (Raw)vectors[k], 0);
}

TX_INLINE void make_layer(VecU8 vectors[8], bool msb_first) {
  reverse(vectors);
  zip_lanes(vectors, 8);
  transpose_eights(vectors, msb_first);
}

TX_INLINE void make_lines(VecU8 vectors[8], bool msb_first) {
  TX_UNROLL_FULLY
  for (int k = 0; k < 8; k++)
    if (!msb_first)
      vectors[k] =
          vec_reorder(vectors[k], (LaneU8){7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8});
  transpose_eights(vectors, false);
  unzip_lanes(vectors, 8);
}
#else
/* As tx_swap_squares(). */
TX_INLINE void swap_squares(VecU8 lines[8], int size, uint32_t low) {
  TX_UNROLL_FULLY
  for (int i = 0; i < 8; i++) {
    if (i & size)
      continue;
    VecU32 change = ((VecU32)lines[i] >> size ^ (VecU32)lines[i + size]) & low;
    lines[i] ^= (VecU8)(change << size);
    lines[i + size] ^= (VecU8)change;
  }
}

TX_INLINE void transpose(VecU8 lines[8]) {
  swap_squares(lines, 4, 0x0f0f0f0f);
  swap_squares(lines, 2, 0x33333333);
  swap_squares(lines, 1, 0x55555555);
}

TX_INLINE void make_layer(VecU8 vectors[8], bool msb_first) {
  transpose(vectors);
  if (msb_first)
    reverse(vectors);
  zip_lanes(vectors, 8);
}

TX_INLINE void make_lines(VecU8 vectors[8], bool msb_first) {
  unzip_lanes(vectors, 8);
  if (msb_first)
    reverse(vectors);
  transpose(vectors);
}
#endif

static void to_layer(uint8_t *const lines[8], uint8_t *layer, bool msb_first, int n) {
  if (n < VEC_BYTES) {
    VEC_NARROWER(tx_bits_steps).to_layer(lines, layer, msb_first, n);
    return;
  }
  const Parts held = hold_parts(lines, 8);
  for (int item = 0; item < n; item += VEC_BYTES) {
    int x = vector_start(item, n);
    VecU8 vectors[8];
    load_parts(vectors, &held, 8, x);
    make_layer(vectors, msb_first);
    store_joined(vectors, layer, 8, x);
  }
}

static void to_lines(uint8_t *const lines[8], const uint8_t *layer, bool msb_first, int n) {
  if (n < VEC_BYTES) {
    VEC_NARROWER(tx_bits_steps).to_lines(lines, layer, msb_first, n);
    return;
  }
  const Parts held = hold_parts(lines, 8);
  for (int item = 0; item < n; item += VEC_BYTES) {
    int x = vector_start(item, n);
    VecU8 vectors[8];
    load_joined(vectors, layer, 8, x);
    make_lines(vectors, msb_first);
    store_parts(vectors, &held, 8, x);
  }
}

TX_INLINE void zip_ways(uint8_t *const *parts, uint8_t *joined, int ways, int n) {
  const Parts held = hold_parts(parts, ways);
  for (int item = 0; item < n; item += VEC_BYTES) {
    int x = vector_start(item, n);
    VecU8 vectors[8];
    load_parts(vectors, &held, ways, x);
    zip_lanes(vectors, ways);
    store_joined(vectors, joined, ways, x);
  }
}

TX_INLINE void unzip_ways(uint8_t *const *parts, const uint8_t *joined, int ways, int n) {
  const Parts held = hold_parts(parts, ways);
  for (int item = 0; item < n; item += VEC_BYTES) {
    int x = vector_start(item, n);
    VecU8 vectors[8];
    load_joined(vectors, joined, ways, x);
    unzip_lanes(vectors, ways);
    store_parts(vectors, &held, ways, x);
  }
}

static void zip(uint8_t *const *parts, uint8_t *joined, int ways, int n) {
  if (n < VEC_BYTES)
    VEC_NARROWER(tx_bits_steps).zip(parts, joined, ways, n);
  else
    TX_BITS_FOR_WAYS(zip_ways, parts, joined, ways, n);
}

static void unzip(uint8_t *const *parts, const uint8_t *joined, int ways, int n) {
  if (n < VEC_BYTES)
    VEC_NARROWER(tx_bits_steps).unzip(parts, joined, ways, n);
  else
    TX_BITS_FOR_WAYS(unzip_ways, parts, joined, ways, n);
}

static void from_gray(const uint8_t *pixels, uint8_t *bytes, TxBitsGray gray, int n) {
  const uint8_t flip = gray.invert ? UINT8_MAX : 0;
  int x = 0;
  for (; x + VEC_BYTES <= n; x += VEC_BYTES) {
    VecU8 light = (VecU8)(vec_load(pixels + x) >= gray.threshold);
    vec_store(bytes + x, vec_load(bytes + x) | ((light ^ flip) & gray.bit));
  }
  if (x < n)
    VEC_NARROWER(tx_bits_steps).from_gray(pixels + x, bytes + x, gray, n - x);
}

static void to_gray(uint8_t *pixels, const uint8_t *bytes, TxBitsGray gray, int n) {
  const uint8_t light = gray.invert ? 0 : gray.bit;
  int x = 0;
#pragma GCC unroll 2
  for (; x + VEC_BYTES <= n; x += VEC_BYTES)
    vec_store(pixels + x, (VecU8)((vec_load(bytes + x) & gray.bit) == light));
  if (x < n)
    VEC_NARROWER(tx_bits_steps).to_gray(pixels + x, bytes + x, gray, n - x);
}

const TxBitsSteps TX_CPU_OWN(tx_bits_steps) = {to_layer, to_lines, zip, unzip, from_gray, to_gray};
