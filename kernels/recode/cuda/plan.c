#include "kernels/recode/cuda/plan.h"

#include "kernels/recode/cuda/shapes.h"
#include "kernels/recode/job.h"

extern const unsigned char tx_recode_fatbin[];

enum {
  DOUBLED = 3, /* in place of half the taps */
};

#define FUNCTION(fields, way)                                                                      \
  { tx_recode_fatbin, "tx_recode_" #fields "x" way, TRUE }
#define FUNCTIONS(fields)                                                                          \
  {                                                                                                \
    FUNCTION(fields, "1"), FUNCTION(fields, "2"), FUNCTION(fields, "4"),                           \
        FUNCTION(fields, "2_doubled")                                                              \
  }

TxCudaLaunch tx_recode_plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction functions[][DOUBLED + 1] = {
      [2] = FUNCTIONS(2),
      [3] = FUNCTIONS(3),
      [4] = FUNCTIONS(4),
      [6] = {FUNCTION(6, "1")}, /* RGB, which has no chroma to blend */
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
  bool doubles = most_taps == 2 && job->down[1].step == 4 && !job->keeps_fraction;
  return (TxCudaLaunch){.function =
                            &functions[job->out.word_fields][doubles ? DOUBLED : most_taps / 2],
                        .grid = {n_blocks, tx_div_up(job->out.planes[0].rows, TX_RECODE_BAND), 1},
                        .block = {TX_RECODE_THREADS, 1, 1}};
}
