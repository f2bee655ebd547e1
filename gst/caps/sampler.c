#include "gst/caps/sampler.h"

#include <math.h>

#include "common/error.h"
#include "gst/caps/color.h"
#include "gst/caps/multiview.h"
#include "gst/caps/video-format.h"
#include "kernels/recode/recode.h"

#define PAR "pixel-aspect-ratio"

GstCaps *gst_texel_sampler_caps_open(GstCaps *caps, GstPadDirection direction) {
  GstCaps *open = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    GstStructure *structure = gst_structure_copy(gst_caps_get_structure(caps, i));
    gst_structure_remove_fields(structure, "format", "width", "height", PAR, "colorimetry",
                                "chroma-site", NULL);
    gst_texel_multiview_open(structure, direction);
    open = gst_caps_merge_structure(open, structure);
  }
  return open;
}

/* 2 for another transfer function, else 1 for other primaries. */
static int conversion_cost(const GstVideoColorimetry *from, const GstVideoColorimetry *to) {
  TxColorSpace a = gst_texel_color_space(from), b = gst_texel_color_space(to);
  return tx_transfers_differ(a.transfer, b.transfer)
             ? 2
             : tx_primaries_differ(a.primaries, b.primaries);
}

gboolean gst_texel_is_interlaced(const GstVideoInfo *video, GstBuffer *buffer) {
  if (video->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    return buffer && GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return GST_VIDEO_INFO_IS_INTERLACED(video);
}

gboolean gst_texel_check_progressive(const GstVideoInfo *video, GstBuffer *buffer, GError **error) {
  return !gst_texel_is_interlaced(video, buffer) ||
         TX_FAIL(error, TX_ERROR_FRAME,
                 "Interlaced frames cannot be sampled; put texeldeinterlace before this element");
}

gboolean gst_texel_check_whole_frames(const GstVideoInfo *video, GError **error) {
  return (video->interlace_mode != GST_VIDEO_INTERLACE_MODE_ALTERNATE &&
          video->interlace_mode != GST_VIDEO_INTERLACE_MODE_FIELDS) ||
         TX_FAIL(error, TX_ERROR_FRAME,
                 "Separate fields cannot be sampled; put texeldeinterlace before this element");
}

typedef int (*CostFunc)(const char *candidate, const void *wanted);

/* The cheapest string that a field allows, the earliest of equals. NULL if it names none. */
static const char *cheapest(const GstStructure *structure, const char *field, CostFunc cost,
                            const void *wanted) {
  const GValue *value = gst_structure_get_value(structure, field);
  if (!value)
    return NULL;
  gboolean is_list = GST_VALUE_HOLDS_LIST(value);
  const char *best = NULL;
  int least = G_MAXINT;
  for (guint i = 0; i < (is_list ? gst_value_list_get_size(value) : 1); i++) {
    const GValue *item = is_list ? gst_value_list_get_value(value, i) : value;
    const char *candidate = G_VALUE_HOLDS_STRING(item) ? g_value_get_string(item) : NULL;
    int its_cost = candidate ? cost(candidate, wanted) : G_MAXINT;
    if (its_cost < least) {
      best = candidate;
      least = its_cost;
    }
  }
  return best;
}

static int change_cost(int from, int to, int per_loss, int per_gain) {
  return from > to ? (from - to) * per_loss : (to - from) * per_gain;
}

/* A preferred format comes before all that the rest can weigh, another transfer function too. */
static int rank_cost(const GstVideoFormatInfo *in, const GstVideoFormatInfo *out) {
  if (gst_texel_format_is_preferred(out))
    return 0;
  TxFormat format = gst_texel_describe_format(out);
  return (gst_texel_format_is_preferred(in) ? 100000 : 1) + tx_needs_stand_in(&format) +
         gst_texel_format_needs_host(out) * (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(out) ? 3000 : 30);
}

/* Losing colour is worst, then alpha, depth and chroma resolution. Gains only cost bytes. */
static int format_cost(const char *name, const void *wanted) {
  const GstVideoFormatInfo *in = wanted;
  const GstVideoFormatInfo *out = gst_video_format_get_info(gst_video_format_from_string(name));
  if (out->format == in->format)
    return 0;
  TxFormat from = gst_texel_describe_format(in), to = gst_texel_describe_format(out);
  return 1 + rank_cost(in, out) +
         change_cost(from.n_components > 1, to.n_components > 1, 4000, 16) +
         change_cost(from.n_components > 3, to.n_components > 3, 2000, 1) +
         change_cost(in->depth[0], out->depth[0], 100, 4) +
         change_cost(out->w_sub[1] + out->h_sub[1], in->w_sub[1] + in->h_sub[1], 40, 2) +
         (GST_VIDEO_FORMAT_INFO_IS_RGB(in) != GST_VIDEO_FORMAT_INFO_IS_RGB(out)) * 6;
}

static int colorimetry_cost(const char *name, const void *wanted) {
  const GstVideoColorimetry *ideal = wanted;
  GstVideoColorimetry color = {0};
  if (!gst_video_colorimetry_from_string(&color, name))
    return G_MAXINT;
  gboolean other_model =
      (color.matrix == GST_VIDEO_COLOR_MATRIX_RGB) != (ideal->matrix == GST_VIDEO_COLOR_MATRIX_RGB);
  return conversion_cost(ideal, &color) * 32 + other_model * 16 +
         (color.primaries != ideal->primaries) * 8 + (color.transfer != ideal->transfer) * 4 +
         (color.matrix != ideal->matrix) * 2 + (color.range != ideal->range);
}

static int chroma_site_cost(const char *name, const void *wanted) {
  return gst_video_chroma_site_from_string(name) != *(const GstVideoChromaSite *)wanted;
}

static int color_space_cost(const GstStructure *structure, const GstVideoColorimetry *in) {
  const char *name = cheapest(structure, "colorimetry", colorimetry_cost, in);
  GstVideoColorimetry color = {0};
  if (!name || !gst_video_colorimetry_from_string(&color, name))
    return 0;
  return conversion_cost(in, &color) * 10000;
}

GstCaps *gst_texel_sampler_caps_choose_format(const GstVideoInfo *in, GstCaps *offer) {
  guint best = 0;
  const char *best_format = in->finfo->name;
  int least = G_MAXINT;
  for (guint i = 0; i < gst_caps_get_size(offer); i++) {
    const GstStructure *structure = gst_caps_get_structure(offer, i);
    const char *format = cheapest(structure, "format", format_cost, in->finfo);
    format = format ? format : in->finfo->name;
    int cost = format_cost(format, in->finfo) + color_space_cost(structure, &in->colorimetry);
    if (cost < least) {
      best = i;
      best_format = format;
      least = cost;
    }
  }
  GstCaps *choice = gst_caps_copy_nth(offer, best);
  gst_caps_set_simple(choice, "format", G_TYPE_STRING, best_format, NULL);
  return choice;
}

static int nearest_side(const GstStructure *offer, const char *field, double wanted) {
  int side = (int)CLAMP(round(wanted), 1, G_MAXINT);
  GstStructure *trial = gst_structure_copy(offer);
  gst_structure_fixate_field_nearest_int(trial, field, side);
  gst_structure_get_int(trial, field, &side);
  gst_structure_free(trial);
  return side;
}

static void nearest_par(const GstStructure *offer, TxShape *shape) {
  if (!gst_structure_has_field(offer, PAR))
    return;
  GstStructure *trial = gst_structure_copy(offer);
  gst_structure_fixate_field_nearest_fraction(trial, PAR, shape->par_n, shape->par_d);
  gst_structure_get_fraction(trial, PAR, &shape->par_n, &shape->par_d);
  gst_structure_free(trial);
}

/* Keeps the pixel aspect ratio if it can, then the height, then the display aspect. */
TxShape gst_texel_sampler_caps_nearest_shape(GstCaps *choice, GstTexelWish wish) {
  const GstStructure *offer = gst_caps_get_structure(choice, 0);
  TxShape natural = wish.natural, shape = natural;
  nearest_par(offer, &shape);
  double aspect = (double)natural.width * natural.par_n * shape.par_d /
                  ((double)natural.height * natural.par_d * shape.par_n);
  shape.height = nearest_side(offer, "height", natural.height);
  shape.width = nearest_side(offer, "width", shape.height * aspect);
  gboolean fits = shape.width == round(shape.height * aspect);
  if (!fits) {
    shape.height = nearest_side(offer, "height", shape.width / aspect);
    fits = shape.height == round(shape.width / aspect);
  }

  gboolean dictated = gst_structure_has_field_typed(offer, "width", G_TYPE_INT) &&
                      gst_structure_has_field_typed(offer, "height", G_TYPE_INT);
  guint n, d;
  if (wish.stretch && (dictated || !fits) &&
      gst_video_calculate_display_ratio(&n, &d, natural.width, natural.height, natural.par_n,
                                        natural.par_d, shape.width, shape.height)) {
    shape.par_n = n;
    shape.par_d = d;
    nearest_par(offer, &shape);
  }
  return shape;
}

/* The input's colours wherever the output's model has a place for them, else GStreamer's defaults
 * for that format and height. */
static GstVideoInfo ideal_colors(const GstVideoInfo *in, const char *format, int height) {
  GstVideoInfo out;
  gst_video_info_set_format(&out, gst_video_format_from_string(format), 1, MIN(height, 720));
  out.colorimetry.primaries = in->colorimetry.primaries;
  out.colorimetry.transfer = in->colorimetry.transfer;
  if (GST_VIDEO_INFO_IS_YUV(in) == GST_VIDEO_INFO_IS_YUV(&out) &&
      GST_VIDEO_INFO_IS_RGB(in) == GST_VIDEO_INFO_IS_RGB(&out))
    out.colorimetry = in->colorimetry;
  else if (GST_VIDEO_INFO_IS_YUV(in) && GST_VIDEO_INFO_IS_GRAY(&out))
    out.colorimetry.matrix = in->colorimetry.matrix;
  else if (!GST_VIDEO_INFO_IS_RGB(&out) &&
           in->colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
    out.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;

  if (out.finfo->w_sub[1] == 0)
    out.chroma_site = GST_VIDEO_CHROMA_SITE_UNKNOWN;
  else
    out.chroma_site = gst_texel_chroma_site(in->finfo->w_sub[1] > 0 ? in : &out);
  return out;
}

/* Takes `ideal_name`, which may be NULL. */
static void fixate_string(GstStructure *structure, const char *field, CostFunc cost,
                          const void *ideal, char *ideal_name) {
  const char *name = cheapest(structure, field, cost, ideal);
  if (name || ideal_name)
    gst_structure_set(structure, field, G_TYPE_STRING, name ? name : ideal_name, NULL);
  g_free(ideal_name);
}

GstCaps *gst_texel_sampler_caps_fixate(const GstVideoInfo *in, GstCaps *choice, GstTexelWish wish) {
  GstCaps *caps = gst_caps_copy(choice);
  GstStructure *structure = gst_caps_get_structure(caps, 0);
  TxShape shape = gst_texel_sampler_caps_nearest_shape(choice, wish);
  gst_structure_set(structure, "width", G_TYPE_INT, shape.width, "height", G_TYPE_INT, shape.height,
                    PAR, GST_TYPE_FRACTION, shape.par_n, shape.par_d, NULL);

  GstVideoInfo ideal =
      ideal_colors(in, gst_structure_get_string(structure, "format"), shape.height);
  fixate_string(structure, "colorimetry", colorimetry_cost, &ideal.colorimetry,
                gst_video_colorimetry_to_string(&ideal.colorimetry));
  gst_texel_drop_stale_light(structure, &in->colorimetry);
  fixate_string(structure, "chroma-site", chroma_site_cost, &ideal.chroma_site,
                gst_video_chroma_site_to_string(ideal.chroma_site));
  if (gst_structure_has_field(structure, "interlace-mode")) /* the input may not say */
    gst_structure_fixate_field_string(structure, "interlace-mode", "progressive");
  return caps;
}
