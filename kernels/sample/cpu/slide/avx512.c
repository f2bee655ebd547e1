/* The slide for AVX-512, which permutes whole vectors of pixels. All lanes share one window. */
#include "kernels/sample/cpu/slide/slide.h"

#include "kernels/sample/cpu/slide/plan.h"
#include "kernels/sample/cpu/vector/byte-blend.h"

enum {
  SPAN_VECTORS = TX_SPAN / VEC_WORDS,
  MOST_PAGES = 3, /* of two rows each; with more, gathers are as fast */
};

/* One coordinate in the source, from a vector's first sample to each of its samples. */
typedef struct Steps {
  VecU32 fraction;
  VecI32 whole; /* counted from the window's corner */
} Steps;

static Steps plan_steps(const Axis *axis, int odd) {
  Steps steps;
  for (int i = 0; i < VEC_WORDS; i++) {
    steps.fraction[i] = (uint32_t)step_to(axis, odd, i);
    steps.whole[i] = tx_whole(step_to(axis, odd, i)) - least_step(axis, odd, VEC_WORDS);
  }
  return steps;
}

/* One coordinate along a row of the tile. */
typedef struct Walk {
  VecU32 fraction, sums; /* the steps', and those plus the first sample's */
  VecI32 whole;
  TxFixed at, step; /* of the window's corner, and to the next vector's */
} Walk;

/* `steps` are those from an even and from an odd position. */
TX_INLINE Walk start_walk(Track track, const Steps steps[2]) {
  const Steps *own = &steps[track.odd];
  return (Walk){own->fraction, own->fraction + (uint32_t)track.at, own->whole, track.at,
                track.step};
}

/* Adds `unit` to each index whose fractions have carried. */
TX_INLINE VecI32 add_carries(VecI32 indexes, const Walk *walk, int unit) {
  __mmask16 carries = _mm512_cmplt_epu32_mask((Raw)walk->sums, (Raw)walk->fraction);
  return (VecI32)_mm512_mask_add_epi32((Raw)indexes, carries, (Raw)indexes,
                                       _mm512_set1_epi32(unit));
}

TX_INLINE void take_steps(Walk *walk, int count) {
  walk->at += walk->step * count;
  walk->sums += (uint32_t)(walk->step * count);
}

/* The compiler would make a constant anew in each turn of a loop, which takes a shuffle's port. */
TX_INLINE VecU16 held_in_register(uint16_t constant) {
  VecU16 all = (VecU16){0} + constant;
  __asm__("" : "+v"(all));
  return all;
}

typedef struct Constants {
  VecU16 low_byte, half;
} Constants;

/* A word for each pixel. One or two channels get 16 bits each. */
TX_INLINE Raw load_pixels(const uint8_t *from, int bytes) {
  if (bytes == 1)
    return (Raw)vec_load_widened(from);
  if (bytes == 2)
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256((const __m256i *)from));
  VecU8 pixels = vec_load_pixels(from, bytes);
  return (Raw)(bytes == 4
                   ? pixels
                   : vec_reorder(pixels, (LaneU8){0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11}));
}

TX_INLINE void store_pixels(uint8_t *to, int bytes, VecU16 pixels) {
  if (bytes == 1)
    lane_store(to, (LaneU8)_mm512_cvtepi32_epi8((Raw)pixels));
  else if (bytes == 2)
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtepi16_epi8((Raw)pixels));
  else if (bytes == 3)
    vec_store_triples(to, vec_drop_fourth((VecU8)pixels));
  else
    vec_store(to, (VecU8)pixels);
}

/* tx_blend_bytes() times 256, for the low or the high byte of each 16 bits. `lone` says that the
 * other is 0. */
TX_INLINE VecU16 blend(const Raw quad[2][2], bool high, bool lone, VecU16 across, VecU16 down,
                       Constants k) {
  VecU16 rows[2];
  for (int y = 0; y < 2; y++) {
    const VecU16 a = (VecU16)quad[y][0], b = (VecU16)quad[y][1];
    VecU16 rise = high ? (b >> 8) - (a >> 8) : lone ? b - a : (b & k.low_byte) - (a & k.low_byte);
    rows[y] = (high ? (a & ~k.low_byte) | k.half : a << 8) + rise * across;
  }
  VecU16 sum = (high ? rows[0] : rows[0] + k.half) + vec_multiply_high(rows[1] - rows[0], down);
  return vec_subtract_if_less(sum, down, rows[1], rows[0]);
}

TX_INLINE VecU16 sample_vector(const uint8_t *window, ptrdiff_t pitch, const Walk *u, const Walk *v,
                               int bytes, int n_pages, bool nearest, Constants k) {
  const VecI32 indexes =
      add_carries(add_carries(u->whole + v->whole * VEC_WORDS, u, 1), v, VEC_WORDS);

  /* A masked permute replaces only the indexes that lie in its page. */
  Raw quad[2][2] = {{(Raw)indexes, (Raw)indexes}, {(Raw)indexes, (Raw)indexes}};
  for (int page = 0; page < n_pages; page++) {
    __mmask16 in_page = n_pages == 1
                            ? (__mmask16)~0
                            : _mm512_cmpeq_epi32_mask((Raw)(indexes & -2 * VEC_WORDS),
                                                      _mm512_set1_epi32(page * 2 * VEC_WORDS));
    TX_UNROLL_FULLY
    for (int tap = 0; tap < 4; tap++) {
      const int x = tap % 2, y = tap / 2;
      const uint8_t *at = window + (2 * page + y) * pitch + x * bytes;
      quad[y][x] = _mm512_mask2_permutex2var_epi32(load_pixels(at, bytes), quad[y][x], in_page,
                                                   load_pixels(at + pitch, bytes));
    }
  }
  if (nearest)
    return (VecU16)quad[0][0];
  const VecU16 x = spread_weights(u->sums, false), y = spread_weights(v->sums, true);
  VecU16 low = blend(quad, false, bytes <= 2, x, y, k) >> 8;
  return bytes <= 2 ? low : low | (blend(quad, true, false, x, y, k) & ~k.low_byte);
}

TX_INLINE void slide_rows(const Slide *slide, const TxCpuTile *tile, int bytes, int n_pages,
                          bool nearest, uint64_t done[TX_WARP_CELLS]) {
  const TxPlane plane = slide->plane;
  const WindowShape shape = {VEC_WORDS, VEC_WORDS + 1, 2 * n_pages + 1};
  const ptrdiff_t pitch = (ptrdiff_t)plane.pitch, ahead = find_ahead(slide, shape);
  const size_t to_ahead = 2 * tile->targets->pitch;
  const Constants k = {held_in_register(0xff), held_in_register(128)};
  const Steps u_steps[2] = {plan_steps(&slide->u, 0), plan_steps(&slide->u, 1)};
  const Steps v_steps[2] = {plan_steps(&slide->v, 0), plan_steps(&slide->v, 1)};
  for (int y = 0; y < tile->height; y++) {
    const Track across = start_track(&slide->u, y, VEC_WORDS),
                down = start_track(&slide->v, y, VEC_WORDS);
    const Cells cells = claim_cells(tile, y, across, down, shape, plane, done);
    Walk u = start_walk(across, u_steps), v = start_walk(down, v_steps);
    take_steps(&u, cells.first * SPAN_VECTORS);
    take_steps(&v, cells.first * SPAN_VECTORS);
    uint8_t *to = tx_target_sample(tile->targets, cells.first * TX_SPAN, y);
    for (int left = cells.count * SPAN_VECTORS; left > 0; left--, to += VEC_WORDS * bytes) {
      const uint8_t *window = plane.data + (v.at >> 32) * pitch + (u.at >> 32) * bytes;
      tx_prefetch((uintptr_t)window + ahead, 1);
      tx_prefetch((uintptr_t)to + to_ahead, 1);
      store_pixels(to, bytes, sample_vector(window, pitch, &u, &v, bytes, n_pages, nearest, k));
      take_steps(&u, 1);
      take_steps(&v, 1);
    }
  }
}

TX_INLINE void slide_pixels(const Slide *slide, const TxCpuTile *tile, int bytes,
                            uint64_t done[TX_WARP_CELLS]) {
  const int n_pages = find_reach(&slide->v, VEC_WORDS) / 2 + 1;
  if (find_reach(&slide->u, VEC_WORDS) >= VEC_WORDS || n_pages > MOST_PAGES)
    return;
  if (tile->part.nearest)
    slide_rows(slide, tile, bytes, n_pages, true, done);
  else if (n_pages == 1)
    slide_rows(slide, tile, bytes, 1, false, done);
  else
    slide_rows(slide, tile, bytes, n_pages, false, done);
}

void TX_CPU_OWN(tx_slide_tile)(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]) {
  Slide slide;
  if (plan_slide(&slide, tile))
    TX_WITH_BYTES(tile->store.bytes, slide_pixels(&slide, tile, BYTES, done))
}
