#include "gst/base/element.h"

GstStateChangeReturn gst_texel_element_change_state(GstElement *element, GstStateChange change,
                                                    GstElementClass *parent,
                                                    GstTexelDeviceHolder *holder,
                                                    gboolean (*start)(GstElement *element),
                                                    void (*stop)(GstElement *element)) {
  gboolean starts = change == GST_STATE_CHANGE_READY_TO_PAUSED;
  gboolean stops = change == GST_STATE_CHANGE_PAUSED_TO_READY;
  if (starts && !start(element))
    return GST_STATE_CHANGE_FAILURE;
  if (stops)
    gst_texel_holder_interrupt(holder, TRUE);
  GstStateChangeReturn result = parent->change_state(element, change);
  if (stops || (starts && result == GST_STATE_CHANGE_FAILURE))
    stop(element);
  return result;
}

void gst_texel_query_add_latency(GstQuery *query, GstClockTime ours) {
  gboolean live;
  GstClockTime min, max;
  gst_query_parse_latency(query, &live, &min, &max);
  gst_query_set_latency(query, live, min + ours, GST_CLOCK_TIME_IS_VALID(max) ? max + ours : max);
}
