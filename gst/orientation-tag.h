/* Follows a stream's image-orientation tags. */
#pragma once

#include <gst/video/video.h>

/* All zero: no tag yet. */
typedef struct GstTexelOrientation {
  GstVideoOrientationMethod method;
  gboolean from_stream; /* such a tag outranks the container's */
} GstTexelOrientation;

/* For every event that `sinkpad` is handling. TRUE if it is a tag with an orientation. */
gboolean gst_texel_orientation_follow(GstTexelOrientation *orientation, GstPad *sinkpad,
                                      GstEvent *event);

/* Takes such a tag event and gives one that says the picture is upright. */
GstEvent *gst_texel_orientation_mark_applied(GstEvent *event);
