#include "tests/bench/capture/case.h"

#include <string.h>

#include "tests/bench/sample-case.h"
#include "tests/support/backends.h"
#include "tests/support/formats.h"

#define AS_IT_IS(method)                                                                           \
  { method, 0, {1, 1, 1}, 1 }
#define BALANCED(black, gamma)                                                                     \
  { TX_BAYER_MALVAR, black, {1.8, 1, 1.5}, gamma }

const TxCaptureCase tx_capture_cases[] = {
    {"deinterlace NV12", "NV12", .on_gpu.most_copies = 2},
    {"deinterlace I420", "I420", .ffmpeg_format = "yuv420p", .on_cpu.least_speed = 1},
    {"deinterlace I422 10-bit", "I422_10LE", .ffmpeg_format = "yuv422p10le",
     .on_cpu.least_speed = 1},
    {"deinterlace I422 12-bit", "I422_12LE", .ffmpeg_format = "yuv422p12le",
     .on_cpu.least_speed = 1},
    {"deinterlace Y444 16-bit", "Y444_16LE", .ffmpeg_format = "yuv444p16le",
     .on_cpu.least_speed = 1},
    {"deinterlace 10:10:10:2", "RGB10A2_LE", .bobs = false},
    {"deinterlace NV12, bob", "NV12", .bobs = true},
    {"Bayer → RGBA", "RGBA", {.depth = 8}, AS_IT_IS(TX_BAYER_MALVAR), .on_gpu = {1, "NPP", 1.3}},
    {"Bayer → RGBA, bilinear", "RGBA", {.depth = 8}, .settings = AS_IT_IS(TX_BAYER_BILINEAR)},
    {"Bayer → RGB", "RGB", {.depth = 8}, .settings = AS_IT_IS(TX_BAYER_MALVAR)},
    {"Bayer 12-bit → RGBA, gains", "RGBA", {.depth = 12}, .settings = BALANCED(256, 1)},
    {"Bayer 12-bit → RGBA, gains, gamma", "RGBA", {.depth = 12}, .settings = BALANCED(256, 2.2)},
    {0},
};

TxCaptureRun tx_capture_run_new(const TxCaptureCase *row, int width, int height) {
  TxCaptureRun run = {.row = row, .frame = tx_test_frame_info(row->format, width, height)};
  TxPlane planes[TX_MAX_PLANES];
  run.out_bytes = tx_bench_planes(&run.frame, NULL, planes);
  for (int p = 0; p < tx_format_n_planes(&run.frame.format); p++)
    run.pixel_bytes += (size_t)planes[p].width * planes[p].height;
  if (row->mosaic.depth > 0) {
    run.kernel = &tx_bayer_kernel;
    run.in_bytes = (size_t)width * height * tx_mosaic_sample_bytes(row->mosaic);
    run.moved_bytes = run.in_bytes + run.pixel_bytes;
  } else {
    run.kernel = &tx_fields_kernel;
    run.in_bytes = 3 * run.out_bytes;
    run.moved_bytes = (row->bobs ? 1 : TX_N_FIELDS) * run.pixel_bytes / 2 + run.pixel_bytes;
  }
  return run;
}

static void bind_fields(TxCaptureRun *run, uint8_t *in, const TxPlane *out) {
  const TxFormat *format = &run->frame.format;
  TxFrameLayout layout = {.n_planes = tx_format_n_planes(format)};
  for (int p = 0; p < layout.n_planes; p++)
    layout.planes[p] = (TxPlaneLayout){.row_bytes = tx_frame_plane_row_bytes(&run->frame, p),
                                       .height = tx_frame_plane_rows(&run->frame, p)};
  TxFieldsRequest request = {.layout = &layout, .interleaved = true, .out = out};
  tx_words_of_format(&request.words, format);
  TxPlane frames[3][TX_MAX_PLANES];
  for (int f = 0; f < TX_N_FIELDS; f++) {
    tx_bench_planes(&run->frame, in + f / 2 * run->out_bytes, frames[f / 2]);
    request.fields[f] = f == TX_PRESENT || !run->row->bobs ? frames[f / 2] : NULL;
  }
  tx_fields_prepare(&run->job.fields, &request);
}

void tx_capture_run_bind(TxCaptureRun *run, uint8_t *in, uint8_t *out) {
  const TxFrameInfo *frame = &run->frame;
  TxPlane planes[TX_MAX_PLANES];
  tx_bench_planes(frame, out, planes);
  if (run->kernel == &tx_fields_kernel)
    bind_fields(run, in, planes);
  else
    tx_bayer_prepare(&run->job.bayer, &run->row->settings, run->row->mosaic,
                     (TxPlane){in, run->in_bytes / frame->height, frame->width, frame->height},
                     &frame->format, planes);
}

void tx_capture_run_check(TxCaptureRun run, uint8_t *in, const uint8_t *out) {
  g_autofree uint8_t *expected = memcpy(g_malloc(run.out_bytes), out, run.out_bytes);
  tx_capture_run_bind(&run, in, expected);
  tx_test_run_in_plain_c(run.kernel, &run.job);
  tx_bench_require(memcmp(out, expected, run.out_bytes) == 0, "giving the bytes of plain C", NULL);
}
