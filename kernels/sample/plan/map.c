#include "kernels/sample/plan/map.h"

#include "kernels/sample/math/locate.h"

/* Covers the noise of double arithmetic in a matrix, in 2^-32 pixels. */
#define NUDGE 2

static TxRect crop_or_whole(TxRect crop, int width, int height) {
  return crop.width > 0 ? crop : (TxRect){0, 0, width, height};
}

TxRect tx_plan_picture(const TxSampleParams *params) {
  TxRect crop = params->warp.kind == TX_WARP_NONE ? params->crop : params->warp_input;
  return crop_or_whole(crop, params->in.width, params->in.height);
}

static TxAddressMode picture_mode(TxAddressMode mode) {
  return mode == TX_ADDRESS_NONE ? TX_ADDRESS_CLAMP_TO_EDGE : mode;
}

/* A corrected picture has no taps to blend with the border. */
static TxAddressMode corrected_mode(TxAddressMode mode) {
  return mode == TX_ADDRESS_CLAMP ? TX_ADDRESS_CLIP : picture_mode(mode);
}

/* Whether fixed point holds the map, for the spare threads of a last tile too. */
static bool fits_ramps(const double m[9], const TxFrameInfo *out) {
  if (m[6] != 0 || m[7] != 0 || !(m[8] > 0) || !isfinite(m[8]))
    return false;
  for (const double *row = m; row < m + 6; row += 3) {
    double reach = fabs(row[0]) * (out->width + 4 * TX_CELL) +
                   fabs(row[1]) * (out->height + 4 * TX_CELL) + fabs(row[2]);
    if (!(reach / m[8] < TX_MAX_COORDINATE / 2))
      return false;
  }
  return true;
}

static void plan_bounds(TxSampleItem *item, const TxSampleParams *params) {
  TxRect picture = tx_plan_picture(params);
  item->picture = (TxBounds){picture.width, picture.height, picture_mode(params->address_x),
                             picture_mode(params->address_y)};
  memcpy(item->matrix, params->matrix, sizeof item->matrix);
  item->warp = params->warp;
  item->affine = !tx_warp_is_camera(&item->warp) && fits_ramps(item->matrix, &params->out);
  if (item->warp.kind == TX_WARP_NONE)
    return;

  TxRect corrected = crop_or_whole(params->crop, item->warp.width, item->warp.height);
  item->corrected = (TxBounds){corrected.width, corrected.height, corrected_mode(params->address_x),
                               corrected_mode(params->address_y)};
  item->corrected_x = corrected.x;
  item->corrected_y = corrected.y;
  item->table = (TxPlane){.width = item->warp.width, .height = item->warp.height};
  if (item->warp.kind == TX_WARP_EQUIRECT) {
    item->picture.address_x = TX_ADDRESS_REPEAT;
    item->picture.address_y = TX_ADDRESS_CLAMP_TO_EDGE;
  }
}

/* Even, so that the step in a subsampled source is exact too. Adds to `shortfall` what the
 * rounding loses over n samples. */
static TxFixed plan_step(double step, int n, double *shortfall) {
  double exact = step * (double)TX_FIXED_ONE;
  TxFixed rounded = 2 * llrint(exact / 2);
  *shortfall += fmax(exact - (double)rounded, 0) * (n - 1);
  return rounded;
}

/* The ramp is never below the exact coordinate, so a pixel's edge belongs to that pixel. */
static TxRamp plan_ramp(const double row[3], double w, const TxPart *part, float *reduction) {
  double per_x = row[0] / w * (1 << part->x.sub), per_y = row[1] / w * (1 << part->y.sub);
  double start = (0.25 * (row[0] * part->x.origin + row[1] * part->y.origin) + row[2]) / w;
  double shortfall = 0;
  TxRamp ramp = {.per_x = plan_step(per_x, part->width, &shortfall)};
  ramp.per_y = plan_step(per_y, part->height, &shortfall);
  ramp.start = llrint(start * (double)TX_FIXED_ONE + shortfall) + NUDGE;
  *reduction = (float)sqrt(per_x * per_x + per_y * per_y);
  return ramp;
}

static void plan_ramps(const TxSampleItem *item, TxPart *part) {
  if (part->x.sub || part->y.sub)
    part->slack = TX_FIXED_ONE >> (tx_is_curved(item) ? 13 : 16);
  if (!item->affine)
    return;
  part->u = plan_ramp(item->matrix, item->matrix[8], part, &part->reduction_u);
  part->v = plan_ramp(item->matrix + 3, item->matrix[8], part, &part->reduction_v);
}

static bool ramp_hits_samples(const TxRamp *ramp, TxSiting siting, int n, TxAddressMode mode) {
  bool folds_between_samples = siting.sub && tx_mode_folds(mode) &&
                               (n % 2 != 0 || (mode == TX_ADDRESS_MIRROR && siting.origin % 4));
  TxFixed fraction = (TX_FIXED_ONE << siting.sub) - 1;
  return !folds_between_samples && ((ramp->per_x | ramp->per_y) & fraction) == 0 &&
         (uint32_t)tx_source_coordinate(ramp->start, siting, 0) <= 2 * NUDGE;
}

bool tx_hits_samples(const TxSampleItem *item, const TxPart *part, const TxSource *source) {
  const TxBounds *picture = &item->picture;
  return !tx_is_curved(item) &&
         ramp_hits_samples(&part->u, source->x, picture->width, picture->address_x) &&
         ramp_hits_samples(&part->v, source->y, picture->height, picture->address_y);
}

static void plan_axes(TxSampleItem *item) {
  bool upright = !tx_is_curved(item), transposed = upright;
  for (int p = 0; p < item->n_parts; p++) {
    const TxPart *part = &item->parts[p];
    upright &= part->u.per_y == 0 && part->v.per_x == 0;
    transposed &= part->u.per_x == 0 && part->v.per_y == 0;
  }
  item->transposed = transposed && !upright;
  item->axis_aligned = upright || transposed;
}

void tx_plan_map(TxSampleItem *item, const TxSampleParams *params) {
  plan_bounds(item, params);
  for (int p = 0; p < item->n_parts; p++)
    plan_ramps(item, &item->parts[p]);
  plan_axes(item);
}
