/* Deinterlacing and demosaicing on one processor core, beside ffmpeg's bwdif and bayer2rgb. */
#include <gst/check/gstharness.h>
#include <string.h>

#include "common/cpu.h"
#include "tests/bench/capture/case.h"
#include "tests/bench/peers/ffmpeg.h"
#include "tests/support/files.h"
#include "tests/support/guarded-plane.h"

#define SIZE "width=1920,height=1080,framerate=30/1"

enum {
  REPEATS = 41,
  FFMPEG_FRAMES = 60,
};

typedef struct Copy {
  uint8_t *to, *from;
  size_t bytes;
} Copy;

static void copy(void *data) {
  const Copy *self = data;
  memcpy(self->to, self->from, self->bytes);
}

static void run_ours(void *data) {
  const TxCaptureRun *run = data;
  tx_bench_require(run->kernel->run_cpu(&run->job, TX_THREADS(1), NULL), run->row->name, NULL);
}

typedef struct Element {
  GstHarness *harness;
  GstBuffer *frame;
} Element;

static void run_element(void *data) {
  const Element *self = data;
  GstBuffer *out = gst_harness_push_and_pull(self->harness, gst_buffer_ref(self->frame));
  tx_bench_require(out != NULL, "running bayer2rgb", NULL);
  gst_buffer_unref(out);
}

static void measure_bayer2rgb(const TxCaptureRun *run, const uint8_t *in, TxBenchRow *result) {
  g_autoptr(GstElement) element = gst_element_factory_make("bayer2rgb", NULL);
  if (!element) {
    tx_bench_drop_peer(result, "bayer2rgb", "it is missing");
    return;
  }
  Element peer = {gst_harness_new_with_element(element, "sink", "src"),
                  gst_buffer_new_memdup(in, run->in_bytes)};
  gst_harness_set_caps_str(peer.harness, "video/x-bayer,format=rggb," SIZE,
                           "video/x-raw,format=RGBA," SIZE);
  tx_bench_add_peer(result, "bayer2rgb",
                    run->row->settings.method == TX_BAYER_MALVAR ? "bilinear" : NULL,
                    tx_bench_time_host(run_element, &peer, REPEATS));
  gst_buffer_unref(peer.frame);
  gst_harness_teardown(peer.harness);
}

static void measure_peers(const TxCaptureRun *run, const uint8_t *in, TxBenchRow *result) {
  const TxCaptureCase *row = run->row;
  if (row->mosaic.depth == 8 && g_str_equal(row->format, "RGBA"))
    measure_bayer2rgb(run, in, result);
  if (row->ffmpeg_format) {
    g_autoptr(TxTempFile) file = tx_temp_file_new(in, (gssize)(3 * run->pixel_bytes));
    TxFfmpegRun bwdif = {
        file, row->ffmpeg_format, "1920x1080", 3, "bwdif=send_field:tff", FFMPEG_FRAMES, 2};
    tx_ffmpeg_measure(&bwdif, "ffmpeg bwdif", result);
  }
  g_autofree uint8_t *block = memset(g_malloc(run->moved_bytes), 1, run->moved_bytes);
  size_t half = run->moved_bytes / 2;
  result->copy = tx_bench_time_host(copy, &(Copy){block, block + half, half}, REPEATS);
}

static void measure(const TxCaptureCase *row, GRand *random) {
  TxCaptureRun run = tx_capture_run_new(row, 1920, 1080);
  g_autofree uint8_t *in = g_malloc(run.in_bytes);
  g_autofree uint8_t *out = g_malloc0(run.out_bytes);
  tx_test_fill_noise(random, in, run.in_bytes);
  int depth = row->mosaic.depth > 0 ? row->mosaic.depth : run.frame.format.components[0].depth;
  for (size_t i = 1; depth > 8 && i < run.in_bytes; i += 2)
    in[i] &= (1 << (depth - 8)) - 1;
  tx_capture_run_bind(&run, in, out);
  TxBenchRow result = {.name = row->name,
                       .ours = tx_bench_time_host(run_ours, &run, REPEATS),
                       .target = row->on_cpu};
  tx_capture_run_check(run, in, out);
  if (!tx_bench_options.quick)
    measure_peers(&run, in, &result);
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  gst_init(NULL, NULL);
  g_autofree char *title =
      g_strdup_printf("Deinterlacing and Bayer on one core (1080p, %s)", tx_cpu_name());
  tx_bench_print_header(title);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (const TxCaptureCase *row = tx_capture_cases; row->name; row++)
    if (tx_bench_wants(argv, row->name))
      measure(row, random);
  return 0;
}
