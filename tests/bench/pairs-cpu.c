/* Every pair of the common formats on one processor core, beside a copy. */
#include "common/cpu.h"
#include "tests/bench/pairs.h"
#include "tests/bench/sample-run-cpu.h"

enum {
  REPEATS = 15,
};

static void measure(const TxSampleCase *pair, TxBenchRow *result, void *data) {
  TxCpuRun run;
  tx_cpu_run_start(&run, pair, 1, REPEATS);
  result->ours = tx_cpu_run_time(&run);
  result->copy = tx_cpu_run_time_copy(&run);
  tx_cpu_run_finish(&run);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  g_autofree char *setup = g_strdup_printf("1080p; one core, %s", tx_cpu_name());
  tx_pairs_print(&(TxPairs){"CPU", setup, FHD, measure, NULL}, argv);
  return 0;
}
