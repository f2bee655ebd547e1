/* GstTexelConverter. */
#include <math.h>

#include "gst/base/device-holder.h"
#include "tests/support/gst/copy-log.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/gst/tensors.h"

#define NV12 "video/x-raw,format=NV12,width=64,height=36"
#define RGB "video/x-raw,format=RGB,width=20,height=47"
#define SIZE "width=10, height=8"

enum {
  ITEM_BYTES = 10 * 8 * 3 * 4
};

typedef struct Program {
  TxDevice *device;
  TxStream *own_stream;
  GstTexelCudaStream stream;
  GstTexelConverterFrame frames[2]; /* NV12 and RGB */
  TxTensorSettings settings;
} Program;

typedef void (*Test)(Program *program);

static void run_program(const void *test) {
  Program program = {
      .device = tx_test_on_gpu() ? gst_texel_open_first_gpu(NULL) : tx_device_new_cpu(),
      .frames = {{tx_test_frame_new_noise(NV12, 1), .caps = gst_caps_from_string(NV12)},
                 {tx_test_frame_new_noise(RGB, 2), .caps = gst_caps_from_string(RGB)}},
      .settings = tx_test_tensor_settings(10, 8),
  };
  program.own_stream = tx_device_new_stream(program.device, NULL);
  program.stream = (GstTexelCudaStream)program.own_stream;
  ((Test)test)(&program);
  for (int i = 0; i < 2; i++) {
    gst_buffer_unref(program.frames[i].buffer);
    gst_caps_unref(program.frames[i].caps);
  }
  tx_device_free_stream(program.device, program.own_stream);
  tx_device_unref(program.device);
}

static GstTexelConverter *try_new(const char *fields, GError **error) {
  g_autofree char *text = g_strconcat("config, ", fields, NULL);
  g_autoptr(GstStructure) config = gst_structure_from_string(text, NULL);
  g_assert_nonnull(config);
  return gst_texel_converter_new(config, error);
}

static GstTexelConverter *converter_new(const char *fields) {
  g_autoptr(GError) error = NULL;
  GstTexelConverter *converter = try_new(fields, &error);
  g_assert_no_error(error);
  return converter;
}

static GstBuffer *convert(Program *program, GstTexelConverter *converter, int n_frames,
                          GstBuffer *output) {
  g_autoptr(GError) error = NULL;
  GstBuffer *tensor = gst_texel_converter_convert(converter, program->frames, n_frames, output,
                                                  program->stream, &error);
  g_assert_no_error(error);
  return tensor;
}

static void assert_refused(Program *program, GstTexelConverter *converter, int n_frames,
                           GstBuffer *output, const char *text) {
  g_autoptr(GError) error = NULL;
  g_assert_null(gst_texel_converter_convert(converter, program->frames, n_frames, output,
                                            program->stream, &error));
  tx_test_assert_names(error, text);
}

static TxShown whole(const Program *program, int frame) {
  return (TxShown){program->frames[frame].buffer, .caps = frame == 0 ? NV12 : RGB};
}

static void assert_both_frames(Program *program, GstBuffer *tensor, int n_slots) {
  tx_test_assert_tensor(tensor, &program->settings, n_slots, 2);
  for (int i = 0; i < 2; i++)
    g_assert_cmpint(tx_test_assert_item(tensor, i, &program->settings, whole(program, i)).pad, ==,
                    i);
}

static void ask_for(GstTexelConverterFrame *frame, GstTexelItemKind kind, int count,
                    const double *numbers) {
  *frame = (GstTexelConverterFrame){frame->buffer, frame->caps, kind, count, .numbers = numbers};
}

static void test_frames(Program *program) {
  GstTexelConverter *converter = gst_texel_converter_new(NULL, NULL);
  GstTexelTensorInfo info;
  gst_texel_converter_get_info(converter, &info);
  g_assert_cmpint(info.shape[3], ==, 0);
  g_autoptr(GstBuffer) tensor = convert(program, converter, 2, NULL);
  gst_texel_converter_get_info(converter, &info);
  g_assert_cmpint(info.shape[3], ==, 64);
  GstMemory *memory = gst_buffer_peek_memory(tensor, 0);
  g_assert_cmpint(gst_texel_converter_get_cuda_device_id(converter), ==, tx_test_on_gpu() ? 0 : -1);
  g_assert_cmpint(gst_texel_memory_get_cuda_device_id(memory), ==, tx_test_on_gpu() ? 0 : -1);
  g_assert_true(gst_texel_converter_get_cuda_context(converter) ==
                gst_texel_memory_get_cuda_context(memory));
  gst_texel_converter_free(converter);
  program->settings = tx_test_tensor_settings(64, 36);
  assert_both_frames(program, tensor, 2);

  g_autoptr(GstBuffer) copy = gst_buffer_copy_deep(tensor);
  assert_both_frames(program, copy, 2);
}

static void test_kinds_of_value(Program *program) {
  g_autoptr(GstTexelConverter) converter = converter_new(
      "width=(double)10, height=(string)8, scale=1/2, mean=<1.5, 2.0, 3.0>, std=4, "
      "resize=letterbox, "
      "border-color=0xff102030, layout=1, batch-size=(gint64)3, crop-top=4, video-direction=180");
  g_autoptr(GstBuffer) tensor = convert(program, converter, 1, NULL);
  TxTensorSettings *settings = &program->settings;
  settings->scale = 0.5;
  settings->mean = (TxNumberList){3, {1.5, 2, 3}};
  settings->std = (TxNumberList){1, {4}};
  settings->resize = TX_RESIZE_LETTERBOX;
  settings->border_argb = 0xff102030;
  settings->layout = TX_TENSOR_NHWC;
  tx_test_assert_tensor(tensor, settings, 3, 1);
  tx_test_assert_item(
      tensor, 0, settings,
      (TxShown){
          program->frames[0].buffer, NV12, {0, 4, 64, 32}, .direction = TX_DIRECTION_HALF_TURN});
}

static void test_bad_configurations(Program *program) {
  static const char *const cases[][2] = {
      {"widht=10", "no property called widht"},
      {"timeout=10", "no property called timeout"},
      {"offset=10", "no property called offset"},
      {"name=x", "no property called name"},
      {"active-backend=cpu", "no property called active-backend"},
      {"width=10.5", "Bad value for width: 10.5"},
      {"width=wide", "Bad value for width"},
      {"width=(gint64)4294967306", "Bad value for width"},
      {"width=40000", "Bad value for width"},
      {"dtype=float64", "one of float32, float16, bfloat16, uint8"},
      {"dtype=9", "Bad value for dtype"},
      {"scale=(string)nan", "Bad value for scale"},
      {"fov=200", "a number from 0 to 179"},
      {"std=<1, 0, 1>", "Bad value for std: it must not be 0"},
      {"mean=<1, 2>", "Bad value for mean"},
      {"crop-left=-1", "Bad value for crop-left"},
      {"calibration=/nowhere/lens", "/nowhere/lens"},
      {"preprocessor=/nowhere/model", "/nowhere/model"},
      {"width=4096, height=4096, batch-size=11", "2 GiB"},
      {"backend=cuda, cuda-device-id=99", "backend=cuda needs a GPU"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(try_new(cases[i][0], &error));
    tx_test_assert_names(error, cases[i][1]);
  }
}

static void test_boxes_and_matrices(Program *program) {
  static const double boxes[] = {2.5, 3.5, 30.4, 20.6, 70,    0,  90,   10,
                                 9,   9,   3,    3,    -1e30, 30, 1e30, 99};
  static const TxMatrix matrix = {{1.5, -0.5, 8, 0.5, 1.5, 10, 0, 0, 1}};
  ask_for(&program->frames[0], GST_TEXEL_ITEMS_BOXES, 4, boxes);
  ask_for(&program->frames[1], GST_TEXEL_ITEMS_MATRICES, 1, matrix.m);
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE);
  g_autoptr(GstBuffer) tensor = convert(program, converter, 2, NULL);
  tx_test_assert_tensor(tensor, &program->settings, 5, 5);
  const TxRect regions[] = {{2, 4, 28, 17}, {0}, {0}, {0, 30, 64, 6}};
  for (int i = 0; i < 4; i++) {
    TxShown shown = {regions[i].width ? program->frames[0].buffer : NULL, NV12,
                     .region = &regions[i]};
    GstTexelTensorItem item = tx_test_assert_item(tensor, i, &program->settings, shown);
    g_assert_cmpint(item.id, ==, i);
    tx_test_assert_region(item, regions[i]);
  }
  tx_test_assert_item(tensor, 4, &program->settings,
                      (TxShown){program->frames[1].buffer, RGB, .warped = &matrix});

  /* Its block has room for eight. */
  GstTexelMap map;
  g_assert_true(gst_texel_buffer_map(tensor, &map, GST_TEXEL_ACCESS_READ, program->stream, NULL));
  g_assert_cmpuint(map.planes[0].pitch, ==, (size_t)5 * ITEM_BYTES);
  g_assert_cmpint(map.planes[0].width, ==, 5 * ITEM_BYTES / 4);
  g_assert_true(gst_texel_buffer_unmap(&map, NULL));

  ask_for(&program->frames[0], GST_TEXEL_ITEMS_BOXES, 0, NULL);
  g_autoptr(GstBuffer) empty = convert(program, converter, 1, NULL);
  tx_test_assert_tensor(empty, &program->settings, 0, 0);
}

static void test_bad_calls(Program *program) {
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE ", batch-size=2, crop-left=20");
  assert_refused(program, converter, 2, NULL, "frame 1: crop-left and crop-right leave nothing");
  GstTexelConverterFrame *frame = program->frames, good = *frame;
  static const double numbers[] = {0, 0, 30, 9, 0, NAN, 30, 9, 1, 0, 0, 0};
  static const double zeros[4 * 4097];
  ask_for(frame, GST_TEXEL_ITEMS_BOXES, 2, numbers);
  assert_refused(program, converter, 1, NULL, "box 1: ");
  ask_for(frame, GST_TEXEL_ITEMS_MATRICES, 1, numbers);
  assert_refused(program, converter, 1, NULL, "matrix 0: a number is not finite");
  ask_for(frame, GST_TEXEL_ITEMS_BOXES, 3, zeros);
  assert_refused(program, converter, 1, NULL, "3 items do not fit in a batch-size of 2");
  ask_for(frame, GST_TEXEL_ITEMS_BOXES, 4097, zeros);
  assert_refused(program, converter, 1, NULL, "limit of 4096");
  g_autoptr(GstTexelConverter) large = converter_new("width=4096, height=4096");
  ask_for(frame, GST_TEXEL_ITEMS_BOXES, 11, zeros);
  assert_refused(program, large, 1, NULL, "2 GiB");

  *frame = good;
  frame->buffer = program->frames[1].buffer;
  assert_refused(program, converter, 1, NULL, "too short");
  *frame = program->frames[1]; /* the crop did fit the frames before */
  assert_refused(program, converter, 1, NULL, "leave nothing of a 20x47 picture");
  g_autoptr(GstCaps) mosaic = gst_caps_from_string("video/x-bayer,format=rggb,width=64,height=32");
  frame->caps = mosaic;
  assert_refused(program, converter, 1, NULL, "video/x-bayer");

  *frame = good;
  g_autoptr(GstBuffer) tensor = convert(program, converter, 1, NULL);
  tx_test_assert_item(tensor, 0, &program->settings,
                      (TxShown){good.buffer, NV12, .crop = {20, 0, 44, 36}});
}

static const GstTexelTensorInfo three_slots = {GST_TEXEL_DTYPE_FLOAT32, .shape = {3, 3, 8, 10}};

static void count_call(void *counter) {
  ++*(int *)counter;
}

static void test_host_output(Program *program) {
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE);
  float values[1 + 3 * ITEM_BYTES / 4 + 1];
  for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
    values[i] = -7;
  int n_released = 0;
  GstBuffer *output =
      gst_texel_tensor_new_wrapped_host(&three_slots, values + 1, &n_released, count_call, NULL);
  GstBuffer *result = convert(program, converter, 2, output);
  g_assert_true(result == output);
  g_assert_true(values[0] == -7 && values[1] != -7 && values[G_N_ELEMENTS(values) - 1] == -7);
  assert_refused(program, converter, 2, output, "not writable");
  gst_buffer_unref(result);
  assert_both_frames(program, output, 3);
  gst_buffer_unref(output);
  g_assert_cmpint(n_released, ==, 1);
}

static void test_device_frame_and_output(Program *program) {
  TxDevice *gpu = program->device;
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE);
  GstTexelCudaContext context = gst_texel_converter_get_cuda_context(converter);
  size_t pitch, frame_bytes = (size_t)60 * 47, tensor_bytes = (size_t)3 * ITEM_BYTES;
  uint8_t *block = tx_device_alloc(gpu, frame_bytes + tensor_bytes, 1, &pitch, NULL);
  uint8_t *pinned = tx_device_alloc_pinned(gpu, frame_bytes + tensor_bytes, NULL);
  GstBuffer *on_host = program->frames[1].buffer;
  gst_buffer_extract(on_host, 0, pinned, frame_bytes);
  TxCopy up = {.to = block, .from = pinned, .row_bytes = frame_bytes, .rows = 1};
  g_assert_true(tx_device_copy(gpu, program->own_stream, TX_COPY_UPLOAD, &up, NULL));
  GstVideoInfo video;
  gst_video_info_from_caps(&video, program->frames[1].caps);
  program->frames[1].buffer = gst_texel_buffer_new_wrapped_device(
      0, &video, &(GstTexelPlane){block, .pitch = 60}, context, program->stream, NULL, NULL, NULL);
  GstBuffer *output = gst_texel_tensor_new_wrapped_device(
      &three_slots, block + frame_bytes, context, program->stream, NULL, NULL, NULL);
  tx_test_take_logged_copies();
  gst_buffer_unref(convert(program, converter, 2, output));
  tx_test_assert_logged_copies(1, 0);

  /* The stream alone orders this copy. */
  TxCopy down = {.to = pinned + frame_bytes,
                 .from = block + frame_bytes,
                 .row_bytes = tensor_bytes,
                 .rows = 1};
  g_assert_true(tx_device_copy(gpu, program->own_stream, TX_COPY_DOWNLOAD, &down, NULL));
  g_assert_true(tx_device_finish(gpu, program->own_stream, NULL));
  gst_buffer_unref(program->frames[1].buffer);
  program->frames[1].buffer = on_host;
  assert_both_frames(program, output, 3);
  g_assert_cmpint(gst_buffer_memcmp(output, 0, down.to, tensor_bytes), ==, 0);

  g_autoptr(GstTexelConverter) on_cpu = converter_new(SIZE ", backend=cpu");
  assert_refused(program, on_cpu, 2, output,
                 "the output is on GPU 0, and the converter on the CPU");
  gst_buffer_unref(output);
  tx_device_free_pinned(gpu, pinned);
  tx_device_free(gpu, block);
}

static void test_bad_outputs(Program *program) {
  static const struct {
    GstTexelTensorInfo info;
    const char *text;
  } cases[] = {
      {{GST_TEXEL_DTYPE_FLOAT16, .shape = {2, 3, 8, 10}}, "dtype float16, and not float32"},
      {{.shape = {2, 8, 10, 3}}, "shape (2, 8, 10, 3), and not (N, 3, 8, 10)"},
      {{.shape = {1, 3, 8, 10}}, "2 items do not fit in an output of 1"},
  };
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE);
  static float values[2 * ITEM_BYTES / 4];
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GstBuffer) output =
        gst_texel_tensor_new_wrapped_host(&cases[i].info, values, NULL, NULL, NULL);
    assert_refused(program, converter, 2, output, cases[i].text);
  }
  g_autoptr(GstBuffer) plain = gst_buffer_new_allocate(NULL, sizeof values, NULL);
  assert_refused(program, converter, 2, plain, "not a tensor buffer");
  g_autoptr(GError) error = NULL;
  g_assert_null(
      gst_texel_tensor_new_wrapped_host(&three_slots, (char *)values + 2, NULL, NULL, &error));
  tx_test_assert_names(error, "not a multiple of 4");
}

static void convert_varying(Program *program, GstTexelConverter *converter, int n_calls) {
  static const double boxes[4 * 40] = {0, 0, 30, 20};
  for (int i = 0; i < n_calls; i++) {
    int count = 40 - i * 7 % 40;
    ask_for(program->frames, GST_TEXEL_ITEMS_BOXES, count, boxes);
    g_autoptr(GstBuffer) tensor = convert(program, converter, 1, NULL);
    tx_test_assert_tensor(tensor, &program->settings, count, count);
  }
}

static void test_varying_counts_allocate_nothing(Program *program) {
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE);
  convert_varying(program, converter, 160);
  TxTestCounts before = tx_test_device_counts(program->device);
  convert_varying(program, converter, 80);
  TxTestCounts after = tx_test_device_counts(program->device);
  g_assert_cmpint(after.allocations, ==, before.allocations);
  g_assert_cmpint(after.launches, ==, before.launches + 80);
}

typedef struct Caller {
  Program *program;
  GstTexelConverter *converter;
} Caller;

static void *call_often(void *data) {
  const Caller *caller = data;
  Program program = *caller->program;
  for (int i = 0; i < 10; i++) {
    /* A stream that is destroyed while its work is queued may lend its handle to the next. */
    TxStream *stream = tx_device_new_stream(program.device, NULL);
    program.stream = (GstTexelCudaStream)stream;
    g_autoptr(GstBuffer) tensor = convert(&program, caller->converter, 2, NULL);
    tx_device_free_stream(program.device, stream);
    assert_both_frames(&program, tensor, 2);
  }
  return NULL;
}

static void test_threads_and_streams(Program *program) {
  g_autoptr(GstTexelConverter) converter = converter_new(SIZE);
  Caller caller = {program, converter};
  GThread *other = g_thread_new("caller", call_often, &caller);
  call_often(&caller);
  g_thread_join(other);
}

static void add(const char *name, TxTestTarget targets, Test test) {
  g_autofree char *path = g_strconcat("/tensor/converter/", name, NULL);
  tx_test_add_element_case(path, targets, run_program, (const void *)test);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  add("frames", TX_TEST_ON_ALL, test_frames);
  add("kinds-of-value", TX_TEST_ON_ALL, test_kinds_of_value);
  add("bad-configurations", TX_TEST_ON_ALL, test_bad_configurations);
  add("boxes-and-matrices", TX_TEST_ON_ALL, test_boxes_and_matrices);
  add("bad-calls", TX_TEST_ON_ALL, test_bad_calls);
  add("host-output", TX_TEST_ON_ALL, test_host_output);
  add("device-frame-and-output", TX_TEST_ON_GPUS, test_device_frame_and_output);
  add("bad-outputs", TX_TEST_ON_ALL, test_bad_outputs);
  add("varying-counts-allocate-nothing", TX_TEST_ON_TEST_DEVICE,
      test_varying_counts_allocate_nothing);
  add("threads-and-streams", TX_TEST_ON_ALL, test_threads_and_streams);
  return tx_test_run_elements();
}
