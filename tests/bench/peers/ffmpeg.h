/* ffmpeg's filters as a peer, on one thread. */
#pragma once

#include "tests/bench/harness.h"

typedef struct TxFfmpegRun {
  const char *path, *pixel_format, *size; /* of a raw file */
  int n_stored;                           /* its frames */
  const char *filters;
  int n_timed;      /* frames that go in */
  int outputs_each; /* and how many come out for one */
} TxFfmpegRun;

/* Microseconds of processor time for an output frame; 0 on failure. That is what further frames add
 * to a run, so starting and reading files do not count. */
double tx_ffmpeg_time(const TxFfmpegRun *run);

/* Adds the median of several such times to the row, or says why there is none. */
void tx_ffmpeg_measure(const TxFfmpegRun *run, const char *name, TxBenchRow *result);
