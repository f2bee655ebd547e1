/* Makes masks, on the host, from what is too costly to work out for every sample. */
#pragma once

#include "common/error.h"
#include "kernels/compose/plan/outline.h"

/* Each mask has values for all samples of `rect`, to be freed with tx_mask_clear(). Making one
 * takes a few milliseconds at most, and can fail only for want of memory. */

/* From a function that is smooth wherever it is between 0 and 1. */
gboolean tx_mask_sample(TxMask *mask, TxRect rect, double (*value)(const void *data, TxPoint at),
                        const void *data, GError **error);

/* The coverage by a region, which fades in from its edge. The edge is found between the nodes, so a
 * corner is blunted, and a speck may be missed. The mask has no values if nothing is outside. */
gboolean tx_mask_of_region(TxMask *mask, TxRect rect, TxFade fade,
                           bool (*holds)(const void *data, TxPoint at), const void *data,
                           GError **error);

void tx_mask_clear(TxMask *mask);

static inline size_t tx_mask_bytes(const TxMask *mask) {
  return sizeof(float) * (size_t)mask->columns * (size_t)mask->rows;
}

/* Of the samples that lie in `points`, all within the mask's rectangle. */
TxCover tx_mask_cover(const TxMask *mask, TxBox points);
