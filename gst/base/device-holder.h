/* The device that an element works on: the properties that choose it, its context and streams, and
 * the way to and from memory:CUDAMemory. An element with any number of pads embeds one, and so can
 * an object that is no element. What differs from pad to pad is in input.h and output.h.
 *
 * Its owner
 *   - installs the properties, and hands their values over;
 *   - opens it before the first buffer, and closes it after the last;
 *   - shows it the queries of all pads;
 *   - interrupts it for a flush or a stop;
 *   - hands it the errors that should go to the bus.
 *
 * The functions are for one thread at a time, unless they say otherwise. */
#pragma once

#include <stdatomic.h>

#include "common/device/keeper.h"
#include "gst/memory/cuda-bridge.h"
#include "gst/memory/memory.h"
#include "kernels/compose/composer.h"
#include "kernels/sample/batch.h"

typedef enum GstTexelBackendKind {
  GST_TEXEL_BACKEND_AUTO,
  GST_TEXEL_BACKEND_CUDA,
  GST_TEXEL_BACKEND_CPU,
} GstTexelBackendKind;

/* Each step has its own stream, so that the steps of successive frames overlap. */
typedef enum GstTexelStep {
  GST_TEXEL_STEP_UPLOAD,
  GST_TEXEL_STEP_KERNEL,
  GST_TEXEL_STEP_DOWNLOAD,
  GST_TEXEL_N_STEPS,
} GstTexelStep;

/* Others may read the fields. Only the holder writes them. */
typedef struct GstTexelDeviceHolder {
  GstObject *owner;    /* may be NULL */
  GstElement *element; /* the owner, if that is an element */

  gboolean has_foreign_streams;

  /* For any thread. */
  atomic_int wanted_backend, active_backend, device_id, n_threads;
  atomic_bool lacks_cuda_memory;
  gint interrupted;

  /* NULL while closed. gst_texel_holder_adopt() replaces the first two. */
  TxDevice *device;
  GstTexelAllocator *allocator;
  GstTexelCuda *cuda; /* also NULL where CUDAMemory cannot be used */
  int wanted_ordinal; /* the GPU that the owner or a neighbour has named, or -1 */

  /* Made on first use. */
  TxStream *streams[GST_TEXEL_N_STEPS];
  TxEvent *event;
  TxKeeper *keeper;
  TxBatcher *batcher;
  TxComposer *composer;

  GError *last_error; /* since the latest buffer began; only while open */
  GQuark logged_way;  /* the kernel or the routes of the latest launch that was logged */
} GstTexelDeviceHolder;

/* Gives a closed holder, which needs no clearing. It keeps no reference to `owner`. */
void gst_texel_holder_init(GstTexelDeviceHolder *holder, GstObject *owner);

/* For an owner that works on an application's streams, as tx_synced_expect_foreign_streams(). */
static inline void gst_texel_holder_expect_foreign_streams(GstTexelDeviceHolder *holder) {
  holder->has_foreign_streams = TRUE;
}

/* Properties */

/* Their ids. The class numbers its own from the last of these on. */
enum {
  GST_TEXEL_PROP_BACKEND = 1,
  GST_TEXEL_PROP_CUDA_DEVICE_ID,
  GST_TEXEL_PROP_N_THREADS,
  GST_TEXEL_PROP_ACTIVE_BACKEND,
  GST_TEXEL_FIRST_FREE_PROP,
};

void gst_texel_holder_install_properties(GObjectClass *klass);

/* For any thread. FALSE, with nothing done, for an id that is not the holder's. */
gboolean gst_texel_holder_set_property(GstTexelDeviceHolder *holder, guint id, const GValue *value);
gboolean gst_texel_holder_get_property(GstTexelDeviceHolder *holder, guint id, GValue *value);

/* Lifetime */

/* Opens the device that the properties name. Where they leave the GPU open, the peers of all the
 * element's pads are asked for theirs. backend=auto cannot fail: it says why it chose the CPU in
 * the log, or in a warning on the bus if a GPU was to be expected. */
gboolean gst_texel_holder_open(GstTexelDeviceHolder *holder, GError **error);

/* Waits for all work. Does nothing to a closed holder. */
void gst_texel_holder_close(GstTexelDeviceHolder *holder);

/* While this is on, a long launch on the CPU ends early with TX_ERROR_STOPPED. Opening turns it
 * off. For any thread. */
void gst_texel_holder_interrupt(GstTexelDeviceHolder *holder, gboolean interrupted);

/* Negotiation */

/* Answers a neighbour's query for the CUDA context or for the GPU's number. FALSE leaves the query
 * to the element. For any thread. */
gboolean gst_texel_holder_answer(GstTexelDeviceHolder *holder, GstQuery *query);

/* Whether to offer CUDAMemory in caps. For any thread. */
gboolean gst_texel_holder_may_use_cuda_memory(GstTexelDeviceHolder *holder);

/* Moves to the context and stream of a CUDAMemory buffer, where that saves copies or waits. TRUE if
 * it has moved: every output must then drop its pool and choose another. Inputs notice by
 * themselves. No frame may be open. */
gboolean gst_texel_holder_adopt(GstTexelDeviceHolder *holder, GstBuffer *buffer);

/* Work */

/* NULL on failure. */
TxStream *gst_texel_holder_stream(GstTexelDeviceHolder *holder, GstTexelStep step, GError **error);

/* Every launch goes through one of these three. The job is copied. Which kernel or route it takes
 * is logged at DEBUG level, whenever that changes. */
gboolean gst_texel_holder_launch(GstTexelDeviceHolder *holder, TxStream *stream,
                                 const TxKernel *kernel, const void *job, GError **error);

/* The sampler's, on the terms of tx_batcher_launch(). One item travels by value. */
gboolean gst_texel_holder_launch_items(GstTexelDeviceHolder *holder, TxStream *stream,
                                       const TxOutput *output, const TxSampleItem *items,
                                       int n_items, GError **error);

/* On the terms of tx_composer_launch(). */
gboolean gst_texel_holder_compose(GstTexelDeviceHolder *holder, TxStream *stream,
                                  const TxComposition *composition, GError **error);

/* Holds back the later work of `then` until the work so far of `first` is done. */
gboolean gst_texel_holder_order(GstTexelDeviceHolder *holder, TxStream *first, TxStream *then,
                                GError **error);

/* Holds a reference to a buffer of one memory until the work so far of `stream` is done.
 * `same_work` is as in tx_keeper_keep(). */
gboolean gst_texel_holder_keep_input(GstTexelDeviceHolder *holder, TxStream *stream,
                                     GstBuffer *buffer, gboolean same_work, GError **error);

/* Waits until no such buffer is held. That must come before any of their streams is destroyed. */
void gst_texel_holder_release_inputs(GstTexelDeviceHolder *holder);

/* Starts the download of those of the buffer's memories that are on this device. */
gboolean gst_texel_holder_pull(GstTexelDeviceHolder *holder, GstBuffer *buffer, GError **error);

/* Errors. They go to the element's bus, or without an element to the log. */

/* Posts an error, unless it repeats the last and no buffer began between them: GStreamer offers
 * refused caps several times. The holder may be closed. Takes `error`, and returns FALSE. */
gboolean gst_texel_holder_fail(GstTexelDeviceHolder *holder, GError *error);

/* Before the work for each output buffer. GST_FLOW_ERROR once the device has failed, which was
 * posted then. */
GstFlowReturn gst_texel_holder_begin_buffer(GstTexelDeviceHolder *holder);

/* For work that has failed. Takes `error`, and gives what to return upstream: GST_FLOW_FLUSHING,
 * with nothing posted, for an interrupted launch, and otherwise GST_FLOW_ERROR. */
GstFlowReturn gst_texel_holder_fail_buffer(GstTexelDeviceHolder *holder, GError *error);

/* Without a holder */

/* The GPU of an element that was told nothing else. NULL on failure. */
TxDevice *gst_texel_open_first_gpu(GError **error);

/* For tests: where holders that open from now on get their GPU. NULL restores CUDA. */
typedef TxDevice *(*GstTexelGpuOpener)(int ordinal, GError **error);
void gst_texel_set_gpu_opener(GstTexelGpuOpener opener);
