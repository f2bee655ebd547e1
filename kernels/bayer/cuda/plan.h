/* Chooses a job's CUDA kernel and its grid. */
#pragma once

#include "common/device/kernel.h"

/* TxKernel.plan_cuda for a TxBayerJob. */
TxCudaLaunch tx_bayer_plan_cuda(void *data, const TxGpuInfo *gpu);
