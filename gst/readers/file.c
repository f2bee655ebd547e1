#include "gst/readers/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *tx_file_open(const char *path, GError **error) {
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct stat status;
  gboolean opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
  gboolean special = opened && !S_ISREG(status.st_mode);
  FILE *file = opened && !special ? fdopen(descriptor, "rb") : NULL;
  if (file)
    return file;
  g_set_error_literal(error, TX_ERROR, TX_ERROR_SETTING,
                      special ? "not a regular file" : g_strerror(errno));
  if (descriptor >= 0)
    close(descriptor);
  return NULL;
}

guint64 tx_file_remaining(FILE *file) {
  off_t position = ftello(file);
  off_t end = fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : 0;
  return fseeko(file, position, SEEK_SET) == 0 && end > position ? end - position : 0;
}

void tx_file_blame(const char *path, GError **error) {
  g_autofree char *name = g_filename_display_name(path);
  g_prefix_error(error, "%s: ", name);
}
