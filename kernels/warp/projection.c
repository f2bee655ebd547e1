#include "kernels/warp/projection.h"

typedef struct Projected {
  TxWarpModel model;
  TxProjection projection;
} Projected;

static bool has_free_shape(const TxWarpControls *controls) {
  return true;
}

static TxLens find_lens(TxProjection projection, const TxWarpRequest *request) {
  switch (projection) {
  case TX_PROJECTION_EQUIRECT:
    return tx_lens_equirect(request->picture);
  case TX_PROJECTION_FISHEYE:
    return tx_lens_fisheye(request->picture, request->controls.input_fov);
  case TX_PROJECTION_DUAL_FISHEYE:
    return tx_lens_dual_fisheye(request->picture, request->controls.input_fov);
  case TX_PROJECTION_LENS:
    break;
  }
  g_return_val_if_reached((TxLens){0});
}

static gboolean resolve(const TxWarpModel *model, const TxWarpRequest *request, void *memo,
                        TxResolvedWarp *resolved, GPtrArray *warnings, GError **error) {
  TxLens lens = find_lens(((const Projected *)model)->projection, request);
  tx_resolved_warp_aim(resolved, &lens, request);
  double overlap = fmax(request->controls.input_fov - 180, 0),
         width = request->controls.blend_width;
  resolved->blend_width = (width < 0 ? overlap / 2 : fmin(width, overlap)) * (G_PI / 180);
  return TRUE;
}

TxWarpModel *tx_projection_warp_new(TxProjection projection) {
  static const TxWarpOps ops = {.has_free_shape = has_free_shape, .resolve = resolve};
  Projected *self = g_atomic_rc_box_new(Projected);
  *self = (Projected){{&ops}, projection};
  return &self->model;
}
