/* What transforms and aggregators do alike. */
#pragma once

#include "gst/base/device-holder.h"

/* For change_state(), in which it chains up to `parent`. `start` opens the holder, and `stop`
 * follows a success, once no thread works with it.
 *
 * The base classes' own hooks do not serve. GstBaseTransform's `start` comes when its sink pad
 * already lets buffers in, and after GstAggregator's `stop` a late flush may start its thread
 * again. */
GstStateChangeReturn gst_texel_element_change_state(GstElement *element, GstStateChange change,
                                                    GstElementClass *parent,
                                                    GstTexelDeviceHolder *holder,
                                                    gboolean (*start)(GstElement *element),
                                                    void (*stop)(GstElement *element));

/* Adds to both bounds of an answered latency query. */
void gst_texel_query_add_latency(GstQuery *query, GstClockTime ours);
