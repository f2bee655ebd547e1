/* A thread makes one word of each row of a band. It works out once where that word's fields come
 * from, so a sample costs a load and a few shifts, whatever the formats. The blocks of all planes
 * of a band run together, and share a packed input in the cache. */
#include "common/device/cuda/launch.cuh"
#include "kernels/recode/cuda/shapes.h"
#include "kernels/recode/job.h"
#include "kernels/sample/math/pixel.h"

/* Where a tap lies in each row of the input. */
struct Tap {
  uint32_t byte, shift;
};

/* One field of the thread's word. */
template <int TAPS> struct Field {
  const uint8_t *data;
  uint32_t pitch, mask, shift, weight;
  int component;
  Tap taps[TAPS == 4 ? 2 : 1];
};

TX_DEVICE Tap find_tap(const TxCodedFrame &in, const TxCodedComponent &component, unsigned x) {
  unsigned period = x / component.per_period;
  TxFieldSpot spot = component.spots[x - period * component.per_period];
  return {4 * (period * in.planes[component.plane].period + spot.word), spot.shift};
}

template <int TAPS>
TX_DEVICE Field<TAPS> find_field(const TxRecodeJob &job, TxFieldSpot spot, int period) {
  const TxCodedComponent &from = job.in.components[spot.component];
  const TxCodedComponent &to = job.out.components[spot.component];
  const TxCodedPlane &plane = job.in.planes[from.plane];
  int x = min(period * to.per_period + spot.sample, to.width - 1);
  TxRecodeTaps columns = tx_recode_taps(job.across[spot.component], x, from.width);
  Field<TAPS> field = {plane.data,
                       (uint32_t)plane.pitch,
                       from.mask,
                       (uint32_t)(spot.shift - (TAPS > 1 && job.keeps_fraction ? TX_SUM_BITS : 0)),
                       columns.weight,
                       spot.component,
                       {find_tap(job.in, from, columns.first)}};
  if constexpr (TAPS == 4)
    field.taps[1] = find_tap(job.in, from, columns.second);
  return field;
}

template <int TAPS>
TX_DEVICE uint32_t code_at(const TxRecodeJob &job, const Field<TAPS> &field, int tap,
                           const uint8_t *at) {
  uint32_t word = __byte_perm(__ldg((const uint32_t *)at), 0, job.in.byte_order);
  return word >> field.taps[tap].shift & field.mask;
}

template <int TAPS>
TX_DEVICE uint32_t read_code(const TxRecodeJob &job, const Field<TAPS> &field, int tap, int y) {
  return code_at(job, field, tap, field.data + (y * field.pitch + field.taps[tap].byte));
}

template <int TAPS>
TX_DEVICE uint32_t make_code(const TxRecodeJob &job, const Field<TAPS> &field, TxRecodeTaps rows) {
  auto column = [&](int tap) {
    return tx_recode_blend(read_code(job, field, tap, rows.first),
                           read_code(job, field, tap, rows.second), rows.weight);
  };
  if constexpr (TAPS == 1)
    return read_code(job, field, 0, rows.first);
  else if constexpr (TAPS == 2)
    return tx_recode_round(8 * column(0), job.keeps_fraction);
  else
    return tx_recode_round(tx_recode_blend(column(0), column(1), field.weight), job.keeps_fraction);
}

template <int TAPS> TX_DEVICE bool is_chroma(const Field<TAPS> &field) {
  return field.component == 1 || field.component == 2;
}

template <int FIELDS, int TAPS>
TX_DEVICE uint32_t make_word(const TxRecodeJob &job, const Field<TAPS> (&fields)[FIELDS], int y) {
  TxRecodeTaps whole = {y, y, 0},
               chroma = tx_recode_taps(job.down[1], y, job.in.components[1].height);
  uint32_t word = job.out.filler;
  TX_UNROLL
  for (const Field<TAPS> &field : fields)
    word |= make_code(job, field, is_chroma(field) ? chroma : whole) << field.shift;
  return __byte_perm(word, 0, job.out.byte_order);
}

/* Where chroma has half the output's rows, four words from an even row on need four rows of any
 * field, and word i lies between rows (i + 1) / 2 and the next. Codes are floats from 2^23 up, so
 * that one fused step blends and rounds as the definition does. */
template <int FIELDS>
TX_DEVICE void make_doubled_words(const TxRecodeJob &job, const Field<2> (&fields)[FIELDS], int y,
                                  uint32_t (&words)[4]) {
  float codes[FIELDS][4];
  uint32_t start = job.out.filler;
  TX_UNROLL
  for (int k = 0; k < FIELDS; k++) {
    start -= TX_INTEGER_BIAS_BITS << fields[k].shift;
    TX_UNROLL
    for (int i = 0; i < 4; i++) {
      int chroma_row = tx_clamp(y / 2 - 1 + i, 0, job.in.components[1].height - 1);
      uint32_t row = is_chroma(fields[k]) ? chroma_row : y + i;
      const uint8_t *at = fields[k].data + fields[k].taps[0].byte + (uint64_t)row * fields[k].pitch;
      codes[k][i] = __uint_as_float(code_at(job, fields[k], 0, at) | TX_INTEGER_BIAS_BITS);
    }
  }
  TX_UNROLL
  for (int i = 0; i < 4; i++) {
    uint32_t word = start;
    int above = (i + 1) / 2;
    TX_UNROLL
    for (int k = 0; k < FIELDS; k++) {
      float weight = is_chroma(fields[k]) ? (job.down[1].start + 8 + 4 * i - 8 * above) / 8.0f
                                          : (float)(i - above);
      float code = fmaf(weight, codes[k][above + 1] - codes[k][above], codes[k][above]);
      word += __float_as_uint(code) * (1u << fields[k].shift);
    }
    words[i] = __byte_perm(word, 0, job.out.byte_order);
  }
}

template <int FIELDS, int TAPS, bool DOUBLES = false>
TX_DEVICE void make_column(const TxRecodeJob &job, const TxCodedPlane &plane, unsigned word) {
  /* The rows whose loads are under way together. */
  constexpr int BATCH = DOUBLES || FIELDS * TAPS <= 4 ? 4 : 2;
  unsigned period = word / plane.period;
  Field<TAPS> fields[FIELDS];
  TX_UNROLL
  for (int k = 0; k < FIELDS; k++)
    fields[k] = find_field<TAPS>(job, plane.spots[word - period * plane.period][k], (int)period);
  int band = BATCH * tx_div_up(plane.rows, BATCH * (int)gridDim.y), y = (int)blockIdx.y * band;
  int end = min(y + band, plane.rows), bytes = plane.row_bytes - 4 * (int)word;
  uint8_t *column = plane.data + 4 * word;
  uint32_t pitch = (uint32_t)plane.pitch;
  await_earlier_work();
#pragma unroll 1
  for (; bytes >= 4 && y + BATCH <= end; y += BATCH) {
    uint32_t words[BATCH];
    if constexpr (DOUBLES) {
      make_doubled_words(job, fields, y, words);
    } else {
      TX_UNROLL
      for (int i = 0; i < BATCH; i++)
        words[i] = make_word(job, fields, y + i);
    }
    TX_UNROLL
    for (int i = 0; i < BATCH; i++)
      *(uint32_t *)(column + (y + i) * pitch) = words[i];
  }
#pragma unroll 1
  for (; bytes > 0 && y < end; y++) {
    uint32_t made = make_word(job, fields, y);
    for (int i = 0; i < min(bytes, 4); i++)
      column[y * pitch + i] = (uint8_t)(made >> 8 * i);
  }
}

template <int FIELDS, int MOST_TAPS, bool DOUBLES> TX_DEVICE void run(const TxRecodeJob &job) {
  int p = 0;
  while ((int)blockIdx.x >= job.first_blocks[p + 1])
    p++;
  const TxCodedPlane &plane = job.out.planes[p];
  unsigned word = (blockIdx.x - job.first_blocks[p]) * TX_RECODE_THREADS + threadIdx.x;
  if (MOST_TAPS > 1 && plane.n_taps > 1)
    make_column<FIELDS, MOST_TAPS, DOUBLES>(job, plane, word);
  else
    make_column<FIELDS, 1>(job, plane, word);
}

#define KERNEL(name, ...)                                                                          \
  extern "C" __global__ void __launch_bounds__(TX_RECODE_THREADS)                                  \
      name(const __grid_constant__ TxRecodeJob job) {                                              \
    run<__VA_ARGS__>(job);                                                                         \
  }
#define KERNELS(fields)                                                                            \
  KERNEL(tx_recode_##fields##x1, fields, 1, false)                                                 \
  KERNEL(tx_recode_##fields##x2, fields, 2, false)                                                 \
  KERNEL(tx_recode_##fields##x4, fields, 4, false)                                                 \
  KERNEL(tx_recode_##fields##x2_doubled, fields, 2, true)

KERNELS(2)
KERNELS(3)
KERNELS(4)
KERNEL(tx_recode_6x1, 6, 1, false)
