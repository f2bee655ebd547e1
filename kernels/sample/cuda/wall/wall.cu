/* A thread makes one word of each of a block's rows, whichever pixels its bytes belong to. It finds
 * their taps across once, and each lane of a warp finds those of one row for all. */
#include "common/device/cuda/words.cuh"
#include "kernels/sample/cuda/direct/weigh.cuh"
#include "kernels/sample/cuda/wall/panes.h"

TX_DEVICE TxTapPair taps_at(const TxPane &pane, TxPaneAxis axis, int sub, int n, int i) {
  TxTapPair pair =
      tx_tap_pair((axis.start + axis.step * i) >> (sub & 1), pane.filter == TX_PANE_NEAREST);
  return {tx_clamp(pair.first, 0, n - 1), tx_clamp(pair.second, 0, n - 1), pair.weight};
}

/* Those of one byte of the output's row, in bytes of the input's. */
TX_DEVICE TxTapPair byte_taps(const TxPane &pane, int byte) {
  int bytes = pane.pixel_bytes;
  unsigned within = tx_clamp(byte, 0, pane.width * bytes - 1);
  int x = bytes == 3 ? within / 3 : within >> bytes / 2, channel = within - x * bytes;
  TxTapPair pair = taps_at(pane, pane.across, pane.sub_x, pane.in_width, x);
  return {pair.first * bytes + channel, pair.second * bytes + channel, pair.weight};
}

template <class Word>
TX_DEVICE uint32_t load(const TxPane &pane, const uint8_t *column, uint32_t row) {
  return __ldg((const Word *)(column + (uint64_t)row * pane.in_pitch));
}

/* A reader loads what the word needs of one row, and sorts that into the two taps of each byte. */

/* For taps that lie within eight bytes. */
struct NearReader {
  struct Row {
    uint32_t words[3];
  };
  const uint8_t *columns[3];
  uint32_t shift, picks[2];

  __device__ NearReader(const TxPane &pane, const TxTapPair (&taps)[4], int first, int last)
      : shift(8 * ((uintptr_t)(pane.in + first) % 4)), picks() {
    TX_UNROLL
    for (int i = 0; i < 3; i++)
      columns[i] = (const uint8_t *)((uintptr_t)(pane.in + min(first + 4 * i, last)) & ~3ull);
    TX_UNROLL
    for (int i = 0; i < 4; i++)
      picks[i / 2] |= (taps[i].first - first + 16 * (taps[i].second - first)) << 8 * (i % 2);
  }
  __device__ __forceinline__ Row read(const TxPane &pane, uint32_t y) const {
    return {{load<uint32_t>(pane, columns[0], y), load<uint32_t>(pane, columns[1], y),
             load<uint32_t>(pane, columns[2], y)}};
  }
  __device__ __forceinline__ uint32_t pairs(const Row &row, int half) const {
    return __byte_perm(__funnelshift_r(row.words[0], row.words[1], shift),
                       __funnelshift_r(row.words[1], row.words[2], shift), picks[half]);
  }
};

struct FarReader {
  struct Row {
    uint32_t bytes[8];
  };
  const TxTapPair (&taps)[4];

  __device__ __forceinline__ Row read(const TxPane &pane, uint32_t y) const {
    Row row;
    TX_UNROLL
    for (int i = 0; i < 8; i++)
      row.bytes[i] = load<uint8_t>(
          pane, pane.in + (uint32_t)(i % 2 ? taps[i / 2].second : taps[i / 2].first), y);
    return row;
  }
  __device__ __forceinline__ uint32_t pairs(const Row &row, int half) const {
    return join_samples<1>(&row.bytes[4 * half]);
  }
};

/* A maker loads the two rows under a word, and makes the word of them. */

/* tx_blend_bytes() */
template <class Reader> struct ByteMaker {
  using Row = typename Reader::Row;
  Reader reader;
  uint32_t weights[4]; /* of a byte's taps, in the halves */

  __device__ ByteMaker(const Reader &reader, const TxTapPair (&taps)[4]) : reader(reader) {
    TX_UNROLL
    for (int i = 0; i < 4; i++)
      weights[i] = (taps[i].weight >> 24) * 0xffff + 256;
  }
  __device__ __forceinline__ Row read(const TxPane &pane, uint32_t y) const {
    return reader.read(pane, y);
  }
  __device__ __forceinline__ uint32_t make(const TxPane &, const Row &top, const Row &bottom,
                                           uint32_t weight) const {
    uint32_t y = weight >> 24, sums[4];
    TX_UNROLL
    for (int i = 0; i < 4; i++) {
      auto across = [&](const Row &row) {
        uint32_t pairs = reader.pairs(row, i / 2);
        return i % 2 ? __dp2a_hi(weights[i], pairs, 0u) : __dp2a_lo(weights[i], pairs, 0u);
      };
      sums[i] = across(top) * (256 - y) + 0x8000 + across(bottom) * y;
    }
    return __byte_perm(__byte_perm(sums[0], sums[1], 0x62), __byte_perm(sums[2], sums[3], 0x62),
                       0x5410);
  }
};

template <bool flattens> struct WeightedMaker {
  using Row = uint2;
  TxTapPair taps;

  __device__ __forceinline__ Row read(const TxPane &pane, uint32_t y) const {
    return {load<uint32_t>(pane, pane.in + (uint32_t)taps.first, y),
            load<uint32_t>(pane, pane.in + (uint32_t)taps.second, y)};
  }
  __device__ __forceinline__ uint32_t make(const TxPane &pane, Row top, Row bottom,
                                           uint32_t weight) const {
    return weigh<flattens>({top.x, top.y, bottom.x, bottom.y}, pane.alpha_byte, pane.ground,
                           taps.weight, weight);
  }
};

/* A thread's words. The first and the last of a row may reach past it. */
struct Column {
  int byte, top, rows;
};

template <int batch, class Maker>
TX_DEVICE void make_column(const TxPane &pane, const Column &column, const Maker &maker) {
  TxTapPair own =
      taps_at(pane, pane.down, pane.sub_y, pane.in_height, column.top + threadIdx.x % WARP_SIZE);
  uint8_t *at = pane.out + ((int64_t)column.top * pane.out_pitch + column.byte);
  int begin = max(-column.byte, 0), end = min(pane.width * pane.pixel_bytes - column.byte, 4);
  await_earlier_work();
#pragma unroll 1
  for (int done = 0; done < column.rows; done += batch) {
    typename Maker::Row tops[batch], bottoms[batch];
    TX_UNROLL
    for (int k = 0; k < batch; k++) {
      tops[k] = maker.read(pane, __shfl_sync(ALL_LANES, own.first, done + k));
      bottoms[k] = maker.read(pane, __shfl_sync(ALL_LANES, own.second, done + k));
    }
    issue_loads();
    uint32_t words[batch];
    TX_UNROLL
    for (int k = 0; k < batch; k++)
      words[k] =
          maker.make(pane, tops[k], bottoms[k], __shfl_sync(ALL_LANES, own.weight, done + k));
    if (end - begin == 4 && done + batch <= column.rows) {
      TX_UNROLL
      for (int k = 0; k < batch; k++, at += pane.out_pitch)
        tx_store_word(at, 4, words[k]);
      continue;
    }
    TX_UNROLL
    for (int k = 0; k < batch; k++, at += pane.out_pitch) {
#pragma unroll 1
      for (int i = begin; i < end && done + k < column.rows; i++)
        tx_store_word(at + i, 1, words[k] >> 8 * i);
    }
  }
}

TX_DEVICE void blend_column(const TxPane &pane, const Column &column) {
  TxTapPair taps[4];
  int first = INT32_MAX, last = 0;
  TX_UNROLL
  for (int i = 0; i < 4; i++) {
    taps[i] = byte_taps(pane, column.byte + i);
    first = min(first, taps[i].first);
    last = max(last, taps[i].second);
  }
  if (__all_sync(ALL_LANES, last - first < 8))
    make_column<TX_WALL_BATCH>(pane, column, ByteMaker(NearReader(pane, taps, first, last), taps));
  else
    make_column<1>(pane, column, ByteMaker(FarReader{taps}, taps));
}

extern "C" __global__ void __launch_bounds__(TX_WALL_THREADS,
                                             resident_blocks(TX_WALL_THREADS, 1024, 768))
    tx_wall(const __grid_constant__ TxWallJob job) {
  const TxPane &pane = job.panes[last_at_most(job.n_panes, blockIdx.x,
                                              [&](int i) { return job.panes[i].first_block; })];
  unsigned number = blockIdx.x - pane.first_block, row = number / pane.columns;
  int word = (number - row * pane.columns) * TX_WALL_THREADS + threadIdx.x;
  int top = row * job.block_rows;
  Column column = {4 * word - (int)((uintptr_t)pane.out % 4), top,
                   min(job.block_rows, pane.height - top)};
  if (__all_sync(ALL_LANES, column.byte >= pane.width * pane.pixel_bytes))
    return;
  if (pane.filter <= TX_PANE_LINEAR) {
    blend_column(pane, column);
    return;
  }
  TxTapPair taps = byte_taps(pane, 4 * min(word, pane.width - 1));
  if (pane.filter == TX_PANE_FLATTENED)
    make_column<TX_WALL_BATCH>(pane, column, WeightedMaker<true>{taps});
  else
    make_column<TX_WALL_BATCH>(pane, column, WeightedMaker<false>{taps});
}
