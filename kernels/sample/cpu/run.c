/* Spreads a job's tiles, or its bins, over the worker pool. */
#include "kernels/sample/cpu/run.h"

#include <stdatomic.h>

#include "common/cpu.h"
#include "common/workers.h"
#include "kernels/sample/cpu/tiling.h"

enum {
  TILES_PER_THREAD = 2,
  MOST_KEPT_BYTES = 1 << 20, /* of a block of scratch memory, from job to job */
};

/* The tiles of all the tilings are numbered in turn. */
typedef struct Run {
  const TxCpuRoutes *routes;
  const TxCpuTiling *tilings;
  const gint *stop;
  int n_tiles;
  atomic_int next_tile;
  atomic_bool failed;
} Run;

static const TxCpuRoutes *choose_routes(void) {
  return TX_CPU_CHOOSE(tx_cpu_routes);
}

static gboolean fail_as_stopped(GError **error) {
  return TX_FAIL(error, TX_ERROR_STOPPED, "sampling was stopped");
}

static gboolean fail_for_memory(GError **error) {
  return TX_FAIL(error, TX_ERROR_NO_MEMORY, "out of memory for the sampler's scratch rows");
}

static bool run_tile(const Run *run, const TxCpuTiling *tiling, int index, TxCpuScratch *scratch) {
  int x = index % tiling->across * tiling->width, y = index / tiling->across * tiling->height;
  TxCpuTile tile = tx_subtile(&tiling->whole, x, y, tx_min(tiling->width, tiling->whole.width - x),
                              tx_min(tiling->height, tiling->whole.height - y));
  tile.scratch = scratch;
  tile.stop = run->stop;
  scratch->n_taken = 0;
  if (tx_is_stopped(run->stop))
    return false;
  if (tile.route == TX_ROUTE_REPACK)
    return TX_CPU_CHOOSE_WITH_VBMI(tx_repack_tile)(&tile, &tiling->output);
  TxTileFunc func = tile.route == TX_ROUTE_WARP ? run->routes->warp
                    : tiling->turned            ? run->routes->turned
                                                : run->routes->upright;
  return func(&tile);
}

static void run_tiles(void *data, int thread) {
  Run *run = data;
  TxCpuScratch *scratch = tx_cpu_scratch_of_thread();
  const TxCpuTiling *tiling = run->tilings;
  for (int index, first = 0; !run->failed && (index = run->next_tile++) < run->n_tiles;) {
    for (; index >= first + tiling->count; tiling++)
      first += tiling->count;
    if (!run_tile(run, tiling, index - first, scratch))
      run->failed = true;
  }
  tx_cpu_scratch_trim(scratch, MOST_KEPT_BYTES);
}

static gboolean run_tilings(const TxCpuTiling *tilings, int count, TxCpuTerms terms,
                            GError **error) {
  Run run = {.routes = choose_routes(), .tilings = tilings, .stop = terms.stop};
  for (int i = 0; i < count; i++)
    run.n_tiles += tilings[i].count;
  int n_threads = tx_workers_count(terms.n_threads);
  tx_workers_run(n_threads, tx_min(n_threads, run.n_tiles), run_tiles, &run);
  if (run.failed)
    return tx_is_stopped(terms.stop) ? fail_as_stopped(error) : fail_for_memory(error);
  return TRUE;
}

/* Returns how many tilings the item has. */
static int plan_item(TxCpuTiling *tilings, const TxSampleItem *item, const TxOutput *from_corner,
                     TxCpuTerms terms, int n_items) {
  int n_threads = tx_workers_count(terms.n_threads);
  int wanted_tiles = n_threads > 1 ? tx_div_up(n_threads * TILES_PER_THREAD, n_items) : 1;
  int count = 0;
  for (int part = 0; part < item->n_parts;)
    part += tx_plan_tiling(&tilings[count++], item, from_corner, part, wanted_tiles);
  return count;
}

gboolean tx_sample_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxSampleJob *job = data;
  terms.n_threads = tx_workers_worth(terms.n_threads, tx_estimate_time(&job->item, 1));
  TxCpuTiling tilings[TX_MAX_PLANES];
  return run_tilings(tilings, plan_item(tilings, &job->item, &job->output, terms, 1), terms, error);
}

typedef struct BinRun {
  const TxCpuRoutes *routes;
  const TxBatchJob *job;
  const gint *stop;
} BinRun;

static void run_bin(void *data, int index) {
  const BinRun *run = data;
  if (!tx_is_stopped(run->stop))
    run->routes->layers(run->job, &run->job->bins[index]);
}

static void zero_unused_items(const TxBatchJob *job) {
  size_t item_bytes = job->output.item_bytes;
  memset(job->output.targets[0].data + job->n_items * item_bytes, 0,
         (job->output.batch_size - job->n_items) * item_bytes);
}

gboolean tx_batch_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxBatchJob *job = data;
  if (job->n_bins > 0) {
    tx_workers_run(terms.n_threads, job->n_bins, run_bin,
                   &(BinRun){choose_routes(), job, terms.stop});
    return !tx_is_stopped(terms.stop) || fail_as_stopped(error);
  }
  if (tx_stores_tensor(job->output.stores))
    zero_unused_items(job);
  if (job->n_items == 0)
    return TRUE;
  terms.n_threads = tx_workers_worth(terms.n_threads, tx_estimate_time(job->items, job->n_items));
  g_autofree TxCpuTiling *tilings = g_try_new(TxCpuTiling, job->n_items * TX_MAX_PLANES);
  if (!tilings)
    return fail_for_memory(error);
  int count = 0;
  for (const TxSampleItem *item = job->items; item < job->items + job->n_items; item++) {
    TxOutput from_corner = job->output;
    tx_output_move(&from_corner, item->x, item->y);
    tx_output_skip_items(&from_corner, (int)(item - job->items));
    count += plan_item(tilings + count, item, &from_corner, terms, job->n_items);
  }
  return run_tilings(tilings, count, terms, error);
}

/* The instruction set, and each route that any part takes. */
static char *describe_items(const TxOutput *output, const TxSampleItem *items, int n_items) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const TxSampleItem *item = items; item < items + n_items; item++) {
    TxCpuTiling tilings[TX_MAX_PLANES];
    for (int p = 0, count = plan_item(tilings, item, output, TX_THREADS(1), 1); p < count; p++)
      if (!g_ptr_array_find(names, tx_tiling_name(&tilings[p]), NULL))
        g_ptr_array_add(names, (void *)tx_tiling_name(&tilings[p]));
  }
  g_ptr_array_add(names, NULL);
  g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
  return g_strdup_printf("%s: %s", tx_cpu_name(), list);
}

char *tx_sample_describe_cpu(const void *data) {
  const TxSampleJob *job = data;
  return describe_items(&job->output, &job->item, 1);
}

char *tx_batch_describe_cpu(const void *data) {
  const TxBatchJob *job = data;
  return job->n_bins > 0 ? g_strdup_printf("%s: layers", tx_cpu_name())
                         : describe_items(&job->output, job->items, job->n_items);
}
