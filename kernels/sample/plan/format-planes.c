#include "kernels/sample/plan/format-planes.h"

static bool find_layout(int word_bytes, int step, TxPixelLayout *layout) {
  for (int i = 0; i < TX_N_LAYOUTS; i++) {
    *layout = (TxPixelLayout)i;
    int word = tx_pixel_is_8bit(*layout) ? 1 : tx_pixel_is_16bit(*layout) ? 2 : 4;
    if (word == word_bytes && tx_pixel_bytes(*layout) == step)
      return true;
  }
  return false;
}

static TxFormatPlane *find_plane(TxFormatPlanes *planes, const TxFormatPlane *like) {
  for (int i = 0; i < planes->count; i++) {
    TxFormatPlane *plane = &planes->at[i];
    if (plane->plane == like->plane && plane->layout == like->layout)
      return plane;
    planes->interleaved |= plane->plane == like->plane;
  }
  planes->at[planes->count] = *like;
  return &planes->at[planes->count++];
}

static bool add_component(TxFormatPlanes *planes, const TxFormat *format, int index) {
  const TxComponent *component = &format->components[index];
  bool chroma = index == 1 || index == 2;
  TxFormatPlane like = {
      .plane = component->plane,
      .sub_x = chroma ? format->sub_x : 0,
      .sub_y = chroma ? format->sub_y : 0,
      .depth = component->depth,
      .shift = format->word_bytes == 2 ? component->shift : 0,
      .component = {TX_NO_COMPONENT, TX_NO_COMPONENT, TX_NO_COMPONENT, TX_NO_COMPONENT},
  };
  if (!find_layout(format->word_bytes, component->step, &like.layout))
    return false;

  int bits = tx_pixel_channel_bits(like.layout);
  int first_bit = 8 * component->offset + component->shift - like.shift;
  int channel = first_bit / bits;
  if (first_bit % bits != 0 || channel >= tx_pixel_channels(like.layout) ||
      like.shift + like.depth > bits || like.sub_x > 1 || like.sub_y > 1)
    return false;
  /* The planes of one resolution share a store. */
  if (planes->count > 0 && !tx_is_subsampled(&like) && like.layout != planes->at[0].layout)
    return false;
  int *holder = &find_plane(planes, &like)->component[channel];
  if (*holder != TX_NO_COMPONENT)
    return false;
  *holder = index;
  return true;
}

static bool has_usual_words(const TxFormat *format) {
  return !format->big_endian && !format->in_triples &&
         (format->word_bytes < 4 || format->n_components > TX_ALPHA);
}

gboolean tx_format_planes(const TxFormat *format, TxFormatPlanes *planes, GError **error) {
  planes->count = 0;
  planes->interleaved = false;
  if (format->big_endian && format->n_components == 1 && format->components[0].depth == 16) {
    planes->at[planes->count++] =
        (TxFormatPlane){.layout = TX_LAYOUT_8X2,
                        .big_endian = true,
                        .component = {0, 0, TX_NO_COMPONENT, TX_NO_COMPONENT}};
    return TRUE;
  }
  static const int orders[2][4] = {{0, 1, 2, TX_ALPHA}, {0, TX_ALPHA, 1, 2}};
  for (int i = 0; i < 4; i++) {
    int c = orders[format->sub_x || format->sub_y][i];
    if (c < format->n_components &&
        !(has_usual_words(format) && add_component(planes, format, c))) {
      g_set_error(error, TX_ERROR, TX_ERROR_FRAME,
                  "the sampler cannot read or write component %d of this pixel format", c);
      return FALSE;
    }
  }
  TxFormatPlane *first = &planes->at[0];
  for (int c = 0; planes->count == 1 && c < tx_pixel_channels(first->layout); c++)
    if (first->component[c] == TX_NO_COMPONENT)
      first->component[c] = TX_ALPHA;
  return TRUE;
}
