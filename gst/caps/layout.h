/* The layout of a frame on the host, from its caps. */
#pragma once

#include "gst/caps/raw.h"
#include "kernels/color/format.h"

/* For fixed caps of any media type that texel carries: raw video has GStreamer's default strides.
 * Fails with TX_ERROR_FRAME, naming the cause, for unusable caps or a frame past the limits. */
gboolean gst_texel_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps, GError **error);

/* What one pad's caps say about its frames. */
typedef struct GstTexelFrameType {
  GstCaps *caps;
  TxFrameLayout layout;
  GstVideoFormat format; /* UNKNOWN, with a size of 0 by 0, unless it is raw video */
  int width, height;
  GstVideoInfo video;      /* for raw video */
  TxFrameInfo stored;      /* of `video`, as in gst_texel_stored_frame_info() */
  gboolean needs_host;     /* as in gst_texel_format_needs_host() */
  gboolean needs_stand_in; /* to be sampled */
} GstTexelFrameType;

/* `type` is all zero or was set before. A failure leaves it as it was. */
gboolean gst_texel_frame_type_set(GstTexelFrameType *type, GstCaps *caps, GError **error);
void gst_texel_frame_type_clear(GstTexelFrameType *type);

/* GStreamer pads interlaced 4:2:0 to an even number of rows of chroma, and its converter reads the
 * last line's chroma from that spare row. This is the type's layout with such rows. */
TxFrameLayout gst_texel_layout_with_spare_rows(const GstTexelFrameType *type);

/* Where this buffer's planes lie, going by its GstVideoMeta if it has one. Fails unless every row
 * is inside the buffer. */
gboolean gst_texel_layout_from_buffer(TxFrameLayout *layout, const GstTexelFrameType *type,
                                      GstBuffer *buffer, GError **error);
