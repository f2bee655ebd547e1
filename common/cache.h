/* The host's cache. */
#pragma once

#include "common/portable.h"

#define TX_CACHE_LINE 64

/* For data that is worked on in pieces too short for the processor to see them coming. Any address
 * will do. A caller that does nothing else must be inline too, or GCC drops the calls to it. */
TX_INLINE void tx_prefetch(uintptr_t address, int bytes) {
  for (int i = 0; i < bytes; i += TX_CACHE_LINE)
    __builtin_prefetch((const void *)(address + i), 0, 2);
}

/* One line, into the first level. It is for loops that only move bytes, which tx_prefetch() slows
 * down on AMD's Zen 5. */
TX_INLINE void tx_prefetch_near(uintptr_t address) {
  __builtin_prefetch((const void *)address, 0, 3);
}
