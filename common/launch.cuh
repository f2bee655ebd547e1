/* The kernel's side of TxCudaFunction.starts_early. */
#pragma once

#include "common/portable.h"

/* Every thread calls this before it reads or writes global memory. Up to here a kernel may overlap
 * the end of the one before it in the stream; from here on the next one may be set up. */
TX_DEVICE void await_earlier_work() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;" ::: "memory");
#endif
}
