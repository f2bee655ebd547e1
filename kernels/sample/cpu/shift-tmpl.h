/* Shifts by eighths of a sample, with flips, for 8-bit pixels of 1, 2 or 4 bytes. Sited chroma
 * takes such a shift when its picture is flipped, turned or cropped. All samples have the same
 * weights. */
#pragma once

#include "kernels/sample/cpu/steps-tmpl.h"

/* The first taps of one axis of a tile, and the weight of the second ones. */
typedef struct Shift {
  int first, step, eighths;
} Shift;

/* False unless all the samples lie in the picture. */
static bool find_shift(TxFixed start, TxFixed step, int count, const TxSource *source,
                       TxSiting siting, int n_pixels, Shift *shift) {
  TxFixed at = tx_shifted_coordinate(start, source, siting);
  *shift = (Shift){tx_whole(at), step < 0 ? -1 : 1, (int)((uint32_t)at >> 29)};
  return tx_is_within(start, n_pixels, 0) && tx_is_within(start + step * (count - 1), n_pixels, 0);
}

/* Sample i of a row, whose taps may lie past the source's edge. */
static void shift_edge(const TxCpuTile *tile, const TxShiftRows *rows, Shift x, int i,
                       uint8_t *to) {
  const int n = tile->item->sources[tile->part_index].plane.width, bytes = tile->store.bytes;
  const TxAddressMode mode = tile->item->picture.address_x;
  const int left = tx_address_near(x.first + i * x.step, n, mode) * bytes,
            right = tx_address_near(x.first + i * x.step + 1, n, mode) * bytes;
  for (int c = 0; c < bytes; c++)
    to[i * bytes + c] = blend_eighths(rows, left + c, right + c);
}

/* For an upright tile. False, with nothing done, if some of it lies outside the picture. */
static bool try_shift(const TxCpuTile *tile) {
  const TxBounds *picture = &tile->item->picture;
  const TxSource *source = &tile->item->sources[tile->part_index];
  const TxPlane plane = source->plane;
  TxPosition corner = tx_affine_position(&tile->part, tile->x, tile->y);
  Shift x, y;
  if (tile->route != TX_ROUTE_SHIFT ||
      !find_shift(corner.u, tile->part.u.per_x, tile->width, source, source->x, picture->width,
                  &x) ||
      !find_shift(corner.v, tile->part.v.per_y, tile->height, source, source->y, picture->height,
                  &y))
    return false;

  int begin = 0, end = tile->width; /* of the samples whose taps lie in the source */
  while (begin < end && (unsigned)(x.first + begin * x.step) >= (unsigned)plane.width - 1)
    begin++;
  while (begin < end && (unsigned)(x.first + (end - 1) * x.step) >= (unsigned)plane.width - 1)
    end--;
  const int bytes = tile->store.bytes, leftmost = x.first + (x.step < 0 ? 1 - end : begin);
  TxShiftRows rows = {
      .across = x.eighths, .down = y.eighths, .ahead = y.step * (ptrdiff_t)plane.pitch * 2};
  for (int row = 0, tap = y.first; row < tile->height; row++, tap += y.step) {
    rows.top = tx_plane_row(plane, tx_address_near(tap, plane.height, picture->address_y));
    rows.bottom = tx_plane_row(
        plane, tx_address_near(tap + (y.eighths > 0), plane.height, picture->address_y));
    uint8_t *to = tx_target_sample(tile->targets, 0, row);
    for (int i = 0; i < begin; i++)
      shift_edge(tile, &rows, x, i, to);
    shift_pixels(&rows, leftmost, bytes, x.step < 0, to + begin * bytes, tile->targets->pitch,
                 end - begin);
    for (int i = end; i < tile->width; i++)
      shift_edge(tile, &rows, x, i, to);
  }
  return true;
}
