/* span-tmpl.h for an item whose taps count by their alpha. */
#pragma once

#include "kernels/sample/cpu/alpha-tmpl.h"
#include "kernels/sample/cpu/warp/span-tmpl.h"

/* For TX_METHOD_WEIGHTED. */
static void weigh_words(const TxCpuTile *tile, const Span *span) {
  const TxSource *source = tile->item->sources;
  SourceAxes axes = span->filters->axes[0];
  SpanTaps taps;
  _Alignas(TX_CACHE_LINE) uint8_t pairs[2][8 * TX_SPAN];
  _Alignas(TX_CACHE_LINE) float across[TX_SPAN], down[TX_SPAN];
  _Alignas(TX_CACHE_LINE) uint32_t words[TX_SPAN];
  find_taps(span, source, axes, 4, &taps);
  for (int y = 0; y < 2; y++)
    fetch_pairs(source, &taps, 0, y, pairs[y]);
  find_fractions(&span->positions.u, axes.x, across);
  find_fractions(&span->positions.v, axes.y, down);
  prefetch_targets(tile, span->x + TX_SPAN, span->y, TX_SPAN);
  weigh_pairs(tile->item, pairs[0], pairs[1], across, down, words, TX_SPAN);
  store_words(tile, 0, span->x, span->y, words, span->count);
}

/* The taps of a source, and those of the alpha source, which lie at the same pixels. */
typedef struct WeightedTaps {
  const TxSource *source, *alpha;
  SpanTaps own, of_alpha;
} WeightedTaps;

/* At the same size, most taps have no weight in any sample. */
static bool has_weight(const SpanWeights *weights, int tap) {
  int any = 0;
  for (int i = 0; i < TX_SPAN; i++)
    any |= weights->of[tap][i] != 0;
  return any;
}

static void weigh_column(const TxSampleItem *item, const WeightedTaps *taps, int x,
                         const SpanWeights *weights, int n_rows, WeightedSums *sums) {
  const TxSource *source = taps->source;
  TxPixelLayout padded = source->layout == TX_LAYOUT_8X3 ? TX_LAYOUT_8X4 : source->layout;
  clear_sums(sums, TX_SPAN);
  for (int y = 0; y < n_rows; y++) {
    if (!has_weight(weights, y))
      continue;
    _Alignas(TX_CACHE_LINE) uint8_t pixels[4 * TX_SPAN], alphas[4 * TX_SPAN];
    _Alignas(TX_CACHE_LINE) float shares[TX_SPAN];
    memcpy(shares, weights->of[y], sizeof shares);
    fetch_taps(source, &taps->own, x, y, 1, pixels);
    if (taps->alpha && source->x.sub) {
      for (int i = 0; i < TX_SPAN; i++)
        shares[i] *= tx_chroma_opacity(taps->alpha, source, (int)(taps->own.x[i] >> 8) + x,
                                       (int)(taps->own.y[i] >> 8) + y);
    } else if (taps->alpha) {
      if (taps->alpha != source)
        fetch_taps(taps->alpha, &taps->of_alpha, x, y, 1, alphas);
      weigh_by_alpha(item, taps->alpha == source ? pixels : alphas, shares, TX_SPAN);
    }
    add_weighted_taps(padded, source->mask, pixels, shares, sums, TX_SPAN);
  }
}

/* As gather_span(), and gives the opacity too. */
static void weigh_source(const TxSampleItem *item, const Span *span, int index,
                         Channels *restrict to, float *restrict opacity) {
  SourceAxes axes = span->filters->axes[index];
  WeightedTaps taps;
  taps.source = &item->sources[index];
  taps.alpha = item->alpha.source < 0 ? NULL : &item->sources[item->alpha.source];
  find_taps(span, taps.source, axes, tx_pixel_bytes(taps.source->layout), &taps.own);
  if (taps.alpha && taps.alpha != taps.source)
    find_taps(span, taps.alpha, axes, tx_pixel_bytes(taps.alpha->layout), &taps.of_alpha);
  SpanWeights x_weights, y_weights;
  weigh_taps(item, &span->positions.u, span->filters->reductions.u, axes.x, &x_weights);
  weigh_taps(item, &span->positions.v, span->filters->reductions.v, axes.y, &y_weights);

  WeightedSums sums, column;
  clear_sums(&sums, TX_SPAN);
  for (int x = 0; x < axes.x.n_taps; x++) {
    if (!has_weight(&x_weights, x))
      continue;
    weigh_column(item, &taps, x, &y_weights, axes.y.n_taps, &column);
    for (int i = 0; i < TX_SPAN; i++) {
      for (int c = 0; c < 4; c++)
        sums.channels[c][i] = fmaf(x_weights.of[x][i], column.channels[c][i], sums.channels[c][i]);
      sums.opacity[i] = fmaf(x_weights.of[x][i], column.opacity[i], sums.opacity[i]);
    }
  }
  for (int i = 0; i < TX_SPAN; i++) {
    float scale = 1 / x_weights.sum[i] * (1 / y_weights.sum[i]) * item->alpha.per_code;
    opacity[i] = sums.opacity[i] * scale;
    for (int c = 0; c < 4; c++)
      to->of[c][i] = sums.channels[c][i] * (scale * tx_per_opacity(opacity[i]));
  }
}

TX_LARGE void weigh_span(const TxCpuTile *tile, const Span *span) {
  static const float into_alpha[4] = {[TX_ALPHA] = 1};
  const TxSampleItem *item = tile->item;
  if (item->method == TX_METHOD_WEIGHTED) {
    weigh_words(tile, span);
    return;
  }
  Channels channels[TX_MAX_PLANES];
  _Alignas(TX_CACHE_LINE) float opacity[TX_MAX_PLANES][TX_SPAN];
  TxTerms terms;
  start_terms(&terms);
  for (int s = 0; s < item->n_sources; s++) {
    if (!tx_mixes_source(&tile->mix, s))
      continue;
    weigh_source(item, span, s, &channels[s], opacity[s]);
    add_channels(&terms, &tile->mix, &item->sources[s], &channels[s]);
  }
  add_term(&terms, into_alpha, opacity[0]);
  mix_and_store(tile, &terms, span->x, span->y, span->count);
}
