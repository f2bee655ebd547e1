/* The view: where each pixel of an output comes from in one input frame.
 *
 *   output --matrix--> window of the corrected picture --warp--> picture, within the input frame
 *
 * Without a warp the corrected picture is the picture. The functions here depend on their arguments
 * alone, and need no element, lock or bus. live-view.h runs them for a stream; points.h and metas.h
 * take things through a view. */
#pragma once

#include "gst/caps/sampler.h"
#include "gst/view/settings.h"

/* A part of the output that the picture is fitted to, in place of all of it. */
typedef struct GstTexelBox {
  TxShape shape;
  TxMatrix from_output; /* to the box, whose top-left corner is (0, 0) */
} GstTexelBox;

/* All that a view depends on, but for the output. All zero is the default from `warp` on. */
typedef struct GstTexelViewRequest {
  const GstTexelSettings *settings;
  const GstVideoInfo *in; /* by the caps */
  TxWarpModel *warp;

  /* What comes with the buffer. */
  int frame_width, frame_height; /* under a crop meta they may exceed those of the caps */
  TxRect crop_meta;
  const TxNumberList *matrix;            /* replaces the property; must have passed its check */
  GstVideoOrientationMethod orientation; /* by the stream's tags, for video-direction=auto */
  double stated_peak;                    /* by the caps, as in TxColorRequest */

  const GstTexelBox *box;
} GstTexelViewRequest;

/* It never changes once made, so any thread may read it. */
typedef struct GstTexelView {
  GstVideoInfo in, out;
  /* Those two, as in gst_texel_stored_frame_info(). */
  TxFrameInfo stored_in, stored_out;

  TxRect picture;      /* what the crop meta leaves of the input frame */
  TxResolvedWarp warp; /* to the picture, whose top-left corner is (0, 0) */
  TxShape corrected;   /* with `extend`, as far as the output reaches */
  TxRect window;       /* what the crop properties leave of the corrected picture */
  TxMatrix matrix;     /* from the output to the window, whose top-left corner is (0, 0) */
  TxColorPlan *color;  /* NULL for no stages */

  TxSampleParams params; /* all of that and the filter, for the sampler */

  bool crop_is_off; /* the crop properties would leave nothing, and are not applied */
  bool same_places; /* every pixel stays where it is */
  bool same_colors; /* format and colorimetry, and neither a LUT nor flattening */
} GstTexelView;

/* Makes a view, to be cleared. A failure leaves nothing to clear.
 *
 * `previous` is the stream's view before this one, or NULL. Its warp's work and its colour plan are
 * reused. A crop that leaves nothing fails a first view, but must not end a running stream: it is
 * then left out, with a warning unless `previous` had left it out too. Warnings are strings for the
 * user, and are added to `warnings`, which must free them. Allocates only for those and for a warp
 * or colours that have changed. */
gboolean gst_texel_view_init(GstTexelView *view, const GstTexelViewRequest *request,
                             const GstVideoInfo *out, const GstTexelView *previous,
                             GPtrArray *warnings, GError **error);

/* The copy is to be cleared too. Clearing an all-zero view does nothing. */
void gst_texel_view_copy(GstTexelView *copy, const GstTexelView *view);
void gst_texel_view_clear(GstTexelView *view);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstTexelView, gst_texel_view_clear)

static inline bool gst_texel_view_has_warp(const GstTexelView *view) {
  return view->warp.model != NULL;
}

/* Whether the output would equal the input. */
static inline bool gst_texel_view_is_identity(const GstTexelView *view) {
  return view->same_places && view->same_colors;
}

/* For choosing caps. These two never fail, and ignore the request's matrix and frame size. */

/* The shape that the output should have where downstream leaves it open. */
GstTexelWish gst_texel_view_wish(const GstTexelViewRequest *request);

/* Whether an output of this shape still has the input's multiview-mode. */
gboolean gst_texel_view_keeps_multiview(const GstTexelViewRequest *request, TxShape output);

/* video-direction, with `auto` settled. */
TxDirection gst_texel_view_direction(const GstTexelViewRequest *request);

/* The corrected picture's shape, which the crop properties apply to. */
TxShape gst_texel_view_corrected_shape(const GstTexelViewRequest *request);
