#include "kernels/bits/format.h"

enum {
  SHUFFLE_BLOCK_BYTES = 8192,
};

gboolean tx_bits_settings_check(const TxBitsSettings *settings, GError **error) {
  if (settings->threshold < TX_BITS_NO_THRESHOLD || settings->threshold > UINT8_MAX)
    return TX_FAIL(error, TX_ERROR_SETTING, "threshold is %d, but must be from 0 to 255, or -1",
                   settings->threshold);

  switch (settings->layout) {
  case TX_BITS_SWATH:
    if (settings->head_length <= 0 || settings->head_length % 8 != 0)
      return TX_FAIL(error, TX_ERROR_SETTING,
                     "head-length is %d, but must be a positive multiple of 8",
                     settings->head_length);
    break;
  case TX_BITS_PLANES:
    if (settings->stride < 0)
      return TX_FAIL(error, TX_ERROR_SETTING, "stride is %d, but cannot be negative",
                     settings->stride);
    break;
  case TX_BITS_SHUFFLE:
    if (settings->block_size < 0 || settings->block_size % 8 != 0)
      return TX_FAIL(error, TX_ERROR_SETTING,
                     "block-size is %d, but must be 0 or a positive multiple of 8",
                     settings->block_size);
    if (settings->threshold != TX_BITS_NO_THRESHOLD)
      return TX_FAIL(error, TX_ERROR_SETTING, "threshold does not work with layout=shuffle");
    break;
  }
  return TRUE;
}

static gboolean check_plane(const TxBitsSettings *settings, TxBitsShape shape, GError **error) {
  /* Packed 4:2:2 rounds a row up to a pair of pixels. */
  if (shape.width < 1 || shape.width > TX_MAX_SIDE + 1 || shape.height < 1 ||
      shape.height > TX_MAX_SIDE)
    return TX_FAIL(error, TX_ERROR_FRAME, "the frame is %dx%d, but each side must be from 1 to %d",
                   shape.width, shape.height, TX_MAX_SIDE);
  if (shape.pixel_bytes < 1 || shape.pixel_bytes > TX_BITS_MAX_PIXEL_BYTES)
    return TX_FAIL(error, TX_ERROR_FRAME, "a pixel has %d bytes, but must have from 1 to %d",
                   shape.pixel_bytes, TX_BITS_MAX_PIXEL_BYTES);
  int least_stride = tx_div_up(shape.width, 8);
  if (settings->layout == TX_BITS_PLANES && settings->stride && settings->stride < least_stride)
    return TX_FAIL(error, TX_ERROR_SETTING, "stride is %d, but a row of %d pixels needs %d bytes",
                   settings->stride, shape.width, least_stride);
  return TRUE;
}

gboolean tx_bits_format_check(const TxBitsFormat *format, GError **error) {
  const TxBitsSettings *settings = &format->settings;
  if (!tx_bits_settings_check(settings, error))
    return FALSE;

  uint64_t frame_size = 0;
  for (int p = 0; p < format->n_planes; p++) {
    TxBitsShape shape = format->planes[p];
    if (!check_plane(settings, shape, error))
      return FALSE;
    frame_size += (uint64_t)shape.width * shape.height * shape.pixel_bytes;
  }
  if (settings->threshold != TX_BITS_NO_THRESHOLD &&
      (format->n_planes != 1 || format->planes[0].pixel_bytes != 1))
    return TX_FAIL(error, TX_ERROR_SETTING, "threshold needs GRAY8 frames");
  if (frame_size > TX_MAX_FRAME_BYTES)
    return TX_FAIL(error, TX_ERROR_FRAME, "the frame has %" G_GUINT64_FORMAT " bytes, over 2 GiB",
                   frame_size);

  uint64_t size = tx_bits_size(format);
  if (size == 0)
    return TX_FAIL(error, TX_ERROR_SETTING,
                   "plane-mask is 0x%" G_GINT64_MODIFIER "x, which keeps no bit of these pixels",
                   settings->plane_mask);
  if (size > TX_MAX_FRAME_BYTES)
    return TX_FAIL(error, TX_ERROR_SETTING,
                   "with this %s the packed frame has %" G_GUINT64_FORMAT " bytes, over 2 GiB",
                   settings->layout == TX_BITS_SWATH ? "head-length" : "stride", size);
  return TRUE;
}

TxBitsSettings tx_bits_settings_resolve(const TxBitsSettings *settings, TxBitsShape shape) {
  TxBitsSettings resolved = *settings;
  if (settings->stride == 0)
    resolved.stride = tx_div_up(shape.width, 8);
  if (settings->block_size == 0)
    resolved.block_size = SHUFFLE_BLOCK_BYTES / shape.pixel_bytes / 8 * 8;
  if (settings->threshold == TX_BITS_NO_THRESHOLD)
    resolved.plane_mask &= UINT64_MAX >> (64 - 8 * shape.pixel_bytes);
  else
    resolved.plane_mask = 0x80;
  return resolved;
}

uint64_t tx_bits_plane_size(const TxBitsSettings *settings, TxBitsShape shape) {
  TxBitsSettings resolved = tx_bits_settings_resolve(settings, shape);
  uint64_t row_bytes = (uint64_t)shape.width * shape.pixel_bytes;
  if (settings->layout == TX_BITS_SHUFFLE)
    return row_bytes * shape.height;
  if (settings->layout == TX_BITS_PLANES)
    return (uint64_t)__builtin_popcountll(resolved.plane_mask) * shape.height * resolved.stride;
  uint64_t n_columns = settings->threshold == TX_BITS_NO_THRESHOLD ? 8 * row_bytes : row_bytes;
  uint64_t n_bands = (shape.height - 1) / settings->head_length + 1;
  return n_bands * n_columns * (settings->head_length / 8);
}

uint64_t tx_bits_size(const TxBitsFormat *format) {
  uint64_t size = 0;
  for (int p = 0; p < format->n_planes; p++)
    size += tx_bits_plane_size(&format->settings, format->planes[p]);
  return size;
}
