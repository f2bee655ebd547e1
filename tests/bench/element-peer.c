#include "tests/bench/element-peer.h"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include "tests/bench/harness.h"
#include "tests/support/guarded-plane.h"

typedef struct Peer {
  GstHarness *harness;
  GstBuffer *frame;
} Peer;

static const char *choose_element(const TxSampleCase *row) {
  switch (row->shape) {
  case TX_SHAPE_QUARTER_TURN:
  case TX_SHAPE_HALF_TURN:
    return "videoflip";
  case TX_SHAPE_RESIZE:
  case TX_SHAPE_LETTERBOX:
    if (!row->out.format)
      return "videoscale";
    return row->out.width == row->in.width ? "videoconvert" : "videoconvertscale";
  default:
    return NULL;
  }
}

static void configure(GObject *element, const char *name, const TxSampleCase *row, int n_threads) {
  static const char *const methods[] = {"nearest-neighbour", "bilinear", "catrom", "lanczos"};
  if (g_str_equal(name, "videoflip")) {
    gst_util_set_object_arg(element, "video-direction",
                            row->shape == TX_SHAPE_HALF_TURN ? "180" : "90r");
    return;
  }
  g_object_set(element, "n-threads", n_threads, NULL);
  bool widens_linear = row->antialias && row->filter == TX_FILTER_LINEAR;
  if (!g_str_equal(name, "videoconvert"))
    gst_util_set_object_arg(element, "method", widens_linear ? "bilinear2" : methods[row->filter]);
}

static GstVideoInfo video_info(const char *format, const TxFrameInfo *frame) {
  GstVideoInfo info;
  gst_video_info_set_format(&info, gst_video_format_from_string(format), frame->width,
                            frame->height);
  return info;
}

static void convert_frame(void *data) {
  const Peer *peer = data;
  GstBuffer *out = gst_harness_push_and_pull(peer->harness, gst_buffer_ref(peer->frame));
  tx_bench_require(out != NULL, "a frame from GStreamer's element", NULL);
  gst_buffer_unref(out);
}

double tx_element_time(const TxSampleCase *row, int n_threads, int repeats, const char **name) {
  *name = choose_element(row);
  g_autoptr(GstElement) element = *name ? gst_element_factory_make(*name, NULL) : NULL;
  if (!element)
    return 0;
  configure(G_OBJECT(element), *name, row, n_threads);

  TxSampleParams params = tx_sample_case_params(row);
  GstVideoInfo in = video_info(row->in.format, &params.in);
  GstVideoInfo out = video_info(row->out.format ? row->out.format : row->in.format, &params.out);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  uint8_t *noise = g_malloc(in.size);
  tx_test_fill_noise(random, noise, in.size);
  Peer peer = {gst_harness_new_with_element(element, "sink", "src"),
               gst_buffer_new_wrapped(noise, in.size)};

  /* A resize then changes the pixels' shape instead of adding borders. */
  GstCaps *out_caps = gst_video_info_to_caps(&out);
  if (row->shape == TX_SHAPE_RESIZE)
    gst_structure_remove_field(gst_caps_get_structure(out_caps, 0), "pixel-aspect-ratio");
  gst_harness_set_caps(peer.harness, gst_video_info_to_caps(&in), out_caps);

  double time = tx_bench_time_host(convert_frame, &peer, repeats);
  gst_buffer_unref(peer.frame);
  gst_harness_teardown(peer.harness);
  return time;
}
