/* TX_METHOD_CONVERT for one thread's run, from any format and at any positions. */
#pragma once

#include "kernels/sample/cuda/run-taps.cuh"
#include "kernels/sample/cuda/store.cuh"

template <TxPixelLayout layout, bool interior>
TX_DEVICE void add_quads(const TxMix &mix, const TxSource &source, const TxTaps (&taps)[TX_BATCH],
                         TxSlots (&slots)[TX_BATCH]) {
  TxQuad quads[TX_BATCH];
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++)
    quads[k] = read_quad<layout, interior>(source, taps[k]);
  mix_batch<layout>(mix, source, slots, [&](int k, int channel) {
    return tx_blend_channel(layout, quads[k], channel, tx_weight_value(taps[k].x.weight),
                            tx_weight_value(taps[k].y.weight));
  });
}

/* The positions are settled. */
template <bool interior>
TX_DEVICE void add_sources(const TxSampleItem &item, const TxPart &part, const TxMix &mix,
                           const TxPosition (&positions)[TX_BATCH], TxSlots (&slots)[TX_BATCH]) {
#pragma unroll 1
  for (int s = 0; s < item.n_sources; s++) {
    if (!tx_mixes_source(&mix, s))
      continue;
    const TxSource &source = item.sources[s];
    TxTaps taps[TX_BATCH];
    find_taps<interior>(item, TX_METHOD_CONVERT, part, source, positions, taps);
    TX_WITH_LAYOUT(source.layout, add_quads<LAYOUT, interior>(mix, source, taps, slots))
    TX_UNROLL
    for (int k = 0; k < TX_BATCH && !interior; k++)
      tx_mix_add_miss(&slots[k], &mix, s, tx_pair_miss(taps[k].x), tx_pair_miss(taps[k].y));
  }
}

template <class Locator, class Finish = Unstaged>
TX_DEVICE void convert_run(const TxSampleJob &job, const Tile &tile, const Run &run,
                           Locator locator, Finish finish = {}) {
  const TxPart &part = job.item.parts[tile.part];
  const TxMix &mix = job.item.mixes[tile.part];
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH) {
    TxPosition positions[TX_BATCH];
    TxSlots slots[TX_BATCH];
    locator.next(positions);
    TX_UNROLL
    for (TxSlots &each : slots)
      each = tx_slots(mix.bias);
    if (settle_batch(job.item, part, positions)) {
      add_sources<true>(job.item, part, mix, positions, slots);
      finish(tile.part, slots);
    } else {
      if (!all_nowhere(positions))
        add_sources<false>(job.item, part, mix, positions, slots);
      finish(tile.part, slots);
      TX_UNROLL
      for (int k = 0; k < TX_BATCH; k++)
        if (!tx_is_somewhere(positions[k]))
          slots[k] = tx_slots(mix.border);
    }
    store_batch(job.output, tile.part, run_from(run, done), slots);
  }
}

TX_DEVICE void convert_curved_block(const TxSampleJob &job) {
  Tile tile = find_tile(job.item);
  Run run = find_run(job.item, tile);
  const TxPatch *patch = build_patch(job.item, tile);
  await_earlier_work();
  convert_run(job, tile, run, CurvedLocator(job.item, tile, patch, run));
}
