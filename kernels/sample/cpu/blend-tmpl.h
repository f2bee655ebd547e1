/* The linear filter of taps.h for a run of samples: across pairs of padded pixels, then down. */
#pragma once

#include "kernels/sample/cpu/mix-tmpl.h"

TX_INLINE uint32_t padded_word(TxPixelLayout layout, const uint8_t *pixels, ptrdiff_t i) {
  int bytes = tx_padded_bytes(tx_pixel_bytes(layout));
  uint16_t half;
  if (bytes != 2)
    return bytes == 1 ? pixels[i] : tx_load_word(pixels + 4 * i, 4);
  memcpy(&half, pixels + 2 * i, sizeof half);
  return half;
}

TX_INLINE float channel_value(TxPixelLayout layout, uint32_t mask, uint32_t word, int channel) {
  return (float)(int32_t)tx_channel(layout, tx_pixel_is_16bit(layout) ? word & mask : word,
                                    channel);
}

TX_INLINE void unpack_layout(TxPixelLayout layout, uint32_t mask, const uint8_t *restrict pixels,
                             Channels *restrict to, int n) {
  for (int i = 0; i < n; i++)
    for (int c = 0; c < tx_pixel_channels(layout); c++)
      to->of[c][i] = channel_value(layout, mask, padded_word(layout, pixels, i), c);
}

static void unpack_pixels(const TxSource *source, const uint8_t *pixels, Channels *to, int n){
    TX_WITH_LAYOUT(source->layout, unpack_layout(LAYOUT, source->mask, pixels, to, n))}

/* Pixel x, 0 or 1, of pair i. A pair of short pixels is one word, which needs no shuffling. */
TX_INLINE uint32_t pair_word(TxPixelLayout layout, const uint8_t *pairs, ptrdiff_t i, int x) {
  const int bytes = tx_pixel_bytes(layout);
  if (bytes > 2)
    return padded_word(layout, pairs, 2 * i + x);
  return padded_word(bytes == 1 ? TX_LAYOUT_8X2 : TX_LAYOUT_8X4, pairs, i) >> 8 * bytes * x;
}

TX_INLINE void lerp_layout(TxPixelLayout layout, uint32_t mask, const uint8_t *restrict pairs,
                           const float *restrict weights, Channels *restrict to, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    uint32_t first = pair_word(layout, pairs, i, 0), second = pair_word(layout, pairs, i, 1);
    for (int c = 0; c < tx_pixel_channels(layout); c++) {
      float a = channel_value(layout, mask, first, c), b = channel_value(layout, mask, second, c);
      to->of[c][i] = fmaf(weights[i], b - a, a);
    }
  }
}

static void lerp_pairs(const TxSource *source, const uint8_t *pairs, const float *weights,
                       Channels *to, int n){
    TX_WITH_LAYOUT(source->layout, lerp_layout(LAYOUT, source->mask, pairs, weights, to, n))}

/* `weights` has one for each sample, or one for all if `weight_step` is 0. */
TX_INLINE void lerp_rows(const TxSource *source, const Channels *restrict top,
                         const Channels *restrict bottom, const float *restrict weights,
                         int weight_step, Channels *restrict to, int n) {
  for (int c = 0; c < tx_pixel_channels(source->layout); c++)
    for (int i = 0; i < n; i++)
      to->of[c][i] =
          fmaf(weights[i * weight_step], bottom->of[c][i] - top->of[c][i], top->of[c][i]);
}

/* Whether the source's words have bits besides their codes, which a copy must clear. */
static bool has_unused_bits(const TxSource *source) {
  return tx_pixel_is_16bit(source->layout) && source->mask != UINT32_MAX;
}

/* Copies n pixels, less those bits. */
TX_INLINE void copy_pixels(const TxSource *source, const uint8_t *restrict from,
                           uint8_t *restrict to, int bytes, int n) {
  if (!has_unused_bits(source)) {
    memcpy(to, from, (size_t)n * bytes);
    return;
  }
  uint16_t mask = (uint16_t)source->mask;
  for (ptrdiff_t i = 0, end = n * bytes / 2; i < end; i++) {
    uint16_t word = (uint16_t)padded_word(TX_LAYOUT_16X1, from, i) & mask;
    memcpy(to + 2 * i, &word, sizeof word);
  }
}
