#include <string.h>

#include "kernels/bits/bits.h"
#include "tests/support/chance.h"
#include "tests/support/guarded-plane.h"
#include "tests/support/reference/bits.h"
#include "tests/support/reference/bitshuffle.h"

#define SWATH(length) .layout = TX_BITS_SWATH, .head_length = (length)
#define PLANES(mask) .layout = TX_BITS_PLANES, .plane_mask = (mask)
#define SHUFFLE(size) .layout = TX_BITS_SHUFFLE, .block_size = (size)
/* A frame and its packed bytes, all noise at first. */
typedef struct Buffers {
  const TxBackend *backend;
  TxBitsFormat format;
  TxGuardedPlane *planes[TX_MAX_PLANES], *packed;
  TxPlane host[TX_MAX_PLANES], device[TX_MAX_PLANES];
  int n_threads;
} Buffers;

static Buffers new_buffers(const TxBackend *backend, GRand *random, const TxBitsFormat *format) {
  g_autoptr(GError) error = NULL;
  tx_bits_format_check(format, &error);
  g_assert_no_error(error);

  static const size_t alignments[] = {1, 4, 8, 128, 128};
  size_t alignment = ONE_OF(random, alignments);
  Buffers buffers = {backend, *format, .n_threads = g_rand_int_range(random, 0, 4)};
  for (int p = 0; p < format->n_planes; p++) {
    TxBitsShape shape = format->planes[p];
    TxPlaneShape guarded = {shape.width, shape.height, shape.width * shape.pixel_bytes,
                            .alignment = alignment};
    buffers.planes[p] = tx_guarded_plane_new(backend, random, guarded);
    buffers.host[p] = buffers.planes[p]->host;
    buffers.device[p] = buffers.planes[p]->device;
  }
  buffers.packed = tx_guarded_plane_new(
      backend, random, (TxPlaneShape){tx_bits_size(format), 1, .alignment = alignment});
  return buffers;
}

static void clear_buffers(Buffers *buffers) {
  for (int p = 0; p < buffers->format.n_planes; p++)
    tx_guarded_plane_free(buffers->planes[p]);
  tx_guarded_plane_free(buffers->packed);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffers, clear_buffers)

static void run(const Buffers *frame, TxBitsDirection direction, TxGuardedPlane *packed) {
  TxBitsJob job;
  tx_bits_prepare(&job, &frame->format, direction, frame->device, packed->device.data);
  tx_test_launch(frame->backend, &tx_bits_kernel, &job, frame->n_threads);
  for (int p = 0; p < frame->format.n_planes; p++)
    tx_guarded_plane_fetch(frame->planes[p]);
  tx_guarded_plane_fetch(packed);
}

static void assert_packed(const Buffers *buffers, const void *expected, size_t size) {
  g_assert_cmpuint(buffers->packed->row_bytes, ==, size);
  tx_test_assert_rows_equal(buffers->packed->host, (TxPlane){(uint8_t *)expected, .height = 1},
                            size);
}

static void assert_same_frames(const Buffers *actual, const Buffers *expected) {
  for (int p = 0; p < actual->format.n_planes; p++)
    tx_test_assert_rows_equal(actual->host[p], expected->host[p], actual->planes[p]->row_bytes);
}

static void check_format(const TxBackend *backend, GRand *random, const TxBitsFormat *format) {
  const TxBitsSettings *settings = &format->settings;
  g_test_message("%dx%d of %d bytes, %d planes: layout %d, order %d, threshold %d, length %d, "
                 "stride %d, block %d",
                 format->planes[0].width, format->planes[0].height, format->planes[0].pixel_bytes,
                 format->n_planes, settings->layout, settings->bit_order, settings->threshold,
                 settings->head_length, settings->stride, settings->block_size);
  g_auto(Buffers) first = new_buffers(backend, random, format);
  g_auto(Buffers) second = new_buffers(backend, random, format);

  g_autoptr(GBytes) expected = tx_reference_rotate(format, first.host);
  run(&first, TX_BITS_ROTATE, first.packed);
  assert_packed(&first, g_bytes_get_data(expected, NULL), g_bytes_get_size(expected));

  bool drops_planes = settings->layout == TX_BITS_PLANES && ~settings->plane_mask;
  if (settings->threshold == TX_BITS_NO_THRESHOLD && !drops_planes) {
    run(&second, TX_BITS_UNROTATE, first.packed);
    assert_same_frames(&second, &first);
  }

  /* Packed noise has padding bits set, which must not reach the frame. */
  tx_reference_unrotate(format, second.packed->host.data, first.host);
  run(&second, TX_BITS_UNROTATE, second.packed);
  assert_same_frames(&second, &first);
}

/* Small, round or nearly round: the edges of words, chunks and tiles. */
static int random_size(GRand *random, int most) {
  int size = g_rand_int_range(random, 1, (most >> g_rand_int_range(random, 0, 5)) + 2);
  if (g_rand_boolean(random))
    return size;
  int unit = 8 << g_rand_int_range(random, 0, 5);
  return MAX(size / unit * unit + g_rand_int_range(random, -2, 3) / 2, 1);
}

static TxBitsFormat random_format(GRand *random, TxBitsLayout layout, bool thresholded) {
  static const int lengths[] = {8, 16, 24, 32, 40, 48, 64, 96, 128, 200, 256, 264, 544, 1024};
  static const int pixel_sizes[] = {1, 1, 2, 2, 3, 4, 4, 5, 6, 7, 8};
  TxBitsFormat format = {
      .settings = {.layout = layout,
                   .bit_order = g_rand_int_range(random, 0, 2),
                   .threshold = thresholded ? g_rand_int_range(random, 0, 256) : -1,
                   .invert = g_rand_boolean(random),
                   .head_length = ONE_OF(random, lengths),
                   .plane_mask = TX_BITS_ALL_PLANES,
                   .block_size = g_rand_boolean(random) ? 0 : 8 * random_size(random, 600)},
      .n_planes = thresholded || g_rand_boolean(random) ? 1 : g_rand_int_range(random, 2, 5),
  };
  if (g_rand_boolean(random))
    format.settings.plane_mask =
        ((uint64_t)g_rand_int(random) << 32 | g_rand_int(random)) | 1 << g_rand_int(random) % 8;

  int widest = 0;
  for (int p = 0; p < format.n_planes; p++) {
    int width = random_size(random, layout == TX_BITS_SWATH && !thresholded ? 600 : 5000);
    int pixel_bytes = thresholded ? 1 : ONE_OF(random, pixel_sizes);
    int height = random_size(random, MIN(150000 / (width * pixel_bytes), 1200));
    format.planes[p] = (TxBitsShape){width, height, pixel_bytes};
    widest = MAX(widest, width);
  }
  if (g_rand_boolean(random))
    format.settings.stride = (widest + 7) / 8 + random_size(random, 300) - 1;
  return format;
}

typedef struct Family {
  const char *path;
  TxBitsLayout layout;
  bool thresholded;
} Family;

static void test_random(const TxBackend *backend, const void *data) {
  const Family *family = data;
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (int i = 0; i < (g_test_thorough() ? 2000 : 80); i++) {
    TxBitsFormat format = random_format(random, family->layout, family->thresholded);
    check_format(backend, random, &format);
  }
}

/* The longest sides, settings far beyond the frame, and frames that take several CPU tasks. */
static void test_extremes(const TxBackend *backend, const void *data) {
  static const TxBitsFormat formats[] = {
      {{SWATH(8), .threshold = -1}, 1, {{TX_MAX_SIDE, 2, 4}}},
      {{SWATH(32768), .threshold = -1}, 1, {{1, TX_MAX_SIDE, 1}}},
      {{SWATH(1 << 20), .threshold = -1}, 1, {{1, 1, 1}}},
      {{SWATH(24), .threshold = 0}, 1, {{TX_MAX_SIDE, 25, 1}}},
      {{SWATH(8), .threshold = 255, .invert = true}, 1, {{999, 3, 1}}},
      {{SWATH(128), .threshold = -1}, 2, {{1024, 576, 1}, {512, 288, 2}}},
      {{PLANES(TX_BITS_ALL_PLANES), .threshold = -1}, 1, {{TX_MAX_SIDE, 3, 8}}},
      {{PLANES(TX_BITS_ALL_PLANES), .threshold = -1}, 1, {{1, TX_MAX_SIDE, 1}}},
      {{PLANES(0x0100), .threshold = -1, .stride = 100000}, 2, {{9, 4, 1}, {5, 2, 2}}},
      {{SHUFFLE(G_MAXINT / 8 * 8), .threshold = -1}, 1, {{333, 77, 3}}},
      {{SHUFFLE(8), .threshold = -1}, 1, {{1, TX_MAX_SIDE, 2}}},
      {{SHUFFLE(0), .threshold = -1}, 1, {{7, 1, 8}}},
      {{SHUFFLE(0), .threshold = -1}, 1, {{640, 360, 3}}},
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    check_format(backend, random, &formats[i]);
}

/* The swath layout as firmware states it, in little-endian words. */
static void test_words(const TxBackend *backend, const void *data) {
  enum {
    G = 5,
    L = 96,
    BANDS = 2
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  TxBitsFormat format = {{SWATH(L), .threshold = -1}, 1, {{G, BANDS * L, 4}}};
  g_auto(Buffers) buffers = new_buffers(backend, random, &format);
  uint32_t expected[BANDS * G * L] = {0};
  for (int y = 0; y < BANDS * L; y++) {
    int band = y / L, j = y % L / 32, k = y % 32;
    uint32_t row[G];
    memcpy(row, tx_plane_row(buffers.host[0], y), sizeof row);
    for (int g = 0; g < G; g++)
      for (int t = 0; t < 32; t++)
        expected[(band * G + g) * L + t * (L / 32) + j] |=
            GUINT32_TO_LE((GUINT32_FROM_LE(row[g]) >> t & 1) << k);
  }
  run(&buffers, TX_BITS_ROTATE, buffers.packed);
  assert_packed(&buffers, expected, sizeof expected);
}

static void test_bitshuffle(const TxBackend *backend, const void *data) {
  TxBitshuffleFunc bitshuffle = tx_bitshuffle_function("bshuf_bitshuffle");
  if (!bitshuffle) {
    g_test_skip("The bitshuffle library is not installed");
    return;
  }
  g_autoptr(GRand) random = g_rand_new_with_seed(g_test_rand_int());
  for (int i = 0; i < 8 * TX_BITS_MAX_PIXEL_BYTES * 2; i++) {
    /* An odd height, so that these widths leave every count of pixels over. */
    TxBitsShape shape = {200 + i % 8, 2 * g_rand_int_range(random, 0, 50) + 1, 1 + i / 16};
    int block_size = i & 8 ? 8 * random_size(random, 300) : 0;
    TxBitsFormat format = {{SHUFFLE(block_size), .threshold = -1}, 1, {shape}};
    g_auto(Buffers) buffers = new_buffers(backend, random, &format);

    size_t row_bytes = buffers.planes[0]->row_bytes, size = row_bytes * shape.height;
    g_autofree uint8_t *joined = g_malloc(size);
    g_autofree uint8_t *expected = g_malloc(size);
    for (int y = 0; y < shape.height; y++)
      memcpy(joined + y * row_bytes, tx_plane_row(buffers.host[0], y), row_bytes);
    g_assert_cmpint(
        bitshuffle(joined, expected, shape.width * shape.height, shape.pixel_bytes, block_size), ==,
        size);
    run(&buffers, TX_BITS_ROTATE, buffers.packed);
    assert_packed(&buffers, expected, size);
  }
}

static void test_refusals(void) {
  static const struct {
    TxBitsFormat format;
    const char *cause;
  } cases[] = {
      {{{SWATH(0), .threshold = -1}, 1, {{8, 8, 1}}}, "head-length is 0"},
      {{{SWATH(100), .threshold = -1}, 1, {{8, 8, 1}}}, "head-length is 100"},
      {{{SWATH(1 << 30), .threshold = -1}, 1, {{3, 8, 1}}}, "head-length the packed frame"},
      {{{SWATH(8), .threshold = 256}, 1, {{8, 8, 1}}}, "threshold is 256"},
      {{{SWATH(8), .threshold = 1}, 1, {{8, 8, 2}}}, "GRAY8"},
      {{{SWATH(8), .threshold = -1}, 1, {{8, TX_MAX_SIDE + 1, 1}}}, "32767"},
      {{{SWATH(8), .threshold = -1}, 1, {{TX_MAX_SIDE, TX_MAX_SIDE, 3}}}, "2 GiB"},
      {{{SWATH(8), .threshold = -1}, 1, {{8, 8, 12}}}, "12 bytes"},
      {{{PLANES(1), .threshold = -1, .stride = 2}, 1, {{17, 8, 1}}}, "needs 3 bytes"},
      {{{PLANES(1), .threshold = -1, .stride = -1}, 1, {{17, 8, 1}}}, "stride is -1"},
      {{{PLANES(1), .threshold = -1, .stride = G_MAXINT}, 1, {{8, 2, 1}}}, "stride the packed"},
      {{{PLANES(0x100), .threshold = -1}, 1, {{8, 8, 1}}}, "plane-mask is 0x100"},
      {{{SHUFFLE(12), .threshold = -1}, 1, {{8, 8, 1}}}, "block-size is 12"},
      {{{SHUFFLE(0), .threshold = 1}, 1, {{8, 8, 1}}}, "layout=shuffle"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_false(tx_bits_format_check(&cases[i].format, &error));
    if (!strstr(error->message, cases[i].cause))
      g_error("\"%s\" does not say \"%s\"", error->message, cases[i].cause);
  }
}

int main(int argc, char **argv) {
  static const Family families[] = {
      {"/bits/swath", TX_BITS_SWATH, false},     {"/bits/swath-threshold", TX_BITS_SWATH, true},
      {"/bits/planes", TX_BITS_PLANES, false},   {"/bits/planes-threshold", TX_BITS_PLANES, true},
      {"/bits/shuffle", TX_BITS_SHUFFLE, false},
  };
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
    tx_test_add_backends(families[i].path, test_random, &families[i]);
  tx_test_add_backends("/bits/extremes", test_extremes, NULL);
  tx_test_add_backends("/bits/words", test_words, NULL);
  tx_test_add_backends("/bits/bitshuffle", test_bitshuffle, NULL);
  g_test_add_func("/bits/refusals", test_refusals);
  return g_test_run();
}
