/* math/mix.h and the output stage (math/output.h), for a run of samples. */
#pragma once

#include "kernels/sample/cpu/stages-tmpl.h"
#include "kernels/sample/cpu/words.h"

/* A run's words for each target. */
typedef struct Words {
  _Alignas(TX_CACHE_LINE) uint32_t of[TX_MAX_PLANES][RUN_PITCH];
} Words;

/* Adds the bits of slot k, made of n_terms terms, to the words, or to `start` if it is given.
 * Without a store, the words become the bits of the slot's clamped codes. */
TX_INLINE void mix_terms(const TxStore *store, int k, float bias, const float *gain,
                         const float *const *values, int n_terms, const uint32_t *start,
                         uint32_t *restrict words, int n) {
  const TxStore own = {.max = {store ? store->max[k] : 0}, .shift = {store ? store->shift[k] : 0}};
  for (int i = 0; i < n; i++) {
    float value = bias;
    for (int t = 0; t < n_terms; t++)
      value = fmaf(gain[t], values[t][i], value);
    words[i] = store ? (start ? *start : words[i]) | tx_slot_bits(&own, 0, value)
                     : tx_bits_from_float(tx_clamp_code(value));
  }
}

/* mix_terms() for any number of terms. It takes TX_FUSED_TERMS at most, so the first ones are
 * summed into one beforehand, which overwrites `terms`. */
TX_INLINE void mix_slot(const TxMix *mix, const TxStore *store, SlotTerms *terms, int k,
                        const uint32_t *start, uint32_t *words, int n) {
  float bias = mix->bias[k], *gain = terms->gain, sums[TX_RUN];
  const float **values = terms->values;
  int n_terms = terms->count;
  for (; n_terms > TX_FUSED_TERMS; n_terms--, gain++, values++, bias = 0) {
    for (int i = 0; i < n; i++)
      sums[i] = fmaf(gain[1], values[1][i], fmaf(gain[0], values[0][i], bias));
    gain[1] = 1;
    values[1] = sums;
  }
  if (n_terms == 0)
    mix_terms(store, k, bias, gain, values, 0, start, words, n);
  else if (n_terms == 1)
    mix_terms(store, k, bias, gain, values, 1, start, words, n);
  else if (n_terms == 2)
    mix_terms(store, k, bias, gain, values, 2, start, words, n);
  else
    mix_terms(store, k, bias, gain, values, TX_FUSED_TERMS, start, words, n);
}

static void mix_slots(const TxCpuTile *tile, const TxTerms *terms, Words *words, int n) {
  const TxStore *store = &tile->store;
  bool shared = store->n_targets == 1;
  SlotTerms slots[4];
  for (int k = 0; k < store->n_slots; k++)
    find_slot_terms(terms, k, &slots[k]);
  uint32_t constant = 0; /* an opaque alpha, mostly */
  for (int k = 1; shared && k < store->n_slots; k++)
    constant |= slots[k].count == 0 ? tx_slot_bits(store, k, tile->mix.bias[k]) : 0;
  for (int k = 0; k < store->n_slots; k++)
    if (k == 0 || !shared)
      mix_slot(&tile->mix, store, &slots[k], k, &constant, words->of[k], n);
    else if (slots[k].count > 0)
      mix_slot(&tile->mix, store, &slots[k], k, NULL, words->of[0], n);
}

TX_INLINE void make_elements(TxDtype dtype, TxElements elements, int c, uint32_t *words, int n) {
  for (int i = 0; i < n; i++)
    words[i] = tx_element_bits(dtype, &elements, c, tx_float_from_bits(words[i]));
}

typedef float __attribute__((aligned(1), may_alias)) UnalignedFloat;

TX_INLINE void mix_floats(float bias, const SlotTerms *terms, int n_terms, TxElements elements,
                          int c, UnalignedFloat *restrict to, int n) {
  for (int i = 0; i < n; i++) {
    float code = bias;
    for (int t = 0; t < n_terms; t++)
      code = fmaf(terms->gain[t], terms->values[t][i], code);
    to[i] =
        tx_float_from_bits(tx_element_bits(TX_DTYPE_FLOAT32, &elements, c, tx_clamp_code(code)));
  }
}

static bool stores_float_colors(const TxStore *store) {
  return tx_stores_tensor(store) && store->bytes == 4 && store->n_targets > 1;
}

/* For channel c of those. False if it leaves that to the caller. */
static bool mix_float_plane(const TxCpuTile *tile, const TxTerms *terms, int c, void *to,
                            size_t ahead, int n) {
  SlotTerms own;
  find_slot_terms(terms, c, &own);
  if (own.count == 0 || own.count > TX_FUSED_TERMS)
    return false;
  if (ahead)
    tx_prefetch((uintptr_t)to + ahead, n * (int)sizeof(float));
  TX_WITH_BYTES(own.count, mix_floats(tile->mix.bias[c], &own, tx_min(BYTES, TX_FUSED_TERMS),
                                      tile->store.elements, c, to, n))
  return true;
}

static void mix_elements(const TxCpuTile *tile, const TxTerms *terms, Words *words, int n) {
  const TxStore *store = &tile->store;
  bool done = stores_float_colors(store);
  for (int c = 0; c < store->n_targets && done; c++)
    done = mix_float_plane(tile, terms, c, words->of[c], 0, n);
  if (done)
    return;
  for (int k = 0; k < store->n_slots; k++) {
    SlotTerms slot;
    find_slot_terms(terms, k, &slot);
    mix_slot(&tile->mix, NULL, &slot, k, NULL, words->of[k], n);
  }
  if (store->n_targets == 1)
    for (int i = 0; i < n; i++)
      words->of[0][i] = tx_bits_from_float(tx_gray(tx_float_from_bits(words->of[0][i]),
                                                   tx_float_from_bits(words->of[1][i]),
                                                   tx_float_from_bits(words->of[2][i])));
  for (int c = 0; c < store->n_targets; c++)
    TX_WITH_DTYPE(store->elements.dtype, make_elements(DTYPE, store->elements, c, words->of[c], n))
}

static bool has_several_bytes(const TxStore *store) {
  return store->packing == TX_PACKING_BYTES && store->bytes > 1;
}

static void mix_run(const TxCpuTile *tile, const TxTerms *terms, Words *words, int n) {
  if (tx_stores_tensor(&tile->store))
    mix_elements(tile, terms, words, n);
  else if (!has_several_bytes(&tile->store) ||
           !mix_bytes(&tile->mix, terms, 0, 4, (uint8_t *)words->of[0], 0, n))
    mix_slots(tile, terms, words, n);
}

static void put_words(const uint32_t *words, uint8_t *to, int step, int bytes, int n) {
  if (step != bytes && bytes > 1) /* a tensor whose channels are interleaved */
    TX_WITH_BYTES(bytes, tx_narrow_words(words, to, step, BYTES, n))
  else if (bytes == 4)
    memcpy(to, words, sizeof *words * n);
  else if (bytes == 3)
    pack_triples((const uint8_t *)words, to, n);
  else if (bytes == 2)
    tx_narrow_words(words, to, 2, 2, n);
  else if (step == 1)
    tx_narrow_words(words, to, 1, 1, n);
  else
    tx_narrow_words(words, to, step, 1, n);
}

/* Stores n words from sample (x, y) of the tile on. */
TX_INLINE void store_words(const TxCpuTile *tile, int target, int x, int y, const uint32_t *words,
                           int n) {
  const TxTarget *to = &tile->targets[target];
  put_words(words, tx_target_sample(to, x, y), to->step, tile->store.bytes, n);
}

/* Whether mix_run() and store_words() restate the store's packing. */
static bool knows_packing(const TxStore *store) {
  return store->packing != TX_PACKING_BY_DEFINITION;
}

/* The way of any other packing, for n samples from (x, y) on. Their values are every `stride`th of
 * the terms', from `first` on. */
static void write_by_definition(const TxCpuTile *tile, const float bias[4], const TxTerms *terms,
                                int first, int stride, int x, int y, int n) {
  for (int i = 0; i < n; i++) {
    TxSlots slots = tx_slots(bias);
    for (int t = 0; t < terms->count; t++)
      for (int k = 0; k < 4; k++)
        slots.value[k] =
            fmaf(terms->gain[t][k], terms->values[t][first + i * stride], slots.value[k]);
    tx_output_write(&tile->store, tile->targets, &slots, x + i, y);
  }
}

/* The usual stores need no words in between. False if it leaves the samples to the caller, who may
 * then write some of them again. */
static bool mix_in_place(const TxCpuTile *tile, const TxTerms *terms, int x, int y, int n) {
  const TxStore *store = &tile->store;
  const bool warps = tile->route == TX_ROUTE_WARP;
  const bool floats = stores_float_colors(store);
  if (!floats && store->packing != TX_PACKING_BYTES &&
      !(store->packing == TX_PACKING_APART && store->max[0] == UINT8_MAX))
    return false;
  for (int t = 0; t < store->n_targets; t++) {
    uint8_t *to = tx_target_sample(&tile->targets[t], x, y);
    size_t ahead = warps ? (size_t)TX_SPAN * store->bytes : tile->targets[t].pitch;
    if (tile->targets[t].step != store->bytes ||
        !(floats ? mix_float_plane(tile, terms, t, to, ahead, n)
                 : mix_bytes(&tile->mix, terms, t, store->bytes, to, ahead, n)))
      return false;
  }
  return true;
}

/* Also prefetches where the route stores next: the next cell of a warp, or else the next row. */
static void mix_and_store(const TxCpuTile *tile, const TxTerms *terms, int x, int y, int n) {
  StagedRun staged;
  terms = stage_terms(tile, terms, &staged, n);
  if (!knows_packing(&tile->store)) {
    write_by_definition(tile, tile->mix.bias, terms, 0, 1, x, y, n);
    return;
  }
  if (mix_in_place(tile, terms, x, y, n))
    return;
  if (tile->route == TX_ROUTE_WARP)
    prefetch_targets(tile, x + TX_SPAN, y, TX_SPAN);
  else
    prefetch_targets(tile, x, y + 1, n);
  Words words;
  mix_run(tile, terms, &words, n);
  for (int t = 0; t < tile->store.n_targets; t++)
    store_words(tile, t, x, y, words.of[t], n);
}

/* Fills a rectangle of the tile, which may be empty. */
static void fill_border(const TxCpuTile *tile, int left, int top, int right, int bottom) {
  if (!knows_packing(&tile->store)) {
    for (int y = top; y < bottom; y++)
      write_by_definition(tile, tile->mix.border, &(TxTerms){0}, 0, 0, left, y, right - left);
    return;
  }
  TxSlots border = tx_slots(tile->mix.border);
  const int bytes = tile->store.bytes, most = tx_min(right - left, TX_RUN);
  for (int t = 0; t < tile->store.n_targets && top < bottom && left < right; t++) {
    const TxTarget *target = &tile->targets[t];
    uint32_t word = tx_target_word(&tile->store, &border, t), words[TX_RUN], packed[TX_RUN];
    for (int i = 0; i < most; i++)
      words[i] = word;
    put_words(words, (uint8_t *)packed, bytes, bytes, most);
    for (int y = top; y < bottom; y++) {
      for (int x = left; x < right; x += TX_RUN) {
        uint8_t *to = tx_target_sample(target, x, y);
        const int n = tx_min(right - x, most);
        if (y + 1 < bottom)
          tx_prefetch((uintptr_t)to + target->pitch, n * target->step);
        if (target->step == bytes)
          memcpy(to, packed, (size_t)n * bytes);
        else
          put_words(words, to, target->step, bytes, n);
      }
    }
  }
}
