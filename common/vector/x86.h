/* What AVX2 and AVX-512 define alike of vector.h. The includer says how intrinsics are named (MM)
 * and what their integers are (Raw). */
#pragma once

#define VEC_BINARY(type, operation, a, b) ((type)MM(operation)((Raw)(a), (Raw)(b)))

TX_INLINE VecU8 vec_shuffle(VecU8 value, VecU8 indexes) {
  return VEC_BINARY(VecU8, shuffle_epi8, value, indexes);
}

TX_INLINE VecU8 vec_zip_low(VecU8 a, VecU8 b, int bytes) {
  return bytes == 1   ? VEC_BINARY(VecU8, unpacklo_epi8, a, b)
         : bytes == 2 ? VEC_BINARY(VecU8, unpacklo_epi16, a, b)
         : bytes == 4 ? VEC_BINARY(VecU8, unpacklo_epi32, a, b)
                      : VEC_BINARY(VecU8, unpacklo_epi64, a, b);
}

TX_INLINE VecU8 vec_zip_high(VecU8 a, VecU8 b, int bytes) {
  return bytes == 1   ? VEC_BINARY(VecU8, unpackhi_epi8, a, b)
         : bytes == 2 ? VEC_BINARY(VecU8, unpackhi_epi16, a, b)
         : bytes == 4 ? VEC_BINARY(VecU8, unpackhi_epi32, a, b)
                      : VEC_BINARY(VecU8, unpackhi_epi64, a, b);
}

TX_INLINE VecU8 vec_unzip_words(VecU8 a, VecU8 b, bool odd) {
  return (VecU8)(odd ? MM(shuffle_ps)((VecF32)a, (VecF32)b, _MM_SHUFFLE(3, 1, 3, 1))
                     : MM(shuffle_ps)((VecF32)a, (VecF32)b, _MM_SHUFFLE(2, 0, 2, 0)));
}

TX_INLINE VecU8 vec_pack_to_u8(VecU16 a, VecU16 b) {
  return VEC_BINARY(VecU8, packus_epi16, a, b);
}

TX_INLINE VecU16 vec_pack_to_i16(VecI32 a, VecI32 b) {
  return VEC_BINARY(VecU16, packs_epi32, a, b);
}

TX_INLINE VecU16 vec_pack_to_u16(VecI32 a, VecI32 b) {
  return VEC_BINARY(VecU16, packus_epi32, a, b);
}

TX_INLINE VecU16 vec_weigh_byte_pairs(VecU8 values, VecU8 weights) {
  return VEC_BINARY(VecU16, maddubs_epi16, values, weights);
}

TX_INLINE VecU32 vec_weigh_half_pairs(VecU16 values, VecU16 weights) {
  return VEC_BINARY(VecU32, madd_epi16, values, weights);
}

/* One factor must be signed, so the values are lowered by 128. */
TX_INLINE VecU16 vec_blend_byte_pairs(VecU8 values, VecU8 weights) {
  return VEC_BINARY(VecU16, maddubs_epi16, weights, values ^ 128) + (128 * 256 + 128);
}

TX_INLINE VecU16 vec_rise_of_pairs(VecU8 pairs) {
  return VEC_BINARY(VecU16, maddubs_epi16, pairs, MM(set1_epi16)(0x01ff)); /* -1 and 1 */
}

TX_INLINE VecU8 vec_mean_up(VecU8 a, VecU8 b) {
  return VEC_BINARY(VecU8, avg_epu8, a, b);
}

TX_INLINE VecU16 vec_multiply_high(VecU16 a, VecU16 b) {
  return VEC_BINARY(VecU16, mulhi_epu16, a, b);
}

TX_INLINE VecU16 vec_min_u16(VecU16 a, VecU16 b) {
  return VEC_BINARY(VecU16, min_epu16, a, b);
}

TX_INLINE VecI32 vec_min_i32(VecI32 a, VecI32 b) {
  return VEC_BINARY(VecI32, min_epi32, a, b);
}

TX_INLINE VecF32 vec_min(VecF32 a, VecF32 b) {
  return MM(min_ps)(a, b);
}

TX_INLINE VecF32 vec_max(VecF32 a, VecF32 b) {
  return MM(max_ps)(a, b);
}

TX_INLINE VecF32 vec_fma(VecF32 a, VecF32 b, VecF32 addend) {
  return MM(fmadd_ps)(a, b, addend);
}

TX_INLINE VecI32 vec_round(VecF32 value) {
  return (VecI32)MM(cvtps_epi32)(value);
}
