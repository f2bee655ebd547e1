/* What is done for each row of a repacked tile. Readers bring the sources' channels to the samples,
 * mixers turn channels into codes, and writers put codes and channels in the output's order. They
 * hand on whole rows, and a row that is already right is not touched. */
#pragma once

#include "kernels/sample/cpu/repack/recipe.h"
#include "kernels/sample/cpu/repack/windows.h"

#define TX_REPACK_RUN 2048 /* the most pixels across a tile */

typedef struct TxReader {
  const TxSource *source;
  const TxSourceRecipe *recipe;
  int first_pixel; /* of the source, in `taken` */
  TxRow taken;     /* the pixels under the tile's taps */
  ptrdiff_t below; /* from those of the upper row to those of the lower */
  int weight;      /* of the lower row, in quarters */
  uint8_t *down;   /* if not NULL, `taken` is blended down to here first */
  TxGather pairs;  /* the two taps and their weights, for each of `sums`; none if its size is 0 */
  uint8_t *sums;
  TxRow summed;
} TxReader;

/* A channel of consecutive pixels. */
typedef struct TxMixerTerm {
  const TxRow *row;
  int byte, bytes;
} TxMixerTerm;

/* Makes one slot of 1 or 2 bytes, or from three terms 2 or 3 slots of one byte each. */
typedef struct TxMixer {
  int n_samples, n_terms, n_slots;
  TxMixerTerm terms[TX_REPACK_TERMS];
  float gain[3][TX_REPACK_TERMS], bias[3]; /* by slot */
  /* As from YUV to RGB: of three slots the first lacks term 1, and the last lacks term 2 and fits
   * 16 signed bits before it is clamped; and a constant is 255. */
  bool usual;
  int max, shift;    /* of every slot */
  int place[3];      /* each slot's byte in a pixel of the result */
  uint32_t constant; /* the rest of that pixel */
  TxRow result;
  uint8_t *to;  /* of the result, in the tile's first row */
  size_t pitch; /* 0 unless `to` lies in the output */
} TxMixer;

typedef struct TxWriter {
  TxGather bytes;
  bool copies; /* they are a row as it is */
  uint8_t *to; /* in the tile's first row */
  size_t pitch;
} TxWriter;

/* Packed 4:2:2 has one writer, in the second store. */
typedef struct TxStoreProgram {
  int top;  /* the tile's first row, among the store's */
  int band; /* rows of pixels that are taken as one; the same for stores that are not apart */
  int n_mixers, n_writers;
  const TxReader *halved; /* if not NULL, the writers take the mean of its two rows */
  /* As from NV12 to RGBA: the one mixer is usual and makes four bytes, from a row of bytes and from
   * both sums of this reader's bytes, which nothing else needs. NULL if that is not so. */
  const TxReader *fused;
  TxReader readers[TX_MAX_PLANES]; /* by source; `source` is NULL if it is not read */
  TxMixer mixers[4];
  TxWriter writers[TX_MAX_PLANES];
} TxStoreProgram;

/* A store's rows have at most 16 bytes for each pixel of the tile blended down, 8 summed and 4
 * mixed, and a little to spare. From 128 KiB on, malloc() would map fresh pages for each frame. */
#define TX_REPACK_ROW_SPACE (TX_MAX_STORES * (28 * TX_REPACK_RUN + 2048))

/* It points into itself, so it cannot be copied. */
typedef struct TxRepackProgram {
  TxStoreRecipe recipes[TX_MAX_STORES];
  TxStoreProgram stores[TX_MAX_STORES];
  bool apart;     /* the stores have no row in common, so one is finished before the next */
  uint8_t *space; /* what is left of it */
} TxRepackProgram;

/* For an item that tx_find_recipes() accepts. `output` begins at the item's corner, and `tile`,
 * which is in pixels, at a chroma sample. `space` has TX_REPACK_ROW_SPACE bytes, from a cache line
 * on. The gathers' windows are left to the caller. */
void tx_plan_repack(TxRepackProgram *program, uint8_t *space, const TxSampleItem *item,
                    const TxOutput *output, TxRect tile);
