/* The demosaicing kernels against the reference, and against plain C's bytes. */
#include <math.h>

#include "tests/support/chance.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-plane.h"
#include "tests/support/reference/bayer.h"

static const char *const formats[] = {"RGBA", "BGRA", "ARGB", "ABGR", "RGB",
                                      "BGR",  "GBR",  "RGBP", "GRAY8"};

/* The format of that name, or its twin of 16 bits. */
static TxFormat format_of(const char *name, int word_bytes) {
  TxFormat format = tx_test_frame_info(name, 1, 1).format;
  if (format.components[0].step == 3)
    return format;
  format.word_bytes = word_bytes;
  for (TxComponent *c = format.components; c < format.components + format.n_components; c++)
    *c = (TxComponent){c->plane, c->offset * word_bytes, c->step * word_bytes, 0, 8 * word_bytes};
  return format;
}

/* Noise whose values are those of the mosaic's depth, and often its ends. */
static void fill(TxGuardedPlane *plane, GRand *random, TxMosaic mosaic) {
  int white = tx_mosaic_white(mosaic), dimming = g_rand_int_range(random, 0, 3) * mosaic.depth / 3;
  for (int y = 0; y < plane->host.height; y++)
    for (int x = 0; x < plane->host.width; x++) {
      int value = g_rand_int_range(random, -white / 4, white + white / 4);
      value = CLAMP(value, 0, white) >> dimming;
      uint8_t *at = tx_plane_pixel(plane->host, x, y, tx_mosaic_sample_bytes(mosaic));
      at[mosaic.big_endian] = (uint8_t)value;
      if (mosaic.depth > 8)
        at[!mosaic.big_endian] = (uint8_t)(value >> 8);
    }
  tx_guarded_plane_put(plane);
}

static void check(const TxBackend *backend, GRand *random, const TxBayerSettings *settings,
                  TxMosaic mosaic, TxFormat format, int width, int height) {
  size_t least = tx_device_is_cpu(backend->device) ? 1 : 4;
  TxPlaneShape shape = {width, height, width * tx_mosaic_sample_bytes(mosaic), .alignment = least};
  g_autoptr(TxGuardedPlane) in = tx_guarded_plane_new(backend, random, shape);
  fill(in, random, mosaic);
  shape.row_bytes = (size_t)width * format.components[0].step;
  shape.alignment = one_in(random, 4) ? least : 16;
  int n_planes = tx_format_n_planes(&format);
  TxGuardedPlane *out[3];
  TxPlane device[TX_MAX_PLANES], host[TX_MAX_PLANES], by_c[TX_MAX_PLANES];
  uint8_t *block = g_malloc(3 * shape.row_bytes * height);
  for (int p = 0; p < n_planes; p++) {
    out[p] = tx_guarded_plane_new(backend, random, shape);
    device[p] = out[p]->device;
    host[p] = out[p]->host;
    by_c[p] = (TxPlane){block + p * shape.row_bytes * height, shape.row_bytes, width, height};
  }

  TxBayerJob job;
  tx_bayer_prepare(&job, settings, mosaic, in->device, &format, device);
  tx_guarded_plane_fence(in, TRUE);
  tx_test_launch(backend, &tx_bayer_kernel, &job, g_rand_int_range(random, 0, 4));
  tx_guarded_plane_fence(in, FALSE);
  tx_bayer_prepare(&job, settings, mosaic, in->host, &format, by_c);
  tx_test_run_in_plain_c(&tx_bayer_kernel, &job);
  for (int p = 0; p < n_planes; p++) {
    tx_guarded_plane_fetch(out[p]);
    tx_test_assert_rows_equal(host[p], by_c[p], shape.row_bytes);
  }
  g_assert_cmpfloat(tx_reference_debayer_error(settings, mosaic, in->host, &format, host), <=,
                    tx_reference_debayer_tolerance(settings, &format));
  for (int p = 0; p < n_planes; p++)
    tx_guarded_plane_free(out[p]);
  g_free(block);
}

static void test_random(const TxBackend *backend, const void *unused) {
  static const double gammas[] = {1, 1, 1, 2.2, 0.45, 0.1, 10};
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (int i = 0; i < 360; i++) {
    bool plain = i % 4 == 0;
    int depth = plain || one_in(random, 3) ? 8 : 2 * g_rand_int_range(random, 5, 9);
    TxMosaic mosaic = {one_in(random, 2), one_in(random, 2), depth, depth > 8 && one_in(random, 2)};
    TxBayerSettings settings = {one_in(random, 3), 0, {1, 1, 1}, 1};
    if (!plain) {
      settings.black_level = one_in(random, 2) ? 0 : g_rand_int_range(random, 0, 1 << (depth - 3));
      for (int c = 0; c < 3; c++)
        settings.gains[c] = one_in(random, 9) ? 0 : g_rand_double_range(random, 0.5, 3);
      settings.gamma = ONE_OF(random, gammas);
    }
    TxFormat format =
        format_of(formats[i % G_N_ELEMENTS(formats)], 1 + (!plain && one_in(random, 2)));
    check(backend, random, &settings, mosaic, format,
          g_rand_int_range(random, 1, one_in(random, 3) ? 8 : 150),
          g_rand_int_range(random, 1, one_in(random, 3) ? 5 : 24));
  }
}

/* Several tiles each way, and the longest sides. */
static void test_large(const TxBackend *backend, const void *unused) {
  static const int sizes[][2] = {{2051, 67}, {TX_MAX_SIDE, 2}, {5, TX_MAX_SIDE}};
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (int i = 0; i < (int)G_N_ELEMENTS(sizes); i++)
    check(backend, random, &(TxBayerSettings){TX_BAYER_MALVAR, 0, {1, 1, 1}, 1},
          (TxMosaic){1, i % 2, 8 + 4 * i, false}, format_of("BGRA", 1), sizes[i][0], sizes[i][1]);
}

static void test_extremes(const TxBackend *backend, const void *unused) {
  static const TxBayerSettings cases[] = {
      {TX_BAYER_MALVAR, 254, {1e300, 0, 1e-300}, 1},
      {TX_BAYER_MALVAR, 9, {1e300, 0, 2}, 1e300},
      {TX_BAYER_MALVAR, 9, {1e300, 0, 0.3}, 1e-300},
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    check(backend, random, &cases[i], (TxMosaic){0, 0, 8, false}, format_of("RGBA", 2), 40, 12);
}

static void test_power(void) {
  static const float exponents[] = {0.1f, 1 / 2.2f, 2.2f, 10};
  for (size_t e = 0; e < G_N_ELEMENTS(exponents); e++)
    for (int i = 0; i <= 1 << 16; i++) {
      float x = powf((float)i / (1 << 16), 3);
      g_assert_cmpfloat_with_epsilon(tx_unit_power(x, exponents[e]), pow((double)x, exponents[e]),
                                     7e-6);
    }
}

static void test_routes(void) {
  static const struct {
    TxBayerSettings settings;
    int depth;
    const char *cpu, *cuda;
  } cases[] = {
      {{TX_BAYER_MALVAR, 0, {1, 1, 1}, 1}, 8, "malvar, rounded", "tx_malvar_rounded_8"},
      {{TX_BAYER_BILINEAR, 0, {1, 1, 2}, 1}, 8, "bilinear, linear", "tx_bilinear_linear_8"},
      {{TX_BAYER_MALVAR, 0, {1, 1, 1}, 2.2}, 12, "malvar, power", "tx_malvar_power_16"},
  };
  TxFormat format = format_of("RGBA", 1);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    TxPlane planes[TX_MAX_PLANES] = {{NULL, 256, 64, 64}};
    TxBayerJob job;
    tx_bayer_prepare(&job, &cases[i].settings, (TxMosaic){.depth = cases[i].depth}, planes[0],
                     &format, planes);
    tx_test_assert_route(&tx_bayer_kernel, &job, cases[i].cpu, cases[i].cuda);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  tx_test_add_backends("/bayer/random", test_random, NULL);
  tx_test_add_backends("/bayer/large", test_large, NULL);
  tx_test_add_backends("/bayer/extremes", test_extremes, NULL);
  g_test_add_func("/bayer/power", test_power);
  g_test_add_func("/bayer/routes", test_routes);
  return g_test_run();
}
