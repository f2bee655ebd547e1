/* State changes, seeks, renegotiation and settings at random while frames flow. GLib's --seed
 * repeats a run's actions.
 *
 * Frame n is filled with one value, which no geometry changes, so every frame can be checked. */
#include <stdatomic.h>

#include "common/device/synced.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/process.h"

#define FRAME_TIME (10 * GST_MSECOND)
#define PATIENCE (60 * GST_SECOND)

enum {
  N_ACTIONS = 300,
  KEEP_EVERY = 37,
  FINAL_FRAMES = 50,
};

typedef struct Stress {
  GstElement *pipeline;
  GAsyncQueue *kept;   /* GstSamples, checked after the pipeline's end */
  _Atomic gint64 next; /* the frame that the sink expects */
  atomic_int frames_out;
} Stress;

static gint64 number_of(GstBuffer *buffer) {
  return (gint64)(GST_BUFFER_PTS(buffer) / FRAME_TIME);
}

static GstPadProbeReturn number_frame(GstPad *pad, GstPadProbeInfo *info, void *unused) {
  GstBuffer *buffer = info->data = gst_buffer_make_writable(info->data);
  gst_buffer_memset(buffer, 0, (guint8)number_of(buffer), gst_buffer_get_size(buffer));
  GST_BUFFER_FLAG_SET(buffer, number_of(buffer) % 3 ? 0 : GST_BUFFER_FLAG_MARKER);
  return GST_PAD_PROBE_OK;
}

static void assert_frame(GstBuffer *buffer, GstCaps *caps) {
  g_autoptr(GBytes) pixels = tx_test_frame_pixels(buffer, caps);
  gsize size;
  const guint8 *bytes = g_bytes_get_data(pixels, &size);
  g_assert_cmpint(bytes[0], ==, (guint8)number_of(buffer));
  g_assert_cmpint(memcmp(bytes, bytes + 1, size - 1), ==, 0);
  g_assert_cmpuint(GST_BUFFER_DURATION(buffer), ==, FRAME_TIME);
  g_assert_cmpint(GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_MARKER), ==,
                  number_of(buffer) % 3 == 0);
}

static GstPadProbeReturn check_output(GstPad *pad, GstPadProbeInfo *info, void *data) {
  Stress *stress = data;
  if (GST_IS_EVENT(info->data)) {
    const GstSegment *segment;
    if (GST_EVENT_TYPE(info->data) == GST_EVENT_SEGMENT) {
      gst_event_parse_segment(info->data, &segment);
      stress->next = (gint64)(segment->start / FRAME_TIME);
    }
    return GST_PAD_PROBE_OK;
  }
  /* There are no caps while the pad is being shut down. */
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  g_assert_cmpint(number_of(info->data), ==, stress->next++);
  if (caps && ++stress->frames_out % KEEP_EVERY == 0)
    g_async_queue_push(stress->kept, gst_sample_new(info->data, caps, NULL, NULL));
  else if (caps)
    assert_frame(info->data, caps);
  return GST_PAD_PROBE_OK;
}

static GstElement *child(Stress *stress, const char *name) {
  return gst_bin_get_by_name(GST_BIN(stress->pipeline), name);
}

static void resize(Stress *stress, const char *name) {
  g_autoptr(GstElement) filter = child(stress, name);
  g_autoptr(GstCaps) caps = gst_caps_from_string("video/x-raw,format=GRAY8,framerate=100/1");
  int most = g_test_rand_bit() ? 4 : 150;
  gst_caps_set_simple(caps, "width", G_TYPE_INT, g_test_rand_int_range(1, most), "height",
                      G_TYPE_INT, g_test_rand_int_range(1, most), NULL);
  g_object_set(filter, "caps", caps, NULL);
}

static void set_state(Stress *stress, GstState state) {
  gst_element_set_state(stress->pipeline, state);
  g_assert_cmpint(gst_element_get_state(stress->pipeline, NULL, NULL, PATIENCE), ==,
                  GST_STATE_CHANGE_SUCCESS);
}

static void restart(Stress *stress) {
  set_state(stress, g_test_rand_bit() ? GST_STATE_READY : GST_STATE_NULL);
  g_autoptr(GstElement) sampler = child(stress, "sampler");
  g_autoptr(GstElement) download = child(stress, "download");
  gst_util_set_object_arg(G_OBJECT(sampler), "backend",
                          g_test_rand_int_range(0, 4) ? "auto" : "cpu");
  g_object_set(download, "frames-in-flight", g_test_rand_int_range(1, 5), NULL);
  set_state(stress, GST_STATE_PLAYING);
}

static void seek(Stress *stress, gint64 first, gint64 end) {
  g_assert_true(gst_element_seek(stress->pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 GST_SEEK_TYPE_SET, first * FRAME_TIME, GST_SEEK_TYPE_SET,
                                 end < 0 ? -1 : end * FRAME_TIME));
  g_assert_cmpint(gst_element_get_state(stress->pipeline, NULL, NULL, PATIENCE), ==,
                  GST_STATE_CHANGE_SUCCESS);
}

static void change_settings(Stress *stress) {
  g_autoptr(GstElement) sampler = child(stress, "sampler");
  g_autoptr(GstElement) rotator = child(stress, "rotator");
  g_object_set(sampler, "angle", g_test_rand_bit() ? 0. : g_test_rand_double_range(-180, 180),
               "filter", g_test_rand_int_range(0, 3), "n-threads", g_test_rand_int_range(0, 4),
               NULL);
  g_object_set(rotator, "head-length", 8 * g_test_rand_int_range(1, 9), NULL);
}

static void act(Stress *stress) {
  switch (g_test_rand_int_range(0, 8)) {
  case 0:
    restart(stress);
    break;
  case 1:
    set_state(stress, GST_STATE_PAUSED);
    break;
  case 2:
    seek(stress, g_test_rand_int_range(0, 1000), -1);
    break;
  case 3:
    resize(stress, "in");
    break;
  case 4:
    resize(stress, "out");
    break;
  case 5:
    change_settings(stress);
    break;
  default:
    set_state(stress, GST_STATE_PLAYING);
  }
  g_autoptr(GstBus) bus = gst_element_get_bus(stress->pipeline);
  g_autoptr(GstMessage) message =
      gst_bus_timed_pop_filtered(bus, g_test_rand_int_range(0, 3) * GST_MSECOND, GST_MESSAGE_ERROR);
  if (message)
    g_error("%s", gst_structure_to_string(gst_message_get_structure(message)));
}

static void probe(Stress *stress, const char *name, const char *pad_name, GstPadProbeType type,
                  GstPadProbeCallback callback) {
  g_autoptr(GstElement) element = child(stress, name);
  g_autoptr(GstPad) pad = gst_element_get_static_pad(element, pad_name);
  gst_pad_add_probe(pad, type, callback, stress, NULL);
}

typedef struct Chain {
  const char *first, *link;
} Chain;

static const Chain one_thread = {"texelupload", "identity"};
static const Chain queues = {"texelupload", "queue max-size-buffers=3"};
static const Chain fields = {
    "capssetter caps=video/x-raw,interlace-mode=interleaved ! texeldeinterlace fields=first",
    "identity"};

static void test_random_actions(const void *data) {
  const Chain *chain = data;
  Stress stress = {.kept = g_async_queue_new()};
  stress.pipeline = tx_test_pipeline_new(
      "videotestsrc name=source pattern=black ! capsfilter name=in caps-change-mode=delayed ! "
      "%s ! %s ! texelsample name=sampler address-mode=mirror ! capsfilter name=out "
      "caps-change-mode=delayed ! texelbitrotate name=rotator ! %s ! texelbitunrotate ! "
      "texeldownload name=download ! %s ! fakesink name=sink sync=false",
      chain->first, chain->link, chain->link, chain->link);
  probe(&stress, "source", "src", GST_PAD_PROBE_TYPE_BUFFER, number_frame);
  probe(&stress, "sink", "sink", GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, check_output);
  resize(&stress, "in");
  resize(&stress, "out");
  set_state(&stress, GST_STATE_PLAYING);
  for (int i = 0; i < N_ACTIONS; i++)
    act(&stress);

  seek(&stress, 0, FINAL_FRAMES);
  g_assert_null(tx_test_pipeline_play(stress.pipeline));
  g_assert_cmpint(stress.next, ==, FINAL_FRAMES);
  tx_test_pipeline_free(stress.pipeline);
  for (GstSample *sample; (sample = g_async_queue_try_pop(stress.kept)); gst_sample_unref(sample))
    assert_frame(gst_sample_get_buffer(sample), gst_sample_get_caps(sample));
  g_async_queue_unref(stress.kept);
}

static void test_restarts(const void *unused) {
  TxProcessUsage usage = {0};
  for (int cycle = 0; cycle < 200; cycle++) {
    g_array_unref(tx_test_pipeline_checksums(tx_test_pipeline_new(
        "videotestsrc num-buffers=3 ! video/x-raw,format=NV12,width=64,height=48 ! texelupload ! "
        "texelsample angle=10 ! queue ! texeldither method=atkinson ! texelbitrotate ! "
        "texeldownload ! fakesink name=sink")));
    if (cycle == 1)
      usage = tx_process_usage();
  }
  tx_assert_process_has_not_grown(usage);
  g_assert_cmpuint(tx_synced_usage().device + tx_synced_usage().pinned, ==, 0);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  tx_test_add_element_case("/stress/one-thread", TX_TEST_ON_ALL, test_random_actions, &one_thread);
  tx_test_add_element_case("/stress/queues", TX_TEST_ON_ALL, test_random_actions, &queues);
  tx_test_add_element_case("/stress/fields", TX_TEST_ON_ALL, test_random_actions, &fields);
  tx_test_add_element_case("/stress/restarts", TX_TEST_ON_ALL, test_restarts, NULL);
  return tx_test_run_elements();
}
