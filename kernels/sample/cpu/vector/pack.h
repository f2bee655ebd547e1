/* From rounded codes to bytes in memory. */
#pragma once

#include "common/vector/vector.h"

/* How many samples of that many bytes store_codes() takes. */
TX_INLINE int count_packed(int bytes) {
  return bytes == 3 ? VEC_WORDS : VEC_BYTES / bytes;
}

/* Clamps the codes and stores them. They hold the slots of one vector of samples after the other's;
 * with three slots, the last is not used. */
TX_INLINE void store_codes(uint8_t *to, int bytes, const VecI32 codes[4]) {
  const LaneU8 pairs = {0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15};
  const LaneU8 triples = {0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11};
  const LaneU8 words = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
  VecU8 packed = vec_pack_to_u8(vec_pack_to_i16(codes[0], codes[1]),
                                vec_pack_to_i16(codes[2], codes[bytes == 3 ? 2 : 3]));
  if (bytes == 1)
    vec_store(to, vec_join_quarters(packed));
  else if (bytes == 2)
    vec_store(to, vec_join_halves(vec_reorder(packed, pairs)));
  else if (bytes == 3)
    vec_store_triples(to, vec_reorder(packed, triples));
  else
    vec_store(to, vec_reorder(packed, words));
}
