#include "gst/tensor/pick.h"

#include "gst/caps/color.h"

/* The tensor does the fitting, so the view is that of an output which changes no size. */
static const GstTexelView *find_view(GstTexelSource *source, GstBuffer *buffer, GError **error) {
  GstTexelLiveView *live = &source->live;
  if (gst_texel_live_view_latch(live, buffer)) {
    GstTexelViewRequest request = gst_texel_live_view_request(live);
    TxShape shape = gst_texel_view_wish(&request).natural;
    GstVideoInfo out = live->in;
    out.width = shape.width;
    out.height = shape.height;
    out.par_n = shape.par_n;
    out.par_d = shape.par_d;
    gst_texel_live_view_set_output(live, &out);
  }
  const GstTexelFrameType *frame = gst_texel_input_frame_type(&source->input);
  return gst_texel_live_view_update(live, buffer, frame->width, frame->height, error);
}

GstTexelPick *gst_texel_pick_new(GstTexelSource *source, GstTexelDeviceHolder *holder,
                                 GstBuffer *buffer, int pad, GError **error) {
  if (!source->input.type.caps) {
    g_set_error_literal(error, TX_ERROR, TX_ERROR_FRAME,
                        "a buffer came without the caps of raw video: is a decoder missing?");
    return NULL;
  }
  const GstTexelView *view = gst_texel_input_accept(&source->input, holder, buffer, error)
                                 ? find_view(source, buffer, error)
                                 : NULL;
  if (!view)
    return NULL;
  GstTexelViewRequest request = gst_texel_live_view_request(&source->live);
  GstTexelPick *pick = g_new(GstTexelPick, 1);
  *pick = (GstTexelPick){
      .pad = pad,
      .pts = GST_BUFFER_PTS(buffer),
      .params = view->params,
      .input = {&pick->params, gst_texel_view_direction(&request), view->corrected.par_n,
                view->corrected.par_d},
      .color = {.in = gst_texel_color_space(&view->in.colorimetry),
                .stated_peak = request.stated_peak},
      .regions = g_array_new(FALSE, FALSE, sizeof(GstTexelRegion)),
  };
  return pick;
}

gboolean gst_texel_pick_open(GstTexelPick *pick, GstTexelSource *source,
                             GstTexelDeviceHolder *holder, TxStream *stream, GstBuffer *buffer,
                             GError **error) {
  if (pick->regions->len == 0)
    return TRUE;
  pick->is_open = gst_texel_input_read(&source->input, holder, stream, buffer, &pick->frame, error);
  gboolean ok = pick->is_open && gst_texel_input_unpack(&source->input, &pick->frame, FALSE, error);
  if (pick->is_open && !pick->frame.owns_buffer)
    pick->buffer = gst_buffer_ref(buffer);
  return ok;
}

gboolean gst_texel_pick_spare_source(GstTexelPick *pick, GstTexelSource *source, GError **error) {
  if (!pick->is_open || !gst_texel_buffer_may_be_scarce(pick->frame.buffer))
    return TRUE;
  pick->is_open = gst_texel_frame_repack(&pick->frame, &source->input.spares,
                                         gst_texel_input_frame_type(&source->input), error);
  gst_clear_buffer(&pick->buffer);
  return pick->is_open;
}

void gst_texel_pick_free(GstTexelPick *pick) {
  if (pick->is_open)
    gst_texel_frame_end(&pick->frame, NULL);
  gst_clear_buffer(&pick->buffer);
  g_array_unref(pick->regions);
  g_free(pick);
}
