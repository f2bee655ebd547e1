/* A tile's lines go between memory and registers, a word per thread and line, so that a warp
 * touches 128 bytes in a row. Its columns go through shared memory, in 16-byte chunks. */
#include "kernels/bits/job.h"
#include "kernels/bits/transpose.h"

#define DEVICE static __device__ __forceinline__

extern __shared__ uint4 dynamic_shared[];

/* One thread's view of its tile. */
struct Tile {
  const TxBitsJob &job;
  const TxBitsPart &part;
  int thread, n_threads;
  int band;
  int first_strip;  /* of the tile */
  int lane;         /* the thread's first strip, counted from there */
  int first_byte;   /* of the tile's slice of a column */
  int byte;         /* the thread's first of up to four, counted from there */
  uint32_t present; /* of the thread's lines */
  uint8_t *shared;
  bool first, exists; /* the last block of a part can have threads to spare */
};

/* For n < 2^31. */
DEVICE uint32_t divide(uint32_t n, TxDivisor divisor) {
  return (__umulhi(n, divisor.multiplier) + n) >> divisor.shift;
}

DEVICE Tile find_tile(const TxBitsJob &job) {
  int p = 0, block = blockIdx.x;
  while (block >= job.end_blocks[p])
    p++;
  if (p > 0)
    block -= job.end_blocks[p - 1];

  const TxBitsPart &part = job.parts[p];
  const TxBitsTiling &tiling = part.tiling;
  uint32_t index =
      block * (blockDim.x >> tiling.log2_threads) + (threadIdx.x >> tiling.log2_threads);
  uint32_t stack = divide(index, tiling.n_slices);

  Tile tile = {job, part};
  tile.n_threads = 1 << tiling.log2_threads;
  tile.thread = threadIdx.x & (tile.n_threads - 1);
  tile.band = divide(stack, tiling.tiles_across);
  tile.first_strip =
      (stack - tile.band * tiling.tiles_across.value) * tx_bits_lane_strips(part.columns.depth)
      << tiling.log2_lanes;
  tile.lane = tile.thread & ((1 << tiling.log2_lanes) - 1);
  tile.first_byte = (index - stack * tiling.n_slices.value) * tiling.slice_bytes;
  tile.byte = 4 * (tile.thread >> tiling.log2_lanes);
  tile.shared =
      (uint8_t *)dynamic_shared + (threadIdx.x - tile.thread) * TX_BITS_THREAD_SHARED_BYTES;
  tile.first = index == 0;
  tile.exists = tile.band < part.n_bands;
  tile.present = 0;
  if (tile.exists && tile.first_byte + tile.byte < part.columns.depth)
    tile.present = tx_bits_present_lines(&part, tile.band, 8 * (tile.first_byte + tile.byte));
  return tile;
}

/* Byte `offset` of the tile's columns. */
DEVICE uint8_t *in_shared(const Tile &tile, uint32_t offset) {
  return tile.shared + offset + 4 * divide(offset, tile.part.tiling.span);
}

/* ---- Columns, between memory and shared memory */

/* The tile's columns in memory: `size` bytes from byte `start` of a stream in rows of `run`, of
 * which only the first `used` bytes belong to the tile. */
struct Stream {
  uint8_t *data;
  uint32_t start, size;
  TxDivisor run;
  uint32_t used;
  ptrdiff_t gap; /* between two rows */
};

template <typename Chunk> DEVICE void put_chunk(uint8_t *shared, const Chunk &chunk) {
  if constexpr (sizeof(Chunk) == 1) {
    *shared = chunk;
  } else {
    TX_UNROLL
    for (unsigned i = 0; i < sizeof(Chunk) / 4; i++)
      ((uint32_t *)shared)[i] = ((const uint32_t *)&chunk)[i];
  }
}

template <typename Chunk> DEVICE Chunk get_chunk(const uint8_t *shared) {
  Chunk chunk;
  if constexpr (sizeof(Chunk) == 1) {
    chunk = *shared;
  } else {
    TX_UNROLL
    for (unsigned i = 0; i < sizeof(Chunk) / 4; i++)
      ((uint32_t *)&chunk)[i] = ((const uint32_t *)shared)[i];
  }
  return chunk;
}

/* Moves bytes [from, to) of the stream, with several loads in flight. */
template <TxBitsSide Target, typename Chunk, int Batch>
DEVICE void move_chunks(const Tile &tile, const Stream &stream, uint32_t from, uint32_t to) {
  uint32_t step = tile.n_threads * sizeof(Chunk);
#pragma unroll 1
  for (uint32_t first = from + tile.thread * sizeof(Chunk); first < to; first += Batch * step) {
    Chunk chunks[Batch];
    TX_UNROLL
    for (int i = 0; i < Batch; i++) {
      uint32_t offset = first + i * step, at = stream.start + offset;
      uint32_t row = divide(at, stream.run);
      bool inside = offset < to && at - row * stream.run.value < stream.used;
      Chunk *chunk = (Chunk *)(stream.data + at + row * stream.gap);
      if (Target == TX_SIDE_LINES)
        chunks[i] = inside ? __ldg(chunk) : Chunk();
      else if (inside)
        *chunk = get_chunk<Chunk>(in_shared(tile, offset));
    }
    TX_UNROLL
    for (int i = 0; i < Batch; i++)
      if (Target == TX_SIDE_LINES && first + i * step < to)
        put_chunk(in_shared(tile, first + i * step), chunks[i]);
  }
}

template <TxBitsSide Target> DEVICE Stream find_stream(const Tile &tile, int strip_columns) {
  const TxBitColumns &columns = tile.part.columns;
  const TxBitsTiling &tiling = tile.part.tiling;
  int tile_strips = tx_bits_lane_strips(columns.depth) << tiling.log2_lanes;
  int first = min(tile.first_strip, tx_div_up(columns.count, strip_columns)) * strip_columns;
  int count = tile.exists ? tx_clamp(columns.count - first, 0, tile_strips * strip_columns) : 0;
  uint32_t at = tx_bits_column_position(&columns, tile.band, first, tiling.slice_bytes);
  uint32_t row = divide(at, tiling.run);
  bool sliced = tiling.n_slices.value > 1;
  size_t pitch = sliced ? columns.depth : columns.pitch;

  Stream stream;
  stream.data = columns.data + row * pitch + tile.first_byte;
  stream.start = at - row * tiling.run.value;
  stream.size = count * tiling.slice_bytes;
  stream.run = tiling.run;
  stream.used =
      sliced ? min(tiling.slice_bytes, columns.depth - tile.first_byte) : tiling.run.value;
  stream.gap = pitch - tiling.run.value;
  if (Target == TX_SIDE_LINES && sliced &&
      !tx_bits_present_lines(&tile.part, tile.band, 8 * tile.first_byte))
    stream.size = 0;
  return stream;
}

/* Takes the widest chunks that are aligned and that no end of a row cuts. */
template <TxBitsSide Target> DEVICE void move_columns(const Tile &tile, int strip_columns) {
  Stream stream = find_stream<Target>(tile, strip_columns);
  uint32_t misaligned = (uintptr_t)stream.data + stream.start;
  if (stream.start + stream.size > stream.used)
    misaligned |= stream.start | stream.run.value | stream.used | stream.gap;

  uint32_t done = 0;
  if (misaligned % 16 == 0)
    move_chunks<Target, uint4, 8>(tile, stream, 0, done = stream.size & ~15);
  else if (misaligned % 8 == 0)
    move_chunks<Target, uint2, 8>(tile, stream, 0, done = stream.size & ~7);
  else if (misaligned % 4 == 0)
    move_chunks<Target, uint32_t, 8>(tile, stream, 0, done = stream.size & ~3);
  move_chunks<Target, uint8_t, 8>(tile, stream, done, stream.size);
}

/* ---- Lines, between memory and registers */

/* Moves one strip's word of each of the thread's lines. Absent lines and bytes load as zeros. */
template <TxBitsSide Target, int N>
DEVICE void move_lines(const Tile &tile, uint32_t strip, uint32_t (&words)[N]) {
  const TxBitLines &lines = tile.part.lines;
  uint8_t *at = tx_bits_line(&tile.part, tile.band, 8 * (tile.first_byte + tile.byte)) + 4 * strip;
  int bytes = lines.bytes - 4 * strip;
  if (Target == TX_SIDE_COLUMNS) {
    TX_UNROLL
    for (int i = 0; i < N; i++)
      words[i] = 0;
  }

  if (bytes >= 4 && ((uintptr_t)at | lines.pitch) % 4 == 0) {
    TX_UNROLL
    for (int i = 0; i < N; i++) {
      if (!(tile.present >> i & 1))
        continue;
      if (Target == TX_SIDE_LINES)
        *(uint32_t *)at = words[i];
      else
        words[i] = __ldg((const uint32_t *)at);
      at += lines.pitch;
    }
  } else if (bytes > 0) {
    TX_UNROLL
    for (int i = 0; i < N; i++) {
      bool present = tile.present >> i & 1;
      TX_UNROLL
      for (int b = 0; b < 4; b++) {
        if (Target == TX_SIDE_COLUMNS)
          words[i] |= (uint32_t)(present && b < bytes ? __ldg(at + b) : 0) << 8 * b;
        else if (present && b < bytes)
          at[b] = words[i] >> 8 * b;
      }
      at += present ? lines.pitch : 0;
    }
  }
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

/* Moves `bytes` bytes of a word, one by one, with `step` between them. */
template <TxBitsSide Target>
DEVICE void stage_bytes(uint8_t *shared, int step, int bytes, uint32_t &word) {
  if (Target == TX_SIDE_LINES)
    word = 0;
  TX_UNROLL
  for (int b = 0; b < 4; b++) {
    if (b < bytes && Target == TX_SIDE_LINES)
      word |= (uint32_t)shared[b * step] << 8 * b;
    else if (b < bytes)
      shared[b * step] = word >> 8 * b;
  }
}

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
        stage_bytes<Target>(at, 1, slice - tile.byte, quad[j]);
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
      stage_bytes<Target>(shared + k, slice, tile.byte + k < slice ? 4 : 0, words[8 * k + 7]);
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
        words[i] = tile.present >> i & 1 ? from_gray(tile.job, words[i]) : 0;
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
#pragma unroll 1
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
  else if (tile.present)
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
  if (!GrayLines && tile.first) {
#pragma unroll 1
    for (int i = tile.thread; i < tile.part.leftover; i += tile.n_threads)
      tx_bits_copy_leftover(&tile.part, Target, i);
  }
}

#ifndef MIN_BLOCKS
#define MIN_BLOCKS 4
#endif
#define KERNEL(name, target, gray_lines)                                                           \
  extern "C" __global__ void __launch_bounds__(TX_BITS_MAX_BLOCK_THREADS, MIN_BLOCKS)              \
      name(const __grid_constant__ TxBitsJob job) {                                                \
    run<target, gray_lines>(job);                                                                  \
  }

KERNEL(tx_bits_to_columns, TX_SIDE_COLUMNS, false)
KERNEL(tx_bits_to_lines, TX_SIDE_LINES, false)
KERNEL(tx_bits_from_gray_lines, TX_SIDE_COLUMNS, true)
KERNEL(tx_bits_to_gray_lines, TX_SIDE_LINES, true)
