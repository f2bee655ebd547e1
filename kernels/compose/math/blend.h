/* The job that makes the tiles in which no one picture shows by itself, and its arithmetic.
 *
 * A sample starts as the background. Each layer's item gives whole codes of the output, as if it
 * had been stored, and these are blended in as floats, from the bottom up. Alpha is straight. */
#pragma once

#include "kernels/color/format.h"
#include "kernels/compose/math/coverage.h"
#include "kernels/sample/math/cut.h"

/* The first three have the numbers of the property `operator`. */
typedef enum TxOperator {
  TX_OPERATOR_SOURCE,
  TX_OPERATOR_OVER,
  TX_OPERATOR_ADD,
  TX_OPERATOR_AVERAGE,
} TxOperator;

/* Where a layer's own alpha comes from. */
typedef enum TxOpacity {
  TX_OPACITY_FULL,
  TX_OPACITY_IN_SLOT,  /* its item stores it, in the output's alpha or in the x of RGBx */
  TX_OPACITY_IN_MATTE, /* another item makes it, for TxBlendJob.matte */
} TxOpacity;

#define TX_NO_ITEM (-1)
#define TX_MAX_LENSES 2
#define TX_MATTE_MAX 65535

typedef struct TxBlendLayer {
  TxOutline outline;
  TxMask sight; /* the coverage by what the lens sees */
  TxMask seam;  /* the first lens's share, where there are two */
  float alpha;
  TxOperator op;
  TxOpacity opacity;
  int first_item; /* among the job's. Each lens has one, and after it its matte if there are any */
} TxBlendLayer;

/* A layer within one rectangle. It has no padding, so that entries compare by their bytes. */
typedef struct TxLayerEntry {
  uint16_t layer;
  uint8_t first_lens, n_lenses;
  uint32_t is_partial; /* else its coverage is 1 throughout */
} TxLayerEntry;

/* A rectangle of the output's pixels, and the layers in it from the bottom up. */
typedef struct TxScenePiece {
  TxRect rect;
  int first, count; /* of the entries */
} TxScenePiece;

/* A tile is a piece of at most this width, and as high as a cell of chroma at most. */
#define TX_BLEND_WIDTH 512

#define TX_CHECKER_SIDE 8

/* Sample i lies at i * 2^sub + first, in pixels. */
typedef struct TxBlendAxis {
  int sub;
  float first;
} TxBlendAxis;

/* What is the same all over one store. */
typedef struct TxBlendStore {
  TxBlendAxis x, y;
  int alpha_slot;     /* -1 for none */
  TxSlots squares[2]; /* the background: a chequerboard of these */
} TxBlendStore;

typedef struct TxBlendJob {
  TxOutput output, matte; /* the second is not bound */
  TxBlendStore stores[TX_MAX_STORES];
  float background_alpha;
  bool averages;
  int n_tiles;
  int widest, tallest, deepest; /* among the tiles; the last in items */
  const TxScenePiece *tiles;
  const TxLayerEntry *entries;
  const TxBlendLayer *layers;
  const TxSampleItem *items;
} TxBlendJob;

TX_INLINE int tx_items_per_lens(const TxBlendLayer *layer) {
  return layer->opacity == TX_OPACITY_IN_MATTE ? 2 : 1;
}

TX_INLINE int tx_entry_items(const TxLayerEntry *entry, const TxBlendLayer *layer) {
  return entry->n_lenses * tx_items_per_lens(layer);
}

/* Whether the entry's colour is of no account where its opacity is 0. */
TX_INLINE bool tx_may_skip_clear(const TxBlendLayer *layer, const TxLayerEntry *entry) {
  return layer->op != TX_OPERATOR_SOURCE && entry->n_lenses == 1;
}

/* Where sample i of a tile lies in the output, on an axis along which that begins at `first`. */
TX_INLINE float tx_sample_place(TxBlendAxis axis, int first, int i) {
  return (float)(first + (i << axis.sub)) + axis.first;
}

/* Which of the background's squares a pixel lies in. */
TX_INLINE int tx_square_at(int x, int y) {
  return (x ^ y) / TX_CHECKER_SIDE % 2;
}

/* The alpha to start from. Under TX_OPERATOR_AVERAGE it is the sum of the weights. */
TX_INLINE float tx_first_alpha(const TxBlendJob *job) {
  return job->averages ? 0 : job->background_alpha;
}

TX_INLINE float tx_last_alpha(float background_alpha, float alpha) {
  return tx_greater(background_alpha, tx_lesser(alpha, 1));
}

/* The least alpha of the result. */
TX_INLINE float tx_least_alpha(const TxBlendJob *job) {
  return job->averages ? job->background_alpha : 0;
}

/* Takes a layer into `alpha`, and gives the share that its colour has in the new one. */
TX_INLINE float tx_blend_in(TxOperator op, float coverage, float opacity, float *alpha) {
  float weight = coverage * opacity, below = *alpha;
  float total = op == TX_OPERATOR_AVERAGE  ? below + weight
                : op == TX_OPERATOR_SOURCE ? weight + below * (1 - coverage)
                                           : below + weight * (1 - below);
  *alpha = op == TX_OPERATOR_ADD ? tx_lesser(below + weight, 1) : total;
  float share = weight / total, if_clear = op == TX_OPERATOR_SOURCE ? coverage : 0;
  return total > 0 ? share : if_clear;
}
