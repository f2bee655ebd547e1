/* From a request to an item that the kernels can run. */
#pragma once

#include "common/error.h"
#include "kernels/sample/math/item.h"
#include "kernels/sample/params.h"

/* For any job with this output, which need not be bound. Fails, naming the cause, for a format that
 * no reader fits or a corner between chroma samples. Allocates nothing and takes about a
 * microsecond, so settings may change with every frame. */
gboolean tx_item_prepare(TxSampleItem *item, const TxOutput *output, const TxSampleParams *request,
                         GError **error);

/* The same in less time, for an item that was prepared from a request for whole frames that
 * differs only in crop and matrix, and changes the format. */
void tx_item_reaim(TxSampleItem *item, const TxOutput *output, const TxSampleParams *params);

/* Points a prepared item at a frame, as often as you like; only `data` and `pitch` of the planes
 * are used. On a GPU, a plane's address and pitch must be multiples of its pixel's size if that is
 * 2 or 4 bytes (4 for packed 4:2:2), and its rows must span less than 4 GiB. */
void tx_item_bind(TxSampleItem *item, const TxPlane planes[TX_MAX_PLANES]);

/* For TX_WARP_TABLE: rows of TxTableEntry, as large as the corrected picture, and aligned to 8
 * bytes on a GPU. */
void tx_item_bind_table(TxSampleItem *item, TxPlane table);

/* For an item with a colour plan, which at first reads that plan's own tables. These are the
 * addresses of copies of its `segments` and of its LUT, aligned to 16 bytes, or NULL for none. */
void tx_item_bind_stages(TxSampleItem *item, const void *segments, const void *lut);
