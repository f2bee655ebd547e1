#include "gst/caps/bayer.h"

#include <string.h>

#include "gst/caps/raw.h"

static const char *const orders[] = {"rggb", "grbg", "gbrg", "bggr"};
static const char *const depths[] = {"",     "10le", "10be", "12le", "12be",
                                     "14le", "14be", "16le", "16be"};

GstCaps *gst_texel_bayer_caps(void) {
  GValue formats = G_VALUE_INIT;
  gst_value_list_init(&formats, 0);
  for (size_t d = 0; d < G_N_ELEMENTS(depths); d++)
    for (size_t o = 0; o < G_N_ELEMENTS(orders); o++) {
      GValue name = G_VALUE_INIT;
      g_value_take_string(g_value_init(&name, G_TYPE_STRING),
                          g_strconcat(orders[o], depths[d], NULL));
      gst_value_list_append_and_take_value(&formats, &name);
    }
  GstCaps *caps = gst_caps_from_string(GST_VIDEO_CAPS_MAKE("GRAY8"));
  gst_structure_set_name(gst_caps_get_structure(caps, 0), GST_TEXEL_BAYER_MEDIA_TYPE);
  gst_structure_take_value(gst_caps_get_structure(caps, 0), "format", &formats);
  return caps;
}

gboolean gst_texel_caps_is_bayer(const GstCaps *caps) {
  return gst_structure_has_name(gst_caps_get_structure(caps, 0), GST_TEXEL_BAYER_MEDIA_TYPE);
}

gboolean gst_texel_mosaic_from_format(TxMosaic *mosaic, const char *format) {
  for (int o = 0; format && o < (int)G_N_ELEMENTS(orders); o++)
    for (int d = 0; d < (int)G_N_ELEMENTS(depths); d++)
      if (g_str_has_prefix(format, orders[o]) &&
          g_str_equal(format + strlen(orders[o]), depths[d])) {
        *mosaic = (TxMosaic){o % 2, o / 2, 8 + (d + 1) / 2 * 2, g_str_has_suffix(format, "be")};
        return TRUE;
      }
  return FALSE;
}

gboolean gst_texel_bayer_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps,
                                          GError **error) {
  const GstStructure *fields = gst_caps_get_structure(caps, 0);
  TxMosaic mosaic;
  int width, height;
  if (!gst_texel_mosaic_from_format(&mosaic, gst_structure_get_string(fields, "format")))
    return TX_FAIL(error, TX_ERROR_FRAME,
                   "the caps have no Bayer format, such as rggb or rggb12le");
  if (!gst_texel_size_from_caps(caps, &width, &height, error))
    return FALSE;
  size_t bytes = (size_t)tx_mosaic_sample_bytes(mosaic), pitch = GST_ROUND_UP_4(width) * bytes;
  *layout = (TxFrameLayout){1, {{0, pitch, width * bytes, width, height}}, pitch * height};
  return TRUE;
}
