/* Any filter under any map, span by span. The samples whose taps all lie inside the picture are
 * made side by side; the rest follow one at a time. */
#pragma once

#include "kernels/sample/cpu-blend.h"
#include "kernels/sample/cpu-locate.h"

#define MAX_SPAN_TAPS 32 /* on an axis */

typedef struct Span {
  Positions positions;
  int32_t inner[SPAN]; /* all ones where the taps need no addressing, else 0 */
  int x, y, count;     /* in the tile */
} Span;

static TxFilterShape span_shape(const TxSampleJob *job, float reduction, TxSiting siting) {
  return tx_filter_shape(job->filter, tx_widening(job, reduction, siting));
}

/* How far from the picture's edges a position is inner. */
static int inner_margin(const TxCpuTile *tile) {
  const TxSampleJob *job = tile->job;
  int margin = 1;
  for (int s = 0; s < job->n_sources; s++) {
    const TxSource *source = &job->sources[s];
    if (!tx_mixes_source(&tile->mix, s))
      continue;
    int n_taps = 2, sub = source->x.sub | source->y.sub;
    if (job->method == TX_METHOD_WIDE)
      n_taps = tx_max(span_shape(job, tile->part.reduction_u, source->x).n_taps,
                      span_shape(job, tile->part.reduction_v, source->y).n_taps);
    if (n_taps > MAX_SPAN_TAPS || (job->antialias && tx_is_curved(job)) ||
        source->plane.pitch * source->plane.height > UINT32_MAX)
      return TX_MAX_SIDE;
    margin = tx_max(margin, (n_taps / 2 << sub) + sub);
  }
  return margin;
}

/* Returns how many samples are inner. */
TX_INLINE int mark_inner(const TxBounds *picture, int margin, const Positions *restrict positions,
                         int32_t *restrict inner) {
  uint32_t width = (uint32_t)tx_max(picture->width - 2 * margin, 0);
  uint32_t height = (uint32_t)tx_max(picture->height - 2 * margin, 0);
  int count = 0;
  for (int i = 0; i < SPAN; i++) {
    inner[i] = -(((uint32_t)positions->u.whole[i] - margin < width) &
                 ((uint32_t)positions->v.whole[i] - margin < height));
    count -= inner[i];
  }
  return count;
}

/* tx_fold() from each coordinate's own period. */
static void fold_axis(Coordinates *axis, int n, TxAddressMode mode) {
  if (!tx_mode_folds(mode))
    return;
  double per_pixel = 1.0 / n;
  int32_t reflects = mode == TX_ADDRESS_MIRROR;
  for (int i = 0; i < SPAN; i++) {
    int32_t whole = axis->whole[i], sign = whole >> 31;
    int32_t period = (int32_t)(((whole ^ sign) + 0.5) * per_pixel) ^ sign;
    int32_t flip = -(period & reflects);
    int32_t folded = ((int32_t)((uint32_t)whole - (uint32_t)period * n) ^ flip) + (n & flip);
    axis->whole[i] = whole == INT32_MIN ? whole : folded;
    axis->fraction[i] ^= (uint32_t)flip;
  }
}

/* Whether every sample is so far outside that it is the border and nothing else. */
static bool is_all_border(const TxSampleJob *job, const Span *span) {
  const TxBounds *picture = &job->picture;
  const int far = 4; /* further than linear taps in subsampled chroma reach */
  TxAddressMode blank = job->method == TX_METHOD_DIRECT ? TX_ADDRESS_CLAMP : TX_ADDRESS_CLIP;
  int ends_x = picture->address_x == TX_ADDRESS_CLIP || picture->address_x == blank;
  int ends_y = picture->address_y == TX_ADDRESS_CLIP || picture->address_y == blank;
  int all = 1;
  for (int i = 0; i < span->count; i++) {
    int32_t u = span->positions.u.whole[i], v = span->positions.v.whole[i];
    all &= (u == INT32_MIN) | (ends_x & ((u < -far) | (u > picture->width + far))) |
           (ends_y & ((v < -far) | (v > picture->height + far)));
  }
  return all;
}

/* tx_source_coordinate(), less `back` samples. */
TX_INLINE void enter_source(const Coordinates *restrict from, TxSiting siting, TxFixed rounding,
                            int back, Coordinates *restrict to) {
  TxFixed offset = (rounding - back * TX_FIXED_ONE) * (1 << siting.sub);
  add_offset(from, offset - siting.origin * TX_FIXED_HALF, to);
  for (int i = 0; siting.sub && i < SPAN; i++) {
    to->fraction[i] = to->fraction[i] >> 1 | (uint32_t)to->whole[i] << 31;
    to->whole[i] >>= 1;
  }
}

/* `at` becomes the source's own coordinates of the first taps. */
TX_INLINE void find_taps(const Span *restrict span, const TxSource *source, TxFixed rounding,
                         int back_x, int back_y, Positions *restrict at,
                         uint32_t *restrict offsets) {
  enter_source(&span->positions.u, source->x, rounding, back_x, &at->u);
  enter_source(&span->positions.v, source->y, rounding, back_y, &at->v);
  uint32_t pitch = (uint32_t)source->plane.pitch, bytes = tx_layout_bytes(source->layout);
  for (int i = 0; i < SPAN; i++)
    offsets[i] = (at->v.whole[i] * pitch + at->u.whole[i] * bytes) & span->inner[i];
}

/* Copies the pixel at each offset, or the pair from there, as padded pixels. */
TX_INLINE void fetch_pixels(const uint8_t *restrict from, const uint32_t *restrict offsets,
                            int bytes, int count, uint8_t *restrict to) {
#pragma GCC unroll 8
  for (int i = 0; i < SPAN; i++) {
    if (bytes != 3)
      memcpy(to + i * count * bytes, from + offsets[i], count * bytes);
    for (int k = 0; bytes == 3 && k < count; k++)
      memcpy(to + (i * count + k) * 4, from + offsets[i] + 3 * k, 3);
  }
}

static void fetch_row(const TxSource *source, const uint32_t *offsets, int x, int y, uint8_t *to) {
  const uint8_t *from = tx_source_pixel(source->layout, source, x, y);
  TX_WITH_BYTES(tx_layout_bytes(source->layout), fetch_pixels(from, offsets, BYTES, 1, to))
}

typedef struct Quads {
  _Alignas(32) uint8_t top[8 * SPAN];
  uint8_t bottom[8 * SPAN];
} Quads;

TX_INLINE void fetch_quads(const TxSource *source, const uint32_t *restrict offsets, int bytes,
                           Quads *restrict to) {
  fetch_pixels(source->plane.data, offsets, bytes, 2, to->top);
  fetch_pixels(tx_plane_row(source->plane, 1), offsets, bytes, 2, to->bottom);
}

TX_INLINE void direct_span(const TxCpuTile *tile, const Span *span, int bytes) {
  const TxSource *source = &tile->job->sources[tile->part_index];
  const int padded = tx_padded_bytes(bytes);
  uint8_t *to = tx_target_sample(tile->targets, span->x, span->y);
  Positions at;
  uint32_t offsets[SPAN];
  find_taps(span, source, tx_tap_rounding(TX_METHOD_DIRECT, source->layout, tile->part.nearest), 0,
            0, &at, offsets);
  if (tile->part.nearest) {
    for (int i = 0, n = span->count; i < n; i++)
      memcpy(to + i * bytes, source->plane.data + offsets[i], bytes);
    clear_unused_bits(source, to, span->count);
    return;
  }

  Quads quads;
  _Alignas(32) uint16_t across[4 * SPAN], down[4 * SPAN], top[4 * SPAN], bottom[4 * SPAN];
  fetch_quads(source, offsets, bytes, &quads);
  spread_weights(at.u.fraction, padded, 0, across, SPAN);
  spread_weights(at.v.fraction, padded, 8, down, SPAN);
  blend_pairs(quads.top, padded, across, top, SPAN * padded);
  blend_pairs(quads.bottom, padded, across, bottom, SPAN * padded);
  blend_rows(top, bottom, down, 1, bytes, to, span->count);
}

static void lerp_span(const TxCpuTile *tile, const Span *span, const TxSource *source,
                      Channels *to) {
  bool nearest = tile->part.nearest;
  Positions at;
  uint32_t offsets[SPAN];
  Quads quads;
  find_taps(span, source, tx_tap_rounding(tile->job->method, source->layout, nearest), 0, 0, &at,
            offsets);
  if (nearest) {
    fetch_row(source, offsets, 0, 0, quads.top);
    unpack_pixels(source, quads.top, to, SPAN);
    return;
  }

  float across[SPAN], down[SPAN];
  Channels top, bottom;
  TX_WITH_BYTES(tx_layout_bytes(source->layout), fetch_quads(source, offsets, BYTES, &quads))
  for (int i = 0; i < SPAN; i++) {
    across[i] = tx_weight_value(at.u.fraction[i]);
    down[i] = tx_weight_value(at.v.fraction[i]);
  }
  lerp_pairs(source, quads.top, across, &top, SPAN);
  lerp_pairs(source, quads.bottom, across, &bottom, SPAN);
  lerp_rows(source, &top, &bottom, down, 1, to, SPAN);
}

typedef struct SpanWeights {
  _Alignas(32) float of[MAX_SPAN_TAPS][SPAN];
  float sum[SPAN];
} SpanWeights;

TX_INLINE void weigh_filter(TxFilter filter, TxFilterShape shape,
                            const uint32_t *restrict fractions, SpanWeights *restrict to) {
  shape.filter = filter;
  memset(to->sum, 0, sizeof to->sum);
  for (int tap = 0; tap < shape.n_taps; tap++) {
    for (int i = 0; i < SPAN; i++) {
      to->of[tap][i] = tx_tap_weight(shape, tx_weight_value(fractions[i]), tap);
      to->sum[i] += to->of[tap][i];
    }
  }
}

static void weigh_taps(TxFilterShape shape, const uint32_t *fractions, SpanWeights *to) {
  if (shape.filter == TX_FILTER_LINEAR)
    weigh_filter(TX_FILTER_LINEAR, shape, fractions, to);
  else if (shape.filter == TX_FILTER_CUBIC)
    weigh_filter(TX_FILTER_CUBIC, shape, fractions, to);
  else
    weigh_filter(TX_FILTER_LANCZOS, shape, fractions, to);
}

/* Adds two rows' taps to the sums down a column. */
TX_INLINE void add_taps(TxLayout layout, uint32_t mask, const Quads *restrict pixels,
                        const float (*restrict weights)[SPAN], bool starts,
                        Channels *restrict sums) {
  for (int i = 0; i < SPAN; i++) {
    for (int c = 0; c < tx_layout_channels(layout); c++) {
      float top = channel_value(layout, mask, padded_word(layout, pixels->top, i), c);
      float bottom = channel_value(layout, mask, padded_word(layout, pixels->bottom, i), c);
      sums->of[c][i] =
          fmaf(weights[1][i], bottom, fmaf(weights[0][i], top, starts ? 0 : sums->of[c][i]));
    }
  }
}

static void gather_span(const TxCpuTile *tile, const Span *span, const TxSource *source,
                        Channels *restrict to) {
  TxFilterShape across = span_shape(tile->job, tile->part.reduction_u, source->x);
  TxFilterShape down = span_shape(tile->job, tile->part.reduction_v, source->y);
  Positions at;
  uint32_t offsets[SPAN];
  SpanWeights x_weights, y_weights;
  find_taps(span, source, 0, across.n_taps / 2 - 1, down.n_taps / 2 - 1, &at, offsets);
  weigh_taps(across, at.u.fraction, &x_weights);
  weigh_taps(down, at.v.fraction, &y_weights);

  int channels = tx_layout_channels(source->layout);
  for (int x = 0; x < across.n_taps; x++) {
    Channels column;
    for (int y = 0; y < down.n_taps; y += 2) {
      Quads pixels;
      fetch_row(source, offsets, x, y, pixels.top);
      fetch_row(source, offsets, x, y + 1, pixels.bottom);
      TX_WITH_LAYOUT(source->layout,
                     add_taps(LAYOUT, source->mask, &pixels, (const float(*)[SPAN])y_weights.of + y,
                              y == 0, &column))
    }
    for (int c = 0; c < channels; c++)
      for (int i = 0; i < SPAN; i++)
        to->of[c][i] = fmaf(x_weights.of[x][i], column.of[c][i], x ? to->of[c][i] : 0);
  }
  for (int i = 0; i < SPAN; i++)
    x_weights.sum[i] = 1 / x_weights.sum[i] * (1 / y_weights.sum[i]);
  for (int c = 0; c < channels; c++)
    for (int i = 0; i < SPAN; i++)
      to->of[c][i] *= x_weights.sum[i];
}

/* Stores all the samples of a span, but only the inner ones are right. */
static void sample_inner(const TxCpuTile *tile, const Span *span) {
  const TxSampleJob *job = tile->job;
  if (tx_stays_whole(job, tile->part_index)) {
    TX_WITH_BYTES(tile->mix.bytes, direct_span(tile, span, BYTES))
    return;
  }
  Channels channels[TX_MAX_PLANES];
  Terms terms;
  clear_terms(&terms);
  for (int s = 0; s < job->n_sources; s++) {
    if (!tx_mixes_source(&tile->mix, s))
      continue;
    if (job->method == TX_METHOD_WIDE)
      gather_span(tile, span, &job->sources[s], &channels[s]);
    else
      lerp_span(tile, span, &job->sources[s], &channels[s]);
    add_channels(&terms, &tile->mix, &job->sources[s], &channels[s]);
  }
  mix_and_store(tile, &terms, span->x, span->y, span->count);
}

static void sample_outer(const TxCpuTile *tile, const Cell *cell, const Span *span,
                         const Positions *unsettled) {
  for (int i = 0; i < span->count; i++)
    if (!span->inner[i])
      tx_sample_one(tile->job, tile->part_index, &cell->patch, cell->x + i, tile->y + span->y,
                    position_at(unsettled, i));
}

static void sample_span(const TxCpuTile *tile, const Cell *cell, int margin, Span *span) {
  const TxBounds *picture = &tile->job->picture;
  locate_span(tile, cell, tile->y + span->y, &span->positions);
  if (mark_inner(picture, margin, &span->positions, span->inner) == SPAN) {
    sample_inner(tile, span);
    return;
  }
  if (is_all_border(tile->job, span)) {
    fill_border(tile, span->x, span->y, span->x + span->count, span->y + 1);
    return;
  }
  Positions unsettled = span->positions;
  fold_axis(&span->positions.u, picture->width, picture->address_x);
  fold_axis(&span->positions.v, picture->height, picture->address_y);
  if (mark_inner(picture, margin, &span->positions, span->inner) > 0)
    sample_inner(tile, span);
  sample_outer(tile, cell, span, &unsettled);
}

static bool warp_tile(const TxCpuTile *tile) {
  int margin = inner_margin(tile);
  Cell cell;
  Span span;
  open_cells(&tile->part, &cell);
  for (span.x = 0; span.x < tile->width; span.x += SPAN) {
    enter_cell(tile, tile->x + span.x, tile->y, &cell);
    span.count = cell.count;
    for (span.y = 0; span.y < tile->height; span.y++)
      sample_span(tile, &cell, margin, &span);
  }
  return true;
}
