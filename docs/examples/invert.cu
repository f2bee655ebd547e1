#include "invert.h"

static __global__ void invert_kernel(GstTexelPlane plane) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= plane.width)
    return;
  uchar4 *pixel = reinterpret_cast<uchar4 *>(gst_texel_plane_pixel(plane, x, y, sizeof(uchar4)));
  *pixel = make_uchar4(255 - pixel->x, 255 - pixel->y, 255 - pixel->z, pixel->w);
}

cudaError_t invert(GstTexelPlane plane, cudaStream_t stream) {
  const int threads = 256;
  dim3 blocks((plane.width + threads - 1) / threads, plane.height);
  invert_kernel<<<blocks, threads, 0, stream>>>(plane);
  return cudaGetLastError();
}
