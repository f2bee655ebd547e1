/* The sampler for several inputs that land in one output, side by side or on top of each other, in
 * one launch. */
#pragma once

#include "common/device/device.h"
#include "kernels/sample/sample.h"

#define TX_MAX_ITEMS 4096

/* What launches of several items need on one device. It keeps its memory, so only a job that is
 * larger than those before allocates any. For one thread at a time. */
typedef struct TxBatcher TxBatcher;

TxBatcher *tx_batcher_new(TxDevice *device);

/* Waits for its jobs. */
void tx_batcher_free(TxBatcher *batcher);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxBatcher, tx_batcher_free)

/* Launches one job of up to TX_MAX_ITEMS items, which are copied. They are prepared for `output`,
 * and like it they are bound.
 *
 * Each sample of the output is written once, with the bytes that the last item over it would give
 * as a job of its own. One under no item is left as it is. A tensor takes item k as its
 * kth, and is zero after the last. */
gboolean tx_batcher_launch(TxBatcher *batcher, TxStream *stream, const TxOutput *output,
                           const TxSampleItem *items, int n_items, TxCpuTerms terms,
                           GError **error);

/* The same for any number of items that lie apart in a frame, in as many jobs as let each take a
 * fast kernel. `items` are reordered. */
gboolean tx_batcher_launch_apart(TxBatcher *batcher, TxStream *stream, const TxOutput *output,
                                 TxSampleItem *items, int n_items, TxCpuTerms terms,
                                 GError **error);

/* Which kernel or routes the latest job took, as tx_kernel_describe() says it. NULL before the
 * first. */
char *tx_batcher_describe(const TxBatcher *batcher);
