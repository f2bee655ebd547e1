#include "tests/support/reference/fields.h"

#include <math.h>

static double at(const double *column, int height, int y) {
  while (y < 0)
    y += 2;
  while (y >= height)
    y -= 2;
  return column[y];
}

static double within(double value, double most) {
  return fmax(fmin(value, most), -most);
}

static double moving(const double *present, int height, int y, double curvature, double change) {
  double above = at(present, height, y - 1), below = at(present, height, y + 1);
  double outer = at(present, height, y - 3) + at(present, height, y + 3);
  double bend = (above + below - outer) / 8, step = fabs(above - below);
  return (above + below) / 2 + within(bend + curvature / 32, step / 2 + fabs(curvature) / 8) +
         within(3 * curvature / 16 - bend, fmax(3 * (step - 0.75 * change) / 16, 0));
}

static double adaptive(const double *const columns[5], int height, int depth, int y) {
  const double *present = columns[2];
  const double *before = columns[1] ? columns[1] : columns[3];
  const double *after = columns[3] ? columns[3] : columns[1];
  double above = at(present, height, y - 1), below = at(present, height, y + 1), means[3];
  for (int i = 0; i < 3; i++)
    means[i] = (at(before, height, y + 2 * i - 2) + at(after, height, y + 2 * i - 2)) / 2;
  double curvature = 2 * means[1] - means[0] - means[2];
  double change = fabs(before[y] - after[y]), motion = 4 * change;
  for (int i = 0; i < 5; i += 4) {
    const double *other = columns[i] ? columns[i] : columns[4 - i];
    if (other)
      motion += fabs(at(other, height, y - 1) - above) + fabs(at(other, height, y + 1) - below);
  }
  if (!columns[1] || !columns[3]) {
    motion *= 4;
    change = INFINITY;
  }
  double detail = fabs(curvature) + fabs(above - below) + fmax(pow(2, depth) / 64, 1);
  return (detail * detail * means[1] +
          motion * motion * moving(present, height, y, curvature, change)) /
         (detail * detail + motion * motion);
}

double tx_reference_deinterlace(const double *const columns[5], int height, int parity, int depth,
                                int y) {
  if (y % 2 == parity || height == 1)
    return columns[2][y];
  int n_near = !!columns[1] + !!columns[3], n_far = !!columns[0] + !!columns[4];
  double value = n_near == 2 || (n_near == 1 && n_far > 0)
                     ? adaptive(columns, height, depth, y)
                     : moving(columns[2], height, y, 0, INFINITY);
  return fmin(fmax(value, 0), pow(2, depth) - 1);
}
