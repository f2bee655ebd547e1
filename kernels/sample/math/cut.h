/* Makes an item of a part of one. */
#pragma once

#include "kernels/sample/math/position.h"

/* Leaves what the item makes of `rect`, which is in the output's pixels, lies within the item and
 * begins on a chroma sample. An affine item keeps its bytes. Any other counts its cells from the
 * new corner, and keeps its positions to within their tolerance. */
TX_INLINE void tx_item_cut(TxSampleItem *item, TxRect rect) {
  int x = rect.x - item->x, y = rect.y - item->y;
  item->x = rect.x;
  item->y = rect.y;
  for (double *row = item->matrix; row < item->matrix + 9; row += 3)
    row[2] += row[0] * x + row[1] * y;
  for (TxPart *part = item->parts; part < item->parts + item->n_parts; part++) {
    TxPosition corner = tx_affine_position(part, x >> part->x.sub, y >> part->y.sub);
    part->u.start = corner.u;
    part->v.start = corner.v;
    part->width = tx_div_up(rect.width, 1 << part->x.sub);
    part->height = tx_div_up(rect.height, 1 << part->y.sub);
  }
}
