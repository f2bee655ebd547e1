/* GStreamer's raw formats as data, and the order in which the sampler offers them. */
#pragma once

#include <gst/video/video.h>

#include "kernels/color/format.h"

/* Raw video of any size, in every format that this GStreamer can unpack, the preferred first. */
GstCaps *gst_texel_video_caps_new(void);

/* The usual formats. Any other is chosen only where the input has it, or none of these will do. */
gboolean gst_texel_format_is_preferred(const GstVideoFormatInfo *info);

/* For a caps query that was answered with a part of those caps: puts the preferred formats first.
 * An answer keeps the order of the question, and many a source takes its first format. */
void gst_texel_answer_preferred_first(GstQuery *query);

/* Whether the components are no plain bit fields: tiles, a palette, or an odd packing. Only
 * GStreamer's own functions read and write such a frame, from and to planes on the host. */
gboolean gst_texel_format_needs_host(const GstVideoFormatInfo *info);

/* What kernels find in the planes of a frame. For such a format, those are the unpacked planes. */
TxFormat gst_texel_describe_format(const GstVideoFormatInfo *info);
