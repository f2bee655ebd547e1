/* A lattice (math/lattice.h) with colour stages, into 4:2:0 or into pixels of four bytes.
 *
 * Each multiprocessor has one block, which brings the tables into shared memory once. Its warps
 * then take tile after tile, and each thread four samples at a time through the stages. */
#include "common/device/cuda/async-copy.cuh"
#include "kernels/sample/cuda/color/finish.cuh"
#include "kernels/sample/cuda/convert/lattice-mix.cuh"
#include "kernels/sample/cuda/convert/lattice-store.cuh"

constexpr int WARPS = TX_STAGED_LATTICE_THREADS / WARP_SIZE;

/* A packed cube follows the segments. */
TX_DEVICE void share_cube(const TxStages &stages) {
  TxVector *to = shared_entries + tx_shared_segments(&stages);
  const TxVector *from = stages.entries + stages.lut.packed;
  unsigned count = tx_packed_cube_entries(stages.lut.cube.size);
#pragma unroll 6
  for (unsigned i = threadIdx.x; i < count; i += TX_STAGED_LATTICE_THREADS)
    copy_chunk((uint4 *)to + i, (const uint8_t *)(from + i));
  await_chunks();
}

/* Half a word of steps, as the low bits of a float that counts in such steps. */
TX_DEVICE float unpack(uint32_t word, int half) {
  constexpr float bias = TX_INTEGER_BIAS * TX_PACKED_STEP;
  return __uint_as_float(__byte_perm(word, __float_as_uint(bias), 0x7610 + 0x22 * half)) +
         (TX_PACKED_LOW - bias);
}

/* The cube lies after `skipped` entries. */
TX_DEVICE void pass_packed_cube(const TxStages &stages, int skipped, float rgb[3]) {
  int size = stages.lut.cube.size;
  const uint32_t *pairs = (const uint32_t *)(shared_entries + skipped);
  const uint16_t *blues = (const uint16_t *)(pairs + size * size * size);
  TxTetrahedron around = tx_find_tetrahedron(&stages.lut.cube, rgb);
  TX_UNROLL
  for (int k = 0; k < 4; k++) {
    uint32_t pair = pairs[around.index[k]], blue = blues[around.index[k]];
    tx_add_corner(&around, k, {{unpack(pair, 0), unpack(pair, 1), unpack(blue, 0)}}, rgb);
  }
}

TX_DEVICE void pass_stages(const TxStages &stages, TxSegments segments, TxSlots (&slots)[RUN]) {
  tx_pass_to_cube(&stages, segments, slots, RUN);
  if (stages.lut.packed) {
    TX_EACH_RGB(slots, RUN, pass_packed_cube(stages, tx_shared_segments(&stages), rgb))
  } else if (stages.list & TX_STAGE_CUBE) {
    TX_EACH_RGB(slots, RUN, tx_pass_cube(&stages, rgb))
  }
  tx_clamp_after_lut(&stages, slots, RUN);
  tx_flatten(&stages, slots, RUN);
}

template <int n_slots>
TX_DEVICE void unscale(const Mixed<RUN, n_slots> &mixed, float alpha, TxSlots (&slots)[RUN]) {
  TX_UNROLL
  for (int i = 0; i < 4 * RUN; i++)
    slots[i / 4].value[i % 4] =
        i % 4 < n_slots ? mixed.slots[i / 4][i % 4 % n_slots] * (1 / TX_SLOT_SCALE) : alpha;
}

/* Steps before ROWS are the thread's rows, and that one is its chroma. */
template <class F>
TX_DEVICE void read_step(const LatticeInput<F> &input, int step, TxSlots (&slots)[RUN]) {
  constexpr int n_slots = F::full_channels == 4 ? 4 : 3;
  float alpha = input.item.mixes[0].bias[3];
  switch (step) {
  case 0:
    return unscale(mix_rows<0, 0, n_slots, 1>(input, 0), alpha, slots);
  case 1:
    return unscale(mix_rows<0, 0, n_slots, 1>(input, 1), alpha, slots);
  case 2:
    return unscale(mix_rows<0, 0, n_slots, 1>(input, 2), alpha, slots);
  case 3:
    return unscale(mix_rows<0, 0, n_slots, 1>(input, 3), alpha, slots);
  default:
    return unscale(mix_rows<1, 1, n_slots, ROWS / 2>(input, 0), alpha, slots);
  }
}

/* As tx_last_mix(), whose numbers the planner has scaled for Mixed. Only four slots have alpha. */
template <int n_slots>
TX_DEVICE Mixed<RUN, n_slots> mix_last(const TxSampleItem &item, int store,
                                       const TxSlots (&slots)[RUN]) {
  const TxLastMix &mix = item.staging.last_mixes[store];
  Mixed<RUN, n_slots> mixed(item.channel_mixes[store]);
  TX_UNROLL
  for (int i = 0; i < RUN * n_slots; i++) {
    float sum = mix.bias[i % n_slots];
    TX_UNROLL
    for (int c = 0; c < (n_slots == 4 ? 4 : 3); c++)
      sum = fmaf(mix.gain[c][i % n_slots], slots[i / n_slots].value[c], sum);
    mixed.slots[i / n_slots][i % n_slots] = sum;
  }
  return mixed;
}

TX_DEVICE void store_pixels(const TxOutput &output, const Place &place, int row,
                            const Mixed<RUN, 4> &mixed) {
  uint32_t words[RUN];
  joint_words(output.stores[0], mixed, words);
  store_wide<RUN, RUN>(*output.targets, 4, place, row, [&](int i) { return words[i]; });
}

/* Each of these makes the samples of the thread whose first pixel is (x, y). */

template <class F>
TX_DEVICE void make_any(const TxSampleJob &job, TxSegments segments, unsigned x, unsigned y) {
  const TxSampleItem &item = job.item;
  const TxOutput &output = job.output;
  LatticeInput<F> input(item, x, y, true);
  issue_loads();
  Place place(item.parts[0], x, y, RUN);
#pragma unroll 1
  for (int step = 0; step < ROWS + output.n_stores - 1; step++) {
    TxSlots slots[RUN];
    input.hide();
#if __CUDA_ARCH__ < 800
    asm volatile("" : "+r"(y)); /* Turing has no registers to keep the rows' addresses in */
#endif
    read_step(input, step, slots);
    pass_stages(item.staging.stages, segments, slots);
    if (output.n_stores == 1)
      store_pixels(output, place, step, mix_last<4>(item, 0, slots));
    else if (step < ROWS)
      store_planes<RUN>(output.stores[0], output.targets, place, step, mix_last<1>(item, 0, slots));
    else
      store_chroma(output, Place(item.parts[1], x / 2, y / 2, RUN / 2),
                   mix_last<2>(item, 1, slots));
  }
}

template <class F>
TX_DEVICE void make_tone_mapped(const TxSampleJob &job, TxSegments, unsigned x, unsigned y) {
  const TxSampleItem &item = job.item;
  const TxOutput &output = job.output;
  LatticeInput<F> input(item, x, y, true);
  issue_loads();
  Place place(item.parts[0], x, y, RUN);
  TxSlots slots[RUN];
  TX_UNROLL
  for (int row = 0; row < ROWS; row++) {
    unscale(mix_rows<0, 0, 3, 1>(input, row), 1, slots);
    tone_map(item.staging.stages, slots);
    store_bytes<RUN>(*output.targets, 0, place, row, mix_last<1>(item, 0, slots));
  }
  unscale(mix_rows<1, 1, 3, ROWS / 2>(input, 0), 1, slots);
  tone_map(item.staging.stages, slots);
  store_chroma(output, Place(item.parts[1], x / 2, y / 2, RUN / 2), mix_last<2>(item, 1, slots));
}

/* For a packed cube alone, between pixels of four bytes. */
template <class F>
TX_DEVICE void make_graded(const TxSampleJob &job, TxSegments, unsigned x, unsigned y) {
  const TxSampleItem &item = job.item;
  LatticeInput<F> input(item, x, y, false);
  issue_loads();
  Place place(item.parts[0], x, y, RUN);
  TX_UNROLL
  for (int row = 0; row < ROWS; row++) {
    TxSlots slots[RUN];
    unscale(mix_rows<0, 0, 4, 1>(input, row), 1, slots);
    TX_EACH_RGB(slots, RUN, pass_packed_cube(item.staging.stages, 0, rgb))
    TX_EACH_CHANNEL(slots, RUN, *channel = tx_saturate(*channel))
    Mixed<RUN, 4> mixed = mix_last<4>(item, 0, slots);
    store_wide<RUN, RUN>(*job.output.targets, 4, place, row, [&](int i) {
      return pack_codes(mixed.code(i, 0), mixed.code(i, 1), mixed.code(i, 2), mixed.code(i, 3));
    });
  }
}

template <auto make_samples> TX_DEVICE void stage_lattice(const TxSampleJob &job) {
  const TxSampleItem &item = job.item;
  await_earlier_work();
  TxSegments segments = share_segments(item.staging.stages);
  if (item.staging.stages.lut.packed)
    share_cube(item.staging.stages);
  __syncthreads();

  /* Tiles go round the blocks first, so that those of the last turn spread evenly. */
#pragma unroll 1
  for (unsigned tile = threadIdx.x / WARP_SIZE * gridDim.x + blockIdx.x; tile < item.n_blocks;
       tile += WARPS * gridDim.x) {
    unsigned columns = item.tilings[0].columns, row = __umulhi(tile, item.tilings[0].reciprocal);
    row += tile - row * columns >= columns;
    unsigned x = (tile - row * columns) * TX_LATTICE_WIDTH + threadIdx.x % WARP_SIZE * RUN;
    if (x < item.parts[0].width)
      make_samples(job, segments, x, row * ROWS);
  }
}

#define DEFINE_KERNEL(name, make, ...)                                                             \
  extern "C" __global__ void __launch_bounds__(TX_STAGED_LATTICE_THREADS, 1)                       \
      name(TX_JOB_PARAMETER) {                                                                     \
    stage_lattice<make<Family<__VA_ARGS__>>>(job);                                                 \
  }
#define DEFINE_ANY(name, ...) DEFINE_KERNEL(tx_staged_lattice_##name, make_any, __VA_ARGS__)
#define DEFINE_TONE_MAP(name, ...) DEFINE_KERNEL(tx_tone_map_##name, make_tone_mapped, __VA_ARGS__)
TX_FOR_EACH_STAGED_FAMILY(DEFINE_ANY)
TX_FOR_EACH_DEEP_FAMILY(DEFINE_TONE_MAP)
DEFINE_KERNEL(tx_grade_quads, make_graded, TX_LAYOUT_8X4, 1, TX_LAYOUT_8X1, 0, 0)
