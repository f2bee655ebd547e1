/* How pixels lie in memory. Every layout fits one little-endian 32-bit word. */
#pragma once

#include <math.h>
#include <string.h>

#include "common/portable.h"

typedef enum TxPixelLayout {
  TX_LAYOUT_8X1,
  TX_LAYOUT_8X2,
  TX_LAYOUT_8X3,
  TX_LAYOUT_8X4,
  TX_LAYOUT_16X1,
  TX_LAYOUT_16X2,
  TX_LAYOUT_10X3_2,
  TX_N_LAYOUTS
} TxPixelLayout;

/* One case of a switch that turns a variable into a constant. */
#define TX_CONSTANT_CASE(label, definition, ...)                                                   \
  label : {                                                                                        \
    const definition;                                                                              \
    __VA_ARGS__;                                                                                   \
  } break;

/* Runs a statement with LAYOUT as a compile-time constant equal to `layout`, so that the inline
 * functions it calls shrink to that layout's code. */
#define TX_WITH_LAYOUT(layout, ...)                                                                \
  switch (layout) {                                                                                \
    TX_LAYOUT_CASE(case TX_LAYOUT_8X1, TX_LAYOUT_8X1, __VA_ARGS__)                                 \
    TX_LAYOUT_CASE(case TX_LAYOUT_8X2, TX_LAYOUT_8X2, __VA_ARGS__)                                 \
    TX_LAYOUT_CASE(case TX_LAYOUT_8X3, TX_LAYOUT_8X3, __VA_ARGS__)                                 \
    TX_LAYOUT_CASE(case TX_LAYOUT_8X4, TX_LAYOUT_8X4, __VA_ARGS__)                                 \
    TX_LAYOUT_CASE(case TX_LAYOUT_16X1, TX_LAYOUT_16X1, __VA_ARGS__)                               \
    TX_LAYOUT_CASE(case TX_LAYOUT_16X2, TX_LAYOUT_16X2, __VA_ARGS__)                               \
    TX_LAYOUT_CASE(default, TX_LAYOUT_10X3_2, __VA_ARGS__)                                         \
  }
#define TX_LAYOUT_CASE(label, value, ...)                                                          \
  TX_CONSTANT_CASE(label, TxPixelLayout LAYOUT = value, __VA_ARGS__)

/* Runs a statement with BYTES as a compile-time constant equal to `bytes`, which is 1 to 4. */
#define TX_WITH_BYTES(bytes, ...)                                                                  \
  switch (bytes) {                                                                                 \
    TX_BYTES_CASE(case 1, 1, __VA_ARGS__)                                                          \
    TX_BYTES_CASE(case 2, 2, __VA_ARGS__)                                                          \
    TX_BYTES_CASE(case 3, 3, __VA_ARGS__)                                                          \
    TX_BYTES_CASE(default, 4, __VA_ARGS__)                                                         \
  }
#define TX_BYTES_CASE(label, value, ...) TX_CONSTANT_CASE(label, int BYTES = value, __VA_ARGS__)

TX_INLINE bool tx_pixel_is_8bit(TxPixelLayout layout) {
  return layout <= TX_LAYOUT_8X4;
}

TX_INLINE bool tx_pixel_is_16bit(TxPixelLayout layout) {
  return layout == TX_LAYOUT_16X1 || layout == TX_LAYOUT_16X2;
}

TX_INLINE int tx_pixel_bytes(TxPixelLayout layout) {
  return tx_pixel_is_8bit(layout) ? (int)layout + 1 : layout == TX_LAYOUT_16X1 ? 2 : 4;
}

TX_INLINE int tx_pixel_channels(TxPixelLayout layout) {
  return tx_pixel_bytes(layout) / (tx_pixel_is_16bit(layout) ? 2 : 1);
}

/* From one channel to the next. */
TX_INLINE int tx_pixel_channel_bits(TxPixelLayout layout) {
  return tx_pixel_is_8bit(layout) ? 8 : tx_pixel_is_16bit(layout) ? 16 : 10;
}

/* A byte's place in a plane. On a GPU 32 bits are enough, and take half the instructions. */
#ifdef __CUDA_ARCH__
typedef uint32_t TxOffset;
#else
typedef size_t TxOffset;
#endif

TX_INLINE uint32_t tx_load_word(const uint8_t *at, int bytes) {
#ifdef __CUDA_ARCH__
  if (bytes == 3)
    return __ldg(at) | __ldg(at + 1) << 8 | __ldg(at + 2) << 16;
  return bytes == 1   ? __ldg(at)
         : bytes == 2 ? __ldg((const uint16_t *)at)
                      : __ldg((const uint32_t *)at);
#else
  if (bytes == 3)
    return at[0] | at[1] << 8 | at[2] << 16;
  uint32_t word = 0;
  memcpy(&word, at, (size_t)bytes);
  return word;
#endif
}

TX_INLINE void tx_store_word(uint8_t *at, int bytes, uint32_t word) {
#ifdef __CUDA_ARCH__
#ifndef TX_STORES_TO_SHARED /* a kernel may define it */
  __builtin_assume(__isGlobal(at));
#endif
  if (bytes == 4) {
    *(uint32_t *)at = word;
  } else if (bytes == 2) {
    *(uint16_t *)at = (uint16_t)word;
  } else {
    for (int i = 0; i < bytes; i++)
      at[i] = (uint8_t)(word >> 8 * i);
  }
#else
  memcpy(at, &word, (size_t)bytes);
#endif
}

/* From 2^23 to 2^24 a float's mantissa counts whole numbers. That converts and rounds without the
 * GPU's slow conversion unit. */
#define TX_INTEGER_BIAS 8388608.0f
#define TX_INTEGER_BIAS_BITS 0x4b000000u

TX_INLINE uint32_t tx_channel(TxPixelLayout layout, uint32_t word, int channel) {
  int bits = tx_pixel_channel_bits(layout);
  return word >> bits * channel & ((1u << bits) - 1);
}

/* A channel's value plus TX_INTEGER_BIAS. */
TX_INLINE float tx_biased_channel(TxPixelLayout layout, uint32_t word, int channel) {
#ifdef __CUDA_ARCH__
  if (tx_pixel_is_8bit(layout))
    return __uint_as_float(__byte_perm(word, TX_INTEGER_BIAS_BITS, 0x7440 + channel));
  if (tx_pixel_is_16bit(layout))
    return __uint_as_float(__byte_perm(word, TX_INTEGER_BIAS_BITS, 0x7410 + 0x22 * channel));
#endif
  return tx_float_from_bits(TX_INTEGER_BIAS_BITS | tx_channel(layout, word, channel));
}

TX_INLINE float tx_channel_value(TxPixelLayout layout, uint32_t word, int channel) {
  return tx_biased_channel(layout, word, channel) - TX_INTEGER_BIAS;
}

/* value / 2^shift to the nearest whole number, ties to even, for a result below 2^16. */
TX_INLINE uint32_t tx_round_code(float value, int shift) {
  float bias = tx_float_from_bits(TX_INTEGER_BIAS_BITS + ((uint32_t)shift << 23));
  return tx_bits_from_float(value + bias) & 0xffff;
}
