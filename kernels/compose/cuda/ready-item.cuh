/* Readies the items of a cell, and has them make its words. Those with two taps an axis take the
 * steps of their own kernels, and the others their definition. The functions are out of line, so
 * that none keeps registers from another. */
#pragma once

#include "kernels/compose/cuda/cell.cuh"
#include "kernels/sample/cuda/convert/convert-run.cuh"
#include "kernels/sample/cuda/direct/direct-run.cuh"
#include "kernels/sample/cuda/direct/weigh.cuh"
#include "kernels/sample/math/staged.h"

template <class T> TX_DEVICE void copy_by_warp(T *to, const T *from) {
  static_assert(sizeof(T) % sizeof(uint2) == 0 && alignof(T) >= alignof(uint2));
  constexpr unsigned n = sizeof(T) / sizeof(uint2);
  TX_UNROLL
  for (unsigned first = 0; first < n; first += WARP_SIZE)
    if (unsigned i = first + threadIdx.x % WARP_SIZE; i < n)
      ((uint2 *)to)[i] = ((const uint2 *)from)[i];
}

struct FoundItem {
  const TxSampleItem *item;
  bool is_matte, skips_clear;
};

/* Item `index` of those of the piece's entries from `entry` on. */
TX_DEVICE FoundItem find_item(const TxBlendJob &job, const TxGpuPiece &piece,
                              const TxLayerEntry *entry, int index) {
#pragma unroll 1
  for (;; entry++) {
    const TxBlendLayer &layer = job.layers[entry->layer];
    const TxSampleItem *items = job.items + layer.first_item;
    int per_lens = tx_items_per_lens(&layer), count = tx_entry_items(entry, &layer);
    if (piece.lone_item != TX_NO_ITEM)
      return {items + piece.lone_item};
    if (index < count)
      return {items + entry->first_lens * per_lens + index, per_lens > 1 && index % 2,
              per_lens > 1 && index == 0 && tx_may_skip_clear(&layer, entry)};
    index -= count;
  }
}

/* Leads one of the targets of the cell's store to the output, or to the scratch memory. */
TX_DEVICE void aim_target(TxOutput &output, int t, const TxGpuBlendJob &job,
                          const TxGpuPiece &piece, const Tile &cell, int index) {
  const TxStore &store = output.stores[cell.part];
  TxTarget &target = output.targets[store.first_target + t];
  if (piece.lone_item != TX_NO_ITEM) {
    TxRect rect = piece.scene.rect;
    target.data = tx_target_sample(&target, rect.x >> store.sub_x, rect.y >> store.sub_y);
    return;
  }
  target.step = tx_scratch_word_bytes(&store);
  target.pitch = TX_TILE_WIDTH * target.step;
  target.data = Scratch(job, piece).plane(index, t, target.step);
  target.data -= cell.y * target.pitch + cell.x * target.step;
}

/* Called by a whole warp, for the cell's item `index`. */
TX_DEVICE void make_ready(TxReadyItem &ready, const TxGpuBlendJob &job, const TxGpuPiece &piece,
                          const TxLayerEntry *entry, Tile cell, int index) {
  FoundItem found = find_item(job.blend, piece, entry, index);
  TxSampleItem &item = ready.job.item;
  copy_by_warp(&item, found.item);
  copy_by_warp(&ready.job.output, found.is_matte ? &job.blend.matte : &job.blend.output);
  __syncwarp();
  int lane = threadIdx.x % WARP_SIZE;
  if (lane < ready.job.output.stores[cell.part].n_targets)
    aim_target(ready.job.output, lane, job, piece, cell, index);
  if (lane < TX_MAX_PLANES)
    item.tilings[lane].height = piece.cell_rows;
  if (lane == 0) {
    tx_item_cut(&item, piece.scene.rect);
    ready.skips_clear = found.skips_clear;
  }
  __syncwarp();
  cell.part = tx_part_of_store(&item, cell.part);
  fit_patch(item, cell, ready.patch);
}

/* Called by the whole block. Readies the first `n_items` from `entry` on, for each of its cells. */
static __device__ __noinline__ void ready_cells(const TxGpuBlendJob &job, const TxGpuPiece &piece,
                                                const TxLayerEntry *entry, int n_items,
                                                int first_cell) {
#pragma unroll 1
  for (int i = threadIdx.x / WARP_SIZE; i < piece.block_cells * n_items; i += TX_BLEND_WARPS) {
    Tile cell = find_cell(job.blend, piece, first_cell + i / n_items);
    if (cell.part < job.blend.output.n_stores)
      make_ready(ready_items[i], job, piece, entry, cell, i % n_items);
  }
}

/* Each of these makes a thread's run of ready_items[index]. */

static __device__ __noinline__ void run_direct(int index, Tile cell, Run run) {
  const TxReadyItem &ready = ready_items[index];
#pragma unroll 1
  for (unsigned left = ready.job.item.mixes[cell.part].sources; left; left &= left - 1) {
    cell.part = __ffs(left) - 1;
    if (tx_is_curved(&ready.job.item))
      sample_curve(ready.job, cell, &ready.patch, run);
    else
      sample_run(ready.job, cell, run, AffineLocator(ready.job.item, cell, run));
  }
}

static __device__ __noinline__ void run_weighted(int index, Tile cell, Run run) {
  const TxReadyItem &ready = ready_items[index];
  weigh_run(ready.job, run, CurvedLocator(ready.job.item, cell, &ready.patch, run));
}

static __device__ __noinline__ void run_converted(int index, Tile cell, Run run) {
  const TxReadyItem &ready = ready_items[index];
  convert_run(ready.job, cell, run, CurvedLocator(ready.job.item, cell, &ready.patch, run));
}

static __device__ __noinline__ void run_by_definition(int index, Tile cell, Run run) {
  const TxReadyItem &ready = ready_items[index];
  const TxStore *store = &ready.job.output.stores[cell.part];
#pragma unroll 1
  for (int y = run.y; y < run.y + run.count * LANE_ROWS; y += LANE_ROWS) {
    if (ready.skips_clear &&
        *(uint16_t *)tx_target_sample(&(&ready)[1].job.output.targets[cell.part], run.x, y) == 0)
      continue;
    TxSlots slots = tx_staged_slots(&ready.job.item, cell.part, &ready.patch, run.x, y);
    tx_output_write(store, &ready.job.output.targets[store->first_target], &slots, run.x, y);
  }
}

/* Called by a whole warp, which can then read its columns. Mattes come before their colours. */
TX_DEVICE void run_items(int first, int n_items, const Tile &cell, const Run &run) {
#pragma unroll 1
  for (int index = first + n_items - 1; index >= first && run.count > 0; index--) {
    const TxSampleItem &item = ready_items[index].job.item;
    if (item.method == TX_METHOD_DIRECT)
      run_direct(index, cell, run);
    else if (item.method == TX_METHOD_WEIGHTED)
      run_weighted(index, cell, run);
    else if (item.method == TX_METHOD_CONVERT && !tx_is_staged(&item))
      run_converted(index, cell, run);
    else
      run_by_definition(index, cell, run);
  }
  __syncwarp();
}
