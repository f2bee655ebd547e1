/* texeldither: reduces gray or RGB to a few levels, for a printer or e-paper.
 *
 *   gst-launch-1.0 videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8 \
 *     ! texeldither gamma=1.8 ! texelbitrotate head-length=24 threshold=128 invert=true \
 *     ! filesink location=columns.bin
 */
#include "kernels/dither/dither.h"
#include "gst/base/filter.h"
#include "gst/caps/video-format.h"
#include "gst/elements/elements.h"

#define FORMATS                                                                                    \
  "{ GRAY8, RGB, BGR, RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGBP, BGRP, GBR, GBRA }"

G_DECLARE_FINAL_TYPE(GstTexelDither, gst_texel_dither, GST, TEXEL_DITHER, GstTexelFilter)

struct _GstTexelDither {
  GstTexelFilter parent;
  GstTexelStore *store;
  TxDitherSettings settings;
  TxFrameInfo frame;
  TxDitherer *ditherer;
};

G_DEFINE_TYPE(GstTexelDither, gst_texel_dither, GST_TYPE_TEXEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE(texeldither, "texeldither", GST_RANK_NONE, gst_texel_dither_get_type())

static const GEnumValue methods[] = {
    {TX_DITHER_BLUE_NOISE, "Ordered, by a 64x64 void-and-cluster matrix", "blue-noise"},
    {TX_DITHER_BAYER, "Ordered, by the 8x8 Bayer matrix", "bayer"},
    {TX_DITHER_FLOYD_STEINBERG, "Error diffusion to four neighbours", "floyd-steinberg"},
    {TX_DITHER_ATKINSON, "Diffusion of three quarters of the error to six neighbours", "atkinson"},
    {0},
};

static const char *complain_of_bits(const void *field) {
  int bits = *(const int *)field;
  return bits < 1 || bits > TX_DITHER_MAX_BITS ? "it must be 1 to " G_STRINGIFY(TX_DITHER_MAX_BITS)
                                               : NULL;
}

#define FIELD(name) offsetof(TxDitherSettings, name), GST_TEXEL_PROPERTY_CONTROLLABLE

static const GstTexelProperty properties[] = {
    {"method", "Method", "How pixels are chosen for the level above or below", G_TYPE_ENUM,
     FIELD(method), .enum_name = "GstTexelDitherMethod", .enum_values = methods},
    {"bits", "Bits", "1 to 7: each channel keeps 2^bits levels, from 0 to 255", G_TYPE_INT,
     FIELD(bits), .initial = 1, .complain = complain_of_bits},
    {"gamma", "Gamma", "Values are first raised to this power; above 1 darkens", G_TYPE_DOUBLE,
     FIELD(gamma), .initial = 1, .complain = gst_texel_complain_unless_positive},
    {0},
};

static gboolean start(GstTexelFilter *filter, GError **error) {
  GST_TEXEL_DITHER(filter)->store = gst_texel_object_store(filter);
  return TRUE;
}

static void stop(GstTexelFilter *filter) {
  g_clear_pointer(&GST_TEXEL_DITHER(filter)->ditherer, tx_ditherer_free);
}

static gboolean set_caps(GstTexelFilter *filter, GstCaps *in, GstCaps *out, GError **error) {
  GstVideoInfo video;
  if (!gst_texel_video_info_from_caps(&video, in))
    return TX_FAIL(error, TX_ERROR_FRAME, "The caps do not describe raw video");
  GST_TEXEL_DITHER(filter)->frame = gst_texel_frame_info(&video);
  return TRUE;
}

static void latch(GstTexelFilter *filter, GstBuffer *in) {
  GstTexelDither *self = GST_TEXEL_DITHER(filter);
  gst_texel_store_peek(self->store, &self->settings);
}

static gboolean process(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error) {
  GstTexelDither *self = GST_TEXEL_DITHER(filter);
  TxDevice *device = frames->source->holder->device;
  TxStream *stream = frames->source->stream;
  if (!self->ditherer || tx_ditherer_device(self->ditherer) != device) {
    tx_ditherer_free(self->ditherer);
    self->ditherer = tx_ditherer_new(device);
  }
  TxDitherJob job;
  tx_dither_prepare(&job, &self->frame, frames->in, frames->out);
  if (!tx_ditherer_begin(self->ditherer, stream, &self->settings, &job, error))
    return FALSE;
  gboolean ok = gst_texel_filter_launch(frames, &tx_dither_kernel, &job, error);
  return tx_ditherer_end(self->ditherer, stream, ok ? error : NULL) && ok;
}

static void gst_texel_dither_class_init(GstTexelDitherClass *klass) {
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Dither", "Filter/Effect/Video",
                                        "Reduces gray or RGB to a few levels, as a halftone",
                                        "The texel authors");

  GstTexelFilterClass *filter = GST_TEXEL_FILTER_CLASS(klass);
  GstCaps *caps = gst_caps_from_string(GST_VIDEO_CAPS_MAKE(FORMATS));
  gst_texel_filter_class_add_pads(filter, caps, gst_caps_copy(caps));
  gst_texel_class_store(klass)->settings_size = sizeof(TxDitherSettings);
  gst_texel_class_add_properties(klass, properties);
  GST_BASE_TRANSFORM_CLASS(klass)->transform_meta = gst_texel_filter_keep_places;
  filter->start = start;
  filter->stop = stop;
  filter->set_caps = set_caps;
  filter->latch = latch;
  filter->process = process;
}

static void gst_texel_dither_init(GstTexelDither *self) {}
