/* A task takes a band of rows. */
#include "kernels/recode/cpu/run.h"

#include "common/workers.h"
#include "kernels/recode/cpu/rows.h"

enum {
  BAND_ROWS = 32,
  PIXELS_A_MICROSECOND = 1000, /* roughly */
};

static int count_bands(const TxRecodeJob *job) {
  return tx_div_up(job->out.planes[0].rows, BAND_ROWS);
}

/* The same share of every plane, so that a packed input is still in the cache for the last. */
static void make_band(void *data, int band) {
  const TxRecodeJob *job = data;
  const TxRecodeSteps *steps = TX_CPU_CHOOSE(tx_recode_steps);
  for (int p = 0, n = count_bands(job); p < job->out.n_planes; p++)
    for (int rows = job->out.planes[p].rows, y = band * rows / n; y < (band + 1) * rows / n; y++)
      steps->make_row(job, p, y);
}

gboolean tx_recode_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxRecodeJob *job = data;
  const TxCodedComponent *first = job->out.components;
  double microseconds = (double)first->width * first->height / PIXELS_A_MICROSECOND;
  tx_workers_run(tx_workers_worth(terms.n_threads, microseconds), count_bands(job), make_band,
                 (void *)job);
  return TRUE;
}

char *tx_recode_describe_cpu(const void *data) {
  return g_strdup_printf("%s: recode", tx_cpu_name());
}
