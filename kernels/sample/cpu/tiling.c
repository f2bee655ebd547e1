#include "kernels/sample/cpu/tiling.h"

#include <stdlib.h>

#include "kernels/sample/cpu/repack/program.h"
#include "kernels/sample/math/locate.h"

enum {
  TURNED_TILE_SIDE = 256,
  TURNED_TILE_BYTES = 1024, /* down a column */
  SEPARABLE_COLUMNS = 1024, /* of the source, so that their sums stay in the cache */
  NARROW_COLUMNS = 640,     /* where a sweep of many channels then fits its first level */
  WIDE_COLUMNS = 2560,      /* for luma or planes, whose sums take half the room without AVX-512 */
};

/* A direct part makes one target from one source, though the output's store may have several. */
static void single_out_target(TxCpuTile *tile, const TxOutput *output, int target) {
  int p = output->n_stores > 1 && target >= output->stores[1].first_target;
  const TxStore *store = &output->stores[p];
  const TxMix *mix = &tile->item->mixes[p];
  int first_slot = target - store->first_target;
  tile->mix = (TxMix){.sources = 1u << target};
  tile->store = (TxStore){
      .packing = store->max[0] == UINT8_MAX ? TX_PACKING_BYTES : TX_PACKING_FIELDS,
      .first_target = target,
      .n_targets = 1,
      .bytes = store->bytes,
      .n_slots = store->n_slots / store->n_targets,
  };
  for (int k = 0, column = tile->item->sources[target].first_column; k < tile->store.n_slots; k++) {
    tile->mix.gain[column + k][k] = mix->gain[column + k][first_slot + k];
    tile->mix.border[k] = mix->border[first_slot + k];
    tile->store.max[k] = store->max[first_slot + k];
    tile->store.shift[k] = store->shift[first_slot + k];
  }
}

static TxCpuTile whole_part(const TxSampleItem *item, const TxOutput *output, int part) {
  TxCpuTile tile = {.item = item,
                    .part_index = part,
                    .width = item->parts[part].width,
                    .height = item->parts[part].height,
                    .part = item->parts[part]};
  if (item->method == TX_METHOD_DIRECT) {
    single_out_target(&tile, output, part);
  } else {
    tile.mix = item->mixes[part];
    tile.store = output->stores[part];
  }
  if (tx_is_staged(item))
    memcpy(tile.mix.bias, item->staging.last_mixes[part].bias, sizeof tile.mix.bias);
  memcpy(tile.targets, output->targets + tile.store.first_target,
         tile.store.n_targets * sizeof(TxTarget));
  return tile;
}

static bool is_upright(const TxPart *part) {
  return part->u.per_y == 0 && part->v.per_x == 0;
}

static bool is_warped(const TxCpuTile *whole, const TxOutput *output) {
  const TxPart *part = &whole->part;
  return tx_is_curved(whole->item) || whole->item->method == TX_METHOD_WIDE ||
         !(is_upright(part) || (part->u.per_x == 0 && part->v.per_y == 0));
}

static bool is_separable(const TxCpuTile *whole, const TxOutput *output) {
  return whole->item->method == TX_METHOD_SEPARABLE;
}

static bool keeps_size(const TxCpuTile *whole) {
  const TxPart *part = &whole->part;
  const TxSource *source = &whole->item->sources[whole->part_index];
  return whole->item->method == TX_METHOD_DIRECT &&
         llabs(part->u.per_x + part->u.per_y) == TX_FIXED_ONE << source->x.sub &&
         llabs(part->v.per_x + part->v.per_y) == TX_FIXED_ONE << source->y.sub;
}

static bool moves_whole_pixels(const TxCpuTile *whole, const TxOutput *output) {
  return keeps_size(whole) && whole->part.nearest;
}

static bool shifts_by_eighths(const TxCpuTile *whole, const TxOutput *output) {
  const TxSource *source = &whole->item->sources[whole->part_index];
  const uint32_t finer_weights = 0x1f000000;
  return keeps_size(whole) && tx_pixel_is_8bit(source->layout) && whole->store.bytes != 3 &&
         !tx_blends_border(&whole->item->picture) &&
         !(tx_shifted_coordinate(whole->part.u.start, source, source->x) & finer_weights) &&
         !(tx_shifted_coordinate(whole->part.v.start, source, source->y) & finer_weights);
}

static bool can_be_repacked(const TxCpuTile *whole, const TxOutput *output) {
  TxStoreRecipe recipes[TX_MAX_STORES];
  return tx_find_recipes(recipes, whole->item, output);
}

/* A part takes the first that suits it. */
static const struct {
  TxCpuRoute route;
  const char *names[2]; /* upright, and turned */
  bool (*suits)(const TxCpuTile *whole, const TxOutput *output);
} routes[] = {
    {TX_ROUTE_WARP, {"warp"}, is_warped},
    {TX_ROUTE_SEPARABLE, {"separable", "turned separable"}, is_separable},
    {TX_ROUTE_COPY, {"copy", "turned copy"}, moves_whole_pixels},
    {TX_ROUTE_SHIFT, {"shift", "turned shift"}, shifts_by_eighths},
    {TX_ROUTE_REPACK, {"repack"}, can_be_repacked},
    {TX_ROUTE_RESIZE, {"resize", "turned resize"}, NULL},
};

const char *tx_tiling_name(const TxCpuTiling *tiling) {
  size_t i = 0;
  while (routes[i].route != tiling->whole.route)
    i++;
  return routes[i].names[tiling->turned];
}

/* The most samples that an axis-aligned tile may have along u. */
static int longest_run(const TxCpuTile *whole) {
  if (whole->route == TX_ROUTE_SEPARABLE) {
    const float reduction = whole->part.reduction_u;
    const int channels = tx_pixel_channels(whole->item->sources[0].layout);
    int columns = SEPARABLE_COLUMNS;
    const bool sweeps = tx_cpu_flags() & TX_CPU_AVX512;
    if (reduction <= 2 && channels > 2 && sweeps)
      columns = NARROW_COLUMNS;
    else if (channels == 1 && !sweeps)
      columns = WIDE_COLUMNS;
    return (int)CLAMP((float)columns / (reduction + 1), 1, TX_RUN);
  }
  if (whole->route == TX_ROUTE_REPACK)
    return TX_REPACK_RUN;
  if (tx_stays_whole(whole->item, whole->part_index))
    return TX_RUN_BYTES / tx_padded_bytes(whole->store.bytes);
  return TX_RUN;
}

/* The length of pieces that are about equal, and whole cache lines if they can be. */
static int even_length(int total, int longest) {
  int length = tx_div_up(total, tx_div_up(total, longest));
  return tx_min(tx_div_up(length, TX_CACHE_LINE) * TX_CACHE_LINE, longest);
}

int tx_plan_tiling(TxCpuTiling *tiling, const TxSampleItem *item, const TxOutput *output, int part,
                   int wanted_tiles) {
  TxCpuTile *whole = &tiling->whole;
  *whole = whole_part(item, output, part);
  tiling->output = *output;
  size_t i = 0;
  while (routes[i].suits && !routes[i].suits(whole, output))
    i++;
  whole->route = routes[i].route;
  tiling->turned = whole->route != TX_ROUTE_WARP && !is_upright(&whole->part);

  if (whole->route == TX_ROUTE_WARP) {
    tiling->width = TX_WARP_CELLS * TX_CELL;
    tiling->height = TX_CELL;
  } else if (tiling->turned) {
    /* Taller for narrow pixels, to read longer pieces of rows, if that leaves tiles enough. */
    const int down = tx_div_up(wanted_tiles, tx_div_up(whole->width, TURNED_TILE_SIDE));
    const int rows = tx_min(TURNED_TILE_BYTES / whole->store.bytes, whole->height / down);
    tiling->width = TURNED_TILE_SIDE;
    tiling->height =
        tx_min(tx_max(rows / TURNED_TILE_SIDE, 1) * TURNED_TILE_SIDE, longest_run(whole));
  } else {
    /* Tall, since each tile works out its columns' taps. */
    tiling->width = even_length(whole->width, longest_run(whole));
    int down = tx_div_up(wanted_tiles, tx_div_up(whole->width, tiling->width));
    tiling->height = tx_div_up(whole->height, down * TX_MOST_LANES) * TX_MOST_LANES;
  }
  tiling->across = tx_div_up(whole->width, tiling->width);
  tiling->count = tiling->across * tx_div_up(whole->height, tiling->height);
  return whole->route == TX_ROUTE_REPACK ? item->n_parts : 1;
}

static double nanoseconds_a_sample(const TxSampleItem *item, const TxPart *part) {
  double time = item->method == TX_METHOD_DIRECT    ? 0.25
                : item->method <= TX_METHOD_CONVERT ? 0.35
                                                    : 1;
  if (!item->axis_aligned || item->alpha.weighs)
    time *= item->method == TX_METHOD_DIRECT ? 4 : 12;
  if (item->antialias)
    time *= tx_is_curved(item) ? item->max_reduction
                               : fmax(1, 0.3 * part->reduction_u * part->reduction_v);
  return time + (tx_is_staged(item) ? 5 : 0);
}

double tx_estimate_time(const TxSampleItem *items, int n_items) {
  double time = 0;
  for (const TxSampleItem *item = items; item < items + n_items; item++)
    for (const TxPart *part = item->parts; part < item->parts + item->n_parts; part++)
      time += nanoseconds_a_sample(item, part) * part->width * part->height;
  return time / 1000;
}
