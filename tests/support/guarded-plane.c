#include "tests/support/guarded-plane.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum {
  GUARD_BYTES = 512,
  MAX_PADDING = 64,
};

typedef struct Guarded {
  TxGuardedPlane plane;
  const TxBackend *backend;
  uint8_t *host_block, *device_block;
  size_t start; /* of the first pixel in a block */
  size_t size;
  GSList *sent; /* copies of the host's block, which the stream may still be reading */
} Guarded;

void tx_test_fill_noise(GRand *random, uint8_t *data, size_t size) {
  /* xorshift64*, since GRand would take most of a test's time. */
  uint64_t state = (uint64_t)g_rand_int(random) << 32 | 1;
  for (size_t i = 0; i < size; i += sizeof state) {
    state ^= state >> 12;
    state ^= state << 25;
    state ^= state >> 27;
    uint64_t bits = state * UINT64_C(0x2545f4914f6cdd1d);
    memcpy(data + i, &bits, MIN(sizeof bits, size - i));
  }
}

void tx_test_assert_rows_equal(TxPlane actual, TxPlane expected, size_t row_bytes) {
  g_assert_cmpint(actual.height, ==, expected.height);
  for (int y = 0; y < actual.height; y++) {
    const uint8_t *got = tx_plane_row(actual, y), *wanted = tx_plane_row(expected, y);
    if (memcmp(got, wanted, row_bytes) == 0)
      continue;
    size_t x = 0;
    while (got[x] == wanted[x])
      x++;
    g_error("byte %zu of row %d is %d, not %d", x, y, got[x], wanted[x]);
  }
}

static void copy_block(const Guarded *self, TxCopyKind kind, uint8_t *to, const uint8_t *from) {
  const TxBackend *backend = self->backend;
  g_autoptr(GError) error = NULL;
  TxCopy copy = {.to = to, .from = from, .row_bytes = self->size, .rows = 1};
  tx_device_copy(backend->device, backend->stream, kind, &copy, &error);
  g_assert_no_error(error);
}

static void finish_copies(Guarded *self) {
  g_autoptr(GError) error = NULL;
  tx_device_finish(self->backend->device, self->backend->stream, &error);
  g_assert_no_error(error);
  g_clear_slist(&self->sent, g_free);
}

/* No slack half of the time: that is what real frames mostly have. */
static size_t random_slack(GRand *random, size_t alignment) {
  size_t slack = g_rand_boolean(random) ? 0 : (size_t)g_rand_int_range(random, 1, MAX_PADDING);
  return (slack + alignment - 1) / alignment * alignment;
}

TxGuardedPlane *tx_guarded_plane_new(const TxBackend *backend, GRand *random, TxPlaneShape shape) {
  size_t alignment = MAX(shape.alignment, 1);
  size_t row_bytes = shape.row_bytes ? shape.row_bytes : (size_t)shape.width;
  size_t pitch = shape.pitch;
  if (!pitch)
    pitch = (row_bytes + alignment - 1) / alignment * alignment + random_slack(random, alignment);
  g_assert_cmpuint(pitch, >=, row_bytes);

  Guarded *self = g_new0(Guarded, 1);
  self->backend = backend;
  self->start = GUARD_BYTES + random_slack(random, alignment);
  self->size = self->start + pitch * (size_t)shape.height + GUARD_BYTES;
  g_autoptr(GError) error = NULL;
  size_t block_pitch;
  self->device_block = tx_device_alloc(backend->device, self->size, 1, &block_pitch, &error);
  g_assert_no_error(error);
  self->host_block = g_malloc(self->size);
  self->plane = (TxGuardedPlane){
      .host = {self->host_block + self->start, pitch, shape.width, shape.height},
      .device = {self->device_block + self->start, pitch, shape.width, shape.height},
      .row_bytes = row_bytes,
  };
  tx_test_fill_noise(random, self->host_block, self->size);
  tx_guarded_plane_put(&self->plane);
  return &self->plane;
}

void tx_guarded_plane_free(TxGuardedPlane *plane) {
  Guarded *self = (Guarded *)plane;
  finish_copies(self);
  tx_device_free(self->backend->device, self->device_block);
  g_free(self->host_block);
  g_free(self);
}

/* It does not wait: where processes share a GPU, each wait costs a turn. */
void tx_guarded_plane_put(TxGuardedPlane *plane) {
  Guarded *self = (Guarded *)plane;
  uint8_t *block = self->host_block;
  if (!tx_device_is_cpu(self->backend->device)) {
    block = memcpy(g_malloc(self->size), block, self->size);
    self->sent = g_slist_prepend(self->sent, block);
  }
  copy_block(self, TX_COPY_UPLOAD, self->device_block, block);
}

void tx_guarded_plane_fence(TxGuardedPlane *plane, gboolean up) {
#ifdef __SANITIZE_ADDRESS__
  Guarded *self = (Guarded *)plane;
  if (g_str_equal(self->backend->name, "cuda"))
    return;
  if (up)
    ASAN_POISON_MEMORY_REGION(self->device_block, self->size);
  else
    ASAN_UNPOISON_MEMORY_REGION(self->device_block, self->size);
  for (int y = 0; y < plane->device.height; y++)
    ASAN_UNPOISON_MEMORY_REGION(tx_plane_row(plane->device, y), plane->row_bytes);
#endif
}

void tx_guarded_plane_fetch(TxGuardedPlane *plane) {
  Guarded *self = (Guarded *)plane;
  g_autofree uint8_t *fetched = g_malloc(self->size);
  copy_block(self, TX_COPY_DOWNLOAD, fetched, self->device_block);
  finish_copies(self);
  size_t pitch = plane->host.pitch;
  tx_host_copy(&(TxCopy){plane->host.data, pitch, fetched + self->start, pitch, plane->row_bytes,
                         (size_t)plane->host.height});
  if (memcmp(fetched, self->host_block, self->size) == 0)
    return;
  size_t at = 0;
  while (fetched[at] == self->host_block[at])
    at++;
  g_error("a write outside the pixels, at byte %td of a plane of %d rows of %zu bytes, pitch %zu",
          (ptrdiff_t)at - (ptrdiff_t)self->start, plane->host.height, plane->row_bytes, pitch);
}
