#include "kernels/sample/cpu/scratch.h"

void tx_cpu_scratch_trim(TxCpuScratch *scratch, size_t most_bytes) {
  for (int i = 0; i < TX_MAX_SCRATCH_BLOCKS; i++) {
    if (scratch->sizes[i] > most_bytes) {
      free(g_steal_pointer(&scratch->blocks[i]));
      scratch->sizes[i] = 0;
    }
  }
}

static void destroy(void *scratch) {
  tx_cpu_scratch_trim(scratch, 0);
  g_free(scratch);
}

TxCpuScratch *tx_cpu_scratch_of_thread(void) {
  static GPrivate own = G_PRIVATE_INIT(destroy);
  if (!g_private_get(&own))
    g_private_set(&own, g_new0(TxCpuScratch, 1));
  return g_private_get(&own);
}
