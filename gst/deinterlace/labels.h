/* The flags, times and metas of a frame that is made of a field. */
#pragma once

#include "gst/deinterlace/field-queue.h"

/* `out` has those of the turn's interlaced buffer, and gets a progressive frame's. `doubles`: every
 * field becomes a frame. */
void gst_texel_label_turn(GstBuffer *out, const GstTexelFieldTurn *turn, gboolean doubles);
