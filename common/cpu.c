#include "common/cpu.h"

#include <stdatomic.h>

#if TX_HAVE_AVX2
#include <cpuid.h>
#endif

const TxCpuSet tx_cpu_sets[] = {
    {"c", 0, 0},
#if TX_HAVE_AVX2
    {"avx2", TX_CPU_AVX2, TX_CPU_AVX2},
    {"avx512", TX_CPU_AVX512, TX_CPU_AVX2 | TX_CPU_AVX512},
    {"avx512-vbmi", TX_CPU_VBMI, ~0u},
#elif TX_HAVE_NEON
    {"neon", TX_CPU_NEON, ~0u},
#endif
};
const int tx_cpu_n_sets = sizeof tx_cpu_sets / sizeof *tx_cpu_sets;

static unsigned offered;
static atomic_uint allowed = ~0u;

#if TX_HAVE_AVX2
/* Gathers are slow on AMD's processors, and on those of Intel's that have the microcode against
 * Gather Data Sampling. Intel's with AVX512-FP16 need none. */
static int has_fast_gathers(void) {
  const unsigned fp16 = 1u << 23;
  unsigned a, b, c, d;
  return __builtin_cpu_is("intel") && __get_cpuid_count(7, 0, &a, &b, &c, &d) && d & fp16;
}

static unsigned find_flags(void) {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return 0;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
    return TX_CPU_AVX2;
  if (!__builtin_cpu_supports("avx512vbmi") || !__builtin_cpu_supports("gfni"))
    return TX_CPU_AVX2 | TX_CPU_AVX512;
  return TX_CPU_AVX2 | TX_CPU_AVX512 | TX_CPU_VBMI | (has_fast_gathers() ? TX_CPU_GATHERS : 0);
}
#else
static unsigned find_flags(void) {
  return TX_HAVE_NEON ? TX_CPU_NEON : 0; /* every 64-bit Arm processor has it */
}
#endif

/* Only once, since a virtual machine takes microseconds to answer. */
__attribute__((constructor)) static void ask_processor(void) {
  offered = find_flags();
}

unsigned tx_cpu_flags(void) {
  return offered & atomic_load_explicit(&allowed, memory_order_relaxed);
}

const char *tx_cpu_name(void) {
  int best = tx_cpu_n_sets - 1;
  while (tx_cpu_sets[best].flag & ~tx_cpu_flags())
    best--;
  return tx_cpu_sets[best].name;
}

void tx_cpu_set_mask(unsigned mask) {
  atomic_store(&allowed, mask);
}
