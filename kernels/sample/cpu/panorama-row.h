/* tx_exact_position() for a row of a cell under a panoramic warp, in loops that a CPU's compiler
 * can vectorize. So wide a view bends too much for a patch in many of its cells. Most of their rows
 * are still smooth enough to be interpolated from closer nodes, within a patch's tolerance. */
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

/* Where the matrix takes n samples of a row, `step` apart from (x, y) on. */
TX_INLINE void tx_row_begin(const TxSampleItem *item, const TxPart *part, int x, int y, int step,
                            TxPanoramaRow *row, int n) {
  for (int i = 0; i < n; i++) {
    TxPoint point = tx_sample_point(part, x + i * step, y);
    row->x[i] = point.x;
    row->y[i] = point.y;
  }
  tx_row_project(item->matrix, row, n);
}

/* A sample is interpolated from the TX_ROW_TAPS nodes around it. */
#define TX_ROW_STEP 8
#define TX_ROW_TAPS 8
#define TX_ROW_NODES (TX_CELL / TX_ROW_STEP + TX_ROW_TAPS)
#define TX_ROW_FIRST_NODE (1 - TX_ROW_TAPS / 2)

/* Lagrange's weight of node k, j samples past node 0. */
#define TX_FACTOR(k, j, m) ((k) == (m) ? 1 : ((j) / 8.0 - (m)) / ((k) - (m) + ((k) == (m))))
#define TX_WEIGHT(k, j)                                                                            \
  (TX_FACTOR(k, j, -3) * TX_FACTOR(k, j, -2) * TX_FACTOR(k, j, -1) * TX_FACTOR(k, j, 0) *          \
   TX_FACTOR(k, j, 1) * TX_FACTOR(k, j, 2) * TX_FACTOR(k, j, 3) * TX_FACTOR(k, j, 4))
#define TX_WEIGHTS(k)                                                                              \
  {                                                                                                \
    TX_WEIGHT(k, 0), TX_WEIGHT(k, 1), TX_WEIGHT(k, 2), TX_WEIGHT(k, 3), TX_WEIGHT(k, 4),           \
        TX_WEIGHT(k, 5), TX_WEIGHT(k, 6), TX_WEIGHT(k, 7)                                          \
  }

/* False if that may be off. The error is about a thousandth of the nodes' eighth difference. */
TX_INLINE bool tx_row_interpolate(const double *restrict nodes, double *restrict values) {
  static const double weights[TX_ROW_TAPS][TX_ROW_STEP] = {
      TX_WEIGHTS(-3), TX_WEIGHTS(-2), TX_WEIGHTS(-1), TX_WEIGHTS(0),
      TX_WEIGHTS(1),  TX_WEIGHTS(2),  TX_WEIGHTS(3),  TX_WEIGHTS(4)};
  for (const double *f = nodes; f < nodes + TX_CELL / TX_ROW_STEP; f++, values += TX_ROW_STEP) {
    double difference =
        f[0] + f[8] - 8 * (f[1] + f[7]) + 28 * (f[2] + f[6]) - 56 * (f[3] + f[5]) + 70 * f[4];
    if (!(fabs(difference) <= 500 * TX_PATCH_TOLERANCE))
      return false;
    for (int j = 0; j < TX_ROW_STEP; j++) {
      double sum = 0;
      for (int k = 0; k < TX_ROW_TAPS; k++)
        sum += weights[k][j] * f[k];
      values[j] = sum;
    }
  }
  return true;
}

TX_INLINE bool tx_row_from_nodes(const TxSampleItem *item, const TxPart *part, int x, int y, int n,
                                 TxPanoramaRow *row) {
  if (!tx_is_within_corrected(item, part, x, y) ||
      !tx_is_within_corrected(item, part, x + n - 1, y))
    return false;
  TxPanoramaRow nodes;
  tx_row_begin(item, part, x + TX_ROW_FIRST_NODE * TX_ROW_STEP, y, TX_ROW_STEP, &nodes,
               TX_ROW_NODES);
  for (int i = 0; i < TX_ROW_NODES; i++) {
    nodes.x[i] += item->corrected_x;
    nodes.y[i] += item->corrected_y;
  }
  tx_row_through_camera(&item->warp, &nodes, TX_ROW_NODES);
  return tx_row_interpolate(nodes.x, row->x) && tx_row_interpolate(nodes.y, row->y);
}

/* For the n samples from (x, y) on. */
TX_LARGE void tx_panorama_positions(const TxSampleItem *item, const TxPart *part, int x, int y,
                                    int n, TxPosition *positions) {
  TxPanoramaRow row;
  if (!tx_row_from_nodes(item, part, x, y, n, &row)) {
    tx_row_begin(item, part, x, y, 1, &row, n);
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
