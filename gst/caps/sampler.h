/* What a sampling element can make of its input, and what it chooses when the choice is its own. */
#pragma once

#include <gst/video/video.h>

#include "kernels/geometry/geometry.h"

/* The caps of the pad of `direction`, with everything left open that sampling can change. */
GstCaps *gst_texel_sampler_caps_open(GstCaps *caps, GstPadDirection direction);

/* The one structure of `offer` that loses least of `in`, with that format. */
GstCaps *gst_texel_sampler_caps_choose_format(const GstVideoInfo *in, GstCaps *offer);

/* The output's shape where downstream leaves it open. */
typedef struct GstTexelWish {
  TxShape natural;
  gboolean stretch; /* the pixel aspect ratio may make up for a size of another aspect */
} GstTexelWish;

/* The shape that such a choice allows nearest to a wish. */
TxShape gst_texel_sampler_caps_nearest_shape(GstCaps *choice, GstTexelWish wish);

/* The choice with that shape, and colours as near to those of `in` as it allows. Fields that
 * sampling knows nothing of may still be open. */
GstCaps *gst_texel_sampler_caps_fixate(const GstVideoInfo *in, GstCaps *choice, GstTexelWish wish);

/* With a NULL `buffer` it judges the caps alone, and a mixed stream then counts as progressive. */
gboolean gst_texel_is_interlaced(const GstVideoInfo *video, GstBuffer *buffer);

/* Fails, naming the remedy, for what gst_texel_is_interlaced() finds interlaced. */
gboolean gst_texel_check_progressive(const GstVideoInfo *video, GstBuffer *buffer, GError **error);

/* Fails for caps under which a frame's fields do not lie row by row in one buffer. */
gboolean gst_texel_check_whole_frames(const GstVideoInfo *video, GError **error);
