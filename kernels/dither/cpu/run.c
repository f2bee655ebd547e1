/* A task takes a band of rows. Error diffusion walks its band from left to right in slanted tiles,
 * and stays behind the band above, which another thread may be walking. */
#include "kernels/dither/cpu/run.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/cache.h"
#include "common/cpu.h"
#include "common/host-memory.h"
#include "common/workers.h"
#include "kernels/dither/cpu/steps.h"

enum {
  MAX_CHANNELS = 4,
  BAND_LAG = TX_ROW_LAG * TX_BAND_ROWS, /* steps */
  THREAD_BYTES = 128 << 10,             /* enough to be worth waking a thread */
};

/* The errors of a band's last rows at one step. */
typedef struct Edge {
  TxTone errors[TX_ROWS_ABOVE];
} Edge;

typedef struct Work {
  const TxDitherJob *job;
  const TxDitherSteps *steps;
  int n_steps;
  atomic_int next_band;
  atomic_int *steps_done; /* by each band */
  /* For each channel, n_steps + BAND_LAG of them. A band reads those of the band above, BAND_LAG
   * steps ahead, and leaves its own behind it. */
  Edge *edges;
} Work;

static void screen_band(void *data, int band) {
  const Work *work = data;
  const TxDitherJob *job = work->job;
  for (int p = 0; p < job->n_planes; p++)
    for (int y = band * TX_BAND_ROWS; y < MIN((band + 1) * TX_BAND_ROWS, job->height); y++)
      work->steps->screen_row(job, &job->planes[p], y);
}

/* The steps of a tile at which one of its rows is inside the frame, and the first one's pixel. */
typedef struct Span {
  int first, count;
  const uint8_t *in;
  uint8_t *out;
} Span;

TX_INLINE Span find_span(const TxDitherJob *job, const TxDitherChannel *channel, int band, int step,
                         int row) {
  int y = band * TX_BAND_ROWS + row, x = step - TX_ROW_LAG * row;
  int first = MAX(-x, 0), count = MIN(job->width - x, TX_TILE_STEPS) - first;
  if (y >= job->height || count <= 0)
    return (Span){0};
  size_t byte = (size_t)(x + first) * job->pixel_bytes;
  return (Span){first, count, channel->in + y * channel->in_pitch + byte,
                channel->out + y * channel->out_pitch + byte};
}

static void read_tile(const TxDitherJob *job, const TxDitherChannel *channel, int band, int step,
                      TxDiffusionTile *restrict tile) {
  const int32_t *tones = job->tables->tones;
  size_t pixel_bytes = job->pixel_bytes, tile_bytes = TX_TILE_STEPS * pixel_bytes;
  for (int row = 0; row < TX_BAND_ROWS; row++) {
    Span span = find_span(job, channel, band, step, row);
    if (span.count < TX_TILE_STEPS) {
      for (int s = 0; s < TX_TILE_STEPS; s++)
        tile->tones[s][row] = TX_NO_TONE;
    } else { /* a processor follows fewer rows by itself */
      tx_prefetch((uintptr_t)span.in + 2 * tile_bytes, tile_bytes);
      tx_prefetch((uintptr_t)span.out + tile_bytes, tile_bytes);
    }
#pragma GCC unroll 8
    for (int i = 0; i < span.count; i++)
      tile->tones[span.first + i][row] = (TxTone)tones[span.in[i * pixel_bytes]];
  }
}

static void write_tile(const TxDitherJob *job, const TxDitherChannel *channel, int band, int step,
                       const TxDiffusionTile *tile) {
  size_t pixel_bytes = job->pixel_bytes;
  for (int row = 0; row < TX_BAND_ROWS; row++) {
    Span span = find_span(job, channel, band, step, row);
    const uint8_t *from = channel->kept ? span.in : &tile->codes[span.first][row];
    size_t from_step = channel->kept ? pixel_bytes : TX_BAND_ROWS;
#pragma GCC unroll 8
    for (int i = 0; i < span.count; i++)
      span.out[i * pixel_bytes] = from[i * from_step];
  }
}

/* `errors` are those of the tile before, or zeros. `edges` are from the tile's first step on. */
static void diffuse_tile(const Work *work, TxDiffusionTile *tile, TxTileErrors errors,
                         Edge *edges) {
  memcpy(errors, errors[TX_TILE_STEPS], TX_STEPS_BEHIND * sizeof *errors);
  for (int s = -TX_STEPS_BEHIND; s < TX_TILE_STEPS; s++)
    memcpy(errors[TX_STEPS_BEHIND + s], &edges[BAND_LAG + s], sizeof(Edge));
  work->steps->diffuse(work->job, tile, errors);
  for (int s = 0; s < TX_TILE_STEPS; s++)
    memcpy(&edges[s], &errors[TX_STEPS_BEHIND + s][TX_BAND_ROWS], sizeof(Edge));
}

/* Bands are taken in order, so the one above has a thread, and the wait for it ends. */
static void diffuse_band(void *data, int unused) {
  Work *work = data;
  const TxDitherJob *job = work->job;
  int band = atomic_fetch_add(&work->next_band, 1);
  _Alignas(TX_CACHE_LINE) TxDiffusionTile tile;
  TxTileErrors errors[MAX_CHANNELS] = {0};
  for (int step = 0; step < work->n_steps; step += TX_TILE_STEPS) {
    int needed = MIN(step + TX_TILE_STEPS + BAND_LAG, work->n_steps);
    while (band > 0 && work->steps_done[band - 1] < needed)
      sched_yield();
    for (int c = 0; c < tx_dither_n_channels(job); c++) {
      TxDitherChannel channel = tx_dither_channel(job, c);
      if (!channel.kept) {
        read_tile(job, &channel, band, step, &tile);
        diffuse_tile(work, &tile, errors[c], &work->edges[c * (work->n_steps + BAND_LAG) + step]);
      }
      write_tile(job, &channel, band, step, &tile);
    }
    work->steps_done[band] = step + TX_TILE_STEPS;
  }
}

static gboolean diffuse(Work *work, int n_bands, int n_threads, GError **error) {
  work->n_steps = tx_div_up(work->job->width + BAND_LAG, TX_TILE_STEPS) * TX_TILE_STEPS;
  size_t size =
      n_bands * sizeof *work->steps_done + sizeof(Edge) * MAX_CHANNELS * (work->n_steps + BAND_LAG);
  uint8_t *scratch = tx_host_alloc(size, error);
  if (!scratch)
    return FALSE;
  work->steps_done = memset(scratch, 0, size);
  work->edges = (Edge *)(work->steps_done + n_bands);
  /* More threads than bands that fit behind each other would only wait. */
  int abreast = work->n_steps / (TX_TILE_STEPS + BAND_LAG);
  tx_workers_run(MIN(n_threads, abreast), n_bands, diffuse_band, work);
  free(scratch);
  return TRUE;
}

gboolean tx_dither_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxDitherJob *job = data;
  Work work = {.job = job, .steps = TX_CPU_CHOOSE(tx_dither_steps)};
  int n_bands = tx_div_up(job->height, TX_BAND_ROWS);
  int64_t bytes = (int64_t)job->width * job->height * tx_dither_n_channels(job);
  int n_threads = tx_min(tx_workers_count(terms.n_threads), (int)(bytes / THREAD_BYTES) + 1);
  if (tx_dither_diffuses(job->way))
    return diffuse(&work, n_bands, n_threads, error);
  tx_workers_run(n_threads, n_bands, screen_band, &work);
  return TRUE;
}

char *tx_dither_describe_cpu(const void *data) {
  static const char *const names[] = {"threshold", "product", "table", "sixteenths", "eighths"};
  return g_strdup_printf("%s: %s", tx_cpu_name(), names[((const TxDitherJob *)data)->way]);
}
