/* The sampler on seeded random jobs, against the reference. TEXEL_TEST_ROUNDS=N tries N times as
 * many. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/geometry/geometry.h"
#include "kernels/sample/plan/field.h"
#include "tests/support/chance.h"
#include "tests/support/colors.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/random-warp.h"

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

typedef struct Suite {
  const char *name;
  int n_jobs;
  void (*choose_sizes)(GRand *random, TxSampleParams *params);
  TxMatrix (*choose_matrix)(GRand *random, TxShape picture, TxShape output);
  TxWarpKind warp;
} Suite;

static void small_sizes(GRand *random, TxSampleParams *params) {
  static const int limits[] = {1, 4, 20, 40, 70, 70};
  int *sides[] = {&params->in.width, &params->in.height, &params->out.width, &params->out.height};
  for (int i = 0; i < 4; i++)
    *sides[i] = g_rand_int_range(random, 1, PICK(random, limits) + 1);
}

/* Several tiles each way, often at the ratios that kernels single out. */
static void tiled_sizes(GRand *random, TxSampleParams *params) {
  static const double ratios[] = {1, 1, 2, 0.5, 1.5, 3, 0.37, 1.13, 2.81};
  int step = one_in(random, 2) ? 16 : 1;
  double ratio = PICK(random, ratios);
  params->out.width = g_rand_int_range(random, 150, 420) / step * step;
  params->out.height = g_rand_int_range(random, 130, 230) / step * step;
  params->in.width = (int)(params->out.width * ratio);
  params->in.height = (int)(params->out.height * ratio);
}

/* With whole tiles inside each copy of the picture. */
static void periodic_sizes(GRand *random, TxSampleParams *params) {
  tiled_sizes(random, params);
  params->in.width += 200;
  params->in.height += 200;
  params->address_x = g_rand_boolean(random) ? TX_ADDRESS_REPEAT : TX_ADDRESS_MIRROR;
  params->address_y = g_rand_boolean(random) ? TX_ADDRESS_REPEAT : TX_ADDRESS_MIRROR;
}

/* Wider than the CPU's runs, with taps from close together to far apart. */
static void broad_sizes(GRand *random, TxSampleParams *params) {
  static const double ratios[] = {1, 1, 1, 0.6, 2, 2.3, 4.7, 9, 17};
  params->out.width = g_rand_int_range(random, 520, 1100);
  params->out.height = g_rand_int_range(random, 9, 20);
  params->in.width = (int)(params->out.width * PICK(random, ratios));
  params->in.height = params->out.height * g_rand_int_range(random, 1, 3);
}

/* As in a conversion. Widths suit the vectors of its kernels, and heights are of every kind. */
static void equal_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = params->out.width = 16 * g_rand_int_range(random, 1, 12);
  params->in.height = params->out.height = 2 * g_rand_int_range(random, 2, 24) + one_in(random, 5);
}

/* Cheap enough to reach the middle of the picture under a warp, whose reduction varies. */
static void antialiased_sizes(GRand *random, TxSampleParams *params) {
  params->out.width = g_rand_int_range(random, 66, 140);
  params->out.height = g_rand_int_range(random, 20, 40);
  params->in.width = (int)(params->out.width * g_rand_double_range(random, 1, 2.5));
  params->in.height = (int)(params->out.height * g_rand_double_range(random, 1, 2.5));
  params->filter = one_in(random, 3) ? params->filter : TX_FILTER_LINEAR;
  params->antialias = true;
}

static void longest_sizes(GRand *random, TxSampleParams *params) {
  static const int long_sides[] = {TX_MAX_SIDE, TX_MAX_SIDE, TX_MAX_SIDE - 1, 20011, 640};
  int in_long = PICK(random, long_sides), out_long = PICK(random, long_sides);
  int in_short = g_rand_int_range(random, 1, 6), out_short = g_rand_int_range(random, 1, 4);
  gboolean wide = g_rand_boolean(random);
  params->in.width = wide ? in_long : in_short;
  params->in.height = wide ? in_short : in_long;
  params->out.width = wide ? out_long : out_short;
  params->out.height = wide ? out_short : out_long;
}

static void reducing_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = g_rand_int_range(random, 300, 900);
  params->in.height = g_rand_int_range(random, 200, 500);
  params->out.width = g_rand_int_range(random, 1, 80);
  params->out.height = g_rand_int_range(random, 1, 40);
  params->antialias = true;
}

/* Few samples, each with very many taps. */
static void pooling_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = g_rand_int_range(random, 2, 1500);
  params->in.height = g_rand_int_range(random, 2, 300000 / params->in.width);
  params->in.height = MIN(params->in.height, 1500);
  params->out.width = g_rand_int_range(random, 1, 5);
  params->out.height = g_rand_int_range(random, 1, 4);
  params->antialias = true;
}

static TxMatrix resize(GRand *random, TxShape picture, TxShape output) {
  return tx_geometry_matrix(&(TxGeometry){.zoom = 1}, picture, output);
}

static TxMatrix flip_or_turn(GRand *random, TxShape picture, TxShape output) {
  TxGeometry geometry = {.zoom = 1, .direction = g_rand_int_range(random, 0, 8)};
  if (g_rand_boolean(random)) {
    output = tx_geometry_natural_shape(&geometry, picture);
    geometry.pan_x = one_in(random, 2) ? g_rand_int_range(random, -9, 10) : 0;
    geometry.pan_y = one_in(random, 2) ? g_rand_int_range(random, -9, 10) : 0;
  }
  return tx_geometry_matrix(&geometry, picture, output);
}

static TxGeometry random_view(GRand *random, TxShape output) {
  TxGeometry geometry = {.zoom = 1, .fit = g_rand_int_range(random, 0, 3)};
  if (!one_in(random, 3)) {
    geometry.zoom = exp2(g_rand_double_range(random, -2, 2));
    geometry.pan_x = g_rand_double_range(random, -0.4, 0.4) * output.width;
    geometry.pan_y = g_rand_double_range(random, -0.4, 0.4) * output.height;
  }
  return geometry;
}

static TxMatrix pan_and_zoom(GRand *random, TxShape picture, TxShape output) {
  TxGeometry geometry = random_view(random, output);
  geometry.direction = one_in(random, 3) ? g_rand_int_range(random, 0, 8) : 0;
  return tx_geometry_matrix(&geometry, picture, output);
}

static TxMatrix rotation(GRand *random, TxShape picture, TxShape output) {
  static const double limits[] = {0.01, 5, 180, 180};
  TxGeometry geometry = random_view(random, output);
  geometry.angle = PICK(random, limits) * g_rand_double_range(random, -1, 1);
  return tx_geometry_matrix(&geometry, picture, output);
}

/* At a tilt above 1 the horizon crosses the frame. */
static TxMatrix perspective(GRand *random, TxShape picture, TxShape output) {
  static const double tilts[] = {0.05, 0.4, 0.4, 2};
  static const double scales[] = {1, 1, 1e-3, 4096};
  double tilt = PICK(random, tilts), scale = PICK(random, scales);
  double x = g_rand_double_range(random, -tilt, tilt), y = g_rand_double_range(random, -tilt, tilt);
  TxMatrix tilted = {{1, 0, 0, 0, 1, 0, x / output.width, y / output.height, 1}};
  TxMatrix f = tx_matrix_compose(rotation(random, picture, output), tilted);
  for (int i = 0; i < 9; i++)
    f.m[i] *= scale;
  return f;
}

/* The picture is small in the output, so most samples lie far outside it. */
static TxMatrix zoomed_out(GRand *random, TxShape picture, TxShape output) {
  TxMatrix centre = tx_matrix_shift(-output.width / 2.0, -output.height / 2.0);
  double scale = g_rand_double_range(random, 2, 12);
  TxMatrix grow = tx_matrix_affine(scale, 0, output.width / 2.0, 0, scale, output.height / 2.0);
  return tx_matrix_compose((one_in(random, 3) ? perspective : rotation)(random, picture, output),
                           tx_matrix_compose(grow, centre));
}

static TxMatrix ordinary(GRand *random, TxShape picture, TxShape output) {
  TxMatrix (*const kinds[])(GRand *, TxShape, TxShape) = {resize, flip_or_turn, pan_and_zoom,
                                                          rotation, perspective};
  return PICK(random, kinds)(random, picture, output);
}

static TxMatrix mostly_plain(GRand *random, TxShape picture, TxShape output) {
  return (g_rand_boolean(random) ? resize : ordinary)(random, picture, output);
}

/* Under this, a warp's view is a panorama. */
static TxMatrix panoramic(GRand *random, TxShape picture, TxShape output) {
  return mostly_plain(random, picture, output);
}

/* Under this, a job takes one field where it can. */
static TxMatrix interlaced(GRand *random, TxShape picture, TxShape output) {
  TxGeometry geometry = one_in(random, 4) ? random_view(random, output) : (TxGeometry){.zoom = 1};
  geometry.direction = one_in(random, 4) ? TX_DIRECTION_FLIP_X : 0;
  return tx_geometry_matrix(&geometry, picture, one_in(random, 4) ? picture : output);
}

static TxMatrix far_away(GRand *random, TxShape picture, TxShape output) {
  double distance = exp2(g_rand_double_range(random, 8, 21));
  return tx_matrix_compose(tx_matrix_shift(g_rand_double_range(random, -distance, distance),
                                           g_rand_double_range(random, -distance, distance)),
                           ordinary(random, picture, output));
}

static TxMatrix extreme(GRand *random, TxShape picture, TxShape output) {
  static const double values[] = {0, 1e-30, 4e4, 0x1p31, 0x1p32, 1e19, 1e60, INFINITY, NAN};
  TxMatrix f = ordinary(random, picture, output);
  double sign = g_rand_boolean(random) ? 1 : -1;
  int entry = g_rand_int_range(random, 0, 9);
  f.m[entry] = sign * PICK(random, values);
  if (entry >= 6 && isinf(f.m[entry]))
    f.m[entry] = NAN;
  return f;
}

static void choose_color(GRand *random, TxColorimetry *color) {
  static const double weights[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const double *chosen = PICK(random, weights);
  color->kr = chosen[0];
  color->kb = chosen[1];
  color->full_range ^= one_in(random, 4);
  color->cosited_x = g_rand_boolean(random);
  color->cosited_y = one_in(random, 4);
}

/* Mostly the formats and conversions that have kernels of their own. */
static void choose_formats(GRand *random, const char **in, const char **out) {
  static const char *const common[] = {"GRAY8", "GRAY16_LE", "RGBA", "BGRx", "NV12",
                                       "I420",  "P010_10LE", "RGB",  "YUY2"};
  static const char *const video[] = {"NV12", "I420", "P010_10LE"};
  static const char *const rgb[] = {"RGBA", "BGRA", "BGRx", "RGB", "BGR", "RGBP"};
  static const char *const to_encode[] = {"RGBA", "BGRx", "RGB", "YUY2"};
  int kind = g_rand_int_range(random, 0, 10);
  *in = tx_test_formats[g_rand_int_range(random, 0, tx_test_n_formats)].name;
  *out = tx_test_formats[g_rand_int_range(random, 0, tx_test_n_formats)].name;
  if (kind < 4) {
    *in = *out = PICK(random, common);
  } else if (kind < 6) {
    *in = *out;
  } else if (kind < 8) {
    *in = PICK(random, video);
    *out = PICK(random, rgb);
  } else if (kind < 9) {
    *in = PICK(random, to_encode);
    *out = "NV12";
  }
}

static TxRect random_crop(GRand *random, TxShape frame) {
  int x = g_rand_int_range(random, 0, frame.width / 4 + 1);
  int y = g_rand_int_range(random, 0, frame.height / 4 + 1);
  int width = frame.width - x - g_rand_int_range(random, 0, frame.width / 4 + 1);
  int height = frame.height - y - g_rand_int_range(random, 0, frame.height / 4 + 1);
  return (TxRect){x, y, width, height};
}

static TxSampleParams choose_params(GRand *random, const Suite *suite, const char *in,
                                    const char *out, TxWarpCase *warp) {
  static const TxFilter filters[] = {TX_FILTER_NEAREST, TX_FILTER_LINEAR, TX_FILTER_LINEAR,
                                     TX_FILTER_CUBIC, TX_FILTER_LANCZOS};
  TxSampleParams params = {.in = tx_test_frame_info(in, 0, 0),
                           .out = tx_test_frame_info(out, 0, 0)};
  choose_color(random, &params.in.color);
  choose_color(random, &params.out.color);
  if (params.in.format.model == params.out.format.model && !one_in(random, 6))
    params.out.color = params.in.color;
  params.filter = PICK(random, filters);
  params.antialias = one_in(random, 4);
  params.address_x = one_in(random, 4) ? TX_ADDRESS_CLIP : g_rand_int_range(random, 0, 6);
  params.address_y = one_in(random, 3) ? g_rand_int_range(random, 0, 6) : (int)params.address_x;
  params.border_argb = g_rand_int(random);
  suite->choose_sizes(random, &params);

  TxShape picture = {params.in.width, params.in.height, 1, 1};
  TxShape output = {params.out.width, params.out.height, 1, 1};
  if (suite->warp != TX_WARP_NONE) {
    g_free(warp->positions);
    TxShape coarse = {output.width / 3 + 1, output.height / 3 + 1, 1, 1};
    params.warp = (suite->choose_matrix == panoramic ? tx_random_panorama : tx_random_warp)(
        random, suite->warp, picture, one_in(random, 4) ? coarse : output, warp);
    picture = warp->view;
  }
  if (one_in(random, 3)) {
    params.crop = random_crop(random, picture);
    picture = (TxShape){params.crop.width, params.crop.height, 1, 1};
  }
  TxMatrix f = suite->choose_matrix(random, picture, output);
  memcpy(params.matrix, f.m, sizeof f.m);
  if (suite->choose_matrix == interlaced && tx_keeps_fields(&params) &&
      tx_samples_by_field(&params))
    params.field = g_rand_boolean(random) ? TX_TOP_FIELD : TX_BOTTOM_FIELD;
  return params;
}

/* Roughly how many taps the reference takes for a sample. */
static double taps_per_sample(const TxSampleParams *params) {
  double taps = MAX(4 * params->filter * params->filter, 1);
  if (!params->antialias || params->filter == TX_FILTER_NEAREST)
    return taps;
  const double *m = params->matrix;
  double cap = fmax(32, 4 * fmax((double)params->in.width / params->out.width,
                                 (double)params->in.height / params->out.height));
  if (!(fabs(m[6]) * params->out.width + fabs(m[7]) * params->out.height < 0.85 * m[8]))
    return taps * cap * cap;
  for (int axis = 0; axis < 2; axis++)
    taps *= fmin(fmax(hypot(m[3 * axis], m[3 * axis + 1]) / m[8], 1), cap);
  return params->warp.kind == TX_WARP_NONE ? taps : 16 * taps;
}

/* Makes patches of the noise transparent, and others opaque, as a logo is. */
static void cut_out(GRand *random, const TxFrameInfo *frame, const TxPlane *planes) {
  if (frame->format.n_components <= TX_ALPHA)
    return;
  int side = g_rand_int_range(random, 1, 12);
  int opaque = (1 << frame->format.components[TX_ALPHA].depth) - 1;
  for (int y = 0; y < frame->height; y++) {
    for (int x = 0; x < frame->width; x++) {
      int kind = (x / side + y / side) % 3;
      if (kind < 2)
        tx_test_set_sample(&frame->format, planes, TX_ALPHA, x, y, kind * opaque);
    }
  }
}

/* `color` may be NULL. */
static void run_staged_job(const TxBackend *backend, GRand *random, const Suite *suite,
                           const char *in_name, const char *out_name, const TxTestColor *color,
                           TxAlphaMode alpha_mode) {
  TxSampleParams params;
  TxWarpCase warp = {0};
  do
    params = choose_params(random, suite, in_name, out_name, &warp);
  while (taps_per_sample(&params) * params.out.width * params.out.height > 6e6);
  g_autoptr(TxColorPlan) plan = color ? tx_test_color_plan(color) : NULL;
  params.color = plan;
  params.alpha_mode = alpha_mode;
  if (alpha_mode != TX_ALPHA_INDEPENDENT && g_rand_boolean(random))
    params.border_argb &= 0xffffff;

  g_autoptr(GRand) noise = g_rand_new_with_seed(g_rand_int(random));
  g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, noise, &params.in);
  if (alpha_mode != TX_ALPHA_INDEPENDENT)
    cut_out(noise, &params.in, in->host);
  g_autoptr(TxGuardedFrame) out =
      tx_test_sample_warped(backend, noise, &params, warp.positions, in);

  /* Every back end has just been held to the same bytes, so one close look is enough. */
  double budget = g_str_equal(backend->name, "cpu") && !color && !alpha_mode ? 2e5 : 1e4;
  TxSampleCheck check = {.params = &params,
                         .in = in->host,
                         .out = out->host,
                         .color = color,
                         .max_samples = 8 + (int)(budget / (taps_per_sample(&params) + 16))};
  if (suite->warp != TX_WARP_NONE) {
    warp.params = params;
    params = tx_warp_case_check_params(&warp);
    check.map = tx_warp_case_map;
    check.map_data = &warp;
    check.max_samples = 8 + check.max_samples / 4;
  }
  g_autoptr(GError) error = NULL;
  if (!tx_check_sample(&check, &error)) {
    g_autofree char *description = tx_describe_sample_params(&params);
    g_printerr("%s\n  while sampling %s\n", error->message, description);
    g_test_fail();
  }
  g_free(warp.positions);
}

static void run_job(const TxBackend *backend, GRand *random, const Suite *suite,
                    const char *in_name, const char *out_name) {
  run_staged_job(backend, random, suite, in_name, out_name, NULL, TX_ALPHA_INDEPENDENT);
}

static int n_rounds(void) {
  const char *rounds = g_getenv("TEXEL_TEST_ROUNDS");
  return rounds ? (int)strtol(rounds, NULL, 10) : 1;
}

static void test_suite(const TxBackend *backend, const void *data) {
  const Suite *suite = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(suite->name));
  for (int i = 0; i < suite->n_jobs * n_rounds(); i++) {
    const char *in, *out;
    choose_formats(random, &in, &out);
    run_job(backend, random, suite, in, out);
  }
}

static void test_staged_suite(const TxBackend *backend, const void *data) {
  const Suite *suite = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(suite->name) + 1);
  for (int i = 0; i < tx_div_up(suite->n_jobs * n_rounds(), 12); i++) {
    const char *in, *out;
    choose_formats(random, &in, &out);
    TxTestColor color = tx_test_random_color(random);
    run_staged_job(backend, random, suite, in, out, &color, TX_ALPHA_INDEPENDENT);
  }
}

static void test_alpha_suite(const TxBackend *backend, const void *data) {
  static const char *const with_alpha[] = {"RGBA",       "ARGB", "AYUV",      "GBRA",
                                           "BGR10A2_LE", "A420", "A422_10LE", "AV12"};
  const Suite *suite = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(suite->name) + 2);
  for (int i = 0; i < tx_div_up(suite->n_jobs * n_rounds(), 8); i++) {
    const char *in, *out;
    choose_formats(random, &in, &out);
    if (!one_in(random, 4))
      in = PICK(random, with_alpha);
    if (g_rand_boolean(random))
      out = in;
    TxTestColor color = tx_test_random_color(random);
    const TxTestColor *stages = one_in(random, 6) ? &color : NULL;
    TxAlphaMode mode = one_in(random, 3) ? TX_ALPHA_FLATTEN : TX_ALPHA_WEIGHTED;
    run_staged_job(backend, random, suite, in, out, stages, mode);
  }
}

static void tiny_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = g_rand_int_range(random, 1, 20);
  params->in.height = g_rand_int_range(random, 1, 12);
  params->out.width = g_rand_int_range(random, 5, 20);
  params->out.height = g_rand_int_range(random, 3, 12);
}

static void test_every_conversion(const TxBackend *backend, const void *data) {
  static const Suite suites[] = {{.choose_sizes = tiny_sizes, .choose_matrix = resize},
                                 {.choose_sizes = tiny_sizes, .choose_matrix = ordinary}};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 2 * n_rounds(); round++)
    for (int in = 0; in < tx_test_n_formats; in++)
      for (int out = 0; out < tx_test_n_formats; out++)
        run_job(backend, random, &suites[round % 2], tx_test_formats[in].name,
                tx_test_formats[out].name);
}

static void two_tap_sizes(GRand *random, TxSampleParams *params) {
  (one_in(random, 4) ? periodic_sizes : tiled_sizes)(random, params);
  params->filter = one_in(random, 3) ? TX_FILTER_NEAREST : TX_FILTER_LINEAR;
  params->antialias = false;
}

static void chunked_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = 32 * g_rand_int_range(random, 1, 40);
  params->in.height = g_rand_int_range(random, 2, 150);
  params->out.width = 1 + (int)(params->in.width / exp2(g_rand_double_range(random, 0, 3)));
  params->out.height = 1 + (int)(params->in.height / exp2(g_rand_double_range(random, -1, 3)));
  params->out.color = params->in.color;
  params->address_x = params->address_y =
      g_rand_boolean(random) ? TX_ADDRESS_CLIP : TX_ADDRESS_CLAMP_TO_EDGE;
  params->antialias = true;
}

static TxMatrix mostly_resize(GRand *random, TxShape picture, TxShape output) {
  return (one_in(random, 3) ? pan_and_zoom : resize)(random, picture, output);
}

/* Antialiased reductions that keep an 8-bit format have a kernel for rows of whole chunks. */
static void test_chunked(const TxBackend *backend, const void *data) {
  static const Suite suite = {.choose_sizes = chunked_sizes, .choose_matrix = mostly_resize};
  static const char *const formats[] = {"RGBA", "NV12", "I420", "GRAY8", "RGBP"};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < 150 * n_rounds(); i++)
    run_job(backend, random, &suite, formats[i % G_N_ELEMENTS(formats)],
            formats[i % G_N_ELEMENTS(formats)]);
}

/* Packed 4:2:2 that keeps its format has a kernel of its own, which the other suites seldom reach.
 */
static void test_packed(const TxBackend *backend, const void *data) {
  static const Suite suite = {.choose_sizes = two_tap_sizes, .choose_matrix = ordinary};
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; i < 120 * n_rounds(); i++) {
    const char *format = i % 2 ? "YUY2" : "UYVY";
    run_job(backend, random, &suite, format, format);
  }
}

/* Near the limits of the slopes and the steps that a slide's windows hold, and often mirrored. */
static TxMatrix gentle_rotation(GRand *random, TxShape picture, TxShape output) {
  static const double limits[] = {5, 5, 25, 65};
  const double limit = PICK(random, limits);
  TxGeometry geometry = {.zoom = g_rand_boolean(random) ? 1 : g_rand_double_range(random, 0.5, 2),
                         .angle = g_rand_double_range(random, -limit, limit),
                         .direction = one_in(random, 3) ? g_rand_int_range(random, 0, 8) : 0};
  return tx_geometry_matrix(&geometry, picture, picture);
}

static void strip_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = params->out.width = g_rand_int_range(random, 190, 700);
  params->in.height = params->out.height = g_rand_int_range(random, 20, 80);
  params->out.color = params->in.color;
  params->filter = one_in(random, 4) ? TX_FILTER_NEAREST : TX_FILTER_LINEAR;
  params->antialias = false;
}

static void filtered_strip_sizes(GRand *random, TxSampleParams *params) {
  params->out.width = g_rand_int_range(random, 40, 700);
  params->out.height = g_rand_int_range(random, 4, 30);
  params->in.width = (int)(params->out.width * g_rand_double_range(random, 0.2, 2));
  params->in.height = 1 + (int)(params->out.height * g_rand_double_range(random, 0.2, 2));
  params->antialias |= params->filter <= TX_FILTER_LINEAR;
}

/* Bytes that keep their format have ways of their own where their taps lie close together. */
static void test_near_taps(const TxBackend *backend, const void *data) {
  static const Suite suites[] = {
      {.choose_sizes = strip_sizes, .choose_matrix = gentle_rotation},
      {.choose_sizes = filtered_strip_sizes, .choose_matrix = mostly_resize}};
  static const char *const formats[] = {"RGBA", "NV12", "I420", "RGB", "GRAY8"};
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (int i = 0; i < 300 * n_rounds(); i++)
    run_job(backend, random, &suites[i % 3 / 2], formats[i % 5], formats[i % 5]);
}

/* Of any width, from less than a vector on. */
static void shifted_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = params->out.width = g_rand_int_range(random, 1, one_in(random, 4) ? 700 : 150);
  params->in.height = params->out.height = g_rand_int_range(random, 1, 150);
  params->out.color = params->in.color;
  params->filter = TX_FILTER_LINEAR;
  params->antialias = false;
}

static TxMatrix shift_by_eighths(GRand *random, TxShape picture, TxShape output) {
  TxGeometry geometry = {.zoom = 1, .direction = g_rand_int_range(random, 0, 8)};
  if (g_rand_boolean(random)) {
    geometry.pan_x = g_rand_int_range(random, -12, 13) / 8.0;
    geometry.pan_y = g_rand_int_range(random, -12, 13) / 8.0;
  }
  return tx_geometry_matrix(&geometry, picture, tx_geometry_natural_shape(&geometry, picture));
}

/* The CPU has a route for samples that all have the same weights. */
static void test_shifts(const TxBackend *backend, const void *data) {
  static const Suite suite = {.choose_sizes = shifted_sizes, .choose_matrix = shift_by_eighths};
  static const char *const formats[] = {"NV12", "I420", "RGBA", "Y42B", "GRAY8"};
  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  for (int i = 0; i < 250 * n_rounds(); i++)
    run_job(backend, random, &suite, formats[i % 5], formats[i % 5]);
}

/* Linear filters of four bytes have kernels of their own, and a method if they keep the format. */
static void test_weighted_words(const TxBackend *backend, const void *data) {
  static const Suite suites[] = {{.choose_sizes = two_tap_sizes, .choose_matrix = ordinary},
                                 {.choose_sizes = two_tap_sizes, .choose_matrix = rotation}};
  static const char *const formats[] = {"RGBA", "ABGR", "VUYA"};
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int i = 0; i < 60 * n_rounds(); i++)
    run_staged_job(backend, random, &suites[i / 2 % 2], formats[i % 3],
                   i % 5 ? formats[i % 3] : "NV12", NULL,
                   i % 2 ? TX_ALPHA_FLATTEN : TX_ALPHA_WEIGHTED);
}

int main(int argc, char **argv) {
  static const Suite suites[] = {
      {"small/resize", 300, small_sizes, resize, TX_WARP_NONE},
      {"small/flip-or-turn", 300, small_sizes, flip_or_turn, TX_WARP_NONE},
      {"small/pan-and-zoom", 300, small_sizes, pan_and_zoom, TX_WARP_NONE},
      {"small/rotation", 300, small_sizes, rotation, TX_WARP_NONE},
      {"small/perspective", 300, small_sizes, perspective, TX_WARP_NONE},
      {"small/far-away", 150, small_sizes, far_away, TX_WARP_NONE},
      {"small/extreme", 300, small_sizes, extreme, TX_WARP_NONE},
      {"tiled/resize", 50, tiled_sizes, resize, TX_WARP_NONE},
      {"tiled/flip-or-turn", 40, tiled_sizes, flip_or_turn, TX_WARP_NONE},
      {"tiled/pan-and-zoom", 40, tiled_sizes, pan_and_zoom, TX_WARP_NONE},
      {"tiled/rotation", 60, tiled_sizes, rotation, TX_WARP_NONE},
      {"tiled/perspective", 40, tiled_sizes, perspective, TX_WARP_NONE},
      {"tiled/periodic", 50, periodic_sizes, far_away, TX_WARP_NONE},
      {"fields/small", 200, small_sizes, interlaced, TX_WARP_NONE},
      {"fields/equal", 200, equal_sizes, interlaced, TX_WARP_NONE},
      {"fields/tiled", 30, tiled_sizes, interlaced, TX_WARP_NONE},
      {"broad/resize", 60, broad_sizes, resize, TX_WARP_NONE},
      {"broad/any", 40, broad_sizes, ordinary, TX_WARP_NONE},
      {"antialiased/perspective", 20, antialiased_sizes, perspective, TX_WARP_NONE},
      {"antialiased/pinhole", 10, antialiased_sizes, mostly_plain, TX_WARP_PINHOLE},
      {"antialiased/table", 20, antialiased_sizes, mostly_plain, TX_WARP_TABLE},
      {"antialiased/zoomed-out", 40, antialiased_sizes, zoomed_out, TX_WARP_NONE},
      {"small/zoomed-out", 150, small_sizes, zoomed_out, TX_WARP_NONE},
      {"reducing/pooled", 30, pooling_sizes, ordinary, TX_WARP_NONE},
      {"reducing/pooled-pinhole", 8, pooling_sizes, mostly_plain, TX_WARP_PINHOLE},
      {"longest", 40, longest_sizes, ordinary, TX_WARP_NONE},
      {"reducing/resize", 20, reducing_sizes, resize, TX_WARP_NONE},
      {"reducing/any", 20, reducing_sizes, ordinary, TX_WARP_NONE},
      {"pinhole/small", 100, small_sizes, mostly_plain, TX_WARP_PINHOLE},
      {"pinhole/tiled", 20, tiled_sizes, mostly_plain, TX_WARP_PINHOLE},
      {"pinhole/longest", 5, longest_sizes, mostly_plain, TX_WARP_PINHOLE},
      {"fisheye/small", 100, small_sizes, mostly_plain, TX_WARP_FISHEYE},
      {"fisheye/tiled", 20, tiled_sizes, mostly_plain, TX_WARP_FISHEYE},
      {"fisheye/longest", 5, longest_sizes, mostly_plain, TX_WARP_FISHEYE},
      {"equirect/small", 100, small_sizes, mostly_plain, TX_WARP_EQUIRECT},
      {"equirect/tiled", 20, tiled_sizes, mostly_plain, TX_WARP_EQUIRECT},
      {"equirect/longest", 5, longest_sizes, mostly_plain, TX_WARP_EQUIRECT},
      {"table/small", 100, small_sizes, mostly_plain, TX_WARP_TABLE},
      {"table/tiled", 20, tiled_sizes, mostly_plain, TX_WARP_TABLE},
      {"table/longest", 5, longest_sizes, mostly_plain, TX_WARP_TABLE},
      {"panorama/equirect", 40, tiled_sizes, panoramic, TX_WARP_EQUIRECT},
      {"panorama/fisheye", 20, tiled_sizes, panoramic, TX_WARP_FISHEYE},
  };
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
    g_autofree char *path = g_strconcat("/sample/", suites[i].name, NULL);
    tx_test_add_sampling_backends(path, test_suite, &suites[i]);
    g_autofree char *staged_path = g_strconcat("/staged/", suites[i].name, NULL);
    tx_test_add_sampling_backends(staged_path, test_staged_suite, &suites[i]);
    g_autofree char *alpha_path = g_strconcat("/alpha/", suites[i].name, NULL);
    tx_test_add_sampling_backends(alpha_path, test_alpha_suite, &suites[i]);
  }
  tx_test_add_sampling_backends("/layouts/every-conversion", test_every_conversion, NULL);
  tx_test_add_sampling_backends("/layouts/packed", test_packed, NULL);
  tx_test_add_sampling_backends("/layouts/chunked", test_chunked, NULL);
  tx_test_add_sampling_backends("/layouts/near-taps", test_near_taps, NULL);
  tx_test_add_sampling_backends("/layouts/shifts", test_shifts, NULL);
  tx_test_add_sampling_backends("/alpha/tiled/words", test_weighted_words, NULL);
  return g_test_run();
}
