/* Plans the kernels in which a thread takes a column of samples, or a block a single one. */
#include "kernels/sample/cuda/plan/blocks.h"
#include "kernels/sample/cuda/plan/shapes.h"
#include "kernels/sample/cuda/plan/sizes.h"
#include "kernels/sample/math/locate.h"

extern const unsigned char tx_direct_fatbin[], tx_convert_fatbin[], tx_wide_fatbin[],
    tx_pooled_fatbin[], tx_upright_fatbin[], tx_weighted_fatbin[];

enum {
  /* With more, too few blocks share a multiprocessor to hide their loads. */
  MAX_WINDOW_BYTES = 27 * 1024,
  MAX_PATCH_WINDOW_BYTES = 31 * 1024,
  LEAST_WINDOW_ROWS = 16,
  PACKED_ROWS = 28, /* of a tile; at 4K they fill three waves on 132 multiprocessors */
  MAX_WALKED_REDUCTION = 2,
  MAX_GATHERED_WIDENING = 32, /* past it, a block takes one sample */
  /* Tiles shrink until each multiprocessor has this many. */
  TILES_PER_MULTIPROCESSOR = 6,
};

G_STATIC_ASSERT(PACKED_ROWS % (TX_DIRECT_THREADS / TX_TILE_WIDTH) == 0);

void tx_plan_column_tiles(TxSampleItem *item, TxBlockTerms terms) {
  int64_t most_rows =
      tx_count_samples(item) / (TX_TILE_WIDTH * TILES_PER_MULTIPROCESSOR * terms.n_multiprocessors);
  int least_rows =
      TX_TILE_THREADS / TX_TILE_WIDTH * (item->method >= TX_METHOD_WIDE ? 1 : TX_BATCH);
  int height = TX_CELL;
  while (height > most_rows && height > least_rows)
    height /= 2;
  for (int p = 0; p < item->n_parts; p++)
    item->tilings[p] = (TxTiling){.width = TX_TILE_WIDTH, .height = height};
}

static bool is_steep(const TxPart *part) {
  return llabs(part->v.per_x) > llabs(part->u.per_x);
}

/* Gives a part's tiles a window, with fewer rows if that makes it fit. None does where a tile skips
 * most of the pixels it spans. It has room for `spare` more columns of the tile, and taps of each
 * axis. Returns its size, or 0. */
static int plan_window(TxSampleItem *item, int p, int spare) {
  const TxPart *part = &item->parts[p];
  const TxSource *source = &item->sources[p];
  if (source->plane.pitch % TX_CHUNK != 0)
    return 0;
  for (TxTiling tiling = item->tilings[p]; tiling.height >= LEAST_WINDOW_ROWS; tiling.height /= 2) {
    TxTiling served = {.width = tiling.width + spare, .height = tiling.height};
    int64_t columns = tx_ramp_span(&part->u, &served, source->x) + 3 + spare;
    int64_t rows = tx_ramp_span(&part->v, &served, source->y) + 3 + spare;
    int pitch = tx_window_pitch((int)MIN(columns, MAX_WINDOW_BYTES), source->layout);
    /* Under a steep map, threads with several pixels each read rows that lie far apart. An odd
     * number of words spreads those over more banks. */
    if (is_steep(part) && tx_pixel_bytes(source->layout) < 4)
      pitch += 4;
    if (pitch <= MAX_WINDOW_BYTES / rows) {
      tiling.window_pitch = pitch;
      item->tilings[p] = tiling;
      return (int)(pitch * rows);
    }
  }
  return 0;
}

/* The room for a window under a patch, or 0 if few tiles would fit. Each tile finds its own pitch.
 */
static int plan_patch_window(const TxSampleItem *item, int p) {
  const TxSource *source = &item->sources[p];
  const TxTiling *tiling = &item->tilings[p];
  int64_t sizes[2];
  for (int roomy = 0; roomy < 2; roomy++) {
    TxRamp u = tx_likely_ramp(item, &item->parts[p], false, roomy ? 1.35 : 1);
    TxRamp v = tx_likely_ramp(item, &item->parts[p], true, roomy ? 1.35 : 1);
    int64_t columns = MIN(tx_ramp_span(&u, tiling, source->x) + 3, MAX_WINDOW_BYTES);
    sizes[roomy] =
        tx_window_pitch((int)columns, source->layout) * (tx_ramp_span(&v, tiling, source->y) + 3);
  }
  if (sizes[0] > MAX_WINDOW_BYTES)
    return 0;
  return (int)MIN(sizes[1], MAX_PATCH_WINDOW_BYTES);
}

static bool is_upright(const TxSampleItem *item) {
  return item->method <= TX_METHOD_CONVERT && !item->alpha.weighs && item->axis_aligned &&
         !item->transposed && item->picture.address_x != TX_ADDRESS_CLAMP &&
         item->picture.address_y != TX_ADDRESS_CLAMP;
}

/* The direct method's affine kernel beats the upright one where its windows fit and its rows end on
 * whole words. */
static bool walks_faster(const TxSampleItem *item) {
  bool faster = item->method == TX_METHOD_DIRECT;
  for (int p = 0; p < item->n_parts && faster; p++) {
    const TxPart *part = &item->parts[p];
    const TxSource *source = &item->sources[p];
    faster = part->reduction_u <= (float)(MAX_WALKED_REDUCTION << source->x.sub) &&
             part->reduction_v <= (float)(MAX_WALKED_REDUCTION << source->y.sub) &&
             source->plane.pitch % TX_CHUNK == 0 &&
             part->width * tx_pixel_bytes(source->layout) % 4 == 0;
  }
  return faster;
}

/* A curved map is taken to reduce as a resize would. */
static bool widens_greatly(const TxSampleItem *item) {
  const TxPart *part = item->parts;
  float reduction = tx_is_curved(item) ? fmaxf((float)item->picture.width / (float)part->width,
                                               (float)item->picture.height / (float)part->height)
                                       : fmaxf(part->reduction_u, part->reduction_v);
  return tx_widening(item, reduction, (TxSiting){0}) > MAX_GATHERED_WIDENING;
}

bool tx_plan_pooled(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction pooled = {tx_pooled_fatbin, "tx_pooled", TRUE};
  if (!widens_greatly(&job->item))
    return false;
  for (int p = 0; p < job->item.n_parts; p++)
    job->item.tilings[p] = (TxTiling){.width = 1, .height = 1};
  *plan = (TxBlockPlan){.function = &pooled, .threads = TX_TILE_THREADS};
  return true;
}

bool tx_plan_upright(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction direct[] = {{tx_upright_fatbin, "tx_upright_direct", TRUE},
                                          {tx_upright_fatbin, "tx_upright_direct_many", FALSE}};
  static const TxCudaFunction convert[] = {{tx_upright_fatbin, "tx_upright_convert", TRUE},
                                           {tx_upright_fatbin, "tx_upright_convert_many", FALSE}};
  TxSampleItem *item = &job->item;
  if (!is_upright(item) || (!terms.among_many && walks_faster(item)))
    return false;
  tx_plan_column_tiles(item, terms);
  *plan = (TxBlockPlan){
      .function = &(item->method == TX_METHOD_DIRECT ? direct : convert)[terms.among_many],
      .threads = TX_TILE_THREADS};
  return true;
}

bool tx_plan_direct(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction affine = {tx_direct_fatbin, "tx_direct_affine", TRUE};
  static const TxCudaFunction curved = {tx_direct_fatbin, "tx_direct_curved", TRUE};
  static const TxCudaFunction patched = {tx_direct_fatbin, "tx_direct_patched", TRUE};
  static const TxCudaFunction weighted[] = {{tx_weighted_fatbin, "tx_weighted_affine", TRUE},
                                            {tx_weighted_fatbin, "tx_weighted_curved", TRUE}};
  TxSampleItem *item = &job->item;
  if (item->method > TX_METHOD_WEIGHTED)
    return false;
  tx_plan_column_tiles(item, terms);
  *plan = (TxBlockPlan){.function = item->alpha.weighs ? &weighted[tx_is_curved(item)] : &affine,
                        .threads = TX_DIRECT_THREADS};
  if (tx_is_curved(item) && item->alpha.weighs)
    return true;
  if (tx_is_curved(item)) {
    /* Wider pixels are read faster through the cache. */
    bool has_windows = item->sources[0].layout == TX_LAYOUT_8X1 &&
                       item->warp.kind != TX_WARP_TABLE && tx_has_chunked_rows(item);
    for (int p = 0; p < item->n_parts && has_windows; p++)
      plan->shared_bytes = tx_max(plan->shared_bytes, plan_patch_window(item, p));
    plan->function = plan->shared_bytes > 0 ? &patched : &curved;
    plan->resident = plan->shared_bytes > 0 ? TX_PATCHED_BLOCKS : 0;
    return true;
  }
  for (int p = 0; p < item->n_parts; p++) {
    int window = plan_window(item, p, 0);
    /* Without one, flat tiles of wide pixels find more of their taps in the cache. */
    if (window == 0 && item->sources[p].layout == TX_LAYOUT_8X4 && item->parts[p].v.per_x != 0)
      item->tilings[p].height = MIN(item->tilings[p].height, LEAST_WINDOW_ROWS);
    plan->shared_bytes = tx_max(plan->shared_bytes, window);
  }
  plan->backwards = is_steep(&item->parts[0]);
  plan->variant = plan->shared_bytes > 0 ? "window" : NULL;
  return true;
}

bool tx_plan_packed(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction packed = {tx_convert_fatbin, "tx_convert_packed", TRUE};
  TxSampleItem *item = &job->item;
  const TxTarget *luma = &job->output.targets[0];
  if (item->method != TX_METHOD_CONVERT || !item->keeps_packing || tx_is_curved(item) ||
      (((uintptr_t)luma->data - luma->anchor.byte) | luma->pitch) % 4 != 0)
    return false;
  tx_plan_column_tiles(item, terms);
  item->tilings[1].height = MIN(item->tilings[1].height, PACKED_ROWS);
  /* Luma reaches further than chroma, and `nearest` reads past its last tap. */
  int shared_bytes = plan_window(item, 1, 1);
  if (shared_bytes == 0 && item->tilings[1].height == PACKED_ROWS) {
    item->tilings[1].height = LEAST_WINDOW_ROWS;
    shared_bytes = plan_window(item, 1, 1);
  }
  item->tilings[0] = (TxTiling){.height = item->tilings[1].height};
  *plan = (TxBlockPlan){
      .function = &packed, .threads = TX_DIRECT_THREADS, .shared_bytes = shared_bytes};
  return shared_bytes > 0;
}

bool tx_plan_convert(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction affine = {tx_convert_fatbin, "tx_convert_affine", TRUE};
  static const TxCudaFunction curved = {tx_convert_fatbin, "tx_convert_curved", TRUE};
  TxSampleItem *item = &job->item;
  if (item->method != TX_METHOD_CONVERT)
    return false;
  tx_plan_column_tiles(item, terms);
  *plan =
      (TxBlockPlan){.function = tx_is_curved(item) ? &curved : &affine, .threads = TX_TILE_THREADS};
  return true;
}

bool tx_plan_wide(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction cubic = {tx_wide_fatbin, "tx_wide_cubic", TRUE};
  static const TxCudaFunction lanczos = {tx_wide_fatbin, "tx_wide_lanczos", TRUE};
  static const TxCudaFunction antialias = {tx_wide_fatbin, "tx_wide_antialias", TRUE};
  TxSampleItem *item = &job->item;
  tx_plan_column_tiles(item, terms);
  *plan = (TxBlockPlan){.function = item->antialias                   ? &antialias
                                    : item->filter == TX_FILTER_CUBIC ? &cubic
                                                                      : &lanczos,
                        .threads = TX_TILE_THREADS};
  return true;
}
