/* Planar frames that stand in for an input or an output whose format kernels cannot work on.
 *
 * There are two steps, and most formats need neither. On the host, GStreamer's own functions unpack
 * tiles, palettes and odd packings, for any kernel. On the device, the recode kernel unpacks the
 * bit fields that the sampler has no layout for. An output takes the same steps backwards. */
#pragma once

#include "gst/base/frame.h"

/* The buffers of one input or output. All zero is one without any yet. */
typedef struct GstTexelStandIns {
  GstTexelSparePool on_host, on_device;
} GstTexelStandIns;

void gst_texel_stand_ins_clear(GstTexelStandIns *stand_ins);

/* The host's step, for a type that `needs_host`. */

/* As gst_texel_frame_read(). */
gboolean gst_texel_stand_in_read(GstTexelStandIns *stand_ins, GstTexelFrame *frame,
                                 GstTexelDeviceHolder *holder, TxStream *stream, GstBuffer *buffer,
                                 const GstTexelFrameType *type, GError **error);

/* A buffer to write the unpacked planes to, or NULL on failure; and their way from there. */
GstBuffer *gst_texel_stand_in_acquire(GstTexelStandIns *stand_ins, GstTexelDeviceHolder *holder,
                                      const GstTexelFrameType *type, GError **error);
gboolean gst_texel_stand_in_pack(GstBuffer *planes, GstBuffer *buffer,
                                 const GstTexelFrameType *type, GError **error);

/* The device's step. Chroma that is subsampled by 4 is taken by `nearest`, or else linearly. */

/* Replaces an open frame that was read, and has no tables yet, by the one that the sampler reads.
 * Does nothing if that is what it is. Whatever fails, `frame` is open afterwards. */
gboolean gst_texel_stand_in_unpack(GstTexelStandIns *stand_ins, GstTexelFrame *frame,
                                   const GstTexelFrameType *type, gboolean nearest, GError **error);

/* Where the sampler writes a frame. */
typedef struct GstTexelDestination {
  const TxPlane *planes;

  const GstTexelFrame *target;
  const GstTexelFrameType *type;
  GstTexelFrame stand_in;
} GstTexelDestination;

/* For an open frame to write: its own planes, or a stand-in's. gst_texel_destination_end() must
 * follow a success, before that frame ends. */
gboolean gst_texel_destination_begin(GstTexelDestination *destination, GstTexelStandIns *stand_ins,
                                     const GstTexelFrame *target, const GstTexelFrameType *type,
                                     GError **error);

/* Brings the samples to the frame. `ok` and the result are as in gst_texel_frames_end(). */
gboolean gst_texel_destination_end(GstTexelDestination *destination, gboolean nearest, gboolean ok,
                                   GError **error);

/* Both steps on the device and all between them in one pass, for open frames of types that
 * tx_can_recode() takes. */
gboolean gst_texel_frame_recode(const GstTexelFrame *source, const GstTexelFrameType *in,
                                const GstTexelFrame *target, const GstTexelFrameType *out,
                                gboolean nearest, GError **error);
