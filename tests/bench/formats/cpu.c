/* Recoding on one core, beside the converter of videoconvert. */
#include "tests/bench/formats/case.h"
#include "tests/bench/harness.h"
#include "tests/support/guarded-plane.h"

enum {
  REPEATS = 31
};

typedef struct Peer {
  GstVideoConverter *converter;
  GstVideoFrame in, out;
} Peer;

static void run_peer(void *data) {
  Peer *peer = data;
  gst_video_converter_frame(peer->converter, &peer->in, &peer->out);
}

static uint8_t *map_noise(GstVideoFrame *frame, GstVideoInfo *video) {
  g_autoptr(GstBuffer) buffer = gst_buffer_new_allocate(NULL, video->size, NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  tx_bench_require(gst_video_frame_map(frame, video, buffer, GST_MAP_READWRITE), "mapping", NULL);
  tx_test_fill_noise(random, frame->data[0], video->size);
  return frame->data[0];
}

static void measure(const TxFormatsCase *row) {
  g_auto(TxFormatsRun) run = tx_formats_run_new(row, 1920, 1080);
  GstStructure *options =
      gst_structure_new("options", GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
                        GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE, NULL);
  Peer peer = {.converter = gst_video_converter_new(&run.in.video, &run.out.video, options)};
  tx_formats_run_bind(&run, map_noise(&peer.in, &run.in.video),
                      map_noise(&peer.out, &run.out.video));
  TxBenchRow result = {row->name, .ours = tx_bench_time_host(tx_formats_run_on_cpu, &run, REPEATS)};
  if (!tx_bench_options.quick)
    tx_bench_add_peer(&result, "videoconvert", NULL, tx_bench_time_host(run_peer, &peer, REPEATS));
  tx_bench_print_row(&result);
  gst_video_frame_unmap(&peer.in);
  gst_video_frame_unmap(&peer.out);
  gst_video_converter_free(peer.converter);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  gst_init(NULL, NULL);
  tx_bench_print_header("Recoding on one core (1080p)");
  for (const TxFormatsCase *row = tx_formats_cases; row->name; row++)
    if (tx_bench_wants(argv, row->name))
      measure(row);
  return 0;
}
