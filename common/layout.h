/* Where the planes of a frame lie in a block of memory. */
#pragma once

#include "common/plane.h"

/* Of the addresses and pitches in a device's memory. It divides the rows of the common
 * frame sizes, which therefore cross the bus in one linear copy. */
#define TX_DEVICE_ALIGNMENT 128

static inline size_t tx_device_align(size_t size) {
  return (size + TX_DEVICE_ALIGNMENT - 1) & ~(size_t)(TX_DEVICE_ALIGNMENT - 1);
}

/* A plane of one row is a linear run, without padding on any device. */
typedef struct TxPlaneLayout {
  size_t offset;
  size_t pitch;
  size_t row_bytes; /* of pixels; the rest of the pitch is padding */
  int width;        /* only handed on to the plane's view */
  int height;
} TxPlaneLayout;

typedef struct TxFrameLayout {
  int n_planes;
  TxPlaneLayout planes[TX_MAX_PLANES];
  size_t size;
} TxFrameLayout;

/* The same planes one after another, with the pitches that kernels like best. */
TxFrameLayout tx_frame_layout_for_device(const TxFrameLayout *layout);

/* Whether the same rows lie in the same places. */
bool tx_frame_layout_equal(const TxFrameLayout *a, const TxFrameLayout *b);

/* The same, but that `a` may have more rows. */
bool tx_frame_layout_holds(const TxFrameLayout *a, const TxFrameLayout *b);

/* The size without any padding. */
size_t tx_frame_layout_unpadded_size(const TxFrameLayout *layout);

/* The planes of a frame that starts at `block`, which is not read. */
void tx_frame_layout_planes(const TxFrameLayout *layout, uint8_t *block,
                            TxPlane planes[TX_MAX_PLANES]);

/* The bytes from a plane's first pixel to the end of its last. */
static inline size_t tx_plane_layout_span(const TxPlaneLayout *plane) {
  return plane->pitch * (size_t)(plane->height - 1) + plane->row_bytes;
}
