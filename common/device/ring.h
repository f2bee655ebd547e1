/* Carries small data to a device, for one launch after another, when it does not fit the launch's
 * parameters. A few pinned blocks take turns, so the host seldom waits and nothing is allocated
 * once they are large enough. For one thread at a time. */
#pragma once

#include "common/device/device.h"

typedef struct TxRing TxRing;

TxRing *tx_ring_new(TxDevice *device);

/* Waits for the work that reads its blocks. */
void tx_ring_free(TxRing *ring);

/* The next block, for the host to fill. NULL on failure. */
uint8_t *tx_ring_begin(TxRing *ring, size_t size, GError **error);

/* Where that block will lie on the device, for pointers within it. */
const uint8_t *tx_ring_address(const TxRing *ring);

/* Its address for the work given to `stream` until tx_ring_end(), which must follow a success. NULL
 * on failure. */
const uint8_t *tx_ring_send(TxRing *ring, TxStream *stream, GError **error);
gboolean tx_ring_end(TxRing *ring, TxStream *stream, GError **error);
