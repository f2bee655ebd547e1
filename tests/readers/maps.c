/* Map files. tests/launch/warp-peers.py adds those that NumPy, OpenCV and ffmpeg write. */
#include "config.h"

#include <string.h>

#include "gst/readers/map/map.h"
#include "tests/support/files.h"

#if TX_HAVE_EXR
#include <openexr.h>
#endif

#define BYTES(text) text, sizeof(text) - 1

/* Every good file here holds this 3x2 map. */
static const double X[] = {0, 10, 300, 13, 2570, 65535}, Y[] = {1, 2, 3, 4, 5, 6};
#define X_ASCII "0 10 300\n13 2570 65535\n"
#define X_BINARY "\0\0\0\n\1\x2c\0\r\n\n\xff\xff"
#define Y_PGM "P2 3 2 65535 1 2 3 4 5 6"

static GBytes *load_table(const char *path, const char *y_path, int width, int height) {
  g_autoptr(GError) error = NULL;
  TxMap map;
  tx_map_load(&map, path, y_path, &error);
  g_assert_no_error(error);
  g_autoptr(GBytes) entries = map.entries;
  g_assert_cmpint(map.width, ==, width);
  g_assert_cmpint(map.height, ==, height);
  return tx_map_table(&map, 640, 480, NULL);
}

static void assert_entry(GBytes *table, int index, double u, double v) {
  TxTableEntry entry = ((const TxTableEntry *)g_bytes_get_data(table, NULL))[index];
  g_assert_cmpint(entry.u == TX_TABLE_NOWHERE, ==, isnan(u) != 0);
  if (isnan(u))
    return;
  g_assert_cmpfloat(ldexp(entry.u, -TX_TABLE_FRACTION_BITS), ==, u);
  g_assert_cmpfloat(ldexp(entry.v, -TX_TABLE_FRACTION_BITS), ==, v);
}

/* Takes the files. */
static void assert_usual(TxTempFile *file, TxTempFile *y_file) {
  g_autoptr(TxTempFile) x = file;
  g_autoptr(TxTempFile) y = y_file;
  g_autoptr(GBytes) table = load_table(x, y, 3, 2);
  for (int i = 0; i < 6; i++)
    assert_entry(table, i, X[i] + 0.5, Y[i] + 0.5);
}

static void assert_refused(TxTempFile *file, TxTempFile *y_file, const char *cause) {
  g_autoptr(TxTempFile) x = file;
  g_autoptr(TxTempFile) y = y_file;
  g_autoptr(GError) error = NULL;
  TxMap map;
  if (tx_map_load(&map, x, y, &error) || !strstr(error->message, cause))
    g_error("expected \"%s\", but got: %s", cause, error ? error->message : "no error");
  g_assert_true(g_str_has_prefix(error->message, x) || g_str_has_prefix(error->message, y));
}

static void test_npy(void) {
  static const struct {
    const char *type, *shape;
    gboolean fortran_order;
    int x_step, y_step, axis_step;
  } cases[] = {
      {"<f4", "(2, 3, 2)", FALSE, 2, 6, 1}, {">f8", "(2L, 3L, 2L)", FALSE, 2, 6, 1},
      {"<f8", "(2, 3, 2)", TRUE, 2, 1, 6},  {">f4", "(2, 2, 3)", FALSE, 1, 3, 6},
      {"<f4", "(2, 2, 3)", TRUE, 4, 2, 1},
  };
  for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
    double values[12];
    for (int i = 0; i < 6; i++) {
      int at = i % 3 * cases[c].x_step + i / 3 * cases[c].y_step;
      values[at] = X[i];
      values[at + cases[c].axis_step] = Y[i];
    }
    assert_usual(tx_temp_npy_new(cases[c].type, cases[c].shape, cases[c].fortran_order, values, 12),
                 NULL);
  }
  assert_usual(tx_temp_npy_new("<f4", "(2, 3)", FALSE, X, 6),
               tx_temp_npy_new("<f8", "(2, 3, 1)", FALSE, Y, 6));

  g_autoptr(TxTempFile) x = tx_temp_npy_new("<f4", "(1, 3)", FALSE, (double[]){NAN, 1, -1}, 3);
  g_autoptr(TxTempFile) y = tx_temp_npy_new("<f4", "(1, 3)", FALSE, (double[]){1, INFINITY, 0}, 3);
  g_autoptr(GBytes) table = load_table(x, y, 3, 1);
  assert_entry(table, 0, NAN, NAN);
  assert_entry(table, 1, NAN, NAN);
  assert_entry(table, 2, -0.5, 0.5);
}

static void test_bad_npy(void) {
  static const char *const cases[][3] = {
      {"<i2", "(1, 3, 2)", "not float32 or float64"},
      {"<f4", "(6,)", "shape is not"},
      {"<f4", "(1, 2, 3)", "shape is not"},
      {"<f4", "(2, 3)", "it holds one axis"},
      {"<f4", "(0, 3, 2)", "each side must be 1 to 32767"},
      {"<f4", "(1, 4294967299, 2)", "each side must be 1 to 32767"},
      {"<f4", "(32767, 32767, 2)", "limit of 2 GiB"},
      {"<f4", "(10000, 10000, 2)", "too short for a map of 10000x10000"},
      {"<f4", "(1, 1, 2)", "more after the array"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(tx_temp_npy_new(cases[i][0], cases[i][1], FALSE, X, 6), NULL, cases[i][2]);
  assert_refused(tx_temp_npy_new("<f4", "(1, 3, 2)", FALSE, X, 6), tx_temp_file_new(Y_PGM, -1),
                 "it holds both axes");
  assert_refused(tx_temp_file_new(BYTES("\x93NUMPY\1\0\xff")), NULL, "header is damaged");
  assert_refused(tx_temp_file_new("PK\3\4", -1), NULL, "numpy.savez");
}

static void test_pgm(void) {
  static const struct {
    const char *bytes;
    gssize size;
  } cases[] = {
      {BYTES("P2\n3 2\n65535\n" X_ASCII)},
      {BYTES("\xef\xbb\xbfp2\r\n# 25 °C\r\n3\t2 # size\r\n65535\r\n" X_ASCII "# end\r\n\x1a")},
      {BYTES("P5\n3 2\n65535\n" X_BINARY)},
      {BYTES("P5 3 2 65535\r" X_BINARY)},
      {BYTES("P5 3 2 65535# comment\n" X_BINARY)},
      {BYTES("P5 3 2 65535# comment\n" X_BINARY "\n")},
      {BYTES("P5 3 2 65535# comment\n\n" X_BINARY)},
      {BYTES("P5 3 2 65535# comment\r\n\r\n" X_BINARY)},
      {BYTES("P5\r\n# comment\r\n3 2\r\n65535\r\n" X_BINARY "\r\n")},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_usual(tx_temp_file_new(cases[i].bytes, cases[i].size), tx_temp_file_new(Y_PGM, -1));
  for (int i = 0; i < 4; i++) {
    gsize size;
    g_autofree char *wide = g_convert(i / 2 ? "\ufeff" Y_PGM : Y_PGM, -1,
                                      i % 2 ? "UTF-16LE" : "UTF-16BE", "UTF-8", NULL, &size, NULL);
    assert_usual(tx_temp_file_new(cases[0].bytes, -1), tx_temp_file_new(wide, (gssize)size));
  }
}

static void test_bad_pgm(void) {
  static const char *const cases[][2] = {
      {"", "the file is empty"},
      {"P6 3 2 65535", "not a .npy, PGM or EXR file"},
      {"P2 3 2 255 1 2 3 4 5 6", "an 8-bit PGM"},
      {"P2 3 2 65535\n1 2 3\n4 5.5 6", "line 3: expected a whole number"},
      {"P2 3 2 65535\r1 2 3\r4 -5 6", "line 3: expected a whole number"},
      {"P2 3 2 65535\n1 2 3 4 5 65536", "from 0 to 65535"},
      {"P2 3 2 65535\n100 200 300 400", "ends early"},
      {"P2 3 2 65535\n1 2 3 4 5 6 7", "more than the 3x2 values"},
      {"P5 3 2 65535\nabcdefghijk", "too short"},
      {"P2 9999 9999 65535\n1", "too short"},
      {"P2 2 3 65535\n1 2 3 4 5 6", "the y map is 3x2, but the x map is 2x3"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(tx_temp_file_new(cases[i][0], -1), tx_temp_file_new(Y_PGM, -1), cases[i][1]);
}

/* `start`, then `part` over and over, is refused before an eighth of it is read. */
static void assert_refused_early(const char *start, size_t start_size, const char *part,
                                 size_t part_size, const char *cause) {
  g_autoptr(GString) bytes = g_string_new_len(start, (gssize)start_size);
  while (bytes->len < 16 << 20)
    g_string_append_len(bytes, part, (gssize)part_size);
  g_autoptr(FILE) file = fmemopen(bytes->str, bytes->len, "rb");
  g_autoptr(FILE) y_file = fmemopen(BYTES(Y_PGM), "rb");
  g_autoptr(GError) error = NULL;
  FILE *culprit;
  TxMap map;
  if (tx_map_read(&map, file, y_file, &culprit, &error) || !strstr(error->message, cause))
    g_error("expected \"%s\", but got: %s", cause, error ? error->message : "no error");
  g_assert_cmpint(ftello(file), <, bytes->len / 8);
}

static void test_long_junk(void) {
  const char *stranger = "not a .npy, PGM or EXR file", *limit = "limit of 1 MiB";
  assert_refused_early(BYTES(""), BYTES("\0"), stranger);
  assert_refused_early(BYTES(""), BYTES("\xff"), stranger);
  assert_refused_early(BYTES(""), BYTES(" "), stranger);
  assert_refused_early(BYTES(""), BYTES("# a comment\n"), stranger);
  assert_refused_early(BYTES("P"), BYTES("\0"), stranger);
  assert_refused_early(BYTES("P2 "), BYTES("0"), limit);
  assert_refused_early(BYTES("P2 3 2 65535 1 #"), BYTES("x"), limit);
  assert_refused_early(BYTES("P5 3 2 65535#"), BYTES("x"), limit);
  assert_refused_early(BYTES(Y_PGM), BYTES("\n"), limit);
  assert_refused_early(BYTES("P5 3 2 65535\n" X_BINARY), BYTES(" "), limit);
  assert_refused_early(BYTES("\x93NUMPY\1\0\x25\0{'descr':'<f4','shape':(1000, 1000)}\n"),
                       BYTES("\0"), "more after the array");
  g_autofree char *sparse = g_strdup_printf("%*d", 100000, 1);
  assert_refused_early(BYTES("P2 100 100 65535"), sparse, strlen(sparse), limit);
}

/* The limit is on filler, not on length. */
static void test_long_pgm(void) {
  g_autoptr(GString) text = g_string_new("P2 300 200 65535\n");
  for (int i = 0; i < 300 * 200; i++)
    g_string_append_printf(text, "%05d # a remark on each of the values\n", i);
  g_autoptr(TxTempFile) file = tx_temp_file_new(text->str, -1);
  g_autoptr(GBytes) table = load_table(file, file, 300, 200);
  assert_entry(table, 59999, 59999.5, 59999.5);
}

#if TX_HAVE_EXR
#define EXR(call) g_assert_cmpint(call, ==, EXR_ERR_SUCCESS)

/* Uncompressed, with the data window at (-2, 1) and 8x4 large, in rows or in 4x2 tiles. Channels
 * are in alphabetical order, so the first is G, unless it is misnamed. */
static TxTempFile *write_exr(gboolean tiled, const char *green, int display_side) {
  TxTempFile *path = tx_temp_file_new("", 0);
  exr_context_t file;
  int part, width = tiled ? 4 : 8, height = tiled ? 2 : 1;
  exr_attr_box2i_t data = {{.x = -2, .y = 1}, {.x = 5, .y = 4}};
  exr_attr_box2i_t display = {{.x = 0, .y = 0}, {.x = display_side - 1, .y = display_side - 1}};
  EXR(exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL));
  EXR(exr_add_part(file, NULL, tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
  EXR(exr_initialize_required_attr(file, part, &display, &data, 1, &(exr_attr_v2f_t){.x = 0}, 1,
                                   EXR_LINEORDER_INCREASING_Y, EXR_COMPRESSION_NONE));
  EXR(exr_add_channel(file, part, green, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1));
  EXR(exr_add_channel(file, part, "R", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1));
  if (tiled)
    EXR(exr_set_tile_descriptor(file, part, 4, 2, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN));
  EXR(exr_write_header(file));
  for (int chunk = 0; chunk < 4; chunk++) {
    int column = tiled ? chunk % 2 : 0, row = tiled ? chunk / 2 : chunk;
    float floats[16];
    for (int i = 0; i < 16; i++) {
      int x = -2 + column * width + i % width, y = 1 + row * height + i / (2 * width);
      floats[i] = (float)(i / width % 2 ? x : y) / 8;
    }
    EXR(tiled ? exr_write_tile_chunk(file, part, column, row, 0, 0, floats, sizeof floats)
              : exr_write_scanline_chunk(file, part, 1 + row, floats, sizeof floats));
  }
  EXR(exr_finish(&file));
  return path;
}

static void test_exr(void) {
  for (int tiled = 0; tiled < 2; tiled++) {
    g_autoptr(TxTempFile) file = write_exr(tiled, "G", 4);
    g_autoptr(GBytes) table = load_table(file, NULL, 4, 4);
    for (int y = 0; y < 4; y++)
      for (int x = 0; x < 4; x++)
        assert_entry(table, 4 * y + x, y ? 80.0 * x : NAN, 480 - 60 * y);

    gsize size;
    g_autofree char *bytes = NULL;
    g_assert_true(g_file_get_contents(file, &bytes, &size, NULL));
    assert_refused(tx_temp_file_new(bytes, (gssize)size - 9), NULL, "OpenEXR cannot read it");
  }
  assert_refused(write_exr(FALSE, "B", 4), NULL, "the channels R and G");
  assert_refused(write_exr(FALSE, "G", 16000), NULL, "too short for a map of 16000x16000");
}

/* Writers store a chunk raw if it would not shrink, and B44 never shrinks floats. */
static void test_raw_chunks(void) {
  for (exr_compression_t method = EXR_COMPRESSION_RLE; method <= EXR_COMPRESSION_DWAB; method++) {
    g_autoptr(TxTempFile) path = tx_temp_file_new("", 0);
    exr_context_t file;
    int part, rows;
    EXR(exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL));
    EXR(exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part));
    EXR(exr_initialize_required_attr_simple(file, part, 8, 4, method));
    EXR(exr_add_channel(file, part, "G", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1));
    EXR(exr_add_channel(file, part, "R", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1));
    EXR(exr_write_header(file));
    EXR(exr_get_scanlines_per_chunk(file, part, &rows));
    float floats[4][2][8];
    for (int y = 0; y < 4; y++) {
      for (int x = 0; x < 8; x++) {
        floats[y][0][x] = (float)y / 8;
        floats[y][1][x] = (float)x / 8;
      }
    }
    for (int y = 0; y < 4; y += rows)
      EXR(exr_write_scanline_chunk(file, part, y, floats[y], MIN(rows, 4) * sizeof floats[0]));
    EXR(exr_finish(&file));

    g_autoptr(GBytes) table = load_table(path, NULL, 8, 4);
    for (int y = 0; y < 4; y++)
      for (int x = 0; x < 8; x++)
        assert_entry(table, 8 * y + x, 80.0 * x, 480 - 60 * y);
  }
}

static void test_endless_exr_header(void) {
  g_autoptr(GString) attributes = g_string_new(NULL);
  for (int i = 0; i < 30000; i++) {
    g_string_append_printf(attributes, "a%05d", i);
    g_string_append_len(attributes, BYTES("\0int\0\4\0\0\0\1\0\0\0"));
  }
  assert_refused_early(BYTES("v/1\1\2\0\0\0"), attributes->str, attributes->len,
                       "too many attributes");
}
#else
static void test_exr(void) {
  assert_refused(tx_temp_file_new("v/1\1", -1), NULL, "built without OpenEXR");
  g_test_skip("built without OpenEXR");
}
#endif

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/maps/npy", test_npy);
  g_test_add_func("/maps/bad-npy", test_bad_npy);
  g_test_add_func("/maps/pgm", test_pgm);
  g_test_add_func("/maps/bad-pgm", test_bad_pgm);
  g_test_add_func("/maps/long-junk", test_long_junk);
  g_test_add_func("/maps/long-pgm", test_long_pgm);
  g_test_add_func("/maps/exr", test_exr);
#if TX_HAVE_EXR
  g_test_add_func("/maps/raw-chunks", test_raw_chunks);
  g_test_add_func("/maps/endless-exr-header", test_endless_exr_header);
#endif
  return g_test_run();
}
