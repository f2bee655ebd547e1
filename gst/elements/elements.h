/* Every element, for the plugin to register. */
#pragma once

#include <gst/gst.h>

GST_ELEMENT_REGISTER_DECLARE(texelbitrotate);
GST_ELEMENT_REGISTER_DECLARE(texelbitunrotate);
GST_ELEMENT_REGISTER_DECLARE(texeldebayer);
GST_ELEMENT_REGISTER_DECLARE(texeldeinterlace);
GST_ELEMENT_REGISTER_DECLARE(texeldewarp);
GST_ELEMENT_REGISTER_DECLARE(texeldither);
GST_ELEMENT_REGISTER_DECLARE(texeldownload);
GST_ELEMENT_REGISTER_DECLARE(texelmixer);
GST_ELEMENT_REGISTER_DECLARE(texelremap);
GST_ELEMENT_REGISTER_DECLARE(texelsample);
GST_ELEMENT_REGISTER_DECLARE(texeltensor);
GST_ELEMENT_REGISTER_DECLARE(texelupload);
