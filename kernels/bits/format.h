/* How a frame's bits are packed. docs/bits.md has the layouts. */
#pragma once

#include "common/error.h"
#include "common/plane.h"

#define TX_BITS_MAX_PIXEL_BYTES 8
#define TX_BITS_NO_THRESHOLD (-1)
#define TX_BITS_ALL_PLANES UINT64_MAX

typedef enum TxBitsLayout {
  TX_BITS_SWATH,
  TX_BITS_PLANES,
  TX_BITS_SHUFFLE,
} TxBitsLayout;

typedef enum TxBitOrder {
  TX_BITS_LSB_FIRST,
  TX_BITS_MSB_FIRST,
} TxBitOrder;

/* A layout ignores the sizes and the mask of the others. */
typedef struct TxBitsSettings {
  TxBitsLayout layout;
  TxBitOrder bit_order;
  int threshold;       /* 0 to 255, or TX_BITS_NO_THRESHOLD; not for shuffle */
  bool invert;         /* with a threshold */
  int head_length;     /* swath */
  int stride;          /* planes; 0: the least that each plane needs */
  uint64_t plane_mask; /* planes, without a threshold */
  int block_size;      /* shuffle; 0: the bitshuffle library's choice for each plane */
} TxBitsSettings;

/* The size of one plane of the frame. */
typedef struct TxBitsShape {
  int width, height;
  int pixel_bytes;
} TxBitsShape;

typedef struct TxBitsFormat {
  TxBitsSettings settings;
  int n_planes;
  TxBitsShape planes[TX_MAX_PLANES];
} TxBitsFormat;

/* What can be checked before the frame is known. Messages name the property. */
gboolean tx_bits_settings_check(const TxBitsSettings *settings, GError **error);

/* Checks the settings, that they suit the frame, and the size limits. Everything else that takes
 * a format expects one that has passed. */
gboolean tx_bits_format_check(const TxBitsFormat *format, GError **error);

/* The packed bytes of one plane, and of the frame. */
uint64_t tx_bits_plane_size(const TxBitsSettings *settings, TxBitsShape shape);
uint64_t tx_bits_size(const TxBitsFormat *format);

/* The settings as they apply to one plane: zeros are resolved, and the mask holds only bits that
 * its pixels have. With a threshold, that is the top bit alone. */
TxBitsSettings tx_bits_settings_resolve(const TxBitsSettings *settings, TxBitsShape shape);
