/* TX_METHOD_CONVERT: nearest or linear, from any format to any other, under any map. */
#include "kernels/sample/cuda/convert/convert-run.cuh"
#include "kernels/sample/cuda/convert/packed-walk.cuh"

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS,
                                             resident_blocks(TX_TILE_THREADS, 768, 512))
    tx_convert_affine(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job.item);
  await_earlier_work();
  Run run = find_run(job.item, tile);
  convert_run(job, tile, run, AffineLocator(job.item, tile, run));
}

/* A block takes a tile of chroma, and the two tiles of luma over it. */
extern "C" __global__ void __launch_bounds__(TX_DIRECT_THREADS,
                                             resident_blocks(TX_DIRECT_THREADS, 768, 512))
    tx_convert_packed(TX_JOB_PARAMETER) {
  const TxSampleItem &item = job.item;
  Tile chroma = find_tile(item);
  chroma.part = 1;
  Tile pixels = {0, 2 * chroma.x, chroma.y, 2 * chroma.width, chroma.height};
  Box box = {ramp_range(item.parts[0].u, pixels), ramp_range(item.parts[0].v, pixels)};
  if (is_leading_block())
    prefetch_packed<TX_DIRECT_THREADS>(item.sources[1], box);
  await_earlier_work();
  if (walk_packed<TX_DIRECT_THREADS>(job, chroma, box))
    return;
#pragma unroll 1
  for (int x = 0; x < 3 * TX_TILE_WIDTH; x += TX_TILE_WIDTH) {
    Tile luma = {0, pixels.x + x, pixels.y, min(pixels.width - x, TX_TILE_WIDTH), pixels.height};
    Tile tile = x < 2 * TX_TILE_WIDTH ? luma : chroma;
    Run run = find_run<TX_DIRECT_THREADS>(item, tile);
    convert_run(job, tile, run, AffineLocator(item, tile, run));
  }
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 512 / TX_TILE_THREADS)
    tx_convert_curved(TX_JOB_PARAMETER) {
  convert_curved_block(job);
}
