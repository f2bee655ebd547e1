/* The direct method for an affine tile whose taps need no addressing, because they lie in the
 * source or in a window's apron. Each thread makes whole 32-bit words. */
#pragma once

#include "kernels/sample/cuda/blend.cuh"
#include "kernels/sample/cuda/window.cuh"

/* A walk stores aligned words. */
TX_DEVICE bool is_walkable(const TxSampleJob &job, const Tile &tile) {
  const TxTarget &target = job.output.targets[tile.part];
  return ((unsigned)(uintptr_t)target.data | (unsigned)target.pitch | tile.width * target.step) %
             4 ==
         0;
}

/* Finds the tile's extents, across and down, in shared memory, and awaits earlier work. Called by
 * the whole block. */
template <TxMethod method>
TX_DEVICE Reach share_extents(const TxSampleItem &item, const Tile &tile, Extent (&extents)[2]) {
  unsigned warp = threadIdx.x / WARP_SIZE;
  if (warp < 2 && threadIdx.x % WARP_SIZE == 0)
    extents[warp] = find_extent(item, tile, warp, method);
  __syncthreads();
  if (Span x = extents[0].taps, y = extents[1].taps; is_leading_block())
    prefetch<TX_DIRECT_THREADS>(item.sources[tile.part], x.first, y.first, x.last, y.last);
  await_earlier_work();
  return extents[0].reach > extents[1].reach ? extents[0].reach : extents[1].reach;
}

/* Four pixels that lie side by side, or fewer on each of several rows: whole words either way. */
template <TxPixelLayout layout> struct Group {
  static constexpr int bytes = layout <= TX_LAYOUT_8X4    ? layout + 1
                               : layout == TX_LAYOUT_16X1 ? 2
                                                          : 4;
  static constexpr int width = bytes % 2 ? 4 : 4 / bytes, height = 4 / width;
  /* A warp's lanes across and down. */
  static constexpr unsigned lane_columns =
      bytes == 4 ? WARP_SIZE / LANE_ROWS : TX_TILE_WIDTH / width;
  static constexpr unsigned lane_rows = WARP_SIZE / lane_columns;
  static constexpr unsigned warps_across = TX_TILE_WIDTH / width / lane_columns;

  /* A gray pixel is in byte `gray_byte` of its value. */
  template <int gray_byte> TX_DEVICE void store_row(uint8_t *at, const uint32_t *pixels) {
    constexpr int pair = 0x40 + 0x11 * gray_byte;
    if (bytes == 1) {
      tx_store_word(at, 4,
                    __byte_perm(__byte_perm(pixels[0], pixels[1], pair),
                                __byte_perm(pixels[2], pixels[3], pair), 0x5410));
    } else if (bytes == 2) {
      tx_store_word(at, 4, __byte_perm(pixels[0], pixels[1], 0x5410));
    } else if (bytes == 3) {
      tx_store_word(at, 4, __byte_perm(pixels[0], pixels[1], 0x4210));
      tx_store_word(at + 4, 4, __byte_perm(pixels[1], pixels[2], 0x5421));
      tx_store_word(at + 8, 4, __byte_perm(pixels[2], pixels[3], 0x6542));
    } else {
      tx_store_word(at, 4, pixels[0]);
    }
  }
};

/* Samplers turn the ramps' values into a pixel. A gray one is in byte `gray_byte`. */

template <class Reader> struct NearestSampler {
  static constexpr int gray_byte = 0;
  Reader reader;

  __device__ __forceinline__ uint32_t operator()(TxFixed u, TxFixed v) const {
    return reader.word(split(u).whole, split(v).whole);
  }
};

template <TxPixelLayout layout, class Reader> struct LinearSampler {
  static constexpr int gray_byte = 2;
  Reader reader;

  __device__ __forceinline__ uint32_t at(int x, int y, uint32_t across, uint32_t down) const {
    TxQuad quad = reader.quad(x, y);
    return layout == TX_LAYOUT_8X1 ? blend_gray(quad, across >> 24, down >> 24)
                                   : blend<layout>(reader.source, quad, across, down);
  }
  __device__ __forceinline__ uint32_t operator()(TxFixed u, TxFixed v) const {
    SplitFixed x = split(u), y = split(v);
    return at(x.whole, y.whole, x.fraction, y.fraction);
  }
};

/* For Reach::CROSSING. With `nearest`, the neighbours that it reads have no weight. */
template <TxPixelLayout layout, class Linear = LinearSampler<layout, WindowReader<layout>>>
struct CrossingSampler {
  static constexpr int gray_byte = 2;
  Linear linear;
  const Extent &x, &y;
  uint32_t weight_mask;

  TX_DEVICE TxFixed settle(TxFixed ramp, const Extent &extent, int &clipped) {
    EdgeSide side = extent.sides[tx_whole(ramp) < 0];
    clipped |= side.clipped;
    return (ramp ^ side.flip) + side.offset;
  }
  __device__ __forceinline__ uint32_t operator()(TxFixed u, TxFixed v) const {
    const TxSource &source = linear.reader.source;
    int clipped = 0;
    u = settle(u, x, clipped);
    v = settle(v, y, clipped);
    uint32_t pixel = linear.at(tx_clamp(tx_whole(u), -APRON, source.plane.width),
                               tx_clamp(tx_whole(v), -APRON, source.plane.height),
                               (uint32_t)u & weight_mask, (uint32_t)v & weight_mask);
    return clipped ? source.border << (layout == TX_LAYOUT_8X1 ? 8 * gray_byte : 0) : pixel;
  }
};

/* The ramps start at the tile's corner. */
template <TxPixelLayout layout, class Sampler>
TX_DEVICE void walk_groups(const Sampler &sampler, const TxSampleJob &job, const Tile &tile,
                           const TxRamp &u_ramp, const TxRamp &v_ramp) {
  using G = Group<layout>;
  unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
  const TxTarget &target = job.output.targets[tile.part];
  unsigned share =
      (unsigned)job.item.tilings[tile.part].height * TX_TILE_WIDTH / (TX_DIRECT_THREADS * G::width);
  unsigned x = (warp % G::warps_across * G::lane_columns + lane % G::lane_columns) * G::width;
  unsigned y = warp / G::warps_across * share * G::lane_rows + lane / G::lane_columns;
  /* The rows of the thread's share that lie in the tile. */
  int rows =
      x < tile.width
          ? min((int)share, (tile.height - (int)y + (int)G::lane_rows - 1) / (int)G::lane_rows)
          : 0;

  TxFixed u_across = u_ramp.per_x, v_across = v_ramp.per_x;
  TxFixed u_down = u_ramp.per_y, v_down = v_ramp.per_y;
  TxFixed u = u_ramp.start + u_across * x + u_down * y,
          v = v_ramp.start + v_across * x + v_down * y;
  u_down = u_down * G::lane_rows - u_across * (G::width - 1);
  v_down = v_down * G::lane_rows - v_across * (G::width - 1);
  uint8_t *at = tx_plane_pixel({target.data, target.pitch, 0, 0}, tile.x + x, tile.y + y, G::bytes);
  size_t row_step = target.pitch * G::lane_rows;

  auto make_rows = [&](int count) {
    uint32_t pixels[4];
    TX_UNROLL
    for (int k = 0; k < count * G::width; k++) {
      pixels[k] = sampler(u, v);
      bool row_ends = (k + 1) % G::width == 0;
      advance(u, row_ends ? u_down : u_across);
      advance(v, row_ends ? v_down : v_across);
    }
    TX_UNROLL
    for (int k = 0; k < count * G::width; k += G::width, at += row_step)
      G::template store_row<Sampler::gray_byte>(at, pixels + k);
  };
#pragma unroll 1
  for (; rows >= G::height; rows -= G::height)
    make_rows(G::height);
#pragma unroll 1
  for (; G::height > 1 && rows > 0; rows--)
    make_rows(1);
}

template <TxPixelLayout layout, class Reader>
TX_DEVICE void walk_plainly(Reader reader, const TxSampleJob &job, const Tile &tile,
                            const Extent &x, const Extent &y) {
  if (job.item.parts[tile.part].nearest)
    walk_groups<layout>(NearestSampler<Reader>{reader}, job, tile, x.ramp, y.ramp);
  else
    walk_groups<layout>(LinearSampler<layout, Reader>{reader}, job, tile, x.ramp, y.ramp);
}

/* The farthest reach that walk_tile() takes. */
TX_DEVICE Reach walkable_reach(const TxSampleItem &item, const Tile &tile) {
  return item.tilings[tile.part].window_pitch ? Reach::CROSSING : Reach::INTERIOR;
}

/* Called by the whole block. */
TX_DEVICE void walk_tile(const TxSampleJob &job, const Tile &tile, Reach reach, const Extent &x,
                         const Extent &y) {
  const TxSource &source = job.item.sources[tile.part];
  int pitch = job.item.tilings[tile.part].window_pitch;
  if (pitch == 0) {
    TX_WITH_LAYOUT(source.layout,
                   walk_plainly<LAYOUT>(GlobalReader<LAYOUT>{source}, job, tile, x, y))
    return;
  }
  Window window = load_window<TX_DIRECT_THREADS>(job.item, source, pitch, x.taps, y.taps);
  if (reach != Reach::CROSSING) {
    TX_WITH_LAYOUT(source.layout,
                   walk_plainly<LAYOUT>(WindowReader<LAYOUT>{source, window}, job, tile, x, y))
    return;
  }
  uint32_t weight_mask = job.item.parts[tile.part].nearest ? 0 : ~0u;
  TX_WITH_LAYOUT(source.layout,
                 walk_groups<LAYOUT>(CrossingSampler<LAYOUT>{{{source, window}}, x, y, weight_mask},
                                     job, tile, x.ramp, y.ramp))
}
