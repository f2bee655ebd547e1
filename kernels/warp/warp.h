/* A warp as kernels read it: from the corrected picture to the picture. model.h makes them. */
#pragma once

#include <math.h>

#include "common/plane.h"
#include "kernels/geometry/angles.h"

/* Only the kernels that define TX_PANORAMA_KERNELS are given the warps of tx_warp_is_panoramic(),
 * so no other carries code for them. */
#if defined(__CUDA_ARCH__) && !defined(TX_PANORAMA_KERNELS)
#define TX_MAKES_PANORAMAS false
#else
#define TX_MAKES_PANORAMAS true
#endif

typedef enum TxWarpKind {
  TX_WARP_NONE,
  TX_WARP_PINHOLE,  /* OpenCV's model, with up to 14 coefficients */
  TX_WARP_FISHEYE,  /* equidistant, with OpenCV's four coefficients */
  TX_WARP_EQUIRECT, /* longitude and latitude */
  TX_WARP_TABLE,    /* one entry for each pixel of the corrected picture */
  /* Two ideal fisheyes back to back, of which a ray takes the one that it faces. The front one's
   * circle lies right of the centre, and the other's as far to the left. */
  TX_WARP_DUAL_FISHEYE,
} TxWarpKind;

/* What a camera's corrected picture is drawn on. The numbers are those of `output-projection`. */
typedef enum TxSurface {
  TX_SURFACE_FLAT,
  TX_SURFACE_EQUIRECT,
  TX_SURFACE_CYLINDER,
  TX_SURFACE_FISHEYE,
  TX_SURFACE_STEREOGRAPHIC,
} TxSurface;

/* From the pixels of a surface that is not flat to rays. */
typedef struct TxPanorama {
  double right[3], down[3]; /* the view's axes; forward follows from them */
  /* For each pixel from the centre: half turns, but a cylinder's height over its radius, and the
   * tangent of half the angle on a stereographic surface. */
  double per_x, per_y;
  float centre_x, centre_y;
} TxPanorama;

/* Rays have x to the right, y down and z forward. Pixel i covers [i, i + 1) on both sides. */
typedef struct TxCamera {
  union {
    double view_to_ray[9]; /* of a flat surface */
    TxPanorama panorama;
  };
  /* Pinhole: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4. Fisheye: k1 k2 k3 k4. Dual fisheye: see below. */
  double distortion[12];
  /* From the distorted point (or longitude and latitude, in radians) to the input's pixels: the
   * camera matrix, times the sensor's tilt. */
  double to_pixels[9];
  /* Rays past it show the border. Pinhole: the squared radius at z = 1. Fisheye: the angle. */
  double field_limit;
} TxCamera;

#define TX_LENS_OFFSET                                                                             \
  4 /* in `distortion`: from a dual fisheye's centre to a circle's, in radians */

/* The input position of a corrected pixel's centre, from tx_table_coordinate(). */
typedef struct TxTableEntry {
  int32_t u, v;
} TxTableEntry;

#define TX_TABLE_FRACTION_BITS 14
#define TX_TABLE_NOWHERE INT32_MIN /* in u: the pixel shows the border */

typedef struct TxWarp {
  TxWarpKind kind;
  int width, height; /* of the corrected picture */
  TxSurface surface;
  TxCamera camera;
} TxWarp;

/* Saturates at 65536 pixels. Rounds down, so that `nearest` keeps its pixel. */
TX_INLINE int32_t tx_table_coordinate(double pixels) {
  const double limit = (1 << 30) - 1;
  return (int32_t)floor(fmax(-limit, fmin(pixels * (1 << TX_TABLE_FRACTION_BITS), limit)));
}

TX_INLINE TxTableEntry tx_table_entry(double u, double v) {
  TxTableEntry entry = {TX_TABLE_NOWHERE, 0};
  if (isfinite(u) && isfinite(v)) {
    entry.u = tx_table_coordinate(u);
    entry.v = tx_table_coordinate(v);
  }
  return entry;
}

TX_INLINE bool tx_distort_pinhole(const TxCamera *camera, const double ray[3], TxPoint *point) {
  const double *k = camera->distortion;
  TxPoint flat = tx_point_over(ray[0], ray[1], ray[2]);
  double x = flat.x, y = flat.y;
  double r2 = x * x + y * y;
  double radial = 1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]));
  double divisor = 1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7]));
  if (!tx_may_skip_division(divisor))
    radial /= divisor;
  point->x = x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + r2 * (k[8] + r2 * k[9]);
  point->y = y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y + r2 * (k[10] + r2 * k[11]);
  return ray[2] > 0 && r2 <= camera->field_limit;
}

/* For a ray that is `r` and `angle` off the axis. */
TX_INLINE void tx_fisheye_point(const TxCamera *camera, const double ray[3], double r, double angle,
                                TxPoint *point) {
  const double *k = camera->distortion;
  double a2 = angle * angle;
  double radius = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
  double scale = r > 0 ? radius / r : 0;
  point->x = ray[0] * scale;
  point->y = ray[1] * scale;
}

TX_INLINE bool tx_distort_fisheye(const TxCamera *camera, const double ray[3], TxPoint *point) {
  double r = sqrt(ray[0] * ray[0] + ray[1] * ray[1]);
  double angle = atan2(r, ray[2]);
  tx_fisheye_point(camera, ray, r, angle, point);
  return angle <= camera->field_limit;
}

TX_INLINE bool tx_warp_is_camera(const TxWarp *warp) {
  return warp->kind != TX_WARP_NONE && warp->kind != TX_WARP_TABLE;
}

TX_INLINE bool tx_warp_is_panoramic(const TxWarp *warp) {
  return warp->surface != TX_SURFACE_FLAT || warp->kind == TX_WARP_DUAL_FISHEYE;
}

/* In the next two the first argument is the warp's own, so that a loop can have it as a constant.
 */

/* The camera's ray, of any length, through a point of the corrected picture. False past the far
 * pole of a fisheye surface, though the ray is set. */
TX_INLINE bool tx_camera_ray(TxSurface surface, const TxCamera *camera, TxPoint point,
                             double ray[3]) {
  if (surface == TX_SURFACE_FLAT) {
    const double *m = camera->view_to_ray;
    ray[0] = m[0] * point.x + m[1] * point.y + m[2];
    ray[1] = m[3] * point.x + m[4] * point.y + m[5];
    ray[2] = m[6] * point.x + m[7] * point.y + m[8];
    return true;
  }
  const TxPanorama *view = &camera->panorama;
  double x = (point.x - view->centre_x) * view->per_x, y = (point.y - view->centre_y) * view->per_y;
  double z = 0.5 * (1 - x * x - y * y), radius = 0;
  if (surface == TX_SURFACE_FISHEYE) {
    radius = sqrt(x * x + y * y);
    TxPoint off_axis = tx_on_unit_circle(radius);
    double scale = radius > 0 ? off_axis.y / radius : 0;
    x *= scale;
    y *= scale;
    z = off_axis.x;
  } else if (surface != TX_SURFACE_STEREOGRAPHIC) {
    TxPoint longitude = tx_on_unit_circle(x), latitude = {1, y};
    if (surface == TX_SURFACE_EQUIRECT)
      latitude = tx_on_unit_circle(y);
    x = longitude.y * latitude.x;
    y = latitude.y;
    z = longitude.x * latitude.x;
  }
  const double *r = view->right, *d = view->down;
  ray[0] = r[0] * x + d[0] * y + (r[1] * d[2] - r[2] * d[1]) * z;
  ray[1] = r[1] * x + d[1] * y + (r[2] * d[0] - r[0] * d[2]) * z;
  ray[2] = r[2] * x + d[2] * y + (r[0] * d[1] - r[1] * d[0]) * z;
  return radius <= 1;
}

/* From a ray to its distorted point, for a panoramic warp. False where the border shows. */
TX_INLINE bool tx_panorama_distort(TxWarpKind kind, const TxCamera *camera, const double ray[3],
                                   TxPoint *point) {
  if (kind == TX_WARP_PINHOLE)
    return tx_distort_pinhole(camera, ray, point);
  if (kind == TX_WARP_EQUIRECT) {
    point->x = tx_angle_of(ray[2], ray[0]);
    point->y = tx_angle_of(sqrt(ray[0] * ray[0] + ray[2] * ray[2]), ray[1]);
    return true;
  }
  bool is_dual = kind == TX_WARP_DUAL_FISHEYE;
  double r = sqrt(ray[0] * ray[0] + ray[1] * ray[1]);
  double angle = tx_angle_of(is_dual ? fabs(ray[2]) : ray[2], r);
  tx_fisheye_point(camera, ray, r, angle, point);
  if (is_dual)
    point->x = (point->x + camera->distortion[TX_LENS_OFFSET]) * (ray[2] < 0 ? -1 : 1);
  return angle <= camera->field_limit;
}

/* Takes a point of the corrected picture to the picture through a camera. False where the border
 * shows. */
TX_INLINE bool tx_camera_project(const TxWarp *warp, TxPoint *point) {
  const TxCamera *camera = &warp->camera;
  double ray[3];
  bool visible =
      tx_camera_ray(TX_MAKES_PANORAMAS ? warp->surface : TX_SURFACE_FLAT, camera, *point, ray);
  if (TX_MAKES_PANORAMAS && tx_warp_is_panoramic(warp)) {
    visible &= tx_panorama_distort(warp->kind, camera, ray, point);
  } else if (warp->kind == TX_WARP_PINHOLE) {
    visible = tx_distort_pinhole(camera, ray, point);
  } else if (warp->kind == TX_WARP_FISHEYE) {
    visible = tx_distort_fisheye(camera, ray, point);
  } else {
    point->x = atan2(ray[0], ray[2]);
    point->y = atan2(ray[1], sqrt(ray[0] * ray[0] + ray[2] * ray[2]));
  }
  return visible && tx_project(camera->to_pixels, point);
}
