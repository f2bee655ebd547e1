#include "gst/memory/memory.h"

#include <stdatomic.h>

#include "gst/log.h"

GST_DEBUG_CATEGORY_STATIC(performance_category);
#define GST_CAT_DEFAULT gst_texel_debug_category()

enum {
  MAX_RECYCLED = 3
};

struct _GstTexelAllocator {
  GstAllocator parent;
  TxDevice *device;
  GWeakRef reporter;
  /* The error is on the bus before anyone sees `failed`, or an end of stream could overtake it. */
  GRecMutex reporting;
  gboolean reported;
  atomic_bool failed;
};

typedef struct TexelMemory {
  GstMemory parent;
  TxSynced *synced; /* a share borrows its parent's */
  atomic_bool mapped;
  GAsyncQueue *recycler;
} TexelMemory;

G_DEFINE_TYPE(GstTexelAllocator, gst_texel_allocator, GST_TYPE_ALLOCATOR)

static TexelMemory *root_of(GstMemory *memory) {
  return (TexelMemory *)(memory->parent ? memory->parent : memory);
}

void gst_texel_allocator_fail(GstTexelAllocator *allocator, const GError *error) {
  GST_ERROR_OBJECT(allocator, "%s", error->message);
  g_autoptr(GstElement) reporter = g_weak_ref_get(&allocator->reporter);
  g_rec_mutex_lock(&allocator->reporting);
  gboolean is_first = !allocator->reported;
  allocator->reported = TRUE;
  if (is_first && reporter)
    gst_texel_post_error(reporter, error);
  atomic_store(&allocator->failed, true);
  g_rec_mutex_unlock(&allocator->reporting);
}

static gpointer memory_map(GstMemory *memory, gsize maxsize, GstMapFlags flags) {
  TexelMemory *root = root_of(memory);
  g_autoptr(GError) error = NULL;
  uint8_t *block = tx_synced_host(
      root->synced, flags & GST_MAP_WRITE ? TX_ACCESS_MODIFY : TX_ACCESS_READ, &error);
  if (!block)
    gst_texel_allocator_fail(GST_TEXEL_ALLOCATOR(memory->allocator), error);
  atomic_store(&root->mapped, true);
  return block;
}

static void memory_unmap(GstMemory *memory) {}

static GstMemory *memory_share(GstMemory *memory, gssize offset, gssize size) {
  TexelMemory *root = root_of(memory), *share = g_new0(TexelMemory, 1);
  gst_memory_init(&share->parent, GST_MINI_OBJECT_FLAGS(root) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
                  memory->allocator, &root->parent, memory->maxsize, memory->align,
                  memory->offset + offset, size < 0 ? memory->size - offset : (gsize)size);
  share->synced = root->synced;
  return &share->parent;
}

static void destroy(void *data) {
  TexelMemory *memory = data;
  if (!memory->parent.parent)
    tx_synced_free(memory->synced);
  g_free(memory);
}

static void allocator_free(GstAllocator *allocator, GstMemory *memory) {
  g_autoptr(GAsyncQueue) recycler = ((TexelMemory *)memory)->recycler;
  if (recycler && g_async_queue_length(recycler) < MAX_RECYCLED)
    g_async_queue_push(recycler, memory);
  else
    destroy(memory);
}

static void gst_texel_allocator_finalize(GObject *object) {
  GstTexelAllocator *self = GST_TEXEL_ALLOCATOR(object);
  tx_device_unref(self->device);
  g_weak_ref_clear(&self->reporter);
  g_rec_mutex_clear(&self->reporting);
  G_OBJECT_CLASS(gst_texel_allocator_parent_class)->finalize(object);
}

static void gst_texel_allocator_class_init(GstTexelAllocatorClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = gst_texel_allocator_finalize;
  GST_ALLOCATOR_CLASS(klass)->free = allocator_free;
  GST_DEBUG_CATEGORY_GET(performance_category, "GST_PERFORMANCE");
}

static void gst_texel_allocator_init(GstTexelAllocator *self) {
  GstAllocator *allocator = GST_ALLOCATOR(self);
  g_rec_mutex_init(&self->reporting);
  allocator->mem_type = GST_TEXEL_MEMORY_TYPE;
  allocator->mem_map = memory_map;
  allocator->mem_unmap = memory_unmap;
  allocator->mem_share = memory_share;
  /* With this flag GStreamer's own mem_copy makes system memory. */
  GST_OBJECT_FLAG_SET(self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

GstTexelAllocator *gst_texel_allocator_new(TxDevice *device, GstElement *reporter) {
  g_autofree char *name = reporter ? gst_element_get_name(reporter) : NULL;
  GstTexelAllocator *self = g_object_new(GST_TYPE_TEXEL_ALLOCATOR, "name", name, NULL);
  self->device = tx_device_ref(device);
  g_weak_ref_init(&self->reporter, reporter);
  return gst_object_ref_sink(self);
}

gboolean gst_texel_allocator_has_failed(GstTexelAllocator *allocator) {
  return atomic_load(&allocator->failed);
}

static void log_copy(void *allocator, TxCopyKind kind, size_t bytes) {
  GST_CAT_DEBUG_OBJECT(performance_category, allocator, "%s of %zu bytes",
                       kind == TX_COPY_UPLOAD ? "upload" : "download", bytes);
}

static GstMemory *init_memory(TexelMemory *memory, GstTexelAllocator *allocator) {
  size_t size = tx_synced_layout(memory->synced)->size;
  gst_memory_init(&memory->parent, 0, GST_ALLOCATOR(allocator), NULL, size, 0, 0, size);
  return &memory->parent;
}

GstMemory *gst_texel_allocator_alloc(GstTexelAllocator *allocator, const TxFrameLayout *layout) {
  TexelMemory *memory = g_new0(TexelMemory, 1);
  memory->synced = tx_synced_new(allocator->device, layout, log_copy, allocator);
  return init_memory(memory, allocator);
}

GAsyncQueue *gst_texel_recycler_new(void) {
  return g_async_queue_new_full(destroy);
}

GstMemory *gst_texel_allocator_reuse(GstTexelAllocator *allocator, const TxFrameLayout *layout,
                                     GAsyncQueue *recycler) {
  TexelMemory *freed = g_async_queue_try_pop(recycler);
  GstMemory *memory =
      freed ? init_memory(freed, allocator) : gst_texel_allocator_alloc(allocator, layout);
  ((TexelMemory *)memory)->recycler = g_async_queue_ref(recycler);
  return memory;
}

GstMemory *gst_texel_memory_new_like(GstMemory *memory) {
  GstTexelAllocator *allocator = GST_TEXEL_ALLOCATOR(memory->allocator);
  const TexelMemory *root = root_of(memory);
  const TxFrameLayout *layout = tx_synced_layout(root->synced);
  GstMemory *like = root->recycler ? gst_texel_allocator_reuse(allocator, layout, root->recycler)
                                   : gst_texel_allocator_alloc(allocator, layout);
  gst_memory_resize(like, (gssize)memory->offset, memory->size);
  return like;
}

TxSynced *gst_texel_memory_get_synced(GstMemory *memory) {
  return GST_IS_TEXEL_ALLOCATOR(memory->allocator) ? ((TexelMemory *)memory)->synced : NULL;
}

TxSynced *gst_texel_buffer_get_synced(GstBuffer *buffer, const TxFrameLayout *layout) {
  if (gst_buffer_n_memory(buffer) != 1)
    return NULL;
  GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
  TxSynced *synced = gst_texel_memory_get_synced(memory);
  return synced && memory->offset == 0 && tx_frame_layout_holds(tx_synced_layout(synced), layout)
             ? synced
             : NULL;
}

gboolean gst_texel_memory_take_mapped(GstMemory *memory) {
  return atomic_exchange(&root_of(memory)->mapped, false);
}
