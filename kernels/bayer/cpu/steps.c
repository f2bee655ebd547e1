/* The step of steps.h, written so that a compiler can vectorize it for any instruction set.
 *
 * Even and odd columns are kept apart from reading to writing, so that all the lanes of a vector
 * hold the same colour. */
#include "kernels/bayer/cpu/steps.h"

#include <string.h>

#include "common/cache.h"

enum {
  MOST_PAIRS = TX_BAYER_TILE_WIDTH / 2,
  APRON = 32, /* pairs: one is read, and the rest keeps vectors aligned */
  N_LINES = 5,
};

/* A row of the tile, and a pair of samples on either side. */
typedef struct Line {
  _Alignas(64) uint16_t columns[2][APRON + MOST_PAIRS + APRON];
} Line;

/* For each channel, the even and the odd columns of a row. */
typedef struct Codes {
  _Alignas(64) uint16_t at[3][2][MOST_PAIRS + APRON];
} Codes;

TX_INLINE uint16_t read_sample(int bytes, bool big_endian, const uint8_t *row, ptrdiff_t x) {
  if (bytes == 1)
    return row[x];
  uint16_t word;
  memcpy(&word, row + 2 * x, 2);
  return big_endian ? (uint16_t)(word << 8 | word >> 8) : word;
}

TX_INLINE void split(int bytes, bool big_endian, const uint8_t *restrict from, int n_pairs,
                     Line *restrict line) {
  for (ptrdiff_t i = 0; i < n_pairs; i++) {
    uint16_t both = read_sample(2, false, from, i);
    line->columns[0][APRON + i] =
        bytes == 1 ? both & 0xff : read_sample(2, big_endian, from, 2 * i);
    line->columns[1][APRON + i] =
        bytes == 1 ? both >> 8 : read_sample(2, big_endian, from, 2 * i + 1);
  }
}

static void read_line(const TxBayerJob *job, TxRect tile, int y, Line *line) {
  const uint8_t *row = tx_plane_row(job->in, tx_bayer_reflect(y, job->in.height));
  const uint8_t *from = row + tile.x * job->in_bytes;
  int n_pairs = tile.width / 2;
  if (job->in_bytes == 1)
    split(1, false, from, n_pairs, line);
  else if (job->big_endian)
    split(2, true, from, n_pairs, line);
  else
    split(2, false, from, n_pairs, line);
  const int outer_pairs[] = {-1, n_pairs, n_pairs + 1};
  for (int i = 0; i < 6; i++) {
    int pair = outer_pairs[i / 2], x = tx_bayer_reflect(tile.x + 2 * pair + i % 2, job->in.width);
    line->columns[i % 2][APRON + pair] = read_sample(job->in_bytes, job->big_endian, row, x);
  }
}

/* Around the samples of the even or the odd columns, in five lines from the top down. */
typedef struct Around {
  const uint16_t *same[N_LINES], *left[N_LINES]; /* the right neighbour follows the left one */
} Around;

TX_INLINE Around around_column(const Line *const lines[N_LINES], int parity) {
  Around around;
  for (int i = 0; i < N_LINES; i++) {
    around.same[i] = &lines[i]->columns[parity][APRON];
    around.left[i] = &lines[i]->columns[1 - parity][APRON - 1 + parity];
  }
  return around;
}

TX_INLINE TxBayerSums sums_at(const Around *a, ptrdiff_t i) {
  return (TxBayerSums){
      .own = a->same[2][i],
      .beside = a->left[2][i] + a->left[2][i + 1],
      .above_and_below = a->same[1][i] + a->same[3][i],
      .diagonal = a->left[1][i] + a->left[1][i + 1] + a->left[3][i] + a->left[3][i + 1],
      .far_beside = a->same[2][i - 1] + a->same[2][i + 1],
      .far_above_and_below = a->same[0][i] + a->same[4][i],
  };
}

/* One row's work. */
typedef struct Row {
  const Line *lines[N_LINES];
  int channel; /* of its colour */
  int parity;  /* of that colour's columns */
  int n_pairs;
  Codes *codes;
} Row;

TX_INLINE void make_codes_at(bool green, TxBayerMethod method, TxBayerTone tone,
                             TxBayerLevels levels, const Row *row) {
  int parity = row->parity ^ green, n_pairs = row->n_pairs;
  Around around = around_column(row->lines, parity);
  uint16_t *own = row->codes->at[row->channel][parity], *greens = row->codes->at[1][parity];
  uint16_t *other = row->codes->at[2 - row->channel][parity];
  float own_scale = levels.scales[row->channel], other_scale = levels.scales[2 - row->channel];
  TX_INDEPENDENT_STEPS
  for (ptrdiff_t i = 0; i < n_pairs; i++) {
    TxBayerSums sums = sums_at(&around, i);
    TxBayerPixel pixel = green ? tx_bayer_at_green(method, sums) : tx_bayer_at_color(method, sums);
    own[i] = (uint16_t)tx_bayer_code(tone, &levels, own_scale, pixel.row_color);
    greens[i] = (uint16_t)tx_bayer_code(tone, &levels, levels.scales[1], pixel.green);
    other[i] = (uint16_t)tx_bayer_code(tone, &levels, other_scale, pixel.other_color);
  }
}

TX_INLINE void make_codes_by(TxBayerTone tone, const TxBayerJob *job, const Row *row) {
  if (job->method == TX_BAYER_MALVAR) {
    make_codes_at(false, TX_BAYER_MALVAR, tone, job->levels, row);
    make_codes_at(true, TX_BAYER_MALVAR, tone, job->levels, row);
  } else {
    make_codes_at(false, TX_BAYER_BILINEAR, tone, job->levels, row);
    make_codes_at(true, TX_BAYER_BILINEAR, tone, job->levels, row);
  }
}

static void make_codes(const TxBayerJob *job, const Row *row) {
  if (job->tone == TX_TONE_ROUNDED)
    make_codes_by(TX_TONE_ROUNDED, job, row);
  else if (job->tone == TX_TONE_LINEAR)
    make_codes_by(TX_TONE_LINEAR, job, row);
  else
    make_codes_by(TX_TONE_POWER, job, row);
}

TX_INLINE void write_word(uint8_t *to, ptrdiff_t index, uint16_t word) {
  memcpy(to + 2 * index, &word, 2);
}

/* Pair `i`, or only its first pixel. Whole 16-bit words need the fewest shuffles. */
TX_INLINE void write_pair(TxBayerPacking packing, int bytes, const Codes *codes, int channel,
                          uint8_t *to, ptrdiff_t i, int n_pixels) {
  int n = tx_bayer_pixel_samples(packing);
  uint16_t samples[8];
  TX_UNROLL_FULLY
  for (int s = 0; s < 2 * n; s++)
    samples[s] = (uint16_t)tx_bayer_sample(
        packing, s % n, bytes, codes->at[packing == TX_BAYER_TO_PLANES ? channel : 0][s / n][i],
        codes->at[1][s / n][i], codes->at[2][s / n][i]);
  TX_UNROLL_FULLY
  for (int s = 0; s < n_pixels * n; s++) {
    if (bytes == 2)
      write_word(to, 2 * n * i + s, samples[s]);
    else if (s % 2)
      write_word(to, n * i + s / 2, (uint16_t)(samples[s - 1] | samples[s] << 8));
    else if (s + 1 == n_pixels * n)
      to[2 * n * i + s] = (uint8_t)samples[s];
  }
}

TX_INLINE void write_pixels(TxBayerPacking packing, int bytes, const Codes *codes, int channel,
                            TxPlane plane, TxRect tile, int y) {
  uint8_t *to = tx_plane_pixel(plane, tile.x, y, bytes * tx_bayer_pixel_samples(packing));
  TX_INDEPENDENT_STEPS
  for (ptrdiff_t i = 0; i < tile.width / 2; i++)
    write_pair(packing, bytes, codes, channel, to, i, 2);
  if (tile.width % 2)
    write_pair(packing, bytes, codes, channel, to, tile.width / 2, 1);
}

TX_INLINE void write_row_of(int bytes, const TxBayerJob *job, const Codes *codes, TxRect tile,
                            int y) {
  if (job->packing == TX_BAYER_TO_ALPHA_LAST)
    write_pixels(TX_BAYER_TO_ALPHA_LAST, bytes, codes, 0, job->out[0], tile, y);
  else if (job->packing == TX_BAYER_TO_ALPHA_FIRST)
    write_pixels(TX_BAYER_TO_ALPHA_FIRST, bytes, codes, 0, job->out[0], tile, y);
  else if (job->packing == TX_BAYER_TO_GRAY)
    write_pixels(TX_BAYER_TO_GRAY, bytes, codes, 0, job->out[0], tile, y);
  else if (job->packing == TX_BAYER_TO_TRIPLES)
    write_pixels(TX_BAYER_TO_TRIPLES, 1, codes, 0, job->out[0], tile, y);
  else
    for (int c = 0; c < 3; c++)
      write_pixels(TX_BAYER_TO_PLANES, bytes, codes, c, job->out[c], tile, y);
}

/* Making codes leaves the memory idle, so what comes after it is fetched meanwhile. */
TX_INLINE void prefetch(const TxBayerJob *job, TxRect tile, int y) {
  int pixel_bytes = job->out_bytes * tx_bayer_pixel_samples(job->packing);
  tx_prefetch((uintptr_t)job->in.data + (y + 3) * job->in.pitch + tile.x * job->in_bytes,
              tile.width * job->in_bytes);
  tx_prefetch((uintptr_t)tx_plane_pixel(job->out[0], tile.x, y, pixel_bytes),
              tile.width * pixel_bytes);
}

static void make_tile(const TxBayerJob *job, TxRect tile) {
  Line ring[N_LINES];
  Codes codes;
  for (int i = 0; i < N_LINES - 1; i++)
    read_line(job, tile, tile.y - 2 + i, &ring[i]);
  for (int step = 0, y = tile.y; step < tile.height; step++, y++) {
    read_line(job, tile, y + 2, &ring[(step + N_LINES - 1) % N_LINES]);
    int has_last = (y ^ job->first_y) & 1;
    Row row = {.channel = 2 * has_last,
               .parity = job->first_x ^ has_last,
               .n_pairs = tx_div_up(tile.width, 2),
               .codes = &codes};
    for (int i = 0; i < N_LINES; i++)
      row.lines[i] = &ring[(step + i) % N_LINES];
    prefetch(job, tile, y);
    make_codes(job, &row);
    if (job->out_bytes == 1)
      write_row_of(1, job, &codes, tile, y);
    else
      write_row_of(2, job, &codes, tile, y);
  }
}

const TxBayerSteps TX_CPU_OWN(tx_bayer_steps) = {make_tile};
