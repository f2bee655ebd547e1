/* Ordinary elements and buffer operations on texel memory. */
#include "gst/memory/memory.h"
#include "tests/support/files.h"
#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"

#define SNOW "videotestsrc pattern=snow num-buffers=10 ! video/x-raw,format=I420,framerate=30/1"
#define SOURCE SNOW ",width=176,height=96"
#define WARP "texelsample angle=10"
#define TURN "texelsample video-direction=180"

typedef struct Neighbour {
  const char *name;
  const char *needs;
  const char *launch; /* follows a texel element */
} Neighbour;

static const Neighbour neighbours[] = {
    {"queue", "queue", "queue"},
    {"tee", "tee", "tee name=t ! queue ! " WARP " ! fakesink t. ! queue ! " TURN},
    {"tee-and-writer", "videobalance",
     "tee name=t ! queue ! videobalance brightness=0.3 ! fakesink t. ! queue ! " TURN},
    {"videoconvert", "videoconvert", "videoconvert ! video/x-raw,format=RGB ! " TURN},
    {"videocrop", "videocrop", "videocrop left=10 top=6 ! " TURN},
    {"in-place", "videobalance", "videobalance brightness=0.3 ! " TURN},
    {"in-place-after-download", "videobalance",
     "texeldownload ! videobalance brightness=0.3 ! texelupload ! " TURN},
    {"textoverlay", "textoverlay", "textoverlay text=texel shaded-background=true ! " TURN},
    {"encoder", "jpegenc jpegdec", "jpegenc ! jpegdec ! " TURN},
    {"compositor", "compositor", "compositor ! video/x-raw,format=I420"},
    {"cpu-filter", "queue", TURN " backend=cpu ! " WARP},
};

/* Stores frames in system memory, so that `launch` can be fed the same pixels without texel's. */
static TxTempFile *write_warped_frames(const char *source, const char *backend) {
  TxTempFile *path = tx_temp_file_new("", 0);
  GstElement *pipeline = tx_test_pipeline_new("%s ! " WARP " backend=%s ! filesink location=\"%s\"",
                                              source, backend, path);
  g_autoptr(GError) error = tx_test_pipeline_play(pipeline);
  g_assert_no_error(error);
  tx_test_pipeline_free(pipeline);
  return path;
}

static void test_neighbour(const void *data) {
  const Neighbour *neighbour = data;
  if (!tx_test_needs_elements(neighbour->needs) || !tx_test_needs_elements("rawvideoparse"))
    return;
  g_autoptr(TxTempFile) path = write_warped_frames(SOURCE, "cpu");
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(tx_test_pipeline_new(
      "filesrc location=\"%s\" ! rawvideoparse width=176 height=96 framerate=30/1 ! %s ! fakesink "
      "name=sink",
      path, neighbour->launch));
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(tx_test_pipeline_new(
      SOURCE " ! texelupload ! " WARP " ! %s ! fakesink name=sink", neighbour->launch));
  tx_test_assert_checksums_equal(actual, expected);
}

static GBytes *warped_file(const char *backend) {
  g_autoptr(TxTempFile) path = write_warped_frames(SNOW ",width=162,height=90", backend);
  char *contents;
  gsize size;
  g_assert_true(g_file_get_contents(path, &contents, &size, NULL));
  return g_bytes_new_take(contents, size);
}

/* Padding included. */
static void test_filesink(const void *unused) {
  g_autoptr(GBytes) from_gpu = warped_file("cuda");
  g_autoptr(GBytes) from_cpu = warped_file("cpu");
  g_assert_cmpuint(g_bytes_get_size(from_gpu), ==, 10 * (164 * 90 + 2 * 84 * 45));
  g_assert_true(g_bytes_equal(from_gpu, from_cpu));
}

#define DEMOSAICED                                                                                 \
  SOURCE " ! videoconvert ! rgb2bayer ! texeldebayer backend=%s ! fakesink name=sink"

/* rgb2bayer does that to the buffers of texel's pool. */
static void test_writer_maps_to_read(const void *unused) {
  if (!tx_test_needs_elements("rgb2bayer"))
    return;
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(tx_test_pipeline_new(DEMOSAICED, "cpu"));
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(tx_test_pipeline_new(DEMOSAICED, "cuda"));
  tx_test_assert_checksums_equal(actual, expected);
}

static void test_tee_copies_once(const void *unused) {
  tx_test_take_logged_copies();
  g_array_unref(tx_test_pipeline_checksums(tx_test_pipeline_new(
      SOURCE " ! " WARP " ! tee name=t ! queue ! fakesink name=sink t. ! queue ! " TURN
             " ! fakesink t. ! queue ! videoconvert ! video/x-raw,format=RGB ! fakesink")));
  tx_test_assert_logged_copies(10, 10);
}

static void test_buffers_outlive_pipeline(const void *unused) {
  g_autoptr(GPtrArray) samples =
      tx_test_pipeline_collect(tx_test_pipeline_new(SOURCE " ! " WARP " ! appsink name=sink"));
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(
      tx_test_pipeline_new(SOURCE " ! " WARP " backend=cpu ! fakesink name=sink"));
  g_assert_cmpuint(samples->len, ==, expected->len);
  for (guint i = 0; i < samples->len; i++)
    g_assert_cmpuint(tx_test_frame_checksum(gst_sample_get_buffer(samples->pdata[i]),
                                            gst_sample_get_caps(samples->pdata[i])),
                     ==, g_array_index(expected, guint64, i));
}

#define RAMP "video/x-raw,format=GRAY8,width=4,height=2"

/* 8 7 6 5 4 3 2 1, still on the device. */
static GstBuffer *new_turned_ramp(void) {
  g_autoptr(GstHarness) harness = tx_test_harness_new(TURN, RAMP, NULL);
  return tx_test_harness_convert(harness, tx_test_frame_new(RAMP, "\1\2\3\4\5\6\7\10", 8));
}

static void assert_bytes(GstBuffer *buffer, const char *bytes) {
  g_assert_cmpuint(gst_buffer_get_size(buffer), ==, strlen(bytes));
  g_assert_cmpint(gst_buffer_memcmp(buffer, 0, bytes, strlen(bytes)), ==, 0);
}

static void test_copies(const void *unused) {
  g_autoptr(GstBuffer) frame = new_turned_ramp();
  g_autoptr(GstBuffer) deep = gst_buffer_copy_deep(frame);
  g_autoptr(GstBuffer) shallow = gst_buffer_copy(frame);
  gst_buffer_memset(deep, 0, 'd', 1);
  gst_buffer_memset(shallow, 1, 's', 1);
  assert_bytes(frame, "\10\7\6\5\4\3\2\1");
  assert_bytes(deep, "d\7\6\5\4\3\2\1");
  assert_bytes(shallow, "\10s\6\5\4\3\2\1");
}

/* As behind videorate: the pool's buffer returns while a copy of it still has the memory. */
static void test_shallow_copies_cost_no_allocation(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new(TURN, RAMP, NULL);
  int warm = 0;
  for (int i = 0; i < 20; i++) {
    GstBuffer *out = tx_test_harness_convert(harness, tx_test_frame_new(RAMP, "abcdefgh", 8));
    g_autoptr(GstBuffer) copy = gst_buffer_copy(out);
    gst_buffer_unref(out);
    assert_bytes(copy, "hgfedcba");
    if (i == 4)
      warm = tx_test_device_counts(tx_test_device(0)).allocations;
  }
  g_assert_cmpint(tx_test_device_counts(tx_test_device(0)).allocations, ==, warm);
}

static void test_shares(const void *unused) {
  GstBuffer *frame = new_turned_ramp();
  g_autoptr(GstBuffer) part = gst_buffer_copy_region(frame, GST_BUFFER_COPY_MEMORY, 2, 5);
  gst_buffer_unref(frame);
  g_autoptr(GstBuffer) inner = gst_buffer_copy_region(part, GST_BUFFER_COPY_MEMORY, 1, -1);
  g_assert_nonnull(gst_texel_memory_get_synced(gst_buffer_peek_memory(inner, 0)));
  assert_bytes(inner, "\5\4\3\2");
  gst_buffer_memset(inner, 0, 'i', 1);
  assert_bytes(inner, "i\4\3\2");
  assert_bytes(part, "\6\5\4\3\2");
}

static void test_resized_input(const void *unused) {
  g_autoptr(GstHarness) harness =
      tx_test_harness_new(TURN, "video/x-raw,format=GRAY8,width=4,height=1", NULL);
  for (int row = 0; row < 2; row++) {
    GstBuffer *frame = new_turned_ramp();
    gst_buffer_resize(frame, row * 4, 4);
    g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, frame);
    assert_bytes(out, row ? "\1\2\3\4" : "\5\6\7\10");
  }
}

static void test_write_map_keeps_pixels(const void *unused) {
  GstBuffer *frame = new_turned_ramp();
  gst_buffer_memset(frame, 0, 'w', 1);
  g_autoptr(GstHarness) harness = tx_test_harness_new(TURN, RAMP, NULL);
  g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, frame);
  assert_bytes(out, "\1\2\3\4\5\6\7w");
}

static void test_misaligned_device_memory(const void *unused) {
  TxDevice *device = tx_test_device(0);
  size_t pitch;
  uint8_t *block = tx_device_alloc(device, 16, 1, &pitch, NULL);
  memcpy(block, "-abcd-efgh", sizeof "-abcd-efgh");
  GstBuffer *frame = new_turned_ramp();
  tx_synced_borrow_device(gst_texel_memory_get_synced(gst_buffer_peek_memory(frame, 0)),
                          (TxPlane[TX_MAX_PLANES]){{.data = block + 1, .pitch = 5}}, NULL, NULL);
  GstHarness *harness = tx_test_harness_new(TURN, RAMP, NULL);
  g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, frame);
  assert_bytes(out, "hgfedcba");
  g_assert_cmpuint(tx_test_device_counts(device).copied_bytes, ==, 8);
  gst_harness_teardown(harness);
  tx_device_free(device, block);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
    g_autofree char *path = g_strconcat("/neighbours/", neighbours[i].name, NULL);
    tx_test_add_element_case(path, TX_TEST_ON_ALL, test_neighbour, &neighbours[i]);
  }
  tx_test_add_element_case("/neighbours/filesink", TX_TEST_ON_GPUS, test_filesink, NULL);
  tx_test_add_element_case("/neighbours/writer-maps-to-read", TX_TEST_ON_GPUS,
                           test_writer_maps_to_read, NULL);
  tx_test_add_element_case("/neighbours/tee-copies-once", TX_TEST_ON_GPUS, test_tee_copies_once,
                           NULL);
  tx_test_add_element_case("/neighbours/buffers-outlive-pipeline", TX_TEST_ON_ALL,
                           test_buffers_outlive_pipeline, NULL);
  tx_test_add_element_case("/neighbours/copies", TX_TEST_ON_ALL, test_copies, NULL);
  tx_test_add_element_case("/neighbours/shallow-copies-cost-no-allocation", TX_TEST_ON_TEST_DEVICE,
                           test_shallow_copies_cost_no_allocation, NULL);
  tx_test_add_element_case("/neighbours/shares", TX_TEST_ON_ALL, test_shares, NULL);
  tx_test_add_element_case("/neighbours/resized-input", TX_TEST_ON_ALL, test_resized_input, NULL);
  tx_test_add_element_case("/neighbours/write-map-keeps-pixels", TX_TEST_ON_ALL,
                           test_write_map_keeps_pixels, NULL);
  tx_test_add_element_case("/neighbours/misaligned-device-memory", TX_TEST_ON_TEST_DEVICE,
                           test_misaligned_device_memory, NULL);
  return tx_test_run_elements();
}
