/* table.h for a span. */
#pragma once

#include "kernels/sample/cpu/warp/positions-tmpl.h"
#include "kernels/warp/table.h"

#define ENTRY_BITS (32 - TX_TABLE_FRACTION_BITS) /* that a TxFixed has below a table's unit */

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

/* The usual case: each sample is a pixel of the corrected picture. False if that is not so. */
static bool read_table_row(const TxCpuTile *tile, TxPosition first, Positions *to) {
  const TxSampleItem *item = tile->item;
  if (tile->part.u.per_x != TX_FIXED_ONE || tile->part.v.per_x != 0 ||
      !tx_table_on_entry(first.u) || !tx_table_on_entry(first.v) ||
      !tx_is_within(first.u, tx_max(item->corrected.width - (TX_SPAN - 1), 0), 0) ||
      !tx_is_within(first.v, item->corrected.height, 0))
    return false;
  const Entry *entries =
      (const Entry *)tx_plane_pixel(item->table, item->corrected_x + tx_whole(first.u),
                                    item->corrected_y + tx_whole(first.v), sizeof(Entry));
  tx_prefetch((uintptr_t)(entries + TX_SPAN), TX_SPAN * sizeof *entries);
  copy_entries(entries, to);
  return true;
}

/* tx_table_span() on one axis, for the positions that lie between two entries of the corrected
 * picture. */
typedef struct TableAxis {
  _Alignas(TX_CACHE_LINE) int32_t between[TX_SPAN];
  uint32_t first[TX_SPAN]; /* 0 for the others */
  float weight[TX_SPAN];
} TableAxis;

static void find_entries(const Coordinates *restrict from, int start, int size,
                         TableAxis *restrict to) {
  for (int i = 0; i < TX_SPAN; i++) {
    uint32_t coarse = (uint32_t)from->coarse[i] - (1u << (COARSE_BITS - 1));
    uint32_t fraction = coarse << FINE_BITS | (from->fine[i] & FINE_MASK);
    uint32_t snapped = fraction + TX_TABLE_SNAP;
    uint32_t first = (coarse >> COARSE_BITS) + (snapped < fraction);
    to->between[i] = first < (uint32_t)size - 1;
    to->first[i] = to->between[i] ? first + start : 0;
    to->weight[i] = snapped < 2 * TX_TABLE_SNAP ? 0 : (float)(int32_t)(fraction >> 2) * 0x1p-30f;
  }
}

/* Adds tx_table_offset() to `a`, within 32 bits. False, with any result, if an entry is nowhere or
 * too large for that. */
TX_INLINE bool set_between(Coordinates *to, int i, int32_t a, int32_t b, int32_t c, int32_t d,
                           float x, float y) {
  const uint32_t reach = 1u << 29;
  bool fits = (((uint32_t)a + reach) | ((uint32_t)b + reach) | ((uint32_t)c + reach) |
               ((uint32_t)d + reach)) < 2 * reach;
  int32_t keep = -(int32_t)fits, start = a & keep;
  float top = (float)((b & keep) - start), bottom = (float)((d & keep) - (c & keep));
  float offset = fmaf(y, fmaf(x, bottom - top, (float)((c & keep) - start)), x * top);
  int32_t units = (int32_t)offset;
  int32_t rest = (int32_t)((offset - (float)units) * (float)(1 << ENTRY_BITS));
  set_entry(to, i, start + units + (rest >> ENTRY_BITS), (uint32_t)rest & ((1u << ENTRY_BITS) - 1));
  return fits;
}

/* Returns how many samples are not `done`. */
static int blend_entries(const TxSampleItem *item, const Positions *restrict corrected,
                         Positions *restrict to, int32_t *restrict done) {
  const TxPlane *table = &item->table;
  TableAxis x, y;
  find_entries(&corrected->u, item->corrected_x, item->corrected.width, &x);
  find_entries(&corrected->v, item->corrected_y, item->corrected.height, &y);
  _Alignas(TX_CACHE_LINE) uint32_t offsets[TX_SPAN];
  for (int i = 0; i < TX_SPAN; i++)
    offsets[i] = y.first[i] * (uint32_t)table->pitch + x.first[i] * (uint32_t)sizeof(Entry);

  _Alignas(TX_CACHE_LINE) Entry corners[4][TX_SPAN];
  uint32_t advance = offsets[TX_SPAN - 1] - offsets[0];
  for (int k = 0; k < 4; k++) {
    const uint8_t *from = tx_plane_pixel(*table, k % 2, k / 2, sizeof(Entry));
    fetch(from, offsets, sizeof(int32_t), 2, (uint8_t *)corners[k]);
    for (int i = k % 2 * 4; i < TX_SPAN; i += 8)
      tx_prefetch((uintptr_t)from + (uint32_t)(offsets[i] + advance), 1);
  }
  const Entry *a = corners[0], *b = corners[1], *c = corners[2], *d = corners[3];
  int left = 0;
  for (int i = 0; i < TX_SPAN; i++) {
    done[i] = x.between[i] & y.between[i] &
              set_between(&to->u, i, a[i].u, b[i].u, c[i].u, d[i].u, x.weight[i], y.weight[i]) &
              set_between(&to->v, i, a[i].v, b[i].v, c[i].v, d[i].v, x.weight[i], y.weight[i]);
    left += !done[i];
  }
  return left;
}

/* Takes the first `count` positions from the corrected picture to the input. */
static void follow_table(const TxCpuTile *tile, const Positions *corrected, int count,
                         Positions *to) {
  const TxSampleItem *item = tile->item;
  const TxPlane *table = &item->table;
  int32_t done[TX_SPAN] = {0};
  if (table->width > 1 && table->height > 1 && table->pitch * table->height <= UINT32_MAX &&
      blend_entries(item, corrected, to, done) == 0)
    return;
  for (int i = 0; i < count; i++)
    if (!done[i])
      set_position(to, i,
                   tx_table_position(
                       table, tx_enter_corrected(item, &tile->part, position_at(corrected, i))));
}
