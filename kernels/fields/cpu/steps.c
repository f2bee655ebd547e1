/* The step of steps.h, written so that a compiler can vectorize it for any instruction set. */
#include "kernels/fields/cpu/steps.h"

#include <string.h>

enum {
  RUN_WORDS = 512,
};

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

TX_INLINE uint32_t load_code(TxWords words, const uint8_t *row, size_t index) {
  return load_word(words.kind, row, index) >> words.shift & ((1u << words.depth) - 1);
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

/* The TxGuesses of a run of codes of up to 12 bits. */
typedef struct Guesses {
  _Alignas(64) int16_t still[RUN_WORDS];
  float motion[RUN_WORDS], detail[RUN_WORDS];
  union {
    int16_t of_bytes[RUN_WORDS];
    int32_t of_more[RUN_WORDS];
  } to_moving;
} Guesses;

/* In two loops, since one is too long a chain for a processor to overlap its rounds. */
TX_INLINE void adapt_run(TxWords known, bool one_sided, const Rows *rows, uint8_t *out,
                         size_t first, size_t count) {
  const int bits = known.depth;
  Guesses run;
  TX_INDEPENDENT_STEPS
  for (size_t i = 0; i < count; i++) {
    TxColumn codes = {{{0}}};
    TX_EACH_TAP(true, codes.at[field][tap] = load_code(known, rows->at[field][tap], first + i))
    TxGuesses guesses = tx_guess_sample(bits, &codes, 0, bits, one_sided);
    run.still[i] = (int16_t)guesses.still;
    run.motion[i] = guesses.motion;
    run.detail[i] = guesses.detail;
    if (bits == 8)
      run.to_moving.of_bytes[i] = (int16_t)guesses.to_moving;
    else
      run.to_moving.of_more[i] = guesses.to_moving;
  }
  TX_INDEPENDENT_STEPS
  for (size_t i = 0; i < count; i++) {
    int to_moving = bits == 8 ? run.to_moving.of_bytes[i] : run.to_moving.of_more[i];
    TxGuesses guesses = {run.still[i], to_moving, run.motion[i], run.detail[i]};
    uint32_t code = tx_whole_code(bits, tx_weigh_guesses(bits, guesses, 0), bits);
    store_word(known.kind, out, first + i, code << known.shift);
  }
}

/* Of `known` the kind is a constant, and so are the depth and the shift unless they are 0. */
TX_INLINE void make_words(bool adapts, TxWords known, TxFieldsRule rule, const Rows *rows,
                          uint8_t *out, size_t bytes) {
  size_t n_words = bytes / tx_word_bytes(known.kind);
  if (adapts && known.depth) {
    for (size_t first = 0; first < n_words; first += RUN_WORDS)
      adapt_run(known, rule.one_sided, rows, out, first, tx_min((int)(n_words - first), RUN_WORDS));
    return;
  }
  TX_INDEPENDENT_STEPS
  for (size_t i = 0; i < n_words; i++) {
    TxColumn column = {{{0}}};
    TX_EACH_TAP(adapts, column.at[field][tap] = load_word(known.kind, rows->at[field][tap], i))
    uint32_t word = known.depth > 8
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
    make_words(adapts, (TxWords){TX_WORDS_8, 0, 8}, rule, &rows, out, bytes);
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
