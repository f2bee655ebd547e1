/* Filters whose taps count by their alpha, so that what is transparent lends no colour.
 *
 * TX_METHOD_WEIGHTED has tx_weigh_word(). Any other such item is wide and staged, and its sums have
 * the order of wide.h. */
#pragma once

#include "kernels/sample/math/locate.h"
#include "kernels/sample/math/stages.h"
#include "kernels/sample/math/wide.h"

/* What a transparent tap counts for: nothing beside any other, and where all are transparent the
 * result is the plain one. */
#define TX_LEAST_OPACITY 0x1p-60f

TX_INLINE float tx_opacity(TxPixelLayout layout, uint32_t word, int channel) {
  return tx_channel_value(layout, word, channel) + TX_LEAST_OPACITY;
}

/* How much of each tap, and of the ground, a pixel has: in 65535ths, in a word's low half. */
typedef struct TxShares {
  uint32_t taps[4], ground;
  uint32_t alpha; /* the pixel's, in the low byte */
} TxShares;

TX_INLINE uint32_t tx_share(float part, float scale) {
  return tx_bits_from_float(fmaf(part, scale, TX_INTEGER_BIAS));
}

TX_INLINE TxShares tx_find_shares(TxQuad quad, int alpha_byte, bool flattens, float x, float y) {
  float a = (1 - x) * (1 - y) * tx_opacity(TX_LAYOUT_8X4, quad.top_left, alpha_byte);
  float b = x * (1 - y) * tx_opacity(TX_LAYOUT_8X4, quad.top_right, alpha_byte);
  float c = (1 - x) * y * tx_opacity(TX_LAYOUT_8X4, quad.bottom_left, alpha_byte);
  float d = x * y * tx_opacity(TX_LAYOUT_8X4, quad.bottom_right, alpha_byte);
  float total = a + b + c + d, scale = flattens ? 257 : 65535 * (1 / total);
  TxShares shares = {
      {tx_share(a, scale), tx_share(b, scale), tx_share(c, scale), tx_share(d, scale)},
      flattens ? tx_share(255 - total, 257) : 0,
      flattens ? 255 : tx_share(total, 1)};
  return shares;
}

/* The linear filter for pixels of four bytes. `ground` is what they are flattened onto. */
TX_INLINE uint32_t tx_weigh_word(TxQuad quad, int alpha_byte, bool flattens, uint32_t ground,
                                 float x, float y) {
  TxShares shares = tx_find_shares(quad, alpha_byte, flattens, x, y);
  const uint32_t taps[4] = {quad.top_left, quad.top_right, quad.bottom_left, quad.bottom_right};
  uint32_t word = 0;
  TX_UNROLL
  for (int c = 0; c < 4; c++) {
    uint32_t sum = 0x8000 + (shares.ground & 0xffff) * tx_channel(TX_LAYOUT_8X4, ground, c);
    TX_UNROLL
    for (int t = 0; t < 4; t++)
      sum += (shares.taps[t] & 0xffff) * tx_channel(TX_LAYOUT_8X4, taps[t], c);
    word |= (c == alpha_byte ? shares.alpha & 0xff : sum >> 16) << 8 * c;
  }
  return word;
}

/* TX_METHOD_WEIGHTED's word at a settled position. */
TX_INLINE uint32_t tx_weighted_word(const TxSampleItem *item, TxPosition settled) {
  const TxSource *source = item->sources;
  if (!tx_is_somewhere(settled))
    return source->border;
  TxTaps taps = tx_addressed_taps(&item->picture, source, 0, false, settled);
  return tx_weigh_word(tx_read_quad(TX_LAYOUT_8X4, source, taps), item->alpha.channel,
                       item->alpha.flattens, source->border, tx_weight_value(taps.x.weight),
                       tx_weight_value(taps.y.weight));
}

/* The first (0) or the last (1) of the picture's n pixels that sample i covers. */
TX_INLINE int tx_covered_pixel(TxSiting siting, int i, int which, int n) {
  return tx_clamp((i << siting.sub) + which * siting.sub - tx_cut_pixels(siting.origin), 0, n - 1);
}

/* Of subsampled chroma: the mean of the pixels that it covers. Their alpha is a plane of its own.
 */
TX_OUTLINE float tx_chroma_opacity(const TxSource *alpha, const TxSource *chroma, int x, int y) {
  uint32_t sum = 0;
  for (int i = 0; i < 4; i++)
    sum += tx_read(alpha->layout, alpha, tx_covered_pixel(chroma->x, x, i % 2, alpha->plane.width),
                   tx_covered_pixel(chroma->y, y, i / 2, alpha->plane.height));
  return 0.25f * (float)sum + TX_LEAST_OPACITY;
}

/* Of a source's tap inside the picture, in codes. A picture without alpha has one code. */
TX_INLINE float tx_tap_opacity(const TxSampleItem *item, const TxSource *source, int x, int y) {
  if (item->alpha.source < 0)
    return 1;
  const TxSource *alpha = &item->sources[item->alpha.source];
  if (source->x.sub)
    return tx_chroma_opacity(alpha, source, x, y);
  return tx_opacity(alpha->layout, tx_read(alpha->layout, alpha, x, y), item->alpha.channel);
}

/* Of a source's channels, and of the opacity, over taps inside the picture. */
typedef struct TxWeightedSums {
  float channels[4], opacity;
} TxWeightedSums;

/* One step down a column. */
TX_INLINE void tx_add_weighted_tap(TxWeightedSums *sums, TxPixelLayout layout,
                                   const TxSampleItem *item, const TxSource *source, int x, int y,
                                   float weight) {
  if ((x | y) < 0)
    return;
  uint32_t word = tx_read(layout, source, x, y);
  bool is_packed = tx_pixel_channels(layout) == 4 && item->alpha.source == 0;
  float share = weight * (is_packed ? tx_opacity(layout, word, item->alpha.channel)
                                    : tx_tap_opacity(item, source, x, y));
  TX_UNROLL
  for (int c = 0; c < tx_pixel_channels(layout); c++)
    sums->channels[c] = fmaf(share, tx_channel_value(layout, word, c), sums->channels[c]);
  sums->opacity += share;
}

/* One step across. */
TX_INLINE void tx_add_weighted_column(TxWeightedSums *sums, TxWeightedSums column, float weight) {
  TX_UNROLL
  for (int c = 0; c < 4; c++)
    sums->channels[c] = fmaf(weight, column.channels[c], sums->channels[c]);
  sums->opacity = fmaf(weight, column.opacity, sums->opacity);
}

/* Negative weights can cancel the others. Such a sample is transparent, and may have any colour. */
TX_INLINE float tx_per_opacity(float opacity) {
  return 1 / (fabsf(opacity) > 0x1p-100f ? opacity : 1);
}

/* Keeps that colour within what can be quantized. */
TX_INLINE float tx_limit_color(float value) {
  return tx_lesser(tx_greater(value, -8), 8);
}

/* R'G'B'A, and how much of its colour is the border's. */
typedef struct TxWeighted {
  TxSlots rgba;
  float border_share;
} TxWeighted;

/* Adds a source's colour. The first gives the alpha too, which the mix leaves out. */
TX_INLINE void tx_mix_add_weighted(TxWeighted *to, const TxSampleItem *item, const TxMix *mix,
                                   int index, TxWeightedSums sums, TxNorm x, TxNorm y) {
  const TxSource *source = &item->sources[index];
  float scale = x.scale * y.scale * item->alpha.per_code;
  float outside = tx_joint_miss(x.miss, y.miss) * item->alpha.border;
  float opacity = fmaf(sums.opacity, scale, outside), per_opacity = tx_per_opacity(opacity);
  TX_UNROLL
  for (int c = 0; c < 4; c++)
    if (c < tx_pixel_channels(source->layout))
      tx_mix_add(&to->rgba, mix->gain[source->first_column + c],
                 sums.channels[c] * (scale * per_opacity));
  tx_mix_add(&to->rgba, mix->outside[index], outside * per_opacity);
  if (index > 0)
    return;
  to->rgba.value[3] = opacity;
  to->border_share = item->alpha.flattens ? outside : outside * per_opacity;
}

/* A source's taps, at a settled position. */
TX_LARGE void tx_gather_weighted(TxWeighted *to, const TxSampleItem *item, const TxMix *mix,
                                 int index, TxPixelLayout layout, TxFilterShape across,
                                 TxFilterShape down, TxPosition position) {
  const TxSource *source = &item->sources[index];
  TxTapRun x_run = tx_tap_run(across, position.u, source->x);
  TxTapRun y_run = tx_tap_run(down, position.v, source->y);
  TxWeightSums x_sums = {0, 0}, y_sums = {0, 0};
  TxWeightedSums sums = {{0, 0, 0, 0}, 0};
  for (int i = 0; i < across.n_taps; i++) {
    int x = tx_address(x_run.first + i, source->plane.width, item->picture.address_x);
    TxWeightedSums column = {{0, 0, 0, 0}, 0};
    for (int j = 0; j < down.n_taps; j++) {
      int y = tx_address(y_run.first + j, source->plane.height, item->picture.address_y);
      float weight = tx_tap_weight(down, y_run.fraction, j);
      if (i == 0)
        tx_sum_weight(&y_sums, weight, y < 0);
      tx_add_weighted_tap(&column, layout, item, source, x, y, weight);
    }
    float weight = tx_tap_weight(across, x_run.fraction, i);
    tx_sum_weight(&x_sums, weight, x < 0);
    tx_add_weighted_column(&sums, column, weight);
  }
  tx_mix_add_weighted(to, item, mix, index, sums, tx_norm(x_sums), tx_norm(y_sums));
}
