#include "tests/support/random-warp.h"

#include <math.h>

static gboolean chance(GRand *random, double probability) {
  return g_rand_double(random) < probability;
}

static double up_to(GRand *random, double limit) {
  return g_rand_double_range(random, -limit, limit);
}

static TxCalibration random_calibration(GRand *random, TxWarpKind model, TxShape input) {
  static const double sizes[] = {0.4,  0.1,  0.01, 0.01, 0.03, 0.1,  0.03,
                                 0.01, 0.01, 0.01, 0.01, 0.01, 0.05, 0.05};
  static const int counts[] = {4, 5, 8, 12, 14};
  int scale = g_rand_int_range(random, 1, 4);
  int width = input.width * scale, height = input.height * scale;
  double focal = MAX(width, height) * g_rand_double_range(random, 0.3, 1.2);
  TxCalibration lens =
      tx_test_calibration(model, width, height, focal, focal * (1 + up_to(random, 0.1)),
                          width * (0.5 + up_to(random, 0.1)), height * (0.5 + up_to(random, 0.1)));
  gboolean fisheye = model == TX_WARP_FISHEYE;
  for (int i = 0, n = counts[fisheye ? 0 : g_rand_int_range(random, 0, 5)]; i < n; i++)
    lens.distortion[i] = up_to(random, fisheye ? 0.2 / pow(8, i) : sizes[i]);
  if (chance(random, 0.5)) {
    double zoom = g_rand_double_range(random, 0.4, 1.3), angle = up_to(random, 0.2);
    lens.projection.m[0] *= zoom;
    lens.projection.m[4] *= zoom;
    lens.rectification =
        (TxMatrix){{cos(angle), 0, sin(angle), 0, 1, 0, -sin(angle), 0, cos(angle)}};
  }
  return lens;
}

/* One time in three at the seam, and as often at a pole. */
static TxAim random_aim(GRand *random, double reach) {
  TxAim aim = {up_to(random, reach), up_to(random, reach / 2), up_to(random, 180),
               g_rand_double_range(random, 20, 150)};
  if (reach >= 180 && chance(random, 0.33))
    aim.yaw = copysign(180, aim.yaw);
  if (reach >= 180 && chance(random, 0.33))
    aim.pitch = copysign(90, aim.pitch);
  return aim;
}

/* A turn and a ripple that reach a little past the input. */
static double *random_positions(GRand *random, TxShape input, TxShape view) {
  static const double holes[] = {NAN, INFINITY, -INFINITY};
  double angle = up_to(random, 0.5), zoom = g_rand_double_range(random, 0.7, 1.3);
  double ripple = up_to(random, 0.05), hole_share = chance(random, 0.3) ? 0.02 : 0;
  double *positions = g_new(double, 2 * view.width * view.height), *at = positions;
  for (int j = 0; j < view.height; j++) {
    for (int i = 0; i < view.width; i++, at += 2) {
      double x = (i + 0.5) / view.width - 0.5, y = (j + 0.5) / view.height - 0.5;
      at[0] = input.width * (0.5 + zoom * (x * cos(angle) - y * sin(angle)) + ripple * sin(7 * y));
      at[1] = input.height * (0.5 + zoom * (x * sin(angle) + y * cos(angle)) + ripple * sin(5 * x));
      if (chance(random, hole_share))
        at[g_rand_boolean(random)] = holes[g_rand_int_range(random, 0, 3)];
    }
  }
  return positions;
}

TxWarp tx_random_warp(GRand *random, TxWarpKind kind, TxShape input, TxShape view,
                      TxWarpCase *warp) {
  *warp = (TxWarpCase){.kind = kind, .input = input, .view = view};
  if (kind == TX_WARP_TABLE) {
    /* A coarser table would magnify the error of a perspective past the documented accuracy. */
    if (MAX(input.width, input.height) > 64 * MIN(view.width, view.height))
      warp->view = view = input;
    warp->positions = random_positions(random, input, view);
    return (TxWarp){.kind = kind, .width = view.width, .height = view.height};
  }
  TxLens lens;
  if (kind == TX_WARP_EQUIRECT) {
    warp->aim = random_aim(random, 180);
    lens = tx_lens_equirect(input);
  } else if (kind == TX_WARP_FISHEYE && chance(random, 0.4)) {
    warp->aim = random_aim(random, 90);
    warp->input_fov = g_rand_double_range(random, 120, 360);
    lens = tx_lens_fisheye(input, warp->input_fov);
  } else {
    if (chance(random, 0.25))
      warp->aim = random_aim(random, 40);
    else
      warp->view = input;
    do {
      warp->calibration = random_calibration(random, kind, input);
      warp->fold_angle = tx_reference_fold_angle(&warp->calibration);
    } while (isnan(warp->fold_angle));
    lens = tx_lens_calibrated(&warp->calibration, input, -1);
  }
  return tx_lens_view(&lens, warp->view, warp->aim);
}

TxWarp tx_random_panorama(GRand *random, TxWarpKind kind, TxShape input, TxShape view,
                          TxWarpCase *warp) {
  *warp = (TxWarpCase){.kind = kind, .input = input, .view = view, .aim = random_aim(random, 180)};
  warp->surface = g_rand_int_range(random, TX_SURFACE_EQUIRECT, TX_SURFACE_STEREOGRAPHIC + 1);
  warp->output_fov = g_rand_double_range(random, 60, 300);
  warp->input_fov = kind == TX_WARP_FISHEYE ? g_rand_double_range(random, 120, 360) : 0;
  TxLens lens =
      kind == TX_WARP_FISHEYE ? tx_lens_fisheye(input, warp->input_fov) : tx_lens_equirect(input);
  return tx_lens_panorama(&lens, view, warp->aim, warp->surface, warp->output_fov);
}
