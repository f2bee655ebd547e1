#include "tests/bench/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int compare_doubles(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

double tx_bench_median(double *values, int count) {
  qsort(values, (size_t)count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

gboolean tx_bench_wants(char **argv, const char *row) {
  for (char **pattern = argv + 1; *pattern; pattern++)
    if (strstr(row, *pattern))
      return TRUE;
  return !argv[1];
}

static double now_us(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double tx_bench_time_host(void (*run)(void *data), void *data, int repeats) {
  g_autofree double *times = g_new(double, repeats);
  run(data);
  for (int i = 0; i < repeats; i++) {
    double start = now_us();
    run(data);
    times[i] = now_us() - start;
  }
  return tx_bench_median(times, repeats);
}

void tx_bench_print_header(const char *title) {
  printf("\n%s\n\n", title);
  printf("| case | texel µs | peer | peer µs | speed | copy µs | copies | target |\n");
  printf("|---|--:|---|--:|--:|--:|--:|---|\n");
}

void tx_bench_print_row(const TxBenchRow *row) {
  int digits = row->ours < 200 ? 1 : 0;
  printf("| %s | %.*f |", row->name, digits, row->ours);
  if (row->peer > 0)
    printf(" %s | %.*f | %.2f× |", row->peer_name, digits, row->peer, row->peer / row->ours);
  else
    printf(" | | |");
  if (row->copy > 0)
    printf(" %.*f | %.2f |", digits, row->copy, row->ours / row->copy);
  else
    printf(" | |");
  if (row->least_speed > 0 && row->peer > 0)
    printf(" speed %g×: %s", row->least_speed,
           row->peer >= row->least_speed * row->ours ? "met" : "**missed**");
  else if (row->most_copies > 0 && row->copy > 0)
    printf(" %g copies: %s", row->most_copies,
           row->ours <= row->most_copies * row->copy ? "met" : "**missed**");
  printf(" |\n");
  fflush(stdout);
}

void tx_bench_require(gboolean ok, const char *what, GError **error) {
  if (ok)
    return;
  g_printerr("%s: %s\n", what, error && *error ? (*error)->message : "failed");
  exit(EXIT_FAILURE);
}
