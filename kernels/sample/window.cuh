/* The part of a source that an affine tile reads, and its copy in shared memory. */
#pragma once

#include "kernels/sample/taps.h"
#include "kernels/sample/tile.cuh"

extern __shared__ uint4 dynamic_shared[];

/* One axis of a tile's footprint. */
struct Extent {
  bool interior; /* one fold takes every sample into the picture, with all its taps */
  bool outside;  /* every sample shows the border alone */
  int period;
  int first, last; /* taps, if interior */
};

struct Axis {
  const TxRamp &ramp;
  TxSiting siting;
  int picture_size, plane_size;
  TxAddressMode mode;
};

TX_DEVICE Extent find_extent(const Axis &axis, const Tile &tile, const TxPart &part,
                             TxFixed rounding) {
  TxFixed across = axis.ramp.per_x * (tile.width - 1), down = axis.ramp.per_y * (tile.height - 1);
  TxFixed corner = tx_ramp_at(&axis.ramp, tile.x, tile.y);
  TxFixed low = corner + (across < 0 ? across : 0) + (down < 0 ? down : 0);
  TxFixed high = corner + (across < 0 ? 0 : across) + (down < 0 ? 0 : down);
  int n = axis.picture_size;
  Extent extent = {};
  if (tx_whole(low) < 0 || tx_whole(high) >= n) {
    const int reach = 4; /* of linear taps in subsampled chroma, and more */
    extent.outside = (axis.mode == TX_ADDRESS_CLIP || axis.mode == TX_ADDRESS_CLAMP) &&
                     (tx_whole(high) < -reach || tx_whole(low) > n + reach);
    if (!tx_mode_folds(axis.mode))
      return extent;
    extent.period = tx_period(tx_whole(low - part.slack), n);
    if (tx_whole(high + part.slack) >= (extent.period + 1) * n)
      return extent;
    TxFixed a = tx_fold(low, extent.period, n, axis.mode);
    TxFixed b = tx_fold(high, extent.period, n, axis.mode);
    low = a < b ? a : b;
    high = a < b ? b : a;
  }
  extent.first = tx_whole(tx_source_coordinate(low, axis.siting) + rounding);
  extent.last = tx_whole(tx_source_coordinate(high, axis.siting) + rounding) + !part.nearest;
  extent.interior = extent.first >= 0 && extent.last < axis.plane_size;
  return extent;
}

/* A run's rounded source coordinate on an interior axis. */
struct Walk {
  TxFixed at, step;
};

TX_DEVICE Walk start_walk(const Axis &axis, const Extent &extent, const Run &run,
                          TxFixed rounding) {
  TxFixed at = tx_ramp_at(&axis.ramp, run.x, run.y), step = axis.ramp.per_y * LANE_ROWS;
  if (extent.period != 0) {
    TxFixed next = tx_fold(at + step, extent.period, axis.picture_size, axis.mode);
    at = tx_fold(at, extent.period, axis.picture_size, axis.mode);
    step = next - at;
  }
  return {tx_source_coordinate(at, axis.siting) + rounding, step >> axis.siting.sub};
}

/* Pixel (x, y) of the source is at byte origin + y * pitch + x * its size of shared memory. */
struct Window {
  int origin, pitch;
};

TX_DEVICE void copy_chunk(uint4 *to, const uint8_t *from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(
                   (unsigned)__cvta_generic_to_shared(to)),
               "l"(from)
               : "memory");
#else
  *to = __ldg((const uint4 *)from);
#endif
}

/* Called by the whole block. False if the tiling has no window, or whole chunks would reach past
 * the ends of the rows. */
TX_DEVICE bool load_window(const TxSource &source, int pitch, const Extent &x, const Extent &y,
                           Window *window) {
  int bytes = tx_layout_bytes(source.layout);
  int begin = x.first * bytes;
  begin -= ((unsigned)(uintptr_t)source.plane.data + begin) % TX_CHUNK;
  int chunks = (unsigned)((x.last + 1) * bytes - begin + TX_CHUNK - 1) / TX_CHUNK;
  if (pitch == 0 || begin < 0 || begin + chunks * TX_CHUNK > source.plane.width * bytes)
    return false;

  constexpr unsigned row_threads = 8, rows_at_once = TX_TILE_THREADS / row_threads;
  int first_row = threadIdx.x / row_threads, rows = y.last + 1 - y.first;
  for (int chunk = threadIdx.x % row_threads; chunk < chunks; chunk += row_threads) {
    const uint8_t *from = tx_plane_row(source.plane, y.first + first_row) + begin + chunk * TX_CHUNK;
    uint4 *to = dynamic_shared + first_row * (pitch / TX_CHUNK) + chunk;
#pragma unroll 1
    for (int row = first_row; row < rows; row += rows_at_once) {
      copy_chunk(to, from);
      from += rows_at_once * source.plane.pitch;
      to += rows_at_once * (pitch / TX_CHUNK);
    }
  }
  *window = {-begin - y.first * pitch, pitch};
  return true;
}

/* Called by the whole block, between load_window() and the first read. */
TX_DEVICE void await_window() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

/* Readers give the word at an interior tap, or the four from there. */

template <TxLayout layout> struct GlobalReader {
  const TxSource &source;

  __device__ __forceinline__ uint32_t word(int x, int y) const {
    return tx_read_at(layout, &source, tx_source_pixel(layout, &source, x, y));
  }
  __device__ __forceinline__ TxQuad quad(int x, int y) const {
    return tx_read_interior_quad(layout, &source, x, y);
  }
};

template <TxLayout layout> struct WindowReader {
  const TxSource &source;
  Window window;

  __device__ __forceinline__ uint32_t read(const uint8_t *at) const {
    int bytes = tx_layout_bytes(layout);
    return tx_used_bits(layout, &source,
                        bytes == 1   ? at[0]
                        : bytes == 2 ? *(const uint16_t *)at
                        : bytes == 3 ? at[0] | at[1] << 8 | at[2] << 16
                                     : *(const uint32_t *)at);
  }
  __device__ __forceinline__ const uint8_t *pixel(int x, int y) const {
    return (const uint8_t *)dynamic_shared +
           (y * window.pitch + x * tx_layout_bytes(layout) + window.origin);
  }
  __device__ __forceinline__ uint32_t word(int x, int y) const {
    return read(pixel(x, y));
  }
  __device__ __forceinline__ TxQuad quad(int x, int y) const {
    const uint8_t *top = pixel(x, y), *bottom = top + window.pitch;
    int bytes = tx_layout_bytes(layout);
    return {read(top), read(top + bytes), read(bottom), read(bottom + bytes)};
  }
};
