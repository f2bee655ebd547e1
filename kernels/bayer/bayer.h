/* Demosaicing: RGB or gray from a sensor's frame. Every back end gives the same bytes.
 * docs/elements.md has the rules. */
#pragma once

#include "common/device/kernel.h"
#include "kernels/bayer/job.h"
#include "kernels/bayer/mosaic.h"
#include "kernels/color/format.h"

typedef struct TxBayerSettings {
  TxBayerMethod method;
  int black_level; /* from 0 to below the mosaic's white */
  double gains[3]; /* of red, green and blue: finite, and 0 or more */
  double gamma;    /* finite, and above 0 */
} TxBayerSettings;

/* Fills in a job for tx_bayer_kernel. The size is that of `in`. `format` is gray, or RGB with green
 * in the middle or in planes, of 8 bits or of 16 in little-endian order; only a format of one plane
 * may have alpha. On a GPU addresses and pitches are multiples of 4. The padding of rows is neither
 * read nor written. */
void tx_bayer_prepare(TxBayerJob *job, const TxBayerSettings *settings, TxMosaic mosaic, TxPlane in,
                      const TxFormat *format, const TxPlane out[TX_MAX_PLANES]);

extern const TxKernel tx_bayer_kernel;
