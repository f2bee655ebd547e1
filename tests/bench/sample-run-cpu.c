#include "tests/bench/sample-run-cpu.h"

#include "common/host-memory.h"
#include "common/workers.h"
#include "tests/support/colors.h"
#include "tests/support/guarded-plane.h"

static void sample_frame(void *data) {
  const TxCpuRun *run = data;
  GError *error = NULL;
  tx_bench_require(tx_sample_kernel.run_cpu(&run->job, TX_THREADS(run->n_threads), &error),
                   "sampling", &error);
}

static void copy_slice(void *data, int slice) {
  const TxCpuRun *run = data;
  size_t size = run->copy_bytes / run->n_threads;
  memcpy(run->out[0].data + slice * size, run->in[0].data + slice * size, size);
}

static void copy_frame(void *data) {
  const TxCpuRun *run = data;
  tx_workers_run(run->n_threads, run->n_threads, copy_slice, data);
}

uint8_t *tx_cpu_run_new_noise(size_t size, guint32 seed) {
  GError *error = NULL;
  uint8_t *data = tx_host_alloc(size, &error);
  tx_bench_require(data != NULL, "a frame", &error);
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  tx_test_fill_noise(random, data, size);
  return data;
}

void tx_cpu_run_start(TxCpuRun *run, const TxSampleCase *row, int n_threads, int repeats) {
  *run = (TxCpuRun){
      .row = row, .n_threads = n_threads, .repeats = repeats, .params = tx_sample_case_params(row)};
  size_t in_bytes = tx_bench_planes(&run->params.in, NULL, run->in);
  size_t out_bytes = tx_bench_planes(&run->params.out, NULL, run->out);
  run->copy_bytes = (in_bytes + out_bytes) / 2;
  tx_bench_planes(&run->params.in, tx_cpu_run_new_noise(MAX(in_bytes, run->copy_bytes), 1),
                  run->in);
  tx_bench_planes(&run->params.out, tx_cpu_run_new_noise(MAX(out_bytes, run->copy_bytes), 2),
                  run->out);

  run->params.color = run->color = row->color ? tx_test_color_plan(row->color) : NULL;
  GError *error = NULL;
  tx_bench_require(tx_sample_prepare(&run->job, &run->params, &error), row->name, &error);
  tx_sample_bind(&run->job, run->in, run->out);
  if (row->shape == TX_SHAPE_TABLE) {
    run->table = tx_sample_case_table(row);
    tx_sample_bind_table(&run->job, (TxPlane){.data = (uint8_t *)run->table,
                                              .pitch = sizeof *run->table * row->in.width});
  }
  sample_frame(run);
  tx_sample_case_check(row, run->in[0].data, run->out[0].data);
}

void tx_cpu_run_finish(TxCpuRun *run) {
  free(run->in[0].data);
  free(run->out[0].data);
  g_free(run->table);
  tx_color_plan_unref(run->color);
}

double tx_cpu_run_time(TxCpuRun *run) {
  return tx_bench_time_host(sample_frame, run, run->repeats);
}

double tx_cpu_run_time_copy(TxCpuRun *run) {
  return tx_bench_options.quick ? 0 : tx_bench_time_host(copy_frame, run, run->repeats);
}
