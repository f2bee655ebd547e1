/* All that texel knows of GStreamer's own CUDA library: its contexts, streams and memory.
 * A build without that library has a stub, under which no buffer is CUDAMemory. */
#pragma once

#include <gst/video/video.h>

#include "common/device/device.h"

#define GST_TEXEL_CUDA_CONTEXT_TYPE "gst.cuda.context"
#define GST_TEXEL_CUDA_FEATURE "memory:CUDAMemory"

/* Maps a CUDAMemory's device side. It does not wait for the memory's stream. */
#define GST_TEXEL_MAP_CUDA ((GstMapFlags)(GST_MAP_FLAG_LAST << 1))

/* One device holder's GstCudaContext, and the stream that it asks its neighbours to use. */
typedef struct GstTexelCuda GstTexelCuda;

/* The frames that CUDAMemory can hold, as system memory caps. */
GstCaps *gst_texel_cuda_caps(void);

/* The device of the pipeline's context, if that is on GPU `ordinal` (-1: any). Otherwise that of
 * the GPU's primary context, which is then offered to the pipeline. `element` may be NULL, for no
 * pipeline. The stub sets no `*cuda`. */
TxDevice *gst_texel_cuda_open(GstTexelCuda **cuda, GstElement *element, int ordinal,
                              GError **error);
void gst_texel_cuda_free(GstTexelCuda *cuda);

/* Its context, to be given to elements. */
GstContext *gst_texel_cuda_new_context(GstTexelCuda *cuda);

/* Takes over the context and stream of a CUDAMemory buffer on GPU `ordinal` (-1: any). Returns the
 * device to use from now on, with its code prepared, or NULL if nothing has changed. `error` is set
 * if that is because the context cannot be used. */
TxDevice *gst_texel_cuda_adopt(GstTexelCuda *cuda, GstBuffer *buffer, int ordinal, GError **error);

/* A pool to propose upstream, and the size of its buffers. NULL on failure. */
GstBufferPool *gst_texel_cuda_new_pool(GstTexelCuda *cuda, GstCaps *caps, guint *size);

/* The pool to write to: that in downstream's answer if it will do, else a new one. Takes over
 * downstream's stream. NULL on failure. */
GstBufferPool *gst_texel_cuda_choose_pool(GstTexelCuda *cuda, GstQuery *allocation);

/* Whether the buffer is one CUDAMemory, in any context. */
gboolean gst_texel_buffer_is_cuda(GstBuffer *buffer);

/* Whether mapping a CUDAMemory buffer's device side will queue an upload. The next map of its host
 * side does not wait for that. */
gboolean gst_texel_cuda_needs_upload(GstBuffer *buffer);

/* Whether the buffer is one CUDAMemory in the device's context. If so, `*stream` is the stream
 * that orders all work on it, or NULL if it has none. Its users then work on the default stream, or
 * finish their work before they let go of it. */
gboolean gst_texel_cuda_is_reachable(GstBuffer *buffer, TxDevice *device, TxStream **stream);
