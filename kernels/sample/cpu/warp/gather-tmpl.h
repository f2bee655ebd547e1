/* tx_gather() for one sample with its columns side by side: for samples at the picture's edge, and
 * for filters so wide that one sample fills the vectors. */
#pragma once

#include "kernels/sample/cpu/alpha-tmpl.h"
#include "kernels/sample/cpu/columns-tmpl.h"
#include "kernels/sample/math/gather.h"

#define GATHERED_COLUMNS TX_MOST_WEIGHED /* that are summed at once */
#define GATHER_STEP 8                    /* in whole vectors, where the source is wide enough */

/* Room for the taps of both axes of any sample of the tile. NULL on failure. */
static TxTap *take_gather_taps(const TxCpuTile *tile) {
  const TxSampleItem *item = tile->item;
  float most = tx_is_curved(item) ? item->max_reduction
                                  : fmaxf(tile->part.reduction_u, tile->part.reduction_v);
  size_t n_taps = (size_t)tx_widened_shape(item, most, (TxSiting){0}).n_taps;
  return tx_cpu_scratch_take(tile->scratch, 2 * n_taps * sizeof(TxTap));
}

/* How many of the taps read columns that lie close together, and which those are. */
static int find_column_run(const TxSource *source, const TxTap *taps, int n_taps, ColumnRun *run) {
  int low = taps->index, high = low, count = 1;
  for (; count < n_taps; count++) {
    int index = taps[count].index;
    if (tx_max(high, index) - tx_min(low, index) >= GATHERED_COLUMNS)
      break;
    low = tx_min(low, index);
    high = tx_max(high, index);
  }
  int columns = tx_min(tx_div_up(high + 1 - low, GATHER_STEP) * GATHER_STEP, source->plane.width);
  *run = (ColumnRun){source, tx_min(low, source->plane.width - columns),
                     columns * tx_pixel_channels(source->layout), 0};
  return count;
}

TX_INLINE void sum_across(int channels, const float *restrict columns, int first, const TxTap *taps,
                          int n_taps, float *restrict sums) {
  for (const TxTap *tap = taps; tap < taps + n_taps; tap++)
    for (int c = 0; c < channels; c++)
      sums[c] = fmaf(tap->weight, columns[(tap->index - first) * channels + c], sums[c]);
}

/* One sample's taps in one source. */
typedef struct GatheredTaps {
  TxTap *columns, *rows;
  int n_columns, n_rows;
  TxNorm x, y;
} GatheredTaps;

static GatheredTaps gather_taps(const TxSampleItem *item, const TxSource *source,
                                TxPosition position, TxReduction reduction, TxTap *room) {
  TxFilterShape across = tx_widened_shape(item, reduction.u, source->x);
  TxFilterShape down = tx_widened_shape(item, reduction.v, source->y);
  GatheredTaps taps = {.columns = room,
                       .rows = room + across.n_taps,
                       .n_columns = across.n_taps,
                       .n_rows = down.n_taps};
  taps.x = plan_taps(across, position.u, source->x, source->plane.width, item->picture.address_x,
                     item->omits_outside, taps.columns);
  taps.y = plan_taps(down, position.v, source->y, source->plane.height, item->picture.address_y,
                     item->omits_outside, taps.rows);
  return taps;
}

static void gather_source(const TxCpuTile *tile, int index, GatheredTaps taps, TxSlots *slots) {
  const TxSource *source = &tile->item->sources[index];
  int channels = tx_pixel_channels(source->layout);
  float sums[4] = {0};
  for (int done = 0, count; done < taps.n_columns; done += count) {
    _Alignas(TX_CACHE_LINE) float columns[4 * GATHERED_COLUMNS];
    ColumnRun run;
    count = find_column_run(source, taps.columns + done, taps.n_columns - done, &run);
    sum_down(&run, (RowSums){taps.rows, columns}, taps.n_rows);
    TX_WITH_BYTES(channels, sum_across(BYTES, columns, run.first, taps.columns + done, count, sums))
  }
  tx_mix_add_sums(slots, tile->item, &tile->mix, index, channels, sums, taps.x, taps.y);
}

static void weigh_down(const TxSampleItem *item, const ColumnRun *run, GatheredTaps taps,
                       WeightedSums *sums) {
  const TxSource *source = run->source, *alpha = &item->sources[tx_max(item->alpha.source, 0)];
  int n = run->n_values / tx_pixel_channels(source->layout);
  clear_sums(sums, n);
  for (const TxTap *row = taps.rows; row < taps.rows + taps.n_rows; row++) {
    float shares[GATHERED_COLUMNS];
    for (int i = 0; i < n; i++)
      shares[i] = row->weight;
    if (item->alpha.source >= 0 && source->x.sub)
      for (int i = 0; i < n; i++)
        shares[i] *= tx_chroma_opacity(alpha, source, run->first + i, row->index);
    else if (item->alpha.source >= 0)
      weigh_by_alpha(item, tx_source_pixel(alpha->layout, alpha, run->first, row->index), shares,
                     n);
    add_weighted_taps(source->layout, source->mask,
                      tx_source_pixel(source->layout, source, run->first, row->index), shares, sums,
                      n);
  }
}

static void gather_weighted(const TxCpuTile *tile, int index, GatheredTaps taps, TxWeighted *to) {
  const TxSampleItem *item = tile->item;
  TxWeightedSums sums = {0};
  for (int done = 0, count; done < taps.n_columns; done += count) {
    WeightedSums columns;
    ColumnRun run;
    count =
        find_column_run(&item->sources[index], taps.columns + done, taps.n_columns - done, &run);
    weigh_down(item, &run, taps, &columns);
    for (const TxTap *tap = taps.columns + done; tap < taps.columns + done + count; tap++)
      tx_add_weighted_column(&sums, sums_at(&columns, tap->index - run.first), tap->weight);
  }
  tx_mix_add_weighted(to, item, &tile->mix, index, sums, taps.x, taps.y);
}

/* Makes and stores sample (x, y) of the tile, whose unsettled position is `at`. */
static void gather_sample(const TxCpuTile *tile, TxTap *room, int x, int y, TxPosition at,
                          TxReduction reduction) {
  const TxSampleItem *item = tile->item;
  int part = tile->part_index;
  TxPosition position = tx_settle(&item->picture, tile->part.slack, at);
  bool shown = tx_is_somewhere(position) && tx_spare_taps(item, position, &reduction);
  TxWeighted sum = {.rgba = tx_slots(shown ? item->mixes[part].bias : tile->mix.border)};
  for (int s = 0; shown && s < item->n_sources; s++) {
    if (!tx_mixes_source(&tile->mix, s))
      continue;
    GatheredTaps taps = gather_taps(item, &item->sources[s], position, reduction, room);
    if (item->alpha.weighs)
      gather_weighted(tile, s, taps, &sum);
    else
      gather_source(tile, s, taps, &sum.rgba);
  }
  TxSlots slots = sum.rgba;
  if (shown && tx_is_staged(item))
    slots = item->alpha.weighs ? tx_finish_weighted(item, part, sum)
                               : tx_finish_slots(item, part, slots, position, reduction);
  tx_output_write(&tile->store, tile->targets, &slots, x, y);
}
