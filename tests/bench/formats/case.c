#include "tests/bench/formats/case.h"

#include "tests/bench/harness.h"

const TxFormatsCase tx_formats_cases[] = {
    {"v210 → P010", "v210", "P010_10LE", 1.3},        {"P010 → v210", "P010_10LE", "v210", 1.3},
    {"v210 → I422_10LE", "v210", "I422_10LE", 0},     {"Y210 → P010", "Y210", "P010_10LE", 0},
    {"RGBA64_BE → ARGB64", "RGBA64_BE", "ARGB64", 0}, {0},
};

static void set_type(GstTexelFrameType *type, const char *format, int width, int height) {
  g_autoptr(GstCaps) caps =
      gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, "width", G_TYPE_INT,
                          width, "height", G_TYPE_INT, height, NULL);
  GError *error = NULL;
  tx_bench_require(gst_texel_frame_type_set(type, caps, &error), format, &error);
}

TxFormatsRun tx_formats_run_new(const TxFormatsCase *row, int width, int height) {
  TxFormatsRun run = {0};
  set_type(&run.in, row->in, width, height);
  set_type(&run.out, row->out, width, height);
  return run;
}

void tx_formats_run_clear(TxFormatsRun *run) {
  gst_texel_frame_type_clear(&run->in);
  gst_texel_frame_type_clear(&run->out);
}

void tx_formats_run_bind(TxFormatsRun *run, uint8_t *in, uint8_t *out) {
  TxPlane in_planes[TX_MAX_PLANES], out_planes[TX_MAX_PLANES];
  tx_frame_layout_planes(&run->in.layout, in, in_planes);
  tx_frame_layout_planes(&run->out.layout, out, out_planes);
  tx_recode_prepare(&run->job, (TxRecodeSide){&run->in.stored, &run->in.layout, in_planes},
                    (TxRecodeSide){&run->out.stored, &run->out.layout, out_planes}, false);
}

void tx_formats_run_on_cpu(void *data) {
  GError *error = NULL;
  const TxFormatsRun *run = data;
  tx_bench_require(tx_recode_kernel.run_cpu(&run->job, TX_THREADS(1), &error), "recoding", &error);
}
