/* video/x-texel-bits: every field of the raw video's caps, and the settings that packed it. A
 * setting that is left out has its default. docs/bits.md lists the fields. */
#pragma once

#include <gst/gst.h>

#include "common/layout.h"
#include "kernels/bits/format.h"

#define GST_TEXEL_BITS_MEDIA_TYPE "video/x-texel-bits"

/* The default of the property and of the field. */
#define GST_TEXEL_BITS_HEAD_LENGTH 128

/* The nicks serve in the caps too. */
extern const GEnumValue gst_texel_bits_layouts[], gst_texel_bit_orders[];

/* Raw video of every format whose rows are whole pixels, and Bayer frames, of any size. */
GstCaps *gst_texel_bits_raw_caps(void);

/* Both work on caps that are not fixed too. NULL settings are left open. Here Bayer frames count as
 * raw. */
GstCaps *gst_texel_bits_caps_from_raw(const GstCaps *raw, const TxBitsSettings *settings);
GstCaps *gst_texel_bits_caps_to_raw(const GstCaps *bits);

/* For fixed caps. Both name the field that is wrong or missing. The layout is one linear run. */
gboolean gst_texel_bits_format_from_caps(TxBitsFormat *format, const GstCaps *caps, GError **error);
gboolean gst_texel_bits_layout_from_caps(TxFrameLayout *layout, const GstCaps *caps,
                                         GError **error);
