/* A thread's scratch memory. Tiles and frames reuse the blocks, since fresh pages are slow. */
#pragma once

#include <stdlib.h>

#include "common/host-memory.h"

/* A turned tile, its filters, and the taps and sums of each. */
#define TX_MAX_SCRATCH_BLOCKS (2 + 2 * TX_MAX_PLANES)

/* Setting `n_taken` to 0 gives the blocks back. */
typedef struct TxCpuScratch {
  void *blocks[TX_MAX_SCRATCH_BLOCKS];
  size_t sizes[TX_MAX_SCRATCH_BLOCKS];
  int n_taken;
} TxCpuScratch;

/* That of the calling thread, whose end frees it. */
TxCpuScratch *tx_cpu_scratch_of_thread(void);

/* A block that lasts until the tile is done, aligned to a cache line. NULL on failure. */
static inline void *tx_cpu_scratch_take(TxCpuScratch *scratch, size_t size) {
  int i = scratch->n_taken++;
  if (size > scratch->sizes[i]) {
    free(scratch->blocks[i]);
    scratch->blocks[i] = tx_host_alloc(size, NULL);
    scratch->sizes[i] = scratch->blocks[i] ? size : 0;
  }
  return scratch->blocks[i];
}

/* Frees the blocks that are larger. */
void tx_cpu_scratch_trim(TxCpuScratch *scratch, size_t most_bytes);
