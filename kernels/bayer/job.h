/* One frame's demosaicing, and its arithmetic, which is the same on every back end.
 *
 * A sample and its neighbours give three levels, in exact 16ths of a code, and each level becomes a
 * code of the output. Red and blue play the same part, so the channels are numbered as they lie in
 * the output: 0 is whichever comes first, and 1 is green. */
#pragma once

#include <math.h>
#include <stdlib.h>

#include "common/plane.h"
#include "kernels/sample/math/pixel.h"

typedef enum TxBayerMethod {
  TX_BAYER_MALVAR,
  TX_BAYER_BILINEAR,
} TxBayerMethod;

/* From a level to a code. */
typedef enum TxBayerTone {
  TX_TONE_ROUNDED, /* 8 bits to 8, with nothing to adjust */
  TX_TONE_LINEAR,
  TX_TONE_POWER,
} TxBayerTone;

typedef enum TxBayerPacking {
  TX_BAYER_TO_GRAY,
  TX_BAYER_TO_PLANES,
  TX_BAYER_TO_TRIPLES,
  TX_BAYER_TO_ALPHA_LAST, /* or padding, which is written like alpha */
  TX_BAYER_TO_ALPHA_FIRST,
} TxBayerPacking;

typedef struct TxBayerLevels {
  int black;       /* in 16ths */
  float scales[3]; /* from a level above black to 0..1 */
  float exponent;
  float top; /* the greatest code */
} TxBayerLevels;

typedef struct TxBayerJob {
  TxBayerMethod method;
  TxBayerTone tone;
  TxBayerPacking packing;
  int in_bytes, out_bytes; /* of a sample */
  bool big_endian;         /* the input */
  int first_x, first_y;    /* of channel 0's first sample: 0 or 1 */
  TxBayerLevels levels;
  TxPlane in, out[3]; /* only planar output has more than one: a plane for each channel */
  int aligned_width;  /* for a GPU: the pixels of a row that threads can write in whole chunks */
} TxBayerJob;

/* The samples of a pixel in a plane of the output. */
TX_INLINE int tx_bayer_pixel_samples(TxBayerPacking packing) {
  return packing <= TX_BAYER_TO_PLANES ? 1 : packing == TX_BAYER_TO_TRIPLES ? 3 : 4;
}

/* Mirrors about the first and the last sample, which keeps every colour in its place. */
TX_INLINE int tx_bayer_reflect(int i, int size) {
  int last = size - 1;
  return tx_min(abs(last - abs(last - abs(i))), last);
}

/* Interpolation */

/* A sample, and the sums of those that lie alike around it. */
typedef struct TxBayerSums {
  int own, beside, above_and_below, diagonal;
  int far_beside, far_above_and_below; /* two samples away */
} TxBayerSums;

/* The row's colour is the one that it has besides green. */
typedef struct TxBayerPixel {
  int row_color, green, other_color;
} TxBayerPixel;

/* Malvar, He and Cutler add to the bilinear mean some of the curvature of the sample's own colour.
 */
TX_INLINE TxBayerPixel tx_bayer_at_color(TxBayerMethod method, TxBayerSums s) {
  int curvature = method == TX_BAYER_MALVAR ? 4 * s.own - s.far_beside - s.far_above_and_below : 0;
  TxBayerPixel pixel = {16 * s.own, 4 * (s.beside + s.above_and_below) + 2 * curvature,
                        4 * s.diagonal + 3 * curvature};
  return pixel;
}

TX_INLINE TxBayerPixel tx_bayer_at_green(TxBayerMethod method, TxBayerSums s) {
  TxBayerPixel pixel = {8 * s.beside, 16 * s.own, 8 * s.above_and_below};
  if (method == TX_BAYER_MALVAR) {
    int shared = 10 * s.own - 2 * s.diagonal;
    pixel.row_color += shared + s.far_above_and_below - 2 * s.far_beside;
    pixel.other_color += shared + s.far_beside - 2 * s.far_above_and_below;
  }
  return pixel;
}

/* Tone */

/* To +0..1, for anything but a NaN, which a CPU does in fewer steps on its bits. */
TX_INLINE float tx_to_unit(float x) {
#ifdef __CUDA_ARCH__
  return fabsf(__saturatef(x));
#else
  return tx_float_from_bits(tx_clamp((int32_t)tx_bits_from_float(x), 0, tx_bits_from_float(1)));
#endif
}

/* For x from +0 to 1, within 10^-5 if the exponent is 0.1 to 10. No library's powf() is the same on
 * every back end. The polynomials meet log2(1 + t) / t and (2^f - 1) / f at Chebyshev's nodes. */
TX_INLINE float tx_unit_power(float x, float exponent) {
  const uint32_t root_of_half = 0x3f3504f3;
  const float whole_bias = 0x1.8p23f;
  uint32_t bits = tx_bits_from_float(x);
  int32_t octave = (int32_t)(bits - root_of_half) >> 23;
  float t = tx_float_from_bits(bits - ((uint32_t)octave << 23)) - 1;
  float p = fmaf(fmaf(0.168186591f, t, -0.267963871f), t, 0.296119557f);
  p = fmaf(fmaf(fmaf(fmaf(p, t, -0.359524455f), t, 0.480613125f), t, -0.721360179f), t,
           1.44269652f);
  /* It is 0 or less, so its bits grow as it falls. */
  uint32_t depth = tx_bits_from_float(exponent * fmaf(p, t, (float)octave));
  uint32_t deepest = tx_bits_from_float(-64);
  float power = tx_float_from_bits(depth < deepest ? depth : deepest);
  float biased = power + whole_bias, f = power - (biased - whole_bias);
  float q = fmaf(fmaf(fmaf(0.00965671029f, f, 0.0558382829f), f, 0.240225301f), f, 0.693136734f);
  uint32_t result = tx_bits_from_float(fmaf(q, f, 1)) + (tx_bits_from_float(biased) << 23);
  return tx_float_from_bits(result & -(uint32_t)(bits != 0));
}

TX_INLINE uint32_t tx_bayer_code(TxBayerTone tone, const TxBayerLevels *levels, float scale,
                                 int level) {
  if (tone == TX_TONE_ROUNDED) { /* in 16 bits, of which a vector holds more */
    int16_t code = (int16_t)((int16_t)(level + 8) >> 4);
    code = (int16_t)(code < 255 ? code : 255);
    code = (int16_t)(code > 0 ? code : 0);
    return (uint32_t)code;
  }
  float x = tx_to_unit((float)(level - levels->black) * scale);
  if (tone == TX_TONE_POWER)
    x = tx_unit_power(x, levels->exponent);
  return tx_bits_from_float(x * levels->top + TX_INTEGER_BIAS) - TX_INTEGER_BIAS_BITS;
}

/* Sample `index` of a pixel with these codes. For gray `first` is red, and the weights are
 * BT.601's. For a plane it is that plane's code. */
TX_INLINE uint32_t tx_bayer_sample(TxBayerPacking packing, int index, int bytes, uint32_t first,
                                   uint32_t green, uint32_t last) {
  if (packing == TX_BAYER_TO_GRAY)
    return (19595 * first + 38470 * green + 7471 * last + 0x8000) >> 16;
  int channel = packing == TX_BAYER_TO_ALPHA_FIRST ? index - 1 : index;
  return channel == 0 ? first : channel == 1 ? green : channel == 2 ? last : (1u << 8 * bytes) - 1;
}
