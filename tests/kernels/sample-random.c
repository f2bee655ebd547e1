/* The sampler on seeded random jobs, against the reference. TEXEL_TEST_ROUNDS=N tries N times as
 * many. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/chance.h"
#include "tests/support/formats.h"
#include "tests/support/random-job.h"

typedef struct Suite {
  const char *name;
  int n_jobs;
  TxJobKind kind;
} Suite;

static void small_sizes(GRand *random, TxSampleParams *params) {
  static const int limits[] = {1, 4, 20, 40, 70, 70};
  int *sides[] = {&params->in.width, &params->in.height, &params->out.width, &params->out.height};
  for (int i = 0; i < 4; i++)
    *sides[i] = g_rand_int_range(random, 1, ONE_OF(random, limits) + 1);
}

/* Several tiles each way, often at the ratios that kernels single out. */
static void tiled_sizes(GRand *random, TxSampleParams *params) {
  static const double ratios[] = {1, 1, 2, 0.5, 1.5, 3, 0.37, 1.13, 2.81};
  int step = one_in(random, 2) ? 16 : 1;
  double ratio = ONE_OF(random, ratios);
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
  params->in.width = (int)(params->out.width * ONE_OF(random, ratios));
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
  int in_long = ONE_OF(random, long_sides), out_long = ONE_OF(random, long_sides);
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
  geometry.angle = ONE_OF(random, limits) * g_rand_double_range(random, -1, 1);
  return tx_geometry_matrix(&geometry, picture, output);
}

/* At a tilt above 1 the horizon crosses the frame. */
static TxMatrix perspective(GRand *random, TxShape picture, TxShape output) {
  static const double tilts[] = {0.05, 0.4, 0.4, 2};
  static const double scales[] = {1, 1, 1e-3, 4096};
  double tilt = ONE_OF(random, tilts), scale = ONE_OF(random, scales);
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
  return ONE_OF(random, kinds)(random, picture, output);
}

static TxMatrix mostly_plain(GRand *random, TxShape picture, TxShape output) {
  return (g_rand_boolean(random) ? resize : ordinary)(random, picture, output);
}

static TxMatrix mostly_upright(GRand *random, TxShape picture, TxShape output) {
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
  f.m[entry] = sign * ONE_OF(random, values);
  if (entry >= 6 && isinf(f.m[entry]))
    f.m[entry] = NAN;
  return f;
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
    tx_random_formats(random, &in, &out);
    tx_test_random_job(backend, random, &suite->kind, in, out);
  }
}

static void test_staged_suite(const TxBackend *backend, const void *data) {
  const Suite *suite = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(suite->name) + 1);
  for (int i = 0; i < tx_div_up(suite->n_jobs * n_rounds(), 12); i++) {
    const char *in, *out;
    tx_random_formats(random, &in, &out);
    TxTestColor color = tx_test_random_color(random);
    tx_test_random_staged_job(backend, random, &suite->kind, in, out, &color, TX_ALPHA_INDEPENDENT);
  }
}

static void test_alpha_suite(const TxBackend *backend, const void *data) {
  static const char *const with_alpha[] = {"RGBA",       "ARGB", "AYUV",      "GBRA",
                                           "BGR10A2_LE", "A420", "A422_10LE", "AV12"};
  const Suite *suite = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(suite->name) + 2);
  for (int i = 0; i < tx_div_up(suite->n_jobs * n_rounds(), 8); i++) {
    const char *in, *out;
    tx_random_formats(random, &in, &out);
    if (!one_in(random, 4))
      in = ONE_OF(random, with_alpha);
    if (g_rand_boolean(random))
      out = in;
    TxTestColor color = tx_test_random_color(random);
    const TxTestColor *stages = one_in(random, 6) ? &color : NULL;
    TxAlphaMode mode = one_in(random, 3) ? TX_ALPHA_FLATTEN : TX_ALPHA_WEIGHTED;
    tx_test_random_staged_job(backend, random, &suite->kind, in, out, stages, mode);
  }
}

static void tiny_sizes(GRand *random, TxSampleParams *params) {
  params->in.width = g_rand_int_range(random, 1, 20);
  params->in.height = g_rand_int_range(random, 1, 12);
  params->out.width = g_rand_int_range(random, 5, 20);
  params->out.height = g_rand_int_range(random, 3, 12);
}

static void test_every_conversion(const TxBackend *backend, const void *data) {
  static const TxJobKind kinds[] = {{.sizes = tiny_sizes, .matrix = resize},
                                    {.sizes = tiny_sizes, .matrix = ordinary}};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 2 * n_rounds(); round++)
    for (int in = 0; in < tx_test_n_formats; in++)
      for (int out = 0; out < tx_test_n_formats; out++)
        tx_test_random_job(backend, random, &kinds[round % 2], tx_test_formats[in].name,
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
  static const TxJobKind kind = {.sizes = chunked_sizes, .matrix = mostly_resize};
  static const char *const formats[] = {"RGBA", "NV12", "I420", "GRAY8", "RGBP"};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < 150 * n_rounds(); i++)
    tx_test_random_job(backend, random, &kind, formats[i % G_N_ELEMENTS(formats)],
                       formats[i % G_N_ELEMENTS(formats)]);
}

/* Packed 4:2:2 that keeps its format has a kernel of its own, which the other suites seldom reach.
 */
static void test_packed(const TxBackend *backend, const void *data) {
  static const TxJobKind kind = {.sizes = two_tap_sizes, .matrix = ordinary};
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; i < 120 * n_rounds(); i++) {
    const char *format = i % 2 ? "YUY2" : "UYVY";
    tx_test_random_job(backend, random, &kind, format, format);
  }
}

/* Near the limits of the slopes and the steps that a slide's windows hold, and often mirrored. */
static TxMatrix gentle_rotation(GRand *random, TxShape picture, TxShape output) {
  static const double limits[] = {5, 5, 25, 65};
  const double limit = ONE_OF(random, limits);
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
  static const TxJobKind kinds[] = {{.sizes = strip_sizes, .matrix = gentle_rotation},
                                    {.sizes = filtered_strip_sizes, .matrix = mostly_resize}};
  static const char *const formats[] = {"RGBA", "NV12", "I420", "RGB", "GRAY8"};
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (int i = 0; i < 300 * n_rounds(); i++)
    tx_test_random_job(backend, random, &kinds[i % 3 / 2], formats[i % 5], formats[i % 5]);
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
  static const TxJobKind kind = {.sizes = shifted_sizes, .matrix = shift_by_eighths};
  static const char *const formats[] = {"NV12", "I420", "RGBA", "Y42B", "GRAY8"};
  g_autoptr(GRand) random = g_rand_new_with_seed(6);
  for (int i = 0; i < 250 * n_rounds(); i++)
    tx_test_random_job(backend, random, &kind, formats[i % 5], formats[i % 5]);
}

/* Linear filters of four bytes have kernels of their own, and a method if they keep the format. */
static void test_weighted_words(const TxBackend *backend, const void *data) {
  static const TxJobKind kinds[] = {{.sizes = two_tap_sizes, .matrix = ordinary},
                                    {.sizes = two_tap_sizes, .matrix = rotation}};
  static const char *const formats[] = {"RGBA", "ABGR", "VUYA"};
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int i = 0; i < 60 * n_rounds(); i++)
    tx_test_random_staged_job(backend, random, &kinds[i / 2 % 2], formats[i % 3],
                              i % 5 ? formats[i % 3] : "NV12", NULL,
                              i % 2 ? TX_ALPHA_FLATTEN : TX_ALPHA_WEIGHTED);
}

int main(int argc, char **argv) {
  static const Suite suites[] = {
      {"small/resize", 300, {.sizes = small_sizes, .matrix = resize}},
      {"small/flip-or-turn", 300, {.sizes = small_sizes, .matrix = flip_or_turn}},
      {"small/pan-and-zoom", 300, {.sizes = small_sizes, .matrix = pan_and_zoom}},
      {"small/rotation", 300, {.sizes = small_sizes, .matrix = rotation}},
      {"small/perspective", 300, {.sizes = small_sizes, .matrix = perspective}},
      {"small/far-away", 150, {.sizes = small_sizes, .matrix = far_away}},
      {"small/extreme", 300, {.sizes = small_sizes, .matrix = extreme}},
      {"tiled/resize", 50, {.sizes = tiled_sizes, .matrix = resize}},
      {"tiled/flip-or-turn", 40, {.sizes = tiled_sizes, .matrix = flip_or_turn}},
      {"tiled/pan-and-zoom", 40, {.sizes = tiled_sizes, .matrix = pan_and_zoom}},
      {"tiled/rotation", 60, {.sizes = tiled_sizes, .matrix = rotation}},
      {"tiled/perspective", 40, {.sizes = tiled_sizes, .matrix = perspective}},
      {"tiled/periodic", 50, {.sizes = periodic_sizes, .matrix = far_away}},
      {"fields/small", 200, {.sizes = small_sizes, .matrix = mostly_upright, .by_field = true}},
      {"fields/equal", 200, {.sizes = equal_sizes, .matrix = mostly_upright, .by_field = true}},
      {"fields/tiled", 30, {.sizes = tiled_sizes, .matrix = mostly_upright, .by_field = true}},
      {"broad/resize", 60, {.sizes = broad_sizes, .matrix = resize}},
      {"broad/any", 40, {.sizes = broad_sizes, .matrix = ordinary}},
      {"antialiased/perspective", 20, {.sizes = antialiased_sizes, .matrix = perspective}},
      {"antialiased/pinhole",
       10,
       {.sizes = antialiased_sizes, .matrix = mostly_plain, .warp = TX_WARP_PINHOLE}},
      {"antialiased/table",
       20,
       {.sizes = antialiased_sizes, .matrix = mostly_plain, .warp = TX_WARP_TABLE}},
      {"antialiased/zoomed-out", 40, {.sizes = antialiased_sizes, .matrix = zoomed_out}},
      {"small/zoomed-out", 150, {.sizes = small_sizes, .matrix = zoomed_out}},
      {"reducing/pooled", 30, {.sizes = pooling_sizes, .matrix = ordinary}},
      {"reducing/pooled-pinhole",
       8,
       {.sizes = pooling_sizes, .matrix = mostly_plain, .warp = TX_WARP_PINHOLE}},
      {"longest", 40, {.sizes = longest_sizes, .matrix = ordinary}},
      {"reducing/resize", 20, {.sizes = reducing_sizes, .matrix = resize}},
      {"reducing/any", 20, {.sizes = reducing_sizes, .matrix = ordinary}},
      {"pinhole/small",
       100,
       {.sizes = small_sizes, .matrix = mostly_plain, .warp = TX_WARP_PINHOLE}},
      {"pinhole/tiled",
       20,
       {.sizes = tiled_sizes, .matrix = mostly_plain, .warp = TX_WARP_PINHOLE}},
      {"pinhole/longest",
       5,
       {.sizes = longest_sizes, .matrix = mostly_plain, .warp = TX_WARP_PINHOLE}},
      {"fisheye/small",
       100,
       {.sizes = small_sizes, .matrix = mostly_plain, .warp = TX_WARP_FISHEYE}},
      {"fisheye/tiled",
       20,
       {.sizes = tiled_sizes, .matrix = mostly_plain, .warp = TX_WARP_FISHEYE}},
      {"fisheye/longest",
       5,
       {.sizes = longest_sizes, .matrix = mostly_plain, .warp = TX_WARP_FISHEYE}},
      {"equirect/small",
       100,
       {.sizes = small_sizes, .matrix = mostly_plain, .warp = TX_WARP_EQUIRECT}},
      {"equirect/tiled",
       20,
       {.sizes = tiled_sizes, .matrix = mostly_plain, .warp = TX_WARP_EQUIRECT}},
      {"equirect/longest",
       5,
       {.sizes = longest_sizes, .matrix = mostly_plain, .warp = TX_WARP_EQUIRECT}},
      {"table/small", 100, {.sizes = small_sizes, .matrix = mostly_plain, .warp = TX_WARP_TABLE}},
      {"table/tiled", 20, {.sizes = tiled_sizes, .matrix = mostly_plain, .warp = TX_WARP_TABLE}},
      {"table/longest", 5, {.sizes = longest_sizes, .matrix = mostly_plain, .warp = TX_WARP_TABLE}},
      {"panorama/equirect",
       40,
       {.sizes = tiled_sizes, .matrix = mostly_plain, .warp = TX_WARP_EQUIRECT, .panoramic = true}},
      {"panorama/fisheye",
       20,
       {.sizes = tiled_sizes, .matrix = mostly_plain, .warp = TX_WARP_FISHEYE, .panoramic = true}},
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
