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

/* Transposes four 8x8 bit matrices at once, one in each byte lane of the eight words: bit b of
 * word i trades places with bit i of word b. Squares of 4, 2 and 1 bits cross the diagonal. */
TX_INLINE void tx_transpose_bits(uint32_t words[8]) {
  TX_UNROLL
  for (int size = 4; size > 0; size /= 2) {
    uint32_t low = size == 4 ? 0x0f0f0f0f : size == 2 ? 0x33333333 : 0x55555555;
    TX_UNROLL
    for (int i = 0; i < 8; i++) {
      if (i & size)
        continue;
      uint32_t upper = words[i], lower = words[i + size];
      words[i] = tx_select_bits(low, upper, lower << size);
      words[i + size] = tx_select_bits(low, upper >> size, lower);
    }
  }
}
