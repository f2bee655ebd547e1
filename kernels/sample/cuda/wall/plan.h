/* Plans wall.cu, for items that lie apart in a frame. */
#pragma once

#include "common/device/kernel.h"
#include "kernels/sample/cuda/wall/panes.h"
#include "kernels/sample/math/item.h"

/* The kernel for a TxWallJob. It runs on no CPU. */
extern const TxKernel tx_wall_kernel;

/* Both are bound. */
bool tx_wall_takes(const TxOutput *output, const TxSampleItem *item);

/* Fills the job with as many of the items as fit, and counts those. It takes them all. */
int tx_wall_prepare(TxWallJob *job, const TxOutput *output, const TxSampleItem *items, int n_items);
