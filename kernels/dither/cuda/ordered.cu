/* Ordered dither. A thread takes one chunk of several rows, which share their part of the screen.
 */
#include "common/device/cuda/launch.cuh"
#include "common/device/cuda/words.cuh"
#include "kernels/dither/cuda/shapes.h"

template <int N> struct alignas(N < 4 ? 4 * N : 16) Words { uint32_t at[N]; };

/* The screen for N words of a row. */
template <TxDitherWay Way, int N> using Screen = Words<Way == TX_DITHER_BY_THRESHOLD ? N : 2 * N>;

template <TxDitherWay Way, int N>
TX_DEVICE uint32_t screen_word(const TxDitherJob &job, const int32_t *tones,
                               const Screen<Way, N> &screen, int index, uint32_t values) {
  if constexpr (Way == TX_DITHER_BY_THRESHOLD) {
    return __vcmpgeu4(values, screen.at[index]);
  } else {
    uint32_t codes[4]; /* in byte 2 */
    TX_UNROLL
    for (int i = 0; i < 4; i++) {
      uint32_t value = sample_of<1>(&values, i);
      uint32_t tone =
          Way == TX_DITHER_BY_TABLE ? tones[value] : value * tx_tone_step(job.top_level);
      uint32_t offset = screen.at[2 * index + i / 2] >> 16 * (i % 2) & 0xffff;
      codes[i] = tx_ordered_level(tone, offset) * job.code_step + 0x8000;
    }
    return __byte_perm(__byte_perm(codes[0], codes[1], 0x62), __byte_perm(codes[2], codes[3], 0x62),
                       0x5410);
  }
}

/* `bytes` is less than the chunk only at the end of a row. */
template <int N, bool Whole> TX_DEVICE Words<N> load(const uint8_t *from, int bytes) {
  if (Whole)
    return *(const Words<N> *)from;
  Words<N> chunk = {};
  TX_UNROLL
  for (int i = 0; i < 4 * N; i++)
    chunk.at[i / 4] |= i < bytes ? from[i] << 8 * (i % 4) : 0;
  return chunk;
}

template <int N, bool Whole> TX_DEVICE void store(uint8_t *to, const Words<N> &chunk, int bytes) {
  if constexpr (!Whole) {
    TX_UNROLL
    for (int i = 0; i < 4 * N; i++)
      if (i < bytes)
        to[i] = sample_of<1>(chunk.at, i);
  } else {
    stream_words(to, chunk.at);
  }
}

template <TxDitherWay Way, int N, bool Whole, int Rows>
TX_DEVICE void screen_rows(const TxDitherJob &job, const int32_t *tones, int byte, int y,
                           int bytes) {
  const TxDitherPlane &plane = job.planes[blockIdx.z];
  Words<N> chunks[Rows] = {};
  TX_UNROLL
  for (int i = 0; i < Rows; i++)
    if (y + i * TX_SCREEN_SIDE < job.height)
      chunks[i] =
          load<N, Whole>(plane.in + (y + i * TX_SCREEN_SIDE) * plane.in_pitch + byte, bytes);
  unsigned row = (unsigned)y % TX_SCREEN_SIDE;
  unsigned column = job.pixel_bytes == 3 ? (unsigned)byte % tx_screen_period(3)
                                         : (unsigned)byte % tx_screen_period(1);
  Screen<Way, N> screen = Way == TX_DITHER_BY_THRESHOLD
                              ? *(const Screen<Way, N> *)&job.tables->thresholds[row][column]
                              : *(const Screen<Way, N> *)&job.tables->offsets[row][column];
  issue_loads();
  TX_UNROLL
  for (int i = 0; i < Rows; i++) {
    TX_UNROLL
    for (int w = 0; w < N; w++) {
      uint32_t &word = chunks[i].at[w];
      word = (word & plane.kept) | (screen_word<Way, N>(job, tones, screen, w, word) & ~plane.kept);
    }
    if (y + i * TX_SCREEN_SIDE < job.height)
      store<N, Whole>(plane.out + (y + i * TX_SCREEN_SIDE) * plane.out_pitch + byte, chunks[i],
                      bytes);
  }
}

template <TxDitherWay Way, int N> TX_DEVICE void run(const TxDitherJob &job) {
  constexpr int ROWS = TX_ORDERED_THREAD_ROWS;
  static_assert(TX_ORDERED_BLOCK_WIDTH * TX_ORDERED_BLOCK_HEIGHT == 256, "a tone for each thread");
  __shared__ int32_t tones[256];
  unsigned row = blockIdx.y * TX_ORDERED_BLOCK_HEIGHT + threadIdx.y;
  int y = row / TX_SCREEN_SIDE * TX_SCREEN_SIDE * ROWS + row % TX_SCREEN_SIDE;
  int byte = (blockIdx.x * TX_ORDERED_BLOCK_WIDTH + threadIdx.x) * 4 * N;
  int bytes = job.width * job.pixel_bytes - byte;
  await_earlier_work();
  if (Way == TX_DITHER_BY_TABLE) {
    int value = threadIdx.y * TX_ORDERED_BLOCK_WIDTH + threadIdx.x;
    tones[value] = job.tables->tones[value];
    __syncthreads();
  }
  if (bytes >= 4 * N) {
    screen_rows<Way, N, true, ROWS>(job, tones, byte, y, bytes);
  } else if (bytes > 0) {
#pragma unroll 1
    for (int i = 0; i < ROWS; i++)
      screen_rows<Way, N, false, 1>(job, tones, byte, y + i * TX_SCREEN_SIDE, bytes);
  }
}

#define KERNEL(name, way, chunk_bytes)                                                             \
  extern "C" __global__ void __launch_bounds__(256, resident_blocks(256, 1536))                    \
      name(const __grid_constant__ TxDitherJob job) {                                              \
    run<way, (chunk_bytes) / 4>(job);                                                              \
  }

KERNEL(tx_dither_threshold_4, TX_DITHER_BY_THRESHOLD, 4)
KERNEL(tx_dither_threshold_16, TX_DITHER_BY_THRESHOLD, 16)
KERNEL(tx_dither_product_4, TX_DITHER_BY_PRODUCT, 4)
KERNEL(tx_dither_product_16, TX_DITHER_BY_PRODUCT, 16)
KERNEL(tx_dither_table_4, TX_DITHER_BY_TABLE, 4)
KERNEL(tx_dither_table_16, TX_DITHER_BY_TABLE, 16)
