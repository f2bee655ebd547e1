#include "tests/support/gst/unpacked.h"

#include "tests/support/formats.h"

static TxFormat planar_format(const GstVideoFormatInfo *info) {
  gboolean has_palette = GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info);
  TxFormat format = {.model = GST_VIDEO_FORMAT_INFO_IS_GRAY(info)  ? TX_MODEL_GRAY
                              : GST_VIDEO_FORMAT_INFO_IS_RGB(info) ? TX_MODEL_RGB
                                                                   : TX_MODEL_YUV,
                     .n_components = has_palette ? 4 : (int)info->n_components,
                     .word_bytes = 2,
                     .sub_x = (int)info->w_sub[1],
                     .sub_y = (int)info->h_sub[1]};
  for (int c = 0; c < format.n_components; c++)
    format.components[c] =
        (TxComponent){c, .step = 2, .depth = has_palette ? 8 : (int)info->depth[c]};
  return format;
}

TxUnpacked tx_test_unpack(const GstVideoFrame *frame) {
  const GstVideoFormatInfo *info = frame->info.finfo;
  int width = frame->info.width, height = frame->info.height;
  int bits = (int)gst_video_format_get_info(info->unpack_format)->depth[0];
  TxUnpacked unpacked = {.format = planar_format(info)};
  const TxFormat *format = &unpacked.format;
  for (int c = 0; c < format->n_components; c++)
    unpacked.planes[c] =
        (TxPlane){g_malloc((size_t)2 * width * height), .pitch = (size_t)2 * width};

  int whole_tiles = g_str_has_prefix(info->name, "MT2110") ? GST_ROUND_UP_16(width) : width;
  uint16_t *line = g_new0(uint16_t, 4 * (width + 64));
  for (int y = 0; y < height; y++) {
    info->unpack_func(info, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, line, frame->data,
                      frame->info.stride, 0, y, whole_tiles);
    for (int i = 0; i < width * format->n_components; i++) {
      int x = i / format->n_components, c = i % format->n_components;
      int at = 4 * x + (c + 1) % 4; /* alpha comes first there */
      int value = bits == 16 ? line[at] : ((uint8_t *)line)[at];
      if (x % tx_test_span_x(format, c) == 0 && y % tx_test_span_y(format, c) == 0)
        tx_test_set_sample(format, unpacked.planes, c, x / tx_test_span_x(format, c),
                           y / tx_test_span_y(format, c),
                           value >> (bits - format->components[c].depth));
    }
  }
  g_free(line);
  return unpacked;
}

void tx_unpacked_clear(TxUnpacked *unpacked) {
  for (int p = 0; p < TX_MAX_PLANES; p++)
    g_free(unpacked->planes[p].data);
}
