#include "gst/caps/video-format.h"

#include <string.h>

#include "kernels/recode/recode.h"

/* GStreamer replaces all four members if it dislikes the matrix. */
static void restore_colorimetry(GstVideoInfo *video, const char *name) {
  GstVideoColorimetry stated = {0}, *color = &video->colorimetry;
  if (!name || !gst_video_colorimetry_from_string(&stated, name))
    return;
  color->range = stated.range ? stated.range : color->range;
  color->transfer = stated.transfer ? stated.transfer : color->transfer;
  color->primaries = stated.primaries ? stated.primaries : color->primaries;
  gboolean has_weights = stated.matrix && stated.matrix != GST_VIDEO_COLOR_MATRIX_RGB;
  if (GST_VIDEO_INFO_IS_YUV(video) && !has_weights &&
      stated.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
    color->matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
}

/* Before 1.26, GStreamer's default colorimetry brings a siting with it. */
static void restore_chroma_site(GstVideoInfo *video, const char *name) {
  video->chroma_site = name && GST_VIDEO_INFO_IS_YUV(video)
                           ? gst_video_chroma_site_from_string(name)
                           : GST_VIDEO_CHROMA_SITE_UNKNOWN;
}

gboolean gst_texel_video_info_from_caps(GstVideoInfo *video, const GstCaps *caps) {
  if (!gst_caps_is_fixed(caps) || !gst_video_info_from_caps(video, caps))
    return FALSE;
  const GstStructure *fields = gst_caps_get_structure(caps, 0);
  restore_colorimetry(video, gst_structure_get_string(fields, "colorimetry"));
  restore_chroma_site(video, gst_structure_get_string(fields, "chroma-site"));
  return TRUE;
}

GstVideoChromaSite gst_texel_chroma_site(const GstVideoInfo *video) {
  if (video->chroma_site != GST_VIDEO_CHROMA_SITE_UNKNOWN)
    return video->chroma_site;
  return video->height > 576 ? GST_VIDEO_CHROMA_SITE_MPEG2 : GST_VIDEO_CHROMA_SITE_JPEG;
}

TxShape gst_texel_video_shape(const GstVideoInfo *video) {
  return (TxShape){video->width, video->height, MAX(video->par_n, 1), MAX(video->par_d, 1)};
}

TxFrameInfo gst_texel_stored_frame_info(const GstVideoInfo *video) {
  TxFrameInfo frame = {gst_texel_describe_format(video->finfo), .width = video->width,
                       .height = video->height};
  TxColorimetry *color = &frame.color;
  if (!gst_video_color_matrix_get_Kr_Kb(video->colorimetry.matrix, &color->kr, &color->kb))
    gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT601, &color->kr, &color->kb);
  color->full_range = video->colorimetry.range == GST_VIDEO_COLOR_RANGE_UNKNOWN
                          ? frame.format.model != TX_MODEL_YUV
                          : video->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255;
  GstVideoChromaSite site = gst_texel_chroma_site(video);
  color->cosited_x = frame.format.sub_x && (site & GST_VIDEO_CHROMA_SITE_H_COSITED);
  color->cosited_y = frame.format.sub_y && (site & GST_VIDEO_CHROMA_SITE_V_COSITED);
  return frame;
}

TxFrameInfo gst_texel_frame_info(const GstVideoInfo *video) {
  TxFrameInfo stored = gst_texel_stored_frame_info(video);
  return tx_stand_in(&stored, TX_SIDE_INPUT);
}

TxFrameInfo gst_texel_output_frame_info(const GstVideoInfo *video) {
  TxFrameInfo stored = gst_texel_stored_frame_info(video);
  return tx_stand_in(&stored, TX_SIDE_OUTPUT);
}

gboolean gst_texel_same_encoding_and_siting(const TxFrameInfo *a, const TxFrameInfo *b) {
  return memcmp(&a->format, &b->format, sizeof a->format) == 0 && a->color.kr == b->color.kr &&
         a->color.kb == b->color.kb && a->color.full_range == b->color.full_range &&
         a->color.cosited_x == b->color.cosited_x && a->color.cosited_y == b->color.cosited_y;
}
