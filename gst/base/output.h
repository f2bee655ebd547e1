/* What is kept for one output, whether that is a source pad or a converter's result: the type of
 * its frames, their pool, and what the peer can take.
 *
 * For each frame: gst_texel_pool_acquire() from `pool`, write, launch, gst_texel_frame_end(),
 * finish. The functions are for the thread that works with the holder, which must be open. */
#pragma once

#include "gst/base/stand-in.h"
#include "gst/memory/default-strides.h"

/* All zero is an output without caps. Others may read the fields. */
typedef struct GstTexelOutput {
  GstTexelFrameType type;
  /* Set by an owner that fills them; see gst_texel_layout_with_spare_rows(). */
  gboolean has_spare_rows;
  GstBufferPool *pool;
  GstCaps *pool_caps;
  GstTexelStandIns stand_ins;
  GstBuffer *unpacked; /* what was written for a format that needs the host, until it is packed */
  GstTexelStrideSupport peer_strides;
  guint peer_min_buffers; /* that the peer holds on to */
} GstTexelOutput;

/* Releases everything, and leaves it all zero. Needs no holder. */
void gst_texel_output_clear(GstTexelOutput *output);

/* For new caps, which gst_texel_output_choose_pool() follows. Takes what `type` holds. */
void gst_texel_output_set_type(GstTexelOutput *output, GstTexelFrameType *type);

/* Learns from the peer's answer to an allocation query, for an element that needs no pool. */
void gst_texel_output_note_peer(GstTexelOutput *output, GstQuery *answer);

/* The same, and sets `pool`: texel memory under plain caps, which any peer can map, and otherwise
 * CUDAMemory. Empties the answer's list of pools, so that GStreamer's base classes take charge of
 * none. Under plain caps `answer` may be NULL. */
gboolean gst_texel_output_choose_pool(GstTexelOutput *output, GstTexelDeviceHolder *holder,
                                      GstQuery *answer, GError **error);
void gst_texel_output_drop_pool(GstTexelOutput *output);

/* Whether the peer rightly reads a buffer of the output's type whose planes lie like this. */
gboolean gst_texel_output_takes_layout(const GstTexelOutput *output, const TxFrameLayout *layout);

/* gst_texel_frame_write() for a buffer from the pool. The frame has the format of
 * gst_texel_describe_format(). */
gboolean gst_texel_output_write(GstTexelOutput *output, GstTexelDeviceHolder *holder,
                                TxStream *stream, GstBuffer *buffer, GstTexelFrame *frame,
                                GError **error);

/* Draws a composition into that frame, whose planes this fills in. */
gboolean gst_texel_output_compose(GstTexelOutput *output, const GstTexelFrame *frame,
                                  TxComposition composition, GError **error);

/* Once that frame has ended well: packs it on the host if its format needs that, or prefetches. */
gboolean gst_texel_output_finish(GstTexelOutput *output, GstTexelDeviceHolder *holder,
                                 GstBuffer *buffer, GError **error);

/* For a buffer from a pool that was just written. Starts its download if the frame that it held
 * before was mapped, since whoever did that will want this one too. */
gboolean gst_texel_output_prefetch(GstTexelDeviceHolder *holder, GstBuffer *buffer, GError **error);
