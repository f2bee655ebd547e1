/* A gather lists bytes of rows in a pattern that repeats. A processor with a byte shuffle takes
 * them a vector at a time, from a few windows of those rows. */
#pragma once

#include "common/portable.h"

#define TX_GROUP_BYTES 16
#define TX_GATHER_LANES 4   /* the most; each has windows of its own */
#define TX_GATHER_VECTOR 64 /* the most bytes */
#define TX_GATHER_WINDOWS 8
#define TX_POOL_STRIDES 64

typedef struct TxRow {
  const uint8_t *pixels;
  int pixel_bytes, width;
  uintptr_t next; /* if it comes from the input: where the next of its kind will, for prefetching */
} TxRow;

/* One byte of a group. A pixel outside the row reads the nearest edge. */
typedef struct TxPick {
  const TxRow *row; /* NULL: the byte is 0 */
  int pixel, byte;  /* in the first group */
  int advance;      /* pixels from group to group; the same for all picks from a row */
  uint8_t operand;  /* what the gather's user applies to the byte: bits to set, or a weight */
} TxPick;

typedef struct TxWindow {
  uint8_t shuffle[TX_GATHER_VECTOR]; /* 0x80 gives 0 */
  const TxRow *row;
  int starts[TX_GATHER_LANES]; /* bytes into the row */
  int advance;                 /* bytes from vector to vector */
} TxWindow;

/* How the lanes of all a stride's windows lie in their rows. The special cases are one load. */
typedef enum TxLanes {
  TX_LANES_APART,
  TX_LANES_TOGETHER, /* on the same bytes */
  TX_LANES_ADJACENT,
  /* Adjacent, and so are the 2 or 4 windows and the vectors. The shuffles leave the result in
   * pieces of a window's bytes / n_windows, which the lanes take turns to give. Every byte comes
   * from the row. */
  TX_LANES_THINNED,
} TxLanes;

/* Vectors of the gather, a period apart, that have the same shuffles. */
typedef struct TxStride {
  int start, n_vectors, n_windows;
  TxLanes lanes;
  uint8_t operands[TX_GATHER_VECTOR];
  TxWindow windows[TX_GATHER_WINDOWS];
} TxStride;

typedef struct TxGather {
  int size;        /* in bytes; the last group may be cut short */
  int group_bytes; /* a power of two, or 6 */
  TxPick picks[TX_GROUP_BYTES];
  int period;    /* in bytes: whole vectors, and whole groups */
  int n_strides; /* 0 where windows will not do */
  TxStride *strides;
} TxGather;

/* What an instruction set shuffles. */
typedef struct TxShuffler {
  int vector_bytes, window_bytes;
} TxShuffler;

/* Holds the strides of all a tile's gathers. */
typedef struct TxStridePool {
  int n_taken;
  TxStride strides[TX_POOL_STRIDES];
} TxStridePool;

/* Where in its row a pick lies, in that group. */
TX_INLINE int tx_pick_offset(const TxPick *pick, int group) {
  int pixel = tx_clamp(pick->pixel + group * pick->advance, 0, pick->row->width - 1);
  return pixel * pick->row->pixel_bytes + pick->byte;
}

/* Completes a gather that is filled in up to `picks`. No window leaves its row. The last vector
 * may overlap others. */
void tx_plan_windows(TxGather *gather, TxShuffler by, TxStridePool *pool);
