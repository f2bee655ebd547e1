/* A frame of any raw format as planes that the references read, by GStreamer's own unpacking. */
#pragma once

#include <gst/video/video.h>

#include "kernels/color/format.h"

/* Each component has a plane of 16-bit words, with its own depth and subsampling. */
typedef struct TxUnpacked {
  TxFormat format;
  TxPlane planes[TX_MAX_PLANES];
} TxUnpacked;

TxUnpacked tx_test_unpack(const GstVideoFrame *frame);
void tx_unpacked_clear(TxUnpacked *unpacked);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TxUnpacked, tx_unpacked_clear)
