/* A panorama bends too much for a patch in many of its cells. Most of those are still smooth enough
 * for a mesh: closer nodes and a higher degree, within a patch's tolerance. */
#pragma once

#include "common/cache.h"
#include "kernels/sample/cpu/warp/panorama-row.h"

/* On each axis, a sample is interpolated from the TX_MESH_TAPS nodes around it. */
#define TX_MESH_STEP 8
#define TX_MESH_TAPS 8
#define TX_MESH_NODES (TX_CELL / TX_MESH_STEP + TX_MESH_TAPS)
#define TX_MESH_FIRST_NODE (1 - TX_MESH_TAPS / 2)

/* One coordinate's offsets from the centre, in a patch's units: in each row of nodes, at each
 * column of samples. */
typedef struct TxMeshRows {
  _Alignas(TX_CACHE_LINE) float at[TX_MESH_NODES][TX_CELL];
} TxMeshRows;

typedef struct TxMesh {
  TxMeshRows u, v;
  TxPosition centre;
  bool fits;
} TxMesh;

/* Lagrange's weight of node k, j samples past node 0. */
#define TX_FACTOR(k, j, m) ((k) == (m) ? 1 : ((j) / 8.0 - (m)) / ((k) - (m) + ((k) == (m))))
#define TX_WEIGHT(k, j)                                                                            \
  (float)(TX_FACTOR(k, j, -3) * TX_FACTOR(k, j, -2) * TX_FACTOR(k, j, -1) * TX_FACTOR(k, j, 0) *   \
          TX_FACTOR(k, j, 1) * TX_FACTOR(k, j, 2) * TX_FACTOR(k, j, 3) * TX_FACTOR(k, j, 4))
#define TX_WEIGHTS(k)                                                                              \
  {                                                                                                \
    TX_WEIGHT(k, 0), TX_WEIGHT(k, 1), TX_WEIGHT(k, 2), TX_WEIGHT(k, 3), TX_WEIGHT(k, 4),           \
        TX_WEIGHT(k, 5), TX_WEIGHT(k, 6), TX_WEIGHT(k, 7)                                          \
  }

/* Between nodes that lie `stride` apart. The heaviest come last, so that few sums are large. */
TX_INLINE float tx_mesh_between(const float *nodes, ptrdiff_t stride, int j) {
  static const float weights[TX_MESH_TAPS][TX_MESH_STEP] = {
      TX_WEIGHTS(-3), TX_WEIGHTS(-2), TX_WEIGHTS(-1), TX_WEIGHTS(0),
      TX_WEIGHTS(1),  TX_WEIGHTS(2),  TX_WEIGHTS(3),  TX_WEIGHTS(4)};
  float sum = 0;
  TX_UNROLL_FULLY
  for (int k = 0; k < TX_MESH_TAPS; k++) {
    int tap = k % 2 ? TX_MESH_TAPS - 1 - k / 2 : k / 2;
    sum = fmaf(weights[tap][j], nodes[tap * stride], sum);
  }
  return sum;
}

/* The error is about a thousandth of the nodes' eighth difference, on each axis. */
TX_INLINE bool tx_mesh_is_smooth(const float *f, ptrdiff_t s) {
  float difference = f[0] + f[8 * s] - 8 * (f[s] + f[7 * s]) + 28 * (f[2 * s] + f[6 * s]) -
                     56 * (f[3 * s] + f[5 * s]) + 70 * f[4 * s];
  return fabsf(difference) <= (float)(500 * TX_PATCH_TOLERANCE * TX_PATCH_UNIT);
}

/* `period` is that of a coordinate that wraps around, and otherwise infinite. */
TX_INLINE bool tx_mesh_fit_rows(const double *restrict coordinates, double centre, double period,
                                TxMeshRows *restrict rows) {
  float nodes[TX_MESH_NODES * TX_MESH_NODES];
  int fits = 1;
  for (int i = 0; i < TX_MESH_NODES * TX_MESH_NODES; i++) {
    double offset = coordinates[i] - centre;
    offset -= 2 * fabs(offset) > period ? copysign(period, offset) : 0;
    nodes[i] = (float)(offset * TX_PATCH_UNIT);
    fits &= fabsf(nodes[i]) <= (float)TX_PATCH_MAX_OFFSET * TX_PATCH_UNIT;
  }
  for (ptrdiff_t row = 0; row < TX_MESH_NODES; row++)
    for (int i = 0; i < TX_CELL / TX_MESH_STEP; i++)
      fits &= tx_mesh_is_smooth(nodes + row * TX_MESH_NODES + i, 1);
  for (int i = 0; i < TX_CELL / TX_MESH_STEP * TX_MESH_NODES; i++)
    fits &= tx_mesh_is_smooth(nodes + i, TX_MESH_NODES);
  for (ptrdiff_t row = 0; fits && row < TX_MESH_NODES; row++)
    for (ptrdiff_t i = 0; i < TX_CELL / TX_MESH_STEP; i++)
      for (int j = 0; j < TX_MESH_STEP; j++)
        rows->at[row][i * TX_MESH_STEP + j] =
            tx_mesh_between(nodes + row * TX_MESH_NODES + i, 1, j);
  return fits;
}

/* For the cell whose corner is sample (x, y). */
TX_LARGE bool tx_fit_mesh(const TxSampleItem *item, const TxPart *part, int x, int y,
                          TxMesh *mesh) {
  enum {
    N = TX_MESH_NODES * TX_MESH_NODES,
    CENTRE = (TX_MESH_NODES / 2 - 1) * (TX_MESH_NODES + 1)
  };
  for (int corner = 0; corner < 4; corner++)
    if (!tx_corner_is_within(item, part, x, y, corner))
      return false;
  double us[N], vs[N];
  for (int first = 0; first < N; first += TX_CELL) {
    TxPanoramaRow row;
    for (int i = 0; i < TX_CELL; i++) {
      int across = TX_MESH_FIRST_NODE + i % TX_MESH_NODES;
      int down = TX_MESH_FIRST_NODE + (first + i) / TX_MESH_NODES;
      row.x[i] = x + across * TX_MESH_STEP;
      row.y[i] = y + down * TX_MESH_STEP;
    }
    tx_panorama_nodes(item, part, &row, TX_CELL);
    memcpy(us + first, row.x, sizeof row.x);
    memcpy(vs + first, row.y, sizeof row.y);
  }
  double period = item->warp.kind == TX_WARP_EQUIRECT ? item->picture.width : INFINITY;
  if (!tx_mesh_fit_rows(us, us[CENTRE], period, &mesh->u) ||
      !tx_mesh_fit_rows(vs, vs[CENTRE], INFINITY, &mesh->v))
    return false;
  mesh->centre = tx_point_position((TxPoint){us[CENTRE], vs[CENTRE]});
  return true;
}

/* The offset of a cell's sample. */
TX_INLINE float tx_mesh_at(const TxMeshRows *rows, int x, unsigned y) {
  return tx_mesh_between(&rows->at[0][0] + y / TX_MESH_STEP * TX_CELL + x, TX_CELL,
                         y % TX_MESH_STEP);
}
