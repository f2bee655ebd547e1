/* The kernel's side of a launch, and its hints to the compiler. */
#pragma once

#include "common/portable.h"

/* A large lambda would be called, and read the job through a generic pointer. */
#define TX_INLINE_LAMBDA __attribute__((always_inline))

/* For TxCudaFunction.starts_early. Every thread calls this before it reads or writes global memory.
 * Up to here a kernel may overlap the end of the one before it in the stream; from here on the next
 * one may be set up. */
TX_DEVICE void await_earlier_work() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/* Whether the block is among the first few of each multiprocessor. They wait longest for earlier
 * work, and may prefetch meanwhile: that is no read, since the L2 cache stays coherent. More blocks
 * than these would take the memory's time from that work. */
TX_DEVICE bool is_leading_block() {
#if __CUDA_ARCH__ >= 900
  unsigned n_multiprocessors;
  asm("mov.u32 %0, %%nsmid;" : "=r"(n_multiprocessors));
  return blockIdx.x < 4 * n_multiprocessors;
#else
  return false;
#endif
}

/* To save registers, the compiler may wait for a batch's first loads before it starts the last. It
 * moves none across a profiler event, which does nothing else. */
TX_DEVICE void issue_loads() {
  asm volatile("pmevent 0;" ::: "memory");
}

/* For __launch_bounds__: the blocks that give a multiprocessor `resident` threads, at most 1536.
 * One of compute capability 7.5 holds at most 1024, and its code needs more registers: it gets
 * `on_turing`, the most with which the kernel spills none. */
constexpr int resident_blocks(int block_threads, int resident, int on_turing = 1024) {
#if __CUDA_ARCH__ < 800
  resident = resident < on_turing ? resident : on_turing;
#endif
  return resident / block_threads;
}
