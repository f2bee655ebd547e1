/* Interlaced frames through the sampling elements. */
#include <string.h>

#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/sampling.h"

#define INTERLEAVED ",interlace-mode=interleaved,field-order=top-field-first"
#define IN_32X22 "width=32,height=22"
#define FLAGS                                                                                      \
  (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_RFF)

static GstBuffer *interlaced_noise(TxSampling *sampling) {
  GstBuffer *buffer = tx_sampling_noise(sampling);
  GST_BUFFER_FLAG_SET(buffer, FLAGS);
  return buffer;
}

static void assert_by_field(TxSampling *sampling, TxSampleParams expected) {
  g_autoptr(GstBuffer) in = interlaced_noise(sampling);
  g_autoptr(GstBuffer) out = tx_sampling_pass(sampling, in);
  g_assert_cmphex(GST_BUFFER_FLAGS(out) & FLAGS, ==, FLAGS);
  for (expected.field = TX_TOP_FIELD; expected.field <= TX_BOTTOM_FIELD; expected.field++)
    tx_sampling_assert_mapped(sampling, in, out, expected, NULL, NULL);
}

static void test_maps(const void *data) {
  static const struct {
    const char *properties, *in, *out;
    double matrix[9];
    TxRect crop;
  } cases[] = {
      {"", "I420", "format=RGB", .matrix = {1, 0, 0, 0, 1, 0}},
      {"", "YUY2", "format=NV12", .matrix = {1, 0, 0, 0, 1, 0}},
      {"", "v210", "format=P010_10LE", .matrix = {1, 0, 0, 0, 1, 0}},
      {"", "NV12_10LE32", "format=v210", .matrix = {1, 0, 0, 0, 1, 0}},
      {"video-direction=horiz", "NV12", "", .matrix = {-1, 0, 32, 0, 1, 0}},
      {"crop-top=2 crop-bottom=4 crop-left=1", "I420", "", {1, 0, 0, 0, 1, 0}, {1, 2, 31, 16}},
      {"", "NV12", "width=16,height=12", .matrix = {2, 0, 0, 0, 22 / 12.0, 0}},
      {"", "UYVY", "width=32,height=220", .matrix = {1, 0, 0, 0, 0.1, 0}},
      {"fit=contain", "I420", "width=16,height=20,pixel-aspect-ratio=1/1",
       .matrix = {2, 0, 0, 0, 2, -9}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *element = g_strconcat("texelsample ", cases[i].properties, NULL);
    g_autofree char *in = g_strconcat(IN_32X22 INTERLEAVED ",format=", cases[i].in, NULL);
    g_autoptr(TxSampling) s = tx_sampling_new(element, in, cases[i].out);
    TxSampleParams expected = tx_sampling_params(cases[i].matrix);
    expected.crop = cases[i].crop;
    assert_by_field(s, expected);
    tx_sampling_assert_output(s, &INTERLEAVED[1]);
  }
}

/* Whatever the filter, a field of one colour stays so, and takes nothing from the other. */
static void test_fields_stay_apart(const void *data) {
  const char *caps = "video/x-raw,format=I420,width=4,height=8" INTERLEAVED;
  uint8_t pixels[32 + 8 + 8];
  for (int i = 0; i < 48; i++)
    pixels[i] = (i < 32 ? i / 4 : i / 2) % 2 ? 200 : 40;
  g_autoptr(GstHarness) harness =
      tx_test_harness_new("texelsample filter=lanczos ! video/x-raw,format=Y444,width=9,height=30 "
                          "! texelsample antialias=true",
                          caps, caps);
  g_autoptr(GstBuffer) in = tx_test_frame_new(caps, pixels, sizeof pixels);
  g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
  tx_test_assert_frames_equal(out, in, caps);
}

/* With an odd number of rows of chroma, videoconvert reads one more. */
static void test_last_line(const void *data) {
  static const char *const formats[] = {"I420", "YV12", "NV12", "A420"};
  const char *caps = "video/x-raw,format=Y444,width=4,height=6" INTERLEAVED;
  uint8_t pixels[3 * 24];
  memset(pixels, 90, sizeof pixels);
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autofree char *launch =
        g_strdup_printf("texelsample ! video/x-raw,format=%s ! videoconvert", formats[i]);
    g_autoptr(GstHarness) harness = tx_test_harness_new(launch, caps, caps);
    g_autoptr(GstBuffer) in = tx_test_frame_new(caps, pixels, sizeof pixels);
    g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
    tx_test_assert_frames_equal(out, in, caps);
  }
}

static void test_chain_stays_on_device(const void *data) {
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample ! video/x-raw,format=NV12 ! texelsample",
                                            "format=UYVY," IN_32X22 INTERLEAVED, "format=RGB");
  g_autoptr(GstBuffer) in = interlaced_noise(s);
  tx_test_take_logged_copies();
  gst_buffer_unref(tx_sampling_pass(s, in));
  tx_test_assert_logged_copies(1, 0);
}

static void test_identity_passes(const void *data) {
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample", "format=YUV9," IN_32X22 INTERLEAVED, "");
  g_autoptr(GstBuffer) in = interlaced_noise(s);
  g_autoptr(GstBuffer) out = tx_sampling_pass(s, in);
  g_assert_true(gst_buffer_peek_memory(out, 0) == gst_buffer_peek_memory(in, 0));
}

static void test_mixed(const void *data) {
  g_autoptr(TxSampling) s = tx_sampling_new(
      "texelsample", "format=I420,interlace-mode=mixed," IN_32X22, "width=32,height=44");
  assert_by_field(s, TX_PARAMS(1, 0, 0, 0, 0.5, 0));
  tx_sampling_assert(s, NULL, TX_PARAMS(1, 0, 0, 0, 0.5, 0));
  assert_by_field(s, TX_PARAMS(1, 0, 0, 0, 0.5, 0));
}

static void test_refused(const void *data) {
  static const char *const elements[] = {
      "texelsample angle=1",
      "texelsample video-direction=vert",
      "texelsample video-direction=90r",
      "texelsample crop-top=1",
      "texelsample pan-y=1",
      "texeldewarp projection=equirect",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
    g_autoptr(TxSampling) s =
        tx_sampling_new(elements[i], "format=I420,interlace-mode=mixed," IN_32X22, "");
    g_autoptr(GstBuffer) progressive = tx_sampling_noise(s);
    gst_buffer_unref(tx_sampling_pass(s, progressive));
    tx_test_harness_assert_refused(s->harness, interlaced_noise(s), "texeldeinterlace");
  }
  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample", "format=YUV9," IN_32X22 INTERLEAVED, "format=RGB");
  tx_test_harness_assert_refused(s->harness, interlaced_noise(s), "4:1:0");
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  tx_test_add_element_case("/interlaced/maps", TX_TEST_ON_ALL, test_maps, NULL);
  tx_test_add_element_case("/interlaced/fields-stay-apart", TX_TEST_ON_ALL, test_fields_stay_apart,
                           NULL);
  tx_test_add_element_case("/interlaced/identity-passes", TX_TEST_ON_ALL, test_identity_passes,
                           NULL);
  tx_test_add_element_case("/interlaced/last-line", TX_TEST_ON_ALL, test_last_line, NULL);
  tx_test_add_element_case("/interlaced/stays-on-device", TX_TEST_ON_GPUS,
                           test_chain_stays_on_device, NULL);
  tx_test_add_element_case("/interlaced/mixed", TX_TEST_ON_ALL, test_mixed, NULL);
  tx_test_add_element_case("/interlaced/refused", TX_TEST_ON_CPU, test_refused, NULL);
  return tx_test_run_elements();
}
