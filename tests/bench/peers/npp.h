/* A row of the sampler's benchmark, done by NPP. */
#pragma once

#include "tests/bench/gpu-harness.h"
#include "tests/bench/sample-case.h"

const char *tx_npp_version(void);

/* Adds NPP's time to the result, where it can do the row's work.
 *
 * NPP resamples no interleaved chroma, so it gets NV12 and P010 as three planes. It also leaves
 * the bars of a letterbox unwritten, and a transposition stands in for a quarter turn. */
void tx_npp_measure(const TxGpuBench *bench, const TxSampleCase *row, TxBenchRow *result);

/* The same for 8-bit Bayer to `out`, which is RGBA or RGB. */
void tx_npp_measure_bayer(const TxGpuBench *bench, const TxFrameInfo *out, TxBenchRow *result);
