#include "kernels/sample/cuda/wall/plan.h"

#include "kernels/sample/math/taps.h"

G_STATIC_ASSERT(sizeof(TxWallJob) <= TX_MAX_JOB_SIZE);

extern const unsigned char tx_wall_fatbin[];

enum {
  MOST_BLOCK_ROWS = 16,
  BLOCKS_PER_MULTIPROCESSOR = 16, /* blocks shrink until there are so many */
};

bool tx_wall_takes(const TxOutput *output, const TxSampleItem *item) {
  bool takes = item->method <= TX_METHOD_WEIGHTED && item->axis_aligned && !item->transposed &&
               item->picture.address_x == TX_ADDRESS_CLAMP_TO_EDGE &&
               item->picture.address_y == TX_ADDRESS_CLAMP_TO_EDGE;
  for (int p = 0; p < item->n_parts && takes; p++)
    takes = tx_pixel_is_8bit(item->sources[p].layout) &&
            (item->sources[p].plane.pitch | output->targets[p].pitch) % 4 == 0;
  return takes;
}

static TxPaneAxis plan_axis(TxFixed start, TxFixed step, TxSiting siting, TxFixed rounding) {
  TxSiting unscaled = {0, siting.origin};
  return (TxPaneAxis){tx_source_coordinate(start, unscaled, rounding << siting.sub), step};
}

static TxPane plan_pane(const TxOutput *output, const TxSampleItem *item, int p) {
  const TxSource *source = &item->sources[p];
  const TxPart *part = &item->parts[p];
  TxFixed rounding = tx_tap_rounding(item->method, source->layout, part->nearest);
  TxPaneFilter filter = part->nearest ? TX_PANE_NEAREST : TX_PANE_LINEAR;
  if (item->method == TX_METHOD_WEIGHTED)
    filter = item->alpha.flattens ? TX_PANE_FLATTENED : TX_PANE_WEIGHTED;
  return (TxPane){
      .across = plan_axis(part->u.start, part->u.per_x, source->x, rounding),
      .down = plan_axis(part->v.start, part->v.per_y, source->y, rounding),
      .in = source->plane.data,
      .out = tx_target_sample(&output->targets[p], item->x >> part->x.sub, item->y >> part->y.sub),
      .in_pitch = (uint32_t)source->plane.pitch,
      .out_pitch = (uint32_t)output->targets[p].pitch,
      .in_width = source->plane.width,
      .in_height = source->plane.height,
      .width = part->width,
      .height = part->height,
      .ground = source->border,
      .pixel_bytes = tx_pixel_bytes(source->layout),
      .sub_x = source->x.sub,
      .sub_y = source->y.sub,
      .alpha_byte = item->alpha.channel,
      .filter = filter,
  };
}

int tx_wall_prepare(TxWallJob *job, const TxOutput *output, const TxSampleItem *items,
                    int n_items) {
  int count = 0;
  for (job->n_panes = 0; count < n_items && job->n_panes + items[count].n_parts <= TX_MOST_PANES;
       count++)
    for (int p = 0; p < items[count].n_parts; p++)
      job->panes[job->n_panes++] = plan_pane(output, &items[count], p);
  return count;
}

static unsigned number_blocks(TxWallJob *job) {
  unsigned n_blocks = 0;
  for (TxPane *pane = job->panes; pane < job->panes + job->n_panes; pane++) {
    int lead = (int)((uintptr_t)pane->out % 4);
    pane->columns = tx_div_up(lead + pane->width * pane->pixel_bytes, 4 * TX_WALL_THREADS);
    pane->first_block = n_blocks;
    n_blocks += pane->columns * tx_div_up(pane->height, job->block_rows);
  }
  return n_blocks;
}

static TxCudaLaunch plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction wall = {tx_wall_fatbin, "tx_wall", TRUE};
  TxWallJob *job = data;
  job->block_rows = MOST_BLOCK_ROWS;
  unsigned n_blocks, wanted = BLOCKS_PER_MULTIPROCESSOR * gpu->n_multiprocessors;
  while ((n_blocks = number_blocks(job)) < wanted && job->block_rows > TX_WALL_BATCH)
    job->block_rows /= 2;
  return (TxCudaLaunch){
      .function = &wall, .grid = {n_blocks, 1, 1}, .block = {TX_WALL_THREADS, 1, 1}};
}

const TxKernel tx_wall_kernel = {
    .name = "sample", .job_size = sizeof(TxWallJob), .plan_cuda = plan_cuda};
