/* A thread transposes 32 words in its registers: `Depth` bytes of each column of its strips. */
#include "kernels/bits/columns.cuh"
#include "kernels/bits/lines.cuh"
#include "kernels/bits/transpose.h"

template <int N>
TX_DEVICE void order_bits(const Tile &tile, TxBitsSide side, uint32_t (&words)[N]) {
  if (tile.job.msb_first != side)
    return;
  TX_UNROLL
  for (int i = 0; i < N; i++)
    words[i] = __byte_perm(__brev(words[i]), 0, 0x0123);
}

template <int N> TX_DEVICE void transpose_groups(uint32_t (&words)[N]) {
  TX_UNROLL
  for (int i = 0; i < N; i += 8)
    tx_transpose_bits(words + i);
}

/* Leaves each pixel's bit at the top of its byte. The subtraction compares the low seven bits
 * without borrowing, and decides where the top bits are equal. */
TX_DEVICE uint32_t from_gray(const TxBitsJob &job, uint32_t pixels) {
  uint32_t top = 0x80808080, threshold = job.threshold * 0x01010101u;
  uint32_t low = (pixels | top) - (threshold & ~top);
  uint32_t at_least = (pixels & ~threshold) | (~(pixels ^ threshold) & low);
  return at_least ^ (job.invert ? ~0u : 0);
}

TX_DEVICE uint32_t to_gray(const TxBitsJob &job, uint32_t top_bits) {
  return ((top_bits ^ (job.invert ? ~0u : 0)) >> 7 & 0x01010101) * 0xff;
}

template <int Depth, bool GrayLines> TX_DEVICE void lines_to_shared(const Tile &tile) {
  constexpr int N = 8 * Depth, n_strips = 4 / Depth;
  uint32_t strips[n_strips][N];
  int log2_lanes = tile.part.tiling.log2_lanes;
  TX_UNROLL
  for (int s = 0; s < n_strips; s++)
    move_lines<TX_SIDE_COLUMNS>(tile, tile.first_strip + tile.lane + (s << log2_lanes), strips[s]);

  TX_UNROLL
  for (int s = 0; s < n_strips; s++) {
    uint32_t(&words)[N] = strips[s];
    if (GrayLines) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = present_lines(tile) >> i & 1 ? from_gray(tile.job, words[i]) : 0;
    } else {
      order_bits(tile, TX_SIDE_LINES, words);
    }
    transpose_groups(words);
    order_bits(tile, TX_SIDE_COLUMNS, words);
    if (Depth == 1 && !GrayLines && tile.job.gray) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = to_gray(tile.job, words[i]);
    }
    stage_strip<TX_SIDE_COLUMNS, Depth, GrayLines>(tile, tile.lane + (s << log2_lanes), words);
  }
}

template <int Depth, bool GrayLines> TX_DEVICE void shared_to_lines(const Tile &tile) {
  constexpr int N = 8 * Depth, n_strips = 4 / Depth;
#pragma unroll 1
  for (int s = 0; s < n_strips; s++) {
    int strip = tile.lane + (s << tile.part.tiling.log2_lanes);
    uint32_t words[N] = {};
    stage_strip<TX_SIDE_LINES, Depth, GrayLines>(tile, strip, words);
    if (Depth == 1 && !GrayLines && tile.job.gray) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = from_gray(tile.job, words[i]);
    }
    order_bits(tile, TX_SIDE_COLUMNS, words);
    transpose_groups(words);

    strip += tile.first_strip;
    int n_columns = tile.part.columns.count - 32 * min(strip, 1 << 25);
    if (GrayLines) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = to_gray(tile.job, words[i]);
    } else {
      if (n_columns < 32) {
        TX_UNROLL
        for (int i = 0; i < N; i++)
          words[i] &= ~(~0u << max(n_columns, 0));
      }
      order_bits(tile, TX_SIDE_LINES, words);
    }
    move_lines<TX_SIDE_LINES>(tile, strip, words);
  }
}

template <TxBitsSide Target, int Depth, bool GrayLines> TX_DEVICE void transpose(const Tile &tile) {
  if (Target == TX_SIDE_COLUMNS)
    lines_to_shared<Depth, GrayLines>(tile);
  else
    shared_to_lines<Depth, GrayLines>(tile);
}

TX_DEVICE void wait_for_tile(const Tile &tile) {
  if (tile.n_threads > 32)
    __syncthreads();
  else
    __syncwarp();
}

template <TxBitsSide Target, bool GrayLines> TX_DEVICE void run(const TxBitsJob &job) {
  Tile tile = find_tile(job);
  if (tile.index >= tile.part.tiling.n_tiles)
    return;
  if (Target == TX_SIDE_LINES) {
    move_columns<Target>(tile, GrayLines ? 4 : 32);
    wait_for_tile(tile);
  }

  int slice = tile.part.tiling.slice_bytes;
  if (slice == 1)
    transpose<Target, 1, GrayLines>(tile);
  else if (slice == 2)
    transpose<Target, 2, GrayLines>(tile);
  else if (slice == 3)
    transpose<Target, 3, GrayLines>(tile);
  else if (tile.byte < slice)
    transpose<Target, 4, GrayLines>(tile);

  if (Target == TX_SIDE_COLUMNS) {
    wait_for_tile(tile);
    move_columns<Target>(tile, GrayLines ? 4 : 32);
  }
  if (!GrayLines && tile.index == 0) {
#pragma unroll 1
    for (int i = tile.thread; i < tile.part.leftover; i += tile.n_threads)
      tx_bits_copy_leftover(&tile.part, Target, i);
  }
}

#define KERNEL(name, target, gray_lines)                                                           \
  extern "C" __global__ void __launch_bounds__(TX_BITS_MAX_BLOCK_THREADS, 4)                       \
      name(const __grid_constant__ TxBitsJob job) {                                                \
    run<target, gray_lines>(job);                                                                  \
  }

KERNEL(tx_bits_to_columns, TX_SIDE_COLUMNS, false)
KERNEL(tx_bits_to_lines, TX_SIDE_LINES, false)
KERNEL(tx_bits_from_gray_lines, TX_SIDE_COLUMNS, true)
KERNEL(tx_bits_to_gray_lines, TX_SIDE_LINES, true)
