/* A job that moves codes from the bit fields of one format to those of another, and its definition,
 * which compiles as C and as CUDA.
 *
 * Both sides see a row as 32-bit words, each of which is turned little-endian first. A plane's
 * fields repeat after a period of a few words. */
#pragma once

#include "common/plane.h"

#define TX_MOST_PERIOD_WORDS 4 /* v210 */
#define TX_MOST_WORD_FIELDS 6  /* two pixels of RGB16 */
#define TX_MOST_PERIOD_SAMPLES 6

/* A sample within a period. */
typedef struct TxFieldSpot {
  uint8_t component, sample; /* counted from the period's first */
  uint8_t word, shift;       /* of the whole code, above any fraction */
} TxFieldSpot;

typedef struct TxCodedPlane {
  uint8_t *data;
  size_t pitch;
  int row_bytes, rows;
  int period; /* in words */
  TxFieldSpot spots[TX_MOST_PERIOD_WORDS][TX_MOST_WORD_FIELDS];
  int n_taps; /* of an output's samples: 1, 2 above each other, or 4 */
} TxCodedPlane;

typedef struct TxCodedComponent {
  int plane, width, height;
  uint32_t mask;
  int per_period;
  TxFieldSpot spots[TX_MOST_PERIOD_SAMPLES];
} TxCodedComponent;

typedef struct TxCodedFrame {
  int n_planes, n_components;
  int word_fields;     /* in each word of every plane */
  uint32_t byte_order; /* four nibbles: the byte in memory of each byte of a word, lowest first */
  uint32_t filler;
  TxCodedPlane planes[TX_MAX_PLANES];
  TxCodedComponent components[4];
} TxCodedFrame;

#define TX_LITTLE_ENDIAN 0x3210

/* Output sample i lies at start + i * step among the input's, in eighths. */
typedef struct TxRecodeAxis {
  int start, step;
  int keeps; /* the bits of that which count: all, or with `nearest` the whole part */
} TxRecodeAxis;

#define TX_SUM_BITS 6 /* a sample's weights add up to 64 */

typedef struct TxRecodeJob {
  TxCodedFrame in, out;
  TxRecodeAxis across[4], down[4]; /* for each component */
  bool keeps_fraction;             /* the output has room for sums that are not rounded */
  /* For a GPU: the first block of each plane in a row of the grid, and then their number. */
  int first_blocks[TX_MAX_PLANES + 1];
} TxRecodeJob;

typedef struct TxRecodeTaps {
  int first, second;
  uint32_t weight; /* of the second, in eighths */
} TxRecodeTaps;

/* Among n samples. Past the edge, the last one repeats. */
TX_INLINE TxRecodeTaps tx_recode_taps(TxRecodeAxis axis, int i, int n) {
  int place = tx_clamp((axis.start + i * axis.step) & axis.keeps, 0, 8 * (n - 1));
  TxRecodeTaps taps = {place >> 3, tx_min((place >> 3) + 1, n - 1), (uint32_t)place & 7};
  return taps;
}

TX_INLINE uint32_t tx_recode_blend(uint32_t first, uint32_t second, uint32_t weight) {
  return first * (8 - weight) + second * weight;
}

/* A sum of 64ths as it is stored: whole, with ties to even, unless its fraction is kept. */
TX_INLINE uint32_t tx_recode_round(uint32_t sum, bool keeps_fraction) {
  uint32_t odd = sum >> TX_SUM_BITS & 1;
  return keeps_fraction ? sum : (sum + (1 << (TX_SUM_BITS - 1)) - 1 + odd) >> TX_SUM_BITS;
}
