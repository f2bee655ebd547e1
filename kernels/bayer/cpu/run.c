/* A task takes a tile. */
#include "kernels/bayer/cpu/run.h"

#include "common/cpu.h"
#include "common/workers.h"
#include "kernels/bayer/cpu/steps.h"

enum {
  TILE_PIXELS = 128 << 10, /* enough to be worth waking a thread */
};

typedef struct Work {
  const TxBayerJob *job;
  const TxBayerSteps *steps;
  int across, tile_height;
} Work;

static void make_tile(void *data, int index) {
  const Work *work = data;
  TxPlane in = work->job->in;
  int x = index % work->across * TX_BAYER_TILE_WIDTH, y = index / work->across * work->tile_height;
  work->steps->make_tile(work->job, (TxRect){x, y, MIN(TX_BAYER_TILE_WIDTH, in.width - x),
                                             MIN(work->tile_height, in.height - y)});
}

gboolean tx_bayer_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxBayerJob *job = data;
  Work work = {job, TX_CPU_CHOOSE(tx_bayer_steps), tx_div_up(job->in.width, TX_BAYER_TILE_WIDTH),
               TILE_PIXELS / MIN(job->in.width, TX_BAYER_TILE_WIDTH)};
  int n_tiles = work.across * tx_div_up(job->in.height, work.tile_height);
  tx_workers_run(terms.n_threads, n_tiles, make_tile, &work);
  return TRUE;
}

char *tx_bayer_describe_cpu(const void *data) {
  static const char *const tones[] = {"rounded", "linear", "power"};
  const TxBayerJob *job = data;
  return g_strdup_printf("%s: %s, %s", tx_cpu_name(),
                         job->method == TX_BAYER_MALVAR ? "malvar" : "bilinear", tones[job->tone]);
}
