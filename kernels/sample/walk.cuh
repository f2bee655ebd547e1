/* The direct method where an affine tile is interior, as most are: no tap needs addressing, and
 * each thread makes whole 32-bit words. */
#pragma once

#include "kernels/sample/blend.cuh"
#include "kernels/sample/window.cuh"

/* A walk takes whole tiles at aligned addresses. So a part's last tile is moved back over its
 * neighbour, whose samples it then writes again with the same values. */
TX_DEVICE bool make_walkable(const TxSampleJob &job, Tile *tile) {
  const TxTarget &target = job.targets[tile->part];
  int height = job.tilings[tile->part].height;
  int x = tile->x + tile->width - TX_TILE_WIDTH, y = tile->y + tile->height - height;
  unsigned addresses =
      ((unsigned)(uintptr_t)target.data + x * target.step) | (unsigned)target.pitch;
  if ((x | y) < 0 || addresses % 4 != 0)
    return false;
  *tile = {tile->part, x, y, TX_TILE_WIDTH, height};
  return true;
}

/* Stops the compiler from keeping a copy of a running sum for each unrolled step. */
TX_DEVICE void advance(TxFixed &coordinate, TxFixed step) {
#ifdef __CUDA_ARCH__
  asm("add.s64 %0, %0, %1;" : "+l"(coordinate) : "l"(step));
#else
  coordinate += step;
#endif
}

/* Four pixels that lie side by side, or fewer on each of several rows: whole words either way. */
template <TxLayout layout> struct Group {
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

template <TxLayout layout, bool nearest, class Reader>
TX_DEVICE uint32_t sample_at(const Reader &reader, TxFixed u, TxFixed v) {
  if (nearest)
    return reader.word(tx_whole(u), tx_whole(v));
  TxQuad quad = reader.quad(tx_whole(u), tx_whole(v));
  return layout == TX_LAYOUT_8X1 ? blend_gray(quad, (uint32_t)u, (uint32_t)v)
                                 : blend<layout>(reader.source, quad, (uint32_t)u, (uint32_t)v);
}

/* The ramps start at the tile's corner. */
template <TxLayout layout, bool nearest, class Reader>
TX_DEVICE void walk_groups(const Reader &reader, const TxTarget &target, const Tile &tile,
                           const TxRamp &u_ramp, const TxRamp &v_ramp) {
  using G = Group<layout>;
  unsigned warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
  unsigned rows = (unsigned)tile.height * TX_TILE_WIDTH / (TX_TILE_THREADS * G::width);
  unsigned x = (warp % G::warps_across * G::lane_columns + lane % G::lane_columns) * G::width;
  unsigned y = warp / G::warps_across * rows * G::lane_rows + lane / G::lane_columns;

  TxFixed u_across = u_ramp.per_x, v_across = v_ramp.per_x;
  TxFixed u_down = u_ramp.per_y, v_down = v_ramp.per_y;
  TxFixed u = u_ramp.start + u_across * x + u_down * y,
          v = v_ramp.start + v_across * x + v_down * y;
  u_down = u_down * G::lane_rows - u_across * (G::width - 1);
  v_down = v_down * G::lane_rows - v_across * (G::width - 1);
  uint8_t *at = tx_plane_pixel({target.data, target.pitch, 0, 0}, tile.x + x, tile.y + y, G::bytes);
  size_t row_step = target.pitch * G::lane_rows;

#pragma unroll 1
  for (; rows > 0; rows -= G::height) {
    uint32_t pixels[4];
    TX_UNROLL
    for (int k = 0; k < 4; k++) {
      pixels[k] = sample_at<layout, nearest>(reader, u, v);
      bool row_ends = (k + 1) % G::width == 0;
      advance(u, row_ends ? u_down : u_across);
      advance(v, row_ends ? v_down : v_across);
    }
    TX_UNROLL
    for (int k = 0; k < 4; k += G::width, at += row_step)
      G::template store_row<nearest ? 0 : 2>(at, pixels + k);
  }
}

template <TxLayout layout, class Reader>
TX_DEVICE void walk_with(const Reader &reader, const TxSampleJob &job, const Tile &tile,
                         const TxRamp &u, const TxRamp &v) {
  if (job.parts[tile.part].nearest)
    walk_groups<layout, true>(reader, job.targets[tile.part], tile, u, v);
  else
    walk_groups<layout, false>(reader, job.targets[tile.part], tile, u, v);
}

/* Called by the whole block. */
TX_DEVICE void walk_tile(const TxSampleJob &job, const Tile &tile, const Extent &x,
                         const Extent &y) {
  const TxSource &source = job.sources[tile.part];
  int pitch = job.tilings[tile.part].window_pitch, origin;
  if (load_window(source, pitch, x, y, &origin)) {
    await_window();
    TX_WITH_LAYOUT(source.layout, walk_with<LAYOUT>(WindowReader<LAYOUT>{source, origin, pitch},
                                                    job, tile, x.ramp, y.ramp))
  } else {
    TX_WITH_LAYOUT(source.layout,
                   walk_with<LAYOUT>(GlobalReader<LAYOUT>{source}, job, tile, x.ramp, y.ramp))
  }
}
