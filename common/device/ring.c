#include "common/device/ring.h"

enum {
  N_BLOCKS = 4,
};

typedef struct Block {
  uint8_t *on_host, *on_device; /* the CPU reads the first */
  size_t capacity;
  TxEvent *read;
  bool in_use;
} Block;

struct TxRing {
  TxDevice *device;
  Block blocks[N_BLOCKS];
  int current;
  size_t size; /* of what the current block holds */
};

TxRing *tx_ring_new(TxDevice *device) {
  TxRing *ring = g_new0(TxRing, 1);
  ring->device = tx_device_ref(device);
  return ring;
}

static gboolean await_block(TxRing *ring, Block *block, GError **error) {
  bool in_use = block->in_use;
  block->in_use = false;
  return !in_use || tx_device_wait(ring->device, block->read, error);
}

static void free_memory(TxRing *ring, Block *block) {
  tx_device_free_pinned(ring->device, g_steal_pointer(&block->on_host));
  tx_device_free(ring->device, g_steal_pointer(&block->on_device));
  block->capacity = 0;
}

void tx_ring_free(TxRing *ring) {
  for (Block *block = ring->blocks; block < ring->blocks + N_BLOCKS; block++) {
    /* A wait fails in a lost context, where nothing runs any more. */
    await_block(ring, block, NULL);
    free_memory(ring, block);
    tx_device_free_event(ring->device, block->read);
  }
  tx_device_unref(ring->device);
  g_free(ring);
}

/* With room to spare, since the size of a batch may vary from frame to frame. */
static gboolean grow(TxRing *ring, Block *block, size_t size, GError **error) {
  size_t capacity = 2 * size, pitch;
  free_memory(ring, block);
  if (!(block->on_host = tx_device_alloc_pinned(ring->device, capacity, error)))
    return FALSE;
  if (!tx_device_is_cpu(ring->device) &&
      !(block->on_device = tx_device_alloc(ring->device, capacity, 1, &pitch, error)))
    return FALSE;
  block->capacity = capacity;
  return TRUE;
}

uint8_t *tx_ring_begin(TxRing *ring, size_t size, GError **error) {
  ring->current = (ring->current + 1) % N_BLOCKS;
  ring->size = size;
  Block *block = &ring->blocks[ring->current];
  if (!block->read && !(block->read = tx_device_new_event(ring->device, TX_EVENT_FOR_HOST, error)))
    return NULL;
  return await_block(ring, block, error) &&
                 (size <= block->capacity || grow(ring, block, size, error))
             ? block->on_host
             : NULL;
}

const uint8_t *tx_ring_address(const TxRing *ring) {
  const Block *block = &ring->blocks[ring->current];
  return tx_device_is_cpu(ring->device) ? block->on_host : block->on_device;
}

const uint8_t *tx_ring_send(TxRing *ring, TxStream *stream, GError **error) {
  const Block *block = &ring->blocks[ring->current];
  if (tx_device_is_cpu(ring->device))
    return block->on_host;
  TxCopy copy = {block->on_device, ring->size, block->on_host, ring->size, ring->size, 1};
  return tx_device_copy(ring->device, stream, TX_COPY_UPLOAD, &copy, error) ? block->on_device
                                                                            : NULL;
}

/* Work that cannot be marked is finished at once, so that the block is never reused too early. */
gboolean tx_ring_end(TxRing *ring, TxStream *stream, GError **error) {
  Block *block = &ring->blocks[ring->current];
  block->in_use = tx_device_record(ring->device, stream, block->read, error);
  if (!block->in_use)
    tx_device_finish(ring->device, stream, NULL);
  return block->in_use;
}
