/* The rules of docs/sampler.md in double precision, one sample at a time, sharing no arithmetic
 * with the kernels. */
#pragma once

#include <glib.h>

#include "kernels/sample/sample.h"
#include "tests/support/reference/stages.h"

/* F for one point: output pixel coordinates to the picture's. FALSE where the border shows, and
 * TRUE with a NaN where rounding may decide between far-off results. */
typedef gboolean (*TxReferenceMap)(const void *data, double x, double y, double *u, double *v);

typedef struct TxSampleCheck {
  const TxSampleParams *params;
  const TxPlane *in, *out; /* on the host */
  /* Replaces params->matrix, and counts as not affine. May be NULL. */
  TxReferenceMap map;
  const void *map_data;
  /* Checks only so many samples of each component, scattered over the frame and its edges.
   * 0 checks them all. */
  int max_samples;
  const TxTestColor *color; /* the stages, or NULL for none */
} TxSampleCheck;

/* Whether `out` is what the sampler may make of `in`, within the documented accuracy. If not, the
 * error describes the first wrong sample. */
gboolean tx_check_sample(const TxSampleCheck *check, GError **error);

/* What one component of the output is before rounding, sample by sample in rows, and the picture's
 * alpha at each, from 0 to 1. NaN where that is unspecified. `out` of the check is not used. */
void tx_reference_component(const TxSampleCheck *check, int component, double *codes,
                            double *opacities);

/* The parameters as text, for a failure's message. */
char *tx_describe_sample_params(const TxSampleParams *params);
