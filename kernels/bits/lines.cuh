/* Moves lines between memory and registers, a word for each thread and line, so that a warp
 * touches 128 bytes in a row. */
#pragma once

#include "kernels/bits/tile.cuh"

TX_DEVICE int first_line(const Tile &tile) {
  return 8 * (tile.first_byte + tile.byte);
}

TX_DEVICE uint32_t present_lines(const Tile &tile) {
  return tx_bits_present_lines(&tile.part, tile.band, first_line(tile));
}

template <bool Load, bool Bytewise, int N>
TX_DEVICE void move_words(uint8_t *first, uint32_t pitch, uint32_t present, int bytes,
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
TX_DEVICE void move_lines(const Tile &tile, uint32_t strip, uint32_t (&words)[N]) {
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
