#include "gst/deinterlace/pixels.h"

#include "kernels/fields/fields.h"

GstBuffer *gst_texel_keep_fields(GstTexelFilter *filter, GstBuffer *in, gboolean is_held,
                                 GError **error) {
  GstTexelInput *input = gst_texel_filter_input(filter);
  GstTexelDeviceHolder *holder = gst_texel_transform_holder(GST_TEXEL_TRANSFORM(filter));
  GstTexelFrame frame;
  TxStream *stream = gst_texel_frame_choose_stream(holder, in, in, error);
  if (!stream || !gst_texel_input_accept(input, holder, in, error) ||
      !gst_texel_input_read(input, holder, stream, in, &frame, error) ||
      (is_held && gst_texel_buffer_may_be_scarce(frame.buffer) &&
       !gst_texel_frame_repack(&frame, &input->spares, &input->type, error)))
    return NULL;
  g_autoptr(GstBuffer) kept = gst_buffer_ref(frame.buffer);
  return gst_texel_frame_end(&frame, error) ? g_steal_pointer(&kept) : NULL;
}

/* Reads each buffer once, however many of the fields it holds, and opens `out` last. */
gboolean gst_texel_draw_turn(GstTexelFilter *filter, const GstVideoInfo *video,
                             const GstTexelFieldTurn *turn, gboolean adapts, GstBuffer *out,
                             GError **error) {
  GstTexelInput *input = gst_texel_filter_input(filter);
  const GstTexelFrameType *type = &gst_texel_filter_output(filter)->type;
  GstTexelDeviceHolder *holder = gst_texel_transform_holder(GST_TEXEL_TRANSFORM(filter));
  GstBuffer *const *pixels = turn->pixels;
  TxFieldsRequest request = {.layout = &type->layout,
                             .parity = turn->parity,
                             .interleaved =
                                 video->interlace_mode != GST_VIDEO_INTERLACE_MODE_ALTERNATE};
  tx_words_of_format(&request.words, &type->stored.format);
  GstTexelFrame frames[TX_N_FIELDS + 1];
  int n_open = 0;
  TxStream *stream = gst_texel_frame_choose_stream(holder, pixels[TX_PRESENT], out, error);
  gboolean ok = stream != NULL;
  for (int i = 0; ok && i < TX_N_FIELDS; i++) {
    if (!pixels[i] || (i != TX_PRESENT && !adapts))
      continue;
    if (n_open == 0 || pixels[i] != pixels[i - 1]) {
      ok = gst_texel_input_accept(input, holder, pixels[i], error) &&
           gst_texel_input_read(input, holder, stream, pixels[i], &frames[n_open], error);
      n_open += ok;
    }
    request.fields[i] = ok ? frames[n_open - 1].planes : NULL;
  }
  ok = ok && gst_texel_frame_write(&frames[n_open], holder, stream, out, type, error);
  if (ok) {
    TxFieldsJob job;
    request.out = frames[n_open++].planes;
    tx_fields_prepare(&job, &request);
    ok = gst_texel_holder_launch(holder, stream, &tx_fields_kernel, &job, error);
  }
  return gst_texel_frames_end(frames, n_open, ok, error);
}
