#include "kernels/warp/lens.h"

#include <string.h>

#include "kernels/warp/undistort.h"

#define DEFAULT_FOV 90
#define WIDEST_STEREOGRAPHIC 359 /* degrees; the whole sphere would take an endless plane */
#define BALANCE_MAX_DEGREES 80   /* off the axis: no flat picture holds all that a fisheye sees */
#define SIDE_POINTS 64
#define OUTLINE_POINTS (4 * SIDE_POINTS)

/* A framing's centre and half its width, in the plane z = 1 stretched to make it square. */
typedef struct Square {
  TxPoint centre;
  double reach;
} Square;

static double radians(double degrees) {
  return fmod(degrees, 360) * (G_PI / 180);
}

/* Turns axis `from` towards axis `to`. */
static TxMatrix rotation(int from, int to, double angle) {
  TxMatrix matrix = tx_matrix_shift(0, 0);
  matrix.m[4 * from] = matrix.m[4 * to] = cos(angle);
  matrix.m[3 * to + from] = sin(angle);
  matrix.m[3 * from + to] = -sin(angle);
  return matrix;
}

static TxLens make_lens(TxWarpKind kind, TxMatrix to_pixels) {
  TxLens lens = {
      .warp = {.kind = kind,
               .camera = {.view_to_ray = {1, 0, 0, 0, 1, 0, 0, 0, 1}, .field_limit = INFINITY}}};
  memcpy(lens.warp.camera.to_pixels, to_pixels.m, sizeof to_pixels.m);
  return lens;
}

static TxMatrix centred(TxShape frame, double scale_x, double scale_y) {
  return tx_matrix_affine(scale_x, 0, frame.width / 2.0, 0, scale_y, frame.height / 2.0);
}

/* A camera matrix that treats both directions alike on a display. */
static TxMatrix undistorted(TxShape frame, double focal_x) {
  return centred(frame, focal_x, focal_x * frame.par_n / frame.par_d);
}

TxLens tx_lens_equirect(TxShape frame) {
  return make_lens(TX_WARP_EQUIRECT, centred(frame, frame.width / (2 * G_PI), frame.height / G_PI));
}

TxLens tx_lens_fisheye(TxShape frame, double degrees) {
  return make_lens(TX_WARP_FISHEYE, undistorted(frame, frame.width / (degrees * G_PI / 180)));
}

TxLens tx_lens_dual_fisheye(TxShape frame, double degrees) {
  TxLens lens = tx_lens_fisheye(frame, 2 * degrees);
  lens.warp.kind = TX_WARP_DUAL_FISHEYE;
  lens.warp.camera.distortion[TX_LENS_OFFSET] = degrees * (G_PI / 360);
  return lens;
}

void tx_lens_single_out(TxWarp *warp, TxRect *picture, int lens) {
  TxCamera *camera = &warp->camera;
  int left = lens == 0 ? picture->width / 2 : 0;
  warp->kind = TX_WARP_FISHEYE;
  camera->distortion[TX_LENS_OFFSET] = 0;
  camera->to_pixels[2] = picture->width * (lens == 0 ? 0.75 : 0.25) - left;
  picture->x += left;
  picture->width -= picture->width / 2;
  for (int axis = 0; lens == 1 && axis < 3; axis += 2) {
    if (warp->surface == TX_SURFACE_FLAT) {
      for (int i = 0; i < 3; i++)
        camera->view_to_ray[3 * axis + i] *= -1;
    } else {
      camera->panorama.right[axis] *= -1;
      camera->panorama.down[axis] *= -1;
    }
  }
}

static TxMatrix sensor_tilt(double tau_x, double tau_y) {
  TxMatrix turn = tx_matrix_compose(rotation(0, 2, tau_y), rotation(2, 1, tau_x));
  const double *m = turn.m;
  return tx_matrix_compose(tx_matrix_affine(m[8], 0, -m[2], 0, m[8], -m[5]), turn);
}

static TxPoint middle(TxBox box) {
  return (TxPoint){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static void include_points(TxBox *box, const TxPoint *outline, int stride, int first) {
  for (int i = first; i < OUTLINE_POINTS; i += stride)
    tx_box_include(box, outline[i]);
}

/* Shrinks a square about its centre until it fits. */
static Square square_within(const TxPoint *outline, Square square) {
  for (int i = 0; i < OUTLINE_POINTS; i++) {
    TxPoint next = outline[(i + 1) % OUTLINE_POINTS];
    double x = outline[i].x - square.centre.x, y = outline[i].y - square.centre.y;
    double dx = next.x - outline[i].x, dy = next.y - outline[i].y;
    /* A growing square meets a segment at an end, or with one of its own corners. */
    const double meetings[] = {0, (y - x) / (dx - dy), -(y + x) / (dx + dy)};
    for (const double *t = meetings; t < meetings + G_N_ELEMENTS(meetings); t++)
      if (*t >= 0 && *t <= 1)
        square.reach = fmin(square.reach, fmax(fabs(x + *t * dx), fabs(y + *t * dy)));
  }
  return square;
}

static void find_outline(const TxLens *lens, TxShape frame, double aspect, TxPoint *outline) {
  for (int i = 0; i < OUTLINE_POINTS; i++) {
    TxBox edges = {0, 0, frame.width, frame.height};
    double ray[3];
    tx_undistort(&lens->warp, tx_box_outline(edges, (double)i / SIDE_POINTS), ray);
    double z = fmax(ray[2], hypot(ray[0], ray[1]) / tan(radians(BALANCE_MAX_DEGREES)));
    outline[i] = (TxPoint){ray[0] / z, ray[1] / z * aspect};
  }
}

TxMatrix tx_lens_balance(const TxLens *lenses, int count, TxShape frame, double balance) {
  double aspect = lenses->window.m[0] * frame.width / (lenses->window.m[4] * frame.height);
  TxPoint outlines[TX_MAX_BALANCED_LENSES][OUTLINE_POINTS];
  TxBox all = TX_NO_BOX, common = {-INFINITY, -INFINITY, INFINITY, INFINITY};
  for (int i = 0; i < count; i++) {
    TxBox sides = TX_NO_BOX;
    find_outline(&lenses[i], frame, aspect, outlines[i]);
    include_points(&all, outlines[i], 1, 0);
    include_points(&sides, outlines[i], SIDE_POINTS, SIDE_POINTS / 2);
    tx_box_clip(&common, sides);
  }
  Square inner = {middle(common), INFINITY};
  Square outer = {middle(all), fmax(all.right - all.left, all.bottom - all.top) / 2};
  for (int i = 0; i < count; i++)
    inner = square_within(outlines[i], inner);
  double reach = inner.reach + balance * (outer.reach - inner.reach);
  double x = inner.centre.x + balance * (outer.centre.x - inner.centre.x);
  double y = inner.centre.y + balance * (outer.centre.y - inner.centre.y);
  return tx_matrix_affine(2 * reach / frame.width, 0, x - reach, 0,
                          2 * reach / frame.height / aspect, (y - reach) / aspect);
}

TxLens tx_lens_calibrated(const TxCalibration *calibration, TxShape frame, double balance) {
  TxRect area = tx_calibration_area(calibration, frame);
  double across = (double)frame.width / area.width, down = (double)frame.height / area.height;
  TxMatrix to_frame =
      tx_matrix_affine(across, 0, across * (0.5 - area.x), 0, down, down * (0.5 - area.y));
  TxMatrix camera = calibration->camera;
  camera.m[1] = 0; /* OpenCV's maps have no skew on this side */
  const double *k = calibration->distortion;
  TxLens lens = make_lens(calibration->model, tx_matrix_compose(tx_matrix_compose(to_frame, camera),
                                                                sensor_tilt(k[12], k[13])));
  TxCamera *model = &lens.warp.camera;
  memcpy(model->distortion, k, sizeof model->distortion);
  TxMatrix unrectify = tx_inverse_of(calibration->rectification.m);
  memcpy(model->view_to_ray, unrectify.m, sizeof unrectify.m);
  model->field_limit = tx_find_field_limit(&lens.warp);
  lens.window = tx_inverse_of(tx_matrix_compose(to_frame, calibration->projection).m);
  if (balance >= 0)
    lens.window = tx_lens_balance(&lens, 1, frame, balance);
  return lens;
}

TxMatrix tx_lens_framing(const TxLens *lens, TxShape corrected, TxAim aim) {
  if (!(aim.fov > 0) && lens->window.m[8] != 0)
    return lens->window;
  double half_fov = radians(aim.fov > 0 ? aim.fov : DEFAULT_FOV) / 2;
  return tx_inverse_of(undistorted(corrected, corrected.width / (2 * tan(half_fov))).m);
}

/* Makes a map to the rays of the view one to those of the lens. */
static TxMatrix aimed(const TxLens *lens, TxAim aim, TxMatrix to_ray) {
  TxMatrix unrectify;
  to_ray = tx_matrix_compose(rotation(0, 1, radians(aim.roll)), to_ray);
  to_ray = tx_matrix_compose(rotation(1, 2, radians(aim.pitch)), to_ray);
  to_ray = tx_matrix_compose(rotation(2, 0, radians(aim.yaw)), to_ray);
  memcpy(unrectify.m, lens->warp.camera.view_to_ray, sizeof unrectify.m);
  return tx_matrix_compose(unrectify, to_ray);
}

TxWarp tx_lens_view(const TxLens *lens, TxShape corrected, TxAim aim) {
  TxMatrix to_ray = aimed(lens, aim, tx_lens_framing(lens, corrected, aim));
  TxWarp warp = lens->warp;
  warp.width = corrected.width;
  warp.height = corrected.height;
  memcpy(warp.camera.view_to_ray, to_ray.m, sizeof to_ray.m);
  return warp;
}

TxWarp tx_lens_panorama(const TxLens *lens, TxShape corrected, TxAim aim, TxSurface surface,
                        double degrees) {
  if (!(degrees > 0))
    degrees = surface == TX_SURFACE_EQUIRECT || surface == TX_SURFACE_CYLINDER ? 360 : 180;
  double across = surface == TX_SURFACE_STEREOGRAPHIC
                      ? 2 * tan(radians(fmin(degrees, WIDEST_STEREOGRAPHIC) / 4))
                      : degrees / 180;
  double per_x = across / corrected.width, per_y = per_x * corrected.par_d / corrected.par_n;
  if (surface == TX_SURFACE_CYLINDER)
    per_y *= G_PI;
  else if (surface == TX_SURFACE_EQUIRECT) /* from pole to pole at most */
    per_y = fmin(per_y, 1.0 / corrected.height);

  TxMatrix axes = aimed(lens, aim, tx_matrix_shift(0, 0));
  const double *m = axes.m;
  TxWarp warp = lens->warp;
  warp.width = corrected.width;
  warp.height = corrected.height;
  warp.surface = surface;
  warp.camera.panorama =
      (TxPanorama){{m[0], m[3], m[6]},         {m[1], m[4], m[7]},         per_x, per_y,
                   (float)corrected.width / 2, (float)corrected.height / 2};
  return warp;
}
