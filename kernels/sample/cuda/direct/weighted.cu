/* TX_METHOD_WEIGHTED: the direct method's tiles and walks, with taps that count by their alpha. */
#define LANE_ROWS 2

#include "kernels/sample/cuda/direct/walk.cuh"
#include "kernels/sample/cuda/direct/weigh.cuh"

template <bool flattens, class Reader> struct WeightedSampler {
  static constexpr int gray_byte = 0;
  Reader reader;
  const TxSampleItem &item;

  __device__ __forceinline__ uint32_t at(int x, int y, uint32_t across, uint32_t down) const {
    return weigh<flattens>(item, reader.quad(x, y), across, down);
  }
  __device__ __forceinline__ uint32_t operator()(TxFixed u, TxFixed v) const {
    SplitFixed x = split(u), y = split(v);
    return at(x.whole, y.whole, x.fraction, y.fraction);
  }
};

/* As walk_tile(). */
template <bool flattens>
TX_DEVICE void walk_weighted(const TxSampleJob &job, const Tile &tile, Reach reach, const Extent &x,
                             const Extent &y) {
  const TxSource &source = job.item.sources[0];
  int pitch = job.item.tilings[0].window_pitch;
  if (pitch == 0) {
    WeightedSampler<flattens, GlobalReader<QUADS>> sampler = {{source}, job.item};
    walk_groups<QUADS>(sampler, job, tile, x.ramp, y.ramp);
    return;
  }
  Window window = load_window<TX_DIRECT_THREADS>(job.item, source, pitch, x.taps, y.taps);
  WeightedSampler<flattens, WindowReader<QUADS>> sampler = {{source, window}, job.item};
  if (reach == Reach::CROSSING)
    walk_groups<QUADS>(CrossingSampler<QUADS, decltype(sampler)>{sampler, x, y, ~0u}, job, tile,
                       x.ramp, y.ramp);
  else
    walk_groups<QUADS>(sampler, job, tile, x.ramp, y.ramp);
}

extern "C" __global__ void __launch_bounds__(TX_DIRECT_THREADS,
                                             resident_blocks(TX_DIRECT_THREADS, 1024, 768))
    tx_weighted_affine(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job.item);
  __shared__ Extent extents[2];
  Reach reach = share_extents<TX_METHOD_WEIGHTED>(job.item, tile, extents);
  if (!is_walkable(job, tile) || reach > walkable_reach(job.item, tile)) {
    Run run = find_run<TX_DIRECT_THREADS>(job.item, tile);
    weigh_run(job, run, AffineLocator(job.item, tile, run));
  } else if (job.item.alpha.flattens) {
    walk_weighted<true>(job, tile, reach, extents[0], extents[1]);
  } else {
    walk_weighted<false>(job, tile, reach, extents[0], extents[1]);
  }
}

extern "C" __global__ void __launch_bounds__(TX_DIRECT_THREADS, 512 / TX_DIRECT_THREADS)
    tx_weighted_curved(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job.item);
  const TxPatch *patch = build_patch(job.item, tile);
  Run run = find_run<TX_DIRECT_THREADS>(job.item, tile);
  await_earlier_work();
  weigh_run(job, run, CurvedLocator(job.item, tile, patch, run));
}
