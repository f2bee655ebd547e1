/* TX_METHOD_DIRECT: planes that keep their format, nearest or linear. */
#define LANE_ROWS 2

#include "kernels/sample/cuda/direct/direct-run.cuh"
#include "kernels/sample/cuda/direct/patch-walk.cuh"
#include "kernels/sample/cuda/direct/walk.cuh"

TX_DEVICE void fill_run(const TxSampleJob &job, const Tile &tile, const Run &run) {
  const TxTarget &target = job.output.targets[tile.part];
  uint32_t words[TX_BATCH];
  TX_UNROLL
  for (uint32_t &word : words)
    word = job.item.sources[tile.part].border;
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH)
    store_words(target, target.step, run_from(run, done), words);
}

extern "C" __global__ void __launch_bounds__(TX_DIRECT_THREADS, 1024 / TX_DIRECT_THREADS)
    tx_direct_affine(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job.item);
  bool walkable = is_walkable(job, tile);

  __shared__ Extent extents[2];
  Reach reach = share_extents<TX_METHOD_DIRECT>(job.item, tile, extents);
  if (walkable && reach <= walkable_reach(job.item, tile)) {
    walk_tile(job, tile, reach, extents[0], extents[1]);
    return;
  }
  Run run = find_run<TX_DIRECT_THREADS>(job.item, tile);
  if (reach == Reach::OUTSIDE)
    fill_run(job, tile, run);
  else
    sample_run(job, tile, run, AffineLocator(job.item, tile, run));
}

extern "C" __global__ void __launch_bounds__(TX_DIRECT_THREADS,
                                             resident_blocks(TX_DIRECT_THREADS, 1024, 640))
    tx_direct_curved(TX_JOB_PARAMETER) {
  sample_curved_block(job);
}

extern "C" __global__ void
__launch_bounds__(TX_DIRECT_THREADS,
                  resident_blocks(TX_DIRECT_THREADS, TX_PATCHED_BLOCKS *TX_DIRECT_THREADS, 512))
    tx_direct_patched(TX_JOB_PARAMETER) {
  for_each_patch<PatchWindow>(
      job.item,
      [&](const Tile &tile, const TxPatch &patch) { return place_window(job.item, tile, patch); },
      [&](const Tile &tile, const TxPatch *patch, const PatchWindow &window) TX_INLINE_LAMBDA {
        Run run = find_run<TX_DIRECT_THREADS>(job.item, tile);
        if (window.pitch)
          walk_patch(job, tile.part, patch, window, run);
        else
          sample_curve(job, tile, patch, run);
      });
}
