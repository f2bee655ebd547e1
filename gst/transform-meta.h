/* GstTexelTransformMeta: a custom meta whose field `matrix` stands in for the property of that name
 * for one buffer. */
#pragma once

#include <gst/gst.h>

#include "kernels/geometry/number-list.h"

/* Registers it on the first call. */
const GstMetaInfo *gst_texel_transform_meta_get_info(void);

/* Takes a string like the property's, or an array or list of numbers, flat or in rows. Fails,
 * naming the meta, unless that is a usable matrix. */
gboolean gst_texel_transform_meta_read(GstCustomMeta *meta, TxNumberList *matrix, GError **error);
