/* The property groups and a live view on a pad, which also has properties of its own. */
#include "gst/caps/video-format.h"
#include "gst/view/object-settings.h"
#include "gst/view/points.h"
#include "gst/view/queries.h"
#include "gst/view/warp-loader.h"
#include "kernels/sample/plan/output.h"
#include "tests/support/gst/elements.h"

typedef struct PadSettings {
  GstTexelSettings view;
  int xpos;
} PadSettings;

static const GstTexelProperty own_properties[] = {
    {"xpos", "X", "Where it lands", G_TYPE_INT, offsetof(PadSettings, xpos), .initial = 7},
    {0},
};

G_DECLARE_FINAL_TYPE(TxViewPad, tx_view_pad, TX, VIEW_PAD, GstPad)

struct _TxViewPad {
  GstPad parent;
};

G_DEFINE_TYPE_WITH_CODE(TxViewPad, tx_view_pad, GST_TYPE_PAD,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, NULL))

static void tx_view_pad_class_init(TxViewPadClass *klass) {
  gst_texel_class_use_view_settings(klass);
  gst_texel_class_store(klass)->settings_size = sizeof(PadSettings);
  gst_texel_class_add_properties(klass, gst_texel_interpolation_properties);
  gst_texel_class_add_properties(klass, gst_texel_border_properties);
  gst_texel_class_add_properties(klass, gst_texel_crop_properties);
  gst_texel_class_add_properties(klass, gst_texel_picture_properties);
  gst_texel_class_add_properties(klass, gst_texel_geometry_properties);
  gst_texel_class_add_properties(klass, gst_texel_lens_properties);
  gst_texel_class_add_properties(klass, own_properties);
}

static void tx_view_pad_init(TxViewPad *self) {}

/* A started pad of a pipeline, between GRAY8 frames of 200x100. */
typedef struct Fixture {
  GstElement *parent;
  GstPad *pad;
  GstTexelLiveView live;
  TxOutput output;
  GstBuffer *buffer;
} Fixture;

static void set_up(Fixture *f, const void *unused) {
  f->parent = gst_object_ref_sink(gst_pipeline_new(NULL));
  f->pad = g_object_new(tx_view_pad_get_type(), "direction", GST_PAD_SINK, "crop-left", 100, NULL);
  gst_element_add_pad(f->parent, f->pad);
  f->buffer = gst_buffer_new();
  gst_texel_live_view_init(&f->live, GST_OBJECT(f->pad));
  g_assert_true(gst_texel_store_start(f->live.store, NULL));
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_GRAY8, 200, 100);
  gst_texel_live_view_set_input(&f->live, &info);
  gst_texel_live_view_set_output(&f->live, &info);
  TxFormat format = gst_texel_frame_info(&info).format;
  g_assert_true(tx_output_prepare(&f->output, &format, NULL));
}

static void tear_down(Fixture *f, const void *unused) {
  gst_texel_live_view_clear(&f->live);
  gst_buffer_unref(f->buffer);
  g_assert_false(gst_bus_have_pending(GST_ELEMENT_BUS(f->parent)));
  gst_object_unref(f->parent);
}

/* Runs a frame, and asserts whether its view is a new one, and what the output's middle shows. */
static void assert_frame(Fixture *f, gboolean changes, double source_x) {
  g_assert_cmpint(gst_texel_live_view_latch(&f->live, f->buffer), ==, changes);
  g_assert_nonnull(gst_texel_live_view_update(&f->live, f->buffer, 200, 100, NULL));
  g_assert_cmpint(f->live.item_is_current, ==, !changes);
  g_assert_nonnull(gst_texel_live_view_item(&f->live, &f->output, 0, 0, NULL));
  double x = 100, y = 50;
  g_assert_true(gst_texel_query_point(&f->live, gst_texel_view_point_to_input, &x, &y));
  g_assert_cmpfloat_with_epsilon(x, source_x, 1e-6);
}

static void test_groups_arrive_whole(Fixture *f, const void *unused) {
  const PadSettings *settings = (const PadSettings *)f->live.settings;
  assert_frame(f, TRUE, 150);
  assert_frame(f, FALSE, 150);
  g_assert_cmpint(settings->xpos, ==, 7);

  g_object_freeze_notify(G_OBJECT(f->pad));
  g_object_set(f->pad, "crop-right", 50, "xpos", 9, NULL);
  assert_frame(f, FALSE, 150);
  g_object_thaw_notify(G_OBJECT(f->pad));
  assert_frame(f, TRUE, 125);
  g_assert_cmpint(settings->xpos, ==, 9);
}

static void test_item_follows_corner_and_output(Fixture *f, const void *unused) {
  assert_frame(f, TRUE, 150);
  TxSampleItem *item = gst_texel_live_view_item(&f->live, &f->output, 4, 2, NULL);
  g_assert_cmpint(item->x, ==, 4);
  g_assert_cmpint(item->y, ==, 2);

  /* Preparing an item unbinds it. */
  uint8_t pixel = 0;
  const TxPlane planes[TX_MAX_PLANES] = {{&pixel, 1, 1, 1}};
  tx_item_bind(item, planes);
  tx_output_bind(&f->output, planes);
  g_assert_nonnull(gst_texel_live_view_item(&f->live, &f->output, 4, 2, NULL)->sources->plane.data);
  f->output.stores->max[0] = 127;
  g_assert_null(gst_texel_live_view_item(&f->live, &f->output, 4, 2, NULL)->sources->plane.data);
  g_assert_null(gst_texel_live_view_item(&f->live, &f->output, -1, 2, NULL));
}

static void test_warp_comes_and_goes(Fixture *f, const void *unused) {
  g_object_set(f->pad, "projection", TX_PROJECTION_EQUIRECT, "yaw", -90., "crop-left", 0, NULL);
  assert_frame(f, TRUE, 50);
  g_object_set(f->pad, "projection", TX_PROJECTION_LENS, NULL);
  assert_frame(f, TRUE, 100);
  g_assert_true(gst_texel_view_is_identity(&f->live.view));
}

static void test_bad_values_warn_on_the_parent(Fixture *f, const void *unused) {
  assert_frame(f, TRUE, 150);
  g_object_set(f->pad, "zoom", 0., NULL);
  tx_test_assert_message(f->parent, GST_MESSAGE_WARNING, "Bad value for zoom");
  g_object_set(f->pad, "crop-right", 100, NULL);
  assert_frame(f, TRUE, 150);
  tx_test_assert_message(f->parent, GST_MESSAGE_WARNING, "the last good value stays");
  int right;
  g_object_get(f->pad, "crop-right", &right, NULL);
  g_assert_cmpint(right, ==, 0);
}

static void *query_until_moved(void *live) {
  for (double x = 0, y = 0; x < 149; g_thread_yield()) {
    x = 100, y = 50;
    g_assert_true(gst_texel_query_point(live, gst_texel_view_point_to_input, &x, &y));
    g_assert_cmpfloat_with_epsilon(y, 50, 1e-6);
  }
  return NULL;
}

static void test_queries_from_another_thread(Fixture *f, const void *unused) {
  g_object_set(f->pad, "projection", TX_PROJECTION_EQUIRECT, "crop-left", 0, NULL);
  assert_frame(f, TRUE, 100);
  GThread *thread = g_thread_new("queries", query_until_moved, &f->live);
  for (int step = 1; step <= 900; step++) {
    g_object_set(f->pad, "yaw", step / 10., NULL);
    assert_frame(f, TRUE, 100 + step / 18.);
  }
  g_thread_join(thread);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  g_test_add("/pad/groups-arrive-whole", Fixture, NULL, set_up, test_groups_arrive_whole,
             tear_down);
  g_test_add("/pad/item-follows-corner-and-output", Fixture, NULL, set_up,
             test_item_follows_corner_and_output, tear_down);
  g_test_add("/pad/warp-comes-and-goes", Fixture, NULL, set_up, test_warp_comes_and_goes,
             tear_down);
  g_test_add("/pad/bad-values-warn-on-the-parent", Fixture, NULL, set_up,
             test_bad_values_warn_on_the_parent, tear_down);
  g_test_add("/pad/queries-from-another-thread", Fixture, NULL, set_up,
             test_queries_from_another_thread, tear_down);
  return tx_test_run_elements();
}
