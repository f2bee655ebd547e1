/* The dither kernels against the reference, and the qualities that a halftone is chosen for. */
#include <math.h>
#include <string.h>

#include "kernels/dither/dither.h"
#include "kernels/dither/matrix.h"
#include "tests/support/chance.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/reference/dither.h"

static const char *const method_names[] = {"blue-noise", "bayer", "floyd-steinberg", "atkinson"};

/* As tx_dither_prepare() asks. */
static TxGuardedFrame *frame_new(const TxBackend *backend, GRand *random, const TxFrameInfo *info) {
  TxGuardedFrame *frame = g_new0(TxGuardedFrame, 1);
  *frame = (TxGuardedFrame){.info = *info, .n_planes = tx_format_n_planes(&info->format)};
  size_t least = tx_device_is_cpu(backend->device) ? 1 : 4;
  TxPlaneShape shape = {info->width, info->height, tx_frame_plane_row_bytes(info, 0),
                        .alignment = one_in(random, 4) ? least : 16};
  for (int p = 0; p < frame->n_planes; p++) {
    frame->planes[p] = tx_guarded_plane_new(backend, random, shape);
    frame->host[p] = frame->planes[p]->host;
    frame->device[p] = frame->planes[p]->device;
  }
  return frame;
}

static void fill(TxGuardedFrame *frame, int (*value_at)(int x, int y, int seed), int seed) {
  for (int p = 0; p < frame->n_planes; p++) {
    for (int y = 0; y < frame->info.height; y++)
      for (int x = 0; x < (int)frame->planes[p]->row_bytes; x++)
        tx_plane_row(frame->host[p], y)[x] = (uint8_t)value_at(x, y, seed);
    tx_guarded_plane_put(frame->planes[p]);
  }
}

static int flat(int x, int y, int value) {
  return value;
}

static int ramp(int x, int y, int start) {
  return start + (x + y) / 4;
}

/* Dithers into a new frame, and holds that to the reference. */
static TxGuardedFrame *dither(const TxBackend *backend, GRand *random, TxDitherer *ditherer,
                              TxDitherSettings settings, TxGuardedFrame *in) {
  TxGuardedFrame *out = frame_new(backend, random, &in->info);
  TxDitherJob job;
  tx_dither_prepare(&job, &in->info, in->device, out->device);
  g_assert_true(tx_ditherer_begin(ditherer, backend->stream, &settings, &job, NULL));
  for (int p = 0; p < in->n_planes; p++)
    tx_guarded_plane_fence(in->planes[p], TRUE);
  tx_test_launch(backend, &tx_dither_kernel, &job, g_rand_int_range(random, 0, 6));
  g_assert_true(tx_ditherer_end(ditherer, backend->stream, NULL));

  g_autoptr(TxGuardedFrame) expected = frame_new(backend, random, &in->info);
  tx_reference_dither(&settings, &in->info, in->host, expected->host);
  for (int p = 0; p < in->n_planes; p++) {
    tx_guarded_plane_fence(in->planes[p], FALSE);
    tx_guarded_plane_fetch(out->planes[p]);
    tx_test_assert_rows_equal(out->host[p], expected->host[p], in->planes[p]->row_bytes);
  }
  return out;
}

static int random_side(GRand *random, int most) {
  static const int awkward[] = {1, 2, 3, 31, 32, 33, 63, 64, 65, 128, 257};
  return one_in(random, 3) ? ONE_OF(random, awkward) : g_rand_int_range(random, 1, most);
}

/* One ditherer serves them all, as when settings and caps change while playing. */
static void test_random(const TxBackend *backend, const void *method) {
  static const char *const formats[] = {"GRAY8", "RGB",  "BGR",  "RGBA", "ABGR",
                                        "BGRx",  "xRGB", "RGBP", "GBR",  "GBRA"};
  static const double gammas[] = {1, 1, 1, 1, 2.2, 0.45, 1.8, 1e-9, 1e9};
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  g_autoptr(TxDitherer) ditherer = tx_ditherer_new(backend->device);
  for (int i = 0; i < 50; i++) {
    int width = random_side(random, 300), height = random_side(random, 140);
    TxFrameInfo info = tx_test_frame_info(formats[i % G_N_ELEMENTS(formats)], width, height);
    TxDitherSettings settings = {GPOINTER_TO_INT(method), one_in(random, 3) ? 1 : 1 + i % 7,
                                 ONE_OF(random, gammas)};
    g_autoptr(TxGuardedFrame) in = frame_new(backend, random, &info);
    if (one_in(random, 4))
      fill(in, ramp, i * 5);
    tx_guarded_frame_free(dither(backend, random, ditherer, settings, in));
  }
}

/* Enough bands for several threads, and more than a GPU runs at once. */
static void test_large(const TxBackend *backend, const void *method) {
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  g_autoptr(TxDitherer) ditherer = tx_ditherer_new(backend->device);
  TxFrameInfo frames[] = {tx_test_frame_info("GRAY8", 1301, 520),
                          tx_test_frame_info("RGB", 3, TX_MAX_SIDE),
                          tx_test_frame_info("GRAY8", TX_MAX_SIDE, 3)};
  for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
    g_autoptr(TxGuardedFrame) in = frame_new(backend, random, &frames[i]);
    TxDitherSettings settings = {GPOINTER_TO_INT(method), 1 + (int)i, 1};
    tx_guarded_frame_free(dither(backend, random, ditherer, settings, in));
  }
}

/* A flat grey keeps its mean, and black and white stay clean. */
static void test_tone(const TxBackend *backend, const void *method) {
  enum {
    SIDE = 128
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TxDitherer) ditherer = tx_ditherer_new(backend->device);
  TxFrameInfo info = tx_test_frame_info("GRAY8", SIDE, SIDE);
  g_autoptr(TxGuardedFrame) in = frame_new(backend, random, &info);
  for (int value = 0; value <= 255; value += 15) {
    TxDitherSettings settings = {GPOINTER_TO_INT(method), 1 + value % 4, value % 2 ? 1 : 2.2};
    fill(in, flat, value);
    g_autoptr(TxGuardedFrame) out = dither(backend, random, ditherer, settings, in);
    double sum = 0;
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++)
        sum += tx_plane_row(out->host[0], y)[x];
    double tolerance = settings.method == TX_DITHER_BLUE_NOISE ? 0.5 : 2.5;
    g_assert_cmpfloat_with_epsilon(sum / (SIDE * SIDE), 255 * pow(value / 255.0, settings.gamma),
                                   value % 255 ? tolerance : 1e-9);
  }
}

/* The mean power of the first `dots` ranks at low frequencies, where white noise has 1. */
static double low_power(const uint16_t *ranks, int dots) {
  enum {
    REACH = 5
  };
  double power = 0;
  for (int v = 0; v <= REACH; v++)
    for (int u = v ? -REACH : 1; u <= REACH; u++) {
      double real = 0, imaginary = 0;
      for (int i = 0; i < TX_SCREEN_AREA; i++) {
        int turns = u * (i % TX_SCREEN_SIDE) + v * (i / TX_SCREEN_SIDE);
        real += ranks[i] < dots ? cos(2 * G_PI * turns / TX_SCREEN_SIDE) : 0;
        imaginary += ranks[i] < dots ? sin(2 * G_PI * turns / TX_SCREEN_SIDE) : 0;
      }
      power += real * real + imaginary * imaginary;
    }
  return power / (2 * REACH * (REACH + 1)) / (dots * (1 - (double)dots / TX_SCREEN_AREA));
}

static void test_matrix(void) {
  const uint16_t *ranks = tx_blue_noise_ranks();
  bool seen[TX_SCREEN_AREA] = {0};
  for (int i = 0; i < TX_SCREEN_AREA; i++) {
    g_assert_true(ranks[i] < TX_SCREEN_AREA && !seen[ranks[i]]);
    seen[ranks[i]] = true;
  }
  for (int dots = 256; dots < TX_SCREEN_AREA; dots += 512)
    g_assert_cmpfloat(low_power(ranks, dots), <, 0.1);
}

/* Each way has kernels of its own, and rows on 16 bytes take the wider ones. */
static void test_routes(void) {
  static const struct {
    TxDitherSettings settings;
    size_t pitch;
    const char *cpu, *cuda;
  } cases[] = {
      {{TX_DITHER_BLUE_NOISE, 1, 2.2}, 128, "threshold", "tx_dither_threshold_16"},
      {{TX_DITHER_BAYER, 2, 1}, 128, "product", "tx_dither_product_16"},
      {{TX_DITHER_BAYER, 2, 2.2}, 132, "table", "tx_dither_table_4"},
      {{TX_DITHER_FLOYD_STEINBERG, 1, 1}, 128, "sixteenths", "tx_dither_sixteenths"},
      {{TX_DITHER_ATKINSON, 4, 2.2}, 128, "eighths", "tx_dither_eighths"},
  };
  TxDevice *cpu = tx_device_new_cpu();
  g_autoptr(TxDitherer) ditherer = tx_ditherer_new(cpu);
  tx_device_unref(cpu);
  TxFrameInfo info = tx_test_frame_info("GRAY8", 100, 100);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    TxPlane planes[TX_MAX_PLANES] = {{.pitch = cases[i].pitch}};
    TxDitherJob job;
    tx_dither_prepare(&job, &info, planes, planes);
    g_assert_true(tx_ditherer_begin(ditherer, NULL, &cases[i].settings, &job, NULL));
    g_assert_true(tx_ditherer_end(ditherer, NULL, NULL));
    tx_test_assert_route(&tx_dither_kernel, &job, cases[i].cpu, cases[i].cuda);
  }
}

static void add(const char *name, TxBackendTest test, TxDitherMethod method) {
  g_autofree char *path = g_strdup_printf("/dither/%s/%s", name, method_names[method]);
  tx_test_add_backends(path, test, GINT_TO_POINTER(method));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (TxDitherMethod method = 0; method <= TX_DITHER_ATKINSON; method++) {
    add("random", test_random, method);
    if (method != TX_DITHER_BAYER)
      add("large", test_large, method);
    if (method != TX_DITHER_ATKINSON) /* which loses a quarter of each error */
      add("tone", test_tone, method);
  }
  g_test_add_func("/dither/matrix", test_matrix);
  g_test_add_func("/dither/routes", test_routes);
  return g_test_run();
}
