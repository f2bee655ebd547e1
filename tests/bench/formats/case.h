/* A row of the benchmarks of formats that are recoded, with GStreamer's default strides. */
#pragma once

#include "gst/caps/layout.h"
#include "kernels/recode/recode.h"

typedef struct TxFormatsCase {
  const char *name;
  const char *in, *out;
  double most_copies; /* on a GPU; 0 for no target */
} TxFormatsCase;

/* Ends with a row without a name. */
extern const TxFormatsCase tx_formats_cases[];

typedef struct TxFormatsRun {
  GstTexelFrameType in, out;
  TxRecodeJob job;
} TxFormatsRun;

/* GStreamer must be initialized. */
TxFormatsRun tx_formats_run_new(const TxFormatsCase *row, int width, int height);
void tx_formats_run_clear(TxFormatsRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TxFormatsRun, tx_formats_run_clear)

/* Prepares the job for two frames, as the element does for each. */
void tx_formats_run_bind(TxFormatsRun *run, uint8_t *in, uint8_t *out);

/* Does the job on one thread of the CPU, for a TxFormatsRun that is bound to the host's memory. */
void tx_formats_run_on_cpu(void *data);
