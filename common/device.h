/* A place where kernels run: the CPU, a CUDA context, or the tests' stand-in for one.
 *
 * Every function may be called from any thread, and leaves that thread's current CUDA context as
 * it found it. Work given to a stream runs in order, possibly after the call has returned. */
#pragma once

#include "common/error.h"
#include "common/kernel.h"
#include "common/plane.h"

typedef struct TxDevice TxDevice;
typedef struct TxStream TxStream;

/* The CPU: its memory is the host's, and its work is done when the call returns. */
TxDevice *tx_device_new_cpu(void);

/* The primary context of GPU `ordinal`. NULL, saying what is missing, if it cannot be used. */
TxDevice *tx_device_new_cuda(int ordinal, GError **error);

TxDevice *tx_device_ref(TxDevice *device);
void tx_device_unref(TxDevice *device);

/* For people: "cpu", or the GPU's model. */
const char *tx_device_name(const TxDevice *device);

/* `rows` rows of at least `row_bytes` each, uninitialized. NULL on failure. */
uint8_t *tx_device_alloc(TxDevice *device, size_t row_bytes, size_t rows, size_t *pitch,
                         GError **error);
void tx_device_free(TxDevice *device, uint8_t *data);

/* NULL on failure. On a CUDA device a TxStream pointer is a CUstream. */
TxStream *tx_device_new_stream(TxDevice *device, GError **error);
void tx_device_free_stream(TxDevice *device, TxStream *stream);

/* Blocks until the stream's work is done, and reports what failed in it. */
gboolean tx_device_finish(TxDevice *device, TxStream *stream, GError **error);

typedef struct TxCopy {
  uint8_t *to;
  size_t to_pitch;
  const uint8_t *from;
  size_t from_pitch;
  size_t row_bytes;
  size_t rows;
} TxCopy;

typedef enum TxCopyKind {
  TX_COPY_UPLOAD,
  TX_COPY_DOWNLOAD,
  TX_COPY_ON_DEVICE,
} TxCopyKind;

/* Both sides must stay valid until the stream has done the copy. */
gboolean tx_device_copy(TxDevice *device, TxStream *stream, TxCopyKind kind, const TxCopy *copy,
                        GError **error);

/* One launch. The job is copied; `n_threads` matters to the CPU only. */
gboolean tx_device_launch(TxDevice *device, TxStream *stream, const TxKernel *kernel,
                          const void *job, int n_threads, GError **error);
