#include "kernels/sample/cpu/repack/recipe.h"

#include "kernels/sample/math/locate.h"

enum {
  QUARTER_SHIFT = 30,
  IGNORED_BITS = 9, /* of a weight, by tx_weight_value() */
  SUM_BITS = 16,
};

/* One axis of a part, and of the picture that it shows. */
typedef struct Axis {
  TxFixed start, step;
  int n_samples, n_pixels;
  TxAddressMode mode;
} Axis;

static bool shows_picture(Axis axis, const TxPart *part, TxSiting siting) {
  TxFixed last = axis.start + axis.step * (axis.n_samples - 1);
  return (axis.step == TX_FIXED_ONE << siting.sub || axis.step == TX_FIXED_ONE << siting.sub
                                                                               << 1) &&
         tx_is_within(axis.start, axis.n_pixels, part->slack) &&
         tx_is_within(last, axis.n_pixels, part->slack);
}

/* `n` is the source's pixels along the axis. */
static bool find_taps(TxQuarterAxis *found, Axis axis, bool nearest, TxSiting siting, int n) {
  found->advance = tx_whole(2 * axis.step >> siting.sub);
  for (int i = 0; i < 2; i++) {
    TxFixed at = tx_source_coordinate(axis.start + i * axis.step, siting, nearest * TX_FIXED_HALF);
    TxTapPair pair = tx_tap_pair(at, nearest);
    int weight = (int)(pair.weight >> QUARTER_SHIFT);
    if (pair.weight % (1u << QUARTER_SHIFT) >> IGNORED_BITS)
      return false;
    found->taps[i] = (TxQuarterTaps){pair.first, pair.first + (weight > 0), weight};
  }
  return tx_mode_reads_edge(axis.mode) || tx_axis_stays_inside(found, axis.n_samples, n);
}

static bool find_source_taps(TxStoreRecipe *recipe, const TxSampleItem *item, int store) {
  const TxPart *part = &item->parts[store];
  const TxBounds *picture = &item->picture;
  Axis x = {part->u.start, part->u.per_x, part->width, picture->width, picture->address_x};
  Axis y = {part->v.start, part->v.per_y, part->height, picture->height, picture->address_y};
  if (!shows_picture(x, part, part->x) || !shows_picture(y, part, part->y))
    return false;
  for (int s = 0; s < item->n_sources; s++) {
    const TxSource *source = &item->sources[s];
    TxSourceRecipe *own = &recipe->sources[s];
    if (!tx_mixes_source(&item->mixes[store], s))
      continue;
    if (!find_taps(&own->x, x, part->nearest, source->x, source->plane.width) ||
        !find_taps(&own->y, y, part->nearest, source->y, source->plane.height))
      return false;
    own->consecutive = own->x.advance == 2 && !tx_axis_blends(&own->x) &&
                       tx_axis_stays_inside(&own->x, part->width, source->plane.width);
  }
  return true;
}

static bool find_terms(TxStoreRecipe *recipe, const TxSampleItem *item, const TxMix *mix, int k) {
  TxSlotRecipe *slot = &recipe->slots[k];
  for (int s = 0; s < item->n_sources; s++) {
    for (int c = 0; c < tx_pixel_channels(item->sources[s].layout); c++) {
      float gain = mix->gain[item->sources[s].first_column + c][k];
      if (gain == 0)
        continue;
      if (slot->n_terms == TX_REPACK_TERMS)
        return false;
      slot->terms[slot->n_terms++] = (TxTermRecipe){s, c, gain};
      recipe->sources[s].channels |= 1u << c;
    }
  }
  slot->copies = slot->n_terms == 1 && slot->terms[0].gain == 1 && mix->bias[k] == 0 &&
                 recipe->slot_bytes == 1;
  return true;
}

static bool is_only_copied(const TxStoreRecipe *recipe, int source) {
  for (const TxSlotRecipe *slot = recipe->slots; slot < recipe->slots + 4; slot++)
    for (int t = 0; t < slot->n_terms; t++)
      if (slot->terms[t].source == source && !slot->copies)
        return false;
  return true;
}

/* Whether every slot is the mean of two rows of the source. */
static bool only_halves(const TxStoreRecipe *recipe, const TxStore *store, int source) {
  const TxQuarterTaps *taps = recipe->sources[source].y.taps;
  for (int k = 0; k < store->n_slots; k++)
    if (!recipe->slots[k].copies || recipe->slots[k].terms[0].source != source)
      return false;
  return taps[0].weight == TX_QUARTERS / 2 && taps[1].weight == TX_QUARTERS / 2;
}

static bool choose_reading(TxStoreRecipe *recipe, const TxSource *source, int index) {
  TxSourceRecipe *own = &recipe->sources[index];
  bool blends_down = tx_axis_blends(&own->y);
  own->reading = TX_READING_SUMS;
  if (!tx_pixel_is_8bit(source->layout)) {
    int depth = __builtin_popcount(source->mask & UINT16_MAX);
    return tx_pixel_is_16bit(source->layout) &&
           depth + 2 * blends_down + 2 * !own->consecutive <= SUM_BITS;
  }
  if (is_only_copied(recipe, index) && !tx_axis_blends(&own->x))
    own->reading = blends_down ? TX_READING_ROUNDED : TX_READING_IN_PLACE;
  else if (own->consecutive && !blends_down)
    own->reading = TX_READING_IN_PLACE;
  return true;
}

/* The bytes that each slot has to itself, or 0 if the slots share bytes. */
static int find_slot_bytes(const TxStore *store) {
  int bytes = store->bytes * store->n_targets / store->n_slots;
  return bytes == (store->max[0] == UINT8_MAX ? 1 : 2) ? bytes : 0;
}

static bool find_recipe(TxStoreRecipe *recipe, const TxSampleItem *item, const TxOutput *output,
                        int index) {
  const TxStore *store = &output->stores[index];
  *recipe = (TxStoreRecipe){.slot_bytes = find_slot_bytes(store)};
  /* A field may lack its last row of chroma, and the stores' rows are made in step. */
  bool has_every_row = item->parts[index].height << store->sub_y >= item->parts[0].height;
  if (!has_every_row || !recipe->slot_bytes || !find_source_taps(recipe, item, index))
    return false;
  for (int k = 0; k < store->n_slots; k++)
    if (!find_terms(recipe, item, &item->mixes[index], k))
      return false;
  for (int s = 0; s < item->n_sources; s++) {
    TxSourceRecipe *own = &recipe->sources[s];
    if (own->channels && !choose_reading(recipe, &item->sources[s], s))
      return false;
    if (own->reading == TX_READING_ROUNDED && !output->paired && only_halves(recipe, store, s))
      own->reading = TX_READING_HALVES;
  }
  return true;
}

bool tx_find_recipes(TxStoreRecipe recipes[TX_MAX_STORES], const TxSampleItem *item,
                     const TxOutput *output) {
  if (item->method != TX_METHOD_CONVERT || !item->axis_aligned || item->transposed ||
      tx_is_staged(item) || !tx_output_may_be_restated(output))
    return false;
  for (int p = 0; p < output->n_stores; p++)
    if (!find_recipe(&recipes[p], item, output, p))
      return false;
  return true;
}
