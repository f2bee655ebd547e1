/* TX_METHOD_DIRECT for one thread's run, with no window. */
#pragma once

#include "kernels/sample/cuda/direct/curved-walk.cuh"
#include "kernels/sample/cuda/run-taps.cuh"
#include "kernels/sample/cuda/store.cuh"

template <TxPixelLayout layout, bool interior>
TX_DEVICE void blend_batch(const TxSource &source, const TxTaps (&taps)[TX_BATCH],
                           uint32_t (&words)[TX_BATCH]) {
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++)
    words[k] = blend<layout>(source, read_quad<layout, interior>(source, taps[k]), taps[k].x.weight,
                             taps[k].y.weight);
}

/* The positions are settled. */
template <bool interior>
TX_DEVICE void sample_positions(const TxSampleItem &item, int index,
                                const TxPosition (&positions)[TX_BATCH],
                                uint32_t (&words)[TX_BATCH]) {
  const TxSource &source = item.sources[index];
  TxTaps taps[TX_BATCH];
  find_taps<interior>(item, TX_METHOD_DIRECT, item.parts[index], source, positions, taps);
  TX_WITH_LAYOUT(source.layout, blend_batch<LAYOUT, interior>(source, taps, words))
}

/* For any positions. */
template <class Locator>
TX_DEVICE void sample_run(const TxSampleJob &job, const Tile &tile, const Run &run,
                          Locator locator) {
  const TxTarget &target = job.output.targets[tile.part];
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH) {
    TxPosition positions[TX_BATCH];
    uint32_t words[TX_BATCH];
    locator.next(positions);
    if (settle_batch(job.item, job.item.parts[tile.part], positions)) {
      sample_positions<true>(job.item, tile.part, positions, words);
    } else if (!all_nowhere(positions)) {
      sample_positions<false>(job.item, tile.part, positions, words);
    } else {
      TX_UNROLL
      for (uint32_t &word : words)
        word = job.item.sources[tile.part].border;
    }
    store_words(target, target.step, run_from(run, done), words);
  }
}

TX_DEVICE void sample_curve(const TxSampleJob &job, const Tile &tile, const TxPatch *patch,
                            Run run) {
  walk_curve(job, tile.part, patch, run);
  if (run.count > 0)
    sample_run(job, tile, run, CurvedLocator(job.item, tile, patch, run));
}

TX_DEVICE void sample_curved_block(const TxSampleJob &job) {
  Tile tile = find_tile(job.item);
  const TxPatch *patch = build_patch(job.item, tile);
  Run run = find_run<TX_DIRECT_THREADS>(job.item, tile);
  await_earlier_work();
  sample_curve(job, tile, patch, run);
}
