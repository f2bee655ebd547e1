/* Runs a tile's program row by row. */
#pragma once

#include "kernels/sample/cpu/repack/steps-tmpl.h"
#include "kernels/sample/cpu/tile.h"

/* Blends n bytes to the nearest code, ties to even. The lower row has `weight` quarters. */
static void round_down(const uint8_t *restrict upper, const uint8_t *restrict lower, uint8_t weight,
                       uint8_t *restrict to, int n) {
  if (weight == TX_QUARTERS / 2) {
    for (int i = 0; i < n; i++)
      to[i] = mean_code(upper[i], lower[i]);
    return;
  }
  for (int i = 0; i < n; i++) {
    uint16_t sum = (uint16_t)(upper[i] * (uint8_t)(TX_QUARTERS - weight) + lower[i] * weight);
    to[i] = (uint8_t)((uint16_t)(sum + 1 + (sum >> 2 & 1)) >> 2);
  }
}

static const uint8_t *source_row(const TxReader *reader, int y) {
  const TxSource *source = reader->source;
  return tx_plane_pixel(source->plane, reader->first_pixel,
                        tx_clamp(y, 0, source->plane.height - 1), reader->taken.pixel_bytes);
}

/* y counts the store's rows from the item's first. The sums of a fused reader are left for later.
 */
static void read_source(TxReader *reader, bool fused, int y) {
  TxQuarterTaps taps = tx_quarter_taps(&reader->recipe->y, y);
  const uint8_t *upper = source_row(reader, taps.first), *lower = source_row(reader, taps.second);
  int size = reader->taken.width * reader->taken.pixel_bytes;
  reader->taken.pixels = reader->down ? reader->down : upper;
  reader->below = lower - upper;
  reader->weight = taps.weight;
  reader->taken.next = reader->summed.next =
      (uintptr_t)lower + tx_div_up(reader->recipe->y.advance, 2) * reader->source->plane.pitch;
  if (reader->down && tx_pixel_is_16bit(reader->source->layout)) {
    int whole = tx_axis_blends(&reader->recipe->y) ? TX_QUARTERS : 1;
    TxWordRows rows = {{upper, lower}, {whole - taps.weight, taps.weight}, size / 2};
    sum_word_rows(reader->source, &rows, (uint16_t *)reader->down);
    if (reader->pairs.size)
      sum_word_pairs(&reader->pairs, (uint16_t *)reader->sums);
  } else if (reader->down) {
    round_down(upper, lower, (uint8_t)taps.weight, reader->down, size);
  } else if (reader->pairs.size && !fused) {
    sum_byte_pairs(&reader->pairs, reader->below, taps.weight, (uint16_t *)reader->sums);
  }
}

/* y counts the store's rows from the tile's first. */
static void repack_row(TxStoreProgram *program, int y) {
  const TxReader *fused = program->fused;
  for (int s = 0; s < TX_MAX_PLANES; s++)
    if (program->readers[s].source)
      read_source(&program->readers[s], &program->readers[s] == fused, program->top + y);
  for (const TxMixer *mixer = program->mixers; mixer < program->mixers + program->n_mixers;
       mixer++) {
    uint8_t *to = mixer->to + y * mixer->pitch;
    if (fused && mix_byte_pairs(mixer, &fused->pairs, fused->below, fused->weight, to))
      continue;
    if (fused)
      sum_byte_pairs(&fused->pairs, fused->below, fused->weight, (uint16_t *)fused->sums);
    mix_row(mixer, to);
  }
  for (int w = 0; w < program->n_writers; w++) {
    const TxWriter *writer = &program->writers[w];
    uint8_t *to = writer->to + y * writer->pitch;
    if (writer->copies)
      memcpy(to, writer->bytes.picks[0].row->pixels, writer->bytes.size);
    else if (program->halved)
      gather_means(&writer->bytes, program->halved->below, to);
    else
      gather_bytes(&writer->bytes, to);
  }
}

static void plan_gathers(TxStoreProgram *program, TxStridePool *pool) {
  for (int s = 0; s < TX_MAX_PLANES; s++)
    if (program->readers[s].source && program->readers[s].pairs.size)
      plan_gather(&program->readers[s].pairs, pool);
  for (int w = 0; w < program->n_writers; w++)
    if (!program->writers[w].copies)
      plan_gather(&program->writers[w].bytes, pool);
}

/* The stores take turns, so that a row that they share is fetched once. */
static void repack_stores(TxRepackProgram *program, const TxOutput *output, int first, int count,
                          int height) {
  const int band = program->stores[first].band;
  for (int y = 0; y < height; y += band) {
    const int last = y + band - 1;
    for (int p = first; p < first + count; p++) {
      int sub = output->stores[p].sub_y;
      if ((last & sub) == sub || last == height - 1)
        repack_row(&program->stores[p], y >> sub);
    }
  }
}

static bool repack_tile(const TxCpuTile *tile, const TxOutput *output) {
  uint8_t *space = tx_cpu_scratch_take(tile->scratch, TX_REPACK_ROW_SPACE);
  if (!space)
    return false;
  TxRepackProgram program;
  tx_plan_repack(&program, space, tile->item, output,
                 (TxRect){tile->x, tile->y, tile->width, tile->height});
  TxStridePool pool;
  pool.n_taken = 0;
  for (int p = 0; p < output->n_stores; p++)
    plan_gathers(&program.stores[p], &pool);

  const int together = program.apart ? 1 : output->n_stores;
  for (int first = 0; first < output->n_stores; first += together)
    repack_stores(&program, output, first, together, tile->height);
  return true;
}
