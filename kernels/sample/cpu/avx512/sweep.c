#include "kernels/sample/cpu/avx512/sweep.h"

#include "common/vector/vector.h"

enum {
  WINDOW = 2 * VEC_WORDS, /* the columns that one permute chooses from */
};

/* One tap of a vector of samples. */
typedef struct Taps {
  VecI32 index; /* in their window */
  VecF32 weight;
} Taps;

struct TxSweep {
  int n_vectors, n_taps, n_pixels, bytes;
  int starts[TX_RUN / VEC_WORDS]; /* of the windows */
  _Alignas(VEC_BYTES) float scales[TX_RUN];
  float *columns; /* the sums down, channel by channel */
  Taps taps[];
};

static ptrdiff_t column_pitch(int n_pixels) {
  return (tx_div_up(n_pixels + WINDOW, VEC_WORDS) | 1) * VEC_WORDS;
}

size_t tx_sweep_size(int width, int n_taps, int n_pixels) {
  return sizeof(TxSweep) + sizeof(Taps) * tx_div_up(width, VEC_WORDS) * n_taps +
         4 * sizeof(float) * column_pitch(n_pixels);
}

bool tx_plan_sweep(TxSweep *sweep, const TxTap *taps, const TxNorm *norms, int width, int n_taps,
                   int n_pixels, int bytes) {
  sweep->n_vectors = tx_div_up(width, VEC_WORDS);
  sweep->n_taps = n_taps;
  sweep->n_pixels = n_pixels;
  sweep->bytes = bytes;
  for (int v = 0; v < sweep->n_vectors; v++) {
    Taps *own = sweep->taps + v * n_taps;
    int first = INT32_MAX, last = 0;
    for (int i = 0; i < VEC_WORDS; i++) {
      int x = tx_min(v * VEC_WORDS + i, width - 1);
      sweep->scales[v * VEC_WORDS + i] = norms[x].scale;
      for (int t = 0; t < n_taps; t++) {
        TxTap tap = taps[x * n_taps + t];
        own[t].index[i] = tap.index;
        own[t].weight[i] = tap.weight;
        first = tx_min(first, tap.index);
        last = tx_max(last, tap.index);
      }
    }
    if (last - first >= WINDOW)
      return false;
    sweep->starts[v] = first;
    for (int t = 0; t < n_taps; t++)
      own[t].index -= first;
  }
  sweep->columns = (float *)(sweep->taps + sweep->n_vectors * n_taps);
  memset(sweep->columns, 0, sizeof(float) * bytes * column_pitch(n_pixels));
  return n_pixels >= VEC_WORDS;
}

TX_INLINE void add_columns(const uint8_t *const *rows, const VecF32 *weights, int n_rows, int bytes,
                           ptrdiff_t x, VecF32 *sums) {
  for (int j = 0; j < n_rows; j++) {
    const uint8_t *at = rows[j] + x * bytes;
    VecU8 pixels = bytes == 1 ? (VecU8)vec_load_widened(at) : vec_load_pixels(at, bytes);
    VEC_UNROLL
    for (int c = 0; c < bytes; c++) {
      VecU32 order = vec_pixel_starts(bytes) + (0x80808000u + c);
      VecU32 codes = bytes == 1             ? (VecU32)pixels
                     : bytes != 3 && c == 0 ? (VecU32)pixels & 0xff
                     : bytes != 3 && c == bytes - 1 ? (VecU32)pixels >> 8 * c
                                                    : (VecU32)vec_shuffle(pixels, (VecU8)order);
      sums[c] = vec_fma(weights[j], vec_to_floats((VecI32)codes), sums[c]);
    }
  }
}

/* The last vector overlaps the one before it. */
TX_INLINE void sum_down(TxSweep *sweep, TxPlane from, ptrdiff_t ahead, const TxTap *taps,
                        int n_rows, int bytes) {
  const uint8_t *rows[TX_MOST_SWEPT_TAPS];
  VecF32 weights[TX_MOST_SWEPT_TAPS];
  for (int j = 0; j < n_rows; j++) {
    rows[j] = tx_plane_row(from, taps[j].index);
    weights[j] = vec_all_floats(taps[j].weight);
  }
  const int n = sweep->n_pixels;
  const ptrdiff_t pitch = column_pitch(n);
  float *columns = sweep->columns;
  for (int next = 0; next < n; next += VEC_WORDS) {
    const ptrdiff_t x = tx_min(next, n - VEC_WORDS);
    for (int j = n_rows - 2; j < n_rows; j++)
      tx_prefetch((uintptr_t)rows[j] + x * bytes + ahead, 1);
    VecF32 sums[4] = {0};
    add_columns(rows, weights, n_rows, bytes, x, sums);
    for (int c = 0; c < bytes; c++)
      vec_store_floats(columns + c * pitch + x, sums[c]);
  }
}

TX_INLINE void sum_across(const TxSweep *sweep, int n_taps, int bytes, float row_scale, float *to,
                          ptrdiff_t to_pitch) {
  const ptrdiff_t pitch = column_pitch(sweep->n_pixels);
  const float *columns = sweep->columns;
  for (ptrdiff_t v = 0, n = sweep->n_vectors; v < n; v++) {
    VecF32 windows[4][2], sums[4] = {0};
    for (int c = 0; c < bytes; c++)
      for (int k = 0; k < 2; k++)
        windows[c][k] = vec_load_floats(columns + c * pitch + sweep->starts[v] + k * VEC_WORDS);
    for (int t = 0; t < n_taps; t++) {
      const Taps taps = sweep->taps[v * n_taps + t];
      for (int c = 0; c < bytes; c++)
        sums[c] = vec_fma(taps.weight,
                          _mm512_permutex2var_ps(windows[c][0], (Raw)taps.index, windows[c][1]),
                          sums[c]);
    }
    const VecF32 scale = vec_load_floats(sweep->scales + v * VEC_WORDS) * row_scale;
    for (int c = 0; c < bytes; c++)
      vec_store_floats(to + c * to_pitch + v * VEC_WORDS, sums[c] * scale);
  }
}

void tx_sweep_row(TxSweep *sweep, TxPlane from, ptrdiff_t ahead, const TxTap *row_taps, int n_rows,
                  float row_scale, float *to, ptrdiff_t to_pitch) {
  /* Four taps are those of cubic, and of antialias down to half the size: too few for a loop. */
  if (n_rows == 4)
    TX_WITH_BYTES(sweep->bytes, sum_down(sweep, from, ahead, row_taps, 4, BYTES))
  else
    TX_WITH_BYTES(sweep->bytes, sum_down(sweep, from, ahead, row_taps, n_rows, BYTES))
  if (sweep->n_taps == 4)
    TX_WITH_BYTES(sweep->bytes, sum_across(sweep, 4, BYTES, row_scale, to, to_pitch))
  else
    TX_WITH_BYTES(sweep->bytes, sum_across(sweep, sweep->n_taps, BYTES, row_scale, to, to_pitch))
}
