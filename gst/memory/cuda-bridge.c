#include "gst/memory/cuda-bridge.h"

#define GST_USE_UNSTABLE_API
#include <gst/cuda/gstcuda.h>

#include "kernels/program.h"

G_STATIC_ASSERT(GST_TEXEL_MAP_CUDA == GST_MAP_CUDA);

/* What GstCudaBufferPool can lay out. */
#if GST_CHECK_VERSION(1, 26, 0)
#define NEWER_FORMATS ", VUYA"
#else
#define NEWER_FORMATS ""
#endif
#define FORMATS                                                                                    \
  "{ I420, YV12, NV12, NV21, P010_10LE, P012_LE, P016_LE, I420_10LE, I420_12LE, Y444, "            \
  "Y444_10LE, Y444_12LE, Y444_16LE, Y42B, I422_10LE, I422_12LE, YUY2, UYVY, RGBA, BGRA, ARGB, "    \
  "ABGR, RGBx, BGRx, RGB, BGR, RGB10A2_LE, BGR10A2_LE, RGBP, BGRP, GBR, GBRA, GBR_10LE, "          \
  "GBR_12LE, GBR_16LE" NEWER_FORMATS " }"

struct GstTexelCuda {
  GstCudaContext *context;
  GstCudaStream *stream; /* made when a pool first needs one */
};

GstCaps *gst_texel_cuda_caps(void) {
  static GstStaticCaps caps = GST_STATIC_CAPS("video/x-raw, format=" FORMATS);
  return gst_static_caps_get(&caps);
}

static gboolean is_on_gpu(GstCudaContext *context, int ordinal) {
  guint actual;
  g_object_get(context, "cuda-device-id", &actual, NULL);
  return ordinal < 0 || actual == (guint)ordinal;
}

static TxDevice *device_of(GstCudaContext *context, GError **error) {
  return tx_device_wrap_cuda(gst_cuda_context_get_handle(context), gst_object_ref(context),
                             gst_object_unref, error);
}

/* The one that the application, a bin or a neighbour has given the element. */
static GstCudaContext *given_context(GstElement *element, int ordinal) {
  g_autoptr(GstContext) given = gst_element_get_context(element, GST_CUDA_CONTEXT_TYPE);
  GstCudaContext *context = NULL;
  if (given)
    gst_cuda_handle_set_context(element, given, ordinal, &context);
  return context;
}

typedef struct ContextSearch {
  int ordinal;
  GstCudaContext *found;
} ContextSearch;

/* Returns whether to go on to the next pad. */
static gboolean ask_peer(GstElement *element, GstPad *pad, void *data) {
  ContextSearch *search = data;
  g_autoptr(GstQuery) query = gst_query_new_context(GST_CUDA_CONTEXT_TYPE);
  GstContext *answer = NULL;
  if (gst_pad_peer_query(pad, query))
    gst_query_parse_context(query, &answer);
  if (answer)
    gst_element_set_context(element, answer);
  search->found = given_context(element, search->ordinal);
  return !search->found;
}

static GstCudaContext *find_context(GstElement *element, int ordinal) {
  ContextSearch search = {ordinal, given_context(element, ordinal)};
  if (!search.found)
    gst_element_foreach_src_pad(element, ask_peer, &search);
  if (!search.found)
    gst_element_foreach_sink_pad(element, ask_peer, &search);
  if (search.found)
    return search.found;
  gst_element_post_message(
      element, gst_message_new_need_context(GST_OBJECT(element), GST_CUDA_CONTEXT_TYPE));
  return given_context(element, ordinal);
}

static void free_weak_ref(void *ref) {
  g_weak_ref_clear(ref);
  g_free(ref);
}

/* GStreamer would create a context per pipeline: hundreds of megabytes each, which take turns on
 * the GPU. Its elements compare GstCudaContext pointers, so the process has one wrapper per GPU. */
static GstCudaContext *wrap_primary_context(TxDevice *device) {
  static GMutex lock;
  static GHashTable *wrappers; /* ordinal -> GWeakRef */
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!wrappers)
    wrappers = g_hash_table_new_full(NULL, NULL, NULL, free_weak_ref);
  int ordinal = tx_device_ordinal(device);
  GWeakRef *ref = g_hash_table_lookup(wrappers, GINT_TO_POINTER(ordinal));
  if (!ref) {
    ref = g_new0(GWeakRef, 1);
    g_hash_table_insert(wrappers, GINT_TO_POINTER(ordinal), ref);
  }
  GstCudaContext *context = g_weak_ref_get(ref);
  if (context || !gst_cuda_load_library())
    return context;
  context = gst_cuda_context_new_wrapped(tx_device_cuda_context(device), ordinal);
  if (context)
    g_object_set_data_full(G_OBJECT(context), "texel-device", tx_device_ref(device),
                           (GDestroyNotify)tx_device_unref);
  g_weak_ref_set(ref, context);
  return context;
}

static void offer_context(GstElement *element, GstCudaContext *context) {
  GstContext *offer = gst_context_new_cuda_context(context);
  gst_element_set_context(element, offer);
  gst_element_post_message(element, gst_message_new_have_context(GST_OBJECT(element), offer));
}

TxDevice *gst_texel_cuda_open(GstTexelCuda **cuda, GstElement *element, int ordinal,
                              GError **error) {
  GstCudaContext *context = element ? find_context(element, ordinal) : NULL;
  TxDevice *device =
      context ? device_of(context, error) : tx_device_new_cuda(MAX(ordinal, 0), error);
  if (device && !context) {
    context = wrap_primary_context(device);
    if (context && element)
      offer_context(element, context);
  }
  if (device && context) {
    *cuda = g_new0(GstTexelCuda, 1);
    (*cuda)->context = g_steal_pointer(&context);
  }
  gst_clear_object(&context);
  return device;
}

void gst_texel_cuda_free(GstTexelCuda *cuda) {
  gst_clear_cuda_stream(&cuda->stream);
  gst_object_unref(cuda->context);
  g_free(cuda);
}

GstContext *gst_texel_cuda_new_context(GstTexelCuda *cuda) {
  return gst_context_new_cuda_context(cuda->context);
}

static GstCudaMemory *cuda_memory_of(GstBuffer *buffer) {
  GstMemory *memory = gst_buffer_n_memory(buffer) == 1 ? gst_buffer_peek_memory(buffer, 0) : NULL;
  return gst_is_cuda_memory(memory) ? GST_CUDA_MEMORY_CAST(memory) : NULL;
}

static void set_stream(GstTexelCuda *cuda, GstCudaStream *stream) {
  gst_mini_object_replace((GstMiniObject **)&cuda->stream, GST_MINI_OBJECT_CAST(stream));
}

TxDevice *gst_texel_cuda_adopt(GstTexelCuda *cuda, GstBuffer *buffer, int ordinal, GError **error) {
  GstCudaMemory *memory = cuda_memory_of(buffer);
  if (!memory || !is_on_gpu(memory->context, ordinal))
    return NULL;
  GstCudaStream *stream = gst_cuda_memory_get_stream(memory);
  if (memory->context == cuda->context && (!stream || stream == cuda->stream))
    return NULL;
  TxDevice *device = device_of(memory->context, error);
  /* Any PTX comes from the driver's cache, which the element filled when it started. */
  if (device && !tx_device_prepare(device, &tx_cuda_program, error))
    g_clear_pointer(&device, tx_device_unref);
  if (device) {
    set_stream(cuda, stream);
    gst_object_replace((GstObject **)&cuda->context, GST_OBJECT(memory->context));
  }
  return device;
}

static gboolean configure_pool(GstTexelCuda *cuda, GstBufferPool *pool, GstCaps *caps) {
  if (!cuda->stream)
    cuda->stream = gst_cuda_stream_new(cuda->context);
  if (!cuda->stream)
    return FALSE;
  GstStructure *config = gst_buffer_pool_get_config(pool);
  /* The pool works out the size. */
  gst_buffer_pool_config_set_params(config, caps, 0, 0, 0);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_set_cuda_stream(config, cuda->stream);
  return gst_buffer_pool_set_config(pool, config);
}

GstBufferPool *gst_texel_cuda_new_pool(GstTexelCuda *cuda, GstCaps *caps, guint *size) {
  g_autoptr(GstBufferPool) pool = gst_cuda_buffer_pool_new(cuda->context);
  if (!configure_pool(cuda, pool, caps))
    return NULL;
  g_autoptr(GstStructure) config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_get_params(config, NULL, size, NULL, NULL);
  return g_steal_pointer(&pool);
}

GstBufferPool *gst_texel_cuda_choose_pool(GstTexelCuda *cuda, GstQuery *allocation) {
  GstCaps *caps;
  gst_query_parse_allocation(allocation, &caps, NULL);
  g_autoptr(GstBufferPool) offered = NULL;
  if (gst_query_get_n_allocation_pools(allocation) > 0)
    gst_query_parse_nth_allocation_pool(allocation, 0, &offered, NULL, NULL, NULL);
  if (GST_IS_CUDA_BUFFER_POOL(offered) && GST_CUDA_BUFFER_POOL(offered)->context == cuda->context) {
    g_autoptr(GstStructure) config = gst_buffer_pool_get_config(offered);
    GstCudaStream *stream = gst_buffer_pool_config_get_cuda_stream(config);
    if (stream)
      set_stream(cuda, stream);
    gst_clear_cuda_stream(&stream);
    if (configure_pool(cuda, offered, caps))
      return g_steal_pointer(&offered);
  }
  return gst_texel_cuda_new_pool(cuda, caps, NULL);
}

gboolean gst_texel_buffer_is_cuda(GstBuffer *buffer) {
  return cuda_memory_of(buffer) != NULL;
}

gboolean gst_texel_cuda_needs_upload(GstBuffer *buffer) {
  return GST_MEMORY_FLAG_IS_SET(cuda_memory_of(buffer), GST_CUDA_MEMORY_TRANSFER_NEED_UPLOAD);
}

gboolean gst_texel_cuda_is_reachable(GstBuffer *buffer, TxDevice *device, TxStream **stream) {
  GstCudaMemory *memory = cuda_memory_of(buffer);
  if (!memory || gst_cuda_context_get_handle(memory->context) != tx_device_cuda_context(device))
    return FALSE;
  *stream = (TxStream *)gst_cuda_stream_get_handle(gst_cuda_memory_get_stream(memory));
  return TRUE;
}
