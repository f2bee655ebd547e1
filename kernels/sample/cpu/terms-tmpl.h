/* Collects what adds up to the slots of a run of samples. */
#pragma once

#include "kernels/sample/cpu/steps-tmpl.h"

/* Arrays a power of two apart would crowd into the same sets of the cache. */
#define RUN_PITCH (TX_RUN + TX_SPAN + 16)

typedef struct Channels {
  _Alignas(TX_CACHE_LINE) float of[4][RUN_PITCH];
} Channels;

TX_INLINE void start_terms(TxTerms *terms) {
  terms->count = 0;
  terms->border_share = NULL;
}

static void add_term(TxTerms *terms, const float gain[4], const float *values) {
  if (gain[0] == 0 && gain[1] == 0 && gain[2] == 0 && gain[3] == 0)
    return;
  terms->gain[terms->count] = gain;
  terms->values[terms->count++] = values;
}

static void add_channels(TxTerms *terms, const TxMix *mix, const TxSource *source,
                         const Channels *channels) {
  for (int c = 0; c < tx_pixel_channels(source->layout); c++)
    add_term(terms, mix->gain[source->first_column + c], channels->of[c]);
}

/* Whether taps outside the picture add a term of their own. */
static bool mixes_misses(const TxSampleItem *item) {
  return item->method != TX_METHOD_DIRECT && tx_blends_border(&item->picture);
}

static void add_misses(TxTerms *terms, const TxMix *mix, int source, const float *misses) {
  add_term(terms, mix->outside[source], misses);
  if (source == 0)
    terms->border_share = misses;
}

/* The terms that count in one slot. */
typedef struct SlotTerms {
  int count;
  float gain[TX_MAX_TERMS];
  const float *values[TX_MAX_TERMS];
} SlotTerms;

TX_INLINE void find_slot_terms(const TxTerms *terms, int k, SlotTerms *own) {
  own->count = 0;
  for (int t = 0; t < terms->count; t++) {
    own->gain[own->count] = terms->gain[t][k];
    own->values[own->count] = terms->values[t];
    own->count += terms->gain[t][k] != 0;
  }
}
