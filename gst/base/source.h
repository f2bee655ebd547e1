/* One of several streams that are sampled into one output: its input and its view. A pad of any
 * aggregator embeds one, whatever its base class, and leaves its caps and queries to it.
 *
 * The functions are for the thread that works with the holder, unless they say otherwise. */
#pragma once

#include "gst/base/input.h"
#include "gst/view/live-view.h"

/* Others may read the fields, and use the first two. */
typedef struct GstTexelSource {
  GstTexelInput input;
  GstTexelLiveView live;
  gboolean started;
  char *stream_id;
} GstTexelSource;

/* On the terms of gst_texel_live_view_init(). */
void gst_texel_source_init(GstTexelSource *source, GstObject *owner);
void gst_texel_source_clear(GstTexelSource *source);

/* Checks the owner's properties and reads their files, unless that is done. */
gboolean gst_texel_source_start(GstTexelSource *source, GError **error);

/* Forgets the stream, and releases all that is on the device. */
void gst_texel_source_stop(GstTexelSource *source);

/* What a source takes, for a pad's template. For any thread. */
GstCaps *gst_texel_source_caps(void);

/* Whether the next function would take these caps. For any thread. */
gboolean gst_texel_source_check_caps(GstCaps *caps, GError **error);

/* Starts the source too, since a pad may come while its element runs. A failure leaves it without
 * caps. */
gboolean gst_texel_source_set_caps(GstTexelSource *source, GstCaps *caps, GError **error);

/* For each sticky event when its turn comes, which in an aggregator is after its pad has stored it.
 */
void gst_texel_source_follow_event(GstTexelSource *source, GstEvent *event);

/* Answers a pad's queries for the device, and for caps by its template. FALSE leaves the query to
 * the element. For any thread. */
gboolean gst_texel_source_answer(GstTexelDeviceHolder *holder, GstPad *pad, GstQuery *query);
