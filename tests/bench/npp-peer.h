/* A row of the sampler's benchmark, done by NPP. */
#pragma once

#include "tests/bench/gpu-harness.h"
#include "tests/bench/sample-case.h"

/* Microseconds a frame, or 0 where NPP cannot do the row's work.
 *
 * NPP resamples no interleaved chroma, so it gets NV12 and P010 as three planes. It also leaves
 * the bars of a letterbox unwritten, and a transposition stands in for a quarter turn. */
double tx_npp_time(const TxGpuBench *bench, const TxSampleCase *row);
