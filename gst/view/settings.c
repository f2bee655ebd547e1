#include "gst/view/settings.h"

#include "common/error.h"

#define FIELD(name) offsetof(GstTexelSettings, name)
#define CONTROLLABLE GST_TEXEL_PROPERTY_CONTROLLABLE
#define LOADS GST_TEXEL_PROPERTY_LOADS

/* A control binding divides its range of 0 to 1 evenly among an enum's entries, whatever their
 * values. Every filter but the last has two names so that each keeps its part of that range:
 * changing the count or the order here changes what stored control curves select. */
const GEnumValue gst_texel_filters[] = {
    {TX_FILTER_NEAREST, "The nearest pixel", "nearest"},
    {TX_FILTER_NEAREST, "Another name for nearest", "nearest-neighbour"},
    {TX_FILTER_LINEAR, "Bilinear", "linear"},
    {TX_FILTER_LINEAR, "Another name for linear", "bilinear"},
    {TX_FILTER_CUBIC, "Catmull-Rom", "cubic"},
    {TX_FILTER_CUBIC, "Another name for cubic", "bicubic"},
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

static const GEnumValue alpha_modes[] = {
    {TX_ALPHA_INDEPENDENT, "Filter each channel by itself", "independent"},
    {TX_ALPHA_WEIGHTED, "Take no colour from what is transparent", "weighted"},
    {TX_ALPHA_FLATTEN, "As weighted, and then lay the picture over border-color", "flatten"},
    {0},
};

static const GEnumValue fits[] = {
    {TX_FIT_STRETCH, "Fill the output with the whole picture", "stretch"},
    {TX_FIT_CONTAIN, "Keep the aspect and show the whole picture (letterbox)", "contain"},
    {TX_FIT_COVER, "Keep the aspect and fill the output", "cover"},
    {0},
};

static const GEnumValue lens_models[] = {
    {TX_WARP_NONE, "As the file says", "auto"},
    {TX_WARP_PINHOLE, "OpenCV's ordinary model", "pinhole"},
    {TX_WARP_FISHEYE, "OpenCV's fisheye model, also called equidistant", "fisheye"},
    {0},
};

static const GEnumValue projections[] = {
    {TX_PROJECTION_LENS, "A calibrated camera", "lens"},
    {TX_PROJECTION_EQUIRECT, "An equirectangular panorama of 360 by 180 degrees", "equirect"},
    {TX_PROJECTION_FISHEYE, "An ideal equidistant fisheye", "fisheye"},
    {TX_PROJECTION_DUAL_FISHEYE, "Two of those side by side, the front one on the right",
     "dual-fisheye"},
    {0},
};

static const GEnumValue surfaces[] = {
    {TX_SURFACE_FLAT, "Straight lines stay straight", "flat"},
    {TX_SURFACE_EQUIRECT, "Longitude and latitude", "equirect"},
    {TX_SURFACE_CYLINDER, "Longitude and height", "cylinder"},
    {TX_SURFACE_FISHEYE, "An ideal equidistant fisheye", "fisheye"},
    {TX_SURFACE_STEREOGRAPHIC, "Circles stay circles, as in a little planet", "stereographic"},
    {0},
};

static const char *complain_of_crop(const void *field) {
  return *(const int *)field < 0 ? "it must be 0 or more" : NULL;
}

static const char *complain_of_zoom(const void *field) {
  return *(const double *)field <= 0 ? "it must be above 0; to flip, use video-direction" : NULL;
}

static const char *complain_of_direction(const void *field) {
  return *(const int *)field == GST_VIDEO_ORIENTATION_CUSTOM
             ? "in place of custom, use angle or matrix"
             : NULL;
}

gboolean gst_texel_parse_corners(const char *text, void *list, GError **error) {
  return tx_number_list_parse(list, text, error) && tx_geometry_check_corners(list, error);
}

static gboolean parse_matrix(const char *text, void *list, GError **error) {
  return tx_number_list_parse(list, text, error) && tx_geometry_check_matrix(list, error);
}

const GstTexelProperty gst_texel_interpolation_properties[] = {
    {"filter", "Filter", "How to interpolate between pixels", G_TYPE_ENUM, FIELD(filter),
     CONTROLLABLE, .initial = TX_FILTER_LINEAR, .enum_name = "GstTexelSampleFilter",
     .enum_values = gst_texel_filters},
    {"antialias", "Antialias", "Widen the filter where the picture is reduced", G_TYPE_BOOLEAN,
     FIELD(antialias), CONTROLLABLE, .initial = FALSE},
    {0},
};

const GstTexelProperty gst_texel_border_properties[] = {
    {"address-mode", "Address mode", "What lies outside the picture", G_TYPE_ENUM, FIELD(address_x),
     CONTROLLABLE, .initial = TX_ADDRESS_CLIP, .enum_name = "GstTexelAddressMode",
     .enum_values = address_modes + 1},
    {"address-mode-y", "Vertical address mode", "What lies above and below the picture",
     G_TYPE_ENUM, FIELD(address_y), CONTROLLABLE, .initial = GST_TEXEL_ADDRESS_SAME,
     .enum_name = "GstTexelAddressModeY", .enum_values = address_modes},
    {"border-color", "Border color", "The border's colour, as 0xAARRGGBB", G_TYPE_UINT,
     FIELD(border_argb), CONTROLLABLE, .initial = 0},
    {"alpha-mode", "Alpha mode", "What transparent pixels, and a transparent border, count for",
     G_TYPE_ENUM, FIELD(alpha_mode), CONTROLLABLE, .initial = TX_ALPHA_INDEPENDENT,
     .enum_name = "GstTexelAlphaMode", .enum_values = alpha_modes},
    {0},
};

const GstTexelProperty gst_texel_crop_properties[] = {
    {"crop-left", "Crop left", "Pixels to remove on the left", G_TYPE_INT, FIELD(crop.left),
     CONTROLLABLE, .complain = complain_of_crop},
    {"crop-right", "Crop right", "Pixels to remove on the right", G_TYPE_INT, FIELD(crop.right),
     CONTROLLABLE, .complain = complain_of_crop},
    {"crop-top", "Crop top", "Pixels to remove at the top", G_TYPE_INT, FIELD(crop.top),
     CONTROLLABLE, .complain = complain_of_crop},
    {"crop-bottom", "Crop bottom", "Pixels to remove at the bottom", G_TYPE_INT, FIELD(crop.bottom),
     CONTROLLABLE, .complain = complain_of_crop},
    {0},
};

const GstTexelProperty gst_texel_pad_direction_properties[] = {
    {"video-direction", "Video direction", "How to turn or flip the picture; auto follows its tags",
     G_TYPE_ENUM, FIELD(direction), .initial = GST_VIDEO_ORIENTATION_AUTO,
     .enum_name = "GstVideoOrientationMethod", .complain = complain_of_direction},
    {0},
};

const GstTexelProperty gst_texel_picture_properties[] = {
    {"source-corners", "Source corners",
     "x,y four times, from the top left clockwise: the quadrilateral that becomes the whole "
     "picture",
     G_TYPE_STRING, FIELD(geometry.source_corners), .parse = gst_texel_parse_corners},
    {"video-direction", .type = G_TYPE_ENUM, FIELD(direction), GST_TEXEL_PROPERTY_OVERRIDES,
     .complain = complain_of_direction},
    {0},
};

const GstTexelProperty gst_texel_geometry_properties[] = {
    {"fit", "Fit", "How the picture fills an output of another aspect", G_TYPE_ENUM,
     FIELD(geometry.fit), CONTROLLABLE, .initial = TX_FIT_STRETCH, .enum_name = "GstTexelFit",
     .enum_values = fits},
    {"zoom", "Zoom", "Above 0; above 1 magnifies, about the output's centre", G_TYPE_DOUBLE,
     FIELD(geometry.zoom), CONTROLLABLE, .initial = 1, .complain = complain_of_zoom},
    {"angle", "Angle", "Degrees clockwise, about the output's centre", G_TYPE_DOUBLE,
     FIELD(geometry.angle), CONTROLLABLE, .initial = 0},
    {"pan-x", "Pan x", "Moves the picture right, in output pixels", G_TYPE_DOUBLE,
     FIELD(geometry.pan_x), CONTROLLABLE, .initial = 0},
    {"pan-y", "Pan y", "Moves the picture down, in output pixels", G_TYPE_DOUBLE,
     FIELD(geometry.pan_y), CONTROLLABLE, .initial = 0},
    {"corners", "Corners",
     "x,y four times, from the top left clockwise: where the corners of the output frame land",
     G_TYPE_STRING, FIELD(geometry.corners), .parse = gst_texel_parse_corners},
    {"matrix", "Matrix",
     "6 or 9 numbers, row by row, that map output coordinates to input coordinates; replaces all "
     "other geometry but the crop",
     G_TYPE_STRING, FIELD(geometry.matrix), .parse = parse_matrix},
    {"normalized-coords", "Normalized coordinates",
     "Take the matrix, the corners and pan in fractions of the frame", G_TYPE_BOOLEAN,
     FIELD(geometry.normalized), .initial = FALSE},
    {0},
};

const GstTexelProperty gst_texel_lens_properties[] = {
    {"calibration", "Calibration",
     "Path of a calibration file, or several with commas between them", G_TYPE_STRING,
     FIELD(calibration), .flags = LOADS},
    {"camera", "Camera", "Which of the file's cameras, such as cam0, left or 2", G_TYPE_STRING,
     FIELD(camera), .flags = LOADS},
    {"lens-model", "Lens model", "The model of a calibration that does not say", G_TYPE_ENUM,
     FIELD(lens_model), LOADS, .initial = TX_WARP_NONE, .enum_name = "GstTexelLensModel",
     .enum_values = lens_models},
    {"stereo-rectify", "Stereo rectify",
     "Rectify a stereo pair by the file's R and T, as cv::stereoRectify does", G_TYPE_BOOLEAN,
     FIELD(stereo_rectify), LOADS, .initial = FALSE},
    {"projection", "Projection", "What the input is", G_TYPE_ENUM, FIELD(projection), LOADS,
     .initial = TX_PROJECTION_LENS, .enum_name = "GstTexelProjection", .enum_values = projections},
    {"balance", "Balance",
     "0 shows only valid pixels, 1 all pixels; -1 keeps the calibration's view", G_TYPE_DOUBLE,
     FIELD(lens.balance), CONTROLLABLE, .initial = -1, .least = -1, .most = 1},
    {"input-fov", "Input field of view",
     "Degrees across the width of the frame for projection=fisheye, or of each half for "
     "dual-fisheye",
     G_TYPE_DOUBLE, FIELD(lens.input_fov), CONTROLLABLE, .initial = 180, .least = 1, .most = 720},
    {"yaw", "Yaw", "Degrees that the view turns right", G_TYPE_DOUBLE, FIELD(lens.aim.yaw),
     CONTROLLABLE, .initial = 0},
    {"pitch", "Pitch", "Degrees that the view turns up", G_TYPE_DOUBLE, FIELD(lens.aim.pitch),
     CONTROLLABLE, .initial = 0},
    {"roll", "Roll", "Degrees that the camera turns clockwise", G_TYPE_DOUBLE, FIELD(lens.aim.roll),
     CONTROLLABLE, .initial = 0},
    {"fov", "Field of view",
     "Degrees across the view's width; 0 is the calibration's view, or else 90", G_TYPE_DOUBLE,
     FIELD(lens.aim.fov), CONTROLLABLE, .initial = 0, .least = 0, .most = 179},
    {0},
};

const GstTexelProperty gst_texel_panorama_properties[] = {
    {"output-projection", "Output projection", "What the view is drawn on", G_TYPE_ENUM,
     FIELD(lens.surface), CONTROLLABLE, .initial = TX_SURFACE_FLAT,
     .enum_name = "GstTexelOutputProjection", .enum_values = surfaces},
    {"output-fov", "Output field of view",
     "Degrees across a view that is not flat; 0 is 360 for equirect and cylinder, or else 180",
     G_TYPE_DOUBLE, FIELD(lens.output_fov), CONTROLLABLE, .initial = 0, .least = 0, .most = 360},
    {"blend-width", "Blend width",
     "Degrees over which a dual fisheye's lenses are cross-faded; -1 is half of their overlap",
     G_TYPE_DOUBLE, FIELD(lens.blend_width), CONTROLLABLE, .initial = -1, .least = -1, .most = 180},
    {0},
};

const GstTexelProperty gst_texel_extend_properties[] = {
    {"extend", "Extend",
     "Let the geometry reach past the corrected picture's frame, as far as the lens sees",
     G_TYPE_BOOLEAN, FIELD(extend), CONTROLLABLE, .initial = FALSE},
    {0},
};

const GstTexelProperty gst_texel_map_properties[] = {
    {"map", "Map", "Path of a .npy, PGM or EXR file with both axes, or with x", G_TYPE_STRING,
     FIELD(map), .flags = LOADS},
    {"map-y", "Y map", "Path of the file with y, where there are two", G_TYPE_STRING, FIELD(map_y),
     .flags = LOADS},
    {0},
};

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
