/* mix.h for a run of samples, and the stores. */
#pragma once

#include "kernels/sample/cpu-steps.h"

#define MAX_TERMS (TX_MAX_COLUMNS + TX_MAX_PLANES)
#define FUSED_TERMS 3 /* as many as a colour matrix has in a row */

/* Arrays a power of two apart would crowd into the same sets of the cache. */
#define RUN_PITCH (TX_RUN + TX_SPAN + 16)

typedef struct Channels {
  _Alignas(32) float of[4][RUN_PITCH];
} Channels;

/* A run's words for each target. */
typedef struct Words {
  _Alignas(32) uint32_t of[TX_MAX_PLANES][RUN_PITCH];
} Words;

/* What adds up to each slot, in order. */
typedef struct Terms {
  int count[4];
  float gain[4][MAX_TERMS];
  const float *values[4][MAX_TERMS];
} Terms;

static void clear_terms(Terms *terms) {
  memset(terms->count, 0, sizeof terms->count);
}

static void add_term(Terms *terms, const float gain[4], const float *values) {
  for (int k = 0; k < 4; k++) {
    if (gain[k] == 0)
      continue;
    terms->gain[k][terms->count[k]] = gain[k];
    terms->values[k][terms->count[k]++] = values;
  }
}

static void add_channels(Terms *terms, const TxMix *mix, const TxSource *source,
                         const Channels *channels) {
  for (int c = 0; c < tx_layout_channels(source->layout); c++)
    add_term(terms, mix->gain[source->first_column + c], channels->of[c]);
}

/* Whether taps outside the picture add a term of their own. */
static bool mixes_misses(const TxSampleJob *job) {
  return job->method != TX_METHOD_DIRECT &&
         (job->picture.address_x == TX_ADDRESS_CLAMP || job->picture.address_y == TX_ADDRESS_CLAMP);
}

TX_INLINE float joint_miss(float x, float y) {
  return fmaf(-x, y, x + y);
}

/* Adds the bits of slot k, made of n_terms terms, to the words, or to `start` if it is given. */
TX_INLINE void mix_terms(const TxMix *mix, int k, float bias, const float *gain,
                         const float *const *values, int n_terms, const uint32_t *start,
                         uint32_t *restrict words, int n) {
  /* Rounding before clamping gives the same, and integers clamp faster. */
  const float rounder = 1.5f * TX_INTEGER_BIAS;
  int32_t zero = (int32_t)tx_bits_from_float(rounder), max = zero + (int32_t)mix->max[k];
  int shift = mix->shift[k];
  for (int i = 0; i < n; i++) {
    float value = bias;
    for (int t = 0; t < n_terms; t++)
      value = fmaf(gain[t], values[t][i], value);
    int32_t code = tx_clamp((int32_t)tx_bits_from_float(value + rounder), zero, max) - zero;
    words[i] = (start ? *start : words[i]) | tx_rotate_left((uint32_t)code, shift);
  }
}

TX_INLINE void mix_slot(const TxMix *mix, Terms *terms, int k, const uint32_t *start,
                        uint32_t *words, int n) {
  float bias = mix->bias[k], *gain = terms->gain[k], sums[TX_RUN];
  const float **values = terms->values[k];
  int n_terms = terms->count[k];
  for (; n_terms > FUSED_TERMS; n_terms--, gain++, values++, bias = 0) {
    for (int i = 0; i < n; i++)
      sums[i] = fmaf(gain[1], values[1][i], fmaf(gain[0], values[0][i], bias));
    gain[1] = 1;
    values[1] = sums;
  }
  if (n_terms == 0)
    mix_terms(mix, k, bias, gain, values, 0, start, words, n);
  else if (n_terms == 1)
    mix_terms(mix, k, bias, gain, values, 1, start, words, n);
  else if (n_terms == 2)
    mix_terms(mix, k, bias, gain, values, 2, start, words, n);
  else
    mix_terms(mix, k, bias, gain, values, FUSED_TERMS, start, words, n);
}

/* Uses the terms up. */
static void mix_run(const TxMix *mix, Terms *terms, Words *words, int n) {
  bool shared = mix->n_targets == 1;
  TxSlots biases = tx_slots(mix->bias);
  uint32_t constant = 0; /* an opaque alpha, mostly */
  for (int k = 1; shared && k < 4; k++)
    constant |= terms->count[k] == 0 ? tx_mix_bits(mix, &biases, k) : 0;
  for (int k = 0; k < mix->n_targets; k++)
    mix_slot(mix, terms, k, &constant, words->of[k], n);
  for (int k = 1; shared && k < 4; k++)
    if (terms->count[k] > 0)
      mix_slot(mix, terms, k, NULL, words->of[0], n);
}

static uint32_t target_word(const TxMix *mix, const TxSlots *slots, int target) {
  return mix->n_targets == 1 ? tx_mix_word(mix, slots) : tx_mix_bits(mix, slots, target);
}

TX_INLINE void narrow_words(const uint32_t *restrict words, uint8_t *restrict to, int step,
                            int bytes, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    uint16_t half = (uint16_t)words[i];
    if (bytes == 2)
      memcpy(to + i * step, &half, sizeof half);
    else
      to[i * step] = (uint8_t)words[i];
  }
}

/* Stores n words from sample (x, y) of the tile on. */
static void store_words(const TxCpuTile *tile, int target, int x, int y, const uint32_t *words,
                        int n) {
  uint8_t *to = tx_target_sample(&tile->targets[target], x, y);
  int bytes = tile->mix.bytes, step = tile->targets[target].step;
  if (bytes == 4)
    memcpy(to, words, sizeof *words * n);
  else if (bytes == 3)
    pack_triples((const uint8_t *)words, to, n);
  else if (bytes == 2)
    narrow_words(words, to, 2, 2, n);
  else if (step == 1)
    narrow_words(words, to, 1, 1, n);
  else
    narrow_words(words, to, step, 1, n);
}

static void mix_and_store(const TxCpuTile *tile, Terms *terms, int x, int y, int n) {
  Words words;
  mix_run(&tile->mix, terms, &words, n);
  for (int t = 0; t < tile->mix.n_targets; t++)
    store_words(tile, t, x, y, words.of[t], n);
}

/* Fills a rectangle of the tile, which may be empty. */
static void fill_border(const TxCpuTile *tile, int left, int top, int right, int bottom) {
  TxSlots border = tx_slots(tile->mix.border);
  for (int t = 0; t < tile->mix.n_targets && top < bottom; t++) {
    uint32_t word = target_word(&tile->mix, &border, t), words[TX_RUN];
    for (int i = 0; i < tx_min(right - left, TX_RUN); i++)
      words[i] = word;
    for (int y = top; y < bottom; y++)
      for (int x = left; x < right; x += TX_RUN)
        store_words(tile, t, x, y, words, tx_min(right - x, TX_RUN));
  }
}
