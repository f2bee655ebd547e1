/* The steps that each instruction set defines for itself, and their plain versions. All touch
 * exactly the items that they are given, and what they write never overlaps what they read. */
#pragma once

#include "kernels/sample/cpu/tile.h"
#include "kernels/sample/math/staged.h"

#define TX_MAX_TERMS (TX_MAX_COLUMNS + TX_MAX_PLANES)
#define TX_FUSED_TERMS 3 /* as many as a colour matrix has in a row */

typedef struct TxRows {
  uint8_t *first;
  ptrdiff_t pitch;
} TxRows;

/* Up to four rows of a source, and one or two rows of sums that each weigh them in their own way.
 */
typedef struct TxWeighing {
  int n_rows, n_sums;
  const uint8_t *rows[4];
  float weights[2][4];
  float *sums[2];
  int n_begun; /* the sums after those start from 0 */
} TxWeighing;

/* Two rows of a source, and the weights in eighths of the right taps and of the bottom ones. */
typedef struct TxShiftRows {
  const uint8_t *top, *bottom;
  int across, down;
  ptrdiff_t ahead; /* from a row to the one that is prefetched */
} TxShiftRows;

/* What adds up to a run's slots, in order: values, and their gain in each slot. */
typedef struct TxTerms {
  int count;
  const float *gain[TX_MAX_TERMS], *values[TX_MAX_TERMS];
  const float *border_share; /* as tx_border_share() has it; NULL for 0 */
} TxTerms;

/* The first half of tx_blend_bytes(), rounding included, for n pairs of padded pixels. Each channel
 * has its own weights, as pair_weights() makes them. It prefetches `ahead` bytes after what it
 * reads. */
static void blend_pairs(const uint8_t *pairs, ptrdiff_t ahead, int bytes, const uint16_t *weights,
                        uint16_t *to, int n);

/* The second half, for n channels with one weight in 65536ths. Like those below, it prefetches
 * `ahead` bytes after what it writes. A whole row of prefetches at once would make it wait. */
static void blend_rows(const uint16_t *top, const uint16_t *bottom, uint16_t weight, uint8_t *to,
                       size_t ahead, int n);

/* Copies `count` pixels, 1 or 2, from each of a span's offsets, and pads them. */
static void fetch(const uint8_t *from, const uint32_t *offsets, int bytes, int count, uint8_t *to);

/* tx_blend_bytes() on the quads at a span's offsets, giving padded pixels. A weight is the low
 * byte of its word. */
static void blend_quads(TxPlane from, const uint32_t *offsets, int bytes, const uint32_t *across,
                        const uint32_t *down, uint8_t *to);

/* Adds rows of n bytes to the sums, which have room for a multiple of TX_LANES. Returns how many it
 * has done, and leaves the rest to the caller. `ahead` leads from a row to one that is wanted soon.
 */
static int add_byte_rows(const TxWeighing *weighing, ptrdiff_t ahead, int n);

/* Weighs and adds the taps' columns, each of which is TX_LANES floats for each channel. */
static void sum_lanes(const float *columns, const TxTap *taps, int n_taps, int channels,
                      float *sums);

/* Rounds and clamps such sums of four channels to a word for each lane. */
static void round_lanes(const float *sums, uint32_t *words);

/* Mixes n samples into pixels whose bytes are the slots from `first` on. False if it leaves them to
 * the caller. */
static bool mix_bytes(const TxMix *mix, const TxTerms *terms, int first, int bytes, uint8_t *to,
                      size_t ahead, int n);

/* tx_pass_colors() for up to TX_RUN samples. The rows have TX_LANES zeros after them, which it may
 * overwrite. */
static void pass_stages(const TxStages *stages, float *const rgb[3], int n);

/* Copies n pixels from `last` backwards. `from_ahead` is for prefetching what it reads. */
static void reverse(const uint8_t *last, ptrdiff_t from_ahead, int bytes, uint8_t *to, size_t ahead,
                    int n);

/* tx_blend_bytes() for the n samples whose left taps are the pixels from `first` on, and which are
 * stored in that order or `backwards`. */
static void shift_pixels(const TxShiftRows *rows, int first, int bytes, bool backwards, uint8_t *to,
                         size_t ahead, int n);

/* Drops the fourth byte of n pixels. */
static void pack_triples(const uint8_t *from, uint8_t *to, int n);

/* Pixel (x, y) of `from`, which has that size, becomes pixel (y, x) of `to`. `cold` says that
 * they are not in the cache. */
static void transpose(TxRows from, int width, int height, int bytes, TxRows to, bool cold);

TX_INLINE void prefetch_targets(const TxCpuTile *tile, int x, int y, int n) {
  for (const TxTarget *target = tile->targets; target < tile->targets + tile->store.n_targets;
       target++)
    tx_prefetch((uintptr_t)target->data + y * target->pitch + (size_t)x * target->step,
                n * target->step);
}

/* The weights of a pair's pixels in 256ths, a byte each. 256 does not fit, so where the second
 * pixel has no weight it must be the first again. */
TX_INLINE uint16_t pair_weights(uint8_t second) {
  return second ? (uint16_t)(second << 8 | (256 - second)) : 0x8080;
}

/* Needs only the second weight. */
TX_INLINE void plain_blend_pairs(const uint8_t *restrict pairs, int bytes,
                                 const uint16_t *restrict weights, uint16_t *restrict to, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    for (int c = 0; c < bytes; c++) {
      int a = pairs[2 * i * bytes + c], b = pairs[(2 * i + 1) * bytes + c];
      to[i * bytes + c] = (uint16_t)(a * 256 + 128 + (b - a) * (weights[i * bytes + c] >> 8));
    }
  }
}

/* The second half of tx_blend_bytes(), within 16 bits. The weight is in 65536ths. */
TX_INLINE uint8_t blend_sums(uint16_t top, uint16_t bottom, uint16_t weight) {
  uint16_t rise = (uint16_t)((uint32_t)(uint16_t)(bottom - top) * weight >> 16);
  return (uint8_t)((uint16_t)(top + rise - (bottom < top ? weight : 0)) >> 8);
}

TX_INLINE void plain_blend_rows(const uint16_t *restrict top, const uint16_t *restrict bottom,
                                uint16_t weight, uint8_t *restrict to, int n) {
  for (int i = 0; i < n; i++)
    to[i] = blend_sums(top[i], bottom[i], weight);
}

TX_INLINE void plain_reverse(const uint8_t *restrict last, int bytes, uint8_t *restrict to, int n) {
  for (ptrdiff_t i = 0; i < n; i++)
    memcpy(to + i * bytes, last - i * bytes, bytes);
}

/* `left` and `right` are bytes of the rows. */
TX_INLINE uint8_t blend_eighths(const TxShiftRows *rows, ptrdiff_t left, ptrdiff_t right) {
  const int top = rows->top[left] * (8 - rows->across) + rows->top[right] * rows->across;
  const int bottom = rows->bottom[left] * (8 - rows->across) + rows->bottom[right] * rows->across;
  return (uint8_t)((uint16_t)(top * (8 - rows->down) + bottom * rows->down + 32) >> 6);
}

TX_INLINE void plain_shift_pixels(TxShiftRows rows, int first, int bytes, bool backwards,
                                  uint8_t *restrict to, int n) {
  for (ptrdiff_t i = 0; i < n; i++)
    for (int c = 0; c < bytes; c++)
      to[(backwards ? n - 1 - i : i) * bytes + c] =
          blend_eighths(&rows, (first + i) * bytes + c, (first + i + 1) * bytes + c);
}

static inline void plain_pack_triples(const uint8_t *restrict from, uint8_t *restrict to, int n) {
  for (ptrdiff_t i = 0; i < n; i++)
    for (int c = 0; c < 3; c++)
      to[3 * i + c] = from[4 * i + c];
}

TX_INLINE TxRows rows_from(TxRows rows, int x, int y, int bytes) {
  return (TxRows){rows.first + y * rows.pitch + (ptrdiff_t)x * bytes, rows.pitch};
}

/* `step` is the bytes from one pixel of `to` to the next. */
TX_INLINE void plain_transpose(TxRows from, int width, int height, int bytes, TxRows to, int step) {
  for (int x = 0; x < width; x++)
    for (int y = 0; y < height; y++)
      memcpy(rows_from(to, y, x, step).first, rows_from(from, x, y, bytes).first, bytes);
}
