/* What the elements with a source on each of their pads have in common, whichever of GStreamer's
 * aggregators they derive from. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "gst/base/source.h"

/* For class_init. Takes `src_caps`. */
void gst_texel_aggregator_add_pads(GstElementClass *klass, GType sink_type, GstCaps *src_caps);
