/* A cell of a piece, and its place in shared memory. */
#pragma once

#include "kernels/compose/cuda/shapes.h"
#include "kernels/sample/cuda/tile.cuh"

extern __shared__ TxReadyItem ready_items[];

/* It is a Tile among the piece's samples, whose `part` is a store. That is past the last if the
 * piece has no such cell. */
TX_DEVICE Tile find_cell(const TxBlendJob &job, const TxGpuPiece &piece, int number) {
  TxRect rect = piece.scene.rect;
  int store = 0, n_stores = job.output.n_stores;
  for (; store < n_stores; store++) {
    int count = tx_count_cells(&job.stores[store], rect, piece.cell_rows);
    if (number < count)
      break;
    number -= count;
  }
  const TxBlendStore &own = job.stores[min(store, n_stores - 1)];
  int across = tx_cells_across(&own, rect);
  int x = number % across * TX_TILE_WIDTH, y = number / across * piece.cell_rows;
  return {store, x, y, min(((rect.width - 1) >> own.x.sub) + 1 - x, TX_TILE_WIDTH),
          min(((rect.height - 1) >> own.y.sub) + 1 - y, piece.cell_rows)};
}

/* Where the items leave a cell's words. Each has a plane for each of its store's targets. */
struct Scratch {
  uint8_t *base;
  int plane_samples, item_bytes;

  __device__ Scratch(const TxGpuBlendJob &job, const TxGpuPiece &piece)
      : base((uint8_t *)&ready_items[job.n_ready]), plane_samples(TX_TILE_WIDTH * piece.cell_rows),
        item_bytes(plane_samples * job.sample_bytes) {}

  __device__ __forceinline__ uint8_t *plane(int item, int target, int word_bytes) const {
    return base + (item * item_bytes + target * plane_samples * word_bytes);
  }
};
