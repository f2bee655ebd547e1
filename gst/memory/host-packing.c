#include "gst/memory/host-packing.h"

#include <stdlib.h>
#include <string.h>

#include "common/host-memory.h"

enum {
  /* Pixels after a line. Some of GStreamer's functions work on whole groups. */
  SPARE_PIXELS = 64,
  /* Bytes after a plane. At some odd widths a row of 10-bit words has no room for its last chroma,
   * and those functions go on into the next row or tile. */
  SPARE_BYTES = 4096,
};

/* A mapped frame, and one line of it as GStreamer unpacks it: alpha, then three components. */
typedef struct Lines {
  GstVideoFrame frame;
  TxFormat planar;
  int channel_bits;
  void *line;
  int width;
  TxFrameLayout layout;
  void *planes[GST_VIDEO_MAX_PLANES]; /* the frame's, or copies with SPARE_BYTES */
} Lines;

static void end(Lines *lines, GstMapFlags access) {
  for (int p = 0; p < lines->layout.n_planes; p++) {
    if (!lines->planes[p] || lines->planes[p] == lines->frame.data[p])
      continue;
    if (access == GST_MAP_WRITE)
      memcpy(lines->frame.data[p], lines->planes[p],
             tx_plane_layout_span(&lines->layout.planes[p]));
    free(lines->planes[p]);
  }
  g_free(lines->line);
  gst_video_frame_unmap(&lines->frame);
}

static void *copy_with_room(const void *data, size_t size, GError **error) {
  uint8_t *copy = tx_host_alloc(size + SPARE_BYTES, error);
  if (copy)
    memset((uint8_t *)memcpy(copy, data, size) + size, 0, SPARE_BYTES);
  return copy;
}

static gboolean begin(Lines *lines, const GstTexelFrameType *type, GstBuffer *buffer,
                      GstMapFlags access, GError **error) {
  GstVideoInfo video = type->video;
  *lines = (Lines){0};
  if (!gst_texel_layout_from_buffer(&lines->layout, type, buffer, error))
    return FALSE;
  if (!gst_video_frame_map(&lines->frame, &video, buffer, access | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    return TX_FAIL(error, TX_ERROR_FRAME, "the buffer's memory cannot be mapped");
  lines->planar = type->stored.format;
  lines->channel_bits = (int)gst_video_format_get_info(video.finfo->unpack_format)->depth[0];
  /* These functions skip a last tile that is partly in the picture. */
  lines->width =
      g_str_has_prefix(video.finfo->name, "MT2110") ? GST_ROUND_UP_16(type->width) : type->width;
  lines->line = g_malloc0_n(type->width + SPARE_PIXELS, 4 * sizeof(uint16_t));
  for (int p = 0; p < lines->layout.n_planes; p++) {
    size_t size = tx_plane_layout_span(&lines->layout.planes[p]);
    void *data = lines->frame.data[p];
    lines->planes[p] = type->width % 2 ? copy_with_room(data, size, error) : data;
    if (!lines->planes[p]) {
      end(lines, GST_MAP_READ);
      return FALSE;
    }
  }
  return TRUE;
}

static int sub_of(int component, int sub) {
  return component == 1 || component == 2 ? sub : 0;
}

static uint32_t get_word(const void *words, ptrdiff_t i, bool is_wide) {
  return is_wide ? ((const uint16_t *)words)[i] : ((const uint8_t *)words)[i];
}

static void set_word(void *words, ptrdiff_t i, bool is_wide, uint32_t value) {
  if (is_wide)
    ((uint16_t *)words)[i] = (uint16_t)value;
  else
    ((uint8_t *)words)[i] = (uint8_t)value;
}

static void take_component(const Lines *lines, int c, TxPlane plane, int y) {
  const TxFormat *planar = &lines->planar;
  int sub_x = sub_of(c, planar->sub_x), sub_y = sub_of(c, planar->sub_y);
  int shift = lines->channel_bits - planar->components[c].depth;
  bool from_wide = lines->channel_bits > 8, to_wide = planar->word_bytes > 1;
  const void *line = lines->line;
  uint8_t *row = tx_plane_row(plane, y >> sub_y);
  for (int x = 0; y % (1 << sub_y) == 0 && x < plane.width; x++)
    set_word(row, x, to_wide, get_word(line, (4 * x << sub_x) + (c + 1) % 4, from_wide) >> shift);
}

static void give_component(const Lines *lines, int c, TxPlane plane, int y, int width) {
  const TxFormat *planar = &lines->planar;
  int sub_x = sub_of(c, planar->sub_x), depth = planar->components[c].depth;
  int shift = lines->channel_bits - depth;
  bool to_wide = lines->channel_bits > 8, from_wide = planar->word_bytes > 1;
  void *line = lines->line;
  const uint8_t *row = tx_plane_row(plane, y >> sub_of(c, planar->sub_y));
  for (int x = 0; x < width; x++)
    set_word(line, 4 * x + (c + 1) % 4, to_wide, get_word(row, x >> sub_x, from_wide) << shift);
}

gboolean gst_texel_host_unpack(const GstTexelFrameType *type, GstBuffer *buffer,
                               const TxPlane planes[TX_MAX_PLANES], GError **error) {
  Lines lines;
  if (!begin(&lines, type, buffer, GST_MAP_READ, error))
    return FALSE;
  const GstVideoFormatInfo *info = type->video.finfo;
  for (int y = 0; y < type->height; y++) {
    info->unpack_func(info, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, lines.line, lines.planes,
                      lines.frame.info.stride, 0, y, lines.width);
    for (int c = 0; c < lines.planar.n_components; c++)
      take_component(&lines, c, planes[c], y);
  }
  end(&lines, GST_MAP_READ);
  return TRUE;
}

gboolean gst_texel_host_pack(const GstTexelFrameType *type, const TxPlane planes[TX_MAX_PLANES],
                             GstBuffer *buffer, GError **error) {
  Lines lines;
  if (!begin(&lines, type, buffer, GST_MAP_WRITE, error))
    return FALSE;
  const GstVideoFormatInfo *info = type->video.finfo;
  gsize palette_size;
  const void *palette = gst_video_format_get_palette(info->format, &palette_size);
  if (palette)
    memcpy(lines.planes[1], palette, palette_size);
  for (int y = 0; y < type->height; y++) {
    for (int c = 0; c < lines.planar.n_components; c++)
      give_component(&lines, c, planes[c], y, type->width);
    info->pack_func(info, GST_VIDEO_PACK_FLAG_NONE, lines.line, 0, lines.planes,
                    lines.frame.info.stride, GST_VIDEO_CHROMA_SITE_UNKNOWN, y, lines.width);
  }
  end(&lines, GST_MAP_WRITE);
  return TRUE;
}
