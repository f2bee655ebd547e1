/* Runs a CUDA kernel of its own on each frame between two texel elements, with no copy and no wait
 * on the host. GST_DEBUG=GST_PERFORMANCE:5 shows one upload and one download a frame.
 *
 *   nvcc own-kernel.c invert.cu -o own-kernel $(pkg-config --cflags-only-I --libs-only-L \
 *     --libs-only-l gstreamer-texel-1.0)
 */
#include <gst/texel/texel.h>

#include "invert.h"

/* texel runs in the first GPU's primary context by default, as the CUDA runtime does. */
#define PIPELINE                                                                                   \
  "videotestsrc num-buffers=5 ! video/x-raw,format=RGBx,width=1400,height=800 "                    \
  "! texelsample name=before backend=cuda ! video/x-raw,format=RGBA,width=700,height=400 "         \
  "! texelsample backend=cuda filter=nearest crop-bottom=300 ! video/x-raw,width=7,height=1 "      \
  "! fakesink name=sink signal-handoffs=true"

enum {
  EXIT_NO_GPU = 77
};

static gboolean check_cuda(cudaError_t result, GError **error) {
  if (result != cudaSuccess)
    g_set_error_literal(error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED,
                        cudaGetErrorString(result));
  return result == cudaSuccess;
}

static gboolean invert_buffer(GstBuffer *buffer, cudaStream_t stream, GError **error) {
  GstTexelMap map;
  if (!gst_texel_buffer_map(buffer, &map, GST_TEXEL_ACCESS_MODIFY, stream, error))
    return FALSE;
  gboolean launched = check_cuda(invert(map.planes[0], stream), error);
  return gst_texel_buffer_unmap(&map, launched ? error : NULL) && launched;
}

static GstPadProbeReturn on_frame(GstPad *pad, GstPadProbeInfo *info, gpointer stream) {
  g_autoptr(GError) error = NULL;
  info->data = gst_buffer_make_writable(info->data);
  if (invert_buffer(info->data, stream, &error))
    return GST_PAD_PROBE_OK;
  GstElement *element = GST_PAD_PARENT(pad);
  gst_element_post_message(element, gst_message_new_error(GST_OBJECT(element), error, NULL));
  return GST_PAD_PROBE_DROP;
}

static void print_bars(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer unused) {
  guint8 bars[7][4] = {{0}};
  gst_buffer_extract(buffer, 0, bars, sizeof bars);
  for (int i = 0; i < 7; i++)
    g_print("#%02x%02x%02x%c", bars[i][0], bars[i][1], bars[i][2], i < 6 ? ' ' : '\n');
}

static void play(GstElement *pipeline, cudaStream_t stream, GError **error) {
  g_autoptr(GstElement) before = gst_bin_get_by_name(GST_BIN(pipeline), "before");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstPad) pad = gst_element_get_static_pad(before, "src");
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, on_frame, stream, NULL);
  g_signal_connect(sink, "handoff", G_CALLBACK(print_bars), NULL);

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_ERROR)
    gst_message_parse_error(end, error, NULL);
  gst_element_set_state(pipeline, GST_STATE_NULL);
}

int main(int argc, char **argv) {
  gst_init(&argc, &argv);
  int n_gpus;
  cudaError_t found = cudaGetDeviceCount(&n_gpus);
  if (found != cudaSuccess) {
    g_printerr("no GPU: %s\n", cudaGetErrorString(found));
    return EXIT_NO_GPU;
  }

  g_autoptr(GError) error = NULL;
  g_autoptr(GstElement) pipeline = gst_parse_launch(PIPELINE, &error);
  cudaStream_t stream;
  if (!error && check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), &error)) {
    play(pipeline, stream, &error);
    check_cuda(cudaStreamDestroy(stream), error ? NULL : &error);
  }
  if (error)
    g_printerr("%s\n", error->message);
  return error != NULL;
}
