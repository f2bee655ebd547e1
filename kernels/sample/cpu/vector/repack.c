/* Repacking for any instruction set with vectors. */
#include "common/vector/vector.h"
#include "kernels/sample/cpu/repack/tile-tmpl.h"
#include "kernels/sample/cpu/vector/mixing.h"
#include "kernels/sample/cpu/vector/repack-mix.h"

enum {
  UNROLLED = VEC_BYTES == TX_CACHE_LINE ? 1 : 4, /* vectors */
  PAGE_BYTES = 4096, /* at whose end the processor's own prefetching stops */
};

/* What becomes of a vector of gathered bytes. */
typedef enum Use {
  USE_BYTES,
  USE_MEANS,
  USE_BYTE_PAIRS,
  USE_BYTE_PAIRS_OF_TWO_ROWS,
  USE_WORD_PAIRS,
} Use;

/* A stride's windows, as they move along their rows. */
typedef struct Windows {
  int count;
  TxLanes lanes;
  const uint8_t *at[TX_GATHER_WINDOWS];
  ptrdiff_t apart[TX_GATHER_WINDOWS][VEC_WINDOWS], advance[TX_GATHER_WINDOWS];
  VecU8 shuffles[TX_GATHER_WINDOWS];
} Windows;

static void plan_gather(TxGather *gather, TxStridePool *pool) {
  tx_plan_windows(gather, (TxShuffler){VEC_BYTES, WINDOW_BYTES}, pool);
}

TX_INLINE VecU8 load_window(const Windows *windows, int w, ptrdiff_t offset) {
  const uint8_t *at = windows->at[w] + offset, *each[VEC_WINDOWS];
  if (windows->lanes == TX_LANES_THINNED)
    return vec_load(windows->at[0] + offset + w * VEC_BYTES);
  if (windows->lanes == TX_LANES_TOGETHER)
    return vec_all_lanes(lane_load(at));
  if (windows->lanes == TX_LANES_ADJACENT)
    return vec_load(at);
  TX_UNROLL_FULLY
  for (int k = 0; k < VEC_WINDOWS; k++)
    each[k] = at + windows->apart[w][k];
  return vec_load_windows(each);
}

TX_INLINE VecU8 gather_vector(const Windows *windows, ptrdiff_t offset) {
  VecU8 bytes = {0};
  for (int w = 0; w < windows->count; w++)
    bytes |= vec_pick(load_window(windows, w, offset), windows->shuffles[w]);
  if (windows->lanes != TX_LANES_THINNED)
    return bytes;
  return windows->count == 2 ? vec_join_halves(bytes) : vec_join_quarters(bytes);
}

TX_INLINE VecU8 mean_codes(VecU8 a, VecU8 b) {
  VecU8 half_up = vec_mean_up(a, b);
  return half_up - ((a ^ b) & half_up & 1);
}

typedef struct RowWeights {
  VecU8 upper, lower;
} RowWeights;

/* No product of weights reaches the byte above it. */
TX_INLINE RowWeights weigh_rows(const TxStride *stride, int weight) {
  const VecU16 operands = (VecU16)vec_load(stride->operands);
  return (RowWeights){(VecU8)(operands * (uint16_t)(TX_QUARTERS - weight)),
                      (VecU8)(operands * (uint16_t)weight)};
}

TX_INLINE void run_stride(const TxStride *stride, int n_windows, TxLanes lanes, ptrdiff_t period,
                          Use use, ptrdiff_t below, int weight, uint8_t *to) {
  Windows windows;
  windows.count = n_windows;
  windows.lanes = lanes;
  for (int w = 0; w < n_windows; w++) {
    const TxWindow *window = &stride->windows[w];
    windows.at[w] = window->row->pixels + window->starts[0];
    for (int k = 0; k < VEC_WINDOWS; k++)
      windows.apart[w][k] = window->starts[k] - window->starts[0];
    windows.advance[w] = window->advance;
    windows.shuffles[w] = vec_load(window->shuffle);
  }
  const VecU8 operands = vec_load(stride->operands);
  const RowWeights weights = weigh_rows(stride, weight);

#pragma GCC unroll UNROLLED
  for (ptrdiff_t i = stride->start, left = stride->n_vectors; left > 0; left--, i += period) {
    if (VEC_BYTES == TX_CACHE_LINE && use <= USE_MEANS) {
      tx_prefetch_near((uintptr_t)to + i + PAGE_BYTES / 2);
      for (int w = 0; w < n_windows; w++)
        tx_prefetch_near((uintptr_t)windows.at[w] + PAGE_BYTES);
    }
    VecU8 bytes = gather_vector(&windows, 0);
    if (use == USE_BYTES) {
      vec_store(to + i, lanes == TX_LANES_THINNED ? bytes : bytes | operands);
    } else if (use == USE_MEANS) {
      vec_store(to + i, mean_codes(bytes, gather_vector(&windows, below)));
    } else if (use == USE_WORD_PAIRS) {
      vec_store_narrowed(to + (i >> 1), vec_weigh_half_pairs((VecU16)bytes, (VecU16)operands));
    } else {
      VecU16 sums = vec_weigh_byte_pairs(bytes, weights.upper);
      if (use == USE_BYTE_PAIRS_OF_TWO_ROWS)
        sums += vec_weigh_byte_pairs(gather_vector(&windows, below), weights.lower);
      vec_store(to + i, (VecU8)sums);
    }
    for (int w = 0; w < n_windows; w++)
      windows.at[w] += lanes == TX_LANES_THINNED ? n_windows * VEC_BYTES : windows.advance[w];
  }
}

static void run_any_stride(const TxStride *stride, ptrdiff_t period, Use use, ptrdiff_t below,
                           int weight, uint8_t *to) {
  run_stride(stride, stride->n_windows, TX_LANES_APART, period, use, below, weight, to);
}

/* With a constant number of windows, they stay in registers. */
TX_INLINE void run_strides(const TxGather *gather, Use use, ptrdiff_t below, int weight, void *to) {
#define RUN(n_windows, lanes) run_stride(stride, n_windows, lanes, period, use, below, weight, to)
  const ptrdiff_t period = use <= USE_MEANS ? gather->period : VEC_BYTES;
  for (const TxStride *stride = gather->strides; stride < gather->strides + gather->n_strides;
       stride++) {
    const TxLanes lanes = VEC_WINDOWS > 1 ? stride->lanes : TX_LANES_APART;
    if (stride->n_windows == 2 && lanes == TX_LANES_THINNED)
      RUN(2, TX_LANES_THINNED);
    else if (lanes == TX_LANES_THINNED)
      RUN(4, TX_LANES_THINNED);
    else if (stride->n_windows == 1 && lanes == TX_LANES_TOGETHER)
      RUN(1, TX_LANES_TOGETHER);
    else if (stride->n_windows == 1 && lanes == TX_LANES_ADJACENT)
      RUN(1, TX_LANES_ADJACENT);
    else if (stride->n_windows == 1)
      RUN(1, TX_LANES_APART);
    else if (stride->n_windows == 2 && lanes == TX_LANES_TOGETHER && use == USE_BYTES)
      RUN(2, TX_LANES_TOGETHER);
    else if (stride->n_windows == 2)
      RUN(2, TX_LANES_APART);
    else if (stride->n_windows == 3 && lanes == TX_LANES_TOGETHER && use == USE_BYTES)
      RUN(3, TX_LANES_TOGETHER);
    else if (stride->n_windows == 3 && use == USE_BYTES)
      RUN(3, TX_LANES_APART);
    else if (stride->n_windows == 4 && use == USE_BYTES)
      RUN(4, TX_LANES_APART);
    else
      run_any_stride(stride, period, use, below, weight, to);
  }
#undef RUN
}

static void gather_bytes(const TxGather *gather, uint8_t *to) {
  if (gather->n_strides == 0)
    plain_gather_bytes(gather, to);
  else
    run_strides(gather, USE_BYTES, 0, 0, to);
}

static void gather_means(const TxGather *gather, ptrdiff_t below, uint8_t *to) {
  if (gather->n_strides == 0)
    plain_gather_means(gather, below, to);
  else
    run_strides(gather, USE_MEANS, below, 0, to);
}

static void sum_byte_pairs(const TxGather *pairs, ptrdiff_t below, int weight, uint16_t *sums) {
  if (pairs->n_strides == 0)
    plain_sum_byte_pairs(pairs, below, weight, sums);
  else if (weight == 0)
    run_strides(pairs, USE_BYTE_PAIRS, 0, 0, sums);
  else
    run_strides(pairs, USE_BYTE_PAIRS_OF_TWO_ROWS, below, weight, sums);
}

static void sum_word_pairs(const TxGather *pairs, uint16_t *sums) {
  if (pairs->n_strides == 0)
    plain_sum_word_pairs(pairs, sums);
  else
    run_strides(pairs, USE_WORD_PAIRS, 0, 0, sums);
}

/* The last vector overlaps the one before it. */
TX_INLINE void sum_word_vectors(const TxSource *source, TxWordRows rows, int n_rows,
                                uint16_t *sums) {
  const uint16_t mask = (uint16_t)source->mask;
  const VecU32 shift = vec_all_words((uint32_t)source->shift);
  for (int next = 0; next < rows.n_words; next += VEC_BYTES / 2) {
    ptrdiff_t i = tx_min(next, rows.n_words - VEC_BYTES / 2);
    VecU16 sum = {0};
    for (int r = 0; r < n_rows; r++) {
      VecU16 codes = (VecU16)((VecU32)((VecU16)vec_load(rows.words[r] + 2 * i) & mask) >> shift);
      sum += codes * (uint16_t)rows.weights[r];
    }
    vec_store(sums + i, (VecU8)sum);
  }
}

static void sum_word_rows(const TxSource *source, const TxWordRows *rows, uint16_t *sums) {
  if (rows->n_words < VEC_BYTES / 2)
    plain_sum_word_rows(source, rows, sums);
  else if (rows->weights[1] == 0)
    sum_word_vectors(source, *rows, 1, sums);
  else
    sum_word_vectors(source, *rows, 2, sums);
}

static void mix_row(const TxMixer *mixer, uint8_t *to) {
  if (!VEC_WITHOUT_VBMI(tx_mix_row)(mixer, to))
    plain_mix_row(mixer, to);
}

/* Only where a window is a whole vector are there registers enough, and loads to spare. */
static bool mix_byte_pairs(const TxMixer *mixer, const TxGather *pairs, ptrdiff_t below, int weight,
                           uint8_t *to) {
  bool suits = WINDOW_BYTES == TX_CACHE_LINE && pairs->n_strides > 0 && mixer->terms[1].byte == 0;
  for (int s = 0; suits && s < pairs->n_strides; s++)
    suits = pairs->strides[s].n_windows == 1;
  if (!suits)
    return false;

  Gains gains;
  load_gains(&gains, mixer, 3, 3);
  const PixelOrder order = find_pixel_order(mixer, true);
  const uint8_t *bytes = mixer->terms[0].row->pixels;
  const uintptr_t next_bytes = mixer->terms[0].row->next, next_pairs = mixer->terms[1].row->next;
  const size_t pitch = mixer->pitch;
  for (const TxStride *stride = pairs->strides; stride < pairs->strides + pairs->n_strides;
       stride++) {
    const TxWindow *window = stride->windows;
    const uint8_t *at = window->row->pixels + window->starts[0];
    const ptrdiff_t advance = window->advance;
    const VecU8 shuffle = vec_load(window->shuffle);
    const RowWeights weights = weigh_rows(stride, weight);
    for (size_t i = stride->start / 4, end = i + stride->n_vectors * VEC_WORDS; i < end;
         i += VEC_WORDS, at += advance) {
      tx_prefetch((i & VEC_WORDS ? next_bytes : next_pairs) + i, 1);
      tx_prefetch((uintptr_t)to + 4 * i + pitch, 1);
      VecU32 sums =
          (VecU32)(vec_weigh_byte_pairs(vec_pick_all(vec_load(at), shuffle), weights.upper) +
                   vec_weigh_byte_pairs(vec_pick_all(vec_load(at + below), shuffle),
                                        weights.lower));
      const VecF32 values[3] = {vec_to_floats(vec_load_widened(bytes + i)),
                                vec_to_floats((VecI32)(sums & 0xffff)),
                                vec_to_floats((VecI32)(sums >> 16))};
      vec_store(to + 4 * i, pack_pixels(mix_values(&gains, values, 3, 3, true), order, true));
    }
  }
  return true;
}

bool TX_CPU_OWN(tx_repack_tile)(const TxCpuTile *tile, const TxOutput *output) {
  if (VEC_BYTES == TX_CACHE_LINE && tile->width < 2 * VEC_BYTES) /* for its chroma */
    return VEC_NARROWER(tx_repack_tile)(tile, output);
  return repack_tile(tile, output);
}
