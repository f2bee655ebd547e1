/* video/x-raw as rows of bytes, whatever they mean, and the limits on its size. */
#pragma once

#include <gst/video/video.h>

#include "common/error.h"
#include "common/layout.h"

/* Fails, naming the limit, unless each side is 1 to TX_MAX_SIDE. */
gboolean gst_texel_check_sides(gint64 width, gint64 height, GError **error);

/* The width and the height of fixed caps, which must be there and pass that check. */
gboolean gst_texel_size_from_caps(const GstCaps *caps, int *width, int *height, GError **error);

/* Every raw format with plain rows: all but the tiled ones and those with a palette. */
GstCaps *gst_texel_raw_caps(void);

/* A plane of a tiled frame, whose pixels are tiles, for this offset and stride in place of those of
 * `info`. Such a stride counts the tiles across and down. */
TxPlaneLayout gst_texel_tiled_plane(const GstVideoInfo *info, guint index, size_t offset,
                                    int stride);

/* For fixed caps: the planes with GStreamer's default strides. Fails with TX_ERROR_FRAME, naming
 * the cause, for unusable caps or a frame past the limits. */
gboolean gst_texel_raw_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps, GError **error);
