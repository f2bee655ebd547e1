/* The sampler on the CPU. */
#pragma once

#include <glib.h>

#include "kernels/sample/job.h"

/* As TxKernel.run_cpu. */
gboolean tx_sample_run_cpu(const void *data, int n_threads, GError **error);
