/* math/blend.h row by row, in plain loops for the compiler to vectorize. */
#include "kernels/compose/cpu/fade-tmpl.h"
#include "kernels/compose/cpu/tile.h"
#include "kernels/sample/cpu/words.h"

/* Arrays a power of two apart would crowd into the same sets of the cache. */
#define ROW_PITCH (TX_BLEND_WIDTH + 16)

/* Colours in codes, and an alpha from 0 to 1. */
typedef struct Colors {
  _Alignas(32) float slots[4][ROW_PITCH];
  float alpha[ROW_PITCH];
} Colors;

/* A row of one store's samples in a tile. */
typedef struct Row {
  const TxBlendJob *job;
  int index; /* of the store */
  const TxStore *store;
  const TxBlendStore *blend;
  TxRect rect;
  int n, y;
  float xs[TX_BLEND_WIDTH]; /* where the samples lie */
} Row;

static float row_place(const Row *row) {
  return tx_sample_place(row->blend->y, row->rect.y, row->y);
}

/* Reading and writing */

TX_INLINE void load_words(const uint8_t *restrict from, int step, int bytes,
                          uint32_t *restrict words, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    uint16_t half = 0;
    if (bytes == 2)
      memcpy(&half, from + i * step, sizeof half);
    words[i] = bytes == 1   ? from[i * step]
               : bytes == 2 ? half
                            : tx_load_word(from + i * step, bytes);
  }
}

/* tx_slot_bits() backwards, for a row of a scratch frame. */
static void read_codes(const TxOutput *sampled, const Row *row,
                       float (*restrict slots)[ROW_PITCH]) {
  const TxStore *store = &sampled->stores[row->index];
  const int n = row->n;
  uint32_t words[TX_BLEND_WIDTH];
  for (int k = 0; k < store->n_slots; k++) {
    if (k < store->n_targets) {
      const TxTarget *target = &sampled->targets[store->first_target + k];
      const uint8_t *from = tx_target_sample(target, 0, row->y);
      if (target->step == store->bytes)
        TX_WITH_BYTES(store->bytes, load_words(from, BYTES, BYTES, words, n))
      else
        TX_WITH_BYTES(store->bytes, load_words(from, target->step, BYTES, words, n))
    }
    bool is_swapped = store->n_slots == 2 && store->component[0] == store->component[1];
    const int shift = store->shift[k];
    const uint32_t mask = (uint32_t)store->max[k];
    for (int i = 0; i < n && !is_swapped; i++)
      slots[k][i] = (float)(int32_t)(words[i] >> shift & mask);
    for (int i = 0; i < n && is_swapped; i++)
      slots[k][i] = (float)(int32_t)((words[i] >> 8 | words[i] << 8) & mask);
  }
}

/* A row's words for each of the store's targets. */
typedef struct Words {
  _Alignas(32) uint32_t of[TX_MAX_PLANES][ROW_PITCH];
} Words;

static void quantize(const Row *row, Colors *restrict colors, Words *restrict words) {
  const TxStore *store = row->store;
  const int n = row->n, alpha_slot = row->blend->alpha_slot;
  const float least = tx_least_alpha(row->job);
  for (int k = 0; k < store->n_slots; k++) {
    const TxStore own = {.max = {store->max[k]}, .shift = {store->shift[k]}};
    for (int i = 0; i < n && k == alpha_slot; i++)
      colors->slots[k][i] = tx_last_alpha(least, colors->alpha[i]) * own.max[0];
    if (k < store->n_targets)
      for (int i = 0; i < n; i++)
        words->of[k][i] = tx_slot_bits(&own, 0, colors->slots[k][i]);
    else
      for (int i = 0; i < n; i++)
        words->of[0][i] |= tx_slot_bits(&own, 0, colors->slots[k][i]);
  }
}

static void write_row(const Row *row, const Words *words) {
  const TxStore *store = row->store;
  for (int t = 0; t < store->n_targets; t++) {
    const TxTarget *target = &row->job->output.targets[store->first_target + t];
    uint8_t *to = tx_target_sample(target, row->rect.x >> store->sub_x,
                                   (row->rect.y >> store->sub_y) + row->y);
    if (target->step == store->bytes)
      TX_WITH_BYTES(store->bytes, tx_narrow_words(words->of[t], to, BYTES, BYTES, row->n))
    else
      TX_WITH_BYTES(store->bytes, tx_narrow_words(words->of[t], to, target->step, BYTES, row->n))
  }
}

/* Weights */

static void fill(float *restrict values, float value, int n) {
  for (int i = 0; i < n; i++)
    values[i] = value;
}

/* Lowers each value to the mask's, where that is less. */
static void limit_by_mask(const TxMask *mask, const Row *row, float *restrict values) {
  if (!mask->values)
    return;
  const int n = row->n, x = mask->x, step = mask->step;
  const int first = (int)tx_mask_place(row->xs[0], x, step);
  const int last = (int)tx_mask_place(row->xs[n - 1], x, step) + 1;
  float columns[TX_BLEND_WIDTH], down = tx_mask_place(row_place(row), mask->y, step);
  for (int column = first; column <= last; column++)
    columns[column - first] = tx_mask_column(mask, column, down);
  for (int i = 0; i < n; i++) {
    float across = tx_mask_place(row->xs[i], x, step);
    int column = (int)across;
    float value =
        tx_between(columns[column - first], columns[column - first + 1], across - (float)column);
    values[i] = tx_lesser(values[i], tx_saturate(value));
  }
}

static void find_coverage(const TxBlendLayer *layer, const Row *row, float *restrict coverage) {
  const TxOutline outline = layer->outline;
  const float y = row_place(row);
  const int n = row->n;
  for (int i = 0; i < n; i++)
    coverage[i] = tx_sides_coverage(&outline, row->xs[i], y);
  if (outline.radius > 0)
    for (int i = 0; i < n; i++)
      coverage[i] = tx_lesser(coverage[i], tx_corner_coverage(&outline, row->xs[i], y));
  limit_by_mask(&layer->sight, row, coverage);
}

static void move_towards(float *restrict values, const float *restrict goals,
                         const float *restrict shares, int n) {
  for (int i = 0; i < n; i++)
    values[i] = tx_between(values[i], goals[i], shares[i]);
}

/* Layers */

static void read_lens(const TxBlendLayer *layer, const TxOutput *sampled, const Row *row,
                      Colors *colors) {
  const int n = row->n, slot = row->blend->alpha_slot;
  read_codes(sampled, row, colors->slots);
  if (layer->opacity == TX_OPACITY_IN_MATTE) {
    read_codes(sampled + 1, row, &colors->alpha);
    for (int i = 0; i < n; i++)
      colors->alpha[i] *= 1.0f / TX_MATTE_MAX;
  } else if (layer->opacity == TX_OPACITY_IN_SLOT && slot >= 0) {
    const float per_code = 1 / row->store->max[slot];
    for (int i = 0; i < n; i++)
      colors->alpha[i] = colors->slots[slot][i] * per_code;
  } else {
    fill(colors->alpha, 1, n);
  }
}

static void read_layer(const TxLayerEntry *entry, const TxOutput *sampled, const Row *row,
                       Colors *colors) {
  const TxBlendLayer *layer = &row->job->layers[entry->layer];
  read_lens(layer, sampled + (ptrdiff_t)(entry->n_lenses - 1) * tx_items_per_lens(layer), row,
            colors);
  if (entry->n_lenses == 1)
    return;
  Colors front;
  float shares[TX_BLEND_WIDTH];
  read_lens(layer, sampled, row, &front);
  fill(shares, 1, row->n);
  limit_by_mask(&layer->seam, row, shares);
  for (int k = 0; k < row->store->n_slots; k++)
    move_towards(colors->slots[k], front.slots[k], shares, row->n);
  move_towards(colors->alpha, front.alpha, shares, row->n);
}

/* Replaces the coverage by the share of the layer's colour. */
TX_INLINE void find_shares(TxOperator op, float alpha, const float *restrict opacity,
                           float *restrict alphas, float *restrict coverage, int n) {
  for (int i = 0; i < n; i++)
    coverage[i] = tx_blend_in(op, coverage[i], opacity[i] * alpha, &alphas[i]);
}

static void blend_layer(const TxLayerEntry *entry, const TxOutput *sampled, const Row *row,
                        Colors *result) {
  const TxBlendLayer *layer = &row->job->layers[entry->layer];
  Colors own;
  float shares[TX_BLEND_WIDTH];
  read_layer(entry, sampled, row, &own);
  if (entry->is_partial)
    find_coverage(layer, row, shares);
  else
    fill(shares, 1, row->n);
  if (layer->op == TX_OPERATOR_OVER)
    find_shares(TX_OPERATOR_OVER, layer->alpha, own.alpha, result->alpha, shares, row->n);
  else if (layer->op == TX_OPERATOR_AVERAGE)
    find_shares(TX_OPERATOR_AVERAGE, layer->alpha, own.alpha, result->alpha, shares, row->n);
  else if (layer->op == TX_OPERATOR_SOURCE)
    find_shares(TX_OPERATOR_SOURCE, layer->alpha, own.alpha, result->alpha, shares, row->n);
  else
    find_shares(TX_OPERATOR_ADD, layer->alpha, own.alpha, result->alpha, shares, row->n);
  for (int k = 0; k < row->store->n_slots; k++)
    if (k != row->blend->alpha_slot)
      move_towards(result->slots[k], own.slots[k], shares, row->n);
}

static void start_with_background(const Row *row, Colors *restrict colors) {
  const int n = row->n, x = row->rect.x, sub = row->store->sub_x;
  const int y = row->rect.y + (row->y << row->store->sub_y);
  for (int k = 0; k < row->store->n_slots; k++) {
    const float even = row->blend->squares[0].value[k], odd = row->blend->squares[1].value[k];
    if (even == odd)
      fill(colors->slots[k], even, n);
    else
      for (int i = 0; i < n; i++)
        colors->slots[k][i] = tx_square_at(x + (i << sub), y) ? odd : even;
  }
  fill(colors->alpha, tx_first_alpha(row->job), n);
}

static void blend_row(const Row *row, const TxScenePiece *tile, const TxOutput *sampled,
                      Colors *result) {
  const TxBlendJob *job = row->job;
  if (tile->count == 0)
    start_with_background(row, result);
  for (int e = 0; e < tile->count; e++) {
    const TxLayerEntry *entry = &job->entries[tile->first + e];
    const TxBlendLayer *layer = &job->layers[entry->layer];
    if (e == 0 && replaces_background(job, entry)) {
      read_layer(entry, sampled, row, result);
    } else {
      if (e == 0)
        start_with_background(row, result);
      blend_layer(entry, sampled, row, result);
    }
    sampled += tx_entry_items(entry, layer);
  }
}

static void blend_tile(const TxBlendJob *job, const TxScenePiece *tile, const TxOutput *sampled) {
  if (try_fade(job, tile, sampled))
    return;
  for (int p = 0; p < job->output.n_stores; p++) {
    const TxStore *store = &job->output.stores[p];
    Row row = {job,        p,
               store,      &job->stores[p],
               tile->rect, .n = tx_div_up(tile->rect.width, 1 << store->sub_x)};
    for (int i = 0; i < row.n; i++)
      row.xs[i] = tx_sample_place(row.blend->x, row.rect.x, i);
    Colors result;
    Words words;
    for (; row.y << store->sub_y < row.rect.height; row.y++) {
      bool starts_square = (row.rect.y + (row.y << store->sub_y)) % TX_CHECKER_SIDE == 0;
      if (tile->count > 0 || row.y == 0 || starts_square) {
        blend_row(&row, tile, sampled, &result);
        quantize(&row, &result, &words);
      }
      write_row(&row, &words);
    }
  }
}

TxBlendTileFunc *const TX_CPU_OWN(tx_blend_tile) = blend_tile;
