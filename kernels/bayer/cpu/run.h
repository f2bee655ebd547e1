/* The CPU back end. */
#pragma once

#include "common/device/kernel.h"

/* TxKernel.run_cpu and TxKernel.describe_cpu for a TxBayerJob. */
gboolean tx_bayer_run_cpu(const void *data, TxCpuTerms terms, GError **error);
char *tx_bayer_describe_cpu(const void *data);
