/* texeldewarp: the sampler behind a calibrated lens or a projection.
 *
 *   gst-launch-1.0 videotestsrc ! texeldewarp projection=equirect yaw=30 ! autovideosink */
#include "gst/base/sampling-filter.h"
#include "gst/elements/elements.h"
#include "gst/view/points.h"

enum {
  PROP_VIEW_MATRIX = 1
};

G_DECLARE_FINAL_TYPE(GstTexelDewarp, gst_texel_dewarp, GST, TEXEL_DEWARP, GstTexelSamplingFilter)

struct _GstTexelDewarp {
  GstTexelSamplingFilter parent;
  /* A dual fisheye is drawn as a layer with two lenses. */
  TxCanvas canvas;
  TxLayer layer;
  guint64 layer_view; /* what it was prepared from */
  TxScene scene;
};

G_DEFINE_TYPE(GstTexelDewarp, gst_texel_dewarp, GST_TYPE_TEXEL_SAMPLING_FILTER)
GST_ELEMENT_REGISTER_DEFINE(texeldewarp, "texeldewarp", GST_RANK_NONE, gst_texel_dewarp_get_type())

/* In the form that `matrix` takes. NULL before the first frame. */
static char *print_view_matrix(GObject *object) {
  g_auto(GstTexelView) view = {0};
  TxMatrix matrix;
  if (!gst_texel_live_view_copy_latest(gst_texel_sampling_filter_live_view(object), &view) ||
      !gst_texel_view_camera_matrix(&view, &matrix))
    return NULL;
  GString *text = g_string_new(NULL);
  for (int i = 0; i < 9; i++) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "%s%s", i ? "," : "",
                           g_ascii_formatd(digits, sizeof digits, "%.12g", matrix.m[i]));
  }
  return g_string_free(text, FALSE);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  if (id == PROP_VIEW_MATRIX)
    g_value_take_string(value, print_view_matrix(object));
  else
    gst_texel_object_get_property(object, id, value, spec);
}

static gboolean prepare_layer(GstTexelDewarp *self, const GstTexelLiveView *live, GError **error) {
  const GstTexelView *view = &live->view;
  if (self->layer_view == live->n_views)
    return TRUE;
  if (!tx_canvas_prepare(&self->canvas, &view->params.out, TX_BACKGROUND_TRANSPARENT, false,
                         error) ||
      !tx_layer_prepare(&self->layer, &self->canvas, &view->params, &view->warp, NULL, error))
    return FALSE;
  self->layer_view = live->n_views;
  return TRUE;
}

static gboolean process(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error) {
  GstTexelDewarp *self = GST_TEXEL_DEWARP(filter);
  const GstTexelLiveView *live = gst_texel_sampling_filter_live_view(self);
  if (live->view.params.warp.kind != TX_WARP_DUAL_FISHEYE)
    return GST_TEXEL_FILTER_CLASS(gst_texel_dewarp_parent_class)->process(filter, frames, error);
  GstTexelFrame *source = frames->source;
  TxLayer *layer = &self->layer;
  TxComposition composition = {&self->scene, &self->canvas, .layers = &layer};
  return prepare_layer(self, live, error) &&
         tx_scene_plan(&self->scene, &self->canvas, &layer, 1, error) &&
         gst_texel_input_bind_layer(gst_texel_filter_input(filter), source, &live->view, layer,
                                    error) &&
         gst_texel_output_compose(gst_texel_filter_output(filter), frames->target, composition,
                                  error);
}

static void finalize(GObject *object) {
  tx_layer_clear(&GST_TEXEL_DEWARP(object)->layer);
  tx_scene_clear(&GST_TEXEL_DEWARP(object)->scene);
  G_OBJECT_CLASS(gst_texel_dewarp_parent_class)->finalize(object);
}

static void gst_texel_dewarp_init(GstTexelDewarp *self) {
  tx_scene_init(&self->scene);
}

static void gst_texel_dewarp_class_init(GstTexelDewarpClass *klass) {
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Texel dewarper",
                                        "Filter/Effect/Converter/Video/Scaler",
                                        "Corrects a calibrated lens, or takes a flat view or a "
                                        "panorama out of a 360-degree or fisheye frame",
                                        "The texel authors");
  G_OBJECT_CLASS(klass)->set_property = gst_texel_object_set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_TEXEL_FILTER_CLASS(klass)->process = process;
  gst_texel_class_add_properties(klass, gst_texel_lens_properties);
  gst_texel_class_add_properties(klass, gst_texel_panorama_properties);
  gst_texel_class_add_properties(klass, gst_texel_extend_properties);
  g_object_class_install_property(
      G_OBJECT_CLASS(klass), PROP_VIEW_MATRIX,
      g_param_spec_string(
          "view-matrix", "View matrix",
          "The camera matrix of the latest output, in OpenCV's convention: 9 numbers, row by row",
          NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  gst_texel_class_store(klass)->nothing_to_load =
      "Set calibration to a file, or projection to equirect, fisheye or dual-fisheye";
}
