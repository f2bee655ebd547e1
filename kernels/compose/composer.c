#include "kernels/compose/composer.h"

#include "common/device/ring.h"
#include "config.h"
#include "kernels/compose/cpu/run.h"
#include "kernels/compose/cuda/plan.h"
#include "kernels/compose/plan/mask.h"
#include "kernels/sample/batch.h"

struct TxComposer {
  TxDevice *device;
  TxBatcher *batcher;
  TxRing *ring;
  /* Of the latest launch. */
  GArray *items;          /* of the plain pieces that went to the sampler */
  GArray *pieces;         /* TxGpuPiece, on a GPU */
  const TxKernel *kernel; /* that blended, if any */
  TxGpuBlendJob job;      /* a CPU takes its first member */
};

static const TxKernel cpu_blend_kernel = {
    .name = "blend",
    .job_size = sizeof(TxBlendJob),
    .run_cpu = tx_blend_run_cpu,
    .describe_cpu = tx_blend_describe_cpu,
};

TxComposer *tx_composer_new(TxDevice *device) {
  TxComposer *composer = g_new0(TxComposer, 1);
  composer->device = device;
  composer->batcher = tx_batcher_new(device);
  composer->ring = tx_ring_new(device);
  composer->items = g_array_new(FALSE, FALSE, sizeof(TxSampleItem));
  composer->pieces = g_array_new(FALSE, FALSE, sizeof(TxGpuPiece));
  return composer;
}

void tx_composer_free(TxComposer *composer) {
  tx_batcher_free(composer->batcher);
  tx_ring_free(composer->ring);
  g_array_unref(composer->items);
  g_array_unref(composer->pieces);
  g_free(composer);
}

static void list_tiles(TxComposer *composer, const TxComposition *what) {
  TxBlendJob *job = &composer->job.blend;
  job->n_tiles = (int)what->scene->tiles->len;
  for (int i = 0; i < job->n_tiles; i++) {
    TxScenePiece tile = g_array_index(what->scene->tiles, TxScenePiece, i);
    int n_items = 0;
    for (int e = tile.first; e < tile.first + tile.count; e++) {
      const TxLayerEntry *entry = &g_array_index(what->scene->entries, TxLayerEntry, e);
      n_items += tx_entry_items(entry, &what->layers[entry->layer]->blend);
    }
    job->widest = MAX(job->widest, tile.rect.width);
    job->tallest = MAX(job->tallest, tile.rect.height);
    job->deepest = MAX(job->deepest, n_items);
    if (tx_device_gpu_info(composer->device))
      g_array_append_vals(composer->pieces, &(TxGpuPiece){tile, TX_NO_ITEM, .n_items = n_items}, 1);
  }
}

static void list_plain(TxComposer *composer, const TxComposition *what) {
  const TxScene *scene = what->scene;
  for (guint i = 0; i < scene->plain->len; i++) {
    TxScenePiece piece = g_array_index(scene->plain, TxScenePiece, i);
    const TxLayerEntry *entry = &g_array_index(scene->entries, TxLayerEntry, piece.first);
    const TxLayer *layer = what->layers[entry->layer];
    int lone = layer->lone_items[entry->first_lens];
#if TX_HAVE_CUDA
    if (tx_device_gpu_info(composer->device) && tx_scene_blends(scene, entry->layer) &&
        tx_joins_tiles(&layer->items[lone])) {
      g_array_append_vals(composer->pieces, &(TxGpuPiece){piece, lone, .n_items = 1}, 1);
      continue;
    }
#endif
    GArray *items = g_array_append_vals(composer->items, &layer->items[lone], 1);
    tx_item_cut(&g_array_index(items, TxSampleItem, items->len - 1), piece.rect);
  }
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
static void pack_job(Packer *packer, TxComposer *composer, const TxComposition *what) {
  TxBlendJob *job = &composer->job.blend;
  const TxScene *scene = what->scene;
  const TxLayerUse *uses = (const TxLayerUse *)scene->uses->data;
  TxBlendLayer *layers = (TxBlendLayer *)packer->host;
  job->layers = (const TxBlendLayer *)packer->device;
  packer->size = sizeof *layers * scene->uses->len;
  job->items = NULL;
  for (int i = 0, n_items = 0; i < (int)scene->uses->len; i++) {
    const TxLayer *layer = what->layers[i];
    int count = uses[i].blends ? layer->n_all_items : 0;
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
  const GArray *pieces = composer->pieces;
  if (pieces->len > 0)
    composer->job.pieces = pack(packer, pieces->data, sizeof(TxGpuPiece) * pieces->len);
  else
    job->tiles = pack(packer, scene->tiles->data, sizeof *job->tiles * scene->tiles->len);
  job->entries = pack(packer, scene->entries->data, sizeof *job->entries * scene->entries->len);
}

static gboolean launch_tiles(TxComposer *composer, TxStream *stream, const TxComposition *what,
                             TxCpuTerms terms, GError **error) {
  composer->kernel = &cpu_blend_kernel;
#if TX_HAVE_CUDA
  const TxGpuInfo *gpu = tx_device_gpu_info(composer->device);
  if (gpu) {
    composer->kernel = &tx_gpu_blend_kernel;
    tx_plan_blend_blocks(&composer->job, (TxGpuPiece *)(void *)composer->pieces->data,
                         (int)composer->pieces->len, gpu);
  }
#endif
  Packer packer = {0};
  pack_job(&packer, composer, what);
  if (!(packer.host = tx_ring_begin(composer->ring, packer.size, error)))
    return FALSE;
  packer.device = tx_ring_address(composer->ring);
  pack_job(&packer, composer, what);
  if (!tx_ring_send(composer->ring, stream, error))
    return FALSE;
  gboolean launched =
      tx_device_launch(composer->device, stream, composer->kernel, &composer->job, terms, error);
  return tx_ring_end(composer->ring, stream, launched ? error : NULL) && launched;
}

gboolean tx_composer_launch(TxComposer *composer, TxStream *stream, const TxComposition *what,
                            TxCpuTerms terms, GError **error) {
  TxBlendJob *job = &composer->job.blend;
  *job = what->canvas->job;
  tx_output_bind(&job->output, what->out);
  composer->kernel = NULL;
  GArray *items = g_array_set_size(composer->items, 0);
  g_array_set_size(composer->pieces, 0);
  list_tiles(composer, what); /* first, since they take longest */
  list_plain(composer, what);
  return tx_batcher_launch_apart(composer->batcher, stream, &job->output,
                                 (TxSampleItem *)(void *)items->data, (int)items->len, terms,
                                 error) &&
         (job->n_tiles == 0 || launch_tiles(composer, stream, what, terms, error));
}

static char *describe_blend(const TxComposer *composer) {
  g_autofree char *kernel =
      tx_kernel_describe(composer->kernel, &composer->job, tx_device_gpu_info(composer->device));
  bool has_joined = false, has_deep = false;
  for (guint i = 0; i < composer->pieces->len; i++) {
    const TxGpuPiece *piece = &g_array_index(composer->pieces, TxGpuPiece, i);
    has_joined |= piece->lone_item != TX_NO_ITEM;
    has_deep |= piece->is_deep;
  }
  return g_strconcat(kernel, has_joined ? ", with plain pieces" : "",
                     has_deep ? ", with deep pieces" : "", NULL);
}

char *tx_composer_describe(const TxComposer *composer) {
  g_autofree char *plain = composer->items->len > 0 ? tx_batcher_describe(composer->batcher) : NULL;
  g_autofree char *blend = composer->kernel ? describe_blend(composer) : NULL;
  return plain ? g_strjoin("; ", plain, blend, NULL) : g_steal_pointer(&blend);
}
