/* Runs the recipes of docs/bits.md in a shell, in a folder of inputs, and checks what they write.
 */
#include <math.h>
#include <string.h>

#include <glib/gstdio.h>

#include "tests/support/gst/elements.h"
#include "tests/support/reference/bits.h"

typedef struct Kitchen {
  char *folder;
} Kitchen;

static void run_script(const Kitchen *kitchen, const char *script) {
  const char *argv[] = {"bash", "-euo", "pipefail", "-c", script, NULL};
  g_autoptr(GError) error = NULL;
  int status;
  g_spawn_sync(kitchen->folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
               &status, &error);
  g_assert_no_error(error);
  if (status != 0)
    g_error("this failed:\n%s", script);
}

/* The first shell block under a heading. */
static void run_recipe(const Kitchen *kitchen, const char *heading) {
  g_autofree char *page = NULL;
  g_assert_true(g_file_get_contents(g_test_get_filename(G_TEST_DIST, "docs", "bits.md", NULL),
                                    &page, NULL, NULL));
  const char *section = strstr(page, heading);
  g_assert_nonnull(section);
  g_auto(GStrv) pieces = g_strsplit(section, "```", 3);
  g_assert_cmpuint(g_strv_length(pieces), ==, 3);
  g_assert_true(g_str_has_prefix(pieces[1], "sh\n"));
  run_script(kitchen, pieces[1] + strlen("sh\n"));
}

static void *read_file(const Kitchen *kitchen, const char *name, size_t *size) {
  g_autofree char *path = g_build_filename(kitchen->folder, name, NULL);
  char *data;
  g_assert_true(g_file_get_contents(path, &data, size, NULL));
  return data;
}

static void write_file(const Kitchen *kitchen, const char *name, const void *data, size_t size) {
  g_autofree char *path = g_build_filename(kitchen->folder, name, NULL);
  g_assert_true(g_file_set_contents(path, data, size, NULL));
}

static void assert_file(const Kitchen *kitchen, const char *name, const void *expected,
                        size_t expected_size) {
  size_t size;
  g_autofree void *data = read_file(kitchen, name, &size);
  g_assert_cmpmem(data, size, expected, expected_size);
}

/* Saves gray noise in squares of `grain` pixels as a PNG, and returns one pixel of each square. */
static uint8_t *write_png(const Kitchen *kitchen, const char *name, int width, int height,
                          int grain) {
  uint8_t *squares = g_malloc(width * height);
  g_autofree uint8_t *pixels = g_malloc(width * height * grain * grain);
  for (int i = 0; i < width * height; i++)
    squares[i] = g_test_rand_int();
  for (int y = 0; y < height * grain; y++)
    for (int x = 0; x < width * grain; x++)
      pixels[y * width * grain + x] = squares[y / grain * width + x / grain];
  write_file(kitchen, "gray", pixels, width * height * grain * grain);
  g_autofree char *script =
      g_strdup_printf("gst-launch-1.0 -q filesrc location=gray ! rawvideoparse format=gray8 "
                      "width=%d height=%d ! pngenc ! filesink location=%s",
                      width * grain, height * grain, name);
  run_script(kitchen, script);
  return squares;
}

static void assert_png(const Kitchen *kitchen, const char *name, const void *pixels, size_t size) {
  g_autofree char *script = g_strdup_printf(
      "gst-launch-1.0 -q filesrc location=%s ! pngdec ! filesink location=gray", name);
  run_script(kitchen, script);
  assert_file(kitchen, "gray", pixels, size);
}

/* Plays the printer: reads the commands, and compares each dot. */
static void test_escpos(Kitchen *kitchen, const void *unused) {
  const size_t width = 384, height = 100, n_bands = 5;
  if (!tx_test_needs_elements("pngenc pngdec rawvideoparse"))
    return;
  g_autofree uint8_t *logo = write_png(kitchen, "logo.png", width, height, 2);
  run_recipe(kitchen, "### An image as 24-dot");

  size_t size;
  g_autofree uint8_t *receipt = read_file(kitchen, "receipt.bin", &size);
  const uint8_t start[] = {0x1b, '@', 0x1b, '3', 24}, image[] = {0x1b, '*', 33, 384 % 256, 1};
  size_t band_size = sizeof image + 3 * width + 1;
  g_assert_cmpuint(size, ==, sizeof start + n_bands * band_size);
  g_assert_cmpmem(receipt, sizeof start, start, sizeof start);
  for (size_t y = 0; y < 24 * n_bands; y++) {
    const uint8_t *band = receipt + sizeof start + y / 24 * band_size;
    g_assert_cmpmem(band, sizeof image, image, sizeof image);
    g_assert_cmpint(band[band_size - 1], ==, '\n');
    for (size_t x = 0; x < width; x++) {
      bool inked = band[sizeof image + 3 * x + y % 24 / 8] & 0x80 >> y % 8;
      g_assert_cmpint(inked, ==, y < height && logo[y * width + x] < 128);
    }
  }
}

static void test_stride(Kitchen *kitchen, const void *unused) {
  if (!tx_test_needs_elements("pngenc pngdec rawvideoparse"))
    return;
  g_autofree uint8_t *pattern = write_png(kitchen, "pattern.png", 1920, 1080, 1);
  run_recipe(kitchen, "### Bit planes with");

  TxBitsFormat format = {{TX_BITS_PLANES, TX_BITS_MSB_FIRST, -1, .stride = 256, .plane_mask = 0xff},
                         1,
                         {{1920, 1080, 1}}};
  TxPlane frame[TX_MAX_PLANES];
  tx_reference_tight_frame(&format, pattern, frame);
  g_autoptr(GBytes) planes = tx_reference_rotate(&format, frame);
  assert_file(kitchen, "planes.bin", g_bytes_get_data(planes, NULL), 8 * 1080 * 256);
  assert_png(kitchen, "restored.png", pattern, 1920 * 1080);
}

static void test_single_plane(Kitchen *kitchen, const void *unused) {
  if (!tx_test_needs_elements("pngenc pngdec rawvideoparse"))
    return;
  g_autofree uint8_t *pixels = write_png(kitchen, "logo.png", 100, 30, 1);
  run_recipe(kitchen, "### Viewing a single");
  for (int i = 0; i < 100 * 30; i++)
    pixels[i] = pixels[i] & 0x10 ? 255 : 0;
  assert_png(kitchen, "bit4.png", pixels, 100 * 30);
}

/* A smooth scene of up to `peak` codes, at 4 electrons a code, with shot and read noise. */
static void write_sensor_frames(const Kitchen *kitchen, double peak) {
  const int width = 1280, height = 720, n_pixels = 2 * width * height;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree uint16_t *pixels = g_new(uint16_t, n_pixels);
  for (int i = 0; i < n_pixels; i++) {
    int x = i % width, y = i / width;
    double light = peak * (0.5 + 0.5 * sin(x / 170.0) * cos(y / 110.0));
    double gauss =
        sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
    pixels[i] = GUINT16_TO_LE(lround(64 + light + gauss * sqrt(light / 4 + 1)));
  }
  write_file(kitchen, "sensor.raw", pixels, n_pixels * sizeof *pixels);
}

/* How many times smaller a compressor makes a file. */
static double ratio(const Kitchen *kitchen, const char *compressor, const char *name) {
  g_autofree char *script = g_strdup_printf("%s -c %s > compressed", compressor, name);
  run_script(kitchen, script);
  size_t before, after;
  g_free(read_file(kitchen, name, &before));
  g_free(read_file(kitchen, "compressed", &after));
  g_test_message("%s on %s: %.2f", compressor, name, (double)before / after);
  return (double)before / after;
}

static void test_compression(Kitchen *kitchen, const void *unused) {
  g_autofree char *zstd = g_find_program_in_path("zstd"), *lz4 = g_find_program_in_path("lz4");
  if (!zstd || !lz4) {
    g_test_skip("zstd or lz4 is not installed");
    return;
  }
  if (!tx_test_needs_elements("rawvideoparse"))
    return;
  for (int peak = 200; peak <= 3600; peak += 3400) {
    write_sensor_frames(kitchen, peak);
    run_recipe(kitchen, "### Compressing 12-bit");
    run_script(kitchen, "cmp sensor.raw restored.raw; lz4 -dc sensor.lz4 | cmp sensor.shuffled; "
                        "rm sensor.zst sensor.lz4");
    g_assert_cmpfloat(ratio(kitchen, "zstd", "sensor.shuffled"), >,
                      ratio(kitchen, "zstd", "sensor.raw"));
    g_assert_cmpfloat(ratio(kitchen, "lz4", "sensor.shuffled"), >,
                      ratio(kitchen, "lz4", "sensor.raw"));
  }

  run_script(kitchen, "gst-launch-1.0 -q videotestsrc pattern=spokes num-buffers=1 "
                      "! video/x-raw,format=GRAY8,width=1280,height=720 ! tee name=both "
                      "! queue ! filesink location=graphic.raw both. ! queue "
                      "! texelbitrotate layout=shuffle ! filesink location=graphic.shuffled");
  g_assert_cmpfloat(ratio(kitchen, "zstd", "graphic.shuffled"), <,
                    ratio(kitchen, "zstd", "graphic.raw"));
  g_assert_cmpfloat(ratio(kitchen, "lz4", "graphic.shuffled"), <,
                    ratio(kitchen, "lz4", "graphic.raw"));
}

static void set_up(Kitchen *kitchen, const void *unused) {
  kitchen->folder = g_dir_make_tmp("texel-recipe-XXXXXX", NULL);
  g_assert_nonnull(kitchen->folder);
}

static void tear_down(Kitchen *kitchen, const void *unused) {
  run_script(kitchen, "rm -f ./*");
  g_assert_cmpint(g_rmdir(kitchen->folder), ==, 0);
  g_free(kitchen->folder);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  g_test_add("/recipes/escpos", Kitchen, NULL, set_up, test_escpos, tear_down);
  g_test_add("/recipes/stride", Kitchen, NULL, set_up, test_stride, tear_down);
  g_test_add("/recipes/single-plane", Kitchen, NULL, set_up, test_single_plane, tear_down);
  g_test_add("/recipes/compression", Kitchen, NULL, set_up, test_compression, tear_down);
  return tx_test_run_elements();
}
