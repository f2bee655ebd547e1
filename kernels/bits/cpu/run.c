/* A tile is a stretch of a band's columns, small enough for the cache. It is turned through
 * layers: a layer holds the same byte of every column, and so the bits of eight lines. */
#include "kernels/bits/cpu/run.h"

#include <string.h>

#include "common/cache.h"
#include "common/cpu.h"
#include "common/workers.h"
#include "kernels/bits/cpu/steps.h"
#include "kernels/bits/job.h"

enum {
  TILE_COLUMNS = 8 * TX_BITS_PIECE_BYTES,
  MAX_LAYERS = 8,
  /* Off a power of two, to spread over the cache's sets. */
  LAYER_PITCH = TILE_COLUMNS + TX_CACHE_LINE,
  TASK_BYTES = 256 << 10, /* enough to be worth waking a thread */
};

typedef struct Scratch {
  _Alignas(64) uint8_t absent[TX_BITS_PIECE_BYTES]; /* stands in for such lines; zeros at first */
  uint8_t layers[MAX_LAYERS][LAYER_PITCH];
  uint8_t slices[MAX_LAYERS * TILE_COLUMNS];
} Scratch;

typedef struct Tile {
  const TxBitsJob *job;
  const TxBitsPart *part;
  const TxBitsSteps *steps;
  Scratch *scratch;
  int band;
  int first, count; /* columns */
} Tile;

/* Bytes `first` to `first` + `depth` of each of a tile's columns. */
typedef struct Slice {
  int first, depth;
} Slice;

static TxBitsGray gray_bit(const Tile *tile, int bit) {
  return (TxBitsGray){tile->job->threshold, tile->job->invert, 1 << bit};
}

/* The tile's start in the eight lines of each column's byte `byte`, by bit. */
TX_INLINE void find_lines(const Tile *tile, int byte, uint8_t *lines[8]) {
  uint32_t present = tx_bits_present_lines(tile->part, tile->band, 8 * byte);
  uint8_t *next = tx_bits_line(tile->part, tile->band, 8 * byte) +
                  (tile->job->gray == TX_SIDE_LINES ? tile->first : tile->first / 8);
  int flip = tile->job->msb_first == TX_SIDE_COLUMNS ? 7 : 0;
  for (int i = 0; i < 8; i++) {
    lines[i ^ flip] = present >> i & 1 ? next : tile->scratch->absent;
    next += present >> i & 1 ? tile->part->lines.pitch : 0;
  }
}

/* Asks for the next tile's piece of these lines. */
TX_INLINE void prefetch_lines(const Tile *tile, uint8_t *const lines[8]) {
  bool ends_band = tile->first + tile->count == tile->part->columns.count;
  size_t ahead = ends_band ? tile->part->lines.band_pitch - tile->first / 8 : TX_BITS_PIECE_BYTES;
  for (int i = 0; i < 8; i++)
    tx_prefetch((uintptr_t)lines[i] + ahead, TX_BITS_PIECE_BYTES);
}

static void read_layer(const Tile *tile, int byte, uint8_t *layer) {
  uint8_t *lines[8];
  find_lines(tile, byte, lines);
  if (tile->job->gray != TX_SIDE_LINES) {
    prefetch_lines(tile, lines);
    tile->steps->to_layer(lines, layer, tile->job->msb_first == TX_SIDE_LINES,
                          tx_div_up(tile->count, 8));
    return;
  }
  memset(layer, 0, tile->count);
  for (int i = 0; i < 8; i++)
    if (lines[i] != tile->scratch->absent)
      tile->steps->from_gray(lines[i], layer, gray_bit(tile, i), tile->count);
}

static void write_layer(const Tile *tile, int byte, uint8_t *layer) {
  uint8_t *lines[8];
  find_lines(tile, byte, lines);
  if (tile->job->gray == TX_SIDE_LINES) {
    for (int i = 0; i < 8; i++)
      if (lines[i] != tile->scratch->absent)
        tile->steps->to_gray(lines[i], layer, gray_bit(tile, i), tile->count);
    return;
  }

  int n = tx_div_up(tile->count, 8);
  if (tx_cpu_flags() & TX_CPU_AVX512) /* with narrower vectors it costs more than it saves */
    prefetch_lines(tile, lines);
  if (tile->count % 8)
    memset(layer + tile->count, 0, 8); /* the padding bits of the last byte */
  tile->steps->to_lines(lines, layer, tile->job->msb_first == TX_SIDE_LINES, n);
  bool last = tile->first + tile->count == tile->part->columns.count;
  size_t padding = last ? tile->part->lines.bytes - tile->first / 8 - n : 0;
  for (int i = 0; i < 8 && padding > 0; i++)
    if (lines[i] != tile->scratch->absent)
      memset(lines[i] + n, 0, padding);
}

/* Columns from `column` of the tile: their address, and how many lie in one row from there. */
static uint8_t *find_columns(const Tile *tile, int column, int *count) {
  const TxBitColumns *columns = &tile->part->columns;
  uint32_t at = tx_bits_column_position(columns, tile->band, tile->first + column, columns->depth);
  uint32_t row_left = columns->row_bytes - at % columns->row_bytes;
  *count = MIN((uint32_t)(tile->count - column), row_left / columns->depth);
  return tx_bits_column_byte(columns, at);
}

TX_INLINE void copy_items(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                          int size, int n) {
#pragma GCC unroll 4
  for (int x = 0; x < n; x++)
    memcpy(to + x * to_step, from + x * from_step, size);
}

static void copy_slices(uint8_t *to, size_t to_step, const uint8_t *from, size_t from_step,
                        int depth, int n) {
  /* A memcpy() of a constant size is one move. */
  if (depth == 8)
    copy_items(to, to_step, from, from_step, 8, n);
  else if (depth == 4)
    copy_items(to, to_step, from, from_step, 4, n);
  else
    for (int k = 0; k < depth; k++)
      copy_items(to + k, to_step, from + k, from_step, 1, n);
}

/* Moves a slice between the layers and the columns. */
static void move_slice(const Tile *tile, Slice slice) {
  int depth = tile->part->columns.depth;
  bool gray = tile->job->gray == TX_SIDE_COLUMNS, whole = slice.depth == depth;
  for (int x = 0, n; x < tile->count; x += n) {
    uint8_t *columns = find_columns(tile, x, &n) + slice.first;
    uint8_t *joined = whole ? columns : tile->scratch->slices;
    uint8_t *layers[MAX_LAYERS];
    for (int k = 0; k < MAX_LAYERS; k++)
      layers[k] = tile->scratch->layers[k] + x;

    if (gray && tile->job->target == TX_SIDE_COLUMNS) {
      tile->steps->to_gray(columns, layers[0], gray_bit(tile, 7), n);
    } else if (gray) {
      memset(layers[0], 0, n);
      tile->steps->from_gray(columns, layers[0], gray_bit(tile, 7), n);
    } else if (tile->job->target == TX_SIDE_COLUMNS) {
      if (slice.depth == 1)
        memcpy(joined, layers[0], n);
      else
        tile->steps->zip(layers, joined, slice.depth, n);
      if (!whole)
        copy_slices(columns, depth, joined, slice.depth, slice.depth, n);
    } else {
      if (!whole)
        copy_slices(joined, slice.depth, columns, depth, slice.depth, n);
      if (slice.depth == 1)
        memcpy(layers[0], joined, n);
      else
        tile->steps->unzip(layers, joined, slice.depth, n);
    }
  }
}

/* Columns of one byte are a layer as they lie, if they are in one row and fill the lines' bytes.
 * False if that is not so. */
static bool run_in_place(const Tile *tile) {
  if (tile->part->columns.depth != 1 || tile->job->gray == TX_SIDE_COLUMNS || tile->count % 8)
    return false;
  int n;
  uint8_t *columns = find_columns(tile, 0, &n);
  if (n < tile->count)
    return false;
  if (tile->job->target == TX_SIDE_COLUMNS)
    read_layer(tile, 0, columns);
  else
    write_layer(tile, 0, columns);
  return true;
}

static void run_tile(const Tile *tile) {
  if (run_in_place(tile))
    return;
  int depth = tile->part->columns.depth;
  for (Slice slice = {0, 0}; slice.first < depth; slice.first += slice.depth) {
    int left = depth - slice.first;
    slice.depth = left >= 8 ? 8 : tx_min(left, 4);
    if (tile->job->target == TX_SIDE_COLUMNS) {
      for (int k = 0; k < slice.depth; k++)
        read_layer(tile, slice.first + k, tile->scratch->layers[k]);
      move_slice(tile, slice);
    } else {
      move_slice(tile, slice);
      for (int k = 0; k < slice.depth; k++)
        write_layer(tile, slice.first + k, tile->scratch->layers[k]);
    }
  }
}

typedef struct Work {
  const TxBitsJob *job;
  int n_tasks;
} Work;

/* A task does an equal share of every part. */
static void run_task(void *data, int task) {
  const Work *work = data;
  Scratch scratch;
  memset(scratch.absent, 0, sizeof scratch.absent);
  Tile tile = {
      .job = work->job, .steps = TX_CPU_CHOOSE_WITH_VBMI(tx_bits_steps), .scratch = &scratch};
  for (int p = 0; p < work->job->n_parts; p++) {
    tile.part = &work->job->parts[p];
    int across = tx_div_up(tile.part->columns.count, TILE_COLUMNS);
    int64_t n_tiles = (int64_t)across * tile.part->n_bands;
    int end = n_tiles * (task + 1) / work->n_tasks;
    for (int i = n_tiles * task / work->n_tasks; i < end; i++) {
      tile.band = i / across;
      tile.first = i % across * TILE_COLUMNS;
      tile.count = tx_min(tile.part->columns.count - tile.first, TILE_COLUMNS);
      run_tile(&tile);
    }
  }
}

gboolean tx_bits_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxBitsJob *job = data;
  uint64_t bytes = 0;
  for (int p = 0; p < job->n_parts; p++) {
    const TxBitsPart *part = &job->parts[p];
    bytes += (uint64_t)part->n_bands * part->lines.bytes * 8 * part->columns.depth;
    for (int i = 0; i < part->leftover; i++)
      tx_bits_copy_leftover(part, job->target, i);
  }
  Work work = {job, bytes / TASK_BYTES + 1};
  tx_workers_run(terms.n_threads, work.n_tasks, run_task, &work);
  return TRUE;
}

char *tx_bits_describe_cpu(const void *data) {
  return g_strdup_printf("%s: bits", tx_cpu_name());
}
