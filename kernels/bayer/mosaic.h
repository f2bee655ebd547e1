/* How a sensor's frame is stored. */
#pragma once

#include "common/portable.h"

typedef struct TxMosaic {
  int red_x, red_y; /* of the first red sample: 0 or 1 */
  int depth;        /* 8 in bytes, or 9 to 16 in the low bits of 16-bit words */
  bool big_endian;
} TxMosaic;

TX_INLINE int tx_mosaic_sample_bytes(TxMosaic mosaic) {
  return mosaic.depth > 8 ? 2 : 1;
}

TX_INLINE int tx_mosaic_white(TxMosaic mosaic) {
  return (1 << mosaic.depth) - 1;
}
