#include "kernels/bayer/cuda/plan.h"

#include "kernels/bayer/cuda/shapes.h"

extern const unsigned char tx_bayer_fatbin[];

#define FUNCTIONS(way)                                                                             \
  {                                                                                                \
    {tx_bayer_fatbin, "tx_malvar_" way, TRUE}, {                                                   \
      tx_bayer_fatbin, "tx_bilinear_" way, TRUE                                                    \
    }                                                                                              \
  }

TxCudaLaunch tx_bayer_plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction functions[][2][2] = {
      [TX_TONE_ROUNDED] = {FUNCTIONS("rounded_8")},
      [TX_TONE_LINEAR] = {FUNCTIONS("linear_8"), FUNCTIONS("linear_16")},
      [TX_TONE_POWER] = {FUNCTIONS("power_8"), FUNCTIONS("power_16")},
  };
  TxBayerJob *job = data;
  uintptr_t address_bits = 0;
  for (int c = 0; c < 3; c++)
    address_bits |= (uintptr_t)job->out[c].data | job->out[c].pitch;
  job->aligned_width = address_bits % 16 == 0 ? job->in.width : 0;
  int across = tx_div_up(job->in.width, TX_BAYER_BLOCK_WIDTH * TX_BAYER_THREAD_COLUMNS);
  int down = tx_div_up(job->in.height + tx_bayer_rows_above(job),
                       TX_BAYER_BLOCK_HEIGHT * TX_BAYER_THREAD_ROWS);
  return (TxCudaLaunch){.function = &functions[job->tone][job->in_bytes - 1][job->method],
                        .grid = {across, down, 1},
                        .block = {TX_BAYER_BLOCK_WIDTH, TX_BAYER_BLOCK_HEIGHT, 1}};
}
