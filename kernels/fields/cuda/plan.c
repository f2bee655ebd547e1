#include "kernels/fields/cuda/plan.h"

#include "kernels/fields/cuda/shapes.h"

extern const unsigned char tx_fields_fatbin[];

#define FUNCTIONS(words)                                                                           \
  {                                                                                                \
    {tx_fields_fatbin, "tx_bob_" words, TRUE}, {                                                   \
      tx_fields_fatbin, "tx_adaptive_" words, TRUE                                                 \
    }                                                                                              \
  }

static bool is_aligned(const TxFieldsPlane *plane) {
  uintptr_t bits = (uintptr_t)plane->out | plane->out_pitch;
  for (int field = 0; field < TX_N_FIELDS; field++)
    bits |= (uintptr_t)plane->fields[field].data | plane->fields[field].pitch;
  return bits % TX_FIELDS_THREAD_BYTES == 0;
}

TxCudaLaunch tx_fields_plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction functions[][2] = {
      [TX_WORDS_8] = FUNCTIONS("8"),
      [TX_WORDS_16_LE] = FUNCTIONS("16_le"),
      [TX_WORDS_16_BE] = FUNCTIONS("16_be"),
      [TX_WORDS_10_10_10_2] = FUNCTIONS("10_10_10_2"),
  };
  TxFieldsJob *job = data;
  int row_bytes = 0, down = 0;
  for (TxFieldsPlane *plane = job->planes; plane < job->planes + job->n_planes; plane++) {
    plane->aligned_bytes = is_aligned(plane) ? plane->row_bytes : 0;
    row_bytes = MAX(row_bytes, plane->row_bytes);
    down += tx_fields_blocks_down(plane);
  }
  return (TxCudaLaunch){
      .function = &functions[job->rule.words.kind][job->adapts],
      .grid = {tx_div_up(row_bytes, TX_FIELDS_BLOCK_WIDTH * TX_FIELDS_THREAD_BYTES), down, 1},
      .block = {TX_FIELDS_BLOCK_WIDTH, TX_FIELDS_BLOCK_HEIGHT, 1}};
}
