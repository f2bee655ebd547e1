/* What the properties of the sampling elements say, and the groups that they come in. */
#pragma once

#include <gst/video/video.h>

#include "gst/view/color-settings.h"
#include "kernels/sample/sample.h"
#include "kernels/warp/projection.h"

typedef struct GstTexelCrop {
  int left, right, top, bottom;
} GstTexelCrop;

enum {
  GST_TEXEL_ADDRESS_SAME = -1,
};

/* Plain values, so that assignment takes a snapshot. The strings are set only for the loader. The
 * fields of a group that a class has not installed are zero. A class with properties of its own
 * makes this the first member of a larger struct. */
typedef struct GstTexelSettings {
  TxColorSettings color;

  TxFilter filter;
  bool antialias;
  TxAddressMode address_x;
  int address_y; /* or GST_TEXEL_ADDRESS_SAME */
  guint border_argb;
  TxAlphaMode alpha_mode;

  GstTexelCrop crop;
  GstVideoOrientationMethod direction;
  TxGeometry geometry; /* without its direction, which a view takes from the field above */

  const char *calibration, *camera;
  TxWarpKind lens_model;
  bool stereo_rectify;
  TxProjection projection;
  TxWarpControls lens;
  bool extend;

  const char *map, *map_y;
} GstTexelSettings;

extern const GEnumValue gst_texel_filters[]; /* of the type GstTexelSampleFilter */

extern const GstTexelProperty gst_texel_interpolation_properties[];
extern const GstTexelProperty gst_texel_border_properties[];
extern const GstTexelProperty gst_texel_crop_properties[];
extern const GstTexelProperty gst_texel_picture_properties[]; /* needs GstVideoDirection */
extern const GstTexelProperty gst_texel_geometry_properties[];
/* In place of the picture and geometry groups. GST_TYPE_VIDEO_ORIENTATION_METHOD must be registered
 * first. */
extern const GstTexelProperty gst_texel_pad_direction_properties[];
extern const GstTexelProperty gst_texel_lens_properties[];
/* For a class that has the lens group, and can cross-fade two lenses. */
extern const GstTexelProperty gst_texel_panorama_properties[];
/* For a class that has both the lens and the picture groups. */
extern const GstTexelProperty gst_texel_extend_properties[];
extern const GstTexelProperty gst_texel_map_properties[];

/* As GstTexelProperty.parse, for a TxNumberList with four corners or none. */
gboolean gst_texel_parse_corners(const char *text, void *list, GError **error);

/* What the crop properties leave of a picture. Fails, naming them, if that is nothing. */
gboolean gst_texel_crop_apply(GstTexelCrop crop, TxShape picture, TxRect *window, GError **error);
