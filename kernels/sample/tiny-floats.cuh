/* Wide filters without converting codes to floats.
 *
 * A code used as a float's bits is that number times 2^-149. Row weights are scaled up to match,
 * and what is left is taken out of the rows' norm. Powers of two round nothing, so the results are
 * those of wide.h. */
#pragma once

#include "kernels/sample/pixel.h"

constexpr float ROW_WEIGHT_SCALE = 0x1p126f, ROW_NORM_SCALE = 0x1p23f;

TX_DEVICE float tiny_channel(TxLayout layout, uint32_t word, int channel) {
  if (layout == TX_LAYOUT_8X1 || layout == TX_LAYOUT_16X1)
    return __uint_as_float(word);
  return __uint_as_float(tx_layout_is_8bit(layout) ? __byte_perm(word, 0, 0x4440 + channel)
                                                   : tx_channel(layout, word, channel));
}
