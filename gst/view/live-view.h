/* The view of one input while it runs. A sampling element, a pad or a converter embeds one.
 *
 * It follows its owner's settings, the stream's orientation tags and each buffer's metas, and makes
 * a new view only when one of them or the caps have changed. It posts the warnings, takes back a
 * new crop that would leave nothing, and keeps the latest view for other threads.
 *
 * For each buffer: latch, then settle the output's caps if that says so, then update. The functions
 * are for one thread at a time, except where they say otherwise. */
#pragma once

#include "gst/view/orientation-tag.h"
#include "gst/view/settings-store.h"
#include "gst/view/view.h"
#include "kernels/sample/plan/item.h"

/* The thread that runs it may read the fields. */
typedef struct GstTexelLiveView {
  GstObject *owner;
  GstTexelStore *store;
  gboolean has_matrix;   /* as a property, for which a buffer may bring its own */
  gboolean takes_fields; /* unless the owner sets this, an interlaced buffer is an error */

  /* What the next view is made from. */
  GstTexelSettings *settings; /* as large as the store's, so with any fields of the owner's own */
  TxWarpModel *warp;
  GstVideoInfo in, out; /* 0 wide until they are set */
  GstTexelBox box;      /* likewise */
  double stated_peak;
  TxRect crop_meta;
  GstTexelOrientation tags;
  GstVideoOrientationMethod orientation; /* what `tags` said when the settings were taken */
  GPtrArray *warnings;

  GMutex lock; /* held to write the next two, and by other threads to read them */
  gboolean has_view;
  GstTexelView view;
  gboolean view_is_current;
  guint64 n_views; /* changes whenever the view does */

  TxSampleItem item;
  TxOutput item_output; /* what it was prepared for, unbound */
  gboolean item_is_current;
} GstTexelLiveView;

/* For `constructed` and `finalize` of an owner whose class has called
 * gst_texel_class_use_view_settings(). It keeps no reference to the owner, who starts the store
 * before the first buffer. */
void gst_texel_live_view_init(GstTexelLiveView *live, GstObject *owner);
void gst_texel_live_view_clear(GstTexelLiveView *live);

/* Forgets the stream and its view. The store must be started anew before the next buffer. */
void gst_texel_live_view_stop(GstTexelLiveView *live);

/* For new caps. */
void gst_texel_live_view_set_input(GstTexelLiveView *live, const GstVideoInfo *in);
void gst_texel_live_view_set_peak(GstTexelLiveView *live, const GstCaps *in);
void gst_texel_live_view_set_output(GstTexelLiveView *live, const GstVideoInfo *out);

/* Fits the picture to a box of the output from now on. Cheap if that is as it was. */
void gst_texel_live_view_set_box(GstTexelLiveView *live, const GstTexelBox *box);

/* For every event of the input, before `sinkpad` has stored it. Takes the event, and gives the one
 * to pass on: an orientation tag that the view will apply says that the picture is upright. */
GstEvent *gst_texel_live_view_follow_event(GstTexelLiveView *live, GstPad *sinkpad,
                                           GstEvent *event);

/* Takes the latest settings, and gives the request for frames like `in`, which need not be the
 * input's caps yet. That is for choosing the output's caps. It points to `in` and into `live`. */
GstTexelViewRequest gst_texel_live_view_foresee(GstTexelLiveView *live, const GstVideoInfo *in);

/* First for every buffer: takes the latest settings and the buffer's crop meta. TRUE if the view
 * will change, so that the output may want another shape. */
gboolean gst_texel_live_view_latch(GstTexelLiveView *live, GstBuffer *buffer);

/* The request as it stands since then, without a matrix of the buffer's own. */
GstTexelViewRequest gst_texel_live_view_request(const GstTexelLiveView *live);

/* The view of that buffer, which holds a frame of this size; NULL on failure. It is valid until the
 * next call. */
const GstTexelView *gst_texel_live_view_update(GstTexelLiveView *live, GstBuffer *buffer, int width,
                                               int height, GError **error);

/* That view as an item whose corner lands at (x, y) of `output`, which has the format of the
 * output's caps and may be bound or not. The item is prepared anew only when one of these changes,
 * and is still to be bound. NULL on failure. */
TxSampleItem *gst_texel_live_view_item(GstTexelLiveView *live, const TxOutput *output, int x, int y,
                                       GError **error);

/* For any thread: a copy of the latest view, to be cleared. FALSE, leaving `copy` alone, before the
 * first frame. */
gboolean gst_texel_live_view_copy_latest(GstTexelLiveView *live, GstTexelView *copy);
