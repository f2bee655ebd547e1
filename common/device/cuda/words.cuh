/* Pieces of a row, as little-endian words that a thread keeps in registers. */
#pragma once

#include "common/portable.h"

/* Sample `index` of those of `Bytes` bytes each that the words hold. */
template <int Bytes> TX_DEVICE uint32_t sample_of(const uint32_t *words, int index) {
  uint32_t word = words[index * Bytes / 4];
  if constexpr (Bytes == 1)
    return __byte_perm(word, 0, 0x4440 + index % 4);
  else if constexpr (Bytes == 2)
    return index % 2 ? word >> 16 : word & 0xffff;
  else
    return word;
}

/* One word of samples that each fit in `Bytes` bytes. */
template <int Bytes> TX_DEVICE uint32_t join_samples(const uint32_t *samples) {
  if constexpr (Bytes == 1)
    return __byte_perm(samples[0] + (samples[1] << 8), samples[2] + (samples[3] << 8), 0x5410);
  else if constexpr (Bytes == 2)
    return samples[0] + (samples[1] << 16);
  else
    return samples[0];
}

/* The most words that one access can move, of N in a row. */
template <int N> constexpr int WORDS_AT_ONCE = N % 4 == 0 ? 4 : N % 2 == 0 ? 2 : 1;

/* For an address that is a multiple of 4 * WORDS_AT_ONCE<N>, and data that this launch will not
 * read again. */
template <int N> TX_DEVICE void stream_words(uint8_t *to, const uint32_t (&words)[N]) {
  TX_UNROLL
  for (int i = 0; i < N; i += WORDS_AT_ONCE<N>) {
    if constexpr (WORDS_AT_ONCE<N> == 4)
      __stcs((uint4 *)(to + 4 * i), make_uint4(words[i], words[i + 1], words[i + 2], words[i + 3]));
    else if constexpr (WORDS_AT_ONCE<N> == 2)
      __stcs((uint2 *)(to + 4 * i), make_uint2(words[i], words[i + 1]));
    else
      __stcs((uint32_t *)(to + 4 * i), words[i]);
  }
}
