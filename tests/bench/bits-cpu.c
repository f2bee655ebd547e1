/* Bit rotation on one processor core, beside the bitshuffle library and a copy of the frame. */
#include <string.h>

#include "common/cpu.h"
#include "tests/bench/bits-case.h"
#include "tests/bench/harness.h"
#include "tests/support/guarded-plane.h"
#include "tests/support/reference/bitshuffle.h"

enum {
  REPEATS = 25,
};

typedef struct Run {
  const TxBitsCase *row;
  uint8_t *in, *out;
  TxBitshuffleFunc library;
} Run;

static void run_ours(void *data) {
  const Run *run = data;
  TxBitsJob job;
  tx_bits_case_prepare(run->row, &job, run->in, run->out);
  tx_bench_require(tx_bits_kernel.run_cpu(&job, TX_THREADS(1), NULL), run->row->name, NULL);
}

static void run_library(void *data) {
  const Run *run = data;
  size_t offset = 0;
  for (int p = 0; p < run->row->format.n_planes; p++) {
    TxBitsShape shape = run->row->format.planes[p];
    int64_t done = run->library(run->in + offset, run->out + offset,
                                (size_t)shape.width * shape.height, shape.pixel_bytes, 0);
    tx_bench_require(done > 0, "bitshuffle", NULL);
    offset += done;
  }
}

static void run_copy(void *data) {
  const Run *run = data;
  memcpy(run->out, run->in, run->row->frame_bytes);
}

static void check_against_plain_c(Run run) {
  const uint8_t *ours = run.out;
  g_autofree uint8_t *plain = run.out = g_malloc(run.row->out_bytes);
  unsigned chosen = tx_cpu_flags();
  tx_cpu_set_mask(0);
  run_ours(&run);
  tx_cpu_set_mask(chosen);
  tx_bench_require(memcmp(ours, plain, run.row->out_bytes) == 0, "giving plain C's bytes", NULL);
}

static void measure(const TxBitsCase *row, GRand *random) {
  size_t size = MAX(row->in_bytes, row->out_bytes);
  g_autofree uint8_t *in = g_malloc(size);
  g_autofree uint8_t *ours = g_malloc(size);
  tx_test_fill_noise(random, in, size);
  Run run = {.row = row, .in = in, .out = ours};
  TxBenchRow result = {.name = row->name, .target.least_speed = 2};
  if (!tx_bench_options.quick)
    result.copy = tx_bench_time_host(run_copy, &run, REPEATS);
  result.ours = tx_bench_time_host(run_ours, &run, REPEATS);
  check_against_plain_c(run);

  if (row->format.settings.layout == TX_BITS_SHUFFLE && !tx_bench_options.quick)
    run.library = tx_bitshuffle_function(row->direction == TX_BITS_ROTATE ? "bshuf_bitshuffle"
                                                                          : "bshuf_bitunshuffle");
  if (run.library) {
    g_autofree uint8_t *theirs = g_malloc(size);
    run.out = theirs;
    tx_bench_add_peer(&result, "bitshuffle", NULL, tx_bench_time_host(run_library, &run, REPEATS));
    tx_bench_require(memcmp(ours, theirs, size) == 0, "giving bitshuffle's bytes", NULL);
  }
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  g_autofree char *title = g_strdup_printf("Bit rotation on one core (1080p, %s)", tx_cpu_name());
  tx_bench_print_header(title);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) cases = tx_bits_cases(1920, 1080);
  for (guint i = 0; i < cases->len; i++) {
    const TxBitsCase *row = &g_array_index(cases, TxBitsCase, i);
    if (tx_bench_wants(argv, row->name))
      measure(row, random);
  }
  return 0;
}
