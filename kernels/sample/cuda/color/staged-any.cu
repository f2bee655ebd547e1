/* Any items, with colour stages or without, by their definition: alone, in layers or in a tensor.
 */
#define TX_PANORAMA_KERNELS
#define TX_TENSOR_KERNELS

#include "kernels/sample/cuda/layers.cuh"
#include "kernels/sample/cuda/tensor/any.cuh"
#include "kernels/sample/math/staged.h"

/* One copy serves the three kernels. */
static __device__ __noinline__ TxSlots staged_slots(const TxSampleItem *item, int store,
                                                    const TxPatch *patch, int x, int y) {
  return tx_staged_slots(item, store, patch, x, y);
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 2) tx_staged_any(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job.item);
  Run run = find_run(job.item, tile);
  const TxPatch *patch = build_patch(job.item, tile);
  const TxStore *store = &job.output.stores[tile.part];
#pragma unroll 1
  for (int y = run.y; y < run.y + run.count; y++) {
    TxSlots slots = staged_slots(&job.item, tile.part, patch, run.x, y);
    tx_output_write(store, &job.output.targets[store->first_target], &slots, run.x, y);
  }
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 2)
    tx_staged_layers(TX_BATCH_PARAMETER) {
  make_bin<staged_slots>(batch);
}

extern "C" __global__ void __launch_bounds__(TX_ANY_THREADS, 2)
    tx_staged_tensor(TX_BATCH_PARAMETER) {
  make_tensor_tile<staged_slots, sizeof(TxSampleItem)>(batch);
}
