#include "kernels/sample/cuda/plan/plan.h"

#include "kernels/sample/cuda/color/plan.h"
#include "kernels/sample/cuda/plan/blocks.h"
#include "kernels/sample/cuda/plan/shapes.h"

extern const unsigned char tx_layers_fatbin[], tx_panorama_fatbin[];

typedef enum Ability {
  TAKES_MANY = 1 << 0,  /* it has a kernel for a TxBatchJob, and that stores any packing */
  ANY_PACKING = 1 << 1, /* so does its kernel for one item */
} Ability;

static bool plan_panorama(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction direct = {tx_panorama_fatbin, "tx_panorama_direct", TRUE};
  static const TxCudaFunction convert = {tx_panorama_fatbin, "tx_panorama_convert", TRUE};
  TxSampleItem *item = &job->item;
  if (!tx_warp_is_panoramic(&item->warp))
    return false;
  tx_plan_column_tiles(item, terms);
  *plan = (TxBlockPlan){.function = &tx_any_item, .threads = TX_TILE_THREADS};
  if (item->method == TX_METHOD_DIRECT)
    *plan = (TxBlockPlan){.function = &direct, .threads = TX_DIRECT_THREADS};
  else if (item->method == TX_METHOD_CONVERT && !tx_is_staged(item))
    plan->function = &convert;
  return true;
}

/* A job takes the first that suits it. The last suits any. */
static const struct {
  TxBlockPlanner *plan;
  unsigned abilities;
} planners[] = {
    {plan_panorama, ANY_PACKING}, {tx_plan_staged, ANY_PACKING},   {tx_plan_enlarge, 0},
    {tx_plan_reduce, 0},          {tx_plan_separable, TAKES_MANY}, {tx_plan_pooled, ANY_PACKING},
    {tx_plan_lattice, 0},         {tx_plan_upright, TAKES_MANY},   {tx_plan_direct, ANY_PACKING},
    {tx_plan_packed, 0},          {tx_plan_windowed, 0},           {tx_plan_convert, ANY_PACKING},
    {tx_plan_wide, ANY_PACKING},
};

/* Numbers the parts' tiles into one row of blocks. */
static void stack_tiles(TxSampleItem *item) {
  item->n_blocks = 0;
  for (int p = 0; p < TX_MAX_PLANES; p++) {
    TxTiling *tiling = &item->tilings[p];
    tiling->first_block = item->n_blocks;
    if (p < item->n_parts && tiling->width > 0) {
      tiling->columns = tx_div_up(item->parts[p].width, tiling->width);
      tiling->reciprocal = UINT32_MAX / tiling->columns;
      item->n_blocks += tiling->columns * tx_div_up(item->parts[p].height, tiling->height);
    }
  }
}

/* A block takes several tiles, where it can, only if not all the blocks would run at once. */
static unsigned count_blocks(int n_tiles, const TxBlockPlan *plan, TxBlockTerms terms) {
  if (plan->most_blocks > 0)
    return MIN(plan->most_blocks, n_tiles);
  if (plan->resident == 0)
    return n_tiles;
  return CLAMP(plan->resident * terms.n_multiprocessors, tx_div_up(n_tiles, TX_MOST_PATCHES),
               n_tiles);
}

/* Its function is NULL if no kernel suits the job on these terms. */
static TxCudaLaunch plan_job(TxSampleJob *job, TxBlockTerms terms) {
  unsigned needed = terms.among_many                          ? TAKES_MANY
                    : tx_output_may_be_restated(&job->output) ? 0
                                                              : ANY_PACKING;
  for (size_t i = 0; i < G_N_ELEMENTS(planners); i++) {
    TxBlockPlan plan;
    if ((needed & ~planners[i].abilities) || !planners[i].plan(job, terms, &plan))
      continue;
    stack_tiles(&job->item);
    job->item.backwards = plan.backwards;
    return (TxCudaLaunch){plan.function,
                          {count_blocks((int)job->item.n_blocks, &plan, terms), 1, 1},
                          {plan.threads, 1, 1},
                          plan.shared_bytes,
                          plan.variant};
  }
  return (TxCudaLaunch){0};
}

TxCudaLaunch tx_sample_plan_cuda(void *data, const TxGpuInfo *gpu) {
  return plan_job(data, (TxBlockTerms){gpu->n_multiprocessors, false, gpu->max_shared_bytes});
}

bool tx_batch_plan_cuda(const TxOutput *output, TxSampleItem *items, int n_items,
                        const TxGpuInfo *gpu, TxCudaLaunch *launch) {
  TxBlockTerms terms = {tx_div_up(gpu->n_multiprocessors, n_items), true, gpu->max_shared_bytes};
  TxSampleJob job = {.output = *output};
  for (int i = 0; i < n_items; i++) {
    if (tx_is_staged(&items[i]))
      return false;
    job.item = items[i];
    TxCudaLaunch own = plan_job(&job, terms);
    if (!own.function || (i > 0 && own.function != launch->function))
      return false;
    items[i] = job.item;
    if (i == 0)
      *launch = own;
    launch->grid[0] = MAX(launch->grid[0], own.grid[0]);
    launch->shared_bytes = MAX(launch->shared_bytes, own.shared_bytes);
  }
  launch->grid[1] = n_items;
  return true;
}

TxCudaLaunch tx_layers_plan_cuda(const TxBatchJob *job) {
  static const TxCudaFunction layers = {tx_layers_fatbin, "tx_layers", FALSE};
  return (TxCudaLaunch){.function = &layers,
                        .grid = {job->n_bins, job->output.n_stores, 1},
                        .block = {TX_TILE_THREADS, 1, 1}};
}
