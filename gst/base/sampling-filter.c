#include "gst/base/sampling-filter.h"

#include <string.h>

#include "gst/base/one-view.h"
#include "gst/caps/color.h"
#include "gst/caps/multiview.h"
#include "gst/caps/video-format.h"
#include "gst/log.h"
#include "gst/view/metas/metas.h"
#include "gst/view/metas/transform-meta.h"
#include "gst/view/points.h"
#include "gst/view/queries.h"
#include "gst/view/warp-loader.h"

typedef struct GstTexelSamplingFilterPrivate {
  GstTexelLiveView live;
  TxOutput output;
  gboolean by_field; /* for the buffer in hand */

  /* What the output's caps were chosen by. */
  GstCaps *choice; /* what downstream allowed, in the format that was chosen */
  GstTexelWish wish;
  gboolean keeps_multiview;
  gboolean warned_of_hdr;
} GstTexelSamplingFilterPrivate;

static void direction_init(GstVideoDirectionInterface *interface) {}

/* GObject takes the registered name from these, and that name is part of the released interface. */
typedef GstTexelSamplingFilter GstTexelSampler;
typedef GstTexelSamplingFilterClass GstTexelSamplerClass;
typedef GstTexelSamplingFilterPrivate GstTexelSamplerPrivate;
G_DEFINE_ABSTRACT_TYPE_WITH_CODE(GstTexelSampler, gst_texel_sampling_filter, GST_TYPE_TEXEL_FILTER,
                                 G_ADD_PRIVATE(GstTexelSampler)
                                     G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION,
                                                           direction_init))

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS(gst_texel_sampling_filter_parent_class)

static GstTexelSamplingFilterPrivate *private_of(void *filter) {
  return gst_texel_sampling_filter_get_instance_private(filter);
}

GstTexelLiveView *gst_texel_sampling_filter_live_view(void *filter) {
  return &private_of(filter)->live;
}

/* Caps */

static GstCaps *transform_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps) {
  return gst_texel_sampler_caps_open(caps, direction);
}

static GstCaps *fixate_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps,
                            GstCaps *othercaps) {
  GstTexelSamplingFilterPrivate *priv = private_of(filter);
  GstVideoInfo in;
  if (direction != GST_PAD_SINK || !gst_texel_video_info_from_caps(&in, caps))
    return gst_caps_fixate(othercaps);
  GstTexelViewRequest request = gst_texel_live_view_foresee(&priv->live, &in);
  gst_caps_take(&priv->choice, gst_texel_sampler_caps_choose_format(&in, othercaps));
  gst_caps_unref(othercaps);
  priv->wish = gst_texel_view_wish(&request);
  priv->keeps_multiview = gst_texel_view_keeps_multiview(
      &request, gst_texel_sampler_caps_nearest_shape(priv->choice, priv->wish));
  GstCaps *out = gst_texel_sampler_caps_fixate(&in, priv->choice, priv->wish);
  gst_texel_multiview_fixate(gst_caps_get_structure(out, 0), gst_caps_get_structure(caps, 0),
                             priv->keeps_multiview);
  return gst_caps_fixate(out);
}

static void warn_of_hdr(GstTexelFilter *filter, const GstVideoInfo *in, const GstVideoInfo *out) {
  GstTexelSamplingFilterPrivate *priv = private_of(filter);
  if (priv->warned_of_hdr || !gst_texel_starves_hdr(in, out, priv->choice))
    return;
  priv->warned_of_hdr = TRUE;
  gst_texel_post_warning(
      GST_OBJECT(filter), "HDR video goes to 8 bits and stays HDR, so it may look washed out",
      "for standard range, put colorimetry=bt709 (for RGB, sRGB) in the output's caps");
}

static gboolean set_caps(GstTexelFilter *filter, GstCaps *in, GstCaps *out, GError **error) {
  GstVideoInfo in_info, out_info;
  if (!gst_texel_video_info_from_caps(&in_info, in) ||
      !gst_texel_video_info_from_caps(&out_info, out))
    return TX_FAIL(error, TX_ERROR_FRAME, "The caps do not describe raw video");
  gst_texel_keep_unknown_open(&out_info.colorimetry, out);
  if (!gst_texel_check_whole_frames(&in_info, error) ||
      !gst_texel_check_logarithmic(GST_ELEMENT(filter), &in_info.colorimetry, &out_info.colorimetry,
                                   error))
    return FALSE;
  TxFormat format = gst_texel_output_frame_info(&out_info).format;
  if (!tx_output_prepare(&private_of(filter)->output, &format, error))
    return FALSE;
  gst_texel_live_view_set_input(&private_of(filter)->live, &in_info);
  gst_texel_live_view_set_peak(&private_of(filter)->live, in);
  gst_texel_live_view_set_output(&private_of(filter)->live, &out_info);
  gst_texel_filter_output(filter)->has_spare_rows = TRUE;
  warn_of_hdr(filter, &in_info, &out_info);
  return TRUE;
}

/* Whether negotiating would now give other caps. It costs a new pool, so an animated crop into a
 * fixed size must not cause it. */
static gboolean wants_other_caps(GstTexelSamplingFilterPrivate *priv) {
  if (!priv->choice || priv->live.out.width == 0) /* no caps were accepted yet */
    return FALSE;
  GstTexelViewRequest request = gst_texel_live_view_request(&priv->live);
  TxShape output = gst_texel_video_shape(&priv->live.out);
  if (gst_texel_view_keeps_multiview(&request, output) != priv->keeps_multiview)
    return TRUE;
  GstTexelWish wish = gst_texel_view_wish(&request);
  if (memcmp(&wish, &priv->wish, sizeof wish) == 0)
    return FALSE;
  priv->wish = wish;
  TxShape shape = gst_texel_sampler_caps_nearest_shape(priv->choice, wish);
  return shape.width != output.width || shape.height != output.height ||
         gst_util_fraction_compare(shape.par_n, shape.par_d, output.par_n, output.par_d) != 0;
}

/* Frames */

static void latch(GstTexelFilter *filter, GstBuffer *in) {
  GstTexelSamplingFilterPrivate *priv = private_of(filter);
  if (gst_texel_live_view_latch(&priv->live, in) && wants_other_caps(priv))
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(filter));
}

static gboolean prepare(GstTexelFilter *filter, GstBuffer *in, gboolean *identity, GError **error) {
  const GstTexelFrameType *frame = gst_texel_input_frame_type(gst_texel_filter_input(filter));
  GstTexelSamplingFilterPrivate *priv = private_of(filter);
  const GstTexelView *view =
      gst_texel_live_view_update(&priv->live, in, frame->width, frame->height, error);
  if (!view)
    return FALSE;
  /* A buffer that is passed on would take its own matrix to the next sampling element. */
  *identity = gst_texel_view_is_identity(view) && !gst_texel_buffer_get_transform_meta(in);
  priv->by_field = gst_texel_is_interlaced(&view->in, in) && !gst_texel_view_is_identity(view);
  return !priv->by_field || gst_texel_check_fields(view, error);
}

static gboolean process(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error) {
  GstTexelSamplingFilterPrivate *priv = private_of(filter);
  GstTexelViewJob job = {.live = &priv->live,
                         .input = gst_texel_filter_input(filter),
                         .source = frames->source,
                         .output = gst_texel_filter_output(filter),
                         .target = frames->target,
                         .stores = &priv->output,
                         .by_field = priv->by_field};
  return gst_texel_view_job_launch(&job, error);
}

static gboolean transform_meta(GstBaseTransform *base, GstBuffer *out, GstMeta *meta,
                               GstBuffer *in) {
  return gst_texel_view_carry_meta(&private_of(base)->live.view, out, meta, in);
}

/* Events and queries */

static gboolean query(GstBaseTransform *base, GstPadDirection direction, GstQuery *asked) {
  gboolean answered = PARENT_CLASS->query(base, direction, asked);
  if (answered && GST_QUERY_TYPE(asked) == GST_QUERY_CAPS)
    gst_texel_answer_preferred_first(asked);
  return answered;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event) {
  event = gst_texel_live_view_follow_event(&private_of(base)->live, base->sinkpad, event);
  return PARENT_CLASS->sink_event(base, event);
}

static gboolean src_event(GstBaseTransform *base, GstEvent *event) {
  GstTexelView view;
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION &&
      gst_texel_live_view_copy_latest(&private_of(base)->live, &view)) {
    event = gst_texel_view_carry_navigation(&view, event);
    gst_texel_view_clear(&view);
  }
  return event && PARENT_CLASS->src_event(base, event);
}

/* Lifetime */

static void stop(GstTexelFilter *filter) {
  gst_texel_live_view_stop(&private_of(filter)->live);
  gst_clear_caps(&private_of(filter)->choice);
  private_of(filter)->warned_of_hdr = FALSE;
}

static void constructed(GObject *object) {
  G_OBJECT_CLASS(PARENT_CLASS)->constructed(object);
  gst_texel_live_view_init(&private_of(object)->live, GST_OBJECT(object));
  private_of(object)->live.takes_fields = TRUE;
}

static void finalize(GObject *object) {
  gst_texel_live_view_clear(&private_of(object)->live);
  G_OBJECT_CLASS(PARENT_CLASS)->finalize(object);
}

static void gst_texel_sampling_filter_init(GstTexelSamplingFilter *self) {}

static void gst_texel_sampling_filter_class_init(GstTexelSamplingFilterClass *klass) {
  G_OBJECT_CLASS(klass)->constructed = constructed;
  G_OBJECT_CLASS(klass)->finalize = finalize;
  gst_texel_class_use_view_settings(klass);
  gst_texel_class_add_properties(klass, gst_texel_interpolation_properties);
  gst_texel_class_add_properties(klass, gst_texel_border_properties);
  gst_texel_class_add_properties(klass, gst_texel_crop_properties);
  gst_texel_class_add_properties(klass, gst_texel_picture_properties);
  gst_texel_class_add_properties(klass, gst_texel_geometry_properties);
  gst_texel_class_add_properties(klass, gst_texel_color_properties);
  gst_texel_class_add_query_signals(klass, gst_texel_sampling_filter_live_view);
  gst_texel_transform_meta_get_info(); /* so that applications can attach it by name */

  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS(klass);
  base_class->transform_meta = transform_meta;
  base_class->sink_event = sink_event;
  base_class->src_event = src_event;
  base_class->query = query;

  GstTexelFilterClass *filter_class = GST_TEXEL_FILTER_CLASS(klass);
  gst_texel_filter_class_add_pads(filter_class, gst_texel_video_caps_new(),
                                  gst_texel_video_caps_new());
  filter_class->crops = TRUE;
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->set_caps = set_caps;
  filter_class->latch = latch;
  filter_class->prepare = prepare;
  filter_class->process = process;
  filter_class->stop = stop;
}
