#include "gst/memory/buffer-pool.h"

#include "gst/caps/layout.h"
#include "gst/log.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

G_DECLARE_FINAL_TYPE(GstTexelBufferPool, gst_texel_buffer_pool, GST, TEXEL_BUFFER_POOL,
                     GstBufferPool)

struct _GstTexelBufferPool {
  GstBufferPool parent;
  GstTexelAllocator *allocator;
  GstTexelFrameType type;
  GAsyncQueue *recycler; /* while active */
  gsize buffer_size;     /* the layout's size includes any padding that was asked for after this */
  gboolean adds_video_meta;
  gboolean has_own_layout; /* and no caps */
};

G_DEFINE_TYPE(GstTexelBufferPool, gst_texel_buffer_pool, GST_TYPE_BUFFER_POOL)

#define PARENT_CLASS GST_BUFFER_POOL_CLASS(gst_texel_buffer_pool_parent_class)

static const gchar **pool_get_options(GstBufferPool *pool) {
  static const gchar *options[] = {GST_BUFFER_POOL_OPTION_VIDEO_META, NULL};
  return options;
}

static gboolean pool_set_config(GstBufferPool *pool, GstStructure *config) {
  GstTexelBufferPool *self = GST_TEXEL_BUFFER_POOL(pool);
  GstCaps *caps;
  guint size, min_buffers, max_buffers;
  g_autoptr(GError) error = NULL;
  if (!gst_buffer_pool_config_get_params(config, &caps, &size, &min_buffers, &max_buffers) ||
      !(self->has_own_layout || (caps && gst_texel_frame_type_set(&self->type, caps, &error)))) {
    GST_WARNING_OBJECT(self, "unusable configuration: %s", error ? error->message : "no caps");
    return FALSE;
  }
  GstAllocationParams params = {0};
  gst_buffer_pool_config_get_allocator(config, NULL, &params);
  self->buffer_size = MAX(size, self->type.layout.size);
  self->type.layout.size = self->buffer_size + params.padding;
  self->adds_video_meta =
      self->type.format != GST_VIDEO_FORMAT_UNKNOWN &&
      gst_buffer_pool_config_has_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);

  gst_buffer_pool_config_set_params(config, self->type.caps, (guint)self->buffer_size, min_buffers,
                                    max_buffers);
  return PARENT_CLASS->set_config(pool, config);
}

static void add_video_meta(GstBuffer *buffer, const GstTexelFrameType *type) {
  GstVideoInfo video = type->video;
  gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, type->format, type->width,
                                 type->height, type->layout.n_planes, video.offset, video.stride);
}

static GstFlowReturn pool_alloc_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                       GstBufferPoolAcquireParams *params) {
  GstTexelBufferPool *self = GST_TEXEL_BUFFER_POOL(pool);
  GstMemory *memory =
      gst_texel_allocator_reuse(self->allocator, &self->type.layout, self->recycler);
  gst_memory_resize(memory, 0, self->buffer_size);
  *buffer = gst_buffer_new();
  gst_buffer_append_memory(*buffer, memory);
  if (self->adds_video_meta)
    add_video_meta(*buffer, &self->type);
  return GST_FLOW_OK;
}

/* rgb2bayer fills its output through a map for reading, which would leave the device with the
 * buffer's last frame. */
static GstFlowReturn pool_acquire_buffer(GstBufferPool *pool, GstBuffer **buffer,
                                         GstBufferPoolAcquireParams *params) {
  GstFlowReturn flow = PARENT_CLASS->acquire_buffer(pool, buffer, params);
  if (flow == GST_FLOW_OK)
    tx_synced_distrust_device(gst_texel_memory_get_synced(gst_buffer_peek_memory(*buffer, 0)));
  return flow;
}

static gboolean pool_start(GstBufferPool *pool) {
  GST_TEXEL_BUFFER_POOL(pool)->recycler = gst_texel_recycler_new();
  return PARENT_CLASS->start(pool);
}

static gboolean pool_stop(GstBufferPool *pool) {
  g_clear_pointer(&GST_TEXEL_BUFFER_POOL(pool)->recycler, g_async_queue_unref);
  return PARENT_CLASS->stop(pool);
}

static void gst_texel_buffer_pool_finalize(GObject *object) {
  GstTexelBufferPool *self = GST_TEXEL_BUFFER_POOL(object);
  gst_texel_frame_type_clear(&self->type);
  gst_object_unref(self->allocator);
  G_OBJECT_CLASS(gst_texel_buffer_pool_parent_class)->finalize(object);
}

static void gst_texel_buffer_pool_class_init(GstTexelBufferPoolClass *klass) {
  G_OBJECT_CLASS(klass)->finalize = gst_texel_buffer_pool_finalize;
  GstBufferPoolClass *pool_class = GST_BUFFER_POOL_CLASS(klass);
  pool_class->get_options = pool_get_options;
  pool_class->set_config = pool_set_config;
  pool_class->start = pool_start;
  pool_class->stop = pool_stop;
  pool_class->alloc_buffer = pool_alloc_buffer;
  pool_class->acquire_buffer = pool_acquire_buffer;
}

static void gst_texel_buffer_pool_init(GstTexelBufferPool *self) {}

/* By caps, or else by a layout. */
static GstBufferPool *new_pool(GstTexelAllocator *allocator, GstCaps *caps,
                               const TxFrameLayout *layout) {
  GstBufferPool *pool = gst_object_ref_sink(g_object_new(gst_texel_buffer_pool_get_type(), NULL));
  GstTexelBufferPool *self = GST_TEXEL_BUFFER_POOL(pool);
  self->allocator = gst_object_ref(allocator);
  self->has_own_layout = layout != NULL;
  if (layout)
    self->type.layout = *layout;
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, 0, GST_TEXEL_POOL_MIN_BUFFERS, 0);
  if (!gst_buffer_pool_set_config(pool, config))
    gst_clear_object(&pool);
  return pool;
}

GstBufferPool *gst_texel_buffer_pool_new(GstTexelAllocator *allocator, GstCaps *caps) {
  return new_pool(allocator, caps, NULL);
}

GstBufferPool *gst_texel_buffer_pool_new_planes(GstTexelAllocator *allocator,
                                                const TxFrameLayout *layout) {
  return new_pool(allocator, NULL, layout);
}

GstBuffer *gst_texel_pool_acquire(GstBufferPool *pool, GError **error) {
  GstBuffer *buffer = NULL;
  if ((!gst_buffer_pool_is_active(pool) && !gst_buffer_pool_set_active(pool, TRUE)) ||
      gst_buffer_pool_acquire_buffer(pool, &buffer, NULL) != GST_FLOW_OK)
    g_set_error(error, TX_ERROR, TX_ERROR_NO_MEMORY, "out of memory: a %s gave no buffer",
                G_OBJECT_TYPE_NAME(pool));
  return buffer;
}

void gst_texel_pool_clear(GstBufferPool **pool) {
  if (*pool)
    gst_buffer_pool_set_active(*pool, FALSE);
  gst_clear_object(pool);
}

gboolean gst_texel_buffer_may_be_scarce(GstBuffer *buffer) {
  if (!buffer->pool)
    return !gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), GST_ALLOCATOR_SYSMEM);
  g_autoptr(GstStructure) config = gst_buffer_pool_get_config(buffer->pool);
  guint most = 0;
  return gst_buffer_pool_config_get_params(config, NULL, NULL, NULL, &most) && most > 0;
}

GstBuffer *gst_texel_spare_pool_acquire(GstTexelSparePool *spares, GstTexelAllocator *allocator,
                                        GstCaps *caps, GError **error) {
  if (spares->caps != caps) {
    gst_texel_spare_pool_clear(spares);
    spares->caps = gst_caps_ref(caps);
    spares->pool = gst_texel_buffer_pool_new(allocator, caps);
  }
  return gst_texel_pool_acquire(spares->pool, error);
}

GstBuffer *gst_texel_spare_pool_acquire_planes(GstTexelSparePool *spares,
                                               GstTexelAllocator *allocator,
                                               const TxFrameLayout *layout, GError **error) {
  const GstTexelBufferPool *pool = (GstTexelBufferPool *)spares->pool;
  if (!pool || pool->allocator != allocator || !tx_frame_layout_equal(&pool->type.layout, layout) ||
      pool->type.layout.planes[0].width != layout->planes[0].width) {
    gst_texel_spare_pool_clear(spares);
    spares->pool = new_pool(allocator, NULL, layout);
  }
  return gst_texel_pool_acquire(spares->pool, error);
}

void gst_texel_spare_pool_clear(GstTexelSparePool *spares) {
  gst_texel_pool_clear(&spares->pool);
  gst_clear_caps(&spares->caps);
}
