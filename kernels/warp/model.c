#include "kernels/warp/model.h"

#include <string.h>

#include "kernels/warp/region.h"

TxWarpModel *tx_warp_model_ref(TxWarpModel *model) {
  return g_atomic_rc_box_acquire(model);
}

void tx_warp_model_unref(TxWarpModel *model) {
  g_atomic_rc_box_release_full(model, model->ops->clear_model);
}

TxShape tx_warp_corrected_shape(const TxWarpModel *model, TxShape picture) {
  return model && model->ops->corrected_shape ? model->ops->corrected_shape(model, picture)
                                              : picture;
}

bool tx_warp_has_free_shape(const TxWarpModel *model, const TxWarpControls *controls) {
  return model && model->ops->has_free_shape && model->ops->has_free_shape(controls);
}

gboolean tx_warp_resolve(TxResolvedWarp *resolved, TxWarpModel *model, const TxWarpRequest *request,
                         const TxResolvedWarp *previous, GPtrArray *warnings, GError **error) {
  void *memo = previous && previous->model == model ? previous->memo : NULL;
  *resolved = (TxResolvedWarp){0};
  if (!model->ops->resolve(model, request, memo, resolved, warnings, error))
    return FALSE;
  resolved->model = tx_warp_model_ref(model);
  return TRUE;
}

TxResolvedWarp tx_resolved_warp_copy(const TxResolvedWarp *resolved) {
  TxResolvedWarp copy = *resolved;
  copy.model = copy.model ? tx_warp_model_ref(copy.model) : NULL;
  copy.memo = copy.memo ? g_atomic_rc_box_acquire(copy.memo) : NULL;
  return copy;
}

void tx_resolved_warp_clear(TxResolvedWarp *resolved) {
  if (!resolved->model)
    return;
  if (resolved->memo)
    g_atomic_rc_box_release_full(resolved->memo, resolved->model->ops->clear_memo);
  tx_warp_model_unref(resolved->model);
  *resolved = (TxResolvedWarp){0};
}

void tx_resolved_warp_aim(TxResolvedWarp *resolved, const TxLens *lens,
                          const TxWarpRequest *request) {
  const TxWarpControls *controls = &request->controls;
  if (controls->surface != TX_SURFACE_FLAT) {
    resolved->warp = tx_lens_panorama(lens, request->corrected, controls->aim, controls->surface,
                                      controls->output_fov);
    return;
  }
  resolved->warp = tx_lens_view(lens, request->corrected, controls->aim);
  resolved->framing = tx_lens_framing(lens, request->corrected, controls->aim);
}

void tx_resolved_warp_reframe(TxResolvedWarp *resolved, TxRect frame) {
  resolved->warp.width = frame.width;
  resolved->warp.height = frame.height;
  if (resolved->warp.surface != TX_SURFACE_FLAT) {
    resolved->warp.camera.panorama.centre_x -= (float)frame.x;
    resolved->warp.camera.panorama.centre_y -= (float)frame.y;
    return;
  }
  TxMatrix shift = tx_matrix_shift(frame.x, frame.y), to_ray;
  memcpy(to_ray.m, resolved->warp.camera.view_to_ray, sizeof to_ray.m);
  to_ray = tx_matrix_compose(to_ray, shift);
  memcpy(resolved->warp.camera.view_to_ray, to_ray.m, sizeof to_ray.m);
  resolved->framing = tx_matrix_compose(resolved->framing, shift);
}

GBytes *tx_resolved_warp_table(const TxResolvedWarp *resolved) {
  const TxWarpModel *model = resolved->model;
  return model && model->ops->table ? model->ops->table(resolved) : NULL;
}

TxPlane tx_warp_table_plane(const TxWarp *warp, const void *address) {
  return (TxPlane){(uint8_t *)address, warp->width * sizeof(TxTableEntry), warp->width,
                   warp->height};
}

bool tx_resolved_warp_point(const TxResolvedWarp *resolved, TxPoint *point) {
  if (!resolved->model)
    return true;
  const TxWarpOps *ops = resolved->model->ops;
  return ops->point ? ops->point(resolved, point) : tx_camera_project(&resolved->warp, point);
}

bool tx_resolved_warp_box(const TxResolvedWarp *resolved, TxBox *box) {
  if (!resolved->model)
    return true;
  const TxWarpOps *ops = resolved->model->ops;
  return ops->box ? ops->box(resolved, box) : tx_camera_unwarp_box(&resolved->warp, box);
}
