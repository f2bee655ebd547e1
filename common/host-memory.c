#include "common/host-memory.h"

#include <stdlib.h>
#include <string.h>

enum {
  PAGE_BYTES = 4096
};

uint8_t *tx_host_alloc(size_t size, GError **error) {
  void *data;
  if (posix_memalign(&data, PAGE_BYTES, MAX(size, 1)) == 0)
    return data;
  g_set_error(error, TX_ERROR, TX_ERROR_NO_MEMORY, "out of host memory (%zu bytes wanted)", size);
  return NULL;
}

void tx_host_copy(const TxCopy *copy) {
  for (size_t y = 0; y < copy->rows; y++)
    memcpy(copy->to + y * copy->to_pitch, copy->from + y * copy->from_pitch, copy->row_bytes);
}
