/* Draws the current buffers of texelmixer's pads into an output buffer. For the aggregator's
 * thread.
 */
#pragma once

#include "gst/base/output.h"
#include "gst/mixer/pad.h"

/* Others may use the output. */
typedef struct GstTexelPainter {
  GstTexelDeviceHolder *holder;
  GstTexelOutput output;
  GstVideoInfo info; /* of the output */

  TxCanvas canvas;
  gboolean canvas_is_current;
  TxScene scene;
} GstTexelPainter;

void gst_texel_painter_init(GstTexelPainter *painter, GstTexelDeviceHolder *holder);
void gst_texel_painter_clear(GstTexelPainter *painter);

/* For the output's new caps, which gst_texel_output_choose_pool() follows. */
gboolean gst_texel_painter_set_caps(GstTexelPainter *painter, GstCaps *caps, GError **error);

/* First for each frame: a buffer to draw into, or NULL on failure. The pads have caught up. */
GstBuffer *gst_texel_painter_acquire(GstTexelPainter *painter, const GPtrArray *pads,
                                     GError **error);

/* Reads only the buffers that show, and adds their regions of interest to `out`. */
gboolean gst_texel_painter_draw(GstTexelPainter *painter, const GPtrArray *pads,
                                const GstTexelMixerSettings *settings, GstBuffer *out,
                                GError **error);
