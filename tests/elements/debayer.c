/* texeldebayer, and Bayer frames in the other elements. */
#include "config.h"

#include <string.h>

#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/gst/unpacked.h"
#include "tests/support/reference/bayer.h"

#define SMALL "video/x-bayer,format=rggb,width=22,height=10,framerate=30/1"

static const TxBayerSettings defaults = {TX_BAYER_MALVAR, 0, {1, 1, 1}, 1};
static const TxMosaic rggb = {0, 0, 8, false};

/* Rows of noise, `padding` bytes apart. */
static GstBuffer *new_mosaic(TxMosaic mosaic, int width, int height, int padding, TxPlane *plane) {
  int bytes = tx_mosaic_sample_bytes(mosaic);
  size_t pitch = (size_t)width * bytes + padding;
  *plane = (TxPlane){g_malloc(pitch * height), pitch, width, height};
  for (size_t i = 0; i < pitch * height; i++) {
    bool is_high = bytes == 2 && i % pitch % 2 != mosaic.big_endian;
    plane->data[i] = (uint8_t)g_test_rand_int_range(0, is_high ? 1 << (mosaic.depth - 8) : 256);
  }
  return gst_buffer_new_wrapped(plane->data, pitch * height);
}

static const char *assert_debayers(GstHarness *harness, const TxBayerSettings *settings,
                                   TxMosaic mosaic, GstBuffer *in, TxPlane plane) {
  g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(harness->sinkpad);
  GstVideoInfo video;
  GstVideoFrame frame;
  g_assert_true(gst_video_info_from_caps(&video, caps));
  g_assert_true(video.width == plane.width && video.height == plane.height);
  g_assert_true(gst_video_frame_map(&frame, &video, out, GST_MAP_READ));
  g_auto(TxUnpacked) made = tx_test_unpack(&frame);
  g_assert_cmpfloat(tx_reference_debayer_error(settings, mosaic, plane, &made.format, made.planes),
                    <=, tx_reference_debayer_tolerance(settings, &made.format));
  gst_video_frame_unmap(&frame);
  return GST_VIDEO_INFO_NAME(&video);
}

static void assert_next_frame(GstHarness *harness, const TxBayerSettings *settings) {
  TxPlane plane;
  g_autoptr(GstBuffer) in = new_mosaic(rggb, 22, 10, 2, &plane);
  assert_debayers(harness, settings, rggb, in, plane);
}

static const GValue *formats_of(GstElement *element, const char *pad) {
  GstCaps *caps = gst_element_get_pad_template(element, pad)->caps;
  return gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");
}

/* One element takes them all, so both caps change while it plays. */
static void test_every_format(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldebayer", SMALL, NULL);
  g_autoptr(GstElement) debayer = gst_harness_find_element(harness, "texeldebayer");
  const GValue *ins = formats_of(debayer, "sink"), *outs = formats_of(debayer, "src");
  g_assert_cmpint(gst_value_list_get_size(ins), ==, 36);
  for (int i = 0; i < 36; i++) {
    const char *name = g_value_get_string(gst_value_list_get_value(ins, i));
    const char *out =
        g_value_get_string(gst_value_list_get_value(outs, i % gst_value_list_get_size(outs)));
    int red = (int)(strchr(name, 'r') - name), width = 1 + i, height = 1 + i * 5 % 11;
    TxMosaic mosaic = {red % 2, red / 2, name[4] ? (int)g_ascii_strtoll(name + 4, NULL, 10) : 8,
                       g_str_has_suffix(name, "be")};
    g_autofree char *in_caps = g_strdup_printf(
        "video/x-bayer,format=%s,width=%d,height=%d,framerate=0/1", name, width, height);
    g_autofree char *out_caps = g_strconcat("video/x-raw,format=", out, NULL);
    gst_harness_set_sink_caps_str(harness, out_caps);
    gst_harness_set_src_caps_str(harness, in_caps);
    TxBayerSettings settings = {i % 2, i, {1.5, 1, 0.75}, i % 3 ? 1 : 2.2};
    g_object_set(debayer, "method", settings.method, "black-level", i, "gains", "1.5, 1, 0.75",
                 "gamma", settings.gamma, NULL);
    TxPlane plane;
    int padding = (GST_ROUND_UP_4(width) - width) * tx_mosaic_sample_bytes(mosaic);
    g_autoptr(GstBuffer) in = new_mosaic(mosaic, width, height, padding, &plane);
    g_assert_cmpstr(assert_debayers(harness, &settings, mosaic, in, plane), ==, out);
  }
}

/* GStreamer pads rows to 4 samples, Aravis to 4 bytes and V4L2 as its driver likes. */
static void test_strides(const void *unused) {
  const TxMosaic mosaic = {1, 1, 12, false};
  g_autoptr(GstHarness) harness = tx_test_harness_new(
      "texeldebayer", "video/x-bayer,format=bggr12le,width=13,height=6,framerate=30/1", NULL);
  static const int paddings[] = {6, 2, 0, 38};
  TxPlane plane;
  for (size_t i = 0; i < G_N_ELEMENTS(paddings); i++) {
    g_autoptr(GstBuffer) in = new_mosaic(mosaic, 13, 6, paddings[i], &plane);
    if (paddings[i] > 6)
      gst_buffer_add_video_meta_full(in, 0, GST_VIDEO_FORMAT_ENCODED, 13, 6, 1, (gsize[4]){0},
                                     (gint[4]){(gint)plane.pitch});
    assert_debayers(harness, &defaults, mosaic, in, plane);
  }
  g_autoptr(GstBuffer) with_trailer = new_mosaic(mosaic, 13, 6, 6, &plane);
  gst_buffer_append_memory(with_trailer, gst_allocator_alloc(NULL, 60, NULL));
  assert_debayers(harness, &defaults, mosaic, with_trailer, plane);
  tx_test_harness_assert_refused(harness, new_mosaic(mosaic, 12, 6, 0, &plane), "too short");
  tx_test_harness_assert_refused(harness, gst_buffer_new_allocate(NULL, 5000, NULL), "too long");
}

static void test_choice_of_caps(const void *unused) {
  static const char *const cases[][3] = {
      {"rggb", "video/x-raw", "format=RGBA"},
      {"rggb10le", "video/x-raw", "format=RGBA64_LE"},
      {"rggb", "video/x-raw,format={GRAY8,ARGB64,BGR}", "format=BGR"},
      {"rggb16be", "video/x-raw,format=GRAY16_LE; video/x-raw,format=RGB", "format=RGB"},
      {"rggb", "video/x-raw,pixel-aspect-ratio=[1/9,9/1]", "format=RGBA,pixel-aspect-ratio=1/1"},
      {"rggb,interlace-mode=progressive,colorimetry=bt601", "video/x-raw",
       "format=RGBA,interlace-mode=progressive"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *in =
        g_strconcat("video/x-bayer,width=8,height=4,framerate=9/1,format=", cases[i][0], NULL);
    g_autofree char *out =
        g_strconcat("video/x-raw,width=8,height=4,framerate=9/1,", cases[i][2], NULL);
    g_autoptr(GstHarness) harness = tx_test_harness_new("texeldebayer", in, cases[i][1]);
    gst_buffer_unref(tx_test_harness_convert(harness, tx_test_frame_new_noise(in, 1)));
    g_autoptr(GstCaps) actual = gst_pad_get_current_caps(harness->sinkpad);
    g_autoptr(GstCaps) expected = gst_caps_from_string(out);
    if (!gst_caps_is_equal(actual, expected))
      g_error("%s became %s", in, gst_caps_to_string(actual));
  }
}

/* A flat colour comes back exactly, so these sources and texel agree on orders and strides. */
static void test_sources(const void *source) {
  static const char *const orders[] = {"rggb", "grbg", "gbrg", "bggr"};
  if (!tx_test_needs_elements(source))
    return;
#define FLAT "videotestsrc num-buffers=3 pattern=solid-color foreground-color=0xffd08020 ! "
#define END "video/x-raw,format=BGR,width=37,height=9 ! fakesink name=sink"
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(tx_test_pipeline_new(FLAT END));
  for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
    g_autoptr(GArray) actual = tx_test_pipeline_checksums(
        tx_test_pipeline_new(FLAT "%s ! video/x-bayer,format=%s ! texeldebayer ! " END,
                             (const char *)source, orders[i]));
    tx_test_assert_checksums_equal(actual, expected);
  }
}

static void test_bad_settings(const void *unused) {
  static const char *const cases[][2] = {
      {"black-level=-1", "black-level: it must be 0 to 65534"},
      {"black-level=255", "black-level: it must be below 255 for 8-bit frames"},
      {"gains=1,2", "gains: it takes 3 numbers"},
      {"gains=1,-2,1", "gains: none may be negative"},
      {"gains=red", "red"},
      {"gamma=0", "gamma: it must be above 0"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    tx_test_pipeline_assert_error(tx_test_pipeline_new("videotestsrc num-buffers=1 ! " SMALL
                                                       " ! texeldebayer %s ! fakesink",
                                                       cases[i][0]),
                                  cases[i][1]);

  g_autoptr(GstHarness) harness =
      tx_test_harness_new("texeldebayer black-level=7 gains=2", SMALL, NULL);
  g_autoptr(GstElement) debayer = gst_harness_find_element(harness, "texeldebayer");
  const TxBayerSettings good = {TX_BAYER_MALVAR, 7, {2, 2, 2}, 1};
  assert_next_frame(harness, &good);
  g_object_set(debayer, "gains", "1,1", "black-level", 300, NULL);
  assert_next_frame(harness, &good);
  tx_test_assert_message(harness->element, GST_MESSAGE_WARNING, "gains");
  tx_test_assert_message(harness->element, GST_MESSAGE_WARNING, "black-level");
  g_object_set(debayer, "gains", NULL, "black-level", 0, NULL);
  assert_next_frame(harness, &defaults);
}

static void test_one_upload(const void *start) {
  enum {
    N_FRAMES = 4
  };
  if (!TX_HAVE_NPZ) {
    g_test_skip("this build reads no .npz");
    return;
  }
#define CHAIN                                                                                      \
  "videotestsrc pattern=snow num-buffers=%d ! video/x-bayer,width=64,height=48 ! %s ! "            \
  "texeldebayer backend=%s ! texeldewarp backend=%s calibration=\"%s\" ! fakesink name=sink"
  const char *lens = g_test_get_filename(G_TEST_DIST, "tests/readers/seeds/lens.npz", NULL);
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(
      tx_test_pipeline_new(CHAIN, N_FRAMES, "identity", "cpu", "cpu", lens));
  tx_test_take_logged_copies();
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(
      tx_test_pipeline_new(CHAIN, N_FRAMES, (const char *)start, "cuda", "cuda", lens));
  tx_test_assert_checksums_equal(actual, expected);
  tx_test_assert_logged_copies(N_FRAMES, N_FRAMES);
  if (tx_test_target() == TX_TEST_ON_TEST_DEVICE) {
    TxTestCounts counts = tx_test_device_counts(tx_test_device(0));
    g_assert_cmpuint(counts.uploaded_bytes, ==, N_FRAMES * 64 * 48);
    g_assert_cmpuint(counts.copied_bytes, ==, 0);
  }
}

/* The bits are those of the same samples as gray, and come back as Bayer frames. */
static void test_as_they_are(const void *unused) {
  static const char *const twins[][2] = {{"grbg", "GRAY8"}, {"bggr12be", "GRAY16_BE"}};
  for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
#define SHAPE ",width=21,height=9,framerate=30/1"
    g_autofree char *bayer = g_strconcat("video/x-bayer,format=", twins[i][0], SHAPE, NULL);
    g_autofree char *gray = g_strconcat("video/x-raw,format=", twins[i][1], SHAPE, NULL);
    g_autoptr(GstCaps) caps = gst_caps_from_string(bayer);
    g_autoptr(GstBuffer) in = tx_test_frame_new_noise(bayer, i);
    g_autoptr(GBytes) samples = tx_test_frame_pixels(in, caps);
    GstBuffer *twin =
        tx_test_frame_new(gray, g_bytes_get_data(samples, NULL), g_bytes_get_size(samples));

    g_autoptr(GstHarness) of_gray = tx_test_harness_new("texelbitrotate layout=planes", gray, NULL);
    g_autoptr(GstHarness) pack =
        tx_test_harness_new("texelupload ! texelbitrotate layout=planes", bayer, NULL);
    g_autoptr(GstBuffer) expected = tx_test_harness_convert(of_gray, twin);
    g_autoptr(GstBuffer) packed = tx_test_harness_convert(pack, gst_buffer_ref(in));
    g_autoptr(GstCaps) bits = gst_pad_get_current_caps(pack->sinkpad);
    g_autofree char *stored = gst_caps_to_string(bits);
    tx_test_assert_frames_equal(packed, expected, stored);

    g_autoptr(GstHarness) unpack =
        tx_test_harness_new("texelbitunrotate ! texeldownload", stored, NULL);
    g_autoptr(GstBuffer) out = tx_test_harness_convert(unpack, gst_buffer_ref(packed));
    g_autoptr(GstCaps) restored = gst_pad_get_current_caps(unpack->sinkpad);
    g_assert_true(gst_caps_is_equal(restored, caps));
    tx_test_assert_frames_equal(out, in, bayer);
  }
}

static void add(const char *name, TxTestTarget targets, GTestDataFunc test, const void *data) {
  g_autofree char *path = g_strconcat("/debayer/", name, NULL);
  tx_test_add_element_case(path, targets, test, data);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  add("every-format", TX_TEST_ON_ALL, test_every_format, NULL);
  add("strides", TX_TEST_ON_ALL, test_strides, NULL);
  add("choice-of-caps", TX_TEST_ON_CPU, test_choice_of_caps, NULL);
  add("sources/videotestsrc", TX_TEST_ON_ALL, test_sources, "identity");
  add("sources/rgb2bayer", TX_TEST_ON_ALL, test_sources, "rgb2bayer");
  add("bad-settings", TX_TEST_ON_ALL, test_bad_settings, NULL);
  add("one-upload/alone", TX_TEST_ON_GPUS, test_one_upload, "identity");
  add("one-upload/texelupload", TX_TEST_ON_GPUS, test_one_upload, "texelupload ! queue");
  add("as-they-are", TX_TEST_ON_ALL, test_as_they_are, NULL);
  return tx_test_run_elements();
}
