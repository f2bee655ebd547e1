/* The CPU's unit of work, and the routes that do it.
 *
 * The routes (the -tmpl.h files, from routes-tmpl.h on) are plain loops over short arrays, for the
 * compiler to vectorize. They are compiled once for each instruction set, by a file that also
 * supplies the few steps that compilers do badly (steps-tmpl.h). */
#pragma once

#include "common/cache.h"
#include "common/cpu.h"
#include "common/device/kernel.h"
#include "kernels/sample/cpu/scratch.h"
#include "kernels/sample/math/job.h"
#include "kernels/sample/math/patch.h"
#include "kernels/sample/math/wide.h"

#define TX_RUN 640        /* the most samples in a run of floats */
#define TX_RUN_BYTES 8192 /* the most bytes in a run of pixels that stay whole numbers */
#define TX_SPAN TX_CELL   /* the samples that a warp takes side by side */
#define TX_WARP_CELLS 8   /* across a tile of a warp, which is one cell high */

/* The rows that separable filters take side by side, in any instruction set and in this one. */
#define TX_MOST_LANES 16
#define TX_LANES (TX_VECTOR_BYTES / 4 > 8 ? TX_MOST_LANES : 8)

typedef enum TxCpuRoute {
  TX_ROUTE_COPY,      /* whole pixels are moved, but where the picture wraps or ends */
  TX_ROUTE_SHIFT,     /* the same, but they move by eighths of a sample, and so are blended */
  TX_ROUTE_REPACK,    /* a conversion at the same size or at half size, of all parts at once */
  TX_ROUTE_RESIZE,    /* nearest or linear, with each source row filtered across once */
  TX_ROUTE_SEPARABLE, /* wide filters, down and then across */
  TX_ROUTE_WARP,      /* any filter under any map */
} TxCpuRoute;

/* A rectangle of one part's samples. */
typedef struct TxCpuTile {
  const TxSampleItem *item;
  TxCpuScratch *scratch;
  const gint *stop; /* as in TxCpuTerms */
  int part_index;
  int x, y, width, height;
  TxPart part;
  TxCpuRoute route;
  TxMix mix; /* that of a direct part changes nothing; with stages, the bias is the last mix's */
  TxStore store;
  TxTarget targets[TX_MAX_PLANES]; /* those of the store, from the tile's corner */
} TxCpuTile;

/* A filter at one sample. */
typedef struct TxTap {
  int index;
  float weight;
} TxTap;

/* False if there was no scratch memory, or the job was stopped. */
typedef bool (*TxTileFunc)(const TxCpuTile *tile);

/* One instruction set's code. */
typedef struct TxCpuRoutes {
  TxTileFunc warp;    /* of whole cells, but at the part's edges; at most TX_WARP_CELLS by 1 */
  TxTileFunc upright; /* other routes, where u follows x and v follows y; at most a run wide */
  TxTileFunc turned;  /* the other way round, and at most a run high */
  void (*layers)(const TxBatchJob *job, const TxBin *bin);
} TxCpuRoutes;

TX_CPU_DECLARE(const TxCpuRoutes, tx_cpu_routes);

/* The tile is of the first part, and stands for all. `output` begins at the item's corner. */
typedef bool TxRepackFunc(const TxCpuTile *tile, const TxOutput *output);
TX_CPU_DECLARE(TxRepackFunc, tx_repack_tile);

/* (x, y) counts from the tile's corner. */
TX_INLINE TxCpuTile tx_subtile(const TxCpuTile *tile, int x, int y, int width, int height) {
  TxCpuTile piece = *tile;
  piece.x += x;
  piece.y += y;
  piece.width = width;
  piece.height = height;
  for (int t = 0; t < tile->store.n_targets; t++)
    piece.targets[t].data = tx_target_sample(&tile->targets[t], x, y);
  return piece;
}

/* The source's coordinate for the linear filter of a direct part. */
TX_INLINE TxFixed tx_shifted_coordinate(TxFixed at, const TxSource *source, TxSiting siting) {
  return tx_source_coordinate(at, siting, tx_tap_rounding(TX_METHOD_DIRECT, source->layout, false));
}

/* Three-byte pixels are worked on as four. */
TX_INLINE int tx_padded_bytes(int bytes) {
  return bytes == 3 ? 4 : bytes;
}

/* Whether the part's samples are made without floats. */
TX_INLINE bool tx_stays_whole(const TxSampleItem *item, int part) {
  return item->method == TX_METHOD_DIRECT &&
         (item->parts[part].nearest || tx_pixel_is_8bit(item->sources[part].layout));
}
