/* What texelsample negotiates. */
#include <string.h>

#include "tests/support/gst/sampling.h"

#define HD "format=NV12,width=1280,height=720"
#define PAL "format=I420,width=720,height=576,pixel-aspect-ratio=64/45"
#define SMALL "width=64,height=48,"
#define PAR "pixel-aspect-ratio="

typedef struct Negotiation {
  const char *properties, *input, *allowed, *expected;
} Negotiation;

static void negotiate(const Negotiation *cases, size_t n_cases) {
  for (size_t i = 0; i < n_cases; i++) {
    g_autofree char *element = g_strconcat("texelsample ", cases[i].properties, NULL);
    g_autoptr(TxSampling) s = tx_sampling_new(element, cases[i].input, cases[i].allowed);
    tx_sampling_assert_output(s, cases[i].expected);
    if (strstr(cases[i].input, "P010_10LE,colorimetry=bt2100") && *cases[i].allowed)
      tx_test_assert_message(s->harness->element, GST_MESSAGE_WARNING, "stays HDR");
  }
}

static void test_size(const void *data) {
  static const Negotiation cases[] = {
      {"", HD, "", HD "," PAR "1/1,framerate=25/1"},
      {"crop-left=80 crop-bottom=21", HD, "", "width=1200,height=699," PAR "1/1"},
      {"video-direction=90l", PAL, "", "width=576,height=720," PAR "45/64"},
      {"video-direction=90l matrix=1,0,0,0,1,0", HD, "", "width=1280,height=720"},
      {"", HD, "width=640", "height=360," PAR "1/1"},
      {"", HD, "height=100", "width=178," PAR "1/1"},
      {"", HD, "width=500", "height=281," PAR "1/1"},
      {"", HD, "width=500,height=[2,32766,2]", "height={280,282}"},
      {"", HD, "width=[16,320],height=[16,320]", "width=320,height=180," PAR "1/1"},
      {"", HD, "width={320,1920},height={180,1080}", "width=1920,height=1080"},
      {"", PAL, PAR "1/1", "width=1024,height=576"},
      {"", PAL, "width=640," PAR "1/1", "height=360"},
      {"", PAL, "height=288", "width=360," PAR "64/45"},
      {"", HD, "width=640,height=640", PAR "16/9"},
      {"", HD, "width=640,height=640," PAR "[1/2,3/2]", PAR "3/2"},
      {"fit=contain", HD, "width=640,height=640", PAR "1/1"},
      {"fit=cover", PAL, "width=640,height=640", PAR "64/45"},
      {"source-corners=0,0,9,0,9,9,0,9", HD, "width=100,height=400", PAR "1/1"},
  };
  negotiate(cases, G_N_ELEMENTS(cases));
}

static void test_format(const void *data) {
  static const Negotiation cases[] = {
      {"", HD, "format={RGBA,I420,NV12}", "format=NV12"},
      {"", HD, "format=RGBA;video/x-raw,format=NV12", "format=NV12"},
      {"", HD, "format={GRAY8,RGBA,Y444_16LE,I420}", "format=I420"},
      {"", HD, "format={GRAY8,RGB}", "format=RGB"},
      {"", SMALL "format=P010_10LE", "format={NV12,Y444_16LE,I420_10LE}", "format=I420_10LE"},
      {"", SMALL "format=BGRA", "format={BGRx,AYUV,ARGB}", "format=ARGB"},
      {"", SMALL "format=YUY2", "format={I420,Y42B,Y444}", "format=Y42B"},
      {"", SMALL "format=GRAY16_LE", "format={RGB,GRAY8}", "format=GRAY8"},
  };
  negotiate(cases, G_N_ELEMENTS(cases));
}

static void test_colors(const void *data) {
  static const Negotiation cases[] = {
      {"", HD, "height=360", "colorimetry=bt709,chroma-site=mpeg2"},
      {"", PAL, "height=1080,format=NV12", "colorimetry=bt601,chroma-site=jpeg"},
      {"", HD, "colorimetry=bt601,chroma-site=jpeg", "colorimetry=bt601,chroma-site=jpeg"},
      {"", HD, "colorimetry={bt2020,bt601,bt709},chroma-site={jpeg,mpeg2}",
       "colorimetry=bt709,chroma-site=mpeg2"},
      {"", HD, "colorimetry=bt2100-pq;video/x-raw,format=RGB", "format=RGB"},
      {"", HD, "format=RGB", "colorimetry=1:1:5:1"},
      {"", HD, "format=GRAY8", "colorimetry=1:3:5:1"},
      {"", SMALL "format=RGB", "format=NV12", "colorimetry=2:4:7:1,chroma-site=jpeg"},
      {"", SMALL "format=RGB", "format=NV12,height=720", "colorimetry=2:3:7:1,chroma-site=mpeg2"},
      {"", SMALL "format=P010_10LE,colorimetry=bt2100-pq", "format=NV12", "colorimetry=bt2100-pq"},
      {"", SMALL "format=P010_10LE,colorimetry=bt2100-pq", "format=RGB", "colorimetry=1:1:14:7"},
      {"", SMALL "format=RGB,colorimetry=1:1:15:7", "format=NV12", "colorimetry=bt2100-hlg"},
  };
  negotiate(cases, G_N_ELEMENTS(cases));
}

static void assert_converts(const char *input, const char *output, const guint8 *pixels,
                            size_t size, size_t offset, const guint8 *expected, size_t count) {
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample", input, output);
  g_autofree char *caps = g_strconcat("video/x-raw,", input, NULL);
  g_autoptr(GstBuffer) out =
      tx_test_harness_convert(s->harness, tx_test_frame_new(caps, pixels, size));
  g_autofree guint8 *actual = g_malloc(count);
  gst_buffer_extract(out, offset, actual, count);
  g_assert_cmpmem(actual, count, expected, count);
}

static void test_stated_fields(const void *data) {
  guint8 ramp[32 * 2 + 2 * 16] = {0};
  for (int k = 0; k < 16; k++)
    ramp[32 * 2 + k] = 8 * k;
  assert_converts("format=I420,width=32,height=2,chroma-site=mpeg2", "width=16,height=2", ramp,
                  sizeof ramp, 16 * 2, (guint8[]){2, 18, 34}, 3);
  assert_converts("format=Y444,width=2,height=1,colorimetry=1:0:0:0", "format=RGB",
                  (guint8[]){8, 245, 128, 128, 128, 128}, 6, 0, (guint8[]){8, 8, 8, 245, 245, 245},
                  6);

  static const Negotiation cases[] = {
      {"", SMALL "format=I420,chroma-site=mpeg2", "", "chroma-site=mpeg2,colorimetry=bt601"},
      {"", HD ",chroma-site=jpeg", "", "chroma-site=jpeg,colorimetry=bt709"},
      {"", HD ",colorimetry=1:0:0:0,chroma-site=cosited", "",
       "colorimetry=1:3:5:1,chroma-site=cosited"},
      {"", SMALL "format=P010_10LE,colorimetry=2:0:14:7", "", "colorimetry=bt2100-pq"},
      {"", SMALL "format=GRAY8,colorimetry=2:1:15:7", "format=RGB", "colorimetry=1:1:15:7"},
      {"", SMALL "format=I420,colorimetry=1:4:0:0", "", "colorimetry=1:4:0:0"},
      {"", HD, "interlace-mode={interleaved,progressive},multiview-mode={top-bottom,mono}",
       "interlace-mode=progressive,multiview-mode=mono"},
  };
  negotiate(cases, G_N_ELEMENTS(cases));
}

#define VIEWS(mode) HD ",multiview-mode=" mode

static void test_multiview(const void *data) {
  g_type_ensure(GST_TYPE_VIDEO_MULTIVIEW_FLAGSET);
  static const Negotiation cases[] = {
      {"", VIEWS("side-by-side"), "width=640", "multiview-mode=side-by-side"},
      {"crop-top=8", VIEWS("side-by-side"), "", "multiview-mode=side-by-side"},
      {"crop-left=8", VIEWS("side-by-side"), "", "multiview-mode=mono"},
      {"video-direction=90r", VIEWS("side-by-side"), "", "multiview-mode=mono"},
      {"video-direction=horiz", VIEWS("side-by-side"), "", "multiview-mode=mono"},
      {"fit=contain", VIEWS("top-bottom"), "width=64,height=64", "multiview-mode=mono"},
      {"", VIEWS("row-interleaved"), "width=64,height=720", "multiview-mode=row-interleaved"},
      {"", VIEWS("row-interleaved"), "height=360", "multiview-mode=mono"},
      {"angle=5", VIEWS("left"), "", "multiview-mode=left"},
      {"", VIEWS("top-bottom,multiview-flags=(GstVideoMultiviewFlagsSet)1:ffffffff"), "width=64",
       "multiview-flags=(GstVideoMultiviewFlagsSet)1:ffffffff"},
  };
  negotiate(cases, G_N_ELEMENTS(cases));

  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample", SMALL "format=RGB,multiview-mode=side-by-side", "");
  for (int pan = 1; pan >= 0; pan--) {
    g_object_set(s->element, "pan-x", (double)pan, NULL);
    tx_sampling_assert(s, NULL, TX_PARAMS(1, 0, -pan, 0, 1, 0));
    tx_sampling_assert_output(s, pan ? "multiview-mode=mono" : "multiview-mode=side-by-side");
  }
}

static void test_false_labels(const void *data) {
  g_autoptr(TxSampling) gamut = tx_sampling_new(
      "texelsample", SMALL "format=NV12,colorimetry=2:3:9:7", "colorimetry=2:3:9:1");
  tx_test_assert_message(gamut->harness->element, GST_MESSAGE_WARNING, "primaries");
  tx_sampling_assert(gamut, NULL, TX_PARAMS(1, 0, 0, 0, 1, 0));

  g_autoptr(TxSampling) log =
      tx_sampling_new("texelsample", SMALL "format=NV12,colorimetry=2:3:9:1", "colorimetry=bt709");
  tx_test_harness_assert_refused(log->harness, tx_sampling_noise(log), "logarithmic transfer");
}

static void test_limits(const void *data) {
  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample", "format=GRAY8,width=1,height=1", "width=32767,height=2");
  tx_sampling_assert(s, NULL, TX_PARAMS(1 / 32767.0, 0, 0, 0, 0.5, 0));
  tx_sampling_set_output(s, "width=32768,height=2");
  tx_test_harness_assert_refused(s->harness, tx_sampling_noise(s), "32767");
}

static void test_renegotiation(const void *data) {
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample", SMALL "format=I420", "width=32");
  tx_sampling_assert(s, NULL, TX_PARAMS(2, 0, 0, 0, 2, 0));
  tx_sampling_set_output(s, "format=BGRA,width=128");
  tx_sampling_assert(s, NULL, TX_PARAMS(0.5, 0, 0, 0, 0.5, 0));
  tx_sampling_set_input(s, "format=YUY2,width=32,height=8");
  tx_sampling_assert(s, NULL, TX_PARAMS(0.25, 0, 0, 0, 0.25, 0));
  tx_sampling_assert_output(s, "format=BGRA,width=128,height=32");
  gst_util_set_object_arg(G_OBJECT(s->element), "video-direction", "ul-lr");
  tx_sampling_assert(s, NULL, TX_PARAMS(0, 1 / 16.0, 0, 1 / 16.0, 0, 0));
  tx_sampling_assert_output(s, "width=128,height=512");
  tx_sampling_set_output(s, "");
  tx_sampling_assert(s, NULL, TX_PARAMS(0, 1, 0, 1, 0, 0));
  tx_sampling_assert_output(s, "format=YUY2,width=8,height=32");
}

static void push_orientation(TxSampling *s, const char *orientation, GstTagScope scope) {
  GstTagList *tags = orientation ? gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation, NULL)
                                 : gst_tag_list_new(GST_TAG_TITLE, "no orientation", NULL);
  gst_tag_list_set_scope(tags, scope);
  g_assert_true(gst_harness_push_event(s->harness, gst_event_new_tag(tags)));
}

static void assert_orientation_downstream(TxSampling *s, const char *expected) {
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(s->harness->sinkpad, GST_EVENT_TAG, 0);
  GstTagList *tags;
  const char *orientation = NULL;
  gst_event_parse_tag(event, &tags);
  gst_tag_list_peek_string_index(tags, GST_TAG_IMAGE_ORIENTATION, 0, &orientation);
  g_assert_cmpstr(orientation, ==, expected);
}

static void test_orientation_tags(const void *data) {
  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample video-direction=auto", SMALL "format=RGB", "");
  push_orientation(s, "rotate-90", GST_TAG_SCOPE_GLOBAL);
  tx_sampling_assert(s, NULL, TX_PARAMS(0, 1, 0, -1, 0, 48));
  tx_sampling_assert_output(s, "width=48,height=64");
  assert_orientation_downstream(s, "rotate-0");

  push_orientation(s, "flip-rotate-0", GST_TAG_SCOPE_STREAM);
  push_orientation(s, "rotate-270", GST_TAG_SCOPE_GLOBAL);
  tx_sampling_assert(s, NULL, TX_PARAMS(-1, 0, 64, 0, 1, 0));

  push_orientation(s, NULL, GST_TAG_SCOPE_STREAM);
  tx_sampling_assert(s, NULL, TX_PARAMS(0, -1, 64, 1, 0, 0));
  push_orientation(s, NULL, GST_TAG_SCOPE_GLOBAL);
  tx_sampling_assert(s, NULL, TX_PARAMS(1, 0, 0, 0, 1, 0));

  push_orientation(s, "rotate-180", GST_TAG_SCOPE_GLOBAL);
  g_assert_true(gst_harness_push_event(s->harness, gst_event_new_stream_start("untagged")));
  tx_sampling_assert(s, NULL, TX_PARAMS(1, 0, 0, 0, 1, 0));

  g_autoptr(TxSampling) manual = tx_sampling_new("texelsample", SMALL "format=RGB", "");
  push_orientation(manual, "rotate-90", GST_TAG_SCOPE_STREAM);
  tx_sampling_assert(manual, NULL, TX_PARAMS(1, 0, 0, 0, 1, 0));
  assert_orientation_downstream(manual, "rotate-90");
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  tx_test_add_element_case("/texelsample/caps/size", TX_TEST_ON_CPU, test_size, NULL);
  tx_test_add_element_case("/texelsample/caps/format", TX_TEST_ON_CPU, test_format, NULL);
  tx_test_add_element_case("/texelsample/caps/colors", TX_TEST_ON_CPU, test_colors, NULL);
  tx_test_add_element_case("/texelsample/caps/stated-fields", TX_TEST_ON_ALL, test_stated_fields,
                           NULL);
  tx_test_add_element_case("/texelsample/caps/multiview", TX_TEST_ON_ALL, test_multiview, NULL);
  tx_test_add_element_case("/texelsample/caps/false-labels", TX_TEST_ON_CPU, test_false_labels,
                           NULL);
  tx_test_add_element_case("/texelsample/caps/limits", TX_TEST_ON_ALL, test_limits, NULL);
  tx_test_add_element_case("/texelsample/caps/renegotiation", TX_TEST_ON_ALL, test_renegotiation,
                           NULL);
  tx_test_add_element_case("/texelsample/caps/orientation-tags", TX_TEST_ON_ALL,
                           test_orientation_tags, NULL);
  return tx_test_run_elements();
}
