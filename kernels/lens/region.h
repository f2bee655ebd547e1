/* Where a box of the input shows in a camera's view. */
#pragma once

#include "kernels/geometry/matrix.h"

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

/* Replaces `box` by the bounding box of the part of the view that shows it. False if none does. */
bool tx_camera_unwarp_box(const TxWarp *warp, TxBox *box);
