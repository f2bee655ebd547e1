/* A TxBlendJob, with each item sampled by its definition. Column x of the grid takes tile x. */
#define TX_PANORAMA_KERNELS

#include "kernels/compose/cuda/shapes.h"
#include "kernels/sample/cuda/many.cuh"
#include "kernels/sample/math/staged.h"

constexpr int ROW_STEP = TX_TILE_THREADS / TX_TILE_WIDTH;
constexpr int N_OWN = TX_BLEND_ROWS / ROW_STEP;

/* Colours in codes, and an alpha from 0 to 1. */
struct Color {
  TxSlots slots;
  float alpha;
};

/* A thread's samples: (x, y + i * ROW_STEP) for i < count, among a store's in the tile. */
struct Column {
  TxRect rect;
  int store;
  int left, top; /* of the block */
  int x, y, count;

  __device__ float place_x(const TxBlendJob &job) const {
    return tx_sample_place(job.stores[store].x, rect.x, x);
  }
  __device__ float place_y(const TxBlendJob &job, int i) const {
    return tx_sample_place(job.stores[store].y, rect.y, y + i * ROW_STEP);
  }
};

/* False if the tile has fewer blocks than the grid has rows, and none for this one. */
TX_DEVICE bool find_column(const TxBlendJob &job, TxRect rect, Column &column) {
  int number = blockIdx.y, store = 0;
  for (; store < job.output.n_stores; store++) {
    int blocks = tx_blend_blocks(&job.stores[store], rect.width, rect.height);
    if (number < blocks)
      break;
    number -= blocks;
  }
  if (store == job.output.n_stores)
    return false;
  const TxBlendStore &own = job.stores[store];
  int across = tx_blend_columns(&own, rect.width);
  int left = number % across * TX_TILE_WIDTH, top = number / across * TX_BLEND_ROWS;
  int x = left + threadIdx.x % TX_TILE_WIDTH, y = top + threadIdx.x / TX_TILE_WIDTH;
  int rows = max(tx_div_up(rect.height, 1 << own.y.sub) - y, 0);
  int count = x << own.x.sub < rect.width ? min(tx_div_up(rows, ROW_STEP), N_OWN) : 0;
  column = {rect, store, left, top, x, y, count};
  return true;
}

static __device__ __noinline__ TxSlots staged_slots(const TxSampleItem *item, int store,
                                                    const TxPatch *patch, int x, int y) {
  return tx_staged_slots(item, store, patch, x, y);
}

/* Called by the whole block. Gives `take(i, slots)` the whole codes of each sample that is wanted:
 * one bit for each. */
template <class Take>
TX_DEVICE void sample_item(const TxSampleItem *whole, const TxStore &store, const Column &column,
                           unsigned wanted, Take take) {
  __shared__ TxSampleItem item;
  if (!__syncthreads_or(wanted)) /* and the last item is no longer read */
    return;
  copy_together(&item, whole);
  __syncthreads();
  if (threadIdx.x == 0)
    tx_item_cut(&item, column.rect);
  __syncthreads();
  const TxPatch *patch =
      build_patch(item, {tx_part_of_store(&item, column.store), column.left, column.top});
#pragma unroll 1
  for (; wanted; wanted &= wanted - 1) {
    int i = __ffs(wanted) - 1;
    TxSlots slots = staged_slots(&item, column.store, patch, column.x, column.y + i * ROW_STEP);
    TX_UNROLL
    for (int k = 0; k < 4; k++)
      slots.value[k] = (float)tx_quantize(slots.value[k], store.max[k]);
    take(i, slots);
  }
}

/* Each thread's own, in shared memory. */
using Colors = Color[N_OWN][TX_TILE_THREADS];

TX_DEVICE void move_towards(TxSlots &slots, const TxSlots &goal, float share) {
  TX_UNROLL
  for (int k = 0; k < 4; k++)
    slots.value[k] = tx_between(slots.value[k], goal.value[k], share);
}

TX_DEVICE float slot_value(const TxSlots &slots, int slot) {
  const float *values = slots.value;
  return slot == 0 ? values[0] : slot == 1 ? values[1] : slot == 2 ? values[2] : values[3];
}

/* The second lens comes first, and the first is faded in over it. Samples that turn out to be clear
 * are no longer wanted. */
TX_DEVICE void sample_layer(const TxBlendJob &job, TxLayerEntry entry, const Column &column,
                            unsigned &wanted, Colors &colors) {
  const TxBlendLayer &layer = job.layers[entry.layer];
  int per_lens = tx_items_per_lens(&layer), slot = job.stores[column.store].alpha_slot;
  int last = (entry.first_lens + entry.n_lenses) * per_lens - 1;
#pragma unroll 1
  for (int index = last; index >= entry.first_lens * per_lens; index--) {
    bool is_matte = index % per_lens, fades = index <= last - per_lens;
    const TxStore &store = (is_matte ? job.matte : job.output).stores[column.store];
    auto take = [&](int i, const TxSlots &slots) TX_INLINE_LAMBDA {
      Color &color = colors[i][threadIdx.x];
      float share =
          fades ? tx_mask_at(&layer.seam, column.place_x(job), column.place_y(job, i)) : 1;
      float alpha = is_matte ? slots.value[0] * (1.0f / TX_MATTE_MAX)
                    : layer.opacity == TX_OPACITY_IN_SLOT && slot >= 0
                        ? slot_value(slots, slot) * (1 / store.max[slot])
                        : 1;
      if (is_matte || per_lens == 1)
        color.alpha = fades ? tx_between(color.alpha, alpha, share) : alpha;
      if (!is_matte && fades)
        move_towards(color.slots, slots, share);
      else if (!is_matte)
        color.slots = slots;
    };
    sample_item(&job.items[layer.first_item + index], store, column, wanted, take);
#pragma unroll 1
    for (int i = 0; i < N_OWN && is_matte && tx_may_skip_clear(&layer, &entry); i++)
      if (wanted >> i & 1 && colors[i][threadIdx.x].alpha == 0)
        wanted &= ~(1u << i);
  }
}

TX_DEVICE float find_coverage(const TxBlendJob &job, TxLayerEntry entry, const Column &column,
                              int i) {
  if (!entry.is_partial)
    return 1;
  const TxBlendLayer &layer = job.layers[entry.layer];
  float x = column.place_x(job), y = column.place_y(job, i);
  return tx_lesser(tx_outline_coverage(&layer.outline, x, y), tx_mask_at(&layer.sight, x, y));
}

/* A layer changes nothing where it has no coverage, and is not sampled there. */
TX_DEVICE void blend_layer(const TxBlendJob &job, TxLayerEntry entry, const Column &column,
                           Colors &result) {
  __shared__ Colors own;
  const TxBlendLayer &layer = job.layers[entry.layer];
  unsigned wanted = 0;
#pragma unroll 1
  for (int i = 0; i < column.count; i++)
    wanted |= (unsigned)(find_coverage(job, entry, column, i) > 0) << i;
  sample_layer(job, entry, column, wanted, own);
#pragma unroll 1
  for (; wanted; wanted &= wanted - 1) {
    int i = __ffs(wanted) - 1;
    Color &color = result[i][threadIdx.x];
    const Color &added = own[i][threadIdx.x];
    float share = tx_blend_in(layer.op, find_coverage(job, entry, column, i),
                              added.alpha * layer.alpha, &color.alpha);
    move_towards(color.slots, added.slots, share);
  }
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 1)
    tx_blend(const __grid_constant__ TxBlendJob job) {
  __shared__ Colors result;
  const TxScenePiece tile = job.tiles[blockIdx.x];
  Column column;
  if (!find_column(job, tile.rect, column))
    return;
  const TxStore &store = job.output.stores[column.store];
  const TxBlendStore &blend = job.stores[column.store];
  int x = (tile.rect.x >> store.sub_x) + column.x, y = (tile.rect.y >> store.sub_y) + column.y;
#pragma unroll 1
  for (int i = 0; i < column.count; i++) {
    int square = tx_square_at(x << store.sub_x, (y + i * ROW_STEP) << store.sub_y);
    result[i][threadIdx.x] = {blend.squares[square], tx_first_alpha(&job)};
  }
#pragma unroll 1
  for (int e = tile.first; e < tile.first + tile.count; e++)
    blend_layer(job, job.entries[e], column, result);
#pragma unroll 1
  for (int i = 0; i < column.count; i++) {
    Color &color = result[i][threadIdx.x];
    if (int slot = blend.alpha_slot; slot >= 0)
      color.slots.value[slot] = tx_last_alpha(tx_least_alpha(&job), color.alpha) * store.max[slot];
    tx_output_write(&store, &job.output.targets[store.first_target], &color.slots, x,
                    y + i * ROW_STEP);
  }
}
