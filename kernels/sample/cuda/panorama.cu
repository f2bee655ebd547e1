/* tx_direct_curved and tx_convert_curved again, for the warps of tx_warp_is_panoramic(). */
#define TX_PANORAMA_KERNELS
#define LANE_ROWS 2

#include "kernels/sample/cuda/convert/convert-run.cuh"
#include "kernels/sample/cuda/direct/direct-run.cuh"

extern "C" __global__ void __launch_bounds__(TX_DIRECT_THREADS, 640 / TX_DIRECT_THREADS)
    tx_panorama_direct(TX_JOB_PARAMETER) {
  sample_curved_block(job);
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 512 / TX_TILE_THREADS)
    tx_panorama_convert(TX_JOB_PARAMETER) {
  convert_curved_block(job);
}
