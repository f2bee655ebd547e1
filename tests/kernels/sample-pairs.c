/* Conversions that have kernels of their own: every pair of formats at the same size, and the
 * common ones also flipped, halved and turned. */
#include <string.h>

#include "kernels/geometry/geometry.h"
#include "kernels/sample/plan/field.h"
#include "tests/support/chance.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/reference/sample.h"

static const char *const common_formats[] = {"NV12", "I420", "P010_10LE", "I420_10LE",
                                             "YUY2", "UYVY", "RGBA",      "BGRx",
                                             "RGB",  "RGBP", "GRAY8"};

typedef struct Suite {
  const char *name;
  int rounds; /* over the common pairs; 0: once over all pairs */
  int reduction;
  bool flips, turns, by_field, stores_by_definition;
} Suite;

static TxFrameInfo choose_frame(GRand *random, const char *format, int width, int height) {
  TxFrameInfo frame = tx_test_frame_info(format, width, height);
  frame.color.cosited_x = g_rand_boolean(random);
  frame.color.cosited_y = one_in(random, 4);
  frame.color.full_range ^= one_in(random, 6);
  if (one_in(random, 6))
    frame.color = (TxColorimetry){.kr = 0.299, .kb = 0.114, .full_range = frame.color.full_range};
  return frame;
}

static TxSampleParams choose_params(GRand *random, const Suite *suite, const char *in,
                                    const char *out) {
  int width = 4 * g_rand_int_range(random, 1, suite->rounds ? 75 : 40) -
              (one_in(random, 8) ? g_rand_int_range(random, 1, 4) : 0);
  int height = g_rand_int_range(random, 1, suite->turns ? 100 : suite->rounds ? 40 : 8);
  TxRect crop = {0, 0, width * suite->reduction, height * suite->reduction};
  if (one_in(random, 5)) {
    crop.x = one_in(random, 3) ? g_rand_int_range(random, 0, 9) : 16;
    crop.y = g_rand_int_range(random, 0, 5);
  }
  TxSampleParams params = {
      .in = choose_frame(random, in, crop.width + 2 * crop.x, crop.height + 2 * crop.y),
      .out = choose_frame(random, out, width, height),
      .crop = crop,
      .filter = one_in(random, 6) ? TX_FILTER_NEAREST : TX_FILTER_LINEAR,
      .address_x = one_in(random, 3) ? g_rand_int_range(random, 0, 6) : TX_ADDRESS_CLIP,
      .address_y = one_in(random, 3) ? g_rand_int_range(random, 0, 6) : TX_ADDRESS_CLIP,
      .border_argb = g_rand_int(random),
  };
  params.antialias = suite->reduction > 1 && g_rand_boolean(random);
  static const TxDirection flips[] = {TX_DIRECTION_HALF_TURN, TX_DIRECTION_FLIP_X,
                                      TX_DIRECTION_FLIP_Y};
  TxGeometry geometry = {.zoom = suite->turns ? g_rand_double_range(random, 0.7, 2) : 1,
                         .angle = suite->turns ? g_rand_double_range(random, -180, 180) : 0,
                         .direction = suite->flips ? flips[g_rand_int_range(random, 0, 3)] : 0};
  TxMatrix f = tx_geometry_matrix(&geometry, (TxShape){crop.width, crop.height, 1, 1},
                                  (TxShape){width, height, 1, 1});
  if (suite->turns && g_rand_boolean(random))
    f = tx_matrix_compose(
        f, (TxMatrix){{1, 0, 0, 0, 1, 0, g_rand_double_range(random, -6e-4, 6e-4), 4e-4, 1}});
  memcpy(params.matrix, f.m, sizeof f.m);
  if (suite->by_field && tx_keeps_fields(&params) && tx_samples_by_field(&params))
    params.field = one_in(random, 3) ? TX_TOP_FIELD : TX_BOTTOM_FIELD;
  return params;
}

static void check_params(const TxBackend *backend, GRand *random, TxSampleParams params) {
  g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &params.in);
  g_autoptr(TxGuardedFrame) out = tx_test_sample(backend, random, &params, in);
  g_autoptr(GError) error = NULL;
  tx_check_sample(
      &(TxSampleCheck){.params = &params, .in = in->host, .out = out->host, .max_samples = 50},
      &error);
  g_assert_no_error(error);
}

static void test_pairs(const TxBackend *backend, const void *data) {
  const Suite *suite = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(suite->name));
  tx_test_store_by_definition(suite->stores_by_definition);
  int n = suite->rounds ? (int)G_N_ELEMENTS(common_formats) : tx_test_n_formats;
  for (int i = 0; i < n * n * MAX(suite->rounds, 1); i++) {
    int in = i / n % n, out = i % n;
    check_params(backend, random,
                 choose_params(random, suite,
                               suite->rounds ? common_formats[in] : tx_test_formats[in].name,
                               suite->rounds ? common_formats[out] : tx_test_formats[out].name));
  }
}

/* A CPU takes several rows as one where bytes only move and no padding lies between. Each plane has
 * padding half of the time, so luma and chroma often differ in that. */
static void test_joined_rows(const TxBackend *backend, const void *data) {
  static const char *const formats[] = {"NV12", "NV21", "I420", "Y42B"};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < 192; i++) {
    int width = 256 * g_rand_int_range(random, 1, 3); /* which no alignment pads */
    int height = 2 * g_rand_int_range(random, 1, 9);
    check_params(backend, random,
                 (TxSampleParams){.in = tx_test_frame_info(formats[i % 4], width, height),
                                  .out = tx_test_frame_info(formats[i / 4 % 3], width, height),
                                  .matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                                  .filter = TX_FILTER_LINEAR,
                                  .address_x = TX_ADDRESS_CLIP,
                                  .address_y = TX_ADDRESS_CLIP});
  }
}

/* Frames of more tiles than a GPU runs at once, so that a block takes several. The perspective
 * goes from enlarging to reducing past any window, and shows the border. */
static void test_large(const TxBackend *backend, const void *data) {
  static const char *const outputs[] = {"NV12", "RGBA"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
    check_params(backend, random,
                 (TxSampleParams){.in = tx_test_frame_info("NV12", 3000, 1500),
                                  .out = tx_test_frame_info(outputs[i], 3000, 1500),
                                  .matrix = {0.4, -0.6, 850, 0.02, 0.4, -40, 0, -4.4e-4, 1},
                                  .filter = TX_FILTER_LINEAR,
                                  .address_x = TX_ADDRESS_CLIP,
                                  .address_y = TX_ADDRESS_CLIP});
}

/* Only so large a frame gets the tallest tiles. The steeper angle needs shorter ones, and the
 * border shows. */
static void test_large_packed(const TxBackend *backend, const void *data) {
  static const double angles[] = {3.5, -35};
  const TxFrameInfo frame = tx_test_frame_info("YUY2", 1920, 1084);
  const TxShape shape = {frame.width, frame.height, 1, 1};
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(angles); i++) {
    TxSampleParams params = {.in = frame,
                             .out = frame,
                             .filter = TX_FILTER_LINEAR,
                             .address_x = i % 2 ? TX_ADDRESS_MIRROR : TX_ADDRESS_CLIP,
                             .address_y = TX_ADDRESS_CLIP};
    TxMatrix f = tx_geometry_matrix(&(TxGeometry){.zoom = 1, .angle = angles[i / 2]}, shape, shape);
    memcpy(params.matrix, f.m, sizeof f.m);
    check_params(backend, random, params);
  }
}

int main(int argc, char **argv) {
  static const Suite suites[] = {
      {"all", .reduction = 1},
      {"common", .rounds = 6, .reduction = 1},
      {"flipped", .rounds = 6, .reduction = 1, .flips = true},
      {"fields/plain", .rounds = 6, .reduction = 1, .by_field = true},
      {"fields/halved", .rounds = 2, .reduction = 2, .by_field = true},
      {"halved", .rounds = 2, .reduction = 2},
      {"turned", .rounds = 4, .reduction = 1, .turns = true},
      {"by-definition/plain", .rounds = 1, .reduction = 1, .stores_by_definition = true},
      {"by-definition/halved", .rounds = 1, .reduction = 2, .stores_by_definition = true},
      {"by-definition/turned", .rounds = 1, .reduction = 1, .turns = true,
       .stores_by_definition = true},
  };
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
    g_autofree char *path = g_strconcat("/sample-pairs/", suites[i].name, NULL);
    tx_test_add_sampling_backends(path, test_pairs, &suites[i]);
  }
  tx_test_add_sampling_backends("/sample-pairs/joined-rows", test_joined_rows, NULL);
  tx_test_add_sampling_backends("/sample-pairs/large", test_large, NULL);
  tx_test_add_sampling_backends("/sample-pairs/large-packed", test_large_packed, NULL);
  return g_test_run();
}
