/* The rules of docs/mixer.md in double precision, sharing no arithmetic with the kernels. */
#pragma once

#include "kernels/compose/plan/canvas.h"
#include "tests/support/reference/sample.h"

typedef struct TxMixLayer {
  /* From the whole output to the picture. Its `out`, address modes and alpha mode are not used. */
  TxSampleParams params;
  const TxPlane *in;
  TxReferenceMap map; /* as in TxSampleCheck */
  const void *map_data;
  const TxTestColor *color;

  TxPoint corners[4]; /* of the box, from the picture's top left clockwise */
  double radius, feathers[TX_N_SIDES], alpha;
  TxOperator op;
  /* Optional: a further coverage, which gets `map_data`, and by how much it may be off. */
  double (*cover)(const void *data, double x, double y);
  double cover_slack;
} TxMixLayer;

typedef struct TxMixCheck {
  TxFrameInfo frame;
  const TxPlane *out;
  TxBackground background;
  bool averages;
  const TxMixLayer *layers; /* from the bottom up */
  int n_layers;
} TxMixCheck;

/* Whether `out` is that, within the documented accuracy. If not, the error describes the first
 * wrong sample. */
gboolean tx_check_mix(const TxMixCheck *check, GError **error);

/* An opaque layer that shows a picture of that size in a box, turned clockwise about its centre. */
TxMixLayer tx_mix_layer(int width, int height, TxRect box, double degrees);
