/* locate.h for a span: one row of a cell. */
#pragma once

#include "kernels/sample/cpu-one.h"
#include "kernels/sample/cpu-tile.h"

#define SPAN TX_CELL

/* TxFixed values in halves, since vectors do far more with 32 bits than with 64. */
typedef struct Coordinates {
  _Alignas(32) int32_t whole[SPAN];
  uint32_t fraction[SPAN];
} Coordinates;

/* Those past the end of the part have any value. */
typedef struct Positions {
  Coordinates u, v;
} Positions;

/* TxPatchColumn's quartics, coefficient by coefficient. */
typedef struct Quartics {
  _Alignas(32) float c[5][SPAN];
} Quartics;

typedef struct Cell {
  int x, count;      /* its first column in the part, and how many it has */
  Positions strides; /* if the job is affine: from the first sample of a span to each */
  Quartics u, v;     /* if the patch fits */
  TxPatch patch;
} Cell;

TX_INLINE TxFixed coordinate_at(const Coordinates *from, int i) {
  return from->whole[i] * TX_FIXED_ONE + from->fraction[i];
}

TX_INLINE TxPosition position_at(const Positions *from, int i) {
  return (TxPosition){coordinate_at(&from->u, i), coordinate_at(&from->v, i)};
}

static void set_position(Positions *to, int i, TxPosition position) {
  to->u.whole[i] = tx_whole(position.u);
  to->u.fraction[i] = (uint32_t)position.u;
  to->v.whole[i] = tx_whole(position.v);
  to->v.fraction[i] = (uint32_t)position.v;
}

/* Sets coordinate i to the sum of one in halves and a TxFixed. Nowhere may wrap around. */
TX_INLINE void set_sum(Coordinates *to, int i, int32_t whole, uint32_t fraction, TxFixed offset) {
  to->whole[i] =
      (int32_t)((uint32_t)whole + (uint32_t)tx_whole(offset) + (fraction > ~(uint32_t)offset));
  to->fraction[i] = fraction + (uint32_t)offset;
}

TX_INLINE void add_offset(const Coordinates *restrict from, TxFixed offset,
                          Coordinates *restrict to) {
  for (int i = 0; i < SPAN; i++)
    set_sum(to, i, from->whole[i], from->fraction[i], offset);
}

static void slice_patch(const float *restrict nodes, Quartics *restrict to) {
  for (int i = 0; i < SPAN; i++) {
    TxQuartic quartic = tx_patch_slice(nodes, tx_patch_parameter((float)i));
    for (int k = 0; k < 5; k++)
      to->c[k][i] = quartic.c[k];
  }
}

static void open_cells(const TxPart *part, Cell *cell) {
  for (int i = 0; i < SPAN; i++)
    set_position(&cell->strides, i, (TxPosition){part->u.per_x * i, part->v.per_x * i});
}

static void enter_cell(const TxCpuTile *tile, int x, int y, Cell *cell) {
  cell->x = x;
  cell->count = tx_min(SPAN, tile->part.width - x);
  cell->patch.fits = !tile->job->affine && tx_fit_patch(tile->job, &tile->part, x, y, &cell->patch);
  if (cell->patch.fits) {
    slice_patch(cell->patch.u, &cell->u);
    slice_patch(cell->patch.v, &cell->v);
  }
}

TX_INLINE void follow_patch(const Quartics *restrict from, TxFixed centre, int y,
                            Coordinates *restrict to) {
  const int bits = __builtin_ctz(TX_PATCH_UNIT);
  float t = tx_patch_parameter((float)(y % TX_CELL));
  for (int i = 0; i < SPAN; i++) {
    TxQuartic quartic = {
        {from->c[0][i], from->c[1][i], from->c[2][i], from->c[3][i], from->c[4][i]}};
    int32_t offset = (int32_t)tx_quartic_at(&quartic, t);
    set_sum(to, i, offset >> bits, (uint32_t)offset << (32 - bits), centre);
  }
}

/* The positions before any table. */
static void map_span(const TxCpuTile *tile, const Cell *cell, int y, Positions *to) {
  if (tile->job->affine) {
    TxPosition first = tx_affine_position(&tile->part, cell->x, y);
    add_offset(&cell->strides.u, first.u, &to->u);
    add_offset(&cell->strides.v, first.v, &to->v);
  } else if (cell->patch.fits) {
    follow_patch(&cell->u, cell->patch.centre.u, y, &to->u);
    follow_patch(&cell->v, cell->patch.centre.v, y, &to->v);
  } else {
    for (int i = 0; i < SPAN; i++)
      set_position(to, i,
                   i < cell->count ? tx_exact_position(tile->job, &tile->part, cell->x + i, y, true)
                                   : tx_nowhere());
  }
}

/* Sets coordinate i to an entry's, plus `fine` in 2^-32 pixels, which is less than its unit. */
TX_INLINE void set_entry(Coordinates *to, int i, int32_t entry, uint32_t fine) {
  to->whole[i] = entry >> TX_TABLE_FRACTION_BITS;
  to->fraction[i] = (uint32_t)entry << (32 - TX_TABLE_FRACTION_BITS) | fine;
}

/* Adds tx_table_offset() to `a`, for neighbours that are close. */
TX_INLINE void set_between(Coordinates *to, int i, int32_t a, int32_t b, int32_t c, int32_t d,
                           float x, float y) {
  const int bits = 32 - TX_TABLE_FRACTION_BITS;
  float top = (float)(b - a), bottom = (float)(d - c);
  float offset = fmaf(y, fmaf(x, bottom - top, (float)(c - a)), x * top);
  int32_t units = (int32_t)offset, fine = (int32_t)((offset - (float)units) * (float)(1 << bits));
  set_entry(to, i, a + units + (fine >> bits), (uint32_t)fine & ((1u << bits) - 1));
}

/* Whether all the entries are somewhere, and near enough for set_between(). */
TX_INLINE bool are_tame(const TxTableEntry *entries, int n) {
  const uint32_t reach = 1u << 29;
  uint32_t all = 0;
  for (int i = 0; i < n; i++)
    all |= ((uint32_t)entries[i].u + reach) | ((uint32_t)entries[i].v + reach);
  return all < 2 * reach;
}

/* For a span that takes every `step`th entry of the table's rows. */
TX_INLINE bool follow_rows(const TxPlane *table, TxTableSpan x, TxTableSpan y, int step,
                           Positions *restrict to) {
  TxTableEntry top[2 * SPAN + 1], bottom[2 * SPAN + 1];
  int n = step * SPAN;
  memcpy(top, tx_plane_pixel(*table, x.first, y.first, sizeof *top), n * sizeof *top);
  if (step == 1) {
    for (int i = 0; i < SPAN; i++) {
      set_entry(&to->u, i, top[i].u, 0);
      set_entry(&to->v, i, top[i].v, 0);
      to->u.whole[i] = top[i].u == TX_TABLE_NOWHERE ? INT32_MIN : to->u.whole[i];
    }
    return true;
  }
  memcpy(bottom, tx_plane_pixel(*table, x.first, y.second, sizeof *top), n * sizeof *top);
  if (!are_tame(top, n) || !are_tame(bottom, n))
    return false;
  for (int i = 0; i < SPAN; i++) {
    TxTableEntry a = top[2 * i], b = top[2 * i + 1], c = bottom[2 * i], d = bottom[2 * i + 1];
    set_between(&to->u, i, a.u, b.u, c.u, d.u, x.weight, y.weight);
    set_between(&to->v, i, a.v, b.v, c.v, d.v, x.weight, y.weight);
  }
  return true;
}

/* The usual case: the view is the output, so that luma hits the table's entries and chroma lies
 * between the same ones all along. False if that is not so. */
static bool follow_table(const TxCpuTile *tile, const Cell *cell, int y, Positions *to) {
  const TxSampleJob *job = tile->job;
  const TxPart *part = &tile->part;
  int step = 1 << part->x.sub;
  if (!job->affine || part->u.per_x != step * TX_FIXED_ONE || part->v.per_x != 0)
    return false;
  TxPosition first = tx_affine_position(part, cell->x, y);
  if (!tx_is_within(first.u, tx_max(job->view.width - step * (SPAN - 1), 0), 0) ||
      !tx_is_within(first.v, job->view.height, 0))
    return false;
  first = tx_enter_view(job, part, first);
  TxTableSpan across = tx_table_span(first.u, job->table.width);
  TxTableSpan down = tx_table_span(first.v, job->table.height);
  if (across.weight < 0 || across.first + step * SPAN > job->table.width)
    return false;
  if (step == 2)
    return follow_rows(&job->table, across, down, 2, to);
  return across.weight == 0 && down.weight == 0 && follow_rows(&job->table, across, down, 1, to);
}

/* The unsettled positions of row y of the part, within the cell. */
static void locate_span(const TxCpuTile *tile, const Cell *cell, int y, Positions *to) {
  const TxSampleJob *job = tile->job;
  bool has_table = job->warp.kind == TX_WARP_TABLE;
  if (has_table && follow_table(tile, cell, y, to))
    return;
  map_span(tile, cell, y, to);
  for (int i = 0; has_table && i < cell->count; i++)
    set_position(
        to, i, tx_table_position(&job->table, tx_enter_view(job, &tile->part, position_at(to, i))));
}
