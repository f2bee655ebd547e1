/* A view of one plane of pixels, for C, C++ and CUDA. This header stands alone, so that a file of
 * kernels need not include GStreamer. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* It owns nothing, and is passed by value, to kernels too. */
typedef struct GstTexelPlane {
  uint8_t *data;
  size_t pitch; /* bytes from one row to the next */
  int width;    /* in the plane's own pixels; a pair of NV12's chroma samples is one */
  int height;
} GstTexelPlane;

#ifdef __CUDACC__
#define GST_TEXEL_INLINE static inline __host__ __device__
#else
#define GST_TEXEL_INLINE static inline
#endif

GST_TEXEL_INLINE uint8_t *gst_texel_plane_row(GstTexelPlane plane, int y) {
  return plane.data + (size_t)y * plane.pitch;
}

GST_TEXEL_INLINE uint8_t *gst_texel_plane_pixel(GstTexelPlane plane, int x, int y,
                                                int pixel_bytes) {
  return gst_texel_plane_row(plane, y) + (size_t)x * (size_t)pixel_bytes;
}

#undef GST_TEXEL_INLINE
