#include "tests/support/process.h"

#include <glib.h>

enum {
  IDLE_THREADS = 4,
};

static int count_entries(const char *path) {
  g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
  g_assert_nonnull(directory);
  int count = 0;
  while (g_dir_read_name(directory))
    count++;
  return count;
}

TxProcessUsage tx_process_usage(void) {
  return (TxProcessUsage){count_entries("/proc/self/task"), count_entries("/proc/self/fd")};
}

void tx_assert_process_has_not_grown(TxProcessUsage before) {
  TxProcessUsage now = tx_process_usage();
  g_assert_cmpint(now.threads, <=, before.threads + IDLE_THREADS);
  g_assert_cmpint(now.descriptors, <=, before.descriptors);
}
