/* Each thread takes tile after tile. It has the sampler's own routes make the tile of each item in
 * scratch memory, and blends those. */
#include "kernels/compose/cpu/run.h"

#include <stdatomic.h>

#include "common/cache.h"
#include "common/cpu.h"
#include "common/host-memory.h"
#include "common/workers.h"
#include "kernels/compose/cpu/tile.h"
#include "kernels/sample/sample.h"

typedef struct Run {
  const TxBlendJob *job;
  TxBlendTileFunc *blend;
  const gint *stop;
  size_t frame_bytes; /* of one item's scratch frame */
  atomic_int next_tile;
  GError *_Atomic error; /* the first */
} Run;

/* Binds `output` to a frame that holds any tile, if there is `memory`. Returns its size. */
static size_t lay_out(TxOutput *output, const TxBlendJob *job, uint8_t *memory) {
  TxPlane planes[TX_MAX_PLANES] = {0};
  for (const TxStore *store = output->stores; store < output->stores + output->n_stores; store++) {
    for (int t = store->first_target; t < store->first_target + store->n_targets; t++) {
      TxPlane *plane = &planes[output->targets[t].anchor.plane];
      int bytes = tx_div_up(job->widest, 1 << store->sub_x) * output->targets[t].step;
      plane->pitch =
          MAX(plane->pitch, (size_t)(tx_div_up(bytes, TX_CACHE_LINE) | 1) * TX_CACHE_LINE);
      plane->height = tx_div_up(job->tallest, 1 << store->sub_y);
    }
  }
  size_t size = 0;
  for (TxPlane *plane = planes; plane < planes + TX_MAX_PLANES; plane++) {
    plane->data = memory ? memory + size : NULL;
    size += plane->pitch * plane->height;
  }
  if (memory)
    tx_output_bind(output, planes);
  return size;
}

static gboolean sample_item(const Run *run, const TxSampleItem *item, TxRect rect, TxOutput *to,
                            uint8_t *memory, GError **error) {
  lay_out(to, run->job, memory);
  TxSampleJob own = {*to, *item};
  tx_item_cut(&own.item, rect);
  return tx_sample_kernel.run_cpu(&own, (TxCpuTerms){1, run->stop}, error);
}

static bool is_clear(const TxOutput *matte, TxRect rect) {
  uint8_t any = 0;
  for (int p = 0; p < matte->n_stores; p++) {
    size_t bytes = sizeof(uint16_t) * tx_div_up(rect.width, 1 << matte->stores[p].sub_x);
    for (int y = 0; !any && y << matte->stores[p].sub_y < rect.height; y++) {
      const uint8_t *row = tx_target_sample(&matte->targets[p], 0, y);
      for (size_t i = 0; i < bytes; i++)
        any |= row[i];
    }
  }
  return !any;
}

/* Colours that a matte hides have no share, so whatever the scratch frame holds will do. */
static gboolean sample_lens(const Run *run, const TxLayerEntry *entry, int lens, TxRect rect,
                            TxOutput *sampled, uint8_t *memory, GError **error) {
  const TxBlendLayer *layer = &run->job->layers[entry->layer];
  const TxSampleItem *items = &run->job->items[layer->first_item + lens * tx_items_per_lens(layer)];
  sampled[0] = run->job->output;
  if (layer->opacity == TX_OPACITY_IN_MATTE) {
    sampled[1] = run->job->matte;
    if (!sample_item(run, &items[1], rect, &sampled[1], memory + run->frame_bytes, error))
      return FALSE;
    if (tx_may_skip_clear(layer, entry) && is_clear(&sampled[1], rect)) {
      lay_out(sampled, run->job, memory);
      return TRUE;
    }
  }
  return sample_item(run, items, rect, sampled, memory, error);
}

static gboolean run_tile(const Run *run, const TxScenePiece *tile, TxOutput *sampled,
                         uint8_t *memory, GError **error) {
  const TxBlendJob *job = run->job;
  size_t count = 0;
  for (int e = tile->first; e < tile->first + tile->count; e++) {
    const TxLayerEntry *entry = &job->entries[e];
    for (int lens = entry->first_lens; lens < entry->first_lens + entry->n_lenses; lens++) {
      if (!sample_lens(run, entry, lens, tile->rect, sampled + count,
                       memory + count * run->frame_bytes, error))
        return FALSE;
      count += tx_items_per_lens(&job->layers[entry->layer]);
    }
  }
  run->blend(job, tile, sampled);
  return TRUE;
}

static void run_tiles(void *data, int thread) {
  Run *run = data;
  size_t frames_size = run->frame_bytes * run->job->deepest;
  GError *error = NULL, *none = NULL;
  uint8_t *memory = tx_host_alloc(frames_size + sizeof(TxOutput) * run->job->deepest, &error);
  for (int index; !error && !run->error && (index = run->next_tile++) < run->job->n_tiles;)
    run_tile(run, &run->job->tiles[index], (TxOutput *)(memory + frames_size), memory, &error);
  free(memory);
  if (error && !atomic_compare_exchange_strong(&run->error, &none, error))
    g_error_free(error);
}

gboolean tx_blend_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxBlendJob *job = data;
  TxOutput output = job->output, matte = job->matte;
  size_t color_bytes = lay_out(&output, job, NULL), matte_bytes = lay_out(&matte, job, NULL);
  Run run = {job, *TX_CPU_CHOOSE(tx_blend_tile), terms.stop,
             .frame_bytes = MAX(color_bytes, matte_bytes)};
  int n_threads = tx_workers_count(terms.n_threads);
  tx_workers_run(n_threads, tx_min(n_threads, job->n_tiles), run_tiles, &run);
  if (run.error)
    g_propagate_error(error, run.error);
  return !run.error;
}

char *tx_blend_describe_cpu(const void *data) {
  return g_strdup_printf("%s: %s", tx_cpu_name(),
                         ((const TxBlendJob *)data)->deepest > 0 ? "blend" : "background");
}
