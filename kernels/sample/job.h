/* One frame's sampling work, as the kernels see it. */
#pragma once

#include "common/plane.h"

typedef struct TxSampleJob {
  int n_parts;
} TxSampleJob;
