/* The filters for a span whose taps all lie inside the picture. */
#pragma once

#include "kernels/sample/cpu/blend-tmpl.h"
#include "kernels/sample/cpu/warp/locate-tmpl.h"

#define MAX_SPAN_TAPS 16 /* on an axis; with more, gather-tmpl.h is faster */

/* tx_source_coordinate() on the coarse part, as an addition and a shift. */
typedef struct SourceAxis {
  int32_t offset;
  int sub;
  int n_taps; /* the most that any sample has */
} SourceAxis;

typedef struct SourceAxes {
  SourceAxis x, y;
} SourceAxes;

/* Where a span's filters need no addressing: the coarse coordinates from `first` on, up to `width`
 * and `height` further. */
typedef struct Interior {
  int32_t first;
  uint32_t width, height;
} Interior;

typedef struct SpanFilters {
  Reductions reductions;
  SourceAxes axes[TX_MAX_PLANES];
  Interior interior;
  TxTap *gather_taps; /* for a wide filter */
} SpanFilters;

typedef struct Span {
  Positions positions;
  int x, y, count; /* in the tile */
  const SpanFilters *filters;
} Span;

typedef struct SpanTaps {
  _Alignas(TX_CACHE_LINE) uint32_t offsets[TX_SPAN]; /* of the first tap, in the source's plane */
  uint32_t x[TX_SPAN], y[TX_SPAN];                   /* its coordinates, in 256ths */
} SpanTaps;

static SourceAxis source_axis(const TxCpuTile *tile, TxPixelLayout layout, TxSiting siting,
                              const float *reductions) {
  const TxSampleItem *item = tile->item;
  float most = 1;
  for (int i = 0; i < TX_SPAN; i++)
    most = reductions[i] < most ? most : reductions[i];
  int n_taps = item->method == TX_METHOD_WIDE ? tx_widened_shape(item, most, siting).n_taps : 2;
  TxFixed offset = tx_source_coordinate(0, siting, 0) +
                   tx_tap_rounding(item->method, layout, tile->part.nearest) -
                   (n_taps / 2 - 1) * TX_FIXED_ONE;
  return (SourceAxis){(int32_t)(offset >> (FINE_BITS - siting.sub)), siting.sub, n_taps};
}

/* Completes the filters from their reductions. The interior is empty if they are too wide. */
static void plan_filters(const TxCpuTile *tile, SpanFilters *filters) {
  const TxSampleItem *item = tile->item;
  int margin = 1;
  for (int s = 0; s < item->n_sources; s++) {
    const TxSource *source = &item->sources[s];
    if (!tx_mixes_source(&tile->mix, s))
      continue;
    SourceAxes *axes = &filters->axes[s];
    axes->x = source_axis(tile, source->layout, source->x, filters->reductions.u);
    axes->y = source_axis(tile, source->layout, source->y, filters->reductions.v);
    int n_taps = tx_max(axes->x.n_taps, axes->y.n_taps), sub = source->x.sub | source->y.sub;
    bool fits = n_taps <= MAX_SPAN_TAPS && source->plane.pitch * source->plane.height <= UINT32_MAX;
    margin = tx_max(margin, fits ? (n_taps / 2 << sub) + sub : TX_MAX_SIDE);
  }
  filters->interior = (Interior){
      margin << COARSE_BITS, (uint32_t)tx_max(item->picture.width - 2 * margin, 0) << COARSE_BITS,
      (uint32_t)tx_max(item->picture.height - 2 * margin, 0) << COARSE_BITS};
}

TX_INLINE void find_fractions(const Coordinates *restrict from, SourceAxis axis,
                              float *restrict to) {
  for (int i = 0; i < TX_SPAN; i++)
    to[i] = tx_weight_value((uint32_t)(from->coarse[i] + axis.offset) << (FINE_BITS - axis.sub) |
                            (from->fine[i] & FINE_MASK) >> axis.sub);
}

TX_INLINE void find_taps(const Span *restrict span, const TxSource *source, SourceAxes axes,
                         int bytes, SpanTaps *restrict to) {
  const int shift = COARSE_BITS - 8;
  uint32_t pitch = (uint32_t)source->plane.pitch;
  for (int i = 0; i < TX_SPAN; i++) {
    to->x[i] = (uint32_t)(span->positions.u.coarse[i] + axes.x.offset) >> (shift + axes.x.sub);
    to->y[i] = (uint32_t)(span->positions.v.coarse[i] + axes.y.offset) >> (shift + axes.y.sub);
    to->offsets[i] = (to->y[i] >> 8) * pitch + (to->x[i] >> 8) * bytes;
  }
}

TX_INLINE void direct_span(const TxCpuTile *tile, const Span *span, int bytes) {
  const TxSource *source = &tile->item->sources[tile->part_index];
  SpanTaps taps;
  find_taps(span, source, span->filters->axes[tile->part_index], bytes, &taps);

  _Alignas(TX_CACHE_LINE) uint8_t spare[4 * TX_SPAN];
  uint8_t *to = tx_target_sample(tile->targets, span->x, span->y);
  uint8_t *padded = bytes == 3 || span->count < TX_SPAN || has_unused_bits(source) ? spare : to;
  if (bytes == 3 || TX_VECTOR_BYTES == 64) /* with narrower vectors it costs more than it saves */
    prefetch_targets(tile, span->x + TX_SPAN, span->y, TX_SPAN);
  if (tile->part.nearest)
    fetch(source->plane.data, taps.offsets, bytes, 1, padded);
  else
    blend_quads(source->plane, taps.offsets, bytes, taps.x, taps.y, padded);
  if (bytes == 3)
    pack_triples(spare, to, span->count);
  else if (padded == spare)
    copy_pixels(source, spare, to, bytes, span->count);
}

/* `count` pixels from tap (x, y) of each sample. */
TX_INLINE void fetch_taps(const TxSource *source, const SpanTaps *taps, int x, int y, int count,
                          uint8_t *to) {
  const uint8_t *from = tx_source_pixel(source->layout, source, x, y);
  TX_WITH_BYTES(tx_pixel_bytes(source->layout), fetch(from, taps->offsets, BYTES, count, to))
}

static void fetch_pairs(const TxSource *source, const SpanTaps *taps, int x, int y, uint8_t *to) {
  fetch_taps(source, taps, x, y, 2, to);
}

static void lerp_span(const TxCpuTile *tile, const Span *span, const TxSource *source,
                      SourceAxes axes, Channels *to) {
  SpanTaps taps;
  _Alignas(TX_CACHE_LINE) uint8_t pixels[2][8 * TX_SPAN];
  find_taps(span, source, axes, tx_pixel_bytes(source->layout), &taps);
  if (tile->part.nearest) {
    fetch_taps(source, &taps, 0, 0, 1, pixels[0]);
    unpack_pixels(source, pixels[0], to, TX_SPAN);
    return;
  }

  _Alignas(TX_CACHE_LINE) float across[TX_SPAN], down[TX_SPAN];
  Channels rows[2];
  for (int y = 0; y < 2; y++)
    fetch_pairs(source, &taps, 0, y, pixels[y]);
  find_fractions(&span->positions.u, axes.x, across);
  find_fractions(&span->positions.v, axes.y, down);
  for (int y = 0; y < 2; y++)
    lerp_pairs(source, pixels[y], across, &rows[y], TX_SPAN);
  lerp_rows(source, &rows[0], &rows[1], down, 1, to, TX_SPAN);
}

typedef struct SpanWeights {
  _Alignas(TX_CACHE_LINE) float of[MAX_SPAN_TAPS][TX_SPAN];
  float sum[TX_SPAN];
} SpanWeights;

/* A sample with fewer taps than the axis gives those around them no weight. */
TX_INLINE void weigh_filter(TxFilter filter, const float *restrict widenings, int n_taps,
                            const float *restrict fractions, SpanWeights *restrict to) {
  int own_taps[TX_SPAN];
  float narrowings[TX_SPAN];
  for (int i = 0; i < TX_SPAN; i++) {
    TxFilterShape shape = tx_filter_shape(filter, widenings[i]);
    own_taps[i] = shape.n_taps;
    narrowings[i] = shape.narrowing;
    to->sum[i] = 0;
  }
  for (int tap = 0; tap < n_taps; tap++) {
    int needed = tx_max(n_taps - 2 * tap, 2 * (tap + 1) - n_taps);
    for (int i = 0; i < TX_SPAN; i++) {
      float weight =
          tx_tap_weight((TxFilterShape){filter, n_taps, narrowings[i]}, fractions[i], tap);
      to->of[tap][i] = own_taps[i] >= needed ? weight : 0;
      to->sum[i] += to->of[tap][i];
    }
  }
}

static void weigh_taps(const TxSampleItem *restrict item, const Coordinates *from,
                       const float *reductions, SourceAxis axis, SpanWeights *to) {
  _Alignas(TX_CACHE_LINE) float fractions[TX_SPAN], widenings[TX_SPAN];
  find_fractions(from, axis, fractions);
  for (int i = 0; i < TX_SPAN; i++)
    widenings[i] = tx_widening(item, reductions[i], (TxSiting){.sub = axis.sub});
  TX_WITH_FILTER(item->filter, weigh_filter(FILTER, widenings, axis.n_taps, fractions, to))
}

/* The sums down two columns of taps, for each channel. */
typedef struct ColumnSums {
  _Alignas(TX_CACHE_LINE) float of[4][2][TX_SPAN];
} ColumnSums;

/* Adds two rows of pairs, which lie one after the other as their weights do. */
TX_INLINE void add_quads(TxPixelLayout layout, uint32_t mask, const uint8_t *restrict pairs,
                         const float *restrict top_weights, const float *restrict bottom_weights,
                         bool starts, ColumnSums *restrict sums) {
  for (int i = 0; i < TX_SPAN; i++) {
#pragma GCC unroll 2
    for (int x = 0; x < 2; x++) {
      uint32_t top = pair_word(layout, pairs, i, x),
               bottom = pair_word(layout, pairs + 8 * TX_SPAN, i, x);
#pragma GCC unroll 4
      for (int c = 0; c < tx_pixel_channels(layout); c++) {
        float sum = starts ? 0 : sums->of[c][x][i];
        sum = fmaf(top_weights[i], channel_value(layout, mask, top, c), sum);
        sums->of[c][x][i] = fmaf(bottom_weights[i], channel_value(layout, mask, bottom, c), sum);
      }
    }
  }
}

TX_INLINE void sum_columns(TxPixelLayout layout, const TxSource *source, const SpanTaps *taps,
                           int x, const SpanWeights *weights, int n_rows, ColumnSums *sums) {
  for (int y = 0; y < n_rows; y += 2) {
    _Alignas(TX_CACHE_LINE) uint8_t pairs[2 * 8 * TX_SPAN];
    fetch_pairs(source, taps, x, y, pairs);
    fetch_pairs(source, taps, x, y + 1, pairs + 8 * TX_SPAN);
    if (y == 0)
      add_quads(layout, source->mask, pairs, weights->of[y], weights->of[y + 1], true, sums);
    else
      add_quads(layout, source->mask, pairs, weights->of[y], weights->of[y + 1], false, sums);
  }
}

static void gather_span(const TxSampleItem *item, const Span *span, const TxSource *source,
                        SourceAxes axes, Channels *restrict to) {
  SpanTaps taps;
  SpanWeights x_weights, y_weights;
  find_taps(span, source, axes, tx_pixel_bytes(source->layout), &taps);
  weigh_taps(item, &span->positions.u, span->filters->reductions.u, axes.x, &x_weights);
  weigh_taps(item, &span->positions.v, span->filters->reductions.v, axes.y, &y_weights);

  int channels = tx_pixel_channels(source->layout);
  for (int c = 0; c < channels; c++)
    for (int i = 0; i < TX_SPAN; i++)
      to->of[c][i] = 0;
  for (int x = 0; x < axes.x.n_taps; x += 2) {
    ColumnSums sums;
    TX_WITH_LAYOUT(source->layout,
                   sum_columns(LAYOUT, source, &taps, x, &y_weights, axes.y.n_taps, &sums))
    for (int c = 0; c < channels; c++)
      for (int i = 0; i < TX_SPAN; i++)
        to->of[c][i] = fmaf(x_weights.of[x + 1][i], sums.of[c][1][i],
                            fmaf(x_weights.of[x][i], sums.of[c][0][i], to->of[c][i]));
  }
  float scales[TX_SPAN];
  for (int i = 0; i < TX_SPAN; i++)
    scales[i] = 1 / x_weights.sum[i] * (1 / y_weights.sum[i]);
  for (int c = 0; c < channels; c++)
    for (int i = 0; i < TX_SPAN; i++)
      to->of[c][i] *= scales[i];
}

TX_LARGE void mix_span(const TxCpuTile *tile, const Span *span) {
  const TxSampleItem *item = tile->item;
  Channels channels[TX_MAX_PLANES];
  TxTerms terms;
  start_terms(&terms);
  for (int s = 0; s < item->n_sources; s++) {
    if (!tx_mixes_source(&tile->mix, s))
      continue;
    if (item->method == TX_METHOD_WIDE)
      gather_span(item, span, &item->sources[s], span->filters->axes[s], &channels[s]);
    else
      lerp_span(tile, span, &item->sources[s], span->filters->axes[s], &channels[s]);
    add_channels(&terms, &tile->mix, &item->sources[s], &channels[s]);
  }
  mix_and_store(tile, &terms, span->x, span->y, span->count);
}
