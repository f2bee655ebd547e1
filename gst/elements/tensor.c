/* texeltensor: any number of streams to a model's input, in one launch for each batch.
 *
 *   gst-launch-1.0 videotestsrc ! texeltensor width=224 height=224 batch-size=8 ! fakesink */
#include "gst/caps/tensor.h"
#include "gst/base/aggregator.h"
#include "gst/base/child-pads.h"
#include "gst/base/element.h"
#include "gst/elements/elements.h"
#include "gst/tensor/collector.h"
#include "gst/tensor/meta.h"
#include "gst/view/object-settings.h"

enum {
  FRAMES_ON_A_PAD = 2, /* in GstAggregator's queue */
};

G_DECLARE_FINAL_TYPE(GstTexelTensor, gst_texel_tensor, GST, TEXEL_TENSOR, GstAggregator)

struct _GstTexelTensor {
  GstAggregator parent;
  GstTexelDeviceHolder holder;
  GstTexelCollector collector;        /* while the holder is open */
  _Atomic GstClockTime reported_wait; /* in the latest latency query of live sources, if any */
};

G_DEFINE_TYPE_WITH_CODE(GstTexelTensor, gst_texel_tensor, GST_TYPE_AGGREGATOR,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, gst_texel_child_pads_init))
GST_ELEMENT_REGISTER_DEFINE(texeltensor, "texeltensor", GST_RANK_NONE, gst_texel_tensor_get_type())

#define PARENT_CLASS GST_AGGREGATOR_CLASS(gst_texel_tensor_parent_class)

/* Latency */

static GstClockTime longest_wait(GstTexelTensor *self) {
  GstTexelTensorSettings settings = {0};
  gst_texel_store_peek(gst_texel_object_store(self), &settings);
  guint n_slots = settings.batch_size > 0
                      ? (guint)settings.batch_size
                      : gst_child_proxy_get_children_count(GST_CHILD_PROXY(self));
  return settings.source == GST_TEXEL_SOURCE_FRAMES && n_slots > 1 ? settings.timeout : 0;
}

static void review_latency(GstObject *object) {
  GstTexelTensor *self = GST_TEXEL_TENSOR(object);
  GstClockTime reported = self->reported_wait;
  if (GST_CLOCK_TIME_IS_VALID(reported) && reported != longest_wait(self))
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(object));
}

/* GstAggregator would add a latency that it is told of to every time of the collector's. */
static void add_latency(GstTexelTensor *self, GstQuery *query) {
  gboolean live;
  GstClockTime wait = longest_wait(self);
  gst_query_parse_latency(query, &live, NULL, NULL);
  if (!live)
    return;
  self->reported_wait = wait;
  gst_texel_query_add_latency(query, wait);
}

/* Pads */

static GstPad *request_new_pad(GstElement *element, GstPadTemplate *template, const char *name,
                               const GstCaps *caps) {
  GstPad *pad = GST_ELEMENT_CLASS(PARENT_CLASS)->request_new_pad(element, template, name, caps);
  review_latency(GST_OBJECT(element));
  return gst_texel_child_pad_added(element, pad);
}

static void release_pad(GstElement *element, GstPad *pad) {
  gst_texel_child_pad_removed(element, pad);
  GST_ELEMENT_CLASS(PARENT_CLASS)->release_pad(element, pad);
}

static gboolean set_caps(GstTexelTensor *self, GstTexelTensorPad *pad, GstEvent *event) {
  g_autoptr(GstEvent) taken = event;
  GstCaps *caps;
  GError *error = NULL;
  gst_event_parse_caps(taken, &caps);
  if (gst_texel_source_set_caps(&pad->source, caps, &error))
    return TRUE;
  g_prefix_error(&error, "%s: ", GST_OBJECT_NAME(pad));
  return gst_texel_holder_fail(&self->holder, error);
}

/* Serialized events come on the aggregator's thread, but for the end of a flush. */
static gboolean sink_event(GstAggregator *base, GstAggregatorPad *base_pad, GstEvent *event) {
  GstTexelTensor *self = GST_TEXEL_TENSOR(base);
  GstTexelTensorPad *pad = GST_TEXEL_TENSOR_PAD(base_pad);
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
    return set_caps(self, pad, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT) {
    pad->reached = GST_CLOCK_TIME_NONE;
    self->collector.outlet.seqnum = gst_event_get_seqnum(event);
  }
  if (GST_EVENT_IS_STICKY(event))
    gst_texel_source_follow_event(&pad->source, event);
  return PARENT_CLASS->sink_event(base, base_pad, event);
}

static gboolean sink_query(GstAggregator *base, GstAggregatorPad *pad, GstQuery *query) {
  return gst_texel_source_answer(&GST_TEXEL_TENSOR(base)->holder, GST_PAD(pad), query) ||
         PARENT_CLASS->sink_query(base, pad, query);
}

static gboolean propose_allocation(GstAggregator *base, GstAggregatorPad *pad, GstQuery *decided,
                                   GstQuery *query) {
  gst_texel_input_propose(&GST_TEXEL_TENSOR_PAD(pad)->source.input, &GST_TEXEL_TENSOR(base)->holder,
                          FRAMES_ON_A_PAD, query);
  return TRUE;
}

static gboolean src_query(GstAggregator *base, GstQuery *query) {
  GstTexelTensor *self = GST_TEXEL_TENSOR(base);
  if (gst_texel_holder_answer(&self->holder, query))
    return TRUE;
  /* GstAggregator passes seeks on, but says that it cannot. */
  if (GST_QUERY_TYPE(query) == GST_QUERY_SEEKING)
    return gst_pad_query_default(base->srcpad, GST_OBJECT(base), query);
  if (!PARENT_CLASS->src_query(base, query))
    return FALSE;
  if (GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
    add_latency(self, query);
  return TRUE;
}

/* GstAggregator flushes and stops before it asks upstream, and a refusal leaves it stopped. */
static gboolean src_event(GstAggregator *base, GstEvent *event) {
  gboolean may_pass = TRUE;
  if (GST_EVENT_TYPE(event) == GST_EVENT_SEEK) {
    GstFormat format;
    gst_event_parse_seek(event, NULL, &format, NULL, NULL, NULL, NULL, NULL);
    g_autoptr(GstQuery) query = gst_query_new_seeking(format);
    may_pass = format == GST_FORMAT_TIME;
    if (may_pass && src_query(base, query))
      gst_query_parse_seeking(query, NULL, &may_pass, NULL, NULL);
  }
  if (may_pass)
    return PARENT_CLASS->src_event(base, event);
  gst_event_unref(event);
  return FALSE;
}

/* Running */

static GstFlowReturn aggregate(GstAggregator *base, gboolean timeout) {
  return gst_texel_collector_aggregate(&GST_TEXEL_TENSOR(base)->collector);
}

static GstClockTime get_next_time(GstAggregator *base) {
  return gst_texel_collector_next_time(&GST_TEXEL_TENSOR(base)->collector);
}

static GstFlowReturn flush(GstAggregator *base) {
  gst_texel_collector_flush(&GST_TEXEL_TENSOR(base)->collector);
  return GST_FLOW_OK;
}

/* These two return whether to go on to the next pad. */
static gboolean start_pad(GstElement *element, GstPad *pad, void *error) {
  gboolean ok = gst_texel_source_start(&GST_TEXEL_TENSOR_PAD(pad)->source, error);
  if (!ok)
    g_prefix_error(error, "%s: ", GST_OBJECT_NAME(pad));
  return ok;
}

static gboolean stop_pad(GstElement *element, GstPad *pad, void *unused) {
  gst_texel_source_stop(&GST_TEXEL_TENSOR_PAD(pad)->source);
  GST_TEXEL_TENSOR_PAD(pad)->reached = GST_CLOCK_TIME_NONE;
  return TRUE;
}

static void close_device(GstTexelTensor *self) {
  gst_element_foreach_sink_pad(GST_ELEMENT(self), stop_pad, NULL);
  gst_texel_holder_close(&self->holder);
  self->reported_wait = GST_CLOCK_TIME_NONE;
}

static gboolean start(GstElement *element) {
  GstTexelTensor *self = GST_TEXEL_TENSOR(element);
  GError *error = NULL;
  gst_element_foreach_sink_pad(element, start_pad, &error);
  if (!error && gst_texel_holder_open(&self->holder, &error) &&
      gst_texel_collector_start(&self->collector, GST_AGGREGATOR(self), &self->holder, &error))
    return TRUE;
  close_device(self);
  return gst_texel_holder_fail(&self->holder, error);
}

static void stop(GstElement *element) {
  GstTexelTensor *self = GST_TEXEL_TENSOR(element);
  if (self->holder.device)
    gst_texel_collector_stop(&self->collector);
  close_device(self);
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange change) {
  return gst_texel_element_change_state(element, change, GST_ELEMENT_CLASS(PARENT_CLASS),
                                        &GST_TEXEL_TENSOR(element)->holder, start, stop);
}

/* Properties */

static const char *complain_of_timeout(const void *field) {
  return *(const guint64 *)field > 3600 * GST_SECOND ? "it must be an hour at most" : NULL;
}

static const GstTexelProperty own_properties[] = {
    {"timeout", "Timeout",
     "With live sources, the nanoseconds after its first item at which a batch leaves, full or not",
     G_TYPE_UINT64, offsetof(GstTexelTensorSettings, timeout), .initial = 40 * GST_MSECOND,
     .complain = complain_of_timeout},
    {0},
};

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  if (!gst_texel_holder_set_property(&GST_TEXEL_TENSOR(object)->holder, id, value))
    gst_texel_object_set_property(object, id, value, spec);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  if (!gst_texel_holder_get_property(&GST_TEXEL_TENSOR(object)->holder, id, value))
    gst_texel_object_get_property(object, id, value, spec);
}

static void gst_texel_tensor_class_init(GstTexelTensorClass *klass) {
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  gst_texel_holder_install_properties(G_OBJECT_CLASS(klass));
  gst_texel_class_use_tensor_settings(klass);
  gst_texel_class_add_properties(klass, own_properties);
  gst_texel_class_store(klass)->changed = review_latency;
  gst_texel_tensor_meta_get_info(); /* so that applications can ask for it by name */

  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(
      element_class, "Texel tensor", "Filter/Converter/Video/Tensor",
      "Resizes, normalizes and batches frames or their regions for a model", "The texel authors");
  gst_texel_aggregator_add_pads(element_class, GST_TYPE_TEXEL_TENSOR_PAD,
                                gst_caps_from_string(GST_TEXEL_TENSOR_CAPS));
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  element_class->change_state = change_state;

  GstAggregatorClass *base_class = GST_AGGREGATOR_CLASS(klass);
  base_class->flush = flush;
  base_class->sink_event = sink_event;
  base_class->sink_query = sink_query;
  base_class->src_event = src_event;
  base_class->src_query = src_query;
  base_class->propose_allocation = propose_allocation;
  base_class->negotiate = NULL; /* the collector does, once it knows the shape */
  base_class->get_next_time = get_next_time;
  base_class->aggregate = aggregate;
}

static void gst_texel_tensor_init(GstTexelTensor *self) {
  gst_texel_holder_init(&self->holder, GST_OBJECT(self));
  self->reported_wait = GST_CLOCK_TIME_NONE;
}
