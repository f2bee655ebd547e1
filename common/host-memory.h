/* Plain host memory, and copies of rows. */
#pragma once

#include "common/error.h"
#include "common/portable.h"

/* Uninitialized and aligned to a page. NULL on failure. Release it with free(). */
uint8_t *tx_host_alloc(size_t size, GError **error);

typedef struct TxCopy {
  uint8_t *to;
  size_t to_pitch;
  const uint8_t *from;
  size_t from_pitch;
  size_t row_bytes;
  size_t rows;
} TxCopy;

/* Whether the copy is one run of row_bytes * rows bytes on both sides. */
static inline bool tx_copy_is_linear(const TxCopy *copy) {
  return copy->rows == 1 ||
         (copy->to_pitch == copy->row_bytes && copy->from_pitch == copy->row_bytes);
}

void tx_host_copy(const TxCopy *copy);
