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

/* GstAggregator's own `stop` is too early: a late flush may have started its thread again. */
GstStateChangeReturn gst_texel_aggregator_change_state(GstElement *element, GstStateChange change,
                                                       GstAggregatorClass *parent,
                                                       GstTexelDeviceHolder *holder,
                                                       gboolean (*start)(GstElement *element),
                                                       void (*stop)(GstElement *element)) {
  gboolean starts = change == GST_STATE_CHANGE_READY_TO_PAUSED;
  gboolean stops = change == GST_STATE_CHANGE_PAUSED_TO_READY;
  if (starts && !start(element))
    return GST_STATE_CHANGE_FAILURE;
  if (stops)
    gst_texel_holder_interrupt(holder, TRUE);
  GstStateChangeReturn result = GST_ELEMENT_CLASS(parent)->change_state(element, change);
  if (stops || (starts && result == GST_STATE_CHANGE_FAILURE))
    stop(element);
  return result;
}
