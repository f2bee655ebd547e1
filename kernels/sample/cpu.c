#include "kernels/sample/cpu.h"

#include "common/workers.h"
#include "kernels/sample/gather.h"

/* Up to TX_CELL samples of one row of a cell, with their unsettled positions. */
typedef struct Span {
  int part, x, y, count;
  TxPosition positions[TX_CELL];
} Span;

typedef struct Cell {
  TxPatch patch;
  TxPatchColumn columns[TX_CELL];
} Cell;

static bool fit_patch(const TxSampleJob *job, const TxPart *part, int x, int y, TxPatch *patch) {
  float u[TX_PATCH_POINTS], v[TX_PATCH_POINTS];
  patch->centre = tx_patch_point(job, part, x, y, TX_PATCH_CENTRE);
  for (int i = 0; i < TX_PATCH_POINTS; i++)
    if (!tx_patch_offset(job, patch->centre, tx_patch_point(job, part, x, y, i), &u[i], &v[i]))
      return false;
  memcpy(patch->u, u, sizeof patch->u);
  memcpy(patch->v, v, sizeof patch->v);
  for (int i = 0; i < TX_PATCH_POINTS; i++)
    if (!tx_patch_check(job, part, x, y, patch, i, u[i], v[i]))
      return false;
  return true;
}

static void enter_cell(const TxSampleJob *job, const TxPart *part, int x, int y, Cell *cell) {
  cell->patch.fits = !job->affine && fit_patch(job, part, x, y, &cell->patch);
  for (int i = 0; cell->patch.fits && i < TX_CELL; i++)
    cell->columns[i] = tx_patch_column(&cell->patch, (float)i);
}

static void locate_span(const TxSampleJob *job, const Cell *cell, Span *span) {
  const TxPart *part = &job->parts[span->part];
  for (int i = 0; i < span->count; i++) {
    TxPosition position;
    if (job->affine)
      position = tx_affine_position(part, span->x + i, span->y);
    else if (cell->patch.fits)
      position =
          tx_patch_position(cell->patch.centre, &cell->columns[i], (float)(span->y % TX_CELL));
    else
      position = tx_exact_position(job, part, span->x + i, span->y, true);
    if (job->warp.kind == TX_WARP_TABLE)
      position = tx_table_position(&job->table, tx_enter_view(job, part, position));
    span->positions[i] = position;
  }
}

TX_INLINE void direct_span(TxLayout layout, const TxSampleJob *job, const Span *span) {
  const TxPart *part = &job->parts[span->part];
  const TxSource *source = &job->sources[span->part];
  TxFixed rounding = tx_tap_rounding(TX_METHOD_DIRECT, layout, part->nearest);
  uint8_t *to = tx_target_sample(&job->targets[span->part], span->x, span->y);
  for (int i = 0; i < span->count; i++, to += tx_layout_bytes(layout)) {
    TxPosition position = tx_settle(&job->picture, part->slack, span->positions[i]);
    TxTaps taps = tx_addressed_taps(&job->picture, source, rounding, part->nearest, position);
    TxQuad quad = tx_read_quad(layout, source, taps);
    tx_store_word(to, tx_layout_bytes(layout),
                  tx_blend_word(layout, source, quad, taps.x.weight, taps.y.weight));
  }
}

static TxSlots convert_sample(const TxSampleJob *job, int part_index, TxPosition position) {
  const TxPart *part = &job->parts[part_index];
  const TxMix *mix = &job->mixes[part_index];
  position = tx_settle(&job->picture, part->slack, position);
  if (!tx_is_somewhere(position))
    return tx_slots(mix->border);

  TxSlots slots = tx_slots(mix->bias);
  for (int s = 0; s < job->n_sources; s++) {
    if (!(mix->sources >> s & 1))
      continue;
    const TxSource *source = &job->sources[s];
    TxFixed rounding = tx_tap_rounding(TX_METHOD_CONVERT, source->layout, part->nearest);
    TxTaps taps = tx_addressed_taps(&job->picture, source, rounding, part->nearest, position);
    TX_WITH_LAYOUT(source->layout, tx_mix_add_quad(&slots, mix, LAYOUT, source,
                                                   tx_read_quad(LAYOUT, source, taps), taps))
    tx_mix_add_miss(&slots, mix, s, tx_pair_miss(taps.x), tx_pair_miss(taps.y));
  }
  return slots;
}

static void sample_span(const TxSampleJob *job, const Cell *cell, const Span *span) {
  if (job->method == TX_METHOD_DIRECT) {
    TX_WITH_LAYOUT(job->sources[span->part].layout, direct_span(LAYOUT, job, span))
    return;
  }
  for (int i = 0; i < span->count; i++) {
    TxSlots slots = job->method == TX_METHOD_CONVERT
                        ? convert_sample(job, span->part, span->positions[i])
                        : tx_gather(job, span->part, &cell->patch, TX_FILTER_NEAREST, span->x + i,
                                    span->y, span->positions[i]);
    tx_mix_store(job, &job->mixes[span->part], &slots, span->x + i, span->y);
  }
}

static int count_bands(const TxPart *part) {
  return tx_div_up(part->height, TX_CELL);
}

/* A task is one row of cells. The parts' rows are numbered in turn. */
static void sample_band(void *data, int band) {
  const TxSampleJob *job = data;
  Span span = {.part = 0};
  while (band >= count_bands(&job->parts[span.part]))
    band -= count_bands(&job->parts[span.part++]);

  const TxPart *part = &job->parts[span.part];
  int top = band * TX_CELL, bottom = tx_min(top + TX_CELL, part->height);
  for (span.x = 0; span.x < part->width; span.x += TX_CELL) {
    Cell cell;
    enter_cell(job, part, span.x, top, &cell);
    span.count = tx_min(TX_CELL, part->width - span.x);
    for (span.y = top; span.y < bottom; span.y++) {
      locate_span(job, &cell, &span);
      sample_span(job, &cell, &span);
    }
  }
}

gboolean tx_sample_run_cpu(const void *data, int n_threads, GError **error) {
  const TxSampleJob *job = data;
  int n_bands = 0;
  for (int p = 0; p < job->n_parts; p++)
    n_bands += count_bands(&job->parts[p]);
  tx_workers_run(n_threads, n_bands, sample_band, (void *)job);
  return TRUE;
}
