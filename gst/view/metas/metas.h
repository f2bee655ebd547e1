/* Makes a buffer's metas follow the picture through a view. */
#pragma once

#include "gst/view/view.h"

/* As GstBaseTransform's transform_meta: TRUE if the meta is right as it stands, and is for the
 * caller to copy. Otherwise it has been added to `out` in its new place, or is to be dropped. */
gboolean gst_texel_view_carry_meta(const GstTexelView *view, GstBuffer *out, GstMeta *meta,
                                   GstBuffer *in);

/* Adds a region of interest to `out` in its new place, if any of it shows. */
void gst_texel_view_carry_region(const GstTexelView *view, GstBuffer *out,
                                 const GstVideoRegionOfInterestMeta *region);

TxRect gst_texel_region_meta_rect(const GstVideoRegionOfInterestMeta *region);
