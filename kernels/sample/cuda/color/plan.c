/* Most staged kernels are twins of others, whose planners then lay out their tiles. */
#include "kernels/sample/cuda/color/plan.h"

#include "kernels/sample/cuda/color/shapes.h"
#include "kernels/sample/cuda/plan/families.h"
#include "kernels/sample/math/locate.h"

extern const unsigned char tx_staged_any_fatbin[], tx_staged_convert_fatbin[],
    tx_staged_lattice_fatbin[], tx_staged_wide_fatbin[], tx_weighted_linear_fatbin[];

const TxCudaFunction tx_any_item = {tx_staged_any_fatbin, "tx_staged_any", FALSE};

static int shared_bytes(int n_entries) {
  return n_entries * (int)sizeof(TxVector);
}

#define NUMBER_FAMILY(name, ...) TX_FAMILY_##name,
enum {
  TX_FOR_EACH_FAMILY(NUMBER_FAMILY) N_FAMILIES
};

#define NAME_ANY(name, ...)                                                                        \
  [TX_FAMILY_##name] = {tx_staged_lattice_fatbin, "tx_staged_lattice_" #name, TRUE},
#define NAME_TONE_MAP(name, ...)                                                                   \
  [TX_FAMILY_##name] = {tx_staged_lattice_fatbin, "tx_tone_map_" #name, TRUE},
static const TxCudaFunction any_lattices[N_FAMILIES] = {TX_FOR_EACH_STAGED_FAMILY(NAME_ANY)};

/* For a family that has one of those. */
static const TxCudaFunction *fastest_lattice(const TxSampleJob *job, int family) {
  static const TxCudaFunction tone_maps[N_FAMILIES] = {TX_FOR_EACH_DEEP_FAMILY(NAME_TONE_MAP)};
  static const TxCudaFunction grade = {tx_staged_lattice_fatbin, "tx_grade_quads", TRUE};
  const TxStages *stages = &job->item.staging.stages;
  const TxStore *store = job->output.stores;
  if (tone_maps[family].name && tx_is_usual_tone_map(stages) && store->bytes == 1)
    return &tone_maps[family];
  if (family == TX_FAMILY_quads && stages->list == TX_STAGE_CUBE && stages->lut.packed &&
      job->output.n_stores == 1 && store->packing == TX_PACKING_BYTES)
    return &grade;
  return &any_lattices[family];
}

static void scale_last_mix(TxLastMix *mix) {
  for (int k = 0; k < 4; k++) {
    mix->bias[k] *= TX_SLOT_SCALE;
    for (int c = 0; c < 4; c++)
      mix->gain[c][k] *= TX_SLOT_SCALE;
  }
}

static bool plan_lattice(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  TxSampleItem *item = &job->item;
  const TxOutput *output = &job->output;
  int family = tx_find_family(item);
  bool has_store = output->n_stores > 1 ? output->stores[1].sub_y : output->stores[0].bytes == 4;
  if (family < 0 || !any_lattices[family].name || !has_store || !tx_plan_lattice(job, terms, plan))
    return false;
  item->tilings[0].height = TX_LATTICE_ROWS;
  for (int p = 0; p < output->n_stores; p++)
    scale_last_mix(&item->staging.last_mixes[p]);

  TxStages *stages = &item->staging.stages;
  int curves = shared_bytes(tx_shared_segments(stages));
  int cube = stages->lut.packed ? shared_bytes(tx_packed_cube_entries(stages->lut.cube.size)) : 0;
  if (curves + cube > terms.max_shared_bytes)
    stages->lut.packed = 0;
  *plan = (TxBlockPlan){.function = fastest_lattice(job, family),
                        .threads = TX_STAGED_LATTICE_THREADS,
                        .shared_bytes = curves + (stages->lut.packed ? cube : 0),
                        .most_blocks = terms.n_multiprocessors,
                        .variant = stages->lut.packed ? "shared cube" : NULL};
  return true;
}

static void plan_two_taps(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction upright = {tx_staged_convert_fatbin, "tx_staged_upright", TRUE};
  static const TxCudaFunction affine = {tx_staged_convert_fatbin, "tx_staged_affine", TRUE};
  static const TxCudaFunction curved = {tx_staged_convert_fatbin, "tx_staged_curved", TRUE};
  TxSampleItem *item = &job->item;
  tx_plan_column_tiles(item, terms);
  *plan = (TxBlockPlan){.function = item->axis_aligned && !item->transposed ? &upright
                                    : tx_is_curved(item)                    ? &curved
                                                                            : &affine,
                        .threads = TX_TILE_THREADS,
                        .shared_bytes = shared_bytes(tx_shared_segments(&item->staging.stages))};
}

static bool weighs_linear_quads(const TxSampleItem *item) {
  return item->alpha.weighs && item->filter == TX_FILTER_LINEAR && !item->antialias &&
         item->alpha.source == 0 && item->sources[0].layout == TX_LAYOUT_8X4;
}

bool tx_plan_staged(TxSampleJob *job, TxBlockTerms terms, TxBlockPlan *plan) {
  static const TxCudaFunction separable = {tx_staged_wide_fatbin, "tx_staged_separable", TRUE};
  static const TxCudaFunction pooled = {tx_staged_wide_fatbin, "tx_staged_pooled", TRUE};
  static const TxCudaFunction weighted = {tx_staged_wide_fatbin, "tx_weighted_pooled", TRUE};
  static const TxCudaFunction linear = {tx_weighted_linear_fatbin, "tx_weighted_linear", TRUE};
  TxSampleItem *item = &job->item;
  if (!tx_is_staged(item))
    return false;
  bool has_twins = !tx_blends_border(&item->picture) && tx_output_may_be_restated(&job->output);
  if (has_twins && item->method == TX_METHOD_CONVERT) {
    if (!plan_lattice(job, terms, plan))
      plan_two_taps(job, terms, plan);
  } else if (has_twins && tx_plan_separable(job, terms, plan)) {
    plan->function = &separable;
  } else if (tx_plan_pooled(job, terms, plan)) {
    plan->function = item->alpha.weighs ? &weighted : &pooled;
  } else {
    tx_plan_column_tiles(item, terms);
    *plan = (TxBlockPlan){.function = weighs_linear_quads(item) ? &linear : &tx_any_item,
                          .threads = TX_TILE_THREADS};
  }
  return true;
}

void tx_allow_stages(TxCudaLaunch *launch, const TxOutput *output, const TxSampleItem *items,
                     int n_items) {
  static const TxCudaFunction layers = {tx_staged_any_fatbin, "tx_staged_layers", FALSE};
  static const TxCudaFunction tensor = {tx_staged_any_fatbin, "tx_staged_tensor", FALSE};
  for (int i = 0; i < n_items; i++)
    if (tx_is_staged(&items[i]) || tx_warp_is_panoramic(&items[i].warp))
      launch->function = tx_stores_tensor(output->stores) ? &tensor : &layers;
}
