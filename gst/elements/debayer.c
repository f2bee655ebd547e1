/* texeldebayer: makes RGB or gray of a sensor's Bayer frames.
 *
 *   gst-launch-1.0 videotestsrc ! video/x-bayer,format=rggb ! texeldebayer gamma=2.2 ! \
 *     videoconvert ! autovideosink */
#include "gst/base/filter.h"
#include "gst/caps/bayer.h"
#include "gst/caps/formats.h"
#include "gst/caps/video-format.h"
#include "gst/elements/elements.h"
#include "kernels/bayer/bayer.h"
#include "kernels/geometry/number-list.h"

#define SHALLOW_RGB "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, RGBP, BGRP, GBR"
#if GST_CHECK_VERSION(1, 24, 0)
#define DEEP_RGB "RGBA64_LE, BGRA64_LE, ARGB64_LE, ABGR64_LE, ARGB64, GBR_16LE"
#else
#define DEEP_RGB "RGBA64_LE, BGRA64_LE, ARGB64_LE, ABGR64_LE, ARGB64"
#endif

/* Those that lose least come first. */
#define FOR_BYTES "{ " SHALLOW_RGB ", " DEEP_RGB ", GRAY8, GRAY16_LE }"
#define FOR_WORDS "{ " DEEP_RGB ", " SHALLOW_RGB ", GRAY16_LE, GRAY8 }"

typedef struct Settings {
  int method, black_level;
  TxNumberList gains;
  double gamma;
} Settings;

G_DECLARE_FINAL_TYPE(GstTexelDebayer, gst_texel_debayer, GST, TEXEL_DEBAYER, GstTexelFilter)

struct _GstTexelDebayer {
  GstTexelFilter parent;
  GstTexelStore *store;
  Settings settings;
  int good_black_level; /* that the last frame had; G_MAXINT before the first */
  TxMosaic mosaic;
  TxFormat format;
};

G_DEFINE_TYPE(GstTexelDebayer, gst_texel_debayer, GST_TYPE_TEXEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE(texeldebayer, "texeldebayer", GST_RANK_NONE,
                            gst_texel_debayer_get_type())

static const GEnumValue methods[] = {
    {TX_BAYER_MALVAR, "Malvar, He and Cutler's 5x5 filters: sharper, with less false colour",
     "malvar"},
    {TX_BAYER_BILINEAR, "The mean of the nearest samples of each colour", "bilinear"},
    {0},
};

static const char *complain_of_black_level(const void *field) {
  int level = *(const int *)field;
  return level >= 0 && level < UINT16_MAX ? NULL : "it must be 0 to 65534";
}

static gboolean parse_gains(const char *text, void *field, GError **error) {
  TxNumberList *gains = field;
  if (!tx_number_list_parse(gains, text, error))
    return FALSE;
  if (gains->count == 2 || gains->count > 3)
    return TX_FAIL(error, TX_ERROR_SETTING,
                   "it takes 3 numbers, for red, green and blue, or 1 for all, not %d",
                   gains->count);
  while (gains->count < 3)
    tx_number_list_append(gains, gains->count > 0 ? gains->values[0] : 1);
  return MIN(gains->values[0], MIN(gains->values[1], gains->values[2])) >= 0 ||
         TX_FAIL(error, TX_ERROR_SETTING, "none may be negative");
}

#define FIELD(name) offsetof(Settings, name), GST_TEXEL_PROPERTY_CONTROLLABLE

static const GstTexelProperty properties[] = {
    {"method", "Method", "How the two colours that a pixel lacks are found", G_TYPE_ENUM,
     FIELD(method), .enum_name = "GstTexelDebayerMethod", .enum_values = methods},
    {"black-level", "Black level", "What the sensor gives in the dark, in codes of the input",
     G_TYPE_INT, FIELD(black_level), .complain = complain_of_black_level},
    {"gains", "Gains",
     "White balance: factors for red, green and blue, or one for all (unset: 1,1,1)", G_TYPE_STRING,
     offsetof(Settings, gains), .parse = parse_gains},
    {"gamma", "Gamma", "Values are last raised to 1/gamma; 2.2 suits a display", G_TYPE_DOUBLE,
     FIELD(gamma), .initial = 1, .complain = gst_texel_complain_unless_positive},
    {0},
};

static gboolean is_deep(const GstStructure *bayer) {
  TxMosaic mosaic;
  return gst_texel_mosaic_from_format(&mosaic, gst_structure_get_string(bayer, "format")) &&
         mosaic.depth > 8;
}

static GstCaps *raw_caps(gboolean for_deep_input) {
  static GstStaticCaps choices[] = {GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(FOR_BYTES)),
                                    GST_STATIC_CAPS(GST_VIDEO_CAPS_MAKE(FOR_WORDS))};
  return gst_static_caps_get(&choices[for_deep_input]);
}

/* A camera's driver may state a colorimetry, but it is that of the YUV that it would make. */
static GstCaps *transform_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps) {
  GstCaps *result = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    GstStructure *fields = gst_structure_copy(gst_caps_get_structure(caps, i));
    g_autoptr(GstCaps) other =
        direction == GST_PAD_SINK ? raw_caps(is_deep(fields)) : gst_texel_bayer_caps();
    const GstStructure *all = gst_caps_get_structure(other, 0);
    gst_structure_set_name(fields, gst_structure_get_name(all));
    gst_structure_set_value(fields, "format", gst_structure_get_value(all, "format"));
    gst_structure_remove_fields(fields, "colorimetry", "chroma-site", NULL);
    result = gst_caps_merge_structure(result, fields);
  }
  return result;
}

/* Of the formats that the peer takes, the one that loses least. */
static GstCaps *fixate_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps,
                            GstCaps *othercaps) {
  g_autoptr(GstCaps) offered = othercaps;
  g_autoptr(GstCaps) ranked = gst_caps_normalize(transform_caps(filter, direction, caps));
  GstCaps *best = gst_caps_make_writable(
      gst_caps_truncate(gst_caps_intersect_full(ranked, offered, GST_CAPS_INTERSECT_FIRST)));
  if (gst_caps_is_empty(best))
    return best;
  GstStructure *fields = gst_caps_get_structure(best, 0);
  if (gst_structure_has_field(fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction(fields, "pixel-aspect-ratio", 1, 1);
  if (gst_structure_has_field(fields, "interlace-mode"))
    gst_structure_fixate_field_string(fields, "interlace-mode", "progressive");
  return gst_caps_fixate(best);
}

static gboolean start(GstTexelFilter *filter, GError **error) {
  GstTexelDebayer *self = GST_TEXEL_DEBAYER(filter);
  self->store = gst_texel_object_store(filter);
  self->good_black_level = G_MAXINT;
  return TRUE;
}

static gboolean set_caps(GstTexelFilter *filter, GstCaps *in, GstCaps *out, GError **error) {
  GstTexelDebayer *self = GST_TEXEL_DEBAYER(filter);
  const char *format = gst_structure_get_string(gst_caps_get_structure(in, 0), "format");
  GstVideoInfo video;
  if (!gst_texel_video_info_from_caps(&video, out) ||
      !gst_texel_mosaic_from_format(&self->mosaic, format))
    return TX_FAIL(error, TX_ERROR_FRAME, "The caps do not lead from Bayer frames to raw video");
  self->format = gst_texel_describe_format(video.finfo);
  return TRUE;
}

static void latch(GstTexelFilter *filter, GstBuffer *in) {
  GstTexelDebayer *self = GST_TEXEL_DEBAYER(filter);
  gst_texel_store_take(self->store, &self->settings, NULL);
}

/* Only the frames can tell whether a black level is too high. */
static gboolean prepare(GstTexelFilter *filter, GstBuffer *in, gboolean *identity, GError **error) {
  GstTexelDebayer *self = GST_TEXEL_DEBAYER(filter);
  int *level = &self->settings.black_level, white = tx_mosaic_white(self->mosaic);
  if (*level >= white) {
    GError *reason = g_error_new(TX_ERROR, TX_ERROR_SETTING,
                                 "Bad value for black-level: it must be below %d for %d-bit frames",
                                 white, self->mosaic.depth);
    if (self->good_black_level >= white) {
      g_propagate_error(error, reason);
      return FALSE;
    }
    *level = self->good_black_level;
    gst_texel_store_refuse(self->store, offsetof(Settings, black_level), *level, reason);
  }
  self->good_black_level = *level;
  return TRUE;
}

static gboolean process(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error) {
  GstTexelDebayer *self = GST_TEXEL_DEBAYER(filter);
  const Settings *given = &self->settings;
  const double *gains = given->gains.values;
  TxBayerSettings settings = {
      given->method, given->black_level, {gains[0], gains[1], gains[2]}, given->gamma};
  TxBayerJob job;
  tx_bayer_prepare(&job, &settings, self->mosaic, frames->in[0], &self->format, frames->out);
  return gst_texel_filter_launch(frames, &tx_bayer_kernel, &job, error);
}

static void gst_texel_debayer_class_init(GstTexelDebayerClass *klass) {
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Bayer demosaicing", "Filter/Converter/Video",
      "Makes RGB or gray of Bayer frames, with black level, white balance and gamma",
      "The texel authors");

  GstTexelFilterClass *filter = GST_TEXEL_FILTER_CLASS(klass);
  gst_texel_filter_class_add_pads(filter, gst_texel_bayer_caps(),
                                  gst_caps_from_string(GST_VIDEO_CAPS_MAKE(FOR_BYTES)));
  gst_texel_class_store(klass)->settings_size = sizeof(Settings);
  gst_texel_class_add_properties(klass, properties);
  GST_BASE_TRANSFORM_CLASS(klass)->transform_meta = gst_texel_filter_keep_places;
  filter->transform_caps = transform_caps;
  filter->fixate_caps = fixate_caps;
  filter->start = start;
  filter->set_caps = set_caps;
  filter->latch = latch;
  filter->prepare = prepare;
  filter->process = process;
}

static void gst_texel_debayer_init(GstTexelDebayer *self) {}
