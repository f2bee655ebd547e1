/* The camera models of kernels/warp/warp.h, run backwards. */
#pragma once

#include "kernels/geometry/matrix.h"
#include "kernels/warp/warp.h"

/* The TxCamera.field_limit at which a pinhole or fisheye model starts to fold back on itself. */
double tx_find_field_limit(const TxWarp *warp);

/* The ray that the camera shows at an input position, as a point of the corrected picture in
 * homogeneous coordinates. Past the limit of the field, a ray just within it. */
void tx_undistort(const TxWarp *warp, TxPoint position, double ray[3]);

/* Likewise the ray just within a finite limit, `turns` of the way around it. */
void tx_field_rim(const TxWarp *warp, double turns, double ray[3]);

/* The point that lies `sides` sides along a box's outline, clockwise from its top left corner. */
TxPoint tx_box_outline(TxBox box, double sides);

/* All zero, so that nothing shows, for a matrix that has none. */
TxMatrix tx_inverse_of(const double m[9]);
