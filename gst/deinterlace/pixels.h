/* The deinterlacer's work on its device, with the input and the output of its filter. */
#pragma once

#include "gst/base/filter.h"
#include "gst/deinterlace/field-queue.h"

/* The frame where kernels reach it, so that it is uploaded once for all its turns. If it is to be
 * held past this buffer, that is not in memory of which its source has little. NULL on failure. */
GstBuffer *gst_texel_keep_fields(GstTexelFilter *filter, GstBuffer *in, gboolean is_held,
                                 GError **error);

/* Makes the frame of a turn whose pixels come from that function. `video` is the input's. Unless it
 * `adapts`, only the present field is read. */
gboolean gst_texel_draw_turn(GstTexelFilter *filter, const GstVideoInfo *video,
                             const GstTexelFieldTurn *turn, gboolean adapts, GstBuffer *out,
                             GError **error);
