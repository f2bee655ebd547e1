/* Layers on a canvas: random layouts against the reference and against plain C, and how much of a
 * scene is blended. */
#include "common/cpu.h"
#include "common/device/ops.h"
#include "kernels/compose/composer.h"
#include "kernels/warp/calibrated.h"
#include "kernels/warp/projection.h"
#include "tests/support/chance.h"
#include "tests/support/colors.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/reference/mix.h"
#include "tests/support/reference/warp.h"

enum {
  MOST_LAYERS = 64
};

typedef struct Picture {
  TxSampleParams params;
  TxResolvedWarp warp;
  TxPlacement placement;
  TxTestColor color;
  TxGuardedFrame *frame;
  TxLayer layer;
} Picture;

typedef struct Stage {
  TxCanvas canvas;
  TxScene scene;
  TxMixCheck check;
  Picture pictures[MOST_LAYERS];
  TxMixLayer expected[MOST_LAYERS];
  TxLayer *layers[MOST_LAYERS];
  bool has_whole_words; /* in the rows of every frame, as an element's have on a GPU */
} Stage;

static Stage *stage_new(TxFrameInfo frame, TxBackground background, bool averages) {
  Stage *stage = g_new0(Stage, 1);
  stage->check = (TxMixCheck){frame, NULL, background, averages, .layers = stage->expected};
  g_assert_true(tx_canvas_prepare(&stage->canvas, &frame, background, averages, NULL));
  tx_scene_init(&stage->scene);
  return stage;
}

static void stage_free(Stage *stage) {
  for (Picture *picture = stage->pictures; picture < stage->pictures + stage->check.n_layers;
       picture++) {
    tx_layer_clear(&picture->layer);
    tx_resolved_warp_clear(&picture->warp);
    tx_color_plan_unref((TxColorPlan *)picture->params.color);
    g_clear_pointer(&picture->frame, tx_guarded_frame_free);
  }
  tx_scene_clear(&stage->scene);
  g_free(stage);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

/* An opaque one, for the caller to alter. The picture is its box. */
static Picture *add_picture(Stage *stage, TxFrameInfo in, TxRect box, double degrees) {
  int i = stage->check.n_layers++;
  Picture *picture = &stage->pictures[i];
  stage->expected[i] = tx_mix_layer(in.width, in.height, box, degrees);
  picture->params = stage->expected[i].params;
  picture->params.in = in;
  picture->params.out = stage->canvas.frame;
  picture->placement =
      (TxPlacement){{.width = in.width, .height = in.height}, .alpha = 1, .op = TX_OPERATOR_OVER};
  stage->layers[i] = &picture->layer;
  return picture;
}

static void plan(Stage *stage) {
  for (int i = 0; i < stage->check.n_layers; i++) {
    Picture *picture = &stage->pictures[i];
    TxPlacement *placement = &picture->placement;
    TxMixLayer *expected = &stage->expected[i];
    memcpy(placement->box.from_output.m, picture->params.matrix, sizeof picture->params.matrix);
    g_assert_true(tx_layer_prepare(&picture->layer, &stage->canvas, &picture->params,
                                   &picture->warp, placement, NULL));
    expected->params = picture->params;
    expected->color = picture->params.color ? &picture->color : NULL;
    expected->radius = placement->box.corner_radius;
    expected->alpha = placement->alpha;
    expected->op = placement->op;
    memcpy(expected->feathers, placement->box.feathers, sizeof expected->feathers);
  }
  g_assert_true(
      tx_scene_plan(&stage->scene, &stage->canvas, stage->layers, stage->check.n_layers, NULL));
}

/* Layers that do not show stay unbound. Gives the way that the launch took. */
static char *draw(const TxBackend *backend, Stage *stage, TxGuardedFrame *out, bool on_host) {
  TxTestTables tables[MOST_LAYERS] = {0};
  for (int i = 0; i < stage->check.n_layers; i++) {
    Picture *picture = &stage->pictures[i];
    if (!tx_scene_shows(&stage->scene, i))
      continue;
    const TxPlane *planes = on_host ? picture->frame->host : picture->frame->device;
    tx_item_bind(picture->layer.items, planes);
    tables[i] = tx_test_bind_stages(backend, picture->params.color, picture->layer.items);
    tx_layer_bind_others(&picture->layer, planes);
  }
  g_autoptr(TxComposer) composer = tx_composer_new(backend->device);
  TxComposition what = {&stage->scene, &stage->canvas, stage->layers,
                        on_host ? out->host : out->device};
  g_autoptr(GError) error = NULL;
  tx_composer_launch(composer, backend->stream, &what, TX_THREADS(on_host ? 1 : 3), &error);
  g_assert_no_error(error);
  g_assert_true(tx_device_finish(backend->device, backend->stream, NULL));
  for (int p = 0; p < out->n_planes && !on_host; p++)
    tx_guarded_plane_fetch(out->planes[p]);
  for (int i = 0; i < stage->check.n_layers; i++)
    tx_test_tables_clear(&tables[i]);
  return tx_composer_describe(composer);
}

static void assert_same_as_plain_c(Stage *stage, GRand *random, const TxGuardedFrame *actual) {
  TxBackend plain = {.name = "c", .device = tx_device_new_cpu()};
  plain.stream = tx_device_new_stream(plain.device, NULL);
  unsigned flags = tx_cpu_flags();
  tx_cpu_set_mask(0);
  TxGuardedFrame *expected = tx_guarded_frame_new(&plain, random, &actual->info);
  g_free(draw(&plain, stage, expected, true));
  tx_cpu_set_mask(flags);
  for (int p = 0; p < actual->n_planes; p++)
    tx_test_assert_rows_equal(actual->host[p], expected->host[p], actual->planes[p]->row_bytes);
  tx_guarded_frame_free(expected);
  tx_device_free_stream(plain.device, plain.stream);
  tx_device_unref(plain.device);
}

/* A GPU with one multiprocessor shares a small frame among its blocks as any does a large one. */
static char *draw_as_if_large(const TxBackend *backend, Stage *stage, TxGuardedFrame *out,
                              bool is_large) {
  TxGpuInfo *gpu = &backend->device->gpu, real = *gpu;
  if (is_large)
    gpu->n_multiprocessors = 1;
  char *way = draw(backend, stage, out, false);
  *gpu = real;
  return way;
}

static TxGuardedFrame *new_frame(const TxBackend *backend, GRand *random, const Stage *stage,
                                 const TxFrameInfo *info) {
  return stage->has_whole_words ? tx_guarded_frame_new_aligned(backend, random, info, 4)
                                : tx_guarded_frame_new(backend, random, info);
}

static void fill_pictures(const TxBackend *backend, GRand *random, Stage *stage) {
  for (int i = 0; i < stage->check.n_layers; i++) {
    Picture *picture = &stage->pictures[i];
    picture->frame = new_frame(backend, random, stage, &picture->params.in);
    stage->expected[i].in = picture->frame->host;
  }
}

/* Random layouts */

typedef struct Group {
  int n_seeds, most_width, most_height, most_layers;
  bool has_lenses; /* then only the bytes are compared */
} Group;

static TxFrameInfo random_frame(GRand *random, int width, int height) {
  static const char *const usual[] = {"NV12", "I420", "RGBA", "BGRx"};
  const char *name = one_in(random, 2)
                         ? ONE_OF(random, usual)
                         : tx_test_formats[g_rand_int_range(random, 0, tx_test_n_formats)].name;
  TxFrameInfo frame = tx_test_frame_info(name, width, height);
  frame.color.cosited_x = frame.format.sub_x && one_in(random, 2);
  frame.color.cosited_y = frame.format.sub_y && one_in(random, 4);
  return frame;
}

static void pin_corners(GRand *random, Picture *picture, TxMixLayer *expected, double reach) {
  double quad[8];
  for (int i = 0; i < 4; i++) {
    quad[2 * i] = expected->corners[i].x += g_rand_double_range(random, -reach, reach);
    quad[2 * i + 1] = expected->corners[i].y += g_rand_double_range(random, -reach, reach);
  }
  TxMatrix to_output = tx_matrix_from_quad(quad), to_unit;
  g_assert_true(tx_matrix_invert(&to_output, &to_unit));
  TxFrameInfo *in = &picture->params.in;
  TxMatrix matrix = tx_matrix_compose(tx_matrix_affine(in->width, 0, 0, 0, in->height, 0), to_unit);
  memcpy(picture->params.matrix, matrix.m, sizeof matrix.m);
}

static void add_lens(GRand *random, Picture *picture, bool may_take_sines) {
  TxShape shape = {picture->params.in.width, picture->params.in.height, 1, 1};
  TxCalibration lens = tx_test_calibration(TX_WARP_PINHOLE, shape.width, shape.height, shape.width,
                                           shape.width, shape.width / 2.0, shape.height / 2.0);
  lens.distortion[0] = g_rand_double_range(random, -0.3, 0.5);
  g_autoptr(TxWarpModel) model = may_take_sines && one_in(random, 2)
                                     ? tx_projection_warp_new(TX_PROJECTION_DUAL_FISHEYE)
                                     : tx_calibrated_warp_new(&lens, NULL);
  double yaw = g_rand_double_range(random, -70, 70);
  TxWarpRequest request = {shape, shape, {-1, 210, {.yaw = yaw, .fov = 100}, .blend_width = -1}};
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  g_assert_true(tx_warp_resolve(&picture->warp, model, &request, NULL, warnings, NULL));
  picture->params.warp = picture->warp.warp;
}

static void soften(GRand *random, TxPlacement *placement) {
  placement->feather = one_in(random, 4) ? g_rand_double_range(random, 0, 12) : 0;
  for (int side = 0; side < TX_N_SIDES; side++)
    placement->box.feathers[side] =
        one_in(random, 10) ? g_rand_int_range(random, 0, 9) : placement->feather;
  placement->box.corner_radius = one_in(random, 4) ? g_rand_double_range(random, 0, 20) : 0;
  placement->alpha = one_in(random, 3) ? g_rand_double(random) : 1;
  placement->op = one_in(random, 3) ? g_rand_int_range(random, 0, 3) : TX_OPERATOR_OVER;
}

static Picture *add_random_picture(GRand *random, Stage *stage) {
  TxFrameInfo out = stage->canvas.frame;
  TxRect box = {.width = g_rand_int_range(random, 4, out.width + 20)};
  box.height = g_rand_int_range(random, 4, out.height + 20);
  box.x = g_rand_int_range(random, -10, out.width - box.width / 2 + 10);
  box.y = g_rand_int_range(random, -10, out.height - box.height / 2 + 10);
  int width = g_rand_int_range(random, 1, 60), height = g_rand_int_range(random, 1, 60);
  bool is_scaled = one_in(random, 2);
  TxFrameInfo in =
      random_frame(random, is_scaled ? width : box.width, is_scaled ? height : box.height);
  if (one_in(random, 3))
    in = (TxFrameInfo){out.format, out.color, in.width, in.height};
  double degrees = one_in(random, 4)   ? g_rand_double_range(random, 0, 360)
                   : one_in(random, 8) ? 90
                                       : 0;
  Picture *picture = add_picture(stage, in, box, degrees);
  if (one_in(random, 6))
    pin_corners(random, picture, &stage->expected[stage->check.n_layers - 1],
                MIN(box.width, box.height) / 8.0);
  picture->params.filter = one_in(random, 6) ? TX_FILTER_CUBIC : TX_FILTER_LINEAR;
  picture->params.antialias = one_in(random, 8);
  if (one_in(random, 10) && out.format.model != TX_MODEL_GRAY) {
    picture->color = (TxTestColor){.lut = TX_TEST_CUBE(5)};
    picture->params.color = tx_test_color_plan(&picture->color);
  }
  soften(random, &picture->placement);
  return picture;
}

static char *describe(const Stage *stage) {
  GString *text = g_string_new(stage->check.averages ? ", averaged" : "");
  for (const TxMixLayer *layer = stage->expected; layer < stage->expected + stage->check.n_layers;
       layer++) {
    g_autofree char *params = tx_describe_sample_params(&layer->params);
    const double *feathers = layer->feathers;
    g_string_append_printf(text, "\n  %s; operator %d, alpha %g, radius %g, feathers %g %g %g %g",
                           params, layer->op, layer->alpha, layer->radius, feathers[0], feathers[1],
                           feathers[2], feathers[3]);
  }
  return g_string_free(text, FALSE);
}

static void test_random(const TxBackend *backend, const void *data) {
  const Group *group = data;
  for (int seed = 0; seed < group->n_seeds; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int width = g_rand_int_range(random, group->most_width / 4, group->most_width);
    int height = g_rand_int_range(random, group->most_height / 4, group->most_height);
    TxFrameInfo frame = random_frame(random, width, height);
    TxBackground background = g_rand_int_range(random, 0, 4);
    g_autoptr(Stage) stage = stage_new(frame, background, one_in(random, 4));
    for (int n = g_rand_int_range(random, 0, group->most_layers + 1); n > 0; n--) {
      Picture *picture = add_random_picture(random, stage);
      if (group->has_lenses)
        add_lens(random, picture, tx_device_is_cpu(backend->device));
    }
    plan(stage);
    fill_pictures(backend, random, stage);
    g_autoptr(TxGuardedFrame) out = new_frame(backend, random, stage, &frame);
    g_free(draw_as_if_large(backend, stage, out, seed % 2));
    stage->check.out = out->host;
    g_autoptr(GError) error = NULL;
    if (!g_str_equal(backend->name, "c"))
      assert_same_as_plain_c(stage, random, out);
    else if (!group->has_lenses && !tx_check_mix(&stage->check, &error))
      g_error("seed %d: %s%s", seed, error->message, describe(stage));
  }
}

/* The work follows what shows */

static int count_pixels(const GArray *pieces, int least_layers) {
  int pixels = 0;
  for (const TxScenePiece *piece = (void *)pieces->data;
       piece < (TxScenePiece *)(void *)pieces->data + pieces->len; piece++)
    pixels += piece->count >= least_layers ? piece->rect.width * piece->rect.height : 0;
  return pixels;
}

static void test_grid(const TxBackend *backend, const void *unused) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int side = 2; side <= 8; side *= 2) {
    g_autoptr(Stage) stage =
        stage_new(tx_test_frame_info("NV12", 80, 48), TX_BACKGROUND_BLACK, false);
    stage->has_whole_words = true;
    for (int i = 0; i < side * side; i++)
      add_picture(stage, tx_test_frame_info("NV12", 46, 26),
                  (TxRect){i % side * 80 / side, i / side * 48 / side, 80 / side, 48 / side}, 0);
    plan(stage);
    g_assert_cmpint(stage->scene.plain->len, ==, side * side);
    g_assert_cmpuint(stage->scene.tiles->len, ==, 0);
    fill_pictures(backend, random, stage);
    g_autoptr(TxGuardedFrame) out = new_frame(backend, random, stage, &stage->canvas.frame);
    g_autofree char *way = draw(backend, stage, out, false);
    g_assert_true(
        g_str_has_suffix(way, tx_device_is_cpu(backend->device) ? ": resize" : "tx_wall"));
    stage->check.out = out->host;
    g_assert_true(tx_check_mix(&stage->check, NULL));
  }
}

/* Pictures side by side in the output's own format, which a GPU has a kernel for. */
static void test_walls(const TxBackend *backend, const void *unused) {
  static const char *const formats[] = {"NV12", "I420", "GRAY8", "RGB", "RGBA", "ARGB", "BGRx"};
  int n_walls = 0;
  for (int seed = 0; seed < 8 * (int)G_N_ELEMENTS(formats); seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *format = formats[seed % G_N_ELEMENTS(formats)];
    int side = one_in(random, 4) ? 6 : 2, step = 1 << tx_test_frame_info(format, 2, 2).format.sub_x;
    int width = step * g_rand_int_range(random, 1, 600 / side / step);
    int height = step * g_rand_int_range(random, 1, 120 / side / step);
    TxFrameInfo frame = tx_test_frame_info(format, side * width - 1, side * height);
    g_autoptr(Stage) stage = stage_new(frame, g_rand_int_range(random, 1, 4), false);
    stage->has_whole_words = !one_in(random, 8);
    for (int i = 0; i < side * side; i++) {
      double scale =
          one_in(random, 2) ? g_rand_int_range(random, 1, 3) : g_rand_double_range(random, 0.1, 4);
      TxFrameInfo in =
          tx_test_frame_info(format, (int)ceil(width * scale), (int)ceil(height * scale));
      Picture *picture =
          add_picture(stage, in, (TxRect){i % side * width, i / side * height, width, height},
                      one_in(random, 5) ? 180 : 0);
      picture->params.filter = one_in(random, 5) ? TX_FILTER_NEAREST : TX_FILTER_LINEAR;
    }
    plan(stage);
    fill_pictures(backend, random, stage);
    g_autoptr(TxGuardedFrame) out = new_frame(backend, random, stage, &frame);
    g_autofree char *way = draw_as_if_large(backend, stage, out, seed % 2);
    n_walls += g_str_has_prefix(way, "tx_wall");
    assert_same_as_plain_c(stage, random, out);
  }
  if (!tx_device_is_cpu(backend->device))
    g_assert_cmpint(n_walls, >, 2 * G_N_ELEMENTS(formats));
}

static void assert_blends(const TxBackend *backend, Stage *stage, const char *gpu_way) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  plan(stage);
  fill_pictures(backend, random, stage);
  g_autoptr(TxGuardedFrame) out = new_frame(backend, random, stage, &stage->canvas.frame);
  g_autofree char *way = draw(backend, stage, out, false);
  g_assert_true(g_str_has_suffix(way, tx_device_is_cpu(backend->device) ? ": blend" : gpu_way));
  stage->check.out = out->host;
  g_assert_true(tx_check_mix(&stage->check, NULL));
  assert_same_as_plain_c(stage, random, out);
}

/* On a GPU, the inside of a turned picture takes no launches of its own. */
static void test_turned(const TxBackend *backend, const void *unused) {
  TxFrameInfo frame = tx_test_frame_info("NV12", 640, 360);
  g_autoptr(Stage) stage = stage_new(frame, TX_BACKGROUND_BLACK, false);
  add_picture(stage, frame, (TxRect){60, 40, 520, 280}, 5);
  assert_blends(backend, stage, "tx_blend, with plain pieces");
  g_assert_cmpuint(stage->scene.plain->len, >, 0);
}

/* More layers than a block's shared memory holds at once. */
static void test_stack(const TxBackend *backend, const void *unused) {
  TxFrameInfo frame = tx_test_frame_info("NV12", 80, 48);
  g_autoptr(Stage) stage = stage_new(frame, TX_BACKGROUND_BLACK, false);
  for (int i = 0; i < 12; i++)
    add_picture(stage, frame, (TxRect){0, 0, 80, 48}, 0)->placement.alpha = 0.5;
  assert_blends(backend, stage, "tx_blend, with deep pieces");
}

/* A cross-fade has a way of its own on the CPU, and so has what is wholly transparent. */
static void test_shortcuts(const TxBackend *backend, const void *unused) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; i < 2 * tx_test_n_formats; i++) {
    TxFrameInfo frame = tx_test_frame_info(tx_test_formats[i / 2].name, 37, 9);
    g_autoptr(Stage) stage = stage_new(frame, TX_BACKGROUND_WHITE, i % 2);
    add_picture(stage, frame, (TxRect){0, 0, 37, 9}, 0)->placement.op = TX_OPERATOR_ADD;
    add_picture(stage, tx_test_frame_info("BGRx", 20, 9), (TxRect){2, 0, 20, 9}, 0)
        ->placement.alpha = 0.3;
    Picture *clear = add_picture(stage, tx_test_frame_info("GBRA", 9, 9), (TxRect){24, 0, 9, 9}, 0);
    plan(stage);
    fill_pictures(backend, random, stage);
    for (int y = 0; y < 9; y++)
      memset(tx_plane_row(clear->frame->host[TX_ALPHA], y), 0, 9);
    tx_guarded_plane_put(clear->frame->planes[TX_ALPHA]);
    g_autoptr(TxGuardedFrame) out = new_frame(backend, random, stage, &frame);
    g_free(draw(backend, stage, out, false));
    stage->check.out = out->host;
    g_assert_true(tx_check_mix(&stage->check, NULL));
    assert_same_as_plain_c(stage, random, out);
  }
}

static void test_only_overlaps_blend(void) {
  TxFrameInfo frame = tx_test_frame_info("NV12", 1920, 1080);
  g_autoptr(Stage) stage = stage_new(frame, TX_BACKGROUND_BLACK, false);
  add_picture(stage, frame, (TxRect){200, 200, 100, 100}, 0);
  add_picture(stage, frame, (TxRect){0, 0, 1920, 1080}, 0);
  add_picture(stage, frame, (TxRect){100, 100, 640, 360}, 0);
  plan(stage);
  g_assert_false(tx_scene_shows(&stage->scene, 0));
  g_assert_cmpuint(stage->scene.plain->len, ==, 5);
  g_assert_cmpint(count_pixels(stage->scene.plain, 1), ==, 1920 * 1080);

  stage->pictures[2].placement.alpha = 0.5;
  plan(stage);
  g_assert_cmpint(count_pixels(stage->scene.tiles, 0), ==, 640 * 360);

  stage->pictures[2].placement.alpha = 1;
  stage->pictures[2].placement.box.corner_radius = 20;
  plan(stage);
  g_assert_cmpint(count_pixels(stage->scene.tiles, 0), ==, 4 * 20 * 20);

  add_picture(stage, frame, (TxRect){900, 400, 800, 500}, 10);
  plan(stage);
  g_assert_cmpint(count_pixels(stage->scene.tiles, 0), <, 2 * (800 + 500) * 80);
}

static void test_lone_alpha_is_flattened(void) {
  TxFrameInfo frame = tx_test_frame_info("RGBA", 64, 48);
  for (TxBackground ground = TX_BACKGROUND_CHECKER; ground <= TX_BACKGROUND_TRANSPARENT; ground++) {
    g_autoptr(Stage) stage = stage_new(frame, ground, false);
    add_picture(stage, frame, (TxRect){0, 0, 32, 48}, 0);
    plan(stage);
    g_assert_cmpint(count_pixels(stage->scene.tiles, 1), ==,
                    ground == TX_BACKGROUND_CHECKER ? 32 * 48 : 0);
  }
}

int main(int argc, char **argv) {
  static const Group small = {150, 70, 50, 5, false}, tiled = {4, 700, 170, 5, false};
  static const Group deep = {6, 90, 40, 40, false}, lenses = {16, 200, 150, 5, true};
  g_test_init(&argc, &argv, NULL);
  tx_test_add_backends("/compose/random/small", test_random, &small);
  tx_test_add_backends("/compose/random/tiled", test_random, &tiled);
  tx_test_add_backends("/compose/random/deep", test_random, &deep);
  tx_test_add_backends("/compose/random/lenses", test_random, &lenses);
  tx_test_add_backends("/compose/grid", test_grid, NULL);
  tx_test_add_sampling_backends("/compose/walls", test_walls, NULL);
  tx_test_add_backends("/compose/turned", test_turned, NULL);
  tx_test_add_backends("/compose/stack", test_stack, NULL);
  tx_test_add_backends("/compose/shortcuts", test_shortcuts, NULL);
  g_test_add_func("/compose/only-overlaps-blend", test_only_overlaps_blend);
  g_test_add_func("/compose/lone-alpha-is-flattened", test_lone_alpha_is_flattened);
  return g_test_run();
}
