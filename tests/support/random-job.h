/* Draws a sampling job from a seed, runs it, and fails the test if it is off the reference. */
#pragma once

#include "kernels/geometry/geometry.h"
#include "tests/support/backends.h"
#include "tests/support/colors.h"

/* What a job has to be like. Its filter, address modes, crop and colorimetry are left to chance,
 * unless `sizes` overrules them. */
typedef struct TxJobKind {
  void (*sizes)(GRand *random, TxSampleParams *params);
  TxMatrix (*matrix)(GRand *random, TxShape picture, TxShape output);
  TxWarpKind warp;
  bool panoramic; /* the warp's view is not flat */
  bool by_field;  /* the job takes one field where it can */
} TxJobKind;

/* Mostly the formats and conversions that have kernels of their own. */
void tx_random_formats(GRand *random, const char **in, const char **out);

void tx_test_random_job(const TxBackend *backend, GRand *random, const TxJobKind *kind,
                        const char *in_name, const char *out_name);

/* `color` may be NULL. */
void tx_test_random_staged_job(const TxBackend *backend, GRand *random, const TxJobKind *kind,
                               const char *in_name, const char *out_name, const TxTestColor *color,
                               TxAlphaMode alpha_mode);
