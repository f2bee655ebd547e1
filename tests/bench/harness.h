/* What the benchmarks share: medians, the choice of rows, and one table format. */
#pragma once

#include <glib.h>

/* Times are medians of this many batches, after one that warms up. */
#define TX_BENCH_BATCHES 10

/* Sorts the values. */
double tx_bench_median(double *values, int count);

/* Whether a row is to be run: its name contains one of the program's arguments, or there are
 * none. */
gboolean tx_bench_wants(char **argv, const char *row);

/* Microseconds for one call of `run` on the host's clock: the median of `repeats`. */
double tx_bench_time_host(void (*run)(void *data), void *data, int repeats);

/* Times in microseconds; 0 where there is none. */
typedef struct TxBenchRow {
  const char *name;
  double ours;
  const char *peer_name;
  double peer;
  double copy;        /* of as many bytes as the row reads and writes */
  double least_speed; /* the target, as a multiple of the peer's speed; or 0 */
  double most_copies; /* the target, as a multiple of the copy's time; or 0 */
} TxBenchRow;

/* Prints a Markdown table, row by row. */
void tx_bench_print_header(const char *title);
void tx_bench_print_row(const TxBenchRow *row);

/* Ends the program with the error's message unless `ok`. */
void tx_bench_require(gboolean ok, const char *what, GError **error);
