/* The device holder, inputs and output outside any transform: in an element with several pads, and
 * with no element at all. */
#include "gst/base/input.h"
#include "gst/base/output.h"
#include "gst/caps/video-format.h"
#include "gst/view/live-view.h"
#include "gst/view/object-settings.h"
#include "gst/view/warp-loader.h"
#include "kernels/probe.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"

enum {
  N_INPUTS = 3,
  TABLE_BYTES = 1024,
};

static const char *const input_caps[N_INPUTS] = {
    "video/x-raw,format=GRAY8,width=128,height=8",
    "video/x-raw,format=NV12,width=256,height=16",
    "video/x-raw,format=RGBA,width=32,height=4",
};

/* An element that is only a holder, with the sink pads sink_0 and so on, and src. */
G_DECLARE_FINAL_TYPE(TxJunction, tx_junction, TX, JUNCTION, GstElement)

struct _TxJunction {
  GstElement parent;
  GstTexelDeviceHolder holder;
};

G_DEFINE_TYPE(TxJunction, tx_junction, GST_TYPE_ELEMENT)

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  g_assert_true(gst_texel_holder_set_property(&TX_JUNCTION(object)->holder, id, value));
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  g_assert_true(gst_texel_holder_get_property(&TX_JUNCTION(object)->holder, id, value));
}

static gboolean answer(GstPad *pad, GstObject *parent, GstQuery *query) {
  return gst_texel_holder_answer(&TX_JUNCTION(parent)->holder, query);
}

static void tx_junction_class_init(TxJunctionClass *klass) {
  G_OBJECT_CLASS(klass)->set_property = set_property;
  G_OBJECT_CLASS(klass)->get_property = get_property;
  gst_texel_holder_install_properties(G_OBJECT_CLASS(klass));
}

static void tx_junction_init(TxJunction *self) {
  gst_texel_holder_init(&self->holder, GST_OBJECT(self));
  for (int i = 0; i <= N_INPUTS; i++) {
    g_autofree char *name = i < N_INPUTS ? g_strdup_printf("sink_%d", i) : g_strdup("src");
    GstPad *pad = gst_pad_new(name, i < N_INPUTS ? GST_PAD_SINK : GST_PAD_SRC);
    gst_pad_set_query_function(pad, answer);
    gst_element_add_pad(GST_ELEMENT(self), pad);
  }
}

static TxJunction *junction_new(int device_id) {
  return gst_object_ref_sink(
      g_object_new(tx_junction_get_type(), "cuda-device-id", device_id, NULL));
}

static void link_junctions(TxJunction *from, TxJunction *to, const char *sink_name) {
  g_autoptr(GstPad) src = gst_element_get_static_pad(GST_ELEMENT(from), "src");
  g_autoptr(GstPad) sink = gst_element_get_static_pad(GST_ELEMENT(to), sink_name);
  g_assert_cmpint(gst_pad_link_full(src, sink, GST_PAD_LINK_CHECK_NOTHING), ==, GST_PAD_LINK_OK);
}

static void assert_opens_on(TxJunction *junction, int ordinal) {
  GstTexelBackendKind active;
  g_assert_true(gst_texel_holder_open(&junction->holder, NULL));
  g_assert_true(junction->holder.device == tx_test_device(ordinal));
  g_object_get(junction, "active-backend", &active, NULL);
  g_assert_cmpint(active, ==, GST_TEXEL_BACKEND_CUDA);
  gst_texel_holder_close(&junction->holder);
  g_object_get(junction, "active-backend", &active, NULL);
  g_assert_cmpint(active, ==, GST_TEXEL_BACKEND_AUTO);
}

static void test_any_pad_names_the_gpu(const void *unused) {
  g_autoptr(TxJunction) junction = junction_new(-1);
  g_autoptr(TxJunction) silent = junction_new(-1);
  g_autoptr(TxJunction) upstream = junction_new(1);
  link_junctions(silent, junction, "sink_0");
  assert_opens_on(junction, 0);
  link_junctions(upstream, junction, "sink_2");
  assert_opens_on(junction, 1);

  g_object_set(upstream, "cuda-device-id", -1, NULL);
  g_object_set(junction, "cuda-device-id", 1, NULL);
  assert_opens_on(upstream, 1);
}

typedef struct Source {
  GstTexelInput input;
  GBytes *table;
} Source;

static GstTexelFrameType type_of(const char *text) {
  g_autoptr(GstCaps) caps = gst_caps_from_string(text);
  GstTexelFrameType type = {0};
  g_assert_true(gst_texel_frame_type_set(&type, caps, NULL));
  return type;
}

/* Opens a frame and a table of every source, launches once, and copies the frame of source 0 to the
 * output. */
static void run_round(GstTexelDeviceHolder *holder, Source *sources, GstTexelOutput *output,
                      guint32 seed) {
  GstBuffer *in[N_INPUTS];
  GstTexelFrame frames[N_INPUTS + 1], *target = &frames[N_INPUTS];
  g_autoptr(GstBuffer) out = gst_texel_pool_acquire(output->pool, NULL);
  TxStream *stream = gst_texel_holder_stream(holder, GST_TEXEL_STEP_KERNEL, NULL);
  for (int i = 0; i < N_INPUTS; i++) {
    GstTexelInput *input = &sources[i].input;
    in[i] = tx_test_frame_new_noise(input_caps[i], seed);
    g_assert_true(gst_texel_input_accept(input, holder, in[i], NULL));
    g_assert_true(gst_texel_input_read(input, holder, stream, in[i], &frames[i], NULL));
    TxSynced *table = gst_texel_table_hold(&input->table, input->allocator, sources[i].table);
    g_assert_nonnull(gst_texel_frame_read_table(&frames[i], table, NULL));
  }
  g_assert_true(gst_texel_frame_write(target, holder, stream, out, &output->type, NULL));
  g_assert_true(gst_texel_holder_launch(holder, stream, &tx_probe_kernel, &(int){0}, NULL));
  g_assert_true(tx_device_copy_planes(holder->device, stream, TX_COPY_ON_DEVICE,
                                      &output->type.layout, target->planes, frames[0].planes,
                                      NULL));
  g_assert_true(gst_texel_frames_end(frames, N_INPUTS + 1, TRUE, NULL));
  tx_test_assert_frames_equal(out, in[0], input_caps[0]);
  for (int i = 0; i < N_INPUTS; i++)
    gst_buffer_unref(in[i]);
}

/* Once the pools are full, a round allocates nothing, and uploads the frames but no table. */
static void assert_settles(GstTexelDeviceHolder *holder, Source *sources) {
  g_assert_true(gst_texel_holder_open(holder, NULL));
  GstTexelOutput output = {0};
  GstTexelFrameType type = type_of(input_caps[0]);
  gst_texel_output_set_type(&output, &type);
  g_assert_true(gst_texel_output_choose_pool(&output, holder, NULL, NULL));
  for (guint32 round = 0; round < GST_TEXEL_POOL_MIN_BUFFERS; round++)
    run_round(holder, sources, &output, round);

  TxTestCounts before = tx_test_device_counts(holder->device);
  run_round(holder, sources, &output, 9);
  TxTestCounts after = tx_test_device_counts(holder->device);
  g_assert_cmpint(after.allocations, ==, before.allocations);
  g_assert_cmpint(after.launches, ==, before.launches + 1);
  g_assert_cmpuint(after.uploaded_bytes - before.uploaded_bytes, ==,
                   128 * 8 + 256 * 24 + 32 * 4 * 4);
  gst_texel_output_clear(&output);
  gst_texel_holder_close(holder);
}

static void test_inputs_keep_their_own(const void *in_element) {
  g_autoptr(TxJunction) junction = junction_new(-1);
  GstTexelDeviceHolder alone, *holder = in_element ? &junction->holder : &alone;
  gst_texel_holder_init(&alone, NULL);
  Source sources[N_INPUTS] = {0};
  for (int i = 0; i < N_INPUTS; i++) {
    GstTexelFrameType type = type_of(input_caps[i]);
    gst_texel_input_set_type(&sources[i].input, &type, FALSE);
    sources[i].table = g_bytes_new_take(g_malloc0(TABLE_BYTES), TABLE_BYTES);
  }
  assert_settles(holder, sources);

  /* The inputs follow the holder to another device. */
  GValue second = G_VALUE_INIT;
  g_value_set_int(g_value_init(&second, G_TYPE_INT), 1);
  gst_texel_holder_set_property(holder, GST_TEXEL_PROP_CUDA_DEVICE_ID, &second);
  assert_settles(holder, sources);
  g_assert_cmpuint(tx_test_device_counts(tx_test_device(1)).uploaded_bytes, ==,
                   tx_test_device_counts(tx_test_device(0)).uploaded_bytes);
  for (int i = 0; i < N_INPUTS; i++) {
    gst_texel_input_clear(&sources[i].input);
    g_bytes_unref(sources[i].table);
  }
}

/* A pad whose input lands in a part of the output, as a mixer's does. */
G_DECLARE_FINAL_TYPE(TxLayerPad, tx_layer_pad, TX, LAYER_PAD, GstPad)

struct _TxLayerPad {
  GstPad parent;
  GstTexelInput input;
  GstTexelLiveView live;
  GstBuffer *buffer;
  int x;
};

G_DEFINE_TYPE(TxLayerPad, tx_layer_pad, GST_TYPE_PAD)

static void tx_layer_pad_class_init(TxLayerPadClass *klass) {
  gst_texel_class_use_view_settings(klass);
  gst_texel_class_add_properties(klass, gst_texel_interpolation_properties);
  gst_texel_class_add_properties(klass, gst_texel_border_properties);
}

static void tx_layer_pad_init(TxLayerPad *self) {}

enum {
  N_LAYERS = 2,
  LAYER_SIDE = 48,
};

static GstVideoInfo info_of(const GstTexelFrameType *type) {
  GstVideoInfo info;
  g_assert_true(gst_texel_video_info_from_caps(&info, type->caps));
  return info;
}

static TxLayerPad *layer_new(const char *caps, const GstTexelOutput *output, int x) {
  TxLayerPad *pad = gst_object_ref_sink(g_object_new(tx_layer_pad_get_type(), NULL));
  GstTexelFrameType type = type_of(caps);
  GstVideoInfo in = info_of(&type), place = info_of(&output->type);
  place.width = LAYER_SIDE;
  gst_texel_input_set_type(&pad->input, &type, FALSE);
  gst_texel_live_view_init(&pad->live, GST_OBJECT(pad));
  g_assert_true(gst_texel_store_start(pad->live.store, NULL));
  gst_texel_live_view_set_input(&pad->live, &in);
  gst_texel_live_view_set_output(&pad->live, &place);
  pad->buffer = tx_test_frame_new_noise(caps, (guint32)x);
  pad->x = x;
  return pad;
}

static void layer_free(TxLayerPad *pad) {
  gst_texel_live_view_clear(&pad->live);
  gst_texel_input_clear(&pad->input);
  gst_buffer_unref(pad->buffer);
  gst_object_unref(pad);
}

static TxSampleItem open_layer(TxLayerPad *pad, GstTexelDeviceHolder *holder, TxStream *stream,
                               const TxOutput *output, GstTexelFrame *frame) {
  GstTexelInput *input = &pad->input;
  gst_texel_live_view_latch(&pad->live, pad->buffer);
  g_assert_true(gst_texel_input_accept(input, holder, pad->buffer, NULL));
  const GstTexelView *view = gst_texel_live_view_update(&pad->live, pad->buffer, input->type.width,
                                                        input->type.height, NULL);
  TxSampleItem *item = gst_texel_live_view_item(&pad->live, output, pad->x, 0, NULL);
  g_assert_true(gst_texel_input_read(input, holder, stream, pad->buffer, frame, NULL));
  g_assert_true(gst_texel_input_bind_item(input, frame, view, item, NULL));
  return *item;
}

/* The layers in one launch, or else in a job for each. */
static GstBuffer *compose(GstTexelDeviceHolder *holder, TxLayerPad **pads, GstTexelOutput *output,
                          gboolean at_once) {
  GstVideoInfo info = info_of(&output->type);
  TxFormat format = gst_texel_frame_info(&info).format;
  TxOutput shared;
  g_assert_true(tx_output_prepare(&shared, &format, NULL));

  GstBuffer *out = gst_texel_pool_acquire(output->pool, NULL);
  TxStream *stream = gst_texel_holder_stream(holder, GST_TEXEL_STEP_KERNEL, NULL);
  GstTexelFrame frames[N_LAYERS + 1], *target = &frames[N_LAYERS];
  TxSampleItem items[N_LAYERS];
  for (int i = 0; i < N_LAYERS; i++)
    items[i] = open_layer(pads[i], holder, stream, &shared, &frames[i]);
  g_assert_true(gst_texel_frame_write(target, holder, stream, out, &output->type, NULL));
  tx_output_bind(&shared, target->planes);
  if (at_once)
    g_assert_true(gst_texel_holder_launch_items(holder, stream, &shared, items, N_LAYERS, NULL));
  for (int i = 0; !at_once && i < N_LAYERS; i++) {
    TxSampleJob job = {shared, items[i]};
    tx_sample_bind(&job, frames[i].planes, target->planes);
    g_assert_true(gst_texel_holder_launch(holder, stream, &tx_sample_kernel, &job, NULL));
  }
  g_assert_true(gst_texel_frames_end(frames, N_LAYERS + 1, TRUE, NULL));
  return out;
}

static int count_launches(const GstTexelDeviceHolder *holder) {
  return tx_test_target() == TX_TEST_ON_TEST_DEVICE ? tx_test_device_counts(holder->device).launches
                                                    : 0;
}

static void test_two_inputs_in_one_launch(const void *overlap) {
  int x = overlap ? LAYER_SIDE / 2 : LAYER_SIDE;
  g_autofree char *caps =
      g_strdup_printf("video/x-raw,format=I420,width=%d,height=%d", x + LAYER_SIDE, LAYER_SIDE);
  GstTexelDeviceHolder holder;
  gst_texel_holder_init(&holder, NULL);
  g_assert_true(gst_texel_holder_open(&holder, NULL));
  GstTexelOutput output = {0};
  GstTexelFrameType type = type_of(caps);
  gst_texel_output_set_type(&output, &type);
  g_assert_true(gst_texel_output_choose_pool(&output, &holder, NULL, NULL));
  TxLayerPad *pads[N_LAYERS] = {layer_new(input_caps[1], &output, 0),
                                layer_new(input_caps[2], &output, x)};

  int before = count_launches(&holder);
  GstBuffer *actual = compose(&holder, pads, &output, TRUE);
  g_assert_cmpint(count_launches(&holder) - before, ==, tx_test_target() == TX_TEST_ON_TEST_DEVICE);
  GstBuffer *expected = compose(&holder, pads, &output, FALSE);
  tx_test_assert_frames_equal(actual, expected, caps);

  gst_buffer_unref(actual);
  gst_buffer_unref(expected);
  for (int i = 0; i < N_LAYERS; i++)
    layer_free(pads[i]);
  gst_texel_output_clear(&output);
  gst_texel_holder_close(&holder);
}

static void test_falls_back_without_element(const void *unused) {
  GstTexelDeviceHolder holder;
  gst_texel_holder_init(&holder, NULL);
  GValue missing = G_VALUE_INIT;
  g_value_set_int(g_value_init(&missing, G_TYPE_INT), 3);
  gst_texel_holder_set_property(&holder, GST_TEXEL_PROP_CUDA_DEVICE_ID, &missing);
  g_assert_true(gst_texel_holder_open(&holder, NULL));
  g_assert_true(tx_device_is_cpu(holder.device));
  gst_texel_holder_close(&holder);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  tx_test_add_element_case("/holder/any-pad-names-the-gpu", TX_TEST_ON_TEST_DEVICE,
                           test_any_pad_names_the_gpu, NULL);
  tx_test_add_element_case("/holder/inputs/in-an-element", TX_TEST_ON_TEST_DEVICE,
                           test_inputs_keep_their_own, "");
  tx_test_add_element_case("/holder/inputs/without-element", TX_TEST_ON_TEST_DEVICE,
                           test_inputs_keep_their_own, NULL);
  tx_test_add_element_case("/holder/two-inputs/side-by-side", TX_TEST_ON_ALL,
                           test_two_inputs_in_one_launch, NULL);
  tx_test_add_element_case("/holder/two-inputs/overlapping", TX_TEST_ON_ALL,
                           test_two_inputs_in_one_launch, "");
  tx_test_add_element_case("/holder/falls-back-without-element", TX_TEST_ON_CPU,
                           test_falls_back_without_element, NULL);
  return tx_test_run_elements();
}
