/* tx_exact_position() for many samples under a panoramic warp, in loops that a CPU's compiler can
 * vectorize. */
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

/* From the corrected picture to the picture. */
TX_LARGE void tx_row_through_camera(const TxWarp *warp, TxPanoramaRow *row, int n) {
  const TxCamera *camera = &warp->camera;
  if (warp->surface == TX_SURFACE_EQUIRECT)
    tx_row_to_rays(TX_SURFACE_EQUIRECT, camera, row, n);
  else if (warp->surface == TX_SURFACE_CYLINDER)
    tx_row_to_rays(TX_SURFACE_CYLINDER, camera, row, n);
  else if (warp->surface == TX_SURFACE_FISHEYE)
    tx_row_to_rays(TX_SURFACE_FISHEYE, camera, row, n);
  else if (warp->surface == TX_SURFACE_STEREOGRAPHIC)
    tx_row_to_rays(TX_SURFACE_STEREOGRAPHIC, camera, row, n);
  else
    tx_row_to_rays(TX_SURFACE_FLAT, camera, row, n);
  if (warp->kind == TX_WARP_EQUIRECT)
    tx_row_to_points(TX_WARP_EQUIRECT, camera, row, n);
  else if (warp->kind == TX_WARP_FISHEYE)
    tx_row_to_points(TX_WARP_FISHEYE, camera, row, n);
  else
    tx_row_to_points(warp->kind, camera, row, n);
  tx_row_project(camera->to_pixels, row, n);
}

/* From n samples of a part to where the matrix takes them. */
TX_INLINE void tx_row_begin(const TxSampleItem *item, const TxPart *restrict part,
                            TxPanoramaRow *restrict row, int n) {
  for (int i = 0; i < n; i++) {
    TxPoint point = tx_sample_point(part, row->x[i], row->y[i]);
    row->x[i] = point.x;
    row->y[i] = point.y;
  }
  tx_row_project(item->matrix, row, n);
}

/* From n samples of a part to the picture, as if the corrected picture had no edges. */
TX_LARGE void tx_panorama_nodes(const TxSampleItem *item, const TxPart *part, TxPanoramaRow *row,
                                int n) {
  tx_row_begin(item, part, row, n);
  for (int i = 0; i < n; i++) {
    row->x[i] += item->corrected_x;
    row->y[i] += item->corrected_y;
  }
  tx_row_through_camera(&item->warp, row, n);
}

/* tx_build_patch() */
TX_LARGE void tx_panorama_patch(const TxSampleItem *item, const TxPart *part, int x, int y,
                                TxPatch *patch) {
  TxPanoramaRow row;
  TxPosition points[TX_PATCH_POINTS];
  TX_UNROLL_FULLY
  for (int i = 0; i < TX_PATCH_POINTS; i++) {
    row.x[i] = x + tx_patch_point_x(i);
    row.y[i] = y + tx_patch_point_y(i);
  }
  tx_panorama_nodes(item, part, &row, TX_PATCH_POINTS);
  for (int i = 0; i < TX_PATCH_POINTS; i++)
    points[i] = tx_row_position(&row, i);
  patch->fits = tx_fit_patch(item, part, x, y, points, patch);
}

/* For the n samples from (x, y) on. */
TX_LARGE void tx_panorama_positions(const TxSampleItem *item, const TxPart *part, int x, int y,
                                    int n, TxPosition *positions) {
  TxPanoramaRow row;
  for (int i = 0; i < n; i++) {
    row.x[i] = x + i;
    row.y[i] = y;
  }
  if (tx_is_within_corrected(item, part, x, y) &&
      tx_is_within_corrected(item, part, x + n - 1, y)) {
    tx_panorama_nodes(item, part, &row, n);
  } else {
    tx_row_begin(item, part, &row, n);
    for (int i = 0; i < n; i++) {
      TxPosition corrected = tx_enter_corrected(item, part, tx_row_position(&row, i));
      row.x[i] = tx_is_somewhere(corrected) ? tx_pixels(corrected.u) : NAN;
      row.y[i] = tx_pixels(corrected.v);
    }
    tx_row_through_camera(&item->warp, &row, n);
  }
  for (int i = 0; i < n; i++)
    positions[i] = tx_row_position(&row, i);
}
