/* Deinterlacing and demosaicing on a GPU, beside a copy and NPP. */
#include "tests/bench/capture/case.h"
#include "tests/bench/peers/npp.h"

static void run_frame(const TxGpuBench *bench, uint8_t *input, uint8_t *output, void *data) {
  TxCaptureRun *run = data;
  tx_capture_run_bind(run, input, output);
  tx_gpu_bench_launch(bench, run->kernel, &run->job);
}

static void measure(TxGpuBench *bench, const TxCaptureCase *row) {
  TxCaptureRun run = tx_capture_run_new(row, 3840, 2160);
  tx_gpu_bench_set_frames(bench, run.in_bytes, run.out_bytes);
  tx_gpu_bench_spoil_output(bench);
  TxBenchRow result = {
      .name = row->name, .ours = tx_gpu_bench_time(bench, run_frame, &run), .target = row->on_gpu};
  g_autofree uint8_t *in = tx_gpu_bench_download(bench, bench->inputs, run.in_bytes);
  g_autofree uint8_t *out = tx_gpu_bench_download(bench, bench->outputs, run.out_bytes);
  tx_capture_run_check(run, in, out);
  if (row->mosaic.depth == 8 && !tx_bench_options.quick)
    tx_npp_measure_bayer(bench, &run.frame, &result);
  result.copy = tx_gpu_bench_time_copy(bench, run.moved_bytes / 2);
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  TxGpuBench bench;
  if (!tx_gpu_bench_open(&bench))
    return 0;
  g_autofree char *title = g_strdup_printf("Deinterlacing and Bayer on %s (4K; NPP %s)",
                                           tx_device_name(bench.device), tx_npp_version());
  tx_bench_print_header(title);
  for (const TxCaptureCase *row = tx_capture_cases; row->name; row++)
    if (tx_bench_wants(argv, row->name))
      measure(&bench, row);
  tx_gpu_bench_close(&bench);
  return 0;
}
