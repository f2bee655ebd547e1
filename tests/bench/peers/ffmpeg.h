/* ffmpeg's filters as a peer, on one thread and at 1080p. */
#pragma once

#include "tests/bench/harness.h"

typedef struct TxFfmpegRun {
  const char *path, *pixel_format; /* of a raw file */
  int n_stored;                    /* its frames */
  const char *filters;
  int n_timed;      /* frames that go in */
  int outputs_each; /* and how many come out for one */
} TxFfmpegRun;

/* Adds the time of an output frame to the row, or says why there is none. That is what further
 * frames add to a run, so starting and reading files do not count. */
void tx_ffmpeg_measure(const TxFfmpegRun *run, const char *name, TxBenchRow *result);
