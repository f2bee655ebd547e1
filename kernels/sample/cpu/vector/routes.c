/* The CPU's routes for any instruction set with vectors. */
#include "kernels/sample/cpu/routes-tmpl.h"
#include "kernels/sample/cpu/vector/fetch.h"
#include "kernels/sample/cpu/vector/stages.h"

#define VEC_HALVES (VEC_BYTES / 2)

/* Puts each channel of a pair of pixels beside its fellow. */
TX_INLINE VecU8 zip_pairs(VecU8 pairs, int bytes) {
  if (bytes == 2)
    return vec_reorder(pairs, (LaneU8){0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15});
  if (bytes == 4)
    return vec_reorder(pairs, (LaneU8){0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15});
  return pairs;
}

TX_INLINE void blend_pairs(const uint8_t *pairs, int bytes, const uint16_t *weights, uint16_t *to,
                           int n) {
  ptrdiff_t i = 0;
  for (; i + VEC_HALVES <= (ptrdiff_t)n * bytes; i += VEC_HALVES)
    vec_store(to + i, (VecU8)vec_blend_byte_pairs(zip_pairs(vec_load(pairs + 2 * i), bytes),
                                                  vec_load(weights + i)));
  plain_blend_pairs(pairs + 2 * i, bytes, weights + i, to + i, n - (int)i / bytes);
}

TX_INLINE void fetch_span(const uint8_t *from, const uint32_t *offsets, int size, bool gathers,
                          uint8_t *to) {
  for (int i = 0; i < TX_SPAN; i += VEC_BYTES / padded_size(size))
    vec_store(to + i * padded_size(size), fetch_vector(from, opaque(offsets + i), size, gathers));
}

TX_INLINE void fetch(const uint8_t *from, const uint32_t *offsets, int bytes, int count,
                     uint8_t *to) {
  if (count * bytes == 1)
    for (int i = 0; i < TX_SPAN; i++)
      to[i] = from[offsets[i]];
  else if (gathers_are_fast())
    fetch_span(from, offsets, count * bytes, true, to);
  else
    fetch_span(from, offsets, count * bytes, false, to);
}

/* The weights of a vector of 16-bit channels, times 2^shift, from the words of their samples. */
TX_INLINE VecU16 load_weights(const uint32_t *words, int channels, int shift) {
  if (channels == 1) {
    VecU16 packed = vec_pack_to_u16((VecI32)vec_load(words) & 0xff,
                                    (VecI32)vec_load(words + VEC_WORDS) & 0xff);
    return (VecU16)vec_join_halves((VecU8)packed) << shift;
  }
  /* The byte of each channel's sample; beside it, an index that gives 0. */
  VecU16 index = (VecU16)vec_all_lanes((LaneU8)(LaneU16){0, 0, 4, 4, 8, 8, 12, 12});
  VecU8 samples;
  if (channels == 2) {
    samples = vec_load(words);
  } else { /* as pixels of two bytes, every other one is a sample's first half */
    VecU32 starts = vec_pixel_starts(2);
    starts = (VecU32)vec_reorder((VecU8)starts,
                                 (LaneU8){0, 1, 0, 1, 0, 1, 0, 1, 8, 9, 8, 9, 8, 9, 8, 9});
    index = (VecU16)starts;
    samples = vec_load_pixels((const uint8_t *)words, 2);
  }
  return (VecU16)vec_shuffle(samples, (VecU8)(index << shift | (uint16_t)(0xff00 >> shift)));
}

/* The first half of tx_blend_bytes(), rounding included. */
TX_INLINE VecU16 blend_across(VecU8 pairs, int bytes, VecU16 weights) {
  VecU8 zipped = zip_pairs(pairs, bytes);
  return ((VecU16)zipped << 8 | 128) + vec_rise_of_pairs(zipped) * weights;
}

/* blend_sums(), in 16 bits. */
TX_INLINE VecU16 blend_down(VecU16 top, VecU16 bottom, VecU16 weights) {
  VecU16 sum = top + vec_multiply_high(bottom - top, weights);
  return vec_subtract_if_less(sum, weights, bottom, top) >> 8;
}

/* Two loops with short chains of dependencies run faster than one with a long chain. */
TX_INLINE void blend_span(TxPlane from, const uint32_t *offsets, int bytes, const uint32_t *across,
                          const uint32_t *down, bool gathers, uint8_t *to) {
  const int channels = tx_padded_bytes(bytes), n = VEC_HALVES / channels;
  const uint8_t *rows[2] = {from.data, opaque(from.data + from.pitch)};
  VecU16 sums[4 * TX_SPAN / VEC_HALVES][2];
  for (int i = 0; i < TX_SPAN / n; i++) {
    const uint32_t *at = opaque(offsets + i * n);
    VecU16 weights = load_weights(across + i * n, channels, 0);
    for (int y = 0; y < 2; y++)
      sums[i][y] = blend_across(fetch_vector(rows[y], at, 2 * bytes, gathers), channels, weights);
  }
  for (int i = 0; i < TX_SPAN / n; i += 2) {
    VecU16 codes[2];
    for (int k = 0; k < 2; k++)
      codes[k] =
          blend_down(sums[i + k][0], sums[i + k][1], load_weights(down + (i + k) * n, channels, 8));
    vec_store(to + VEC_HALVES * i, vec_join_halves(vec_pack_to_u8(codes[0], codes[1])));
  }
}

TX_INLINE void blend_quads(TxPlane from, const uint32_t *offsets, int bytes, const uint32_t *across,
                           const uint32_t *down, uint8_t *to) {
  if (gathers_are_fast())
    blend_span(from, offsets, bytes, across, down, true, to);
  else
    blend_span(from, offsets, bytes, across, down, false, to);
}

/* Only AVX-512 is given an `n` below VEC_WORDS. */
TX_INLINE void add_columns(const TxWeighing *weighing, ptrdiff_t i, int n) {
  VecF32 values[4];
  for (int j = 0; j < weighing->n_rows; j++) {
    const uint8_t *at = weighing->rows[j] + i;
#ifdef VEC_IS_AVX512
    values[j] = vec_to_floats(n < VEC_WORDS ? vec_load_first_widened(at, n) : vec_load_widened(at));
#else
    values[j] = vec_to_floats(vec_load_widened(at));
#endif
  }
  for (int k = 0; k < weighing->n_sums; k++) {
    bool starts = weighing->starts && k == weighing->n_sums - 1;
    VecF32 sum = starts ? (VecF32){0} : vec_load_floats(weighing->sums[k] + i);
    for (int j = 0; j < weighing->n_rows; j++)
      sum = vec_fma(vec_all_floats(weighing->weights[k][j]), values[j], sum);
    vec_store_floats(weighing->sums[k] + i, sum);
  }
}

TX_INLINE int add_byte_rows(const TxWeighing *weighing, ptrdiff_t ahead, int n) {
  ptrdiff_t i = 0;
  for (; i + TX_CACHE_LINE <= n; i += TX_CACHE_LINE) {
    for (int j = 0; j < weighing->n_rows; j++)
      tx_prefetch((uintptr_t)weighing->rows[j] + i + ahead, 1);
    for (int k = 0; k < TX_CACHE_LINE; k += VEC_WORDS)
      add_columns(weighing, i + k, VEC_WORDS);
  }
#ifdef VEC_IS_AVX512
  for (; i < n; i += VEC_WORDS)
    add_columns(weighing, i, tx_min(n - (int)i, VEC_WORDS));
  return n;
#else
  for (; i + VEC_WORDS <= n; i += VEC_WORDS)
    add_columns(weighing, i, VEC_WORDS);
  return (int)i;
#endif
}

TX_INLINE void sum_lanes(const float *columns, const TxTap *taps, int n_taps, int channels,
                         float *sums) {
  const int n_vectors = channels * TX_LANES / VEC_WORDS;
  VecF32 lanes[4 * TX_LANES / VEC_WORDS] = {0};
  for (const TxTap *pair = taps; pair < taps + n_taps; pair += 2) {
    for (int t = 0; t < 2; t++) {
      const float *column = columns + (ptrdiff_t)pair[t].index * channels * TX_LANES;
      for (int k = 0; k < n_vectors; k++)
        lanes[k] = vec_fma(vec_all_floats(pair[t].weight), vec_load_floats(column + k * VEC_WORDS),
                           lanes[k]);
    }
  }
  for (int k = 0; k < n_vectors; k++)
    vec_store_floats(sums + k * VEC_WORDS, lanes[k]);
}

/* Rounds and clamps four slots to the bytes of words. */
TX_INLINE VecU8 pack_slots(const VecF32 slots[4]) {
  VecU16 low = vec_pack_to_i16(vec_round(slots[0]), vec_round(slots[1]));
  VecU16 high = vec_pack_to_i16(vec_round(slots[2]), vec_round(slots[3]));
  return vec_reorder(vec_pack_to_u8(low, high),
                     (LaneU8){0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

/* Slot k has n_terms terms: the first ones, or if `diagonal` term k alone. The last vector overlaps
 * the one before it. */
TX_INLINE void mix_vectors(const TxMix *mix, const TxTerms *terms, int n_terms, bool diagonal,
                           uint8_t *to, int n) {
  VecF32 bias[4], gain[4][TX_FUSED_TERMS];
  const float *values[4][TX_FUSED_TERMS];
  for (int k = 0; k < 4; k++) {
    bias[k] = vec_all_floats(mix->bias[k]);
    for (int t = 0; t < n_terms; t++) {
      gain[k][t] = vec_all_floats(terms->gain[diagonal ? k : t][k]);
      values[k][t] = terms->values[diagonal ? k : t];
    }
  }
  for (int next = 0; next < n; next += VEC_WORDS) {
    ptrdiff_t i = tx_min(next, n - VEC_WORDS);
    VecF32 slots[4];
    for (int k = 0; k < 4; k++) {
      slots[k] = bias[k];
      for (int t = 0; t < n_terms; t++)
        slots[k] = vec_fma(gain[k][t], vec_load_floats(values[k][t] + i), slots[k]);
    }
    vec_store(to + 4 * i, pack_slots(slots));
  }
}

/* Makes term k the only one of slot k. False if a slot has several. */
static bool sort_by_slot(const TxTerms *terms, TxTerms *sorted) {
  for (int k = 0; k < 4; k++) {
    int own = 0, n_own = 0;
    for (int t = 0; t < terms->count; t++) {
      own = terms->gain[t][k] != 0 ? t : own;
      n_own += terms->gain[t][k] != 0;
    }
    if (n_own > 1)
      return false;
    sorted->gain[k] = terms->gain[own];
    sorted->values[k] = terms->values[own];
  }
  return true;
}

static bool mix_bytes(const TxMix *mix, const TxTerms *terms, uint8_t *to, int n) {
  TxTerms sorted;
  if (n < VEC_WORDS || terms->count == 0)
    return false;
  if (terms->count == TX_FUSED_TERMS)
    mix_vectors(mix, terms, TX_FUSED_TERMS, false, to, n);
  else if (sort_by_slot(terms, &sorted))
    mix_vectors(mix, &sorted, 1, true, to, n);
  else
    return false;
  return true;
}

static void pass_stages(const TxStages *stages, float *const rgb[3], int n) {
  TX_CPU_OWN(tx_pass_stage_rows)(stages, rgb, n);
}

static void pack_triples(const uint8_t *from, uint8_t *to, int n) {
  ptrdiff_t i = 0;
  for (; i + VEC_WORDS <= n; i += VEC_WORDS)
    vec_store_triples(to + 3 * i, vec_drop_fourth(vec_load(from + 4 * i)));
  plain_pack_triples(from + 4 * i, to + 3 * i, n - (int)i);
}

/* A square of rows of one lane for each lane, one above the other. Zipping the halves of a square
 * log2(side) times transposes it. */
TX_INLINE void transpose_block(TxRows from, int bytes, TxRows to) {
  const int side = LANE_BYTES / bytes;
  VecU8 rows[LANE_BYTES];
  for (int y = 0; y < side; y++)
    rows[y] = vec_load_lanes(from.first + y * from.pitch, side * from.pitch);
  vec_riffle(rows, side, bytes, __builtin_ctz(side));
  for (int y = 0; y < side; y++)
    vec_store(to.first + y * to.pitch, rows[y]);
}

/* The last blocks overlap those before them. A band writes a few whole cache lines of each row. */
TX_INLINE void transpose_pixels(TxRows from, int width, int height, int bytes, TxRows to) {
  const int side = LANE_BYTES / bytes, block_rows = VEC_LANES * side;
  const int band_rows = 4 * TX_CACHE_LINE / bytes;
  if (bytes == 3 || width < side || height < block_rows) {
    plain_transpose(from, width, height, bytes, to, bytes);
    return;
  }
  for (int band = 0; band < height; band += band_rows) {
    for (int left = 0; left < width; left += side) {
      for (int top = band; top < tx_min(band + band_rows, height); top += block_rows) {
        int x = tx_min(left, width - side), y = tx_min(top, height - block_rows);
        transpose_block(rows_from(from, x, y, bytes), bytes, rows_from(to, y, x, bytes));
      }
    }
  }
}

static void transpose(TxRows from, int width, int height, int bytes, TxRows to) {
  TX_WITH_BYTES(bytes, transpose_pixels(from, width, height, BYTES, to))
}

const TxCpuRoutes TX_CPU_OWN(tx_cpu_routes) = {warp_tile, upright_tile, turned_tile, layers_bin};
