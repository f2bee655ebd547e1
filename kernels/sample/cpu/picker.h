/* Takes chosen pixels of a row, the same ones from row after row. */
#pragma once

#include "kernels/sample/cpu/tile.h"

#define TX_PICK_BYTES (2 * TX_RUN_BYTES)
#define TX_PICK_WINDOWS 4
#define TX_LEAST_WINDOW_BYTES 16

typedef struct TxPicker TxPicker;

/* Copies the pixels, or gives what the step blend_pairs() makes of them. */
typedef void (*TxPickFunc)(const TxPicker *picker, const uint8_t *row, void *to);

struct TxPicker {
  int count;
  int from_bytes, to_bytes; /* of a pixel; a byte that is added has any value */
  int row_bytes;
  uint32_t border;         /* what TX_OUTSIDE picks */
  const uint16_t *weights; /* if the pixels are pairs to blend */
  int16_t index[TX_PICK_BYTES];
  /* For byte shuffles: each window's worth of the result comes from a few windows of the row. `run`
   * is NULL where they would not do. */
  TxPickFunc run;
  ptrdiff_t ahead; /* from a window to what is prefetched beside it; may change from row to row */
  int32_t starts[TX_PICK_WINDOWS][TX_PICK_BYTES / TX_LEAST_WINDOW_BYTES];
  _Alignas(TX_CACHE_LINE) uint8_t shuffles[TX_PICK_WINDOWS][TX_PICK_BYTES];
};

/* Completes a picker that is filled in up to `index`, and whose `run` is NULL. */
typedef void TxPickPlanner(TxPicker *picker);
TX_CPU_DECLARE(TxPickPlanner, tx_plan_pick);
