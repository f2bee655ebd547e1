/* Runs a kernel test on every back end. */
#pragma once

#include "common/device/device.h"

typedef struct TxBackend {
  const char *name; /* that of an instruction set, "cuda", or "cpu" for all sets in turn */
  TxDevice *device;
  TxStream *stream;
} TxBackend;

typedef void (*TxBackendTest)(const TxBackend *backend, const void *data);

/* Adds `path`/cuda, and a case such as `path`/avx2 for each instruction set of the build. An
 * absent back end is a skip. */
void tx_test_add_backends(const char *path, TxBackendTest test, const void *data);

/* The same without `path`/cuda. */
void tx_test_add_cpu_backends(const char *path, TxBackendTest test, const void *data);

/* Adds `path`/cpu and `path`/cuda, for a test that launches only through tx_test_sample(). That
 * then holds every instruction set of the processor to one result of the definition. */
void tx_test_add_sampling_backends(const char *path, TxBackendTest test, const void *data);

/* Launches a job and waits for it, asserting success. */
void tx_test_launch(const TxBackend *backend, const TxKernel *kernel, const void *job,
                    int n_threads);

/* Runs a job on host memory in plain C, whatever the case's back end is. */
void tx_test_run_in_plain_c(const TxKernel *kernel, const void *job);

/* Asserts how the name of the job's way on the CPU ends and, in a build with CUDA, its function. */
void tx_test_assert_route(const TxKernel *kernel, const void *job, const char *cpu,
                          const char *cuda);

/* The first GPU, kept for the whole program. Where there is none: NULL, and the running case is
 * marked as skipped. A GPU that is there but does not work fails the case. */
TxDevice *tx_test_gpu(void);
