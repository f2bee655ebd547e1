/* The arithmetic of a TxMixer, for a vector of samples. `usual` is the mixer's own, as a constant.
 */
#pragma once

#include "common/vector/vector.h"
#include "kernels/sample/cpu/repack/program.h"

typedef struct Gains {
  VecF32 gain[3][TX_REPACK_TERMS], bias[3];
} Gains;

TX_INLINE void load_gains(Gains *gains, const TxMixer *mixer, int n_terms, int n_slots) {
  for (int k = 0; k < n_slots; k++) {
    gains->bias[k] = vec_all_floats(mixer->bias[k]);
    for (int t = 0; t < n_terms; t++)
      gains->gain[k][t] = vec_all_floats(mixer->gain[k][t]);
  }
}

/* The slots of a vector of samples, rounded but not clamped. */
typedef struct Codes {
  VecI32 of[3];
} Codes;

/* Rounds to 16 bits as tx_quantize() does. The 16 bits above, an exponent, clamp to 255. */
TX_INLINE VecI32 beside_opaque(VecF32 slot) {
  return (VecI32)(slot + 1.5f * TX_INTEGER_BIAS);
}

TX_INLINE Codes mix_values(const Gains *gains, const VecF32 *values, int n_terms, int n_slots,
                           bool usual) {
  Codes codes = {0};
  for (int k = 0; k < n_slots; k++) {
    VecF32 slot = gains->bias[k];
    for (int t = 0; t < n_terms; t++)
      if (!usual || !((k == 0 && t == 1) || (k == 2 && t == 2)))
        slot = vec_fma(gains->gain[k][t], values[t], slot);
    codes.of[k] = usual && k == 2 ? beside_opaque(slot) : vec_round(slot);
  }
  return codes;
}

/* How three slots and a constant become pixels of four bytes. */
typedef struct PixelOrder {
  VecI32 constant;
  VecU8 bytes;
} PixelOrder;

TX_INLINE PixelOrder find_pixel_order(const TxMixer *mixer, bool usual) {
  const int spare = 0 + 1 + 2 + 3 - mixer->place[0] - mixer->place[1] - mixer->place[2];
  const uint32_t step = usual ? 2 : 1; /* of the last slot and the constant, once packed */
  const uint32_t first =
      4 << 8 * mixer->place[1] | 8 << 8 * mixer->place[2] | (usual ? 9 : 12) << 8 * spare;
  const uint32_t next = 1 << 8 * mixer->place[0] | 1 << 8 * mixer->place[1] |
                        step << 8 * mixer->place[2] | step << 8 * spare;
  return (PixelOrder){(VecI32)vec_all_words(mixer->constant >> 8 * spare),
                      vec_all_lanes((LaneU8)((LaneU32){0, 1, 2, 3} * next + first))};
}

TX_INLINE VecU8 pack_pixels(Codes codes, PixelOrder order, bool usual) {
  VecU16 last = usual ? (VecU16)codes.of[2] : vec_pack_to_i16(codes.of[2], order.constant);
  return vec_shuffle(vec_pack_to_u8(vec_pack_to_i16(codes.of[0], codes.of[1]), last), order.bytes);
}
