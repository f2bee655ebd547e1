/* The inner loops of the CPU back end, one table for each instruction set. They touch exactly the
 * `n` items that they are given, and no array that they write overlaps one that they read. */
#pragma once

#include "common/cpu.h"
#include "common/portable.h"

/* The most bytes of each line that a step takes. */
#define TX_BITS_PIECE_BYTES 256

/* A pixel stands for a 1 if (pixel >= threshold) != invert. */
typedef struct TxBitsGray {
  uint8_t threshold;
  bool invert;
  uint8_t bit; /* as a mask */
} TxBitsGray;

typedef struct TxBitsSteps {
  /* Bit i of layer[x] is bit x of lines[i], which have n bytes each. */
  void (*to_layer)(uint8_t *const lines[8], uint8_t *layer, bool msb_first, int n);
  void (*to_lines)(uint8_t *const lines[8], const uint8_t *layer, bool msb_first, int n);
  /* joined[ways * x + k] = parts[k][x] and the reverse, for 2, 3, 4 or 8 ways. */
  void (*zip)(uint8_t *const *parts, uint8_t *joined, int ways, int n);
  void (*unzip)(uint8_t *const *parts, const uint8_t *joined, int ways, int n);
  /* Sets the bit in bytes[x] where pixels[x] stands for a 1. */
  void (*from_gray)(const uint8_t *pixels, uint8_t *bytes, TxBitsGray gray, int n);
  /* Makes pixels[x] 0 or 255 from the bit in bytes[x]. */
  void (*to_gray)(uint8_t *pixels, const uint8_t *bytes, TxBitsGray gray, int n);
} TxBitsSteps;

TX_CPU_DECLARE(const TxBitsSteps, tx_bits_steps);

/* Calls an inline function with `ways` as a constant, so that its loops unroll. */
#define TX_BITS_FOR_WAYS(function, parts, joined, ways, n)                                         \
  ((ways) == 8   ? function(parts, joined, 8, n)                                                   \
   : (ways) == 4 ? function(parts, joined, 4, n)                                                   \
   : (ways) == 3 ? function(parts, joined, 3, n)                                                   \
                 : function(parts, joined, 2, n))
