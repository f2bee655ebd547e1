/* Several files as one, and NumPy's files where they are damaged or past a limit.
 * tests/launch/warp-peers.py has those that NumPy writes. */
#include "config.h"

#include <string.h>

#include "tests/readers/calibration-case.h"
#include "tests/support/files.h"

#if TX_HAVE_NPZ
#include <zip.h>
#endif

static TxTempFile *matrix_file(void) {
  return tx_temp_npy_new(">f8", "(3, 3)", TRUE, (double[]){500, 0, 0, 0, 510, 0, 320.5, 240, 1}, 9);
}

static TxTempFile *list_file(const char *type, size_t count) {
  return tx_temp_npy_new(type, "(1, 5)", FALSE, (double[]){-0.25, 0.125, 1e-3, -2e-3, 0}, count);
}

/* With a NULL `cause`, it must be the usual lens. */
static void assert_loads(const char *paths, const char *cause) {
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) warnings = NULL;
  TxCalibration lens, expected = usual(TX_WARP_PINHOLE);
  gboolean loaded = tx_calibration_load(&lens, NULL, paths, NULL, TX_WARP_NONE, &warnings, &error);
  if (cause ? loaded || !strstr(error->message, cause) : !loaded)
    g_error("expected \"%s\", but got: %s", cause ? cause : "", loaded ? "" : error->message);
  if (cause)
    return;
  g_assert_cmpmem(lens.camera.m, sizeof lens.camera, expected.camera.m, sizeof lens.camera);
  g_assert_cmpmem(lens.distortion, sizeof lens.distortion, expected.distortion,
                  sizeof lens.distortion);
}

static void assert_pair_loads(const char *first, const char *second, const char *cause) {
  g_autofree char *paths = g_strconcat(first, ",", second, NULL);
  assert_loads(paths, cause);
}

static void test_several_files(void) {
  g_autoptr(TxTempFile) matrix = matrix_file();
  g_autoptr(TxTempFile) list = list_file("<f8", 5);
  g_autoptr(TxTempFile) cut = list_file("<f8", 4);
  g_autoptr(TxTempFile) text = tx_temp_file_new(D_WORDS, -1);
  g_autoptr(TxTempFile) yaml = tx_temp_file_new(PLAIN, -1);
  g_autoptr(TxTempFile) size = tx_temp_file_new(SIZE, -1);
  g_autoptr(TxTempFile) map = tx_temp_npy_new("<f4", "(4294967296, 4294967296)", FALSE, NULL, 0);
  assert_pair_loads(matrix, list, NULL);
  assert_pair_loads(text, matrix, NULL);
  assert_pair_loads(size, yaml, NULL);
  assert_pair_loads(matrix, cut, "ends before its last item");
  assert_pair_loads(matrix, "missing%s", "missing%s: No such file");
  assert_loads(matrix, "calibration=mtx.npy,dist.npy");
  assert_loads(map, "give it to texelremap");
  assert_loads("1,2,3,4,5,6,7,8,9", "limit of 8 files");

  g_autoptr(TxTempFile) with_comma = g_strconcat(yaml, ",1", NULL);
  g_assert_true(g_file_set_contents(with_comma, PLAIN, -1, NULL));
  assert_loads(with_comma, NULL);
}

#if TX_HAVE_NPZ
static void add_member(zip_t *archive, const char *name, const char *path, int method) {
  zip_int64_t index = zip_file_add(archive, name, zip_source_file(archive, path, 0, 0), 0);
  g_assert_cmpint(zip_set_file_compression(archive, index, method, 0), ==, 0);
}

/* Stored members mtx and dist, then `n_others` deflated copies of `other`. */
static TxTempFile *archive_file(const char *list, const char *other, int n_others) {
  g_autoptr(TxTempFile) matrix = matrix_file();
  TxTempFile *path = tx_temp_file_new("", 0);
  zip_t *archive = zip_open(path, ZIP_TRUNCATE, NULL);
  add_member(archive, "mtx.npy", matrix, ZIP_CM_STORE);
  add_member(archive, "dist.npy", list, ZIP_CM_STORE);
  for (int i = 0; i < n_others; i++) {
    g_autofree char *name = g_strdup_printf("other%d.npy", i);
    add_member(archive, name, other, ZIP_CM_DEFLATE);
  }
  g_assert_cmpint(zip_close(archive), ==, 0);
  return path;
}

static void assert_archive_loads(const char *list, const char *other, int n_others,
                                 const char *cause) {
  g_autoptr(TxTempFile) archive = archive_file(list, other, n_others);
  assert_loads(archive, cause);
}

static void test_archives(void) {
  g_autoptr(TxTempFile) list = list_file("<f8", 5);
  g_autoptr(TxTempFile) pickled = list_file("|O", 0);
  g_autoptr(TxTempFile) text = tx_temp_file_new(PLAIN, -1);
  g_autofree double *zeros = g_new0(double, 1 << 20);
  g_autoptr(TxTempFile) large = tx_temp_npy_new("<f8", "(1024, 1024)", FALSE, zeros, 1 << 20);
  assert_archive_loads(list, large, 1, NULL);
  assert_archive_loads(list, pickled, 998, NULL);
  assert_archive_loads(list, pickled, 999, "limit of 1000 arrays");
  assert_archive_loads(pickled, NULL, 0, "dist has \"pickled-objects\"");
  assert_archive_loads(large, NULL, 0, "dist has \"a-large-array\"");
  assert_archive_loads(text, NULL, 0, "array dist: the .npy header is damaged");

  g_autoptr(TxTempFile) archive = archive_file(list, NULL, 0);
  g_autofree char *bytes = NULL;
  gsize size;
  g_assert_true(g_file_get_contents(archive, &bytes, &size, NULL));
  g_autoptr(TxTempFile) cut = tx_temp_file_new(bytes, (gssize)size - 30);
  assert_loads(cut, "damaged or incomplete");
  ((char *)memmem(bytes, size, "\x93NUMPY", 6))[130] ^= 1; /* in fx */
  g_autoptr(TxTempFile) flipped = tx_temp_file_new(bytes, (gssize)size);
  assert_loads(flipped, "array mtx: a damaged");

  zip_t *doubled = zip_open(archive, 0, NULL);
  add_member(doubled, "right/dist.npy", list, ZIP_CM_STORE);
  g_assert_cmpint(zip_close(doubled), ==, 0);
  assert_loads(archive, "array dist: another folder");
}
#else
static void test_archives(void) {
  assert_refused((Case){.text = "PK\3\4"}, "built without libzip");
  g_test_skip("built without libzip");
}
#endif

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/calibration-numpy/several-files", test_several_files);
  g_test_add_func("/calibration-numpy/archives", test_archives);
  return g_test_run();
}
