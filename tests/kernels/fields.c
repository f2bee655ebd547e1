/* The deinterlacing kernels against the reference, and against plain C's bytes. */
#include "kernels/fields/fields.h"
#include "tests/support/chance.h"
#include "tests/support/guarded-plane.h"
#include "tests/support/reference/fields.h"

typedef enum Scene {
  STILL,
  TREMBLING,
  NOISE,
  BLACK_AND_WHITE, /* which gives the greatest sums */
  N_SCENES,
} Scene;

static const TxWords kinds[] = {
    {TX_WORDS_8, 0, 8},           {TX_WORDS_16_LE, 0, 10}, {TX_WORDS_8, 0, 8},
    {TX_WORDS_16_LE, 6, 10},      {TX_WORDS_16_LE, 0, 16}, {TX_WORDS_16_BE, 0, 12},
    {TX_WORDS_16_BE, 4, 12},      {TX_WORDS_16_LE, 0, 12}, {TX_WORDS_16_LE, 4, 12},
    {TX_WORDS_10_10_10_2, 0, 10},
};

/* Sample `part` of word `x`, for each row. */
static double *read_column(TxPlane plane, TxWords words, int x, int part, int depth) {
  int bytes = tx_word_bytes(words.kind);
  double *column = g_new(double, plane.height);
  for (int y = 0; y < plane.height; y++) {
    const uint8_t *at = tx_plane_pixel(plane, x, y, bytes);
    uint32_t word = 0;
    for (int i = 0; i < bytes; i++)
      word |= (uint32_t)at[words.kind == TX_WORDS_16_BE ? bytes - 1 - i : i] << 8 * i;
    column[y] = word >> (words.shift + 10 * part) & ((1u << depth) - 1);
  }
  return column;
}

static void assert_near_reference(const TxFieldsRequest *request, int p, Scene scene) {
  TxWords words = request->words;
  TxPlane out = request->out[p];
  int n_parts = words.kind == TX_WORDS_10_10_10_2 ? 4 : 1;
  for (int i = 0; i < n_parts * out.width / tx_word_bytes(words.kind); i++) {
    int x = i / n_parts, part = i % n_parts, depth = part == 3 ? 2 : words.depth;
    double *columns[TX_N_FIELDS] = {0};
    for (int f = 0; f < TX_N_FIELDS; f++)
      if (request->fields[f])
        columns[f] = read_column(request->fields[f][p], words, x, part, depth);
    g_autofree double *made = read_column(out, words, x, part, depth);
    for (int y = 0; y < out.height; y++) {
      double exact = tx_reference_deinterlace((const double *const *)columns, out.height,
                                              request->parity, depth, y);
      g_assert_cmpfloat_with_epsilon(made[y], exact, TX_DEINTERLACE_TOLERANCE);
      if (scene == STILL && columns[TX_BEFORE] && columns[TX_SECOND_BEFORE])
        g_assert_cmpfloat(made[y], ==, columns[TX_PRESENT][y]);
    }
    for (int f = 0; f < TX_N_FIELDS; f++)
      g_free(columns[f]);
  }
}

static void paint(TxGuardedPlane *plane, TxPlane first, Scene scene, GRand *random) {
  for (int y = 0; scene != NOISE && y < first.height; y++)
    for (int x = 0; x < first.width; x++) {
      uint8_t *byte = &tx_plane_row(plane->host, y)[x];
      int still = tx_plane_row(first, y)[x];
      *byte = scene == BLACK_AND_WHITE ? (tx_plane_row(plane->host, y)[x & ~3] & 1) * 255
              : scene == STILL         ? still
                                       : still ^ g_rand_int_range(random, 0, 1 << x % 6);
    }
  tx_guarded_plane_put(plane);
}

static void check(const TxBackend *backend, GRand *random, TxWords words,
                  const TxFrameLayout *layout) {
  g_autoptr(GPtrArray) planes =
      g_ptr_array_new_with_free_func((GDestroyNotify)tx_guarded_plane_free);
  g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
  TxPlane host[TX_N_FIELDS + 1][TX_MAX_PLANES], device[TX_N_FIELDS + 1][TX_MAX_PLANES];
  TxPlane by_c[TX_MAX_PLANES];
  Scene scene = g_rand_int_range(random, 0, N_SCENES);
  size_t alignment = !one_in(random, 4) ? 16 : tx_device_is_cpu(backend->device) ? 1 : 4;
  for (int p = 0; p < layout->n_planes; p++) {
    int width = (int)layout->planes[p].row_bytes, height = layout->planes[p].height;
    for (int f = 0; f <= TX_N_FIELDS; f++) {
      TxGuardedPlane *plane = tx_guarded_plane_new(
          backend, random, (TxPlaneShape){width, height, .alignment = alignment});
      g_ptr_array_add(planes, plane);
      host[f][p] = plane->host;
      device[f][p] = plane->device;
      if (f < TX_N_FIELDS)
        paint(plane, host[0][p], scene, random);
      tx_guarded_plane_fence(plane, TRUE);
    }
    by_c[p] = (TxPlane){g_malloc((size_t)width * height), width, width, height};
    g_ptr_array_add(blocks, by_c[p].data);
  }

  TxFieldsRequest on_device = {words, layout, one_in(random, 2), true, .out = device[TX_N_FIELDS]};
  TxFieldsRequest on_host = {words, layout, on_device.parity, true, .out = by_c};
  int before = tx_min(g_rand_int_range(random, 0, 5), 2),
      after = tx_min(g_rand_int_range(random, 0, 5), 2);
  for (int f = TX_PRESENT - before; f <= TX_PRESENT + after; f++) {
    on_device.fields[f] = device[f];
    on_host.fields[f] = host[f];
  }
  TxFieldsJob job;
  tx_fields_prepare(&job, &on_device);
  tx_test_launch(backend, &tx_fields_kernel, &job, g_rand_int_range(random, 0, 4));
  for (guint i = 0; i < planes->len; i++) {
    tx_guarded_plane_fence(planes->pdata[i], FALSE);
    tx_guarded_plane_fetch(planes->pdata[i]);
  }
  tx_fields_prepare(&job, &on_host);
  tx_test_run_in_plain_c(&tx_fields_kernel, &job);
  for (int p = 0; p < layout->n_planes; p++) {
    tx_test_assert_rows_equal(host[TX_N_FIELDS][p], by_c[p], by_c[p].width);
    assert_near_reference(&on_host, p, scene);
  }
}

static void test_random(const TxBackend *backend, const void *unused) {
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (int i = 0; i < 200; i++) {
    TxWords words = kinds[i % G_N_ELEMENTS(kinds)];
    TxFrameLayout layout = {.n_planes = g_rand_int_range(random, 1, TX_MAX_PLANES + 1)};
    for (int p = 0; p < layout.n_planes; p++)
      layout.planes[p] =
          (TxPlaneLayout){.row_bytes = g_rand_int_range(random, 1, 70) * tx_word_bytes(words.kind),
                          .height = g_rand_int_range(random, 1, one_in(random, 2) ? 7 : 40)};
    check(backend, random, words, &layout);
  }
}

/* Several bands, and the longest sides. */
static void test_large(const TxBackend *backend, const void *unused) {
  static const TxFrameLayout layouts[] = {
      {2, {{.row_bytes = 9, .height = TX_MAX_SIDE}, {.row_bytes = 3, .height = 2}}, 0},
      {1, {{.row_bytes = 2 * TX_MAX_SIDE, .height = 5}}, 0},
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
    check(backend, random, kinds[i], &layouts[i]);
}

static void test_routes(void) {
  TxFrameLayout layout = {1, {{.row_bytes = 64, .height = 64}}, 0};
  TxPlane planes[TX_MAX_PLANES] = {{.pitch = 64}};
  TxFieldsRequest request = {kinds[0], &layout, .fields = {NULL, planes, planes}, .out = planes};
  TxFieldsJob job;
  tx_fields_prepare(&job, &request);
  tx_test_assert_route(&tx_fields_kernel, &job, "bob", "tx_bob_8");
  request.fields[TX_AFTER] = planes;
  tx_fields_prepare(&job, &request);
  tx_test_assert_route(&tx_fields_kernel, &job, "adaptive", "tx_adaptive_8");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  tx_test_add_backends("/fields/random", test_random, NULL);
  tx_test_add_backends("/fields/large", test_large, NULL);
  g_test_add_func("/fields/routes", test_routes);
  return g_test_run();
}
