/* TX_METHOD_WIDE: each thread gathers the taps of its own samples. */
#include "kernels/sample/gather.h"
#include "kernels/sample/kept-channels.cuh"
#include "kernels/sample/tiny-floats.cuh"
#include "kernels/sample/weights.cuh"

template <TxLayout layout, TxFilter filter>
TX_DEVICE void sum_interior(const TxSource &source, const Weights<filter> &x,
                            const Weights<filter> &y, float (&sums)[4]) {
  constexpr int n_taps = Weights<filter>::n_taps;
  const uint8_t *row = tx_source_pixel(layout, &source, x.first, y.first);
  float columns[n_taps][4] = {};
  TX_UNROLL
  for (int j = 0; j < n_taps; j++, row += source.plane.pitch) {
    TX_UNROLL
    for (int i = 0; i < n_taps; i++) {
      uint32_t word = tx_read_at(layout, &source, row + i * tx_layout_bytes(layout));
      TX_UNROLL
      for (int c = 0; c < tx_layout_channels(layout); c++)
        columns[i][c] =
            fmaf(y.value[j] * ROW_WEIGHT_SCALE, tiny_channel(layout, word, c), columns[i][c]);
    }
  }
  TX_UNROLL
  for (int i = 0; i < n_taps; i++) {
    TX_UNROLL
    for (int c = 0; c < tx_layout_channels(layout); c++)
      sums[c] = fmaf(x.value[i], columns[i][c], sums[c]);
  }
}

template <TxLayout layout, TxFilter filter>
TX_DEVICE void add_interior(const TxSampleJob &job, const TxMix &mix, int index,
                            const Weights<filter> &x, const Weights<filter> &y, TxSlots &slots) {
  float sums[4] = {};
  sum_interior<layout>(job.sources[index], x, y, sums);
  tx_mix_add_sums(&slots, &job, &mix, index, tx_layout_channels(layout), sums, x.norm,
                  {y.norm.scale * ROW_NORM_SCALE, 0});
}

template <TxFilter filter>
TX_DEVICE TxSlots gather_interior(const TxSampleJob &job, const TxMix &mix, TxPosition position) {
  TxSlots slots = tx_slots(mix.bias);
#pragma unroll 1
  for (unsigned left = mix.sources; left; left &= left - 1) {
    int s = __ffs(left) - 1;
    Weights<filter> x(position.u, job.sources[s].x), y(position.v, job.sources[s].y);
    TX_WITH_LAYOUT(job.sources[s].layout, add_interior<LAYOUT>(job, mix, s, x, y, slots))
  }
  return slots;
}

/* Whether every tap of a filter that is not widened lies inside, in subsampled sources too. */
TX_DEVICE bool is_deep_inside(const TxSampleJob &job, TxFilter filter, TxPosition position) {
  int margin = job.margin + 2 * (filter - 1);
  return tx_whole(position.u) >= margin && tx_whole(position.u) < job.picture.width - margin &&
         tx_whole(position.v) >= margin && tx_whole(position.v) < job.picture.height - margin;
}

template <TxLayout layout, TxFilter filter>
TX_DEVICE void walk_source(const TxSampleJob &job, int p, int index, const Run &run) {
  const TxSource source = job.sources[index];
  const TxPart &part = job.parts[p];
  KeptTarget<layout> target(job, job.mixes[p], index);
  TxPosition at = tx_affine_position(&part, run.x, run.y);
  TxPosition step = {part.u.per_y * LANE_ROWS, part.v.per_y * LANE_ROWS};
  uint8_t *to = target.at(run.x, run.y);
#pragma unroll 1
  for (int i = 0; i < run.count; i++, at.u += step.u, at.v += step.v) {
    Weights<filter> x(at.u, source.x), y(at.v, source.y);
    float sums[4] = {};
    sum_interior<layout>(source, x, y, sums);
    tx_store_word(to, tx_layout_bytes(layout),
                  target.word(sums, x.norm.scale * (y.norm.scale * ROW_NORM_SCALE)));
    to += target.pitch * LANE_ROWS;
  }
}

/* Takes a warp's runs if they are straight, deep inside and need no mix. Called by all its lanes.
 */
template <TxFilter filter> TX_DEVICE bool walk_runs(const TxSampleJob &job, int p, const Run &run) {
  if (!job.keeps_channels || tx_is_curved(&job))
    return false;
  int last = run.y + (run.count - 1) * LANE_ROWS;
  bool inside = is_deep_inside(job, filter, tx_affine_position(&job.parts[p], run.x, run.y)) &&
                is_deep_inside(job, filter, tx_affine_position(&job.parts[p], run.x, last));
  if (!__all_sync(ALL_LANES, inside || run.count <= 0))
    return false;
#pragma unroll 1
  for (unsigned left = job.mixes[p].sources; left; left &= left - 1) {
    int s = __ffs(left) - 1;
    WITH_KEPT_LAYOUT(job.sources[s].layout, walk_source<LAYOUT, filter>(job, p, s, run))
  }
  return true;
}

/* `sample(part, patch, x, y, position)` gives a sample's slots. `unwidened` is as in tx_gather().
 */
template <TxFilter unwidened, class Sample>
TX_DEVICE void gather_tile(const TxSampleJob &job, Sample sample) {
  Tile tile = find_tile(job);
  if (tile.width <= 0)
    return;
  const TxPart *part = &job.parts[tile.part];
  const TxPatch *patch = build_patch(job, tile);
  Run run = find_run(job, tile);
  if constexpr (unwidened != TX_FILTER_NEAREST)
    if (walk_runs<unwidened>(job, tile.part, run))
      return;
#pragma unroll 1
  for (int i = 0, y = run.y; i < run.count; i++, y += LANE_ROWS) {
    TxPosition at = tx_is_curved(&job) ? tx_locate(&job, part, patch, run.x, y, 0, 0)
                                       : tx_affine_position(part, run.x, y);
    TxSlots slots[TX_BATCH] = {sample(tile.part, patch, run.x, y, at)};
    store_batch(job, job.mixes[tile.part], {run.x, y, 0, 0, 1}, slots);
  }
}

template <TxFilter filter> TX_DEVICE void gather_unwidened(const TxSampleJob &job) {
  gather_tile<filter>(job, [&](int part, const TxPatch *patch, int x, int y, TxPosition at) {
    TxPosition settled = tx_settle(&job.picture, job.parts[part].slack, at);
    return is_deep_inside(job, filter, settled)
               ? gather_interior<filter>(job, job.mixes[part], settled)
               : tx_gather(&job, part, patch, filter, x, y, at);
  });
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 768 / TX_TILE_THREADS)
    tx_wide_cubic(TX_JOB_PARAMETER) {
  gather_unwidened<TX_FILTER_CUBIC>(job);
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 512 / TX_TILE_THREADS)
    tx_wide_lanczos(TX_JOB_PARAMETER) {
  gather_unwidened<TX_FILTER_LANCZOS>(job);
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 768 / TX_TILE_THREADS)
    tx_wide_antialias(TX_JOB_PARAMETER) {
  gather_tile<TX_FILTER_NEAREST>(job,
                                 [&](int part, const TxPatch *patch, int x, int y, TxPosition at) {
                                   return tx_gather(&job, part, patch, TX_FILTER_NEAREST, x, y, at);
                                 });
}
