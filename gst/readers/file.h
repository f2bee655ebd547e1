/* What the readers share: opening a file that a user has named, and refusing it. */
#pragma once

#include <stdio.h>

#include "common/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Only a regular file, so that a pipe or a device cannot stall the reader. */
FILE *tx_file_open(const char *path, GError **error);

/* The bytes from the current position to the end. */
guint64 tx_file_remaining(FILE *file);

/* Puts the file's name in front of an error's message. */
void tx_file_blame(const char *path, GError **error);

/* Sets a TX_ERROR_SETTING, and is FALSE. */
#define TX_REFUSE(error, ...) TX_FAIL(error, TX_ERROR_SETTING, __VA_ARGS__)
