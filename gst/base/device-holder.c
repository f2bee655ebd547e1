#include "gst/base/device-holder.h"

#include "gst/log.h"
#include "kernels/probe.h"
#include "kernels/program.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

/* Answered by an element whose cuda-device-id is set, with the field "id". */
#define DEVICE_QUERY "texel-device-query"

static GstTexelGpuOpener gpu_opener;

void gst_texel_set_gpu_opener(GstTexelGpuOpener opener) {
  gpu_opener = opener;
}

TxDevice *gst_texel_open_first_gpu(GError **error) {
  return (gpu_opener ? gpu_opener : tx_device_new_cuda)(0, error);
}

void gst_texel_holder_init(GstTexelDeviceHolder *holder, GstObject *owner) {
  *holder = (GstTexelDeviceHolder){.owner = owner,
                                   .element = GST_IS_ELEMENT(owner) ? GST_ELEMENT(owner) : NULL,
                                   .device_id = -1};
}

/* Properties */

static const GEnumValue backend_kinds[] = {
    {GST_TEXEL_BACKEND_AUTO, "The GPU if there is one, else the CPU", "auto"},
    {GST_TEXEL_BACKEND_CUDA, "An NVIDIA GPU", "cuda"},
    {GST_TEXEL_BACKEND_CPU, "The CPU", "cpu"},
    {0},
};

static GType backend_kind_type(void) {
  /* Classes are initialized one at a time, and several install these properties. */
  GType type = g_type_from_name("GstTexelBackend");
  return type ? type : g_enum_register_static("GstTexelBackend", backend_kinds);
}

void gst_texel_holder_install_properties(GObjectClass *klass) {
  const GParamFlags writable = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  const GParamFlags before_start = writable | GST_PARAM_MUTABLE_READY;
  GType kind_type = backend_kind_type();
  g_object_class_install_property(klass, GST_TEXEL_PROP_BACKEND,
                                  g_param_spec_enum("backend", "Back end", "Where the work is done",
                                                    kind_type, GST_TEXEL_BACKEND_AUTO,
                                                    before_start));
  g_object_class_install_property(
      klass, GST_TEXEL_PROP_CUDA_DEVICE_ID,
      g_param_spec_int("cuda-device-id", "CUDA device",
                       "Which GPU to use (-1: the pipeline's, else the first)", -1, G_MAXINT, -1,
                       before_start));
  g_object_class_install_property(
      klass, GST_TEXEL_PROP_N_THREADS,
      g_param_spec_uint("n-threads", "Threads",
                        "The most threads for CPU kernels and for copies into pinned memory "
                        "(0: automatic)",
                        0, G_MAXINT, 0, writable | GST_PARAM_MUTABLE_PLAYING));
  g_object_class_install_property(
      klass, GST_TEXEL_PROP_ACTIVE_BACKEND,
      g_param_spec_enum("active-backend", "Active back end",
                        "Where the work is being done (auto: not started)", kind_type,
                        GST_TEXEL_BACKEND_AUTO, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

gboolean gst_texel_holder_set_property(GstTexelDeviceHolder *holder, guint id,
                                       const GValue *value) {
  switch (id) {
  case GST_TEXEL_PROP_BACKEND:
    holder->wanted_backend = g_value_get_enum(value);
    return TRUE;
  case GST_TEXEL_PROP_CUDA_DEVICE_ID:
    holder->device_id = g_value_get_int(value);
    return TRUE;
  case GST_TEXEL_PROP_N_THREADS:
    holder->n_threads = (int)g_value_get_uint(value);
    return TRUE;
  default:
    return FALSE;
  }
}

gboolean gst_texel_holder_get_property(GstTexelDeviceHolder *holder, guint id, GValue *value) {
  switch (id) {
  case GST_TEXEL_PROP_BACKEND:
    g_value_set_enum(value, holder->wanted_backend);
    return TRUE;
  case GST_TEXEL_PROP_CUDA_DEVICE_ID:
    g_value_set_int(value, holder->device_id);
    return TRUE;
  case GST_TEXEL_PROP_N_THREADS:
    g_value_set_uint(value, (guint)holder->n_threads);
    return TRUE;
  case GST_TEXEL_PROP_ACTIVE_BACKEND:
    g_value_set_enum(value, holder->active_backend);
    return TRUE;
  default:
    return FALSE;
  }
}

/* Lifetime */

static void warn(GstTexelDeviceHolder *holder, GstResourceError code, const char *lead,
                 const GError *cause) {
  char *text = g_strconcat(lead, cause->message, NULL);
  GST_WARNING_OBJECT(holder->owner, "%s", text);
  if (holder->element)
    gst_element_message_full(holder->element, GST_MESSAGE_WARNING, GST_RESOURCE_ERROR, code, text,
                             NULL, __FILE__, G_STRFUNC, __LINE__);
  else
    g_free(text);
}

static void take_device(GstTexelDeviceHolder *holder, TxDevice *device) {
  holder->device = device;
  holder->allocator = gst_texel_allocator_new(device, holder->element);
}

static void drop_device(GstTexelDeviceHolder *holder) {
  if (!holder->device)
    return;
  gst_texel_holder_release_inputs(holder);
  g_clear_pointer(&holder->batcher, tx_batcher_free);
  g_clear_pointer(&holder->composer, tx_composer_free);
  gst_clear_object(&holder->allocator);
  for (int step = 0; step < GST_TEXEL_N_STEPS; step++) {
    /* Synced memory tells streams apart by address, and a later stream may get this one's, so no
     * work may be left on it. A failure is reported by whoever maps the memory. */
    if (holder->streams[step])
      tx_device_finish(holder->device, holder->streams[step], NULL);
    tx_device_free_stream(holder->device, g_steal_pointer(&holder->streams[step]));
  }
  tx_device_free_event(holder->device, g_steal_pointer(&holder->event));
  g_clear_pointer(&holder->device, tx_device_unref);
}

void gst_texel_holder_close(GstTexelDeviceHolder *holder) {
  drop_device(holder);
  g_clear_pointer(&holder->cuda, gst_texel_cuda_free);
  g_clear_error(&holder->last_error);
  holder->active_backend = GST_TEXEL_BACKEND_AUTO;
}

static gboolean can_run_kernels(GstTexelDeviceHolder *holder, GError **error) {
  int job = 0;
  TxStream *stream = gst_texel_holder_stream(holder, GST_TEXEL_STEP_KERNEL, error);
  if (stream && tx_device_prepare(holder->device, &tx_cuda_program, error) &&
      gst_texel_holder_launch(holder, stream, &tx_probe_kernel, &job, error))
    return TRUE;
  g_prefix_error(error, "%s cannot run texel's kernels: ", tx_device_name(holder->device));
  return FALSE;
}

static gboolean open_gpu(GstTexelDeviceHolder *holder, GError **error) {
  int ordinal = holder->wanted_ordinal;
  TxDevice *device = gpu_opener
                         ? gpu_opener(MAX(ordinal, 0), error)
                         : gst_texel_cuda_open(&holder->cuda, holder->element, ordinal, error);
  if (!device)
    return FALSE;
  take_device(holder, device);
  if (!can_run_kernels(holder, error)) {
    gst_texel_holder_close(holder);
    return FALSE;
  }
  GST_INFO_OBJECT(holder->owner, "running on GPU %d, %s", tx_device_ordinal(device),
                  tx_device_name(device));
  return TRUE;
}

static void explain_fallback(GstTexelDeviceHolder *holder, const GError *reason) {
  if (reason->code == TX_ERROR_NO_DEVICE && holder->wanted_ordinal <= 0)
    GST_INFO_OBJECT(holder->owner, "running on the CPU, because %s", reason->message);
  else
    warn(holder, GST_RESOURCE_ERROR_NOT_FOUND, "running on the CPU, because ", reason);
}

/* Returns whether to go on to the next pad. */
static gboolean ask_for_device_id(GstElement *element, GstPad *pad, void *id) {
  g_autoptr(GstQuery) query =
      gst_query_new_custom(GST_QUERY_CUSTOM, gst_structure_new_empty(DEVICE_QUERY));
  return !gst_pad_peer_query(pad, query) ||
         !gst_structure_get_int(gst_query_get_structure(query), "id", id);
}

/* Elements start from the sink on, so a neighbour that names its GPU may have no context to share
 * yet. It is asked for the number instead. */
static int choose_device_id(GstTexelDeviceHolder *holder) {
  int id = holder->device_id;
  if (id < 0 && holder->element)
    gst_element_foreach_sink_pad(holder->element, ask_for_device_id, &id);
  if (id < 0 && holder->element)
    gst_element_foreach_src_pad(holder->element, ask_for_device_id, &id);
  return id;
}

static gboolean open_device(GstTexelDeviceHolder *holder, GstTexelBackendKind kind,
                            GError **error) {
  if (kind != GST_TEXEL_BACKEND_CPU) {
    g_autoptr(GError) reason = NULL;
    if (open_gpu(holder, &reason))
      return TRUE;
    if (kind == GST_TEXEL_BACKEND_CUDA) {
      g_propagate_prefixed_error(error, g_steal_pointer(&reason), "backend=cuda needs a GPU, but ");
      return FALSE;
    }
    explain_fallback(holder, reason);
  }
  take_device(holder, tx_device_new_cpu());
  return TRUE;
}

gboolean gst_texel_holder_open(GstTexelDeviceHolder *holder, GError **error) {
  gst_texel_holder_interrupt(holder, FALSE);
  holder->wanted_ordinal = choose_device_id(holder);
  if (!open_device(holder, holder->wanted_backend, error))
    return FALSE;
  holder->lacks_cuda_memory = !holder->cuda;
  holder->active_backend =
      tx_device_is_cpu(holder->device) ? GST_TEXEL_BACKEND_CPU : GST_TEXEL_BACKEND_CUDA;
  if (holder->owner)
    g_object_notify(G_OBJECT(holder->owner), "active-backend");
  return TRUE;
}

void gst_texel_holder_interrupt(GstTexelDeviceHolder *holder, gboolean interrupted) {
  g_atomic_int_set(&holder->interrupted, interrupted);
}

/* Negotiation */

static gboolean answer_context(GstElement *element, GstQuery *query) {
  const char *type;
  gst_query_parse_context_type(query, &type);
  g_autoptr(GstContext) context = g_strcmp0(type, GST_TEXEL_CUDA_CONTEXT_TYPE) == 0
                                      ? gst_element_get_context(element, type)
                                      : NULL;
  if (context)
    gst_query_set_context(query, context);
  return context != NULL;
}

static gboolean answer_device(GstTexelDeviceHolder *holder, GstQuery *query) {
  const GstStructure *fields = gst_query_get_structure(query);
  int id = holder->device_id;
  if (id < 0 || !fields || !gst_structure_has_name(fields, DEVICE_QUERY))
    return FALSE;
  gst_structure_set(gst_query_writable_structure(query), "id", G_TYPE_INT, id, NULL);
  return TRUE;
}

gboolean gst_texel_holder_answer(GstTexelDeviceHolder *holder, GstQuery *query) {
  GstQueryType type = GST_QUERY_TYPE(query);
  return (type == GST_QUERY_CONTEXT && answer_context(holder->element, query)) ||
         (type == GST_QUERY_CUSTOM && answer_device(holder, query));
}

gboolean gst_texel_holder_may_use_cuda_memory(GstTexelDeviceHolder *holder) {
  if (holder->active_backend == GST_TEXEL_BACKEND_AUTO)
    return holder->wanted_backend != GST_TEXEL_BACKEND_CPU;
  return !holder->lacks_cuda_memory;
}

gboolean gst_texel_holder_adopt(GstTexelDeviceHolder *holder, GstBuffer *buffer) {
  gst_texel_holder_release_inputs(holder);
  if (!holder->cuda)
    return FALSE;
  g_autoptr(GError) error = NULL;
  TxDevice *device = gst_texel_cuda_adopt(holder->cuda, buffer, holder->wanted_ordinal, &error);
  if (error)
    warn(holder, GST_RESOURCE_ERROR_FAILED,
         "frames go through the host, because their CUDA context cannot be used: ", error);
  if (!device)
    return FALSE;
  GST_INFO_OBJECT(holder->owner, "adopting the context and stream of the input");
  drop_device(holder);
  take_device(holder, device);
  return TRUE;
}

/* Work */

TxStream *gst_texel_holder_stream(GstTexelDeviceHolder *holder, GstTexelStep step, GError **error) {
  if (!holder->streams[step])
    holder->streams[step] = tx_device_new_stream(holder->device, error);
  return holder->streams[step];
}

static gboolean logs_ways(void) {
  return gst_debug_category_get_threshold(GST_CAT_DEFAULT) >= GST_LEVEL_DEBUG;
}

/* Takes `way`. */
static void log_way(GstTexelDeviceHolder *holder, const TxKernel *kernel, char *way) {
  if (holder->logged_way != g_quark_from_string(way))
    GST_DEBUG_OBJECT(holder->owner, "%s runs as %s", kernel->name, way);
  holder->logged_way = g_quark_from_string(way);
  g_free(way);
}

static TxCpuTerms cpu_terms(GstTexelDeviceHolder *holder) {
  return (TxCpuTerms){.n_threads = holder->n_threads, .stop = &holder->interrupted};
}

gboolean gst_texel_holder_launch(GstTexelDeviceHolder *holder, TxStream *stream,
                                 const TxKernel *kernel, const void *job, GError **error) {
  if (logs_ways())
    log_way(holder, kernel, tx_kernel_describe(kernel, job, tx_device_gpu_info(holder->device)));
  return tx_device_launch(holder->device, stream, kernel, job, cpu_terms(holder), error);
}

gboolean gst_texel_holder_launch_items(GstTexelDeviceHolder *holder, TxStream *stream,
                                       const TxOutput *output, const TxSampleItem *items,
                                       int n_items, GError **error) {
  if (!holder->batcher)
    holder->batcher = tx_batcher_new(holder->device);
  if (!tx_batcher_launch(holder->batcher, stream, output, items, n_items, cpu_terms(holder), error))
    return FALSE;
  if (n_items > 0 && logs_ways())
    log_way(holder, &tx_sample_kernel, tx_batcher_describe(holder->batcher));
  return TRUE;
}

gboolean gst_texel_holder_compose(GstTexelDeviceHolder *holder, TxStream *stream,
                                  const TxComposition *composition, GError **error) {
  if (!holder->composer)
    holder->composer = tx_composer_new(holder->device);
  if (!tx_composer_launch(holder->composer, stream, composition, cpu_terms(holder), error))
    return FALSE;
  if (logs_ways())
    log_way(holder, &tx_sample_kernel, tx_composer_describe(holder->composer));
  return TRUE;
}

gboolean gst_texel_holder_order(GstTexelDeviceHolder *holder, TxStream *first, TxStream *then,
                                GError **error) {
  if (first == then)
    return TRUE;
  if (!holder->event)
    holder->event = tx_device_new_event(holder->device, TX_EVENT_FOR_STREAMS, error);
  return holder->event && tx_device_record(holder->device, first, holder->event, error) &&
         tx_device_follow(holder->device, then, holder->event, error);
}

gboolean gst_texel_holder_keep_input(GstTexelDeviceHolder *holder, TxStream *stream,
                                     GstBuffer *buffer, gboolean same_work, GError **error) {
  if (!holder->keeper)
    holder->keeper = tx_keeper_new(holder->device, (GDestroyNotify)gst_buffer_unref, error);
  if (holder->keeper)
    tx_keeper_keep(holder->keeper, stream, gst_buffer_ref(buffer),
                   gst_buffer_peek_memory(buffer, 0), same_work);
  else
    tx_device_finish(holder->device, stream, NULL);
  return holder->keeper != NULL;
}

void gst_texel_holder_release_inputs(GstTexelDeviceHolder *holder) {
  g_clear_pointer(&holder->keeper, tx_keeper_free);
}

gboolean gst_texel_holder_pull(GstTexelDeviceHolder *holder, GstBuffer *buffer, GError **error) {
  for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
    TxSynced *synced = gst_texel_memory_get_synced(gst_buffer_peek_memory(buffer, i));
    if (!synced || tx_synced_device(synced) != holder->device)
      continue;
    TxStream *stream = gst_texel_holder_stream(holder, GST_TEXEL_STEP_DOWNLOAD, error);
    if (!stream || !tx_synced_pull(synced, stream, error))
      return FALSE;
  }
  return TRUE;
}

/* Errors */

gboolean gst_texel_holder_fail(GstTexelDeviceHolder *holder, GError *error) {
  if (!holder->element)
    GST_ERROR_OBJECT(holder->owner, "%s", error->message);
  else if (!holder->last_error || !g_str_equal(holder->last_error->message, error->message))
    gst_texel_post_error(holder->element, error);
  g_clear_error(&holder->last_error);
  if (holder->device)
    holder->last_error = error;
  else
    g_error_free(error); /* a closed holder needs no clearing */
  return FALSE;
}

GstFlowReturn gst_texel_holder_begin_buffer(GstTexelDeviceHolder *holder) {
  if (gst_texel_allocator_has_failed(holder->allocator))
    return GST_FLOW_ERROR;
  g_clear_error(&holder->last_error);
  return GST_FLOW_OK;
}

GstFlowReturn gst_texel_holder_fail_buffer(GstTexelDeviceHolder *holder, GError *error) {
  g_autoptr(GError) taken = error;
  if (g_error_matches(error, TX_ERROR, TX_ERROR_STOPPED))
    return GST_FLOW_FLUSHING;
  /* The maps of the frames before this one may be failing for the same reason. */
  if (g_error_matches(error, TX_ERROR, TX_ERROR_DEVICE))
    gst_texel_allocator_fail(holder->allocator, error);
  else
    gst_texel_holder_fail(holder, g_steal_pointer(&taken));
  return GST_FLOW_ERROR;
}
