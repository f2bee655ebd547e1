/* Which samples a block and a thread take, and where those lie in the picture. */
#pragma once

#include "kernels/sample/cuda-shapes.h"
#include "kernels/sample/locate.h"

#define TX_DEVICE static __device__ __forceinline__
#define TX_JOB_PARAMETER const __grid_constant__ TxSampleJob job

constexpr unsigned ALL_LANES = 0xffffffffu;
constexpr int WARP_SIZE = 32;

struct Tile {
  int part;
  int x, y, width, height; /* the width is not positive if the part is too narrow for this block */
};

TX_DEVICE Tile find_tile(const TxSampleJob &job) {
  int block_row = blockIdx.y, p = 0;
  TX_UNROLL
  for (int next = 1; next < TX_MAX_PLANES; next++)
    p += block_row >= job.tilings[next].first_block_row;
  const TxTiling &tiling = job.tilings[p];
  int x = blockIdx.x * tiling.width, y = (block_row - tiling.first_block_row) * tiling.height;
  return {p, x, y, min(tiling.width, job.parts[p].width - x),
          min(tiling.height, job.parts[p].height - y)};
}

/* A warp covers LANE_ROWS rows at once, so a thread's rows are that far apart. */
constexpr int LANE_ROWS = 1;

/* A thread's samples: (x, y + i * LANE_ROWS) for i < count. */
struct Run {
  int x, y, count;
};

TX_DEVICE Run find_run(const TxSampleJob &job, const Tile &tile) {
  constexpr unsigned lane_columns = WARP_SIZE / LANE_ROWS;
  constexpr unsigned warps_across = TX_TILE_WIDTH / lane_columns;
  unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
  int rows = (unsigned)job.tilings[tile.part].height / TX_THREADS_PER_COLUMN;
  int x = warp % warps_across * lane_columns + lane % lane_columns;
  int y = warp / warps_across * rows * LANE_ROWS + lane / lane_columns;
  int left = (tile.height - y + LANE_ROWS - 1) / LANE_ROWS;
  return {tile.x + x, tile.y + y, x < tile.width ? min(rows, left) : 0};
}

/* Called by the whole block. Returns the patch of the tile's cell, unfit if the job is affine. */
TX_DEVICE const TxPatch *build_patch(const TxSampleJob &job, const Tile &tile) {
  __shared__ TxPatch patch;
  const TxPart *part = &job.parts[tile.part];
  int point = threadIdx.x, cell_y = tile.y / TX_CELL * TX_CELL;
  if (job.affine) {
    if (point == 0)
      patch.fits = false;
  } else if (point < TX_PATCH_POINTS) {
    TxPosition position = tx_patch_point(&job, part, tile.x, cell_y, point);
    if (point == TX_PATCH_CENTRE)
      patch.centre = position;
    __syncwarp();
    float u, v;
    bool fits = tx_patch_offset(&job, patch.centre, position, &u, &v);
    if (point < TX_PATCH_NODES) {
      patch.u[point] = u;
      patch.v[point] = v;
    }
    __syncwarp();
    fits &= tx_patch_check(&job, part, tile.x, cell_y, &patch, point, u, v);
    fits = __all_sync(ALL_LANES, fits);
    if (point == 0)
      patch.fits = fits;
  }
  __syncthreads();
  return &patch;
}

/* A locator gives the unsettled positions of a run, batch by batch. The last batch may reach past
 * the run, and past the part. */

struct AffineLocator {
  const TxPart &part;
  TxPosition position;

  __device__ AffineLocator(const TxSampleJob &job, const Tile &tile, const Run &run)
      : part(job.parts[tile.part]), position(tx_affine_position(&part, run.x, run.y)) {}

  __device__ __forceinline__ void next(TxPosition (&positions)[TX_BATCH]) {
    TX_UNROLL
    for (TxPosition &each : positions) {
      each = position;
      position.u += part.u.per_y * LANE_ROWS;
      position.v += part.v.per_y * LANE_ROWS;
    }
  }
};

/* For any job. The whole block must construct it. */
struct CurvedLocator {
  const TxSampleJob &job;
  const TxPart &part;
  const TxPatch *patch;
  TxPatchColumn column;
  int x, y;

  __device__ CurvedLocator(const TxSampleJob &job, const Tile &tile, const Run &run)
      : job(job), part(job.parts[tile.part]), patch(build_patch(job, tile)), column(), x(run.x),
        y(run.y) {
    if (patch->fits)
      column = tx_patch_column(patch, (float)(x - tile.x));
  }

  __device__ __forceinline__ void next(TxPosition (&positions)[TX_BATCH]) {
    if (patch->fits) {
      float y_in_cell = (float)((unsigned)y % TX_CELL);
      TX_UNROLL
      for (int k = 0; k < TX_BATCH; k++)
        positions[k] = tx_patch_position(patch->centre, &column, y_in_cell + k * LANE_ROWS);
    } else if (job.affine) {
      TX_UNROLL
      for (int k = 0; k < TX_BATCH; k++)
        positions[k] = tx_affine_position(&part, x, y + k * LANE_ROWS);
    } else {
      TX_UNROLL
      for (int k = 0; k < TX_BATCH; k++)
        positions[k] = tx_exact_position(&job, &part, x, y + k * LANE_ROWS, true);
    }
    y += TX_BATCH * LANE_ROWS;
    if (job.warp.kind == TX_WARP_TABLE)
      look_up(positions);
  }

  /* Whether the coordinate is that of one entry's centre, as tx_table_span() rounds it. */
  TX_DEVICE bool is_entry(TxFixed coordinate, int n) {
    return (unsigned)tx_whole(coordinate) < (unsigned)n &&
           (uint32_t)coordinate - 0x7fff8000u < 0x10000u;
  }

  __device__ __forceinline__ void look_up(TxPosition (&positions)[TX_BATCH]) const {
    bool entries = true;
    TX_UNROLL
    for (const TxPosition &each : positions)
      entries &= is_entry(each.u, job.view.width) & is_entry(each.v, job.view.height);
    if (entries) {
      TX_UNROLL
      for (TxPosition &each : positions)
        each = tx_table_entry_position(tx_table_load(&job.table, tx_whole(each.u) + job.view_x,
                                                     tx_whole(each.v) + job.view_y));
      return;
    }
    TX_UNROLL
    for (TxPosition &each : positions)
      each = tx_enter_view(&job, &part, each);
    TX_UNROLL
    for (TxPosition &each : positions)
      each = tx_table_position(&job.table, each);
  }
};

TX_DEVICE bool all_interior(const TxSampleJob &job, const TxPosition (&positions)[TX_BATCH]) {
  bool interior = true;
  TX_UNROLL
  for (const TxPosition &each : positions)
    interior &= tx_is_interior(&job, each);
  return interior;
}

/* Settles a batch unless it is interior already. Returns whether it is interior then. */
TX_DEVICE bool settle_batch(const TxSampleJob &job, const TxPart &part,
                            TxPosition (&positions)[TX_BATCH]) {
  if (all_interior(job, positions))
    return true;
  TX_UNROLL
  for (TxPosition &each : positions)
    each = tx_settle(&job.picture, part.slack, each);
  return all_interior(job, positions);
}

TX_DEVICE bool all_nowhere(const TxPosition (&positions)[TX_BATCH]) {
  bool nowhere = true;
  TX_UNROLL
  for (const TxPosition &each : positions)
    nowhere &= !tx_is_somewhere(each);
  return nowhere;
}
