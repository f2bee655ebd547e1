#include "gst/sampler-private.h"

#include "gst/sampler-points.h"
#include "gst/transform-meta.h"
#include "gst/video-format.h"

static void direction_init(GstVideoDirectionInterface *interface) {}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(GstTexelSampler, gst_texel_sampler, GST_TYPE_TEXEL_FILTER,
                                 G_ADD_PRIVATE(GstTexelSampler)
                                     G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION,
                                                           direction_init))

#define PARENT_TRANSFORM GST_BASE_TRANSFORM_CLASS(gst_texel_sampler_parent_class)

GstTexelSamplerPrivate *gst_texel_sampler_private(void *sampler) {
  return gst_texel_sampler_get_instance_private(sampler);
}

void gst_texel_sampler_warn(GstTexelSampler *self, GError *error, const char *consequence) {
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
    gst_texel_sampler_warn(GST_TEXEL_SAMPLER(object), error, "the last good value stays");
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
    gst_texel_sampler_warn(GST_TEXEL_SAMPLER(object), error, "the last good one stays in use");

  GST_OBJECT_LOCK(object);
  PRIVATE(object)->editing = FALSE;
  GST_OBJECT_UNLOCK(object);
  G_OBJECT_CLASS(gst_texel_sampler_parent_class)
      ->dispatch_properties_changed(object, n_specs, specs);
}

TxShape gst_texel_sampler_corrected_shape(GstTexelSampler *self, const GstVideoInfo *in,
                                          TxRect crop_meta) {
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  TxShape shape = {crop_meta.width > 0 ? crop_meta.width : in->width,
                   crop_meta.height > 0 ? crop_meta.height : in->height, MAX(in->par_n, 1),
                   MAX(in->par_d, 1)};
  return klass->corrected_shape ? klass->corrected_shape(self, shape) : shape;
}

gboolean gst_texel_sampler_has_free_shape(GstTexelSampler *self) {
  const GstTexelSamplerClass *klass = GST_TEXEL_SAMPLER_GET_CLASS(self);
  return klass->has_free_shape && klass->has_free_shape(self);
}

void gst_texel_sampler_take_changes(GstTexelSampler *self) {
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
  if (priv->has_view && !gst_texel_crop_apply(settings->crop,
                                              gst_texel_sampler_corrected_shape(
                                                  self, &priv->passage.in, priv->crop_meta),
                                              &window, &error)) {
    settings->crop = last_crop;
    gst_texel_sampler_warn(self, error, "the last good crop stays");
  }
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
  filter_class->start = start;
  filter_class->stop = stop;
  gst_texel_sampler_class_init_negotiation(filter_class);
  gst_texel_sampler_class_init_job(filter_class);
  gst_texel_filter_class_add_pads(filter_class, gst_texel_video_caps_new(),
                                  gst_texel_video_caps_new());
  gst_texel_transform_meta_get_info();
}
