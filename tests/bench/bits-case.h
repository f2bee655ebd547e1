/* A row of the bit rotation benchmarks: one direction of one format, on rows without padding. */
#pragma once

#include "kernels/bits/bits.h"

typedef struct TxBitsCase {
  char name[80];
  TxBitsFormat format;
  TxBitsDirection direction;
  size_t frame_bytes, in_bytes, out_bytes;
  double most_copies; /* the target on a GPU, or 0 */
} TxBitsCase;

/* Every layout and its inverse on the usual pixel formats, as an array of TxBitsCase. */
GArray *tx_bits_cases(int width, int height);

void tx_bits_case_prepare(const TxBitsCase *row, TxBitsJob *job, uint8_t *in, uint8_t *out);
