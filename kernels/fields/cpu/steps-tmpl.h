/* The step of steps.h, written so that a compiler can vectorize it for any instruction set. */
#pragma once

#include <string.h>

#include "kernels/fields/cpu/steps.h"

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

TX_INLINE void make_words(bool adapts, TxWordKind kind, TxFieldsRule rule, const Rows *rows,
                          uint8_t *out, size_t bytes) {
  TX_INDEPENDENT_STEPS
  for (size_t i = 0; i < bytes / tx_word_bytes(kind); i++) {
    TxColumn column = {{{0}}};
    TX_EACH_TAP(adapts, column.at[field][tap] = load_word(kind, rows->at[field][tap], i))
    store_word(kind, out, i, tx_missing_word(adapts, kind, rule, &column));
  }
}

TX_INLINE void make_row_by(bool adapts, TxFieldsRule rule, const TxFieldsPlane *plane, int y) {
  Rows rows = {{{0}}};
  TX_EACH_TAP(adapts, rows.at[field][tap] = tx_field_row(plane, field, tx_tap_row(field, tap, y)))
  uint8_t *out = plane->out + y * plane->out_pitch;
  if (rule.words.kind == TX_WORDS_8)
    make_words(adapts, TX_WORDS_8, rule, &rows, out, plane->row_bytes);
  else if (rule.words.kind == TX_WORDS_16_LE)
    make_words(adapts, TX_WORDS_16_LE, rule, &rows, out, plane->row_bytes);
  else if (rule.words.kind == TX_WORDS_16_BE)
    make_words(adapts, TX_WORDS_16_BE, rule, &rows, out, plane->row_bytes);
  else
    make_words(adapts, TX_WORDS_10_10_10_2, rule, &rows, out, plane->row_bytes);
}

static void make_row(const TxFieldsJob *job, const TxFieldsPlane *plane, int y) {
  if (job->adapts)
    make_row_by(true, job->rule, plane, y);
  else
    make_row_by(false, job->rule, plane, y);
}
