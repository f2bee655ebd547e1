/* locate.h for a span. */
#pragma once

#include "kernels/sample/cpu/warp/panorama-mesh.h"
#include "kernels/sample/cpu/warp/table-tmpl.h"
#include "kernels/sample/math/sample.h"

#define HALF_SAMPLE (TX_SUBSAMPLES / 2)

/* TxPatchColumn's quartics, coefficient by coefficient. */
typedef struct Quartics {
  _Alignas(TX_CACHE_LINE) float c[5][TX_SPAN];
} Quartics;

typedef struct Cell {
  Positions strides; /* if the item is affine: from the first sample of a span to each */
  /* If the patch fits: its columns. The outer two are half a sample aside, for antialias. */
  Quartics u[3], v[3];
  TxMesh mesh; /* of a panorama, if the patch does not fit */
  TxPatch patch;
  int x, count; /* its first column in the part, and how many it has */
} Cell;

typedef struct Reductions {
  _Alignas(TX_CACHE_LINE) float u[TX_SPAN];
  float v[TX_SPAN];
} Reductions;

static bool reduces_unevenly(const TxSampleItem *item) {
  return item->antialias && tx_is_curved(item);
}

static void slice_patch(const float *restrict nodes, float aside, Quartics *restrict to) {
  for (int i = 0; i < TX_SPAN; i++) {
    TxQuartic quartic = tx_patch_slice(nodes, tx_patch_parameter((float)i + aside));
    for (int k = 0; k < 5; k++)
      to->c[k][i] = quartic.c[k];
  }
}

static void plan_strides(const TxPart *part, Cell *cell) {
  for (int i = 0; i < TX_SPAN; i++)
    set_position(&cell->strides, i, (TxPosition){part->u.per_x * i, part->v.per_x * i});
}

static void enter_cell(const TxCpuTile *tile, int x, int y, Cell *cell) {
  cell->x = x;
  cell->count = tx_min(TX_SPAN, tile->part.width - x);
  bool is_panoramic = tx_warp_is_panoramic(&tile->item->warp);
  if (is_panoramic)
    tx_panorama_patch(tile->item, &tile->part, x, y, &cell->patch);
  else
    tx_build_patch(tile->item, &tile->part, x, y, &cell->patch);
  /* Without a patch, antialias takes its slopes over steps that are too short for a mesh. */
  cell->mesh.fits = is_panoramic && !cell->patch.fits && !tile->item->antialias &&
                    tx_fit_mesh(tile->item, &tile->part, x, y, &cell->mesh) &&
                    is_in_reach(cell->mesh.centre);
  int reach = tile->item->antialias;
  for (int dx = -reach; cell->patch.fits && dx <= reach; dx++) {
    slice_patch(cell->patch.u, 0.5f * (float)dx, &cell->u[1 + dx]);
    slice_patch(cell->patch.v, 0.5f * (float)dx, &cell->v[1 + dx]);
  }
}

TX_INLINE void follow_ramp(const Coordinates *restrict strides, TxFixed first,
                           Coordinates *restrict to) {
  for (int i = 0; i < TX_SPAN; i++) {
    uint32_t fine = strides->fine[i] + ((uint32_t)first & FINE_MASK);
    to->coarse[i] =
        strides->coarse[i] + (int32_t)(first >> FINE_BITS) + (int32_t)(fine >> FINE_BITS);
    to->fine[i] = fine;
  }
}

/* `offset` is in a patch's units. */
TX_INLINE void set_offset(Coordinates *to, int i, TxFixed centre, float offset) {
  const int bits = 32 - __builtin_ctz(TX_PATCH_UNIT); /* that a TxFixed has below the unit */
  int32_t units = (int32_t)offset, fine_units = (int32_t)((centre & FINE_MASK) >> bits);
  to->coarse[i] = (int32_t)(centre >> FINE_BITS) + ((units + fine_units) >> (FINE_BITS - bits));
  to->fine[i] = (uint32_t)centre + ((uint32_t)units << bits);
}

TX_INLINE void follow_patch(const Quartics *restrict from, TxFixed centre, float y_in_cell,
                            Coordinates *restrict to) {
  float t = tx_patch_parameter(y_in_cell);
  for (int i = 0; i < TX_SPAN; i++) {
    TxQuartic quartic = {
        {from->c[0][i], from->c[1][i], from->c[2][i], from->c[3][i], from->c[4][i]}};
    set_offset(to, i, centre, tx_quartic_at(&quartic, t));
  }
}

static void follow_mesh(const TxMeshRows *restrict from, TxFixed centre, int y_in_cell,
                        Coordinates *restrict to) {
  for (int i = 0; i < TX_SPAN; i++)
    set_offset(to, i, centre, tx_mesh_at(from, i, y_in_cell));
}

/* The unsettled positions of row y of the part, within the cell, or false if they are out of
 * reach. Under a ramp or a patch, they can be moved by (dx, dy) half samples. */
TX_INLINE bool locate_span(const TxCpuTile *tile, const Cell *cell, int y, int dx, int dy,
                           Positions *to) {
  const TxSampleItem *item = tile->item;
  const TxPart *part = &tile->part;
  bool has_table = item->warp.kind == TX_WARP_TABLE;
  Positions in_view, *mapped = has_table ? &in_view : to;
  if (item->affine) {
    TxPosition first = tx_affine_position(part, cell->x, y);
    first.u +=
        (part->u.per_x / TX_SUBSAMPLES * dx + part->u.per_y / TX_SUBSAMPLES * dy) * HALF_SAMPLE;
    first.v +=
        (part->v.per_x / TX_SUBSAMPLES * dx + part->v.per_y / TX_SUBSAMPLES * dy) * HALF_SAMPLE;
    TxPosition last = {first.u + part->u.per_x * (TX_SPAN - 1),
                       first.v + part->v.per_x * (TX_SPAN - 1)};
    if (!is_in_reach(first) || !is_in_reach(last))
      return false;
    if (has_table && read_table_row(tile, first, to))
      return true;
    follow_ramp(&cell->strides.u, first.u, &mapped->u);
    follow_ramp(&cell->strides.v, first.v, &mapped->v);
  } else if (cell->patch.fits) {
    if (!is_in_reach(cell->patch.centre))
      return false;
    float y_in_cell = (float)(y % TX_CELL) + 0.5f * (float)dy;
    follow_patch(&cell->u[1 + dx], cell->patch.centre.u, y_in_cell, &mapped->u);
    follow_patch(&cell->v[1 + dx], cell->patch.centre.v, y_in_cell, &mapped->v);
  } else if (cell->mesh.fits) {
    follow_mesh(&cell->mesh.u, cell->mesh.centre.u, y % TX_CELL, &mapped->u);
    follow_mesh(&cell->mesh.v, cell->mesh.centre.v, y % TX_CELL, &mapped->v);
  } else if (tx_warp_is_panoramic(&item->warp)) {
    TxPosition exact[TX_SPAN];
    tx_panorama_positions(item, part, cell->x, y, cell->count, exact);
    for (int i = 0; i < TX_SPAN; i++)
      if (!set_position(mapped, i, i < cell->count ? exact[i] : tx_nowhere()))
        return false;
  } else {
    for (int i = 0; i < TX_SPAN; i++)
      if (!set_position(mapped, i,
                        i < cell->count ? tx_exact_position(item, part, cell->x + i, y, true)
                                        : tx_nowhere()))
        return false;
  }
  if (has_table)
    follow_table(tile, &in_view, cell->count, to);
  return true;
}

TX_INLINE float slope_at(const Coordinates *before, const Coordinates *at, const Coordinates *after,
                         int i) {
  return tx_slope(coordinate_at(before, i), coordinate_at(at, i), coordinate_at(after, i),
                  HALF_SAMPLE);
}

/* tx_local_reduction(), or 1 for a sample that is nowhere. */
static void measure_span(const TxCpuTile *tile, const Cell *cell, int y, const Positions *at,
                         Reductions *to) {
  static const int moves[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  Positions near[4];
  bool located = tile->item->affine || cell->patch.fits;
  for (int k = 0; located && k < 4; k++)
    located = locate_span(tile, cell, y, moves[k][0], moves[k][1], &near[k]);

  for (int i = 0; i < TX_SPAN; i++) {
    bool shown = i < cell->count && at->u.coarse[i] != COARSE_NOWHERE,
         surrounded = shown && located;
    for (int k = 0; k < 4; k++)
      surrounded = surrounded && near[k].u.coarse[i] != COARSE_NOWHERE;
    TxReduction reduction = {1, 1};
    if (surrounded) {
      float u_x = slope_at(&near[0].u, &at->u, &near[1].u, i),
            u_y = slope_at(&near[2].u, &at->u, &near[3].u, i);
      float v_x = slope_at(&near[0].v, &at->v, &near[1].v, i),
            v_y = slope_at(&near[2].v, &at->v, &near[3].v, i);
      reduction = (TxReduction){sqrtf(fmaf(u_y, u_y, u_x * u_x)), sqrtf(fmaf(v_y, v_y, v_x * v_x))};
    } else if (shown) {
      reduction = tx_local_reduction(tile->item, &tile->part, &cell->patch, cell->x + i, y,
                                     position_at(at, i));
    }
    to->u[i] = reduction.u;
    to->v[i] = reduction.v;
  }
}
