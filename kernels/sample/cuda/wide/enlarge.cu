/* TX_METHOD_SEPARABLE for cubic and Lanczos resizes that keep their channels and reduce little or
 * not at all.
 *
 * A block copies its tile's footprint to shared memory. Then, a band of rows at a time, it filters
 * that down in words, and each thread filters across for its own column. */
#include "kernels/sample/cuda/plan/separable-shapes.h"
#include "kernels/sample/cuda/tiny-floats.cuh"
#include "kernels/sample/cuda/wide/kept-channels.cuh"
#include "kernels/sample/cuda/wide/weights.cuh"

extern __shared__ uint4 dynamic_shared[];

constexpr int THREADS = TX_ENLARGE_WIDTH;

template <TxFilter filter> struct Rows {
  struct alignas(filter == TX_FILTER_CUBIC ? 16 : 8) Taps {
    float weight[2 * filter];
  };
  Taps taps[TX_ENLARGE_MAX_HEIGHT];
  alignas(16) float scale[TX_ENLARGE_MAX_HEIGHT]; /* 0 where the border shows */
  int first_word[TX_ENLARGE_MAX_HEIGHT];          /* in the window */
};

/* The source's pixels that a tile reads. */
struct Footprint {
  int x, y, height;
  unsigned pitch;
};

template <TxFilter filter>
TX_DEVICE Footprint find_footprint(const TxSampleItem &item, const Tile &tile,
                                   const TxSource &source) {
  const TxPart &part = item.parts[tile.part];
  const TxTiling &tiling = item.tilings[tile.part];
  TxFilterShape shape = {filter, 2 * filter, 1};
  auto first = [&](TxFixed start, TxFixed step, int i, TxSiting siting) {
    return tx_tap_run(shape, start + step * i, siting).first;
  };
  int leftmost = part.u.per_x < 0 ? tile.x + tile.width - 1 : tile.x;
  int top = first(part.v.start, part.v.per_y, tile.y, source.y);
  int bottom = first(part.v.start, part.v.per_y, tile.y + tile.height - 1, source.y);
  return {first(part.u.start, part.u.per_x, leftmost, source.x), min(top, bottom),
          abs(bottom - top) + shape.n_taps, (unsigned)tiling.window_pitch};
}

/* Rows past the tile's end repeat its last, so that bands need no checks. */
template <TxFilter filter>
TX_DEVICE void weigh_row(const TxSampleItem &item, const Tile &tile, const TxSource &source,
                         const Footprint &footprint, int row, Rows<filter> &rows) {
  const TxPart &part = item.parts[tile.part];
  TxFixed v = part.v.start + part.v.per_y * (tile.y + min(row, tile.height - 1));
  Weights<filter> down(v, source.y);
  TX_UNROLL
  for (int k = 0; k < down.n_taps; k++)
    rows.taps[row].weight[k] = down.value[k] * ROW_WEIGHT_SCALE;
  bool shown = is_shown(v, item.picture.height, item.picture.address_y, part.slack);
  rows.scale[row] = shown ? down.norm.scale * ROW_NORM_SCALE : 0;
  rows.first_word[row] = (down.first - footprint.y) * (footprint.pitch / 4);
}

template <TxPixelLayout layout>
TX_DEVICE void copy_footprint(const TxSource source, const Footprint &footprint, uint8_t *window) {
  constexpr int batch = 10;
  const int bytes = tx_pixel_bytes(layout);
  Grid grid(footprint.pitch / bytes);
  unsigned count = grid.columns * footprint.height;
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < count; first += batch * THREADS) {
    uint32_t words[batch];
    TX_UNROLL
    for (int k = 0; k < batch; k++) {
      unsigned at = first + k * THREADS;
      int x = tx_clamp(footprint.x + (int)grid.column(at), 0, source.plane.width - 1);
      int y = tx_clamp(footprint.y + (int)grid.row(at), 0, source.plane.height - 1);
      words[k] =
          at < count ? tx_read_at(layout, &source, tx_source_pixel(layout, &source, x, y)) : 0;
    }
    TX_UNROLL
    for (int k = 0; k < batch; k++)
      if (first + k * THREADS < count)
        memcpy(__builtin_assume_aligned(window + (first + k * THREADS) * bytes,
                                        bytes == 3 ? 1 : bytes),
               &words[k], bytes);
  }
}

template <TxPixelLayout word_layout, TxFilter filter>
TX_DEVICE void filter_down(const uint32_t *window, const Grid &grid, const Rows<filter> &rows,
                           int first_row, int n_rows, float *band) {
#pragma unroll 2
  for (unsigned at = threadIdx.x; at < grid.columns * n_rows; at += THREADS) {
    int row = first_row + grid.row(at);
    const uint32_t *from = window + rows.first_word[row] + grid.column(at);
    auto taps = rows.taps[row];
    float sums[4] = {};
    TX_UNROLL
    for (int k = 0; k < 2 * filter; k++)
      add_word<word_layout>(taps.weight[k], from[k * grid.columns], sums);
    store_sums<word_layout>(band + at * tx_pixel_channels(word_layout), sums);
  }
}

/* The filters of a thread's `count` columns, which lie side by side. A second column's taps start
 * with the first's or one later, so that the two share their loads. */
template <TxFilter filter, int count> struct Columns {
  static constexpr int n_taps = 2 * filter + count - 1;
  static constexpr unsigned threads_across = THREADS / count;
  int x, first;
  float weights[count][n_taps];
  float scales[count]; /* 0 where the border shows */

  __device__ __forceinline__ Columns(const TxSampleItem &item, const Tile &tile, TxSiting siting)
      : x(threadIdx.x % threads_across * count) {
    const TxPart &part = item.parts[tile.part];
    TX_UNROLL
    for (int i = 0; i < count; i++) {
      TxFixed u = part.u.start + part.u.per_x * (tile.x + min(x, tile.width - count) + i);
      Weights<filter> own(u, siting);
      first = i == 0 ? own.first : first;
      bool later = own.first != first;
      TX_UNROLL
      for (int k = 0; k < n_taps; k++)
        weights[i][k] = later ? (k > 0 ? own.value[max(k - 1, 0)] : 0)
                              : (k < own.n_taps ? own.value[min(k, own.n_taps - 1)] : 0);
      bool shown = is_shown(u, item.picture.width, item.picture.address_x, part.slack);
      scales[i] = shown ? own.norm.scale : 0;
    }
  }
};

/* Makes a batch of rows from the band's at `from`, and stores the first `n_rows`. */
template <TxPixelLayout layout, TxFilter filter, int count>
TX_DEVICE void filter_across(const float *from, int row_floats,
                             const Columns<filter, count> &columns, const float *row_scales,
                             const KeptTarget<layout> &target, uint8_t *to, int n_rows) {
  const int n_channels = tx_pixel_channels(layout), bytes = tx_pixel_bytes(layout);
  float4 all = *(const float4 *)row_scales;
  float scales[TX_BATCH] = {all.x, all.y, all.z, all.w};
  uint32_t words[TX_BATCH][count];
  TX_UNROLL
  for (int row = 0; row < TX_BATCH; row++, from += row_floats) {
    TX_UNROLL
    for (int i = 0; i < count; i++) {
      float sums[4] = {}, scale = columns.scales[i] * scales[row];
      TX_UNROLL
      for (int k = 0; k < 2 * filter + i; k++)
        add_tap(n_channels, columns.weights[i][k], from + k * n_channels, sums);
      uint32_t word = target.word(sums, scale);
      words[row][i] = scale != 0 ? word : target.border;
    }
  }
  TX_UNROLL
  for (int row = 0; row < TX_BATCH; row++, to += target.pitch) {
    uint32_t left = words[row][0], right = words[row][count - 1];
    uint32_t both = count == 1 ? left : __byte_perm(left, right, bytes == 2 ? 0x5410 : 0x40);
    if (row < n_rows && count * bytes == 8)
      store_vector(to, uint2{left, right});
    else if (row < n_rows)
      tx_store_word(to, count * bytes, both);
  }
}

template <TxPixelLayout layout, TxFilter filter, int count>
TX_DEVICE void enlarge_source(const TxSampleJob &job, const Tile &tile, int index,
                              const Footprint &footprint, const Columns<filter, count> &columns,
                              const Rows<filter> &rows) {
  constexpr TxPixelLayout word_layout = layout <= TX_LAYOUT_8X4 ? TX_LAYOUT_8X4 : TX_LAYOUT_16X2;
  Grid words(footprint.pitch / 4);
  int row_floats = words.columns * tx_pixel_channels(word_layout);
  float *band = (float *)dynamic_shared;
  uint32_t *window = (uint32_t *)(band + row_floats * tx_enlarge_band(layout));
  KeptTarget<layout> target(job, tile.part, index);
  constexpr int stride = count * TX_BATCH;
  int own_row = threadIdx.x / columns.threads_across % count * TX_BATCH;
  const float *own_sums =
      band + own_row * row_floats + (columns.first - footprint.x) * tx_pixel_channels(layout);
  uint8_t *to = target.at(tile.x + columns.x, tile.y + own_row);
  int height = columns.x < tile.width ? tile.height : 0;

  copy_footprint<layout>(job.item.sources[index], footprint, (uint8_t *)window);
#pragma unroll 1
  for (int top = 0; top < tile.height; top += tx_enlarge_band(layout)) {
    int n_rows = min(tx_enlarge_band(layout), (tile.height - top + TX_BATCH - 1) & -TX_BATCH);
    __syncthreads();
    filter_down<word_layout>(window, words, rows, top, n_rows, band);
    __syncthreads();
    const float *from = own_sums;
#pragma unroll 1
    for (int row = top + own_row; row < top + n_rows;
         row += stride, from += stride * row_floats, to += stride * target.pitch)
      filter_across(from, row_floats, columns, &rows.scale[row], target, to, height - row);
  }
}

template <TxFilter filter, int count> TX_DEVICE void enlarge_tile(const TxSampleJob &job) {
  __shared__ Rows<filter> rows;
  Tile tile = find_tile(job.item);
  /* A part's sources are alike in all but their pixels. */
  unsigned sources = job.item.mixes[tile.part].sources;
  const TxSource &source = job.item.sources[__ffs(sources) - 1];
  Footprint footprint = find_footprint<filter>(job.item, tile, source);
  if (is_leading_block())
    prefetch<THREADS>(source, footprint.x, footprint.y,
                      footprint.x + footprint.pitch / tx_pixel_bytes(source.layout) - 1,
                      footprint.y + footprint.height - 1);

  Columns<filter, count> columns(job.item, tile, source.x);
  if (threadIdx.x < TX_ENLARGE_MAX_HEIGHT)
    weigh_row(job.item, tile, source, footprint, threadIdx.x, rows);

  await_earlier_work();
#pragma unroll 1
  for (; sources; sources &= sources - 1)
    WITH_KEPT_LAYOUT(source.layout, if (count == 1 || LAYOUT != TX_LAYOUT_8X3)
                                        enlarge_source<LAYOUT>(job, tile, __ffs(sources) - 1,
                                                               footprint, columns, rows))
}

#define DEFINE_KERNEL(name, filter, count)                                                         \
  extern "C" __global__ void __launch_bounds__(THREADS, resident_blocks(THREADS, 1024, 768))       \
      tx_enlarge_##name(TX_JOB_PARAMETER) {                                                        \
    enlarge_tile<filter, count>(job);                                                              \
  }
DEFINE_KERNEL(cubic, TX_FILTER_CUBIC, 1)
DEFINE_KERNEL(lanczos, TX_FILTER_LANCZOS, 1)
DEFINE_KERNEL(cubic_pairs, TX_FILTER_CUBIC, 2)
DEFINE_KERNEL(lanczos_pairs, TX_FILTER_LANCZOS, 2)
