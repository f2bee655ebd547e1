#include "gst/mixer/settings.h"

#include "gst/view/object-settings.h"
#include "gst/view/warp-loader.h"

#define PAD_FIELD(name) offsetof(GstTexelMixerPadSettings, name)
#define FIELD(name) offsetof(GstTexelMixerSettings, name)
#define CONTROLLABLE GST_TEXEL_PROPERTY_CONTROLLABLE

static const GEnumValue operators[] = {
    {TX_OPERATOR_SOURCE, "Replace what is under the picture, alpha too", "source"},
    {TX_OPERATOR_OVER, "Lay the picture over it", "over"},
    {TX_OPERATOR_ADD, "As over, but add the alphas", "add"},
    {0},
};

static const GEnumValue sizing_policies[] = {
    {GST_TEXEL_SIZING_NONE, "Fill the box", "none"},
    {GST_TEXEL_SIZING_KEEP_ASPECT, "Keep the aspect, in the middle of the box",
     "keep-aspect-ratio"},
    {0},
};

#define SIDE_FEATHER(name, nick, side)                                                             \
  {                                                                                                \
    "feather-" name, "Feather " nick,                                                              \
        "The feather of the picture's " name " side (-1: as feather)", G_TYPE_DOUBLE,              \
        PAD_FIELD(side_feathers[side]), CONTROLLABLE, .initial = -1, .least = -1,                  \
                                                      .most = TX_MAX_SIDE                          \
  }

static const GstTexelProperty box_properties[] = {
    {"xpos", "X position", "The box's left edge", G_TYPE_INT, PAD_FIELD(x), .flags = CONTROLLABLE},
    {"ypos", "Y position", "The box's top edge", G_TYPE_INT, PAD_FIELD(y), .flags = CONTROLLABLE},
    {"width", "Width", "The box's width (-1: the picture's)", G_TYPE_INT, PAD_FIELD(width),
     CONTROLLABLE, .initial = -1},
    {"height", "Height", "The box's height (-1: the picture's)", G_TYPE_INT, PAD_FIELD(height),
     CONTROLLABLE, .initial = -1},
    {"sizing-policy", "Sizing policy", "How the picture fills a box of another aspect", G_TYPE_ENUM,
     PAD_FIELD(sizing_policy), CONTROLLABLE, .initial = GST_TEXEL_SIZING_NONE,
     .enum_name = "GstTexelSizingPolicy", .enum_values = sizing_policies},
    {"angle", "Angle", "Degrees clockwise, about the box's centre", G_TYPE_DOUBLE, PAD_FIELD(angle),
     .flags = CONTROLLABLE},
    {"corners", "Corners",
     "x,y four times, from the top left clockwise: where the picture's corners land in the output; "
     "replaces the position and the angle",
     G_TYPE_STRING, PAD_FIELD(corners), .parse = gst_texel_parse_corners},
    {"alpha", "Alpha", "The picture's opacity", G_TYPE_DOUBLE, PAD_FIELD(alpha), CONTROLLABLE,
     .initial = 1, .least = 0, .most = 1},
    {"operator", "Operator", "How the picture meets what is under it", G_TYPE_ENUM, PAD_FIELD(op),
     CONTROLLABLE, .initial = TX_OPERATOR_OVER, .enum_name = "GstTexelOperator",
     .enum_values = operators},
    {"corner-radius", "Corner radius", "Rounds the corners, in output pixels", G_TYPE_DOUBLE,
     PAD_FIELD(corner_radius), CONTROLLABLE, .least = 0, .most = TX_MAX_SIDE},
    {"feather", "Feather",
     "The output pixels over which the picture fades in from the edge of its box, and of what its "
     "lens sees",
     G_TYPE_DOUBLE, PAD_FIELD(feather), CONTROLLABLE, .least = 0, .most = TX_MAX_SIDE},
    SIDE_FEATHER("left", "left", TX_SIDE_LEFT),
    SIDE_FEATHER("right", "right", TX_SIDE_RIGHT),
    SIDE_FEATHER("top", "top", TX_SIDE_TOP),
    SIDE_FEATHER("bottom", "bottom", TX_SIDE_BOTTOM),
    {0},
};

void gst_texel_class_use_mixer_pad_settings(void *klass) {
  const GstTexelProperty *const groups[] = {
      box_properties,
      gst_texel_interpolation_properties,
      gst_texel_crop_properties,
      gst_texel_picture_properties,
      gst_texel_color_properties,
      gst_texel_lens_properties,
      gst_texel_panorama_properties,
      gst_texel_extend_properties,
      gst_texel_map_properties,
  };
  gst_texel_class_use_view_settings(klass);
  gst_texel_class_store(klass)->settings_size = sizeof(GstTexelMixerPadSettings);
  for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
    gst_texel_class_add_properties(klass, groups[i]);
}

static const GEnumValue backgrounds[] = {
    {TX_BACKGROUND_CHECKER, "A chequerboard", "checker"},
    {TX_BACKGROUND_BLACK, "Black", "black"},
    {TX_BACKGROUND_WHITE, "White", "white"},
    {TX_BACKGROUND_TRANSPARENT, "Transparent, or black in a format without alpha", "transparent"},
    {0},
};

static const GEnumValue blends[] = {
    {GST_TEXEL_BLEND_OVER, "Each pad by its operator, in the order of zorder", "over"},
    {GST_TEXEL_BLEND_AVERAGE, "The mean of the pictures, by their weights", "average"},
    {0},
};

static const GEnumValue layouts[] = {
    {GST_TEXEL_LAYOUT_MANUAL, "As each pad says", "manual"},
    {GST_TEXEL_LAYOUT_GRID, "Row by row, in the order of the pads' numbers", "grid"},
    {0},
};

static const GstTexelProperty mixer_properties[] = {
    {"background", "Background", "What shows where no picture does", G_TYPE_ENUM, FIELD(background),
     CONTROLLABLE, .initial = TX_BACKGROUND_BLACK, .enum_name = "GstTexelBackground",
     .enum_values = backgrounds},
    {"blend", "Blend", "What becomes of pictures that overlap", G_TYPE_ENUM, FIELD(blend),
     CONTROLLABLE, .initial = GST_TEXEL_BLEND_OVER, .enum_name = "GstTexelBlend",
     .enum_values = blends},
    {"layout", "Layout", "Where the pictures go", G_TYPE_ENUM, FIELD(layout), CONTROLLABLE,
     .initial = GST_TEXEL_LAYOUT_MANUAL, .enum_name = "GstTexelLayout", .enum_values = layouts},
    {"columns", "Columns", "Of the grid (0: the square root of the number of pads, rounded up)",
     G_TYPE_UINT, FIELD(columns), CONTROLLABLE, .least = 0, .most = 1024},
    {"zero-size-is-unscaled", "Zero size is unscaled",
     "Whether a pad's width or height of 0 stands for the picture's; if not, it hides the picture",
     G_TYPE_BOOLEAN, FIELD(zero_size_is_unscaled), .initial = TRUE},
    {0},
};

void gst_texel_class_use_mixer_settings(void *klass) {
  gst_texel_class_store(klass)->settings_size = sizeof(GstTexelMixerSettings);
  gst_texel_class_add_properties(klass, mixer_properties);
}
