/* The CPU back end. */
#pragma once

#include <glib.h>

/* TxKernel.run_cpu for a TxBitsJob. */
gboolean tx_bits_run_cpu(const void *data, int n_threads, GError **error);
