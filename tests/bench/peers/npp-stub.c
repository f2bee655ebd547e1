#include "tests/bench/peers/npp.h"

const char *tx_npp_version(void) {
  return "not found";
}

void tx_npp_measure(const TxGpuBench *bench, const TxSampleCase *row, TxBenchRow *result) {}

void tx_npp_measure_bayer(const TxGpuBench *bench, const TxFrameInfo *out, TxBenchRow *result) {}
