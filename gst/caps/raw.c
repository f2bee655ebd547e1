#include "gst/caps/raw.h"

#include "gst/caps/video-format.h"

gboolean gst_texel_check_sides(gint64 width, gint64 height, GError **error) {
  if (width >= 1 && width <= TX_MAX_SIDE && height >= 1 && height <= TX_MAX_SIDE)
    return TRUE;
  return TX_FAIL(error, TX_ERROR_FRAME,
                 "a frame of %lldx%lld is past the limit: each side must be 1 to %d",
                 (long long)width, (long long)height, TX_MAX_SIDE);
}

gboolean gst_texel_size_from_caps(const GstCaps *caps, int *width, int *height, GError **error) {
  const GstStructure *fields = gst_caps_get_structure(caps, 0);
  if (!gst_structure_get(fields, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL))
    return TX_FAIL(error, TX_ERROR_FRAME, "the caps have no width and height");
  return gst_texel_check_sides(*width, *height, error);
}

static gboolean has_plain_rows(const GstVideoFormatInfo *format) {
  return format->n_planes > 0 && !GST_VIDEO_FORMAT_INFO_IS_TILED(format) &&
         !GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format);
}

GstCaps *gst_texel_raw_caps(void) {
  guint count;
  const GstVideoFormat *all = gst_video_formats_raw(&count);
  g_autoptr(GArray) plain = g_array_new(FALSE, FALSE, sizeof *all);
  for (guint i = 0; i < count; i++)
    if (has_plain_rows(gst_video_format_get_info(all[i])))
      g_array_append_val(plain, all[i]);
  return gst_video_make_raw_caps((GstVideoFormat *)plain->data, plain->len);
}

TxPlaneLayout gst_texel_tiled_plane(const GstVideoInfo *info, guint index, size_t offset,
                                    int stride) {
  int usual = info->stride[index];
  size_t end = index + 1 < GST_VIDEO_INFO_N_PLANES(info) ? info->offset[index + 1] : info->size;
  size_t tile_bytes = (end - info->offset[index]) /
                      ((size_t)GST_VIDEO_TILE_X_TILES(usual) * GST_VIDEO_TILE_Y_TILES(usual));
  size_t row_bytes = tile_bytes * GST_VIDEO_TILE_X_TILES(stride);
  return (TxPlaneLayout){offset, row_bytes, row_bytes, GST_VIDEO_TILE_X_TILES(stride),
                         GST_VIDEO_TILE_Y_TILES(stride)};
}

static TxPlaneLayout raw_plane(const GstVideoInfo *info, guint index) {
  enum {
    N_COLORS = 256,
    PALETTE_BYTES = 4 * N_COLORS
  };
  if (GST_VIDEO_FORMAT_INFO_IS_TILED(info->finfo))
    return gst_texel_tiled_plane(info, index, info->offset[index], info->stride[index]);
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info->finfo) && index == 1)
    return (TxPlaneLayout){info->offset[1], PALETTE_BYTES, PALETTE_BYTES, N_COLORS, 1};
  TxPlaneLayout plane = {.offset = info->offset[index], .pitch = (size_t)info->stride[index]};
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS(info); c++) {
    if (GST_VIDEO_INFO_COMP_PLANE(info, c) != index)
      continue;
    int width = GST_VIDEO_INFO_COMP_WIDTH(info, c);
    size_t step = (size_t)GST_VIDEO_INFO_COMP_PSTRIDE(info, c);
    /* Formats that pack several pixels in a word have no step, and keep their whole rows. */
    size_t row_bytes = step ? MIN(step * (size_t)width, plane.pitch) : plane.pitch;
    plane.row_bytes = MAX(plane.row_bytes, row_bytes);
    plane.width = MAX(plane.width, width);
    plane.height = MAX(plane.height, GST_VIDEO_INFO_COMP_HEIGHT(info, c));
  }
  return plane;
}

gboolean gst_texel_raw_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps,
                                        GError **error) {
  int width, height;
  if (!gst_texel_size_from_caps(caps, &width, &height, error))
    return FALSE;

  GstVideoInfo info;
  gboolean parsed = gst_texel_video_info_from_caps(&info, caps);
  /* GStreamer itself refuses frames from 4 GiB on, and no pixel has more than 16 bytes. */
  if (parsed ? info.size > TX_MAX_FRAME_BYTES : (guint64)width * height * 16 > TX_MAX_FRAME_BYTES)
    return TX_FAIL(error, TX_ERROR_FRAME,
                   "a frame of %dx%d in this format is past the limit of 2 GiB", width, height);
  if (!parsed || GST_VIDEO_INFO_N_PLANES(&info) == 0)
    return TX_FAIL(error, TX_ERROR_FRAME, "the caps describe no raw video with a known layout");

  *layout = (TxFrameLayout){.n_planes = (int)GST_VIDEO_INFO_N_PLANES(&info), .size = info.size};
  for (int i = 0; i < layout->n_planes; i++)
    layout->planes[i] = raw_plane(&info, (guint)i);
  return TRUE;
}
