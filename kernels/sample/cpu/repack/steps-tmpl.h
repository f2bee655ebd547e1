/* The steps of repacking that each instruction set defines for itself, and their plain versions. */
#pragma once

#include "kernels/sample/cpu/repack/program.h"

typedef struct TxWordRows {
  const uint8_t *words[2];
  int weights[2], n_words;
} TxWordRows;

/* Completes a gather that is filled in up to `picks`. */
static void plan_gather(TxGather *gather, TxStridePool *pool);

/* Writes the gather's bytes, with their operands' bits set. */
static void gather_bytes(const TxGather *gather, uint8_t *to);

/* Writes mean_code() of each of the gather's bytes and the one `below` bytes further on. */
static void gather_means(const TxGather *gather, ptrdiff_t below, uint8_t *to);

/* Weighs each pair of the gather's bytes by their operands and adds them. It then does so `below`
 * bytes further on, and adds the two in quarters, of which the lower has `weight`. */
static void sum_byte_pairs(const TxGather *pairs, ptrdiff_t below, int weight, uint16_t *sums);

/* Weighs and adds each pair of the gather's words, which are below 2^14. */
static void sum_word_pairs(const TxGather *pairs, uint16_t *sums);

/* Weighs and adds the codes in two rows of a 16-bit source. */
static void sum_word_rows(const TxSource *source, const TxWordRows *rows, uint16_t *sums);

static void mix_row(const TxMixer *mixer, uint8_t *to);

/* sum_byte_pairs() and mix_row() in one pass, for a store that has a `fused` reader.
 * False if it leaves them to the caller. */
static bool mix_byte_pairs(const TxMixer *mixer, const TxGather *pairs, ptrdiff_t below, int weight,
                           uint8_t *to);

/* Ties go to the even code. */
TX_INLINE uint8_t mean_code(uint8_t a, uint8_t b) {
  uint8_t half_up = (uint8_t)((a + b + 1) >> 1);
  return half_up - ((a ^ b) & half_up & 1);
}

static inline void plain_gather_bytes(const TxGather *gather, uint8_t *restrict to) {
  const int size = gather->size, group_bytes = gather->group_bytes;
  for (int first = 0; first < group_bytes; first++) {
    const TxPick pick = gather->picks[first];
    for (int i = first, group = 0; i < size; i += group_bytes, group++)
      to[i] = pick.row ? pick.row->pixels[tx_pick_offset(&pick, group)] : pick.operand;
  }
}

static inline void plain_gather_means(const TxGather *gather, ptrdiff_t below,
                                      uint8_t *restrict to) {
  const int size = gather->size, group_bytes = gather->group_bytes;
  for (int first = 0; first < group_bytes; first++) {
    const TxPick pick = gather->picks[first];
    for (int i = first, group = 0; i < size; i += group_bytes, group++) {
      const uint8_t *at = pick.row->pixels + tx_pick_offset(&pick, group);
      to[i] = mean_code(at[0], at[below]);
    }
  }
}

/* Both kinds of sum, for channels of that many bytes. */
TX_INLINE void plain_sum_pairs(const TxGather *pairs, int bytes, ptrdiff_t below, int upper_weight,
                               int lower_weight, uint16_t *restrict sums) {
  const int n_sums = pairs->size / (2 * bytes), in_group = pairs->group_bytes / (2 * bytes);
  for (int first = 0; first < in_group; first++) {
    const TxPick taps[2] = {pairs->picks[2 * first * bytes], pairs->picks[(2 * first + 1) * bytes]};
    for (int i = first, group = 0; i < n_sums; i += in_group, group++) {
      uint32_t sum = 0;
      for (int t = 0; t < 2 && taps[0].row; t++) {
        const uint8_t *at = taps[t].row->pixels + tx_pick_offset(&taps[t], group);
        sum += taps[t].operand * (upper_weight * tx_load_word(at, bytes) +
                                  lower_weight * tx_load_word(at + below, bytes));
      }
      sums[i] = (uint16_t)sum;
    }
  }
}

static inline void plain_sum_byte_pairs(const TxGather *pairs, ptrdiff_t below, int weight,
                                        uint16_t *sums) {
  plain_sum_pairs(pairs, 1, below, TX_QUARTERS - weight, weight, sums);
}

static inline void plain_sum_word_pairs(const TxGather *pairs, uint16_t *sums) {
  plain_sum_pairs(pairs, 2, 0, 1, 0, sums);
}

static inline void plain_sum_word_rows(const TxSource *source, const TxWordRows *rows,
                                       uint16_t *restrict sums) {
  for (ptrdiff_t i = 0; i < rows->n_words; i++) {
    uint32_t sum = 0;
    for (int r = 0; r < 2; r++)
      sum += rows->weights[r] * (tx_load_word(rows->words[r] + 2 * i, 2) & source->mask);
    sums[i] = (uint16_t)(sum >> source->shift);
  }
}

static inline void plain_mix_row(const TxMixer *mixer, uint8_t *restrict to) {
  for (ptrdiff_t i = 0; i < mixer->n_samples; i++) {
    float values[TX_REPACK_TERMS];
    for (int t = 0; t < mixer->n_terms; t++) {
      const TxMixerTerm *term = &mixer->terms[t];
      const uint8_t *at = term->row->pixels + i * term->row->pixel_bytes + term->byte;
      values[t] = (float)(term->bytes == 1 ? tx_load_word(at, 1) : tx_load_word(at, 2));
    }
    uint32_t word = mixer->constant;
    for (int k = 0; k < mixer->n_slots; k++) {
      float slot = mixer->bias[k];
      for (int t = 0; t < mixer->n_terms; t++)
        if (mixer->gain[k][t] != 0)
          slot = fmaf(mixer->gain[k][t], values[t], slot);
      word |= tx_quantize(slot, (float)mixer->max) << (8 * mixer->place[k] + mixer->shift);
    }
    TX_WITH_BYTES(mixer->result.pixel_bytes, tx_store_word(to + i * BYTES, BYTES, word))
  }
}
