/* The CUDA back end's side on the host. */
#pragma once

#include "common/device/kernel.h"

/* TxKernel.plan_cuda for a TxRecodeJob. */
TxCudaLaunch tx_recode_plan_cuda(void *data, const TxGpuInfo *gpu);
