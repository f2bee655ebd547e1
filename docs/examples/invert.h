#pragma once

#include <cuda_runtime_api.h>
#include <gst/texel/plane.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues a kernel that inverts a plane of RGBA pixels in place. */
cudaError_t invert(GstTexelPlane plane, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
