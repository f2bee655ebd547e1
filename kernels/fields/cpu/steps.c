/* The step of steps.h, written so that a compiler can vectorize it for any instruction set. */
#include "kernels/fields/cpu/steps.h"

#include <string.h>

typedef struct Rows {
  const uint8_t *at[TX_N_FIELDS][TX_MOST_TAPS];
} Rows;

TX_INLINE uint32_t load_word(TxWordKind kind, const uint8_t *row, size_t index) {
  uint16_t half;
  uint32_t whole;
  if (tx_word_bytes(kind) == 1)
    return row[index];
  if (tx_word_bytes(kind) == 2)
    return *(uint16_t *)memcpy(&half, row + 2 * index, 2);
  return *(uint32_t *)memcpy(&whole, row + 4 * index, 4);
}

TX_INLINE void store_word(TxWordKind kind, uint8_t *row, size_t index, uint32_t word) {
  uint16_t half = (uint16_t)word;
  if (tx_word_bytes(kind) == 1)
    row[index] = (uint8_t)word;
  else if (tx_word_bytes(kind) == 2)
    memcpy(row + 2 * index, &half, 2);
  else
    memcpy(row + 4 * index, &word, 4);
}

/* Of `known` the kind is a constant, and so are the depth and the shift unless they are 0. */
TX_INLINE void make_words(bool adapts, TxWords known, TxFieldsRule rule, const Rows *rows,
                          uint8_t *out, size_t bytes) {
  size_t n_words = bytes / tx_word_bytes(known.kind);
  TX_INDEPENDENT_STEPS
  for (size_t i = 0; i < n_words; i++) {
    TxColumn column = {{{0}}};
    TX_EACH_TAP(adapts, column.at[field][tap] = load_word(known.kind, rows->at[field][tap], i))
    uint32_t word = known.depth
                        ? tx_missing_part(adapts, &column, known.shift, known.depth, rule.one_sided)
                        : tx_missing_word(adapts, known.kind, rule, &column);
    store_word(known.kind, out, i, word);
  }
}

/* The usual depths have loops of their own, which do more in 16 bits. */
TX_INLINE void make_row_by(bool adapts, TxFieldsRule rule, const TxFieldsPlane *plane, int y) {
  Rows rows = {{{0}}};
  TX_EACH_TAP(adapts, rows.at[field][tap] = tx_field_row(plane, field, tx_tap_row(field, tap, y)))
  uint8_t *out = plane->out + y * plane->out_pitch;
  size_t bytes = plane->row_bytes;
  TxWords words = rule.words;
  if (words.kind == TX_WORDS_8)
    make_words(adapts, (TxWords){TX_WORDS_8, 0, 0}, rule, &rows, out, bytes);
  else if (words.kind == TX_WORDS_10_10_10_2)
    make_words(adapts, (TxWords){TX_WORDS_10_10_10_2, 0, 0}, rule, &rows, out, bytes);
  else if (words.kind == TX_WORDS_16_BE)
    make_words(adapts, (TxWords){TX_WORDS_16_BE, 0, 0}, rule, &rows, out, bytes);
  else if (words.depth == 10 && words.shift == 0)
    make_words(adapts, (TxWords){TX_WORDS_16_LE, 0, 10}, rule, &rows, out, bytes);
  else if (words.depth == 10 && words.shift == 6)
    make_words(adapts, (TxWords){TX_WORDS_16_LE, 6, 10}, rule, &rows, out, bytes);
  else if (words.depth == 12 && words.shift == 0)
    make_words(adapts, (TxWords){TX_WORDS_16_LE, 0, 12}, rule, &rows, out, bytes);
  else
    make_words(adapts, (TxWords){TX_WORDS_16_LE, 0, 0}, rule, &rows, out, bytes);
}

static void make_row(const TxFieldsJob *job, const TxFieldsPlane *plane, int y) {
  if (job->adapts)
    make_row_by(true, job->rule, plane, y);
  else
    make_row_by(false, job->rule, plane, y);
}

const TxFieldsSteps TX_CPU_OWN(tx_fields_steps) = {make_row};
