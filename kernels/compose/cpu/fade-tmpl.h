/* A tile in which one opaque picture shows evenly through another, in 8 bits. Every sample then has
 * the same share, so a row is blended byte by byte, whatever its bytes stand for. */
#pragma once

#include "kernels/compose/cpu/tile.h"

static bool is_even(const TxBlendJob *job, const TxLayerEntry *entry) {
  return !entry->is_partial && entry->n_lenses == 1 &&
         job->layers[entry->layer].opacity == TX_OPACITY_FULL;
}

/* Whether the lowest layer leaves nothing of the background, to the bit. */
static bool replaces_background(const TxBlendJob *job, const TxLayerEntry *entry) {
  return is_even(job, entry) && job->layers[entry->layer].alpha == 1;
}

static bool has_plain_bytes(const TxOutput *output) {
  return !output->paired && output->stores[0].max[0] == UINT8_MAX;
}

static void fade_bytes(const uint8_t *restrict below, const uint8_t *restrict above, float share,
                       uint8_t *restrict to, int n) {
  for (int i = 0; i < n; i++)
    to[i] = (uint8_t)tx_round_code(tx_between(below[i], above[i], share), 0);
}

/* The x of RGBx may have come through from a picture. */
static void make_opaque(uint8_t *restrict pixels, uint32_t alpha, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    uint32_t word = tx_load_word(pixels + 4 * i, 4) | alpha;
    memcpy(pixels + 4 * i, &word, sizeof word);
  }
}

/* False, with nothing done, for any other tile. */
static bool try_fade(const TxBlendJob *job, const TxScenePiece *tile, const TxOutput *sampled) {
  const TxOutput *output = &job->output;
  if (tile->count != 2 || !has_plain_bytes(output))
    return false;
  const TxLayerEntry *entries = &job->entries[tile->first];
  const TxBlendLayer *top = &job->layers[entries[1].layer];
  if (!replaces_background(job, entries) || !is_even(job, entries + 1) ||
      top->op == TX_OPERATOR_SOURCE)
    return false;
  float alpha = 1, share = tx_blend_in(top->op, 1, top->alpha, &alpha);
  for (int p = 0; p < output->n_stores; p++) {
    const TxStore *store = &output->stores[p];
    int n = tx_div_up(tile->rect.width, 1 << store->sub_x), slot = job->stores[p].alpha_slot;
    for (int t = store->first_target; t < store->first_target + store->n_targets; t++) {
      for (int y = 0; y << store->sub_y < tile->rect.height; y++) {
        uint8_t *to = tx_target_sample(&output->targets[t], tile->rect.x >> store->sub_x,
                                       (tile->rect.y >> store->sub_y) + y);
        fade_bytes(tx_target_sample(&sampled[0].targets[t], 0, y),
                   tx_target_sample(&sampled[1].targets[t], 0, y), share, to, n * store->bytes);
        if (slot >= 0 && store->bytes == 4)
          make_opaque(to, (uint32_t)UINT8_MAX << store->shift[slot], n);
      }
    }
  }
  return true;
}
