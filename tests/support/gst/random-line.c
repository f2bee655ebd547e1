#include "tests/support/gst/random-line.h"

#include <gst/video/video.h>

#include "tests/support/chance.h"
#include "tests/support/formats.h"

/* Appends one of the texts, one time in `n`. */
#define MAYBE(text, random, n, ...)                                                                \
  do {                                                                                             \
    static const char *const choices[] = {__VA_ARGS__};                                            \
    if (one_in(random, n))                                                                         \
      g_string_append(text, ONE_OF(random, choices));                                              \
  } while (0)

/* GStreamer's default colours change above 576 rows. */
static const int heights[] = {18, 24, 35, 48, 64, 90, 576, 578};
static const int widths[] = {16, 30, 33, 48, 64, 101};

/* Takes `text`. */
static void add_stage(TxLine *line, GString *text) {
  g_ptr_array_add(line->stages, g_string_free(text, FALSE));
}

static const GstVideoFormatInfo *random_format(GRand *random) {
  static const char *const usual[] = {"NV12", "I420", "YUY2", "P010_10LE", "RGBA", "RGB", "GRAY8"};
  const char *name = one_in(random, 3)
                         ? tx_test_formats[g_rand_int_range(random, 0, tx_test_n_formats)].name
                         : ONE_OF(random, usual);
  GstVideoFormat format = gst_video_format_from_string(name);
  return gst_video_format_get_info(format ? format : GST_VIDEO_FORMAT_NV12);
}

/* Each of the fields that caps may leave out is given one time in `n`. */
static void add_optional_fields(GString *caps, GRand *random, int n, gboolean is_rgb) {
  if (is_rgb)
    MAYBE(caps, random, n, ",colorimetry=sRGB", ",colorimetry=1:1:0:0", ",colorimetry=2:1:5:1",
          ",colorimetry=1:0:0:0");
  else
    MAYBE(caps, random, n, ",colorimetry=bt601", ",colorimetry=bt709", ",colorimetry=bt2020",
          ",colorimetry=1:4:0:0", ",colorimetry=1:0:0:0", ",colorimetry=0:3:0:0",
          ",colorimetry=2:0:14:7");
  MAYBE(caps, random, n, ",chroma-site=jpeg", ",chroma-site=mpeg2", ",chroma-site=cosited");
  MAYBE(caps, random, n, ",pixel-aspect-ratio=1/1", ",pixel-aspect-ratio=4/3",
        ",pixel-aspect-ratio=10/11");
  MAYBE(caps, random, n, ",interlace-mode=progressive");
  MAYBE(caps, random, n, ",multiview-mode=mono", ",multiview-mode=mono",
        ",multiview-mode=side-by-side");
}

static char *source_caps(GRand *random) {
  const GstVideoFormatInfo *format = random_format(random);
  GString *caps = g_string_new("video/x-raw,framerate=30/1");
  g_string_append_printf(caps, ",format=%s,width=%d", format->name, ONE_OF(random, widths));
  g_string_append_printf(caps, ",height=%d", ONE_OF(random, heights));
  add_optional_fields(caps, random, 2, GST_VIDEO_FORMAT_INFO_IS_RGB(format));
  return g_string_free(caps, FALSE);
}

static void add_caps_filter(TxLine *line, GRand *random, gboolean may_convert) {
  GString *text = g_string_new("capsfilter caps=\"video/x-raw");
  gboolean is_rgb = FALSE;
  if (may_convert && one_in(random, 3)) {
    const GstVideoFormatInfo *format = random_format(random);
    is_rgb = GST_VIDEO_FORMAT_INFO_IS_RGB(format);
    g_string_append_printf(text, ",format=%s", format->name);
  } else if (may_convert) {
    MAYBE(text, random, 3, ",format={BGRA,RGBA}", ",format={YV12,NV21,Y444}");
  }
  /* A height alone could ask for a very wide frame. */
  if (may_convert && one_in(random, 3)) {
    g_string_append_printf(text, ",height=%d", ONE_OF(random, heights));
    if (one_in(random, 3))
      g_string_append(text, ",width=[2,128,2]");
    else
      g_string_append_printf(text, ",width=%d", ONE_OF(random, widths));
  }
  add_optional_fields(text, random, 3, is_rgb);
  add_stage(line, g_string_append_c(text, '"'));
}

static GString *texel_element(GRand *random, const char *name) {
  GString *text = g_string_new(name);
  MAYBE(text, random, 5, " frames-in-flight=2", " frames-in-flight=4");
  return text;
}

static void add_sampler(TxLine *line, GRand *random, GString *text) {
  MAYBE(text, random, 3, " filter=nearest", " filter=cubic", " filter=lanczos");
  MAYBE(text, random, 5, " antialias=true");
  MAYBE(text, random, 3, " address-mode=clamp", " address-mode=clamp-to-edge",
        " address-mode=repeat", " address-mode=mirror");
  MAYBE(text, random, 4, " border-color=0xff2080c0", " border-color=0x80ffffff");
  MAYBE(text, random, 6, " alpha-mode=weighted", " alpha-mode=flatten");
  MAYBE(text, random, 5, " crop-left=1", " crop-top=2 crop-right=2", " crop-bottom=3");
  MAYBE(text, random, 5, " video-direction=90r", " video-direction=180", " video-direction=horiz",
        " video-direction=ul-lr");
  MAYBE(text, random, 5, " fit=contain", " fit=cover");
  MAYBE(text, random, 2, " angle=5", " angle=-37.5 zoom=1.4", " zoom=0.7", " pan-x=2 pan-y=-0.25",
        " matrix=\"1 0.1 0 0 0.9 2\"",
        " normalized-coords=true corners=\"0.1,0 0.9,0.1 1,1 0,0.9\"");
  add_stage(line, text);
}

/* What should make no difference to the frames. */
static void add_carriers(TxLine *line, GRand *random) {
  static const char *const names[] = {"texelupload", "texeldownload", "queue"};
  for (int n = g_rand_int_range(random, 0, 3); n > 0; n--) {
    const char *name = ONE_OF(random, names);
    add_stage(line, g_str_equal(name, "queue") ? g_string_new(name) : texel_element(random, name));
  }
}

static void add_bits_and_back(TxLine *line, GRand *random) {
  GString *text = texel_element(random, "texelbitrotate");
  MAYBE(text, random, 1, " head-length=8", " head-length=128", " layout=planes",
        " layout=planes plane-mask=0xf0f0", " layout=shuffle", " layout=shuffle block-size=64");
  MAYBE(text, random, 2, " bit-order=msb-first");
  add_stage(line, text);
  add_carriers(line, random);
  add_stage(line, texel_element(random, "texelbitunrotate"));
}

static void add_dither(TxLine *line, GRand *random) {
  GString *text = texel_element(random, "texeldither");
  MAYBE(text, random, 1, "", " method=bayer", " method=floyd-steinberg", " method=atkinson");
  MAYBE(text, random, 2, " bits=2", " bits=5 gamma=2.2", " gamma=0.5");
  add_stage(line, text);
}

/* Returns whether it can change the format and the size. */
static gboolean add_filter(TxLine *line, GRand *random, TxLineFiles files) {
  static const char *const names[] = {"texelsample", "texelsample", "texelsample",
                                      "texeldewarp", "texelremap",  NULL};
  const char *name = ONE_OF(random, names);
  if (!name) {
    add_bits_and_back(line, random);
    return FALSE;
  }
  GString *text = texel_element(random, name);
  if (g_str_equal(name, "texeldewarp")) {
    g_string_append_printf(text, " calibration=%s", files.calibration);
    MAYBE(text, random, 2, " balance=0", " balance=1", " yaw=10 roll=5");
  } else if (g_str_equal(name, "texelremap")) {
    g_string_append_printf(text, " map=%s", files.map);
  }
  add_sampler(line, random, text);
  if (!one_in(random, 8))
    return TRUE;
  add_dither(line, random);
  return FALSE;
}

TxLine *tx_random_line(GRand *random, TxLineFiles files) {
  static const int paddings[] = {0, 0, 0, 0, 2, 7, 64};
  TxLine *line = g_new(TxLine, 1);
  line->caps = source_caps(random);
  line->padding = ONE_OF(random, paddings);
  line->stages = g_ptr_array_new_with_free_func(g_free);
  add_carriers(line, random);
  /* Only without a filter do the source's own strides reach the end. */
  for (int n = one_in(random, 10) ? 0 : g_rand_int_range(random, 1, 4); n > 0; n--) {
    gboolean may_convert = add_filter(line, random, files);
    add_carriers(line, random);
    if (!one_in(random, 3))
      add_caps_filter(line, random, may_convert);
  }
  if (one_in(random, 4))
    add_stage(line, texel_element(random, "texeldownload"));
  return line;
}

void tx_line_free(TxLine *line) {
  g_free(line->caps);
  g_ptr_array_unref(line->stages);
  g_free(line);
}
