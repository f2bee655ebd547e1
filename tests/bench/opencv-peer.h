/* OpenCV doing a row of the sampler's benchmark. */
#pragma once

#include <glib.h>

#include "tests/bench/sample-case.h"

typedef struct TxOpencvTask {
  const TxSampleCase *row;
  TxSampleParams params;
  TxPlane in[TX_MAX_PLANES], out[TX_MAX_PLANES]; /* from tx_bench_planes() */
  const float *maps;                             /* for a lens: tx_sample_case_float_maps() */
  int n_threads;
  int repeats;
  double (*time)(void (*run)(void *data), void *data, int repeats);
} TxOpencvTask;

G_BEGIN_DECLS

const char *tx_opencv_version(void);

/* Microseconds for a frame, or 0 if OpenCV has no equivalent. */
double tx_opencv_time(const TxOpencvTask *task);

G_END_DECLS
