/* math/blend.h for a batch of a thread's samples, from the words in the scratch memory. N is the
 * store's number of slots, or more. */
#pragma once

#include "kernels/compose/cuda/cell.cuh"
#include "kernels/sample/cuda/store.cuh"

/* Colours in codes, and alphas from 0 to 1. */
template <int N> struct Colors { float slots[N][TX_BATCH], alphas[TX_BATCH]; };

struct Batch {
  const TxBlendJob &job;
  Scratch scratch;
  TxRect rect;
  int store;
  int x, y, count; /* as in a Run */
  int in_cell;     /* the number of the first sample there */

  __device__ Batch(const TxGpuBlendJob &job, const TxGpuPiece &piece, const Tile &cell,
                   const Run &run)
      : job(job.blend), scratch(job, piece), rect(piece.scene.rect), store(cell.part), x(run.x),
        y(run.y), count(run.count), in_cell((y - cell.y) * TX_TILE_WIDTH + x - cell.x) {}

  __device__ __forceinline__ void advance() {
    y += TX_BATCH * LANE_ROWS;
    count -= TX_BATCH;
    in_cell += TX_BATCH * LANE_ROWS * TX_TILE_WIDTH;
  }

  /* Samples past the end stand for the last. */
  __device__ __forceinline__ float2 place(int k) const {
    return {tx_sample_place(job.stores[store].x, rect.x, x),
            tx_sample_place(job.stores[store].y, rect.y, y + min(k, count - 1) * LANE_ROWS)};
  }

  /* tx_slot_bits() backwards. A narrow word is repeated, which lets a rotation swap its bytes. */
  __device__ __forceinline__ void read(int item, const TxStore &from, int slot,
                                       float (&codes)[TX_BATCH]) const {
    int bytes = tx_scratch_word_bytes(&from), byte = in_cell * bytes;
    const uint8_t *at = scratch.plane(item, slot < from.n_targets ? slot : 0, bytes) + (byte & ~3);
    uint32_t picks = (bytes == 1 ? 0 : bytes == 2 ? 0x1010 : 0x3210) + byte % 4 * 0x1111;
    uint32_t mask = tx_round_code(from.max[slot], 0);
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++, at += LANE_ROWS * TX_TILE_WIDTH * bytes) {
      uint32_t word = __byte_perm(*(const uint32_t *)at, 0, picks);
      uint32_t code = __funnelshift_r(word, word, from.shift[slot]) & mask;
      codes[k] = __uint_as_float(code | TX_INTEGER_BIAS_BITS) - TX_INTEGER_BIAS;
    }
  }
};

template <int N>
TX_DEVICE void move_towards(Colors<N> &colors, const Colors<N> &goal, int k, float share) {
  TX_UNROLL
  for (int i = 0; i < N; i++)
    colors.slots[i][k] = tx_between(colors.slots[i][k], goal.slots[i][k], share);
}

template <int N> TX_DEVICE Colors<N> read_lens(const Batch &batch, TxOpacity opacity, int item) {
  const TxStore &store = batch.job.output.stores[batch.store];
  Colors<N> colors;
  TX_UNROLL
  for (int i = 0; i < N; i++)
    batch.read(item, store, i, colors.slots[i]);
  bool has_matte = opacity == TX_OPACITY_IN_MATTE;
  int slot = has_matte ? 0 : batch.job.stores[batch.store].alpha_slot;
  TX_UNROLL
  for (float &alpha : colors.alphas)
    alpha = 1;
  if (opacity == TX_OPACITY_FULL || slot < 0)
    return colors;
  const TxStore &holder = has_matte ? batch.job.matte.stores[batch.store] : store;
  batch.read(item + has_matte, holder, slot, colors.alphas);
  float per_code = 1 / holder.max[slot];
  TX_UNROLL
  for (float &alpha : colors.alphas)
    alpha *= per_code;
  return colors;
}

/* The first lens is faded in over the second. */
template <int N>
TX_DEVICE Colors<N> read_layer(const Batch &batch, const TxBlendLayer &layer, int n_lenses,
                               int item) {
  Colors<N> colors =
      read_lens<N>(batch, layer.opacity, item + (n_lenses - 1) * tx_items_per_lens(&layer));
  if (n_lenses == 1)
    return colors;
  Colors<N> first = read_lens<N>(batch, layer.opacity, item);
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++) {
    float share = tx_mask_at(&layer.seam, batch.place(k).x, batch.place(k).y);
    colors.alphas[k] = tx_between(colors.alphas[k], first.alphas[k], share);
    move_towards(colors, first, k, share);
  }
  return colors;
}

/* The entry's words are those of the items from `item` on. */
template <int N>
TX_DEVICE void blend_layer(const Batch &batch, TxLayerEntry entry, int item, Colors<N> &result) {
  const TxBlendLayer &layer = batch.job.layers[entry.layer];
  float coverages[TX_BATCH];
  bool is_opaque = true;
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++) {
    coverages[k] = 1;
    is_opaque &= result.alphas[k] == 1;
  }
  if (entry.is_partial) {
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++) {
      float2 at = batch.place(k);
      coverages[k] = tx_lesser(tx_outline_coverage(&layer.outline, at.x, at.y),
                               tx_mask_at(&layer.sight, at.x, at.y));
    }
  }
  Colors<N> own = read_layer<N>(batch, layer, entry.n_lenses, item);
  /* Over what is opaque the total is 1, and needs no division. */
  bool is_plain = is_opaque && layer.op == TX_OPERATOR_OVER;
  float shares[TX_BATCH];
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++)
    shares[k] = coverages[k] * (own.alphas[k] * layer.alpha);
  if (!is_plain) {
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++)
      shares[k] =
          tx_blend_in(layer.op, coverages[k], own.alphas[k] * layer.alpha, &result.alphas[k]);
  }
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++)
    move_towards(result, own, k, shares[k]);
}

template <int N> TX_DEVICE Colors<N> paint_background(const Batch &batch) {
  const TxBlendStore &own = batch.job.stores[batch.store];
  Colors<N> colors;
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++) {
    int square = tx_square_at(batch.rect.x + (batch.x << own.x.sub),
                              batch.rect.y + ((batch.y + k * LANE_ROWS) << own.y.sub));
    TX_UNROLL
    for (int i = 0; i < N; i++)
      colors.slots[i][k] = square ? own.squares[1].value[i] : own.squares[0].value[i];
    colors.alphas[k] = tx_first_alpha(&batch.job);
  }
  return colors;
}

template <int N> TX_DEVICE void store_colors(const Batch &batch, const Colors<N> &colors) {
  const TxBlendJob &job = batch.job;
  const TxStore &store = job.output.stores[batch.store];
  TxSlots slots[TX_BATCH] = {};
  TX_UNROLL
  for (int i = 0; i < N; i++) {
    bool is_alpha = N > 1 && i == job.stores[batch.store].alpha_slot;
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++)
      slots[k].value[i] = is_alpha
                              ? tx_last_alpha(tx_least_alpha(&job), colors.alphas[k]) * store.max[i]
                              : colors.slots[i][k];
  }
  store_batch(job.output, batch.store,
              {(batch.rect.x >> store.sub_x) + batch.x, (batch.rect.y >> store.sub_y) + batch.y, 0,
               LANE_ROWS, batch.count},
              slots);
}
