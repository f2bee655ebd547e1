/* Making a frame of one field, and the arithmetic of that, which is the same on every back end.
 *
 * A missing sample comes from its own column alone, so a row is just a run of words, whichever
 * components they hold. */
#pragma once

#include <stdlib.h>

#include "common/plane.h"

typedef enum TxWordKind {
  TX_WORDS_8,
  TX_WORDS_16_LE,
  TX_WORDS_16_BE,
  TX_WORDS_10_10_10_2, /* little-endian, the first field in the low bits */
} TxWordKind;

/* How a format stores its samples. */
typedef struct TxWords {
  TxWordKind kind;
  int shift, depth; /* the bits in use, for the 16-bit kinds */
} TxWords;

/* The fields that a job reads, in the order in which they are shown. */
enum {
  TX_SECOND_BEFORE,
  TX_BEFORE,
  TX_PRESENT,
  TX_AFTER,
  TX_SECOND_AFTER,
  TX_N_FIELDS,
};

/* The rows of one field of a plane. */
typedef struct TxFieldRows {
  const uint8_t *data;
  size_t pitch;
} TxFieldRows;

typedef struct TxFieldsPlane {
  TxFieldRows fields[TX_N_FIELDS];
  uint8_t *out;
  size_t out_pitch;
  int row_bytes, height; /* of the output */
  int parity;            /* of the rows that the present field has */
  int aligned_bytes;     /* for a GPU: those of a row that threads can take in whole chunks */
} TxFieldsPlane;

/* What all the samples of a job share. */
typedef struct TxFieldsRule {
  TxWords words;
  /* One field stands for both that before and that after, as at the ends of a stream. Its motion
   * is then not seen, so it is trusted less. */
  bool one_sided;
} TxFieldsRule;

typedef struct TxFieldsJob {
  bool adapts; /* otherwise only the present field is read */
  TxFieldsRule rule;
  int n_planes;
  TxFieldsPlane planes[TX_MAX_PLANES];
} TxFieldsJob;

TX_INLINE int tx_word_bytes(TxWordKind kind) {
  return kind == TX_WORDS_8 ? 1 : kind == TX_WORDS_10_10_10_2 ? 4 : 2;
}

/* Row `y` of the frame, in a field that has such rows. Outside it, the field's nearest row. */
TX_INLINE const uint8_t *tx_field_row(const TxFieldsPlane *plane, int field, int y) {
  int last = (plane->height - 1 - (y & 1)) >> 1;
  return plane->fields[field].data + tx_max(tx_min(y >> 1, last), 0) * plane->fields[field].pitch;
}

/* The taps form a diamond in height and time: 2, 3, 4, 3 and 2 rows around the missing one. */
#define TX_MOST_TAPS 4

TX_INLINE int tx_n_taps(bool adapts, int field) {
  int distance = field < TX_PRESENT ? TX_PRESENT - field : field - TX_PRESENT;
  return adapts || distance == 0 ? TX_MOST_TAPS - distance : 0;
}

TX_INLINE int tx_tap_row(int field, int tap, int missing_row) {
  return missing_row + 2 * tap + 1 - tx_n_taps(true, field);
}

/* Runs a statement with `field` and `tap` at each of them. */
#define TX_EACH_TAP(adapts, ...)                                                                   \
  TX_UNROLL_FULLY                                                                                  \
  for (int field = 0; field < TX_N_FIELDS; field++) {                                              \
    TX_UNROLL_FULLY                                                                                \
    for (int tap = 0; tap < TX_MOST_TAPS; tap++)                                                   \
      if (tap < tx_n_taps(adapts, field))                                                          \
        __VA_ARGS__;                                                                               \
  }

typedef struct TxColumn {
  uint32_t at[TX_N_FIELDS][TX_MOST_TAPS];
} TxColumn;

/* `bits` below is a constant that no sample exceeds: 8, 10, 12 or 16. It changes no result, but
 * tells a CPU's compiler which sums fit 16 bits, so that it fills its vectors with twice as many.
 * This one does for samples of up to `fitting_bits`. */
TX_INLINE int tx_sum_of(int bits, int fitting_bits, int sum) {
#ifdef __CUDACC__
  return sum;
#else
  return bits <= fitting_bits ? (int16_t)sum : sum;
#endif
}

TX_INLINE int tx_magnitude(int bits, int sum) {
  return tx_sum_of(bits, 12, abs(sum));
}

TX_INLINE int tx_distance(int bits, uint32_t a, uint32_t b) {
#ifdef __CUDA_ARCH__
  return (int)__usad(a, b, 0);
#else
  uint8_t a8 = (uint8_t)a, b8 = (uint8_t)b;
  uint16_t a16 = (uint16_t)a, b16 = (uint16_t)b;
  return bits == 8    ? (uint8_t)((a8 > b8 ? a8 : b8) - (a8 < b8 ? a8 : b8))
         : bits <= 12 ? tx_magnitude(bits, (int16_t)(a - b))
                      : (uint16_t)((a16 > b16 ? a16 : b16) - (a16 < b16 ? a16 : b16));
#endif
}

TX_INLINE int tx_lesser_sum(int bits, int a, int b) {
#ifndef __CUDACC__
  int16_t a16 = (int16_t)a, b16 = (int16_t)b, lesser = (int16_t)(a16 < b16 ? a16 : b16);
  if (bits <= 10)
    return lesser;
#endif
  return tx_min(a, b);
}

TX_INLINE int tx_greater_sum(int bits, int a, int b) {
#ifndef __CUDACC__
  int16_t a16 = (int16_t)a, b16 = (int16_t)b, greater = (int16_t)(a16 > b16 ? a16 : b16);
  if (bits <= 10)
    return greater;
#endif
  return tx_max(a, b);
}

TX_INLINE int tx_within(int bits, int sum, int most) {
  return tx_greater_sum(bits, tx_lesser_sum(bits, sum, most), -most);
}

/* How far a sample that moves lies from the mean of the rows above and below, in 64ths: a vertical
 * and temporal filter, after Weston, to which the fields before and after give only their `high`
 * frequencies. As in a monotone cubic, it is small unless there is a `step` between those rows, so
 * edges do not ring. At an edge that moves slowly, those fields know its shape better than the
 * outer rows do. */
TX_INLINE int tx_moving_offset(int bits, const uint32_t present[4], int high, int step,
                               int slowness) {
  int bend = tx_sum_of(bits, 12, (int)(present[1] + present[2] - present[0] - present[3]));
  int reach = tx_sum_of(bits, 10, 8 * step + tx_magnitude(bits, high)), shape = 3 * high - 4 * bend;
#ifndef __CUDACC__
  if (bits == 10) { /* They could outgrow 16 bits, but only long after they cease to matter. */
    reach = tx_lesser_sum(bits, reach, INT16_MAX / 4);
    shape = tx_within(bits, shape, INT16_MAX / 2);
  }
#endif
  return tx_sum_of(
      bits, 10, tx_within(bits, 8 * bend + high, 4 * reach) + tx_within(bits, 2 * shape, slowness));
}

/* A missing sample from the present field alone, in 64ths. */
TX_INLINE int tx_bob_sample(int bits, const uint32_t present[4]) {
  int near = tx_sum_of(bits, 12, (int)(present[1] + present[2]));
  int step = tx_distance(bits, present[1], present[2]);
  return 32 * near + tx_moving_offset(bits, present, 0, step, 0);
}

/* Two guesses at a missing sample, and about how wrong each is. If it is still, it is the mean of
 * the fields before and after; otherwise it is what the filter above gives. */
typedef struct TxGuesses {
  int still;     /* in halves */
  int to_moving; /* from that to the other, in 64ths */
  float motion, detail;
} TxGuesses;

/* For codes of `depth` bits that are `shift` bits up. */
TX_INLINE TxGuesses tx_guess_sample(int bits, const TxColumn *column, int shift, int depth,
                                    bool one_sided) {
  const uint32_t *present = column->at[TX_PRESENT];
  const uint32_t *before = column->at[TX_BEFORE], *after = column->at[TX_AFTER];
  const uint32_t *earliest = column->at[TX_SECOND_BEFORE], *latest = column->at[TX_SECOND_AFTER];
  int noise = tx_max((1 << depth) >> 6, 1) << shift;
  int near = tx_sum_of(bits, 12, (int)(present[1] + present[2]));
  int step = tx_distance(bits, present[1], present[2]);
  int still = tx_sum_of(bits, 12, (int)(before[1] + after[1]));
  int high = tx_sum_of(bits, 12, 2 * still - (int)(before[0] + after[0] + before[2] + after[2]));
  int change = tx_distance(bits, before[1], after[1]);
  int slowness = tx_greater_sum(bits, 12 * !one_sided * step - 9 * change, 0);
  int to_moving = tx_sum_of(bits, 8,
                            32 * tx_sum_of(bits, 12, near - still) +
                                tx_moving_offset(bits, present, high, step, slowness));
  int changes = 4 * change + tx_distance(bits, earliest[0], present[1]) +
                tx_distance(bits, earliest[1], present[2]) +
                tx_distance(bits, latest[0], present[1]) + tx_distance(bits, latest[1], present[2]);
  float motion = (float)tx_sum_of(bits, 12, changes) * (float)(2 + 6 * one_sided);
  float detail = (float)tx_sum_of(bits, 12, tx_magnitude(bits, high) + 2 * (step + noise));
  TxGuesses guesses = {still, to_moving, motion, detail};
  return guesses;
}

/* The sample in 64ths of a code. Each guess is weighed by the square of the other's error. */
TX_INLINE int tx_weigh_guesses(int bits, TxGuesses guesses, int shift) {
  float motion = guesses.motion, detail = guesses.detail;
  /* A GPU is quicker with a reciprocal than with a quotient. */
  float share = motion * motion * (1 / (motion * motion + detail * detail));
  return (32 * guesses.still >> shift) +
         tx_sum_of(bits, 8, (int)(share * (float)(guesses.to_moving >> shift)));
}

TX_INLINE uint32_t tx_whole_code(int bits, int sixty_fourths, int depth) {
  int sum = tx_sum_of(bits, 8, sixty_fourths + 32);
  return (uint32_t)tx_lesser_sum(bits, tx_greater_sum(bits, sum >> 6, 0), (1 << depth) - 1);
}

/* The missing code of `depth` bits, which like the column's is `shift` bits up. */
TX_INLINE uint32_t tx_missing_bits(bool adapts, int bits, const TxColumn *column, int shift,
                                   int depth, bool one_sided) {
  int sample =
      adapts ? tx_weigh_guesses(bits, tx_guess_sample(bits, column, shift, depth, one_sided), shift)
             : tx_bob_sample(bits, column->at[TX_PRESENT]) >> shift;
  return tx_whole_code(bits, sample, depth) << shift;
}

TX_INLINE uint32_t tx_in_byte_order(TxWordKind kind, uint32_t word) {
  return kind == TX_WORDS_16_BE ? (uint16_t)(word << 8 | word >> 8) : word;
}

/* The `depth` bits from bit `from` on, for a depth of 12 at most. */
TX_INLINE uint32_t tx_missing_part(bool adapts, const TxColumn *words, int from, int depth,
                                   bool one_sided) {
  TxColumn parts = {{{0}}};
  TX_EACH_TAP(adapts, parts.at[field][tap] = words->at[field][tap] >> from & ((1u << depth) - 1))
  return tx_missing_bits(adapts, tx_max(depth, 10), &parts, 0, depth, one_sided) << from;
}

/* The missing word of a column of words, all as read in little-endian order. `kind` is the rule's,
 * as a constant. */
TX_INLINE uint32_t tx_missing_word(bool adapts, TxWordKind kind, TxFieldsRule rule,
                                   const TxColumn *words) {
  int shift = rule.words.shift, depth = rule.words.depth;
  if (kind == TX_WORDS_8)
    return tx_missing_bits(adapts, 8, words, 0, 8, rule.one_sided);
  if (kind == TX_WORDS_10_10_10_2) {
    uint32_t word = 0;
    TX_UNROLL_FULLY
    for (int from = 0; from < 32; from += 10)
      word |= tx_missing_part(adapts, words, from, tx_min(32 - from, 10), rule.one_sided);
    return word;
  }
  uint16_t used = (uint16_t)(((1u << depth) - 1) << shift);
  TxColumn samples = {{{0}}};
  TX_EACH_TAP(adapts, samples.at[field][tap] = tx_in_byte_order(kind, words->at[field][tap]) & used)
  return tx_in_byte_order(kind,
                          tx_missing_bits(adapts, 16, &samples, shift, depth, rule.one_sided));
}
