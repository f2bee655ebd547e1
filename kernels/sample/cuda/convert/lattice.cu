/* TX_METHOD_CONVERT for a lattice (math/lattice.h): plain conversions, and flipped ones. There is a
 * kernel for each family of inputs, and each writes any output. A thread makes all the samples of a
 * few pixels in a few rows, so it reads its input once. */
#include "kernels/sample/cuda/convert/lattice-mix.cuh"
#include "kernels/sample/cuda/convert/lattice-store.cuh"

/* Gray, or luma and its chroma. */
template <class F>
TX_DEVICE void make_luma(const TxSampleJob &job, const LatticeInput<F> &input, unsigned x,
                         unsigned y) {
  const TxOutput &output = job.output;
  if (output.paired) {
    Place place(job.item.parts[1], x / 2, y, RUN / 2);
    TX_UNROLL
    for (int row = 0; row < ROWS; row += 2)
      store_paired(output, place, row, mix_rows<0, 0, 1, 2>(input.afresh(), row),
                   mix_rows<1, 0, 2, 2>(input.afresh(), row));
    return;
  }
  store_planes<RUN>(output.stores[0], output.targets, Place(job.item.parts[0], x, y, RUN), 0,
                    mix_rows<0, 0, 1, ROWS>(input.afresh(), 0));
  if (output.stores[1].sub_y)
    store_chroma(output, Place(job.item.parts[1], x / 2, y / 2, RUN / 2),
                 mix_rows<1, 1, 2, ROWS / 2>(input.afresh(), 0));
  else if (output.n_stores > 1)
    store_chroma(output, Place(job.item.parts[1], x / 2, y, RUN / 2),
                 mix_rows<1, 0, 2, ROWS>(input.afresh(), 0));
}

/* An output of several slots at full resolution. The common ones have a loop without branches,
 * whose rows share their work on chroma. `lanes` of the warp are in the picture. */
template <class F>
TX_DEVICE void make_pixels(const TxOutput &output, const LatticeInput<F> &input, const Place &place,
                           int lanes) {
  const TxStore &store = output.stores[0];
  auto for_each_row = [](auto make) {
    TX_UNROLL
    for (int row = 0; row < ROWS; row++)
      make(row);
  };
  if (store.packing == TX_PACKING_BYTES && store.bytes == 4) {
    for_each_row([&](int row) {
      Mixed<RUN, 4> mixed = mix_rows<0, 0, 4, 1>(input, row);
      store_wide<RUN, RUN>(*output.targets, 4, place, row, [&](int i) {
        return pack_codes(mixed.code(i, 0), mixed.code(i, 1), mixed.code(i, 2), mixed.code(i, 3));
      });
    });
  } else if (store.bytes == 3) {
    for_each_row([&](int row) {
      store_triples(*output.targets, place, row, lanes, mix_rows<0, 0, 3, 1>(input, row));
    });
  } else if (store.bytes == 1 && store.n_slots == 3) {
    for_each_row([&](int row) {
      Mixed<RUN, 3> mixed = mix_rows<0, 0, 3, 1>(input, row);
      TX_UNROLL
      for (int slot = 0; slot < 3; slot++)
        store_bytes<RUN>(output.targets[slot], slot, place, row, mixed);
    });
  } else {
    for_each_row([&](int row) {
      Mixed<RUN, 4> mixed = mix_rows<0, 0, 4, 1>(input, row);
      if (store.packing == TX_PACKING_APART)
        store_planes<RUN>(store, output.targets, place, row, mixed);
      else
        store_wide<RUN, RUN>(*output.targets, store.bytes, place, row,
                             [&](int i) { return fields_word(store, mixed, i); });
    });
  }
}

template <class F> TX_DEVICE void prefetch_tile(const TxSampleItem &item, int left, int top) {
  TX_UNROLL
  for (int s = 0; s < F::full_sources + (F::packed ? 0 : F::chroma_sources); s++) {
    int sub_x = s >= F::full_sources, sub_y = sub_x && F::sub_y;
    prefetch<TX_LATTICE_THREADS>(item.sources[s], left >> sub_x, top >> sub_y,
                                 (left + TX_LATTICE_WIDTH - 1) >> sub_x,
                                 (top + TX_LATTICE_HEIGHT - 1) >> sub_y);
  }
}

template <class F> TX_DEVICE void convert_lattice(const TxSampleJob &job) {
  const TxPart &part = job.item.parts[0];
  unsigned columns = job.item.tilings[0].columns,
           tile_y = __umulhi(blockIdx.x, job.item.tilings[0].reciprocal);
  tile_y += blockIdx.x - tile_y * columns >= columns;
  int left = (blockIdx.x - tile_y * columns) * TX_LATTICE_WIDTH, top = tile_y * TX_LATTICE_HEIGHT;
  int x = left + threadIdx.x % WARP_SIZE * RUN, y = top + threadIdx.x / WARP_SIZE * ROWS;
  if (is_leading_block())
    prefetch_tile<F>(job.item, left, top);
  await_earlier_work();
  if (x >= part.width || y >= part.height)
    return;
  bool has_luma = job.output.stores[0].n_slots == 1;
  LatticeInput<F> input(job.item, x, y,
                        !has_luma | job.item.n_parts > 1 |
                            job.item.channel_mixes[0].uses[TX_CHROMA_CHANNELS]);
  issue_loads();
  if (has_luma)
    make_luma(job, input, x, y);
  else
    make_pixels(job.output, input, Place(part, x, y, RUN),
                min((unsigned)(part.width - left) / RUN, WARP_SIZE));
}

#define DEFINE_KERNEL(name, ...)                                                                   \
  extern "C" __global__ void __launch_bounds__(TX_LATTICE_THREADS,                                 \
                                               resident_blocks(TX_LATTICE_THREADS, 1024, 640))     \
      tx_lattice_##name(TX_JOB_PARAMETER) {                                                        \
    convert_lattice<Family<__VA_ARGS__>>(job);                                                     \
  }
TX_FOR_EACH_FAMILY(DEFINE_KERNEL)
