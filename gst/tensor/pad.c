#include "gst/tensor/pad.h"

#include "gst/base/child-pads.h"
#include "gst/view/object-settings.h"
#include "gst/view/warp-loader.h"

G_DEFINE_TYPE(GstTexelTensorPad, gst_texel_tensor_pad, GST_TYPE_AGGREGATOR_PAD)

static void constructed(GObject *object) {
  GstTexelTensorPad *self = GST_TEXEL_TENSOR_PAD(object);
  G_OBJECT_CLASS(gst_texel_tensor_pad_parent_class)->constructed(object);
  self->number = (int)gst_texel_child_pad_number(GST_PAD(self));
  gst_texel_source_init(&self->source, GST_OBJECT(self));
}

static void finalize(GObject *object) {
  gst_texel_source_clear(&GST_TEXEL_TENSOR_PAD(object)->source);
  G_OBJECT_CLASS(gst_texel_tensor_pad_parent_class)->finalize(object);
}

static void gst_texel_tensor_pad_class_init(GstTexelTensorPadClass *klass) {
  G_OBJECT_CLASS(klass)->constructed = constructed;
  G_OBJECT_CLASS(klass)->finalize = finalize;
  g_type_ensure(GST_TYPE_VIDEO_ORIENTATION_METHOD);
  gst_texel_class_use_view_settings(klass);
  gst_texel_class_add_properties(klass, gst_texel_crop_properties);
  gst_texel_class_add_properties(klass, gst_texel_pad_direction_properties);
  gst_texel_class_add_properties(klass, gst_texel_lens_properties);
}

static void gst_texel_tensor_pad_init(GstTexelTensorPad *self) {
  self->reached = GST_CLOCK_TIME_NONE;
}
