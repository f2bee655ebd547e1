/* Nearest and linear for an upright tile whose samples all show the picture. The columns' taps are
 * found once, and each row of a source is filtered across once. */
#pragma once

#include "kernels/sample/cpu/alpha-tmpl.h"
#include "kernels/sample/cpu/picker.h"

#define NO_ROW (-2)

typedef union FilteredRow {
  uint16_t sums[TX_RUN_BYTES];
  Channels channels;
} FilteredRow;

/* One source on its way through a tile. */
typedef struct Reader {
  const TxCpuTile *tile;
  const TxSource *source;
  TxFixed rounding;
  bool in_bytes;    /* blended with 8-bit weights */
  bool paired;      /* else each column has one tap */
  bool consecutive; /* the taps are a piece of the row as it is */
  int begin, end;   /* the bytes of a row that the taps span */
  int held[2];      /* the row of the source that each of `rows` holds */
  int prefetched;   /* the row of the source that was prefetched last */
  TxTapPair next_taps;
  FilteredRow rows[2];
  union {
    _Alignas(TX_CACHE_LINE) uint16_t of_bytes[TX_RUN_BYTES];
    float of_floats[TX_RUN];
  } weights;
  float column_miss[TX_RUN], miss[TX_RUN];
  Channels blended;
  TxPicker picker;
} Reader;

static TxFixed settled(TxFixed coordinate, int n, TxAddressMode mode, TxFixed slack) {
  tx_settle_axis(&coordinate, n, mode, slack);
  return coordinate;
}

/* The settled u of a column of an upright tile, or the v of a row. */
static TxFixed column_coordinate(const TxCpuTile *tile, int x) {
  const TxBounds *picture = &tile->item->picture;
  TxFixed u = settled(tx_ramp_at(&tile->part.u, tile->x + x, 0), picture->width, picture->address_x,
                      tile->part.slack);
  return tx_picked(&tile->item->pick_u, u, tile->x + x, picture->width);
}

static TxFixed row_coordinate(const TxCpuTile *tile, int y) {
  const TxBounds *picture = &tile->item->picture;
  TxFixed v = settled(tx_ramp_at(&tile->part.v, 0, tile->y + y), picture->height,
                      picture->address_y, tile->part.slack);
  return tx_picked(&tile->item->pick_v, v, tile->y + y, picture->height);
}

/* A second tap without weight is moved onto the first, so that nothing is read for it. */
TX_INLINE TxTapPair axis_taps(const Reader *reader, TxFixed coordinate, TxSiting siting, int n,
                              TxAddressMode mode) {
  TxTapPair pair = tx_tap_pair(tx_source_coordinate(coordinate, siting, reader->rounding),
                               reader->tile->part.nearest);
  bool weighs = pair.weight >> (reader->in_bytes ? 24 : 9);
  pair.first = tx_address_near(pair.first, n, mode);
  pair.second = weighs ? tx_address_near(pair.second, n, mode) : pair.first;
  return pair;
}

TX_INLINE TxTapPair row_taps(const Reader *reader, int y) {
  return axis_taps(reader, row_coordinate(reader->tile, y), reader->source->y,
                   reader->source->plane.height, reader->tile->item->picture.address_y);
}

static void plan_columns(Reader *reader) {
  const TxCpuTile *tile = reader->tile;
  const TxSource *source = reader->source;
  int16_t *index = reader->picker.index;
  const int channels = tx_padded_bytes(tile->store.bytes);
  reader->paired = reader->in_bytes || tile->item->alpha.weighs;
  for (int x = 0; x < tile->width; x++) {
    TxTapPair pair = axis_taps(reader, column_coordinate(tile, x), source->x, source->plane.width,
                               tile->item->picture.address_x);
    index[2 * x] = (int16_t)pair.first;
    index[2 * x + 1] = (int16_t)pair.second;
    for (int c = 0; c < channels && reader->in_bytes; c++)
      reader->weights.of_bytes[x * channels + c] = pair_weights((uint8_t)(pair.weight >> 24));
    reader->paired |= pair.first != pair.second;
    if (!tx_stays_whole(tile->item, tile->part_index)) {
      reader->weights.of_floats[x] = tx_weight_value(pair.weight);
      reader->column_miss[x] = tx_pair_miss(pair);
    }
  }
  for (int x = 0; x < tile->width && !reader->paired; x++)
    index[x] = index[2 * x];
}

static void plan_picker(Reader *reader, bool copies) {
  TxPicker *picker = &reader->picker;
  int bytes = tx_pixel_bytes(reader->source->layout);
  picker->count = reader->tile->width << reader->paired;
  picker->from_bytes = bytes;
  picker->to_bytes = copies ? bytes : tx_padded_bytes(bytes);
  picker->row_bytes = reader->source->plane.width * bytes;
  picker->border = reader->source->border;

  int first = INT16_MAX, last = 0;
  reader->consecutive = picker->to_bytes == bytes && picker->index[0] != TX_OUTSIDE;
  for (int i = 0; i < picker->count; i++) {
    reader->consecutive &= picker->index[i] == picker->index[0] + i;
    first = tx_min(first, picker->index[i]);
    last = tx_max(last, picker->index[i]);
  }
  reader->begin = tx_max(first, 0) * bytes;
  reader->end = (last + 1) * bytes;
  picker->weights = reader->in_bytes ? reader->weights.of_bytes : NULL;
  picker->run = NULL;
  picker->ahead = 0;
  if (!reader->consecutive)
    TX_CPU_CHOOSE_WITH_VBMI(tx_plan_pick)(picker);
}

static void open_reader(Reader *reader, const TxCpuTile *tile, const TxSource *source) {
  bool whole = tx_stays_whole(tile->item, tile->part_index), nearest = tile->part.nearest;
  reader->tile = tile;
  reader->source = source;
  reader->rounding = tx_tap_rounding(tile->item->method, source->layout, nearest);
  reader->in_bytes = whole && !nearest;
  reader->held[0] = reader->held[1] = reader->prefetched = NO_ROW;
  plan_columns(reader);
  plan_picker(reader, whole && nearest);
}

TX_INLINE void pick_pixels(const TxPicker *picker, const uint8_t *restrict row,
                           uint8_t *restrict to, int bytes) {
  int to_bytes = bytes == 3 ? picker->to_bytes : bytes;
  for (int i = 0; i < picker->count; i++) {
    int x = picker->index[i];
    memcpy(to + i * to_bytes, x < 0 ? (const uint8_t *)&picker->border : row + x * bytes, bytes);
  }
}

/* The pixels under the taps in row y of the source: where they lie, or copied to `spare`. */
static const uint8_t *read_row(const Reader *reader, int y, uint8_t *spare) {
  const TxPicker *picker = &reader->picker;
  if (y == TX_OUTSIDE) {
    TX_WITH_BYTES(picker->to_bytes, for (int i = 0; i < picker->count; i++)
                                        memcpy(spare + i * BYTES, &picker->border, BYTES))
    return spare;
  }
  const uint8_t *row = tx_plane_row(reader->source->plane, y);
  if (reader->consecutive)
    return row + reader->begin;
  if (picker->run)
    picker->run(picker, row, spare);
  else
    TX_WITH_BYTES(picker->from_bytes, pick_pixels(picker, row, spare, BYTES))
  return spare;
}

/* Row y of the source, filtered across. The reader caches two such rows. A new one never replaces
 * row `kept`, which the caller needs as well. */
static const FilteredRow *filter_row(Reader *reader, int y, int kept) {
  int slot = reader->held[0] == y ? 0 : reader->held[1] == y ? 1 : reader->held[0] == kept;
  FilteredRow *row = &reader->rows[slot];
  if (reader->held[slot] == y)
    return row;
  reader->held[slot] = y;
  if (reader->in_bytes && reader->picker.run && y != TX_OUTSIDE) {
    reader->picker.run(&reader->picker, tx_plane_row(reader->source->plane, y), row->sums);
    return row;
  }

  _Alignas(TX_CACHE_LINE) uint8_t spare[TX_PICK_BYTES];
  const uint8_t *pixels = read_row(reader, y, spare);
  int n = reader->tile->width, bytes = reader->picker.to_bytes;
  if (reader->in_bytes)
    blend_pairs(pixels, reader->picker.ahead, bytes, reader->weights.of_bytes, row->sums, n);
  else if (reader->paired)
    lerp_pairs(reader->source, pixels, reader->weights.of_floats, &row->channels, n);
  else
    unpack_pixels(reader->source, pixels, &row->channels, n);
  return row;
}

/* Returns the taps of row y, and sees to it that those of the next are prefetched: while this one
 * is picked or blended, or else now. */
static TxTapPair enter_row(Reader *reader, int y) {
  const TxTapPair taps = y > 0 ? reader->next_taps : row_taps(reader, y);
  if (y + 1 == reader->tile->height)
    return taps;
  const TxTapPair next = reader->next_taps = row_taps(reader, y + 1);
  const TxPlane *plane = &reader->source->plane;
  if (reader->picker.run || (reader->in_bytes && reader->consecutive)) {
    TxFixed down = reader->tile->part.v.per_y >> reader->source->y.sub;
    bool reads_all = llabs(down) <= (reader->tile->part.nearest ? 1 : 2) * TX_FIXED_ONE;
    int rows = !reads_all ? next.first - taps.first : down < 0 ? -2 : 2;
    reader->picker.ahead = rows * (ptrdiff_t)plane->pitch;
    return taps;
  }
  for (int tap = 0; tap < 2; tap++) {
    int row = tap ? next.second : next.first;
    if (row != reader->prefetched && row != TX_OUTSIDE)
      tx_prefetch((uintptr_t)tx_plane_row(*plane, row) + reader->begin,
                  reader->end - reader->begin);
    reader->prefetched = row;
  }
  return taps;
}

static void copy_row(Reader *reader, int y) {
  const TxCpuTile *tile = reader->tile;
  uint8_t *to = tx_target_sample(tile->targets, 0, y);
  _Alignas(TX_CACHE_LINE) uint8_t spare[TX_RUN_BYTES];
  prefetch_targets(tile, 0, y + 1, tile->width);
  const uint8_t *pixels =
      read_row(reader, enter_row(reader, y).first, has_unused_bits(reader->source) ? spare : to);
  if (pixels != to)
    copy_pixels(reader->source, pixels, to, tile->store.bytes, tile->width);
}

static void blend_row(Reader *reader, int y) {
  const TxCpuTile *tile = reader->tile;
  TxTapPair taps = enter_row(reader, y);
  const uint16_t *top = filter_row(reader, taps.first, taps.second)->sums;
  const uint16_t *bottom = filter_row(reader, taps.second, taps.first)->sums;
  const uint16_t weight = (uint16_t)(taps.weight >> 24 << 8);
  uint8_t *to = tx_target_sample(tile->targets, 0, y);
  if (tile->store.bytes != 3) {
    blend_rows(top, bottom, weight, to, tile->targets->pitch, tile->width * tile->store.bytes);
    return;
  }
  _Alignas(TX_CACHE_LINE) uint8_t padded[TX_RUN_BYTES];
  prefetch_targets(tile, 0, y + 1, tile->width);
  blend_rows(top, bottom, weight, padded, 0, 4 * tile->width);
  pack_triples(padded, to, tile->width);
}

/* A tap's share depends on all four, so no row can be filtered across by itself. There is so much
 * to compute that the next rows can be prefetched meanwhile, a span's part at a time. */
static void weigh_row(const Reader *reader, int y) {
  const TxCpuTile *tile = reader->tile;
  const TxPlane plane = reader->source->plane;
  _Alignas(TX_CACHE_LINE) uint8_t spares[2][TX_PICK_BYTES];
  _Alignas(TX_CACHE_LINE) float down[TX_SPAN];
  _Alignas(TX_CACHE_LINE) uint32_t words[TX_SPAN];
  TxTapPair taps = row_taps(reader, y), next = row_taps(reader, y + 1);
  const uint8_t *top = read_row(reader, taps.first, spares[0]);
  const uint8_t *bottom = read_row(reader, taps.second, spares[1]);
  for (int i = 0; i < TX_SPAN; i++)
    down[i] = tx_weight_value(taps.weight);
  int part = tx_div_up(reader->end - reader->begin, tx_div_up(tile->width, TX_SPAN));
  for (ptrdiff_t x = 0, byte = reader->begin; x < tile->width; x += TX_SPAN, byte += part) {
    int n = tx_min(TX_SPAN, tile->width - (int)x);
    tx_prefetch((uintptr_t)plane.data + next.first * plane.pitch + byte, part);
    tx_prefetch((uintptr_t)plane.data + next.second * plane.pitch + byte, part);
    prefetch_targets(tile, (int)x, y + 1, n);
    weigh_pairs(tile->item, top + 8 * x, bottom + 8 * x, reader->weights.of_floats + x, down, words,
                n);
    store_words(tile, 0, (int)x, y, words, n);
  }
}

static void add_row_terms(Reader *reader, int source, int y, TxTerms *terms) {
  const TxCpuTile *tile = reader->tile;
  TxTapPair taps = enter_row(reader, y);
  const Channels *channels = &filter_row(reader, taps.first, taps.second)->channels;
  if (taps.second != taps.first) {
    float weight = tx_weight_value(taps.weight);
    lerp_rows(reader->source, channels, &filter_row(reader, taps.second, taps.first)->channels,
              &weight, 0, &reader->blended, tile->width);
    channels = &reader->blended;
  }
  add_channels(terms, &tile->mix, reader->source, channels);
  if (!mixes_misses(tile->item))
    return;
  float row_miss = tx_pair_miss(taps);
  for (int x = 0, n = tile->width; x < n; x++)
    reader->miss[x] = tx_joint_miss(reader->column_miss[x], row_miss);
  add_misses(terms, &tile->mix, source, reader->miss);
}

static void mix_row(const TxCpuTile *tile, Reader *readers, int y) {
  TxTerms terms;
  start_terms(&terms);
  for (int s = 0; s < tile->item->n_sources; s++)
    if (tx_mixes_source(&tile->mix, s))
      add_row_terms(readers++, s, y, &terms);
  mix_and_store(tile, &terms, 0, y, tile->width);
}

static bool resize_tile(const TxCpuTile *tile) {
  int n_readers = __builtin_popcount(tile->mix.sources);
  Reader *readers = tx_cpu_scratch_take(tile->scratch, tx_max(n_readers, 1) * sizeof *readers);
  if (!readers)
    return false;
  for (int s = 0, r = 0; s < tile->item->n_sources; s++)
    if (tx_mixes_source(&tile->mix, s))
      open_reader(&readers[r++], tile, &tile->item->sources[s]);

  for (int y = 0; y < tile->height; y++) {
    if (tile->item->alpha.weighs)
      weigh_row(readers, y);
    else if (!tx_stays_whole(tile->item, tile->part_index))
      mix_row(tile, readers, y);
    else if (tile->part.nearest)
      copy_row(readers, y);
    else
      blend_row(readers, y);
  }
  return true;
}
