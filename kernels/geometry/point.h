/* Points of the plane, for the host and the device. */
#pragma once

#include <math.h>

#include "common/portable.h"

typedef struct TxPoint {
  double x, y;
} TxPoint;

/* Applies a homography. False behind its horizon and where the result is not finite. */
TX_INLINE bool tx_project(const double m[9], TxPoint *point) {
  double w = m[6] * point->x + m[7] * point->y + m[8];
  double x = m[0] * point->x + m[1] * point->y + m[2];
  double y = m[3] * point->x + m[4] * point->y + m[5];
  point->x = x / w;
  point->y = y / w;
  return w > 0 && isfinite(w) && isfinite(point->x) && isfinite(point->y);
}
