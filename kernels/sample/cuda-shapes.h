/* What the sampler's CUDA kernels and their planner agree on. */
#pragma once

#include "kernels/sample/patch.h"
#include "kernels/sample/wide.h"

/* Direct, convert and wide: a block takes a tile as wide as a cell, and each thread a run of rows
 * in one column, a batch of them at a time so that their loads overlap. */
#define TX_TILE_WIDTH TX_CELL
#define TX_TILE_THREADS 256
#define TX_BATCH 4
#define TX_THREADS_PER_COLUMN (TX_TILE_THREADS / TX_TILE_WIDTH)

/* Direct: a source's window is copied to shared memory in chunks of this many bytes. */
#define TX_CHUNK 16

#define TX_SEPARABLE_THREADS 256
#define TX_SEPARABLE_MAX_SIDE 64

/* Separable: where a tile's samples along one axis have their taps in one source. */
typedef struct TxAxisTaps {
  int first[TX_SEPARABLE_MAX_SIDE]; /* TX_CLIPPED where the border shows */
  float fraction[TX_SEPARABLE_MAX_SIDE];
  TxNorm norm[TX_SEPARABLE_MAX_SIDE];
  int low, high; /* the taps of all of them, inclusive */
  int padding[2];
} TxAxisTaps;

#define TX_CLIPPED INT32_MAX

typedef struct TxRowTap {
  float weight;
  uint32_t offset; /* of the row, in bytes */
} TxRowTap;
