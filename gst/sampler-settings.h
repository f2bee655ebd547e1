/* The sampler and geometry properties. Locking is the caller's business. */
#pragma once

#include <gst/video/video.h>

#include "kernels/geometry/geometry.h"
#include "kernels/sample/sample.h"

typedef struct GstTexelCrop {
  int left, right, top, bottom;
} GstTexelCrop;

/* Plain values, so that assignment takes a snapshot. */
typedef struct GstTexelSettings {
  TxFilter filter;
  gboolean antialias;
  TxAddressMode address_x;
  int address_y; /* or GST_TEXEL_ADDRESS_SAME */
  guint border_argb;
  GstTexelCrop crop;
  GstVideoOrientationMethod direction;
  TxGeometry geometry; /* but for its direction, which may depend on a tag */
} GstTexelSettings;

enum {
  GST_TEXEL_ADDRESS_SAME = -1,
  GST_TEXEL_N_LISTS = 3,
};

typedef struct GstTexelProperties {
  GstTexelSettings settings;
  char *list_texts[GST_TEXEL_N_LISTS];
} GstTexelProperties;

void gst_texel_properties_install(GObjectClass *klass);
void gst_texel_properties_init(GstTexelProperties *properties);
void gst_texel_properties_clear(GstTexelProperties *properties);
void gst_texel_properties_get(const GstTexelProperties *properties, guint id, GValue *value);

/* Stores any value. */
void gst_texel_properties_set(GstTexelProperties *properties, guint id, const GValue *value);

/* Fails, naming the property, if one has a value that cannot be used. */
gboolean gst_texel_properties_check(const GstTexelProperties *properties, GError **error);

/* What the crop properties leave of a picture. Fails, naming them, if that is nothing. */
gboolean gst_texel_crop_apply(GstTexelCrop crop, TxShape picture, TxRect *window, GError **error);
