#include "gst/base/one-view.h"

#include "kernels/recode/recode.h"
#include "kernels/sample/math/position.h"
#include "kernels/sample/plan/field.h"
#include "kernels/sample/plan/output.h"

gboolean gst_texel_check_fields(const GstTexelView *view, GError **error) {
  if (view->in.finfo->h_sub[1] > 1 || view->out.finfo->h_sub[1] > 1)
    return TX_FAIL(error, TX_ERROR_FRAME,
                   "Interlaced frames cannot be sampled from or to 4:1:0; choose another format, "
                   "or put texeldeinterlace before this element");
  return tx_keeps_fields(&view->params) ||
         TX_FAIL(error, TX_ERROR_FRAME,
                 "Interlaced frames can be converted, resized, flipped horizontally and cropped by "
                 "an even number of rows; for anything else put texeldeinterlace before this "
                 "element");
}

/* Whether the view only moves codes to other fields, and chroma as the recode kernel would. */
static gboolean only_recodes(const GstTexelViewJob *job) {
  const GstTexelView *view = &job->live->view;
  const TxSampleParams *params = &view->params;
  if (!(job->input->type.needs_stand_in || job->output->type.needs_stand_in) ||
      !view->same_places || view->color || params->alpha_mode != TX_ALPHA_INDEPENDENT)
    return FALSE;
  const TxFrameInfo *in = &view->stored_in, *out = &view->stored_out;
  if (!tx_can_recode(in, out))
    return FALSE;
  if (!tx_recode_moves_chroma(in, out))
    return TRUE;
  return params->filter <= TX_FILTER_LINEAR && !params->antialias &&
         tx_mode_reads_edge(params->address_x) && tx_mode_reads_edge(params->address_y) &&
         !(job->by_field && (in->format.sub_y || out->format.sub_y));
}

static gboolean launch_item(const GstTexelViewJob *job, const TxSampleItem *item, GError **error) {
  return gst_texel_holder_launch_items(job->source->holder, job->source->stream, job->stores, item,
                                       1, error);
}

static gboolean sample_frame(const GstTexelViewJob *job, const TxPlane *out, GError **error) {
  tx_output_bind(job->stores, out);
  TxSampleItem *item = gst_texel_live_view_item(job->live, job->stores, 0, 0, error);
  return item &&
         gst_texel_input_bind_item(job->input, job->source, &job->live->view, item, error) &&
         launch_item(job, item, error);
}

static gboolean sample_field(const GstTexelViewJob *job, const TxPlane *out, TxField field,
                             GError **error) {
  TxSampleParams params = job->live->view.params;
  params.field = field;
  TxSampleItem item;
  if (!tx_item_prepare(&item, job->stores, &params, error) ||
      !gst_texel_input_bind_item(job->input, job->source, &job->live->view, &item, error))
    return FALSE;
  TxPlane rows[TX_MAX_PLANES];
  tx_field_planes(job->source->planes, field, rows);
  tx_item_bind(&item, rows);
  tx_field_planes(out, field, rows);
  tx_output_bind(job->stores, rows);
  return launch_item(job, &item, error);
}

static gboolean write_frame(const GstTexelViewJob *job, GError **error) {
  const GstTexelView *view = &job->live->view;
  gboolean nearest = view->params.filter == TX_FILTER_NEAREST;
  if (only_recodes(job))
    return gst_texel_frame_recode(job->source, gst_texel_input_frame_type(job->input), job->target,
                                  &job->output->type, nearest, error);
  GstTexelDestination destination;
  if (!gst_texel_destination_begin(&destination, &job->output->stand_ins, job->target,
                                   &job->output->type, error))
    return FALSE;
  gboolean ok = job->by_field && tx_samples_by_field(&view->params)
                    ? sample_field(job, destination.planes, TX_TOP_FIELD, error) &&
                          sample_field(job, destination.planes, TX_BOTTOM_FIELD, error)
                    : sample_frame(job, destination.planes, error);
  return gst_texel_destination_end(&destination, nearest, ok, error);
}

/* With the bottom field's last row of chroma. */
static gboolean fill_spare_rows(const GstTexelViewJob *job, GError **error) {
  const GstTexelFrame *target = job->target;
  const TxFrameLayout *layout = &job->output->type.layout;
  for (int p = 0; !job->output->type.needs_host && p < layout->n_planes; p++) {
    TxPlane plane = target->planes[p];
    int spare = layout->planes[p].height;
    if (plane.height == spare)
      continue;
    TxCopy copy = {.to = tx_plane_row(plane, spare),
                   .from = tx_plane_row(plane, MAX(spare - 2, 0)),
                   .row_bytes = layout->planes[p].row_bytes,
                   .rows = 1};
    if (!tx_device_copy(target->holder->device, target->stream, TX_COPY_ON_DEVICE, &copy, error))
      return FALSE;
  }
  return TRUE;
}

gboolean gst_texel_view_job_launch(const GstTexelViewJob *job, GError **error) {
  return write_frame(job, error) && fill_spare_rows(job, error);
}
