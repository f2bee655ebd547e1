#include "config.h"

#include "gst/elements/elements.h"

#define PACKAGE "texel"

static gboolean plugin_init(GstPlugin *plugin) {
  gboolean ok = TRUE;
  ok &= GST_ELEMENT_REGISTER(texelupload, plugin);
  ok &= GST_ELEMENT_REGISTER(texeldownload, plugin);
  ok &= GST_ELEMENT_REGISTER(texelbitrotate, plugin);
  ok &= GST_ELEMENT_REGISTER(texelbitunrotate, plugin);
  ok &= GST_ELEMENT_REGISTER(texelsample, plugin);
  ok &= GST_ELEMENT_REGISTER(texeldewarp, plugin);
  ok &= GST_ELEMENT_REGISTER(texelremap, plugin);
  ok &= GST_ELEMENT_REGISTER(texelmixer, plugin);
  ok &= GST_ELEMENT_REGISTER(texeldither, plugin);
  ok &= GST_ELEMENT_REGISTER(texeldebayer, plugin);
  ok &= GST_ELEMENT_REGISTER(texeldeinterlace, plugin);
  ok &= GST_ELEMENT_REGISTER(texeltensor, plugin);
  return ok;
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, texel,
                  "Sampling, warping and bit rotation on CUDA or the CPU", plugin_init, TX_VERSION,
                  "LGPL", PACKAGE, "Unknown package origin")
