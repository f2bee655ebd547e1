#include "gst/caps/layout.h"

#include "gst/caps/bayer.h"
#include "gst/caps/bits.h"
#include "gst/caps/tensor.h"
#include "gst/caps/video-format.h"
#include "kernels/recode/recode.h"

#define PAGE_BYTES 4096

gboolean gst_texel_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps, GError **error) {
  if (gst_structure_has_name(gst_caps_get_structure(caps, 0), GST_TEXEL_BITS_MEDIA_TYPE))
    return gst_texel_bits_layout_from_caps(layout, caps, error);
  if (gst_structure_has_name(gst_caps_get_structure(caps, 0), GST_TEXEL_TENSOR_MEDIA_TYPE))
    return gst_texel_tensor_layout_from_caps(layout, caps, error);
  if (gst_texel_caps_is_bayer(caps))
    return gst_texel_bayer_layout_from_caps(layout, caps, error);
  return gst_texel_raw_layout_from_caps(layout, caps, error);
}

gboolean gst_texel_frame_type_set(GstTexelFrameType *type, GstCaps *caps, GError **error) {
  GstTexelFrameType next = {0};
  gst_video_info_init(&next.video);
  if (!gst_texel_layout_from_caps(&next.layout, caps, error))
    return FALSE;
  GstVideoInfo info;
  if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw") &&
      gst_texel_video_info_from_caps(&info, caps)) {
    next.format = GST_VIDEO_INFO_FORMAT(&info);
    next.width = info.width;
    next.height = info.height;
    next.video = info;
    next.stored = gst_texel_stored_frame_info(&info);
    next.needs_host = gst_texel_format_needs_host(info.finfo);
    next.needs_stand_in = tx_needs_stand_in(&next.stored.format);
  }
  next.caps = gst_caps_ref(caps);
  gst_texel_frame_type_clear(type);
  *type = next;
  return TRUE;
}

void gst_texel_frame_type_clear(GstTexelFrameType *type) {
  gst_clear_caps(&type->caps);
  *type = (GstTexelFrameType){0};
}

TxFrameLayout gst_texel_layout_with_spare_rows(const GstTexelFrameType *type) {
  TxFrameLayout layout = type->layout;
  const GstVideoInfo *video = &type->video;
  if (!GST_VIDEO_INFO_IS_INTERLACED(video) || video->finfo->h_sub[1] != 1 || type->needs_host)
    return layout;
  for (int p = 1; p < layout.n_planes; p++) {
    TxPlaneLayout *plane = &layout.planes[p];
    size_t end = p + 1 < layout.n_planes ? plane[1].offset : layout.size;
    gboolean is_chroma = (int)video->finfo->plane[1] == p || (int)video->finfo->plane[2] == p;
    if (is_chroma && plane->offset + plane->pitch * (size_t)(plane->height + 1) <= end)
      plane->height += plane->height % 2;
  }
  return layout;
}

static gboolean apply_stride(TxPlaneLayout *plane, const GstVideoInfo *video, int index,
                             const GstVideoMeta *meta, GError **error) {
  int stride = meta->stride[index];
  plane->offset = meta->offset[index];
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(video->finfo) && index == 1) /* its stride means nothing */
    return TRUE;
  if (GST_VIDEO_FORMAT_INFO_IS_TILED(video->finfo)) {
    TxPlaneLayout needed = *plane;
    *plane = gst_texel_tiled_plane(video, (guint)index, plane->offset, stride);
    return (plane->width >= needed.width && plane->height >= needed.height) ||
           TX_FAIL(error, TX_ERROR_FRAME,
                   "the buffer's GstVideoMeta gives plane %d %dx%d tiles, but it needs %dx%d",
                   index, plane->width, plane->height, needed.width, needed.height);
  }
  plane->pitch = (size_t)stride;
  return (stride >= 0 && plane->pitch >= plane->row_bytes) ||
         TX_FAIL(error, TX_ERROR_FRAME,
                 "the buffer's GstVideoMeta gives plane %d a stride of %d, but a row has %zu bytes",
                 index, stride, plane->row_bytes);
}

static gboolean place_planes(TxFrameLayout *layout, const GstVideoInfo *video,
                             const GstVideoMeta *meta, GError **error) {
  for (int i = 0; i < layout->n_planes; i++) {
    TxPlaneLayout *plane = &layout->planes[i];
    if (!apply_stride(plane, video, i, meta, error))
      return FALSE;
    size_t span = tx_plane_layout_span(plane);
    if (plane->offset > layout->size || span > layout->size - plane->offset)
      return TX_FAIL(error, TX_ERROR_FRAME,
                     "the buffer is too short for its GstVideoMeta: it has %zu bytes, and plane %d "
                     "takes %zu from offset %zu",
                     layout->size, i, span, plane->offset);
  }
  return TRUE;
}

static gboolean apply_meta(TxFrameLayout *layout, const GstTexelFrameType *type,
                           const GstVideoMeta *meta, GError **error) {
  if (meta->format != type->format || meta->n_planes != (guint)layout->n_planes ||
      meta->width < (guint)type->width || meta->height < (guint)type->height)
    return TX_FAIL(error, TX_ERROR_FRAME,
                   "the buffer's GstVideoMeta (%s, %ux%u, %u planes) does not fit the caps (%s, "
                   "%dx%d)",
                   gst_video_format_to_string(meta->format), meta->width, meta->height,
                   meta->n_planes, gst_video_format_to_string(type->format), type->width,
                   type->height);
  return place_planes(layout, &type->video, meta, error);
}

/* Sources of Bayer frames disagree on the padding of rows, and few have a GstVideoMeta. A buffer of
 * whole rows that is too short for the usual padding has less. */
static gboolean find_tighter_rows(TxFrameLayout *layout) {
  TxPlaneLayout *plane = &layout->planes[0];
  size_t pitch = layout->size / (size_t)plane->height;
  if (pitch >= plane->pitch || pitch < plane->row_bytes || layout->size % plane->height != 0)
    return FALSE;
  plane->pitch = pitch;
  return TRUE;
}

gboolean gst_texel_layout_from_buffer(TxFrameLayout *layout, const GstTexelFrameType *type,
                                      GstBuffer *buffer, GError **error) {
  gboolean is_raw = type->format != GST_VIDEO_FORMAT_UNKNOWN;
  gboolean is_bayer = !is_raw && gst_texel_caps_is_bayer(type->caps);
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  *layout = type->layout;
  layout->size = gst_buffer_get_size(buffer);
  if (meta && is_raw)
    return apply_meta(layout, type, meta, error);
  /* No GstVideoFormat is Bayer's, so such a meta has any format, and some have no stride. */
  if (meta && is_bayer && meta->stride[0] != 0)
    return place_planes(layout, &type->video, meta, error);
  if (is_bayer && find_tighter_rows(layout))
    return TRUE;
  /* Sources of raw video often round their buffers up. */
  gboolean too_short = layout->size < type->layout.size;
  /* Twice a Bayer frame is no rounding, but 16-bit samples under caps for 8, or a wrong size. */
  size_t most = is_raw     ? SIZE_MAX
                : is_bayer ? MAX(2 * type->layout.size - 1, PAGE_BYTES)
                           : type->layout.size;
  if (too_short || layout->size > most)
    return TX_FAIL(error, TX_ERROR_FRAME,
                   "the buffer is too %s: it has %zu bytes, and its caps call for %zu",
                   too_short ? "short" : "long", layout->size, type->layout.size);
  return TRUE;
}
