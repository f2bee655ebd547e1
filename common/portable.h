/* Lets one header compile as C11, C++ and CUDA, for the host and for the device. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* TX_OUTLINE is for long code that would bloat every kernel it is inlined into. */
#ifdef __CUDACC__
#define TX_INLINE static __host__ __device__ __forceinline__
#define TX_LARGE TX_INLINE
#define TX_OUTLINE inline __host__ __device__ __noinline__
#else
#define TX_INLINE static inline __attribute__((always_inline))
/* For a function that would only take long to compile if it were inlined. */
#define TX_LARGE static __attribute__((noinline, unused))
#define TX_OUTLINE static inline
#endif

/* For .cu and .cuh files. */
#define TX_DEVICE static __device__ __forceinline__

/* Before a loop with a constant count, whose arrays must stay in registers on a GPU. */
#ifdef __CUDA_ARCH__
#define TX_UNROLL _Pragma("unroll")
#else
#define TX_UNROLL
#endif

/* The same where a CPU's compiler must unroll it too, to vectorize a loop around it. */
#ifdef __CUDACC__
#define TX_UNROLL_FULLY TX_UNROLL
#elif defined __clang__
#define TX_UNROLL_FULLY _Pragma("clang loop unroll(full)")
#else
#define TX_UNROLL_FULLY _Pragma("GCC unroll 16")
#endif

/* Before a loop on the CPU of which no step reads what another writes. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* a sanitizer keeps it from vectorizing */
#define TX_INDEPENDENT_STEPS _Pragma("clang loop vectorize(assume_safety)")
#else
#define TX_INDEPENDENT_STEPS _Pragma("GCC ivdep")
#endif

TX_INLINE int tx_min(int a, int b) {
  return a < b ? a : b;
}

TX_INLINE int tx_max(int a, int b) {
  return a > b ? a : b;
}

TX_INLINE int tx_clamp(int value, int low, int high) {
  return tx_min(tx_max(value, low), high);
}

/* For a >= 0 and b > 0. */
TX_INLINE int tx_div_up(int a, int b) {
  return (a + b - 1) / b;
}

TX_INLINE float tx_float_from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

TX_INLINE uint32_t tx_bits_from_float(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
