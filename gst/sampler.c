#include "gst/sampler.h"

#include <string.h>

#include "gst/orientation-tag.h"
#include "gst/sampler-caps.h"
#include "gst/sampler-metas.h"
#include "gst/sampler-points.h"
#include "gst/sampler-settings.h"
#include "gst/transform-meta.h"
#include "gst/video-format.h"

typedef struct GstTexelSamplerPrivate {
  GRecMutex loading; /* a bus handler may answer a warning by naming another file */

  /* Under the object lock. */
  GstTexelProperties properties;
  gboolean started;
  gboolean editing; /* a g_object_set() is under way */
  gboolean changed;
  gboolean has_view; /* passage.view is written under the lock too */

  /* The streaming thread's. */
  GstTexelOrientation orientation;
  GstTexelSettings settings;
  GstTexelPassage passage;
  TxRect crop_meta; /* the latest buffer's; all zero without one */
  GstCaps *choice;  /* what downstream allowed, in the format that was chosen */
  GstTexelWish wish;
  TxFrameInfo in, out;
  TxSampleJob job;
  gboolean job_is_current;
} GstTexelSamplerPrivate;

static void direction_init(GstVideoDirectionInterface *interface) {}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(GstTexelSampler, gst_texel_sampler, GST_TYPE_TEXEL_FILTER,
                                 G_ADD_PRIVATE(GstTexelSampler)
                                     G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION,
                                                           direction_init))

#define PRIVATE(object)                                                                            \
  ((GstTexelSamplerPrivate *)gst_texel_sampler_get_instance_private((GstTexelSampler *)(object)))
#define PARENT_TRANSFORM GST_BASE_TRANSFORM_CLASS(gst_texel_sampler_parent_class)

/* Takes `error`. */
static void warn(GstTexelSampler *self, GError *error, const char *consequence) {
  GST_ELEMENT_WARNING(self, LIBRARY, SETTINGS, ("%s; %s", error->message, consequence), (NULL));
  g_error_free(error);
}

void gst_texel_sampler_note_change(GstTexelSampler *sampler) {
  PRIVATE(sampler)->editing = PRIVATE(sampler)->changed = TRUE;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstTexelSamplerPrivate *priv = PRIVATE(object);
  GError *error = NULL;
  g_auto(GValue) last_good = G_VALUE_INIT;
  GST_OBJECT_LOCK(object);
  gst_texel_properties_get(&priv->properties, id, g_value_init(&last_good, spec->value_type));
  gst_texel_properties_set(&priv->properties, id, value);
  if (priv->started && !gst_texel_properties_check(&priv->properties, &error))
    gst_texel_properties_set(&priv->properties, id, &last_good);
  gst_texel_sampler_note_change(GST_TEXEL_SAMPLER(object));
  GST_OBJECT_UNLOCK(object);
  if (error)
    warn(GST_TEXEL_SAMPLER(object), error, "the last good value stays");
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GST_OBJECT_LOCK(object);
  gst_texel_properties_get(&PRIVATE(object)->properties, id, value);
  GST_OBJECT_UNLOCK(object);
}

static gboolean load(GstTexelSampler *self, GError **error) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  g_rec_mutex_lock(&priv->loading);
  gboolean loaded = !klass->load || klass->load(self, error);
  g_rec_mutex_unlock(&priv->loading);
  GST_OBJECT_LOCK(self);
  priv->changed = TRUE;
  GST_OBJECT_UNLOCK(self);
  return loaded;
}

/* GObject calls this once, when all the properties of one g_object_set() have their values. */
static void dispatch_properties_changed(GObject *object, guint n_specs, GParamSpec **specs) {
  GParamFlags flags = 0;
  for (guint i = 0; i < n_specs; i++)
    flags |= specs[i]->flags;
  GST_OBJECT_LOCK(object);
  gboolean reload = PRIVATE(object)->started && flags & GST_TEXEL_PARAM_LOADS;
  GST_OBJECT_UNLOCK(object);
  GError *error = NULL;
  if (reload && !load(GST_TEXEL_SAMPLER(object), &error))
    warn(GST_TEXEL_SAMPLER(object), error, "the last good one stays in use");

  GST_OBJECT_LOCK(object);
  PRIVATE(object)->editing = FALSE;
  GST_OBJECT_UNLOCK(object);
  G_OBJECT_CLASS(gst_texel_sampler_parent_class)
      ->dispatch_properties_changed(object, n_specs, specs);
}

static TxShape corrected_shape(GstTexelSampler *self, const GstVideoInfo *in, TxRect crop_meta) {
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  TxShape shape = {crop_meta.width > 0 ? crop_meta.width : in->width,
                   crop_meta.height > 0 ? crop_meta.height : in->height, MAX(in->par_n, 1),
                   MAX(in->par_d, 1)};
  return klass->corrected_shape ? klass->corrected_shape(self, shape) : shape;
}

static gboolean has_free_shape(GstTexelSampler *self) {
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  return klass->has_free_shape && klass->has_free_shape(self);
}

/* Makes the properties the settings of the frames to come. */
static void take_changes(GstTexelSampler *self) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  GST_OBJECT_LOCK(self);
  gboolean take = priv->changed && (!priv->editing || !priv->has_view);
  GstTexelCrop last_crop = priv->settings.crop;
  if (take) {
    priv->changed = priv->job_is_current = FALSE;
    priv->settings = priv->properties.settings;
    if (klass->latch)
      klass->latch(self);
  }
  GST_OBJECT_UNLOCK(self);
  if (!take)
    return;

  GstTexelSettings *settings = &priv->settings;
  gboolean by_tag = settings->direction == GST_VIDEO_ORIENTATION_AUTO;
  settings->geometry.direction =
      (TxDirection)(by_tag ? priv->orientation.method : settings->direction);
  GError *error = NULL;
  TxRect window;
  if (priv->has_view &&
      !gst_texel_crop_apply(settings->crop,
                            corrected_shape(self, &priv->passage.in, priv->crop_meta), &window,
                            &error)) {
    settings->crop = last_crop;
    warn(self, error, "the last good crop stays");
  }
}

static GstTexelWish wish_for(GstTexelSampler *self, const GstVideoInfo *in) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const TxGeometry *geometry = &priv->settings.geometry;
  TxShape shape = corrected_shape(self, in, priv->crop_meta);
  TxRect window;
  if (gst_texel_crop_apply(priv->settings.crop, shape, &window, NULL))
    shape = (TxShape){window.width, window.height, shape.par_n, shape.par_d};
  /* A matrix or a quadrilateral gives the picture a new shape on purpose. */
  return (GstTexelWish){tx_geometry_natural_shape(geometry, shape),
                        geometry->fit == TX_FIT_STRETCH && geometry->matrix.count == 0 &&
                            geometry->source_corners.count == 0 && !has_free_shape(self)};
}

static GstCaps *transform_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps) {
  return gst_texel_sampler_caps_open(caps);
}

static GstCaps *fixate_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps,
                            GstCaps *othercaps) {
  GstTexelSampler *self = GST_TEXEL_SAMPLER(filter);
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  GstVideoInfo in;
  if (direction != GST_PAD_SINK || !gst_video_info_from_caps(&in, caps))
    return gst_caps_fixate(othercaps);
  if (in.width != priv->passage.in.width || in.height != priv->passage.in.height) {
    priv->crop_meta = (TxRect){0};
    GST_OBJECT_LOCK(self);
    priv->has_view = FALSE;
    priv->changed = TRUE;
    GST_OBJECT_UNLOCK(self);
  }
  take_changes(self);
  gst_caps_take(&priv->choice, gst_texel_sampler_caps_choose_format(&in, othercaps));
  gst_caps_unref(othercaps);
  priv->wish = wish_for(self, &in);
  return gst_texel_sampler_caps_fixate(&in, priv->choice, priv->wish);
}

/* Negotiating costs a new pool, so an animated crop into a fixed size must not cause it. */
static void renegotiate_if_needed(GstTexelSampler *self) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const GstVideoInfo *out = &priv->passage.out;
  if (!priv->choice || out->width == 0) /* no caps were accepted yet */
    return;
  GstTexelWish wish = wish_for(self, &priv->passage.in);
  if (memcmp(&wish, &priv->wish, sizeof wish) == 0)
    return;
  priv->wish = wish;
  TxShape shape = gst_texel_sampler_caps_nearest_shape(priv->choice, wish);
  if (shape.width != out->width || shape.height != out->height ||
      gst_util_fraction_compare(shape.par_n, shape.par_d, out->par_n, out->par_d) != 0)
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

static void latch(GstTexelFilter *filter, GstBuffer *in) {
  GstTexelSampler *self = GST_TEXEL_SAMPLER(filter);
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(in);
  TxRect crop_meta = meta ? (TxRect){meta->x, meta->y, meta->width, meta->height} : (TxRect){0};
  if (memcmp(&crop_meta, &priv->crop_meta, sizeof crop_meta) != 0) {
    priv->crop_meta = crop_meta;
    priv->job_is_current = FALSE;
  }
  take_changes(self);
  if (!priv->job_is_current)
    renegotiate_if_needed(self);
}

static gboolean refuse_interlaced(GError **error) {
  g_set_error_literal(error, TX_ERROR, TX_ERROR_FRAME,
                      "Interlaced frames cannot be sampled; put deinterlace before this element");
  return FALSE;
}

static gboolean set_caps(GstTexelFilter *filter, GstCaps *in, GstCaps *out, GError **error) {
  GstTexelSamplerPrivate *priv = PRIVATE(filter);
  GstVideoInfo in_info, out_info;
  if (!gst_video_info_from_caps(&in_info, in) || !gst_video_info_from_caps(&out_info, out)) {
    g_set_error_literal(error, TX_ERROR, TX_ERROR_FRAME, "The caps do not describe raw video");
    return FALSE;
  }
  if (GST_VIDEO_INFO_IS_INTERLACED(&in_info) &&
      in_info.interlace_mode != GST_VIDEO_INTERLACE_MODE_MIXED)
    return refuse_interlaced(error);
  if (!gst_texel_check_relabel(GST_ELEMENT(filter), &in_info.colorimetry, &out_info.colorimetry,
                               error))
    return FALSE;

  GST_OBJECT_LOCK(filter);
  priv->passage.in = in_info;
  GST_OBJECT_UNLOCK(filter);
  priv->passage.out = out_info;
  priv->in = gst_texel_frame_info(&in_info);
  priv->out = gst_texel_frame_info(&out_info);
  priv->passage.same_colors = gst_texel_same_encoding(&priv->in, &priv->out);
  priv->job_is_current = FALSE;
  return TRUE;
}

static gboolean find_input_rect(GstTexelSampler *self, TxRect *rect, GError **error) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  int width = priv->in.width, height = priv->in.height;
  *rect = priv->crop_meta;
  if (rect->width == 0 && rect->height == 0) /* no meta, or one that nobody filled in */
    *rect = (TxRect){0, 0, priv->passage.in.width, priv->passage.in.height};
  if (rect->x >= 0 && rect->y >= 0 && rect->width > 0 && rect->height > 0 &&
      rect->width <= width - rect->x && rect->height <= height - rect->y)
    return TRUE;
  g_set_error(error, TX_ERROR, TX_ERROR_FRAME,
              "The GstVideoCropMeta (%ux%u at %u,%u) does not lie within the %dx%d frame",
              rect->width, rect->height, rect->x, rect->y, width, height);
  return FALSE;
}

static gboolean find_view(GstTexelSampler *self, GstCustomMeta *transform, GstTexelView *view,
                          GError **error) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const GstVideoInfo *out = &priv->passage.out;
  if (!find_input_rect(self, &view->input, error))
    return FALSE;
  TxShape *picture = &view->picture,
          output = {out->width, out->height, MAX(out->par_n, 1), out->par_d};
  *picture = corrected_shape(self, &priv->passage.in, view->input);
  if (!gst_texel_crop_apply(priv->settings.crop, *picture, &view->window, error))
    return FALSE;

  TxGeometry geometry = priv->settings.geometry;
  TxShape window = {view->window.width, view->window.height, picture->par_n, picture->par_d};
  if (has_free_shape(self)) { /* the crop then leaves just what the output takes */
    window = tx_geometry_natural_shape(&geometry, output);
    *picture = (TxShape){picture->width - view->window.width + window.width,
                         picture->height - view->window.height + window.height, window.par_n,
                         window.par_d};
    view->window.width = window.width;
    view->window.height = window.height;
  }
  GError *bad_meta = NULL;
  if (transform && !gst_texel_transform_meta_read(transform, &geometry.matrix, &bad_meta)) {
    geometry = priv->settings.geometry;
    warn(self, bad_meta, "the properties apply instead");
  }
  view->matrix = tx_geometry_matrix(&geometry, window, output);
  return TRUE;
}

static gboolean prepare_job(GstTexelSampler *self, GstTexelView *view, GError **error) {
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  const GstTexelSettings *settings = &priv->settings;
  gboolean one_mode = settings->address_y == GST_TEXEL_ADDRESS_SAME;
  TxSampleParams params = {
      .in = priv->in,
      .out = priv->out,
      .crop = view->window,
      .filter = settings->filter,
      .antialias = settings->antialias,
      .address_x = settings->address_x,
      .address_y = one_mode ? settings->address_x : (TxAddressMode)settings->address_y,
      .border_argb = settings->border_argb,
  };
  memcpy(params.matrix, view->matrix.m, sizeof params.matrix);
  if (klass->add_warp) {
    params.warp_input = view->input;
    const GstVideoInfo *in = &priv->passage.in;
    TxShape input = {view->input.width, view->input.height, MAX(in->par_n, 1), MAX(in->par_d, 1)};
    if (!klass->add_warp(self, view, input, &params.warp, error))
      return FALSE;
    view->warp = params.warp;
  } else {
    params.crop.x += view->input.x;
    params.crop.y += view->input.y;
  }

  TxRect whole = {0, 0, params.out.width, params.out.height};
  priv->passage.same_places = !klass->add_warp && tx_matrix_is_identity(&view->matrix) &&
                              memcmp(&params.crop, &whole, sizeof whole) == 0 &&
                              params.in.width == whole.width && params.in.height == whole.height;
  return tx_sample_prepare(&priv->job, &params, error);
}

static gboolean prepare(GstTexelFilter *filter, GstBuffer *in, gboolean *identity, GError **error) {
  GstTexelSampler *self = GST_TEXEL_SAMPLER(filter);
  GstTexelSamplerPrivate *priv = PRIVATE(self);
  if (GST_VIDEO_INFO_IS_INTERLACED(&priv->passage.in) &&
      GST_BUFFER_FLAG_IS_SET(in, GST_VIDEO_BUFFER_FLAG_INTERLACED))
    return refuse_interlaced(error);

  int width, height;
  gst_texel_filter_input_size(filter, &width, &height);
  GstCustomMeta *transform =
      (GstCustomMeta *)gst_buffer_get_meta(in, gst_texel_transform_meta_get_info()->api);
  if (transform || !priv->job_is_current || width != priv->in.width || height != priv->in.height) {
    priv->in.width = width;
    priv->in.height = height;
    priv->job_is_current = FALSE;
    GstTexelView view = {0};
    if (!find_view(self, transform, &view, error) || !prepare_job(self, &view, error))
      return FALSE;
    priv->job_is_current = !transform;
    GST_OBJECT_LOCK(self);
    priv->passage.view = view;
    priv->has_view = TRUE;
    GST_OBJECT_UNLOCK(self);
  }
  /* A buffer that is passed on would take its matrix to the next sampler. */
  *identity = priv->passage.same_places && priv->passage.same_colors && !transform;
  return TRUE;
}

static gboolean process(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error) {
  GstTexelSampler *self = GST_TEXEL_SAMPLER(filter);
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  TxSampleJob *job = &PRIVATE(self)->job;
  tx_sample_bind(job, frames->in, frames->out);
  return (!klass->bind_warp || klass->bind_warp(self, job, error)) &&
         gst_texel_filter_launch(filter, &tx_sample_kernel, job, error);
}

static gboolean transform_meta(GstBaseTransform *transform, GstBuffer *out, GstMeta *meta,
                               GstBuffer *in) {
  GstTexelSampler *self = GST_TEXEL_SAMPLER(transform);
  return gst_texel_sampler_carry_meta(self, &PRIVATE(self)->passage, out, meta, in);
}

static gboolean sink_event(GstBaseTransform *transform, GstEvent *event) {
  GstTexelSamplerPrivate *priv = PRIVATE(transform);
  GstVideoOrientationMethod before = priv->orientation.method;
  gboolean is_tag = gst_texel_orientation_follow(&priv->orientation, transform->sinkpad, event);
  if (is_tag || GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START) {
    GST_OBJECT_LOCK(transform);
    const GstTexelSettings *settings = &priv->properties.settings;
    gboolean applied = is_tag && settings->direction == GST_VIDEO_ORIENTATION_AUTO &&
                       settings->geometry.matrix.count == 0;
    priv->changed |= priv->orientation.method != before;
    GST_OBJECT_UNLOCK(transform);
    if (applied)
      event = gst_texel_orientation_mark_applied(event);
  }
  return PARENT_TRANSFORM->sink_event(transform, event);
}

const GstTexelView *gst_texel_sampler_peek_view(GstTexelSampler *sampler) {
  return PRIVATE(sampler)->has_view ? &PRIVATE(sampler)->passage.view : NULL;
}

static gboolean src_event(GstBaseTransform *transform, GstEvent *event) {
  GstTexelSampler *self = GST_TEXEL_SAMPLER(transform);
  GST_OBJECT_LOCK(self);
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && PRIVATE(self)->has_view)
    event = gst_texel_sampler_carry_navigation(self, &PRIVATE(self)->passage, event);
  GST_OBJECT_UNLOCK(self);
  return event && PARENT_TRANSFORM->src_event(transform, event);
}

static void stop(GstTexelFilter *filter) {
  GstTexelSamplerPrivate *priv = PRIVATE(filter);
  GST_OBJECT_LOCK(filter);
  priv->started = priv->has_view = FALSE;
  GST_OBJECT_UNLOCK(filter);
  priv->orientation = (GstTexelOrientation){0};
  priv->crop_meta = (TxRect){0};
  gst_clear_caps(&priv->choice);
}

static gboolean start(GstTexelFilter *filter, GError **error) {
  GstTexelSamplerPrivate *priv = PRIVATE(filter);
  GST_OBJECT_LOCK(filter);
  gboolean good = priv->started = gst_texel_properties_check(&priv->properties, error);
  GST_OBJECT_UNLOCK(filter);
  if (good && load(GST_TEXEL_SAMPLER(filter), error))
    return TRUE;
  stop(filter);
  return FALSE;
}

static void finalize(GObject *object) {
  g_rec_mutex_clear(&PRIVATE(object)->loading);
  gst_texel_properties_clear(&PRIVATE(object)->properties);
  G_OBJECT_CLASS(gst_texel_sampler_parent_class)->finalize(object);
}

static void gst_texel_sampler_init(GstTexelSampler *self) {
  g_rec_mutex_init(&PRIVATE(self)->loading);
  gst_texel_properties_init(&PRIVATE(self)->properties);
}

static void gst_texel_sampler_class_init(GstTexelSamplerClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->dispatch_properties_changed = dispatch_properties_changed;
  object_class->finalize = finalize;
  gst_texel_properties_install(object_class);
  gst_texel_sampler_class_add_signals(klass);

  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS(klass);
  transform_class->transform_meta = transform_meta;
  transform_class->sink_event = sink_event;
  transform_class->src_event = src_event;

  GstTexelFilterClass *filter_class = GST_TEXEL_FILTER_CLASS(klass);
  filter_class->crops = TRUE;
  filter_class->transform_caps = transform_caps;
  filter_class->fixate_caps = fixate_caps;
  filter_class->start = start;
  filter_class->stop = stop;
  filter_class->set_caps = set_caps;
  filter_class->latch = latch;
  filter_class->prepare = prepare;
  filter_class->process = process;
  gst_texel_filter_class_add_pads(filter_class, gst_texel_video_caps_new(),
                                  gst_texel_video_caps_new());
  gst_texel_transform_meta_get_info();
}
