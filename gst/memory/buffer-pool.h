/* A pool of texel memory, for any caps that have a layout. It has no upper bound of its own, and
 * its buffers may outlive it. */
#pragma once

#include "gst/memory/memory.h"

/* A pool hands out the buffer that has rested longest, so with two the host can fill one while the
 * GPU still copies the other. */
#define GST_TEXEL_POOL_MIN_BUFFERS 2

/* Configured for `caps` and not active. NULL if the caps have no layout. */
GstBufferPool *gst_texel_buffer_pool_new(GstTexelAllocator *allocator, GstCaps *caps);

/* The same for frames of this layout. Its buffers have no GstVideoMeta. */
GstBufferPool *gst_texel_buffer_pool_new_planes(GstTexelAllocator *allocator,
                                                const TxFrameLayout *layout);

/* For a pool of any kind: activates it if need be. NULL on failure. */
GstBuffer *gst_texel_pool_acquire(GstBufferPool *pool, GError **error);

/* For a pool of any kind, or NULL: deactivates and releases it. */
void gst_texel_pool_clear(GstBufferPool **pool);

/* Whether holding on to the buffer might starve its source, as with a decoder's surfaces. */
gboolean gst_texel_buffer_may_be_scarce(GstBuffer *buffer);

/* Buffers to copy frames into on their way to a kernel. All zero is one without a pool yet. */
typedef struct GstTexelSparePool {
  GstBufferPool *pool;
  GstCaps *caps;
} GstTexelSparePool;

/* Makes a new pool when `caps` is another object than last time. Clear it before changing the
 * allocator. NULL on failure. */
GstBuffer *gst_texel_spare_pool_acquire(GstTexelSparePool *spares, GstTexelAllocator *allocator,
                                        GstCaps *caps, GError **error);

/* The same for planes that no caps describe. Makes a new pool for another layout or allocator. */
GstBuffer *gst_texel_spare_pool_acquire_planes(GstTexelSparePool *spares,
                                               GstTexelAllocator *allocator,
                                               const TxFrameLayout *layout, GError **error);

void gst_texel_spare_pool_clear(GstTexelSparePool *spares);
