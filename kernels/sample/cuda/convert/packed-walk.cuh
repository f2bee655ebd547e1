/* The convert method for packed 4:2:2 that keeps its format, under an affine map. Luma and chroma
 * share one window, and a thread makes whole words of two pixels. */
#pragma once

#include "kernels/sample/cuda/store.cuh"
#include "kernels/sample/cuda/tiny-floats.cuh"
#include "kernels/sample/cuda/window.cuh"

/* The words, or the rows, under chroma's taps. They hold luma's taps too. */
TX_DEVICE Span chroma_span(Range luma, TxSiting siting, int n) {
  constexpr TxFixed drift = TX_FIXED_ONE >> 10; /* between the ramps of the two parts */
  return {tx_clamp(tx_whole(tx_source_coordinate(luma.low - drift, siting, 0)), 0, n - 1),
          tx_clamp(tx_whole(tx_source_coordinate(luma.high + drift, siting, 0)), 0, n - 1) + 1};
}

/* Goes down a column of luma, which is part 0, or of chroma. With `nearest`, the neighbours that it
 * reads have no weight. Unless the tile is `interior`, taps outside must read the edge. */
template <int index, bool interior> struct PackedTrack {
  static constexpr int bytes = 2 << index;
  const TxSampleItem &item;
  Window window;
  TxPosition at; /* in the picture */
  TxFixed u, v;  /* in the source */

  /* The window starts at the part's first byte of a pixel. */
  __device__ PackedTrack(const TxSampleItem &item, Window window, int x, int y)
      : item(item), window(window), at(tx_affine_position(&item.parts[index], x, y)) {
    TxFixed rounding = tx_tap_rounding(TX_METHOD_CONVERT, TX_LAYOUT_8X2, item.parts[index].nearest);
    u = tx_source_coordinate(at.u, item.sources[index].x, rounding);
    v = tx_source_coordinate(at.v, item.sources[index].y, rounding);
  }

  /* Where both taps read the edge, so does a coordinate on it. */
  TX_DEVICE SplitFixed confine(TxFixed coordinate, int n) {
    SplitFixed parts = split(coordinate);
    if (interior || (unsigned)parts.whole < (unsigned)n - 1)
      return parts;
    return {0, tx_clamp(parts.whole, 0, n - 1)};
  }

  __device__ __forceinline__ uint32_t code(int slot, float weight) const {
    const TxPlane &plane = item.sources[index].plane;
    SplitFixed x = confine(u, plane.width), y = confine(v, plane.height);
    int address = y.whole * window.pitch + (x.whole * bytes + window.origin);
    float value = TinyBlend(x.fraction, y.fraction, weight).of([&](int i, int j) {
      return __uint_as_float(load_shared(address + j * window.pitch + (i * bytes + 2 * slot), 1));
    });
    if (!interior && !is_shown(item.picture, item.parts[index].slack, at))
      return tx_quantize(item.mixes[index].border[slot], 255);
    return __float_as_uint(value * (1 / TX_GAIN_SCALE)); /* a denormal, and so rounded */
  }
  __device__ __forceinline__ void step_down() {
    const TxPart &part = item.parts[index];
    advance(u, part.u.per_y >> index);
    advance(v, part.v.per_y);
    at = {at.u + part.u.per_y, at.v + part.v.per_y};
  }
};

template <bool interior>
TX_DEVICE void walk_pairs(const TxSampleJob &job, Window window, const Run &run) {
  const TxSampleItem &item = job.item;
  /* After a crop at an odd pixel, luma starts within a word. */
  int skew = item.sources[0].anchor.byte - item.sources[1].anchor.byte, luma_byte = item.luma_byte;
  Window lumas = {window.origin + skew + luma_byte, window.pitch};
  PackedTrack<0, interior> left(item, lumas, 2 * run.x, run.y),
      right(item, lumas, 2 * run.x + 1, run.y);
  PackedTrack<1, interior> chroma(item, {window.origin + 1 - luma_byte, window.pitch}, run.x,
                                  run.y);

  RowWriter rows(job.output.targets[1], run.x, run.y, 1);
  rows.at -= 1 - luma_byte;
  float weight = item.parts[0].nearest ? 0 : 1;
#pragma unroll(interior ? 2 : 1)
  for (int i = 0; i < run.count; i++) {
    uint32_t luma_pair = left.code(0, weight) + (right.code(0, weight) << 8);
    uint32_t chroma_pair = chroma.code(0, weight) + (chroma.code(1, weight) << 8);
    rows.put(4, __byte_perm(luma_pair, chroma_pair, luma_byte ? 0x1504 : 0x5140));
    left.step_down();
    right.step_down();
    chroma.step_down();
  }
}

template <int threads> TX_DEVICE void prefetch_packed(const TxSource &words, const Box &box) {
  Span x = chroma_span(box.u, words.x, words.plane.width),
       y = chroma_span(box.v, words.y, words.plane.height);
  prefetch<threads>(words, x.first, y.first, x.last, y.last);
}

/* Called by the whole block, for a tile of chroma. `box` has the positions of its luma. False if
 * it has done nothing. */
template <int threads>
TX_DEVICE bool walk_packed(const TxSampleJob &job, const Tile &tile, const Box &box) {
  const TxSampleItem &item = job.item;
  bool interior = tx_is_interior(&item, {box.u.low, box.v.low}) &&
                  tx_is_interior(&item, {box.u.high, box.v.high});
  if (!interior && !tx_repeats_edges(&item.picture))
    return false;
  const TxSource &words = item.sources[1];
  Window window = load_window<threads>(item, words, item.tilings[1].window_pitch,
                                       chroma_span(box.u, words.x, words.plane.width),
                                       chroma_span(box.v, words.y, words.plane.height));
  Run run = find_run<threads>(item, tile);
  if (interior)
    walk_pairs<true>(job, window, run);
  else
    walk_pairs<false>(job, window, run);
  return true;
}
