/* tx_exact_position() for a row of a cell under a panoramic warp, in loops that a CPU's compiler
 * can vectorize. So wide a view bends too much for a patch in many of its cells. */
#pragma once

#include "kernels/sample/math/patch.h"

/* Points, and then rays. A NaN in x stands for none. */
typedef struct TxPanoramaRow {
  double x[TX_CELL], y[TX_CELL], z[TX_CELL];
} TxPanoramaRow;

TX_INLINE void tx_row_to_rays(TxSurface surface, const TxCamera *restrict camera,
                              TxPanoramaRow *restrict row, int n) {
  for (int i = 0; i < n; i++) {
    double ray[3];
    bool exists = tx_camera_ray(surface, camera, (TxPoint){row->x[i], row->y[i]}, ray);
    row->x[i] = exists ? ray[0] : NAN;
    row->y[i] = ray[1];
    row->z[i] = ray[2];
  }
}

TX_INLINE void tx_row_to_points(TxWarpKind kind, const TxCamera *restrict camera,
                                TxPanoramaRow *restrict row, int n) {
  for (int i = 0; i < n; i++) {
    TxPoint point;
    bool visible =
        tx_panorama_distort(kind, camera, (double[3]){row->x[i], row->y[i], row->z[i]}, &point);
    row->x[i] = visible & !isnan(row->x[i]) ? point.x : NAN;
    row->y[i] = point.y;
  }
}

/* tx_project(), whose divisions change nothing under an affine matrix that ends in 1. */
TX_INLINE void tx_row_project(const double *restrict m, TxPanoramaRow *restrict row, int n) {
  bool divides = m[6] != 0 || m[7] != 0 || m[8] != 1;
  for (int i = 0; i < n && divides; i++) {
    TxPoint point = {row->x[i], row->y[i]};
    row->x[i] = tx_project(m, &point) ? point.x : NAN;
    row->y[i] = point.y;
  }
  for (int i = 0; i < n && !divides; i++) {
    double x = m[0] * row->x[i] + m[1] * row->y[i] + m[2];
    double y = m[3] * row->x[i] + m[4] * row->y[i] + m[5];
    row->x[i] = (fabs(x) < INFINITY) & (fabs(y) < INFINITY) ? x : NAN;
    row->y[i] = y;
  }
}

TX_INLINE TxPosition tx_row_position(const TxPanoramaRow *row, int i) {
  return isnan(row->x[i]) ? tx_nowhere() : tx_point_position((TxPoint){row->x[i], row->y[i]});
}

/* For the n samples from (x, y) on. */
TX_LARGE void tx_panorama_positions(const TxSampleItem *item, const TxPart *part, int x, int y,
                                    int n, TxPosition *positions) {
  const TxCamera *camera = &item->warp.camera;
  TxPanoramaRow row;
  for (int i = 0; i < n; i++) {
    TxPoint point = tx_sample_point(part, x + i, y);
    row.x[i] = point.x;
    row.y[i] = point.y;
  }
  tx_row_project(item->matrix, &row, n);
  for (int i = 0; i < n; i++) {
    TxPosition corrected = tx_enter_corrected(item, part, tx_row_position(&row, i));
    row.x[i] = tx_is_somewhere(corrected) ? tx_pixels(corrected.u) : NAN;
    row.y[i] = tx_pixels(corrected.v);
  }
  if (item->warp.surface == TX_SURFACE_EQUIRECT)
    tx_row_to_rays(TX_SURFACE_EQUIRECT, camera, &row, n);
  else if (item->warp.surface == TX_SURFACE_CYLINDER)
    tx_row_to_rays(TX_SURFACE_CYLINDER, camera, &row, n);
  else if (item->warp.surface == TX_SURFACE_FISHEYE)
    tx_row_to_rays(TX_SURFACE_FISHEYE, camera, &row, n);
  else if (item->warp.surface == TX_SURFACE_STEREOGRAPHIC)
    tx_row_to_rays(TX_SURFACE_STEREOGRAPHIC, camera, &row, n);
  else
    tx_row_to_rays(TX_SURFACE_FLAT, camera, &row, n);
  if (item->warp.kind == TX_WARP_EQUIRECT)
    tx_row_to_points(TX_WARP_EQUIRECT, camera, &row, n);
  else if (item->warp.kind == TX_WARP_FISHEYE)
    tx_row_to_points(TX_WARP_FISHEYE, camera, &row, n);
  else
    tx_row_to_points(item->warp.kind, camera, &row, n);
  tx_row_project(camera->to_pixels, &row, n);
  for (int i = 0; i < n; i++)
    positions[i] = tx_row_position(&row, i);
}
