/* The members of TxCpuRoutes, for the file of each instruction set to include. */
#pragma once

#include "kernels/sample/cpu/copy-tmpl.h"
#include "kernels/sample/cpu/layers-tmpl.h"
#include "kernels/sample/cpu/separable-tmpl.h"
#include "kernels/sample/cpu/shift-tmpl.h"
#include "kernels/sample/cpu/warp/warp-tmpl.h"

typedef struct Range {
  int begin, end;
} Range;

/* The samples of one axis of a tile that `clip` leaves. */
static Range shown_range(TxFixed start, TxFixed step, int count, int n, TxAddressMode mode,
                         TxFixed slack) {
  Range range = {0, count};
  if (mode != TX_ADDRESS_CLIP)
    return range;
  while (range.begin < count && !tx_is_within(start + range.begin * step, n, slack))
    range.begin++;
  while (range.end > range.begin && !tx_is_within(start + (range.end - 1) * step, n, slack))
    range.end--;
  return range;
}

static bool upright_tile(const TxCpuTile *tile) {
  const TxBounds *picture = &tile->item->picture;
  const TxPart *part = &tile->part;
  TxPosition corner = tx_affine_position(part, tile->x, tile->y);
  Range x = shown_range(corner.u, part->u.per_x, tile->width, picture->width, picture->address_x,
                        part->slack);
  Range y = shown_range(corner.v, part->v.per_y, tile->height, picture->height, picture->address_y,
                        part->slack);
  fill_border(tile, 0, 0, tile->width, y.begin);
  fill_border(tile, 0, y.begin, x.begin, y.end);
  fill_border(tile, x.end, y.begin, tile->width, y.end);
  fill_border(tile, 0, y.end, tile->width, tile->height);
  if (x.begin == x.end || y.begin == y.end)
    return true;

  TxCpuTile shown = tx_subtile(tile, x.begin, y.begin, x.end - x.begin, y.end - y.begin);
  if (tile->route == TX_ROUTE_SEPARABLE)
    return separable_tile(&shown);
  return try_copy(&shown, false) || try_shift(&shown) || resize_tile(&shown);
}

/* Samples the tile upright into scratch memory, and transposes that. */
static bool turned_tile(const TxCpuTile *tile) {
  if (try_copy(tile, true))
    return true;
  TxCpuTile upright = *tile;
  upright.x = tile->y;
  upright.y = tile->x;
  upright.width = tile->height;
  upright.height = tile->width;
  upright.part.u = (TxRamp){tile->part.u.per_y, 0, tile->part.u.start};
  upright.part.v = (TxRamp){0, tile->part.v.per_x, tile->part.v.start};

  /* An odd number of cache lines, so that a column spreads over all the cache's sets. */
  int bytes = tile->store.bytes;
  size_t pitch = TX_CACHE_LINE * (size_t)(tx_div_up(upright.width * bytes, TX_CACHE_LINE) | 1);
  size_t plane_size = pitch * upright.height;
  uint8_t *scratch = tx_cpu_scratch_take(tile->scratch, plane_size * tile->store.n_targets);
  if (!scratch)
    return false;
  for (int t = 0; t < tile->store.n_targets; t++)
    upright.targets[t] = (TxTarget){scratch + t * plane_size, pitch, .step = bytes};
  bool done = upright_tile(&upright);
  for (int t = 0; done && t < tile->store.n_targets; t++) {
    const TxTarget *target = &tile->targets[t];
    TxRows from = {upright.targets[t].data, (ptrdiff_t)pitch};
    TxRows to = {target->data, (ptrdiff_t)target->pitch};
    if (target->step == bytes)
      transpose(from, upright.width, upright.height, bytes, to, true);
    else
      TX_WITH_BYTES(bytes,
                    plain_transpose(from, upright.width, upright.height, BYTES, to, target->step))
  }
  return done;
}
