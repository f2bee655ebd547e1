/* A frame of guarded planes, and the sampler run on one. Every failure is an assertion. */
#pragma once

#include "kernels/sample/sample.h"
#include "tests/support/guarded-plane.h"

typedef struct TxGuardedFrame {
  TxFrameInfo info;
  int n_planes;
  TxGuardedPlane *planes[TX_MAX_PLANES];
  TxPlane host[TX_MAX_PLANES], device[TX_MAX_PLANES];
} TxGuardedFrame;

/* Full of noise, unused bits included, with pitches and alignments drawn from `random`. */
TxGuardedFrame *tx_guarded_frame_new(const TxBackend *backend, GRand *random,
                                     const TxFrameInfo *info);
TxGuardedFrame *tx_guarded_frame_new_aligned(const TxBackend *backend, GRand *random,
                                             const TxFrameInfo *info, size_t alignment);
void tx_guarded_frame_free(TxGuardedFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxGuardedFrame, tx_guarded_frame_free)

/* Samples what `in` holds on the host into a new frame, and checks that the back end has kept
 * within the pixels and given the very bytes that math/sample.h defines. */
TxGuardedFrame *tx_test_sample(const TxBackend *backend, GRand *random,
                               const TxSampleParams *params, TxGuardedFrame *in);

/* While this is on, those jobs' stores have TX_PACKING_BY_DEFINITION unless they keep their format.
 */
void tx_test_store_by_definition(gboolean on);

/* The same as tx_test_sample() for TX_WARP_TABLE, from u and v for each pixel of the view.
 * Projections that take trigonometry are not held to those bytes on a GPU, nor panoramas anywhere.
 */
TxGuardedFrame *tx_test_sample_warped(const TxBackend *backend, GRand *random,
                                      const TxSampleParams *params, const double *positions,
                                      TxGuardedFrame *in);
