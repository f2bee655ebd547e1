/* texeldeinterlace's formats, caps, latency, metas and memory. */
#include "gst/caps/layout.h"
#include "tests/support/formats.h"
#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/gst/unpacked.h"
#include "tests/support/reference/fields.h"

#define NV12 "video/x-raw,format=NV12,width=16,height=12"
#define TOP_FIRST ",interlace-mode=interleaved,field-order=top-field-first"
#define INTERLACED NV12 ",framerate=25/1" TOP_FIRST

static void push_noise(GstHarness *harness, const char *caps, int index) {
  GstBuffer *buffer = tx_test_frame_new_noise(caps, index);
  GST_BUFFER_PTS(buffer) = index * GST_SECOND / 25;
  g_assert_cmpint(gst_harness_push(harness, buffer), ==, GST_FLOW_OK);
}

static TxUnpacked unpack(GstBuffer *buffer, GstVideoInfo *video) {
  GstVideoFrame frame;
  g_assert_true(gst_video_frame_map(&frame, video, buffer, GST_MAP_READ));
  TxUnpacked unpacked = tx_test_unpack(&frame);
  gst_video_frame_unmap(&frame);
  return unpacked;
}

/* `out` is made of the first field of the second of three frames. */
static void assert_made_of(GstBuffer *out, GstBuffer *const in[3], const char *caps) {
  g_autoptr(GstCaps) parsed = gst_caps_from_string(caps);
  GstVideoInfo video, progressive;
  g_assert_true(gst_video_info_from_caps(&video, parsed));
  gst_video_info_set_format(&progressive, GST_VIDEO_INFO_FORMAT(&video), video.width, video.height);
  TxUnpacked frames[] = {unpack(in[0], &video), unpack(in[1], &video), unpack(in[2], &video),
                         unpack(out, &progressive)};
  const TxFormat *format = &frames[0].format;
  for (int c = 0; c < format->n_components; c++)
    for (int x = 0; x < GST_VIDEO_INFO_COMP_WIDTH(&video, c); x++) {
      int height = GST_VIDEO_INFO_COMP_HEIGHT(&video, c);
      double samples[4][16] = {0};
      for (int i = 0; i < 4 * height; i++)
        samples[i % 4][i / 4] = tx_test_get_sample(format, frames[i % 4].planes, c, x, i / 4);
      const double *columns[] = {samples[0], samples[0], samples[1], samples[1], samples[2]};
      for (int y = 0; y < height; y++)
        g_assert_cmpfloat_with_epsilon(
            samples[3][y],
            tx_reference_deinterlace(columns, height, 0, format->components[c].depth, y),
            TX_DEINTERLACE_TOLERANCE);
    }
  for (size_t i = 0; i < G_N_ELEMENTS(frames); i++)
    tx_unpacked_clear(&frames[i]);
}

/* One element takes them all, so the size and the format change while fields wait. */
static void test_every_format(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", INTERLACED, NULL);
  g_autoptr(GstElement) element = gst_harness_find_element(harness, "texeldeinterlace");
  GstCaps *template = gst_element_get_pad_template(element, "sink")->caps;
  g_autoptr(GstCaps) usual = gst_caps_from_string(
      "video/x-raw,format={NV12,I420,Y42B,Y444,Y41B,P010_10LE,I422_10LE,Y444_12LE,Y444_16LE,YUY2,"
      "UYVY,v210,Y210,RGB,BGRx,ARGB64,GRAY8,GRAY16_BE},width=8,height=8,framerate=25/1" TOP_FIRST);
  g_assert_true(gst_caps_is_subset(usual, template));
  const GValue *formats = gst_structure_get_value(gst_caps_get_structure(template, 1), "format");
  for (guint i = 0; i < gst_value_list_get_size(formats); i++) {
    const char *format = g_value_get_string(gst_value_list_get_value(formats, i));
    g_autofree char *caps =
        g_strdup_printf("video/x-raw,format=%s,width=%u,height=%u,framerate=25/1" TOP_FIRST, format,
                        13 + i % 12, 8 + i % 3 * 4);
    g_test_message("%s", caps);
    gst_harness_set_src_caps_str(harness, caps);
    g_assert_cmpuint(gst_harness_buffers_received(harness), ==, 6 * i);
    for (GstBuffer *earlier; (earlier = gst_harness_try_pull(harness));)
      gst_buffer_unref(earlier);
    GstBuffer *in[3];
    for (int n = 0; n < 3; n++) {
      in[n] = tx_test_frame_new_noise(caps, g_test_rand_int());
      GstBuffer *given =
          n == 1 ? tx_test_frame_restride(in[n], caps, 4, FALSE) : gst_buffer_ref(in[n]);
      g_assert_cmpint(gst_harness_push(harness, given), ==, GST_FLOW_OK);
    }
    for (int n = 0; n < 3; n++) {
      g_autoptr(GstBuffer) out = gst_harness_pull(harness);
      if (n == 2)
        assert_made_of(out, in, caps);
    }
    for (int n = 0; n < 3; n++)
      gst_buffer_unref(in[n]);
  }
}

/* The rows of one parity, under `alternate` caps. */
static GstBuffer *field_of(GstBuffer *frame, const char *caps, const char *field_caps, int parity) {
  g_autoptr(GstCaps) whole = gst_caps_from_string(caps);
  g_autoptr(GstCaps) half = gst_caps_from_string(field_caps);
  TxFrameLayout from, to;
  g_assert_true(gst_texel_layout_from_caps(&from, whole, NULL) &&
                gst_texel_layout_from_caps(&to, half, NULL));
  GstBuffer *field = tx_test_frame_new_noise(field_caps, 9);
  for (int p = 0; p < from.n_planes; p++)
    for (int y = parity; y < from.planes[p].height; y += 2) {
      uint8_t row[128];
      gst_buffer_extract(frame, from.planes[p].offset + y * from.planes[p].pitch, row,
                         from.planes[p].row_bytes);
      gst_buffer_fill(field, to.planes[p].offset + y / 2 * to.planes[p].pitch, row,
                      to.planes[p].row_bytes);
    }
  GST_BUFFER_FLAG_SET(field, parity ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
                                    : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  return field;
}

/* At sizes whose fields differ in height. */
static void test_still_fields(const void *unused) {
  static const char *const shapes[] = {"I420,width=35,height=22", "UYVY,width=34,height=17",
                                       "NV12,width=6,height=5", "I420,width=36,height=20"};
  for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
    g_autofree char *caps = g_strconcat("video/x-raw,format=", shapes[i], NULL);
    g_autofree char *field_caps = g_strconcat(
        "video/x-raw(format:Interlaced),interlace-mode=alternate,framerate=25/1,format=", shapes[i],
        NULL);
    g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", field_caps, NULL);
    g_autoptr(GstBuffer) scene = tx_test_frame_new_noise(caps, i);
    for (int n = 0; n < 5; n++)
      gst_harness_push(harness, field_of(scene, caps, field_caps, n % 2));
    gst_harness_push_event(harness, gst_event_new_eos());
    g_assert_cmpuint(gst_harness_buffers_received(harness), ==, 5);
    for (int n = 0; n < 5; n++) {
      g_autoptr(GstBuffer) out = gst_harness_pull(harness);
      tx_test_assert_frames_equal(out, scene, caps);
    }
  }
}

static void test_still_frames(const void *unused) {
  static const char *const shapes[] = {"I420,width=35,height=22", "NV12,width=6,height=2"};
#define SOURCE                                                                                     \
  "videotestsrc pattern=zone-plate kx2=900 ky2=700 num-buffers=%d ! video/x-raw,format=%s"
  for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
    g_autoptr(GArray) expected = tx_test_pipeline_checksums(
        tx_test_pipeline_new(SOURCE " ! fakesink name=sink", 6, shapes[i]));
    g_autoptr(GArray) actual = tx_test_pipeline_checksums(tx_test_pipeline_new(
        SOURCE ",interlace-mode=interleaved ! texeldeinterlace ! fakesink name=sink", 3,
        shapes[i]));
    tx_test_assert_checksums_equal(actual, expected);
  }
}

static void test_progressive(const void *format) {
  g_autofree char *caps =
      g_strconcat("video/x-raw,width=16,height=12,framerate=25/1,format=", format, NULL);
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", caps, NULL);
  g_autoptr(GstBuffer) in = tx_test_frame_new_noise(caps, 1);
  g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
  g_assert_true(out == in);
  g_assert_cmpint(GST_MINI_OBJECT_REFCOUNT_VALUE(in), ==, 2);
  g_assert_cmpuint(gst_harness_query_latency(harness), ==, 0);

  g_autoptr(GstBuffer) repacked =
      tx_test_harness_convert(harness, tx_test_frame_restride(in, caps, 8, FALSE));
  g_assert_null(gst_buffer_get_video_meta(repacked));
  tx_test_assert_frames_equal(repacked, in, caps);
}

/* GStreamer gives interlaced I420 an even number of chroma rows, so its planes lie elsewhere. */
static void test_mixed_layout(const void *unused) {
#define I420 "video/x-raw,format=I420,width=16,height=6,framerate=25/1"
  g_autoptr(GstCaps) mixed = gst_caps_from_string(I420 ",interlace-mode=mixed");
  g_autoptr(GstBuffer) in = tx_test_frame_new_noise(I420 ",interlace-mode=mixed", 1);
  g_autoptr(GBytes) pixels = tx_test_frame_pixels(in, mixed);
  g_autoptr(GstBuffer) expected =
      tx_test_frame_new(I420, g_bytes_get_data(pixels, NULL), g_bytes_get_size(pixels));
  for (int reads_meta = 0; reads_meta < 2; reads_meta++) {
    g_autoptr(GstHarness) harness =
        tx_test_harness_new("texeldeinterlace", I420 ",interlace-mode=mixed", NULL);
    if (reads_meta)
      gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_META_API_TYPE, NULL);
    gst_harness_push_upstream_event(harness, gst_event_new_reconfigure());
    g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
    g_assert_cmpint(gst_buffer_get_video_meta(out) != NULL, ==, reads_meta);
    tx_test_assert_frames_equal(out, expected, I420);
  }
}

static void test_rates(const void *unused) {
  static const char *const cases[][3] = {
      {"all", "30000/1001" TOP_FIRST, "60000/1001"},
      {"first", "30000/1001" TOP_FIRST, "30000/1001"},
      {"all", "25/2,interlace-mode=mixed", "25/1"},
      {"all", "0/1" TOP_FIRST, "0/1"},
      {"all", "25/1", "25/1"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *launch = g_strconcat("texeldeinterlace fields=", cases[i][0], NULL);
    g_autofree char *in = g_strconcat(NV12 ",framerate=", cases[i][1], NULL);
    g_autofree char *out =
        g_strconcat(NV12 ",interlace-mode=progressive,framerate=", cases[i][2], NULL);
    g_autoptr(GstHarness) harness = tx_test_harness_new(launch, in, NULL);
    g_autoptr(GstCaps) actual = gst_pad_get_current_caps(harness->sinkpad);
    g_autoptr(GstCaps) expected = gst_caps_from_string(out);
    g_assert_true(gst_caps_is_equal(actual, expected));
  }

  /* A rate that downstream asks for reaches the source, halved. */
  g_autoptr(GPtrArray) samples = tx_test_pipeline_collect(tx_test_pipeline_new(
      "videotestsrc num-buffers=3 ! " NV12 ",interlace-mode=interleaved ! texeldeinterlace ! "
      "video/x-raw,framerate={50/1,8/1} ! appsink name=sink"));
  g_assert_cmpuint(samples->len, ==, 6);
  g_assert_cmpuint(GST_BUFFER_PTS(gst_sample_get_buffer(samples->pdata[5])), ==, GST_SECOND / 10);
}

static void test_latency(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", INTERLACED, NULL);
  g_autoptr(GstElement) element = gst_harness_find_element(harness, "texeldeinterlace");
  g_autoptr(GstBus) bus = gst_element_get_bus(harness->element);
  g_assert_cmpuint(gst_harness_query_latency(harness), ==, 40 * GST_MSECOND);

  gst_bus_set_flushing(bus, TRUE);
  gst_bus_set_flushing(bus, FALSE);
  GstBuffer *longer = tx_test_frame_new_noise(INTERLACED, 0);
  GST_BUFFER_FLAG_SET(longer, GST_VIDEO_BUFFER_FLAG_RFF);
  gst_harness_push(harness, longer);
  g_autoptr(GstMessage) notice = gst_bus_pop_filtered(bus, GST_MESSAGE_LATENCY);
  g_assert_nonnull(notice);
  g_assert_cmpuint(gst_harness_query_latency(harness), ==, 60 * GST_MSECOND);

  gst_util_set_object_arg(G_OBJECT(element), "method", "bob");
  push_noise(harness, INTERLACED, 2);
  g_assert_cmpuint(gst_harness_query_latency(harness), ==, 0);
}

static void test_metas(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", INTERLACED, NULL);
  GstBuffer *in = tx_test_frame_new_noise(INTERLACED, 0);
  gst_buffer_add_video_region_of_interest_meta(in, "face", 3, 4, 5, 6);
  gst_buffer_add_video_caption_meta(in, GST_VIDEO_CAPTION_TYPE_CEA708_RAW, (guint8[]){0xfc, 1, 2},
                                    3);
  gst_buffer_add_video_time_code_meta_full(in, 25, 1, NULL, GST_VIDEO_TIME_CODE_FLAGS_INTERLACED, 1,
                                           2, 3, 24, 1);
  gst_harness_push(harness, in);
  push_noise(harness, INTERLACED, 1);
  for (guint field = 0; field < 2; field++) {
    g_autoptr(GstBuffer) out = gst_harness_pull(harness);
    g_assert_cmpuint(gst_buffer_get_video_region_of_interest_meta(out)->h, ==, 6);
    g_assert_cmpint(gst_buffer_get_video_caption_meta(out) != NULL, ==, field == 0);
    const GstVideoTimeCode *code = &gst_buffer_get_video_time_code_meta(out)->tc;
    g_assert_true(gst_video_time_code_is_valid(code));
    g_assert_true(code->config.fps_n == 50 && code->seconds == 3 && code->frames == 48 + field);
  }
}

/* A source with one buffer gets it back at once, and overwrites it. */
static void test_scarce_buffers(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", INTERLACED, NULL);
  g_autoptr(GstHarness) plenty =
      tx_test_harness_new("texeldeinterlace backend=cpu", INTERLACED, NULL);
  g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, NULL, 16 * 18, 1, 1);
  g_assert_true(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  tx_test_take_logged_copies();
  for (int i = 0; i < 4; i++) {
    GstBuffer *only, *noise = tx_test_frame_new_noise(INTERLACED, i);
    GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
    g_assert_cmpint(gst_buffer_pool_acquire_buffer(pool, &only, &at_once), ==, GST_FLOW_OK);
    uint8_t bytes[16 * 18];
    gst_buffer_fill(only, 0, bytes, gst_buffer_extract(noise, 0, bytes, sizeof bytes));
    gst_harness_push(harness, only);
    gst_harness_push(plenty, noise);
  }
  tx_test_assert_logged_copies(tx_test_on_gpu() ? 4 : 0, 0);
  for (int i = 0; i < 6; i++) {
    g_autoptr(GstBuffer) actual = gst_harness_pull(harness);
    g_autoptr(GstBuffer) expected = gst_harness_pull(plenty);
    tx_test_assert_frames_equal(actual, expected, NV12);
  }
  gst_buffer_pool_set_active(pool, FALSE);
}

/* The frames that nobody took are not kept. */
static void test_unlinked(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", INTERLACED, NULL);
  g_autoptr(GstPad) src = gst_pad_get_peer(harness->sinkpad);
  push_noise(harness, INTERLACED, 0);
  gst_pad_unlink(src, harness->sinkpad);
  for (int i = 0; i < 9; i++)
    g_assert_cmpint(gst_harness_push(harness, tx_test_frame_new_noise(INTERLACED, i)), ==,
                    GST_FLOW_NOT_LINKED);
  g_assert_cmpint(gst_pad_link(src, harness->sinkpad), ==, GST_PAD_LINK_OK);
  push_noise(harness, INTERLACED, 10);
  g_assert_cmpuint(gst_harness_buffers_received(harness), ==, 2);
}

static void test_bad_frames(const void *unused) {
  g_autoptr(GstHarness) harness = tx_test_harness_new("texeldeinterlace", INTERLACED, NULL);
  tx_test_harness_assert_refused(harness, gst_buffer_new_allocate(NULL, 100, NULL), "too short");
  gst_harness_set_src_caps_str(
      harness, "video/x-raw,format=NV12,width=40000,height=2,framerate=25/1" TOP_FIRST);
  tx_test_harness_assert_refused(harness, gst_buffer_new(), "past the limit");
}

static void add(const char *name, GTestDataFunc test, const void *data) {
  g_autofree char *path = g_strconcat("/deinterlace/", name, NULL);
  tx_test_add_element_case(path, TX_TEST_ON_ALL, test, data);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  add("every-format", test_every_format, NULL);
  add("still/interleaved", test_still_frames, NULL);
  add("still/alternate", test_still_fields, NULL);
  add("progressive/RGB16", test_progressive, "RGB16");
  add("progressive/UYVP", test_progressive, "UYVP");
  add("mixed-layout", test_mixed_layout, NULL);
  add("rates", test_rates, NULL);
  add("latency", test_latency, NULL);
  add("metas", test_metas, NULL);
  add("scarce-buffers", test_scarce_buffers, NULL);
  add("unlinked", test_unlinked, NULL);
  add("bad-frames", test_bad_frames, NULL);
  return tx_test_run_elements();
}
