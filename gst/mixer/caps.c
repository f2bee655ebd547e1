#include "gst/mixer/caps.h"

#include "gst/memory/caps-features.h"

/* For an output that has no input yet. */
#define DEFAULT_WIDTH 320
#define DEFAULT_HEIGHT 240
#define DEFAULT_RATE 25

static const GstVideoInfo *info_of(const GstTexelMixerPad *pad) {
  return &pad->source.live.in;
}

static gint64 pixels_in_format(const GPtrArray *pads, const GstVideoFormatInfo *format) {
  gint64 pixels = 0;
  for (guint i = 0; i < pads->len; i++) {
    const GstVideoInfo *info = info_of(pads->pdata[i]);
    pixels += info->finfo == format ? (gint64)info->width * info->height : 0;
  }
  return pixels;
}

/* The largest of the pads that have the best format. */
static const GstTexelMixerPad *find_main_pad(const GPtrArray *pads) {
  const GstTexelMixerPad *main_pad = NULL;
  gint64 best[3] = {-1};
  for (guint i = 0; i < pads->len; i++) {
    const GstVideoInfo *info = info_of(pads->pdata[i]);
    const gint64 own[3] = {GST_VIDEO_INFO_HAS_ALPHA(info), pixels_in_format(pads, info->finfo),
                           (gint64)info->width * info->height};
    int k = 0;
    while (k < 2 && own[k] == best[k])
      k++;
    if (own[k] > best[k]) {
      main_pad = pads->pdata[i];
      memcpy(best, own, sizeof best);
    }
  }
  return main_pad;
}

static void fixate_rate(GstStructure *fields, const GPtrArray *pads) {
  int n = 0, d = 1;
  for (guint i = 0; i < pads->len; i++) {
    const GstVideoInfo *info = info_of(pads->pdata[i]);
    if (info->fps_d > 0 && gst_util_fraction_compare(info->fps_n, info->fps_d, n, d) > 0) {
      n = info->fps_n;
      d = info->fps_d;
    }
  }
  gst_structure_fixate_field_nearest_fraction(fields, "framerate", n > 0 ? n : DEFAULT_RATE, d);
}

/* Scales the shape to a side that downstream has fixed. The other side stays even, for encoders. */
static void follow_fixed_side(const GstStructure *fields, TxShape *shape) {
  int side;
  double aspect = (double)shape->width / shape->height;
  if (gst_structure_get_int(fields, "width", &side) && side != shape->width)
    shape->height = 2 * (int)CLAMP(round(side / aspect / 2), 1, TX_MAX_SIDE >> 1);
  else if (gst_structure_get_int(fields, "height", &side) && side != shape->height)
    shape->width = 2 * (int)CLAMP(round(side * aspect / 2), 1, TX_MAX_SIDE >> 1);
}

static TxShape fixate_shape(GstStructure *fields, const GPtrArray *all, const GPtrArray *pads,
                            const GstTexelMixerSettings *settings) {
  GstTexelSeating seating = {settings, (int)all->len, .output = {.par_n = 1, .par_d = 1}};
  if (gst_structure_has_field(fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction(fields, "pixel-aspect-ratio", 1, 1);
  gst_structure_get_fraction(fields, "pixel-aspect-ratio", &seating.output.par_n,
                             &seating.output.par_d);
  TxShape shape = seating.output;
  for (guint i = 0; i < pads->len; i++) {
    GstTexelMixerPad *pad = pads->pdata[i];
    gst_texel_live_view_foresee(&pad->source.live, info_of(pad));
    GstTexelSeat seat = gst_texel_mixer_pad_seat(pad, all);
    gst_texel_seating_make_room(&seating, &seat, &shape);
  }
  if (settings->layout == GST_TEXEL_LAYOUT_GRID && shape.width > 0 && shape.height > 0)
    follow_fixed_side(fields, &shape);
  gst_structure_fixate_field_nearest_int(fields, "width",
                                         shape.width > 0 ? shape.width : DEFAULT_WIDTH);
  gst_structure_fixate_field_nearest_int(fields, "height",
                                         shape.height > 0 ? shape.height : DEFAULT_HEIGHT);
  gst_structure_get_int(fields, "width", &shape.width);
  gst_structure_get_int(fields, "height", &shape.height);
  return shape;
}

/* What the main pad says of its light holds for the output too, unless that is converted. */
static void copy_light(GstStructure *fields, const GstTexelMixerPad *main_pad) {
  static const char *const names[] = {"mastering-display-info", "content-light-level"};
  for (size_t i = 0; main_pad && i < G_N_ELEMENTS(names); i++) {
    const GValue *value = gst_structure_get_value(
        gst_caps_get_structure(main_pad->source.input.type.caps, 0), names[i]);
    if (value && !gst_structure_has_field(fields, names[i]))
      gst_structure_set_value(fields, names[i], value);
  }
}

GstCaps *gst_texel_mixer_choose_caps(GstPad *src, const GstCaps *offer, const GPtrArray *all,
                                     const GstTexelMixerSettings *settings,
                                     GstTexelDeviceHolder *holder) {
  g_autoptr(GPtrArray) pads = g_ptr_array_new();
  gboolean has_cuda_input = FALSE, use_cuda = FALSE;
  for (guint i = 0; i < all->len; i++) {
    GstTexelMixerPad *pad = all->pdata[i];
    if (!gst_texel_mixer_pad_is_active(pad))
      continue;
    g_ptr_array_add(pads, pad);
    has_cuda_input |= gst_texel_caps_is_cuda(pad->source.input.type.caps);
  }
  g_autoptr(GstCaps) usable =
      gst_texel_holder_may_use_cuda_memory(holder)
          ? gst_texel_caps_choose_memory(src, offer, has_cuda_input, &use_cuda)
          : gst_texel_caps_strip(offer, TRUE, FALSE);
  if (gst_caps_is_empty(usable))
    return g_steal_pointer(&usable);

  const GstTexelMixerPad *main_pad = find_main_pad(pads);
  GstVideoInfo model;
  if (main_pad)
    model = *info_of(main_pad);
  else
    gst_video_info_set_format(&model, GST_VIDEO_FORMAT_NV12, DEFAULT_WIDTH, DEFAULT_HEIGHT);
  g_autoptr(GstCaps) choice = gst_texel_sampler_caps_choose_format(&model, usable);
  GstStructure *fields = gst_caps_get_structure(choice, 0);
  fixate_rate(fields, pads);
  copy_light(fields, main_pad);
  GstTexelWish wish = {.natural = fixate_shape(fields, all, pads, settings)};
  GstCaps *caps = gst_caps_fixate(gst_texel_sampler_caps_fixate(&model, choice, wish));
  return use_cuda ? gst_texel_caps_to_cuda(caps) : caps;
}
