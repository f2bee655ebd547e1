/* The word-parallel arithmetic of bit rotation, for the host and the device. */
#pragma once

#include "common/portable.h"

/* The bits of `ones` where the mask has a 1, and of `zeros` elsewhere. */
TX_INLINE uint32_t tx_select_bits(uint32_t mask, uint32_t ones, uint32_t zeros) {
#ifdef __CUDA_ARCH__
  /* The compiler would spend two instructions on a constant mask. */
  asm("lop3.b32 %0, %1, %0, %2, 0xca;" : "+r"(ones) : "r"(mask), "r"(zeros));
  return ones;
#else
  return (ones & mask) | (zeros & ~mask);
#endif
}

/* Swaps the squares of `size` bits that lie across the diagonal. `low` marks the left ones. */
TX_INLINE void tx_swap_squares(uint32_t words[8], int size, uint32_t low) {
  TX_UNROLL
  for (int pair = 0; pair < 4; pair++) {
    int i = pair + (pair & -size);
    uint32_t upper = words[i], lower = words[i + size];
    words[i] = tx_select_bits(low, upper, lower << size);
    words[i + size] = tx_select_bits(low, upper >> size, lower);
  }
}

/* Transposes four 8x8 bit matrices at once, one in each byte lane of the eight words: bit b of
 * word i trades places with bit i of word b. */
TX_INLINE void tx_transpose_bits(uint32_t words[8]) {
  tx_swap_squares(words, 4, 0x0f0f0f0f);
  tx_swap_squares(words, 2, 0x33333333);
  tx_swap_squares(words, 1, 0x55555555);
}
