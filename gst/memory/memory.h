/* Synced memory as a GstMemory. It travels under plain caps: any element can map it, and pays for
 * a download only then. Shares see the same frame; copies are ordinary system memory. */
#pragma once

#include <gst/gst.h>

#include "common/device/synced.h"

#define GST_TEXEL_MEMORY_TYPE "TexelMemory"

#define GST_TYPE_TEXEL_ALLOCATOR (gst_texel_allocator_get_type())
G_DECLARE_FINAL_TYPE(GstTexelAllocator, gst_texel_allocator, GST, TEXEL_ALLOCATOR, GstAllocator)

/* A map has no way to say why it failed, so `reporter`, if there is one and for as long as it
 * lives, posts the error. */
GstTexelAllocator *gst_texel_allocator_new(TxDevice *device, GstElement *reporter);

/* Notes that the device has failed, as a failed map does. Only the first error is posted. */
void gst_texel_allocator_fail(GstTexelAllocator *allocator, const GError *error);

/* Some elements carry on after a failed map, with a wrong frame, so the reporter has to ask. */
gboolean gst_texel_allocator_has_failed(GstTexelAllocator *allocator);

/* `layout` is the host side's. Cannot fail, since the sides are made on first use. */
GstMemory *gst_texel_allocator_alloc(GstTexelAllocator *allocator, const TxFrameLayout *layout);

/* Keeps a few freed memories for reuse. A pool discards a buffer whose memory is still shared, as
 * after gst_buffer_make_writable(), and pinning a new frame takes milliseconds. */
GAsyncQueue *gst_texel_recycler_new(void);

/* As gst_texel_allocator_alloc(), with stale contents. All users of a recycler have one layout. */
GstMemory *gst_texel_allocator_reuse(GstTexelAllocator *allocator, const TxFrameLayout *layout,
                                     GAsyncQueue *recycler);

/* Another texel memory with the same device, layout and size, and stale contents. */
GstMemory *gst_texel_memory_new_like(GstMemory *memory);

/* NULL for other memory. A share or a resized memory covers only a part of the result. */
TxSynced *gst_texel_memory_get_synced(GstMemory *memory);

/* NULL unless the buffer is one texel memory whose planes lie as `layout` says. They may have a
 * spare row more. */
TxSynced *gst_texel_buffer_get_synced(GstBuffer *buffer, const TxFrameLayout *layout);

/* Whether this texel memory was mapped since the last call. */
gboolean gst_texel_memory_take_mapped(GstMemory *memory);
