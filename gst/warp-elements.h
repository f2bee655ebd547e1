/* texeldewarp and texelremap. */
#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE(texeldewarp);
GST_ELEMENT_REGISTER_DECLARE(texelremap);
