/* Makes metadata follow the picture, and navigation events go back through it. */
#pragma once

#include "gst/sampler.h"

/* One frame's passage through a sampler. */
typedef struct GstTexelPassage {
  GstVideoInfo in, out; /* from the caps */
  GstTexelView view;
  gboolean same_colors; /* format and colorimetry */
  gboolean same_places; /* every pixel stays where it is */
} GstTexelPassage;

/* As GstBaseTransform's transform_meta: TRUE if the meta is right as it stands. Otherwise it has
 * been added to `out` in its new place, or is to be dropped. */
gboolean gst_texel_sampler_carry_meta(GstTexelSampler *sampler, const GstTexelPassage *passage,
                                      GstBuffer *out, GstMeta *meta, GstBuffer *in);

/* Takes a navigation event and gives it in the input's coordinates; NULL if its point has no
 * source. */
GstEvent *gst_texel_sampler_carry_navigation(GstTexelSampler *sampler,
                                             const GstTexelPassage *passage, GstEvent *event);
