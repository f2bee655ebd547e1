/* The CPU's routes for any processor. */
#include "kernels/sample/cpu-routes.h"

static void plan_pick(TxPicker *picker) {}

static void pick(const TxPicker *picker, const uint8_t *row, uint8_t *to) {
  plain_pick(picker, row, to, 0);
}

static void blend_pairs(const uint8_t *pairs, int bytes, const uint16_t *weights, uint16_t *to,
                        int n){
    TX_WITH_BYTES(bytes, plain_blend_pairs(pairs, tx_padded_bytes(BYTES), weights, to, n))}

TX_INLINE void sum_lanes(const float *restrict columns, const TxTap *taps, int n_taps, int channels,
                         float *restrict sums) {
  const int n = channels * TX_LANES;
  memset(sums, 0, n * sizeof *sums);
  for (int t = 0; t < n_taps; t++)
    for (int i = 0; i < n; i++)
      sums[i] = fmaf(taps[t].weight, columns[taps[t].index * n + i], sums[i]);
}

static void pack_triples(const uint8_t *from, uint8_t *to, int n) {
  plain_pack_triples(from, to, n);
}

static void transpose(TxPlane from, const TxTarget *to, int bytes) {
  TX_WITH_BYTES(bytes, plain_transpose(from, *to, BYTES, 0, 0))
}

const TxCpuRoutes tx_cpu_routes_c = {warp_tile, upright_tile, turned_tile};
