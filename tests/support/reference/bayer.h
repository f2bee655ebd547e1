/* Demosaicing in double precision, from the filters as Malvar, He and Cutler print them. */
#pragma once

#include "kernels/bayer/bayer.h"

/* The greatest distance, in codes, of a frame on the host from what `in` should become. Alpha is
 * held to be opaque. */
double tx_reference_debayer_error(const TxBayerSettings *settings, TxMosaic mosaic, TxPlane in,
                                  const TxFormat *format, const TxPlane *out);

/* Half a code for rounding, a half more where gray is made of rounded colours, and what floats
 * lose at 16 bits. */
double tx_reference_debayer_tolerance(const TxBayerSettings *settings, const TxFormat *format);
