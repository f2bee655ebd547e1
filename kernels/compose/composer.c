#include "kernels/compose/composer.h"

#include "common/device/ring.h"
#include "config.h"
#include "kernels/compose/cpu/run.h"
#include "kernels/compose/cuda/shapes.h"
#include "kernels/compose/plan/mask.h"
#include "kernels/sample/batch.h"

G_STATIC_ASSERT(sizeof(TxBlendJob) <= TX_MAX_JOB_SIZE);

struct TxComposer {
  TxDevice *device;
  TxBatcher *batcher;
  TxRing *ring;
  GArray *items;  /* of the latest plain pieces */
  TxBlendJob job; /* the latest */
};

#if TX_HAVE_CUDA
extern const unsigned char tx_blend_fatbin[];

static TxCudaLaunch plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction blend = {tx_blend_fatbin, "tx_blend", FALSE};
  const TxBlendJob *job = data;
  int blocks = 0;
  for (int p = 0; p < job->output.n_stores; p++)
    blocks += tx_blend_blocks(&job->stores[p], job->widest, job->tallest);
  return (TxCudaLaunch){
      .function = &blend, .grid = {job->n_tiles, blocks, 1}, .block = {TX_TILE_THREADS, 1, 1}};
}
#endif

static const TxKernel blend_kernel = {
    .name = "blend",
    .job_size = sizeof(TxBlendJob),
    .run_cpu = tx_blend_run_cpu,
    .describe_cpu = tx_blend_describe_cpu,
#if TX_HAVE_CUDA
    .plan_cuda = plan_cuda,
#endif
};

TxComposer *tx_composer_new(TxDevice *device) {
  TxComposer *composer = g_new0(TxComposer, 1);
  composer->device = device;
  composer->batcher = tx_batcher_new(device);
  composer->ring = tx_ring_new(device);
  composer->items = g_array_new(FALSE, FALSE, sizeof(TxSampleItem));
  return composer;
}

void tx_composer_free(TxComposer *composer) {
  tx_batcher_free(composer->batcher);
  tx_ring_free(composer->ring);
  g_array_unref(composer->items);
  g_free(composer);
}

static gboolean launch_plain(TxComposer *composer, TxStream *stream, const TxComposition *what,
                             TxCpuTerms terms, GError **error) {
  const GArray *pieces = what->scene->plain;
  TxSampleItem *items =
      (TxSampleItem *)(void *)g_array_set_size(composer->items, pieces->len)->data;
  for (guint i = 0; i < pieces->len; i++) {
    const TxScenePiece *piece = &g_array_index(pieces, TxScenePiece, i);
    const TxLayerEntry *entry = &g_array_index(what->scene->entries, TxLayerEntry, piece->first);
    const TxLayer *layer = what->layers[entry->layer];
    items[i] = layer->items[layer->lone_items[entry->first_lens]];
    tx_item_cut(&items[i], piece->rect);
  }
  return tx_batcher_launch_apart(composer->batcher, stream, &composer->job.output, items,
                                 (int)pieces->len, terms, error);
}

/* Lays arrays out one after another in a block. Without `host` it only measures them. */
typedef struct Packer {
  uint8_t *host;
  const uint8_t *device;
  size_t size;
} Packer;

/* Gives the array's address on the device, and NULL for an empty one. */
static const void *pack(Packer *packer, const void *data, size_t size) {
  size_t offset = packer->size;
  packer->size += size;
  if (!packer->host || size == 0)
    return NULL;
  memcpy(packer->host + offset, data, size);
  return packer->device + offset;
}

/* The arrays with the strictest alignment come first. */
static void pack_job(Packer *packer, TxBlendJob *job, const TxComposition *what) {
  const TxScene *scene = what->scene;
  const TxLayerUse *uses = (const TxLayerUse *)scene->uses->data;
  TxBlendLayer *layers = (TxBlendLayer *)packer->host;
  job->layers = (const TxBlendLayer *)packer->device;
  packer->size = sizeof *layers * scene->uses->len;
  job->items = NULL;
  for (int i = 0, n_items = 0; i < (int)scene->uses->len; i++) {
    const TxLayer *layer = what->layers[i];
    int count = uses[i].blends ? layer->n_items : 0;
    const TxSampleItem *items = pack(packer, layer->items, sizeof *items * count);
    job->items = job->items ? job->items : items;
    if (layers) {
      layers[i] = layer->blend;
      layers[i].first_item = n_items;
    }
    n_items += count;
  }
  for (guint i = 0; i < scene->uses->len; i++) {
    const TxMask *sight = &what->layers[i]->blend.sight, *seam = &what->layers[i]->blend.seam;
    const float *sight_values = pack(packer, sight->values, uses[i].blends * tx_mask_bytes(sight));
    const float *seam_values = pack(packer, seam->values, uses[i].blends * tx_mask_bytes(seam));
    if (layers) {
      layers[i].sight.values = sight_values;
      layers[i].seam.values = seam_values;
    }
  }
  job->tiles = pack(packer, scene->tiles->data, sizeof *job->tiles * scene->tiles->len);
  job->entries = pack(packer, scene->entries->data, sizeof *job->entries * scene->entries->len);
}

static void measure_tiles(TxBlendJob *job, const TxComposition *what) {
  job->n_tiles = (int)what->scene->tiles->len;
  for (int i = 0; i < job->n_tiles; i++) {
    const TxScenePiece *tile = &g_array_index(what->scene->tiles, TxScenePiece, i);
    int n_items = 0;
    for (int e = tile->first; e < tile->first + tile->count; e++) {
      const TxLayerEntry *entry = &g_array_index(what->scene->entries, TxLayerEntry, e);
      n_items += entry->n_lenses * tx_items_per_lens(&what->layers[entry->layer]->blend);
    }
    job->widest = MAX(job->widest, tile->rect.width);
    job->tallest = MAX(job->tallest, tile->rect.height);
    job->deepest = MAX(job->deepest, n_items);
  }
}

static gboolean launch_tiles(TxComposer *composer, TxStream *stream, const TxComposition *what,
                             TxCpuTerms terms, GError **error) {
  TxBlendJob *job = &composer->job;
  measure_tiles(job, what);
  if (job->n_tiles == 0)
    return TRUE;
  Packer packer = {0};
  pack_job(&packer, job, what);
  if (!(packer.host = tx_ring_begin(composer->ring, packer.size, error)))
    return FALSE;
  packer.device = tx_ring_address(composer->ring);
  pack_job(&packer, job, what);
  if (!tx_ring_send(composer->ring, stream, error))
    return FALSE;
  gboolean launched = tx_device_launch(composer->device, stream, &blend_kernel, job, terms, error);
  return tx_ring_end(composer->ring, stream, launched ? error : NULL) && launched;
}

gboolean tx_composer_launch(TxComposer *composer, TxStream *stream, const TxComposition *what,
                            TxCpuTerms terms, GError **error) {
  composer->job = what->canvas->job;
  tx_output_bind(&composer->job.output, what->out);
  return launch_plain(composer, stream, what, terms, error) &&
         launch_tiles(composer, stream, what, terms, error);
}

char *tx_composer_describe(const TxComposer *composer) {
  const TxGpuInfo *gpu = tx_device_gpu_info(composer->device);
  g_autofree char *plain = composer->items->len > 0 ? tx_batcher_describe(composer->batcher) : NULL;
  g_autofree char *blend =
      composer->job.n_tiles > 0 ? tx_kernel_describe(&blend_kernel, &composer->job, gpu) : NULL;
  return plain ? g_strjoin("; ", plain, blend, NULL) : g_steal_pointer(&blend);
}
