#include "kernels/sample/cuda-plan.h"

#include <stdlib.h>

#include "kernels/sample/cuda-shapes.h"
#include "kernels/sample/locate.h"

extern const unsigned char tx_direct_fatbin[], tx_convert_fatbin[], tx_wide_fatbin[],
    tx_separable_fatbin[], tx_upright_fatbin[];

enum {
  MAX_SHARED_BYTES = 48 * 1024,
  /* With more, too few blocks share a multiprocessor to hide their loads. */
  GOOD_SHARED_BYTES = 28 * 1024,
  /* Tiles shrink until each multiprocessor has this many. */
  TILES_PER_MULTIPROCESSOR = 6,
  SEPARABLE_TILES_PER_MULTIPROCESSOR = 3,
};

/* Stacks the parts' tiles into one grid. */
static TxCudaLaunch stack_tiles(TxSampleJob *job, const TxCudaFunction *function, unsigned threads,
                                int shared_bytes) {
  int columns = 0, rows = 0;
  for (int p = 0; p < TX_MAX_PLANES; p++) {
    TxTiling *tiling = &job->tilings[p];
    tiling->first_block_row = rows;
    if (p < job->n_parts) {
      columns = tx_max(columns, tx_div_up(job->parts[p].width, tiling->width));
      rows += tx_div_up(job->parts[p].height, tiling->height);
    }
  }
  return (TxCudaLaunch){function, {columns, rows, 1}, {threads, 1, 1}, shared_bytes};
}

static int64_t count_samples(const TxSampleJob *job) {
  int64_t samples = 0;
  for (int p = 0; p < job->n_parts; p++)
    samples += (int64_t)job->parts[p].width * job->parts[p].height;
  return samples;
}

static void plan_column_tiles(TxSampleJob *job, const TxGpuInfo *gpu) {
  int64_t most_rows =
      count_samples(job) / (TX_TILE_WIDTH * TILES_PER_MULTIPROCESSOR * gpu->n_multiprocessors);
  int least_rows = TX_THREADS_PER_COLUMN * (job->method >= TX_METHOD_WIDE ? 1 : TX_BATCH);
  int height = TX_CELL;
  while (height > most_rows && height > least_rows)
    height /= 2;
  for (int p = 0; p < job->n_parts; p++)
    job->tilings[p] = (TxTiling){.width = TX_TILE_WIDTH, .height = height};
}

/* An upper bound on the source samples between a tile's first and last, on one axis. */
static int64_t ramp_span(const TxRamp *ramp, const TxTiling *tiling, TxSiting siting) {
  TxFixed span =
      llabs(ramp->per_x) * (tiling->width - 1) + llabs(ramp->per_y) * (tiling->height - 1);
  return (span >> (32 + siting.sub)) + 1;
}

/* A warp whose taps run across many rows reads them faster from shared memory, unless the tile
 * skips most of what its window holds. Returns the window's size, or 0. */
static int plan_window(TxSampleJob *job, int p) {
  const TxPart *part = &job->parts[p];
  const TxSource *source = &job->sources[p];
  TxTiling *tiling = &job->tilings[p];
  int bytes = tx_layout_bytes(source->layout);
  TxFixed slope = llabs(part->v.per_x) >> source->y.sub;
  TxFixed least_slope = bytes == 4 ? TX_FIXED_ONE * 3 / 4 : TX_FIXED_ONE / 64;
  if (slope < least_slope || source->plane.pitch % TX_CHUNK != 0)
    return 0;

  int64_t row_bytes = (ramp_span(&part->u, tiling, source->x) + 2) * bytes;
  int64_t rows = ramp_span(&part->v, tiling, source->y) + 2;
  /* An odd number of chunks spreads the rows over the banks. */
  int64_t pitch = ((row_bytes + 2 * (TX_CHUNK - 1)) / TX_CHUNK | 1) * TX_CHUNK;
  if (pitch > GOOD_SHARED_BYTES / rows)
    return 0;
  tiling->window_pitch = (int)pitch;
  return (int)(pitch * rows);
}

static TxCudaLaunch plan_direct(TxSampleJob *job) {
  static const TxCudaFunction affine = {tx_direct_fatbin, "tx_direct_affine"};
  static const TxCudaFunction curved = {tx_direct_fatbin, "tx_direct_curved"};
  if (tx_is_curved(job))
    return stack_tiles(job, &curved, TX_TILE_THREADS, 0);
  int shared_bytes = 0;
  for (int p = 0; p < job->n_parts; p++)
    shared_bytes = tx_max(shared_bytes, plan_window(job, p));
  return stack_tiles(job, &affine, TX_TILE_THREADS, shared_bytes);
}

static int64_t reserve(int64_t *used, int64_t bytes) {
  int64_t offset = *used;
  *used += (bytes + 15) / 16 * 16;
  return offset;
}

/* Sets a separable part's tile and lays out its shared memory. Returns the bytes needed. */
static int64_t lay_out_scratch(TxSampleJob *job, int p, int columns, int rows) {
  const TxPart *part = &job->parts[p];
  TxTiling *tiling = &job->tilings[p];
  *tiling = (TxTiling){.width = job->transposed ? rows : columns,
                       .height = job->transposed ? columns : rows};
  int64_t used = 0;
  for (int s = 0; s < job->n_sources; s++) {
    if (!(job->mixes[p].sources >> s & 1))
      continue;
    const TxSource *source = &job->sources[s];
    TxScratch *scratch = &job->scratch[p][s];
    int64_t span = ramp_span(&part->u, tiling, source->x);
    /* Subsampled chroma of an odd size slips by up to a sample each time it repeats. */
    if (source->x.sub && job->picture.address_x == TX_ADDRESS_REPEAT)
      span += 2 * span / job->picture.width + 2;
    int64_t floats = (span + scratch->across.n_taps) * tx_layout_channels(source->layout);
    int64_t row_floats = (floats + 3) / 4 * 4 + 4; /* with the bytes around it in its words */
    scratch->row_floats = (int)row_floats;
    scratch->axes = (uint16_t)reserve(&used, 2 * sizeof(TxAxisTaps));
    scratch->column_weights =
        (uint16_t)reserve(&used, (int64_t)sizeof(float) * scratch->across.n_taps * columns);
    scratch->row_taps =
        (uint16_t)reserve(&used, (int64_t)sizeof(TxRowTap) * scratch->down.n_taps * rows);
    scratch->rows = (uint16_t)reserve(&used, (int64_t)sizeof(float) * row_floats * rows);
  }
  return used;
}

/* Returns the shared memory that the part needs, which can be more than there is. */
static int64_t plan_separable_part(TxSampleJob *job, int p, int64_t most_samples) {
  const TxPart *part = &job->parts[p];
  for (int s = 0; s < job->n_sources; s++) {
    const TxSource *source = &job->sources[s];
    TxScratch *scratch = &job->scratch[p][s];
    scratch->across = tx_filter_shape(job->filter, tx_widening(job, part->reduction_u, source->x));
    scratch->down = tx_filter_shape(job->filter, tx_widening(job, part->reduction_v, source->y));
  }

  /* Neighbouring tiles filter the same columns twice, so narrow ones waste the most. */
  int columns = TX_SEPARABLE_MAX_SIDE, rows = TX_SEPARABLE_MAX_SIDE;
  for (;;) {
    int64_t used = lay_out_scratch(job, p, columns, rows);
    if (columns == 1 || (used <= GOOD_SHARED_BYTES && columns * rows <= MAX(most_samples, 16)))
      return used;
    if (rows > TX_BATCH || (rows > 1 && columns <= 16))
      rows /= 2;
    else
      columns /= 2;
  }
}

static bool plan_separable(TxSampleJob *job, const TxGpuInfo *gpu, TxCudaLaunch *launch) {
  static const TxCudaFunction function = {tx_separable_fatbin, "tx_separable"};
  int64_t most_samples =
      count_samples(job) / (SEPARABLE_TILES_PER_MULTIPROCESSOR * gpu->n_multiprocessors);
  int64_t shared_bytes = 0;
  for (int p = 0; p < job->n_parts; p++) {
    int64_t needed = plan_separable_part(job, p, most_samples);
    shared_bytes = MAX(shared_bytes, needed);
  }
  if (shared_bytes > MAX_SHARED_BYTES)
    return false;
  *launch = stack_tiles(job, &function, TX_SEPARABLE_THREADS, (int)shared_bytes);
  return true;
}

static bool is_upright(const TxSampleJob *job) {
  return job->method <= TX_METHOD_CONVERT && job->axis_aligned && !job->transposed &&
         job->picture.address_x != TX_ADDRESS_CLAMP && job->picture.address_y != TX_ADDRESS_CLAMP;
}

TxCudaLaunch tx_sample_plan_cuda(void *data, const TxGpuInfo *gpu) {
  static const TxCudaFunction upright_direct = {tx_upright_fatbin, "tx_upright_direct"};
  static const TxCudaFunction upright_convert = {tx_upright_fatbin, "tx_upright_convert"};
  static const TxCudaFunction convert_affine = {tx_convert_fatbin, "tx_convert_affine"};
  static const TxCudaFunction convert_curved = {tx_convert_fatbin, "tx_convert_curved"};
  static const TxCudaFunction cubic = {tx_wide_fatbin, "tx_wide_cubic"};
  static const TxCudaFunction lanczos = {tx_wide_fatbin, "tx_wide_lanczos"};
  static const TxCudaFunction antialias = {tx_wide_fatbin, "tx_wide_antialias"};

  TxSampleJob *job = data;
  TxCudaLaunch launch;
  if (job->method == TX_METHOD_SEPARABLE && plan_separable(job, gpu, &launch))
    return launch;

  plan_column_tiles(job, gpu);
  if (is_upright(job))
    return stack_tiles(job, job->method == TX_METHOD_DIRECT ? &upright_direct : &upright_convert,
                       TX_TILE_THREADS, 0);
  if (job->method == TX_METHOD_DIRECT)
    return plan_direct(job);
  const TxCudaFunction *function;
  if (job->method == TX_METHOD_CONVERT)
    function = tx_is_curved(job) ? &convert_curved : &convert_affine;
  else
    function = job->antialias ? &antialias : job->filter == TX_FILTER_CUBIC ? &cubic : &lanczos;
  return stack_tiles(job, function, TX_TILE_THREADS, 0);
}
