/* TX_METHOD_DIRECT: planes that keep their format, nearest or linear. */
#include "kernels/sample/batch.cuh"
#include "kernels/sample/store.cuh"
#include "kernels/sample/window.cuh"

/* tx_blend_word(), with two taps of an 8-bit channel in each dot product. */
template <TxLayout layout>
TX_DEVICE uint32_t blend(const TxSource &source, TxQuad quad, uint32_t weight_x,
                         uint32_t weight_y) {
  if (layout == TX_LAYOUT_8X1 || !tx_layout_is_8bit(layout))
    return tx_blend_word(layout, &source, quad, weight_x, weight_y);

  uint32_t pair = (weight_x >> 24) * 0xffff + 256; /* 256 - x and x, in the halves */
  uint32_t lower = pair * (weight_y >> 24), upper = pair * 256 - lower;
  /* A lone tap's weight, 65536, does not fit a half. One less rounds to the same byte. */
  upper -= upper == 0x10000;
  uint32_t top = __byte_perm(quad.top_left, quad.top_right, 0x5140);
  uint32_t bottom = __byte_perm(quad.bottom_left, quad.bottom_right, 0x5140);
  uint32_t low = __byte_perm(__dp2a_lo(lower, bottom, __dp2a_lo(upper, top, 0x8000u)),
                             __dp2a_hi(lower, bottom, __dp2a_hi(upper, top, 0x8000u)), 0x0062);
  if (layout == TX_LAYOUT_8X2)
    return low;
  top = __byte_perm(quad.top_left, quad.top_right, 0x7362);
  bottom = __byte_perm(quad.bottom_left, quad.bottom_right, 0x7362);
  uint32_t high = __byte_perm(__dp2a_lo(lower, bottom, __dp2a_lo(upper, top, 0x8000u)),
                              __dp2a_hi(lower, bottom, __dp2a_hi(upper, top, 0x8000u)), 0x0062);
  return __byte_perm(low, high, 0x5410);
}

template <TxLayout layout> struct Writer {
  uint8_t *at;
  size_t step;

  __device__ Writer(const TxTarget &target, const Run &run)
      : at(tx_target_sample(&target, run.x, run.y)), step(target.pitch * LANE_ROWS) {}

  __device__ __forceinline__ void put(uint32_t word) {
    tx_store_word(at, tx_layout_bytes(layout), word);
    at += step;
  }
};

template <TxLayout layout, bool nearest, int batch, class Reader>
TX_DEVICE void sample_batch(const Reader &reader, Walk &u, Walk &v, Writer<layout> &writer) {
  uint32_t words[batch];
  TX_UNROLL
  for (uint32_t &word : words) {
    int x = tx_whole(u.at), y = tx_whole(v.at);
    word = nearest ? reader.word(x, y)
                   : blend<layout>(reader.source, reader.quad(x, y), (uint32_t)u.at, (uint32_t)v.at);
    u.at += u.step;
    v.at += v.step;
  }
  TX_UNROLL
  for (uint32_t word : words)
    writer.put(word);
}

template <TxLayout layout, bool nearest, class Reader>
TX_DEVICE void walk_run(const Reader &reader, Walk u, Walk v, Writer<layout> writer, int count) {
  constexpr int batch = nearest ? 2 * TX_BATCH : TX_BATCH;
#pragma unroll 1
  for (; count >= batch; count -= batch)
    sample_batch<layout, nearest, batch>(reader, u, v, writer);
#pragma unroll 1
  for (; count > 0; count--)
    sample_batch<layout, nearest, 1>(reader, u, v, writer);
}

template <TxLayout layout, class Reader>
TX_DEVICE void walk_run(const Reader &reader, bool nearest, Walk u, Walk v, const TxTarget &target,
                        const Run &run) {
  if (nearest)
    walk_run<layout, true>(reader, u, v, Writer<layout>(target, run), run.count);
  else
    walk_run<layout, false>(reader, u, v, Writer<layout>(target, run), run.count);
}

template <TxLayout layout> TX_DEVICE void fill_run(uint32_t word, const TxTarget &target, Run run) {
  Writer<layout> writer(target, run);
#pragma unroll 1
  for (int i = 0; i < run.count; i++)
    writer.put(word);
}

template <TxLayout layout, bool interior>
TX_DEVICE void blend_batch(const TxSource &source, const TxTaps (&taps)[TX_BATCH],
                           uint32_t (&words)[TX_BATCH]) {
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++)
    words[k] = blend<layout>(source, read_quad<layout, interior>(source, taps[k]), taps[k].x.weight,
                             taps[k].y.weight);
}

/* The positions are settled. */
template <bool interior>
TX_DEVICE void sample_positions(const TxSampleJob &job, int index,
                                const TxPosition (&positions)[TX_BATCH],
                                uint32_t (&words)[TX_BATCH]) {
  const TxSource &source = job.sources[index];
  TxTaps taps[TX_BATCH];
  find_taps<interior>(job, TX_METHOD_DIRECT, job.parts[index], source, positions, taps);
  TX_WITH_LAYOUT(source.layout, blend_batch<LAYOUT, interior>(source, taps, words))
}

/* For any positions. */
template <class Locator>
TX_DEVICE void sample_run(const TxSampleJob &job, const Tile &tile, const Run &run) {
  const TxTarget &target = job.targets[tile.part];
  Locator locator(job, tile, run);
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH) {
    TxPosition positions[TX_BATCH];
    uint32_t words[TX_BATCH];
    locator.next(positions);
    if (settle_batch(job, job.parts[tile.part], positions)) {
      sample_positions<true>(job, tile.part, positions, words);
    } else if (!all_nowhere(positions)) {
      sample_positions<false>(job, tile.part, positions, words);
    } else {
      TX_UNROLL
      for (uint32_t &word : words)
        word = job.sources[tile.part].border;
    }
    store_words(target, target.step, run_from(run, done), words);
  }
}

/* Tiles whose taps all lie in the picture, as most do, walk it without any addressing. */
extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 1536 / TX_TILE_THREADS)
    tx_direct_affine(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job);
  if (tile.width <= 0)
    return;
  const TxPart &part = job.parts[tile.part];
  const TxSource &source = job.sources[tile.part];
  const TxTarget &target = job.targets[tile.part];
  TxFixed rounding = tx_tap_rounding(TX_METHOD_DIRECT, source.layout, part.nearest);
  Axis across = {part.u, source.x, job.picture.width, source.plane.width, job.picture.address_x};
  Axis down = {part.v, source.y, job.picture.height, source.plane.height, job.picture.address_y};
  Extent x = find_extent(across, tile, part, rounding), y = find_extent(down, tile, part, rounding);
  Run run = find_run(job, tile);

  if (x.outside || y.outside) {
    TX_WITH_LAYOUT(source.layout, fill_run<LAYOUT>(source.border, target, run))
  } else if (!x.interior || !y.interior) {
    sample_run<AffineLocator>(job, tile, run);
  } else {
    Window window;
    bool staged = load_window(source, job.tilings[tile.part].window_pitch, x, y, &window);
    Walk u = start_walk(across, x, run, rounding), v = start_walk(down, y, run, rounding);
    if (staged) {
      await_window();
      TX_WITH_LAYOUT(source.layout, walk_run<LAYOUT>(WindowReader<LAYOUT>{source, window},
                                                     part.nearest, u, v, target, run))
    } else {
      TX_WITH_LAYOUT(source.layout, walk_run<LAYOUT>(GlobalReader<LAYOUT>{source}, part.nearest, u,
                                                     v, target, run))
    }
  }
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 1024 / TX_TILE_THREADS)
    tx_direct_curved(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job);
  if (tile.width <= 0)
    return;
  sample_run<CurvedLocator>(job, tile, find_run(job, tile));
}
