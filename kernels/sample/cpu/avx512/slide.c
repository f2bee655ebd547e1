/* Under a gentle affine map, the taps of a vector of samples lie in a window of a few short rows.
 * Loading those and permuting them costs far less than fetching each tap, and the positions never
 * leave the registers. */
#include "kernels/sample/cpu/avx512/slide.h"

#include "common/vector/vector.h"
#include "kernels/sample/math/locate.h"

enum {
  SPAN_VECTORS = TX_SPAN / VEC_WORDS,
  MOST_PAGES = 3, /* of two rows each; with more, gathers are as fast */
  ROWS_AHEAD = 4, /* of the output, for prefetching */
};

/* One coordinate in the source, from a vector's first sample to each of its samples. */
typedef struct Steps {
  VecU32 fraction;
  VecI32 whole; /* less `least` */
  int least;
  int reach; /* the greatest of `whole`, with a carry */
} Steps;

typedef struct Axis {
  Steps steps[2]; /* from an even and an odd position, which subsampled chroma halves */
  TxFixed first;  /* at the tile's corner, before that halving */
  TxFixed per_x, per_y;
  int sub;
} Axis;

typedef struct Slide {
  Axis u, v;
  TxPlane plane;
  int n_pages;
  ptrdiff_t ahead; /* from a window to the row that is prefetched */
} Slide;

/* Returns the reach. */
static int plan_axis(Axis *axis, const TxRamp *ramp, const TxCpuTile *tile, TxSiting siting,
                     TxFixed rounding) {
  axis->first = tx_ramp_at(ramp, tile->x, tile->y) +
                tx_source_coordinate(0, siting, rounding) * (1 << siting.sub);
  axis->per_x = ramp->per_x;
  axis->per_y = ramp->per_y;
  axis->sub = siting.sub;
  for (int odd = 0; odd < 2; odd++) {
    Steps *steps = &axis->steps[odd];
    steps->least = steps->reach = 0;
    for (int i = 0; i < VEC_WORDS; i++) {
      TxFixed step = ((odd & siting.sub) + ramp->per_x * i) >> siting.sub;
      steps->fraction[i] = (uint32_t)step;
      steps->whole[i] = tx_whole(step);
      steps->least = tx_min(steps->least, tx_whole(step));
      steps->reach = tx_max(steps->reach, tx_whole(step) + ((uint32_t)step != 0));
    }
    steps->whole -= steps->least;
    steps->reach -= steps->least;
  }
  return tx_max(axis->steps[0].reach, axis->steps[1].reach);
}

static bool plan_slide(Slide *slide, const TxCpuTile *tile) {
  const TxSampleItem *item = tile->item;
  if (item->method != TX_METHOD_DIRECT || tx_is_curved(item) || item->alpha.weighs)
    return false;
  const TxSource *source = &item->sources[tile->part_index];
  if (!tx_pixel_is_8bit(source->layout) ||
      MAX(llabs(tile->part.u.per_x), llabs(tile->part.v.per_x)) > 2 * TX_FIXED_ONE)
    return false;
  TxFixed rounding = tx_tap_rounding(item->method, source->layout, tile->part.nearest);
  int across = plan_axis(&slide->u, &tile->part.u, tile, source->x, rounding);
  slide->n_pages = plan_axis(&slide->v, &tile->part.v, tile, source->y, rounding) / 2 + 1;
  /* The outermost samples of subsampled chroma may lie outside a cropped picture. */
  const int left = source->x.sub, top = source->y.sub;
  slide->u.first -= left * (TX_FIXED_ONE << left);
  slide->v.first -= top * (TX_FIXED_ONE << top);
  slide->plane =
      (TxPlane){tx_plane_pixel(source->plane, left, top, tile->store.bytes), source->plane.pitch,
                source->plane.width - 2 * left, source->plane.height - 2 * top};
  slide->ahead = (tile->part.v.per_y < 0 ? -ROWS_AHEAD : 2 * slide->n_pages + ROWS_AHEAD) *
                 (ptrdiff_t)source->plane.pitch;
  return across < VEC_WORDS && slide->n_pages <= MOST_PAGES;
}

/* One coordinate along a row of the tile. */
typedef struct Walk {
  VecU32 fraction, sums; /* the steps', and those plus the first sample's */
  VecI32 whole;
  TxFixed at, step; /* of the window's corner, and to the next vector's */
} Walk;

TX_INLINE Walk start_walk(const Axis *axis, int y) {
  TxFixed first = axis->first + axis->per_y * y;
  const Steps *steps = &axis->steps[first & 1];
  return (Walk){steps->fraction, steps->fraction + (uint32_t)(first >> axis->sub), steps->whole,
                (first >> axis->sub) + steps->least * TX_FIXED_ONE,
                axis->per_x * VEC_WORDS >> axis->sub};
}

/* Whether the windows of a cell's span, with that many pixels each, lie within `size`. */
TX_INLINE bool stays_within(const Walk *walk, int cell, int window, int size) {
  const uint64_t end = (uint64_t)tx_max(size - window + 1, 0) << 32;
  const TxFixed first = walk->at + walk->step * SPAN_VECTORS * cell;
  return (uint64_t)first < end && (uint64_t)(first + walk->step * (SPAN_VECTORS - 1)) < end;
}

TX_INLINE bool stays_inside(const Walk *u, const Walk *v, int cell, int n_pages, TxPlane plane) {
  return stays_within(u, cell, VEC_WORDS + 1, plane.width) &&
         stays_within(v, cell, 2 * n_pages + 1, plane.height);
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

/* The top byte of each fraction, in the low or the high byte of both its halves. */
TX_INLINE VecU16 spread_weights(VecU32 fractions, bool high) {
  const LaneU16 tops = {3, 3, 7, 7, 11, 11, 15, 15};
  return (VecU16)vec_reorder((VecU8)fractions, (LaneU8)(high ? tops << 8 | 0xff : tops | 0xff00));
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
  const ptrdiff_t pitch = (ptrdiff_t)plane.pitch, ahead = slide->ahead;
  const size_t to_ahead = 2 * tile->targets->pitch;
  const Constants k = {held_in_register(0xff), held_in_register(128)};
  const int n_cells = tile->width / TX_SPAN;
  for (int y = 0; y < tile->height; y++) {
    Walk u = start_walk(&slide->u, y), v = start_walk(&slide->v, y);
    /* Those that stay inside lie together. */
    int first = 0, end = n_cells;
    while (first < end && !stays_inside(&u, &v, first, n_pages, plane))
      first++;
    while (first < end && !stays_inside(&u, &v, end - 1, n_pages, plane))
      end--;
    for (int cell = first; cell < end; cell++)
      done[cell] |= UINT64_C(1) << y;
    take_steps(&u, first * SPAN_VECTORS);
    take_steps(&v, first * SPAN_VECTORS);
    uint8_t *to = tx_target_sample(tile->targets, first * TX_SPAN, y);
    for (int left = (end - first) * SPAN_VECTORS; left > 0; left--, to += VEC_WORDS * bytes) {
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
  if (tile->part.nearest)
    slide_rows(slide, tile, bytes, slide->n_pages, true, done);
  else if (slide->n_pages == 1)
    slide_rows(slide, tile, bytes, 1, false, done);
  else
    slide_rows(slide, tile, bytes, slide->n_pages, false, done);
}

void tx_slide_tile(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]) {
  Slide slide;
  if (plan_slide(&slide, tile))
    TX_WITH_BYTES(tile->store.bytes, slide_pixels(&slide, tile, BYTES, done))
}
