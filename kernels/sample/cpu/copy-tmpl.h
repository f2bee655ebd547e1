/* Whole-pixel shifts, flips and quarter turns, for a tile that lies wholly inside the picture. */
#pragma once

#include "kernels/sample/cpu/blend-tmpl.h"

/* The pixels of a source that one axis of a tile takes. */
typedef struct Stretch {
  int first, step; /* 1 or -1 */
} Stretch;

/* False unless the samples take one pixel after another. */
static bool find_stretch(TxFixed start, TxFixed step, int count, TxSiting siting, int n_pixels,
                         int n_samples, Stretch *stretch) {
  stretch->first = tx_whole(tx_source_coordinate(start, siting, TX_FIXED_HALF));
  stretch->step = step < 0 ? -1 : 1;
  return step == stretch->step * (TX_FIXED_ONE << siting.sub) && tx_is_within(start, n_pixels, 0) &&
         tx_is_within(start + step * (count - 1), n_pixels, 0) &&
         (unsigned)stretch->first < (unsigned)n_samples &&
         (unsigned)(stretch->first + stretch->step * (count - 1)) < (unsigned)n_samples;
}

/* reverse() for 16-bit layouts, less their unused bits. */
TX_INLINE void reverse_codes(const uint8_t *restrict last, uint8_t *restrict to,
                             TxPixelLayout layout, uint32_t mask, int n) {
  for (ptrdiff_t i = 0; i < n; i++) {
    uint32_t word = padded_word(layout, last, -i) & mask;
    uint16_t half = (uint16_t)word;
    if (layout == TX_LAYOUT_16X1)
      memcpy(to + 2 * i, &half, sizeof half);
    else
      memcpy(to + 4 * i, &word, sizeof word);
  }
}

static void copy_rows(const TxCpuTile *tile, const TxSource *source, Stretch x, Stretch y) {
  for (int row = 0; row < tile->height; row++) {
    const uint8_t *from = tx_source_pixel(source->layout, source, x.first, y.first + row * y.step);
    uint8_t *to = tx_target_sample(tile->targets, 0, row);
    if (x.step > 0)
      copy_pixels(source, from, to, tile->store.bytes, tile->width);
    else if (!has_unused_bits(source))
      reverse(from, y.step * (ptrdiff_t)source->plane.pitch, tile->store.bytes, to,
              tile->targets->pitch, tile->width);
    else if (tile->store.bytes == 2)
      reverse_codes(from, to, TX_LAYOUT_16X1, source->mask, tile->width);
    else
      reverse_codes(from, to, TX_LAYOUT_16X2, source->mask, tile->width);
  }
}

static void copy_columns(const TxCpuTile *tile, const TxSource *source, Stretch x, Stretch y) {
  /* Columns that run backwards fill the target from its last row. */
  int back = x.step < 0 ? tile->height - 1 : 0, bytes = tile->store.bytes;
  TxRows from = {tx_plane_pixel(source->plane, x.first - back, y.first, bytes),
                 y.step * (ptrdiff_t)source->plane.pitch};
  TxRows to = {tx_target_sample(tile->targets, 0, back), x.step * (ptrdiff_t)tile->targets->pitch};
  transpose(from, tile->height, tile->width, bytes, to, true);
}

/* Copies an axis-aligned tile if each of its samples is the source's next pixel, none of them
 * outside the picture. False, with nothing done, if that is not so, and for a turn that would have
 * to clear unused bits: transpose() cannot. */
static bool try_copy(const TxCpuTile *tile, bool turned) {
  const TxPart *part = &tile->part;
  const TxBounds *picture = &tile->item->picture;
  const TxSource *source = &tile->item->sources[tile->part_index];
  TxPosition corner = tx_affine_position(part, tile->x, tile->y);
  Stretch x, y;
  if (tile->route != TX_ROUTE_COPY || (turned && has_unused_bits(source)) ||
      !find_stretch(corner.u, turned ? part->u.per_y : part->u.per_x,
                    turned ? tile->height : tile->width, source->x, picture->width,
                    source->plane.width, &x) ||
      !find_stretch(corner.v, turned ? part->v.per_x : part->v.per_y,
                    turned ? tile->width : tile->height, source->y, picture->height,
                    source->plane.height, &y))
    return false;
  if (turned)
    copy_columns(tile, source, x, y);
  else
    copy_rows(tile, source, x, y);
  return true;
}
