#include "kernels/color/curve.h"

#include <float.h>
#include <math.h>

/* Newton's interpolation at Chebyshev's extremes, multiplied out. */
static TxVector fit_segment(double start, double length, TxCurveFunc function, const void *data) {
  const double nodes[4] = {0, length / 4, 3 * length / 4, length};
  double c[4];
  for (int i = 0; i < 4; i++)
    c[i] = function(start + nodes[i], data);
  for (int order = 1; order < 4; order++)
    for (int i = 3; i >= order; i--)
      c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - order]);
  for (int node = 2; node > 0; node--)
    for (int i = node; i < 3; i++)
      c[i] -= nodes[node] * c[i + 1];
  return (TxVector){{(float)c[0], (float)c[1], (float)c[2], (float)c[3]}};
}

TxCurve tx_fit_curve(GArray *segments, TxCurveGrid grid, TxCurveFunc function, const void *data) {
  TxCurve curve = {.offset = ldexpf(1, grid.finest),
                   .shift = FLT_MANT_DIG - g_bit_storage((gulong)grid.per_octave)};
  uint32_t first = tx_bits_from_float(curve.offset) >> curve.shift;
  uint32_t last = tx_bits_from_float((float)grid.limit + curve.offset) >> curve.shift;
  curve.mask = UINT32_MAX << curve.shift;
  curve.origin = segments->len - first;
  for (uint32_t key = first; key <= last; key++) {
    double start = tx_float_from_bits(key << curve.shift),
           end = tx_float_from_bits((key + 1) << curve.shift);
    double used = CLAMP(grid.limit + curve.offset - start, (end - start) / 8, end - start);
    TxVector segment = fit_segment(start - curve.offset, used, function, data);
    g_array_append_val(segments, segment);
  }
  return curve;
}
