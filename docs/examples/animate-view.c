/* Sweeps a magnified view across the colour bars, and reads the frames from an appsink.
 *
 *   cc animate-view.c -o animate-view \
 *     $(pkg-config --cflags --libs gstreamer-texel-1.0 gstreamer-app-1.0 gstreamer-controller-1.0)
 */
#include <gst/app/gstappsink.h>
#include <gst/controller/controller.h>
#include <gst/texel/texel.h>

#define PIPELINE                                                                                   \
  "videotestsrc num-buffers=7 ! video/x-raw,format=RGBx,width=700,height=400,framerate=1/1 "       \
  "! texelsample name=view zoom=4 ! video/x-raw,format=RGB ! appsink name=sink sync=false"

static void animate(GstElement *view, const char *property, double from, double to,
                    GstClockTime duration) {
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, from);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), duration, to);
  gst_object_add_control_binding(GST_OBJECT(view), gst_direct_control_binding_new_absolute(
                                                       GST_OBJECT(view), property, source));
}

/* With no queue after it, the element's latest frame is the one that arrives here. */
static GstFlowReturn on_sample(GstAppSink *sink, gpointer view) {
  g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
  GstVideoInfo info;
  GstVideoFrame frame;
  /* A frame on the GPU is downloaded when it is mapped. */
  if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)) ||
      !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(sample), GST_MAP_READ))
    return GST_FLOW_ERROR;

  int column = info.width / 2, row = info.height / 2;
  const guint8 *rgb = (guint8 *)frame.data[0] + row * frame.info.stride[0] + column * 3;
  double x = column, y = row;
  if (gst_texel_map_to_input(view, &x, &y))
    g_print("the centre shows %.0f,%.0f: #%02x%02x%02x\n", x, y, rgb[0], rgb[1], rgb[2]);
  gst_video_frame_unmap(&frame);
  return GST_FLOW_OK;
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(PIPELINE, &error);
  if (!error) {
    g_autoptr(GstElement) view = gst_bin_get_by_name(GST_BIN(pipeline), "view");
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    animate(view, "pan-x", 1200, -1200, 6 * GST_SECOND);
    GstAppSinkCallbacks callbacks = {.new_sample = on_sample};
    gst_app_sink_set_callbacks(GST_APP_SINK(sink), &callbacks, view, NULL);

    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GstMessage) end =
        gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
      gst_message_parse_error(end, &error, NULL);
    gst_element_set_state(pipeline, GST_STATE_NULL);
  }
  if (error)
    g_printerr("%s\n", error->message);
  return error != NULL;
}
