/* The CPU's routes for any instruction set with vectors. */
#include "kernels/sample/cpu/routes-tmpl.h"
#include "kernels/sample/cpu/vector/byte-blend.h"
#include "kernels/sample/cpu/vector/fetch.h"
#include "kernels/sample/cpu/vector/pack.h"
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

TX_INLINE void blend_pairs(const uint8_t *pairs, ptrdiff_t ahead, int bytes,
                           const uint16_t *weights, uint16_t *to, int n) {
  ptrdiff_t i = 0;
  for (; i + TX_CACHE_LINE / 2 <= (ptrdiff_t)n * bytes; i += TX_CACHE_LINE / 2) {
    tx_prefetch((uintptr_t)pairs + 2 * i + ahead, 1);
    for (ptrdiff_t k = i; k < i + TX_CACHE_LINE / 2; k += VEC_HALVES)
      vec_store(to + k, (VecU8)vec_blend_byte_pairs(zip_pairs(vec_load(pairs + 2 * k), bytes),
                                                    vec_load(weights + k)));
  }
  plain_blend_pairs(pairs + 2 * i, bytes, weights + i, to + i, n - (int)i / bytes);
}

typedef struct Offsets {
  _Alignas(TX_CACHE_LINE) uint32_t of[TX_SPAN];
} Offsets;

/* A word from the upper half of a 64-byte store can be loaded only once that store, and every one
 * before it, has reached the cache. So the offsets are stored again in halves. */
TX_INLINE const uint32_t *for_single_loads(const uint32_t *offsets, Offsets *spare) {
#ifdef VEC_IS_AVX512
  for (int i = 0; i < TX_SPAN; i += VEC_WORDS / 2)
    *(volatile __m256i *)(spare->of + i) = _mm256_loadu_si256((const __m256i *)(offsets + i));
  return opaque(spare->of);
#else
  return offsets;
#endif
}

TX_INLINE void fetch_span(const uint8_t *from, const uint32_t *offsets, int size, bool gathers,
                          uint8_t *to) {
  for (int i = 0; i < TX_SPAN; i += VEC_BYTES / padded_size(size))
    vec_store(to + i * padded_size(size), fetch_vector(from, opaque(offsets + i), size, gathers));
}

TX_INLINE void fetch(const uint8_t *from, const uint32_t *offsets, int bytes, int count,
                     uint8_t *to) {
  if (count * bytes > 1 && gathers_are_fast()) {
    fetch_span(from, offsets, count * bytes, true, to);
    return;
  }
  Offsets spare;
  offsets = for_single_loads(offsets, &spare);
  if (count * bytes > 1)
    fetch_span(from, offsets, count * bytes, false, to);
  for (int i = 0; count * bytes == 1 && i < TX_SPAN; i++)
    to[i] = from[offsets[i]];
}

/* The weights of a vector of 16-bit channels, times 2^shift, from the words of their samples. */
TX_INLINE VecU16 load_weights(const uint32_t *words, int channels, int shift) {
  if (channels == 1) {
    VecU16 packed =
        vec_pack_to_u16((VecI32)vec_load(words) & 0xff, (VecI32)vec_load(words + VEC_WORDS) & 0xff);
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

/* The last vector overlaps the one before it. */
TX_INLINE void blend_vectors(const uint16_t *top, const uint16_t *bottom, uint16_t weight,
                             bool blends, uint8_t *to, size_t ahead, int n) {
  const VecU16 weights = (VecU16){0} + weight;
  for (int next = 0; next < n; next += VEC_BYTES) {
    const ptrdiff_t i = tx_min(next, n - VEC_BYTES);
    tx_prefetch((uintptr_t)to + i + ahead, 1);
    VecU16 codes[2];
    for (int k = 0; k < 2; k++) {
      VecU16 upper = (VecU16)vec_load(top + i + k * VEC_HALVES);
      codes[k] = blends ? blend_down(upper, (VecU16)vec_load(bottom + i + k * VEC_HALVES), weights)
                        : upper >> 8;
    }
    vec_store(to + i, vec_join_halves(vec_pack_to_u8(codes[0], codes[1])));
  }
}

static void blend_rows(const uint16_t *top, const uint16_t *bottom, uint16_t weight, uint8_t *to,
                       size_t ahead, int n) {
  if (n < VEC_BYTES)
    plain_blend_rows(top, bottom, weight, to, n);
  else if (weight == 0)
    blend_vectors(top, bottom, 0, false, to, ahead, n);
  else
    blend_vectors(top, bottom, weight, true, to, ahead, n);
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
      sums[i][y] =
          blend_across(zip_pairs(fetch_vector(rows[y], at, 2 * bytes, gathers), channels), weights);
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
  Offsets spare;
  if (gathers_are_fast())
    blend_span(from, offsets, bytes, across, down, true, to);
  else
    blend_span(from, for_single_loads(offsets, &spare), bytes, across, down, false, to);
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
    VecF32 sum = k >= weighing->n_begun ? (VecF32){0} : vec_load_floats(weighing->sums[k] + i);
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

TX_INLINE void round_lanes(const float *sums, uint32_t *words) {
  for (int i = 0; i < TX_LANES; i += VEC_WORDS) {
    VecI32 codes[4];
    for (int c = 0; c < 4; c++)
      codes[c] = vec_round(vec_load_floats(sums + c * TX_LANES + i));
    store_codes((uint8_t *)(words + i), 4, codes);
  }
}

/* Slot k of a pixel has n_terms terms: the first ones, or if `diagonal` term k alone. The last
 * vector overlaps the one before it. */
TX_INLINE void mix_vectors(const float *biases, const TxTerms *terms, int first, int bytes,
                           int n_terms, bool diagonal, uint8_t *to, size_t ahead, int n) {
  const int count = count_packed(bytes);
  VecF32 bias[4], gain[4][TX_FUSED_TERMS];
  const float *values[4][TX_FUSED_TERMS];
  for (int k = 0; k < bytes; k++) {
    bias[k] = vec_all_floats(biases[first + k]);
    for (int t = 0; t < n_terms; t++) {
      gain[k][t] = vec_all_floats(terms->gain[diagonal ? k : t][first + k]);
      values[k][t] = terms->values[diagonal ? k : t];
    }
  }
  for (int next = 0; next < n; next += count) {
    ptrdiff_t i = tx_min(next, n - count);
    tx_prefetch((uintptr_t)to + bytes * i + ahead, 1);
    VecI32 codes[4];
    TX_UNROLL_FULLY
    for (int j = 0; j < bytes * count / VEC_WORDS; j++) {
      const int k = j % bytes;
      VecF32 slot = bias[k];
      for (int t = 0; t < n_terms; t++)
        slot = vec_fma(gain[k][t], vec_load_floats(values[k][t] + i + j / bytes * VEC_WORDS), slot);
      codes[j] = vec_round(slot);
    }
    store_codes(to + bytes * i, bytes, codes);
  }
}

/* Makes term k the only one of slot `first` + k. False if a slot has several. */
static bool sort_by_slot(const TxTerms *terms, int first, int n_slots, TxTerms *sorted) {
  for (int k = 0; k < n_slots; k++) {
    int own = 0, n_own = 0;
    for (int t = 0; t < terms->count; t++) {
      own = terms->gain[t][first + k] != 0 ? t : own;
      n_own += terms->gain[t][first + k] != 0;
    }
    if (n_own > 1)
      return false;
    sorted->gain[k] = terms->gain[own];
    sorted->values[k] = terms->values[own];
  }
  return true;
}

TX_INLINE bool mix_pixels(const TxMix *mix, const TxTerms *terms, int first, int bytes, uint8_t *to,
                          size_t ahead, int n) {
  TxTerms sorted;
  if (n < count_packed(bytes) || terms->count == 0)
    return false;
  if (terms->count == TX_FUSED_TERMS)
    mix_vectors(mix->bias, terms, first, bytes, TX_FUSED_TERMS, false, to, ahead, n);
  else if (sort_by_slot(terms, first, bytes, &sorted))
    mix_vectors(mix->bias, &sorted, first, bytes, 1, true, to, ahead, n);
  else
    return false;
  return true;
}

static bool mix_bytes(const TxMix *mix, const TxTerms *terms, int first, int bytes, uint8_t *to,
                      size_t ahead, int n) {
  bool done;
  TX_WITH_BYTES(bytes, done = mix_pixels(mix, terms, first, BYTES, to, ahead, n))
  return done;
}

static void pass_stages(const TxStages *stages, float *const rgb[3], int n) {
  TX_CPU_OWN(tx_pass_stage_rows)(stages, rgb, n);
}

TX_INLINE VecU8 reverse_pixels(VecU8 pixels, int bytes) {
  const LaneU8 order = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return vec_reorder(vec_reverse_lanes(pixels), order ^ (uint8_t)(LANE_BYTES - bytes));
}

/* The last vector overlaps the one before it. */
static void reverse(const uint8_t *last, ptrdiff_t from_ahead, int bytes, uint8_t *to, size_t ahead,
                    int n) {
  if (bytes == 3 || n * bytes < VEC_BYTES) {
    TX_WITH_BYTES(bytes, plain_reverse(last, BYTES, to, n))
    return;
  }
  const uint8_t *from = last + bytes - VEC_BYTES;
  const ptrdiff_t end = (ptrdiff_t)n * bytes - VEC_BYTES;
#pragma GCC unroll 2
  for (ptrdiff_t i = 0; i < end; i += VEC_BYTES) {
    if (VEC_BYTES == TX_CACHE_LINE) { /* with narrower vectors it costs more than it saves */
      tx_prefetch_near((uintptr_t)from - i + from_ahead);
      tx_prefetch_near((uintptr_t)to + i + ahead);
    }
    vec_store(to + i, reverse_pixels(vec_load(from - i), bytes));
  }
  vec_store(to + end, reverse_pixels(vec_load(from - end), bytes));
}

/* The weights in 64ths of a row's pairs of taps. */
TX_INLINE VecU8 weigh_shift(int across, int of_row) {
  return (VecU8)((VecU16){0} + (uint16_t)((across << 8 | (8 - across)) * of_row));
}

TX_INLINE VecU8 blend_shifted(const TxShiftRows *rows, ptrdiff_t at, int bytes) {
  VecU16 low = (VecU16){0} + 32, high = low;
  for (int y = 0; y < 2; y++) {
    const uint8_t *row = (y ? rows->bottom : rows->top) + at;
    const VecU8 left = vec_load(row), right = vec_load(row + bytes);
    const VecU8 weights = weigh_shift(rows->across, y ? rows->down : 8 - rows->down);
    low += vec_weigh_byte_pairs(vec_zip_low(left, right, 1), weights);
    high += vec_weigh_byte_pairs(vec_zip_high(left, right, 1), weights);
  }
  return vec_pack_to_u8(low >> 6, high >> 6);
}

/* With `halfway`, each sample is the mean of two in the top row. */
TX_INLINE void shift_vector(const TxShiftRows *rows, ptrdiff_t at, int bytes, bool halfway,
                            bool backwards, uint8_t *to, size_t ahead) {
  if (!halfway) {
    tx_prefetch((uintptr_t)rows->top + at + rows->ahead, 1);
    tx_prefetch((uintptr_t)to + ahead, 1);
  } else if (VEC_BYTES == TX_CACHE_LINE) { /* as in reverse() */
    tx_prefetch_near((uintptr_t)rows->top + at + rows->ahead);
    tx_prefetch_near((uintptr_t)to + ahead);
  }
  const VecU8 pixels = halfway
                           ? vec_mean_up(vec_load(rows->top + at), vec_load(rows->top + at + bytes))
                           : blend_shifted(rows, at, bytes);
  vec_store(to, backwards ? reverse_pixels(pixels, bytes) : pixels);
}

/* The last vector overlaps the one before it. */
TX_INLINE void shift_vectors(TxShiftRows rows, int first, int bytes, bool halfway, bool backwards,
                             uint8_t *to, size_t ahead, int n) {
  const ptrdiff_t start = (ptrdiff_t)first * bytes, end = (ptrdiff_t)n * bytes - VEC_BYTES;
#pragma GCC unroll 2
  for (ptrdiff_t i = 0; i < end; i += VEC_BYTES)
    shift_vector(&rows, start + (backwards ? end - i : i), bytes, halfway, backwards, to + i,
                 ahead);
  shift_vector(&rows, start + (backwards ? 0 : end), bytes, halfway, backwards, to + end, ahead);
}

static void shift_pixels(const TxShiftRows *rows, int first, int bytes, bool backwards, uint8_t *to,
                         size_t ahead, int n) {
  if (n * bytes < VEC_BYTES)
    plain_shift_pixels(*rows, first, bytes, backwards, to, n);
  else if (!backwards)
    shift_vectors(*rows, first, bytes, false, false, to, ahead, n);
  else if (rows->across == 4 && rows->down == 0)
    shift_vectors(*rows, first, bytes, true, true, to, ahead, n);
  else
    shift_vectors(*rows, first, bytes, false, true, to, ahead, n);
}

static void pack_triples(const uint8_t *from, uint8_t *to, int n) {
  ptrdiff_t i = 0;
  for (; i + VEC_WORDS <= n; i += VEC_WORDS)
    vec_store_triples(to + 3 * i, vec_drop_fourth(vec_load(from + 4 * i)));
  plain_pack_triples(from + 4 * i, to + 3 * i, n - (int)i);
}

/* A square of rows of one lane for each lane, one above the other, or if `lone` just one. Zipping
 * the halves of a square log2(side) times transposes it. */
TX_INLINE void transpose_block(TxRows from, int bytes, bool lone, TxRows to) {
  const int side = LANE_BYTES / bytes;
  VecU8 rows[LANE_BYTES];
  for (int y = 0; y < side; y++) {
    const uint8_t *row = from.first + y * from.pitch;
    rows[y] = lone ? vec_all_lanes(lane_load(row)) : vec_load_lanes(row, side * from.pitch);
  }
  vec_riffle(rows, side, bytes, __builtin_ctz(side));
  for (int y = 0; y < side; y++)
    if (lone)
      lane_store(to.first + y * to.pitch, vec_lane(rows[y], 0));
    else
      vec_store(to.first + y * to.pitch, rows[y]);
}

/* For fewer rows than a block has. */
TX_INLINE void transpose_squares(TxRows from, int width, int height, int bytes, TxRows to) {
  const int side = LANE_BYTES / bytes;
  for (int left = 0; left < width; left += side) {
    for (int top = 0; top < height; top += side) {
      int x = tx_min(left, width - side), y = tx_min(top, height - side);
      transpose_block(rows_from(from, x, y, bytes), bytes, true, rows_from(to, y, x, bytes));
    }
  }
}

/* The last blocks overlap those before them. A band writes a few whole cache lines of each row. */
TX_INLINE void transpose_pixels(TxRows from, int width, int height, int bytes, TxRows to,
                                bool cold) {
  const int side = LANE_BYTES / bytes, block_rows = VEC_LANES * side;
  const int band_rows = 4 * TX_CACHE_LINE / bytes, line = TX_CACHE_LINE / bytes;
  if (bytes == 3 || width < side || height < side) {
    plain_transpose(from, width, height, bytes, to, bytes);
    return;
  }
  if (height < block_rows) {
    transpose_squares(from, width, height, bytes, to);
    return;
  }
  for (int band = 0; band < height; band += band_rows) {
    for (int left = 0; left < width; left += side) {
      for (int top = band; top < tx_min(band + band_rows, height); top += block_rows) {
        int x = tx_min(left, width - side), y = tx_min(top, height - block_rows);
        /* While a line of each row is used up, the next is asked for, and so are the lines
         * that will be written a few blocks on. */
        for (int k = 0; cold && top % line == 0 && k < side; k++) {
          tx_prefetch((uintptr_t)from.first + (y + left % line + k) * from.pitch + x * bytes +
                          TX_CACHE_LINE,
                      1);
          tx_prefetch((uintptr_t)to.first + (x + LANE_BYTES + k) * to.pitch + y * bytes, 1);
        }
        transpose_block(rows_from(from, x, y, bytes), bytes, false, rows_from(to, y, x, bytes));
      }
    }
  }
}

static void transpose(TxRows from, int width, int height, int bytes, TxRows to, bool cold) {
  TX_WITH_BYTES(bytes, transpose_pixels(from, width, height, BYTES, to, cold))
}

const TxCpuRoutes TX_CPU_OWN(tx_cpu_routes) = {warp_tile, upright_tile, turned_tile, layers_bin};
