#include "kernels/sample/batch.h"

#include "common/device/ring.h"
#include "config.h"
#include "kernels/sample/cpu/run.h"
#include "kernels/sample/cuda/color/plan.h"
#include "kernels/sample/cuda/plan/plan.h"
#include "kernels/sample/cuda/tensor/plan.h"
#include "kernels/sample/cuda/wall/plan.h"
#include "kernels/sample/plan/bins.h"

#define LEAST_PIXELS_ALONE (256 * 256)

/* A GPU's launch is planned before the items travel, since it notes their tiles in them. */
typedef struct PlannedJob {
  TxBatchJob job;
  TxCudaLaunch launch;
} PlannedJob;

struct TxBatcher {
  TxDevice *device;
  TxRing *ring;
  TxBinning binning;
  /* The latest job. */
  const TxKernel *kernel;
  union {
    TxSampleJob single;
    PlannedJob batch;
    TxPlannedResizes resizes;
    TxWallJob wall;
  } job;
  GArray *items;       /* of a batch, with the notes of the CUDA planner */
  GByteArray *records; /* of `resizes` */
};

static TxCudaLaunch planned_launch(void *job, const TxGpuInfo *gpu) {
  return ((const PlannedJob *)job)->launch;
}

static const TxKernel batch_kernel = {
    .name = "sample",
    .job_size = sizeof(PlannedJob),
    .run_cpu = tx_batch_run_cpu,
    .describe_cpu = tx_batch_describe_cpu,
    .plan_cuda = planned_launch,
};

TxBatcher *tx_batcher_new(TxDevice *device) {
  TxBatcher *batcher = g_new0(TxBatcher, 1);
  batcher->device = device;
  batcher->ring = tx_ring_new(device);
  batcher->items = g_array_new(FALSE, FALSE, sizeof(TxSampleItem));
  batcher->records = g_byte_array_new();
  tx_binning_init(&batcher->binning);
  return batcher;
}

void tx_batcher_free(TxBatcher *batcher) {
  tx_ring_free(batcher->ring);
  tx_binning_clear(&batcher->binning);
  g_array_unref(batcher->items);
  g_byte_array_unref(batcher->records);
  g_free(batcher);
}

/* Whether each item can be sampled by itself, by the fast ways of single jobs. */
static bool can_go_apart(TxBatcher *batcher, const TxSampleItem *items) {
  const TxBatchJob *job = &batcher->job.batch.job;
  if (tx_items_overlap(items, job->n_items))
    return false;
#if TX_HAVE_CUDA
  const TxGpuInfo *gpu = tx_device_gpu_info(batcher->device);
  if (gpu)
    return tx_batch_plan_cuda(&job->output, (TxSampleItem *)batcher->items->data, job->n_items, gpu,
                              &batcher->job.batch.launch);
#endif
  return true;
}

/* Puts the items, and the bins if there are any, into the ring's next block. */
static gboolean send(TxBatcher *batcher, TxStream *stream, GError **error) {
  TxBatchJob *job = &batcher->job.batch.job;
  const TxBinning *binning = &batcher->binning;
  size_t items_size = sizeof *job->items * job->n_items, bins_size = sizeof(TxBin) * job->n_bins;
  size_t layers_size = job->n_bins > 0 ? sizeof *job->layers * binning->layers->len : 0;
  uint8_t *block = tx_ring_begin(batcher->ring, items_size + bins_size + layers_size, error);
  if (!block)
    return FALSE;
  memcpy(block, batcher->items->data, items_size);
  if (job->n_bins > 0) {
    memcpy(block + items_size, binning->bins->data, bins_size);
    memcpy(block + items_size + bins_size, binning->layers->data, layers_size);
  }
  const uint8_t *sent = tx_ring_send(batcher->ring, stream, error);
  if (!sent)
    return FALSE;
  job->items = (const TxSampleItem *)sent;
  job->bins = (const TxBin *)(sent + items_size);
  job->layers = (const uint16_t *)(sent + items_size + bins_size);
  return TRUE;
}

static gboolean launch(TxBatcher *batcher, TxStream *stream, TxCpuTerms terms, GError **error) {
  return tx_device_launch(batcher->device, stream, batcher->kernel, &batcher->job, terms, error);
}

/* For a job that reads the ring's current block. */
static gboolean launch_sent(TxBatcher *batcher, TxStream *stream, TxCpuTerms terms,
                            GError **error) {
  gboolean launched = launch(batcher, stream, terms, error);
  return tx_ring_end(batcher->ring, stream, launched ? error : NULL) && launched;
}

static void begin_batch(TxBatcher *batcher, const TxOutput *output, const TxSampleItem *items,
                        int n_items) {
  batcher->kernel = &batch_kernel;
  batcher->job.batch = (PlannedJob){.job = {.output = *output, .n_items = n_items}};
  g_array_append_vals(g_array_set_size(batcher->items, 0), items, n_items);
}

#if TX_HAVE_CUDA
static gboolean launch_resizes(TxBatcher *batcher, TxStream *stream, TxCpuTerms terms,
                               GError **error) {
  const GByteArray *records = batcher->records;
  batcher->kernel = &tx_resizes_kernel;
  if (!tx_resizes_must_be_sent(records))
    return launch(batcher, stream, terms, error);
  uint8_t *block = tx_ring_begin(batcher->ring, records->len, error);
  if (!block)
    return FALSE;
  memcpy(block, records->data, records->len);
  batcher->job.resizes.job.sent = (const uint64_t *)tx_ring_send(batcher->ring, stream, error);
  return batcher->job.resizes.job.sent && launch_sent(batcher, stream, terms, error);
}
#endif

static gboolean launch_tensor(TxBatcher *batcher, TxStream *stream, const TxOutput *output,
                              const TxSampleItem *items, int n_items, TxCpuTerms terms,
                              GError **error) {
  if (n_items > output->batch_size)
    return TX_FAIL(error, TX_ERROR_FRAME, "%d items do not fit a batch of %d", n_items,
                   output->batch_size);
  if (output->batch_size == 0)
    return TRUE;
#if TX_HAVE_CUDA
  const TxGpuInfo *gpu = tx_device_gpu_info(batcher->device);
  if (gpu && tx_plan_resizes(&batcher->job.resizes, batcher->records, output, items, n_items, gpu))
    return launch_resizes(batcher, stream, terms, error);
#endif
  begin_batch(batcher, output, items, n_items);
  if (n_items == 0)
    return launch(batcher, stream, terms, error);
#if TX_HAVE_CUDA
  batcher->job.batch.launch = tx_plan_any_tensor(output, items);
  tx_allow_stages(&batcher->job.batch.launch, output, items, n_items);
#endif
  return send(batcher, stream, error) && launch_sent(batcher, stream, terms, error);
}

gboolean tx_batcher_launch(TxBatcher *batcher, TxStream *stream, const TxOutput *output,
                           const TxSampleItem *items, int n_items, TxCpuTerms terms,
                           GError **error) {
  if (n_items > TX_MAX_ITEMS)
    return TX_FAIL(error, TX_ERROR_FRAME, "%d items are past the limit of %d", n_items,
                   TX_MAX_ITEMS);
  if (tx_stores_tensor(output->stores))
    return launch_tensor(batcher, stream, output, items, n_items, terms, error);
  if (n_items == 0)
    return TRUE;
  if (n_items == 1) {
    batcher->kernel = &tx_sample_kernel;
    batcher->job.single = (TxSampleJob){*output, *items};
    tx_output_move(&batcher->job.single.output, items->x, items->y);
    return launch(batcher, stream, terms, error);
  }

  begin_batch(batcher, output, items, n_items);
  if (!can_go_apart(batcher, items)) {
    tx_bin_items(&batcher->binning, items, n_items);
    batcher->job.batch.job.n_bins = (int)batcher->binning.bins->len;
#if TX_HAVE_CUDA
    batcher->job.batch.launch = tx_layers_plan_cuda(&batcher->job.batch.job);
    tx_allow_stages(&batcher->job.batch.launch, output, items, n_items);
#endif
  }
  return send(batcher, stream, error) && launch_sent(batcher, stream, terms, error);
}

#if TX_HAVE_CUDA
/* What items that share a launch have in common. Those that no kernel for many takes have the
 * layers, unless they are worth a launch of their own: that is NULL. */
static const void *kind_of_launch(const TxOutput *output, const TxSampleItem *item,
                                  const TxGpuInfo *gpu) {
  if (tx_wall_takes(output, item))
    return &tx_wall_kernel;
  TxSampleItem planned = *item;
  TxCudaLaunch own;
  if (tx_batch_plan_cuda(output, &planned, 1, gpu, &own))
    return own.function;
  return item->parts[0].width * item->parts[0].height < LEAST_PIXELS_ALONE ? &batch_kernel : NULL;
}

/* Moves the items of the first one's kind to the front, and counts them. */
static int gather_kind(const void *kind, const TxOutput *output, TxSampleItem *items, int n_items,
                       const TxGpuInfo *gpu) {
  int count = 1;
  for (int i = 1; kind && i < n_items; i++) {
    if (kind_of_launch(output, &items[i], gpu) != kind || count++ == i)
      continue;
    TxSampleItem other = items[count - 1];
    items[count - 1] = items[i];
    items[i] = other;
  }
  return count;
}
#endif

/* Launches the first item with some others, which it moves to the front. Counts them all, or gives
 * 0 on failure. */
static int launch_some(TxBatcher *batcher, TxStream *stream, const TxOutput *output,
                       TxSampleItem *items, int n_items, TxCpuTerms terms, GError **error) {
  int count = MIN(n_items, TX_MAX_ITEMS);
#if TX_HAVE_CUDA
  const TxGpuInfo *gpu = tx_device_gpu_info(batcher->device);
  const void *kind = gpu ? kind_of_launch(output, items, gpu) : NULL;
  count = gpu ? gather_kind(kind, output, items, count, gpu) : count;
  if (kind == &tx_wall_kernel && count > 1) {
    batcher->kernel = &tx_wall_kernel;
    count = tx_wall_prepare(&batcher->job.wall, output, items, count);
    return launch(batcher, stream, terms, error) ? count : 0;
  }
#endif
  return tx_batcher_launch(batcher, stream, output, items, count, terms, error) ? count : 0;
}

gboolean tx_batcher_launch_apart(TxBatcher *batcher, TxStream *stream, const TxOutput *output,
                                 TxSampleItem *items, int n_items, TxCpuTerms terms,
                                 GError **error) {
  for (int done = 0, count; done < n_items; done += count) {
    count = launch_some(batcher, stream, output, items + done, n_items - done, terms, error);
    if (count == 0)
      return FALSE;
  }
  return TRUE;
}

char *tx_batcher_describe(const TxBatcher *batcher) {
  const TxGpuInfo *gpu = tx_device_gpu_info(batcher->device);
  if (batcher->kernel != &batch_kernel)
    return batcher->kernel ? tx_kernel_describe(batcher->kernel, &batcher->job, gpu) : NULL;
  PlannedJob on_host = batcher->job.batch;
  on_host.job.items = (const TxSampleItem *)batcher->items->data;
  return tx_kernel_describe(&batch_kernel, &on_host, gpu);
}
