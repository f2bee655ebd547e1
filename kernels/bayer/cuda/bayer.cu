/* A thread makes 4x4 pixels from the 8x8 samples around them, which it loads at once. A warp's
 * stores of a row are contiguous. Each thread starts on a sample that is not green, so the grid may
 * begin a row above the frame. */
#include "common/device/cuda/launch.cuh"
#include "common/device/cuda/words.cuh"
#include "kernels/bayer/cuda/shapes.h"

constexpr int COLUMNS = TX_BAYER_THREAD_COLUMNS, ROWS = TX_BAYER_THREAD_ROWS, REACH = 2;

template <int Bytes> struct Window {
  uint32_t rows[ROWS + 2 * REACH][2 * Bytes];

  /* From the thread's first pixel. A byte comes with the next of its colour in the upper half of
   * the word: the filters are linear, and so work on both at once. */
  __device__ __forceinline__ int at(int x, int y) const {
    const uint32_t *row = rows[REACH + y];
    int i = REACH + x;
    if (Bytes == 2)
      return (int)sample_of<2>(row, i);
    uint32_t word = i / 2 == 1 ? __byte_perm(row[0], row[1], 0x5432) : row[i / 4];
    return (int)__byte_perm(word, 0, i % 2 ? 0x4341 : 0x4240);
  }
};

/* A window that lies inside the frame. */
template <int Bytes> TX_DEVICE Window<Bytes> load_window(TxPlane in, int x, int y) {
  Window<Bytes> window;
  const uint8_t *row = tx_plane_pixel(in, x, y - REACH, Bytes);
  uint32_t loaded[ROWS + 2 * REACH][2 + Bytes];
  TX_UNROLL
  for (int r = 0; r < ROWS + 2 * REACH; r++, row += in.pitch) {
    TX_UNROLL
    for (int i = 0; i < 2 + Bytes; i++)
      loaded[r][i] = __ldg((const uint32_t *)row + i - 1);
  }
  issue_loads();
  TX_UNROLL
  for (int r = 0; r < ROWS + 2 * REACH; r++) {
    TX_UNROLL
    for (int i = 0; i < 2 * Bytes; i++)
      window.rows[r][i] =
          Bytes == 1 ? __byte_perm(loaded[r][i], loaded[r][i + 1], 0x5432) : loaded[r][i];
  }
  return window;
}

/* Any other, sample by sample. */
template <int Bytes> TX_DEVICE Window<Bytes> gather_window(TxPlane in, int x, int y) {
  Window<Bytes> window;
  TX_UNROLL
  for (int r = 0; r < ROWS + 2 * REACH; r++) {
    const uint8_t *row = tx_plane_row(in, tx_bayer_reflect(y - REACH + r, in.height));
    uint32_t samples[COLUMNS + 2 * REACH];
    TX_UNROLL
    for (int i = 0; i < COLUMNS + 2 * REACH; i++) {
      unsigned column = tx_bayer_reflect(x - REACH + i, in.width);
      samples[i] = Bytes == 1 ? row[column] : ((const uint16_t *)row)[column];
    }
    TX_UNROLL
    for (int i = 0; i < 2 * Bytes; i++)
      window.rows[r][i] = join_samples<Bytes>(&samples[i * 4 / Bytes]);
  }
  return window;
}

template <int Bytes> TX_DEVICE Window<Bytes> read_window(const TxBayerJob &job, int x, int y) {
  bool inside = x > 0 && x + COLUMNS + 4 / Bytes <= job.in.width && y >= REACH &&
                y + ROWS + REACH <= job.in.height;
  Window<Bytes> window =
      inside ? load_window<Bytes>(job.in, x, y) : gather_window<Bytes>(job.in, x, y);
  if (Bytes == 2 && job.big_endian) {
    TX_UNROLL
    for (int i = 0; i < (ROWS + 2 * REACH) * 2 * Bytes; i++) {
      uint32_t &word = window.rows[i / (2 * Bytes)][i % (2 * Bytes)];
      word = __byte_perm(word, 0, 0x2301);
    }
  }
  return window;
}

template <int Bytes> TX_DEVICE TxBayerSums sums_at(const Window<Bytes> &w, int x, int y) {
  auto above_and_below = [&](int column) { return w.at(column, y - 1) + w.at(column, y + 1); };
  return {w.at(x, y),
          w.at(x - 1, y) + w.at(x + 1, y),
          above_and_below(x),
          above_and_below(x - 1) + above_and_below(x + 1),
          w.at(x - 2, y) + w.at(x + 2, y),
          w.at(x, y - 2) + w.at(x, y + 2)};
}

/* For each channel, a row of the thread's pixels. */
struct Codes {
  uint32_t at[3][COLUMNS];
};

/* The codes of two levels that share a word. */
template <TxBayerTone Tone>
TX_DEVICE uint2 pair_codes(const TxBayerLevels &levels, float scale, int pair) {
  constexpr uint32_t BOTH = 0x10001, LIFT = 4096; /* no level is lower than its negative */
  if (Tone == TX_TONE_ROUNDED) {
    uint32_t lifted = pair + (LIFT + 8) * BOTH;
    uint32_t codes = __vminu2(__vmaxu2(lifted, LIFT * BOTH), (LIFT + 4095) * BOTH) >> 4;
    return make_uint2(sample_of<1>(&codes, 0), sample_of<1>(&codes, 2));
  }
  uint32_t lifted = pair + LIFT * BOTH;
  return make_uint2(tx_bayer_code(Tone, &levels, scale, (int)(sample_of<2>(&lifted, 0) - LIFT)),
                    tx_bayer_code(Tone, &levels, scale, (int)(sample_of<2>(&lifted, 1) - LIFT)));
}

template <TxBayerMethod Method, TxBayerTone Tone, int Bytes>
TX_DEVICE Codes make_codes(const TxBayerJob &job, const Window<Bytes> &window, int y) {
  bool has_last = (job.first_x != 0) != (y % 2 != 0);
  Codes codes;
  TX_UNROLL
  for (int x = 0; x < 2 * Bytes; x++) {
    TxBayerSums sums = sums_at(window, x, y);
    TxBayerPixel pixel =
        (x + y) % 2 ? tx_bayer_at_green(Method, sums) : tx_bayer_at_color(Method, sums);
    int in_order[3] = {has_last ? pixel.other_color : pixel.row_color, pixel.green,
                       has_last ? pixel.row_color : pixel.other_color};
    TX_UNROLL
    for (int c = 0; c < 3; c++) {
      if constexpr (Bytes == 1) {
        uint2 pair = pair_codes<Tone>(job.levels, job.levels.scales[c], in_order[c]);
        codes.at[c][x] = pair.x;
        codes.at[c][x + 2] = pair.y;
      } else {
        codes.at[c][x] = tx_bayer_code(Tone, &job.levels, job.levels.scales[c], in_order[c]);
      }
    }
  }
  return codes;
}

template <TxBayerPacking Packing, int Bytes>
TX_DEVICE void write_plane(const Codes &codes, int channel, TxPlane plane, int x, int y) {
  constexpr int SAMPLES = Packing <= TX_BAYER_TO_PLANES    ? 1
                          : Packing == TX_BAYER_TO_TRIPLES ? 3
                                                           : 4;
  constexpr int N = SAMPLES * Bytes;
  uint32_t samples[COLUMNS * SAMPLES], words[N];
  TX_UNROLL
  for (int s = 0; s < COLUMNS * SAMPLES; s++)
    samples[s] = tx_bayer_sample(Packing, s % SAMPLES, Bytes, codes.at[channel][s / SAMPLES],
                                 codes.at[1][s / SAMPLES], codes.at[2][s / SAMPLES]);
  TX_UNROLL
  for (int i = 0; i < N; i++)
    words[i] = join_samples<Bytes>(&samples[i * 4 / Bytes]);
  stream_words(tx_plane_pixel(plane, x, y, N), words);
}

template <int Bytes>
TX_DEVICE void write_row(const TxBayerJob &job, const Codes &codes, int x, int y) {
  if (job.packing == TX_BAYER_TO_ALPHA_LAST) {
    write_plane<TX_BAYER_TO_ALPHA_LAST, Bytes>(codes, 0, job.out[0], x, y);
  } else if (job.packing == TX_BAYER_TO_ALPHA_FIRST) {
    write_plane<TX_BAYER_TO_ALPHA_FIRST, Bytes>(codes, 0, job.out[0], x, y);
  } else if (job.packing == TX_BAYER_TO_GRAY) {
    write_plane<TX_BAYER_TO_GRAY, Bytes>(codes, 0, job.out[0], x, y);
  } else if (job.packing == TX_BAYER_TO_TRIPLES) {
    write_plane<TX_BAYER_TO_TRIPLES, 1>(codes, 0, job.out[0], x, y);
  } else {
    TX_UNROLL
    for (int c = 0; c < 3; c++)
      write_plane<TX_BAYER_TO_PLANES, Bytes>(codes, c, job.out[c], x, y);
  }
}

/* Sample by sample: for the end of a row, and for rows that are not aligned. */
TX_DEVICE void write_samples(const TxBayerJob &job, Codes codes, int x, int y) {
  int n = tx_bayer_pixel_samples(job.packing);
  bool planar = job.packing == TX_BAYER_TO_PLANES;
#pragma unroll 1
  for (int column = x; column < tx_min(x + COLUMNS, job.in.width); column++) {
#pragma unroll 1
    for (int s = 0; s < (planar ? 3 : n); s++) {
      uint32_t sample =
          tx_bayer_sample(planar ? TX_BAYER_TO_TRIPLES : job.packing, s, job.out_bytes,
                          codes.at[0][0], codes.at[1][0], codes.at[2][0]);
      uint8_t *to = tx_plane_pixel(job.out[planar ? s : 0], planar ? column : column * n + s, y,
                                   job.out_bytes);
      if (job.out_bytes == 1)
        *to = (uint8_t)sample;
      else
        *(uint16_t *)to = (uint16_t)sample;
    }
    TX_UNROLL
    for (int i = 0; i < 3 * (COLUMNS - 1); i++)
      codes.at[i % 3][i / 3] = codes.at[i % 3][i / 3 + 1];
  }
}

template <TxBayerMethod Method, TxBayerTone Tone, int Bytes>
TX_DEVICE void run(const TxBayerJob &job) {
  int x = (blockIdx.x * TX_BAYER_BLOCK_WIDTH + threadIdx.x) * COLUMNS;
  int top = (blockIdx.y * TX_BAYER_BLOCK_HEIGHT + threadIdx.y) * ROWS - tx_bayer_rows_above(&job);
  await_earlier_work();
  if (x >= job.in.width || top >= job.in.height)
    return;
  Window<Bytes> window = read_window<Bytes>(job, x, top);
  TX_UNROLL
  for (int r = 0; r < ROWS; r++) {
    int y = top + r;
    if (y < 0 || y >= job.in.height)
      continue;
    Codes codes = make_codes<Method, Tone>(job, window, r);
    if (x + COLUMNS > job.aligned_width)
      write_samples(job, codes, x, y);
    else if (Tone == TX_TONE_ROUNDED || job.out_bytes == 1)
      write_row<1>(job, codes, x, y);
    else
      write_row<2>(job, codes, x, y);
  }
}

constexpr int THREADS = TX_BAYER_BLOCK_WIDTH * TX_BAYER_BLOCK_HEIGHT;

constexpr int blocks_for(TxBayerTone tone) {
  return resident_blocks(THREADS, tone == TX_TONE_ROUNDED ? 1024 : 768, 768);
}

#define KERNEL(name, method, tone, bytes)                                                          \
  extern "C" __global__ void __launch_bounds__(THREADS, blocks_for(tone))                          \
      name(const __grid_constant__ TxBayerJob job) {                                               \
    run<method, tone, bytes>(job);                                                                 \
  }
#define KERNELS(way, tone, bytes)                                                                  \
  KERNEL(tx_malvar_##way, TX_BAYER_MALVAR, tone, bytes)                                            \
  KERNEL(tx_bilinear_##way, TX_BAYER_BILINEAR, tone, bytes)

KERNELS(rounded_8, TX_TONE_ROUNDED, 1)
KERNELS(linear_8, TX_TONE_LINEAR, 1)
KERNELS(linear_16, TX_TONE_LINEAR, 2)
KERNELS(power_8, TX_TONE_POWER, 1)
KERNELS(power_16, TX_TONE_POWER, 2)
