/* TX_METHOD_WEIGHTED for one word, and for one thread's run with no window. */
#pragma once

#include "kernels/sample/cuda/run-taps.cuh"
#include "kernels/sample/cuda/store.cuh"
#include "kernels/sample/math/alpha.h"

constexpr TxPixelLayout QUADS = TX_LAYOUT_8X4;

/* tx_weigh_word(), with two taps of a channel in each dot product. */
template <bool flattens>
TX_DEVICE uint32_t weigh(TxQuad quad, int alpha_byte, uint32_t ground, uint32_t across,
                         uint32_t down) {
  TxShares shares =
      tx_find_shares(quad, alpha_byte, flattens, tx_weight_value(across), tx_weight_value(down));
  uint32_t upper = __byte_perm(shares.taps[0], shares.taps[1], 0x5410);
  uint32_t lower = __byte_perm(shares.taps[2], shares.taps[3], 0x5410);
  auto start = [&](int c) {
    return 0x8000 + (shares.ground & 0xffff) * tx_channel(QUADS, ground, c);
  };
  uint32_t halves[2];
  TX_UNROLL
  for (int h = 0; h < 2; h++) {
    uint32_t top = __byte_perm(quad.top_left, quad.top_right, h ? 0x7362 : 0x5140);
    uint32_t bottom = __byte_perm(quad.bottom_left, quad.bottom_right, h ? 0x7362 : 0x5140);
    halves[h] =
        __byte_perm(__dp2a_lo(lower, bottom, __dp2a_lo(upper, top, start(2 * h))),
                    __dp2a_hi(lower, bottom, __dp2a_hi(upper, top, start(2 * h + 1))), 0x62);
  }
  return __byte_perm(__byte_perm(halves[0], halves[1], 0x5410), shares.alpha,
                     0x3210 + ((4 - alpha_byte) << 4 * alpha_byte));
}

template <bool flattens>
TX_DEVICE uint32_t weigh(const TxSampleItem &item, TxQuad quad, uint32_t across, uint32_t down) {
  return weigh<flattens>(quad, item.alpha.channel, item.sources[0].border, across, down);
}

/* For any positions. */
template <class Locator>
TX_DEVICE void weigh_run(const TxSampleJob &job, const Run &run, Locator locator) {
  const TxSampleItem &item = job.item;
  const TxSource &source = item.sources[0];
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH) {
    TxPosition positions[TX_BATCH];
    TxTaps taps[TX_BATCH];
    uint32_t words[TX_BATCH];
    locator.next(positions);
    if (settle_batch(item, item.parts[0], positions))
      find_taps<true>(item, TX_METHOD_WEIGHTED, item.parts[0], source, positions, taps);
    else
      find_taps<false>(item, TX_METHOD_WEIGHTED, item.parts[0], source, positions, taps);
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++) {
      TxQuad quad = tx_read_quad(QUADS, &source, taps[k]);
      uint32_t across = taps[k].x.weight, down = taps[k].y.weight;
      words[k] = item.alpha.flattens ? weigh<true>(item, quad, across, down)
                                     : weigh<false>(item, quad, across, down);
    }
    store_words(job.output.targets[0], 4, run_from(run, done), words);
  }
}
