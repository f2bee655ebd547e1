#include "gst/base/frame.h"

enum {
  KERNEL_ALIGNMENT = 4
};

static void start_frame(GstTexelFrame *frame, GstTexelDeviceHolder *holder, TxStream *stream,
                        GstBuffer *buffer) {
  *frame = (GstTexelFrame){.holder = holder, .stream = stream, .buffer = buffer};
}

static void release(GstTexelFrame *frame) {
  while (frame->n_maps > 0)
    gst_buffer_unmap(frame->buffer, &frame->maps[--frame->n_maps]);
  if (frame->owns_buffer)
    gst_buffer_unref(frame->buffer);
}

static gboolean fail_to_map(GstTexelFrame *frame, GError **error) {
  g_set_error(error, TX_ERROR, TX_ERROR_FRAME, "the buffer's memory cannot be mapped");
  release(frame);
  return FALSE;
}

/* Plane by plane, so that a buffer with a memory for each is not merged into one. */
static gboolean map_on_host(GstTexelFrame *frame, const TxFrameLayout *layout, GError **error) {
  for (int i = 0; i < layout->n_planes; i++) {
    const TxPlaneLayout *plane = &layout->planes[i];
    guint first, count;
    gsize skip;
    if (!gst_buffer_find_memory(frame->buffer, plane->offset, tx_plane_layout_span(plane), &first,
                                &count, &skip) ||
        !gst_buffer_map_range(frame->buffer, first, (gint)count, &frame->maps[i], GST_MAP_READ))
      return fail_to_map(frame, error);
    frame->n_maps++;
    frame->planes[i] =
        (TxPlane){frame->maps[i].data + skip, plane->pitch, plane->width, plane->height};
  }
  return TRUE;
}

/* GStreamer's streams and the default stream wait for each other by themselves, and an event on
 * the latter would hold up all the former. The holder's own streams do not. */
static gboolean needs_events(const GstTexelFrame *frame) {
  return frame->memory_stream || frame->stream == frame->holder->streams[GST_TEXEL_STEP_KERNEL];
}

/* Mapping may queue an upload on the memory's stream, so the ordering comes after it. */
static gboolean map_cuda_memory(GstTexelFrame *frame, const TxFrameLayout *layout,
                                GstMapFlags flags, GError **error) {
  if (!gst_buffer_map(frame->buffer, &frame->maps[0], flags | GST_TEXEL_MAP_CUDA))
    return fail_to_map(frame, error);
  frame->n_maps = 1;
  tx_frame_layout_planes(layout, frame->maps[0].data, frame->planes);
  /* An input without a stream is kept instead: its producer may refill it from anywhere. */
  frame->memory_stream_must_wait = frame->memory_stream || (flags & GST_MAP_WRITE);
  if (!needs_events(frame) ||
      gst_texel_holder_order(frame->holder, frame->memory_stream, frame->stream, error))
    return TRUE;
  release(frame);
  return FALSE;
}

static gboolean begin_synced(GstTexelFrame *frame, TxAccess access, GError **error) {
  frame->synced = gst_texel_memory_get_synced(gst_buffer_peek_memory(frame->buffer, 0));
  if (frame->holder->has_foreign_streams)
    tx_synced_expect_foreign_streams(frame->synced);
  if (tx_synced_begin(frame->synced, frame->stream, access, frame->planes, error))
    return TRUE;
  release(frame);
  return FALSE;
}

gboolean gst_texel_frame_open_spare(GstTexelFrame *frame, GstTexelDeviceHolder *holder,
                                    TxStream *stream, GstBuffer *buffer, TxAccess access,
                                    GError **error) {
  start_frame(frame, holder, stream, buffer);
  frame->owns_buffer = TRUE;
  return buffer && begin_synced(frame, access, error);
}

static gboolean find_cuda_memory(GstTexelFrame *frame) {
  return gst_texel_cuda_is_reachable(frame->buffer, frame->holder->device, &frame->memory_stream);
}

const uint8_t *gst_texel_frame_read_table(GstTexelFrame *frame, TxSynced *table, GError **error) {
  for (int t = 0; t < frame->n_tables; t++)
    if (frame->tables[t] == table)
      return frame->table_addresses[t];
  g_return_val_if_fail(frame->n_tables < GST_TEXEL_MAX_TABLES, NULL);
  TxPlane planes[TX_MAX_PLANES];
  if (!tx_synced_begin(table, frame->stream, TX_ACCESS_READ, planes, error))
    return NULL;
  frame->table_addresses[frame->n_tables] = planes[0].data;
  frame->tables[frame->n_tables++] = table;
  return planes[0].data;
}

static gboolean end_pixels(GstTexelFrame *frame, gboolean same_work, GError **error) {
  gboolean ok = TRUE;
  if (frame->synced)
    ok = tx_synced_end(frame->synced, frame->stream, error);
  else if (frame->memory_stream_must_wait)
    ok = gst_texel_holder_order(frame->holder, frame->stream, frame->memory_stream, error);
  if (ok && frame->must_outlive_work)
    ok = gst_texel_holder_keep_input(frame->holder, frame->stream, frame->buffer, same_work, error);
  release(frame);
  return ok;
}

gboolean gst_texel_frames_end(GstTexelFrame *frames, int n_frames, gboolean ok, GError **error) {
  gboolean keeps_one = FALSE;
  for (int i = n_frames - 1; i >= 0; i--) {
    GstTexelFrame *frame = &frames[i];
    for (int t = 0; t < frame->n_tables; t++)
      ok = tx_synced_end(frame->tables[t], frame->stream, ok ? error : NULL) && ok;
    ok = end_pixels(frame, keeps_one, ok ? error : NULL) && ok;
    keeps_one |= frame->must_outlive_work;
  }
  return ok;
}

gboolean gst_texel_frame_end(GstTexelFrame *frame, GError **error) {
  return gst_texel_frames_end(frame, 1, TRUE, error);
}

/* A copy of the frame in the pinned host side of a spare buffer. */
static GstBuffer *stage(GstTexelDeviceHolder *holder, GstTexelSparePool *spares, GstBuffer *buffer,
                        const GstTexelFrameType *type, const TxFrameLayout *layout,
                        GError **error) {
  g_autoptr(GstBuffer) staged =
      gst_texel_spare_pool_acquire(spares, holder->allocator, type->caps, error);
  if (!staged)
    return NULL;
  uint8_t *block = tx_synced_host(gst_texel_buffer_get_synced(staged, &type->layout),
                                  TX_ACCESS_OVERWRITE, error);
  GstTexelFrame source = {.buffer = buffer};
  if (!block || !map_on_host(&source, layout, error))
    return NULL;
  TxPlane planes[TX_MAX_PLANES];
  tx_frame_layout_planes(&type->layout, block, planes);
  tx_host_stage(layout, planes, source.planes, holder->n_threads);
  release(&source);
  return g_steal_pointer(&staged);
}

GstBuffer *gst_texel_frame_upload(GstTexelDeviceHolder *holder, GstTexelSparePool *spares,
                                  GstBuffer *buffer, const GstTexelFrameType *type,
                                  const TxFrameLayout *layout, GError **error) {
  TxSynced *synced = gst_texel_buffer_get_synced(buffer, layout);
  g_autoptr(GstBuffer) ours = synced && tx_synced_device(synced) == holder->device
                                  ? gst_buffer_ref(buffer)
                                  : stage(holder, spares, buffer, type, layout, error);
  if (!ours)
    return NULL;
  synced = gst_texel_memory_get_synced(gst_buffer_peek_memory(ours, 0));
  if (tx_synced_head(synced) == TX_HEAD_AT_HOST) {
    TxStream *stream = gst_texel_holder_stream(holder, GST_TEXEL_STEP_UPLOAD, error);
    if (!stream || !tx_synced_push(synced, stream, error))
      return NULL;
  }
  return g_steal_pointer(&ours);
}

static gboolean read_on_gpu(GstTexelFrame *frame, GstTexelSparePool *spares,
                            const GstTexelFrameType *type, const TxFrameLayout *layout,
                            GError **error) {
  if (find_cuda_memory(frame)) {
    frame->must_outlive_work = !frame->memory_stream || gst_texel_cuda_needs_upload(frame->buffer);
    return map_cuda_memory(frame, layout, GST_MAP_READ, error);
  }
  GstBuffer *ours =
      gst_texel_frame_upload(frame->holder, spares, frame->buffer, type, layout, error);
  return gst_texel_frame_open_spare(frame, frame->holder, frame->stream, ours, TX_ACCESS_READ,
                                    error);
}

/* Kernels load whole words, at 32-bit offsets into a plane. */
static gboolean suits_kernels(const GstTexelFrame *frame, const TxFrameLayout *layout) {
  for (const TxPlane *plane = frame->planes; plane < frame->planes + layout->n_planes; plane++)
    if (((uintptr_t)plane->data | plane->pitch) % KERNEL_ALIGNMENT != 0 ||
        (uint64_t)plane->pitch * (uint64_t)plane->height > UINT32_MAX)
      return FALSE;
  return TRUE;
}

gboolean gst_texel_frame_repack(GstTexelFrame *frame, GstTexelSparePool *spares,
                                const GstTexelFrameType *type, GError **error) {
  GstTexelFrame source = *frame;
  GstTexelDeviceHolder *holder = source.holder;
  GstBuffer *spare = gst_texel_spare_pool_acquire(spares, holder->allocator, type->caps, error);
  gboolean begun =
      gst_texel_frame_open_spare(frame, holder, source.stream, spare, TX_ACCESS_OVERWRITE, error);
  gboolean ok = begun && tx_device_copy_planes(holder->device, source.stream, TX_COPY_ON_DEVICE,
                                               &type->layout, frame->planes, source.planes, error);
  ok = gst_texel_frame_end(&source, ok ? error : NULL) && ok;
  if (begun && !ok)
    gst_texel_frame_end(frame, NULL);
  return ok;
}

gboolean gst_texel_frame_read(GstTexelFrame *frame, GstTexelDeviceHolder *holder,
                              GstTexelSparePool *spares, TxStream *stream, GstBuffer *buffer,
                              const GstTexelFrameType *type, const TxFrameLayout *layout,
                              GError **error) {
  start_frame(frame, holder, stream, buffer);
  if (tx_device_is_cpu(holder->device))
    return map_on_host(frame, layout, error);
  return read_on_gpu(frame, spares, type, layout, error) &&
         (suits_kernels(frame, layout) || gst_texel_frame_repack(frame, spares, type, error));
}

gboolean gst_texel_frame_write(GstTexelFrame *frame, GstTexelDeviceHolder *holder, TxStream *stream,
                               GstBuffer *buffer, const GstTexelFrameType *type, GError **error) {
  start_frame(frame, holder, stream, buffer);
  if (!find_cuda_memory(frame))
    return begin_synced(frame, TX_ACCESS_OVERWRITE, error);
  TxFrameLayout layout;
  return gst_texel_layout_from_buffer(&layout, type, buffer, error) &&
         map_cuda_memory(frame, &layout, GST_MAP_WRITE, error);
}

TxStream *gst_texel_frame_choose_stream(GstTexelDeviceHolder *holder, GstBuffer *in, GstBuffer *out,
                                        GError **error) {
  TxStream *stream = NULL;
  if (!gst_texel_cuda_is_reachable(out, holder->device, &stream))
    gst_texel_cuda_is_reachable(in, holder->device, &stream);
  return stream ? stream : gst_texel_holder_stream(holder, GST_TEXEL_STEP_KERNEL, error);
}
