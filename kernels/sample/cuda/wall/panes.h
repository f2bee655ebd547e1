/* The job of wall.cu: upright resizes of 8-bit planes that keep their format and repeat their
 * edges. Their short form travels in the launch's parameters, so no copy has to precede it. */
#pragma once

#include "kernels/geometry/fixed-point.h"

#define TX_WALL_THREADS 64 /* of a block: a word of a row for each */
#define TX_WALL_BATCH 4    /* rows that a thread works on together */
#define TX_MOST_PANES 51

typedef enum TxPaneFilter {
  TX_PANE_NEAREST,
  TX_PANE_LINEAR,
  TX_PANE_WEIGHTED,
  TX_PANE_FLATTENED,
} TxPaneFilter;

/* The taps of sample i are those of (start + i * step) / 2^sub. */
typedef struct TxPaneAxis {
  TxFixed start, step;
} TxPaneAxis;

/* One plane of one item. Both pitches are multiples of 4. */
typedef struct TxPane {
  TxPaneAxis across, down;
  const uint8_t *in;
  uint8_t *out;
  uint32_t in_pitch, out_pitch;
  uint16_t in_width, in_height, width, height;
  uint32_t first_block;
  uint32_t ground;  /* what it is flattened on */
  uint16_t columns; /* of blocks */
  uint8_t pixel_bytes, sub_x, sub_y, alpha_byte;
  uint8_t filter; /* a TxPaneFilter */
} TxPane;

typedef struct TxWallJob {
  int n_panes;
  int block_rows; /* at most one for each lane of a warp */
  TxPane panes[TX_MOST_PANES];
} TxWallJob;
