/* Where the sampler promises exact values, and small inputs that trip up other resamplers. */
#include <math.h>
#include <string.h>

#include "kernels/geometry/geometry.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/reference/sample.h"

typedef struct Fixture {
  const TxBackend *backend;
  GRand *random;
  TxSampleParams params;
  TxGuardedFrame *in, *out;
} Fixture;

static void fixture_clear(Fixture *f) {
  g_rand_free(f->random);
  g_clear_pointer(&f->in, tx_guarded_frame_free);
  g_clear_pointer(&f->out, tx_guarded_frame_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

static void set_geometry(Fixture *f, TxGeometry geometry) {
  TxShape in = {f->params.in.width, f->params.in.height, 1, 1};
  TxShape out = {f->params.out.width, f->params.out.height, 1, 1};
  memcpy(f->params.matrix, tx_geometry_matrix(&geometry, in, out).m, sizeof f->params.matrix);
}

/* A linear resize of noise. */
static Fixture fixture(const TxBackend *backend, const char *format, int in_width, int in_height,
                       int out_width, int out_height) {
  Fixture f = {.backend = backend,
               .random = g_rand_new_with_seed(in_width * 131 + out_height),
               .params = {.in = tx_test_frame_info(format, in_width, in_height),
                          .out = tx_test_frame_info(format, out_width, out_height),
                          .filter = TX_FILTER_LINEAR}};
  f.in = tx_guarded_frame_new(backend, f.random, &f.params.in);
  set_geometry(&f, (TxGeometry){.zoom = 1});
  return f;
}

static void run(Fixture *f) {
  g_clear_pointer(&f->out, tx_guarded_frame_free);
  f->out = tx_test_sample(f->backend, f->random, &f->params, f->in);
}

static int columns(const TxGuardedFrame *frame, int c) {
  return tx_div_up(frame->info.width, tx_test_span_x(&frame->info.format, c));
}

static int rows(const TxGuardedFrame *frame, int c) {
  return tx_div_up(frame->info.height, tx_test_span_y(&frame->info.format, c));
}

static int sample_at(const TxGuardedFrame *frame, int c, int x, int y) {
  return tx_test_get_sample(&frame->info.format, frame->host, c, x, y);
}

/* Gives a component `values` row by row, over and over. */
static void fill(Fixture *f, int c, const int *values, int n_values) {
  int width = columns(f->in, c);
  for (int i = 0; i < width * rows(f->in, c); i++)
    tx_test_set_sample(&f->params.in.format, f->in->host, c, i % width, i / width,
                       values[i % n_values]);
}

static void assert_sample(const Fixture *f, int c, int x, int y, int expected, int tolerance) {
  int actual = sample_at(f->out, c, x, y);
  if (ABS(actual - expected) > tolerance)
    g_error("component %d at (%d, %d) is %d, not %d\n  while sampling %s", c, x, y, actual,
            expected, tx_describe_sample_params(&f->params));
}

static void assert_values(const Fixture *f, int c, const int *values, int n_values, int tolerance) {
  int width = columns(f->out, c);
  for (int i = 0; i < width * rows(f->out, c); i++)
    assert_sample(f, c, i % width, i / width, values[i % n_values], tolerance);
}

#define VALUES(...) (const int[]){__VA_ARGS__}, G_N_ELEMENTS(((const int[]){__VA_ARGS__}))

static void test_half_pixel_grid(const TxBackend *backend, const void *data) {
  static const int expected[][4] = {
      [TX_ADDRESS_CLIP] = {0, 50, 150, 200},          [TX_ADDRESS_CLAMP] = {0, 50, 150, 150},
      [TX_ADDRESS_CLAMP_TO_EDGE] = {0, 50, 150, 200}, [TX_ADDRESS_REPEAT] = {50, 50, 150, 150},
      [TX_ADDRESS_MIRROR] = {0, 50, 150, 200},
  };
  g_auto(Fixture) wide = fixture(backend, "GRAY8", 2, 1, 4, 1);
  g_auto(Fixture) tall = fixture(backend, "GRAY8", 1, 2, 1, 4);
  fill(&wide, 0, VALUES(0, 200));
  fill(&tall, 0, VALUES(0, 200));
  for (size_t mode = 0; mode < G_N_ELEMENTS(expected); mode++) {
    wide.params.address_x = tall.params.address_y = mode;
    run(&wide);
    run(&tall);
    assert_values(&wide, 0, expected[mode], 4, 0);
    assert_values(&tall, 0, expected[mode], 4, 0);
  }
}

static void test_quarter_turn(const TxBackend *backend, const void *data) {
  g_auto(Fixture) f = fixture(backend, "GRAY8", 4, 4, 4, 4);
  fill(&f, 0, VALUES(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
  set_geometry(&f, (TxGeometry){.zoom = 1, .angle = 90});
  f.params.border_argb = 0xffffffff;
  for (f.params.filter = 0; f.params.filter <= TX_FILTER_LANCZOS; f.params.filter++) {
    run(&f);
    assert_values(&f, 0, VALUES(13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3, 16, 12, 8, 4), 0);
  }
}

static void test_chroma_siting(const TxBackend *backend, const void *data) {
  g_auto(Fixture) f = fixture(backend, "I420", 32, 2, 16, 2);
  fill(&f, 1, VALUES(0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120));
  run(&f);
  assert_values(&f, 1, VALUES(2, 18, 34, 50, 66, 82, 98, 114), 0);
  f.params.in.color.cosited_x = f.params.out.color.cosited_x = false;
  run(&f);
  assert_values(&f, 1, VALUES(4, 20, 36, 52, 68, 84, 100, 116), 0);
}

static void test_aliasing(const TxBackend *backend, const void *data) {
  g_auto(Fixture) f = fixture(backend, "GRAY8", 12, 1, 4, 1);
  fill(&f, 0, VALUES(0, 255));
  run(&f);
  assert_values(&f, 0, VALUES(255, 0), 0);
  f.params.antialias = true;
  run(&f);
  assert_values(&f, 0, VALUES(127), 27);
}

static void test_bad_coordinates(const TxBackend *backend, const void *data) {
  static const double coordinates[] = {NAN, INFINITY, -INFINITY, 1.5};
  g_auto(Fixture) f = fixture(backend, "GRAY8", 4, 1, 4, 1);
  fill(&f, 0, VALUES(10, 20, 30, 40));
  f.params.border_argb = 0xff777777;
  f.params.matrix[0] = 0;
  for (f.params.address_x = 0; f.params.address_x <= TX_ADDRESS_NONE; f.params.address_x++) {
    for (int i = 0; i < 4; i++) {
      f.params.matrix[2] = coordinates[i];
      run(&f);
      assert_values(&f, 0, VALUES(i < 3 ? 0x77 : 20), 0);
    }
  }
}

/* Where F takes the middle of a block of pixels to the middle of another. */
static void assert_moved(const Fixture *f, int c) {
  const TxFormat *format = &f->params.in.format;
  const double *m = f->params.matrix;
  int span_x = tx_test_span_x(format, c), span_y = tx_test_span_y(format, c);
  if (m[0] == 0 && span_x != span_y)
    return;
  for (int y = 0; y < rows(f->out, c); y++) {
    for (int x = 0; x < columns(f->out, c); x++) {
      double at_x = (x + 0.5) * span_x, at_y = (y + 0.5) * span_y;
      int u = (int)floor((m[0] * at_x + m[1] * at_y + m[2]) / span_x);
      int v = (int)floor((m[3] * at_x + m[4] * at_y + m[5]) / span_y);
      if (u >= 0 && u < columns(f->in, c) && v >= 0 && v < rows(f->in, c))
        assert_sample(f, c, x, y, sample_at(f->in, c, u, v), 0);
    }
  }
}

static void choose_any_filter(Fixture *f, GRand *random) {
  f->params.filter = g_rand_int_range(random, 0, TX_FILTER_LANCZOS + 1);
  f->params.antialias = g_rand_boolean(random);
  f->params.address_x = f->params.address_y = g_rand_int_range(random, 0, TX_ADDRESS_NONE);
}

static void test_flips_and_shifts(const TxBackend *backend, const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; i < tx_test_n_formats * 16; i++) {
    const TxNamedFormat *named = &tx_test_formats[i / 16];
    int unit = 1 << named->format.sub_x, limit = i % 5 ? 20 : 90;
    TxGeometry geometry = {.zoom = 1, .direction = i % 8};
    geometry.pan_x = i % 16 < 8 ? 0 : unit * g_rand_int_range(random, -3, 4);
    geometry.pan_y = i % 16 < 8 ? 0 : unit * g_rand_int_range(random, -3, 4);
    TxShape in = {.width = unit * g_rand_int_range(random, 1, limit), .par_n = 1, .par_d = 1};
    in.height = unit * g_rand_int_range(random, 1, limit);
    TxShape out = tx_geometry_natural_shape(&geometry, in);
    g_auto(Fixture) f = fixture(backend, named->name, in.width, in.height, out.width, out.height);
    set_geometry(&f, geometry);
    choose_any_filter(&f, random);
    f.params.in.color.cosited_x = f.params.out.color.cosited_x = i % 8 == 0;
    run(&f);
    for (int c = 0; c < named->format.n_components; c++)
      assert_moved(&f, c);
  }
}

static void test_odd_identity(const TxBackend *backend, const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < tx_test_n_formats * 4; i++) {
    g_auto(Fixture) f = fixture(backend, tx_test_formats[i / 4].name, 37, 11, 37, 11);
    choose_any_filter(&f, random);
    f.params.in.color.cosited_x = f.params.out.color.cosited_x = i & 1;
    f.params.in.color.cosited_y = f.params.out.color.cosited_y = i & 2;
    run(&f);
    for (int c = 0; c < f.params.in.format.n_components; c++)
      assert_moved(&f, c);
  }
}

static void check_nearest_resize(const TxBackend *backend, const char *format, int in_width,
                                 int in_height, int out_width, int out_height) {
  g_auto(Fixture) f = fixture(backend, format, in_width, in_height, out_width, out_height);
  f.params.filter = TX_FILTER_NEAREST;
  run(&f);
  for (int64_t y = 0; y < out_height; y++) {
    for (int64_t x = 0; x < out_width; x++) {
      int u = (2 * x + 1) * in_width / (2 * out_width);
      int v = (2 * y + 1) * in_height / (2 * out_height);
      assert_sample(&f, 0, x, y, sample_at(f.in, 0, u, v), 0);
    }
  }
}

static void test_nearest_resize(const TxBackend *backend, const void *data) {
  static const char *const formats[] = {"GRAY8", "RGBA", "NV12", "GRAY16_LE", "RGB"};
  static const int long_sides[] = {32767, 32766, 32765, 30000, 21844, 1920, 1366, 7};
  for (int in = 1; in <= 30; in++)
    for (int out = 1; out <= 30; out++)
      check_nearest_resize(backend, formats[(in + out) % 5], in, 31 - in, out, 31 - out);
  for (int i = 0; i < 64; i++) {
    check_nearest_resize(backend, formats[i % 5], long_sides[i / 8], 1, long_sides[i % 8], 1);
    if (i % 3 == 0)
      check_nearest_resize(backend, formats[i % 5], 1, long_sides[i / 8], 1, long_sides[i % 8]);
  }
}

static void test_resize_hides_border(const TxBackend *backend, const void *data) {
  static const char *const formats[] = {"I420", "NV12", "YUY2", "P010_10LE", "RGB"};
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int i = 0; i < 1000; i++) {
    int sides[4];
    for (int side = 0; side < 4; side++)
      sides[side] = g_rand_int_range(random, 1, 50);
    g_auto(Fixture) f = fixture(backend, formats[i % 5], sides[0], sides[1], sides[2], sides[3]);
    set_geometry(&f, (TxGeometry){.zoom = 1, .direction = i % 8});
    choose_any_filter(&f, random);
    f.params.address_x = f.params.address_y = TX_ADDRESS_CLIP;
    f.params.in.color.cosited_x = f.params.out.color.cosited_x = i % 3 == 0;
    f.params.border_argb = 0xffff00ff;
    for (int c = 0; c < 3; c++)
      fill(&f, c, VALUES(100));
    run(&f);
    for (int c = 0; c < 3; c++)
      assert_values(&f, c, VALUES(100), 0);
  }
}

/* Published values, so that the reference is not the only witness. */
static void test_flat_colors(const TxBackend *backend, const void *data) {
  static const struct {
    const char *format;
    TxColorimetry color;
    int rgb[3], yuv[3];
  } colors[] = {
      {"I420", {.kr = 0.299, .kb = 0.114}, {255, 0, 0}, {81, 90, 240}},
      {"YUY2", {.kr = 0.299, .kb = 0.114}, {0, 255, 0}, {145, 54, 34}},
      {"Y444", {.kr = 0.299, .kb = 0.114, .full_range = true}, {0, 0, 255}, {29, 255, 107}},
      {"NV12", {.kr = 0.2126, .kb = 0.0722}, {255, 0, 0}, {63, 102, 240}},
      {"NV12", {.kr = 0.2126, .kb = 0.0722}, {0, 0, 0}, {16, 128, 128}},
      {"P010_10LE", {.kr = 0.2126, .kb = 0.0722}, {255, 255, 0}, {877, 64, 553}},
      {"I420_10LE", {.kr = 0.2627, .kb = 0.0593}, {255, 0, 0}, {294, 387, 960}},
      {"Y444_12LE", {.kr = 0.2627, .kb = 0.0593}, {255, 255, 255}, {3760, 2048, 2048}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(colors); i++) {
    g_auto(Fixture) encode = fixture(backend, "RGBA", 7, 5, 7, 5);
    g_auto(Fixture) decode = fixture(backend, colors[i].format, 7, 5, 7, 5);
    decode.params.in.color = colors[i].color;
    encode.params.out = decode.params.in;
    decode.params.out = encode.params.in;
    for (int c = 0; c < 3; c++) {
      fill(&encode, c, VALUES(colors[i].rgb[c]));
      fill(&decode, c, VALUES(colors[i].yuv[c]));
    }
    run(&encode);
    run(&decode);
    for (int c = 0; c < 3; c++) {
      assert_values(&encode, c, VALUES(colors[i].yuv[c]), 1);
      assert_values(&decode, c, VALUES(colors[i].rgb[c]), 1);
    }
    assert_values(&decode, 3, VALUES(255), 0);
  }
}

/* A judge that passes everything would make the other tests worthless. */
static void test_reference_objects(const TxBackend *backend, const void *data) {
  g_auto(Fixture) f = fixture(backend, "NV12", 20, 10, 31, 17);
  run(&f);
  TxSampleCheck check = {.params = &f.params, .in = f.in->host, .out = f.out->host};
  g_assert_true(tx_check_sample(&check, NULL));
  tx_test_set_sample(&f.params.out.format, f.out->host, 2, 15, 8, sample_at(f.out, 2, 15, 8) ^ 4);
  g_assert_false(tx_check_sample(&check, NULL));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  tx_test_add_sampling_backends("/sample/half-pixel-grid", test_half_pixel_grid, NULL);
  tx_test_add_sampling_backends("/sample/quarter-turn", test_quarter_turn, NULL);
  tx_test_add_sampling_backends("/sample/chroma-siting", test_chroma_siting, NULL);
  tx_test_add_sampling_backends("/sample/aliasing", test_aliasing, NULL);
  tx_test_add_sampling_backends("/sample/bad-coordinates", test_bad_coordinates, NULL);
  tx_test_add_sampling_backends("/sample/flips-and-shifts", test_flips_and_shifts, NULL);
  tx_test_add_sampling_backends("/sample/odd-identity", test_odd_identity, NULL);
  tx_test_add_sampling_backends("/sample/nearest-resize", test_nearest_resize, NULL);
  tx_test_add_sampling_backends("/sample/resize-hides-border", test_resize_hides_border, NULL);
  tx_test_add_sampling_backends("/sample/flat-colors", test_flat_colors, NULL);
  tx_test_add_sampling_backends("/sample/reference-objects", test_reference_objects, NULL);
  return g_test_run();
}
