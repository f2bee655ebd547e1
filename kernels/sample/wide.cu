/* TX_METHOD_WIDE: each thread gathers the taps of its own samples. */
#include "kernels/sample/gather.h"
#include "kernels/sample/tile.cuh"

/* `unwidened` as in tx_gather(). */
template <TxFilter unwidened> TX_DEVICE void gather_tile(const TxSampleJob &job) {
  Tile tile = find_tile(job);
  if (tile.width <= 0)
    return;
  const TxPart *part = &job.parts[tile.part];
  const TxPatch *patch = build_patch(job, tile);
  Run run = find_run(job, tile);
#pragma unroll 1
  for (int i = 0, y = run.y; i < run.count; i++, y += LANE_ROWS) {
    TxPosition at = tx_is_curved(&job) ? tx_locate(&job, part, patch, run.x, y, 0, 0)
                                       : tx_affine_position(part, run.x, y);
    TxSlots slots = tx_gather(&job, tile.part, patch, unwidened, run.x, y, at);
    tx_mix_store(&job, &job.mixes[tile.part], &slots, run.x, y);
  }
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 768 / TX_TILE_THREADS)
    tx_wide_cubic(TX_JOB_PARAMETER) {
  gather_tile<TX_FILTER_CUBIC>(job);
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 768 / TX_TILE_THREADS)
    tx_wide_lanczos(TX_JOB_PARAMETER) {
  gather_tile<TX_FILTER_LANCZOS>(job);
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 768 / TX_TILE_THREADS)
    tx_wide_antialias(TX_JOB_PARAMETER) {
  gather_tile<TX_FILTER_NEAREST>(job);
}
