/* texeldeinterlace: makes a frame of each field.
 *
 *   gst-launch-1.0 videotestsrc pattern=ball ! interlace ! texeldeinterlace ! autovideosink
 *
 * It is a filter without a kernel, so the base passes progressive frames on. Every buffer goes
 * through the queue of fields, and each of the queue's turns then through the base. */
#include "gst/base/element.h"
#include "gst/base/filter.h"
#include "gst/caps/video-format.h"
#include "gst/deinterlace/caps.h"
#include "gst/deinterlace/field-queue.h"
#include "gst/deinterlace/labels.h"
#include "gst/deinterlace/pixels.h"
#include "gst/elements/elements.h"

enum {
  METHOD_ADAPTIVE,
  METHOD_BOB,
};

enum {
  FIELDS_ALL,
  FIELDS_FIRST,
};

typedef struct Settings {
  int method, fields, parity;
} Settings;

G_DECLARE_FINAL_TYPE(GstTexelDeinterlace, gst_texel_deinterlace, GST, TEXEL_DEINTERLACE,
                     GstTexelFilter)

struct _GstTexelDeinterlace {
  GstTexelFilter parent;
  _Atomic GstClockTime latency;

  /* Under the sink pad's stream lock. */
  GstTexelStore *store;
  Settings settings;
  GstVideoInfo video;    /* of the input */
  gboolean doubles_rate; /* by the caps */
  GstTexelFieldQueue queue;
  GstTexelFieldTurn turn; /* that is being produced */
};

G_DEFINE_TYPE(GstTexelDeinterlace, gst_texel_deinterlace, GST_TYPE_TEXEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE(texeldeinterlace, "texeldeinterlace", GST_RANK_NONE,
                            gst_texel_deinterlace_get_type())

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_texel_deinterlace_parent_class)

static const GEnumValue methods[] = {
    {METHOD_ADAPTIVE, "Motion-adaptive, from the neighbouring frames; one frame of latency",
     "adaptive"},
    {METHOD_BOB, "From one field alone; no latency", "bob"},
    {0},
};

static const GEnumValue field_choices[] = {
    {FIELDS_ALL, "Every field becomes a frame, which doubles the rate", "all"},
    {FIELDS_FIRST, "The first field of each frame, which keeps the rate", "first"},
    {0},
};

static const GEnumValue parities[] = {
    {GST_VIDEO_FIELD_ORDER_UNKNOWN, "As the caps and the buffers say", "auto"},
    {GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST, "The top field is first", "tff"},
    {GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST, "The bottom field is first", "bff"},
    {0},
};

static const GstTexelProperty properties[] = {
    {"method", "Method", "How the lines that a field lacks are found", G_TYPE_ENUM,
     offsetof(Settings, method), .enum_name = "GstTexelDeinterlaceMethod", .enum_values = methods},
    {"fields", "Fields", "Which fields become frames", G_TYPE_ENUM, offsetof(Settings, fields),
     .enum_name = "GstTexelDeinterlaceFields", .enum_values = field_choices},
    {"parity", "Parity", "The order of the fields; if motion jerks to and fro, it is the other one",
     G_TYPE_ENUM, offsetof(Settings, parity), .enum_name = "GstTexelDeinterlaceParity",
     .enum_values = parities},
    {0},
};

static GstTexelDeviceHolder *holder_of(GstTexelDeinterlace *self) {
  return gst_texel_transform_holder(GST_TEXEL_TRANSFORM(self));
}

static gboolean adapts(const GstTexelDeinterlace *self) {
  return self->settings.method == METHOD_ADAPTIVE && GST_VIDEO_INFO_IS_INTERLACED(&self->video);
}

/* Latency */

static void set_latency(GstTexelDeinterlace *self, GstClockTime latency) {
  if (atomic_exchange(&self->latency, latency) != latency)
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
}

static void reset_latency(GstTexelDeinterlace *self) {
  const GstVideoInfo *video = &self->video;
  set_latency(self, adapts(self) && video->fps_n > 0
                        ? gst_util_uint64_scale_int_ceil(GST_SECOND, video->fps_d, video->fps_n)
                        : 0);
}

/* A field waits for the next frame, which is later after a repeated field, and of which the caps
 * may give no rate. The margin is for time stamps that were rounded. */
static void cover_wait(GstTexelDeinterlace *self, GstBuffer *in) {
  GstClockTime wait = gst_texel_fields_duration(&self->video, in);
  if (!GST_CLOCK_TIME_IS_VALID(wait))
    wait = self->queue.least_interval;
  if (!GST_CLOCK_TIME_IS_VALID(wait))
    return;
  wait *= self->video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2 : 1;
  if (wait > self->latency + GST_MSECOND)
    set_latency(self, wait);
}

/* Caps */

static GstCaps *transform_plain_caps(GstTexelFilter *filter, GstPadDirection direction,
                                     GstCaps *caps) {
  Settings settings;
  gst_texel_store_peek(gst_texel_object_store(filter), &settings);
  return gst_texel_deinterlace_transform_caps(direction, caps, settings.fields == FIELDS_ALL);
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *wanted) {
  g_autoptr(GstCaps) result =
      gst_texel_caps_add_alternate(PARENT_CLASS->transform_caps(base, direction, caps, NULL));
  return wanted ? gst_caps_intersect_full(wanted, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer(&result);
}

static gboolean set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(base);
  GstVideoInfo video, made;
  TxFrameLayout layout;
  GError *error = NULL;
  if (!gst_texel_layout_from_caps(&layout, in, &error))
    return gst_texel_holder_fail(holder_of(self), error);
  if (!gst_texel_video_info_from_caps(&video, in) || !gst_texel_video_info_from_caps(&made, out))
    return FALSE;
  g_autoptr(GstCaps) of_buffer = gst_texel_caps_of_buffer(in, &video);
  if (!PARENT_CLASS->set_caps(base, of_buffer, out))
    return FALSE;
  self->video = video;
  self->doubles_rate = made.fps_n != video.fps_n || made.fps_d != video.fps_d;
  reset_latency(self);
  return TRUE;
}

/* Making a frame */

static gboolean doubles(const GstTexelDeinterlace *self) {
  return self->video.fps_n > 0 ? self->doubles_rate : self->settings.fields == FIELDS_ALL;
}

static GstBuffer *produce(GstTexelTransform *transform, GstBuffer *labels, GError **error) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(transform);
  GstTexelOutput *output = gst_texel_filter_output(GST_TEXEL_FILTER(self));
  if (output->type.needs_host) /* progressive, and no frame for the base to copy */
    return gst_texel_suit_strides(&output->peer_strides, GST_BASE_TRANSFORM_SRC_PAD(self),
                                  &output->type, gst_buffer_ref(labels), error);
  if (self->turn.passes)
    return GST_TEXEL_TRANSFORM_CLASS(PARENT_CLASS)->produce(transform, labels, error);
  g_autoptr(GstBuffer) out = gst_texel_pool_acquire(output->pool, error);
  if (!out ||
      !gst_texel_draw_turn(GST_TEXEL_FILTER(self), &self->video, &self->turn, adapts(self), out,
                           error) ||
      !gst_texel_output_prefetch(holder_of(self), out, error))
    return NULL;
  PARENT_CLASS->copy_metadata(GST_BASE_TRANSFORM(self), labels, out);
  gst_texel_label_turn(out, &self->turn, doubles(self));
  return g_steal_pointer(&out);
}

/* The flow of buffers */

static void send_events(GstTexelDeinterlace *self, GList *events) {
  for (GList *link = events; link; link = link->next)
    PARENT_CLASS->sink_event(GST_BASE_TRANSFORM(self), link->data);
  g_list_free(events);
}

/* Drops the fields and the events, but for those that describe the stream from here on. */
static void discard(GstTexelDeinterlace *self) {
  GList *events = gst_texel_field_queue_clear(&self->queue);
  for (GList *link = events; link; link = link->next)
    if (GST_EVENT_IS_STICKY(link->data))
      (void)gst_pad_store_sticky_event(GST_BASE_TRANSFORM_SRC_PAD(self), link->data);
  g_list_free_full(events, (GDestroyNotify)gst_event_unref);
}

/* Leaves `*out` NULL only if no more is due. */
static GstFlowReturn take_turns(GstTexelDeinterlace *self, gboolean awaits, GstBuffer **out) {
  GstBaseTransform *base = GST_BASE_TRANSFORM(self);
  GstFlowReturn flow = GST_FLOW_OK;
  while (flow == GST_FLOW_OK && !*out &&
         gst_texel_field_queue_pop(&self->queue, awaits, &self->turn)) {
    send_events(self, self->turn.events);
    base->queued_buf = self->turn.labels ? gst_buffer_ref(self->turn.labels) : NULL;
    flow = PARENT_CLASS->generate_output(base, out);
  }
  if (flow != GST_FLOW_OK)
    discard(self);
  else if (!adapts(self))
    gst_texel_field_queue_forget(&self->queue);
  return flow;
}

/* Sends the fields that wait, since what follows is no neighbour of theirs. */
static GstFlowReturn finish(GstTexelDeinterlace *self) {
  GstFlowReturn flow = GST_FLOW_OK;
  for (gboolean more = gst_texel_filter_output(GST_TEXEL_FILTER(self))->pool != NULL; more;) {
    GstBuffer *out = NULL;
    flow = take_turns(self, FALSE, &out);
    more = out != NULL;
    gst_texel_transform_drain(GST_TEXEL_TRANSFORM(self), out);
  }
  discard(self);
  return flow;
}

/* A progressive frame of a mixed stream. Under the output's caps its planes may be sought
 * elsewhere. */
static GstBuffer *with_layout(GstTexelDeinterlace *self, GstBuffer *in) {
  GstTexelFilter *filter = GST_TEXEL_FILTER(self);
  GstVideoInfo *video = &self->video;
  if (gst_buffer_get_video_meta(in) ||
      tx_frame_layout_equal(&gst_texel_filter_input(filter)->type.layout,
                            &gst_texel_filter_output(filter)->type.layout))
    return gst_buffer_ref(in);
  GstBuffer *copy = gst_buffer_copy(in);
  gst_buffer_add_video_meta_full(copy, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_INFO_FORMAT(video),
                                 video->width, video->height, GST_VIDEO_INFO_N_PLANES(video),
                                 video->offset, video->stride);
  return copy;
}

static GstFlowReturn take_in(GstTexelDeinterlace *self, GstBuffer *in) {
  GstBaseTransform *base = GST_BASE_TRANSFORM(self);
  GstFlowReturn flow = GST_BUFFER_IS_DISCONT(in) ? finish(self) : GST_FLOW_OK;
  if (flow != GST_FLOW_OK || (flow = gst_texel_holder_begin_buffer(holder_of(self))) != GST_FLOW_OK)
    return flow;

  /* A progressive frame is worth an upload or a copy only beside an interlaced one. */
  gboolean interlaced = gst_texel_is_interlaced(&self->video, in);
  g_autoptr(GstBuffer) pixels = NULL;
  GError *error = NULL;
  if ((interlaced || (adapts(self) && self->queue.was_interlaced)) &&
      !(pixels = gst_texel_keep_fields(GST_TEXEL_FILTER(self), in, adapts(self), &error)))
    return gst_texel_holder_fail_buffer(holder_of(self), error);
  g_autoptr(GstBuffer) labels = interlaced ? gst_buffer_new() : with_layout(self, in);
  if (interlaced)
    PARENT_CLASS->copy_metadata(base, in, labels);

  GstTexelFieldRules rules = {&self->video, self->settings.parity, doubles(self),
                              base->segment.rate < 0};
  gst_texel_field_queue_push(&self->queue, &rules, labels, pixels);
  if (interlaced && adapts(self))
    cover_wait(self, in);
  return GST_FLOW_OK;
}

/* Called again for as long as it gives a buffer that downstream takes. */
static GstFlowReturn generate_output(GstBaseTransform *base, GstBuffer **out) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(base);
  g_autoptr(GstBuffer) in = g_steal_pointer(&base->queued_buf);
  GstFlowReturn flow = in ? take_in(self, in) : GST_FLOW_OK;
  if (flow == GST_FLOW_OK)
    return take_turns(self, adapts(self), out);
  discard(self);
  return flow;
}

static void latch(GstTexelFilter *filter, GstBuffer *in) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(filter);
  /* Turns are left over only if downstream has refused a frame. They must not pile up. */
  while (gst_texel_field_queue_pop(&self->queue, adapts(self), &self->turn))
    send_events(self, self->turn.events);

  Settings last = self->settings;
  gst_texel_store_peek(self->store, &self->settings);
  if (self->settings.fields != last.fields)
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
  if (self->settings.method != last.method)
    reset_latency(self);
}

static gboolean changes_caps(GstBaseTransform *base, GstEvent *event) {
  GstCaps *caps;
  gst_event_parse_caps(event, &caps);
  g_autoptr(GstCaps) current = gst_pad_get_current_caps(base->sinkpad);
  return !current || !gst_caps_is_equal(caps, current);
}

static gboolean breaks_stream(GstBaseTransform *base, GstEvent *event) {
  switch (GST_EVENT_TYPE(event)) {
  case GST_EVENT_CAPS:
    return changes_caps(base, event);
  case GST_EVENT_STREAM_START:
  case GST_EVENT_SEGMENT:
  case GST_EVENT_GAP:
  case GST_EVENT_SEGMENT_DONE:
  case GST_EVENT_STREAM_GROUP_DONE:
  case GST_EVENT_EOS:
    return TRUE;
  default:
    return gst_video_event_parse_still_frame(event, NULL);
  }
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(base);
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP) {
    gboolean sent = PARENT_CLASS->sink_event(base, event);
    discard(self);
    return sent;
  }
  if (breaks_stream(base, event))
    finish(self);
  else if (GST_EVENT_IS_SERIALIZED(event) && GST_EVENT_TYPE(event) != GST_EVENT_CAPS &&
           gst_texel_field_queue_push_event(&self->queue, event))
    return TRUE;
  return PARENT_CLASS->sink_event(base, event);
}

static gboolean query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(base);
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
    finish(self);
  if (!PARENT_CLASS->query(base, direction, query))
    return FALSE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
    gst_texel_query_add_latency(query, self->latency);
  return TRUE;
}

/* Lifetime */

static gboolean start(GstTexelFilter *filter, GError **error) {
  GstTexelDeinterlace *self = GST_TEXEL_DEINTERLACE(filter);
  self->store = gst_texel_object_store(filter);
  gst_texel_store_peek(self->store, &self->settings);
  gst_video_info_init(&self->video);
  self->latency = 0;
  return TRUE;
}

static void stop(GstTexelFilter *filter) {
  g_list_free_full(gst_texel_field_queue_clear(&GST_TEXEL_DEINTERLACE(filter)->queue),
                   (GDestroyNotify)gst_event_unref);
}

static void gst_texel_deinterlace_class_init(GstTexelDeinterlaceClass *klass) {
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Deinterlacer", "Filter/Effect/Video/Deinterlace",
      "Makes a progressive frame of each field, and passes progressive video through",
      "The texel authors");

  GstTexelFilterClass *filter = GST_TEXEL_FILTER_CLASS(klass);
  gst_texel_filter_class_add_pads(filter, gst_texel_deinterlace_sink_caps(),
                                  gst_texel_deinterlace_src_caps());
  gst_texel_class_store(klass)->settings_size = sizeof(Settings);
  gst_texel_class_add_properties(klass, properties);
  filter->transform_caps = transform_plain_caps;
  filter->start = start;
  filter->stop = stop;
  filter->latch = latch;
  GST_TEXEL_TRANSFORM_CLASS(klass)->produce = produce;

  GstBaseTransformClass *base = GST_BASE_TRANSFORM_CLASS(klass);
  base->transform_caps = transform_caps;
  base->set_caps = set_caps;
  base->generate_output = generate_output;
  base->sink_event = sink_event;
  base->query = query;
}

static void gst_texel_deinterlace_init(GstTexelDeinterlace *self) {}
