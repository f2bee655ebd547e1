/* A thread takes eight bytes of several pairs of rows. It starts all its loads at once, and each
 * serves up to four missing rows. */
#include <type_traits>

#include "common/device/cuda/launch.cuh"
#include "common/device/cuda/words.cuh"
#include "kernels/fields/cuda/shapes.h"

constexpr int PAIRS = TX_FIELDS_THREAD_PAIRS, WORDS = TX_FIELDS_THREAD_BYTES / 4;

/* Tap t of a thread's missing row r is row r + t here. */
struct Window {
  uint32_t at[TX_N_FIELDS][PAIRS + TX_MOST_TAPS - 1][WORDS];
};

template <bool Adapts, TxWordKind Kind>
TX_DEVICE uint32_t missing_word(TxFieldsRule rule, const Window &window, int pair, int word) {
  constexpr int BYTES = Kind == TX_WORDS_8 ? 1 : Kind == TX_WORDS_10_10_10_2 ? 4 : 2;
  uint32_t made[4 / BYTES];
  TX_UNROLL
  for (int i = 0; i < 4 / BYTES; i++) {
    TxColumn column = {};
    TX_EACH_TAP(Adapts,
                column.at[field][tap] = sample_of<BYTES>(&window.at[field][pair + tap][word], i))
    made[i] = tx_missing_word(Adapts, Kind, rule, &column);
  }
  return join_samples<BYTES>(made);
}

/* `y` is the first missing row, and may be -1. Each has a present row below it. */
template <bool Adapts, TxWordKind Kind>
TX_DEVICE void make_chunks(TxFieldsRule rule, const TxFieldsPlane &plane, int byte, int y) {
  Window window;
  TX_UNROLL
  for (int field = 0; field < TX_N_FIELDS; field++) {
    TX_UNROLL
    for (int row = 0; row < PAIRS + TX_MOST_TAPS - 1; row++) {
      if (tx_n_taps(Adapts, field) == 0 || row >= PAIRS + tx_n_taps(Adapts, field) - 1)
        continue;
      uint2 chunk =
          __ldg((const uint2 *)(tx_field_row(&plane, field, tx_tap_row(field, row, y)) + byte));
      window.at[field][row][0] = chunk.x;
      window.at[field][row][1] = chunk.y;
    }
  }
  issue_loads();
  uint32_t made[PAIRS][WORDS];
  TX_UNROLL
  for (int word = 0; word < WORDS; word++) {
    TX_UNROLL
    for (int pair = 0; pair < PAIRS; pair++)
      made[pair][word] = missing_word<Adapts, Kind>(rule, window, pair, word);
  }
  TX_UNROLL
  for (int pair = 0; pair < PAIRS; pair++) {
    int missing = y + 2 * pair;
    if (missing >= 0 && missing < plane.height)
      stream_words(plane.out + missing * plane.out_pitch + byte, made[pair]);
    if (missing + 1 < plane.height)
      stream_words(plane.out + (missing + 1) * plane.out_pitch + byte,
                   window.at[TX_PRESENT][pair + 2]);
  }
}

/* The same rows, word by word: for the end of a row, and for rows that are not aligned. */
template <bool Adapts, TxWordKind Kind>
TX_DEVICE void make_words(TxFieldsRule rule, const TxFieldsPlane &plane, int byte, int first_row) {
  using Word =
      std::conditional_t<Kind == TX_WORDS_8, uint8_t,
                         std::conditional_t<Kind == TX_WORDS_10_10_10_2, uint32_t, uint16_t>>;
  int end = tx_min(byte + TX_FIELDS_THREAD_BYTES, plane.row_bytes);
#pragma unroll 1
  for (int y = tx_max(first_row, 0); y < tx_min(first_row + 2 * PAIRS, plane.height); y++) {
#pragma unroll 1
    for (int x = byte; x < end; x += sizeof(Word)) {
      Word *out = (Word *)(plane.out + y * plane.out_pitch + x);
      if (y % 2 == plane.parity) {
        *out = *(const Word *)(tx_field_row(&plane, TX_PRESENT, y) + x);
        continue;
      }
      TxColumn column = {};
      TX_EACH_TAP(Adapts,
                  column.at[field][tap] =
                      *(const Word *)(tx_field_row(&plane, field, tx_tap_row(field, tap, y)) + x))
      *out = (Word)tx_missing_word(Adapts, Kind, rule, &column);
    }
  }
}

template <bool Adapts, TxWordKind Kind> TX_DEVICE void run(const TxFieldsJob &job) {
  int index = 0, block = blockIdx.y;
  while (block >= tx_fields_blocks_down(&job.planes[index]))
    block -= tx_fields_blocks_down(&job.planes[index++]);
  const TxFieldsPlane &plane = job.planes[index];
  int byte = (blockIdx.x * TX_FIELDS_BLOCK_WIDTH + threadIdx.x) * TX_FIELDS_THREAD_BYTES;
  int y = block * TX_FIELDS_BLOCK_ROWS + threadIdx.y * 2 * PAIRS - (1 - plane.parity);
  await_earlier_work();
  if (y >= plane.height)
    return;
  if (byte + TX_FIELDS_THREAD_BYTES <= plane.aligned_bytes)
    make_chunks<Adapts, Kind>(job.rule, plane, byte, y);
  else
    make_words<Adapts, Kind>(job.rule, plane, byte, y);
}

constexpr int THREADS = TX_FIELDS_BLOCK_WIDTH * TX_FIELDS_BLOCK_HEIGHT;

#define KERNELS(name, kind)                                                                        \
  extern "C" __global__ void __launch_bounds__(THREADS, resident_blocks(THREADS, 1024))            \
      tx_bob_##name(const __grid_constant__ TxFieldsJob job) {                                     \
    run<false, kind>(job);                                                                         \
  }                                                                                                \
  extern "C" __global__ void __launch_bounds__(THREADS, resident_blocks(THREADS, 512))             \
      tx_adaptive_##name(const __grid_constant__ TxFieldsJob job) {                                \
    run<true, kind>(job);                                                                          \
  }

KERNELS(8, TX_WORDS_8)
KERNELS(16_le, TX_WORDS_16_LE)
KERNELS(16_be, TX_WORDS_16_BE)
KERNELS(10_10_10_2, TX_WORDS_10_10_10_2)
