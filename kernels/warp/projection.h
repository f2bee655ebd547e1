/* The warps of ideal projections, which need no file. They read every control but `balance`,
 * and their corrected picture may have any shape. */
#pragma once

#include "kernels/warp/model.h"

/* What a picture is. The numbers are those of the property `projection`. */
typedef enum TxProjection {
  TX_PROJECTION_LENS, /* none of these: see calibrated.h */
  TX_PROJECTION_EQUIRECT,
  TX_PROJECTION_FISHEYE,
  TX_PROJECTION_DUAL_FISHEYE,
} TxProjection;

/* For any but TX_PROJECTION_LENS. */
TxWarpModel *tx_projection_warp_new(TxProjection projection);
