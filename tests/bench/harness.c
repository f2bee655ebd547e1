#include "tests/bench/harness.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "common/cpu.h"

TxBenchOptions tx_bench_options;

static int compare_doubles(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

double tx_bench_median(double *values, int count) {
  qsort(values, (size_t)count, sizeof *values, compare_doubles);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static gboolean allow_set(const char *option, const char *name, void *data, GError **error) {
  for (const TxCpuSet *set = tx_cpu_sets; set < tx_cpu_sets + tx_cpu_n_sets; set++) {
    if (g_str_equal(set->name, name) && !(set->flag & ~tx_cpu_flags())) {
      tx_cpu_set_mask(set->mask);
      return TRUE;
    }
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "this processor has no %s", name);
  return FALSE;
}

void tx_bench_parse_options(int *argc, char ***argv) {
  TxBenchOptions *chosen = &tx_bench_options;
  const GOptionEntry entries[] = {
      {"quick", 0, 0, G_OPTION_ARG_NONE, &chosen->quick, "Skip the peers and the copy", NULL},
      {"each-peer", 0, 0, G_OPTION_ARG_NONE, &chosen->each_peer, "Show the slower peers too", NULL},
      {"cpu", 0, 0, G_OPTION_ARG_CALLBACK, allow_set,
       "Use this instruction set in place of the best", "NAME"},
      {"processor-time", 0, 0, G_OPTION_ARG_NONE, &chosen->processor_time,
       "For a busy host: time one thread of the CPU by the processor time that it takes", NULL},
      {"launches", 0, 0, G_OPTION_ARG_INT, &chosen->launches,
       "For a GPU profiler: check a row, then launch it only N times", "N"},
      {0},
  };
  GError *error = NULL;
  g_autoptr(GOptionContext) parser = g_option_context_new("[PART OF A NAME | =NAME ...]");
  g_option_context_add_main_entries(parser, entries, NULL);
  tx_bench_require(g_option_context_parse(parser, argc, argv, &error) && chosen->launches >= 0,
                   "options", &error);
  chosen->quick |= chosen->launches > 0;
}

gboolean tx_bench_wants(char **argv, const char *row) {
  for (char **pattern = argv + 1; *pattern; pattern++)
    if (**pattern == '=' ? g_str_equal(row, *pattern + 1) : strstr(row, *pattern) != NULL)
      return TRUE;
  return !argv[1];
}

double tx_bench_now(void) {
  struct timespec now;
  struct rusage children = {0};
  clock_gettime(tx_bench_options.processor_time ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
  if (tx_bench_options.processor_time)
    getrusage(RUSAGE_CHILDREN, &children);
  return (double)(now.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1e6 +
         (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) +
         (double)now.tv_nsec / 1e3;
}

double tx_bench_time_host(void (*run)(void *data), void *data, int repeats) {
  g_autofree double *times = g_new(double, repeats);
  run(data);
  for (int i = 0; i < repeats; i++) {
    double start = tx_bench_now();
    run(data);
    times[i] = tx_bench_now() - start;
  }
  return tx_bench_median(times, repeats);
}

void tx_bench_add_peer(TxBenchRow *row, const char *name, const char *shortcut, double time) {
  if (time <= 0)
    return;
  if (tx_bench_options.each_peer)
    (void)fprintf(stderr, "%s: %s takes %.1f µs\n", row->name, name, time);
  bool is_rival = !row->target.rival || g_str_has_prefix(name, row->target.rival);
  if (is_rival && (row->rival == 0 || time < row->rival))
    row->rival = time;
  if (row->peer > 0 && row->peer <= time)
    return;
  row->peer = time;
  if (shortcut && *shortcut)
    g_snprintf(row->peer_name, sizeof row->peer_name, "%s (%s)", name, shortcut);
  else
    g_strlcpy(row->peer_name, name, sizeof row->peer_name);
}

void tx_bench_drop_peer(const TxBenchRow *row, const char *name, const char *reason) {
  (void)fprintf(stderr, "%s: without %s: %s\n", row->name, name, reason);
}

static const char *verdict(bool met) {
  return met ? "met" : "**missed**";
}

static void print_target(const TxBenchRow *row) {
  TxBenchTarget target = row->target;
  if (target.with_avx512 > 0 && tx_cpu_flags() & TX_CPU_AVX512)
    target.least_speed = target.with_avx512;
  bool fast_enough = row->rival >= target.least_speed * row->ours;
  if (target.least_speed > 0 && row->rival > 0 && target.rival)
    printf(" speed %g× %s (%.2f×): %s", target.least_speed, target.rival, row->rival / row->ours,
           verdict(fast_enough));
  else if (target.least_speed > 0 && row->rival > 0)
    printf(" speed %.2g×: %s", target.least_speed, verdict(fast_enough));
  else if (target.most_copies > 0 && row->copy > 0)
    printf(" %g copies: %s", target.most_copies,
           verdict(row->ours <= target.most_copies * row->copy));
  else if (target.rival && !tx_bench_options.quick)
    printf(" speed %g× %s: not measured", target.least_speed, target.rival);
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
  print_target(row);
  printf(" |\n");
  fflush(stdout);
}

void tx_bench_require(gboolean ok, const char *what, GError **error) {
  if (ok)
    return;
  g_printerr("%s: %s\n", what, error && *error ? (*error)->message : "failed");
  exit(EXIT_FAILURE);
}
