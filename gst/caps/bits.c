#include "gst/caps/bits.h"

#include "gst/caps/bayer.h"
#include "gst/caps/raw.h"

/* Goes up only if the same fields come to mean other bytes. */
#define VERSION 1

static const char *const own_fields[] = {"version",    "layout", "bit-order",
                                         "threshold",  "invert", "head-length",
                                         "plane-mask", "stride", "block-size"};

/* Those of the properties too. Stored streams depend on them. */
static const TxBitsSettings defaults = {
    .layout = TX_BITS_SWATH,
    .bit_order = TX_BITS_LSB_FIRST,
    .threshold = TX_BITS_NO_THRESHOLD,
    .head_length = GST_TEXEL_BITS_HEAD_LENGTH,
    .plane_mask = TX_BITS_ALL_PLANES,
};

const GEnumValue gst_texel_bits_layouts[] = {
    {TX_BITS_SWATH, "Bands of rows, column by column, for print heads", "swath"},
    {TX_BITS_PLANES, "One picture for each bit of a pixel", "planes"},
    {TX_BITS_SHUFFLE, "The blocks of the bitshuffle library, for compressors", "shuffle"},
    {0},
};

const GEnumValue gst_texel_bit_orders[] = {
    {TX_BITS_LSB_FIRST, "The first bit of a byte is its least significant", "lsb-first"},
    {TX_BITS_MSB_FIRST, "The first bit of a byte is its most significant", "msb-first"},
    {0},
};

static const GstVideoFormatInfo *find_format(const char *name) {
  return gst_video_format_get_info(gst_video_format_from_string(name ? name : ""));
}

/* The least step of a plane's components, so 2 for YUY2. 0 where pixels share bytes. */
static int pixel_bytes(const GstVideoFormatInfo *format, guint plane) {
  int bytes = G_MAXINT;
  for (guint c = 0; c < format->n_components; c++)
    if (format->plane[c] == plane)
      bytes = MIN(bytes, format->pixel_stride[c]);
  return bytes;
}

static gboolean has_whole_pixels(const GstVideoFormatInfo *format) {
  for (guint p = 0; p < format->n_planes; p++)
    if (pixel_bytes(format, p) < 1 || pixel_bytes(format, p) > TX_BITS_MAX_PIXEL_BYTES)
      return FALSE;
  return format->n_planes > 0;
}

GstCaps *gst_texel_bits_raw_caps(void) {
  GstCaps *caps = gst_texel_raw_caps();
  const GValue *all = gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");
  g_auto(GValue) whole = G_VALUE_INIT;
  gst_value_list_init(&whole, 0);
  for (guint i = 0; i < gst_value_list_get_size(all); i++) {
    const GValue *name = gst_value_list_get_value(all, i);
    if (has_whole_pixels(find_format(g_value_get_string(name))))
      gst_value_list_append_value(&whole, name);
  }
  gst_caps_set_value(caps, "format", &whole);
  return gst_caps_merge(caps, gst_texel_bayer_caps());
}

static void write_settings(GstStructure *fields, const TxBitsSettings *settings) {
  gboolean thresholded = settings->threshold != TX_BITS_NO_THRESHOLD;
  gst_structure_set(fields, "version", G_TYPE_INT, VERSION, "layout", G_TYPE_STRING,
                    gst_texel_bits_layouts[settings->layout].value_nick, "bit-order", G_TYPE_STRING,
                    gst_texel_bit_orders[settings->bit_order].value_nick, NULL);
  if (thresholded)
    gst_structure_set(fields, "threshold", G_TYPE_INT, settings->threshold, "invert",
                      G_TYPE_BOOLEAN, settings->invert, NULL);
  if (settings->layout == TX_BITS_SWATH)
    gst_structure_set(fields, "head-length", G_TYPE_INT, settings->head_length, NULL);
  if (settings->layout == TX_BITS_PLANES)
    gst_structure_set(fields, "stride", G_TYPE_INT, settings->stride, NULL);
  if (settings->layout == TX_BITS_PLANES && !thresholded)
    gst_structure_set(fields, "plane-mask", G_TYPE_UINT64, settings->plane_mask, NULL);
  if (settings->layout == TX_BITS_SHUFFLE)
    gst_structure_set(fields, "block-size", G_TYPE_INT, settings->block_size, NULL);
}

static GstCaps *rename_caps(const GstCaps *caps, const char *name, const TxBitsSettings *settings) {
  GstCaps *renamed = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    GstStructure *fields = gst_structure_copy(gst_caps_get_structure(caps, i));
    gst_structure_set_name(fields, name);
    for (size_t f = 0; f < G_N_ELEMENTS(own_fields); f++)
      gst_structure_remove_field(fields, own_fields[f]);
    if (settings)
      write_settings(fields, settings);
    renamed = gst_caps_merge_structure(renamed, fields);
  }
  return renamed;
}

GstCaps *gst_texel_bits_caps_from_raw(const GstCaps *raw, const TxBitsSettings *settings) {
  return rename_caps(raw, GST_TEXEL_BITS_MEDIA_TYPE, settings);
}

GstCaps *gst_texel_bits_caps_to_raw(const GstCaps *bits) {
  g_autoptr(GstCaps) bayer = gst_texel_bayer_caps();
  const GValue *mosaics = gst_structure_get_value(gst_caps_get_structure(bayer, 0), "format");
  GstCaps *frames = gst_caps_new_empty();
  for (guint i = 0; i < gst_caps_get_size(bits); i++) {
    g_autoptr(GstCaps) one = gst_caps_copy_nth(bits, i);
    const GValue *format = gst_structure_get_value(gst_caps_get_structure(one, 0), "format");
    if (!format || gst_value_subtract(NULL, format, mosaics))
      frames = gst_caps_merge(frames, rename_caps(one, "video/x-raw", NULL));
    if (!format || gst_value_intersect(NULL, format, mosaics))
      frames = gst_caps_merge(frames, rename_caps(one, GST_TEXEL_BAYER_MEDIA_TYPE, NULL));
  }
  return frames;
}

static gboolean refuse_field(const GstStructure *fields, const char *name, const char *expected,
                             GError **error) {
  const GValue *value = gst_structure_get_value(fields, name);
  g_autofree char *text = value ? gst_value_serialize(value) : NULL;
  g_set_error(error, TX_ERROR, TX_ERROR_FRAME, "the caps field %s is %s, but must be %s", name,
              text ? text : "missing", expected);
  return FALSE;
}

/* The caps parser makes an int of a typed 0x80. Larger masks need the type spelled out. */
static gboolean read_mask(const GstStructure *fields, const char *name, uint64_t *mask,
                          GError **error) {
  int small;
  if (gst_structure_get_int(fields, name, &small) && small >= 0) {
    *mask = small;
    return TRUE;
  }
  return !gst_structure_has_field(fields, name) || gst_structure_get_uint64(fields, name, mask) ||
         refuse_field(fields, name, "of the type guint64", error);
}

static gboolean read_int(const GstStructure *fields, const char *name, int *number,
                         GError **error) {
  return !gst_structure_has_field(fields, name) || gst_structure_get_int(fields, name, number) ||
         refuse_field(fields, name, "of the type int", error);
}

static gboolean read_choice(const GstStructure *fields, const char *name, const GEnumValue *choices,
                            const char *expected, int *choice, GError **error) {
  if (!gst_structure_has_field(fields, name))
    return TRUE;
  const char *nick = gst_structure_get_string(fields, name);
  for (; nick && choices->value_nick; choices++) {
    *choice = choices->value;
    if (g_ascii_strcasecmp(nick, choices->value_nick) == 0)
      return TRUE;
  }
  return refuse_field(fields, name, expected, error);
}

/* A launch line takes head_length for the property. In caps it would go unread, and the default
 * would give a scrambled frame. */
static gboolean check_spelling(const GstStructure *fields, GError **error) {
  for (int i = 0; i < gst_structure_n_fields(fields); i++) {
    const char *name = gst_structure_nth_field_name(fields, i);
    g_autofree char *meant = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
    for (size_t f = 0; f < G_N_ELEMENTS(own_fields); f++)
      if (g_str_equal(meant, own_fields[f]) && !g_str_equal(meant, name)) {
        g_set_error(error, TX_ERROR, TX_ERROR_FRAME, "the caps field %s must be spelled %s", name,
                    meant);
        return FALSE;
      }
  }
  return TRUE;
}

static gboolean read_settings(TxBitsSettings *settings, const GstStructure *fields,
                              GError **error) {
  int version = VERSION;
  if (!check_spelling(fields, error) || !read_int(fields, "version", &version, error))
    return FALSE;
  if (version != VERSION)
    return refuse_field(fields, "version", G_STRINGIFY(VERSION) " for this release", error);

  *settings = defaults;
  int layout = settings->layout, order = settings->bit_order;
  gboolean invert = settings->invert;
  if (gst_structure_has_field(fields, "invert") &&
      !gst_structure_get_boolean(fields, "invert", &invert))
    return refuse_field(fields, "invert", "true or false", error);
  if (!read_choice(fields, "layout", gst_texel_bits_layouts, "swath, planes or shuffle", &layout,
                   error) ||
      !read_choice(fields, "bit-order", gst_texel_bit_orders, "lsb-first or msb-first", &order,
                   error) ||
      !read_int(fields, "threshold", &settings->threshold, error) ||
      !read_int(fields, "head-length", &settings->head_length, error) ||
      !read_int(fields, "stride", &settings->stride, error) ||
      !read_int(fields, "block-size", &settings->block_size, error) ||
      !read_mask(fields, "plane-mask", &settings->plane_mask, error))
    return FALSE;
  settings->layout = layout;
  settings->bit_order = order;
  settings->invert = invert;
  return TRUE;
}

static gboolean read_shapes(TxBitsFormat *format, const GstCaps *caps, GError **error) {
  const GstStructure *fields = gst_caps_get_structure(caps, 0);
  const char *name = gst_structure_get_string(fields, "format");
  TxMosaic mosaic;
  if (gst_texel_mosaic_from_format(&mosaic, name)) {
    TxBitsShape *shape = &format->planes[0];
    format->n_planes = 1;
    shape->pixel_bytes = tx_mosaic_sample_bytes(mosaic);
    return gst_texel_size_from_caps(caps, &shape->width, &shape->height, error);
  }
  const GstVideoFormatInfo *pixels = find_format(name);
  if (!has_whole_pixels(pixels))
    return refuse_field(fields, "format", "a raw video format that texelbitrotate takes", error);

  g_autoptr(GstCaps) raw = gst_texel_bits_caps_to_raw(caps);
  TxFrameLayout layout;
  if (!gst_texel_raw_layout_from_caps(&layout, raw, error))
    return FALSE;
  format->n_planes = layout.n_planes;
  for (int p = 0; p < layout.n_planes; p++) {
    int bytes = pixel_bytes(pixels, p);
    format->planes[p] =
        (TxBitsShape){layout.planes[p].row_bytes / bytes, layout.planes[p].height, bytes};
  }
  return TRUE;
}

gboolean gst_texel_bits_format_from_caps(TxBitsFormat *format, const GstCaps *caps,
                                         GError **error) {
  return read_settings(&format->settings, gst_caps_get_structure(caps, 0), error) &&
         read_shapes(format, caps, error) && tx_bits_format_check(format, error);
}

gboolean gst_texel_bits_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps,
                                         GError **error) {
  TxBitsFormat format;
  if (!gst_texel_bits_format_from_caps(&format, caps, error))
    return FALSE;
  size_t size = tx_bits_size(&format);
  *layout = (TxFrameLayout){1, {{.pitch = size, .row_bytes = size, .width = 1, .height = 1}}, size};
  return TRUE;
}
