/* A GstBaseTransform with a device holder, which it opens and closes with the element's state, and
 * with frames in flight: it keeps finished buffers back, so that their transfers overlap. Elements
 * derive from its subclass GstTexelFilter. GObject knows it as "GstTexelElement". */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "gst/base/device-holder.h"

#define GST_TYPE_TEXEL_TRANSFORM (gst_texel_transform_get_type())
G_DECLARE_DERIVABLE_TYPE(GstTexelTransform, gst_texel_transform, GST, TEXEL_TRANSFORM,
                         GstBaseTransform)

/* Subclasses chain up from `set_caps`, and leave GstBaseTransform's `start` and `stop` alone. */
struct _GstTexelTransformClass {
  GstBaseTransformClass parent_class;

  /* Called with the holder open and no buffer flowing. Only a successful `start` has a `stop`. */
  gboolean (*start)(GstTexelTransform *transform, GError **error);
  void (*stop)(GstTexelTransform *transform);

  /* A reference to the buffer to push for `in`, or NULL on failure. */
  GstBuffer *(*produce)(GstTexelTransform *transform, GstBuffer *in, GError **error);
};

/* Open from before `start` until after `stop`. */
GstTexelDeviceHolder *gst_texel_transform_holder(GstTexelTransform *transform);

/* How many finished buffers the element keeps back. */
guint gst_texel_transform_frames_held(GstTexelTransform *transform);

/* Pushes them, after `oldest` if that is not NULL: a buffer that `generate_output` gave outside a
 * chain call. The next input buffer returns a failure. */
void gst_texel_transform_drain(GstTexelTransform *transform, GstBuffer *oldest);
