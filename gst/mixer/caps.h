/* Chooses texelmixer's output. */
#pragma once

#include "gst/mixer/pad.h"

/* Fixed caps out of `offer`, as near as it allows to a size with room for every pad, the highest
 * frame rate, and the format and colours that most pixels have; with alpha if any pad has it.
 * Empty if the offer has no memory that the holder can use. The pads have caught up. */
GstCaps *gst_texel_mixer_choose_caps(GstPad *src, const GstCaps *offer, const GPtrArray *all,
                                     const GstTexelMixerSettings *settings,
                                     GstTexelDeviceHolder *holder);
