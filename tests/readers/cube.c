/* .cube files. tests/launch/color-peers.py compares what they do with ffmpeg's lut3d. */
#include <string.h>
#include <unistd.h>

#include "gst/readers/cube.h"
#include "kernels/color/plan.h"
#include "kernels/sample/math/stages.h"
#include "tests/support/colors.h"
#include "tests/support/files.h"

/* It gives blue, red and green for red, green and blue. */
#define ROTATION "0 0 0\n0 1 0\n0 0 1\n0 1 1\n1 0 0\n1 1 0\n1 0 1\n1 1 1\n"
#define RAMP "0 0 0\n1 1 1\n"

static TxSlots look_up(const void *bytes, gssize size, TxSlots color) {
  g_autoptr(TxTempFile) path = tx_temp_file_new(bytes, size);
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) lut = tx_cube_load(path, &error);
  g_assert_no_error(error);
  g_autoptr(TxColorPlan) plan = tx_color_plan(&(TxColorRequest){.settings.lut = lut}, NULL);
  tx_pass_stages(&plan->stages, tx_own_segments(&plan->stages), &color, 1);
  return color;
}

static void assert_gives(const void *bytes, gssize size, double red, double green, double blue) {
  TxSlots result = look_up(bytes, size, (TxSlots){{0.2f, 0.4f, 0.8f}});
  g_assert_cmpfloat_with_epsilon(result.value[0], red, 1e-4);
  g_assert_cmpfloat_with_epsilon(result.value[1], green, 1e-4);
  g_assert_cmpfloat_with_epsilon(result.value[2], blue, 1e-4);
}

static void test_tables(void) {
  assert_gives("LUT_3D_SIZE 2\n" ROTATION, -1, 0.8, 0.2, 0.4);
  assert_gives("LUT_1D_SIZE 3\n0 0 0\n0.25 0.5 0.75\n1 1 1\n", -1, 0.1, 0.4, 0.9);
  assert_gives("LUT_3D_SIZE 2\nLUT_1D_SIZE 2\n1 0 0\n0 1 0.5\n" ROTATION, -1, 0.4, 0.8, 0.4);
  assert_gives("LUT_1D_SIZE 2\n-1 0 0\n1 1 2\n", -1, 0, 0.4, 1);
}

static void test_ranges(void) {
  assert_gives("DOMAIN_MIN 0 -1 0\nDOMAIN_MAX 2 1 0.5\nLUT_1D_SIZE 2\n" RAMP, -1, 0.1, 0.7, 1);
  assert_gives("LUT_3D_SIZE 2\nDOMAIN_MAX 2 4 1\n" ROTATION, -1, 0.8, 0.1, 0.1);
  assert_gives("LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\nDOMAIN_MAX 2 2 2\n" ROTATION, -1, 0.4, 0.1,
               0.2);
  assert_gives(
      "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE -1 1\n" RAMP
          ROTATION,
      -1, 0.7, 0.55, 0.6);
  assert_gives("LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nDOMAIN_MAX 2 2 2\n" RAMP ROTATION, -1, 0.4, 0.1, 0.2);
  assert_gives("LUT_1D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" RAMP, -1, 239.2 / 1023, 414.4 / 1023,
               764.8 / 1023);
  assert_gives("LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" ROTATION, -1, 0.8, 0.2,
               0.4);
}

static void test_spellings(void) {
  static const char *const texts[] = {
      "\xef\xbb\xbfTITLE \"Caf\xc3\xa9 #1\"\r\n\r\nLUT_1D_SIZE 2\r\n0 0 0\r\n1 1 1\r\n\x1a",
      "#\xa9 someone\rlut_1d_size\t2 # two\r 0.0\t+0 -0e0 \r# between\r1. 1E0 .1e1",
      "LUT_1D_SIZE\xc2\xa0"
      "2\n\xe2\x88\x92"
      "0 0 0\n1 1 1\n\n\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    assert_gives(texts[i], -1, 0.2, 0.4, 0.8);
  gsize size;
  g_autofree char *wide = g_convert(texts[0], -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
  assert_gives(wide, (gssize)size, 0.2, 0.4, 0.8);
}

static void test_large(void) {
  const TxTestColor color = {.lut = {TX_TEST_AXES(TX_MAX_SHAPER_SIZE), TX_TEST_AXES(35), 0.2}};
  g_autofree char *text = tx_test_lut_text(&color.lut);
  double rgb[3] = {0.2, 0.4, 0.8};
  tx_reference_stages(&color, rgb);
  assert_gives(text, -1, rgb[0], rgb[1], rgb[2]);
}

static void assert_path_refused(const char *path, const char *cause) {
  g_autoptr(GError) error = NULL;
  if (tx_cube_load(path, &error) || !strstr(error->message, cause))
    g_error("expected \"%s\", but got: %s", cause, error ? error->message : "no error");
  g_assert_true(g_str_has_prefix(error->message, path));
}

static void assert_refused(const char *text, const char *cause) {
  g_autoptr(TxTempFile) path = tx_temp_file_new(text, -1);
  assert_path_refused(path, cause);
}

static void test_refusals(void) {
  static const char *const cases[][2] = {
      {"", "line 1: expected LUT_1D_SIZE or LUT_3D_SIZE"},
      {"TITLE x\n" RAMP, "line 2: expected LUT_1D_SIZE"},
      {"\r\n\r\nLUT_3D_SIZE 257\r\n", "line 3: LUT_3D_SIZE must be a whole number from 2 to 256"},
      {"LUT_1D_SIZE 65537\n", "line 1: LUT_1D_SIZE must be a whole number from 2 to 65536"},
      {"LUT_1D_SIZE 1\n0 0 0\n", "line 1: LUT_1D_SIZE must"},
      {"LUT_3D_SIZE 2.5\n", "line 1: LUT_3D_SIZE must"},
      {"LUT_3D_SIZE\n", "line 1: expected 1 number"},
      {"#\nLUT_3D_SIZE 256\n" ROTATION, "line 2: the file is too short for the 16777216 entries"},
      {"LUT_1D_SIZE 3\n0 0 0\n0.5000 0.5000 0.5000", "line 3: the file ends after 2 of 3 entries"},
      {"LUT_1D_SIZE 2\n" RAMP "1 1 1\n", "line 4: more follows after all 2 entries"},
      {"LUT_1D_SIZE 2\n" RAMP "DOMAIN_MAX 2 2 2\n", "line 4: more follows"},
      {"LUT_1D_SIZE 2\n0 0\n1 1 1\n", "line 2: expected 3 numbers"},
      {"LUT_1D_SIZE 2\n0 0 0 0\n1 1 1\n", "line 2: expected 3 numbers"},
      {"LUT_1D_SIZE 2\n0 0 0\n1,0 1,0 1,0\n", "line 3: expected 3 numbers"},
      {"LUT_1D_SIZE 2\n0 0 0\n1 1.0.5\n", "line 3: expected 3 numbers"},
      {"LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "line 3: a number is not finite"},
      {"LUT_1D_SIZE 2\n0 0 0\n1 1e39 1\n", "line 3: a number is not finite"},
      {"LUT_1D_SIZE 2\nLUT_1D_SIZE 2\n", "line 2: LUT_1D_SIZE was given in line 1 already"},
      {"LUT_2D_SIZE 2\n", "line 1: LUT_2D_SIZE is no keyword"},
      {"LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n" RAMP, "line 2: the input's maximum must be above"},
      {"LUT_1D_SIZE 2\nDOMAIN_MAX 2 2 2\nLUT_1D_INPUT_RANGE 0 3\n" RAMP, "line 3: the domain and"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(cases[i][0], cases[i][1]);

  g_autofree char *digits = g_strnfill(1 << 21, '1');
  assert_refused(digits, "line 1: it is longer than 1024");
  *digits = '#';
  assert_refused(digits, "line 1: the file is far too long");
  g_autoptr(TxTempFile) sparse = tx_temp_file_new("LUT_3D_SIZE 2\n", -1);
  g_assert_cmpint(truncate(sparse, 1 << 30), ==, 0);
  assert_path_refused(sparse, "line 2: this is not text");
  assert_path_refused(g_get_tmp_dir(), "not a regular file");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/cube/tables", test_tables);
  g_test_add_func("/cube/ranges", test_ranges);
  g_test_add_func("/cube/spellings", test_spellings);
  g_test_add_func("/cube/large", test_large);
  g_test_add_func("/cube/refusals", test_refusals);
  return g_test_run();
}
