#include "kernels/sample/cuda/tensor/shorten.h"

typedef struct Channel {
  const TxSource *source;
  const uint8_t *data;
  const float *gain;
} Channel;

/* Those that the mix uses, in its order. The first stands in, without gain, for any that gray
 * lacks. */
static bool find_channels(const TxSampleItem *item, Channel channels[3]) {
  static const float no_gain[4] = {0};
  const TxMix *mix = &item->mixes[0];
  int count = 0;
  for (const TxSource *source = item->sources; source < item->sources + item->n_sources; source++) {
    for (int c = 0; c < tx_pixel_channels(source->layout); c++) {
      if (!(mix->columns >> (source->first_column + c) & 1))
        continue;
      /* The kernels take one mask for all channels, and RGB16's differ in depth. */
      if (count == 3 || source->layout == TX_LAYOUT_10X3_2 || source->mask != item->sources->mask)
        return false;
      int offset = c * tx_pixel_channel_bits(source->layout) / 8;
      /* An item that shows only the border has no data. */
      channels[count++] =
          (Channel){source, offset ? source->plane.data + offset : source->plane.data,
                    mix->gain[source->first_column + c]};
    }
  }
  for (int c = count; count > 0 && c < 3; c++)
    channels[c] = (Channel){channels[0].source, channels[0].data, no_gain};
  return count > 0;
}

static bool lie_alike(const TxSource *a, const TxSource *b) {
  return a->layout == b->layout && a->plane.pitch == b->plane.pitch && a->x.sub == b->x.sub &&
         a->y.sub == b->y.sub;
}

static TxReading choose_reading(const Channel channels[3]) {
  const TxSource *first = channels[0].source, *others = channels[1].source;
  if (tx_pixel_is_16bit(first->layout))
    return TX_READ_WORDS;
  bool has_pairs = others->layout == TX_LAYOUT_8X2 && others == channels[2].source;
  return first->layout == TX_LAYOUT_8X1 && has_pairs && first->plane.width > 1 &&
                 others->plane.width > 1
             ? TX_READ_SEMI_PLANAR
             : TX_READ_BYTES;
}

static TxLine line_of(TxRamp ramp) {
  return (TxLine){ramp.start, ramp.per_x + ramp.per_y};
}

bool tx_shorten_item(const TxSampleItem *item, TxResizeItem *resize, TxResizeKind *kind) {
  Channel channels[3];
  /* Only a warped item has another mode. Without a rule, `nearest` hits samples, as linear would.
   */
  if (tx_is_staged(item) || !item->axis_aligned || item->picture.address_x != TX_ADDRESS_CLIP ||
      item->pick_u.picking != TX_PICK_BY_MAP || !find_channels(item, channels) ||
      !lie_alike(channels[1].source, channels[2].source))
    return false;

  const TxSource *first = channels[0].source, *others = channels[1].source;
  *resize = (TxResizeItem){
      .data = {channels[0].data, channels[1].data},
      .u = line_of(item->parts[0].u),
      .v = line_of(item->parts[0].v),
      .width = (uint16_t)item->picture.width,
      .height = (uint16_t)item->picture.height,
      .shift_x = (uint8_t)(others->x.origin + TX_PIXEL_ORIGIN),
      .shift_y = (uint8_t)(others->y.origin + TX_PIXEL_ORIGIN),
  };
  memset(kind, 0, sizeof *kind);
  kind->to_third = (int64_t)((uintptr_t)channels[2].data - (uintptr_t)channels[1].data);
  for (int c = 0; c < 2; c++) {
    kind->pitch[c] = (uint32_t)channels[c].source->plane.pitch;
    kind->step[c] = (uint8_t)tx_pixel_bytes(channels[c].source->layout);
  }
  for (int c = 0; c < 3; c++)
    memcpy(kind->gain[c], channels[c].gain, sizeof kind->gain[c]);
  memcpy(kind->bias, item->mixes[0].bias, sizeof kind->bias);
  memcpy(kind->border, item->mixes[0].border, sizeof kind->border);
  kind->mask = (uint16_t)first->mask;
  kind->sub_x = (uint8_t)others->x.sub;
  kind->sub_y = (uint8_t)others->y.sub;
  kind->reading = (uint8_t)choose_reading(channels);
  kind->wide_filter =
      (uint8_t)(item->method == TX_METHOD_SEPARABLE ? item->filter : TX_FILTER_NEAREST);
  kind->antialias = item->antialias;
  kind->omits_outside = item->omits_outside;
  kind->transposed = item->transposed;
  return true;
}
