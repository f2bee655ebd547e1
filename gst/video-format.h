/* GStreamer's description of raw video, as the sampler's. */
#pragma once

#include <gst/video/video.h>

#include "kernels/sample/format.h"

/* Raw video of any size, in every format that both the sampler and this GStreamer have. */
GstCaps *gst_texel_video_caps_new(void);

/* Its chroma siting, or the default for its height, which not every GStreamer fills in. */
GstVideoChromaSite gst_texel_chroma_site(const GstVideoInfo *video);

/* For any format of those caps. */
TxFrameInfo gst_texel_frame_info(const GstVideoInfo *video);

/* Whether equal bytes mean equal colours in both, chroma siting included. */
gboolean gst_texel_same_colors(const TxFrameInfo *a, const TxFrameInfo *b);
