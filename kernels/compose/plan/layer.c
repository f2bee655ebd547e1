#include "kernels/compose/plan/layer.h"

#include "kernels/compose/plan/mask.h"
#include "kernels/sample/plan/item.h"
#include "kernels/sample/plan/map.h"

#define FAR_OFF (1 << 20)  /* pixels; doubles still place a ray to a billionth of one */
#define BOX_INSET 0.25     /* pixels; closer than any sample */
#define SHARPEST_SEAM 1e-6 /* radians */

static void forget_masks(TxLayer *layer) {
  tx_mask_clear(&layer->blend.sight);
  tx_mask_clear(&layer->blend.seam);
  if (layer->key.model)
    tx_warp_model_unref(layer->key.model);
  memset(&layer->key, 0, sizeof layer->key);
}

void tx_layer_clear(TxLayer *layer) {
  forget_masks(layer);
  memset(layer, 0, sizeof *layer);
}

/* Masks */

typedef struct Sight {
  const TxSightKey *key;
  const TxResolvedWarp *warp;
  TxMatrix to_window; /* from the box */
} Sight;

/* Beyond the box it goes by the nearest point within, so that only the box makes an edge there. */
static bool is_seen(const void *data, TxPoint at) {
  const Sight *sight = data;
  const TxSightKey *key = sight->key;
  if (!tx_matrix_map_point(&key->to_box, &at))
    return true;
  at.x = CLAMP(at.x, BOX_INSET, key->box_width - BOX_INSET);
  at.y = CLAMP(at.y, BOX_INSET, key->box_height - BOX_INSET);
  if (!tx_matrix_map_point(&sight->to_window, &at) ||
      !tx_box_holds((TxBox){0, 0, key->window.width, key->window.height}, at, 0))
    return false;
  if (!key->model)
    return true;
  at = (TxPoint){at.x + key->window.x, at.y + key->window.y};
  double ray[3];
  if (key->warp.kind == TX_WARP_EQUIRECT || key->warp.kind == TX_WARP_DUAL_FISHEYE)
    return tx_camera_ray(key->warp.surface, &key->warp.camera, at, ray);
  return tx_resolved_warp_point(sight->warp, &at) &&
         tx_box_holds((TxBox){0, 0, key->picture.width, key->picture.height}, at, 0);
}

/* Whether that is so of all the box, without a look at each node. */
static bool sees_all(const Sight *sight) {
  const TxSightKey *key = sight->key;
  TxWarpKind kind = key->warp.kind;
  bool has_sphere = kind == TX_WARP_EQUIRECT || kind == TX_WARP_DUAL_FISHEYE;
  if (kind != TX_WARP_NONE && !(has_sphere && key->warp.surface != TX_SURFACE_FISHEYE))
    return false;
  for (int corner = 0; corner < 4; corner++) {
    TxPoint at = {corner % 2 ? key->box_width : 0, corner / 2 ? key->box_height : 0};
    if (!tx_matrix_map_point(&sight->to_window, &at) ||
        !tx_box_holds((TxBox){0, 0, key->window.width, key->window.height}, at, 1e-3))
      return false;
  }
  return true;
}

static double fold(double coordinate, int n, TxAddressMode mode) {
  TxFixed fixed = tx_fixed(coordinate);
  tx_settle_axis(&fixed, n, mode, 0);
  return mode == TX_ADDRESS_CLAMP_TO_EDGE ? CLAMP(coordinate, 0, n) : tx_pixels(fixed);
}

static double front_share(const void *data, TxPoint at) {
  const TxSightKey *key = data;
  if (!tx_matrix_map_point(&key->matrix, &at))
    return 1;
  at = (TxPoint){fold(at.x, key->window.width, key->address_x) + key->window.x,
                 fold(at.y, key->window.height, key->address_y) + key->window.y};
  double ray[3];
  tx_camera_ray(key->warp.surface, &key->warp.camera, at, ray);
  double past_seam = atan2(ray[2], sqrt(ray[0] * ray[0] + ray[1] * ray[1]));
  return 0.5 + past_seam / fmax(key->blend_width, SHARPEST_SEAM);
}

static TxSightKey make_key(const TxLayer *layer, const TxSampleParams *params,
                           const TxResolvedWarp *warp, const TxFrameBox *box, double feather) {
  TxSightKey key = {warp->model,
                    params->warp,
                    .to_box = box->from_output,
                    .window = params->crop,
                    .picture = tx_plan_picture(params),
                    .reach = layer->reach,
                    .box_width = box->width,
                    .box_height = box->height,
                    .feather = feather,
                    .blend_width = warp->blend_width,
                    .address_x = params->address_x,
                    .address_y = params->address_y};
  memcpy(key.matrix.m, params->matrix, sizeof key.matrix.m);
  if (key.window.width == 0)
    key.window = warp->model ? (TxRect){0, 0, key.warp.width, key.warp.height} : key.picture;
  return key;
}

/* A negative feather stands for no mask of sight. */
static gboolean plan_masks(TxLayer *layer, const TxSightKey *key, const TxResolvedWarp *warp,
                           GError **error) {
  if (memcmp((const uint8_t *)key, (const uint8_t *)&layer->key, sizeof *key) == 0)
    return TRUE;
  forget_masks(layer);
  layer->key = *key;
  if (key->model)
    tx_warp_model_ref(key->model);
  TxMatrix from_box = {0};
  tx_matrix_invert(&key->to_box, &from_box);
  Sight sight = {key, warp, tx_matrix_compose(key->matrix, from_box)};
  return (key->feather < 0 || sees_all(&sight) ||
          tx_mask_of_region(&layer->blend.sight, layer->reach, tx_feather_fade(key->feather),
                            is_seen, &sight, error)) &&
         (layer->n_lenses == 1 ||
          tx_mask_sample(&layer->blend.seam, layer->reach, front_share, key, error));
}

/* Items */

/* The coverage makes a placed picture's edges. So that cells across those still take patches, a
 * camera's corrected picture has none. */
static void lose_edges(TxSampleParams *params, TxMatrix *matrix) {
  params->address_x = params->address_y = TX_ADDRESS_CLAMP_TO_EDGE;
  params->border_argb = 0;
  params->alpha_mode = TX_ALPHA_WEIGHTED;
  if (!tx_warp_is_camera(&params->warp))
    return;
  TxRect crop = params->crop;
  params->crop = (TxRect){crop.x - FAR_OFF, crop.y - FAR_OFF,
                          (crop.width > 0 ? crop.width : params->warp.width) + 2 * FAR_OFF,
                          (crop.width > 0 ? crop.height : params->warp.height) + 2 * FAR_OFF};
  *matrix = tx_matrix_compose(tx_matrix_shift(FAR_OFF, FAR_OFF), *matrix);
}

static gboolean add_item(TxLayer *layer, const TxOutput *output, const TxSampleParams *params,
                         GError **error) {
  TxSampleItem *item = &layer->items[layer->n_all_items++];
  if (!tx_item_prepare(item, output, params, error))
    return FALSE;
  if (layer->n_lenses > 1) /* a circle may touch the edge of its half */
    item->picture.address_x = item->picture.address_y = TX_ADDRESS_CLAMP_TO_EDGE;
  return TRUE;
}

static gboolean add_lens(TxLayer *layer, const TxCanvas *canvas, TxSampleParams params,
                         GError **error) {
  if (!add_item(layer, &canvas->job.output, &params, error))
    return FALSE;
  if (layer->blend.opacity != TX_OPACITY_IN_MATTE)
    return TRUE;
  params.out.format = canvas->matte_frame.format;
  params.alpha_mode = TX_ALPHA_INDEPENDENT;
  params.color = NULL;
  return add_item(layer, &canvas->job.matte, &params, error);
}

/* Whether the background adds nothing to the layer's own codes. */
static bool stands_out(const TxBlendLayer *blend, const TxCanvas *canvas) {
  bool is_clear = canvas->job.background_alpha == 0;
  if (blend->op == TX_OPERATOR_AVERAGE && !is_clear)
    return blend->opacity == TX_OPACITY_FULL;
  return blend->alpha == 1 &&
         (blend->opacity == TX_OPACITY_FULL || blend->op == TX_OPERATOR_SOURCE || is_clear);
}

/* Whether the picture's colours never need clamping, which blending would do first. */
static bool stays_in_range(const TxSampleParams *params) {
  return params->in.format.model == TX_MODEL_RGB && params->in.color.full_range && !params->color &&
         params->filter <= TX_FILTER_LINEAR;
}

/* The sampler can also lay such a picture over one colour by itself. */
static gboolean plan_lone_item(TxLayer *layer, const TxCanvas *canvas, TxSampleParams params,
                               int lens, GError **error) {
  const TxBlendLayer *blend = &layer->blend;
  layer->lone_items[lens] =
      stands_out(blend, canvas) ? lens * tx_items_per_lens(blend) : TX_NO_ITEM;
  if (layer->lone_items[lens] != TX_NO_ITEM || blend->alpha < 1 ||
      blend->op == TX_OPERATOR_AVERAGE || canvas->background == TX_BACKGROUND_CHECKER ||
      !stays_in_range(&params))
    return TRUE;
  params.alpha_mode = TX_ALPHA_FLATTEN;
  params.border_argb = tx_background_argb(canvas->background);
  layer->lone_items[lens] = layer->n_all_items;
  return add_item(layer, &canvas->job.output, &params, error);
}

static gboolean plan_items(TxLayer *layer, const TxCanvas *canvas, TxSampleParams params,
                           bool is_placed, GError **error) {
  TxRect reach = layer->reach, picture = tx_plan_picture(&params);
  TxMatrix matrix;
  memcpy(matrix.m, params.matrix, sizeof matrix.m);
  matrix = tx_matrix_compose(matrix, tx_matrix_shift(reach.x, reach.y));
  if (is_placed)
    lose_edges(&params, &matrix);
  memcpy(params.matrix, matrix.m, sizeof matrix.m);
  params.x = reach.x;
  params.y = reach.y;
  params.out.width = reach.width;
  params.out.height = reach.height;
  TxSampleParams lenses[TX_MAX_LENSES] = {params, params};
  for (int lens = 0; lens < layer->n_lenses; lens++) {
    if (layer->n_lenses > 1) {
      lenses[lens].warp_input = picture;
      tx_lens_single_out(&lenses[lens].warp, &lenses[lens].warp_input, lens);
    }
    if (!add_lens(layer, canvas, lenses[lens], error))
      return FALSE;
  }
  layer->n_items = layer->n_all_items;
  for (int lens = 0; lens < layer->n_lenses; lens++)
    if (!plan_lone_item(layer, canvas, lenses[lens], lens, error))
      return FALSE;
  return TRUE;
}

/* Weights */

static TxOpacity find_opacity(const TxCanvas *canvas, const TxSampleParams *params, TxOperator op) {
  if (params->in.format.n_components <= TX_ALPHA ||
      (op == TX_OPERATOR_SOURCE && !canvas->has_alpha))
    return TX_OPACITY_FULL;
  const TxOutput *output = &canvas->job.output;
  int slot = canvas->job.stores[0].alpha_slot;
  bool has_room = output->n_stores == 1 && slot >= 0 && output->stores[0].max[slot] >= UINT8_MAX;
  return has_room ? TX_OPACITY_IN_SLOT : TX_OPACITY_IN_MATTE;
}

static void plan_weight(TxLayer *layer, const TxCanvas *canvas, const TxSampleParams *params,
                        const TxPlacement *placement) {
  TxBlendLayer *blend = &layer->blend;
  if (!placement) {
    blend->op = TX_OPERATOR_SOURCE;
    blend->alpha = 1;
    blend->opacity = canvas->has_alpha ? TX_OPACITY_IN_SLOT : TX_OPACITY_FULL;
  } else {
    blend->op = canvas->job.averages ? TX_OPERATOR_AVERAGE : placement->op;
    blend->alpha =
        blend->op == TX_OPERATOR_SOURCE && !canvas->has_alpha ? 1 : (float)placement->alpha;
    blend->opacity = find_opacity(canvas, params, blend->op);
  }
  bool is_opaque = blend->opacity == TX_OPACITY_FULL && blend->alpha == 1;
  layer->hides = blend->op == TX_OPERATOR_SOURCE || (is_opaque && blend->op != TX_OPERATOR_AVERAGE);
}

/* False if it shows nowhere. */
static bool plan_shape(TxLayer *layer, const TxCanvas *canvas, const TxFrameBox *box) {
  TxPlannedOutline planned = {0};
  if (!tx_plan_outline(&planned, box))
    return false;
  layer->blend.outline = planned.outline;
  layer->reach = tx_canvas_rect_around(canvas, planned.bounds);
  layer->core = tx_canvas_rect_within(canvas, planned.core);
  layer->is_upright = planned.is_upright;
  return layer->reach.width > 0 && layer->reach.height > 0;
}

gboolean tx_layer_prepare(TxLayer *layer, const TxCanvas *canvas, const TxSampleParams *params,
                          const TxResolvedWarp *warp, const TxPlacement *placement,
                          GError **error) {
  TxFrameBox box = {.from_output = tx_matrix_shift(0, 0),
                    .width = canvas->all.width,
                    .height = canvas->all.height};
  if (placement && !placement->extends)
    box = placement->box;
  if ((placement && !((float)placement->alpha > 0)) || !plan_shape(layer, canvas, &box)) {
    tx_layer_clear(layer);
    return TRUE;
  }
  layer->serial = tx_new_serial();
  layer->n_all_items = 0;
  layer->n_lenses = params->warp.kind == TX_WARP_DUAL_FISHEYE ? TX_MAX_LENSES : 1;
  plan_weight(layer, canvas, params, placement);
  TxSightKey key = make_key(layer, params, warp, &box, placement ? placement->feather : -1);
  if (!plan_masks(layer, &key, warp, error) ||
      !plan_items(layer, canvas, *params, placement != NULL, error)) {
    tx_layer_clear(layer);
    return FALSE;
  }
  layer->is_upright &= !layer->blend.sight.values && !layer->blend.seam.values;
  return TRUE;
}

void tx_layer_bind_others(TxLayer *layer, const TxPlane planes[TX_MAX_PLANES]) {
  const TxSampleItem *first = layer->items;
  for (TxSampleItem *item = layer->items + 1; item < layer->items + layer->n_all_items; item++) {
    tx_item_bind(item, planes);
    tx_item_bind_table(item, first->table);
    item->staging.stages.segments = first->staging.stages.segments;
    item->staging.stages.entries = first->staging.stages.entries;
  }
}

TxCover tx_layer_cover(const TxLayer *layer, const TxCanvas *canvas, TxRect rect,
                       TxLayerEntry *entry) {
  TxBox points = tx_canvas_samples(canvas, rect);
  TxCover cover = tx_outline_cover(&layer->blend.outline, points);
  if (cover == TX_COVER_NONE)
    return cover;
  TxCover seen = tx_mask_cover(&layer->blend.sight, points);
  TxCover front = tx_mask_cover(&layer->blend.seam, points);
  cover = MIN(cover, seen);
  entry->first_lens = front == TX_COVER_NONE;
  entry->n_lenses = front == TX_COVER_SOME ? 2 : 1;
  entry->is_partial = cover != TX_COVER_ALL;
  return cover;
}
