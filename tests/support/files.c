#include "tests/support/files.h"

#include <glib/gstdio.h>

TxTempFile *tx_temp_file_new(const void *content, gssize size) {
  char *path;
  g_assert_true(g_close(g_file_open_tmp("texel-XXXXXX", &path, NULL), NULL));
  g_assert_true(g_file_set_contents(path, content, size, NULL));
  return path;
}

void tx_temp_file_free(TxTempFile *path) {
  g_assert_cmpint(g_remove(path), ==, 0);
  g_free(path);
}

TxTempFile *tx_temp_npy_new(const char *type, const char *shape, gboolean fortran_order,
                            const double *values, size_t count) {
  g_autofree char *header = g_strdup_printf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }",
                                            type, fortran_order ? "True" : "False", shape);
  g_autoptr(GString) file = g_string_new_len("\x93NUMPY\x01\0\x76\0", 10);
  g_string_append_printf(file, "%-117s\n", header);
  gboolean swapped = (type[0] == '>') != (G_BYTE_ORDER == G_BIG_ENDIAN);
  int size = type[2] - '0';
  for (size_t i = 0; i < count; i++) {
    float single = (float)values[i];
    const char *bytes = size == 8 ? (const char *)&values[i] : (const char *)&single;
    for (int b = 0; b < size; b++)
      g_string_append_c(file, bytes[swapped ? size - 1 - b : b]);
  }
  return tx_temp_file_new(file->str, (gssize)file->len);
}
