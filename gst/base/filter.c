#include "gst/base/filter.h"

#include "gst/log.h"
#include "gst/memory/caps-features.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

/* What becomes of a frame. */
typedef enum Way {
  WAY_UNKNOWN,
  WAY_PASSED_ON,
  WAY_WRITTEN,
} Way;

typedef struct GstTexelFilterPrivate {
  GstTexelStore *store;
  GstTexelInput input;
  GstTexelOutput output;
  gboolean same_shape;
  Way logged_way; /* since the caps were set */
} GstTexelFilterPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GstTexelFilter, gst_texel_filter, GST_TYPE_TEXEL_TRANSFORM)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_texel_filter_parent_class)

static GstTexelFilterPrivate *private_of(void *filter) {
  return gst_texel_filter_get_instance_private(filter);
}

static GstTexelDeviceHolder *holder_of(void *filter) {
  return gst_texel_transform_holder(filter);
}

GstTexelInput *gst_texel_filter_input(GstTexelFilter *filter) {
  return &private_of(filter)->input;
}

GstTexelOutput *gst_texel_filter_output(GstTexelFilter *filter) {
  return &private_of(filter)->output;
}

gboolean gst_texel_filter_keeps_shape(GstTexelFilter *filter) {
  return private_of(filter)->same_shape;
}

/* Caps */

static void add_pad(GstTexelFilterClass *klass, const char *name, GstPadDirection direction,
                    GstCaps *plain) {
  g_autoptr(GstCaps) caps = gst_texel_caps_add_cuda(plain);
  gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                     gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
}

void gst_texel_filter_class_add_pads(GstTexelFilterClass *klass, GstCaps *sink, GstCaps *src) {
  add_pad(klass, "sink", GST_PAD_SINK, sink);
  add_pad(klass, "src", GST_PAD_SRC, src);
}

static GstCaps *transform_plain(GstTexelFilter *self, GstPadDirection direction, GstCaps *plain) {
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  return klass->transform_caps ? klass->transform_caps(self, direction, plain)
                               : gst_caps_ref(plain);
}

static GstCaps *filter_transform_caps(GstBaseTransform *base, GstPadDirection direction,
                                      GstCaps *caps, GstCaps *wanted) {
  GstTexelFilter *self = GST_TEXEL_FILTER(base);
  gboolean with_cuda = gst_texel_holder_may_use_cuda_memory(holder_of(self));
  g_autoptr(GstCaps) plain = gst_texel_caps_strip(caps, TRUE, with_cuda);
  g_autoptr(GstCaps) result = transform_plain(self, direction, plain);
  if (with_cuda)
    result = gst_texel_caps_add_cuda(result);
  return wanted ? gst_caps_intersect_full(wanted, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&result);
}

/* The default fixation: what the subclass makes of the input caps. `choice` may have fields that
 * only downstream names, and taking those would relabel the frames. The exception is a missing
 * frame rate, as in caps that were typed by hand: that is taken, and so is the rest if the peer
 * insists. */
static GstCaps *fixate_unchanged(GstTexelFilter *self, GstPadDirection direction, GstCaps *given,
                                 GstCaps *choice) {
  g_autoptr(GstCaps) own = gst_caps_make_writable(transform_plain(self, direction, given));
  gboolean usable = gst_caps_is_fixed(own) && gst_caps_can_intersect(own, choice);
  g_autoptr(GstCaps) completed = gst_caps_fixate(choice);
  const GValue *rate = gst_structure_get_value(gst_caps_get_structure(completed, 0), "framerate");
  if (usable && rate && !gst_structure_has_field(gst_caps_get_structure(own, 0), "framerate")) {
    gst_caps_set_value(own, "framerate", rate);
    usable = gst_pad_peer_query_accept_caps(GST_BASE_TRANSFORM_SRC_PAD(self), own);
  }
  return usable ? g_steal_pointer(&own) : g_steal_pointer(&completed);
}

static GstCaps *filter_fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                   GstCaps *othercaps) {
  GstTexelFilter *self = GST_TEXEL_FILTER(base);
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  gboolean use_cuda;
  GstCaps *choice = gst_texel_caps_choose_memory(base->srcpad, othercaps,
                                                 gst_texel_caps_is_cuda(caps), &use_cuda);
  gst_caps_unref(othercaps);
  g_autoptr(GstCaps) given = gst_texel_caps_strip(caps, TRUE, TRUE);
  GstCaps *fixed =
      (klass->fixate_caps ? klass->fixate_caps : fixate_unchanged)(self, direction, given, choice);
  return use_cuda ? gst_texel_caps_to_cuda(fixed) : fixed;
}

static gboolean filter_set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out) {
  GstTexelFilter *self = GST_TEXEL_FILTER(base);
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  GstTexelFilterPrivate *priv = private_of(self);
  PARENT_CLASS->set_caps(base, in, out);

  g_autoptr(GstCaps) plain_in = gst_texel_caps_strip(in, TRUE, TRUE);
  g_autoptr(GstCaps) plain_out = gst_texel_caps_strip(out, TRUE, TRUE);
  GstTexelFrameType next_in = {0}, next_out = {0};
  GError *error = NULL;
  /* After a refusal GstBaseTransform may go on with the old caps, without calling this again. */
  if (!gst_texel_frame_type_set(&next_in, in, &error) ||
      !gst_texel_frame_type_set(&next_out, out, &error) ||
      (klass->set_caps && !klass->set_caps(self, plain_in, plain_out, &error))) {
    gst_texel_frame_type_clear(&next_in);
    gst_texel_frame_type_clear(&next_out);
    return gst_texel_holder_fail(holder_of(self), error);
  }
  priv->same_shape = gst_texel_caps_is_cuda(in) == gst_texel_caps_is_cuda(out) &&
                     next_in.format == next_out.format && next_in.width == next_out.width &&
                     next_in.height == next_out.height;
  gst_texel_input_set_type(&priv->input, &next_in, klass->crops);
  gst_texel_output_set_type(&priv->output, &next_out);
  priv->logged_way = WAY_UNKNOWN;
  GST_DEBUG_OBJECT(self, "negotiated %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, in, out);
  return TRUE;
}

/* Allocation */

/* A flush can keep caps that this element has taken from reaching the peer. If the old ones are
 * then chosen again, GstBaseTransform sees no change on its pad and skips `set_caps`. This makes up
 * for that. */
static gboolean catch_up(GstBaseTransform *base, GstQuery *query) {
  GstCaps *out;
  gst_query_parse_allocation(query, &out, NULL);
  if (gst_caps_is_equal(out, private_of(base)->output.type.caps))
    return TRUE;
  g_autoptr(GstCaps) in = gst_pad_get_current_caps(base->sinkpad);
  return in && GST_BASE_TRANSFORM_GET_CLASS(base)->set_caps(base, in, out);
}

static gboolean filter_decide_allocation(GstBaseTransform *base, GstQuery *query) {
  if (!catch_up(base, query))
    return FALSE;
  GError *error = NULL;
  return gst_texel_output_choose_pool(&private_of(base)->output, holder_of(base), query, &error) ||
         gst_texel_holder_fail(holder_of(base), error);
}

/* In passthrough the frames that are held here come out of the peer's pool, so its limits grow by
 * their number. It would run dry otherwise. */
static gboolean ask_peer_with_held_frames(GstBaseTransform *base, GstQuery *query) {
  gboolean answered = gst_pad_peer_query(base->srcpad, query);
  gst_texel_output_note_peer(&private_of(base)->output, query);
  guint held = gst_texel_transform_frames_held(GST_TEXEL_TRANSFORM(base));
  if (held == 0)
    return answered;
  if (gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, NULL, (guint)private_of(base)->input.type.layout.size, 0,
                                  0);
  for (guint i = 0; i < gst_query_get_n_allocation_pools(query); i++) {
    g_autoptr(GstBufferPool) pool = NULL;
    guint size, min, max;
    gst_query_parse_nth_allocation_pool(query, i, &pool, &size, &min, &max);
    gst_query_set_nth_allocation_pool(query, i, pool, size, min + held, max ? max + held : 0);
  }
  return TRUE;
}

static gboolean filter_propose_allocation(GstBaseTransform *base, GstQuery *decided,
                                          GstQuery *query) {
  if (gst_base_transform_is_passthrough(base))
    return ask_peer_with_held_frames(base, query);
  /* Buffers that are passed on stay with this element and its peer for a while. */
  GstTexelFilterPrivate *priv = private_of(base);
  guint held =
      priv->output.peer_min_buffers + gst_texel_transform_frames_held(GST_TEXEL_TRANSFORM(base));
  gst_texel_input_propose(&priv->input, holder_of(base), priv->same_shape ? held : 0, query);
  return TRUE;
}

/* Frames */

gboolean gst_texel_filter_launch(const GstTexelFrames *frames, const TxKernel *kernel,
                                 const void *job, GError **error) {
  return gst_texel_holder_launch(frames->source->holder, frames->source->stream, kernel, job,
                                 error);
}

static gboolean process(GstTexelFilter *self, GstTexelFrame *source, const GstTexelFrame *target,
                        GError **error) {
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  GstTexelFilterPrivate *priv = private_of(self);
  if (!klass->process)
    return tx_device_copy_planes(holder_of(self)->device, source->stream, TX_COPY_ON_DEVICE,
                                 &priv->output.type.layout, target->planes, source->planes, error);
  return klass->process(self, &(GstTexelFrames){source->planes, target->planes, source, target},
                        error);
}

static gboolean process_buffers(GstTexelFilter *self, GstBuffer *in, GstBuffer *out,
                                GError **error) {
  GstTexelFilterPrivate *priv = private_of(self);
  GstTexelDeviceHolder *holder = holder_of(self);
  GstTexelFrame frames[2], *source = &frames[0], *target = &frames[1];
  TxStream *stream = gst_texel_frame_choose_stream(holder, in, out, error);
  if (!stream || !gst_texel_input_read(&priv->input, holder, stream, in, source, error))
    return FALSE;
  gboolean writes = gst_texel_output_write(&priv->output, holder, stream, out, target, error);
  gboolean ok = writes && process(self, source, target, error);
  return gst_texel_frames_end(frames, writes ? 2 : 1, ok, error);
}

static Way choose_way(GstTexelFilter *self, gboolean identity) {
  GstTexelFilterPrivate *priv = private_of(self);
  gboolean passes = identity && priv->same_shape && !priv->input.is_uncropped &&
                    gst_texel_output_takes_layout(&priv->output, &priv->input.layout);
  Way way = passes ? WAY_PASSED_ON : WAY_WRITTEN;
  if (way != priv->logged_way)
    GST_DEBUG_OBJECT(self, "passthrough: %s", passes ? "yes" : "no");
  priv->logged_way = way;
  return way;
}

static GstBuffer *filter_produce(GstTexelTransform *transform, GstBuffer *in, GError **error) {
  GstTexelFilter *self = (GstTexelFilter *)transform;
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  GstTexelFilterPrivate *priv = private_of(self);
  gboolean identity = !klass->process;
  if (!gst_texel_input_accept(&priv->input, holder_of(self), in, error) ||
      (klass->prepare && !klass->prepare(self, in, &identity, error)))
    return NULL;
  if (choose_way(self, identity) == WAY_PASSED_ON)
    return gst_buffer_ref(in);

  g_autoptr(GstBuffer) out = gst_texel_pool_acquire(priv->output.pool, error);
  if (!out)
    return NULL;
  PARENT_CLASS->copy_metadata((GstBaseTransform *)self, in, out);
  if (!process_buffers(self, in, out, error) ||
      !gst_texel_output_finish(&priv->output, holder_of(self), out, error))
    return NULL;
  return g_steal_pointer(&out);
}

static void filter_before_transform(GstBaseTransform *base, GstBuffer *in) {
  GstTexelFilter *self = (GstTexelFilter *)base;
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  GstTexelFilterPrivate *priv = private_of(self);
  if (gst_texel_input_lead(&priv->input, holder_of(self), in)) {
    gst_texel_output_drop_pool(&priv->output);
    gst_base_transform_reconfigure_src(base);
  }

  if (base->segment.format == GST_FORMAT_TIME) {
    GstClockTime time =
        gst_segment_to_stream_time(&base->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(in));
    if (GST_CLOCK_TIME_IS_VALID(time))
      gst_texel_store_sync_controls(priv->store, time);
  }
  if (klass->latch)
    klass->latch(self, in);
}

static gboolean filter_transform_meta(GstBaseTransform *base, GstBuffer *out, GstMeta *meta,
                                      GstBuffer *in) {
  if (!GST_TEXEL_FILTER_GET_CLASS(base)->process)
    return TRUE;
  const gchar *const *tags = gst_meta_api_type_get_tags(meta->info->api);
  return !tags || !tags[0] || (!tags[1] && g_str_equal(tags[0], GST_META_TAG_VIDEO_STR));
}

gboolean gst_texel_filter_keep_places(GstBaseTransform *base, GstBuffer *out, GstMeta *meta,
                                      GstBuffer *in) {
  GQuark colours = g_quark_from_static_string(GST_META_TAG_VIDEO_COLORSPACE_STR);
  return !gst_meta_api_type_has_tag(meta->info->api, colours);
}

/* Lifetime */

static gboolean filter_start(GstTexelTransform *transform, GError **error) {
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(transform);
  GstTexelStore *store = gst_texel_object_store(transform);
  private_of(transform)->store = store;
  if (gst_texel_store_start(store, error) &&
      (!klass->start || klass->start(GST_TEXEL_FILTER(transform), error)))
    return TRUE;
  gst_texel_store_stop(store);
  return FALSE;
}

static void filter_stop(GstTexelTransform *transform) {
  GstTexelFilter *self = GST_TEXEL_FILTER(transform);
  GstTexelFilterClass *klass = GST_TEXEL_FILTER_GET_CLASS(self);
  GstTexelFilterPrivate *priv = private_of(self);
  if (klass->stop)
    klass->stop(self);
  gst_texel_store_stop(priv->store);
  gst_texel_input_clear(&priv->input);
  gst_texel_output_clear(&priv->output);
  gst_base_transform_set_passthrough(GST_BASE_TRANSFORM(self), FALSE);
}

static void gst_texel_filter_class_init(GstTexelFilterClass *klass) {
  gst_texel_class_store(klass); /* an empty one, for subclasses without properties */
  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
  base_class->transform_caps = filter_transform_caps;
  base_class->fixate_caps = filter_fixate_caps;
  base_class->set_caps = filter_set_caps;
  base_class->decide_allocation = filter_decide_allocation;
  base_class->propose_allocation = filter_propose_allocation;
  base_class->before_transform = filter_before_transform;
  base_class->transform_meta = filter_transform_meta;
  GstTexelTransformClass *transform_class = GST_TEXEL_TRANSFORM_CLASS(klass);
  transform_class->start = filter_start;
  transform_class->stop = filter_stop;
  transform_class->produce = filter_produce;
}

static void gst_texel_filter_init(GstTexelFilter *self) {}
