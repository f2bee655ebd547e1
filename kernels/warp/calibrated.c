#include "kernels/warp/calibrated.h"

#include <string.h>

typedef struct Calibrated {
  TxWarpModel model;
  TxCalibration calibration;
  TxStereoPartner partner;
} Calibrated;

/* The memo. Fitting takes many times as long as aiming, so an aim that moves keeps it. */
typedef struct FittedLens {
  TxShape picture;
  double balance;
  TxLens lens;
} FittedLens;

static bool has_free_shape(const TxWarpControls *controls) {
  return controls->aim.fov > 0 || controls->surface != TX_SURFACE_FLAT;
}

static TxLens fit(const Calibrated *self, TxShape picture, double balance) {
  return self->partner.calibration.model == TX_WARP_NONE
             ? tx_lens_calibrated(&self->calibration, picture, balance)
             : tx_lens_stereo(&self->calibration, &self->partner, picture, balance);
}

static gboolean resolve(const TxWarpModel *model, const TxWarpRequest *request, void *memo,
                        TxResolvedWarp *resolved, GPtrArray *warnings, GError **error) {
  const TxCalibration *calibration = &((const Calibrated *)model)->calibration;
  TxShape picture = request->picture;
  double balance = request->controls.balance;
  FittedLens *fitted = memo;
  bool same_picture = fitted && memcmp(&fitted->picture, &picture, sizeof picture) == 0;
  char *misfit = same_picture ? NULL : tx_calibration_misfit(calibration, picture);
  if (misfit)
    g_ptr_array_add(warnings, misfit);
  if (same_picture && fitted->balance == balance) {
    resolved->memo = g_atomic_rc_box_acquire(fitted);
  } else {
    resolved->memo = fitted = g_atomic_rc_box_new(FittedLens);
    *fitted = (FittedLens){picture, balance, fit((const Calibrated *)model, picture, balance)};
  }
  tx_resolved_warp_aim(resolved, &fitted->lens, request);
  return TRUE;
}

TxWarpModel *tx_calibrated_warp_new(const TxCalibration *calibration,
                                    const TxStereoPartner *partner) {
  static const TxWarpOps ops = {.has_free_shape = has_free_shape, .resolve = resolve};
  Calibrated *self = g_atomic_rc_box_new(Calibrated);
  *self = (Calibrated){{&ops}, .calibration = *calibration};
  if (partner)
    self->partner = *partner;
  return &self->model;
}
