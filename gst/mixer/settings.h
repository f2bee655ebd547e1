/* What the properties of texelmixer and of its pads say. */
#pragma once

#include "gst/view/settings.h"
#include "kernels/compose/plan/canvas.h"

typedef enum GstTexelSizingPolicy {
  GST_TEXEL_SIZING_NONE,
  GST_TEXEL_SIZING_KEEP_ASPECT,
} GstTexelSizingPolicy;

typedef struct GstTexelMixerPadSettings {
  GstTexelSettings picture;

  int x, y, width, height;
  GstTexelSizingPolicy sizing_policy;
  double angle;
  TxNumberList corners;

  double alpha;
  TxOperator op;
  double corner_radius;
  double feather, side_feathers[TX_N_SIDES]; /* a negative one stands for `feather` */
} GstTexelMixerPadSettings;

typedef enum GstTexelMixerLayout {
  GST_TEXEL_LAYOUT_MANUAL,
  GST_TEXEL_LAYOUT_GRID,
} GstTexelMixerLayout;

typedef enum GstTexelMixerBlend {
  GST_TEXEL_BLEND_OVER,
  GST_TEXEL_BLEND_AVERAGE,
} GstTexelMixerBlend;

typedef struct GstTexelMixerSettings {
  TxBackground background;
  GstTexelMixerBlend blend;
  GstTexelMixerLayout layout;
  guint columns;
  bool zero_size_is_unscaled;
} GstTexelMixerSettings;

/* For class_init: these install the properties. The pad's class needs GstVideoDirection. */
void gst_texel_class_use_mixer_settings(void *klass);
void gst_texel_class_use_mixer_pad_settings(void *klass);
