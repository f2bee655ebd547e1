/* What texelmixer's properties make of its pictures: against the reference, and against compositor.
 */
#include "tests/mixer/rig.h"
#include "tests/support/colors.h"
#include "tests/support/files.h"
#include "tests/support/reference/warp.h"

#define NV12 "format=NV12,width=40,height=24"
#define RGBA "format=RGBA,width=40,height=24"
#define RGB "format=RGB,width=40,height=24"

static TxMixLayer box(int x, int y, int width, int height, double degrees) {
  return tx_mix_layer(40, 24, (TxRect){x, y, width, height}, degrees);
}

static void assert_size(const TxMixRig *rig, int width, int height) {
  GstVideoInfo out = tx_mix_rig_output(rig);
  g_assert_cmpint(out.width, ==, width);
  g_assert_cmpint(out.height, ==, height);
}

static void test_boxes(const void *out_caps) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer background=checker", out_caps);
  tx_mix_rig_add(rig, NV12, "xpos=-6 ypos=4 width=70 height=51 filter=cubic feather-right=9");
  tx_mix_rig_add(rig, RGBA, "xpos=30 ypos=20 angle=25 corner-radius=8 alpha=0.8");
  tx_mix_rig_add(rig, RGB, "corners=50,2,88,6.5,84,30,55,22 feather=3 feather-top=0 angle=10");
  tx_mix_rig_add(rig, NV12,
                 "xpos=2 ypos=30 width=20 height=24 sizing-policy=keep-aspect-ratio antialias=1");
  tx_mix_rig_step(rig);
  assert_size(rig, 88, 55);

  TxMixLayer first = box(-6, 4, 70, 51, 0), turned = box(30, 20, 40, 24, 25);
  TxMixLayer pinned = box(0, 0, 40, 24, 0), contained = box(2, 36, 20, 12, 0);
  first.params.filter = TX_FILTER_CUBIC;
  first.feathers[TX_SIDE_RIGHT] = 9;
  turned.radius = 8;
  turned.alpha = 0.8;
  const double quad[8] = {50, 2, 88, 6.5, 84, 30, 55, 22};
  TxMatrix forward = tx_matrix_compose(tx_matrix_from_quad(quad),
                                       tx_matrix_affine(1 / 40.0, 0, 0, 0, 1 / 24.0, 0)),
           back;
  g_assert_true(tx_matrix_invert(&forward, &back));
  memcpy(pinned.params.matrix, back.m, sizeof back.m);
  memcpy(pinned.corners, quad, sizeof quad);
  memcpy(pinned.feathers, (double[]){3, 0, 3, 3}, sizeof pinned.feathers);
  contained.params.antialias = true;
  TxMixCheck check = TX_LAYERS(first, turned, pinned, contained);
  check.background = TX_BACKGROUND_CHECKER;
  tx_mix_rig_assert(rig, check, NULL);

  tx_mix_rig_set(rig->mixer, "blend=average background=white");
  tx_mix_rig_step(rig);
  check.averages = true;
  check.background = TX_BACKGROUND_WHITE;
  tx_mix_rig_assert(rig, check, NULL);
}

static void test_picture_in_its_box(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "");
  tx_mix_rig_add(rig, RGB, "crop-left=4 crop-bottom=6 video-direction=90r");
  tx_mix_rig_add(rig, RGB, "xpos=18 source-corners=10,4,30,4,30,16,10,16");
  tx_mix_rig_add(rig, RGB ",pixel-aspect-ratio=1/2", "xpos=58");
  tx_mix_rig_step(rig);
  assert_size(rig, 78, 36);
  TxMixLayer turned = box(0, 0, 18, 36, 0), zoomed = box(18, 0, 40, 24, 0);
  turned.params = TX_PARAMS(0, 1, 0, -1, 0, 18);
  turned.params.crop = (TxRect){4, 0, 36, 18};
  zoomed.params = TX_PARAMS(0.5, 0, 1, 0, 0.5, 4);
  tx_mix_rig_assert(rig, TX_LAYERS(turned, zoomed, box(58, 0, 20, 24, 0)), NULL);
}

/* Those that go through a stand-in on the device or on the host, and alpha beside 4:2:0. */
static void test_rare_formats(const void *unused) {
  static const char *const formats[] = {"v210", "A420", "ARGB64", "NV12_64Z32"};
  for (size_t out = 0; out < G_N_ELEMENTS(formats); out++) {
    g_autofree char *out_caps = g_strconcat("format=", formats[out], NULL);
    g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", out_caps);
    TxMixLayer layers[G_N_ELEMENTS(formats)];
    for (int i = 0; i < (int)G_N_ELEMENTS(formats); i++) {
      g_autofree char *caps = g_strdup_printf("format=%s,width=40,height=24", formats[i]);
      g_autofree char *place = g_strdup_printf("xpos=%d ypos=%d", 14 * i, 4 * i);
      tx_mix_rig_add(rig, caps, place);
      layers[i] = box(14 * i, 4 * i, 40, 24, 0);
    }
    tx_mix_rig_step(rig);
    tx_mix_rig_assert(rig, TX_LAYERS(layers[0], layers[1], layers[2], layers[3]), NULL);
  }
}

static void test_colorimetries(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "format=NV12,colorimetry=bt709");
  tx_mix_rig_add(rig, NV12 ",colorimetry=bt601,chroma-site=jpeg", "");
  tx_mix_rig_add(rig, "format=P010_10LE,width=40,height=24,colorimetry=bt2100-hlg,chroma-site=jpeg",
                 "xpos=20 alpha=0.5");
  tx_mix_rig_step(rig);
  TxMixLayer hdr = box(20, 0, 40, 24, 0);
  hdr.alpha = 0.5;
  hdr.color = &(TxTestColor){.request = {TX_TEST_HLG, TX_TEST_SDR}};
  tx_mix_rig_assert(rig, TX_LAYERS(box(0, 0, 40, 24, 0), hdr), NULL);
}

/* The odd pad is narrower than its cell. */
static void test_grid(const void *data) {
  int count = GPOINTER_TO_INT(data), columns = (int)ceil(sqrt(count)),
      rows = tx_div_up(count, columns);
  g_autofree char *size = g_strdup_printf("width=%d,height=%d", 20 * columns, 12 * rows);
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer layout=grid", size);
  g_autofree TxMixLayer *layers = g_new(TxMixLayer, count);
  for (int i = 0; i < count; i++) {
    tx_mix_rig_add(rig, i == 1 ? "format=I420,width=24,height=24" : NV12, "xpos=7 width=3");
    int x = i % columns * 20, y = i / columns * 12;
    layers[i] = i == 1 ? tx_mix_layer(24, 24, (TxRect){x + 4, y, 12, 12}, 0) : box(x, y, 20, 12, 0);
  }
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(
      rig, (TxMixCheck){.background = TX_BACKGROUND_BLACK, .layers = layers, .n_layers = count},
      NULL);
}

static void test_zero_size(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "width=0 height=12");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(box(0, 0, 40, 24, 0), box(0, 0, 40, 12, 0)), NULL);
  tx_mix_rig_set(rig->mixer, "zero-size-is-unscaled=false");
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(box(0, 0, 40, 24, 0)), NULL);
}

static void test_extreme_boxes(const void *unused) {
  static const char *const hidden[] = {
      "xpos=2147483647",
      "ypos=-2147483648 angle=33",
      "corners=1e60,0,2e60,0,2e60,1e60,1e60,1e60",
      "xpos=2147483647 width=2147483647 height=2147483647 projection=equirect",
      "width=1 height=2147483647 ypos=99 sizing-policy=keep-aspect-ratio",
      "feather=32767 alpha=1e-300"};
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "width=40,height=24");
  tx_mix_rig_add(rig, RGB, "");
  for (size_t i = 0; i < G_N_ELEMENTS(hidden); i++)
    tx_mix_rig_add(rig, RGB, hidden[i]);
  tx_mix_rig_step(rig);
  tx_mix_rig_assert(rig, TX_LAYERS(box(0, 0, 40, 24, 0)), NULL);
}

/* Warps */

static TxMixLayer warped(TxWarpCase *warp) {
  TxMixLayer layer = box(0, 0, warp->view.width, warp->view.height, 0);
  warp->params = TX_PARAMS(1, 0, 0, 0, 1, 0);
  warp->params.out.width = warp->view.width;
  warp->params.out.height = warp->view.height;
  layer.params.warp.kind = warp->kind;
  layer.map = tx_warp_case_map;
  layer.map_data = warp;
  return layer;
}

static double front_weight(const void *warp, double x, double y) {
  return 0.5 + (90 - tx_warp_case_off_axis(warp, x, y)) / 16;
}

static double back_weight(const void *warp, double x, double y) {
  return 1 - front_weight(warp, x, y);
}

static TxMixCheck two_lenses(TxWarpCase warps[2], TxMixLayer layers[2]) {
  for (int i = 0; i < 2; i++) {
    warps[i].is_back = i == 1;
    layers[i] = warped(&warps[i]);
    layers[i].params.crop = (TxRect){i == 0 ? 60 : 0, 0, 60, 60};
    layers[i].cover = i == 0 ? front_weight : back_weight;
    layers[i].cover_slack = 0.004;
  }
  return (TxMixCheck){.averages = true, .layers = layers, .n_layers = 2};
}

/* The reference cross-fades by an average. texeldewarp must give the same bytes. */
static void test_dual_fisheye(const void *data) {
  static const char *const surfaces[] = {"flat", "equirect", "cylinder", "fisheye",
                                         "stereographic"};
  TxSurface surface = GPOINTER_TO_INT(data);
  const char *in = "format=NV12,width=120,height=60", *out = "format=NV12,width=260,height=132";
  g_autofree char *lens =
      g_strdup_printf("projection=dual-fisheye input-fov=%s yaw=70 pitch=-20 roll=10 fov=120 "
                      "output-fov=300 output-projection=%s",
                      surface % 2 ? "212" : "200 blend-width=16", surfaces[surface]);
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", out);
  tx_mix_rig_add(rig, in, lens);
  tx_mix_rig_set(rig->inputs[0].pad, "width=260 height=132");
  GstBuffer *mixed = tx_mix_rig_step(rig);
  TxWarpCase warp = {TX_WARP_DUAL_FISHEYE,      {120, 60, 1, 1},
                     {260, 132, 1, 1},          .input_fov = surface % 2 ? 212 : 200,
                     .aim = {70, -20, 10, 120}, .surface = surface,
                     .output_fov = 300};
  TxMixLayer layers[2];
  tx_mix_rig_assert(rig, two_lenses((TxWarpCase[]){warp, warp}, layers), (int[]){0, 0});

  g_autofree char *element = g_strconcat("texeldewarp ", lens, NULL);
  g_autoptr(TxSampling) sampling = tx_sampling_new(element, in, out);
  g_autoptr(GstBuffer) dewarped = tx_sampling_pass(sampling, rig->inputs[0].latest);
  tx_test_assert_frames_equal(dewarped, mixed, "video/x-raw,format=NV12,width=260,height=132");
}

/* One item, by each of the kernels that take panoramas. */
static void test_panoramas(const void *unused) {
  static const struct {
    TxSurface surface;
    const char *properties, *format;
    double fov;
  } cases[] = {
      {TX_SURFACE_EQUIRECT, "output-projection=equirect", "NV12", 360},
      {TX_SURFACE_EQUIRECT, "output-projection=equirect output-fov=100", "RGBA", 100},
      {TX_SURFACE_CYLINDER, "output-projection=cylinder filter=cubic", "NV12", 360},
      {TX_SURFACE_FISHEYE, "output-projection=fisheye output-fov=340", "I420", 340},
      {TX_SURFACE_STEREOGRAPHIC, "output-projection=stereographic", "NV12", 180},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *element = g_strconcat(
        "texeldewarp projection=equirect yaw=30 pitch=50 roll=-8 ", cases[i].properties, NULL);
    g_autofree char *out_caps =
        g_strdup_printf("format=%s,width=90,height=70,pixel-aspect-ratio=4/3", cases[i].format);
    g_autoptr(TxSampling) sampling = tx_sampling_new(element, NV12, out_caps);
    g_autoptr(GstBuffer) in = tx_sampling_noise(sampling);
    g_autoptr(GstBuffer) out = tx_sampling_pass(sampling, in);
    TxWarpCase warp = {TX_WARP_EQUIRECT,
                       {40, 24, 1, 1},
                       {90, 70, 4, 3},
                       .aim = {30, 50, -8, 0},
                       .surface = cases[i].surface,
                       .output_fov = cases[i].fov};
    warped(&warp);
    warp.params.filter =
        cases[i].surface == TX_SURFACE_CYLINDER ? TX_FILTER_CUBIC : TX_FILTER_LINEAR;
    tx_sampling_assert_mapped(sampling, in, out, tx_warp_case_check_params(&warp), tx_warp_case_map,
                              &warp);
  }
}

/* A tensor's item is one, so it has the hard seam that texeldewarp makes of two. */
static void test_dual_fisheye_tensor(const void *unused) {
#define TO_TENSOR                                                                                  \
  "videotestsrc pattern=colors num-buffers=1 ! video/x-raw,format=RGB,width=120,height=60 ! "
#define TENSOR "texeltensor resize=stretch match=opencv dtype=uint8 layout=nhwc "
  g_autoptr(GPtrArray) actual = tx_test_pipeline_collect(tx_test_pipeline_new(
      TO_TENSOR TENSOR "sink_0::projection=dual-fisheye sink_0::input-fov=200 sink_0::yaw=80 "
                       "width=48 height=24 ! appsink name=sink"));
  g_autoptr(GPtrArray) expected = tx_test_pipeline_collect(tx_test_pipeline_new(
      TO_TENSOR "texeldewarp projection=dual-fisheye input-fov=200 yaw=80 blend-width=0 ! "
                "video/x-raw,width=48,height=24,pixel-aspect-ratio=1/1 ! appsink name=sink"));
  uint8_t ours[48 * 24 * 3], theirs[sizeof ours];
  gst_buffer_extract(gst_sample_get_buffer(actual->pdata[0]), 0, ours, sizeof ours);
  gst_buffer_extract(gst_sample_get_buffer(expected->pdata[0]), 0, theirs, sizeof ours);
  for (size_t i = 0; i < sizeof ours; i++)
    g_assert_cmpint(abs(ours[i] - theirs[i]), <=, 1);
}

/* The front lens is the right half, and the back one is split at the panorama's sides. */
static void test_regions_in_a_panorama(const void *unused) {
  g_autoptr(TxSampling) sampling =
      tx_sampling_new("texeldewarp projection=dual-fisheye output-projection=equirect",
                      "format=GRAY8,width=360,height=180", "");
  g_autoptr(GstBuffer) in = tx_sampling_noise(sampling);
  gst_buffer_add_video_region_of_interest_meta(in, "front", 290, 86, 10, 8)->id = 0;
  gst_buffer_add_video_region_of_interest_meta(in, "back", 120, 86, 10, 8)->id = 1;
  g_autoptr(GstBuffer) out = tx_sampling_pass(sampling, in);
  for (int i = 0; i < 2; i++) {
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta_id(out, i);
    g_assert_cmpfloat_with_epsilon(region->x + region->w / 2.0, i == 0 ? 205 : 35, 0.6);
    g_assert_cmpuint(region->w, <=, 12);
    g_assert_cmpuint(region->y, ==, 86);
  }
}

/* On a fisheye surface of 360°, the sphere ends half the width from the centre. */
static double within_sphere(const void *warp, double x, double y) {
  return (60 - hypot(x - 60, y - 50)) / 15;
}

static void test_feather_of_the_field(const void *unused) {
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer background=white", "");
  tx_mix_rig_add(
      rig, RGB,
      "projection=equirect output-projection=fisheye output-fov=360 width=120 height=100 "
      "feather=15");
  tx_mix_rig_step(rig);
  TxWarpCase warp = {TX_WARP_EQUIRECT,
                     {40, 24, 1, 1},
                     {120, 100, 1, 1},
                     .surface = TX_SURFACE_FISHEYE,
                     .output_fov = 360};
  TxMixLayer layer = warped(&warp);
  layer.cover = within_sphere;
  for (int side = 0; side < TX_N_SIDES; side++)
    layer.feathers[side] = 15;
  layer.cover_slack = 0.25 / 15;
  TxMixCheck check = TX_LAYERS(layer);
  check.background = TX_BACKGROUND_WHITE;
  tx_mix_rig_assert(rig, check, NULL);
}

static gboolean mirror_map(const void *unused, double x, double y, double *u, double *v) {
  *u = 50 - x;
  *v = y - 2;
  return TRUE;
}

static void test_map(const void *unused) {
  double entries[24][40][2];
  for (int y = 0; y < 24; y++)
    for (int x = 0; x < 40; x++)
      memcpy(entries[y][x], (double[]){39 - x, y}, sizeof entries[y][x]);
  g_autoptr(TxTempFile) map =
      tx_temp_npy_new("<f4", "(24, 40, 2)", FALSE, entries[0][0], sizeof entries / sizeof(double));
  g_autoptr(TxMixRig) rig = tx_mix_rig_new("texelmixer", "");
  tx_mix_rig_add(rig, RGB, "");
  tx_mix_rig_add(rig, RGB, "xpos=10 ypos=2 feather-left=6");
  g_object_set(rig->inputs[1].pad, "map", map, NULL);
  tx_mix_rig_step(rig);
  TxMixLayer layer = box(10, 2, 40, 24, 0);
  layer.map = mirror_map;
  layer.feathers[TX_SIDE_LEFT] = 6;
  tx_mix_rig_assert(rig, TX_LAYERS(box(0, 0, 40, 24, 0), layer), NULL);
}

/* compositor */

typedef struct Line {
  const char *format, *mixer, *pads[3];
  int tolerance; /* compositor truncates its alphas and its products */
} Line;

static GBytes *run_line(const Line *line, const char *element, GstVideoInfo *out) {
  g_autofree char *mixer = g_strjoin(" ", element, line->mixer, NULL);
  g_autofree char *caps = g_strdup_printf("format=%s,width=38,height=22", line->format);
  g_autofree char *format = g_strconcat("format=", line->format, NULL);
  g_autoptr(TxMixRig) rig = tx_mix_rig_new(mixer, format);
  for (int i = 0; i < 3; i++)
    tx_mix_rig_add(rig, caps, line->pads[i]);
  GstBuffer *buffer = tx_mix_rig_step(rig);
  *out = tx_mix_rig_output(rig);
  return tx_test_frame_pixels(buffer, gst_sample_get_caps(rig->out));
}

static void test_same_as_compositor(const void *unused) {
#define APART "xpos=-5 ypos=3", "xpos=21 ypos=9 zorder=9", "xpos=30 ypos=-4"
#define FADED "alpha=0.6", "xpos=21 ypos=9 alpha=0.3", "xpos=30 alpha=0"
  static const Line lines[] = {
      {"I420", "background=checker", {APART}, 0},
      {"NV12", "background=black", {APART}, 0},
      {"YUY2", "background=black", {APART}, 0},
      {"Y444", "background=checker", {APART}, 0},
      {"RGB", "background=white", {APART}, 0},
      {"I420", "background=checker", {FADED}, 3},
      {"BGR", "background=white", {FADED}, 3},
      {"BGRA", "background=checker", {APART}, 3},
      {"AYUV", "background=black", {FADED}, 4},
      {"RGBA",
       "background=white",
       {"", "xpos=9 operator=source", "xpos=20 ypos=7 operator=source"},
       1},
      {"NV12",
       "background=black",
       {"", "xpos=8 operator=source alpha=0.5", "ypos=8 operator=add alpha=0.5"},
       2},
  };
  if (!tx_test_needs_elements("compositor"))
    return;
  for (const Line *line = lines; line < lines + G_N_ELEMENTS(lines); line++) {
    GstVideoInfo our_info, their_info;
    g_autoptr(GBytes) ours = run_line(line, "texelmixer", &our_info);
    g_autoptr(GBytes) theirs = run_line(line, "compositor", &their_info);
    g_assert_cmpstr(our_info.finfo->name, ==, their_info.finfo->name);
    g_assert_cmpint(our_info.width, ==, their_info.width);
    g_assert_cmpint(our_info.height, ==, their_info.height);
    gsize size;
    const uint8_t *a = g_bytes_get_data(ours, &size), *b = g_bytes_get_data(theirs, NULL);
    for (gsize i = 0; i < size; i++)
      if (abs(a[i] - b[i]) > line->tolerance)
        g_error("line %d: byte %zu is %d, not %d", (int)(line - lines), i, a[i], b[i]);
  }
}

static void add(const char *name, GTestDataFunc test, const void *data) {
  g_autofree char *path = g_strconcat("/mixer/", name, NULL);
  tx_test_add_element_case(path, TX_TEST_ON_ALL, test, data);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  add("boxes/NV12", test_boxes, "format=NV12");
  add("boxes/RGBA", test_boxes, "");
  add("picture-in-its-box", test_picture_in_its_box, NULL);
  add("rare-formats", test_rare_formats, NULL);
  add("colorimetries", test_colorimetries, NULL);
  add("grid/5", test_grid, GINT_TO_POINTER(5));
  add("grid/64", test_grid, GINT_TO_POINTER(64));
  add("zero-size", test_zero_size, NULL);
  add("extreme-boxes", test_extreme_boxes, NULL);
  add("dual-fisheye/flat", test_dual_fisheye, GINT_TO_POINTER(TX_SURFACE_FLAT));
  add("dual-fisheye/equirect", test_dual_fisheye, GINT_TO_POINTER(TX_SURFACE_EQUIRECT));
  add("dual-fisheye/cylinder", test_dual_fisheye, GINT_TO_POINTER(TX_SURFACE_CYLINDER));
  add("dual-fisheye/fisheye", test_dual_fisheye, GINT_TO_POINTER(TX_SURFACE_FISHEYE));
  add("dual-fisheye/stereographic", test_dual_fisheye, GINT_TO_POINTER(TX_SURFACE_STEREOGRAPHIC));
  add("dual-fisheye/tensor", test_dual_fisheye_tensor, NULL);
  add("panoramas", test_panoramas, NULL);
  add("regions-in-a-panorama", test_regions_in_a_panorama, NULL);
  add("feather-of-the-field", test_feather_of_the_field, NULL);
  add("map", test_map, NULL);
  add("same-as-compositor", test_same_as_compositor, NULL);
  return tx_test_run_elements();
}
