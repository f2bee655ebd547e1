/* A task takes a band of rows, in every plane. */
#include "kernels/fields/cpu/run.h"

#include <string.h>

#include "common/cpu.h"
#include "common/workers.h"
#include "kernels/fields/cpu/steps.h"

enum {
  BAND_BYTES = 128 << 10, /* of the first plane: enough to be worth waking a thread */
};

typedef struct Work {
  const TxFieldsJob *job;
  const TxFieldsSteps *steps;
  int n_bands;
} Work;

static void make_band(void *data, int band) {
  const Work *work = data;
  for (int p = 0; p < work->job->n_planes; p++) {
    const TxFieldsPlane *plane = &work->job->planes[p];
    int end = plane->height * (band + 1) / work->n_bands;
    for (int y = plane->height * band / work->n_bands; y < end; y++) {
      if (y % 2 == plane->parity)
        memcpy(plane->out + y * plane->out_pitch, tx_field_row(plane, TX_PRESENT, y),
               plane->row_bytes);
      else
        work->steps->make_row(work->job, plane, y);
    }
  }
}

gboolean tx_fields_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxFieldsJob *job = data;
  const TxFieldsPlane *first = &job->planes[0];
  Work work = {job, TX_CPU_CHOOSE(tx_fields_steps),
               tx_div_up(first->height, BAND_BYTES / first->row_bytes + 1)};
  tx_workers_run(terms.n_threads, work.n_bands, make_band, &work);
  return TRUE;
}

char *tx_fields_describe_cpu(const void *data) {
  const TxFieldsJob *job = data;
  return g_strdup_printf("%s: %s", tx_cpu_name(), job->adapts ? "adaptive" : "bob");
}
