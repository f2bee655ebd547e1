/* texelmixer while it runs: pads and caps that change, controls, live inputs, metas and events. */
#include <glib/gstdio.h>
#include <gst/controller/controller.h>

#include "tests/mixer/rig.h"
#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/h264.h"

#define NV12 "format=NV12,width=40,height=24"
#define RGB "format=RGB,width=40,height=24"

static TxMixLayer at(int x, int y) {
  return tx_mix_layer(40, 24, (TxRect){x, y, 40, 24}, 0);
}

static void test_pads_come_and_go(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer layout=grid", "");
  tx_mix_rig_add(rig, NV12, "");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0)), NULL);
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, NV12, "");
  tx_mix_rig_step(rig);
  g_assert_cmpint(tx_mix_rig_output(rig).height, ==, 48);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(40, 0), at(0, 24)), NULL);
  tx_mix_rig_remove(rig, 0);
  tx_mix_rig_step(rig);
  g_assert_cmpint(tx_mix_rig_output(rig).height, ==, 24);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(40, 0)), (int[]){1, 2});
  tx_mix_rig_set(rig->mixer, "columns=1");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(0, 24)), (int[]){1, 2});
}

/* No new caps come with these changes, to make the pads look for their places again. */
static void test_seats_change_in_a_fixed_output(const void *unused) {
  g_autoptr(TxMixRig) rig =
      tx_mix_rig_new("texelmixer layout=grid", "format=RGB,width=80,height=48");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "xpos=6");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 12), at(40, 12)), NULL);
  tx_mix_rig_remove(rig, 0);
  tx_mix_rig_add(rig, RGB, "ypos=24");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 12), at(40, 12)), (int[]){1, 2});
  tx_mix_rig_set(rig->mixer, "columns=1");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(20, 0), at(20, 24)), (int[]){1, 2});
  tx_mix_rig_set(rig->mixer, "layout=manual");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(6, 0), at(0, 24)), (int[]){1, 2});
  tx_mix_rig_set(rig->mixer, "layout=grid columns=2");
  tx_mix_rig_step(rig);
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(40, 0), at(0, 24)), (int[]){1, 2, 3});
}

static void end_stream(TxMixRig *rig, int input) {
  GstFlowReturn flow;
  g_signal_emit_by_name(rig->inputs[input].source, "end-of-stream", &flow);
}

/* The old frame lasts for two of the output's, while the new caps already wait behind it. */
static void test_new_caps_wait_for_their_frame(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "format=RGB,width=60,height=30");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, NV12, "xpos=20");
  GstBuffer *lasting = tx_mix_rig_noise(rig, 1);
  GST_BUFFER_DURATION(lasting) *= 2;
  tx_mix_rig_push(rig, 1, lasting);
  TxRigInput old = {.caps = g_strdup(rig->inputs[1].caps), .latest = gst_buffer_ref(lasting)};
  rig->inputs[rig->n_inputs++] = old;
  tx_mix_rig_set_caps(rig, 1, "format=BGRx,width=10,height=30");
  GstBuffer *next = tx_mix_rig_noise(rig, 1);
  GST_BUFFER_PTS(next) = 2 * TX_RIG_FRAME;
  tx_mix_rig_push(rig, 1, next);
  for (int frame = 0; frame < 3; frame++) {
    tx_mix_rig_push(rig, 0, tx_mix_rig_noise(rig, 0));
    for (int i = 0; i < 2 && frame == 2;
         i++) /* after new caps, GstVideoAggregator waits for more */
      end_stream(rig, i);
    tx_mix_rig_pull(rig);
    TxMixLayer top = frame < 2 ? at(20, 0) : tx_mix_layer(10, 30, (TxRect){20, 0, 10, 30}, 0);
    tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), top), (int[]){0, frame < 2 ? 2 : 1});
  }
}

static void animate(void *object, const char *property, double from, double to) {
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, from);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 4 * TX_RIG_FRAME, to);
  g_assert_true(gst_object_add_control_binding(
      object, gst_direct_control_binding_new_absolute(object, property, source)));
}

static void test_controls(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "width=70,height=50");
  tx_mix_rig_add(rig, RGB, "zorder=5");
  tx_mix_rig_add(rig, RGB, "ypos=10");
  animate(rig->inputs[1].pad, "xpos", 0, 20);
  animate(rig->inputs[1].pad, "angle", 0, 40);
  animate(rig->inputs[1].pad, "alpha", 1, 0.2);
  animate(rig->inputs[1].pad, "zorder", 0, 12);
  for (int frame = 0; frame < 4; frame++) {
    tx_mix_rig_step(rig);
    TxMixLayer moving = tx_mix_layer(40, 24, (TxRect){5 * frame, 10, 40, 24}, 10 * frame);
    moving.alpha = 1 - 0.2 * frame;
    if (frame < 2)
      tx_mix_rig_assert(rig, TX_LAYERS(moving, at(0, 0)), (int[]){1, 0});
    else
      tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), moving), NULL);
  }
}

static void test_gaps_and_ends(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "xpos=10");
  tx_mix_rig_add(rig, RGB, "xpos=20 repeat-after-eos=true");
  tx_mix_rig_step(rig);
  end_stream(rig, 2);
  gst_pad_send_event(rig->inputs[1].pad, gst_event_new_gap(TX_RIG_FRAME, TX_RIG_FRAME));
  for (int frame = 1; frame < 3; frame++) {
    tx_mix_rig_push(rig, 0, tx_mix_rig_noise(rig, 0));
    tx_mix_rig_pull(rig);
    tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(20, 0)), (int[]){0, 2});
    if (frame == 1)
      end_stream(rig, 1);
  }
}

static void report_loss(TxMixRig *rig, int input) {
  GstEvent *gap = gst_event_new_gap(rig->n_frames * TX_RIG_FRAME, TX_RIG_FRAME);
  gst_event_set_gap_flags(gap, GST_GAP_FLAG_MISSING_DATA);
  g_assert_true(gst_pad_send_event(rig->inputs[input].pad, gap));
}

/* The last picture stands in for a lost one, but not under caps that are not its own. */
static void test_lost_frames(const void *unused) {
  if (!GST_CHECK_VERSION(1, 22, 0)) {
    g_test_skip("GStreamer 1.20 keeps no picture through a gap");
    return;
  }
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "format=RGB,width=60,height=24");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "xpos=20");
  tx_mix_rig_step(rig);
  report_loss(rig, 1);
  tx_mix_rig_push(rig, 0, tx_mix_rig_noise(rig, 0));
  tx_mix_rig_pull(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(20, 0)), NULL);

  g_autoptr(GstCaps) caps = gst_caps_from_string("video/x-raw,framerate=25/1," NV12);
  g_assert_true(gst_pad_send_event(rig->inputs[1].pad, gst_event_new_caps(caps)));
  report_loss(rig, 1);
  tx_mix_rig_push(rig, 0, tx_mix_rig_noise(rig, 0));
  for (int i = 0; i < 2; i++)
    end_stream(rig, i);
  tx_mix_rig_pull(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0)), NULL);
}

/* Over a live input that runs, one never gives a frame, and one gives a single frame. */
static void test_stalled_live_inputs(const void *properties) {
  if (!GST_CHECK_VERSION(1, 22, 0)) {
    g_test_skip("on GStreamer 1.20 the mixer does not get the base time that this test sets");
    return;
  }
  g_autofree char *mixer = g_strconcat("videotestsrc is-live=true pattern=black ! video/x-raw," RGB
                                       ",framerate=25/1 ! texelmixer ",
                                       properties, NULL);
  g_autoptr(TxMixRig) rig = tx_mix_rig_new(mixer, "format=RGB,width=60,height=24");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "xpos=20");
  for (int i = 0; i < 2; i++)
    tx_mix_rig_set(rig->inputs[i].source, "is-live=true min-latency=0");
  /* GstAggregator would run ahead if it saw the clock before the base time. */
  g_autoptr(GstClock) clock = gst_system_clock_obtain();
  gst_element_set_start_time(rig->pipeline, GST_CLOCK_TIME_NONE);
  gst_element_set_base_time(rig->pipeline, gst_clock_get_time(clock));
  GstBuffer *only = tx_mix_rig_noise(rig, 1);
  GST_BUFFER_DURATION(only) = GST_CLOCK_TIME_NONE; /* so that it cannot come too late */
  tx_mix_rig_push(rig, 1, only);
  const uint8_t black[12] = {0};
  for (int shown = 0; shown < 4 && rig->n_frames < 1000;)
    shown += gst_buffer_memcmp(tx_mix_rig_pull(rig), 3 * 20, black, sizeof black) != 0;
  tx_mix_rig_assert(rig, TX_LAYERS(at(20, 0)), (int[]){1});
}

static void test_hidden_is_not_read(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "width=80,height=24");
  tx_mix_rig_add(rig, NV12, "xpos=20"); /* under two others together */
  tx_mix_rig_add(rig, NV12, "");
  tx_mix_rig_add(rig, NV12, "xpos=40");
  tx_mix_rig_add(rig, NV12, "alpha=0");
  tx_mix_rig_add(rig, NV12, "xpos=80");
  tx_test_take_logged_copies();
  tx_mix_rig_step(rig);
  tx_test_assert_logged_copies(2, 0);
  tx_mix_rig_assert(rig, TX_LAYERS(at(0, 0), at(40, 0)), (int[]){1, 2});
}

static void test_regions_follow(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "width=100,height=60");
  tx_mix_rig_add(rig, RGB, "xpos=50 ypos=10 width=20 height=12");
  tx_mix_rig_add(rig, RGB, "ypos=30 angle=180");
  tx_mix_rig_add(rig, RGB, "alpha=0");
  for (int i = 0; i < 3; i++) {
    GstBuffer *buffer = tx_mix_rig_noise(rig, i);
    gst_buffer_add_video_region_of_interest_meta(buffer, "face", 4, 2, 10, 8)->id = i;
    tx_mix_rig_push(rig, i, buffer);
  }
  GstBuffer *out = tx_mix_rig_pull(rig);
  g_assert_cmpuint(gst_buffer_get_n_meta(out, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), ==, 2);
  const guint expected[2][4] = {{52, 11, 5, 4}, {26, 44, 10, 8}};
  for (int i = 0; i < 2; i++) {
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id(out, i);
    const guint actual[4] = {region->x, region->y, region->w, region->h};
    g_assert_cmpmem(actual, sizeof actual, expected[i], sizeof actual);
  }
  out = tx_mix_rig_step(rig);
  g_assert_cmpuint(gst_buffer_get_n_meta(out, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), ==, 0);
}

static GstPadProbeReturn note_navigation(GstPad *pad, GstPadProbeInfo *info, void *log) {
  double x = -1, y = -1;
  if (GST_EVENT_TYPE(info->data) != GST_EVENT_NAVIGATION)
    return GST_PAD_PROBE_OK;
  gst_structure_get_double(gst_event_get_structure(info->data), "pointer_x", &x);
  gst_structure_get_double(gst_event_get_structure(info->data), "pointer_y", &y);
  g_string_append_printf(log, "%s %g,%g;", GST_OBJECT_NAME(pad), x, y);
  return GST_PAD_PROBE_DROP;
}

static void test_navigation(const void *unused) {
  g_autoptr(GString) log = g_string_new(NULL);
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "width=100,height=60");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "xpos=20 ypos=10 width=20 height=12 corner-radius=6");
  tx_mix_rig_step(rig);
  for (int i = 0; i < 2; i++)
    gst_pad_add_probe(rig->inputs[i].pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, note_navigation, log,
                      NULL);
  const TxPoint points[] = {{5, 6}, {30, 15}, {20, 10}, {70, 50}};
  GstPad *sink = rig->sink->sinkpads->data;
  for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
    gst_pad_push_event(
        sink, gst_event_new_navigation(gst_structure_new(
                  "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move", "pointer_x",
                  G_TYPE_DOUBLE, points[i].x, "pointer_y", G_TYPE_DOUBLE, points[i].y, NULL)));
  g_assert_cmpstr(log->str, ==, "sink_0 5,6;sink_1 20,10;sink_0 20,10;");
  gst_pad_push_event(
      sink, gst_event_new_navigation(gst_structure_new("application/x-gst-navigation", "event",
                                                       G_TYPE_STRING, "key-press", NULL)));
  g_assert_true(strstr(log->str, "sink_0 -1,-1;") && strstr(log->str, "sink_1 -1,-1;"));
}

static void test_output_caps(const void *unused) {
  static const struct {
    const char *inputs[3], *offer, *expected;
  } cases[] = {
      {{RGB, NV12, NV12}, "", "format=NV12,width=40,height=24,framerate=25/1"},
      {{NV12, NV12, "format=BGRA,width=4,height=4"}, "", "format=BGRA"},
      {{NV12, NV12 ",interlace-mode=mixed", "format=BGRA,width=4,height=4"},
       "format=I420",
       "format=I420"},
      {{RGB, RGB, RGB}, "pixel-aspect-ratio=2/1", "width=20,height=24"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", cases[i].offer);
    for (int k = 0; k < 3; k++)
      tx_mix_rig_add(rig, cases[i].inputs[k], "");
    tx_mix_rig_step(rig);
    g_autofree char *text = g_strconcat("video/x-raw,", cases[i].expected, NULL);
    g_autoptr(GstCaps) expected = gst_caps_from_string(text);
    g_assert_true(gst_caps_is_subset(gst_sample_get_caps(rig->out), expected));
  }
}

static void test_grid_keeps_its_shape(const void *unused) {
  static const char *const cases[][2] = {{"width=40", "height=12"}, {"height=48", "width=160"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer layout=grid", cases[i][0]);
    tx_mix_rig_add(rig, NV12, "");
    tx_mix_rig_add(rig, NV12, "");
    tx_mix_rig_step(rig);
    g_autofree char *text = g_strconcat("video/x-raw,", cases[i][1], NULL);
    g_autoptr(GstCaps) expected = gst_caps_from_string(text);
    g_assert_true(gst_caps_is_subset(gst_sample_get_caps(rig->out), expected));
  }
}

static void test_refuses_frames_without_times(const void *unused) {
  tx_test_pipeline_assert_error(
      tx_test_pipeline_new("filesrc location=/dev/zero blocksize=1440 num-buffers=3 ! "
                           "video/x-raw,framerate=25/1," NV12 " ! texelmixer ! fakesink"),
      "sink_0: Its frames have no times");
}

static void test_offers_only_progressive(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "");
  GstPad *src = rig->mixer->srcpads->data;
  g_autoptr(GstCaps) caps =
      gst_caps_from_string("video/x-raw,framerate=25/1,interlace-mode=progressive," NV12);
  g_assert_true(gst_pad_query_accept_caps(src, caps));
  gst_caps_set_simple(caps, "interlace-mode", G_TYPE_STRING, "interleaved", NULL);
  g_assert_false(gst_pad_query_accept_caps(src, caps));
  g_autoptr(GstCaps) offered = gst_pad_query_caps(src, NULL);
  g_assert_false(gst_caps_can_intersect(offered, caps));
}

#define SNOW "videotestsrc pattern=snow num-buffers=6 ! video/x-raw,format=NV12,width=40,height=24"

static void test_errors_name_the_pad(const void *unused) {
  static const char *const cases[][3] = {
      {"sink_1::corners=1,2,3", "", "sink_1: Bad value for corners"},
      {"sink_1::calibration=/nowhere", "", "sink_1: Bad calibration"},
      {"sink_1::crop-left=40", "", "sink_1: crop-left and crop-right leave nothing"},
      {"sink_1::xpos=40000", "", "32767"},
      {"", ",interlace-mode=interleaved", "sink_1: Interlaced"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    tx_test_pipeline_assert_error(tx_test_pipeline_new("texelmixer name=m %s ! fakesink " SNOW
                                                       " ! m. " SNOW "%s ! m.",
                                                       cases[i][0], cases[i][1]),
                                  cases[i][2]);
}

static void test_seeks_and_plays_again(const void *unused) {
  GstElement *pipeline = tx_test_pipeline_new(
      "texelmixer name=m sink_1::angle=20 ! fakesink name=sink videotestsrc pattern=ball ! "
      "video/x-raw," NV12 ",framerate=25/1"
      " ! m. videotestsrc pattern=ball ! video/x-raw,width=20,height=20,framerate=10/1 ! m.");
  g_autoptr(GArray) checksums = tx_test_pipeline_watch_checksums(pipeline);
  for (int round = 0; round < 3; round++) {
    gst_element_set_state(pipeline, round == 1 ? GST_STATE_PAUSED : GST_STATE_READY);
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
    g_assert_true(gst_element_seek(pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                   GST_SEEK_TYPE_SET, 5 * TX_RIG_FRAME, GST_SEEK_TYPE_SET,
                                   10 * TX_RIG_FRAME));
    g_assert_null(tx_test_pipeline_play(pipeline));
  }
  tx_test_pipeline_free(pipeline);
  g_assert_cmpuint(checksums->len, ==, 15);
  g_assert_cmpmem(checksums->data, 10 * sizeof(guint64), &g_array_index(checksums, guint64, 5),
                  10 * sizeof(guint64));
}

/* The frames' first map on the host is the comparison's, after the mixer's CUDAMemory. */
static void test_sixteen_decoders(const void *unused) {
  if (!tx_test_needs_elements("h264parse nvh264dec cudadownload"))
    return;
  g_autofree char *path = tx_test_write_h264(320, 180, 8);
  g_autoptr(GString) on_gpu = g_string_new(
      "texelmixer name=m layout=grid ! video/x-raw(memory:CUDAMemory),width=640,height=360"
      " ! cudadownload ! video/x-raw ! fakesink name=sink");
  g_autoptr(GString) on_cpu =
      g_string_new("texelmixer name=m layout=grid backend=cpu ! video/x-raw,width=640,height=360"
                   " ! fakesink name=sink filesrc location=");
  g_string_append_printf(on_cpu, "\"%s\" ! h264parse ! nvh264dec ! video/x-raw ! tee name=t", path);
  for (int i = 0; i < 16; i++) {
    g_string_append_printf(
        on_gpu,
        " filesrc location=\"%s\" ! h264parse ! nvh264dec ! video/x-raw(memory:CUDAMemory) ! m.",
        path);
    g_string_append(on_cpu, " t. ! queue ! m.");
  }
  tx_test_take_logged_copies();
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(tx_test_pipeline_new("%s", on_gpu->str));
  tx_test_assert_logged_copies(0, 0);
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(tx_test_pipeline_new("%s", on_cpu->str));
  tx_test_assert_checksums_equal(actual, expected);
  g_unlink(path);
}

static void add(const char *name, TxTestTarget targets, GTestDataFunc test, const void *data) {
  g_autofree char *path = g_strconcat("/mixer/", name, NULL);
  tx_test_add_element_case(path, targets, test, data);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  add("pads-come-and-go", TX_TEST_ON_ALL, test_pads_come_and_go, NULL);
  add("seats-change", TX_TEST_ON_CPU, test_seats_change_in_a_fixed_output, NULL);
  add("new-caps", TX_TEST_ON_ALL, test_new_caps_wait_for_their_frame, NULL);
  add("controls", TX_TEST_ON_ALL, test_controls, NULL);
  add("gaps-and-ends", TX_TEST_ON_ALL, test_gaps_and_ends, NULL);
  add("lost-frames", TX_TEST_ON_ALL, test_lost_frames, NULL);
  add("stalled/waited-for", TX_TEST_ON_ALL, test_stalled_live_inputs, "");
  /* It would end the stream if no pad at all had a frame in time. */
  add("stalled/ignored", TX_TEST_ON_CPU, test_stalled_live_inputs,
      "ignore-inactive-pads=true latency=1500000000");
  add("hidden-is-not-read", TX_TEST_ON_GPUS, test_hidden_is_not_read, NULL);
  add("regions-follow", TX_TEST_ON_ALL, test_regions_follow, NULL);
  add("navigation", TX_TEST_ON_CPU, test_navigation, NULL);
  add("output-caps", TX_TEST_ON_CPU, test_output_caps, NULL);
  add("grid-shape", TX_TEST_ON_CPU, test_grid_keeps_its_shape, NULL);
  add("no-times", TX_TEST_ON_CPU, test_refuses_frames_without_times, NULL);
  add("progressive", TX_TEST_ON_CPU, test_offers_only_progressive, NULL);
  add("errors", TX_TEST_ON_CPU | TX_TEST_ON_TEST_DEVICE, test_errors_name_the_pad, NULL);
  add("seeks-and-plays-again", TX_TEST_ON_ALL, test_seeks_and_plays_again, NULL);
  add("sixteen-decoders", TX_TEST_ON_CUDA, test_sixteen_decoders, NULL);
  return tx_test_run_elements();
}
