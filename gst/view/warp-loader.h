/* From settings to the warp that they name, for any class with the lens or the map properties. */
#pragma once

#include "gst/view/settings.h"

/* For class_init, before any group of settings.h is added: makes the class's stores hold
 * GstTexelSettings, and load the TxWarpModel that those name, which is NULL if they name none. */
void gst_texel_class_use_view_settings(void *klass);
