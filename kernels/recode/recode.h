/* Recoding: the same picture in other bit fields, and with chroma at another resolution. That is
 * how the sampler reads and writes the formats that have none of its layouts, through a planar
 * frame that stands in for them. Every back end gives the same bytes. */
#pragma once

#include "common/device/kernel.h"
#include "common/layout.h"
#include "kernels/color/format.h"
#include "kernels/recode/job.h"

bool tx_needs_stand_in(const TxFormat *format);

typedef enum TxSide {
  TX_SIDE_INPUT,
  TX_SIDE_OUTPUT,
} TxSide;

/* The frame that the sampler reads or writes for this one; itself if it needs none. Chroma that is
 * subsampled by 4 stands in at full resolution, and in an input it is not rounded there. */
TxFrameInfo tx_stand_in(const TxFrameInfo *frame, TxSide side);

/* A frame with these components in planes of their own, in order. */
TxFormat tx_planar_format(const TxFormat *format);

/* For a frame in such a format. */
TxFrameLayout tx_planar_layout(const TxFrameInfo *frame);

/* Whether the frames have the same size, components, depths and colours, in fields that a job can
 * hold. A frame and its stand-in always do. */
bool tx_can_recode(const TxFrameInfo *in, const TxFrameInfo *out);

/* Whether their chroma lies in different places. It is then taken by the sampler's linear filter,
 * or by `nearest`, and repeats past the edge. */
bool tx_recode_moves_chroma(const TxFrameInfo *in, const TxFrameInfo *out);

/* One side of a job. Of the planes only `data` and `pitch` are used, which on a GPU are multiples
 * of 4. */
typedef struct TxRecodeSide {
  const TxFrameInfo *info;
  const TxFrameLayout *layout; /* for the rows and their bytes */
  const TxPlane *planes;
} TxRecodeSide;

/* Every byte of the output's rows is written: past the last pixel, its codes repeat. */
void tx_recode_prepare(TxRecodeJob *job, TxRecodeSide in, TxRecodeSide out, bool nearest);

extern const TxKernel tx_recode_kernel;
