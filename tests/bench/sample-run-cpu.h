/* A row of the sampler's benchmarks, run by the CPU back end. */
#pragma once

#include "tests/bench/sample-case.h"

typedef struct TxCpuRun {
  const TxSampleCase *row;
  int n_threads, repeats;
  TxSampleParams params;
  TxColorPlan *color;
  TxSampleJob job;
  TxPlane in[TX_MAX_PLANES], out[TX_MAX_PLANES];
  size_t copy_bytes;
  TxTableEntry *table;
} TxCpuRun;

/* Samples a frame of noise, and ends the program unless the result agrees with the reference. */
void tx_cpu_run_start(TxCpuRun *run, const TxSampleCase *row, int n_threads, int repeats);
void tx_cpu_run_finish(TxCpuRun *run);

/* Microseconds a frame. The copy overwrites the output, and is 0 in a quick run. */
double tx_cpu_run_time(TxCpuRun *run);
double tx_cpu_run_time_copy(TxCpuRun *run);

/* Memory as the elements have it, full of noise. Free it with free(). */
uint8_t *tx_cpu_run_new_noise(size_t size, guint32 seed);
