/* The element `repeatsrc`: an endless stream that costs the host next to nothing.
 *
 * It repeats one pageable frame of noise. With `use-pool=true` it takes buffers from downstream's
 * pool instead, and writes one byte of each, as a capture card would fill it without the CPU.
 * A buffer's offset is the time at which it left, from gst_util_get_timestamp(). */
#pragma once

void tx_bench_register_repeat_source(void);
