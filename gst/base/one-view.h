/* From one open frame to another through one view, by the shortest way that their formats and
 * fields allow. */
#pragma once

#include "gst/base/input.h"
#include "gst/base/output.h"
#include "gst/view/live-view.h"

typedef struct GstTexelViewJob {
  GstTexelLiveView *live; /* updated for the input's accepted buffer */
  GstTexelInput *input;
  GstTexelFrame *source;
  GstTexelOutput *output;
  const GstTexelFrame *target;
  TxOutput *stores; /* prepared for the view's output; this binds them */
  gboolean by_field;
} GstTexelViewJob;

/* Fails, naming the remedy, unless the view can be applied to each field of interlaced frames. */
gboolean gst_texel_check_fields(const GstTexelView *view, GError **error);

/* Launches the work, and fills the output's spare rows. Both frames stay open. */
gboolean gst_texel_view_job_launch(const GstTexelViewJob *job, GError **error);
