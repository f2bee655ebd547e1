#include "gst/base/stand-in.h"

#include "gst/memory/host-packing.h"
#include "kernels/recode/recode.h"

void gst_texel_stand_ins_clear(GstTexelStandIns *stand_ins) {
  gst_texel_spare_pool_clear(&stand_ins->on_host);
  gst_texel_spare_pool_clear(&stand_ins->on_device);
}

/* What kernels know of a frame. */
typedef struct Shape {
  TxFrameInfo info;
  TxFrameLayout layout;
} Shape;

static Shape stored_shape(const GstTexelFrameType *type) {
  return (Shape){type->stored, type->needs_host ? tx_planar_layout(&type->stored) : type->layout};
}

static Shape stand_in_shape(const Shape *stored, TxSide side) {
  TxFrameInfo info = tx_stand_in(&stored->info, side);
  return (Shape){info, tx_planar_layout(&info)};
}

static GstBuffer *acquire(GstTexelSparePool *spares, GstTexelDeviceHolder *holder,
                          const Shape *shape, GError **error) {
  if (shape->layout.size <= TX_MAX_FRAME_BYTES)
    return gst_texel_spare_pool_acquire_planes(spares, holder->allocator, &shape->layout, error);
  g_set_error(error, TX_ERROR, TX_ERROR_FRAME,
              "unpacked, a frame of %dx%d in this format is past the limit of 2 GiB",
              shape->info.width, shape->info.height);
  return NULL;
}

/* On the host */

GstBuffer *gst_texel_stand_in_acquire(GstTexelStandIns *stand_ins, GstTexelDeviceHolder *holder,
                                      const GstTexelFrameType *type, GError **error) {
  Shape shape = stored_shape(type);
  return acquire(&stand_ins->on_host, holder, &shape, error);
}

static gboolean find_host_planes(GstBuffer *buffer, TxAccess access, TxPlane planes[TX_MAX_PLANES],
                                 GError **error) {
  TxSynced *synced = gst_texel_memory_get_synced(gst_buffer_peek_memory(buffer, 0));
  uint8_t *block = tx_synced_host(synced, access, error);
  if (block)
    tx_frame_layout_planes(tx_synced_layout(synced), block, planes);
  return block != NULL;
}

gboolean gst_texel_stand_in_read(GstTexelStandIns *stand_ins, GstTexelFrame *frame,
                                 GstTexelDeviceHolder *holder, TxStream *stream, GstBuffer *buffer,
                                 const GstTexelFrameType *type, GError **error) {
  g_autoptr(GstBuffer) unpacked = gst_texel_stand_in_acquire(stand_ins, holder, type, error);
  TxPlane planes[TX_MAX_PLANES];
  return unpacked && find_host_planes(unpacked, TX_ACCESS_OVERWRITE, planes, error) &&
         gst_texel_host_unpack(type, buffer, planes, error) &&
         gst_texel_frame_open_spare(frame, holder, stream, g_steal_pointer(&unpacked),
                                    TX_ACCESS_READ, error);
}

gboolean gst_texel_stand_in_pack(GstBuffer *planes, GstBuffer *buffer,
                                 const GstTexelFrameType *type, GError **error) {
  TxPlane on_host[TX_MAX_PLANES];
  return find_host_planes(planes, TX_ACCESS_READ, on_host, error) &&
         gst_texel_host_pack(type, on_host, buffer, error);
}

/* On the device */

static gboolean recode(const GstTexelFrame *source, const Shape *in, const GstTexelFrame *target,
                       const Shape *out, gboolean nearest, GError **error) {
  TxRecodeJob job;
  tx_recode_prepare(&job, (TxRecodeSide){&in->info, &in->layout, source->planes},
                    (TxRecodeSide){&out->info, &out->layout, target->planes}, nearest);
  return gst_texel_holder_launch(source->holder, source->stream, &tx_recode_kernel, &job, error);
}

static gboolean open_beside(GstTexelFrame *stand_in, GstTexelStandIns *stand_ins,
                            const GstTexelFrame *frame, const Shape *shape, GError **error) {
  return gst_texel_frame_open_spare(stand_in, frame->holder, frame->stream,
                                    acquire(&stand_ins->on_device, frame->holder, shape, error),
                                    TX_ACCESS_OVERWRITE, error);
}

gboolean gst_texel_stand_in_unpack(GstTexelStandIns *stand_ins, GstTexelFrame *frame,
                                   const GstTexelFrameType *type, gboolean nearest,
                                   GError **error) {
  if (!type->needs_stand_in || frame->is_unpacked)
    return TRUE;
  Shape stored = stored_shape(type), planar = stand_in_shape(&stored, TX_SIDE_INPUT);
  GstTexelFrame stand_in;
  if (!open_beside(&stand_in, stand_ins, frame, &planar, error))
    return FALSE;
  gboolean ok = recode(frame, &stored, &stand_in, &planar, nearest, error);
  ok = gst_texel_frames_end(frame, 1, ok, error);
  *frame = stand_in;
  frame->is_unpacked = TRUE;
  return ok;
}

gboolean gst_texel_destination_begin(GstTexelDestination *destination, GstTexelStandIns *stand_ins,
                                     const GstTexelFrame *target, const GstTexelFrameType *type,
                                     GError **error) {
  destination->target = target;
  destination->type = type;
  destination->planes = type->needs_stand_in ? destination->stand_in.planes : target->planes;
  if (!type->needs_stand_in)
    return TRUE;
  Shape stored = stored_shape(type), planar = stand_in_shape(&stored, TX_SIDE_OUTPUT);
  return open_beside(&destination->stand_in, stand_ins, target, &planar, error);
}

gboolean gst_texel_destination_end(GstTexelDestination *destination, gboolean nearest, gboolean ok,
                                   GError **error) {
  if (!destination->type->needs_stand_in)
    return ok;
  Shape stored = stored_shape(destination->type), planar = stand_in_shape(&stored, TX_SIDE_OUTPUT);
  ok = ok && recode(&destination->stand_in, &planar, destination->target, &stored, nearest, error);
  return gst_texel_frames_end(&destination->stand_in, 1, ok, error);
}

gboolean gst_texel_frame_recode(const GstTexelFrame *source, const GstTexelFrameType *in,
                                const GstTexelFrame *target, const GstTexelFrameType *out,
                                gboolean nearest, GError **error) {
  Shape from = stored_shape(in), to = stored_shape(out);
  return recode(source, &from, target, &to, nearest, error);
}
