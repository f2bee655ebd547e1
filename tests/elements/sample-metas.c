/* Metadata and navigation through texelsample. */
#include "config.h"

#include "gst/sampler.h"
#include "tests/support/sampling.h"

#if TX_HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define INPUT "format=GRAY8,width=200,height=100"

static void assert_rect(TxRect actual, TxRect expected) {
  g_assert_cmpint(actual.x, ==, expected.x);
  g_assert_cmpint(actual.y, ==, expected.y);
  g_assert_cmpint(actual.width, ==, expected.width);
  g_assert_cmpint(actual.height, ==, expected.height);
}

static void test_regions(const void *data) {
  static const struct {
    const char *element, *input, *output;
    TxRect in, out; /* all zero: dropped */
  } cases[] = {
      {"texelsample fit=contain",
       "format=NV12,width=1920,height=1080",
       "width=640,height=640",
       {300, 150, 600, 300},
       {100, 190, 200, 100}},
      {"texelsample", INPUT, "format=RGB", {10, 20, 30, 40}, {10, 20, 30, 40}},
      {"texelsample", INPUT, "width=50", {10, 21, 30, 40}, {2, 5, 8, 11}},
      {"texelsample", INPUT, "width=100", {-10, -20, 30, 40}, {0, 0, 10, 10}},
      {"texelsample video-direction=90r", INPUT, "", {10, 20, 30, 40}, {40, 10, 40, 30}},
      {"texelsample angle=45", INPUT, "", {90, 40, 20, 20}, {85, 35, 30, 30}},
      {"texelsample crop-left=20 pan-x=50", INPUT, "", {10, 20, 30, 40}, {50, 20, 20, 40}},
      {"texelsample crop-left=40 pan-x=50", INPUT, "", {10, 20, 30, 40}, {0}},
      {"texelsample pan-x=170", INPUT, "", {10, 20, 30, 40}, {180, 20, 20, 40}},
      {"texelsample pan-x=190", INPUT, "", {10, 20, 30, 40}, {0}},
      {"texelsample corners=\"50,0 150,0 200,100 0,100\"",
       INPUT,
       "",
       {0, 0, 200, 50},
       {33, 0, 134, 34}},
      {"texelsample matrix=0,0,20,0,0,30", INPUT, "", {10, 20, 30, 40}, {0}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TxSampling) s = tx_sampling_new(cases[i].element, cases[i].input, cases[i].output);
    g_autoptr(GstBuffer) in = tx_sampling_noise(s);
    TxRect rect = cases[i].in;
    GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(
        in, "face", rect.x, rect.y, rect.width, rect.height);
    region->id = 7;
    region->parent_id = 3;
    gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("detection"));

    g_autoptr(GstBuffer) out = tx_sampling_pass(s, in);
    g_assert_cmpuint(gst_buffer_get_n_meta(out, region->meta.info->api), ==,
                     cases[i].out.width > 0);
    region = gst_buffer_get_video_region_of_interest_meta_id(out, 7);
    if (cases[i].out.width == 0)
      continue;
    assert_rect((TxRect){region->x, region->y, region->w, region->h}, cases[i].out);
    g_assert_cmpstr(g_quark_to_string(region->roi_type), ==, "face");
    g_assert_cmpint(region->parent_id, ==, 3);
    g_assert_nonnull(gst_video_region_of_interest_meta_get_param(region, "detection"));
  }
}

static void test_analytics(const void *data) {
#if TX_HAVE_ANALYTICS
  static const struct {
    const char *element, *output;
    TxRect box; /* all zero: dropped */
  } cases[] = {
      {"texelsample", "width=100", {5, 10, 15, 20}},
      {"texelsample fit=contain", "width=100,height=100", {5, 35, 15, 20}},
      {"texelsample crop-left=4 video-direction=90r", "", {40, 6, 40, 30}},
      {"texelsample angle=20", "", {0}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TxSampling) s = tx_sampling_new(cases[i].element, INPUT, cases[i].output);
    g_autoptr(GstBuffer) in = tx_sampling_noise(s);
    GstAnalyticsODMtd object;
    gst_analytics_relation_meta_add_od_mtd(gst_buffer_add_analytics_relation_meta(in),
                                           g_quark_from_string("car"), 10, 20, 30, 40, 1, &object);
    g_autoptr(GstBuffer) out = tx_sampling_pass(s, in);
    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(out);
    TxRect box = {0};
    if (gst_analytics_relation_meta_iterate(meta, &(gpointer){NULL},
                                            gst_analytics_od_mtd_get_mtd_type(), &object))
      gst_analytics_od_mtd_get_location(&object, &box.x, &box.y, &box.width, &box.height, NULL);
    assert_rect(box, cases[i].box);
  }
#else
  g_test_skip("needs GStreamer's analytics library, 1.28 or later");
#endif
}

static void test_timecodes_and_captions(const void *data) {
  g_autoptr(TxSampling) s = tx_sampling_new("texelsample angle=5", INPUT, "format=NV12,width=64");
  g_autoptr(GstBuffer) in = tx_sampling_noise(s);
  GST_BUFFER_PTS(in) = 3 * GST_SECOND;
  gst_buffer_add_video_time_code_meta_full(in, 25, 1, NULL, 0, 1, 2, 3, 4, 0);
  gst_buffer_add_video_caption_meta(in, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (const guint8 *)"hi", 2);
  g_autoptr(GstBuffer) out = tx_sampling_pass(s, in);
  g_assert_cmpuint(GST_BUFFER_PTS(out), ==, 3 * GST_SECOND);
  g_assert_cmpuint(gst_buffer_get_video_time_code_meta(out)->tc.frames, ==, 4);
  GstVideoCaptionMeta *caption = gst_buffer_get_video_caption_meta(out);
  g_assert_cmpmem(caption->data, caption->size, "hi", 2);
}

static void test_navigation(const void *data) {
  g_autoptr(TxSampling) s =
      tx_sampling_new("texelsample crop-left=40 video-direction=90r", INPUT, "width=50");
  g_autoptr(GstBuffer) in = tx_sampling_noise(s);
  gst_buffer_unref(tx_sampling_pass(s, in));
  double x = 10, y = 30.25;
  g_assert_true(tx_sampling_navigate(s, &x, &y));
  g_assert_cmpfloat(x, ==, 100.5);
  g_assert_cmpfloat(y, ==, 80);

  g_object_set(s->element, "matrix", "1 0 0 0 1 0 0 1 -5", NULL);
  gst_buffer_unref(tx_sampling_pass(s, in));
  y = 2;
  g_assert_false(tx_sampling_navigate(s, &x, &y));
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  tx_test_add_element_case("/texelsample/metas/regions", TX_TEST_ON_ALL, test_regions, NULL);
  tx_test_add_element_case("/texelsample/metas/analytics", TX_TEST_ON_CPU, test_analytics, NULL);
  tx_test_add_element_case("/texelsample/metas/timecodes-and-captions", TX_TEST_ON_ALL,
                           test_timecodes_and_captions, NULL);
  tx_test_add_element_case("/texelsample/metas/navigation", TX_TEST_ON_CPU, test_navigation, NULL);
  return tx_test_run_elements();
}
