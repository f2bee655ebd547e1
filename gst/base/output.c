#include "gst/base/output.h"

#include "gst/log.h"
#include "gst/memory/buffer-pool.h"
#include "gst/memory/caps-features.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

void gst_texel_output_drop_pool(GstTexelOutput *output) {
  gst_texel_pool_clear(&output->pool);
  gst_clear_caps(&output->pool_caps);
  gst_clear_buffer(&output->unpacked);
  gst_texel_stand_ins_clear(&output->stand_ins);
}

void gst_texel_output_clear(GstTexelOutput *output) {
  gst_texel_output_drop_pool(output);
  gst_texel_frame_type_clear(&output->type);
  *output = (GstTexelOutput){0};
}

void gst_texel_output_set_type(GstTexelOutput *output, GstTexelFrameType *type) {
  gst_texel_frame_type_clear(&output->type);
  output->type = *type;
  *type = (GstTexelFrameType){0};
  output->peer_strides = (GstTexelStrideSupport){0};
}

void gst_texel_output_note_peer(GstTexelOutput *output, GstQuery *answer) {
  output->peer_strides = (GstTexelStrideSupport){
      TRUE, gst_query_find_allocation_meta(answer, GST_VIDEO_META_API_TYPE, NULL)};
  output->peer_min_buffers = 0;
  if (gst_query_get_n_allocation_pools(answer) > 0)
    gst_query_parse_nth_allocation_pool(answer, 0, NULL, NULL, &output->peer_min_buffers, NULL);
}

static GstBufferPool *new_pool(const GstTexelOutput *output, GstTexelDeviceHolder *holder) {
  TxFrameLayout layout = gst_texel_layout_with_spare_rows(&output->type);
  return output->has_spare_rows && !tx_frame_layout_equal(&layout, &output->type.layout)
             ? gst_texel_buffer_pool_new_planes(holder->allocator, &layout)
             : gst_texel_buffer_pool_new(holder->allocator, output->type.caps);
}

gboolean gst_texel_output_choose_pool(GstTexelOutput *output, GstTexelDeviceHolder *holder,
                                      GstQuery *answer, GError **error) {
  GstCaps *caps = output->type.caps;
  if (answer)
    gst_texel_output_note_peer(output, answer);
  gboolean is_cuda = gst_texel_caps_is_cuda(caps);
  if (is_cuda || output->pool_caps != caps) {
    gst_texel_holder_release_inputs(holder);
    gst_texel_output_drop_pool(output);
    output->pool_caps = gst_caps_ref(caps);
    output->pool =
        is_cuda ? gst_texel_cuda_choose_pool(holder->cuda, answer) : new_pool(output, holder);
  }
  while (answer && gst_query_get_n_allocation_pools(answer) > 0)
    gst_query_remove_nth_allocation_pool(answer, 0);
  if (!output->pool)
    return TX_FAIL(error, TX_ERROR_NO_MEMORY,
                   "out of memory: no CUDAMemory frame could be allocated");
  GST_DEBUG_OBJECT(holder->owner, "output pool: %s on %s; the peer %s GstVideoMeta",
                   G_OBJECT_TYPE_NAME(output->pool), tx_device_name(holder->device),
                   output->peer_strides.reads_video_meta ? "reads" : "does not read");
  return TRUE;
}

gboolean gst_texel_output_takes_layout(const GstTexelOutput *output, const TxFrameLayout *layout) {
  return output->peer_strides.reads_video_meta || gst_texel_caps_is_cuda(output->type.caps) ||
         tx_frame_layout_equal(layout, &output->type.layout);
}

gboolean gst_texel_output_write(GstTexelOutput *output, GstTexelDeviceHolder *holder,
                                TxStream *stream, GstBuffer *buffer, GstTexelFrame *frame,
                                GError **error) {
  if (output->type.needs_host) {
    gst_clear_buffer(&output->unpacked);
    buffer = output->unpacked =
        gst_texel_stand_in_acquire(&output->stand_ins, holder, &output->type, error);
  }
  return buffer && gst_texel_frame_write(frame, holder, stream, buffer, &output->type, error);
}

gboolean gst_texel_output_compose(GstTexelOutput *output, const GstTexelFrame *frame,
                                  TxComposition composition, GError **error) {
  GstTexelDestination destination;
  if (!gst_texel_destination_begin(&destination, &output->stand_ins, frame, &output->type, error))
    return FALSE;
  composition.out = destination.planes;
  gboolean ok = gst_texel_holder_compose(frame->holder, frame->stream, &composition, error);
  return gst_texel_destination_end(&destination, FALSE, ok, error);
}

gboolean gst_texel_output_finish(GstTexelOutput *output, GstTexelDeviceHolder *holder,
                                 GstBuffer *buffer, GError **error) {
  if (!output->type.needs_host)
    return gst_texel_output_prefetch(holder, buffer, error);
  g_autoptr(GstBuffer) unpacked = g_steal_pointer(&output->unpacked);
  return gst_texel_stand_in_pack(unpacked, buffer, &output->type, error);
}

gboolean gst_texel_output_prefetch(GstTexelDeviceHolder *holder, GstBuffer *buffer,
                                   GError **error) {
  GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
  return !gst_texel_memory_get_synced(memory) || !gst_texel_memory_take_mapped(memory) ||
         gst_texel_holder_pull(holder, buffer, error);
}
