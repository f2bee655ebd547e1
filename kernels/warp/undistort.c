#include "kernels/warp/undistort.h"

#include <glib.h>
#include <string.h>

#define SCAN_STEP (G_PI / 720)

/* Fitted rational models often have a pole and a zero side by side, well within their field. So a
 * fold has to last for this many steps. */
#define FOLD_STEPS 4

/* How far from the centre the radial terms put a ray that is `angle` off the axis. */
static double radius_at(const TxWarp *warp, double angle) {
  const double ray[3] = {sin(angle), 0, cos(angle)};
  TxCamera radial = warp->camera;
  TxPoint point;
  if (warp->kind == TX_WARP_FISHEYE) {
    tx_distort_fisheye(&radial, ray, &point);
  } else {
    radial.distortion[3] = radial.distortion[8] = radial.distortion[9] = 0;
    tx_distort_pinhole(&radial, ray, &point);
  }
  return point.x;
}

static double find_peak(const TxWarp *warp, double low, double high) {
  while (high - low > 1e-9) {
    double third = (high - low) / 3;
    if (radius_at(warp, low + third) < radius_at(warp, high - third))
      low += third;
    else
      high -= third;
  }
  return low;
}

double tx_find_field_limit(const TxWarp *warp) {
  gboolean fisheye = warp->kind == TX_WARP_FISHEYE;
  int n_steps = (int)lround((fisheye ? G_PI : G_PI_2) / SCAN_STEP), last_rise = 0;
  double previous = 0;
  for (int step = 1; step < n_steps && step - last_rise <= FOLD_STEPS; step++) {
    double radius = radius_at(warp, step * SCAN_STEP);
    if (radius > fmax(previous, 0))
      last_rise = step;
    previous = radius;
  }
  if (last_rise == n_steps - 1)
    return INFINITY;
  double angle = find_peak(warp, MAX(last_rise - 1, 0) * SCAN_STEP, (last_rise + 1) * SCAN_STEP);
  return fisheye ? angle : tan(angle) * tan(angle);
}

/* A bearing points where a ray leans, and its length is the ray's angle to the axis. */
static void bearing_to_ray(TxPoint bearing, double ray[3]) {
  double angle = hypot(bearing.x, bearing.y), scale = angle > 0 ? sin(angle) / angle : 1;
  ray[0] = bearing.x * scale;
  ray[1] = bearing.y * scale;
  ray[2] = cos(angle);
}

/* Where a bearing lands, from the target. False outside the field. */
static bool find_miss(const TxWarp *warp, TxPoint bearing, TxPoint target, TxPoint *miss) {
  double ray[3];
  bearing_to_ray(bearing, ray);
  bool visible = warp->kind == TX_WARP_FISHEYE ? tx_distort_fisheye(&warp->camera, ray, miss)
                                               : tx_distort_pinhole(&warp->camera, ray, miss);
  *miss = (TxPoint){miss->x - target.x, miss->y - target.y};
  return visible && hypot(bearing.x, bearing.y) < G_PI;
}

static TxPoint newton_step(const TxWarp *warp, TxPoint bearing, TxPoint target, TxPoint miss) {
  const double h = 1e-7;
  TxPoint right, down;
  find_miss(warp, (TxPoint){bearing.x + h, bearing.y}, target, &right);
  find_miss(warp, (TxPoint){bearing.x, bearing.y + h}, target, &down);
  double a = right.x - miss.x, b = down.x - miss.x, c = right.y - miss.y, d = down.y - miss.y;
  double scale = h / (a * d - b * c);
  return (TxPoint){(b * miss.y - d * miss.x) * scale, (c * miss.x - a * miss.y) * scale};
}

/* Newton's method, with each step halved until it stays in the field and gets closer. */
static TxPoint find_bearing(const TxWarp *warp, TxPoint target) {
  TxPoint bearing = {0, 0}, miss = {-target.x, -target.y}, step = target;
  for (int trial = 0; trial < 100 && hypot(step.x, step.y) > 1e-10; trial++) {
    TxPoint next = {bearing.x + step.x, bearing.y + step.y}, next_miss;
    if (find_miss(warp, next, target, &next_miss) &&
        hypot(next_miss.x, next_miss.y) < hypot(miss.x, miss.y)) {
      bearing = next;
      miss = next_miss;
      step = newton_step(warp, bearing, target, miss);
    } else {
      step = (TxPoint){step.x / 2, step.y / 2};
    }
  }
  return bearing;
}

TxMatrix tx_inverse_of(const double m[9]) {
  TxMatrix matrix, inverse = {0};
  memcpy(matrix.m, m, sizeof matrix.m);
  tx_matrix_invert(&matrix, &inverse);
  return inverse;
}

static double dot(const double a[3], const double b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* tx_camera_ray() backwards, for a ray of length 1. */
static TxPoint panorama_point(const TxWarp *warp, const double ray[3]) {
  const TxPanorama *view = &warp->camera.panorama;
  const double *r = view->right, *d = view->down;
  const double forward[3] = {r[1] * d[2] - r[2] * d[1], r[2] * d[0] - r[0] * d[2],
                             r[0] * d[1] - r[1] * d[0]};
  double x = dot(r, ray), y = dot(d, ray), z = dot(forward, ray), radius = hypot(x, y);
  TxPoint point = {atan2(x, z) / G_PI, atan2(y, hypot(x, z)) / G_PI};
  if (warp->surface == TX_SURFACE_CYLINDER) {
    point.y = y / hypot(x, z);
  } else if (warp->surface == TX_SURFACE_STEREOGRAPHIC) {
    point = (TxPoint){x / (1 + z), y / (1 + z)};
  } else if (warp->surface == TX_SURFACE_FISHEYE) {
    double scale = radius > 0 ? atan2(radius, z) / G_PI / radius : 0;
    point = (TxPoint){x * scale, y * scale};
  }
  return (TxPoint){point.x / view->per_x + view->centre_x, point.y / view->per_y + view->centre_y};
}

static void turn_to_view(const TxWarp *warp, const double seen[3], double ray[3]) {
  if (warp->surface != TX_SURFACE_FLAT) {
    TxPoint point = panorama_point(warp, seen);
    memcpy(ray, (double[3]){point.x, point.y, 1}, sizeof(double[3]));
    return;
  }
  TxMatrix to_view = tx_inverse_of(warp->camera.view_to_ray);
  for (const double *row = to_view.m; row < to_view.m + 9; row += 3)
    *ray++ = dot(row, seen);
}

void tx_undistort(const TxWarp *warp, TxPoint position, double ray[3]) {
  TxMatrix from_pixels = tx_inverse_of(warp->camera.to_pixels);
  tx_matrix_map_point(&from_pixels, &position);
  double seen[3];
  if (warp->kind == TX_WARP_EQUIRECT) {
    seen[0] = cos(position.y) * sin(position.x);
    seen[1] = sin(position.y);
    seen[2] = cos(position.y) * cos(position.x);
  } else if (warp->kind == TX_WARP_DUAL_FISHEYE) {
    double side = position.x < 0 ? -1 : 1, offset = warp->camera.distortion[TX_LENS_OFFSET];
    bearing_to_ray((TxPoint){fabs(position.x) - offset, position.y}, seen);
    seen[2] *= side;
  } else {
    bearing_to_ray(find_bearing(warp, position), seen);
  }
  turn_to_view(warp, seen, ray);
}

void tx_field_rim(const TxWarp *warp, double turns, double ray[3]) {
  double limit = warp->camera.field_limit, seen[3];
  double angle = (warp->kind == TX_WARP_FISHEYE ? limit : atan(sqrt(limit))) - 1e-9;
  bearing_to_ray((TxPoint){angle * cos(2 * G_PI * turns), angle * sin(2 * G_PI * turns)}, seen);
  turn_to_view(warp, seen, ray);
}

TxPoint tx_box_outline(TxBox box, double sides) {
  double x = fmin(sides, 3 - sides), y = fmin(sides - 1, 4 - sides);
  return (TxPoint){box.left + CLAMP(x, 0, 1) * (box.right - box.left),
                   box.top + CLAMP(y, 0, 1) * (box.bottom - box.top)};
}
