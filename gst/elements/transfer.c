/* texelupload starts a frame's copy to the GPU, and texeldownload its copy back. Neither waits.
 *
 *   gst-launch-1.0 videotestsrc ! texelupload ! texelsample angle=10 ! texeldownload ! fakesink
 *
 * To or from CUDAMemory they are filters without a kernel, for which the base copies on the GPU. */
#include "gst/base/filter.h"
#include "gst/caps/bayer.h"
#include "gst/caps/bits.h"
#include "gst/elements/elements.h"
#include "gst/log.h"
#include "gst/memory/caps-features.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

G_DECLARE_FINAL_TYPE(GstTexelUpload, gst_texel_upload, GST, TEXEL_UPLOAD, GstTexelFilter)
G_DECLARE_FINAL_TYPE(GstTexelDownload, gst_texel_download, GST, TEXEL_DOWNLOAD, GstTexelFilter)

struct _GstTexelUpload {
  GstTexelFilter parent;
};

struct _GstTexelDownload {
  GstTexelFilter parent;
};

G_DEFINE_TYPE(GstTexelUpload, gst_texel_upload, GST_TYPE_TEXEL_FILTER)
G_DEFINE_TYPE(GstTexelDownload, gst_texel_download, GST_TYPE_TEXEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE(texelupload, "texelupload", GST_RANK_NONE, gst_texel_upload_get_type())
GST_ELEMENT_REGISTER_DEFINE(texeldownload, "texeldownload", GST_RANK_NONE,
                            gst_texel_download_get_type())

static GstCaps *all_caps(void) {
  GstCaps *caps = gst_texel_raw_caps();
  gst_caps_append(caps, gst_caps_new_empty_simple(GST_TEXEL_BITS_MEDIA_TYPE));
  gst_caps_append(caps, gst_texel_bayer_caps());
  return caps;
}

static void set_passthrough(GstBaseTransform *base, gboolean passthrough) {
  GST_DEBUG_OBJECT(base, "passthrough: %s", passthrough ? "yes" : "no");
  gst_base_transform_set_passthrough(base, passthrough);
}

/* Takes a buffer in any memory but CUDAMemory, or NULL, and gives one that the peer can read. */
static GstBuffer *suit_peer(GstTexelTransform *element, GstBuffer *buffer, GError **error) {
  GstTexelOutput *output = gst_texel_filter_output(GST_TEXEL_FILTER(element));
  return buffer ? gst_texel_suit_strides(&output->peer_strides, GST_BASE_TRANSFORM_SRC_PAD(element),
                                         &output->type, buffer, error)
                : NULL;
}

static gboolean upload_start(GstTexelFilter *filter, GError **error) {
  TxDevice *device = gst_texel_transform_holder(GST_TEXEL_TRANSFORM(filter))->device;
  set_passthrough(GST_BASE_TRANSFORM(filter), tx_device_is_cpu(device));
  return TRUE;
}

static GstBuffer *upload_produce(GstTexelTransform *element, GstBuffer *in, GError **error) {
  GstBaseTransform *base = GST_BASE_TRANSFORM(element);
  GstTexelInput *input = gst_texel_filter_input(GST_TEXEL_FILTER(element));
  if (!gst_texel_filter_keeps_shape(GST_TEXEL_FILTER(element)) &&
      !gst_base_transform_is_passthrough(base))
    return GST_TEXEL_TRANSFORM_CLASS(gst_texel_upload_parent_class)->produce(element, in, error);
  /* A frame under a crop meta is left to the element that crops, which knows its real size. */
  if (gst_texel_caps_is_cuda(input->type.caps) || gst_buffer_get_video_crop_meta(in))
    return gst_buffer_ref(in);
  if (gst_base_transform_is_passthrough(base))
    return suit_peer(element, gst_buffer_ref(in), error);

  GstTexelDeviceHolder *holder = gst_texel_transform_holder(element);
  if (!gst_texel_input_accept(input, holder, in, error))
    return NULL;
  GstBuffer *out = gst_texel_input_upload(input, holder, in, error);
  if (out && out != in)
    GST_BASE_TRANSFORM_GET_CLASS(base)->copy_metadata(base, in, out);
  return suit_peer(element, out, error);
}

static void gst_texel_upload_class_init(GstTexelUploadClass *klass) {
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Texel upload", "Filter/Video",
                                        "Puts frames into GPU memory", "The texel authors");
  gst_texel_filter_class_add_pads(GST_TEXEL_FILTER_CLASS(klass), all_caps(), all_caps());
  GST_TEXEL_FILTER_CLASS(klass)->start = upload_start;
  GST_TEXEL_TRANSFORM_CLASS(klass)->produce = upload_produce;
}

static void gst_texel_upload_init(GstTexelUpload *self) {}

static gboolean download_set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out) {
  if (!GST_BASE_TRANSFORM_CLASS(gst_texel_download_parent_class)->set_caps(base, in, out))
    return FALSE;
  set_passthrough(base, !gst_texel_caps_is_cuda(in));
  return TRUE;
}

static GstBuffer *download_produce(GstTexelTransform *element, GstBuffer *in, GError **error) {
  g_autoptr(GstBuffer) out =
      gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(element))
          ? suit_peer(element, gst_buffer_ref(in), error)
          : GST_TEXEL_TRANSFORM_CLASS(gst_texel_download_parent_class)->produce(element, in, error);
  if (!out || !gst_texel_holder_pull(gst_texel_transform_holder(element), out, error))
    return NULL;
  return g_steal_pointer(&out);
}

static void gst_texel_download_class_init(GstTexelDownloadClass *klass) {
  GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(element_class, "Texel download", "Filter/Video",
                                        "Brings frames back to the host", "The texel authors");
  g_autoptr(GstCaps) sink = gst_texel_caps_add_cuda(all_caps());
  g_autoptr(GstCaps) src = all_caps();
  gst_element_class_add_pad_template(
      element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, sink));
  gst_element_class_add_pad_template(element_class,
                                     gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, src));
  GST_BASE_TRANSFORM_CLASS(klass)->set_caps = download_set_caps;
  GST_TEXEL_TRANSFORM_CLASS(klass)->produce = download_produce;
}

static void gst_texel_download_init(GstTexelDownload *self) {}
