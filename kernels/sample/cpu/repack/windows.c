#include "kernels/sample/cpu/repack/windows.h"

#include <string.h>

/* The bytes of a vector that no window covers yet. */
typedef struct Wanted {
  TxShuffler by;
  const TxRow *rows[TX_GATHER_VECTOR];
  int offsets[TX_GATHER_VECTOR];
} Wanted;

static int count_lanes(TxShuffler by) {
  return by.vector_bytes / by.window_bytes;
}

static int last_window_start(TxShuffler by, const TxRow *row) {
  return row->width * row->pixel_bytes - by.window_bytes;
}

/* Where a window begins for the lowest byte that bytes `first` to `end` want of the row: at its
 * pixel's first byte, which keeps loads aligned. */
static int window_start(const Wanted *wanted, const TxRow *row, int first, int end) {
  int lowest = INT32_MAX;
  for (int i = first; i < end; i++)
    if (wanted->rows[i] == row)
      lowest = tx_min(lowest, wanted->offsets[i]);
  if (lowest == INT32_MAX)
    return 0;
  return tx_min(row->pixel_bytes == 3 ? lowest : lowest - lowest % row->pixel_bytes,
                last_window_start(wanted->by, row));
}

static bool one_window_covers(const Wanted *wanted, const TxRow *row) {
  const TxShuffler by = wanted->by;
  int end = window_start(wanted, row, 0, by.vector_bytes) + by.window_bytes;
  for (int i = 0; i < by.vector_bytes; i++)
    if (wanted->rows[i] == row && wanted->offsets[i] >= end)
      return false;
  return true;
}

/* Places a window whose row is set, and strikes what it covers from `wanted`. */
static void place_window(TxWindow *window, Wanted *wanted) {
  const TxShuffler by = wanted->by;
  const TxRow *row = window->row;
  bool together = one_window_covers(wanted, row);
  for (int lane = 0, first = 0; lane < count_lanes(by); lane++, first += by.window_bytes)
    window->starts[lane] = together ? window_start(wanted, row, 0, by.vector_bytes)
                                    : window_start(wanted, row, first, first + by.window_bytes);
  for (int i = 0; i < by.vector_bytes; i++) {
    int index = wanted->offsets[i] - window->starts[i / by.window_bytes];
    bool inside = wanted->rows[i] == row && index < by.window_bytes;
    window->shuffle[i] = inside ? (uint8_t)index : 0x80;
    if (inside)
      wanted->rows[i] = NULL;
  }
}

/* Makes a stride that thins out a row read it in whole vectors, if its bytes allow. */
static bool try_thinning(TxStride *stride, const Wanted *wanted) {
  const TxShuffler by = wanted->by;
  const TxWindow first = stride->windows[0];
  const int n = stride->n_windows, start = first.starts[0];
  if (count_lanes(by) == 1 || (n != 2 && n != 4) || first.advance != n * by.vector_bytes)
    return false;
  const int piece = by.window_bytes / n;
  const int room = first.row->width * first.row->pixel_bytes - start;
  for (int i = 0; i < by.vector_bytes; i++)
    if (wanted->rows[i] != first.row || wanted->offsets[i] < start ||
        (wanted->offsets[i] - start) / by.window_bytes != i / piece)
      return false;
  if (room < stride->n_vectors * first.advance)
    return false;

  for (int w = 0; w < n; w++) {
    TxWindow *window = &stride->windows[w];
    memset(window->shuffle, 0x80, sizeof window->shuffle);
    for (int lane = 0; lane < count_lanes(by); lane++) {
      int turn = w * count_lanes(by) + lane;
      window->starts[lane] = start + turn * by.window_bytes;
      for (int i = 0; i < piece; i++)
        window->shuffle[lane * by.window_bytes + w * piece + i] =
            (uint8_t)(wanted->offsets[turn * piece + i] - window->starts[lane]);
    }
  }
  return true;
}

static bool are_lanes_apart_by(TxShuffler by, const TxStride *stride, int bytes) {
  for (int w = 0; w < stride->n_windows; w++)
    for (int lane = 1; lane < count_lanes(by); lane++)
      if (stride->windows[w].starts[lane] - stride->windows[w].starts[lane - 1] != bytes)
        return false;
  return true;
}

/* As many vectors from byte `start` on as can share their shuffles. NULL if windows will not do. */
static const TxStride *add_stride(TxGather *gather, TxShuffler by, int most, int start) {
  if (gather->n_strides == most)
    return NULL;
  TxStride *stride = &gather->strides[gather->n_strides++];
  stride->start = start;
  stride->n_vectors = 1 + (gather->size - by.vector_bytes - start) / gather->period;
  stride->n_windows = 0;

  Wanted wanted = {.by = by};
  const TxPick *picks[TX_GATHER_VECTOR];
  for (int i = 0; i < by.vector_bytes; i++) {
    const TxPick *pick = picks[i] = &gather->picks[(start + i) % gather->group_bytes];
    int group = (start + i) / gather->group_bytes;
    stride->operands[i] = pick->operand;
    wanted.rows[i] = pick->row;
    wanted.offsets[i] = pick->row ? tx_pick_offset(pick, group) : 0;
    if (pick->row && pick->pixel + group * pick->advance < 0)
      stride->n_vectors = 1;
  }

  const Wanted all = wanted;
  for (int i = 0; i < by.vector_bytes; i++) {
    while (wanted.rows[i]) {
      const TxRow *row = wanted.rows[i];
      if (stride->n_windows == TX_GATHER_WINDOWS || last_window_start(by, row) < 0)
        return NULL;
      TxWindow *window = &stride->windows[stride->n_windows++];
      window->row = row;
      window->advance = picks[i]->advance * row->pixel_bytes * gather->period / gather->group_bytes;
      place_window(window, &wanted);
      for (int lane = 0; lane < count_lanes(by); lane++) {
        int room = last_window_start(by, row) - window->starts[lane];
        stride->n_vectors = tx_min(stride->n_vectors, 1 + room / window->advance);
      }
    }
  }
  stride->lanes = try_thinning(stride, &all)                        ? TX_LANES_THINNED
                  : are_lanes_apart_by(by, stride, 0)               ? TX_LANES_TOGETHER
                  : are_lanes_apart_by(by, stride, by.window_bytes) ? TX_LANES_ADJACENT
                                                                    : TX_LANES_APART;
  return stride;
}

static bool add_strides(TxGather *gather, TxShuffler by, int most) {
  const int last = gather->size - by.vector_bytes;
  for (int phase = 0; phase < gather->period; phase += by.vector_bytes) {
    for (int start = phase; start <= last;) {
      const TxStride *stride = add_stride(gather, by, most, start);
      if (!stride)
        return false;
      start += stride->n_vectors * gather->period;
    }
  }
  return last >= 0 && (last % by.vector_bytes == 0 || add_stride(gather, by, most, last));
}

void tx_plan_windows(TxGather *gather, TxShuffler by, TxStridePool *pool) {
  gather->period = by.vector_bytes * (gather->group_bytes % 3 ? 1 : 3);
  gather->n_strides = 0;
  gather->strides = pool->strides + pool->n_taken;
  if (!add_strides(gather, by, TX_POOL_STRIDES - pool->n_taken))
    gather->n_strides = 0;
  pool->n_taken += gather->n_strides;
}
