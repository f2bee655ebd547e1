/* What is kept for one input, whether that is a sink pad or a converter's source: the type of its
 * frames, spare buffers to upload them through, and its tables on the device. Inputs of different
 * caps on one holder thus never take each other's place.
 *
 * For each buffer: accept, read, perhaps bind_item, launch, gst_texel_frames_end().
 * The functions are for the thread that works with the holder, which must be open. */
#pragma once

#include "gst/base/stand-in.h"
#include "gst/memory/table.h"
#include "gst/view/view.h"

/* All zero is an input without caps. Others may read the fields. */
typedef struct GstTexelInput {
  GstTexelFrameType type; /* by the caps */
  gboolean crops;         /* whether its reader applies GstVideoCropMeta */
  gboolean may_adopt;     /* until gst_texel_input_lead() has seen a buffer under these caps */

  /* The accepted buffer. Under a crop meta it may hold a larger frame than the caps say. */
  gboolean is_uncropped;
  GstTexelFrameType uncropped;
  TxFrameLayout layout;

  /* What is kept on the device, and the allocator that all of it came from. */
  GstTexelAllocator *allocator;
  GstTexelSparePool spares;
  GstTexelStandIns stand_ins;
  GstTexelTable table, segments, lut;
} GstTexelInput;

/* Releases everything, and leaves it all zero. Needs no holder. */
void gst_texel_input_clear(GstTexelInput *input);

/* For new caps. Takes what `type` holds. */
void gst_texel_input_set_type(GstTexelInput *input, GstTexelFrameType *type, gboolean crops);

/* Adds to upstream's allocation query a pool for the query's caps, where one helps, and the metas
 * that this input understands. `min_buffers` is how many the element holds on to. */
void gst_texel_input_propose(const GstTexelInput *input, GstTexelDeviceHolder *holder,
                             guint min_buffers, GstQuery *query);

/* Calls gst_texel_holder_adopt() for the first buffer under new caps, and returns what that does.
 * Of several inputs, only one should lead. */
gboolean gst_texel_input_lead(GstTexelInput *input, GstTexelDeviceHolder *holder,
                              GstBuffer *buffer);

/* Checks a buffer against the caps and its GstVideoMeta, and notes where its planes lie. */
gboolean gst_texel_input_accept(GstTexelInput *input, GstTexelDeviceHolder *holder,
                                GstBuffer *buffer, GError **error);

/* The frame that the accepted buffer holds. */
static inline const GstTexelFrameType *gst_texel_input_frame_type(const GstTexelInput *input) {
  return input->is_uncropped ? &input->uncropped : &input->type;
}

/* gst_texel_frame_read() and gst_texel_frame_upload() for the accepted buffer. What is read has the
 * format of gst_texel_describe_format(). */
gboolean gst_texel_input_read(GstTexelInput *input, GstTexelDeviceHolder *holder, TxStream *stream,
                              GstBuffer *buffer, GstTexelFrame *frame, GError **error);
GstBuffer *gst_texel_input_upload(GstTexelInput *input, GstTexelDeviceHolder *holder,
                                  GstBuffer *buffer, GError **error);

/* gst_texel_stand_in_unpack() for a frame that was read from this input. */
gboolean gst_texel_input_unpack(GstTexelInput *input, GstTexelFrame *frame, gboolean nearest,
                                GError **error);

/* Points `item`, which was prepared from `view`, at `frame`, which was read from this input and is
 * unpacked, and at the tables of the view's warp and colours. Those are valid until the frame ends.
 * One view for a frame. The latest tables stay on the device, so only new ones are uploaded. */
gboolean gst_texel_input_bind_item(GstTexelInput *input, GstTexelFrame *frame,
                                   const GstTexelView *view, TxSampleItem *item, GError **error);

/* The same for all the items of a layer that shows. */
gboolean gst_texel_input_bind_layer(GstTexelInput *input, GstTexelFrame *frame,
                                    const GstTexelView *view, TxLayer *layer, GError **error);
