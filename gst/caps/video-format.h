/* GStreamer's description of raw video, as the sampler's. */
#pragma once

#include "gst/caps/formats.h"
#include "kernels/geometry/geometry.h"

/* The only way from caps to a GstVideoInfo. Unlike gst_video_info_from_caps(), it keeps all that
 * the caps state of the colorimetry and the chroma siting, on every GStreamer; only what they leave
 * unknown gets a default. FALSE unless the caps are fixed and describe video. */
gboolean gst_texel_video_info_from_caps(GstVideoInfo *video, const GstCaps *caps);

/* Its chroma siting, or the default for its height. */
GstVideoChromaSite gst_texel_chroma_site(const GstVideoInfo *video);

TxShape gst_texel_video_shape(const GstVideoInfo *video);

/* With the format of gst_texel_describe_format(). */
TxFrameInfo gst_texel_stored_frame_info(const GstVideoInfo *video);

/* As the sampler reads it, and as it writes it: the same, or the frame that stands in for it. */
TxFrameInfo gst_texel_frame_info(const GstVideoInfo *video);
TxFrameInfo gst_texel_output_frame_info(const GstVideoInfo *video);

/* Whether a frame of `a` is, byte for byte, one of `b`. Unlike TxConversion.keeps_encoding, this
 * asks for the same chroma siting, and for the same luma weights even in a format that does not use
 * them. */
gboolean gst_texel_same_encoding_and_siting(const TxFrameInfo *a, const TxFrameInfo *b);
