/* Trigonometry by series, to 1e-10. Unlike a library's it has no branches, so that a CPU's vectors
 * can run it. */
#pragma once

#include "kernels/geometry/point.h"

/* The cosine and the sine, as x and y. */
TX_INLINE TxPoint tx_on_unit_circle(double half_turns) {
  double quarters = floor(2 * half_turns + 0.5), quadrant = quarters - 4 * floor(quarters / 4);
  double angle = (half_turns - quarters / 2) * M_PI, square = -angle * angle;
  double s = 1 / 39916800.0, c = 1 / 479001600.0, factorial = 39916800; /* 11! and 12! */
  TX_UNROLL
  for (int n = 11; n > 1; n -= 2) {
    c = fma(c, square, n / factorial);
    factorial /= n * (n - 1);
    s = fma(s, square, 1 / factorial);
  }
  c = fma(c, square, 1.0);
  s *= angle;
  double sign = quadrant < 2 ? 1 : -1, odd = quadrant + (sign - 1);
  TxPoint point = {sign * (odd > 0 ? -s : c), sign * (odd > 0 ? c : s)};
  return point;
}

/* atan2(y, x). */
TX_INLINE double tx_angle_of(double x, double y) {
  double across = fabs(x), up = fabs(y);
  double least = across < up ? across : up, most = across < up ? up : across;
  double turn = least > (M_SQRT2 - 1) * most ? 1 : 0; /* by an eighth of a circle */
  double t = (least - turn * most) / (most > 0 ? most + turn * least : 1);
  /* Two short chains of steps, which run side by side. */
  double square = t * t, added = 1.0 / 21, taken = 1.0 / 23;
  TX_UNROLL
  for (int n = 17; n > 0; n -= 4) {
    added = fma(added, square * square, 1.0 / n);
    taken = fma(taken, square * square, 1.0 / (n + 2));
  }
  double angle = turn * M_PI_4 + t * fma(-square, taken, added);
  angle = across < up ? M_PI_2 - angle : angle;
  return copysign(x < 0 ? M_PI - angle : angle, y);
}
