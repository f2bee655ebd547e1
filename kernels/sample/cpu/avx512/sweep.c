#include "kernels/sample/cpu/avx512/sweep.h"

#include "kernels/sample/cpu/vector/pack.h"

enum {
  WINDOW = 2 * VEC_WORDS, /* the columns that one permute chooses from */
  MOST_VECTORS = TX_RUN / VEC_WORDS,
};

/* Two taps of a vector of samples. */
typedef struct TapPair {
  VecU32 indexes; /* in their window, 16 bits each */
  VecF32 weights[2];
} TapPair;

/* Rows of floats hold one channel after the other. */
struct TxSweep {
  TxSweepShape shape;
  bool narrow;     /* one vector is window enough */
  ptrdiff_t pitch; /* from channel to channel */
  float *sums;
  float *rows[TX_MOST_SWEPT_TAPS]; /* of the source, which become floats only once */
  int held[TX_MOST_SWEPT_TAPS];    /* which those are */
  int starts[MOST_VECTORS];        /* of the windows */
  VecF32 scales[MOST_VECTORS];
  TapPair pairs[];
};

static ptrdiff_t channel_pitch(const TxSweepShape *shape) {
  return (tx_div_up(shape->from.width + WINDOW, VEC_WORDS) | 1) * VEC_WORDS;
}

/* As many as make whole vectors of bytes. */
static int count_vectors(const TxSweepShape *shape) {
  return tx_div_up(shape->width, VEC_BYTES) * (VEC_BYTES / VEC_WORDS);
}

size_t tx_sweep_size(const TxSweepShape *shape) {
  return sizeof(TxSweep) + sizeof(TapPair) * count_vectors(shape) * shape->n_across / 2 +
         sizeof(float) * channel_pitch(shape) * shape->bytes * (1 + shape->n_down);
}

static bool plan_vector(TxSweep *sweep, int v, const TxTap *taps, const TxNorm *norms) {
  const int n_taps = sweep->shape.n_across;
  TapPair *pairs = sweep->pairs + v * n_taps / 2;
  int first = INT32_MAX, last = 0;
  for (int i = 0; i < VEC_WORDS; i++) {
    const int x = tx_min(v * VEC_WORDS + i, sweep->shape.width - 1);
    sweep->scales[v][i] = norms[x].scale;
    for (int t = 0; t < n_taps; t += 2) {
      const TxTap *two = &taps[x * n_taps + t];
      pairs[t / 2].indexes[i] = (uint32_t)two[0].index + ((uint32_t)two[1].index << 16);
      for (int k = 0; k < 2; k++) {
        pairs[t / 2].weights[k][i] = two[k].weight;
        first = tx_min(first, two[k].index);
        last = tx_max(last, two[k].index);
      }
    }
  }
  sweep->starts[v] = first;
  for (int t = 0; t < n_taps / 2; t++)
    pairs[t].indexes -= (uint32_t)first * 0x10001;
  sweep->narrow &= last - first < VEC_WORDS;
  return last - first < WINDOW;
}

bool tx_plan_sweep(TxSweep *sweep, const TxSweepShape *shape, const TxTap *taps,
                   const TxNorm *norms) {
  sweep->shape = *shape;
  sweep->narrow = true;
  for (int v = 0; v < count_vectors(shape); v++)
    if (!plan_vector(sweep, v, taps, norms))
      return false;
  sweep->pitch = channel_pitch(shape);
  sweep->sums = (float *)(sweep->pairs + count_vectors(shape) * shape->n_across / 2);
  const ptrdiff_t row_floats = sweep->pitch * shape->bytes;
  memset(sweep->sums, 0, sizeof(float) * row_floats);
  for (int j = 0; j < shape->n_down; j++) {
    sweep->rows[j] = sweep->sums + (1 + j) * row_floats;
    sweep->held[j] = -1;
    memset(sweep->rows[j], 0, sizeof(float) * row_floats);
  }
  return shape->from.width >= VEC_WORDS;
}

/* The last vector overlaps the one before it. */
TX_INLINE void convert_row(const TxSweep *sweep, int y, int bytes, float *to) {
  const uint8_t *row = tx_plane_row(sweep->shape.from, y);
  const ptrdiff_t n = sweep->shape.from.width, pitch = sweep->pitch, ahead = sweep->shape.ahead;
  for (ptrdiff_t next = 0; next < n; next += VEC_WORDS) {
    const ptrdiff_t x = next < n - VEC_WORDS ? next : n - VEC_WORDS;
    tx_prefetch((uintptr_t)row + x * bytes + ahead, 1);
    VecU8 pixels =
        bytes == 1 ? (VecU8)vec_load_widened(row + x) : vec_load_pixels(row + x * bytes, bytes);
    for (int c = 0; c < bytes; c++) {
      VecU8 order = (VecU8)(vec_pixel_starts(bytes) + (0x80808000u + c));
      VecU8 codes = bytes == 1 ? pixels : vec_shuffle(pixels, order);
      vec_store_floats(to + c * pitch + x, vec_to_floats((VecI32)codes));
    }
  }
}

static bool reads_row(const TxTap *taps, int n_taps, int y) {
  bool any = false;
  for (int j = 0; j < n_taps; j++)
    any |= taps[j].index == y;
  return any;
}

/* Row y as floats. If it is new, it takes the room of one that none of the taps read. */
static const float *hold_row(TxSweep *sweep, const TxTap *taps, int y) {
  const int n_taps = sweep->shape.n_down;
  for (int slot = 0; slot < n_taps; slot++)
    if (sweep->held[slot] == y)
      return sweep->rows[slot];
  int slot = 0;
  while (reads_row(taps, n_taps, sweep->held[slot]))
    slot++;
  sweep->held[slot] = y;
  TX_WITH_BYTES(sweep->shape.bytes, convert_row(sweep, y, BYTES, sweep->rows[slot]))
  return sweep->rows[slot];
}

TX_INLINE void sum_down(TxSweep *sweep, const TxTap *taps, int n_taps) {
  const float *rows[TX_MOST_SWEPT_TAPS];
  for (int j = 0; j < n_taps; j++)
    rows[j] = hold_row(sweep, taps, taps[j].index);
  VecF32 weights[TX_MOST_SWEPT_TAPS];
  for (int j = 0; j < n_taps; j++)
    weights[j] = vec_all_floats(taps[j].weight);
  float *sums = sweep->sums;
  const ptrdiff_t n = sweep->pitch * (sweep->shape.bytes - 1) + sweep->shape.from.width;
#pragma GCC unroll 2
  for (ptrdiff_t i = 0; i < n; i += VEC_WORDS) {
    VecF32 sum = {0};
    for (int j = 0; j < n_taps; j++)
      sum = vec_fma(weights[j], vec_load_floats(rows[j] + i), sum);
    vec_store_floats(sums + i, sum);
  }
}

void tx_sweep_down(TxSweep *sweep, const TxTap *taps){
    TX_WITH_BYTES(sweep->shape.n_down / 2, sum_down(sweep, taps, 2 * BYTES))}

/* Gives each channel of vector v of the samples. */
TX_INLINE void sum_across(const TxSweep *sweep, const float *columns, ptrdiff_t pitch, int n_pairs,
                          bool narrow, int bytes, ptrdiff_t v, float row_scale, VecF32 *sums) {
  VecF32 windows[4][2];
  for (int c = 0; c < bytes; c++) {
    sums[c] = (VecF32){0};
    for (int k = 0; k < (narrow ? 1 : 2); k++)
      windows[c][k] = vec_load_floats(columns + c * pitch + sweep->starts[v] + k * VEC_WORDS);
  }
  for (int t = 0; t < n_pairs; t++) {
    const TapPair *pair = &sweep->pairs[v * n_pairs + t];
    TX_UNROLL_FULLY
    for (int k = 0; k < 2; k++) {
      const Raw indexes = (Raw)(pair->indexes >> 16 * k);
      for (int c = 0; c < bytes; c++)
        sums[c] = vec_fma(pair->weights[k],
                          narrow ? _mm512_permutexvar_ps(indexes, windows[c][0])
                                 : _mm512_permutex2var_ps(windows[c][0], indexes, windows[c][1]),
                          sums[c]);
    }
  }
  for (int c = 0; c < bytes; c++)
    sums[c] *= sweep->scales[v] * row_scale;
}

TX_INLINE void sweep_floats(const TxSweep *sweep, int n_pairs, bool narrow, int bytes,
                            float row_scale, float *to, ptrdiff_t to_pitch) {
  const float *columns = sweep->sums;
  const ptrdiff_t pitch = sweep->pitch;
  for (ptrdiff_t v = 0, n = tx_div_up(sweep->shape.width, VEC_WORDS); v < n; v++) {
    VecF32 sums[4];
    sum_across(sweep, columns, pitch, n_pairs, narrow, bytes, v, row_scale, sums);
    for (int c = 0; c < bytes; c++)
      vec_store_floats(to + c * to_pitch + v * VEC_WORDS, sums[c]);
  }
}

TX_INLINE void sweep_pixels(const TxSweep *sweep, int n_pairs, bool narrow, int bytes,
                            float row_scale, uint8_t *to, size_t to_pitch) {
  const float *columns = sweep->sums;
  const ptrdiff_t pitch = sweep->pitch, n = sweep->shape.width, count = count_packed(bytes);
  uint8_t last[VEC_BYTES];
  for (ptrdiff_t x = 0; x < n; x += count) {
    tx_prefetch((uintptr_t)to + x * bytes + to_pitch, 1);
    VecI32 codes[4];
    TX_UNROLL_FULLY
    for (int k = 0; k < count / VEC_WORDS; k++) {
      VecF32 sums[4];
      sum_across(sweep, columns, pitch, n_pairs, narrow, bytes, (size_t)x / VEC_WORDS + k,
                 row_scale, sums);
      for (int c = 0; c < bytes; c++)
        codes[k * bytes + c] = vec_round(sums[c]);
    }
    store_codes(x + count <= n ? to + x * bytes : last, bytes, codes);
  }
  memcpy(to + n / count * count * bytes, last, n % count * bytes);
}

/* Four taps are those of cubic, and of antialias down to half the size: too few for a loop. */
#define WITH_TAPS_AND_BYTES(function, sweep, ...)                                                  \
  if ((sweep)->shape.n_across == 4 && (sweep)->narrow)                                             \
    TX_WITH_BYTES((sweep)->shape.bytes, function(sweep, 2, true, BYTES, __VA_ARGS__))              \
  else if ((sweep)->shape.n_across == 4)                                                           \
    TX_WITH_BYTES((sweep)->shape.bytes, function(sweep, 2, false, BYTES, __VA_ARGS__))             \
  else                                                                                             \
    TX_WITH_BYTES((sweep)->shape.bytes,                                                            \
                  function(sweep, (sweep)->shape.n_across / 2, false, BYTES, __VA_ARGS__))

void tx_sweep_across(const TxSweep *sweep, float row_scale, float *to, ptrdiff_t pitch) {
  WITH_TAPS_AND_BYTES(sweep_floats, sweep, row_scale, to, pitch)
}

void tx_sweep_to_pixels(const TxSweep *sweep, float row_scale, uint8_t *to, size_t pitch) {
  WITH_TAPS_AND_BYTES(sweep_pixels, sweep, row_scale, to, pitch)
}
