#include "kernels/compose/cuda/plan.h"

enum {
  MOST_READY_ITEMS = 8,
  MOST_SCRATCH_BYTES = 16 << 10, /* enough for an entry's four items in any format */
};

G_STATIC_ASSERT(sizeof(TxGpuBlendJob) <= TX_MAX_JOB_SIZE);
G_STATIC_ASSERT(MOST_READY_ITEMS * sizeof(TxReadyItem) + MOST_SCRATCH_BYTES <= 48 << 10);

extern const unsigned char tx_blend_fatbin[];

bool tx_joins_tiles(const TxSampleItem *item) {
  return item->method <= TX_METHOD_CONVERT && !tx_is_staged(item) &&
         (!item->axis_aligned || item->transposed);
}

static int count_cells(const TxBlendJob *job, const TxGpuPiece *piece, int cell_rows) {
  int count = 0;
  for (int p = 0; p < job->output.n_stores; p++)
    count += tx_count_cells(&job->stores[p], piece->scene.rect, cell_rows);
  return count;
}

static int find_sample_bytes(const TxOutput *output) {
  int bytes = sizeof(uint16_t); /* of a matte */
  for (const TxStore *store = output->stores; store < output->stores + output->n_stores; store++)
    bytes = MAX(bytes, store->n_targets * tx_scratch_word_bytes(store));
  return bytes;
}

static void fit_piece(TxGpuBlendJob *job, TxGpuPiece *piece, int most_rows, int most_cells) {
  int row_bytes = TX_TILE_WIDTH * job->sample_bytes;
  piece->is_deep = piece->n_items > MOST_READY_ITEMS ||
                   piece->n_items * row_bytes * TX_BLEND_LEAST_ROWS > MOST_SCRATCH_BYTES;
  int n_items = piece->is_deep ? 2 * TX_MAX_LENSES : piece->n_items;
  row_bytes *= piece->lone_item == TX_NO_ITEM ? n_items : 0;
  piece->cell_rows = piece->is_deep ? TX_BLEND_LEAST_ROWS : most_rows;
  while (piece->cell_rows * row_bytes > MOST_SCRATCH_BYTES)
    piece->cell_rows /= 2;
  piece->block_cells = CLAMP(TX_BLEND_WARPS / MAX(n_items, 1), 1, most_cells);
  job->n_ready = MAX(job->n_ready, piece->block_cells * n_items);
  job->scratch_bytes = MAX(job->scratch_bytes, piece->cell_rows * row_bytes);
}

/* Cells shrink until they fill the GPU. Where there are many more, a block takes one for each warp
 * that would otherwise have no item to ready. */
void tx_plan_blend_blocks(TxGpuBlendJob *job, TxGpuPiece *pieces, int n_pieces,
                          const TxGpuInfo *gpu) {
  int resident = TX_BLEND_BLOCKS * gpu->n_multiprocessors, most_rows = 2 * TX_CELL, n_cells;
  do {
    most_rows /= 2;
    n_cells = 0;
    for (int i = 0; i < n_pieces; i++)
      n_cells += count_cells(&job->blend, &pieces[i], most_rows);
  } while (n_cells < resident && most_rows > TX_BLEND_LEAST_ROWS);
  int most_cells = MAX(n_cells / (2 * resident), 1);

  *job = (TxGpuBlendJob){job->blend, .n_pieces = n_pieces,
                         .sample_bytes = find_sample_bytes(&job->blend.output)};
  for (TxGpuPiece *piece = pieces; piece < pieces + n_pieces; piece++) {
    fit_piece(job, piece, most_rows, most_cells);
    piece->first_block = job->n_blocks;
    job->n_blocks +=
        tx_div_up(count_cells(&job->blend, piece, piece->cell_rows), piece->block_cells);
  }
}

static TxCudaLaunch plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction blend = {tx_blend_fatbin, "tx_blend", FALSE};
  const TxGpuBlendJob *job = data;
  return (TxCudaLaunch){.function = &blend,
                        .grid = {job->n_blocks, 1, 1},
                        .block = {TX_BLEND_THREADS, 1, 1},
                        .shared_bytes = job->n_ready * sizeof(TxReadyItem) + job->scratch_bytes};
}

const TxKernel tx_gpu_blend_kernel = {
    .name = "blend", .job_size = sizeof(TxGpuBlendJob), .plan_cuda = plan_cuda};
