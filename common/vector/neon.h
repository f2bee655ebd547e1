/* vector.h for the NEON of 64-bit Arm, whose vectors are one lane. */
#pragma once

#include <arm_neon.h>

#define VEC_NARROWER(name) name##_c

/* An intrinsic on vectors of `neon_type`. */
#define VEC_BINARY(type, operation, neon_type, a, b)                                               \
  ((type)operation((neon_type)(a), (neon_type)(b)))

TX_INLINE VecU8 vec_from_lanes(const LaneU8 lanes[VEC_LANES]) {
  return lanes[0];
}

TX_INLINE VecU8 vec_all_lanes(LaneU8 lane) {
  return lane;
}

TX_INLINE LaneU8 vec_lane(VecU8 value, int lane) {
  return value;
}

TX_INLINE VecU8 vec_shuffle(VecU8 value, VecU8 indexes) {
  return VEC_BINARY(VecU8, vqtbl1q_u8, uint8x16_t, value, indexes);
}

TX_INLINE VecU32 load_first_word(const uint8_t *from) {
  uint32_t word;
  memcpy(&word, from, sizeof word);
  return (VecU32)vdupq_n_u32(word);
}

TX_INLINE VecI32 vec_load_widened(const uint8_t *from) {
  return (VecI32)vec_shuffle((VecU8)load_first_word(from),
                             (VecU8)((VecU32){0, 1, 2, 3} | 0xffffff00u));
}

TX_INLINE VecU8 vec_load_pixels(const uint8_t *from, int bytes) {
  if (bytes == 4)
    return vec_load(from);
  VecU32 words = (VecU32)vcombine_u8(vld1_u8(from), vdup_n_u8(0));
  if (bytes == 3)
    words[2] = load_first_word(from + 8)[0];
  return (VecU8)words;
}

TX_INLINE VecU32 vec_pixel_starts(int bytes) {
  return (VecU32){0, 1, 2, 3} * (uint32_t)bytes;
}

TX_INLINE void vec_store_narrowed(void *to, VecU32 value) {
  vst1_u8(to, (uint8x8_t)vmovn_u32((uint32x4_t)value));
}

TX_INLINE void vec_store_triples(uint8_t *to, VecU8 lanes) {
  const uint32_t last = ((VecU32)lanes)[2];
  vst1_u8(to, vget_low_u8((uint8x16_t)lanes));
  memcpy(to + 8, &last, sizeof last);
}

TX_INLINE VecU8 vec_zip_low(VecU8 a, VecU8 b, int bytes) {
  return bytes == 1   ? VEC_BINARY(VecU8, vzip1q_u8, uint8x16_t, a, b)
         : bytes == 2 ? VEC_BINARY(VecU8, vzip1q_u16, uint16x8_t, a, b)
         : bytes == 4 ? VEC_BINARY(VecU8, vzip1q_u32, uint32x4_t, a, b)
                      : VEC_BINARY(VecU8, vzip1q_u64, uint64x2_t, a, b);
}

TX_INLINE VecU8 vec_zip_high(VecU8 a, VecU8 b, int bytes) {
  return bytes == 1   ? VEC_BINARY(VecU8, vzip2q_u8, uint8x16_t, a, b)
         : bytes == 2 ? VEC_BINARY(VecU8, vzip2q_u16, uint16x8_t, a, b)
         : bytes == 4 ? VEC_BINARY(VecU8, vzip2q_u32, uint32x4_t, a, b)
                      : VEC_BINARY(VecU8, vzip2q_u64, uint64x2_t, a, b);
}

TX_INLINE VecU8 vec_unzip_words(VecU8 a, VecU8 b, bool odd) {
  return odd ? VEC_BINARY(VecU8, vuzp2q_u32, uint32x4_t, a, b)
             : VEC_BINARY(VecU8, vuzp1q_u32, uint32x4_t, a, b);
}

TX_INLINE VecU8 vec_pack_to_u8(VecU16 a, VecU16 b) {
  return (VecU8)vqmovun_high_s16(vqmovun_s16((int16x8_t)a), (int16x8_t)b);
}

TX_INLINE VecU16 vec_pack_to_i16(VecI32 a, VecI32 b) {
  return (VecU16)vqmovn_high_s32(vqmovn_s32((int32x4_t)a), (int32x4_t)b);
}

TX_INLINE VecU16 vec_pack_to_u16(VecI32 a, VecI32 b) {
  return (VecU16)vqmovun_high_s32(vqmovun_s32((int32x4_t)a), (int32x4_t)b);
}

TX_INLINE VecU8 vec_reverse_lanes(VecU8 lanes) {
  return lanes;
}

TX_INLINE VecU8 vec_join_halves(VecU8 lanes) {
  return lanes;
}

TX_INLINE VecU8 vec_join_quarters(VecU8 lanes) {
  return lanes;
}

TX_INLINE VecU16 vec_weigh_byte_pairs(VecU8 values, VecU8 weights) {
  const uint8x16_t a = (uint8x16_t)values, b = (uint8x16_t)weights;
  return (VecU16)vpaddq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b));
}

TX_INLINE VecU32 vec_weigh_half_pairs(VecU16 values, VecU16 weights) {
  return (VecU32)vpaddlq_u16((uint16x8_t)(values * weights));
}

TX_INLINE VecU16 vec_blend_byte_pairs(VecU8 values, VecU8 weights) {
  return vec_weigh_byte_pairs(values, weights) + 128;
}

TX_INLINE VecU16 vec_rise_of_pairs(VecU8 pairs) {
  return ((VecU16)pairs >> 8) - ((VecU16)pairs & 0xff);
}

TX_INLINE VecU8 vec_mean_up(VecU8 a, VecU8 b) {
  return VEC_BINARY(VecU8, vrhaddq_u8, uint8x16_t, a, b);
}

TX_INLINE VecU16 vec_multiply_high(VecU16 a, VecU16 b) {
  const uint16x8_t x = (uint16x8_t)a, y = (uint16x8_t)b;
  return VEC_BINARY(VecU16, vuzp2q_u16, uint16x8_t, vmull_u16(vget_low_u16(x), vget_low_u16(y)),
                    vmull_high_u16(x, y));
}

TX_INLINE VecU16 vec_min_u16(VecU16 a, VecU16 b) {
  return VEC_BINARY(VecU16, vminq_u16, uint16x8_t, a, b);
}

TX_INLINE VecI32 vec_min_i32(VecI32 a, VecI32 b) {
  return VEC_BINARY(VecI32, vminq_s32, int32x4_t, a, b);
}

TX_INLINE VecU16 vec_subtract_if_less(VecU16 value, VecU16 amount, VecU16 a, VecU16 b) {
  return value - ((VecU16)(a < b) & amount);
}

TX_INLINE VecI32 vec_select_if_equal(VecF32 a, VecF32 b, VecI32 same, VecI32 other) {
  return (VecI32)vbslq_s32((uint32x4_t)(a == b), (int32x4_t)same, (int32x4_t)other);
}

TX_INLINE VecF32 vec_min(VecF32 a, VecF32 b) {
  return VEC_BINARY(VecF32, vminnmq_f32, float32x4_t, a, b);
}

TX_INLINE VecF32 vec_max(VecF32 a, VecF32 b) {
  return VEC_BINARY(VecF32, vmaxnmq_f32, float32x4_t, a, b);
}

TX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 addend) {
  return (VecF32)vfmaq_f32((float32x4_t)addend, (float32x4_t)a, (float32x4_t)b);
}

TX_INLINE VecI32 vec_round(VecF32 value) {
  return (VecI32)vcvtnq_s32_f32((float32x4_t)value);
}
