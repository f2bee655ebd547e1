/* The input under one thread of a lattice, loaded all at once and kept in registers. */
#pragma once

#include "kernels/sample/cuda/channels.cuh"
#include "kernels/sample/math/taps.h"

constexpr int RUN = TX_LATTICE_RUN, ROWS = TX_LATTICE_ROWS;

/* Pixels that lie side by side. */
template <TxPixelLayout layout, int count> struct Pixels {
  static constexpr bool deep = layout >= TX_LAYOUT_16X1;
  static constexpr int bytes = layout == TX_LAYOUT_16X1 ? 2
                               : deep                   ? 4
                                                        : layout + 1,
                       size = count * bytes;
  uint32_t words[(size + 3) / 4];

  __device__ __forceinline__ void load(const TxSource &source, int x, int y) {
    const uint8_t *at = tx_source_pixel(layout, &source, x, y);
    if constexpr (size == 16) {
      uint4 all = __ldg((const uint4 *)at);
      words[0] = all.x, words[1] = all.y, words[2] = all.z, words[3] = all.w;
    } else if constexpr (size == 8) {
      uint2 both = __ldg((const uint2 *)at);
      words[0] = both.x, words[1] = both.y;
    } else {
      TX_UNROLL
      for (int i = 0; i < size; i += 4)
        words[i / 4] = tx_load_word(at + i, min(size, 4));
    }
  }

  __device__ __forceinline__ void hide() {
    TX_UNROLL
    for (uint32_t &word : words)
      asm volatile("" : "+r"(word));
  }

  /* The code as a float's bits. `skew` is a number of bytes that is not known when compiling. */
  __device__ __forceinline__ float channel(const TxSource &source, int pixel, int c,
                                           int skew = 0) const {
    int byte = pixel * bytes + (c << deep);
    uint32_t word = tx_used_bits(layout, &source, words[byte / 4]);
    if (size == 1 << deep)
      return __uint_as_float(word);
    return __uint_as_float(
        __byte_perm(word, 0, deep ? 0x4410 + 0x11 * (byte % 4) : 0x4440 + byte % 4 + skew));
  }
};

/* Columns and rows count from the thread's first, in a group's own samples. */
template <class F> struct LatticeInput {
  static constexpr int chroma_rows = F::sub_y ? ROWS / 2 + 2 : ROWS;
  struct ChromaRow {
    Pixels<F::chroma_layout, 1> before, after;
    Pixels<F::chroma_layout, RUN / 2> own;
  };

  const TxSampleItem &item;
  Pixels<F::full_layout, RUN> full_rows[F::full_sources][ROWS];
  ChromaRow chroma_rows_of[F::chroma_sources ? F::chroma_sources : 1][chroma_rows];

  __device__ __forceinline__ LatticeInput(const TxSampleItem &item, int x, int y, bool with_chroma)
      : item(item) {
    TX_UNROLL
    for (int j = 0; j < ROWS; j++) {
      TX_UNROLL
      for (int s = 0; s < F::full_sources; s++)
        full_rows[s][j].load(item.sources[s], x, min(y + j, item.picture.height - 1));
    }
    if constexpr (F::chroma_sources > 0)
      if (with_chroma)
        load_chroma((unsigned)x / 2, (y >> F::sub_y) - F::sub_y);
  }

  __device__ __forceinline__ void load_chroma(int x, int y) {
    const TxPlane &plane = item.sources[F::full_sources].plane;
    int before = max(x - 1, 0), after = min(x + RUN / 2, plane.width - 1);
    TX_UNROLL
    for (int j = 0; j < chroma_rows; j++) {
      int row = __vimin_s32_relu(y + j, plane.height - 1);
      TX_UNROLL
      for (int s = 0; s < F::chroma_sources; s++) {
        const TxSource &source = item.sources[F::full_sources + s];
        chroma_rows_of[s][j].before.load(source, before, row);
        chroma_rows_of[s][j].after.load(source, after, row);
        if constexpr (F::packed)
          memcpy(&chroma_rows_of[s][j].own, &full_rows[0][j], sizeof full_rows[0][j]);
        else
          chroma_rows_of[s][j].own.load(source, x, row);
      }
    }
  }

  /* Has the compiler take these for new values. Else it would unpack the channels once for all the
   * outputs, and run out of registers to keep them in. */
  __device__ __forceinline__ void hide() {
    TX_UNROLL
    for (int i = 0; i < F::full_sources * ROWS; i++)
      full_rows[i / ROWS][i % ROWS].hide();
    TX_UNROLL
    for (int i = 0; i < F::chroma_sources * chroma_rows; i++) {
      ChromaRow &row = chroma_rows_of[i / chroma_rows][i % chroma_rows];
      row.before.hide();
      row.own.hide();
      row.after.hide();
    }
  }

  __device__ __forceinline__ LatticeInput afresh() const {
    LatticeInput copy = *this;
    copy.hide();
    return copy;
  }

  __device__ __forceinline__ float full(int x, int y, int c) const {
    bool planar = F::full_sources > 1;
    return full_rows[planar ? c : 0][y].channel(item.sources[0], x, planar ? 0 : c,
                                                F::packed ? item.luma_byte : 0);
  }

  __device__ __forceinline__ float chroma(int x, int y, int c) const {
    bool planar = F::chroma_sources > 1;
    const TxSource &source = item.sources[F::full_sources];
    const ChromaRow &row = chroma_rows_of[planar ? c : 0][y + F::sub_y];
    int channel = planar ? 0 : F::packed ? 2 * c : c, skew = F::packed ? 1 - item.luma_byte : 0;
    return x < 0         ? row.before.channel(source, 0, channel, skew)
           : x < RUN / 2 ? row.own.channel(source, x, channel, skew)
                         : row.after.channel(source, 0, channel, skew);
  }
};
