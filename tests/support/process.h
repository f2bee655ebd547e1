/* What the process holds of the system, for tests of leaks. */
#pragma once

typedef struct TxProcessUsage {
  int threads, descriptors;
} TxProcessUsage;

TxProcessUsage tx_process_usage(void);

/* Allows for the idle threads that GLib's pool keeps for a while. */
void tx_assert_process_has_not_grown(TxProcessUsage before);
