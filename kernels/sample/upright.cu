/* TX_METHOD_DIRECT and TX_METHOD_CONVERT where u follows x, v follows y and no tap blends with the
 * border: resizes, crops, flips and plain conversions. A block addresses the taps of its columns
 * and rows once, so that samples at the picture's edges cost no more than any others. */
#include "kernels/sample/blend.cuh"
#include "kernels/sample/store.cuh"

struct alignas(16) AxisTaps {
  uint32_t first, second; /* of the two columns or rows, in bytes */
  uint32_t weight;        /* direct: as in TxTapPair; convert: a float's bits */
  int clipped;
};

struct SourceTaps {
  AxisTaps columns[TX_TILE_WIDTH], rows[TX_CELL];
};

constexpr int TAP_THREADS = TX_TILE_WIDTH + TX_CELL;

/* Each of TAP_THREADS threads does one column or row. */
TX_DEVICE void place_taps(const TxSampleJob &job, TxMethod method, const Tile &tile, int index,
                          SourceTaps &taps) {
  const TxPart &part = job.parts[tile.part];
  const TxSource &source = job.sources[index];
  unsigned thread = threadIdx.x % TAP_THREADS;
  bool down = thread >= TX_TILE_WIDTH;
  unsigned i = down ? thread - TX_TILE_WIDTH : thread;
  TxAddressMode mode = down ? job.picture.address_y : job.picture.address_x;
  TxFixed coordinate = down ? part.v.start + part.v.per_y * (tile.y + i)
                            : part.u.start + part.u.per_x * (tile.x + i);
  bool shown =
      tx_settle_axis(&coordinate, down ? job.picture.height : job.picture.width, mode, part.slack);
  TxFixed rounding = tx_tap_rounding(method, source.layout, part.nearest);
  TxTapPair pair = tx_tap_pair(
      tx_source_coordinate(coordinate, down ? source.y : source.x, rounding), part.nearest);
  int n = down ? source.plane.height : source.plane.width;
  uint32_t step = down ? (uint32_t)source.plane.pitch : tx_layout_bytes(source.layout);
  (down ? taps.rows : taps.columns)[i] = {
      step * tx_address_near(pair.first, n, mode), step * tx_address_near(pair.second, n, mode),
      method == TX_METHOD_DIRECT ? pair.weight : __float_as_uint(tx_weight_value(pair.weight)),
      !shown};
}

/* One output column's taps in a source. */
template <TxLayout layout> struct ColumnReader {
  const TxSource &source;
  const uint8_t *left, *right;

  __device__ ColumnReader(const TxSource &source, const AxisTaps &column)
      : source(source), left(source.plane.data + column.first),
        right(source.plane.data + column.second) {}

  __device__ __forceinline__ uint32_t read(const uint8_t *column, uint32_t row) const {
    return tx_read_at(layout, &source, column + row);
  }
  __device__ __forceinline__ uint32_t word(const AxisTaps &row) const {
    return read(left, row.first);
  }
  __device__ __forceinline__ TxQuad quad(const AxisTaps &row) const {
    return {read(left, row.first), read(right, row.first), read(left, row.second),
            read(right, row.second)};
  }
};

template <TxLayout layout, bool nearest>
TX_DEVICE void resample_run(const TxSource &source, const TxTarget &target, const AxisTaps column,
                            const AxisTaps *rows, const Run &run) {
  ColumnReader<layout> reader(source, column);
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH) {
    uint32_t words[TX_BATCH];
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++) {
      AxisTaps row = rows[(done + k) * LANE_ROWS];
      uint32_t word = nearest ? reader.word(row)
                              : blend<layout>(source, reader.quad(row), column.weight, row.weight);
      words[k] = column.clipped | row.clipped ? source.border : word;
    }
    store_words(target, tx_layout_bytes(layout), run_from(run, done), words);
  }
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 1536 / TX_TILE_THREADS)
    tx_upright_direct(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job);
  if (tile.width <= 0)
    return;
  __shared__ SourceTaps taps;
  if (threadIdx.x < TAP_THREADS)
    place_taps(job, TX_METHOD_DIRECT, tile, tile.part, taps);
  Run run = find_run(job, tile);
  __syncthreads();

  const TxSource &source = job.sources[tile.part];
  const TxTarget &target = job.targets[tile.part];
  const AxisTaps &column = taps.columns[run.x - tile.x], *rows = &taps.rows[run.y - tile.y];
  if (job.parts[tile.part].nearest) {
    TX_WITH_LAYOUT(source.layout, resample_run<LAYOUT, true>(source, target, column, rows, run))
  } else {
    TX_WITH_LAYOUT(source.layout, resample_run<LAYOUT, false>(source, target, column, rows, run))
  }
}

template <TxLayout layout, bool hits>
TX_DEVICE void add_source(const TxMix &mix, const TxSource &source, const AxisTaps column,
                          const AxisTaps *rows, TxSlots (&slots)[TX_BATCH]) {
  ColumnReader<layout> reader(source, column);
  TxQuad quads[TX_BATCH];
  float row_weights[TX_BATCH];
  TX_UNROLL
  for (int k = 0; k < TX_BATCH; k++) {
    AxisTaps row = rows[k * LANE_ROWS];
    quads[k] = hits ? TxQuad{reader.word(row)} : reader.quad(row);
    row_weights[k] = __uint_as_float(row.weight);
  }
  mix_batch<layout>(mix, source, slots, [&](int k, int channel) {
    return hits ? tx_channel_value(layout, quads[k].top_left, channel)
                : tx_blend_channel(layout, quads[k], channel, __uint_as_float(column.weight),
                                   row_weights[k]);
  });
}

extern "C" __global__ void __launch_bounds__(TX_TILE_THREADS, 1024 / TX_TILE_THREADS)
    tx_upright_convert(TX_JOB_PARAMETER) {
  Tile tile = find_tile(job);
  if (tile.width <= 0)
    return;
  __shared__ SourceTaps taps[TX_MAX_PLANES];
#pragma unroll 1
  for (int s = threadIdx.x / TAP_THREADS; s < job.n_sources; s += TX_TILE_THREADS / TAP_THREADS)
    place_taps(job, TX_METHOD_CONVERT, tile, s, taps[s]);
  Run run = find_run(job, tile);
  __syncthreads();

  const TxMix &mix = job.mixes[tile.part];
  int x = run.x - tile.x;
#pragma unroll 1
  for (int done = 0; done < run.count; done += TX_BATCH) {
    int y = run.y - tile.y + done * LANE_ROWS;
    TxSlots slots[TX_BATCH];
    int n_clipped = 0;
    TX_UNROLL
    for (int k = 0; k < TX_BATCH; k++) {
      slots[k] = tx_slots(mix.bias);
      n_clipped += taps[0].columns[x].clipped | taps[0].rows[y + k * LANE_ROWS].clipped;
    }
#pragma unroll 1
    for (unsigned left = n_clipped < TX_BATCH ? mix.sources : 0; left; left &= left - 1) {
      int s = __ffs(left) - 1;
      const TxSource &source = job.sources[s];
      const AxisTaps &column = taps[s].columns[x], *rows = &taps[s].rows[y];
      if (mix.hits >> s & 1) {
        TX_WITH_LAYOUT(source.layout, add_source<LAYOUT, true>(mix, source, column, rows, slots))
      } else {
        TX_WITH_LAYOUT(source.layout, add_source<LAYOUT, false>(mix, source, column, rows, slots))
      }
    }
    if (n_clipped > 0) {
      TX_UNROLL
      for (int k = 0; k < TX_BATCH; k++)
        if (taps[0].columns[x].clipped | taps[0].rows[y + k * LANE_ROWS].clipped)
          slots[k] = tx_slots(mix.border);
    }
    store_batch(job, mix, run_from(run, done), slots);
  }
}
