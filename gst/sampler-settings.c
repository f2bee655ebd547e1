#include "gst/sampler-settings.h"

#include "common/error.h"

enum {
  PROP_FILTER = 1,
  PROP_ANTIALIAS,
  PROP_ADDRESS_MODE,
  PROP_ADDRESS_MODE_Y,
  PROP_BORDER_COLOR,
  PROP_CROP_LEFT,
  PROP_CROP_RIGHT,
  PROP_CROP_TOP,
  PROP_CROP_BOTTOM,
  PROP_VIDEO_DIRECTION,
  PROP_FIT,
  PROP_ZOOM,
  PROP_ANGLE,
  PROP_PAN_X,
  PROP_PAN_Y,
  PROP_NORMALIZED_COORDS,
  PROP_FIRST_LIST,
};

#define FIELD(name) G_STRUCT_OFFSET(GstTexelSettings, name)

/* Each field has the C type of its property's value. */
static const glong fields[] = {
    [PROP_FILTER] = FIELD(filter),
    [PROP_ANTIALIAS] = FIELD(antialias),
    [PROP_ADDRESS_MODE] = FIELD(address_x),
    [PROP_ADDRESS_MODE_Y] = FIELD(address_y),
    [PROP_BORDER_COLOR] = FIELD(border_argb),
    [PROP_CROP_LEFT] = FIELD(crop.left),
    [PROP_CROP_RIGHT] = FIELD(crop.right),
    [PROP_CROP_TOP] = FIELD(crop.top),
    [PROP_CROP_BOTTOM] = FIELD(crop.bottom),
    [PROP_VIDEO_DIRECTION] = FIELD(direction),
    [PROP_FIT] = FIELD(geometry.fit),
    [PROP_ZOOM] = FIELD(geometry.zoom),
    [PROP_ANGLE] = FIELD(geometry.angle),
    [PROP_PAN_X] = FIELD(geometry.pan_x),
    [PROP_PAN_Y] = FIELD(geometry.pan_y),
    [PROP_NORMALIZED_COORDS] = FIELD(geometry.normalized),
};

static const struct {
  const char *name, *nick, *blurb;
  glong field;
  gboolean (*check)(const TxNumberList *list, GError **error);
} lists[GST_TEXEL_N_LISTS] = {
    {"source-corners", "Source corners",
     "x,y four times, from the top left clockwise: the quadrilateral that becomes the whole "
     "picture",
     FIELD(geometry.source_corners), tx_geometry_check_corners},
    {"corners", "Corners",
     "x,y four times, from the top left clockwise: where the corners of the output frame land",
     FIELD(geometry.corners), tx_geometry_check_corners},
    {"matrix", "Matrix",
     "6 or 9 numbers, row by row, that map output coordinates to input coordinates; replaces all "
     "other geometry but the crop",
     FIELD(geometry.matrix), tx_geometry_check_matrix},
};

static const GEnumValue filters[] = {
    {TX_FILTER_NEAREST, "The nearest pixel", "nearest"},
    {TX_FILTER_LINEAR, "Bilinear", "linear"},
    {TX_FILTER_CUBIC, "Catmull-Rom", "cubic"},
    {TX_FILTER_LANCZOS, "Lanczos with 3 lobes", "lanczos"},
    {0},
};

/* The first is for address-mode-y alone. */
static const GEnumValue address_modes[] = {
    {GST_TEXEL_ADDRESS_SAME, "As address-mode", "same"},
    {TX_ADDRESS_CLIP, "The border colour, with a hard edge", "clip"},
    {TX_ADDRESS_CLAMP, "The border colour, blended with the picture's edge", "clamp"},
    {TX_ADDRESS_CLAMP_TO_EDGE, "The edge pixel", "clamp-to-edge"},
    {TX_ADDRESS_REPEAT, "The picture, tiled", "repeat"},
    {TX_ADDRESS_MIRROR, "The picture, reflected", "mirror"},
    {TX_ADDRESS_MIRROR, "OpenCL's name for mirror", "mirrored-repeat"},
    {TX_ADDRESS_NONE, "Anything", "none"},
    {0},
};

static const GEnumValue fits[] = {
    {TX_FIT_STRETCH, "Fill the output with the whole picture", "stretch"},
    {TX_FIT_CONTAIN, "Keep the aspect and show the whole picture (letterbox)", "contain"},
    {TX_FIT_COVER, "Keep the aspect and fill the output", "cover"},
    {0},
};

static void install_sampler(GObjectClass *klass, GParamFlags flags) {
  g_object_class_install_property(
      klass, PROP_FILTER,
      g_param_spec_enum("filter", "Filter", "How to interpolate between pixels",
                        g_enum_register_static("GstTexelSampleFilter", filters), TX_FILTER_LINEAR,
                        flags));
  g_object_class_install_property(
      klass, PROP_ANTIALIAS,
      g_param_spec_boolean("antialias", "Antialias",
                           "Widen the filter where the picture is reduced", FALSE, flags));
  g_object_class_install_property(
      klass, PROP_ADDRESS_MODE,
      g_param_spec_enum("address-mode", "Address mode", "What lies outside the picture",
                        g_enum_register_static("GstTexelAddressMode", address_modes + 1),
                        TX_ADDRESS_CLIP, flags));
  g_object_class_install_property(
      klass, PROP_ADDRESS_MODE_Y,
      g_param_spec_enum("address-mode-y", "Vertical address mode",
                        "What lies above and below the picture",
                        g_enum_register_static("GstTexelAddressModeY", address_modes),
                        GST_TEXEL_ADDRESS_SAME, flags));
  g_object_class_install_property(klass, PROP_BORDER_COLOR,
                                  g_param_spec_uint("border-color", "Border color",
                                                    "The border's colour, as 0xAARRGGBB", 0,
                                                    G_MAXUINT32, 0, flags));
}

/* The ranges are open, since GObject would answer a number outside with a log line alone, and the
 * stream would run without it. */
static void install_geometry(GObjectClass *klass, GParamFlags flags) {
  static const char *const crops[][3] = {
      {"crop-left", "Crop left", "Pixels to remove on the left"},
      {"crop-right", "Crop right", "Pixels to remove on the right"},
      {"crop-top", "Crop top", "Pixels to remove at the top"},
      {"crop-bottom", "Crop bottom", "Pixels to remove at the bottom"},
  };
  static const char *const moves[][3] = {
      {"angle", "Angle", "Degrees clockwise, about the output's centre"},
      {"pan-x", "Pan x", "Moves the picture right, in output pixels"},
      {"pan-y", "Pan y", "Moves the picture down, in output pixels"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(crops); i++)
    g_object_class_install_property(
        klass, PROP_CROP_LEFT + i,
        g_param_spec_int(crops[i][0], crops[i][1], crops[i][2], G_MININT, G_MAXINT, 0, flags));
  for (guint i = 0; i < G_N_ELEMENTS(moves); i++)
    g_object_class_install_property(klass, PROP_ANGLE + i,
                                    g_param_spec_double(moves[i][0], moves[i][1], moves[i][2],
                                                        -G_MAXDOUBLE, G_MAXDOUBLE, 0, flags));
  g_object_class_install_property(
      klass, PROP_ZOOM,
      g_param_spec_double("zoom", "Zoom", "Above 0; above 1 magnifies, about the output's centre",
                          -G_MAXDOUBLE, G_MAXDOUBLE, 1, flags));
  g_object_class_install_property(
      klass, PROP_FIT,
      g_param_spec_enum("fit", "Fit", "How the picture fills an output of another aspect",
                        g_enum_register_static("GstTexelFit", fits), TX_FIT_STRETCH, flags));
  g_object_class_override_property(klass, PROP_VIDEO_DIRECTION, "video-direction");
}

void gst_texel_properties_install(GObjectClass *klass) {
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  install_sampler(klass, flags | GST_PARAM_CONTROLLABLE);
  install_geometry(klass, flags | GST_PARAM_CONTROLLABLE);
  g_object_class_install_property(
      klass, PROP_NORMALIZED_COORDS,
      g_param_spec_boolean("normalized-coords", "Normalized coordinates",
                           "Take the matrix, the corners and pan in fractions of the frame", FALSE,
                           flags));
  for (guint i = 0; i < GST_TEXEL_N_LISTS; i++)
    g_object_class_install_property(
        klass, PROP_FIRST_LIST + i,
        g_param_spec_string(lists[i].name, lists[i].nick, lists[i].blurb, NULL, flags));
}

void gst_texel_properties_init(GstTexelProperties *properties) {
  *properties = (GstTexelProperties){.settings = {.filter = TX_FILTER_LINEAR,
                                                  .address_y = GST_TEXEL_ADDRESS_SAME,
                                                  .geometry.zoom = 1}};
}

void gst_texel_properties_clear(GstTexelProperties *properties) {
  for (int i = 0; i < GST_TEXEL_N_LISTS; i++)
    g_clear_pointer(&properties->list_texts[i], g_free);
}

void gst_texel_properties_get(const GstTexelProperties *properties, guint id, GValue *value) {
  if (id >= PROP_FIRST_LIST) {
    g_value_set_string(value, properties->list_texts[id - PROP_FIRST_LIST]);
    return;
  }
  const void *field = G_STRUCT_MEMBER_P(&properties->settings, fields[id]);
  if (G_VALUE_HOLDS_DOUBLE(value))
    g_value_set_double(value, *(const double *)field);
  else if (G_VALUE_HOLDS_UINT(value))
    g_value_set_uint(value, *(const guint *)field);
  else if (G_VALUE_HOLDS_INT(value))
    g_value_set_int(value, *(const int *)field);
  else if (G_VALUE_HOLDS_BOOLEAN(value))
    g_value_set_boolean(value, *(const gboolean *)field);
  else
    g_value_set_enum(value, *(const int *)field);
}

void gst_texel_properties_set(GstTexelProperties *properties, guint id, const GValue *value) {
  if (id >= PROP_FIRST_LIST) {
    guint i = id - PROP_FIRST_LIST;
    g_free(properties->list_texts[i]);
    properties->list_texts[i] = g_value_dup_string(value);
    tx_number_list_parse(G_STRUCT_MEMBER_P(&properties->settings, lists[i].field),
                         properties->list_texts[i], NULL);
    return;
  }
  void *field = G_STRUCT_MEMBER_P(&properties->settings, fields[id]);
  if (G_VALUE_HOLDS_DOUBLE(value))
    *(double *)field = g_value_get_double(value);
  else if (G_VALUE_HOLDS_UINT(value))
    *(guint *)field = g_value_get_uint(value);
  else if (G_VALUE_HOLDS_INT(value))
    *(int *)field = g_value_get_int(value);
  else if (G_VALUE_HOLDS_BOOLEAN(value))
    *(gboolean *)field = g_value_get_boolean(value);
  else
    *(int *)field = g_value_get_enum(value);
}

gboolean gst_texel_properties_check(const GstTexelProperties *properties, GError **error) {
  for (int i = 0; i < GST_TEXEL_N_LISTS; i++) {
    TxNumberList list;
    if (!tx_number_list_parse(&list, properties->list_texts[i], error) ||
        !lists[i].check(&list, error)) {
      g_prefix_error(error, "Bad value for %s: ", lists[i].name);
      return FALSE;
    }
  }
  const char *complaint = NULL;
  const GstTexelCrop *crop = &properties->settings.crop;
  if (properties->settings.geometry.zoom <= 0)
    complaint = "Bad value for zoom: it must be above 0; to flip, use video-direction";
  else if (MIN(crop->left, crop->right) < 0)
    complaint = "Bad value for crop-left or crop-right: it must be 0 or more";
  else if (MIN(crop->top, crop->bottom) < 0)
    complaint = "Bad value for crop-top or crop-bottom: it must be 0 or more";
  else if (properties->settings.direction == GST_VIDEO_ORIENTATION_CUSTOM)
    complaint = "Bad value for video-direction: in place of custom, use angle or matrix";
  if (complaint)
    g_set_error_literal(error, TX_ERROR, TX_ERROR_SETTING, complaint);
  return !complaint;
}

gboolean gst_texel_crop_apply(GstTexelCrop crop, TxShape picture, TxRect *window, GError **error) {
  gint64 width = (gint64)picture.width - crop.left - crop.right;
  gint64 height = (gint64)picture.height - crop.top - crop.bottom;
  if (width < 1 || height < 1) {
    g_set_error(error, TX_ERROR, TX_ERROR_SETTING, "%s leave nothing of a %dx%d picture",
                width < 1 ? "crop-left and crop-right" : "crop-top and crop-bottom", picture.width,
                picture.height);
    return FALSE;
  }
  *window = (TxRect){crop.left, crop.top, (int)width, (int)height};
  return TRUE;
}
