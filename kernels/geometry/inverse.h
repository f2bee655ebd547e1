/* Runs a map of the plane backwards when only the forward direction is known. */
#pragma once

#include "kernels/geometry/matrix.h"

/* False if the point has no image. */
typedef bool (*TxPointMap)(void *data, TxPoint *point);

/* Replaces `point` by one in `domain` that `map` takes to within a thousandth of a pixel of it.
 * False, leaving it alone, if none is found. The map should be smooth, but for seams and holes. */
bool tx_find_preimage(TxPointMap map, void *data, TxBox domain, TxPoint *point);
