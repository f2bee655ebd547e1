/* The sums of math/alpha.h, for taps that lie side by side. */
#pragma once

#include "kernels/sample/cpu/blend-tmpl.h"

#define TX_MOST_WEIGHED 256 /* taps side by side */

/* TxWeightedSums for each of them. */
typedef struct WeightedSums {
  _Alignas(TX_CACHE_LINE) float channels[4][TX_MOST_WEIGHED + 16], opacity[TX_MOST_WEIGHED];
} WeightedSums;

static void clear_sums(WeightedSums *sums, int n) {
  for (int c = 0; c < 4; c++)
    memset(sums->channels[c], 0, n * sizeof(float));
  memset(sums->opacity, 0, n * sizeof(float));
}

TX_INLINE TxWeightedSums sums_at(const WeightedSums *sums, int i) {
  return (TxWeightedSums){
      {sums->channels[0][i], sums->channels[1][i], sums->channels[2][i], sums->channels[3][i]},
      sums->opacity[i]};
}

TX_INLINE uint32_t row_word(TxPixelLayout layout, const uint8_t *pixels, ptrdiff_t i) {
  return layout == TX_LAYOUT_8X3 ? tx_load_word(pixels + 3 * i, 3) : padded_word(layout, pixels, i);
}

TX_INLINE void weigh_layout(TxPixelLayout layout, uint32_t mask, int channel,
                            const uint8_t *restrict pixels, float *restrict shares, int n) {
  for (int i = 0; i < n; i++)
    shares[i] *=
        channel_value(layout, mask, row_word(layout, pixels, i), channel) + TX_LEAST_OPACITY;
}

/* Multiplies n weights by the opacity of as many pixels of the item's alpha source. */
static void weigh_by_alpha(const TxSampleItem *item, const uint8_t *pixels, float *shares, int n) {
  const TxSource *source = &item->sources[item->alpha.source];
  TX_WITH_LAYOUT(source->layout,
                 weigh_layout(LAYOUT, source->mask, item->alpha.channel, pixels, shares, n))
}

TX_INLINE void add_layout(TxPixelLayout layout, uint32_t mask, const uint8_t *restrict pixels,
                          const float *restrict shares, WeightedSums *restrict sums, int n) {
  for (int i = 0; i < n; i++) {
    uint32_t word = row_word(layout, pixels, i);
    for (int c = 0; c < tx_pixel_channels(layout); c++)
      sums->channels[c][i] =
          fmaf(shares[i], channel_value(layout, mask, word, c), sums->channels[c][i]);
    sums->opacity[i] += shares[i];
  }
}

/* One step down n columns. */
static void add_weighted_taps(TxPixelLayout layout, uint32_t mask, const uint8_t *pixels,
                              const float *shares, WeightedSums *sums, int n){
    TX_WITH_LAYOUT(layout, add_layout(LAYOUT, mask, pixels, shares, sums, n))}

TX_INLINE void weigh_quads(const uint8_t *restrict top, const uint8_t *restrict bottom,
                           const float *restrict across, const float *restrict down, int alpha_byte,
                           bool flattens, uint32_t ground, uint32_t *restrict to, int n) {
  for (int i = 0; i < n; i++) {
    TxQuad quad = {pair_word(TX_LAYOUT_8X4, top, i, 0), pair_word(TX_LAYOUT_8X4, top, i, 1),
                   pair_word(TX_LAYOUT_8X4, bottom, i, 0), pair_word(TX_LAYOUT_8X4, bottom, i, 1)};
    to[i] = tx_weigh_word(quad, alpha_byte, flattens, ground, across[i], down[i]);
  }
}

/* TX_METHOD_WEIGHTED's words, from two rows of n pairs of pixels. */
static void weigh_pairs(const TxSampleItem *item, const uint8_t *top, const uint8_t *bottom,
                        const float *across, const float *down, uint32_t *to, int n) {
  uint32_t ground = item->sources[0].border;
  bool is_black = (ground & ~(0xffu << 8 * item->alpha.channel)) == 0;
  if (item->alpha.flattens && is_black)
    TX_WITH_BYTES(item->alpha.channel + 1,
                  weigh_quads(top, bottom, across, down, BYTES - 1, true, 0, to, n))
  else if (item->alpha.flattens)
    TX_WITH_BYTES(item->alpha.channel + 1,
                  weigh_quads(top, bottom, across, down, BYTES - 1, true, ground, to, n))
  else
    TX_WITH_BYTES(item->alpha.channel + 1,
                  weigh_quads(top, bottom, across, down, BYTES - 1, false, 0, to, n))
}
