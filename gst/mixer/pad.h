/* A sink pad of texelmixer: a source, and the layer that its current buffer makes. The functions
 * are for the aggregator's thread, unless they say otherwise. */
#pragma once

#include <gst/video/gstvideoaggregator.h>

#include "gst/base/source.h"
#include "gst/mixer/seating.h"

#define GST_TYPE_TEXEL_MIXER_PAD (gst_texel_mixer_pad_get_type())
G_DECLARE_FINAL_TYPE(GstTexelMixerPad, gst_texel_mixer_pad, GST, TEXEL_MIXER_PAD,
                     GstVideoAggregatorPad)

struct _GstTexelMixerPad {
  GstVideoAggregatorPad parent;
  guint number; /* in its name */
  GstTexelSource source;
  GstCaps *next_caps;  /* those of buffers that are still queued, or NULL */
  GstBuffer *outdated; /* not to be drawn once those caps hold, or NULL */
  GMutex flush_lock;   /* held to flush the pad, and to take a reference to its current buffer */

  GstTexelSeatTerms seat_terms; /* that the placement was found under, or all 0 */
  TxPlacement placement;
  TxLayer layer;
  guint64 layer_view;   /* that it was prepared from, or 0 */
  guint64 known_canvas; /* that the live view has as its output, or 0 */

  /* Under the object's lock: where it was in the latest frame. */
  gboolean was_shown;
  TxOutline outline;
};

/* A new array of references to an element's pads, from the bottom up. For any thread. */
GPtrArray *gst_texel_mixer_pads(GstElement *element);

/* Checks the caps of an event. Gives those to show to GstVideoAggregator in their place, or NULL on
 * failure. They take effect with the first buffer that follows them. */
GstCaps *gst_texel_mixer_pad_expect_caps(GstTexelMixerPad *pad, GstCaps *caps, GError **error);

/* Call before GstVideoAggregator takes a gap event. */
void gst_texel_mixer_pad_expect_gap(GstTexelMixerPad *pad);

/* Makes the source follow the caps of the current buffer. */
gboolean gst_texel_mixer_pad_catch_up(GstTexelMixerPad *pad, GError **error);

static inline gboolean gst_texel_mixer_pad_has_caps(const GstTexelMixerPad *pad) {
  return pad->source.input.type.caps != NULL;
}

/* Whether it has caps, is still in its element, and is not ignored as inactive. */
gboolean gst_texel_mixer_pad_is_active(GstTexelMixerPad *pad);

/* A reference to the buffer to draw now, or NULL. A flush may take the pad's own at any time. */
GstBuffer *gst_texel_mixer_pad_buffer(GstTexelMixerPad *pad);

/* Its seat among `pads`, by the settings that its live view has taken last. It must have caps. */
GstTexelSeat gst_texel_mixer_pad_seat(const GstTexelMixerPad *pad, const GPtrArray *pads);

/* Accepts that buffer, and brings the layer up to date. Reads no pixels. */
gboolean gst_texel_mixer_pad_prepare(GstTexelMixerPad *pad, GstBuffer *buffer,
                                     GstTexelDeviceHolder *holder, const GstTexelSeating *seating,
                                     const GPtrArray *pads, const TxCanvas *canvas, GError **error);

/* Notes whether the layer shows, for the next function. */
void gst_texel_mixer_pad_set_shown(GstTexelMixerPad *pad, gboolean shown);

/* If the pad's picture was under a navigation event's point, a new event for upstream; else NULL.
 * For any thread. */
GstEvent *gst_texel_mixer_pad_navigate(GstTexelMixerPad *pad, GstEvent *event, TxPoint point);

/* Forgets the stream, and releases all that is on the device. */
void gst_texel_mixer_pad_stop(GstTexelMixerPad *pad);
