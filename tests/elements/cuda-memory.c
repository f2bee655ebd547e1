/* Zero-copy with GStreamer's own CUDA elements. Each route on the GPU must give the pixels of one
 * through system memory and the CPU back end. */
#define GST_USE_UNSTABLE_API
#include <glib/gstdio.h>
#include <gst/cuda/gstcuda.h>
#include <gst/texel/texel.h>

#include "gst/memory/buffer-pool.h"
#include "gst/memory/cuda-bridge.h"
#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/gst/h264.h"
#include "tests/support/process.h"

#define CUDA "video/x-raw(memory:CUDAMemory)"
#define UP "cudaupload ! " CUDA
#define DOWN CUDA " ! cudadownload ! video/x-raw"
#define WARP "texelsample angle=7 address-mode=mirror"
#define CPU_WARP WARP " backend=cpu"
#define SMALL "video/x-raw,format=NV12,width=98,height=50"
#define SMALL_CUDA CUDA ",format=NV12,width=98,height=50"

enum {
  N_FRAMES = 12,
  BALLAST_BYTES = 256 << 20,
  BALLAST_PASSES = 200,
};

static GstElement *pipeline_of(const char *source, const char *route) {
  return tx_test_pipeline_new("%s ! %s ! fakesink name=sink", source, route);
}

/* Returns the copies that texel made in `pipeline`. */
static TxLoggedCopies assert_same_pixels(GstElement *pipeline, GstElement *reference) {
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(reference);
  tx_test_take_logged_copies();
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(pipeline);
  tx_test_assert_checksums_equal(actual, expected);
  return tx_test_take_logged_copies();
}

static char *snow(const char *caps) {
  return g_strdup_printf("videotestsrc pattern=snow num-buffers=%d ! %s", N_FRAMES, caps);
}

typedef struct Route {
  const char *name;
  const char *launch, *reference;
  int uploads, downloads; /* a frame */
} Route;

#define INTERLACED "capssetter caps=video/x-raw,interlace-mode=interleaved"
#define APART " ! identity drop-allocation=true ! "

static const Route routes[] = {
    {"in-and-out", UP " ! " WARP " ! " DOWN, CPU_WARP, 0, 0},
    {"in-and-out-without-caps", UP " ! " WARP " ! queue ! " WARP " ! cudadownload ! video/x-raw",
     CPU_WARP " ! " CPU_WARP, 0, 0},
    {"unshared-streams", "texelupload ! " CUDA APART WARP APART "queue ! " WARP " ! " DOWN,
     CPU_WARP " ! " CPU_WARP, 1, 0},
    {"input-without-stream", UP APART WARP " ! " DOWN, CPU_WARP, 0, 0},
    {"in", UP " ! " WARP, CPU_WARP, 0, 1},
    {"out", WARP " ! " DOWN, CPU_WARP, 1, 0},
    {"identity", UP " ! texelsample ! " DOWN, "identity", 0, 0},
    {"identity-to-plain", UP " ! texelsample ! video/x-raw", "identity", 0, 1},
    {"upload-out", "texelupload ! " DOWN, "identity", 1, 0},
    {"upload-in", UP " ! texelupload ! video/x-raw ! texeldownload", "identity", 0, 1},
    {"upload-through", UP " ! texelupload ! " DOWN, "identity", 0, 0},
    {"download", UP " ! texeldownload frames-in-flight=3", "identity", 0, 1},
    {"bits", UP " ! texelbitrotate ! texelbitunrotate ! " DOWN, "identity", 0, 0},
    {"dither", UP " ! texelsample ! " CUDA ",format=RGBA ! texeldither method=atkinson ! " DOWN,
     "texelsample backend=cpu ! video/x-raw,format=RGBA ! texeldither method=atkinson backend=cpu",
     0, 0},
    {"deinterlace", INTERLACED " ! " UP " ! texeldeinterlace ! " DOWN,
     INTERLACED " ! texeldeinterlace backend=cpu", 0, 0},
    {"deinterlace-without-stream", INTERLACED " ! " UP APART "texeldeinterlace ! " DOWN,
     INTERLACED " ! texeldeinterlace backend=cpu", 0, 0},
    {"deinterlace-out", INTERLACED " ! texeldeinterlace ! " DOWN,
     INTERLACED " ! texeldeinterlace backend=cpu", 1, 0},
    {"deinterlace-progressive", UP " ! texeldeinterlace ! video/x-raw", "identity", 0, 1},
    {"debayer", "videoconvert ! rgb2bayer ! texeldebayer ! " DOWN,
     "videoconvert ! rgb2bayer ! texeldebayer backend=cpu", 1, 0},
    {"gray-goes-plain", UP " ! texelsample ! video/x-raw,format=GRAY8 ! texelbitrotate",
     "texelsample backend=cpu ! video/x-raw,format=GRAY8 ! texelbitrotate backend=cpu", 0, 1},
};

static void test_route(const void *data) {
  const Route *route = data;
  if (!tx_test_needs_elements("cudaupload cudadownload"))
    return;
  g_autofree char *source = snow(SMALL);
  TxLoggedCopies copies =
      assert_same_pixels(pipeline_of(source, route->launch), pipeline_of(source, route->reference));
  g_assert_cmpint(copies.uploads, ==, route->uploads * N_FRAMES);
  g_assert_cmpint(copies.downloads, ==, route->downloads * N_FRAMES);
}

static void test_every_format(const void *unused) {
  if (!tx_test_needs_elements("cudaupload cudadownload"))
    return;
  g_autoptr(GstCaps) all = gst_texel_cuda_caps();
  const GValue *formats = gst_structure_get_value(gst_caps_get_structure(all, 0), "format");
  for (guint i = 0; i < gst_value_list_get_size(formats); i++) {
    g_autofree char *caps =
        g_strdup_printf("video/x-raw,format=%s,width=38,height=22,framerate=30/1",
                        g_value_get_string(gst_value_list_get_value(formats, i)));
    g_test_message("%s", caps);
    g_autoptr(GstHarness) gpu = tx_test_harness_new(
        "texelupload ! " CUDA " ! " WARP " ! " CUDA " ! texeldownload", caps, NULL);
    g_autoptr(GstHarness) cpu = tx_test_harness_new(CPU_WARP, caps, NULL);
    g_autoptr(GstBuffer) actual = tx_test_harness_convert(gpu, tx_test_frame_new_noise(caps, i));
    g_autoptr(GstBuffer) expected = tx_test_harness_convert(cpu, tx_test_frame_new_noise(caps, i));
    tx_test_assert_frames_equal(actual, expected, caps);
  }
}

static GstCudaContext *context_of(GstBuffer *buffer) {
  GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
  return gst_is_cuda_memory(memory) ? GST_CUDA_MEMORY_CAST(memory)->context : NULL;
}

static void test_choice_of_memory(const void *unused) {
  static const struct {
    const char *input, *peer;
    gboolean gives_cuda_memory;
  } cases[] = {
      {"video/x-raw", CUDA "; video/x-raw", TRUE},
      {"video/x-raw", "video/x-raw; " CUDA, FALSE},
      {CUDA, "video/x-raw; " CUDA, TRUE},
      {CUDA, "video/x-raw(ANY)", FALSE},
      {CUDA, "ANY", FALSE},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *launch = g_strconcat("texelupload ! ", cases[i].input, " ! " WARP, NULL);
    g_autoptr(GstHarness) harness = tx_test_harness_new(launch, SMALL, cases[i].peer);
    g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, tx_test_frame_new_noise(SMALL, i));
    g_assert_cmpint(context_of(out) != NULL, ==, cases[i].gives_cuda_memory);
  }
}

static GstCudaContext *new_context(void) {
  g_assert_true(gst_cuda_load_library());
  GstCudaContext *context = gst_cuda_context_new(0);
  g_assert_nonnull(context);
  return context;
}

static void test_application_context(const void *unused) {
  GstCudaContext *context = new_context();
  g_autoptr(GstContext) offer = gst_context_new_cuda_context(context);
  g_autofree char *source = snow(SMALL);
  GstElement *pipeline =
      tx_test_pipeline_new("%s ! " WARP " ! " CUDA " ! appsink name=sink", source);
  gst_element_set_context(pipeline, offer);
  g_autoptr(GPtrArray) samples = tx_test_pipeline_collect(pipeline);
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(pipeline_of(source, CPU_WARP));
  g_assert_cmpuint(samples->len, ==, N_FRAMES);
  for (guint i = 0; i < samples->len; i++) {
    GstBuffer *buffer = gst_sample_get_buffer(samples->pdata[i]);
    g_assert_true(context_of(buffer) == context);
    g_assert_cmpuint(tx_test_frame_checksum(buffer, gst_sample_get_caps(samples->pdata[i])), ==,
                     g_array_index(expected, guint64, i));
  }
  gst_object_unref(context);
}

/* Whatever texel keeps on the GPU, its code included, holds a reference to the context. Free
 * GPU memory needs the GPU to itself, so tests/bench/soak.c watches that. */
static void test_restarts(const void *unused) {
  if (!tx_test_needs_elements("cudaupload"))
    return;
  TxProcessUsage usage = {0};
  GstCudaContext *context = new_context();
  g_autoptr(GstContext) offer = gst_context_new_cuda_context(context);
  int n_refs = GST_OBJECT_REFCOUNT_VALUE(context);
  for (int cycle = 0; cycle < 200; cycle++) {
    GstElement *pipeline = pipeline_of("videotestsrc num-buffers=2 ! " SMALL,
                                       cycle % 2 ? UP APART WARP " ! " CUDA : WARP " ! " CUDA);
    gst_element_set_context(pipeline, offer);
    g_array_unref(tx_test_pipeline_checksums(pipeline));
    g_assert_cmpint(GST_OBJECT_REFCOUNT_VALUE(context), ==, n_refs);
    g_assert_cmpuint(tx_synced_usage().device + tx_synced_usage().pinned, ==, 0);
    if (cycle == 1)
      usage = tx_process_usage();
  }
  tx_assert_process_has_not_grown(usage);
  gst_object_unref(context);
}

/* A wrapped buffer only borrows the context, and is the first to bring it to texel. */
static void test_output_keeps_context(const void *unused) {
  GstCudaContext *context = new_context();
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_NV12, 98, 50);
  g_autofree void *pixels = g_malloc0(info.size);
  GstBuffer *in = gst_texel_buffer_new_wrapped_host(
      0, &info, pixels, gst_cuda_context_get_handle(context), NULL, NULL, NULL);
  GstElement *element = gst_element_factory_make("texelsample", NULL);
  g_object_set(element, "angle", 7.0, NULL);
  GstContext *offer = gst_context_new_cuda_context(context);
  gst_element_set_context(element, offer);
  gst_context_unref(offer);
  GstHarness *harness = gst_harness_new_with_element(element, "sink", "src");
  gst_object_unref(element);
  gst_harness_set_caps_str(harness, SMALL, SMALL);
  GstBuffer *out = tx_test_harness_convert(harness, in);
  gst_harness_teardown(harness);

  g_assert_cmpint(GST_OBJECT_REFCOUNT_VALUE(context), >, 1);
  gst_buffer_unref(out);
  g_assert_cmpint(GST_OBJECT_REFCOUNT_VALUE(context), ==, 1);
  gst_object_unref(context);
}

/* The frame in CUDAMemory without a stream. A `skew` moves each plane's start and pitch off their
 * alignment. */
static GstBuffer *to_cuda_memory(GstCudaContext *context, GstBuffer *frame, int skew) {
  g_autoptr(GstBuffer) skewed = tx_test_frame_restride(frame, SMALL, 2 + skew, FALSE);
  GstVideoInfo info;
  gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGBA, 128, 128);
  GstBuffer *buffer = gst_buffer_new();
  gst_buffer_append_memory(buffer, gst_cuda_allocator_alloc(NULL, context, NULL, &info));
  GstMapInfo map;
  g_assert_true(gst_buffer_map(buffer, &map, GST_MAP_WRITE));
  gst_buffer_extract(skewed, 0, map.data, map.size);
  gst_buffer_unmap(buffer, &map);
  GstVideoMeta *meta = gst_buffer_get_video_meta(skewed);
  gst_buffer_add_video_meta_full(buffer, meta->flags, meta->format, meta->width, meta->height,
                                 meta->n_planes, meta->offset, meta->stride);
  return buffer;
}

/* The first context is adopted, and the second one's frames take the way through the host. */
static void test_foreign_contexts(const void *unused) {
  GstCudaContext *contexts[] = {new_context(), new_context()};
  g_autoptr(GstHarness) gpu = tx_test_harness_new(WARP, SMALL_CUDA, CUDA);
  g_autoptr(GstHarness) cpu = tx_test_harness_new(CPU_WARP, SMALL, NULL);
  tx_test_take_logged_copies();
  for (int i = 0; i < 8; i++) {
    g_autoptr(GstBuffer) in = tx_test_frame_new_noise(SMALL, i);
    g_autoptr(GstBuffer) actual =
        tx_test_harness_convert(gpu, to_cuda_memory(contexts[i % 2], in, i / 2));
    g_autoptr(GstBuffer) expected = tx_test_harness_convert(cpu, gst_buffer_ref(in));
    g_assert_true(context_of(actual) == contexts[0]);
    tx_test_assert_frames_equal(actual, expected, SMALL);
    tx_test_assert_logged_copies(i % 2, 0);
  }
  gst_object_unref(contexts[0]);
  gst_object_unref(contexts[1]);
}

/* A producer with one buffer needs it back without sending another. */
static void test_input_without_stream_returns(const void *unused) {
  GstCudaContext *context = new_context();
  g_autoptr(GstCaps) caps = gst_caps_from_string(SMALL_CUDA);
  GstBufferPool *pool = gst_cuda_buffer_pool_new(context);
  GstStructure *config = gst_buffer_pool_get_config(pool);
  gst_buffer_pool_config_set_params(config, caps, 0, 1, 1);
  g_assert_true(gst_buffer_pool_set_config(pool, config));
  g_autoptr(GstHarness) harness = tx_test_harness_new(WARP, SMALL_CUDA, CUDA);
  for (int i = 0; i < N_FRAMES; i++) {
    GstBuffer *in = gst_texel_pool_acquire(pool, NULL);
    gst_buffer_memset(in, 0, i, gst_buffer_get_size(in));
    g_assert_cmpint(gst_harness_push(harness, in), ==, GST_FLOW_OK);
  }
  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr(GstBuffer) out = gst_harness_pull(harness);
    g_assert_cmpint(gst_buffer_memcmp(out, 0, &(guint8){i}, 1), ==, 0);
  }
  gst_texel_pool_clear(&pool);
  gst_object_unref(context);
}

/* Queues the copy on the default stream, behind far more work than it takes to launch a kernel. */
static void fill_late(TxDevice *device, uint8_t *ballast, GstBuffer *to, GstBuffer *from) {
  GstMapInfo target, source;
  g_assert_true(gst_buffer_map(to, &target, GST_MAP_WRITE | GST_MAP_CUDA));
  g_assert_true(gst_buffer_map(from, &source, GST_MAP_READ | GST_MAP_CUDA));
  for (int i = 0; i < BALLAST_PASSES; i++)
    g_assert_true(tx_device_zero(device, NULL, ballast, BALLAST_BYTES, NULL));
  TxCopy copy = {.to = target.data, .from = source.data, .row_bytes = source.size, .rows = 1};
  g_assert_true(tx_device_copy(device, NULL, TX_COPY_ON_DEVICE, &copy, NULL));
  gst_buffer_unmap(from, &source);
  gst_buffer_unmap(to, &target);
}

/* Several frames, because the first ones load code and allocate, which may wait for the GPU. */
static void test_filled_on_default_stream(const void *out_caps) {
  GstCudaContext *context = new_context();
  TxDevice *device =
      tx_device_wrap_cuda(gst_cuda_context_get_handle(context), context, gst_object_unref, NULL);
  g_assert_nonnull(device);
  size_t pitch;
  uint8_t *ballast = tx_device_alloc(device, BALLAST_BYTES, 1, &pitch, NULL);
  g_assert_nonnull(ballast);
  g_autoptr(GstHarness) gpu = tx_test_harness_new(WARP, SMALL_CUDA, out_caps);
  g_autoptr(GstHarness) cpu = tx_test_harness_new(CPU_WARP, SMALL, NULL);
  for (int i = 0; i < 6; i++) {
    g_autoptr(GstBuffer) stale = tx_test_frame_new_noise(SMALL, 100 + i);
    g_autoptr(GstBuffer) fresh = tx_test_frame_new_noise(SMALL, i);
    g_autoptr(GstBuffer) expected = tx_test_harness_convert(cpu, gst_buffer_ref(fresh));
    g_autoptr(GstBuffer) source = to_cuda_memory(context, fresh, 0);
    g_autoptr(GstBuffer) in = to_cuda_memory(context, stale, 0);
    fill_late(device, ballast, in, source);
    g_autoptr(GstBuffer) actual = tx_test_harness_convert(gpu, gst_buffer_ref(in));
    tx_test_assert_frames_equal(actual, expected, SMALL);
  }
  tx_device_free(device, ballast);
  tx_device_unref(device);
}

/* Frames so large that the producer's kernel is still running when ours is launched. */
static void test_slow_producer(const void *link) {
  if (!tx_test_needs_elements("cudaupload cudaconvert cudadownload"))
    return;
  const char *source =
      "videotestsrc pattern=ball num-buffers=24 ! video/x-raw,format=I420,width=5760,height=2880 "
      "! " UP " ! cudaconvert ! " CUDA ",format=NV12";
  g_autofree char *route = g_strconcat(link, " ! " WARP " ! " CUDA ",width=1440,height=720 ! ",
                                       link, " ! cudadownload ! video/x-raw", NULL);
  assert_same_pixels(
      pipeline_of(source, route),
      pipeline_of(source, "cudadownload ! " CPU_WARP " ! video/x-raw,width=1440,height=720"));
}

typedef struct Watch {
  GstCudaContext *context;
  int n_plain; /* buffers that were not CUDAMemory */
} Watch;

/* GStreamer's elements copy through the host, without a word, if contexts differ. */
static GstPadProbeReturn watch_context(GstPad *pad, GstPadProbeInfo *info, void *data) {
  Watch *watch = data;
  GstCudaContext *context = context_of(info->data);
  if (!context)
    watch->n_plain++;
  else if (!watch->context)
    watch->context = context;
  else
    g_assert_true(context == watch->context);
  return GST_PAD_PROBE_OK;
}

typedef struct Decoding {
  const char *name;
  const char *decoder, *consumer;
} Decoding;

static const Decoding decodings[] = {
    {"download", "h264parse ! nvh264dec", "identity"},
    {"compositor", "h264parse ! nvh264dec", "cudacompositor"},
    {"decodebin", "decodebin", "cudacompositor"},
    /* With so few surfaces, keeping one would stall the decoder. */
    {"few-surfaces", "h264parse ! nvh264dec num-output-surfaces=2", "identity"},
};

static void test_decoder(const void *data) {
  const Decoding *decoding = data;
  if (!tx_test_needs_elements("h264parse nvh264dec") || !tx_test_needs_elements(decoding->consumer))
    return;
  g_autofree char *path = tx_test_write_h264(640, 360, 40);
  GstElement *pipeline = tx_test_pipeline_new("filesrc location=\"%s\" ! %s ! " WARP
                                              " name=texel ! %s ! cudadownload name=end ! "
                                              "video/x-raw,format=NV12 ! fakesink name=sink",
                                              path, decoding->decoder, decoding->consumer);
  GstElement *reference = tx_test_pipeline_new(
      "filesrc location=\"%s\" ! h264parse ! nvh264dec ! video/x-raw ! " CPU_WARP " ! " UP
      " ! %s ! cudadownload ! video/x-raw,format=NV12 ! fakesink name=sink",
      path, decoding->consumer);

  Watch watch = {0};
  g_autoptr(GstElement) texel = gst_bin_get_by_name(GST_BIN(pipeline), "texel");
  g_autoptr(GstElement) end = gst_bin_get_by_name(GST_BIN(pipeline), "end");
  GstPad *pads[] = {texel->sinkpads->data, texel->srcpads->data, end->sinkpads->data};
  for (size_t i = 0; i < G_N_ELEMENTS(pads); i++)
    gst_pad_add_probe(pads[i], GST_PAD_PROBE_TYPE_BUFFER, watch_context, &watch, NULL);
  TxLoggedCopies copies = assert_same_pixels(pipeline, reference);
  g_assert_cmpint(watch.n_plain, ==, 0);
  g_assert_cmpint(copies.uploads + copies.downloads, ==, 0);
  g_unlink(path);
}

/* The deinterlacer holds three frames, which is more than some decoders have surfaces. */
static void test_interlaced_decoder(const void *decoder) {
  if (!tx_test_needs_elements("h264parse nvh264dec"))
    return;
  g_autofree char *path = tx_test_write_interlaced_h264(640, 360, N_FRAMES);
  GstElement *pipeline = tx_test_pipeline_new(
      "filesrc location=\"%s\" ! %s ! texeldeinterlace name=texel ! " DOWN " ! fakesink name=sink",
      path, (const char *)decoder);
  g_autoptr(GArray) expected = tx_test_pipeline_checksums(
      tx_test_pipeline_new("filesrc location=\"%s\" ! h264parse ! nvh264dec ! video/x-raw ! "
                           "texeldeinterlace backend=cpu ! "
                           "fakesink name=sink",
                           path));
  g_assert_cmpuint(expected->len, ==, 2 * N_FRAMES);

  Watch watch = {0};
  g_autoptr(GstElement) texel = gst_bin_get_by_name(GST_BIN(pipeline), "texel");
  gst_pad_add_probe(texel->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, watch_context, &watch, NULL);
  gst_pad_add_probe(texel->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, watch_context, &watch, NULL);
  tx_test_take_logged_copies();
  g_autoptr(GArray) actual = tx_test_pipeline_checksums(pipeline);
  tx_test_assert_checksums_equal(actual, expected);
  tx_test_assert_logged_copies(0, 0);
  g_assert_cmpint(watch.n_plain, ==, 0);
  g_unlink(path);
}

static void add(const char *group, const char *name, GTestDataFunc test, const void *data) {
  g_autofree char *path = g_strconcat("/cuda-memory/", group, name, NULL);
  tx_test_add_element_case(path, TX_TEST_ON_CUDA, test, data);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(routes); i++)
    add("route/", routes[i].name, test_route, &routes[i]);
  add("", "every-format", test_every_format, NULL);
  add("", "choice-of-memory", test_choice_of_memory, NULL);
  add("context/", "application", test_application_context, NULL);
  add("context/", "restarts", test_restarts, NULL);
  add("context/", "kept-by-output", test_output_keeps_context, NULL);
  add("context/", "foreign", test_foreign_contexts, NULL);
  add("", "input-without-stream-returns", test_input_without_stream_returns, NULL);
  add("default-stream/", "to-plain", test_filled_on_default_stream, "video/x-raw");
  add("default-stream/", "to-cuda-memory", test_filled_on_default_stream, CUDA);
  add("slow-producer/", "shared-stream", test_slow_producer, "queue");
  add("slow-producer/", "own-streams", test_slow_producer, "identity drop-allocation=true ! queue");
  for (size_t i = 0; i < G_N_ELEMENTS(decodings); i++)
    add("decoder/", decodings[i].name, test_decoder, &decodings[i]);
  add("interlaced-decoder/", "decodebin", test_interlaced_decoder, "decodebin");
  add("interlaced-decoder/", "few-surfaces", test_interlaced_decoder,
      "h264parse ! nvh264dec num-output-surfaces=2");
  return tx_test_run_elements();
}
