/* A row of finished words on its way to a target. */
#pragma once

#include "common/portable.h"

/* Stores the low `bytes` of n words, `step` apart. With those two as constants it becomes vectors.
 */
TX_INLINE void tx_narrow_words(const uint32_t *restrict words, uint8_t *restrict to, int step,
                               int bytes, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    uint16_t half = (uint16_t)words[i];
    if (bytes == 4)
      memcpy(to + i * step, &words[i], sizeof *words);
    else if (bytes == 2)
      memcpy(to + i * step, &half, sizeof half);
    for (int k = 0; bytes % 2 && k < bytes; k++)
      to[i * step + k] = (uint8_t)(words[i] >> 8 * k);
  }
}
