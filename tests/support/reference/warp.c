#include "tests/support/reference/warp.h"

#include <math.h>

#define RADIANS (G_PI / 180)
#define EDGE_SLACK 0x1p-12 /* pixels */
#define FOLD_SLACK 4e-4    /* radians */

static gboolean enter_view(double *t, int start, int n, TxAddressMode mode) {
  if (*t < -EDGE_SLACK || *t > n + EDGE_SLACK) {
    double period = floor(*t / n);
    if (mode == TX_ADDRESS_CLIP || mode == TX_ADDRESS_CLAMP)
      return FALSE;
    if (mode == TX_ADDRESS_MIRROR && fmod(period, 2) != 0)
      *t = (period + 1) * n - *t;
    else if (mode == TX_ADDRESS_MIRROR || mode == TX_ADDRESS_REPEAT)
      *t -= period * n;
  }
  *t = CLAMP(*t, 0, n) + start;
  return TRUE;
}

/* The first of the two entries that a coordinate goes by, and the weight of the second. */
static int table_span(double t, int n, double *weight) {
  int first = CLAMP((int)floor(t - 0.5), 0, MAX(n - 2, 0));
  *weight = n > 1 ? t - 0.5 - first : 0;
  if (fabs(*weight - round(*weight)) < 1e-9)
    *weight = round(*weight);
  return first;
}

static gboolean look_up(const TxWarpCase *warp, double x, double y, double *u, double *v) {
  double across, down;
  int left = table_span(x, warp->view.width, &across);
  int top = table_span(y, warp->view.height, &down);
  *u = *v = 0;
  double hole_weight = 0;
  for (int corner = 0; corner < 4; corner++) {
    double weight = (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down);
    if (weight == 0) /* perhaps past a table's only row or column */
      continue;
    size_t entry = (size_t)(top + corner / 2) * warp->view.width + left + corner % 2;
    const double *position = warp->positions + 2 * entry;
    if (isfinite(position[0]) && isfinite(position[1])) {
      *u += weight * position[0];
      *v += weight * position[1];
    } else {
      hole_weight += fabs(weight);
    }
  }
  *u = hole_weight > 0 ? NAN : *u;
  return hole_weight < EDGE_SLACK;
}

static void turn(double *from, double *towards, double angle) {
  double length = hypot(*from, *towards), phase = atan2(*towards, *from) + angle;
  *from = length * cos(phase);
  *towards = length * sin(phase);
}

static double frame_scale(int frame_side, int calibrated_side) {
  return calibrated_side ? (double)frame_side / calibrated_side : 1;
}

/* NaN past the far pole. */
static void find_panorama_ray(const TxWarpCase *warp, double x, double y, double ray[3]) {
  TxShape view = warp->view;
  double fov = warp->output_fov * RADIANS, across = x / view.width - 0.5;
  double down = (y - view.height / 2.0) / view.width * view.par_d / view.par_n;
  ray[0] = ray[1] = 0;
  ray[2] = 1;
  if (warp->surface == TX_SURFACE_EQUIRECT || warp->surface == TX_SURFACE_CYLINDER) {
    double latitude = fmin(fabs(down * fov), fabs(y / view.height - 0.5) * G_PI);
    turn(&ray[2], &ray[1],
         warp->surface == TX_SURFACE_CYLINDER ? atan(down * fov) : copysign(latitude, down));
    turn(&ray[2], &ray[0], across * fov);
    return;
  }
  double radius = hypot(across, down);
  double angle =
      warp->surface == TX_SURFACE_FISHEYE ? radius * fov : 2 * atan(2 * radius * tan(fov / 4));
  turn(&ray[2], &ray[0], angle <= G_PI ? angle : NAN);
  turn(&ray[0], &ray[1], atan2(down, across));
}

static void find_ray(const TxWarpCase *warp, double x, double y, double ray[3]) {
  const TxCalibration *lens = &warp->calibration;
  ray[2] = 1;
  if (warp->surface != TX_SURFACE_FLAT) {
    find_panorama_ray(warp, x, y, ray);
  } else if (lens->model != TX_WARP_NONE && warp->aim.fov == 0) {
    const double *p = lens->projection.m;
    ray[1] = (y / frame_scale(warp->input.height, lens->height) - 0.5 - p[5]) / p[4];
    ray[0] = (x / frame_scale(warp->input.width, lens->width) - 0.5 - p[2] - p[1] * ray[1]) / p[0];
  } else {
    double edge = tan((warp->aim.fov > 0 ? warp->aim.fov : 90) * RADIANS / 2);
    ray[0] = edge * (2 * x - warp->view.width) / warp->view.width;
    ray[1] =
        edge * (2 * y - warp->view.height) / warp->view.width * warp->view.par_d / warp->view.par_n;
  }
  turn(&ray[0], &ray[1], warp->aim.roll * RADIANS);
  turn(&ray[2], &ray[1], -warp->aim.pitch * RADIANS);
  turn(&ray[2], &ray[0], warp->aim.yaw * RADIANS);
  const double *r = lens->rectification.m, rectified[3] = {ray[0], ray[1], ray[2]};
  for (int i = 0; i < 3 && lens->model != TX_WARP_NONE; i++)
    ray[i] = r[i] * rectified[0] + r[3 + i] * rectified[1] + r[6 + i] * rectified[2];
}

/* Of the radius at z = 1 for a pinhole, and of the angle for a fisheye. */
static double distorted_radius(const TxCalibration *lens, double t) {
  const double *k = lens->distortion;
  double t2 = t * t, t4 = t2 * t2, t6 = t4 * t2;
  if (lens->model == TX_WARP_FISHEYE)
    return t * (1 + k[0] * t2 + k[1] * t4 + k[2] * t6 + k[3] * t4 * t4);
  return t * (1 + k[0] * t2 + k[1] * t4 + k[4] * t6) / (1 + k[5] * t2 + k[6] * t4 + k[7] * t6);
}

static gboolean shrinks_at(const TxCalibration *lens, double angle) {
  double t = lens->model == TX_WARP_FISHEYE ? angle : tan(angle);
  return distorted_radius(lens, t + 1e-6) < fabs(distorted_radius(lens, t));
}

double tx_reference_fold_angle(const TxCalibration *lens) {
  const double step = FOLD_SLACK / 2;
  for (int i = 1; i * step < (lens->model == TX_WARP_FISHEYE ? G_PI : G_PI_2); i++)
    if (shrinks_at(lens, i * step))
      return shrinks_at(lens, i * step + 2 * RADIANS) ? i * step : NAN;
  return 0;
}

static gboolean project_lens(const TxWarpCase *warp, const double ray[3], double *u, double *v) {
  const TxCalibration *lens = &warp->calibration;
  const double *k = lens->distortion, *m = lens->camera.m;
  double angle = atan2(hypot(ray[0], ray[1]), ray[2]), phase = atan2(ray[1], ray[0]);
  double t = lens->model == TX_WARP_FISHEYE ? angle : tan(angle);
  double x = distorted_radius(lens, t) * cos(phase), y = distorted_radius(lens, t) * sin(phase);
  double z = 1;
  if (lens->model == TX_WARP_PINHOLE) {
    x += t * t * (k[2] * sin(2 * phase) + k[3] * (2 + cos(2 * phase)) + k[8] + k[9] * t * t);
    y += t * t * (k[3] * sin(2 * phase) + k[2] * (2 - cos(2 * phase)) + k[10] + k[11] * t * t);
    double axis[3] = {0, 0, 1};
    turn(&y, &z, -k[12]);
    turn(&x, &z, k[13]);
    turn(&axis[1], &axis[2], -k[12]);
    turn(&axis[0], &axis[2], k[13]);
    x = x / z * axis[2] - axis[0];
    y = y / z * axis[2] - axis[1];
  }
  *u = (m[0] * x + m[2] + 0.5) * frame_scale(warp->input.width, lens->width);
  *v = (m[4] * y + m[5] + 0.5) * frame_scale(warp->input.height, lens->height);
  double past_fold = warp->fold_angle > 0 ? angle - warp->fold_angle : -INFINITY;
  if (fabs(past_fold) < FOLD_SLACK)
    *u = NAN;
  return t >= 0 && z > 0 && past_fold < FOLD_SLACK;
}

static gboolean project_fisheye(const TxWarpCase *warp, const double ray[3], double *u, double *v) {
  TxShape input = warp->input;
  double radius = input.width * atan2(hypot(ray[0], ray[1]), ray[2]) / RADIANS / warp->input_fov;
  *u = input.width / 2.0 + radius * cos(atan2(ray[1], ray[0]));
  *v = input.height / 2.0 + radius * sin(atan2(ray[1], ray[0])) * input.par_n / input.par_d;
  return TRUE;
}

static gboolean project(const TxWarpCase *warp, const double ray[3], double *u, double *v) {
  TxShape input = warp->input;
  if (warp->calibration.model != TX_WARP_NONE)
    return project_lens(warp, ray, u, v);
  if (warp->kind == TX_WARP_EQUIRECT) {
    gboolean on_pole = hypot(ray[0], ray[2]) < 1e-6;
    *u = on_pole ? NAN : input.width * (0.5 + atan2(ray[0], ray[2]) / (2 * G_PI));
    *v = input.height * atan2(hypot(ray[0], ray[2]), -ray[1]) / G_PI;
    return TRUE;
  }
  if (warp->kind == TX_WARP_DUAL_FISHEYE) {
    TxWarpCase lens = *warp;
    double turned[3] = {ray[0], ray[1], ray[2]};
    lens.kind = TX_WARP_FISHEYE;
    lens.input.width /= 2;
    turn(&turned[2], &turned[0], warp->is_back ? G_PI : 0);
    return project_fisheye(&lens, turned, u, v);
  }
  return project_fisheye(warp, ray, u, v);
}

/* The last chroma sample of an odd size lies on the view's edge too, but that one must show. */
static gboolean on_edge(double t, int n, gboolean on_output_edge) {
  return fabs(remainder(t, n)) < EDGE_SLACK && !(on_output_edge && fabs(t - n) < 1e-9);
}

static gboolean far_in_pattern(double t, TxAddressMode mode) {
  return fabs(t) > 2 * TX_MAX_SIDE && (mode == TX_ADDRESS_REPEAT || mode == TX_ADDRESS_MIRROR);
}

gboolean tx_warp_case_map(const void *data, double x, double y, double *u, double *v) {
  const TxWarpCase *warp = data;
  const TxSampleParams *params = &warp->params;
  const double *m = params->matrix;
  TxRect window =
      params->crop.width ? params->crop : (TxRect){0, 0, warp->view.width, warp->view.height};
  double w = m[6] * x + m[7] * y + m[8];
  double view_x = (m[0] * x + m[1] * y + m[2]) / w, view_y = (m[3] * x + m[4] * y + m[5]) / w;
  *u = *v = NAN;
  if (on_edge(view_x, window.width, x == params->out.width) ||
      on_edge(view_y, window.height, y == params->out.height))
    return TRUE;
  if (!(w > 0) || !enter_view(&view_x, window.x, window.width, params->address_x) ||
      !enter_view(&view_y, window.y, window.height, params->address_y))
    return FALSE;
  if (warp->kind == TX_WARP_TABLE)
    return look_up(warp, view_x, view_y, u, v);
  double ray[3];
  find_ray(warp, view_x, view_y, ray);
  gboolean visible = !isnan(ray[2]) && project(warp, ray, u, v);
  if (far_in_pattern(*u, params->address_x) || far_in_pattern(*v, params->address_y))
    *u = NAN;
  return visible;
}

double tx_warp_case_off_axis(const TxWarpCase *warp, double x, double y) {
  double ray[3];
  find_ray(warp, x, y, ray);
  return atan2(hypot(ray[0], ray[1]), ray[2]) / RADIANS;
}

TxSampleParams tx_warp_case_check_params(const TxWarpCase *warp) {
  TxSampleParams params = warp->params;
  params.crop = (TxRect){0};
  params.warp.kind = warp->kind;
  if (warp->kind == TX_WARP_EQUIRECT) {
    params.address_x = TX_ADDRESS_REPEAT;
    params.address_y = TX_ADDRESS_CLAMP_TO_EDGE;
  }
  return params;
}

TxCalibration tx_test_calibration(TxWarpKind model, int width, int height, double fx, double fy,
                                  double cx, double cy) {
  TxMatrix camera = tx_matrix_affine(fx, 0, cx, 0, fy, cy);
  return (TxCalibration){model, width, height, camera, {0}, tx_matrix_shift(0, 0), camera};
}
