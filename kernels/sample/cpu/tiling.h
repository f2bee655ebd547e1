/* Chooses the route for one part of an item, and cuts the part into tiles that suit it. */
#pragma once

#include "kernels/sample/cpu/tile.h"

typedef struct TxCpuTiling {
  TxCpuTile whole;
  TxOutput output;   /* from the item's corner on */
  bool turned;       /* u follows the output's y, and v its x */
  int width, height; /* of a tile */
  int across, count;
} TxCpuTiling;

/* `output` begins at the item's corner. Where the route leaves a choice, there are about
 * `wanted_tiles`. Returns how many parts the tiling makes, from `part` on. */
int tx_plan_tiling(TxCpuTiling *tiling, const TxSampleItem *item, const TxOutput *output, int part,
                   int wanted_tiles);

/* About how many microseconds one thread of a fast processor takes for the items. */
double tx_estimate_time(const TxSampleItem *items, int n_items);

/* Its route, as logs name it. */
const char *tx_tiling_name(const TxCpuTiling *tiling);
