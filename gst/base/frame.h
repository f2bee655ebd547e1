/* From a buffer in any memory to planes that the kernels on a holder's device can reach. Any number
 * of frames may be open for one launch. */
#pragma once

#include "gst/base/device-holder.h"
#include "gst/caps/layout.h"
#include "gst/memory/buffer-pool.h"

#define GST_TEXEL_MAX_TABLES 3

typedef struct GstTexelFrame {
  TxPlane planes[TX_MAX_PLANES];
  gboolean is_unpacked; /* it stands in for the frame that was read (stand-in.h) */

  /* What gst_texel_frame_end() has to undo. */
  GstTexelDeviceHolder *holder;
  TxStream *stream;
  GstBuffer *buffer;
  gboolean owns_buffer;
  TxSynced *synced, *tables[GST_TEXEL_MAX_TABLES];
  const uint8_t *table_addresses[GST_TEXEL_MAX_TABLES];
  int n_tables;
  GstMapInfo maps[TX_MAX_PLANES];
  int n_maps;
  gboolean
      must_outlive_work;   /* the buffer is CUDAMemory that its producer might refill too early */
  TxStream *memory_stream; /* of CUDAMemory; NULL is the default stream */
  gboolean memory_stream_must_wait;
} GstTexelFrame;

/* The stream on which to turn `in` into `out` with the fewest waits. NULL on failure. */
TxStream *gst_texel_frame_choose_stream(GstTexelDeviceHolder *holder, GstBuffer *in, GstBuffer *out,
                                        GError **error);

/* Both make the planes valid for the work given to `stream` until gst_texel_frame_end(), which must
 * follow a success. `layout` is the buffer's own. A frame that kernels cannot read where it is
 * goes through one of `spares`. A buffer to write comes from an output's pool. */
gboolean gst_texel_frame_read(GstTexelFrame *frame, GstTexelDeviceHolder *holder,
                              GstTexelSparePool *spares, TxStream *stream, GstBuffer *buffer,
                              const GstTexelFrameType *type, const TxFrameLayout *layout,
                              GError **error);
gboolean gst_texel_frame_write(GstTexelFrame *frame, GstTexelDeviceHolder *holder, TxStream *stream,
                               GstBuffer *buffer, const GstTexelFrameType *type, GError **error);

/* The same for a buffer of texel memory on the holder's device, which it takes. With a NULL buffer
 * it fails, and leaves `error` alone. */
gboolean gst_texel_frame_open_spare(GstTexelFrame *frame, GstTexelDeviceHolder *holder,
                                    TxStream *stream, GstBuffer *buffer, TxAccess access,
                                    GError **error);

/* Ends a frame that was read, and on success opens a compact, aligned copy from `spares` in its
 * place. The copy is made on the holder's device. */
gboolean gst_texel_frame_repack(GstTexelFrame *frame, GstTexelSparePool *spares,
                                const GstTexelFrameType *type, GError **error);

/* Makes a table of one row valid for as long as the open frame is, and gives its address, or NULL
 * on failure. A frame has GST_TEXEL_MAX_TABLES different ones at most. */
const uint8_t *gst_texel_frame_read_table(GstTexelFrame *frame, TxSynced *table, GError **error);

/* The buffer may be released right after this: whoever uses it next is ordered behind the work. */
gboolean gst_texel_frame_end(GstTexelFrame *frame, GError **error);

/* Ends all the open frames of one launch, the last first, whatever fails. `ok` says whether all
 * went well so far; if not, `error` is left alone. Returns whether that is still so. */
gboolean gst_texel_frames_end(GstTexelFrame *frames, int n_frames, gboolean ok, GError **error);

/* A buffer of texel memory on the holder's GPU with the frame in it, or on its way there:
 * `buffer` itself, or a copy without its metadata. NULL on failure. */
GstBuffer *gst_texel_frame_upload(GstTexelDeviceHolder *holder, GstTexelSparePool *spares,
                                  GstBuffer *buffer, const GstTexelFrameType *type,
                                  const TxFrameLayout *layout, GError **error);
