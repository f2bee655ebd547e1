#include "kernels/recode/cuda/plan.h"

#include "kernels/recode/cuda/shapes.h"
#include "kernels/recode/job.h"

extern const unsigned char tx_recode_fatbin[];

TxCudaLaunch tx_recode_plan_cuda(void *data, const TxGpuInfo *gpu) {
#define FUNCTION(fields, taps)                                                                     \
  [(taps) / 2] = { tx_recode_fatbin, "tx_recode_" #fields "x" #taps, TRUE }
  static const TxCudaFunction functions[][3] = {
      [2] = {FUNCTION(2, 1), FUNCTION(2, 2), FUNCTION(2, 4)},
      [3] = {FUNCTION(3, 1), FUNCTION(3, 2), FUNCTION(3, 4)},
      [4] = {FUNCTION(4, 1), FUNCTION(4, 2), FUNCTION(4, 4)},
      [6] = {FUNCTION(6, 1)}, /* RGB, which has no chroma to blend */
  };
  TxRecodeJob *job = data;
  int most_taps = 1, n_blocks = 0;
  for (int p = 0; p <= TX_MAX_PLANES; p++) {
    job->first_blocks[p] = n_blocks;
    if (p >= job->out.n_planes)
      continue;
    n_blocks += tx_div_up(job->out.planes[p].row_bytes, 4 * TX_RECODE_THREADS);
    most_taps = MAX(most_taps, job->out.planes[p].n_taps);
  }
  return (TxCudaLaunch){.function = &functions[job->out.word_fields][most_taps / 2],
                        .grid = {n_blocks, tx_div_up(job->out.planes[0].rows, TX_RECODE_BAND), 1},
                        .block = {TX_RECODE_THREADS, 1, 1}};
}
