/* How much of a point of the output a layer covers. Points are in the output's pixels. */
#pragma once

#include "kernels/sample/math/stages.h"

typedef enum TxBoxSide {
  TX_SIDE_LEFT,
  TX_SIDE_TOP,
  TX_SIDE_RIGHT,
  TX_SIDE_BOTTOM,
  TX_N_SIDES
} TxBoxSide;

/* At a distance d inside an edge, the coverage is (d + lead) / width, from 0 to 1. */
typedef struct TxFade {
  float lead, width;
} TxFade;

typedef struct TxEdge {
  float per_x, per_y, start; /* give the distance inside it */
  float lead, gain;          /* of its fade, with the reciprocal of the width */
  TxFade corner_fade;        /* for where it bends, which is never hard */
} TxEdge;

/* A convex quadrilateral, with corners that may be round. */
typedef struct TxOutline {
  TxEdge edges[TX_N_SIDES];
  float radius;
} TxOutline;

/* A smooth function, by its values at the nodes of a grid. Without `values` it is 1. */
typedef struct TxMask {
  const float *values; /* row by row */
  int x, y, step;      /* the first node, and the pixels to the next: a power of two */
  int columns, rows;
} TxMask;

TX_INLINE float tx_edge_distance(const TxEdge *edge, float x, float y) {
  return edge->per_x * x + (edge->per_y * y + edge->start);
}

TX_INLINE float tx_edge_coverage(const TxEdge *edge, float x, float y) {
  return (tx_edge_distance(edge, x, y) + edge->lead) * edge->gain;
}

/* As if the corners were sharp. */
TX_INLINE float tx_sides_coverage(const TxOutline *outline, float x, float y) {
  const TxEdge *edges = outline->edges;
  return tx_saturate(
      tx_lesser(tx_lesser(tx_edge_coverage(&edges[0], x, y), tx_edge_coverage(&edges[1], x, y)),
                tx_lesser(tx_edge_coverage(&edges[2], x, y), tx_edge_coverage(&edges[3], x, y))));
}

/* How far a point is within `radius` of the nearer of two opposite sides, and that side's fade. */
typedef struct TxApproach {
  float square, lead, width;
} TxApproach;

TX_INLINE TxApproach tx_approach(const TxOutline *outline, int side, float x, float y) {
  TxEdge near = outline->edges[side], far = outline->edges[side + 2];
  float to_near = tx_edge_distance(&near, x, y), to_far = tx_edge_distance(&far, x, y);
  float depth = tx_greater(outline->radius - tx_lesser(to_near, to_far), 0);
  TxApproach approach = {depth * depth,
                         to_near < to_far ? near.corner_fade.lead : far.corner_fade.lead,
                         to_near < to_far ? near.corner_fade.width : far.corner_fade.width};
  return approach;
}

/* Around a corner, one side's fade turns into the other's. Elsewhere this is 1. */
TX_INLINE float tx_corner_coverage(const TxOutline *outline, float x, float y) {
  TxApproach a = tx_approach(outline, TX_SIDE_LEFT, x, y);
  TxApproach b = tx_approach(outline, TX_SIDE_TOP, x, y);
  float square = a.square + b.square, distance = outline->radius - sqrtf(square);
  float coverage = (distance * square + a.lead * a.square + b.lead * b.square) /
                   (a.width * a.square + b.width * b.square);
  return tx_lesser(a.square, b.square) > 0 ? tx_saturate(coverage) : 1;
}

TX_INLINE float tx_outline_coverage(const TxOutline *outline, float x, float y) {
  float coverage = tx_sides_coverage(outline, x, y);
  return outline->radius > 0 ? tx_lesser(coverage, tx_corner_coverage(outline, x, y)) : coverage;
}

TX_INLINE float tx_between(float from, float to, float share) {
  return from + (to - from) * share;
}

/* A coordinate among the nodes of one axis. */
TX_INLINE float tx_mask_place(float coordinate, int first, int step) {
  return (coordinate - (float)first) * (1 / (float)step);
}

/* The mask at a column of nodes, and at a place between two of their rows. */
TX_INLINE float tx_mask_column(const TxMask *mask, int column, float place) {
  int row = (int)place;
  const float *above = mask->values + (ptrdiff_t)row * mask->columns + column;
  return tx_between(above[0], above[mask->columns], place - (float)row);
}

/* From 0 to 1, for a point short of the last nodes. */
TX_INLINE float tx_mask_at(const TxMask *mask, float x, float y) {
  if (!mask->values)
    return 1;
  float across = tx_mask_place(x, mask->x, mask->step);
  float down = tx_mask_place(y, mask->y, mask->step);
  int column = (int)across;
  return tx_saturate(tx_between(tx_mask_column(mask, column, down),
                                tx_mask_column(mask, column + 1, down), across - (float)column));
}
