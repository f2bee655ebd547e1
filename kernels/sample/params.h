/* What the sampler is asked to do with one input. */
#pragma once

#include "kernels/color/format.h"
#include "kernels/color/plan.h"
#include "kernels/sample/settings.h"
#include "kernels/warp/warp.h"

typedef enum TxField {
  TX_WHOLE_FRAME,
  TX_TOP_FIELD,
  TX_BOTTOM_FIELD,
} TxField;

typedef struct TxSampleParams {
  /* `out` has the format and the colours of the job's output, and the size of this item in it. */
  TxFrameInfo in, out;
  /* The picture: a non-empty part of `in`, at any offset. All zero stands for the whole frame. */
  TxRect crop;
  /* F, row-major, from the item's pixel coordinates to the picture's. Points whose third coordinate
   * is not positive are behind the horizon, so the sign matters. Any values are safe. */
  double matrix[9];
  TxFilter filter;
  bool antialias;
  TxAddressMode address_x, address_y;
  uint32_t border_argb;
  TxAlphaMode alpha_mode;
  /* With a warp, `crop` and `matrix` refer to the corrected picture, and `warp_input` is the
   * picture. The address modes then hold at the edges of both; an equirectangular input always
   * wraps around. */
  TxWarp warp;
  TxRect warp_input; /* all zero stands for the whole frame */
  /* Where the item's top-left corner lands in the output: on a chroma sample, if those are
   * subsampled. All of the item must lie within the output. */
  int x, y;
  const TxColorPlan *color; /* NULL for no stages */
  /* Only this field of the output is made, from the same field of the input. All the above still
   * describes whole frames. plan/field.h has the terms. */
  TxField field;
} TxSampleParams;
