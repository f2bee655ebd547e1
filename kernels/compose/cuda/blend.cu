/* A TxGpuBlendJob. The warps of a block ready its items side by side. For each cell, a thread has
 * them make its column in shared memory, and then blends that in registers and stores it once. */
#define TX_PANORAMA_KERNELS
#define TX_STORES_TO_SHARED
#define LANE_ROWS 2

#include "kernels/compose/cuda/blend-batch.cuh"
#include "kernels/compose/cuda/ready-item.cuh"

TX_DEVICE int count_items(const TxBlendJob &job, TxLayerEntry entry) {
  return tx_entry_items(&entry, &job.layers[entry.layer]);
}

template <int N>
TX_DEVICE void blend_run(const TxGpuBlendJob &job, const TxGpuPiece &piece, Tile cell, Run run) {
  const TxLayerEntry *entries = job.blend.entries + piece.scene.first;
  int n_entries = piece.scene.count;
#pragma unroll 1
  for (Batch batch(job, piece, cell, run); batch.count > 0; batch.advance()) {
    Colors<N> result = paint_background<N>(batch);
#pragma unroll 1
    for (int e = 0, item = 0; e < n_entries; item += count_items(job.blend, entries[e++]))
      blend_layer(batch, entries[e], item, result);
    store_colors(batch, result);
  }
}

/* Called by the whole block. */
static __device__ __noinline__ void make_deep_cell(const TxGpuBlendJob &job,
                                                   const TxGpuPiece &piece, int number) {
  Tile cell = find_cell(job.blend, piece, number);
  Run run = find_run<TX_BLEND_THREADS>(cell, piece.cell_rows);
  Batch batch(job, piece, cell, run);
  Colors<4> result = paint_background<4>(batch);
  const TxLayerEntry *entry = job.blend.entries + piece.scene.first;
#pragma unroll 1
  for (int left = piece.scene.count; left > 0; left--, entry++) {
    int n_items = count_items(job.blend, *entry);
    ready_cells(job, piece, entry, n_items, number);
    __syncthreads();
    run_items(0, n_items, cell, run);
    if (run.count > 0)
      blend_layer(batch, *entry, 0, result);
    __syncthreads();
  }
  store_colors(batch, result);
}

extern "C" __global__ void
__launch_bounds__(TX_BLEND_THREADS,
                  resident_blocks(TX_BLEND_THREADS, TX_BLEND_BLOCKS *TX_BLEND_THREADS, 256))
    tx_blend(const __grid_constant__ TxGpuBlendJob job) {
  const TxGpuPiece &piece = job.pieces[last_at_most(
      job.n_pieces, blockIdx.x, [&](int i) { return job.pieces[i].first_block; })];
  int first = (blockIdx.x - piece.first_block) * piece.block_cells;
  if (piece.is_deep) {
    make_deep_cell(job, piece, first);
    return;
  }
  ready_cells(job, piece, job.blend.entries + piece.scene.first, piece.n_items, first);
#pragma unroll 1
  for (int i = 0; i < piece.block_cells; i++) {
    Tile cell = find_cell(job.blend, piece, first + i);
    if (cell.part == job.blend.output.n_stores)
      return;
    bool is_lone = piece.lone_item != TX_NO_ITEM;
    if (i == 0 || !is_lone) /* the last cell's words are no longer read */
      __syncthreads();
    Run run = find_run<TX_BLEND_THREADS>(cell, piece.cell_rows);
    run_items(i * piece.n_items, piece.n_items, cell, run);
    int n_slots = is_lone ? 0 : job.blend.output.stores[cell.part].n_slots;
    if (n_slots == 1)
      blend_run<1>(job, piece, cell, run);
    else if (n_slots == 2)
      blend_run<2>(job, piece, cell, run);
    else if (n_slots > 2)
      blend_run<4>(job, piece, cell, run);
  }
}
