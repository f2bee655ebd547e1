#include "kernels/compose/plan/outline.h"

#define WHOLE_WITHIN 1e-6 /* pixels */

TxFade tx_feather_fade(double feather) {
  return (TxFade){(float)fmax(1 - feather, 0) / 2, (float)fmax(feather, 1)};
}

static double settled(double coordinate) {
  return fabs(coordinate - round(coordinate)) < WHOLE_WITHIN ? round(coordinate) : coordinate;
}

/* A hard edge takes the samples whose first pixel is inside it. Centred chroma may lie on it. */
static TxEdge plan_edge(TxPoint from, TxPoint to, TxPoint inside, double feather) {
  double length = hypot(to.x - from.x, to.y - from.y);
  double per_x = (from.y - to.y) / length, per_y = (to.x - from.x) / length;
  double sign = copysign(1, per_x * (inside.x - from.x) + per_y * (inside.y - from.y));
  double start = -sign * (per_x * from.x + per_y * from.y);
  TxFade fade = tx_feather_fade(feather), straight = fade;
  if (feather == 0 && per_x * per_y == 0 && start == round(start))
    straight = (TxFade){sign * (per_x + per_y) > 0 ? 0 : 0.5f, 0.5f};
  return (TxEdge){(float)(sign * per_x), (float)(sign * per_y), (float)start,
                  straight.lead,         1 / straight.width,    fade};
}

/* Moves the side of `box` that an upright edge faces to `depth` inside that edge. */
static void set_side(TxBox *box, const TxEdge *edge, TxPoint on_edge, double depth) {
  if (edge->per_x != 0)
    *(edge->per_x > 0 ? &box->left : &box->right) = on_edge.x + edge->per_x * depth;
  else
    *(edge->per_y > 0 ? &box->top : &box->bottom) = on_edge.y + edge->per_y * depth;
}

static bool is_hard(const TxEdge *edge) {
  return edge->gain > 1;
}

static void find_extents(TxPlannedOutline *planned, const TxPoint corners[TX_N_SIDES]) {
  const TxOutline *outline = &planned->outline;
  planned->is_upright = true;
  for (const TxEdge *edge = outline->edges; edge < outline->edges + TX_N_SIDES; edge++)
    planned->is_upright &= edge->per_x * edge->per_y == 0;
  planned->bounds = TX_NO_BOX;
  for (int side = 0; side < TX_N_SIDES; side++) {
    const TxEdge *edge = &outline->edges[side];
    TxPoint corner = corners[side];
    if (planned->is_upright) {
      double fading = is_hard(edge) ? 0 : edge->corner_fade.width - edge->corner_fade.lead;
      set_side(&planned->bounds, edge, corner, is_hard(edge) ? 0 : -edge->lead);
      set_side(&planned->core, edge, corner, fmax(fading, outline->radius));
    } else {
      tx_box_include(&planned->bounds, (TxPoint){corner.x - 2, corner.y - 2});
      tx_box_include(&planned->bounds, (TxPoint){corner.x + 2, corner.y + 2});
    }
  }
}

bool tx_plan_outline(TxPlannedOutline *planned, const TxFrameBox *box) {
  /* Side i ends at corner i. */
  TxPoint corners[TX_N_SIDES] = {
      {0, 0}, {box->width, 0}, {box->width, box->height}, {0, box->height}};
  TxPoint middle = {0, 0};
  TxMatrix to_output;
  if (!tx_matrix_invert(&box->from_output, &to_output))
    return false;
  for (TxPoint *corner = corners; corner < corners + TX_N_SIDES; corner++) {
    if (!tx_matrix_map_point(&to_output, corner))
      return false;
    *corner = (TxPoint){settled(corner->x), settled(corner->y)};
    middle = (TxPoint){middle.x + corner->x / TX_N_SIDES, middle.y + corner->y / TX_N_SIDES};
  }

  double radius = box->corner_radius;
  for (int side = 0; side < TX_N_SIDES; side++) {
    TxPoint from = corners[(side + TX_N_SIDES - 1) % TX_N_SIDES], to = corners[side];
    TxEdge *edge = &planned->outline.edges[side];
    *edge = plan_edge(from, to, middle, box->feathers[side]);
    if (!isfinite(edge->start))
      return false;
    radius = fmin(radius, hypot(to.x - from.x, to.y - from.y) / 2);
  }
  planned->outline.radius = (float)radius;
  find_extents(planned, corners);
  return true;
}

/* Whether a point is far enough inside the round outline for any side's fade. Such points form a
 * convex set. */
static bool clears_corners(const TxOutline *outline, float x, float y) {
  float square = tx_approach(outline, TX_SIDE_LEFT, x, y).square +
                 tx_approach(outline, TX_SIDE_TOP, x, y).square;
  bool clears = true;
  for (const TxEdge *edge = outline->edges; edge < outline->edges + TX_N_SIDES; edge++)
    clears &= outline->radius - sqrtf(square) + edge->corner_fade.lead >= edge->corner_fade.width;
  return clears;
}

TxCover tx_outline_cover(const TxOutline *outline, TxBox points) {
  unsigned touched = 0; /* one bit for each edge that some point is inside of */
  bool fills = true, clears = true, approaches[2] = {false, false};
  for (int corner = 0; corner < 4; corner++) {
    float x = (float)(corner % 2 ? points.right : points.left);
    float y = (float)(corner / 2 ? points.bottom : points.top);
    for (int side = 0; side < TX_N_SIDES; side++)
      touched |= (unsigned)(tx_edge_coverage(&outline->edges[side], x, y) > 0) << side;
    fills &= tx_sides_coverage(outline, x, y) == 1;
    clears &= clears_corners(outline, x, y);
    for (int side = 0; side < 2; side++)
      approaches[side] |= tx_approach(outline, side, x, y).square > 0;
  }
  if (touched != (1u << TX_N_SIDES) - 1)
    return TX_COVER_NONE;
  return fills && (clears || !approaches[0] || !approaches[1]) ? TX_COVER_ALL : TX_COVER_SOME;
}
