/* Recoding on a GPU, beside a copy of as many bytes. */
#include <string.h>

#include "tests/bench/formats/case.h"
#include "tests/bench/gpu-harness.h"

static void recode_frame(const TxGpuBench *bench, uint8_t *input, uint8_t *output, void *data) {
  TxFormatsRun *run = data;
  tx_formats_run_bind(run, input, output);
  tx_gpu_bench_launch(bench, &tx_recode_kernel, &run->job);
}

static void measure(TxGpuBench *bench, const TxFormatsCase *row) {
  g_auto(TxFormatsRun) run = tx_formats_run_new(row, 3840, 2160);
  size_t in_bytes = run.in.layout.size, out_bytes = run.out.layout.size;
  tx_gpu_bench_set_frames(bench, in_bytes, out_bytes);
  tx_gpu_bench_spoil_output(bench);
  TxBenchRow result = {.name = row->name, .target.most_copies = row->most_copies};
  result.ours = tx_gpu_bench_time(bench, recode_frame, &run);

  g_autofree uint8_t *in = tx_gpu_bench_download(bench, bench->inputs, in_bytes);
  g_autofree uint8_t *out = tx_gpu_bench_download(bench, bench->outputs, out_bytes);
  g_autofree uint8_t *expected = g_malloc(out_bytes);
  tx_formats_run_bind(&run, in, expected);
  tx_formats_run_on_cpu(&run);
  tx_bench_require(memcmp(out, expected, out_bytes) == 0, "giving the same bytes as the CPU", NULL);
  result.copy = tx_gpu_bench_time_copy(bench, (in_bytes + out_bytes) / 2);
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  gst_init(NULL, NULL);
  TxGpuBench bench;
  if (!tx_gpu_bench_open(&bench))
    return 0;
  g_autofree char *title = g_strdup_printf("Recoding on %s (4K)", tx_device_name(bench.device));
  tx_bench_print_header(title);
  for (const TxFormatsCase *row = tx_formats_cases; row->name; row++)
    if (tx_bench_wants(argv, row->name))
      measure(&bench, row);
  tx_gpu_bench_close(&bench);
  return 0;
}
