/* The sampler: one pass that maps, filters and converts a frame.
 *
 * Elements launch their items through batch.h. Without a batcher, prepare a job, bind it to each
 * frame's planes, and give it to tx_device_launch() with tx_sample_kernel. Every back end gives the
 * same bytes, except behind fisheye and 360-degree warps and in panoramas. */
#pragma once

#include "common/device/kernel.h"
#include "kernels/sample/math/job.h"
#include "kernels/sample/plan/item.h"
#include "kernels/sample/plan/output.h"

/* A job of one item. These three do to its output and its item what the functions of plan/output.h
 * and plan/item.h do, on their terms. */
gboolean tx_sample_prepare(TxSampleJob *job, const TxSampleParams *params, GError **error);
void tx_sample_bind(TxSampleJob *job, const TxPlane in[TX_MAX_PLANES],
                    const TxPlane out[TX_MAX_PLANES]);
void tx_sample_bind_table(TxSampleJob *job, TxPlane table);

extern const TxKernel tx_sample_kernel;
