/* Wide filters for an upright tile whose samples all show the picture.
 *
 * The sums down the columns are taken along whole rows. Those of TX_LANES rows are then transposed,
 * so that the sums across, whose order is fixed, run side by side for any layout and any taps. */
#pragma once

#include "kernels/sample/cpu/avx512/sweep.h"
#include "kernels/sample/cpu/columns-tmpl.h"
#include "kernels/sample/cpu/resize-tmpl.h"

#define GROUP                                                                                      \
  (TX_RUN / 256 * 256 / TX_LANES) /* the columns that are mixed at once: whole vectors */
#define SWEEPS (TX_VECTOR_BYTES == 64)

/* One source on its way through a tile. */
typedef struct Filter {
  Channels filtered; /* a group: its columns in turn, each with all the lanes */
  float miss[TX_RUN];
  const TxSource *source;
  TxFilterShape across, down;
  TxTap *column_taps; /* those of each column in turn, counted from the first that is read */
  TxTap *row_taps[2]; /* of two rows, with a tap of no weight before and after each */
  TxNorm column_norms[TX_RUN];
  float row_scale[TX_LANES], row_miss[TX_LANES];
  ColumnRun read;
  int pitch;      /* the floats from one row to the next */
  float *rows;    /* the sums down: TX_LANES rows of n_values */
  float *columns; /* the same, transposed */
  TxSweep *sweep; /* in place of those two */
} Filter;

/* How many rows ahead of a tap to prefetch the source: a little more than the taps move from one
 * row of the tile to the next. It is capped, or the rows would leave the cache before their use. */
static int rows_ahead(const TxCpuTile *tile, const TxSource *source) {
  TxFixed step = tile->part.v.per_y >> source->y.sub;
  return tx_clamp(tx_whole(step), -6, 6) + (step < 0 ? -2 : 2);
}

static bool open_filter(Filter *filter, const TxCpuTile *tile, const TxSource *source) {
  const TxSampleItem *item = tile->item;
  filter->source = source;
  filter->across = tx_widened_shape(item, tile->part.reduction_u, source->x);
  filter->down = tx_widened_shape(item, tile->part.reduction_v, source->y);
  size_t n_taps = (size_t)filter->across.n_taps * tile->width;
  size_t padded = filter->down.n_taps + 2;
  filter->column_taps = tx_cpu_scratch_take(tile->scratch, (n_taps + 2 * padded) * sizeof(TxTap));
  if (!filter->column_taps)
    return false;
  for (int k = 0; k < 2; k++)
    filter->row_taps[k] = filter->column_taps + n_taps + k * padded + 1;

  for (int x = 0; x < tile->width; x++)
    filter->column_norms[x] =
        plan_taps(filter->across, column_coordinate(tile, x), source->x, source->plane.width,
                  item->picture.address_x, item->omits_outside,
                  filter->column_taps + (size_t)x * filter->across.n_taps);
  int first = INT32_MAX, last = 0;
  for (size_t i = 0; i < n_taps; i++) {
    first = tx_min(first, filter->column_taps[i].index);
    last = tx_max(last, filter->column_taps[i].index);
  }
  for (size_t i = 0; i < n_taps; i++)
    filter->column_taps[i].index -= first;
  filter->read = (ColumnRun){source, first, (last + 1 - first) * tx_pixel_channels(source->layout),
                             rows_ahead(tile, source) * (ptrdiff_t)source->plane.pitch};

  filter->pitch = tx_div_up(filter->read.n_values, TX_LANES) * TX_LANES;
  return true;
}

static bool open_lanes(Filter *filter, const TxCpuTile *tile) {
  size_t n_floats = (size_t)TX_LANES * filter->pitch;
  filter->rows = tx_cpu_scratch_take(tile->scratch, 2 * n_floats * sizeof(float));
  if (!filter->rows)
    return false;
  filter->columns = filter->rows + n_floats;
  memset(filter->rows, 0, n_floats * sizeof(float));
  return true;
}

static const TxTap *plan_row(Filter *filter, const TxCpuTile *tile, int top, int lane) {
  const TxSource *source = filter->source;
  int n_taps = filter->down.n_taps;
  TxTap *taps = filter->row_taps[lane % 2];
  TxNorm norm =
      plan_taps(filter->down, row_coordinate(tile, top + lane), source->y, source->plane.height,
                tile->item->picture.address_y, tile->item->omits_outside, taps);
  taps[-1] = (TxTap){taps[0].index, 0};
  taps[n_taps] = (TxTap){taps[n_taps - 1].index, 0};
  filter->row_scale[lane] = norm.scale;
  filter->row_miss[lane] = norm.miss;
  return taps;
}

static bool reads_in_order(RowSums row, int n_taps) {
  return row.taps[n_taps - 1].index - row.taps[0].index == n_taps - 1;
}

/* Where two rows overlap, the bytes that they share become floats only once. False
 * if it leaves them to the caller. */
static bool sum_both_down(const ColumnRun *run, RowSums a, RowSums b, int n_taps) {
  bool rises = a.taps->index < b.taps->index;
  RowSums upper = rises ? a : b, lower = rises ? b : a;
  int apart = lower.taps->index - upper.taps->index, odd = apart % 2,
      n_shared = n_taps - apart + odd;
  if (!tx_pixel_is_8bit(run->source->layout) || apart == 1 || n_shared < 4 ||
      !reads_in_order(a, n_taps) || !reads_in_order(b, n_taps))
    return false;
  if (apart == 0) {
    sum_rows(TX_LAYOUT_8X1, *run, (RowSums[]){a, b}, 2, n_taps, 0);
    return true;
  }
  const RowSums shared[2] = {{upper.taps + apart - odd, upper.sums},
                             {lower.taps - odd, lower.sums}};
  const RowSums rest = {shared[1].taps + n_shared, lower.sums};
  sum_rows(TX_LAYOUT_8X1, *run, &upper, 1, apart - odd, 0);
  sum_rows(TX_LAYOUT_8X1, *run, shared, 2, n_shared, 1);
  sum_rows(TX_LAYOUT_8X1, *run, &rest, 1, apart + odd, 1);
  return true;
}

static void filter_down(Filter *filter, const TxCpuTile *tile, int top, int n_rows) {
  /* A row may share taps with the next, which is therefore planned before it is summed. */
  const TxTap *next = NULL;
  for (int lane = 0; lane < n_rows; lane++) {
    const RowSums row = {next ? next : plan_row(filter, tile, top, lane),
                         filter->rows + (size_t)lane * filter->pitch};
    next = lane + 1 < n_rows ? plan_row(filter, tile, top, lane + 1) : NULL;
    if (next && sum_both_down(&filter->read, row, (RowSums){next, row.sums + filter->pitch},
                              filter->down.n_taps)) {
      next = NULL;
      lane++;
    } else {
      sum_down(&filter->read, row, filter->down.n_taps);
    }
  }
  for (int lane = n_rows; lane < TX_LANES; lane++)
    filter->row_scale[lane] = filter->row_miss[lane] = 0;
  TxRows rows = {(uint8_t *)filter->rows, (ptrdiff_t)sizeof(float) * filter->pitch};
  TxRows columns = {(uint8_t *)filter->columns, sizeof(float) * TX_LANES};
  transpose(rows, filter->read.n_values, TX_LANES, sizeof(float), columns, false);
}

/* Into `filtered`, or if there are `words` rounded into those. */
TX_INLINE void filter_across(Filter *restrict filter, int channels, int n_taps, int left,
                             int n_columns, uint32_t *restrict words) {
  const TxTap *taps = filter->column_taps + (size_t)left * n_taps;
  const float *columns = filter->columns;
  float row_scale[TX_LANES];
  memcpy(row_scale, filter->row_scale, sizeof row_scale);
#pragma GCC unroll 2
  for (ptrdiff_t x = 0; x < n_columns; x++, taps += n_taps) {
    float sums[4 * TX_LANES];
    sum_lanes(columns, taps, n_taps, channels, sums);
    float scale = filter->column_norms[left + x].scale;
    for (int c = 0; c < channels; c++) {
      float *to = words ? sums + c * TX_LANES : filter->filtered.of[c] + x * TX_LANES;
      for (int lane = 0; lane < TX_LANES; lane++)
        to[lane] = sums[c * TX_LANES + lane] * (scale * row_scale[lane]);
    }
    if (words)
      round_lanes(sums, words + x * TX_LANES);
  }
}

TX_INLINE void filter_group(Filter *filter, int channels, int left, int n_columns,
                            uint32_t *words) {
  /* Cubic, and antialias down to half the size, have too few taps for a loop. */
  if (filter->across.n_taps == 4)
    filter_across(filter, channels, 4, left, n_columns, words);
  else
    filter_across(filter, channels, filter->across.n_taps, left, n_columns, words);
}

static void add_group_terms(Filter *filter, const TxCpuTile *tile, int left, int n_columns,
                            TxTerms *terms) {
  TX_WITH_BYTES(tx_pixel_channels(filter->source->layout),
                filter_group(filter, BYTES, left, n_columns, NULL))
  add_channels(terms, &tile->mix, filter->source, &filter->filtered);
  if (!mixes_misses(tile->item))
    return;
  for (int x = 0; x < n_columns; x++)
    for (int lane = 0; lane < TX_LANES; lane++)
      filter->miss[x * TX_LANES + lane] =
          tx_joint_miss(filter->column_norms[left + x].miss, filter->row_miss[lane]);
  add_misses(terms, &tile->mix, (int)(filter->source - tile->item->sources), filter->miss);
}

static void store_lanes(const TxCpuTile *tile, Words *words, int left, int top, int n_columns,
                        int n_rows) {
  for (int t = 0; t < tile->store.n_targets; t++) {
    _Alignas(TX_CACHE_LINE) uint32_t rows[TX_LANES][GROUP];
    TxRows columns = {(uint8_t *)words->of[t], sizeof **rows * TX_LANES};
    const TxTarget *target = &tile->targets[t];
    const bool in_place = tile->store.bytes == 4 && target->step == 4 && n_rows == TX_LANES;
    TxRows to = in_place ? (TxRows){tx_target_sample(target, left, top), (ptrdiff_t)target->pitch}
                         : (TxRows){(uint8_t *)rows, sizeof *rows};
    transpose(columns, TX_LANES, n_columns, sizeof **rows, to, false);
    for (int y = 0; y < n_rows && !in_place; y++)
      store_words(tile, t, left, top + y, rows[y], n_columns);
  }
}

static void store_group(const TxCpuTile *tile, const TxTerms *terms, int left, int top,
                        int n_columns, int n_rows) {
  StagedRun staged;
  terms = stage_terms(tile, terms, &staged, n_columns * TX_LANES);
  if (!knows_packing(&tile->store)) {
    for (int y = 0; y < n_rows; y++)
      write_by_definition(tile, tile->mix.bias, terms, y, TX_LANES, left, top + y, n_columns);
    return;
  }
  Words words;
  mix_run(tile, terms, &words, n_columns * TX_LANES);
  store_lanes(tile, &words, left, top, n_columns, n_rows);
}

/* Whether the store takes just the source's channels, as they are. */
static bool only_filters(const TxCpuTile *tile, const TxSource *source) {
  const int bytes = tx_pixel_bytes(source->layout);
  bool same = !tx_is_staged(tile->item) && !mixes_misses(tile->item) &&
              tile->store.packing == TX_PACKING_BYTES && tile->store.bytes == bytes &&
              tile->targets->step == bytes;
  for (int k = 0; k < bytes; k++)
    for (int c = 0; c < bytes; c++)
      same &= tile->mix.bias[k] == 0 && tile->mix.gain[source->first_column + c][k] == (c == k);
  return same;
}

static void filter_band(const TxCpuTile *tile, Filter *filters, int n_filters, int top) {
  int n_rows = tx_min(TX_LANES, tile->height - top);
  const bool direct = n_filters == 1 && filters->source->layout == TX_LAYOUT_8X4 &&
                      only_filters(tile, filters->source);
  for (int f = 0; f < n_filters; f++)
    filter_down(&filters[f], tile, top, n_rows);
  for (int left = 0; left < tile->width; left += GROUP) {
    int n_columns = tx_min(GROUP, tile->width - left);
    for (int y = 0; y < n_rows; y++)
      prefetch_targets(tile, left, top + TX_LANES + y, n_columns);
    if (direct) {
      Words words;
      filter_group(filters, 4, left, n_columns, words.of[0]);
      store_lanes(tile, &words, left, top, n_columns, n_rows);
      continue;
    }
    TxTerms terms;
    start_terms(&terms);
    for (int f = 0; f < n_filters; f++)
      add_group_terms(&filters[f], tile, left, n_columns, &terms);
    store_group(tile, &terms, left, top, n_columns, n_rows);
  }
}

#if SWEEPS
/* Leaves `sweep` NULL if that does not suit the filter. False if there was no scratch memory. */
static bool open_sweep(Filter *filter, const TxCpuTile *tile) {
  const TxSource *source = filter->source;
  TxSweepShape shape = {source->plane,       tx_pixel_bytes(source->layout),
                        tile->width,         filter->across.n_taps,
                        filter->down.n_taps, filter->read.ahead};
  filter->sweep = NULL;
  if (!tx_pixel_is_8bit(source->layout) ||
      tx_max(shape.n_across, shape.n_down) > TX_MOST_SWEPT_TAPS)
    return true;
  shape.from.data += (size_t)filter->read.first * shape.bytes;
  shape.from.width = filter->read.n_values / shape.bytes;
  TxSweep *sweep = tx_cpu_scratch_take(tile->scratch, tx_sweep_size(&shape));
  if (sweep && tx_plan_sweep(sweep, &shape, filter->column_taps, filter->column_norms))
    filter->sweep = sweep;
  return sweep != NULL;
}

static void add_swept_terms(Filter *filter, const TxCpuTile *tile, TxTerms *terms) {
  tx_sweep_across(filter->sweep, filter->row_scale[0], filter->filtered.of[0], RUN_PITCH);
  add_channels(terms, &tile->mix, filter->source, &filter->filtered);
  if (!mixes_misses(tile->item))
    return;
  for (int x = 0, n = tile->width; x < n; x++)
    filter->miss[x] = tx_joint_miss(filter->column_norms[x].miss, filter->row_miss[0]);
  add_misses(terms, &tile->mix, (int)(filter->source - tile->item->sources), filter->miss);
}

static void sweep_rows(const TxCpuTile *tile, Filter *filters, int n_filters) {
  const bool direct = n_filters == 1 && only_filters(tile, filters->source);
  for (int y = 0; y < tile->height; y++) {
    TxTerms terms;
    start_terms(&terms);
    for (Filter *filter = filters; filter < filters + n_filters; filter++) {
      tx_sweep_down(filter->sweep, plan_row(filter, tile, y, 0));
      if (!direct)
        add_swept_terms(filter, tile, &terms);
    }
    if (direct)
      tx_sweep_to_pixels(filters->sweep, filters->row_scale[0],
                         tx_target_sample(tile->targets, 0, y), tile->targets->pitch);
    else
      mix_and_store(tile, &terms, 0, y, tile->width);
  }
}
#endif

static bool separable_tile(const TxCpuTile *tile) {
  const TxSampleItem *item = tile->item;
  Filter *filters = tx_cpu_scratch_take(tile->scratch, item->n_sources * sizeof *filters);
  if (!filters)
    return false;
  int n_filters = 0;
  for (int s = 0; s < item->n_sources; s++)
    if (tx_mixes_source(&tile->mix, s) &&
        !open_filter(&filters[n_filters++], tile, &item->sources[s]))
      return false;
#if SWEEPS
  const int n_taken = tile->scratch->n_taken;
  bool sweeps = true;
  for (int f = 0; f < n_filters && sweeps; f++) {
    if (!open_sweep(&filters[f], tile))
      return false;
    sweeps = filters[f].sweep != NULL;
  }
  if (sweeps) {
    sweep_rows(tile, filters, n_filters);
    return true;
  }
  tile->scratch->n_taken = n_taken;
#endif
  for (int f = 0; f < n_filters; f++)
    if (!open_lanes(&filters[f], tile))
      return false;
  for (int top = 0; top < tile->height; top += TX_LANES) {
    if (tx_is_stopped(tile->stop))
      return false;
    filter_band(tile, filters, n_filters, top);
  }
  return true;
}
