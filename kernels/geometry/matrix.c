#include "kernels/geometry/matrix.h"

#include <math.h>

typedef struct Vector {
  double x, y, w;
} Vector;

/* A quadrilateral gains at most one corner from each of the five cuts. */
typedef struct Polygon {
  int n_corners;
  Vector corners[9];
} Polygon;

TxMatrix tx_matrix_affine(double xx, double xy, double x0, double yx, double yy, double y0) {
  return (TxMatrix){{xx, xy, x0, yx, yy, y0, 0, 0, 1}};
}

TxMatrix tx_matrix_shift(double x, double y) {
  return tx_matrix_affine(1, 0, x, 0, 1, y);
}

bool tx_matrix_is_identity(const TxMatrix *matrix) {
  for (int i = 0; i < 9; i++)
    if (matrix->m[i] != (i % 4 == 0))
      return false;
  return true;
}

TxMatrix tx_matrix_compose(TxMatrix outer, TxMatrix inner) {
  TxMatrix product = {0};
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++)
      for (int k = 0; k < 3; k++)
        product.m[3 * row + column] += outer.m[3 * row + k] * inner.m[3 * k + column];
  return product;
}

static double cofactor(const double m[9], int row, int column) {
  int r1 = (row + 1) % 3 * 3, r2 = (row + 2) % 3 * 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
  return m[r1 + c1] * m[r2 + c2] - m[r1 + c2] * m[r2 + c1];
}

bool tx_matrix_invert(const TxMatrix *matrix, TxMatrix *inverse) {
  const double *m = matrix->m;
  /* Along the last row, so that an affine map's inverse ends in exactly 1. */
  double determinant =
      m[6] * cofactor(m, 2, 0) + m[7] * cofactor(m, 2, 1) + m[8] * cofactor(m, 2, 2);
  TxMatrix result;
  for (int i = 0; i < 9; i++) {
    result.m[i] = cofactor(m, i % 3, i / 3) / determinant;
    if (!isfinite(result.m[i]))
      return false;
  }
  *inverse = result;
  return true;
}

static Vector apply(const TxMatrix *matrix, double x, double y) {
  const double *m = matrix->m;
  return (Vector){m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5],
                  m[6] * x + m[7] * y + m[8]};
}

bool tx_matrix_map_point(const TxMatrix *matrix, TxPoint *point) {
  TxPoint image = *point;
  if (!tx_project(matrix->m, &image))
    return false;
  *point = image;
  return true;
}

static double dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.w * b.w;
}

/* The part of a convex polygon where dot(side, corner) > margin. */
static Polygon cut(const Polygon *polygon, Vector side, double margin) {
  Polygon rest = {0};
  int room = sizeof rest.corners / sizeof *rest.corners;
  for (int i = 0; i < polygon->n_corners; i++) {
    Vector a = polygon->corners[i], b = polygon->corners[(i + 1) % polygon->n_corners];
    double depth_a = dot(side, a) - margin, depth_b = dot(side, b) - margin;
    double t = depth_a / (depth_a - depth_b);
    if (depth_a > 0 && rest.n_corners < room)
      rest.corners[rest.n_corners++] = a;
    if ((depth_a > 0) != (depth_b > 0) && rest.n_corners < room)
      rest.corners[rest.n_corners++] =
          (Vector){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.w + t * (b.w - a.w)};
  }
  return rest;
}

static bool overlaps(Polygon polygon, TxBox frame) {
  Vector sides[4] = {
      {1, 0, -frame.left}, {0, 1, -frame.top}, {-1, 0, frame.right}, {0, -1, frame.bottom}};
  for (int i = 0; i < 4; i++)
    polygon = cut(&polygon, sides[i], 0);
  return polygon.n_corners > 0;
}

bool tx_matrix_map_box(const TxMatrix *matrix, TxBox frame, TxBox *box) {
  Polygon image = {4,
                   {apply(matrix, box->left, box->top), apply(matrix, box->right, box->top),
                    apply(matrix, box->right, box->bottom), apply(matrix, box->left, box->bottom)}};
  double largest_w = 0;
  for (int i = 0; i < 4; i++)
    largest_w = fmax(largest_w, image.corners[i].w);
  image = cut(&image, (Vector){0, 0, 1}, largest_w * 1e-9);

  *box = TX_NO_BOX;
  for (const Vector *corner = image.corners; corner < image.corners + image.n_corners; corner++)
    tx_box_include(box, (TxPoint){corner->x / corner->w, corner->y / corner->w});
  return overlaps(image, frame) && tx_box_clip(box, frame);
}

bool tx_box_clip(TxBox *box, TxBox frame) {
  *box = (TxBox){fmax(box->left, frame.left), fmax(box->top, frame.top),
                 fmin(box->right, frame.right), fmin(box->bottom, frame.bottom)};
  return box->left < box->right && box->top < box->bottom;
}

/* Twice the signed area of the triangle that a corner makes with its two neighbours. */
static double corner_area(const double quad[8], int corner) {
  const double *at = quad + 2 * corner;
  const double *next = quad + (2 * corner + 2) % 8, *previous = quad + (2 * corner + 6) % 8;
  return (next[0] - at[0]) * (previous[1] - at[1]) - (next[1] - at[1]) * (previous[0] - at[0]);
}

bool tx_quad_is_convex(const double quad[8]) {
  double area = corner_area(quad, 0) + corner_area(quad, 2);
  double diagonals =
      hypot(quad[4] - quad[0], quad[5] - quad[1]) * hypot(quad[6] - quad[2], quad[7] - quad[3]);
  for (int corner = 0; corner < 4; corner++)
    if (!(corner_area(quad, corner) * copysign(1, area) > 1e-9 * diagonals))
      return false;
  return true;
}

/* A corner's third coordinate is proportional to the area at the opposite corner. */
TxMatrix tx_matrix_from_quad(const double quad[8]) {
  double w1 = corner_area(quad, 3) / corner_area(quad, 2);
  double w3 = corner_area(quad, 1) / corner_area(quad, 2);
  return (TxMatrix){{w1 * quad[2] - quad[0], w3 * quad[6] - quad[0], quad[0],
                     w1 * quad[3] - quad[1], w3 * quad[7] - quad[1], quad[1], w1 - 1, w3 - 1, 1}};
}
