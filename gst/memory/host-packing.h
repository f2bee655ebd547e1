/* GStreamer's own unpacking and packing, for the formats of gst_texel_format_needs_host().
 *
 * `planes` are those of gst_texel_describe_format(), on the host. Samples only change their place:
 * chroma is neither repeated nor filtered. */
#pragma once

#include "gst/caps/layout.h"

gboolean gst_texel_host_unpack(const GstTexelFrameType *type, GstBuffer *buffer,
                               const TxPlane planes[TX_MAX_PLANES], GError **error);

/* Writes all of the buffer, with GStreamer's standard palette if it needs one. */
gboolean gst_texel_host_pack(const GstTexelFrameType *type, const TxPlane planes[TX_MAX_PLANES],
                             GstBuffer *buffer, GError **error);
