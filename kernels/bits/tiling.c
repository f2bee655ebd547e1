#include "kernels/bits/tiling.h"

#include "kernels/bits/job.h"

#ifndef LOG2_MAX_LANES
#define LOG2_MAX_LANES 5
#define LOG2_MIN_LANES 5
#define LOG2_BLOCK_THREADS 7
#define LOG2_MAX_THREADS 8
#endif

extern const unsigned char tx_bits_fatbin[];

static int log2_up(uint32_t value) {
  return value > 1 ? 32 - __builtin_clz(value - 1) : 0;
}

/* Granlund and Montgomery's multiplier, less its top bit. */
static TxDivisor divisor(uint32_t value) {
  int shift = log2_up(value);
  return (TxDivisor){value, (((UINT64_C(1) << shift) - value) << 32) / value + 1, shift};
}

static TxBitsTiling tile_part(const TxBitsJob *job, const TxBitsPart *part) {
  int depth = part->columns.depth;
  int strip_columns = job->gray == TX_SIDE_LINES ? 4 : 32;
  /* Zeros are written up to the end of a line, but only its columns are read. */
  int n_strips = job->target == TX_SIDE_LINES ? (int)((part->lines.bytes + 3) / 4)
                                              : tx_div_up(part->columns.count, strip_columns);
  int lane_strips = tx_bits_lane_strips(depth);
  int n_lanes = tx_max(tx_div_up(n_strips, lane_strips), 1);

  int log2_stack = tx_min(log2_up(tx_div_up(depth, 4)), LOG2_MAX_THREADS - LOG2_MIN_LANES);
  int log2_lanes = tx_min(log2_up(n_lanes), tx_min(LOG2_MAX_LANES, LOG2_MAX_THREADS - log2_stack));
  int slice_bytes = tx_min(depth, 4 << log2_stack);

  /* Padding between strips spreads a warp over the banks. It must not cut a 16-byte chunk. */
  int span = strip_columns * slice_bytes;
  while (span < 96 || span % 16 != 0)
    span *= 2;

  return (TxBitsTiling){
      .log2_threads = log2_lanes + log2_stack,
      .log2_lanes = log2_lanes,
      .slice_bytes = slice_bytes,
      .n_slices = divisor(tx_div_up(depth, slice_bytes)),
      .tiles_across = divisor(tx_div_up(n_lanes, 1 << log2_lanes)),
      .run = divisor(slice_bytes < depth ? (uint32_t)slice_bytes : part->columns.row_bytes),
      .span = divisor(span),
  };
}

static const TxCudaFunction *choose_function(const TxBitsJob *job) {
  static const TxCudaFunction functions[2][2] = {
      {{tx_bits_fatbin, "tx_bits_to_columns"}, {tx_bits_fatbin, "tx_bits_to_lines"}},
      {{tx_bits_fatbin, "tx_bits_from_gray_lines"}, {tx_bits_fatbin, "tx_bits_to_gray_lines"}},
  };
  return &functions[job->gray == TX_SIDE_LINES][job->target == TX_SIDE_LINES];
}

TxCudaLaunch tx_bits_plan_cuda(void *data, const TxGpuInfo *gpu) {
  TxBitsJob *job = data;
  int log2_threads = LOG2_BLOCK_THREADS;
  for (int p = 0; p < job->n_parts; p++) {
    job->parts[p].tiling = tile_part(job, &job->parts[p]);
    log2_threads = tx_max(log2_threads, job->parts[p].tiling.log2_threads);
  }

  int n_blocks = 0;
  for (int p = 0; p < job->n_parts; p++) {
    const TxBitsTiling *tiling = &job->parts[p].tiling;
    int n_tiles = job->parts[p].n_bands * tiling->tiles_across.value * tiling->n_slices.value;
    n_blocks += tx_div_up(n_tiles, 1 << (log2_threads - tiling->log2_threads));
    job->end_blocks[p] = n_blocks;
  }
  return (TxCudaLaunch){
      .function = choose_function(job),
      .grid = {n_blocks, 1, 1},
      .block = {1 << log2_threads, 1, 1},
      .shared_bytes = TX_BITS_THREAD_SHARED_BYTES << log2_threads,
  };
}
