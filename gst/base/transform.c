#include "gst/base/transform.h"

#include <stdatomic.h>

#include "gst/base/element.h"
#include "gst/log.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

enum {
  MAX_FRAMES_IN_FLIGHT = 6,
};

enum {
  PROP_FRAMES_IN_FLIGHT = GST_TEXEL_FIRST_FREE_PROP,
};

typedef struct GstTexelTransformPrivate {
  GstTexelDeviceHolder holder;

  /* Shared between threads. */
  atomic_uint frames_in_flight, frames_held;
  _Atomic GstClockTime frame_duration;

  /* Under the sink pad's stream lock. */
  GQueue held;                /* finished buffers, oldest first */
  GstFlowReturn drain_result; /* of pushes outside a chain call; the next buffer returns it */
} GstTexelTransformPrivate;

/* GObject takes the registered name from these, and that name is part of the released interface. */
typedef GstTexelTransform GstTexelElement;
typedef GstTexelTransformClass GstTexelElementClass;
typedef GstTexelTransformPrivate GstTexelElementPrivate;
G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(GstTexelElement, gst_texel_transform, GST_TYPE_BASE_TRANSFORM)

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_texel_transform_parent_class)

static GstTexelTransformPrivate *private_of(void *transform) {
  return gst_texel_transform_get_instance_private(transform);
}

GstTexelDeviceHolder *gst_texel_transform_holder(GstTexelTransform *transform) {
  return &private_of(transform)->holder;
}

guint gst_texel_transform_frames_held(GstTexelTransform *transform) {
  return private_of(transform)->frames_held;
}

static void drop_held(GstTexelTransformPrivate *priv) {
  g_queue_clear_full(&priv->held, (GDestroyNotify)gst_buffer_unref);
  priv->drain_result = GST_FLOW_OK;
}

/* Pushes every frame that is held. */
static void drain(GstBaseTransform *base) {
  GstTexelTransformPrivate *priv = private_of(base);
  for (GstBuffer *buffer; (buffer = g_queue_pop_head(&priv->held));) {
    if (priv->drain_result == GST_FLOW_OK)
      priv->drain_result = gst_pad_push(base->srcpad, buffer);
    else
      gst_buffer_unref(buffer);
  }
}

void gst_texel_transform_drain(GstTexelTransform *transform, GstBuffer *oldest) {
  if (oldest)
    g_queue_push_head(&private_of(transform)->held, oldest);
  drain(GST_BASE_TRANSFORM(transform));
}

static GstFlowReturn transform_submit_input_buffer(GstBaseTransform *base, gboolean is_discont,
                                                   GstBuffer *in) {
  GstTexelTransformPrivate *priv = private_of(base);
  /* GstBaseTransform flags the next buffer that leaves, which must not be an earlier frame. */
  if (GST_BUFFER_IS_DISCONT(in))
    drain(base);
  GstFlowReturn result = priv->drain_result;
  priv->drain_result = GST_FLOW_OK;
  if (result == GST_FLOW_OK)
    return PARENT_CLASS->submit_input_buffer(base, is_discont, in);
  gst_buffer_unref(in);
  return result;
}

static GstFlowReturn transform_generate_output(GstBaseTransform *base, GstBuffer **out) {
  GstTexelTransformPrivate *priv = private_of(base);
  g_autoptr(GstBuffer) in = g_steal_pointer(&base->queued_buf);
  if (!in)
    return GST_FLOW_OK;
  GstFlowReturn result = gst_texel_holder_begin_buffer(&priv->holder);
  if (result != GST_FLOW_OK)
    return result;

  GstTexelTransform *self = (GstTexelTransform *)base;
  GError *error = NULL;
  *out = GST_TEXEL_TRANSFORM_GET_CLASS(self)->produce(self, in, &error);
  if (!*out) {
    drain(base);
    return gst_texel_holder_fail_buffer(&priv->holder, error);
  }
  guint frames_held = priv->frames_held;
  if (frames_held == 0)
    drain(base);
  else {
    g_queue_push_tail(&priv->held, *out);
    *out = priv->held.length > frames_held ? g_queue_pop_head(&priv->held) : NULL;
  }
  return GST_FLOW_OK;
}

/* GstBaseTransform negotiates no allocation for a class without this function. */
static GstFlowReturn unused_transform(GstBaseTransform *base, GstBuffer *in, GstBuffer *out) {
  g_return_val_if_reached(GST_FLOW_ERROR);
}

static gboolean transform_sink_event(GstBaseTransform *base, GstEvent *event) {
  GstTexelTransformPrivate *priv = private_of(base);
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_START) {
    gst_texel_holder_interrupt(&priv->holder, TRUE);
  } else if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP) {
    gst_texel_holder_interrupt(&priv->holder, FALSE);
    drop_held(priv);
  } else if (GST_EVENT_IS_SERIALIZED(event)) {
    drain(base);
  }
  /* After EOS no buffer can return a failed push to upstream, which would post the error. Other
   * failures than this one were posted where they happened. */
  if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && priv->drain_result == GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_FLOW_ERROR(base, priv->drain_result);
  if (GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START && priv->drain_result == GST_FLOW_EOS)
    priv->drain_result = GST_FLOW_OK;
  return PARENT_CLASS->sink_event(base, event);
}

static gboolean transform_set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out) {
  GstTexelTransformPrivate *priv = private_of(base);
  drain(base);
  int rate_n = 0, rate_d = 1;
  gst_structure_get_fraction(gst_caps_get_structure(out, 0), "framerate", &rate_n, &rate_d);
  GstClockTime duration =
      rate_n > 0 ? gst_util_uint64_scale_int_ceil(GST_SECOND, rate_d, rate_n) : 0;
  if (atomic_exchange(&priv->frame_duration, duration) != duration && priv->frames_held > 0)
    gst_element_post_message(GST_ELEMENT(base), gst_message_new_latency(GST_OBJECT(base)));
  return TRUE;
}

static void add_latency(GstBaseTransform *base, GstQuery *query) {
  GstTexelTransformPrivate *priv = private_of(base);
  gboolean live;
  gst_query_parse_latency(query, &live, NULL, NULL);
  if (live && priv->frames_held > 0 && priv->frame_duration == 0 &&
      gst_pad_has_current_caps(base->srcpad)) {
    GST_INFO_OBJECT(base, "holding no frames: without a frame rate their latency is unknown");
    priv->frames_held = 0;
  }
  gst_texel_query_add_latency(query, priv->frames_held * priv->frame_duration);
}

static gboolean transform_query(GstBaseTransform *base, GstPadDirection direction,
                                GstQuery *query) {
  GstQueryType type = GST_QUERY_TYPE(query);
  if (gst_texel_holder_answer(&private_of(base)->holder, query))
    return TRUE;
  if (type == GST_QUERY_SCHEDULING) { /* pulled buffers would come without caps */
    gst_query_add_scheduling_mode(query, GST_PAD_MODE_PUSH);
    return TRUE;
  }
  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED(query)) {
    /* Unlike buffers and events, queries reach an element that is stopped. */
    if (!private_of(base)->holder.device)
      return FALSE;
    drain(base);
  }
  if (!PARENT_CLASS->query(base, direction, query))
    return FALSE;
  if (type == GST_QUERY_LATENCY)
    add_latency(base, query);
  return TRUE;
}

static gboolean open_device(GstTexelTransformPrivate *priv, GError **error) {
  if (!gst_texel_holder_open(&priv->holder, error))
    return FALSE;
  priv->frames_held = tx_device_is_cpu(priv->holder.device) ? 0 : priv->frames_in_flight - 1;
  priv->frame_duration = 0;
  return TRUE;
}

static void close_device(GstTexelTransformPrivate *priv) {
  drop_held(priv);
  gst_texel_holder_close(&priv->holder);
}

/* An upstream element that is running may send queries while this one starts or stops. */
static GRecMutexLocker *lock_stream(GstTexelTransform *self) {
  return g_rec_mutex_locker_new(GST_PAD_GET_STREAM_LOCK(GST_BASE_TRANSFORM_SINK_PAD(self)));
}

static gboolean start(GstElement *element) {
  GstTexelTransform *self = GST_TEXEL_TRANSFORM(element);
  g_autoptr(GRecMutexLocker) locker = lock_stream(self);
  GError *error = NULL;
  if (open_device(private_of(self), &error) &&
      GST_TEXEL_TRANSFORM_GET_CLASS(self)->start(self, &error))
    return TRUE;
  close_device(private_of(self));
  return gst_texel_holder_fail(&private_of(self)->holder, error);
}

static void stop(GstElement *element) {
  GstTexelTransform *self = GST_TEXEL_TRANSFORM(element);
  g_autoptr(GRecMutexLocker) locker = lock_stream(self);
  GST_TEXEL_TRANSFORM_GET_CLASS(self)->stop(self);
  close_device(private_of(self));
}

static GstStateChangeReturn transform_change_state(GstElement *element, GstStateChange change) {
  return gst_texel_element_change_state(element, change, GST_ELEMENT_CLASS(PARENT_CLASS),
                                        &private_of(element)->holder, start, stop);
}

static void transform_set_property(GObject *object, guint id, const GValue *value,
                                   GParamSpec *spec) {
  GstTexelTransformPrivate *priv = private_of(object);
  if (id == PROP_FRAMES_IN_FLIGHT)
    priv->frames_in_flight = g_value_get_uint(value);
  else if (!gst_texel_holder_set_property(&priv->holder, id, value))
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void transform_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GstTexelTransformPrivate *priv = private_of(object);
  if (id == PROP_FRAMES_IN_FLIGHT)
    g_value_set_uint(value, priv->frames_in_flight);
  else if (!gst_texel_holder_get_property(&priv->holder, id, value))
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void gst_texel_transform_class_init(GstTexelTransformClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = transform_set_property;
  object_class->get_property = transform_get_property;
  gst_texel_holder_install_properties(object_class);
  g_object_class_install_property(
      object_class, PROP_FRAMES_IN_FLIGHT,
      g_param_spec_uint("frames-in-flight", "Frames in flight",
                        "Frames given to the GPU before the first of them is pushed. More than 1 "
                        "overlaps transfers without a queue, for a frame of latency each",
                        1, MAX_FRAMES_IN_FLIGHT, 1,
                        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY));
  GST_ELEMENT_CLASS(klass)->change_state = transform_change_state;

  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
  base_class->set_caps = transform_set_caps;
  base_class->sink_event = transform_sink_event;
  base_class->query = transform_query;
  base_class->submit_input_buffer = transform_submit_input_buffer;
  base_class->generate_output = transform_generate_output;
  base_class->transform = unused_transform;
}

static void gst_texel_transform_init(GstTexelTransform *self) {
  GstTexelTransformPrivate *priv = private_of(self);
  gst_texel_holder_init(&priv->holder, GST_OBJECT(self));
  priv->frames_in_flight = 1;
  gst_base_transform_set_gap_aware(GST_BASE_TRANSFORM(self), TRUE);
}
