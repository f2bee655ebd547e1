/* Stands in for cuda-bridge.c without gstreamer-cuda-1.0. No GstTexelCuda ever exists. */
#include "gst/memory/cuda-bridge.h"

GstCaps *gst_texel_cuda_caps(void) {
  return gst_caps_new_empty();
}

TxDevice *gst_texel_cuda_open(GstTexelCuda **cuda, GstElement *element, int ordinal,
                              GError **error) {
  return tx_device_new_cuda(MAX(ordinal, 0), error);
}

void gst_texel_cuda_free(GstTexelCuda *cuda) {}

GstContext *gst_texel_cuda_new_context(GstTexelCuda *cuda) {
  return NULL;
}

TxDevice *gst_texel_cuda_adopt(GstTexelCuda *cuda, GstBuffer *buffer, int ordinal, GError **error) {
  return NULL;
}

GstBufferPool *gst_texel_cuda_new_pool(GstTexelCuda *cuda, GstCaps *caps, guint *size) {
  return NULL;
}

GstBufferPool *gst_texel_cuda_choose_pool(GstTexelCuda *cuda, GstQuery *allocation) {
  return NULL;
}

gboolean gst_texel_buffer_is_cuda(GstBuffer *buffer) {
  return FALSE;
}

gboolean gst_texel_cuda_needs_upload(GstBuffer *buffer) {
  return FALSE;
}

gboolean gst_texel_cuda_is_reachable(GstBuffer *buffer, TxDevice *device, TxStream **stream) {
  return FALSE;
}
