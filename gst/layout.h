/* The layout of a frame on the host, from its caps. */
#pragma once

#include <gst/video/video.h>

#include "common/error.h"
#include "common/layout.h"

/* For fixed caps of any media type that texel carries: raw video has GStreamer's default strides.
 * Fails with TX_ERROR_FRAME, naming the cause, for unusable caps or a frame past the limits. */
gboolean gst_texel_layout_from_caps(TxLayout *layout, const GstCaps *caps, GError **error);

/* Fails, naming the limit, unless each side is 1 to TX_MAX_SIDE. */
gboolean gst_texel_check_sides(gint64 width, gint64 height, GError **error);
