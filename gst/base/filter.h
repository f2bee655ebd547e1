/* The base of the elements that make one frame of one frame, on whichever back end.
 *
 * To GstTexelTransform's device it adds one input and one output: pools, uploads and downloads,
 * memory:CUDAMemory, the limits, and the checks of buffers against their caps and GstVideoMeta.
 * Subclasses with a kernel never see a caps feature or a device. Every GError that a hook returns
 * becomes one bus error. A subclass gets its properties from object-settings.h; the base starts and
 * stops their store, and synchronizes the controlled ones.
 *
 * Of GstBaseTransformClass a subclass may override, chaining up:
 *   transform_meta         called between `prepare` and `process`, unless the buffer is passed on.
 *                          The base keeps the metas that have no tags but "video".
 *   propose_allocation     to offer more metas
 *   sink_event, src_event, query, submit_input_buffer, generate_output
 * and nothing else. Only transfer.c, whose job is the device, and deinterlace.c, which makes a
 * frame of several, go further. */
#pragma once

#include "gst/base/input.h"
#include "gst/base/output.h"
#include "gst/base/transform.h"
#include "gst/view/object-settings.h"

#define GST_TYPE_TEXEL_FILTER (gst_texel_filter_get_type())
G_DECLARE_DERIVABLE_TYPE(GstTexelFilter, gst_texel_filter, GST, TEXEL_FILTER, GstTexelTransform)

/* One frame's planes, as gst_texel_layout_from_caps() describes them, where kernels can reach them.
 * On a GPU every address and pitch is a multiple of 4, and of 128 in texel's own memory. On the CPU
 * the input may have any alignment. */
typedef struct GstTexelFrames {
  const TxPlane *in;
  const TxPlane *out;    /* holds stale pixels: write every byte of every row's pixels */
  GstTexelFrame *source; /* the open frames that they belong to */
  const GstTexelFrame *target;
} GstTexelFrames;

/* Every hook is optional; without `process` frames stay as they are. `transform_caps` runs on any
 * thread, the others on one at a time. */
struct _GstTexelFilterClass {
  GstTexelTransformClass parent_class;

  /* TRUE if the subclass applies GstVideoCropMeta, which is then offered upstream. The input planes
   * of a buffer with that meta are the whole frame that its GstVideoMeta describes, which may be
   * larger than the caps; see gst_texel_input_frame_type(). Otherwise they have the caps' size. */
  gboolean crops;

  /* What `caps` on the pad of `direction` can become on the other pad, best first. All are system
   * memory caps; the base applies the query's filter. Default: the same caps. */
  GstCaps *(*transform_caps)(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps);

  /* As in GstBaseTransform (takes `othercaps`), on system memory caps. Default: just what
   * `transform_caps` makes of `caps`, with no field added. */
  GstCaps *(*fixate_caps)(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps,
                          GstCaps *othercaps);

  /* Going to PAUSED, and back. A `start` that fails is not followed by `stop`. */
  gboolean (*start)(GstTexelFilter *filter, GError **error);
  void (*stop)(GstTexelFilter *filter);

  /* Both caps are within the limits. Not called when a renegotiation leaves both as they were. */
  gboolean (*set_caps)(GstTexelFilter *filter, GstCaps *in, GstCaps *out, GError **error);

  /* First for every buffer, after controlled properties were synchronized: take one snapshot of the
   * settings here. gst_base_transform_reconfigure_src() still applies to this buffer. */
  void (*latch)(GstTexelFilter *filter, GstBuffer *in);

  /* Next, when the caps are settled and the buffer fits them. Setting `*identity` says that the
   * output would equal the input. The base then pushes that very buffer where downstream can take
   * it, and otherwise goes on as usual. */
  gboolean (*prepare)(GstTexelFilter *filter, GstBuffer *in, gboolean *identity, GError **error);

  /* Binds a job to the planes and launches it, by gst_texel_filter_launch() or on the stream of
   * `source`. */
  gboolean (*process)(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error);
};

/* For class_init; takes both caps, and adds their memory:CUDAMemory twins. Leave the sizes open, so
 * that a frame past the limits gets an error that names them. */
void gst_texel_filter_class_add_pads(GstTexelFilterClass *klass, GstCaps *sink, GstCaps *src);

/* For the streaming thread. From `prepare` on, the input has accepted the buffer in hand. */
GstTexelInput *gst_texel_filter_input(GstTexelFilter *filter);
GstTexelOutput *gst_texel_filter_output(GstTexelFilter *filter);

/* Whether the caps of both pads agree in the kind of memory, the format and the size. */
gboolean gst_texel_filter_keeps_shape(GstTexelFilter *filter);

/* A `transform_meta` for a filter that changes colours and moves nothing. */
gboolean gst_texel_filter_keep_places(GstBaseTransform *base, GstBuffer *out, GstMeta *meta,
                                      GstBuffer *in);

/* In `process`: runs the job after the input is ready and before anyone reads the output. */
gboolean gst_texel_filter_launch(const GstTexelFrames *frames, const TxKernel *kernel,
                                 const void *job, GError **error);
