#include "gst/caps/formats.h"

#include <stdlib.h>

#include "kernels/recode/recode.h"

/* By name, since not every GStreamer has them all. The commonest come first, for peers that take
 * the first. Adding to this list would change what existing pipelines negotiate. */
static const char *const preferred_names[] = {
    "NV12",       "I420",       "YV12",      "NV21",      "RGBA",      "BGRA",      "ARGB",
    "ABGR",       "RGBx",       "BGRx",      "xRGB",      "xBGR",      "RGB",       "BGR",
    "RGBP",       "BGRP",       "GBR",       "GBRA",      "YUY2",      "UYVY",      "NV16",
    "Y42B",       "Y444",       "AYUV",      "VUYA",      "P010_10LE", "P012_LE",   "P016_LE",
    "I420_10LE",  "I420_12LE",  "I422_10LE", "I422_12LE", "Y444_10LE", "Y444_12LE", "Y444_16LE",
    "RGB10A2_LE", "BGR10A2_LE", "GBR_10LE",  "GBR_12LE",  "GBR_16LE",  "GRAY8",     "GRAY10_LE16",
    "GRAY16_LE",  "GRAY16_BE",  NULL,
};

/* The formats whose offsets or shifts GstVideoFormatInfo leaves out or gets wrong. */
typedef struct Correction {
  const char *name; /* or how it begins */
  int word_bytes;
  int offsets[4], shifts[4];
  int big_endian;
  uint32_t filler;
  int steps[4]; /* for fields in triples */
} Correction;

static const Correction corrections[] = {
    {"P010_10", 2, {0, 0, 2}, .shifts = {6, 6, 6}},
    {"P012_", 2, {0, 0, 2}, .shifts = {4, 4, 4}},
    {"P016_", 2, .offsets = {0, 0, 2}},
    {"Y210", 2, {0, 2, 6}, .shifts = {6, 6, 6}},
    {"Y212_", 2, {0, 2, 6}, .shifts = {4, 4, 4}},
    {"Y216_", 2, .offsets = {0, 2, 6}},
    {"Y410", 4, .shifts = {10, 0, 20, 30}},
    {"Y412_", 2, {2, 0, 4, 6}, .shifts = {4, 4, 4, 4}},
    {"Y416_", 2, .offsets = {2, 0, 4, 6}},
    {"VYUY", 1, .offsets = {1, 2, 0}},
    {"v210", 4, {1, 0, 2}, .steps = {2, 4, 4}},
    {"r210", 4, .shifts = {20, 10, 0}, .big_endian = 1},
    {"RGB10A2_LE", 4, .shifts = {0, 10, 20, 30}},
    {"BGR10A2_LE", 4, .shifts = {20, 10, 0, 30}},
    /* GStreamer reads their spare bits as alpha. */
    {"RGB10x2_LE", 4, .shifts = {0, 10, 20}, .filler = 3u << 30},
    {"BGR10x2_LE", 4, .shifts = {20, 10, 0}, .filler = 3u << 30},
    {"BGR15", 2, .shifts = {0, 5, 10}},
    {"BGR16", 2, .shifts = {0, 5, 11}},
};

static void correct(TxFormat *format, const Correction *correction) {
  format->word_bytes = correction->word_bytes;
  format->big_endian |= correction->big_endian;
  format->filler = correction->filler;
  format->in_triples = correction->steps[0] > 0;
  for (int c = 0; c < format->n_components; c++) {
    format->components[c].offset = correction->offsets[c];
    format->components[c].shift = correction->shifts[c];
    if (format->in_triples)
      format->components[c].step = correction->steps[c];
  }
}

static TxFormat read_table(const GstVideoFormatInfo *info) {
  TxFormat format = {
      .model = GST_VIDEO_FORMAT_INFO_IS_YUV(info)   ? TX_MODEL_YUV
               : GST_VIDEO_FORMAT_INFO_IS_RGB(info) ? TX_MODEL_RGB
                                                    : TX_MODEL_GRAY,
      .n_components = info->n_components,
      .word_bytes = info->depth[0] == 8 ? 1 : 2,
      .sub_x = info->w_sub[1],
      .sub_y = info->h_sub[1],
      .big_endian = g_str_has_suffix(info->name, "BE"),
  };
  for (int c = 0; c < format.n_components; c++)
    format.components[c] = (TxComponent){info->plane[c], info->poffset[c], info->pixel_stride[c],
                                         info->shift[c], info->depth[c]};
  for (size_t i = 0; i < G_N_ELEMENTS(corrections); i++)
    if (g_str_has_prefix(info->name, corrections[i].name))
      correct(&format, &corrections[i]);
  return format;
}

/* As they would in a format of a later GStreamer that has no correction here yet. */
static gboolean has_clashing_fields(const TxFormat *format) {
  for (const TxComponent *a = format->components; a < format->components + format->n_components;
       a++)
    for (const TxComponent *b = format->components; b < a; b++)
      if (a->plane == b->plane && a->shift == b->shift &&
          abs(a->offset - b->offset) < (format->in_triples ? 1 : format->word_bytes))
        return TRUE;
  return FALSE;
}

/* Floats, for one, come with a flag that is not among these. */
static gboolean has_integers(const GstVideoFormatInfo *info) {
  const guint plain = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB |
                      GST_VIDEO_FORMAT_FLAG_GRAY | GST_VIDEO_FORMAT_FLAG_ALPHA |
                      GST_VIDEO_FORMAT_FLAG_LE | GST_VIDEO_FORMAT_FLAG_UNPACK |
                      GST_VIDEO_FORMAT_FLAG_COMPLEX;
  return (info->flags & ~plain) == 0 && info->depth[0] <= 16;
}

static gboolean is_described(const GstVideoFormatInfo *info, const TxFormat *table) {
  return has_integers(info) && table->components[0].step != 0 && !has_clashing_fields(table);
}

gboolean gst_texel_format_needs_host(const GstVideoFormatInfo *info) {
  TxFormat format = read_table(info);
  return !is_described(info, &format);
}

TxFormat gst_texel_describe_format(const GstVideoFormatInfo *info) {
  TxFormat format = read_table(info);
  if (is_described(info, &format))
    return format;
  const GstVideoFormatInfo *unpacked = gst_video_format_get_info(info->unpack_format);
  format.n_components = GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info) ? 4 : format.n_components;
  for (int c = 0; c < format.n_components; c++)
    format.components[c].depth = (int)MIN(MIN(info->depth[0], unpacked->depth[0]), 16);
  return tx_planar_format(&format);
}

gboolean gst_texel_format_is_preferred(const GstVideoFormatInfo *info) {
  return g_strv_contains(preferred_names, info->name);
}

GstCaps *gst_texel_video_caps_new(void) {
  g_autoptr(GArray) formats = g_array_new(FALSE, FALSE, sizeof(GstVideoFormat));
  for (const char *const *name = preferred_names; *name; name++) {
    GstVideoFormat format = gst_video_format_from_string(*name);
    if (format != GST_VIDEO_FORMAT_UNKNOWN)
      g_array_append_val(formats, format);
  }
  guint count;
  const GstVideoFormat *all = gst_video_formats_raw(&count);
  for (guint i = 0; i < count; i++) {
    const GstVideoFormatInfo *info = gst_video_format_get_info(all[i]);
    if (info->unpack_func && info->pack_func && !gst_texel_format_is_preferred(info) &&
        gst_video_format_get_info(info->unpack_format)->depth[0] <= 16)
      g_array_append_val(formats, all[i]);
  }
  return gst_video_make_raw_caps((GstVideoFormat *)formats->data, formats->len);
}

/* Adds a structure of `from` with those of its formats that are preferred, or that are not. */
static void append_some(GstCaps *to, const GstCaps *from, guint index, gboolean preferred) {
  const GValue *formats = gst_structure_get_value(gst_caps_get_structure(from, index), "format");
  gboolean is_list = GST_VALUE_HOLDS_LIST(formats);
  g_auto(GValue) some = G_VALUE_INIT;
  gst_value_list_init(&some, 0);
  for (guint i = 0; i < (is_list ? gst_value_list_get_size(formats) : 1); i++) {
    const GValue *name = is_list ? gst_value_list_get_value(formats, i) : formats;
    if (g_strv_contains(preferred_names, g_value_get_string(name)) == preferred)
      gst_value_list_append_value(&some, name);
  }
  guint count = gst_value_list_get_size(&some);
  if (count == 0)
    return;
  GstCaps *part = gst_caps_copy_nth(from, index);
  gst_caps_set_value(part, "format", count > 1 ? &some : gst_value_list_get_value(&some, 0));
  gst_caps_append(to, part);
}

void gst_texel_answer_preferred_first(GstQuery *query) {
  GstCaps *answer;
  gst_query_parse_caps_result(query, &answer);
  g_autoptr(GstCaps) sorted = gst_caps_new_empty();
  for (int preferred = TRUE; preferred >= FALSE; preferred--)
    for (guint i = 0; i < gst_caps_get_size(answer); i++)
      append_some(sorted, answer, i, preferred);
  gst_query_set_caps_result(query, sorted);
}
