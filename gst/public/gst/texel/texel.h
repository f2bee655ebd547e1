/* texel's interface for applications: pkg-config gstreamer-texel-1.0.
 *
 * Call gst_init() first. After that, any function may be called from any thread, and leaves the
 * thread's current CUDA context as it was. A GError's message names the cause; its domain and code
 * are not part of the interface. */
#pragma once

#include <gst/texel/plane.h>
#include <gst/video/video.h>

G_BEGIN_DECLS

#define GST_TEXEL_API extern __attribute__((visibility("default")))

/* The same types as CUcontext, and as CUstream and cudaStream_t. */
typedef struct CUctx_st *GstTexelCudaContext;
typedef struct CUstream_st *GstTexelCudaStream;

/* Memory */

/* Which side of a texel memory holds the current pixels. */
typedef enum GstTexelHead {
  GST_TEXEL_HEAD_UNINITIALIZED, /* neither: the frame reads as zeroes */
  GST_TEXEL_HEAD_AT_HOST,
  GST_TEXEL_HEAD_AT_DEVICE,
  GST_TEXEL_HEAD_SYNCED, /* both */
} GstTexelHead;

/* Takes any memory, or NULL. The next two functions take only texel memory. */
GST_TEXEL_API gboolean gst_is_texel_memory(GstMemory *memory);

/* A copy that is under way counts as done, since every access waits for it. */
GST_TEXEL_API GstTexelHead gst_texel_memory_get_head(GstMemory *memory);

/* The context of the device side, valid for as long as the memory lives. NULL on the CPU back end,
 * where both sides are the host's. */
GST_TEXEL_API GstTexelCudaContext gst_texel_memory_get_cuda_context(GstMemory *memory);

/* The device side */

typedef enum GstTexelAccess {
  GST_TEXEL_ACCESS_READ,
  GST_TEXEL_ACCESS_MODIFY,    /* read and write */
  GST_TEXEL_ACCESS_OVERWRITE, /* write every pixel: the old ones are neither uploaded nor kept */
} GstTexelAccess;

typedef struct GstTexelMap {
  GstTexelPlane planes[GST_VIDEO_MAX_PLANES];
  int n_planes;
  GstTexelCudaContext context; /* that of the addresses; NULL if they are the host's */

  /* Private. */
  GstMemory *memory;
  GstTexelCudaStream stream;
  GstLockFlags lock;
  gpointer reserved[GST_PADDING];
} GstTexelMap;

/* Makes a frame's device side valid for the work that you give to `stream` from now until
 * gst_texel_buffer_unmap(), which must follow a success. Neither call waits for the GPU. `stream`
 * belongs to the memory's context; NULL is its default stream.
 *
 * Fails unless the buffer is one whole texel memory. To write, the buffer must be writable. If it
 * shares its memory with another buffer, it first gets a copy of its own, made on the device. */
GST_TEXEL_API gboolean gst_texel_buffer_map(GstBuffer *buffer, GstTexelMap *map,
                                            GstTexelAccess access, GstTexelCudaStream stream,
                                            GError **error);

/* Orders every later use of the frame behind your work, so the buffer may be pushed or released at
 * once. The map is ended even on failure. */
GST_TEXEL_API gboolean gst_texel_buffer_unmap(GstTexelMap *map, GError **error);

/* Your own memory
 *
 * Both functions return a buffer of texel memory with a GstVideoMeta, and copy nothing. `flags` is
 * 0 or GST_MEMORY_FLAG_READONLY. `context` is that of the elements that will read the frame, and
 * must outlive them and the buffer; NULL is the first GPU's primary context, which elements use
 * unless told otherwise.
 *
 * `notify(user_data)`, if not NULL, is called on any thread when the buffer's memory is freed and
 * no work uses it any more. On failure they return NULL, and do not call it. */

/* `data` has the size, offsets and strides of `info`. A NULL context also works without a GPU. */
GST_TEXEL_API GstBuffer *gst_texel_buffer_new_wrapped_host(GstMemoryFlags flags,
                                                           const GstVideoInfo *info, gpointer data,
                                                           GstTexelCudaContext context,
                                                           gpointer user_data,
                                                           GDestroyNotify notify, GError **error);

/* `planes` has one entry for each of the format's planes, of which only `data` and `pitch` are
 * read. The frame is ready when the work that `stream` has been given so far is done. */
GST_TEXEL_API GstBuffer *
gst_texel_buffer_new_wrapped_device(GstMemoryFlags flags, const GstVideoInfo *info,
                                    const GstTexelPlane *planes, GstTexelCudaContext context,
                                    GstTexelCudaStream stream, gpointer user_data,
                                    GDestroyNotify notify, GError **error);

/* Geometry
 *
 * Matrices are 3 by 3, row by row. Pixel i covers [i, i + 1), so its centre is at i + 0.5. */

/* Has the next sampling element take `matrix` for its property of that name, for this buffer only.
 * The buffer must be writable. A second call replaces the first. */
GST_TEXEL_API void gst_texel_buffer_set_transform(GstBuffer *buffer, const double matrix[9]);

/* These three take a sampling element, and answer for the latest frame that it has processed, in
 * the pixels of the whole input and output frames. Before the first frame they return FALSE. FALSE
 * leaves the results as they were. */

/* F, from the output to the input, and its inverse; either may be NULL. FALSE behind a lens or a
 * map, which no matrix describes, and if the inverse is asked for and there is none. */
GST_TEXEL_API gboolean gst_texel_get_transform(GstElement *element, double to_input[9],
                                               double to_output[9]);

/* Moves a point from the output to the input. FALSE if it has no source: behind the horizon, or
 * outside the field of a lens. Address modes do not apply, so it may land outside the frame. */
GST_TEXEL_API gboolean gst_texel_map_to_input(GstElement *element, double *x, double *y);

/* The reverse. Behind a lens or a map it is FALSE for a point that the corrected picture does not
 * show, and gives one of the places for a point that it shows several times. */
GST_TEXEL_API gboolean gst_texel_map_to_output(GstElement *element, double *x, double *y);

G_END_DECLS
