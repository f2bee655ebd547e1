/* Plain host memory, and copies of rows. */
#pragma once

#include "common/error.h"
#include "common/layout.h"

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

static inline TxCopy tx_copy_of_plane(const TxPlaneLayout *rows, TxPlane to, TxPlane from) {
  return (TxCopy){to.data, to.pitch, from.data, from.pitch, rows->row_bytes, (size_t)rows->height};
}

/* Whether the copy is one run of row_bytes * rows bytes on both sides. */
static inline bool tx_copy_is_linear(const TxCopy *copy) {
  return copy->rows == 1 ||
         (copy->to_pitch == copy->row_bytes && copy->from_pitch == copy->row_bytes);
}

/* Between two places on the host, on the calling thread. */
void tx_host_copy(const TxCopy *copy);

/* Copies a frame in slices, on at most `n_threads` threads (0: automatic). Only the rows' sizes are
 * taken from `layout`. */
void tx_host_stage(const TxFrameLayout *layout, const TxPlane *to, const TxPlane *from,
                   int n_threads);
