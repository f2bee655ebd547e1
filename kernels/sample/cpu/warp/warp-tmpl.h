/* Any filter under any map, span by span. The inner samples, whose taps need no addressing, are
 * made side by side; the rest follow one at a time. */
#pragma once

#include "kernels/sample/cpu/slide/slide.h"
#include "kernels/sample/cpu/warp/gather-tmpl.h"
#include "kernels/sample/cpu/warp/weighted-span-tmpl.h"

static void filter_span(const TxCpuTile *tile, const Span *span) {
  if (tile->item->alpha.weighs)
    weigh_span(tile, span);
  else if (!tx_stays_whole(tile->item, tile->part_index))
    mix_span(tile, span);
  else
    TX_WITH_BYTES(tile->store.bytes, direct_span(tile, span, BYTES))
}

TX_INLINE bool lies_outside(Interior interior, uint32_t coarse_u, uint32_t coarse_v) {
  return (coarse_u - interior.first >= interior.width) |
         (coarse_v - interior.first >= interior.height);
}

TX_INLINE bool is_outer(Interior interior, const Positions *positions, int i) {
  return lies_outside(interior, positions->u.coarse[i], positions->v.coarse[i]);
}

/* The ends of a straight span decide. They are found again, since single words cannot be read at
 * once from the upper half of a 64-byte vector just stored. */
TX_INLINE bool are_ends_inner(const TxPart *part, Interior interior, int x, int y) {
  const TxPosition first = tx_affine_position(part, x, y);
  const TxPosition last = tx_affine_position(part, x + TX_SPAN - 1, y);
  return !lies_outside(interior, first.u >> FINE_BITS, first.v >> FINE_BITS) &&
         !lies_outside(interior, last.u >> FINE_BITS, last.v >> FINE_BITS);
}

TX_INLINE bool is_all_inner(Interior interior, const Positions *positions) {
  int any = 0;
  for (int i = 0; i < TX_SPAN; i++)
    any |= is_outer(interior, positions, i);
  return !any;
}

/* How far outside a sample must lie to miss the picture with every tap. */
static int span_reach(const TxSampleItem *item, const Reductions *reductions) {
  if (item->method != TX_METHOD_WIDE)
    return 4; /* further than linear taps in subsampled chroma reach */
  float most = 1;
  for (int i = 0; i < TX_SPAN; i++) {
    most = reductions->u[i] < most ? most : reductions->u[i];
    most = reductions->v[i] < most ? most : reductions->v[i];
  }
  return tx_filter_reach(item, most);
}

/* Whether every sample is so far outside that it is the border and nothing else. */
static bool is_all_border(const TxSampleItem *item, const Span *span) {
  const TxBounds *picture = &item->picture;
  /* A conversion mixes the border of `clamp` from its parts, which may round otherwise. */
  TxAddressMode blank = item->method == TX_METHOD_CONVERT ? TX_ADDRESS_CLIP : TX_ADDRESS_CLAMP;
  int ends_x = picture->address_x == TX_ADDRESS_CLIP || picture->address_x == blank;
  int ends_y = picture->address_y == TX_ADDRESS_CLIP || picture->address_y == blank;
  if (!ends_x && !ends_y)
    return false;
  const int far = span_reach(item, &span->filters->reductions);
  int all = 1;
  for (int i = 0; i < span->count; i++) {
    int32_t u = span->positions.u.coarse[i] >> COARSE_BITS;
    int32_t v = span->positions.v.coarse[i] >> COARSE_BITS;
    all &= (span->positions.u.coarse[i] == COARSE_NOWHERE) |
           (ends_x & ((u < -far) | (u > picture->width + far))) |
           (ends_y & ((v < -far) | (v > picture->height + far)));
  }
  return all;
}

/* Like the filters, it prefetches where the next cell stores. */
static void fill_span(const TxCpuTile *tile, const Span *span) {
  fill_border(tile, span->x, span->y, span->x + span->count, span->y + 1);
  prefetch_targets(tile, span->x + TX_SPAN, span->y, TX_SPAN);
}

/* tx_fold() from each coordinate's own period. Within reach, a float finds that. */
static void fold_axis(const Coordinates *restrict from, Coordinates *restrict to, int n,
                      TxAddressMode mode) {
  if (!tx_mode_folds(mode)) {
    *to = *from;
    return;
  }
  float per_pixel = 1.0f / (float)n;
  int32_t reflects = mode == TX_ADDRESS_MIRROR;
  uint32_t size = (uint32_t)n << COARSE_BITS;
  for (int i = 0; i < TX_SPAN; i++) {
    int32_t coarse = from->coarse[i], sign = coarse >> 31;
    int32_t period = (int32_t)(((float)((coarse ^ sign) >> COARSE_BITS) + 0.5f) * per_pixel) ^ sign;
    uint32_t flip = period & reflects ? UINT32_MAX : 0;
    uint32_t folded = (((uint32_t)coarse - (uint32_t)period * size) ^ flip) + (size & flip);
    to->coarse[i] = coarse == COARSE_NOWHERE ? coarse : (int32_t)folded;
    to->fine[i] = from->fine[i] ^ flip;
  }
}

/* Moves the outer samples to where they can do no harm, marks them, and counts them. */
static int set_outer_aside(Interior interior, Positions *restrict positions,
                           int32_t *restrict outer) {
  int count = 0;
  for (int i = 0; i < TX_SPAN; i++) {
    int32_t u = positions->u.coarse[i], v = positions->v.coarse[i];
    outer[i] = is_outer(interior, positions, i);
    positions->u.coarse[i] = outer[i] ? interior.first : u;
    positions->v.coarse[i] = outer[i] ? interior.first : v;
    count += outer[i];
  }
  return count;
}

/* Sample i of the span. */
static void sample_alone(const TxCpuTile *tile, const Span *span, int i, TxPosition at,
                         TxReduction reduction) {
  const TxSampleItem *item = tile->item;
  int x = span->x + i, y = span->y, p = tile->part_index;
  if (item->method == TX_METHOD_WIDE) {
    gather_sample(tile, span->filters->gather_taps, x, y, at, reduction);
  } else if (item->method != TX_METHOD_DIRECT) {
    TxSlots slots = tx_two_tap_slots(item, p, at);
    TxPosition settled =
        tx_is_staged(item) ? tx_settle(&item->picture, tile->part.slack, at) : tx_nowhere();
    if (tx_is_somewhere(settled))
      slots = tx_finish_slots(item, p, slots, settled, reduction);
    tx_output_write(&tile->store, tile->targets, &slots, x, y);
  } else {
    TxPosition settled = tx_settle(&item->picture, tile->part.slack, at);
    TX_WITH_LAYOUT(item->sources[p].layout,
                   tx_store_word(tx_target_sample(tile->targets, x, y), tx_pixel_bytes(LAYOUT),
                                 tx_direct_word(LAYOUT, item, p, settled)))
  }
}

/* `inner` is `span` with its outer samples set aside. It says where the samples go in `tile`. */
static void sample_outer(const TxCpuTile *tile, const Span *inner, const Span *span,
                         const int32_t *outer) {
  const Reductions *reductions = &span->filters->reductions;
  for (int i = 0; i < span->count; i++)
    if (outer[i])
      sample_alone(tile, inner, i, position_at(&span->positions, i),
                   (TxReduction){reductions->u[i], reductions->v[i]});
}

/* filter_span() makes wrong values for the outer samples, which must not reach the output. So a
 * span with samples of both kinds is put together in a row of its own. */
static void sample_mixed_span(const TxCpuTile *tile, Span *inner, const Span *span,
                              const int32_t *outer) {
  _Alignas(TX_CACHE_LINE) uint8_t rows[TX_MAX_PLANES][sizeof(uint32_t) * TX_SPAN];
  int bytes = tile->store.bytes;
  TxCpuTile row = *tile;
  for (int t = 0; t < tile->store.n_targets; t++)
    row.targets[t] = (TxTarget){rows[t], .step = bytes};
  inner->x = inner->y = 0;
  filter_span(&row, inner);
  sample_outer(&row, inner, span, outer);
  for (int t = 0; t < tile->store.n_targets; t++) {
    uint8_t *to = tx_target_sample(&tile->targets[t], span->x, span->y);
    ptrdiff_t step = tile->targets[t].step;
    if (step == bytes)
      memcpy(to, rows[t], (size_t)span->count * bytes);
    else
      for (ptrdiff_t i = 0; i < span->count; i++)
        memcpy(to + i * step, rows[t] + i * bytes, bytes);
  }
}

static void sample_edge_span(const TxCpuTile *tile, const Span *span) {
  const TxBounds *picture = &tile->item->picture;
  Span inner;
  inner.x = span->x;
  inner.y = span->y;
  inner.count = span->count;
  inner.filters = span->filters;
  int32_t outer[TX_SPAN];
  fold_axis(&span->positions.u, &inner.positions.u, picture->width, picture->address_x);
  fold_axis(&span->positions.v, &inner.positions.v, picture->height, picture->address_y);
  int n_outer = set_outer_aside(span->filters->interior, &inner.positions, outer);
  if (n_outer == 0)
    filter_span(tile, &inner);
  else if (n_outer == TX_SPAN)
    sample_outer(tile, &inner, span, outer);
  else
    sample_mixed_span(tile, &inner, span, outer);
}

static void sample_far_span(const TxCpuTile *tile, const Cell *cell, const Span *span) {
  for (int i = 0, y = tile->y + span->y; i < span->count; i++) {
    TxPosition at = tx_locate(tile->item, &tile->part, &cell->patch, cell->x + i, y, 0, 0);
    TxReduction reduction = {1, 1};
    if (tx_is_somewhere(at))
      reduction = tx_local_reduction(tile->item, &tile->part, &cell->patch, cell->x + i, y, at);
    sample_alone(tile, span, i, at, reduction);
  }
}

static void sample_span(const TxCpuTile *tile, const Cell *cell, SpanFilters *filters, Span *span) {
  int y = tile->y + span->y;
  if (!locate_span(tile, cell, y, 0, 0, &span->positions)) {
    sample_far_span(tile, cell, span);
    return;
  }
  if (reduces_unevenly(tile->item)) {
    measure_span(tile, cell, y, &span->positions, &filters->reductions);
    plan_filters(tile, filters);
  }
  if (tx_is_curved(tile->item) ? is_all_inner(filters->interior, &span->positions)
                               : are_ends_inner(&tile->part, filters->interior, cell->x, y))
    filter_span(tile, span);
  else if (is_all_border(tile->item, span))
    fill_span(tile, span);
  else
    sample_edge_span(tile, span);
}

/* The rows of a source that the next cell is likely to read, to be prefetched a few at a time. */
typedef struct Footprint {
  uintptr_t next;
  size_t pitch;
  int bytes, rows_left, rows_at_once;
} Footprint;

/* Judges by the cell's corners. Empty where they lie far apart. */
static void find_footprints(const TxCpuTile *tile, int x, int y, Footprint *footprints) {
  const TxSampleItem *item = tile->item;
  const TxPatch none = {.fits = false};
  int left = INT32_MAX, top = INT32_MAX, right = 0, bottom = 0;
  for (int corner = 0; corner < 4; corner++) {
    TxPosition at = tx_locate(item, &tile->part, &none, x + corner % 2 * (TX_CELL - 1),
                              tx_min(y + corner / 2 * TX_CELL, tile->part.height - 1), 0, 0);
    if (!tx_is_somewhere(at))
      continue;
    tx_settle_axis(&at.u, item->picture.width, item->picture.address_x, 0);
    tx_settle_axis(&at.v, item->picture.height, item->picture.address_y, 0);
    int u = tx_clamp(tx_whole(at.u), 0, item->picture.width);
    int v = tx_clamp(tx_whole(at.v), 0, item->picture.height);
    left = tx_min(left, u);
    right = tx_max(right, u);
    top = tx_min(top, v);
    bottom = tx_max(bottom, v);
  }
  for (int s = 0; s < item->n_sources; s++) {
    const TxSource *source = &item->sources[s];
    Footprint *footprint = &footprints[s];
    *footprint = (Footprint){0};
    if (!tx_mixes_source(&tile->mix, s) || left >= right ||
        tx_max(right - left, bottom - top) > 5 * TX_CELL)
      continue;
    int bytes = tx_pixel_bytes(source->layout);
    footprint->pitch = source->plane.pitch;
    footprint->next = (uintptr_t)source->plane.data + (top >> source->y.sub) * footprint->pitch +
                      (size_t)(left >> source->x.sub) * bytes;
    footprint->bytes = ((right - left) >> source->x.sub) * bytes + TX_CACHE_LINE;
    footprint->rows_left = ((bottom - top) >> source->y.sub) + 2;
    footprint->rows_at_once = tx_div_up(footprint->rows_left, tile->height);
  }
}

TX_INLINE void prefetch_footprint(Footprint *footprint) {
  for (int n = tx_min(footprint->rows_at_once, footprint->rows_left); n > 0; n--) {
    tx_prefetch(footprint->next, footprint->bytes);
    footprint->next += footprint->pitch;
    footprint->rows_left--;
  }
}

static bool warp_tile(const TxCpuTile *tile) {
  const TxSampleItem *item = tile->item;
  SpanFilters filters;
  for (int i = 0; i < TX_SPAN; i++) {
    filters.reductions.u[i] = tile->part.reduction_u;
    filters.reductions.v[i] = tile->part.reduction_v;
  }
  if (item->method == TX_METHOD_WIDE && !(filters.gather_taps = take_gather_taps(tile)))
    return false;
  plan_filters(tile, &filters);
  Cell cell;
  Span span = {.filters = &filters};
  plan_strides(&tile->part, &cell);
  uint64_t done[TX_WARP_CELLS] = {0};
  TX_CPU_OWN(tx_slide_tile)(tile, done);
  for (span.x = 0; span.x < tile->width; span.x += TX_SPAN) {
    const uint64_t slid = done[span.x / TX_SPAN];
    if (__builtin_popcountll(slid) == tile->height)
      continue;
    Footprint footprints[TX_MAX_PLANES] = {0};
    if (!slid)
      find_footprints(tile, tile->x + span.x + TX_SPAN, tile->y, footprints);
    enter_cell(tile, tile->x + span.x, tile->y, &cell);
    span.count = cell.count;
    for (span.y = 0; span.y < tile->height; span.y++) {
      if (slid >> span.y & 1)
        continue;
      for (int s = 0; s < item->n_sources; s++)
        prefetch_footprint(&footprints[s]);
      sample_span(tile, &cell, &filters, &span);
      if (item->antialias && tx_is_stopped(tile->stop))
        return false;
    }
  }
  return true;
}
