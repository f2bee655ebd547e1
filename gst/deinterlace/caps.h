/* What texeldeinterlace takes and gives. */
#pragma once

#include <gst/video/video.h>

/* Progressive video of every format with plain rows; and that, followed by the interlaced kinds. */
GstCaps *gst_texel_deinterlace_src_caps(void);
GstCaps *gst_texel_deinterlace_sink_caps(void);

/* What system memory caps on the pad of `direction` can become on the other pad. `doubles` says
 * whether every field becomes a frame. This leaves out the sink's `alternate`, which needs a
 * feature: the next function takes caps for the sink, and appends that. */
GstCaps *gst_texel_deinterlace_transform_caps(GstPadDirection direction, const GstCaps *caps,
                                              gboolean doubles);
GstCaps *gst_texel_caps_add_alternate(GstCaps *caps);

/* What one buffer holds under the caps that `video` was made from: for `alternate`, a frame
 * of a field's size. */
GstCaps *gst_texel_caps_of_buffer(GstCaps *caps, const GstVideoInfo *video);
