/* Blending on the CPU: TxKernel's functions for a TxBlendJob. */
#pragma once

#include "common/device/kernel.h"

gboolean tx_blend_run_cpu(const void *data, TxCpuTerms terms, GError **error);
char *tx_blend_describe_cpu(const void *data);
