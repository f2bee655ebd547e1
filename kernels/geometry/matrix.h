/* Homographies of the plane. */
#pragma once

#include "kernels/geometry/point.h"

/* Row-major. A point is in front of the horizon where its third coordinate comes out positive. */
typedef struct TxMatrix {
  double m[9];
} TxMatrix;

typedef struct TxBox {
  double left, top, right, bottom;
} TxBox;

/* Holds no point, until it is made to include one. */
#define TX_NO_BOX ((TxBox){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline void tx_box_include(TxBox *box, TxPoint point) {
  box->left = point.x < box->left ? point.x : box->left;
  box->top = point.y < box->top ? point.y : box->top;
  box->right = point.x > box->right ? point.x : box->right;
  box->bottom = point.y > box->bottom ? point.y : box->bottom;
}

static inline bool tx_box_holds(TxBox box, TxPoint point, double slack) {
  return point.x >= box.left - slack && point.x <= box.right + slack &&
         point.y >= box.top - slack && point.y <= box.bottom + slack;
}

TxMatrix tx_matrix_affine(double xx, double xy, double x0, double yx, double yy, double y0);
TxMatrix tx_matrix_shift(double x, double y);
bool tx_matrix_is_identity(const TxMatrix *matrix);

/* `inner` first, then `outer`. */
TxMatrix tx_matrix_compose(TxMatrix outer, TxMatrix inner);

/* Keeps the front in front. False for a matrix that flattens the plane. */
bool tx_matrix_invert(const TxMatrix *matrix, TxMatrix *inverse);

/* False, leaving the point alone, if it has no finite image in front of the horizon. */
bool tx_matrix_map_point(const TxMatrix *matrix, TxPoint *point);

/* Replaces `box` by the bounding box of its image, clipped to `frame`. False if no part of the
 * image lies in the frame. */
bool tx_matrix_map_box(const TxMatrix *matrix, TxBox frame, TxBox *box);

/* Cuts `box` down to its overlap with `frame`. False if that has no area. */
bool tx_box_clip(TxBox *box, TxBox frame);

/* Whether four corners, as x, y pairs, enclose a convex area, in either sense of rotation. */
bool tx_quad_is_convex(const double quad[8]);

/* Takes (0, 0), (1, 0), (1, 1) and (0, 1) to the corners of a convex quadrilateral. */
TxMatrix tx_matrix_from_quad(const double quad[8]);
