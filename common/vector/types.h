/* The vectors of the instruction set that a file is compiled for. C's operators work on them, with
 * a scalar on one side too, and a cast keeps their bits. */
#pragma once

#include <string.h>

#include "common/cpu.h"
#include "common/portable.h"

#define VEC_BYTES TX_VECTOR_BYTES
#define VEC_WORDS (VEC_BYTES / 4) /* or floats */

/* Shuffles, zips and packs work in each lane apart. */
#define LANE_BYTES 16
#define VEC_LANES (VEC_BYTES / LANE_BYTES)

typedef uint8_t VecU8 __attribute__((vector_size(VEC_BYTES)));
typedef uint16_t VecU16 __attribute__((vector_size(VEC_BYTES)));
typedef uint32_t VecU32 __attribute__((vector_size(VEC_BYTES)));
typedef int32_t VecI32 __attribute__((vector_size(VEC_BYTES)));
typedef float VecF32 __attribute__((vector_size(VEC_BYTES)));

typedef uint8_t LaneU8 __attribute__((vector_size(LANE_BYTES)));
typedef uint16_t LaneU16 __attribute__((vector_size(LANE_BYTES)));
typedef uint32_t LaneU32 __attribute__((vector_size(LANE_BYTES)));
typedef double LaneF64 __attribute__((vector_size(LANE_BYTES)));

/* Loads and stores take any alignment. */
typedef VecU8 __attribute__((aligned(1), may_alias)) UnalignedVec;
typedef LaneU8 __attribute__((aligned(1), may_alias)) UnalignedLane;

TX_INLINE VecU8 vec_load(const void *from) {
  return *(const UnalignedVec *)from;
}

TX_INLINE void vec_store(void *to, VecU8 value) {
  *(UnalignedVec *)to = value;
}

TX_INLINE VecF32 vec_load_floats(const float *from) {
  return (VecF32)vec_load(from);
}

TX_INLINE void vec_store_floats(float *to, VecF32 value) {
  vec_store(to, (VecU8)value);
}

TX_INLINE LaneU8 lane_load(const void *from) {
  return *(const UnalignedLane *)from;
}

TX_INLINE void lane_store(void *to, LaneU8 value) {
  *(UnalignedLane *)to = value;
}

TX_INLINE VecU32 vec_all_words(uint32_t value) {
  return (VecU32){0} + value;
}

TX_INLINE VecF32 vec_all_floats(float value) {
  return value - (VecF32){0}; /* a sum would lose the sign of a zero */
}

TX_INLINE VecF32 vec_to_floats(VecI32 value) {
  return __builtin_convertvector(value, VecF32);
}

TX_INLINE VecI32 vec_truncate(VecF32 value) {
  return __builtin_convertvector(value, VecI32);
}
