/* Shares the pieces of a blending job among a GPU's blocks. */
#pragma once

#include "common/device/kernel.h"
#include "kernels/compose/cuda/shapes.h"

/* The kernel for a TxGpuBlendJob. It runs on no CPU. */
extern const TxKernel tx_gpu_blend_kernel;

/* Whether a plain piece with this item is better made with the tiles. Along an edge that is not
 * upright there are many such, and each would take a launch. */
bool tx_joins_tiles(const TxSampleItem *item);

/* `job->blend` is filled in, and so are the pieces but for their blocks. */
void tx_plan_blend_blocks(TxGpuBlendJob *job, TxGpuPiece *pieces, int n_pieces,
                          const TxGpuInfo *gpu);
