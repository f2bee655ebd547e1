/* What the benchmarks share: medians, the choice of rows, and one table format. */
#pragma once

#include <glib.h>

/* Times are medians of this many batches, after one that warms up. */
#define TX_BENCH_BATCHES 10

/* Sorts the values. */
double tx_bench_median(double *values, int count);

typedef struct TxBenchOptions {
  gboolean quick;          /* no peers and no copy */
  gboolean each_peer;      /* the slower peers' times too, on the standard error */
  gboolean processor_time; /* in place of the time that passes, and so for one thread only */
  int launches; /* of each row on a GPU, after the one that is checked; 0: enough to time */
} TxBenchOptions;

extern TxBenchOptions tx_bench_options;

/* Fills in tx_bench_options, and leaves the other arguments. */
void tx_bench_parse_options(int *argc, char ***argv);

/* Whether a row is to be run: its name contains one of the program's arguments, or equals one
 * that starts with "=", or there are none. */
gboolean tx_bench_wants(char **argv, const char *row);

/* The host's clock in microseconds. Processor time includes that of children that have ended. */
double tx_bench_now(void);

/* Microseconds for one call of `run` on the host's clock: the median of `repeats`. */
double tx_bench_time_host(void (*run)(void *data), void *data, int repeats);

/* 0 where there is none. */
typedef struct TxBenchTarget {
  double least_speed; /* as a multiple of the rival's speed */
  const char *rival;  /* how its name starts; NULL for the fastest peer */
  double with_avx512; /* that speed where the CPU's kernels have it, if it is another */
  double most_copies; /* as a multiple of the copy's time */
} TxBenchTarget;

/* Times in microseconds; 0 where there is none. */
typedef struct TxBenchRow {
  const char *name;
  double ours;
  char peer_name[120]; /* of the fastest, and what it leaves out */
  double peer;
  double rival;
  double copy; /* of as many bytes as the row reads and writes */
  TxBenchTarget target;
} TxBenchRow;

/* Counts one way in which a peer does the row. `shortcut` is what it leaves out, or NULL. */
void tx_bench_add_peer(TxBenchRow *row, const char *name, const char *shortcut, double time);

/* Says why a peer does not count in this row. */
void tx_bench_drop_peer(const TxBenchRow *row, const char *name, const char *reason);

/* Prints a Markdown table, row by row. */
void tx_bench_print_header(const char *title);
void tx_bench_print_row(const TxBenchRow *row);

/* Ends the program with the error's message unless `ok`. */
void tx_bench_require(gboolean ok, const char *what, GError **error);
