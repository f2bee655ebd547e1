/* GStreamer's own CPU elements doing a row of the sampler's benchmark. */
#pragma once

#include "tests/bench/sample-case.h"

/* Microseconds for a frame, or 0 if no element does the same. `name` gets the element's. */
double tx_element_time(const TxSampleCase *row, int n_threads, int repeats, const char **name);
