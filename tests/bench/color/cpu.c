/* Colour stages on one thread of the CPU, beside ffmpeg's filters. Arguments choose rows by name.
 */
#include <stdio.h>

#include "common/cpu.h"
#include "tests/bench/color/cases.h"
#include "tests/bench/peers/ffmpeg.h"
#include "tests/bench/sample-run-cpu.h"
#include "tests/support/files.h"
#include "tests/support/formats.h"

enum {
  N_FRAMES = 10, /* that ffmpeg is timed for */
};

/* ffmpeg's documented chain. It has no BT.2390; `hable` costs least of the curves like it. */
#define TONE_MAP(transfer, size)                                                                   \
  "setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=" transfer              \
  ",zscale=t=linear:npl=203" size                                                                  \
  ",format=gbrpf32le,zscale=p=709,tonemap=hable:desat=0:peak=4.93,zscale=t=709:m=709:r=tv,"        \
  "format=yuv420p"
#define DEEP                                                                                       \
  { "I420_10LE", FHD }
#define TONE_MAPPED(by) LINEAR, .color = &(by), SPEED(3, NULL)

/* In planar YUV, which ffmpeg's filters take with no conversion. */
static const struct {
  TxSampleCase row;
  const char *pixel_format, *filters; /* NULL: lut3d */
} rows[] = {
    {{"I420 10-bit PQ → I420 BT.709", DEEP, {"I420", FHD}, TONE_MAPPED(pq_to_sdr)},
     "yuv420p10le",
     TONE_MAP("smpte2084", "")},
    {{"I420 10-bit HLG → I420 BT.709", DEEP, {"I420", FHD}, TONE_MAPPED(hlg_to_sdr)},
     "yuv420p10le",
     TONE_MAP("arib-std-b67", "")},
    {{"I420 10-bit PQ → I420 BT.709, 720p", DEEP, {"I420", HD}, TONE_MAPPED(pq_to_sdr)},
     "yuv420p10le",
     TONE_MAP("smpte2084", ":w=1280:h=720")},
    {{"RGBA through a 33³ LUT", {"RGBA", FHD}, LINEAR, .color = &cube_33, SPEED(2, NULL)},
     "rgba",
     NULL},
    {{"GBR 10-bit through a 33³ LUT", {"GBR_10LE", FHD}, LINEAR, .color = &cube_33},
     "gbrp10le",
     NULL},
};

/* The input's rows, with only the bits that are in use. */
static TxTempFile *write_frame(const TxCpuRun *run) {
  const TxFrameInfo *frame = &run->params.in;
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (int p = 0; p < tx_format_n_planes(&frame->format); p++)
    for (int y = 0; y < run->in[p].height; y++)
      g_byte_array_append(bytes, tx_plane_row(run->in[p], y), run->in[p].width);
  for (guint i = 1; frame->format.word_bytes == 2 && i < bytes->len; i += 2)
    bytes->data[i] &= (1 << (frame->format.components[0].depth - 8)) - 1;
  return tx_temp_file_new(bytes->data, bytes->len);
}

static void measure_ffmpeg(const TxCpuRun *run, const char *pixel_format, const char *filters,
                           TxBenchRow *result) {
  g_autoptr(TxTempFile) frame = write_frame(run);
  g_autofree char *text = tx_test_lut_text(&run->row->color->lut);
  g_autofree char *lut = g_strconcat(frame, ".cube", NULL);
  g_autofree char *lut3d = g_strconcat("lut3d=interp=tetrahedral:file=", lut, NULL);
  tx_bench_require(g_file_set_contents(lut, text, -1, NULL), "writing a LUT", NULL);
  TxFfmpegRun peer = {frame, pixel_format, "1920x1080", 1, filters ? filters : lut3d, N_FRAMES, 1};
  tx_ffmpeg_measure(&peer, filters ? "ffmpeg zscale, tonemap" : "ffmpeg lut3d", result);
  (void)remove(lut);
}

static void compare_alpha_modes(const TxSampleCase *row) {
  TxSampleCase independent = *row;
  independent.alpha_mode = TX_ALPHA_INDEPENDENT;
  TxCpuRun run;
  tx_cpu_run_start(&run, row, 1, 25);
  TxBenchRow result = {
      .name = row->name, .ours = tx_cpu_run_time(&run), .copy = tx_cpu_run_time_copy(&run)};
  tx_cpu_run_finish(&run);
  tx_cpu_run_start(&run, &independent, 1, 25);
  tx_bench_add_peer(&result, "independent", NULL, tx_cpu_run_time(&run));
  tx_cpu_run_finish(&run);
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  g_autofree char *title =
      g_strdup_printf("Colour on 1 thread (%s; 1080p and linear unless stated)", tx_cpu_name());
  tx_bench_print_header(title);
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    const TxSampleCase *row = &rows[i].row;
    if (!tx_bench_wants(argv, row->name))
      continue;
    TxCpuRun run;
    tx_cpu_run_start(&run, row, 1, 25);
    TxBenchRow result = {.name = row->name, .ours = tx_cpu_run_time(&run), .target = row->target};
    if (!tx_bench_options.quick)
      measure_ffmpeg(&run, rows[i].pixel_format, rows[i].filters, &result);
    result.copy = tx_cpu_run_time_copy(&run);
    tx_bench_print_row(&result);
    tx_cpu_run_finish(&run);
  }
  static const TxSampleCase alpha_rows[] = {ALPHA_ROWS(1920, 1080)};
  for (size_t i = 0; i < G_N_ELEMENTS(alpha_rows); i++)
    if (tx_bench_wants(argv, alpha_rows[i].name))
      compare_alpha_modes(&alpha_rows[i]);
  return 0;
}
