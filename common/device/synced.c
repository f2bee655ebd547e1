#include "common/device/synced.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Side {
  TxPlane planes[TX_MAX_PLANES];
  uint8_t *block; /* NULL until the side is made */
  void *owner;
  GDestroyNotify release;
} Side;

/* The end of some queued work. */
typedef struct Mark {
  TxEvent *event;
  bool pending;
  TxStream *follower; /* a stream that is known to be behind it, and need not be told again */
} Mark;

struct TxSynced {
  TxDevice *device;
  TxFrameLayout layout;
  TxCopyObserver observer;
  void *observer_data;

  pthread_mutex_t lock;
  TxHead head;
  Side host, on_device;
  /* Two marks, so that the host waits for a copy alone and not for the kernels after it. */
  Mark copied;
  Mark used;
  bool has_foreign_streams;
  TxStream *own_stream; /* for a download that nobody started */
};

static atomic_size_t device_bytes, pinned_bytes;

TxSyncedUsage tx_synced_usage(void) {
  return (TxSyncedUsage){atomic_load(&device_bytes), atomic_load(&pinned_bytes)};
}

static gboolean follow(TxSynced *self, Mark *mark, TxStream *stream, GError **error) {
  if (!mark->pending || (mark->follower == stream && !self->has_foreign_streams))
    return TRUE;
  if (!tx_device_follow(self->device, stream, mark->event, error))
    return FALSE;
  mark->follower = stream;
  return TRUE;
}

static gboolean follow_all(TxSynced *self, TxStream *stream, GError **error) {
  return follow(self, &self->copied, stream, error) && follow(self, &self->used, stream, error);
}

/* Work that cannot be marked is finished at once, so that none is ever unaccounted for. */
static gboolean set_mark(TxSynced *self, Mark *mark, TxStream *stream, GError **error) {
  if (!mark->event)
    mark->event = tx_device_new_event(
        self->device, mark == &self->copied ? TX_EVENT_FOR_HOST : TX_EVENT_FOR_STREAMS, error);
  /* Another reader may have moved the mark since this one began. */
  if (!mark->event || !follow(self, mark, stream, error) ||
      !tx_device_record(self->device, stream, mark->event, error)) {
    tx_device_finish(self->device, stream, NULL);
    return FALSE;
  }
  mark->pending = true;
  mark->follower = stream;
  return TRUE;
}

static gboolean wait_for(TxSynced *self, Mark *mark, GError **error) {
  if (mark->pending && !tx_device_wait(self->device, mark->event, error))
    return FALSE;
  mark->pending = false;
  return TRUE;
}

static void drop_side(TxSynced *self, Side *side) {
  /* A wait fails in a lost context, where nothing runs any more. */
  wait_for(self, &self->copied, NULL);
  if (side == &self->on_device)
    wait_for(self, &self->used, NULL);
  if (side->release)
    side->release(side->owner);
  *side = (Side){0};
}

static void release_pinned(void *data) {
  TxSynced *self = data;
  tx_device_free_pinned(self->device, self->host.block);
  atomic_fetch_sub(&pinned_bytes, self->layout.size);
}

static gboolean make_host_side(TxSynced *self, GError **error) {
  if (self->host.block)
    return TRUE;
  /* pngdec writes two bytes past a frame of 16 bits, which system memory happens to have room for.
   */
  size_t size = self->layout.size, room = size + sizeof(uint64_t);
  uint8_t *block =
      tx_device_is_cpu(self->device) ? NULL : tx_device_alloc_pinned(self->device, room, NULL);
  if (block) {
    self->host = (Side){.block = block, .owner = self, .release = release_pinned};
    atomic_fetch_add(&pinned_bytes, size);
  } else {
    block = tx_host_alloc(room, error);
    if (!block)
      return FALSE;
    self->host = (Side){.block = block, .owner = block, .release = free};
  }
  tx_frame_layout_planes(&self->layout, block, self->host.planes);
  if (tx_frame_layout_unpadded_size(&self->layout) < size)
    memset(block, 0, size);
  return TRUE;
}

static void release_device_block(void *data) {
  TxSynced *self = data;
  tx_device_free(self->device, self->on_device.block);
  atomic_fetch_sub(&device_bytes, tx_frame_layout_for_device(&self->layout).size);
}

static gboolean make_device_side(TxSynced *self, GError **error) {
  if (self->on_device.block)
    return TRUE;
  TxFrameLayout layout = tx_frame_layout_for_device(&self->layout);
  size_t pitch;
  uint8_t *block = tx_device_alloc(self->device, layout.size, 1, &pitch, error);
  if (!block)
    return FALSE;
  self->on_device = (Side){.block = block, .owner = self, .release = release_device_block};
  tx_frame_layout_planes(&layout, block, self->on_device.planes);
  atomic_fetch_add(&device_bytes, layout.size);
  return TRUE;
}

static gboolean transfer(TxSynced *self, TxStream *stream, TxCopyKind kind, GError **error) {
  if (!make_host_side(self, error) || !make_device_side(self, error) ||
      !follow_all(self, stream, error))
    return FALSE;
  const Side *to = kind == TX_COPY_UPLOAD ? &self->on_device : &self->host;
  const Side *from = kind == TX_COPY_UPLOAD ? &self->host : &self->on_device;
  /* After a failure some of the planes may be under way all the same. */
  gboolean queued = tx_device_copy_planes(self->device, stream, kind, &self->layout, to->planes,
                                          from->planes, error);
  if (!set_mark(self, &self->copied, stream, queued ? error : NULL) || !queued)
    return FALSE;
  self->head = TX_HEAD_SYNCED;
  if (self->observer)
    self->observer(self->observer_data, kind, tx_frame_layout_unpadded_size(&self->layout));
  return TRUE;
}

static gboolean download_now(TxSynced *self, GError **error) {
  if (!self->own_stream)
    self->own_stream = tx_device_new_stream(self->device, error);
  return self->own_stream && transfer(self, self->own_stream, TX_COPY_DOWNLOAD, error);
}

static gboolean access_host(TxSynced *self, TxAccess access, GError **error) {
  bool keeps_pixels = access != TX_ACCESS_OVERWRITE;
  if (keeps_pixels && self->head == TX_HEAD_AT_DEVICE && !download_now(self, error))
    return FALSE;
  if (!make_host_side(self, error) || !wait_for(self, &self->copied, error))
    return FALSE;
  if (keeps_pixels && self->head == TX_HEAD_UNINITIALIZED)
    memset(self->host.block, 0, self->layout.size);
  if (access != TX_ACCESS_READ || self->head == TX_HEAD_UNINITIALIZED)
    self->head = TX_HEAD_AT_HOST;
  return TRUE;
}

static gboolean zero_device_side(TxSynced *self, TxStream *stream, GError **error) {
  size_t size = tx_frame_layout_for_device(&self->layout).size;
  /* Marked at once, for a second reader that begins before the first has ended. */
  return tx_device_zero(self->device, stream, self->on_device.block, size, error) &&
         set_mark(self, &self->used, stream, error);
}

static gboolean access_device(TxSynced *self, TxStream *stream, TxAccess access, GError **error) {
  bool keeps_pixels = access != TX_ACCESS_OVERWRITE;
  if (keeps_pixels && self->head == TX_HEAD_AT_HOST &&
      !transfer(self, stream, TX_COPY_UPLOAD, error))
    return FALSE;
  if (!make_device_side(self, error) || !follow_all(self, stream, error))
    return FALSE;
  if (keeps_pixels && self->head == TX_HEAD_UNINITIALIZED && !zero_device_side(self, stream, error))
    return FALSE;
  if (access != TX_ACCESS_READ || self->head == TX_HEAD_UNINITIALIZED)
    self->head = TX_HEAD_AT_DEVICE;
  return TRUE;
}

TxSynced *tx_synced_new(TxDevice *device, const TxFrameLayout *layout, TxCopyObserver observer,
                        void *observer_data) {
  TxSynced *self = g_new0(TxSynced, 1);
  self->device = tx_device_ref(device);
  self->layout = *layout;
  self->observer = observer;
  self->observer_data = observer_data;
  pthread_mutex_init(&self->lock, NULL);
  return self;
}

void tx_synced_free(TxSynced *synced) {
  drop_side(synced, &synced->host);
  drop_side(synced, &synced->on_device);
  tx_device_free_event(synced->device, synced->copied.event);
  tx_device_free_event(synced->device, synced->used.event);
  tx_device_free_stream(synced->device, synced->own_stream);
  tx_device_unref(synced->device);
  pthread_mutex_destroy(&synced->lock);
  g_free(synced);
}

TxDevice *tx_synced_device(const TxSynced *synced) {
  return synced->device;
}

const TxFrameLayout *tx_synced_layout(const TxSynced *synced) {
  return &synced->layout;
}

TxHead tx_synced_head(TxSynced *synced) {
  pthread_mutex_lock(&synced->lock);
  TxHead head = synced->head;
  pthread_mutex_unlock(&synced->lock);
  return head;
}

uint8_t *tx_synced_host(TxSynced *synced, TxAccess access, GError **error) {
  pthread_mutex_lock(&synced->lock);
  uint8_t *block = access_host(synced, access, error) ? synced->host.block : NULL;
  pthread_mutex_unlock(&synced->lock);
  return block;
}

gboolean tx_synced_begin(TxSynced *synced, TxStream *stream, TxAccess access,
                         TxPlane planes[TX_MAX_PLANES], GError **error) {
  bool on_cpu = tx_device_is_cpu(synced->device);
  pthread_mutex_lock(&synced->lock);
  gboolean ok =
      on_cpu ? access_host(synced, access, error) : access_device(synced, stream, access, error);
  memcpy(planes, on_cpu ? synced->host.planes : synced->on_device.planes,
         sizeof synced->host.planes);
  pthread_mutex_unlock(&synced->lock);
  return ok;
}

gboolean tx_synced_end(TxSynced *synced, TxStream *stream, GError **error) {
  pthread_mutex_lock(&synced->lock);
  gboolean ok = set_mark(synced, &synced->used, stream, error);
  pthread_mutex_unlock(&synced->lock);
  return ok;
}

void tx_synced_expect_foreign_streams(TxSynced *synced) {
  pthread_mutex_lock(&synced->lock);
  synced->has_foreign_streams = true;
  pthread_mutex_unlock(&synced->lock);
}

void tx_synced_distrust_device(TxSynced *synced) {
  pthread_mutex_lock(&synced->lock);
  if (synced->head == TX_HEAD_SYNCED)
    synced->head = TX_HEAD_AT_HOST;
  pthread_mutex_unlock(&synced->lock);
}

static gboolean transfer_if(TxSynced *self, TxHead head, TxStream *stream, TxCopyKind kind,
                            GError **error) {
  pthread_mutex_lock(&self->lock);
  gboolean ok =
      self->head != head || tx_device_is_cpu(self->device) || transfer(self, stream, kind, error);
  pthread_mutex_unlock(&self->lock);
  return ok;
}

gboolean tx_synced_push(TxSynced *synced, TxStream *stream, GError **error) {
  return transfer_if(synced, TX_HEAD_AT_HOST, stream, TX_COPY_UPLOAD, error);
}

gboolean tx_synced_pull(TxSynced *synced, TxStream *stream, GError **error) {
  return transfer_if(synced, TX_HEAD_AT_DEVICE, stream, TX_COPY_DOWNLOAD, error);
}

static void replace_side(TxSynced *self, Side *side, const Side *borrowed, TxHead head) {
  pthread_mutex_lock(&self->lock);
  drop_side(self, side);
  *side = *borrowed;
  self->head = head;
  pthread_mutex_unlock(&self->lock);
}

void tx_synced_borrow_host(TxSynced *synced, uint8_t *block, void *owner, GDestroyNotify release) {
  Side side = {.block = block, .owner = owner, .release = release};
  tx_frame_layout_planes(&synced->layout, block, side.planes);
  replace_side(synced, &synced->host, &side, TX_HEAD_AT_HOST);
}

void tx_synced_borrow_device(TxSynced *synced, const TxPlane planes[TX_MAX_PLANES], void *owner,
                             GDestroyNotify release) {
  g_return_if_fail(!tx_device_is_cpu(synced->device));
  Side side = {.block = planes[0].data, .owner = owner, .release = release};
  tx_frame_layout_planes(&synced->layout, side.block, side.planes);
  for (int i = 0; i < synced->layout.n_planes; i++) {
    side.planes[i].data = planes[i].data;
    side.planes[i].pitch = planes[i].pitch;
  }
  replace_side(synced, &synced->on_device, &side, TX_HEAD_AT_DEVICE);
}
