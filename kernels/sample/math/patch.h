/* Positions under a perspective or a camera.
 *
 * Floats cannot hold such coordinates well enough, and doubles are slow on most GPUs. So the map
 * is evaluated exactly at 5x5 nodes of each 64x64 cell of a part, and a quartic in floats gives the
 * offsets from the cell's centre. Where probes between the nodes show that it does not fit (a
 * horizon, a pole, the edge of a lens's field), every sample of the cell is evaluated exactly. */
#pragma once

#include "kernels/sample/math/position.h"

#define TX_CELL 64
#define TX_PATCH_NODES 25
#define TX_PATCH_POINTS 32      /* nodes, then probes: one for each lane of a warp */
#define TX_PATCH_CENTRE 12      /* the node that offsets are measured from */
#define TX_PATCH_UNIT 2097152   /* offsets count 2^-21 pixels */
#define TX_PATCH_MAX_OFFSET 512 /* pixels; beyond it a float is too coarse */
#define TX_PATCH_TOLERANCE 5e-5 /* pixels */

typedef struct TxPatch {
  TxPosition centre;
  float u[TX_PATCH_NODES], v[TX_PATCH_NODES]; /* offsets, row by row */
  bool fits;
} TxPatch;

typedef struct TxQuartic {
  float c[5];
} TxQuartic;

/* A patch at one x: a polynomial in y. */
typedef struct TxPatchColumn {
  TxQuartic u, v;
} TxPatchColumn;

/* Where sample (x, y) of a part lies among the item's pixels. */
TX_INLINE TxPoint tx_sample_point(const TxPart *part, double x, double y) {
  TxPoint point = {x * (1 << part->x.sub) + 0.25 * part->x.origin,
                   y * (1 << part->y.sub) + 0.25 * part->y.origin};
  return point;
}

/* Where the matrix takes it. */
TX_INLINE bool tx_matrix_point(const TxSampleItem *item, const TxPart *part, double x, double y,
                               TxPoint *point) {
  *point = tx_sample_point(part, x, y);
  return tx_project(item->matrix, point);
}

TX_INLINE TxFixed tx_confine(TxFixed coordinate, int n) {
  return coordinate < 0 ? 0 : coordinate > n * TX_FIXED_ONE ? n * TX_FIXED_ONE : coordinate;
}

/* Applies the address modes at the edges of the cropped corrected picture, and undoes the crop. */
TX_INLINE TxPosition tx_enter_corrected(const TxSampleItem *item, const TxPart *part,
                                        TxPosition position) {
  position = tx_settle(&item->corrected, part->slack, position);
  if (tx_is_somewhere(position)) {
    position.u = tx_confine(position.u, item->corrected.width) + item->corrected_x * TX_FIXED_ONE;
    position.v = tx_confine(position.v, item->corrected.height) + item->corrected_y * TX_FIXED_ONE;
  }
  return position;
}

TX_INLINE TxPosition tx_point_position(TxPoint point) {
  /* Rounding errors must not turn a pixel's edge into the pixel before. */
  const TxFixed nudge = 4;
  TxPosition position = {tx_fixed(point.x) + nudge, tx_fixed(point.y) + nudge};
  return position;
}

/* Sample (x, y) through the matrix and the camera, if any. Unless `bounded`, the corrected picture
 * has no edges, so that a patch may have nodes beyond them. */
TX_OUTLINE TxPosition tx_exact_position(const TxSampleItem *item, const TxPart *part, double x,
                                        double y, bool bounded) {
  TxPoint point;
  if (!tx_matrix_point(item, part, x, y, &point))
    return tx_nowhere();
  if (!tx_warp_is_camera(&item->warp))
    return tx_point_position(point);

  if (bounded) {
    TxPosition corrected = tx_enter_corrected(item, part, tx_point_position(point));
    if (!tx_is_somewhere(corrected))
      return corrected;
    point.x = tx_pixels(corrected.u);
    point.y = tx_pixels(corrected.v);
  } else {
    point.x += item->corrected_x;
    point.y += item->corrected_y;
  }
  return tx_camera_project(&item->warp, &point) ? tx_point_position(point) : tx_nowhere();
}

/* Through five values, `stride` apart, at t = -2 .. 2. */
TX_INLINE TxQuartic tx_quartic_through(const float *f, ptrdiff_t stride) {
  float odd1 = f[3 * stride] - f[stride], odd2 = f[4 * stride] - f[0];
  float even1 = (f[3 * stride] - f[2 * stride]) + (f[stride] - f[2 * stride]);
  float even2 = (f[4 * stride] - f[2 * stride]) + (f[0] - f[2 * stride]);
  float c3 = fmaf(-2, odd1, odd2) * (1.0f / 12), c4 = fmaf(-4, even1, even2) * (1.0f / 24);
  TxQuartic quartic = {{f[2 * stride], fmaf(0.5f, odd1, -c3), fmaf(0.5f, even1, -c4), c3, c4}};
  return quartic;
}

TX_INLINE float tx_quartic_at(const TxQuartic *q, float t) {
  return fmaf(fmaf(fmaf(fmaf(q->c[4], t, q->c[3]), t, q->c[2]), t, q->c[1]), t, q->c[0]);
}

/* The quartics' parameter, `samples` into a cell. */
TX_INLINE float tx_patch_parameter(float samples) {
  return fmaf(samples, 4.0f / TX_CELL, -2);
}

/* Interpolates five rows of nodes at t, and fits a quartic down the results. */
TX_INLINE TxQuartic tx_patch_slice(const float *nodes, float t) {
  float a = t + 2, b = t + 1, d = t - 1, e = t - 2;
  float weight[4] = {b * t * d * e * (1.0f / 24), a * t * d * e * (-1.0f / 6),
                     a * b * t * e * (-1.0f / 6), a * b * t * d * (1.0f / 24)};
  float middle = a * b * d * e * 0.25f, values[5];
  TX_UNROLL
  for (int j = 0; j < 5; j++, nodes += 5) {
    float left = fmaf(weight[0], nodes[0], weight[1] * nodes[1]);
    float right = fmaf(weight[3], nodes[4], weight[2] * nodes[3]);
    values[j] = fmaf(middle, nodes[2], left + right);
  }
  return tx_quartic_through(values, 1);
}

TX_INLINE TxPatchColumn tx_patch_column(const TxPatch *patch, float x_in_cell) {
  float t = tx_patch_parameter(x_in_cell);
  TxPatchColumn column = {tx_patch_slice(patch->u, t), tx_patch_slice(patch->v, t)};
  return column;
}

TX_INLINE TxPosition tx_patch_position(TxPosition centre, const TxPatchColumn *column,
                                       float y_in_cell) {
  const int32_t unit = (int32_t)(TX_FIXED_ONE / TX_PATCH_UNIT);
  float t = tx_patch_parameter(y_in_cell);
  centre.u += (TxFixed)(int32_t)tx_quartic_at(&column->u, t) * unit;
  centre.v += (TxFixed)(int32_t)tx_quartic_at(&column->v, t) * unit;
  return centre;
}

/* Building a patch: every point is evaluated, made an offset from the centre and, once the nodes
 * are stored, checked. A GPU does the points side by side. */

/* In samples from the cell's corner. Probes sit where a quartic's error peaks. */
TX_INLINE int tx_patch_point_x(int point) {
  const uint64_t probes = UINT64_C(0x2806183a063a06);
  return point < TX_PATCH_NODES ? point % 5 * 16 : (int)(probes >> 8 * (point - 25) & 0xff);
}

TX_INLINE int tx_patch_point_y(int point) {
  const uint64_t probes = UINT64_C(0x1828063a3a0606);
  return point < TX_PATCH_NODES ? point / 5 * 16 : (int)(probes >> 8 * (point - 25) & 0xff);
}

TX_INLINE TxPosition tx_patch_point(const TxSampleItem *item, const TxPart *part, int cell_x,
                                    int cell_y, int point) {
  return tx_exact_position(item, part, cell_x + tx_patch_point_x(point),
                           cell_y + tx_patch_point_y(point), false);
}

/* False if the point is nowhere or too far from the centre. */
TX_INLINE bool tx_patch_offset(const TxSampleItem *item, TxPosition centre, TxPosition point,
                               float *u, float *v) {
  *u = *v = 0;
  if (!tx_is_somewhere(centre) || !tx_is_somewhere(point))
    return false;
  double du = tx_pixels(point.u) - tx_pixels(centre.u);
  double dv = tx_pixels(point.v) - tx_pixels(centre.v);
  if (item->warp.kind == TX_WARP_EQUIRECT && 2 * fabs(du) > item->picture.width)
    du -= copysign((double)item->picture.width, du); /* the short way, across the seam */
  *u = (float)(du * TX_PATCH_UNIT);
  *v = (float)(dv * TX_PATCH_UNIT);
  return fabs(du) <= TX_PATCH_MAX_OFFSET && fabs(dv) <= TX_PATCH_MAX_OFFSET;
}

TX_INLINE bool tx_is_within_corrected(const TxSampleItem *item, const TxPart *part, int x, int y) {
  TxPoint point;
  return tx_matrix_point(item, part, x, y, &point) &&
         tx_is_within(tx_fixed(point.x), item->corrected.width, part->slack) &&
         tx_is_within(tx_fixed(point.y), item->corrected.height, part->slack);
}

/* The same for corner 0 to 3 of a cell's samples. */
TX_INLINE bool tx_corner_is_within(const TxSampleItem *item, const TxPart *part, int cell_x,
                                   int cell_y, int corner) {
  int x = corner & 1 ? tx_min(cell_x + TX_CELL, part->width) - 1 : cell_x;
  int y = corner & 2 ? tx_min(cell_y + TX_CELL, part->height) - 1 : cell_y;
  return tx_is_within_corrected(item, part, x, y);
}

/* Whether a probe's offset agrees with the nodes. The first four points vouch instead for a corner
 * of the cell's samples: these must not meet the edge of a camera's corrected picture. */
TX_INLINE bool tx_patch_check(const TxSampleItem *item, const TxPart *part, int cell_x, int cell_y,
                              const TxPatch *patch, int point, float u, float v) {
  if (point >= TX_PATCH_NODES) {
    const float tolerance = (float)(TX_PATCH_TOLERANCE * TX_PATCH_UNIT);
    TxPatchColumn column = tx_patch_column(patch, (float)tx_patch_point_x(point));
    float t = tx_patch_parameter((float)tx_patch_point_y(point));
    return fabsf(tx_quartic_at(&column.u, t) - u) <= tolerance &&
           fabsf(tx_quartic_at(&column.v, t) - v) <= tolerance;
  }
  if (point >= 4 || !tx_warp_is_camera(&item->warp))
    return true;
  return tx_corner_is_within(item, part, cell_x, cell_y, point);
}

/* All of that on one thread, for the cell whose corner is sample (x, y), from its points. */
static inline bool tx_fit_patch(const TxSampleItem *item, const TxPart *part, int x, int y,
                                const TxPosition points[TX_PATCH_POINTS], TxPatch *patch) {
  float u[TX_PATCH_POINTS], v[TX_PATCH_POINTS];
  patch->centre = points[TX_PATCH_CENTRE];
  for (int i = 0; i < TX_PATCH_POINTS; i++)
    if (!tx_patch_offset(item, patch->centre, points[i], &u[i], &v[i]))
      return false;
  memcpy(patch->u, u, sizeof patch->u);
  memcpy(patch->v, v, sizeof patch->v);
  for (int i = 0; i < TX_PATCH_POINTS; i++)
    if (!tx_patch_check(item, part, x, y, patch, i, u[i], v[i]))
      return false;
  return true;
}

static inline void tx_build_patch(const TxSampleItem *item, const TxPart *part, int x, int y,
                                  TxPatch *patch) {
  patch->fits = false;
  if (item->affine)
    return;
  TxPosition points[TX_PATCH_POINTS];
  for (int i = 0; i < TX_PATCH_POINTS; i++)
    points[i] = tx_patch_point(item, part, x, y, i);
  patch->fits = tx_fit_patch(item, part, x, y, points, patch);
}
