#include "kernels/sample/cpu/picker.h"

#include "common/vector/vector.h"

/* Where in the result vector `index` lies. The last overlaps the one before it. */
TX_INLINE int vector_start(int index, int size) {
  return tx_min(index * VEC_BYTES, size - VEC_BYTES);
}

/* Covers the bytes of the row that make one group of the result, from the lowest up. Returns how
 * many windows that takes, or more than there are. */
static int plan_windows(TxPicker *picker, int group, int32_t wanted[WINDOW_BYTES]) {
  const int32_t covered = INT32_MAX;
  int n_windows = 0;
  for (int w = 0; w <= TX_PICK_WINDOWS; w++) {
    int32_t lowest = covered;
    for (int i = 0; i < WINDOW_BYTES; i++)
      lowest = tx_min(lowest, wanted[i]);
    if (lowest == covered)
      break;
    if (lowest < 0 || w == TX_PICK_WINDOWS)
      return TX_PICK_WINDOWS + 1;

    int32_t start = picker->starts[w][group] = tx_min(lowest, picker->row_bytes - WINDOW_BYTES);
    uint8_t *restrict shuffle = picker->shuffles[w] + group * WINDOW_BYTES;
    for (int i = 0; i < WINDOW_BYTES; i++) {
      bool inside = wanted[i] - start < WINDOW_BYTES;
      shuffle[i] = (uint8_t)(inside ? wanted[i] - start : -1);
      wanted[i] = inside ? covered : wanted[i];
    }
    n_windows++;
  }
  for (int w = n_windows; w < TX_PICK_WINDOWS; w++) {
    picker->starts[w][group] = picker->starts[0][group];
    memset(picker->shuffles[w] + group * WINDOW_BYTES, -1, WINDOW_BYTES);
  }
  return n_windows;
}

/* Where in the row a group's bytes come from, from byte `first` of the result on. Padding repeats a
 * pixel's last byte. Pairs to blend come channel by channel. */
TX_INLINE void list_bytes(const TxPicker *picker, unsigned first, unsigned to_bytes, bool zips,
                          int32_t *restrict wanted) {
  const int16_t *index = picker->index + first / to_bytes;
  const int from_bytes = picker->from_bytes;
  if (to_bytes == 3) {
    for (unsigned i = 0, byte = first % 3; i < WINDOW_BYTES; i++, byte++)
      wanted[i] = index[byte / 3] * 3 + (int)(byte % 3);
    return;
  }
  for (ptrdiff_t i = 0; i < WINDOW_BYTES / (2 * to_bytes); i++)
    for (ptrdiff_t k = 0; k < 2 * to_bytes; k++)
      wanted[2 * to_bytes * i + k] = index[2 * i + (zips ? k % 2 : k / to_bytes)] * from_bytes +
                                     tx_min((int)(zips ? k / 2 : k % to_bytes), from_bytes - 1);
}

TX_INLINE void pick_vector(const TxPicker *picker, const uint8_t *row, ptrdiff_t ahead,
                           int n_windows, const uint16_t *weights, bool blends, ptrdiff_t index,
                           ptrdiff_t byte, uint8_t *to) {
  if (VEC_BYTES == TX_CACHE_LINE || n_windows > 1 || index % 2 == 0)
    tx_prefetch((uintptr_t)row + picker->starts[0][index * VEC_WINDOWS] + ahead,
                n_windows * VEC_BYTES);
  VecU8 picked = {0};
  TX_UNROLL_FULLY
  for (int w = 0; w < n_windows; w++) {
    const uint8_t *windows[VEC_WINDOWS];
    TX_UNROLL_FULLY
    for (int k = 0; k < VEC_WINDOWS; k++)
      windows[k] = row + picker->starts[w][index * VEC_WINDOWS + k];
    VecU8 bytes = vec_load_windows(windows),
          indexes = vec_load(picker->shuffles[w] + index * VEC_BYTES);
    picked |= n_windows == 1 ? vec_pick_all(bytes, indexes) : vec_pick(bytes, indexes);
  }
  if (blends)
    picked = (VecU8)vec_blend_byte_pairs(picked, vec_load((const uint8_t *)weights + byte));
  vec_store(to + byte, picked);
}

TX_INLINE void pick_vectors(const TxPicker *picker, const uint8_t *row, int n_windows, bool blends,
                            uint8_t *to) {
  const uint16_t *weights = picker->weights;
  const ptrdiff_t size = picker->count * picker->to_bytes, ahead = picker->ahead;
  ptrdiff_t i = 0;
#pragma GCC unroll 2
  for (; i < (size - 1) / VEC_BYTES; i++)
    pick_vector(picker, row, ahead, n_windows, weights, blends, i, i * VEC_BYTES, to);
  pick_vector(picker, row, ahead, n_windows, weights, blends, i, size - VEC_BYTES, to);
}

#define DEFINE_PICK(n_windows)                                                                     \
  static void pick_from_##n_windows(const TxPicker *picker, const uint8_t *row, void *to) {        \
    if (picker->weights)                                                                           \
      pick_vectors(picker, row, n_windows, true, to);                                              \
    else                                                                                           \
      pick_vectors(picker, row, n_windows, false, to);                                             \
  }
DEFINE_PICK(1)
DEFINE_PICK(2)
DEFINE_PICK(3)
DEFINE_PICK(4)

void TX_CPU_OWN(tx_plan_pick)(TxPicker *picker) {
  static const TxPickFunc by_windows[] = {pick_from_1, pick_from_2, pick_from_3, pick_from_4};
  const int size = picker->count * picker->to_bytes;
  if (picker->row_bytes < WINDOW_BYTES || size < VEC_BYTES) {
    VEC_NARROWER(tx_plan_pick)(picker);
    return;
  }
  int n_windows = 1;
  for (int g = 0; g < tx_div_up(size, VEC_BYTES) * VEC_WINDOWS; g++) {
    int32_t wanted[WINDOW_BYTES];
    int first = vector_start(g / VEC_WINDOWS, size) + g % VEC_WINDOWS * WINDOW_BYTES;
    if (picker->weights)
      TX_WITH_BYTES(picker->to_bytes, list_bytes(picker, first, BYTES, true, wanted))
    else
      TX_WITH_BYTES(picker->to_bytes, list_bytes(picker, first, BYTES, false, wanted))
    n_windows = tx_max(n_windows, plan_windows(picker, g, wanted));
    if (n_windows > TX_PICK_WINDOWS)
      return;
  }
  picker->run = by_windows[n_windows - 1];
}
