#include "gst/base/aggregator.h"

void gst_texel_aggregator_add_pads(GstElementClass *klass, GType sink_type, GstCaps *src_caps) {
  g_autoptr(GstCaps) sink = gst_texel_source_caps();
  g_autoptr(GstCaps) src = src_caps;
  gst_element_class_add_pad_template(
      klass,
      gst_pad_template_new_with_gtype("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST, sink, sink_type));
  gst_element_class_add_pad_template(
      klass, gst_pad_template_new_with_gtype("src", GST_PAD_SRC, GST_PAD_ALWAYS, src,
                                             GST_TYPE_AGGREGATOR_PAD));
}
