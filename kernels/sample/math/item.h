/* An item: one input, its map, and where it lands in the output. tx_item_prepare() fills it, and
 * the kernels read it. docs/design.md has a glossary.
 *
 * The input is a few sources, each a plane of pixels of one layout. What the item makes is a few
 * parts, each a grid of samples. A sample is mapped into the picture, the sources are filtered
 * there, and a mix turns their channels into the sample's slots, which the output stage stores. */
#pragma once

#include "kernels/color/stages.h"
#include "kernels/geometry/fixed-point.h"
#include "kernels/sample/math/channels.h"
#include "kernels/sample/math/lattice.h"
#include "kernels/sample/math/output.h"
#include "kernels/sample/math/pick.h"
#include "kernels/sample/settings.h"
#include "kernels/warp/warp.h"

/* Each method has one definition of its arithmetic, which every back end follows to the bit. */
typedef enum TxMethod {
  TX_METHOD_DIRECT,    /* nearest or linear, with the format unchanged (taps.h) */
  TX_METHOD_WEIGHTED,  /* linear, for four bytes that keep their format and count by alpha */
  TX_METHOD_CONVERT,   /* nearest or linear, then a mix (taps.h, mix.h) */
  TX_METHOD_WIDE,      /* more than two taps an axis, then a mix (wide.h, mix.h) */
  TX_METHOD_SEPARABLE, /* the same sums, where u and v each follow one axis of the output */
} TxMethod;

/* Where the samples of one axis lie: sample i at i * 2^sub + origin / 4, in whole-size pixels. */
typedef struct TxSiting {
  int sub;
  int origin;
} TxSiting;

#define TX_PIXEL_ORIGIN 2 /* of samples at the pixels' centres */

/* 1 if the picture begins half way through the first sample, else 0. */
TX_INLINE int tx_cut_pixels(int origin) {
  return origin < TX_PIXEL_ORIGIN;
}

typedef struct TxSource {
  TxPlane plane; /* only what overlaps the picture */
  TxAnchor anchor;
  TxPixelLayout layout;
  TxSiting x, y;
  uint32_t mask;    /* 16-bit layouts: the bits of a word that are in use */
  int shift;        /* 16-bit layouts: the unused low bits of a channel */
  uint32_t border;  /* the word that a tap outside reads; 0 where a mix adds the border */
  int first_column; /* of its channels, in TxMix.gain */
} TxSource;

/* One coordinate of an affine map: per_x * x + per_y * y + start, at sample (x, y). */
typedef struct TxRamp {
  TxFixed per_x, per_y, start;
} TxRamp;

typedef struct TxPart {
  int width, height;
  TxSiting x, y;
  TxRamp u, v; /* if the item is affine */
  /* How far outside the picture a position still counts as inside. The last chroma sample of an
   * odd size lies on the very edge. */
  TxFixed slack;
  float reduction_u, reduction_v; /* if the item is affine: picture pixels per sample */
  bool nearest;                   /* asked for, or enough because every tap hits a sample */
} TxPart;

#define TX_MAX_COLUMNS 6 /* packed 4:2:2 is read as two and as four channels */

/* One matrix from the sources' channels (its columns) to a sample's slots. It holds the colour
 * conversion, and with it the order of channels, their depth and their range. */
typedef struct TxMix {
  unsigned sources; /* one bit for each source that is read; at least one */
  unsigned hits;    /* those whose first tap has all the weight, for every sample */
  unsigned columns; /* one bit for each column of `gain` that is not all zero */
  float gain[TX_MAX_COLUMNS][4];
  float bias[4];
  float outside[TX_MAX_PLANES][4]; /* what a source adds when all its taps miss the picture */
  float border[4];                 /* the slots of a sample that shows only the border */
} TxMix;

TX_INLINE bool tx_mixes_source(const TxMix *mix, int source) {
  return mix->sources >> source & 1;
}

/* From R'G'B'A to a store's slots. */
typedef struct TxLastMix {
  float gain[4][4];
  float bias[4];
} TxLastMix;

/* An item with stages is staged. Its mixes lead to R'G'B'A from 0 to 1, but for their
 * `border`, and its method is never the direct one. */
typedef struct TxStaging {
  TxStages stages;
  TxLastMix last_mixes[TX_MAX_STORES];
  /* If taps blend with the border: its R'G'B'A, and that less what the stages make of it. */
  float border[4], border_change[4];
} TxStaging;

/* For alpha.h. */
typedef struct TxAlphaRule {
  bool weighs, flattens;
  int8_t source, channel; /* where alpha lies; the source is -1 if there is none */
  float per_code;         /* from its codes to 0..1 */
  float border;           /* the border's opacity, from 0 to 1 */
} TxAlphaRule;

/* A rectangle at the origin, and the rules for what lies outside it. */
typedef struct TxBounds {
  int width, height;
  TxAddressMode address_x, address_y; /* never TX_ADDRESS_NONE */
} TxBounds;

TX_INLINE bool tx_blends_border(const TxBounds *bounds) {
  return bounds->address_x == TX_ADDRESS_CLAMP || bounds->address_y == TX_ADDRESS_CLAMP;
}

/* A filter on one axis. */
typedef struct TxFilterShape {
  TxFilter filter;
  int n_taps;
  float narrowing; /* 1 / the factor by which antialias widens it */
} TxFilterShape;

/* For cuda/wide/separable.cu: one source's filters, and the offsets of its arrays in shared memory.
 */
typedef struct TxScratch {
  TxFilterShape across, down;
  uint16_t axes, column_weights, row_taps, rows;
  int row_floats;
} TxScratch;

/* How a GPU's blocks share a part. A block takes one tile; the parts follow each other. */
typedef struct TxTiling {
  unsigned first_block;
  unsigned columns, reciprocal; /* tiles across, and (2^32 - 1) / that */
  int width, height;
  int window_pitch; /* bytes a row of the tile's copy of its source in shared memory; 0: none */
} TxTiling;

typedef struct TxSampleItem {
  TxMethod method;
  TxFilter filter;
  bool antialias;
  bool affine;         /* the ramps hold; else positions come from `matrix` and the camera */
  bool axis_aligned;   /* u and v each follow one axis of the output */
  bool transposed;     /* if so: u follows the output's y, and v its x */
  bool keeps_channels; /* the mix only copies 8-bit or 16-bit channels to where they were */
  bool keeps_packing;  /* the same, for packed 4:2:2 */
  bool omits_outside;  /* a tensor's, if axis-aligned: taps outside the picture have no weight */
  int luma_byte;       /* of packed 4:2:2: the first in a word, 0 or 1 */
  float max_reduction; /* antialias widens a filter no further */
  int margin;          /* this far inside the picture, no nearest or linear tap needs addressing */
  TxBounds picture;
  TxAlphaRule alpha;
  int x, y; /* of its top-left corner in the output */
  int n_sources, n_parts;
  TxSource sources[TX_MAX_PLANES];
  /* One for each of the output's stores. The direct method has one for each source instead: part i
   * takes source i to target i. */
  TxPart parts[TX_MAX_PLANES];
  TxMix mixes[TX_MAX_STORES];

  double matrix[9];
  /* With a warp: the part of the corrected picture that the matrix leads to, and its corner. */
  TxBounds corrected;
  int corrected_x, corrected_y;
  TxPlane table;
  TxWarp warp;
  TxPickRule pick_u, pick_v; /* a tensor's, if it is axis-aligned and asks for `nearest` */

  /* Filled in by the CUDA planner, for each launch. */
  unsigned n_blocks;
  bool backwards; /* block 0 takes the last tile */
  TxTiling tilings[TX_MAX_PLANES];
  union {
    TxScratch scratch[TX_MAX_STORES][TX_MAX_PLANES];
    struct {
      int family; /* of the input (cuda/plan/families.h) */
      TxChannelMix channel_mixes[TX_MAX_STORES];
      TxLatticeTaps lattice[TX_MAX_STORES][TX_N_GROUPS];
    };
  };

  TxStaging staging;
} TxSampleItem;

TX_INLINE bool tx_is_staged(const TxSampleItem *item) {
  return item->staging.stages.list != 0;
}

/* The part whose samples go to a store, by any method. */
TX_INLINE int tx_part_of_store(const TxSampleItem *item, int store) {
  int source = 0;
  while (!tx_mixes_source(&item->mixes[store], source))
    source++;
  return item->method == TX_METHOD_DIRECT ? source : store;
}
