/* What the elements with a source on each of their pads have in common, whichever of GStreamer's
 * aggregators they derive from. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "gst/base/source.h"

/* For class_init. Takes `src_caps`. */
void gst_texel_aggregator_add_pads(GstElementClass *klass, GType sink_type, GstCaps *src_caps);

/* For change_state(), in which it chains up to `parent`. `start` opens the holder, and `stop`
 * follows a success, once no thread works with it. */
GstStateChangeReturn gst_texel_aggregator_change_state(GstElement *element, GstStateChange change,
                                                       GstAggregatorClass *parent,
                                                       GstTexelDeviceHolder *holder,
                                                       gboolean (*start)(GstElement *element),
                                                       void (*stop)(GstElement *element));
