/* One frame's bit rotation, as the kernels see it.
 *
 * Every layout is a series of bit matrices, called bands, that are transposed one by one. A band
 * is stored either as lines or as columns, and bit c of line i is bit i of column c:
 *
 *              a band            its lines              its columns
 *   swath      head-length rows  the rows (frame)       packed
 *   planes     a row             bit planes (packed)    the pixels (frame)
 *   shuffle    a block           bit planes (packed)    the pixels (frame)
 *
 * So there are only two kernels, to columns and to lines, and each serves as the other's inverse.
 */
#pragma once

#include "common/plane.h"

/* A plane takes two parts where its last block of pixels is shorter than the others. */
#define TX_BITS_MAX_PARTS (2 * TX_MAX_PLANES)

/* A GPU thread holds 32 words. In shared memory they come with up to 1/24 of padding. */
#define TX_BITS_THREAD_SHARED_BYTES 136
#define TX_BITS_MAX_BLOCK_THREADS 256

/* For dividing by a multiplication and a shift. */
typedef struct TxDivisor {
  uint32_t value, multiplier, shift;
} TxDivisor;

/* How a GPU cuts bands into tiles. A strip is the columns that one 32-bit word of a line crosses,
 * and a slice is the bytes of a column that one tile holds. */
typedef struct TxBitsTiling {
  int n_tiles;
  TxDivisor tiles_across, n_slices;
  int log2_threads; /* that work on a tile */
  int log2_lanes;   /* how many of them lie side by side along a line */
  int strips;       /* of a tile */
  int slice_bytes;
  /* Whether lines are aligned for a thread to take its strips in one vector. If not, its strips are
   * spaced out, so that neighbouring threads still touch neighbouring words. */
  bool aligned_lines;
  int lane_step, strip_step; /* in strips: to the next thread's, and to a thread's own next */
  /* The slices of all columns are a stream with a `gap` in memory after every `run` bytes. */
  TxDivisor run;
  uint32_t gap;
  int chunk_bytes; /* the most that is aligned everywhere in that stream */
  TxDivisor span;  /* bytes of shared memory between two words of padding */
} TxBitsTiling;

/* Line i of band b starts at data + b * band_pitch + i * pitch, not counting absent lines. Those
 * are not stored, and count as zeros. */
typedef struct TxBitLines {
  uint8_t *data;
  size_t band_pitch;
  uint32_t pitch;
  uint32_t bytes; /* of a line; bits past the last column are written as zeros */
  int missing;    /* how many of the last band's last lines are absent */
  uint64_t mask;  /* which of a band's first 64 lines are present */
} TxBitLines;

/* The columns of all bands follow one another, from byte `start` of a stream that is broken into
 * rows. */
typedef struct TxBitColumns {
  uint8_t *data;
  uint32_t pitch, row_bytes, start;
  int count; /* in a band */
  int depth; /* bytes of a column */
} TxBitColumns;

typedef struct TxBitsPart {
  TxBitLines lines;
  TxBitColumns columns;
  int n_bands;
  int leftover; /* bytes after the last band that are the same on both sides */
  TxBitsTiling tiling;
} TxBitsPart;

typedef enum TxBitsSide {
  TX_SIDE_NEITHER,
  TX_SIDE_LINES,
  TX_SIDE_COLUMNS,
} TxBitsSide;

typedef struct TxBitsJob {
  int first_blocks[TX_BITS_MAX_PARTS]; /* of each part, on a GPU; the grid's end after the last */
  int n_parts;
  TxBitsSide target;
  TxBitsSide msb_first;
  /* The side that holds 8-bit pixels, each of which stands for one bit. Gray lines have a byte for
   * each column; a gray column is one byte, whose bit goes to line 7. */
  TxBitsSide gray;
  uint8_t threshold;
  bool invert;
  TxBitsPart parts[TX_BITS_MAX_PARTS];
} TxBitsJob;

/* Bit i tells whether line first + i of the band is present. `first` is a multiple of 8. */
TX_INLINE uint32_t tx_bits_present_lines(const TxBitsPart *part, int band, int first) {
  int n = 8 * part->columns.depth - (band == part->n_bands - 1 ? part->lines.missing : 0) - first;
  uint32_t present = n >= 32 ? ~0u : ~(~0u << tx_max(n, 0));
  return first < 64 ? present & (uint32_t) ~(~part->lines.mask >> first) : present;
}

/* Where the first present line from `first` on starts. */
TX_INLINE uint8_t *tx_bits_line(const TxBitsPart *part, int band, int first) {
  uint64_t absent = ~part->lines.mask & (first < 64 ? ~(UINT64_MAX << first) : UINT64_MAX);
#ifdef __CUDA_ARCH__
  int index = first - __popcll(absent);
#else
  int index = first - __builtin_popcountll(absent);
#endif
  return part->lines.data + band * part->lines.band_pitch + (size_t)index * part->lines.pitch;
}

/* Where a column of a band starts in the columns' stream, if each has `depth` bytes. */
TX_INLINE uint32_t tx_bits_column_position(const TxBitColumns *columns, int band, int column,
                                           int depth) {
  return columns->start + ((uint32_t)band * columns->count + column) * depth;
}

TX_INLINE uint8_t *tx_bits_column_byte(const TxBitColumns *columns, uint32_t position) {
  return columns->data + (size_t)(position / columns->row_bytes) * columns->pitch +
         position % columns->row_bytes;
}

/* Copies byte `index` of a part's leftover. */
TX_INLINE void tx_bits_copy_leftover(const TxBitsPart *part, TxBitsSide target, int index) {
  const TxBitColumns *columns = &part->columns;
  uint32_t at = tx_bits_column_position(columns, part->n_bands, 0, columns->depth) + index;
  uint8_t *pixel = tx_bits_column_byte(columns, at);
  uint8_t *packed = part->lines.data + part->n_bands * part->lines.band_pitch + index;
  if (target == TX_SIDE_LINES)
    *packed = *pixel;
  else
    *pixel = *packed;
}
