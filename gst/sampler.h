/* The base of the sampling elements: the sampler and geometry properties, caps, metas and the job.
 *
 *   output --view.matrix--> view.window of the corrected picture --warp--> view.input of the frame
 *
 * Without hooks there is no warp, and the corrected picture is the input. A subclass that overrides
 * GstTexelFilterClass's `start`, `stop` or `set_caps` chains up. */
#pragma once

#include "gst/filter.h"
#include "kernels/geometry/geometry.h"
#include "kernels/sample/sample.h"

#define GST_TYPE_TEXEL_SAMPLER (gst_texel_sampler_get_type())
G_DECLARE_DERIVABLE_TYPE(GstTexelSampler, gst_texel_sampler, GST, TEXEL_SAMPLER, GstTexelFilter)

typedef struct GstTexelView {
  TxRect input;    /* what GstVideoCropMeta leaves of the input frame */
  TxShape picture; /* the corrected one */
  TxRect window;   /* what the crop properties leave of the corrected picture */
  TxMatrix matrix; /* from the output to the window, whose top-left corner is (0, 0) */
  TxWarp warp;     /* what `add_warp` has chosen */
} GstTexelView;

/* Marks the properties that `load` reads. */
#define GST_TEXEL_PARAM_LOADS ((GParamFlags)GST_PARAM_USER_SHIFT)

/* All optional. A warp needs `add_warp`, `warp_point` and `unwarp_box`. */
struct _GstTexelSamplerClass {
  GstTexelFilterClass parent_class;

  /* Reads files and stores the result, under the object lock, for `latch`. Runs when starting,
   * where a failure is an error, and later on the thread that has set such a property, where it is
   * a warning. One call at a time. */
  gboolean (*load)(GstTexelSampler *sampler, GError **error);

  /* Copies the subclass's properties to where the hooks below read them. Runs on the streaming
   * thread with the object lock held, before the first frame and after every change. */
  void (*latch)(GstTexelSampler *sampler);

  /* The corrected picture for an input of this shape. On the streaming thread. */
  TxShape (*corrected_shape)(GstTexelSampler *sampler, TxShape input);

  /* TRUE if that shape is only a default, and the picture can be made to measure for the output. */
  gboolean (*has_free_shape)(GstTexelSampler *sampler);

  /* Sets `warp`, from view->picture to view->input, which has the shape `input`.
   * Runs only when a setting, the caps or a buffer's geometry have changed. */
  gboolean (*add_warp)(GstTexelSampler *sampler, const GstTexelView *view, TxShape input,
                       TxWarp *warp, GError **error);

  /* For every frame, just before the launch: the place for gst_texel_filter_use_table(). */
  gboolean (*bind_warp)(GstTexelSampler *sampler, TxSampleJob *job, GError **error);

  /* From the corrected picture to view->input, whose top-left corner is (0, 0). FALSE if the point
   * has no source. From any thread, with the object lock held. */
  gboolean (*warp_point)(GstTexelSampler *sampler, const GstTexelView *view, TxPoint *point);

  /* The other way, for a box: the bounding box of where it shows. FALSE drops the region. */
  gboolean (*unwarp_box)(GstTexelSampler *sampler, const GstTexelView *view, TxBox *box);
};

/* A subclass's set_property calls this with the object lock held. All that one g_object_set()
 * changes reaches the same frame. */
void gst_texel_sampler_note_change(GstTexelSampler *sampler);

/* The latest frame's view, while the object lock is held. NULL before the first frame. */
const GstTexelView *gst_texel_sampler_peek_view(GstTexelSampler *sampler);
