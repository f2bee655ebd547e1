/* The CPU's routes for any processor. */
#include "kernels/sample/cpu/routes-tmpl.h"

void tx_plan_pick_c(TxPicker *picker) {}

void tx_slide_tile_c(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]) {}

static void blend_pairs(const uint8_t *pairs, ptrdiff_t ahead, int bytes, const uint16_t *weights,
                        uint16_t *to, int n) {
  if (ahead)
    tx_prefetch((uintptr_t)pairs + ahead, 2 * n * bytes);
  TX_WITH_BYTES(bytes, plain_blend_pairs(pairs, tx_padded_bytes(BYTES), weights, to, n))
}

static void blend_rows(const uint16_t *top, const uint16_t *bottom, uint16_t weight, uint8_t *to,
                       size_t ahead, int n) {
  tx_prefetch((uintptr_t)to + ahead, n);
  plain_blend_rows(top, bottom, weight, to, n);
}

TX_INLINE void fetch(const uint8_t *restrict from, const uint32_t *restrict offsets, int bytes,
                     int count, uint8_t *restrict to) {
  for (int i = 0; i < TX_SPAN; i++) {
    if (bytes != 3)
      memcpy(to + i * count * bytes, from + offsets[i], count * bytes);
    for (int k = 0; bytes == 3 && k < count; k++)
      memcpy(to + (i * count + k) * 4, from + offsets[i] + 3 * k, 3);
  }
}

/* Gives each channel the low byte of its sample's word, in 65536ths. */
TX_INLINE void spread_weights(const uint32_t *restrict weights, int channels,
                              uint16_t *restrict to) {
  for (ptrdiff_t i = 0; i < TX_SPAN; i++)
    for (int c = 0; c < channels; c++)
      to[i * channels + c] = (uint16_t)(weights[i] << 8);
}

TX_INLINE void blend_quads(TxPlane from, const uint32_t *offsets, int bytes, const uint32_t *across,
                           const uint32_t *down, uint8_t *to) {
  const int padded = tx_padded_bytes(bytes);
  uint8_t pairs[8 * TX_SPAN];
  uint16_t weights[4 * TX_SPAN], sums[2][4 * TX_SPAN];
  spread_weights(across, padded, weights);
  for (int y = 0; y < 2; y++) {
    fetch(tx_plane_row(from, y), offsets, bytes, 2, pairs);
    plain_blend_pairs(pairs, padded, weights, sums[y], TX_SPAN);
  }
  spread_weights(down, padded, weights);
  for (int i = 0; i < padded * TX_SPAN; i++)
    to[i] = blend_sums(sums[0][i], sums[1][i], weights[i]);
}

TX_INLINE int add_byte_rows(const TxWeighing *weighing, ptrdiff_t ahead, int n) {
  return 0;
}

TX_INLINE void sum_lanes(const float *restrict columns, const TxTap *taps, int n_taps, int channels,
                         float *restrict sums) {
  const int n = channels * TX_LANES;
  memset(sums, 0, n * sizeof *sums);
  for (int t = 0; t < n_taps; t++)
    for (int i = 0; i < n; i++)
      sums[i] = fmaf(taps[t].weight, columns[taps[t].index * n + i], sums[i]);
}

static void round_lanes(const float *sums, uint32_t *words) {
  for (int lane = 0; lane < TX_LANES; lane++) {
    words[lane] = 0;
    for (int c = 0; c < 4; c++)
      words[lane] |= tx_quantize(sums[c * TX_LANES + lane], UINT8_MAX) << 8 * c;
  }
}

static bool mix_bytes(const TxMix *mix, const TxTerms *terms, int first, int bytes, uint8_t *to,
                      size_t ahead, int n) {
  return false;
}

static void pass_stages(const TxStages *stages, float *const rgb[3], int n) {
  for (int i = 0; i < n; i++) {
    TxSlots slots = {{rgb[0][i], rgb[1][i], rgb[2][i]}};
    tx_pass_colors(stages, tx_own_segments(stages), &slots, 1);
    for (int c = 0; c < 3; c++)
      rgb[c][i] = slots.value[c];
  }
}

static void reverse(const uint8_t *last, ptrdiff_t from_ahead, int bytes, uint8_t *to, size_t ahead,
                    int n) {
  TX_WITH_BYTES(bytes, plain_reverse(last, BYTES, to, n))
}

static void shift_pixels(const TxShiftRows *rows, int first, int bytes, bool backwards, uint8_t *to,
                         size_t ahead, int n) {
  if (backwards)
    TX_WITH_BYTES(bytes, plain_shift_pixels(*rows, first, BYTES, true, to, n))
  else
    TX_WITH_BYTES(bytes, plain_shift_pixels(*rows, first, BYTES, false, to, n))
}

static void pack_triples(const uint8_t *from, uint8_t *to, int n) {
  plain_pack_triples(from, to, n);
}

static void transpose(TxRows from, int width, int height, int bytes, TxRows to, bool cold) {
  TX_WITH_BYTES(bytes, plain_transpose(from, width, height, BYTES, to, BYTES))
}

const TxCpuRoutes tx_cpu_routes_c = {warp_tile, upright_tile, turned_tile, layers_bin};
