/* Which samples a block and a thread take, and where those lie in the picture. */
#pragma once

#include "common/device/cuda/launch.cuh"
#include "kernels/sample/cuda/plan/shapes.h"
#include "kernels/sample/math/job.h"
#include "kernels/sample/math/locate.h"

#define TX_JOB_PARAMETER const __grid_constant__ TxSampleJob job

constexpr unsigned ALL_LANES = 0xffffffffu;
constexpr int WARP_SIZE = 32;

/* Splits an index into row and column by a multiplication. Needs at least 2 columns, and
 * index * columns below 2^32. */
struct Grid {
  unsigned columns, reciprocal;

  __device__ explicit Grid(unsigned columns)
      : columns(columns), reciprocal(0xffffffffu / columns + 1) {}
  __device__ unsigned row(unsigned at) const {
    return __umulhi(at, reciprocal);
  }
  __device__ unsigned column(unsigned at) const {
    return at - row(at) * columns;
  }
};

/* The last i below n whose `key` is at most `value`. The keys rise, and the first is. */
template <class Key> TX_DEVICE int last_at_most(int n, unsigned value, Key key) {
  int low = 0;
#pragma unroll 1
  for (int high = n; high - low > 1;) {
    int middle = (low + high) / 2;
    (key(middle) <= value ? low : high) = middle;
  }
  return low;
}

/* Stops the compiler from keeping a copy of a running sum for each unrolled step. */
TX_DEVICE void advance(TxFixed &coordinate, TxFixed step) {
#ifdef __CUDA_ARCH__
  asm("add.s64 %0, %0, %1;" : "+l"(coordinate) : "l"(step));
#else
  coordinate += step;
#endif
}

struct SplitFixed {
  uint32_t fraction;
  int whole;
};

/* Stops the compiler from scaling the whole part with 64-bit shifts. */
TX_DEVICE SplitFixed split(TxFixed coordinate) {
  SplitFixed parts;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(parts.fraction), "=r"(parts.whole) : "l"(coordinate));
  return parts;
}

template <class Vector> TX_DEVICE void store_vector(uint8_t *at, Vector vector) {
  __builtin_assume(__isGlobal(at));
  *(Vector *)at = vector;
}

/* As tx_settle_axis(), for a mode that does not fold. */
TX_DEVICE bool is_shown(TxFixed coordinate, int n, TxAddressMode mode, TxFixed slack) {
  return mode != TX_ADDRESS_CLIP || tx_is_within(coordinate, n, slack);
}

TX_DEVICE bool is_shown(const TxBounds &picture, TxFixed slack, TxPosition at) {
  return is_shown(at.u, picture.width, picture.address_x, slack) &&
         is_shown(at.v, picture.height, picture.address_y, slack);
}

struct Tile {
  int part;
  int x, y, width, height;
};

TX_DEVICE Tile find_tile(const TxSampleItem &item, unsigned number = blockIdx.x) {
  number = item.backwards ? item.n_blocks - 1 - number : number;
  int p = 0;
  TX_UNROLL
  for (int next = 1; next < TX_MAX_PLANES; next++)
    p += number >= item.tilings[next].first_block;
  const TxTiling &tiling = item.tilings[p];
  unsigned index = number - tiling.first_block, row = __umulhi(index, tiling.reciprocal);
  row += index - row * tiling.columns >= tiling.columns;
  int x = (index - row * tiling.columns) * tiling.width, y = row * tiling.height;
  return {p, x, y, min(tiling.width, item.parts[p].width - x),
          min(tiling.height, item.parts[p].height - y)};
}

/* A warp covers LANE_ROWS rows at once, so a thread's rows are that far apart. A kernel whose taps
 * run across the source's rows reads fewer of them at a time with more than one. */
#ifndef LANE_ROWS
#define LANE_ROWS 1
#endif

/* A thread's samples: (x, y + i * LANE_ROWS) for i < count. */
struct Run {
  int x, y, count;
};

/* `full_height` is that of the tiles that no edge cuts. */
template <int threads> TX_DEVICE Run find_run(const Tile &tile, unsigned full_height) {
  constexpr unsigned lane_columns = WARP_SIZE / LANE_ROWS;
  constexpr unsigned warps_across = TX_TILE_WIDTH / lane_columns;
  unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
  int rows = full_height / (threads / TX_TILE_WIDTH);
  int x = warp % warps_across * lane_columns + lane % lane_columns;
  int y = warp / warps_across * rows * LANE_ROWS + lane / lane_columns;
  int left = (tile.height - y + LANE_ROWS - 1) / LANE_ROWS;
  return {tile.x + x, tile.y + y, x < tile.width ? min(rows, left) : 0};
}

template <int threads = TX_TILE_THREADS>
TX_DEVICE Run find_run(const TxSampleItem &item, const Tile &tile) {
  return find_run<threads>(tile, item.tilings[tile.part].height);
}

/* Asks for pixels that the block will soon read, so that its batches wait on the cache and not on
 * memory. Only a hint: it is dropped unless they lie in the source, in rows of a few lines. */
template <int threads>
TX_DEVICE void prefetch(const TxSource &source, int left, int top, int right, int bottom) {
#ifdef __CUDA_ARCH__
  constexpr int line = 64, row_threads = 8;
  int bytes = tx_pixel_bytes(source.layout), span = (right - left) * bytes;
  int offset = threadIdx.x % row_threads * line;
  if ((left | top) < 0 || right >= source.plane.width || bottom >= source.plane.height ||
      bottom - top > 4 * TX_CELL || span >= row_threads * line || offset >= span + line)
    return;
  const uint8_t *column = source.plane.data + left * bytes + min(offset, span);
#pragma unroll 1
  for (int y = top + threadIdx.x / row_threads; y <= bottom; y += threads / row_threads)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(column + y * (uint32_t)source.plane.pitch));
#endif
}

/* Called by a whole warp. Builds the patch of the tile's cell, and tells whether it fits. That of
 * an affine item does not. */
TX_DEVICE bool fit_patch(const TxSampleItem &item, const Tile &tile, TxPatch &patch) {
  const TxPart *part = &item.parts[tile.part];
  int point = threadIdx.x % WARP_SIZE, cell_y = tile.y / TX_CELL * TX_CELL;
  bool fits = false;
  if (!item.affine) {
    TxPosition position = tx_patch_point(&item, part, tile.x, cell_y, point);
    if (point == TX_PATCH_CENTRE)
      patch.centre = position;
    __syncwarp();
    float u, v;
    fits = tx_patch_offset(&item, patch.centre, position, &u, &v);
    if (point < TX_PATCH_NODES) {
      patch.u[point] = u;
      patch.v[point] = v;
    }
    __syncwarp();
    fits &= tx_patch_check(&item, part, tile.x, cell_y, &patch, point, u, v);
    fits = __all_sync(ALL_LANES, fits);
  }
  if (point == 0)
    patch.fits = fits;
  return fits;
}

/* Called by the whole block. */
TX_DEVICE const TxPatch *build_patch(const TxSampleItem &item, const Tile &tile) {
  __shared__ TxPatch patch;
  if (threadIdx.x < WARP_SIZE)
    fit_patch(item, tile, patch);
  __syncthreads();
  return &patch;
}
