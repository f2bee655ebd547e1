#include "tests/support/gst/sampling.h"

#include <gst/controller/controller.h>
#include <string.h>

#include "tests/support/formats.h"

static char *input_caps(const char *fields) {
  return g_strconcat("video/x-raw,framerate=25/1,", fields, NULL);
}

static char *output_caps(const char *fields) {
  return g_strconcat("video/x-raw", *fields ? "," : "", fields, NULL);
}

void tx_sampling_set_input(TxSampling *sampling, const char *caps) {
  g_autofree char *text = input_caps(caps);
  gst_harness_set_src_caps_str(sampling->harness, text);
}

void tx_sampling_set_output(TxSampling *sampling, const char *caps) {
  g_autofree char *text = output_caps(caps);
  gst_harness_set_sink_caps_str(sampling->harness, text);
}

TxSampling *tx_sampling_new(const char *element, const char *in_caps, const char *out_caps) {
  g_autofree char *in = input_caps(in_caps), *out = output_caps(out_caps);
  TxSampling *sampling = g_new0(TxSampling, 1);
  sampling->harness = tx_test_harness_new(element, in, out);
  sampling->element = GST_BIN_CHILDREN(sampling->harness->element)->data;
  return sampling;
}

void tx_sampling_free(TxSampling *sampling) {
  g_autoptr(GstBus) bus = gst_element_get_bus(sampling->harness->element);
  for (GstMessage *next;
       (next = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));) {
    g_autoptr(GstMessage) message = next;
    g_autofree char *text = gst_structure_to_string(gst_message_get_structure(message));
    if (!strstr(text, "gst_base_transform_reconfigure")) /* its echo of our error about caps */
      g_error("unexpected: %s", text);
  }
  gst_harness_teardown(sampling->harness);
  g_free(sampling);
}

static GstVideoInfo video_on(GstPad *pad) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  GstVideoInfo video;
  g_assert_true(gst_video_info_from_caps(&video, caps));
  return video;
}

GstBuffer *tx_sampling_noise(TxSampling *sampling) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(sampling->harness->srcpad);
  g_autofree char *text = gst_caps_to_string(caps);
  GstBuffer *buffer = tx_test_frame_new_noise(text, 1);
  GST_BUFFER_PTS(buffer) = 0;
  return buffer;
}

void tx_sampling_add_crop_meta(GstBuffer *buffer, TxRect rect) {
  GstVideoCropMeta *meta = gst_buffer_add_video_crop_meta(buffer);
  meta->x = rect.x;
  meta->y = rect.y;
  meta->width = rect.width;
  meta->height = rect.height;
}

GstBuffer *tx_sampling_pass(TxSampling *sampling, GstBuffer *in) {
  return tx_test_harness_convert(sampling->harness, gst_buffer_ref(in));
}

TxFrameInfo tx_sampling_map_frame(GstVideoFrame *frame, GstVideoInfo video, GstBuffer *buffer,
                                  TxUnpacked *unpacked, TxPlane *planes) {
  g_assert_true(gst_video_frame_map(frame, &video, buffer, GST_MAP_READ));
  for (guint p = 0; p < GST_VIDEO_FRAME_N_PLANES(frame); p++)
    planes[p] = (TxPlane){.data = frame->data[p], .pitch = frame->info.stride[p]};
  const TxFormat *format = tx_test_find_format(video.finfo->name);
  if (!format) {
    *unpacked = tx_test_unpack(frame);
    format = &unpacked->format;
    memcpy(planes, unpacked->planes, sizeof unpacked->planes);
  }
  TxFrameInfo info = {*format, {.kr = 0.2126, .kb = 0.0722}, frame->info.width, frame->info.height};
  gst_video_color_matrix_get_Kr_Kb(video.colorimetry.matrix, &info.color.kr, &info.color.kb);
  info.color.full_range = video.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255;
  info.color.cosited_x = video.chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;
  info.color.cosited_y = video.chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;
  return info;
}

void tx_sampling_assert_mapped(TxSampling *sampling, GstBuffer *in, GstBuffer *out,
                               TxSampleParams expected, TxReferenceMap map, const void *map_data) {
  GstVideoFrame in_frame, out_frame;
  TxPlane in_planes[TX_MAX_PLANES], out_planes[TX_MAX_PLANES];
  g_auto(TxUnpacked) in_unpacked = {0}, out_unpacked = {0};
  expected.in = tx_sampling_map_frame(&in_frame, video_on(sampling->harness->srcpad), in,
                                      &in_unpacked, in_planes);
  expected.out = tx_sampling_map_frame(&out_frame, video_on(sampling->harness->sinkpad), out,
                                       &out_unpacked, out_planes);
  TxSampleCheck check = {&expected,
                         in_planes,
                         out_planes,
                         map,
                         map_data,
                         .max_samples = 10000,
                         .color = sampling->color};
  g_autoptr(GError) error = NULL;
  if (!tx_check_sample(&check, &error))
    g_error("%s\n  expecting %s", error->message, tx_describe_sample_params(&expected));
  gst_video_frame_unmap(&in_frame);
  gst_video_frame_unmap(&out_frame);
}

void tx_sampling_assert(TxSampling *sampling, GstBuffer *in, TxSampleParams expected) {
  g_autoptr(GstBuffer) input = in ? gst_buffer_ref(in) : tx_sampling_noise(sampling);
  g_autoptr(GstBuffer) output = tx_sampling_pass(sampling, input);
  tx_sampling_assert_mapped(sampling, input, output, expected, NULL, NULL);
}

TxSampleParams tx_sampling_params(const double matrix[9]) {
  TxSampleParams params = {.filter = TX_FILTER_LINEAR};
  memcpy(params.matrix, matrix, sizeof params.matrix);
  if (matrix[6] == 0 && matrix[7] == 0 && matrix[8] == 0)
    params.matrix[8] = 1;
  return params;
}

void tx_sampling_assert_output(TxSampling *sampling, const char *fields) {
  g_autoptr(GstCaps) actual = gst_pad_get_current_caps(sampling->harness->sinkpad);
  g_autofree char *text = output_caps(fields);
  g_autoptr(GstCaps) expected = gst_caps_from_string(text);
  g_assert_nonnull(actual);
  if (!gst_caps_is_subset(actual, expected))
    g_error("the output caps are %s, without %s", gst_caps_to_string(actual), fields);
}

gboolean tx_sampling_navigate(TxSampling *sampling, double *x, double *y) {
  GstStructure *click =
      gst_structure_new("application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
                        "pointer_x", G_TYPE_DOUBLE, *x, "pointer_y", G_TYPE_DOUBLE, *y, NULL);
  gst_harness_push_upstream_event(sampling->harness, gst_event_new_navigation(click));
  for (GstEvent *next; (next = gst_harness_try_pull_upstream_event(sampling->harness));) {
    g_autoptr(GstEvent) event = next;
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
      return gst_navigation_event_parse_mouse_move_event(event, x, y);
  }
  return FALSE;
}

void tx_sampling_animate(TxSampling *sampling, const char *property, double from, double to) {
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, from);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 8 * GST_SECOND, to);
  GstControlBinding *binding =
      gst_direct_control_binding_new_absolute(GST_OBJECT(sampling->element), property, source);
  g_assert_true(gst_object_add_control_binding(GST_OBJECT(sampling->element), binding));
}
