/* Chooses a job's CUDA kernel and its grid. */
#pragma once

#include "common/device/kernel.h"

/* TxKernel.plan_cuda for a TxFieldsJob. */
TxCudaLaunch tx_fields_plan_cuda(void *data, const TxGpuInfo *gpu);
