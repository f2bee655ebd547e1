/* texelmixer: any number of streams into one picture, each through its own view.
 *
 *   gst-launch-1.0 texelmixer name=m layout=grid ! autovideosink \
 *     videotestsrc ! m.  videotestsrc pattern=ball ! m.
 */
#include "gst/base/aggregator.h"
#include "gst/base/child-pads.h"
#include "gst/base/element.h"
#include "gst/elements/elements.h"
#include "gst/mixer/caps.h"
#include "gst/mixer/painter.h"
#include "gst/view/object-settings.h"
#include "gst/view/points.h"

enum {
  FRAMES_ON_A_PAD = 3, /* the current one, and two in GstAggregator's queue */
};

enum {
  PROP_MAX_THREADS = GST_TEXEL_FIRST_FREE_PROP,
  PROP_IGNORE_INACTIVE_PADS,
};

G_DECLARE_FINAL_TYPE(GstTexelMixer, gst_texel_mixer, GST, TEXEL_MIXER, GstVideoAggregator)

struct _GstTexelMixer {
  GstVideoAggregator parent;
  GstTexelDeviceHolder holder;
  GstTexelPainter painter;        /* while the holder is open */
  GstTexelMixerSettings settings; /* as the aggregator's thread has taken them */
  atomic_int sized_columns;       /* what the output's size was chosen for; -1 without a grid */
};

G_DEFINE_TYPE_WITH_CODE(GstTexelMixer, gst_texel_mixer, GST_TYPE_VIDEO_AGGREGATOR,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, gst_texel_child_pads_init))
GST_ELEMENT_REGISTER_DEFINE(texelmixer, "texelmixer", GST_RANK_NONE, gst_texel_mixer_get_type())

#define PARENT_CLASS GST_AGGREGATOR_CLASS(gst_texel_mixer_parent_class)

/* Pads */

static GstPad *request_new_pad(GstElement *element, GstPadTemplate *template, const char *name,
                               const GstCaps *caps) {
  GstPad *pad = GST_ELEMENT_CLASS(PARENT_CLASS)->request_new_pad(element, template, name, caps);
  return gst_texel_child_pad_added(element, pad);
}

static void release_pad(GstElement *element, GstPad *pad) {
  gst_texel_child_pad_removed(element, pad);
  GST_ELEMENT_CLASS(PARENT_CLASS)->release_pad(element, pad);
}

/* Takes `error`, and returns FALSE. */
static gboolean fail_for_pad(GstTexelMixer *self, void *pad, GError *error) {
  g_prefix_error(&error, "%s: ", GST_OBJECT_NAME(pad));
  return gst_texel_holder_fail(&self->holder, error);
}

/* The pads, with the caps of their current buffers. NULL on failure, which is posted. */
static GPtrArray *current_pads(GstTexelMixer *self) {
  g_autoptr(GPtrArray) pads = gst_texel_mixer_pads(GST_ELEMENT(self));
  for (guint i = 0; i < pads->len; i++) {
    GError *error = NULL;
    if (!gst_texel_mixer_pad_catch_up(pads->pdata[i], &error)) {
      fail_for_pad(self, pads->pdata[i], error);
      return NULL;
    }
  }
  return g_steal_pointer(&pads);
}

/* Given a segment that does not count time, GStreamer 1.22 aborts, and 1.28 names no cause. */
static GstFlowReturn sink_event_pre_queue(GstAggregator *base, GstAggregatorPad *pad,
                                          GstEvent *event) {
  const GstSegment *segment = NULL;
  if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT)
    gst_event_parse_segment(event, &segment);
  if (!segment || segment->format == GST_FORMAT_TIME)
    return PARENT_CLASS->sink_event_pre_queue(base, pad, event);
  gst_event_unref(event);
  fail_for_pad(GST_TEXEL_MIXER(base), pad,
               g_error_new(TX_ERROR, TX_ERROR_FRAME,
                           "Its frames have no times, as when they come straight from filesrc; "
                           "put rawvideoparse use-sink-caps=true in front"));
  return GST_FLOW_ERROR;
}

/* Serialized events come on the aggregator's thread, but for the end of a flush. */
static gboolean sink_event(GstAggregator *base, GstAggregatorPad *base_pad, GstEvent *event) {
  GstTexelMixerPad *pad = GST_TEXEL_MIXER_PAD(base_pad);
  if (GST_EVENT_TYPE(event) == GST_EVENT_GAP)
    gst_texel_mixer_pad_expect_gap(pad);
  if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) {
    if (GST_EVENT_IS_STICKY(event))
      gst_texel_source_follow_event(&pad->source, event);
    return PARENT_CLASS->sink_event(base, base_pad, event);
  }
  g_autoptr(GstEvent) taken = event;
  GstCaps *caps;
  GError *error = NULL;
  gst_event_parse_caps(taken, &caps);
  g_autoptr(GstCaps) shown = gst_texel_mixer_pad_expect_caps(pad, caps, &error);
  if (shown && !PARENT_CLASS->sink_event(base, base_pad, gst_event_new_caps(shown)))
    return FALSE;
  return (shown && gst_texel_mixer_pad_catch_up(pad, &error)) ||
         fail_for_pad(GST_TEXEL_MIXER(base), pad, error);
}

static gboolean sink_query(GstAggregator *base, GstAggregatorPad *pad, GstQuery *query) {
  return gst_texel_source_answer(&GST_TEXEL_MIXER(base)->holder, GST_PAD(pad), query) ||
         PARENT_CLASS->sink_query(base, pad, query);
}

static gboolean propose_allocation(GstAggregator *base, GstAggregatorPad *pad, GstQuery *decided,
                                   GstQuery *query) {
  gst_texel_input_propose(&GST_TEXEL_MIXER_PAD(pad)->source.input, &GST_TEXEL_MIXER(base)->holder,
                          FRAMES_ON_A_PAD, query);
  return TRUE;
}

/* The output */

static gboolean src_query(GstAggregator *base, GstQuery *query) {
  return gst_texel_source_answer(&GST_TEXEL_MIXER(base)->holder, base->srcpad, query) ||
         PARENT_CLASS->src_query(base, query);
}

/* An event with a point goes to the topmost picture there, and any other to every pad. */
static gboolean src_event(GstAggregator *base, GstEvent *event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_NAVIGATION)
    return PARENT_CLASS->src_event(base, event);
  TxPoint point;
  if (!gst_texel_navigation_point(event, &point))
    return gst_pad_event_default(base->srcpad, GST_OBJECT(base), event);
  g_autoptr(GstEvent) taken = event;
  g_autoptr(GPtrArray) pads = gst_texel_mixer_pads(GST_ELEMENT(base));
  for (guint i = pads->len; i > 0; i--) {
    GstEvent *moved = gst_texel_mixer_pad_navigate(pads->pdata[i - 1], taken, point);
    if (moved)
      return gst_pad_push_event(pads->pdata[i - 1], moved);
  }
  return FALSE;
}

static void take_settings(GstTexelMixer *self) {
  gst_texel_store_take(gst_texel_object_store(self), &self->settings, NULL);
}

static int grid_columns(const GstTexelMixerSettings *settings) {
  return settings->layout == GST_TEXEL_LAYOUT_GRID ? (int)settings->columns : -1;
}

static GstFlowReturn update_src_caps(GstAggregator *base, GstCaps *offer, GstCaps **chosen) {
  GstTexelMixer *self = GST_TEXEL_MIXER(base);
  g_autoptr(GPtrArray) pads = current_pads(self);
  if (!pads)
    return GST_FLOW_ERROR;
  take_settings(self);
  self->sized_columns = grid_columns(&self->settings);
  *chosen = gst_texel_mixer_choose_caps(base->srcpad, offer, pads, &self->settings, &self->holder);
  return GST_FLOW_OK;
}

/* GStreamer 1.20 refuses an output without alpha while a pad's description has it. Only this thread
 * uses those descriptions. */
static gboolean announce_caps(GstAggregator *base, GstCaps *caps) {
  if (GST_CHECK_VERSION(1, 22, 0))
    return PARENT_CLASS->negotiated_src_caps(base, caps);
  g_autoptr(GPtrArray) pads = gst_texel_mixer_pads(GST_ELEMENT(base));
  g_autoptr(GPtrArray) formats = g_ptr_array_new();
  for (guint i = 0; i < pads->len; i++) {
    GstVideoInfo *info = &GST_VIDEO_AGGREGATOR_PAD(pads->pdata[i])->info;
    g_ptr_array_add(formats, (void *)info->finfo);
    info->finfo = gst_video_format_get_info(GST_VIDEO_FORMAT_GRAY8);
  }
  gboolean announced = PARENT_CLASS->negotiated_src_caps(base, caps);
  for (guint i = 0; i < pads->len; i++)
    GST_VIDEO_AGGREGATOR_PAD(pads->pdata[i])->info.finfo = formats->pdata[i];
  return announced;
}

static gboolean negotiated_src_caps(GstAggregator *base, GstCaps *caps) {
  GstTexelMixer *self = GST_TEXEL_MIXER(base);
  GError *error = NULL;
  return gst_texel_painter_set_caps(&self->painter, caps, &error)
             ? announce_caps(base, caps)
             : gst_texel_holder_fail(&self->holder, error);
}

static gboolean decide_allocation(GstAggregator *base, GstQuery *query) {
  GstTexelMixer *self = GST_TEXEL_MIXER(base);
  GError *error = NULL;
  return gst_texel_output_choose_pool(&self->painter.output, &self->holder, query, &error) ||
         gst_texel_holder_fail(&self->holder, error);
}

/* Frames */

static GstFlowReturn create_output_buffer(GstVideoAggregator *base, GstBuffer **out) {
  GstTexelMixer *self = GST_TEXEL_MIXER(base);
  GstFlowReturn flow = gst_texel_holder_begin_buffer(&self->holder);
  if (flow != GST_FLOW_OK)
    return flow;
  g_autoptr(GPtrArray) pads = current_pads(self);
  if (!pads)
    return GST_FLOW_ERROR;
  GError *error = NULL;
  *out = gst_texel_painter_acquire(&self->painter, pads, &error);
  return *out ? GST_FLOW_OK : gst_texel_holder_fail_buffer(&self->holder, error);
}

static void sync_controls(GstTexelMixer *self, GstClockTime pts) {
  GstAggregatorPad *src = GST_AGGREGATOR_PAD(GST_AGGREGATOR_SRC_PAD(self));
  GST_OBJECT_LOCK(src);
  GstClockTime time = gst_segment_to_stream_time(&src->segment, GST_FORMAT_TIME, pts);
  GST_OBJECT_UNLOCK(src);
  if (GST_CLOCK_TIME_IS_VALID(time))
    gst_texel_store_sync_controls(gst_texel_object_store(self), time);
}

/* GstVideoAggregator has synchronized the pads' controls, and with them the order of the pads. */
static GstFlowReturn aggregate_frames(GstVideoAggregator *base, GstBuffer *out) {
  GstTexelMixer *self = GST_TEXEL_MIXER(base);
  sync_controls(self, GST_BUFFER_PTS(out));
  take_settings(self);
  g_autoptr(GPtrArray) pads = gst_texel_mixer_pads(GST_ELEMENT(self));
  GError *error = NULL;
  return gst_texel_painter_draw(&self->painter, pads, &self->settings, out, &error)
             ? GST_FLOW_OK
             : gst_texel_holder_fail_buffer(&self->holder, error);
}

/* Lifetime */

static void close_device(GstTexelMixer *self) {
  g_autoptr(GPtrArray) pads = gst_texel_mixer_pads(GST_ELEMENT(self));
  for (guint i = 0; i < pads->len; i++)
    gst_texel_mixer_pad_stop(pads->pdata[i]);
  gst_texel_holder_close(&self->holder);
  gst_texel_store_stop(gst_texel_object_store(self));
}

static gboolean start(GstElement *element) {
  GstTexelMixer *self = GST_TEXEL_MIXER(element);
  g_autoptr(GPtrArray) pads = gst_texel_mixer_pads(element);
  GError *error = NULL;
  for (guint i = 0; i < pads->len && !error; i++)
    if (!gst_texel_source_start(&GST_TEXEL_MIXER_PAD(pads->pdata[i])->source, &error))
      g_prefix_error(&error, "%s: ", GST_OBJECT_NAME(pads->pdata[i]));
  if (!error && gst_texel_store_start(gst_texel_object_store(self), &error) &&
      gst_texel_holder_open(&self->holder, &error)) {
    gst_texel_painter_init(&self->painter, &self->holder);
    return TRUE;
  }
  close_device(self);
  return gst_texel_holder_fail(&self->holder, error);
}

static void stop(GstElement *element) {
  GstTexelMixer *self = GST_TEXEL_MIXER(element);
  if (self->holder.device) {
    gst_texel_holder_release_inputs(&self->holder);
    gst_texel_painter_clear(&self->painter);
  }
  close_device(self);
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange change) {
  return gst_texel_element_change_state(element, change, GST_ELEMENT_CLASS(PARENT_CLASS),
                                        &GST_TEXEL_MIXER(element)->holder, start, stop);
}

/* Properties */

/* Another layout may want another size. */
static void review_size(GstObject *object) {
  GstTexelMixerSettings settings = {0};
  gst_texel_store_peek(gst_texel_object_store(object), &settings);
  int columns = grid_columns(&settings);
  if (atomic_exchange(&GST_TEXEL_MIXER(object)->sized_columns, columns) != columns)
    gst_pad_mark_reconfigure(GST_AGGREGATOR_SRC_PAD(object));
}

static guint holder_id(guint id) {
  return id == PROP_MAX_THREADS ? GST_TEXEL_PROP_N_THREADS : id;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  if (id == PROP_IGNORE_INACTIVE_PADS)
    gst_aggregator_set_ignore_inactive_pads(GST_AGGREGATOR(object), g_value_get_boolean(value));
  else if (!gst_texel_holder_set_property(&GST_TEXEL_MIXER(object)->holder, holder_id(id), value))
    gst_texel_object_set_property(object, id, value, spec);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  if (id == PROP_IGNORE_INACTIVE_PADS)
    g_value_set_boolean(value, gst_aggregator_get_ignore_inactive_pads(GST_AGGREGATOR(object)));
  else if (!gst_texel_holder_get_property(&GST_TEXEL_MIXER(object)->holder, holder_id(id), value))
    gst_texel_object_get_property(object, id, value, spec);
}

static void install_properties(GObjectClass *klass) {
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  klass->set_property = set_property;
  klass->get_property = get_property;
  gst_texel_holder_install_properties(klass);
  g_object_class_install_property(klass, PROP_MAX_THREADS,
                                  g_param_spec_uint("max-threads", "Maximum threads",
                                                    "compositor's name for n-threads", 0, G_MAXINT,
                                                    0, flags));
  g_object_class_install_property(
      klass, PROP_IGNORE_INACTIVE_PADS,
      g_param_spec_boolean("ignore-inactive-pads", "Ignore inactive pads",
                           "With live sources, do not wait for a pad that has never had a buffer",
                           FALSE, flags));
  gst_texel_class_use_mixer_settings(klass);
  gst_texel_class_store(klass)->changed = review_size;
}

static void gst_texel_mixer_class_init(GstTexelMixerClass *klass) {
  install_properties(G_OBJECT_CLASS(klass));

  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(
      element_class, "Texel mixer", "Filter/Editor/Video/Compositor",
      "Scales, turns, undistorts, blends and stitches streams into one picture",
      "The texel authors");
  GstCaps *src_caps = gst_texel_source_caps();
  gst_caps_set_simple(src_caps, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  gst_texel_aggregator_add_pads(element_class, GST_TYPE_TEXEL_MIXER_PAD, src_caps);
  element_class->request_new_pad = request_new_pad;
  element_class->release_pad = release_pad;
  element_class->change_state = change_state;

  GstAggregatorClass *base_class = GST_AGGREGATOR_CLASS(klass);
  base_class->sink_event_pre_queue = sink_event_pre_queue;
  base_class->sink_event = sink_event;
  base_class->sink_query = sink_query;
  base_class->src_event = src_event;
  base_class->src_query = src_query;
  base_class->propose_allocation = propose_allocation;
  base_class->update_src_caps = update_src_caps;
  base_class->negotiated_src_caps = negotiated_src_caps;
  base_class->decide_allocation = decide_allocation;

  GST_VIDEO_AGGREGATOR_CLASS(klass)->create_output_buffer = create_output_buffer;
  GST_VIDEO_AGGREGATOR_CLASS(klass)->aggregate_frames = aggregate_frames;
}

static void gst_texel_mixer_init(GstTexelMixer *self) {
  gst_texel_holder_init(&self->holder, GST_OBJECT(self));
}
