/* A row of the benchmarks of deinterlacing and demosaicing. */
#pragma once

#include "kernels/bayer/bayer.h"
#include "kernels/fields/fields.h"
#include "tests/bench/harness.h"

typedef struct TxCaptureCase {
  const char *name;
  const char *format; /* of the output */
  /* Demosaicing, if the mosaic has a depth. */
  TxMosaic mosaic;
  TxBayerSettings settings;
  /* Otherwise deinterlacing. */
  bool bobs;
  const char *ffmpeg_format; /* where bwdif is a peer */
  TxBenchTarget on_cpu, on_gpu;
} TxCaptureCase;

/* Ends with a row without a name. */
extern const TxCaptureCase tx_capture_cases[];

typedef struct TxCaptureRun {
  const TxCaptureCase *row;
  TxFrameInfo frame;
  size_t in_bytes;               /* a mosaic, or three frames */
  size_t out_bytes, pixel_bytes; /* of a frame, with and without its padding */
  size_t moved_bytes;            /* those that are read, and those that are written */
  const TxKernel *kernel;
  union {
    TxBayerJob bayer;
    TxFieldsJob fields;
  } job;
} TxCaptureRun;

TxCaptureRun tx_capture_run_new(const TxCaptureCase *row, int width, int height);

/* Prepares the job for these frames. */
void tx_capture_run_bind(TxCaptureRun *run, uint8_t *in, uint8_t *out);

/* Ends the program unless plain C makes `out` of `in`, both on the host. */
void tx_capture_run_check(TxCaptureRun run, uint8_t *in, const uint8_t *out);
