#include "gst/deinterlace/caps.h"

#include "gst/caps/formats.h"
#include "gst/caps/raw.h"
#include "kernels/fields/fields.h"

#define MODE "interlace-mode"

static gboolean can_deinterlace(const GstVideoFormatInfo *info) {
  TxFormat format = gst_texel_describe_format(info);
  return !gst_texel_format_needs_host(info) && tx_words_of_format(&(TxWords){0}, &format);
}

static GstCaps *interlaced_caps(void) {
  g_autoptr(GstCaps) all = gst_texel_raw_caps();
  const GValue *names = gst_structure_get_value(gst_caps_get_structure(all, 0), "format");
  GValue usable = G_VALUE_INIT;
  gst_value_list_init(&usable, 0);
  for (guint i = 0; i < gst_value_list_get_size(names); i++) {
    const GValue *name = gst_value_list_get_value(names, i);
    GstVideoFormat format = gst_video_format_from_string(g_value_get_string(name));
    if (can_deinterlace(gst_video_format_get_info(format)))
      gst_value_list_append_value(&usable, name);
  }
  GstCaps *caps =
      gst_caps_from_string(GST_VIDEO_CAPS_MAKE("I420") ", " MODE "={ interleaved, mixed }");
  gst_structure_take_value(gst_caps_get_structure(caps, 0), "format", &usable);
  return caps;
}

GstCaps *gst_texel_deinterlace_src_caps(void) {
  GstCaps *caps = gst_texel_raw_caps();
  gst_caps_set_simple(caps, MODE, G_TYPE_STRING, "progressive", NULL);
  return caps;
}

GstCaps *gst_texel_deinterlace_sink_caps(void) {
  GstCaps *caps = gst_caps_merge(gst_texel_deinterlace_src_caps(), interlaced_caps());
  return gst_texel_caps_add_alternate(caps);
}

/* Saturates, since a range's ends stand for "any". */
static void scale_rate(GValue *to, const GValue *rate, int by_n, int by_d) {
  if (GST_VALUE_HOLDS_LIST(rate)) {
    gst_value_list_init(to, 0);
    for (guint i = 0; i < gst_value_list_get_size(rate); i++) {
      GValue item = G_VALUE_INIT;
      scale_rate(&item, gst_value_list_get_value(rate, i), by_n, by_d);
      gst_value_list_append_and_take_value(to, &item);
    }
    return;
  }
  g_value_copy(rate, g_value_init(to, G_VALUE_TYPE(rate)));
  if (GST_VALUE_HOLDS_FRACTION_RANGE(rate)) {
    g_auto(GValue) least = G_VALUE_INIT;
    g_auto(GValue) most = G_VALUE_INIT;
    scale_rate(&least, gst_value_get_fraction_range_min(rate), by_n, by_d);
    scale_rate(&most, gst_value_get_fraction_range_max(rate), by_n, by_d);
    if (gst_value_compare(&least, &most) == GST_VALUE_LESS_THAN)
      gst_value_set_fraction_range(to, &least, &most);
  } else if (GST_VALUE_HOLDS_FRACTION(rate)) {
    int n = gst_value_get_fraction_numerator(rate), d = gst_value_get_fraction_denominator(rate);
    if (n < G_MAXINT && gst_util_fraction_multiply(n, d, by_n, by_d, &n, &d))
      gst_value_set_fraction(to, n, d);
  }
}

static GstStructure *with_rate(const GstStructure *fields, int by_n, int by_d) {
  GstStructure *copy = gst_structure_copy(fields);
  static const char *const names[] = {"framerate", "max-framerate"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    const GValue *rate = gst_structure_get_value(fields, names[i]);
    if (!rate)
      continue;
    GValue scaled = G_VALUE_INIT;
    scale_rate(&scaled, rate, by_n, by_d);
    gst_structure_take_value(copy, names[i], &scaled);
  }
  gst_structure_remove_field(copy, "field-order");
  return copy;
}

static gboolean may_be_progressive(const GstStructure *fields) {
  g_auto(GValue) progressive = G_VALUE_INIT;
  g_value_set_static_string(g_value_init(&progressive, G_TYPE_STRING), "progressive");
  const GValue *mode = gst_structure_get_value(fields, MODE);
  return !mode || gst_value_intersect(NULL, mode, &progressive);
}

static gboolean says_progressive(const GstStructure *fields) {
  return g_strcmp0(gst_structure_get_string(fields, MODE), "progressive") == 0;
}

static GstCaps *add_progressive(GstCaps *caps, GstStructure *fields) {
  gst_structure_set(fields, MODE, G_TYPE_STRING, "progressive", NULL);
  return gst_caps_merge_structure(caps, fields);
}

GstCaps *gst_texel_deinterlace_transform_caps(GstPadDirection direction, const GstCaps *caps,
                                              gboolean doubles) {
  GstCaps *result = gst_caps_new_empty();
  g_autoptr(GstCaps) interlaced = direction == GST_PAD_SRC ? interlaced_caps() : NULL;
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GstStructure *fields = gst_caps_get_structure(caps, i);
    if (may_be_progressive(fields))
      result = add_progressive(result, gst_structure_copy(fields));
    /* Caps that leave the mode out say "progressive" if they are fixed, and otherwise "any". */
    gboolean may_be_interlaced = gst_structure_has_field(fields, MODE) ? !says_progressive(fields)
                                                                       : !gst_caps_is_fixed(caps);
    if (direction == GST_PAD_SINK && may_be_interlaced)
      result = add_progressive(result, with_rate(fields, 1 + doubles, 1));
    if (direction == GST_PAD_SRC && may_be_progressive(fields)) {
      g_autoptr(GstCaps) slower = gst_caps_new_full(with_rate(fields, 1, 1 + doubles), NULL);
      gst_structure_remove_field(gst_caps_get_structure(slower, 0), MODE);
      result = gst_caps_merge(
          result, gst_caps_intersect_full(slower, interlaced, GST_CAPS_INTERSECT_FIRST));
    }
  }
  return result;
}

GstCaps *gst_texel_caps_add_alternate(GstCaps *caps) {
  GstCaps *alternate = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    if (says_progressive(gst_caps_get_structure(caps, i)))
      continue;
    GstStructure *fields = gst_structure_copy(gst_caps_get_structure(caps, i));
    gst_structure_set(fields, MODE, G_TYPE_STRING, "alternate", NULL);
    alternate = gst_caps_merge_structure_full(
        alternate, fields, gst_caps_features_new(GST_CAPS_FEATURE_FORMAT_INTERLACED, NULL));
  }
  return gst_caps_merge(caps, alternate);
}

GstCaps *gst_texel_caps_of_buffer(GstCaps *caps, const GstVideoInfo *video) {
  if (video->interlace_mode != GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return gst_caps_ref(caps);
  GstStructure *fields = with_rate(gst_caps_get_structure(caps, 0), 1, 1);
  /* GStreamer gives every interlaced mode an even number of rows of chroma, and progressive not. */
  gst_structure_set(fields, "height", G_TYPE_INT, GST_VIDEO_INFO_FIELD_HEIGHT(video), MODE,
                    G_TYPE_STRING, "interleaved", NULL);
  return gst_caps_new_full(fields, NULL);
}
