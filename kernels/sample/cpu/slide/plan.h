/* What the slides of all instruction sets have in common: where a tile's taps lie in its source. */
#pragma once

#include "kernels/sample/cpu/tile.h"
#include "kernels/sample/math/locate.h"

#define ROWS_AHEAD 4 /* of the output, for prefetching */

/* One coordinate in the source. */
typedef struct Axis {
  TxFixed first; /* at the tile's corner, before subsampled chroma halves it */
  TxFixed per_x, per_y;
  int sub;
} Axis;

typedef struct Slide {
  Axis u, v;
  TxPlane plane; /* what may be read */
} Slide;

TX_INLINE Axis plan_axis(const TxRamp *ramp, const TxCpuTile *tile, TxSiting siting,
                         TxFixed rounding) {
  /* The outermost samples of subsampled chroma may lie outside a cropped picture. */
  TxFixed offset = tx_source_coordinate(0, siting, rounding) - siting.sub * TX_FIXED_ONE;
  return (Axis){tx_ramp_at(ramp, tile->x, tile->y) + offset * (1 << siting.sub), ramp->per_x,
                ramp->per_y, siting.sub};
}

/* False unless the tile's bytes keep their format, under an affine map that skips few of them. */
TX_INLINE bool plan_slide(Slide *slide, const TxCpuTile *tile) {
  const TxSampleItem *item = tile->item;
  if (item->method != TX_METHOD_DIRECT || tx_is_curved(item) || item->alpha.weighs)
    return false;
  const TxSource *source = &item->sources[tile->part_index];
  if (!tx_pixel_is_8bit(source->layout) ||
      MAX(llabs(tile->part.u.per_x) >> source->x.sub, llabs(tile->part.v.per_x) >> source->y.sub) >
          2 * TX_FIXED_ONE)
    return false;
  const TxFixed rounding = tx_tap_rounding(item->method, source->layout, tile->part.nearest);
  const int left = source->x.sub, top = source->y.sub;
  *slide = (Slide){
      plan_axis(&tile->part.u, tile, source->x, rounding),
      plan_axis(&tile->part.v, tile, source->y, rounding),
      {tx_plane_pixel(source->plane, left, top, tile->store.bytes), source->plane.pitch,
       source->plane.width - 2 * left, source->plane.height - 2 * top},
  };
  return true;
}

/* From a window's first sample to sample i. `odd` is the lowest bit of the first's coordinate,
 * which changes how subsampled chroma's halving rounds. */
TX_INLINE TxFixed step_to(const Axis *axis, int odd, int i) {
  return ((odd & axis->sub) + axis->per_x * i) >> axis->sub;
}

/* The whole pixels from a window's first sample to the least of its n. */
TX_INLINE int least_step(const Axis *axis, int odd, int n) {
  return tx_min(tx_whole(step_to(axis, odd, n - 1)), 0);
}

/* The most whole pixels from that least to any of them. */
TX_INLINE int find_reach(const Axis *axis, int n) {
  int reach = 0;
  for (int odd = 0; odd < 2; odd++) {
    const int most = tx_max(tx_whole(step_to(axis, odd, n - 1) + TX_FIXED_ONE - 1), 0);
    reach = tx_max(reach, most - least_step(axis, odd, n));
  }
  return reach;
}

/* The corners of the windows along a row of the tile, on one axis. */
typedef struct Track {
  TxFixed at, step;
  int odd;
} Track;

/* A window serves n samples, an even number. */
TX_INLINE Track start_track(const Axis *axis, int y, int n) {
  const TxFixed first = axis->first + axis->per_y * y;
  const int odd = (int)(first & 1);
  return (Track){(first >> axis->sub) + least_step(axis, odd, n) * TX_FIXED_ONE,
                 axis->per_x * n >> axis->sub, odd};
}

typedef struct WindowShape {
  int n_samples, width, height;
} WindowShape;

TX_INLINE bool stays_within(Track track, int cell, int n_windows, int window, int size) {
  const uint64_t end = (uint64_t)tx_max(size - window + 1, 0) << 32;
  const TxFixed first = track.at + track.step * n_windows * cell;
  return (uint64_t)first < end && (uint64_t)(first + track.step * (n_windows - 1)) < end;
}

TX_INLINE bool stays_inside(Track u, Track v, int cell, WindowShape shape, TxPlane plane) {
  return stays_within(u, cell, TX_SPAN / shape.n_samples, shape.width, plane.width) &&
         stays_within(v, cell, TX_SPAN / shape.n_samples, shape.height, plane.height);
}

typedef struct Cells {
  int first, count;
} Cells;

/* The run of cells in row y whose windows stay inside the plane. It marks them as done. */
TX_INLINE Cells claim_cells(const TxCpuTile *tile, int y, Track u, Track v, WindowShape shape,
                            TxPlane plane, uint64_t done[TX_WARP_CELLS]) {
  int first = 0, end = tile->width / TX_SPAN;
  while (first < end && !stays_inside(u, v, first, shape, plane))
    first++;
  while (first < end && !stays_inside(u, v, end - 1, shape, plane))
    end--;
  for (int cell = first; cell < end; cell++)
    done[cell] |= UINT64_C(1) << y;
  return (Cells){first, end - first};
}

/* From a window's corner to the row that is prefetched. */
TX_INLINE ptrdiff_t find_ahead(const Slide *slide, WindowShape shape) {
  return (slide->v.per_y < 0 ? -ROWS_AHEAD : shape.height - 1 + ROWS_AHEAD) *
         (ptrdiff_t)slide->plane.pitch;
}
