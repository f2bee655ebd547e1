/* locate.h for a span: one row of a cell. */
#pragma once

#include "kernels/sample/cpu-one.h"
#include "kernels/sample/cpu-steps.h"

/* Vectors do far more with 32 bits than with 64, so a TxFixed is cut in two. Sitings and roundings
 * touch only the coarse part, and that is all that 8-bit weights need. */
#define FINE_BITS 23
#define FINE_MASK ((1u << FINE_BITS) - 1)
#define COARSE_BITS (32 - FINE_BITS)             /* below the point */
#define COARSE_REACH (TX_FIXED_ONE << 20)        /* what fits, with room for sums */
#define COARSE_NOWHERE INT32_MIN                 /* in u */
#define ENTRY_BITS (32 - TX_TABLE_FRACTION_BITS) /* that a TxFixed has below a table's unit */

typedef struct Coordinates {
  _Alignas(32) int32_t coarse[TX_SPAN];
  uint32_t fine[TX_SPAN]; /* the bits above FINE_MASK have any value */
} Coordinates;

/* Those past the end of the part have any value. */
typedef struct Positions {
  Coordinates u, v;
} Positions;

/* TxPatchColumn's quartics, coefficient by coefficient. */
typedef struct Quartics {
  _Alignas(32) float c[5][TX_SPAN];
} Quartics;

typedef struct Cell {
  Positions strides; /* if the job is affine: from the first sample of a span to each */
  Quartics u, v;     /* if the patch fits */
  TxPatch patch;
  int x, count; /* its first column in the part, and how many it has */
} Cell;

TX_INLINE bool is_in_reach(TxPosition position) {
  return position.u > -COARSE_REACH && position.u < COARSE_REACH && position.v > -COARSE_REACH &&
         position.v < COARSE_REACH;
}

TX_INLINE TxFixed coordinate_at(const Coordinates *from, int i) {
  return from->coarse[i] * (INT64_C(1) << FINE_BITS) + (from->fine[i] & FINE_MASK);
}

TX_INLINE TxPosition position_at(const Positions *from, int i) {
  TxPosition position = {coordinate_at(&from->u, i), coordinate_at(&from->v, i)};
  return from->u.coarse[i] == COARSE_NOWHERE ? tx_nowhere() : position;
}

TX_INLINE void set_coordinate(Coordinates *to, int i, TxFixed coordinate) {
  to->coarse[i] = (int32_t)(coordinate >> FINE_BITS);
  to->fine[i] = (uint32_t)coordinate & FINE_MASK;
}

/* False if the position is out of reach. */
TX_INLINE bool set_position(Positions *to, int i, TxPosition position) {
  set_coordinate(&to->u, i, position.u);
  set_coordinate(&to->v, i, position.v);
  if (!tx_is_somewhere(position))
    to->u.coarse[i] = COARSE_NOWHERE;
  return !tx_is_somewhere(position) || is_in_reach(position);
}

static void slice_patch(const float *restrict nodes, Quartics *restrict to) {
  for (int i = 0; i < TX_SPAN; i++) {
    TxQuartic quartic = tx_patch_slice(nodes, tx_patch_parameter((float)i));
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
  cell->patch.fits = !tile->job->affine && tx_fit_patch(tile->job, &tile->part, x, y, &cell->patch);
  if (cell->patch.fits) {
    slice_patch(cell->patch.u, &cell->u);
    slice_patch(cell->patch.v, &cell->v);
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

TX_INLINE void follow_patch(const Quartics *restrict from, TxFixed centre, int y,
                            Coordinates *restrict to) {
  const int bits = 32 - __builtin_ctz(TX_PATCH_UNIT); /* that a TxFixed has below the unit */
  float t = tx_patch_parameter((float)(y % TX_CELL));
  int32_t fine_units = (int32_t)((centre & FINE_MASK) >> bits);
  for (int i = 0; i < TX_SPAN; i++) {
    TxQuartic quartic = {
        {from->c[0][i], from->c[1][i], from->c[2][i], from->c[3][i], from->c[4][i]}};
    int32_t offset = (int32_t)tx_quartic_at(&quartic, t);
    to->coarse[i] = (int32_t)(centre >> FINE_BITS) + ((offset + fine_units) >> (FINE_BITS - bits));
    to->fine[i] = (uint32_t)centre + ((uint32_t)offset << bits);
  }
}

/* The positions before any table. False if they are out of reach. */
TX_INLINE bool map_span(const TxCpuTile *tile, const Cell *cell, int y, Positions *to) {
  if (tile->job->affine) {
    TxPosition first = tx_affine_position(&tile->part, cell->x, y);
    if (!is_in_reach(first) ||
        !is_in_reach(tx_affine_position(&tile->part, cell->x + TX_SPAN - 1, y)))
      return false;
    follow_ramp(&cell->strides.u, first.u, &to->u);
    follow_ramp(&cell->strides.v, first.v, &to->v);
  } else if (cell->patch.fits) {
    if (!is_in_reach(cell->patch.centre))
      return false;
    follow_patch(&cell->u, cell->patch.centre.u, y, &to->u);
    follow_patch(&cell->v, cell->patch.centre.v, y, &to->v);
  } else {
    for (int i = 0; i < cell->count; i++)
      if (!set_position(to, i, tx_exact_position(tile->job, &tile->part, cell->x + i, y, true)))
        return false;
  }
  return true;
}

/* A row of a table, which need not be aligned. */
typedef struct __attribute__((packed, may_alias)) Entry {
  int32_t u, v;
} Entry;

/* `below` is less than the table's unit. */
TX_INLINE void set_entry(Coordinates *to, int i, int32_t entry, uint32_t below) {
  to->coarse[i] = entry >> (FINE_BITS - ENTRY_BITS);
  to->fine[i] = (uint32_t)entry << ENTRY_BITS | below;
}

TX_INLINE void copy_entries(const Entry *restrict entries, Positions *restrict to) {
  for (int i = 0; i < TX_SPAN; i++) {
    set_entry(&to->u, i, entries[i].u, 0);
    set_entry(&to->v, i, entries[i].v, 0);
    to->u.coarse[i] = entries[i].u == TX_TABLE_NOWHERE ? COARSE_NOWHERE : to->u.coarse[i];
  }
}

/* Whether the entries are somewhere, and small enough for set_between(). */
TX_INLINE bool are_tame(const Entry *entries, int n) {
  const uint32_t reach = 1u << 29;
  uint32_t all = 0;
  for (int i = 0; i < n; i++)
    all |= ((uint32_t)entries[i].u + reach) | ((uint32_t)entries[i].v + reach);
  return all < 2 * reach;
}

/* Adds tx_table_offset() to `a`, within 32 bits. */
TX_INLINE void set_between(Coordinates *to, int i, int32_t a, int32_t b, int32_t c, int32_t d,
                           float x, float y) {
  float top = (float)(b - a), bottom = (float)(d - c);
  float offset = fmaf(y, fmaf(x, bottom - top, (float)(c - a)), x * top);
  int32_t units = (int32_t)offset;
  int32_t rest = (int32_t)((offset - (float)units) * (float)(1 << ENTRY_BITS));
  set_entry(to, i, a + units + (rest >> ENTRY_BITS), (uint32_t)rest & ((1u << ENTRY_BITS) - 1));
}

/* Each position lies within its own square of entries. */
TX_INLINE bool blend_entries(const Entry *restrict top, const Entry *restrict bottom, float x,
                             float y, Positions *restrict to) {
  if (!are_tame(top, 2 * TX_SPAN) || !are_tame(bottom, 2 * TX_SPAN))
    return false;
  for (int i = 0; i < TX_SPAN; i++, top += 2, bottom += 2) {
    set_between(&to->u, i, top[0].u, top[1].u, bottom[0].u, bottom[1].u, x, y);
    set_between(&to->v, i, top[0].v, top[1].v, bottom[0].v, bottom[1].v, x, y);
  }
  return true;
}

/* The usual case: the view is the output, so that luma hits the table's entries and chroma lies
 * between them in the same way all along. False if that is not so. */
static bool follow_table(const TxCpuTile *tile, const Cell *cell, int y, Positions *to) {
  const TxSampleJob *job = tile->job;
  const TxPart *part = &tile->part;
  int step = 1 << part->x.sub;
  if (!job->affine || part->u.per_x != step * TX_FIXED_ONE || part->v.per_x != 0)
    return false;
  TxPosition first = tx_affine_position(part, cell->x, y);
  if (!tx_is_within(first.u, tx_max(job->view.width - step * (TX_SPAN - 1), 0), 0) ||
      !tx_is_within(first.v, job->view.height, 0))
    return false;
  first = tx_enter_view(job, part, first);
  TxTableSpan across = tx_table_span(first.u, job->table.width);
  TxTableSpan down = tx_table_span(first.v, job->table.height);
  if (across.weight < 0 || across.first + step * TX_SPAN > job->table.width ||
      (step == 1 && (across.weight != 0 || down.weight != 0)))
    return false;

  const int bytes = step * TX_SPAN * sizeof(Entry);
  const uint8_t *top = tx_plane_pixel(job->table, across.first, down.first, sizeof(Entry));
  const uint8_t *bottom = tx_plane_pixel(job->table, across.first, down.second, sizeof(Entry));
  prefetch((uintptr_t)top + bytes, bytes);
  if (step == 1) {
    copy_entries((const Entry *)top, to);
    return true;
  }
  prefetch((uintptr_t)bottom + bytes, bytes);
  return blend_entries((const Entry *)top, (const Entry *)bottom, across.weight, down.weight, to);
}

/* The unsettled positions of row y of the part, within the cell. False if out of reach. */
TX_INLINE bool locate_span(const TxCpuTile *tile, const Cell *cell, int y, Positions *to) {
  const TxSampleJob *job = tile->job;
  bool has_table = job->warp.kind == TX_WARP_TABLE;
  if (has_table && follow_table(tile, cell, y, to))
    return true;
  if (!map_span(tile, cell, y, to))
    return false;
  for (int i = 0; has_table && i < cell->count; i++)
    set_position(
        to, i, tx_table_position(&job->table, tx_enter_view(job, &tile->part, position_at(to, i))));
  return true;
}
