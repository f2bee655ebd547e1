/* The part of a source that an affine tile reads, and its copy in shared memory. */
#pragma once

#include "kernels/sample/taps.h"
#include "kernels/sample/tile.cuh"

extern __shared__ uint4 dynamic_shared[];

enum class Reach {
  INTERIOR, /* one fold takes every sample into the picture, with all its taps */
  EDGE,
  OUTSIDE, /* every sample shows the border alone */
};

/* One axis of a tile's footprint. */
struct Extent {
  TxRamp ramp;     /* if interior: the rounded source coordinate, from the tile's corner */
  int first, last; /* if interior: the taps */
  Reach reach;
};

TX_DEVICE Extent find_extent(const TxSampleJob &job, const Tile &tile, bool down) {
  const TxPart &part = job.parts[tile.part];
  const TxSource &source = job.sources[tile.part];
  TxSiting siting = down ? source.y : source.x;
  TxAddressMode mode = down ? job.picture.address_y : job.picture.address_x;
  int n = down ? job.picture.height : job.picture.width;
  TxRamp ramp = down ? part.v : part.u;

  ramp.start = tx_ramp_at(&ramp, tile.x, tile.y);
  TxFixed along_x = ramp.per_x * (unsigned)(tile.width - 1);
  TxFixed along_y = ramp.per_y * (unsigned)(tile.height - 1);
  TxFixed below = (along_x < 0 ? along_x : 0) + (along_y < 0 ? along_y : 0);
  TxFixed low = ramp.start + below, high = ramp.start + along_x + along_y - below;
  if (tx_whole(low) < 0 || tx_whole(high) >= n) {
    const int far = 4; /* further than linear taps in subsampled chroma reach */
    if (!tx_mode_folds(mode)) {
      bool outside =
          mode != TX_ADDRESS_CLAMP_TO_EDGE && (tx_whole(high) < -far || tx_whole(low) > n + far);
      return {{}, 0, 0, outside ? Reach::OUTSIDE : Reach::EDGE};
    }
    int period = tx_period(tx_whole(low - part.slack), n);
    if (tx_whole(high + part.slack) >= (period + 1) * n)
      return {{}, 0, 0, Reach::EDGE};
    TxFixed size = high - low;
    bool reflected = mode == TX_ADDRESS_MIRROR && (period & 1);
    low = tx_fold(reflected ? high : low, period, n, mode);
    high = low + size;
    ramp = {reflected ? -ramp.per_x : ramp.per_x, reflected ? -ramp.per_y : ramp.per_y,
            tx_fold(ramp.start, period, n, mode)};
  }

  TxFixed rounding = tx_tap_rounding(TX_METHOD_DIRECT, source.layout, part.nearest);
  int first = tx_whole(tx_source_coordinate(low, siting, rounding));
  int last = tx_whole(tx_source_coordinate(high, siting, rounding)) + !part.nearest;
  bool interior = first >= 0 && last < (down ? source.plane.height : source.plane.width);
  return {{ramp.per_x >> siting.sub, ramp.per_y >> siting.sub,
           tx_source_coordinate(ramp.start, siting, rounding)},
          first,
          last,
          interior ? Reach::INTERIOR : Reach::EDGE};
}

TX_DEVICE void copy_chunk(uint4 *to, const uint8_t *from) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)),
      "l"(from)
      : "memory");
#else
  *to = __ldg((const uint4 *)from);
#endif
}

/* Called by the whole block. Pixel (x, y) of the source will be at byte origin + y * pitch + x *
 * its size of shared memory. False if the tiling has no window, or whole chunks would reach past
 * the ends of the rows. */
TX_DEVICE bool load_window(const TxSource &source, int pitch, const Extent &x, const Extent &y,
                           int *origin) {
  int bytes = tx_layout_bytes(source.layout);
  int begin = x.first * bytes;
  begin -= ((unsigned)(uintptr_t)source.plane.data + begin) % TX_CHUNK;
  int chunks = (unsigned)((x.last + 1) * bytes - begin + TX_CHUNK - 1) / TX_CHUNK;
  if (pitch == 0 || begin < 0 || begin + chunks * TX_CHUNK > source.plane.width * bytes)
    return false;

  constexpr unsigned row_threads = 8, rows_at_once = TX_TILE_THREADS / row_threads;
  int first_row = threadIdx.x / row_threads, rows = y.last + 1 - y.first;
  for (int chunk = threadIdx.x % row_threads; chunk < chunks; chunk += row_threads) {
    const uint8_t *from =
        tx_plane_row(source.plane, y.first + first_row) + begin + chunk * TX_CHUNK;
    uint4 *to = dynamic_shared + first_row * (pitch / TX_CHUNK) + chunk;
#pragma unroll 1
    for (int row = first_row; row < rows; row += rows_at_once) {
      copy_chunk(to, from);
      from += rows_at_once * source.plane.pitch;
      to += rows_at_once * (pitch / TX_CHUNK);
    }
  }
  *origin = -begin - y.first * pitch;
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
  int origin, pitch;

  __device__ __forceinline__ uint32_t read(const uint8_t *at) const {
    int bytes = tx_layout_bytes(layout);
    return tx_used_bits(layout, &source,
                        bytes == 1   ? at[0]
                        : bytes == 2 ? *(const uint16_t *)at
                        : bytes == 3 ? at[0] | at[1] << 8 | at[2] << 16
                                     : *(const uint32_t *)at);
  }
  __device__ __forceinline__ const uint8_t *pixel(int x, int y) const {
    return (const uint8_t *)dynamic_shared + (y * pitch + x * tx_layout_bytes(layout) + origin);
  }
  __device__ __forceinline__ uint32_t word(int x, int y) const {
    return read(pixel(x, y));
  }
  __device__ __forceinline__ TxQuad quad(int x, int y) const {
    const uint8_t *top = pixel(x, y), *bottom = top + pitch;
    int bytes = tx_layout_bytes(layout);
    return {read(top), read(top + bytes), read(bottom), read(bottom + bytes)};
  }
};
