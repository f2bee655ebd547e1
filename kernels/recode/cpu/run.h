/* The CPU back end. */
#pragma once

#include "common/device/kernel.h"

/* TxKernel.run_cpu and .describe_cpu for a TxRecodeJob. */
gboolean tx_recode_run_cpu(const void *data, TxCpuTerms terms, GError **error);
char *tx_recode_describe_cpu(const void *data);
