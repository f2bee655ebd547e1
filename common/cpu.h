/* Which instruction sets the CPU kernels may use, and how a kernel family picks its code.
 *
 * The build compiles some files once for each set (kernels/meson.build). Such a file defines
 * TX_CPU_OWN(name), its header says TX_CPU_DECLARE(type, name), and TX_CPU_CHOOSE(name) is the
 * address of the one to use. */
#pragma once

#include "config.h"

typedef enum TxCpuFlags {
  TX_CPU_AVX2 = 1 << 0,    /* with FMA */
  TX_CPU_AVX512 = 1 << 1,  /* F, BW, DQ and VL */
  TX_CPU_VBMI = 1 << 2,    /* AVX-512's byte permutes, with GFNI */
  TX_CPU_GATHERS = 1 << 3, /* AVX-512's gathers are faster than single loads */
  TX_CPU_NEON = 1 << 4,
} TxCpuFlags;

typedef struct TxCpuSet {
  const char *name; /* as in logs */
  unsigned flag;    /* that the processor must have; 0 for plain C */
  unsigned mask;    /* for tx_cpu_set_mask(), to allow this set and none after it */
} TxCpuSet;

/* Those of this build, from plain C to the best. */
extern const TxCpuSet tx_cpu_sets[];
extern const int tx_cpu_n_sets;

/* What the processor and the build offer, less what the mask takes away. */
unsigned tx_cpu_flags(void);

/* The name of the best set among those. */
const char *tx_cpu_name(void);

/* Restricts tx_cpu_flags() for the whole process: 0 forces plain C, ~0u allows everything.
 * Kernels look at the flags on every run. */
void tx_cpu_set_mask(unsigned mask);

/* The build defines both for a file that it compiles for a set. */
#ifndef TX_CPU_SET
#define TX_CPU_SET c
#define TX_VECTOR_BYTES 0
#endif

#define TX_CPU_JOIN(name, set) name##_##set
#define TX_CPU_NAME_IN(name, set) TX_CPU_JOIN(name, set)
#define TX_CPU_OWN(name) TX_CPU_NAME_IN(name, TX_CPU_SET)

#define TX_CPU_DECLARE(type, name)                                                                 \
  extern type name##_c, name##_avx2, name##_avx512, name##_vbmi, name##_neon

/* The second is for the few files that are compiled for VBMI too. */
#if TX_HAVE_AVX2
#define TX_CPU_CHOOSE(name)                                                                        \
  (tx_cpu_flags() & TX_CPU_AVX512 ? &name##_avx512                                                 \
   : tx_cpu_flags() & TX_CPU_AVX2 ? &name##_avx2                                                   \
                                  : &name##_c)
#define TX_CPU_CHOOSE_WITH_VBMI(name)                                                              \
  (tx_cpu_flags() & TX_CPU_VBMI ? &name##_vbmi : TX_CPU_CHOOSE(name))
#elif TX_HAVE_NEON
#define TX_CPU_CHOOSE(name) (tx_cpu_flags() & TX_CPU_NEON ? &name##_neon : &name##_c)
#define TX_CPU_CHOOSE_WITH_VBMI TX_CPU_CHOOSE
#else
#define TX_CPU_CHOOSE(name) (&name##_c)
#define TX_CPU_CHOOSE_WITH_VBMI TX_CPU_CHOOSE
#endif
