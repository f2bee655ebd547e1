/* Every format of the installed videoconvert, into and out of the sampler. The witness to how each
 * is stored is GStreamer's own unpacking. */
#include <sys/mman.h>
#include <unistd.h>

#include "gst/caps/layout.h"
#include "kernels/recode/recode.h"
#include "tests/support/backends.h"
#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/sampling.h"

#define IDENTITY TX_PARAMS(1, 0, 0, 0, 1, 0)

static GPtrArray *formats_of_videoconvert(void) {
  g_autoptr(GstElement) convert =
      gst_object_ref_sink(gst_element_factory_make("videoconvert", NULL));
  const GstCaps *caps = gst_element_get_pad_template(convert, "sink")->caps;
  const GValue *list = gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");
  GPtrArray *formats = g_ptr_array_new();
  for (guint i = 0; i < gst_value_list_get_size(list); i++) {
    const char *name = g_value_get_string(gst_value_list_get_value(list, i));
    g_ptr_array_add(formats, (void *)gst_video_format_get_info(gst_video_format_from_string(name)));
  }
  g_assert_cmpuint(formats->len, >, 100);
  return formats;
}

static void assert_converts(TxSampling *sampling, const char *in, const char *out, const char *size,
                            TxSampleParams expected) {
  g_test_message("%s to %s, %s", in, out, size);
  g_autofree char *in_caps = g_strdup_printf("format=%s,%s", in, size);
  g_autofree char *out_caps = g_strdup_printf("format=%s,%s", out, size);
  tx_sampling_set_output(sampling, out_caps);
  tx_sampling_set_input(sampling, in_caps);
  tx_sampling_assert(sampling, NULL, expected);
}

static void test_both_ways(const void *data) {
  /* At these widths the rows of every format have room for their last chroma. */
  static const char *const sizes[] = {"width=1,height=1", "width=41,height=7",
                                      "width=71,height=35"};
  g_autoptr(GPtrArray) formats = formats_of_videoconvert();
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample", "format=RGB,width=1,height=1", "");
  for (guint i = 0; i < formats->len * G_N_ELEMENTS(sizes); i++) {
    const GstVideoFormatInfo *info = formats->pdata[i / G_N_ELEMENTS(sizes)];
    const char *size = sizes[i % G_N_ELEMENTS(sizes)];
    const char *other = info->depth[0] > 8 && i % 2 ? "Y444_16LE" : "RGBA";
    assert_converts(s, info->name, other, size, IDENTITY);
    TxSampleParams expected = IDENTITY;
    if (info->w_sub[1] > 1) /* its last chroma may lie well past the edge */
      expected.address_x = expected.address_y = TX_ADDRESS_CLAMP_TO_EDGE;
    if (!GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info))
      assert_converts(s, other, info->name, size, expected);
  }
}

static void test_turned(const void *data) {
  g_autoptr(GPtrArray) formats = formats_of_videoconvert();
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample matrix=\"0.9 0.2 -1 -0.2 0.9 3\"",
                                            "format=RGB,width=1,height=1", "");
  for (guint i = 0; i < formats->len; i++) {
    const GstVideoFormatInfo *info = formats->pdata[i];
    if (info->w_sub[1] < 2 && !GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info))
      assert_converts(s, info->name, info->name, "width=23,height=11",
                      TX_PARAMS(0.9, 0.2, -1, -0.2, 0.9, 3));
  }
}

/* These pairs take one pass with the linear filter and `nearest`, and the sampler with any other.
 */
static void test_recoded(const void *data) {
  static const char *const pairs[][2] = {
      {"v210", "P010_10LE"}, {"v210", "I420_10LE"}, {"v210", "Y210"},       {"v210", "Y444_10BE"},
      {"UYVP", "v210"},      {"v216", "P016_LE"},   {"r210", "GBR_10LE"},   {"RGB16", "BGR16"},
      {"NV24", "YUY2"},      {"NV24", "v308"},      {"Y412_BE", "Y412_LE"}, {"ARGB64", "BGRA64_BE"},
  };
  static const char *const sizes[] = {"width=1,height=1", "width=1001,height=3",
                                      "width=17,height=37"};
  static const char *const filters[] = {"nearest", "linear", "cubic"};
  for (TxFilter filter = TX_FILTER_NEAREST; filter <= TX_FILTER_CUBIC; filter++) {
    g_autofree char *element = g_strconcat("texelsample filter=", filters[filter], NULL);
    g_autoptr(TxSampling) s = tx_sampling_new(element, "format=RGB,width=1,height=1", "");
    TxSampleParams expected = IDENTITY;
    expected.filter = filter;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(pairs); i++)
      assert_converts(s, pairs[i / 2][i % 2], pairs[i / 2][1 - i % 2], sizes[(i + filter) % 3],
                      expected);
  }
}

/* From 4:2:0 a GPU makes four rows at once, for words of two or three fields. */
static void test_doubled_chroma(const void *data) {
  static const char *const pairs[][3] = {{"P010_10LE", "v210", "tx_recode_3x2_doubled"},
                                         {"I420_10LE", "v210", "tx_recode_3x2_doubled"},
                                         {"P016_LE", "v216", "tx_recode_2x2_doubled"},
                                         {"I420_10LE", "Y210", "tx_recode_2x2_doubled"}};
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample", "format=RGB,width=1,height=1", "");
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
    const char *fields = i % 2 ? "width=70,height=37,colorimetry=bt709,chroma-site=cosited"
                               : "width=70,height=38,colorimetry=bt709,chroma-site=mpeg2";
    assert_converts(s, pairs[i][0], pairs[i][1], fields, IDENTITY);
    GstTexelFrameType types[2] = {0};
    TxPlane planes[TX_MAX_PLANES] = {0};
    TxRecodeSide sides[2];
    for (int k = 0; k < 2; k++) {
      g_autofree char *text = g_strdup_printf("video/x-raw,format=%s,%s", pairs[i][k], fields);
      g_autoptr(GstCaps) caps = gst_caps_from_string(text);
      g_assert_true(gst_texel_frame_type_set(&types[k], caps, NULL));
      sides[k] = (TxRecodeSide){&types[k].stored, &types[k].layout, planes};
    }
    TxRecodeJob job;
    tx_recode_prepare(&job, sides[0], sides[1], false);
    tx_test_assert_route(&tx_recode_kernel, &job, "", pairs[i][2]);
    gst_texel_frame_type_clear(&types[0]);
    gst_texel_frame_type_clear(&types[1]);
  }
}

static void test_quarter_chroma_siting(const void *data) {
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample", "format=RGB,width=1,height=1", "");
  assert_converts(s, "Y41B,colorimetry=bt601,chroma-site=mpeg2", "RGB", "width=37,height=5",
                  IDENTITY);
  assert_converts(s, "Y41B,colorimetry=bt601,chroma-site=mpeg2",
                  "I420,colorimetry=bt601,chroma-site=jpeg", "width=37,height=5", IDENTITY);
  assert_converts(s, "RGB", "YUV9,colorimetry=bt601,chroma-site=cosited", "width=37,height=9",
                  IDENTITY);
}

/* Its six levels of each colour come through as they are, and so does what is transparent. */
static void test_to_palette(const void *data) {
  static const uint8_t pixels[] = {255, 0, 51, 255, 102, 153, 204, 255, 0, 0, 0, 0};
  const char *caps = "video/x-raw,format=RGBA,width=3,height=1";
  g_autoptr(GstHarness) harness =
      tx_test_harness_new("texelsample ! video/x-raw,format=RGB8P ! videoconvert", caps, caps);
  g_autoptr(GstBuffer) in = tx_test_frame_new(caps, pixels, sizeof pixels);
  g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
  tx_test_assert_frames_equal(out, in, caps);
}

static void test_strides_and_crop_meta(const void *data) {
  static const char *const formats[] = {"v210", "RGBA64_BE", "NV12_10LE32", "RGB8P"};
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autofree char *shown = g_strdup_printf("format=%s,width=20,height=10", formats[i]);
    g_autofree char *stored =
        g_strdup_printf("video/x-raw,format=%s,width=30,height=14", formats[i]);
    g_autoptr(TxSampling) s = tx_sampling_new("texelsample", shown, "format=RGBA");
    g_autoptr(GstBuffer) compact = tx_test_frame_new_noise(stored, 1);
    g_autoptr(GstBuffer) in = tx_test_frame_restride(compact, stored, 12, i % 2);
    TxSampleParams expected = IDENTITY;
    expected.crop = (TxRect){7, 3, 20, 10};
    tx_sampling_add_crop_meta(in, expected.crop);
    tx_sampling_assert(s, in, expected);
  }
}

/* At this width they have not, and GStreamer's unpacking reads on. */
static void test_short_rows(const void *data) {
  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample", "format=NV16_10LE32,width=9,height=2", "format=GRAY16_LE");
  size_t page = (size_t)sysconf(_SC_PAGESIZE), size = 48;
  uint8_t *pages = mmap(NULL, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_assert_cmpint(mprotect(pages + page, page, PROT_NONE), ==, 0);
  GstBuffer *in = gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, pages + page - size, size,
                                              0, size, NULL, NULL);
  g_autoptr(GstBuffer) out = tx_test_harness_convert(s->harness, in);
  g_assert_cmpint(gst_buffer_memcmp(out, 0, pages, 18), ==, 0);
  munmap(pages, 2 * page);
}

static void test_too_few_tiles(const void *data) {
  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample", "format=NV12_4L4,width=16,height=16", "format=RGB");
  GstBuffer *in = tx_sampling_noise(s);
  GstVideoMeta *meta = gst_buffer_add_video_meta(in, 0, GST_VIDEO_FORMAT_NV12_4L4, 16, 16);
  meta->stride[0] = GST_VIDEO_TILE_MAKE_STRIDE(3, 4);
  tx_test_harness_assert_refused(s->harness, gst_buffer_ref(in), "3x4 tiles");
  meta->stride[0] = GST_VIDEO_TILE_MAKE_STRIDE(400, 4);
  tx_test_harness_assert_refused(s->harness, in, "too short");
}

static void test_stays_on_device(const void *data) {
  static const char *const formats[] = {
      "v210", "Y210",      "Y410",      "YVYU",   "VYUY",   "NV24",      "NV61",  "Y41B",
      "A420", "A444_10BE", "GBRA_12LE", "ARGB64", "AYUV64", "RGBA64_BE", "RGB16", "r210"};
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    tx_test_take_logged_copies();
    g_autoptr(GArray) sums = tx_test_pipeline_checksums(tx_test_pipeline_new(
        "videotestsrc num-buffers=1 ! video/x-raw,format=RGB,width=32,height=8 ! texelsample ! "
        "video/x-raw,format=%s ! texelsample angle=3 ! video/x-raw,format=NV12 ! fakesink "
        "name=sink",
        formats[i]));
    tx_test_assert_logged_copies(1, 1);
  }
}

static void test_choice(const void *data) {
  static const char *const cases[][3] = {
      {"YUY2", "{YVYU,Y210,GRAY8}", "GRAY8"}, /* a usual input keeps to the usual formats */
      {"NV12", "{RGB8P,NV12_4L4,NV61}", "NV61"},
      {"v210", "{NV12,v210}", "v210"},
      {"v210", "{NV12,Y210,I422_10BE,I422_10LE}", "I422_10LE"},
      {"A420", "{I420,A444_10LE,RGBA}", "RGBA"},
      {"A444_10LE", "{Y444_10LE,RGBA,AYUV64}", "AYUV64"},
      {"RGB8P", "{RGB,RGBA}", "RGBA"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *in = g_strconcat("width=8,height=4,format=", cases[i][0], NULL);
    g_autofree char *offer = g_strconcat("format=", cases[i][1], NULL);
    g_autofree char *choice = g_strconcat("format=", cases[i][2], NULL);
    g_autoptr(TxSampling) s = tx_sampling_new("texelsample", in, offer);
    g_autoptr(GstBuffer) noise = tx_sampling_noise(s);
    gst_buffer_unref(tx_sampling_pass(s, noise));
    tx_sampling_assert_output(s, choice);
  }
}

/* A source takes the first of the answer, whatever its own order. */
static void test_answers(const void *data) {
  static const char *const launches[] = {"texelsample name=it ! fakesink",
                                         "identity name=it ! texeltensor ! fakesink"};
  g_autoptr(GstCaps) source =
      gst_caps_from_string("video/x-raw,format=YVYU; video/x-raw,format={v210,BGR}");
  for (size_t i = 0; i < G_N_ELEMENTS(launches); i++) {
    GstElement *pipeline = tx_test_pipeline_new("%s", launches[i]);
    {
      g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), "it");
      g_autoptr(GstCaps) answer = i == 0 ? gst_pad_query_caps(element->sinkpads->data, source)
                                         : gst_pad_peer_query_caps(element->srcpads->data, source);
      answer = gst_caps_fixate(answer);
      g_assert_cmpstr(gst_structure_get_string(gst_caps_get_structure(answer, 0), "format"), ==,
                      "BGR");
    }
    tx_test_pipeline_free(pipeline);
  }
}

static GArray *tensors_through(const char *format) {
  return tx_test_pipeline_checksums(
      tx_test_pipeline_new("videotestsrc num-buffers=6 horizontal-speed=3 ! "
                           "video/x-raw,format=I422_10LE,width=30,height=8 ! "
                           "texelsample backend=cpu ! video/x-raw,format=%s ! texeltensor width=9 "
                           "height=5 batch-size=3 ! "
                           "fakesink name=sink",
                           format));
}

static void test_tensor(const void *data) {
  static const char *const formats[] = {"v210", "UYVP", "I422_10BE"};
  g_autoptr(GArray) expected = tensors_through("I422_10LE");
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autoptr(GArray) actual = tensors_through(formats[i]);
    tx_test_assert_checksums_equal(actual, expected);
  }
}

int main(int argc, char **argv) {
  static const struct {
    const char *path;
    TxTestTarget targets;
    GTestDataFunc test;
  } cases[] = {
      {"/every-format/both-ways", TX_TEST_ON_ALL, test_both_ways},
      {"/every-format/turned", TX_TEST_ON_ALL, test_turned},
      {"/every-format/recoded", TX_TEST_ON_ALL, test_recoded},
      {"/every-format/doubled-chroma", TX_TEST_ON_ALL, test_doubled_chroma},
      {"/every-format/quarter-chroma-siting", TX_TEST_ON_ALL, test_quarter_chroma_siting},
      {"/every-format/to-palette", TX_TEST_ON_ALL, test_to_palette},
      {"/every-format/strides-and-crop-meta", TX_TEST_ON_ALL, test_strides_and_crop_meta},
      {"/every-format/short-rows", TX_TEST_ON_CPU, test_short_rows},
      {"/every-format/too-few-tiles", TX_TEST_ON_CPU, test_too_few_tiles},
      {"/every-format/stays-on-device", TX_TEST_ON_GPUS, test_stays_on_device},
      {"/every-format/choice", TX_TEST_ON_CPU, test_choice},
      {"/every-format/answers", TX_TEST_ON_CPU, test_answers},
      {"/every-format/tensor", TX_TEST_ON_ALL, test_tensor},
  };
  tx_test_init_elements(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    tx_test_add_element_case(cases[i].path, cases[i].targets, cases[i].test, NULL);
  return tx_test_run_elements();
}
