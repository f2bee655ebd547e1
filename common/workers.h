/* One pool of worker threads for the whole process, started on demand. */
#pragma once

#include <stdbool.h>

typedef void (*TxTaskFunc)(void *data, int task);

/* The thread count that `n_threads` stands for: itself, or if it is 0, one for each processor that
 * the main thread or the calling one may run on now. */
int tx_workers_count(int n_threads);

/* tx_workers_count(), or fewer where work of that many microseconds would gain nothing by more. */
int tx_workers_worth(int n_threads, double microseconds);

/* For tests, in the whole process: whether any work counts as worth all threads. */
void tx_workers_set_eager(bool eager);

/* Calls func(data, task) for every task in [0, n_tasks), on at most `n_threads` threads (0:
 * automatic), and returns when all have finished. The caller works too, so this cannot fail or
 * starve. Any number of threads may call it at once. */
void tx_workers_run(int n_threads, int n_tasks, TxTaskFunc func, void *data);
