/* The CPU back end. */
#pragma once

#include "common/device/kernel.h"

/* TxKernel.run_cpu and TxKernel.describe_cpu for a TxFieldsJob. */
gboolean tx_fields_run_cpu(const void *data, TxCpuTerms terms, GError **error);
char *tx_fields_describe_cpu(const void *data);
