/* Pixel formats and colour encodings, as data. */
#pragma once

#include "common/plane.h"

typedef enum TxColorModel {
  TX_MODEL_GRAY,
  TX_MODEL_YUV,
  TX_MODEL_RGB,
} TxColorModel;

/* Sample x of a component is the `depth` bits from bit `shift` of the word at byte
 * offset + x * step of its row. */
typedef struct TxComponent {
  int plane;
  int offset;
  int step;
  int shift;
  int depth;
} TxComponent;

typedef struct TxFormat {
  TxColorModel model;
  int n_components;          /* 1, 3, or 4 with alpha */
  TxComponent components[4]; /* Y, U, V, A or R, G, B, A */
  int word_bytes;            /* 1, 2 or 4 */
  int sub_x, sub_y;          /* U and V are subsampled by 2^sub, up to 4 */
  int big_endian;            /* 1 if a word's high byte comes first */
  int in_triples;            /* 1 if offsets and steps count fields, three to a word, as in v210 */
  int fraction_bits;         /* of each depth: the low bits that are a fraction of a code */
  uint32_t filler;           /* unused bits of a word that are written as ones */
} TxFormat;

#define TX_ALPHA 3 /* as a component */

/* The bits of a component, or of the alpha that the format lacks. */
TX_INLINE int tx_component_depth(const TxFormat *format, int component) {
  return format->components[component < format->n_components ? component : 0].depth;
}

typedef struct TxColorimetry {
  double kr, kb; /* the luma weights of red and blue; unused for RGB */
  bool full_range;
  bool cosited_x, cosited_y;
} TxColorimetry;

/* All that the sampler knows about a frame, but for where its planes are. */
typedef struct TxFrameInfo {
  TxFormat format;
  TxColorimetry color;
  int width, height;
} TxFrameInfo;
