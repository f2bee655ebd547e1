/* Repacking for any processor. */
#include "kernels/sample/cpu/repack/tile-tmpl.h"

static void plan_gather(TxGather *gather, TxStridePool *pool) {}

static void gather_bytes(const TxGather *gather, uint8_t *to) {
  plain_gather_bytes(gather, to);
}

static void gather_means(const TxGather *gather, ptrdiff_t below, uint8_t *to) {
  plain_gather_means(gather, below, to);
}

static void sum_byte_pairs(const TxGather *pairs, ptrdiff_t below, int weight, uint16_t *sums) {
  plain_sum_byte_pairs(pairs, below, weight, sums);
}

static void sum_word_pairs(const TxGather *pairs, uint16_t *sums) {
  plain_sum_word_pairs(pairs, sums);
}

static void sum_word_rows(const TxSource *source, const TxWordRows *rows, uint16_t *sums) {
  plain_sum_word_rows(source, rows, sums);
}

static void mix_row(const TxMixer *mixer, uint8_t *to) {
  plain_mix_row(mixer, to);
}

static bool mix_byte_pairs(const TxMixer *mixer, const TxGather *pairs, ptrdiff_t below, int weight,
                           uint8_t *to) {
  return false;
}

bool tx_repack_tile_c(const TxCpuTile *tile, const TxOutput *output) {
  return repack_tile(tile, output);
}
