/* A layer: one picture on a canvas, with the items that sample it and the weight that it has. */
#pragma once

#include "kernels/compose/plan/canvas.h"
#include "kernels/compose/plan/outline.h"
#include "kernels/sample/params.h"
#include "kernels/warp/model.h"

typedef struct TxPlacement {
  TxFrameBox box;
  bool extends;   /* the picture is not cut off at the box */
  double feather; /* at the edge of what the lens sees */
  double alpha;
  TxOperator op;
} TxPlacement;

/* All that a layer's masks depend on. It has no padding. */
typedef struct TxSightKey {
  TxWarpModel *model;
  TxWarp warp;
  TxMatrix matrix, to_box;
  TxRect window, picture, reach;
  double box_width, box_height, feather, blend_width;
  TxAddressMode address_x, address_y;
} TxSightKey;

/* All zero is one that shows nothing. Others may read the fields. */
typedef struct TxLayer {
  TxRect reach;    /* it shows nowhere else on the canvas; may be empty */
  bool is_upright; /* then its coverage changes only between the edges of `reach` and `core` */
  TxRect core;
  TxBlendLayer blend;
  bool hides;            /* what is under it, where it covers all */
  int n_lenses, n_items; /* the second counts those for blending, in the order of TxBlendLayer */
  /* For all of `reach`. Where a lens covers all and nothing else shows, the output is just what
   * its `lone_items` gives, unless that is TX_NO_ITEM. */
  TxSampleItem items[3 * TX_MAX_LENSES];
  int lone_items[TX_MAX_LENSES], n_all_items;
  uint64_t serial;

  TxSightKey key; /* holds a reference to the model */
} TxLayer;

/* Prepares a layer anew, keeping its masks if they still hold. `params` are for the whole canvas,
 * and have the warp of `warp`, which is all zero for none. With a `placement`, their address modes,
 * border and alpha mode are not used. Without one the picture fills the canvas as a job of its own
 * would, but that a dual fisheye is cross-faded. A failure leaves a layer that shows nothing. */
gboolean tx_layer_prepare(TxLayer *layer, const TxCanvas *canvas, const TxSampleParams *params,
                          const TxResolvedWarp *warp, const TxPlacement *placement, GError **error);

/* Leaves it all zero. */
void tx_layer_clear(TxLayer *layer);

/* Binds the other items to the frame and the tables to which the first has been bound. */
void tx_layer_bind_others(TxLayer *layer, const TxPlane planes[TX_MAX_PLANES]);

/* What it covers of a rectangle within its reach. If any, this fills `entry` but for its layer. */
TxCover tx_layer_cover(const TxLayer *layer, const TxCanvas *canvas, TxRect rect,
                       TxLayerEntry *entry);
