#include "kernels/sample/cpu/repack/program.h"

#include <stdlib.h>

#include "common/cache.h"

enum {
  BAND_BYTES = 16384,
};

/* Where a channel or a slot is found, for each sample of a tile's row. */
typedef struct Place {
  const TxRow *row; /* NULL: it is `constant` */
  int byte;
  TxQuarterAxis across;
  uint32_t constant;
} Place;

/* One store of the tile, while its program is being made. */
typedef struct Planner {
  TxRepackProgram *whole;
  TxStoreProgram *program;
  const TxStoreRecipe *recipe;
  const TxStore *store;
  const TxMix *mix;
  int left, n_samples;
  int joined_rows; /* that are worked on as one; n_samples counts them all */
  Place channels[TX_MAX_PLANES][4], slots[4];
  float units[TX_MAX_PLANES]; /* what 1 is worth in a source's channels; a power of two */
} Planner;

static const TxQuarterAxis one_by_one = {{{0, 0, 0}, {1, 1, 0}}, 2};

/* A line more than is asked for, so that a step may read a little past the end. */
static uint8_t *take_space(const Planner *planner, int bytes) {
  uint8_t *space = planner->whole->space;
  planner->whole->space += (size_t)(tx_div_up(bytes, TX_CACHE_LINE) + 1) * TX_CACHE_LINE;
  return space;
}

/* Cuts the reader's row to the pixels under the tile's taps. Returns the taps within it. */
static TxQuarterAxis cut_row(const Planner *planner, TxReader *reader) {
  const TxQuarterAxis *x = &reader->recipe->x;
  int last_pixel = reader->source->plane.width * planner->joined_rows - 1;
  int first = tx_clamp(tx_quarter_taps(x, planner->left).first, 0, last_pixel);
  int last =
      tx_clamp(tx_quarter_taps(x, planner->left + planner->n_samples - 1).second, 0, last_pixel);
  reader->first_pixel = first;
  reader->taken = (TxRow){NULL, tx_pixel_bytes(reader->source->layout), last - first + 1, 0};

  TxQuarterAxis across = *x;
  for (int i = 0; i < 2; i++) {
    across.taps[i] = tx_quarter_taps(x, planner->left + i);
    across.taps[i].first -= first;
    across.taps[i].second -= first;
  }
  return across;
}

/* Moves the channels that are read to a row of sums. Three take the room of four. */
static void plan_sums(const Planner *planner, TxReader *reader, Place *channels) {
  const unsigned read = reader->recipe->channels;
  const int bytes = tx_pixel_channel_bits(reader->source->layout) / 8;
  const int n_sums = __builtin_popcount(read) == 3 ? 4 : __builtin_popcount(read);
  TxGather *pairs = &reader->pairs;
  pairs->group_bytes = 2 * n_sums * 2 * bytes;
  pairs->size = planner->n_samples * pairs->group_bytes / 2;
  memset(pairs->picks, 0, sizeof pairs->picks);
  reader->sums = take_space(planner, planner->n_samples * 2 * n_sums);
  reader->summed = (TxRow){reader->sums, 2 * n_sums, planner->n_samples, 0};

  for (int c = 0, sum = 0; c < 4; c++) {
    if (!(read >> c & 1))
      continue;
    Place from = channels[c];
    for (int sample = 0; sample < 2; sample++) {
      TxQuarterTaps taps = from.across.taps[sample];
      TxPick *picks = pairs->picks + (sample * n_sums + sum) * 2 * bytes;
      for (int b = 0; b < bytes; b++) {
        picks[b] = (TxPick){from.row, taps.first, from.byte + b, from.across.advance,
                            b ? 0 : TX_QUARTERS - taps.weight};
        picks[bytes + b] = (TxPick){from.row, taps.second, from.byte + b, from.across.advance,
                                    b ? 0 : taps.weight};
      }
    }
    channels[c] = (Place){&reader->summed, 2 * sum++, one_by_one, 0};
  }
}

static void plan_reader(Planner *planner, const TxSource *source, int index) {
  const TxSourceRecipe *recipe = &planner->recipe->sources[index];
  TxReader *reader = &planner->program->readers[index];
  reader->source = source;
  reader->recipe = recipe;
  reader->pairs.size = 0;
  if (recipe->reading == TX_READING_HALVES)
    planner->program->halved = reader;
  bool words = tx_pixel_is_16bit(source->layout);
  TxQuarterAxis across = cut_row(planner, reader);
  for (int c = 0; c < tx_pixel_channels(source->layout); c++)
    planner->channels[index][c] = (Place){&reader->taken, c << words, across, 0};
  reader->down = words || recipe->reading == TX_READING_ROUNDED
                     ? take_space(planner, reader->taken.width * reader->taken.pixel_bytes)
                     : NULL;

  bool sums_down = words ? tx_axis_blends(&recipe->y) : recipe->reading == TX_READING_SUMS;
  bool sums_across = words ? !recipe->consecutive : recipe->reading == TX_READING_SUMS;
  if (sums_across)
    plan_sums(planner, reader, planner->channels[index]);
  planner->units[index] =
      (float)(1 << source->shift) / (sums_down ? TX_QUARTERS : 1) / (sums_across ? TX_QUARTERS : 1);
}

static bool needs_mixer(const Planner *planner, int k) {
  const TxSlotRecipe *slot = &planner->recipe->slots[k];
  return slot->n_terms > 0 &&
         !(slot->copies &&
           planner->recipe->sources[slot->terms[0].source].reading != TX_READING_SUMS);
}

/* The slot's gain for a term of any slot. */
static float gain_of(const TxSlotRecipe *slot, const TxTermRecipe *term) {
  for (const TxTermRecipe *own = slot->terms; own < slot->terms + slot->n_terms; own++)
    if (own->source == term->source && own->channel == term->channel)
      return own->gain;
  return 0;
}

/* Mixes those slots from the terms of `fullest`, into pixels of that many bytes. */
static TxMixer *add_mixer(Planner *planner, const TxSlotRecipe *fullest, const int *slots,
                          int n_slots, int pixel_bytes) {
  TxMixer *mixer = &planner->program->mixers[planner->program->n_mixers++];
  *mixer = (TxMixer){.n_samples = planner->n_samples,
                     .n_terms = fullest->n_terms,
                     .n_slots = n_slots,
                     .max = (int)planner->store->max[slots[0]],
                     .shift = planner->store->shift[slots[0]] % (8 * planner->recipe->slot_bytes),
                     .to = take_space(planner, planner->n_samples * pixel_bytes)};
  mixer->result = (TxRow){mixer->to, pixel_bytes, planner->n_samples, 0};
  for (int t = 0; t < mixer->n_terms; t++) {
    const TxTermRecipe *term = &fullest->terms[t];
    const Place *from = &planner->channels[term->source][term->channel];
    bool sums = planner->recipe->sources[term->source].reading == TX_READING_SUMS;
    mixer->terms[t] = (TxMixerTerm){from->row, from->byte, sums ? 2 : 1};
    for (int i = 0; i < n_slots; i++)
      mixer->gain[i][t] =
          gain_of(&planner->recipe->slots[slots[i]], term) * planner->units[term->source];
  }
  for (int i = 0; i < n_slots; i++) {
    mixer->bias[i] = planner->mix->bias[slots[i]];
    mixer->place[i] = n_slots > 1 ? slots[i] : 0;
    planner->slots[slots[i]] = (Place){&mixer->result, mixer->place[i], one_by_one, 0};
  }
  return mixer;
}

static bool has_all_terms(const TxSlotRecipe *fullest, const TxSlotRecipe *slot) {
  for (int t = 0; t < slot->n_terms; t++)
    if (gain_of(fullest, &slot->terms[t]) == 0)
      return false;
  return true;
}

/* Moves a slot that lacks the term to slots[at], if there is one. */
static void move_lacking(const TxStoreRecipe *recipe, const TxTermRecipe *term, int slots[3],
                         int at) {
  for (int i = 0; i < 3; i++) {
    int slot = slots[i];
    if (gain_of(&recipe->slots[slot], term) == 0) {
      slots[i] = slots[at];
      slots[at] = slot;
    }
  }
}

static bool is_usual(const TxMixer *mixer) {
  float reach = fabsf(mixer->bias[2]);
  for (int t = 0; t < TX_REPACK_TERMS; t++)
    reach += fabsf(mixer->gain[2][t]) * (float)(1 << 8 * mixer->terms[t].bytes);
  return mixer->gain[0][1] == 0 && mixer->gain[2][2] == 0 && reach < INT16_MAX &&
         (mixer->result.pixel_bytes == 3 || __builtin_popcount(mixer->constant) == 8);
}

/* One mixer for both chroma slots, or for a whole packed pixel, reads each term only once. */
static bool plan_joint_mixer(Planner *planner) {
  const TxStoreRecipe *recipe = planner->recipe;
  const TxStore *store = planner->store;
  const TxSlotRecipe *fullest = recipe->slots;
  int slots[4], n_slots = 0;
  for (int k = 0; k < store->n_slots; k++) {
    if (recipe->slots[k].n_terms > 0)
      slots[n_slots++] = k;
    if (recipe->slots[k].n_terms > fullest->n_terms)
      fullest = &recipe->slots[k];
  }
  bool fits = store->n_slots == 2 ? n_slots == 2 : n_slots == 3 && store->n_targets == 1;
  if (!fits || recipe->slot_bytes > 1 || fullest->n_terms < TX_REPACK_TERMS)
    return false;
  for (int i = 0; i < n_slots; i++)
    if (!has_all_terms(fullest, &recipe->slots[slots[i]]))
      return false;

  if (n_slots == 3) {
    move_lacking(recipe, &fullest->terms[1], slots, 0);
    move_lacking(recipe, &fullest->terms[2], slots, 2);
  }
  TxMixer *mixer = add_mixer(planner, fullest, slots, n_slots, store->n_slots);
  for (int k = 0; k < store->n_slots; k++) {
    if (recipe->slots[k].n_terms == 0)
      mixer->constant |= tx_slot_bits(store, k, planner->mix->bias[k]);
    planner->slots[k] = (Place){&mixer->result, k, one_by_one, 0};
  }
  mixer->usual = n_slots == 3 && is_usual(mixer);
  return true;
}

static void plan_slots(Planner *planner) {
  if (plan_joint_mixer(planner))
    return;
  const TxStore *store = planner->store;
  const int bytes = planner->recipe->slot_bytes;
  for (int k = 0; k < store->n_slots; k++) {
    const TxSlotRecipe *slot = &planner->recipe->slots[k];
    if (needs_mixer(planner, k))
      add_mixer(planner, slot, &k, 1, bytes);
    else if (slot->n_terms > 0)
      planner->slots[k] = planner->channels[slot->terms[0].source][slot->terms[0].channel];
    else
      planner->slots[k] = (Place){.constant = tx_quantize(planner->mix->bias[k], store->max[k])
                                              << store->shift[k] % (8 * bytes)};
  }
}

/* Puts the slots of the store's target t in a gather, from that byte of its groups on. */
static void pick_slots(TxGather *gather, const Planner *planner, int t, int first_byte, int step) {
  const int bytes = planner->recipe->slot_bytes, n_samples = gather->group_bytes / step;
  for (int b = 0; b < planner->store->bytes; b++) {
    const Place *from = &planner->slots[t + b / bytes];
    for (int i = 0; i < n_samples; i++)
      gather->picks[first_byte + i * step + b] = (TxPick){
          from->row, tx_quarter_taps(&from->across, i).first, from->byte + b % bytes,
          from->across.advance * n_samples / 2, (uint8_t)(from->constant >> 8 * (b % bytes))};
  }
}

static bool is_whole_row(const TxGather *gather) {
  const TxRow *row = gather->picks[0].row;
  if (!row || row->width * row->pixel_bytes != gather->size)
    return false;
  for (int i = 0; i < gather->group_bytes; i++) {
    const TxPick *pick = &gather->picks[i];
    if (pick->row != row || pick->pixel * row->pixel_bytes + pick->byte != i ||
        pick->advance * row->pixel_bytes != gather->group_bytes)
      return false;
  }
  return true;
}

/* The gather's picks are left to the caller. */
static TxWriter *add_writer(const Planner *planner, const TxTarget *target) {
  TxWriter *writer = &planner->program->writers[planner->program->n_writers++];
  writer->bytes.size = planner->n_samples * target->step;
  writer->bytes.group_bytes = 2 * target->step;
  writer->copies = false;
  writer->to = tx_target_sample(target, planner->left, planner->program->top) - target->anchor.byte;
  writer->pitch = target->pitch;
  return writer;
}

/* A mixer whose result would only be copied writes it in its place. */
static void plan_writer(const Planner *planner, const TxTarget *target, int t) {
  TxStoreProgram *program = planner->program;
  TxWriter *writer = add_writer(planner, target);
  pick_slots(&writer->bytes, planner, t, 0, target->step);
  writer->copies = !program->halved && is_whole_row(&writer->bytes);
  for (TxMixer *mixer = program->mixers; mixer < program->mixers + program->n_mixers; mixer++) {
    if (writer->copies && writer->bytes.picks[0].row == &mixer->result) {
      mixer->to = writer->to;
      mixer->pitch = writer->pitch;
      program->n_writers--;
    }
  }
}

static void plan_paired_writer(const Planner planners[TX_MAX_STORES], const TxOutput *output) {
  TxWriter *writer = add_writer(&planners[1], &output->targets[output->stores[1].first_target]);
  for (int p = 0; p < TX_MAX_STORES; p++) {
    const TxTarget *targets = output->targets + output->stores[p].first_target;
    for (int t = 0; t < output->stores[p].n_targets; t++)
      pick_slots(&writer->bytes, &planners[p], t, targets[t].anchor.byte, targets[t].step);
  }
}

static const TxReader *find_fused(const TxStoreProgram *program) {
  const TxMixer *mixer = program->mixers;
  if (program->n_mixers != 1 || !mixer->usual || mixer->result.pixel_bytes != 4 ||
      mixer->terms[0].row->pixel_bytes != 1 || mixer->terms[1].row != mixer->terms[2].row)
    return NULL;
  for (const TxReader *reader = program->readers; reader < program->readers + TX_MAX_PLANES;
       reader++)
    if (reader->source && mixer->terms[1].row == &reader->summed && !reader->down &&
        reader->summed.pixel_bytes == 4)
      return reader;
  return NULL;
}

/* Whether the store only moves the bytes of whole rows, with no gap between rows on either side. */
static bool can_join_rows(const TxStoreRecipe *recipe, const TxSampleItem *item,
                          const TxOutput *output, int index) {
  const TxStore *store = &output->stores[index];
  const TxPart *part = &item->parts[index];
  for (int k = 0; k < store->n_slots; k++)
    if (recipe->slots[k].n_terms > 0 && !recipe->slots[k].copies)
      return false;
  for (int t = store->first_target; t < store->first_target + store->n_targets; t++)
    if (output->targets[t].pitch != (size_t)part->width * output->targets[t].step)
      return false;
  for (int s = 0; s < item->n_sources; s++) {
    const TxSourceRecipe *own = &recipe->sources[s];
    const TxSource *source = &item->sources[s];
    if (own->reading != TX_READING_NONE &&
        !(own->reading == TX_READING_IN_PLACE && own->consecutive && own->y.advance == 2 &&
          tx_axis_stays_inside(&own->y, part->height, source->plane.height) &&
          source->plane.pitch == (size_t)part->width * tx_pixel_bytes(source->layout)))
      return false;
  }
  return true;
}

/* Fewer and longer rows cost less, as long as they stay in the cache from writer to writer. */
static int choose_band(const TxRepackProgram *program, const TxSampleItem *item,
                       const TxOutput *output, TxRect tile, int store) {
  if (tile.width != item->parts[0].width || output->paired)
    return 1;
  for (int p = 0; p < output->n_stores; p++)
    if ((p == store || !program->apart) && !can_join_rows(&program->recipes[p], item, output, p))
      return 1;
  int row_bytes =
      tile.width * tx_max(tx_pixel_bytes(item->sources[0].layout), output->stores[0].bytes);
  int band = 1;
  while (tile.height % (2 * band) == 0 && 2 * band * row_bytes <= BAND_BYTES)
    band *= 2;
  return band;
}

/* The sources of packed 4:2:2 begin in the same row. */
static bool stores_are_apart(const TxSampleItem *item, const TxOutput *output) {
  if (output->n_stores < 2 || output->paired || item->mixes[0].sources & item->mixes[1].sources)
    return false;
  const TxPlane *luma = &item->sources[0].plane, *chroma = &item->sources[1].plane;
  return item->n_sources < 2 ||
         (size_t)llabs((intptr_t)chroma->data - (intptr_t)luma->data) >= luma->pitch;
}

void tx_plan_repack(TxRepackProgram *program, uint8_t *space, const TxSampleItem *item,
                    const TxOutput *output, TxRect tile) {
  tx_find_recipes(program->recipes, item, output);
  program->space = space;
  program->apart = stores_are_apart(item, output);
  Planner planners[TX_MAX_STORES];
  for (int p = 0; p < output->n_stores; p++) {
    const TxStore *store = &output->stores[p];
    Planner *planner = &planners[p];
    const int band = program->stores[p].band = choose_band(program, item, output, tile, p);
    int joined_rows = tx_div_up(band, 1 << store->sub_y);
    *planner = (Planner){.whole = program,
                         .program = &program->stores[p],
                         .recipe = &program->recipes[p],
                         .store = store,
                         .mix = &item->mixes[p],
                         .left = tile.x >> store->sub_x,
                         .n_samples = tx_div_up(tile.width, 1 << store->sub_x) * joined_rows,
                         .joined_rows = joined_rows};
    planner->program->top = tile.y >> store->sub_y;
    planner->program->n_mixers = planner->program->n_writers = 0;
    planner->program->halved = NULL;
    for (int s = 0; s < TX_MAX_PLANES; s++) {
      planner->program->readers[s].source = NULL;
      if (planner->recipe->sources[s].reading != TX_READING_NONE)
        plan_reader(planner, &item->sources[s], s);
    }
    plan_slots(planner);
    planner->program->fused = find_fused(planner->program);
    for (int t = 0; t < store->n_targets && !output->paired; t++)
      plan_writer(planner, &output->targets[store->first_target + t], t);
    if (output->paired && p == 1)
      plan_paired_writer(planners, output);
  }
}
