/* video/x-bayer: a sensor's frame, with formats such as "rggb" and "rggb12le". */
#pragma once

#include <gst/gst.h>

#include "common/layout.h"
#include "kernels/bayer/mosaic.h"

#define GST_TEXEL_BAYER_MEDIA_TYPE "video/x-bayer"

/* Every format, at any size. */
GstCaps *gst_texel_bayer_caps(void);

/* Whether the first structure has that media type. */
gboolean gst_texel_caps_is_bayer(const GstCaps *caps);

/* FALSE unless `format`, which may be NULL, names a mosaic. */
gboolean gst_texel_mosaic_from_format(TxMosaic *mosaic, const char *format);

/* For fixed caps: one plane, whose rows are padded to a multiple of 4 samples, as those of
 * GStreamer's own elements are. Fails with TX_ERROR_FRAME, naming the cause. */
gboolean gst_texel_bayer_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps,
                                          GError **error);
