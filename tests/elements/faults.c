/* Makes each call to the device fail in turn. Every run must end in the right frames or in an error
 * that names the cause, and leave nothing behind. */
#include <sys/resource.h>
#include <unistd.h>

#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"

#define SOURCE                                                                                     \
  "videotestsrc pattern=snow num-buffers=5 ! video/x-raw,format=NV12,width=34,height=18"
#define INTERLACED "capssetter caps=video/x-raw,interlace-mode=interleaved ! "
#define WARP "texelsample angle=10"

typedef struct Scenario {
  const char *name;
  const char *launch;
} Scenario;

static const Scenario scenarios[] = {
    {"main-job", "texelupload ! " WARP " ! texelbitrotate ! texeldownload"},
    {"staged-and-lazy", "identity drop-allocation=true ! " WARP},
    {"in-flight", WARP " ! texeldownload frames-in-flight=3"},
    {"threads", "texelupload ! queue ! " WARP " ! queue ! texeldownload ! queue"},
    {"host-in-between", WARP " ! " WARP " backend=cpu ! " WARP},
    {"colors", "texelsample ! video/x-raw,colorimetry=bt2100-hlg ! texeltensor width=6 height=4"},
    {"dither", "texelsample ! video/x-raw,format=RGB ! texeldither ! texeldither method=atkinson"},
    {"stand-ins", "texelsample ! video/x-raw,format=v210 ! " WARP
                  " ! video/x-raw,format=UYVP ! " WARP " ! video/x-raw,format=r210 ! texeltensor"},
    {"fields", INTERLACED "texelsample ! video/x-raw,format=v210,height=12,colorimetry=bt2100-hlg"},
    {"deinterlace", INTERLACED "texeldeinterlace frames-in-flight=2"},
    {"debayer", "texelsample ! video/x-raw,format=GRAY8 ! capssetter join=false replace=true "
                "caps=video/x-bayer,format=rggb,width=34,height=18,framerate=30/1 ! texeldebayer"},
    {"tensor", "texeltensor width=6 height=4 batch-size=2"},
    {"tensor-of-two",
     "tee name=t ! queue ! " WARP " backend=cpu ! both. t. ! queue ! texeltensor name=both"},
    {"dual-fisheye",
     "texeldewarp projection=dual-fisheye input-fov=200 output-projection=equirect"},
    {"mixer", "tee name=t ! queue ! m. t. ! queue ! " WARP " backend=cpu ! m. t. ! queue ! "
              "texelmixer name=m sink_0::xpos=4 sink_1::xpos=40 sink_2::angle=20 sink_2::width=8"},
    {"mixer-colors", "texelmixer sink_0::projection=fisheye sink_0::yaw=60 sink_0::feather=2 ! "
                     "video/x-raw,colorimetry=bt2100-hlg"},
};

static GstElement *pipeline_of(const Scenario *scenario) {
  return tx_test_pipeline_new(SOURCE " ! %s ! fakesink name=sink", scenario->launch);
}

/* A lost context stops every element that touches it, and each may say so, once. */
static int count_injected_errors(GstElement *pipeline) {
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  g_autoptr(GHashTable) senders = g_hash_table_new(NULL, NULL);
  for (GstMessage *message; (message = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR));) {
    g_autoptr(GError) error = NULL;
    gst_message_parse_error(message, &error, NULL);
    if (g_str_has_suffix(error->message, "(injected)"))
      g_assert_true(g_hash_table_add(senders, GST_MESSAGE_SRC(message)));
    gst_message_unref(message);
  }
  return (int)g_hash_table_size(senders);
}

static void check_run(const Scenario *scenario, TxTestFault fault, const GArray *expected) {
  GstElement *pipeline = pipeline_of(scenario);
  g_autoptr(GArray) actual = tx_test_pipeline_watch_checksums(pipeline);
  g_autoptr(GError) error = tx_test_pipeline_play(pipeline);
  gst_element_set_state(pipeline, GST_STATE_READY);
  int later_errors = count_injected_errors(pipeline);
  tx_test_pipeline_free(pipeline);
  if (!error) {
    g_assert_cmpint(later_errors, ==, 0);
    tx_test_assert_checksums_equal(actual, expected);
    return;
  }
  if (!g_str_has_suffix(error->message, "(injected)"))
    g_error("the error does not name the cause: %s", error->message);
  if (fault == TX_TEST_FAULT_ONCE)
    g_assert_cmpint(later_errors, ==, 0);
  for (guint i = 0; i < actual->len; i++) {
    guint64 checksum = g_array_index(actual, guint64, i);
    g_assert_true(checksum == 0 || checksum == g_array_index(expected, guint64, i));
  }
}

static void test_every_call(const void *data) {
  const Scenario *scenario = data;
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(pipeline_of(scenario));
  for (TxTestFault fault = TX_TEST_FAULT_ONCE; fault <= TX_TEST_FAULT_LOST; fault++) {
    int calls = 0;
    do {
      tx_test_renew_devices();
      tx_test_device_fail_after(tx_test_device(0), calls++, fault);
      check_run(scenario, fault, expected);
    } while (tx_test_device_has_failed(tx_test_device(0)));
    g_assert_cmpint(calls, >, 30);
  }
}

static void test_pinning_refused(const void *unused) {
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(pipeline_of(&scenarios[0]));
  tx_test_device_refuse_pinning(tx_test_device(0));
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(pipeline_of(&scenarios[0]));
  tx_test_assert_checksums_equal(actual, expected);
}

static rlim_t address_space_in_use(void) {
  g_autofree char *statm = NULL;
  g_assert_true(g_file_get_contents("/proc/self/statm", &statm, NULL, NULL));
  return g_ascii_strtoull(statm, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* The largest frame there is, with less than that left. */
static void test_memory_cap(const void *unused) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip("sanitizers end the program when an allocation fails");
  return;
#endif
  const char *caps = "video/x-raw,format=RGBA,width=2,height=2";
  g_autoptr(GstHarness) harness =
      tx_test_harness_new(WARP, caps, "video/x-raw,width=16384,height=32767");
  struct rlimit before;
  g_assert_cmpint(getrlimit(RLIMIT_AS, &before), ==, 0);
  struct rlimit cap = {MIN(address_space_in_use() + (1 << 30), before.rlim_cur), before.rlim_max};
  g_assert_cmpint(setrlimit(RLIMIT_AS, &cap), ==, 0);
  tx_test_harness_assert_refused(harness, tx_test_frame_new_noise(caps, 1), "out of host memory");
  g_assert_cmpint(setrlimit(RLIMIT_AS, &before), ==, 0);
  gst_harness_set_sink_caps_str(harness, caps);
  gst_buffer_unref(tx_test_harness_convert(harness, tx_test_frame_new_noise(caps, 1)));
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
    g_autofree char *path = g_strconcat("/faults/every-call/", scenarios[i].name, NULL);
    tx_test_add_element_case(path, TX_TEST_ON_TEST_DEVICE, test_every_call, &scenarios[i]);
  }
  tx_test_add_element_case("/faults/pinning-refused", TX_TEST_ON_TEST_DEVICE, test_pinning_refused,
                           NULL);
  tx_test_add_element_case("/faults/memory-cap", TX_TEST_ON_CPU | TX_TEST_ON_TEST_DEVICE,
                           test_memory_cap, NULL);
  return tx_test_run_elements();
}
