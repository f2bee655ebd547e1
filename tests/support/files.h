/* Files for the readers and the elements to read. Every failure is an assertion. */
#pragma once

#include <glib.h>

/* The path of a file that is deleted when the path is freed. */
typedef char TxTempFile;

/* A negative `size` stands for the length of a string. */
TxTempFile *tx_temp_file_new(const void *content, gssize size);
void tx_temp_file_free(TxTempFile *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxTempFile, tx_temp_file_free)

/* A .npy file. `type` and `shape` are as in its header, such as "<f4" and "(2, 3)"; the values are
 * in the order of the file. */
TxTempFile *tx_temp_npy_new(const char *type, const char *shape, gboolean fortran_order,
                            const double *values, size_t count);
