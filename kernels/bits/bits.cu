/* A tile's lines go between memory and registers, a word per thread and line, so that a warp
 * touches 128 bytes in a row. Its columns go through shared memory, in 16-byte chunks. */
#include <type_traits>

#include "kernels/bits/job.h"
#include "kernels/bits/transpose.h"

#define DEVICE static __device__ __forceinline__
#define KEEP_ROLLED _Pragma("unroll 1")

extern __shared__ uint4 dynamic_shared[];

/* One thread's view of its tile. */
struct Tile {
  const TxBitsJob &job;
  const TxBitsPart &part;
  int index;
  int thread, n_threads;
  int band;
  int first_strip; /* of the tile */
  int lane;        /* the thread's first strip, counted from there */
  int first_byte;  /* of the tile's slice of a column */
  int byte;        /* the thread's first of up to four, counted from there */
  uint8_t *shared;
};

/* For n < 2^31. */
DEVICE uint32_t divide(uint32_t n, TxDivisor divisor) {
  return (__umulhi(n, divisor.multiplier) + n) >> divisor.shift;
}

DEVICE Tile find_tile(const TxBitsJob &job) {
  int p = 0, block = blockIdx.x;
  TX_UNROLL
  for (int next = 1; next < TX_BITS_MAX_PARTS; next++)
    p += block >= job.first_blocks[next];

  Tile tile = {job, job.parts[p]};
  const TxBitsTiling &tiling = tile.part.tiling;
  tile.index = (block - job.first_blocks[p]) * (blockDim.x >> tiling.log2_threads) +
               (threadIdx.x >> tiling.log2_threads);
  tile.n_threads = 1 << tiling.log2_threads;
  tile.thread = threadIdx.x & (tile.n_threads - 1);

  int slice = divide(tile.index, tiling.tiles_across);
  tile.first_strip = (tile.index - slice * tiling.tiles_across.value) * tiling.strips;
  tile.lane = tile.thread & ((1 << tiling.log2_lanes) - 1);
  tile.band = divide(slice, tiling.n_slices);
  slice -= tile.band * tiling.n_slices.value;
  /* The last slice steps back to end with the column, and so does some bytes twice. */
  tile.first_byte = min(slice * tiling.slice_bytes, tile.part.columns.depth - tiling.slice_bytes);
  tile.byte = 4 * (tile.thread >> tiling.log2_lanes);
  tile.shared =
      (uint8_t *)dynamic_shared + (threadIdx.x - tile.thread) * TX_BITS_THREAD_SHARED_BYTES;
  return tile;
}

/* Byte `offset` of the tile's columns. */
DEVICE uint8_t *in_shared(const Tile &tile, uint32_t offset) {
  return tile.shared + offset + 4 * divide(offset, tile.part.tiling.span);
}

/* ---- Columns, between memory and shared memory */

/* The padding leaves shared memory aligned to words only. */
template <typename Chunk> DEVICE void copy_chunk(void *to, const void *from) {
  using Item = typename std::conditional<sizeof(Chunk) == 1, uint8_t, uint32_t>::type;
  TX_UNROLL
  for (unsigned i = 0; i < sizeof(Chunk) / sizeof(Item); i++)
    ((Item *)to)[i] = ((const Item *)from)[i];
}

/* Moves bytes [from, to) of the tile's columns, which begin at `start` of their stream. */
template <TxBitsSide Target, typename Chunk>
DEVICE void move_chunks(const Tile &tile, uint32_t start, uint32_t from, uint32_t to) {
  constexpr int IN_FLIGHT = 8;
  const TxBitsTiling &tiling = tile.part.tiling;
  uint8_t *data = tile.part.columns.data + tile.first_byte;
  uint32_t step = tile.n_threads * sizeof(Chunk);
  KEEP_ROLLED
  for (from += tile.thread * sizeof(Chunk); from < to; from += IN_FLIGHT * step) {
    Chunk chunks[IN_FLIGHT], *addresses[IN_FLIGHT];
    uint8_t *shared[IN_FLIGHT];
    TX_UNROLL
    for (int i = 0; i < IN_FLIGHT; i++) {
      /* Past the end, a thread moves its first chunk again, which costs less than a branch. */
      uint32_t offset = from + i * step < to ? from + i * step : from, at = start + offset;
      addresses[i] = (Chunk *)(data + at + (size_t)divide(at, tiling.run) * tiling.gap);
      shared[i] = in_shared(tile, offset);
      if (Target == TX_SIDE_LINES)
        chunks[i] = __ldg(addresses[i]);
      else
        copy_chunk<Chunk>(&chunks[i], shared[i]);
    }
    TX_UNROLL
    for (int i = 0; i < IN_FLIGHT; i++) {
      if (Target == TX_SIDE_LINES)
        copy_chunk<Chunk>(shared[i], &chunks[i]);
      else if (from + i * step < to)
        *addresses[i] = chunks[i];
    }
  }
}

template <TxBitsSide Target> DEVICE void move_columns(const Tile &tile, int strip_columns) {
  const TxBitColumns &columns = tile.part.columns;
  const TxBitsTiling &tiling = tile.part.tiling;
  int64_t left = columns.count - (int64_t)tile.first_strip * strip_columns;
  if (left <= 0)
    return;
  uint32_t size = min((int)left, tiling.strips * strip_columns) * tiling.slice_bytes;
  uint32_t start =
      tx_bits_column_position(&columns, tile.band, columns.count - left, tiling.slice_bytes);

  uint32_t bulk = tiling.chunk_bytes < 4 ? 0 : size & -tiling.chunk_bytes;
  if (tiling.chunk_bytes == 16)
    move_chunks<Target, uint4>(tile, start, 0, bulk);
  else if (tiling.chunk_bytes == 8)
    move_chunks<Target, uint2>(tile, start, 0, bulk);
  else
    move_chunks<Target, uint32_t>(tile, start, 0, bulk);
  move_chunks<Target, uint8_t>(tile, start, bulk, size);
}

/* ---- Lines, between memory and registers */

DEVICE int first_line(const Tile &tile) {
  return 8 * (tile.first_byte + tile.byte);
}

DEVICE uint32_t present_lines(const Tile &tile) {
  return tx_bits_present_lines(&tile.part, tile.band, first_line(tile));
}

/* Moves the first `bytes` of a word, one by one, with `step` between them in memory. */
template <bool Load> DEVICE void move_bytes(uint8_t *memory, int step, int bytes, uint32_t &word) {
  if (Load)
    word = 0;
  TX_UNROLL
  for (int b = 0; b < 4; b++) {
    if (b < bytes && Load)
      word |= (uint32_t)memory[b * step] << 8 * b;
    else if (b < bytes)
      memory[b * step] = word >> 8 * b;
  }
}

template <bool Load, bool Bytewise, int N>
DEVICE void move_words(uint8_t *first, uint32_t pitch, uint32_t present, int bytes,
                       uint32_t (&words)[N]) {
  uint32_t line = 0;
  TX_UNROLL
  for (int i = 0; i < N; i++) {
    uint8_t *at = first + (size_t)line * pitch;
    bool is_present = present >> i & 1;
    if (Bytewise)
      move_bytes<Load>(at, 1, is_present ? bytes : 0, words[i]);
    else if (Load)
      words[i] = is_present ? __ldg((const uint32_t *)at) : 0;
    else if (is_present)
      *(uint32_t *)at = words[i];
    line += is_present;
  }
}

/* Moves one strip's word of each of the thread's lines. Absent lines and bytes load as zeros. */
template <TxBitsSide Target, int N>
DEVICE void move_lines(const Tile &tile, uint32_t strip, uint32_t (&words)[N]) {
  constexpr bool load = Target == TX_SIDE_COLUMNS;
  constexpr uint32_t all = ~0u >> (32 - N);
  uint8_t *first = tx_bits_line(&tile.part, tile.band, first_line(tile)) + 4 * strip;
  uint32_t pitch = tile.part.lines.pitch, present = present_lines(tile);
  int bytes = tile.part.lines.bytes - 4 * strip;
  bool whole = bytes >= 4 && ((uintptr_t)first | pitch) % 4 == 0;

  if (whole && present == all)
    move_words<load, false>(first, pitch, all, 4, words);
  else if (bytes <= 0 || !present)
    move_words<load, false>(first, pitch, 0, 0, words);
  else if (whole)
    move_words<load, false>(first, pitch, present, 4, words);
  else
    move_words<load, true>(first, pitch, present, bytes, words);
}

/* ---- Within registers */

DEVICE void transpose_bytes(uint32_t (&words)[4]) {
  uint32_t low01 = __byte_perm(words[0], words[1], 0x5140);
  uint32_t high01 = __byte_perm(words[0], words[1], 0x7362);
  uint32_t low23 = __byte_perm(words[2], words[3], 0x5140);
  uint32_t high23 = __byte_perm(words[2], words[3], 0x7362);
  words[0] = __byte_perm(low01, low23, 0x5410);
  words[1] = __byte_perm(low01, low23, 0x7632);
  words[2] = __byte_perm(high01, high23, 0x5410);
  words[3] = __byte_perm(high01, high23, 0x7632);
}

template <int N> DEVICE void order_bits(const Tile &tile, TxBitsSide side, uint32_t (&words)[N]) {
  if (tile.job.msb_first != side)
    return;
  TX_UNROLL
  for (int i = 0; i < N; i++)
    words[i] = __byte_perm(__brev(words[i]), 0, 0x0123);
}

template <int N> DEVICE void transpose_groups(uint32_t (&words)[N]) {
  TX_UNROLL
  for (int i = 0; i < N; i += 8)
    tx_transpose_bits(words + i);
}

/* Leaves each pixel's bit at the top of its byte. The subtraction compares the low seven bits
 * without borrowing, and decides where the top bits are equal. */
DEVICE uint32_t from_gray(const TxBitsJob &job, uint32_t pixels) {
  uint32_t top = 0x80808080, threshold = job.threshold * 0x01010101u;
  uint32_t low = (pixels | top) - (threshold & ~top);
  uint32_t at_least = (pixels & ~threshold) | (~(pixels ^ threshold) & low);
  return at_least ^ (job.invert ? ~0u : 0);
}

DEVICE uint32_t to_gray(const TxBitsJob &job, uint32_t top_bits) {
  return ((top_bits ^ (job.invert ? ~0u : 0)) >> 7 & 0x01010101) * 0xff;
}

/* ---- Columns, between registers and shared memory */

/* Byte j of words[8 * k + b] is the thread's byte k of column 8 * j + b of the strip. Taken in the
 * order of the columns, four of these words transpose into four words of shared memory. */
template <TxBitsSide Target, int Depth, bool WholeWords>
DEVICE void stage_words(const Tile &tile, int strip, uint32_t (&words)[8 * Depth]) {
  int slice = Depth < 4 ? Depth : tile.part.tiling.slice_bytes;
  uint8_t *shared = in_shared(tile, strip * 32 * slice) + tile.byte;
  TX_UNROLL
  for (int first = 0; first < 8 * Depth; first += 4) {
    uint32_t quad[4];
    auto word = [&](int i) -> uint32_t & {
      return words[(first + i) % Depth * 8 + (first + i) / Depth];
    };
    if (Target == TX_SIDE_COLUMNS) {
      TX_UNROLL
      for (int i = 0; i < 4; i++)
        quad[i] = word(i);
      transpose_bytes(quad);
    }
    TX_UNROLL
    for (int j = 0; j < 4; j++) {
      uint8_t *at = shared + (8 * j + first / Depth) * slice + first % Depth;
      if (!WholeWords)
        move_bytes<Target == TX_SIDE_LINES>(at, 1, slice - tile.byte, quad[j]);
      else if (Target == TX_SIDE_LINES)
        quad[j] = *(const uint32_t *)at;
      else
        *(uint32_t *)at = quad[j];
    }
    if (Target == TX_SIDE_LINES) {
      transpose_bytes(quad);
      TX_UNROLL
      for (int i = 0; i < 4; i++)
        word(i) = quad[i];
    }
  }
}

/* A strip of gray lines has four columns, whose bytes are in the last of each eight words. */
template <TxBitsSide Target, int Depth, bool GrayLines>
DEVICE void stage_strip(const Tile &tile, int strip, uint32_t (&words)[8 * Depth]) {
  int slice = tile.part.tiling.slice_bytes;
  if (GrayLines) {
    uint8_t *shared = in_shared(tile, strip * 4 * slice) + tile.byte;
    TX_UNROLL
    for (int k = 0; k < Depth; k++)
      move_bytes<Target == TX_SIDE_LINES>(shared + k, slice, tile.byte + k < slice ? 4 : 0,
                                          words[8 * k + 7]);
  } else if (Depth < 4 || slice % 4 == 0) {
    stage_words<Target, Depth, true>(tile, strip, words);
  } else {
    stage_words<Target, Depth, false>(tile, strip, words);
  }
}

/* ---- The two directions, for threads that hold `Depth` bytes of each column */

template <int Depth, bool GrayLines> DEVICE void lines_to_shared(const Tile &tile) {
  constexpr int N = 8 * Depth, n_strips = 4 / Depth;
  uint32_t strips[n_strips][N];
  int log2_lanes = tile.part.tiling.log2_lanes;
  TX_UNROLL
  for (int s = 0; s < n_strips; s++)
    move_lines<TX_SIDE_COLUMNS>(tile, tile.first_strip + tile.lane + (s << log2_lanes), strips[s]);

  TX_UNROLL
  for (int s = 0; s < n_strips; s++) {
    uint32_t(&words)[N] = strips[s];
    if (GrayLines) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = present_lines(tile) >> i & 1 ? from_gray(tile.job, words[i]) : 0;
    } else {
      order_bits(tile, TX_SIDE_LINES, words);
    }
    transpose_groups(words);
    order_bits(tile, TX_SIDE_COLUMNS, words);
    if (Depth == 1 && !GrayLines && tile.job.gray) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = to_gray(tile.job, words[i]);
    }
    stage_strip<TX_SIDE_COLUMNS, Depth, GrayLines>(tile, tile.lane + (s << log2_lanes), words);
  }
}

template <int Depth, bool GrayLines> DEVICE void shared_to_lines(const Tile &tile) {
  constexpr int N = 8 * Depth, n_strips = 4 / Depth;
  KEEP_ROLLED
  for (int s = 0; s < n_strips; s++) {
    int strip = tile.lane + (s << tile.part.tiling.log2_lanes);
    uint32_t words[N] = {};
    stage_strip<TX_SIDE_LINES, Depth, GrayLines>(tile, strip, words);
    if (Depth == 1 && !GrayLines && tile.job.gray) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = from_gray(tile.job, words[i]);
    }
    order_bits(tile, TX_SIDE_COLUMNS, words);
    transpose_groups(words);

    strip += tile.first_strip;
    int n_columns = tile.part.columns.count - 32 * min(strip, 1 << 25);
    if (GrayLines) {
      TX_UNROLL
      for (int i = 0; i < N; i++)
        words[i] = to_gray(tile.job, words[i]);
    } else {
      if (n_columns < 32) {
        TX_UNROLL
        for (int i = 0; i < N; i++)
          words[i] &= ~(~0u << max(n_columns, 0));
      }
      order_bits(tile, TX_SIDE_LINES, words);
    }
    move_lines<TX_SIDE_LINES>(tile, strip, words);
  }
}

template <TxBitsSide Target, int Depth, bool GrayLines> DEVICE void transpose(const Tile &tile) {
  if (Target == TX_SIDE_COLUMNS)
    lines_to_shared<Depth, GrayLines>(tile);
  else
    shared_to_lines<Depth, GrayLines>(tile);
}

DEVICE void wait_for_tile(const Tile &tile) {
  if (tile.n_threads > 32)
    __syncthreads();
  else
    __syncwarp();
}

template <TxBitsSide Target, bool GrayLines> DEVICE void run(const TxBitsJob &job) {
  Tile tile = find_tile(job);
  if (tile.index >= tile.part.tiling.n_tiles)
    return;
  if (Target == TX_SIDE_LINES) {
    move_columns<Target>(tile, GrayLines ? 4 : 32);
    wait_for_tile(tile);
  }

  int slice = tile.part.tiling.slice_bytes;
  if (slice == 1)
    transpose<Target, 1, GrayLines>(tile);
  else if (slice == 2)
    transpose<Target, 2, GrayLines>(tile);
  else if (slice == 3)
    transpose<Target, 3, GrayLines>(tile);
  else if (tile.byte < slice)
    transpose<Target, 4, GrayLines>(tile);

  if (Target == TX_SIDE_COLUMNS) {
    wait_for_tile(tile);
    move_columns<Target>(tile, GrayLines ? 4 : 32);
  }
  if (!GrayLines && tile.index == 0) {
    KEEP_ROLLED
    for (int i = tile.thread; i < tile.part.leftover; i += tile.n_threads)
      tx_bits_copy_leftover(&tile.part, Target, i);
  }
}

#define KERNEL(name, target, gray_lines)                                                           \
  extern "C" __global__ void __launch_bounds__(TX_BITS_MAX_BLOCK_THREADS, 4)                       \
      name(const __grid_constant__ TxBitsJob job) {                                                \
    run<target, gray_lines>(job);                                                                  \
  }

KERNEL(tx_bits_to_columns, TX_SIDE_COLUMNS, false)
KERNEL(tx_bits_to_lines, TX_SIDE_LINES, false)
KERNEL(tx_bits_from_gray_lines, TX_SIDE_COLUMNS, true)
KERNEL(tx_bits_to_gray_lines, TX_SIDE_LINES, true)
