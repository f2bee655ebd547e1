/* The sampler against a real OpenCL sampler, such as PoCL's. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <math.h>

#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"

/* Powers of two, so that normalizing a coordinate loses nothing. */
enum {
  IN_WIDTH = 16,
  IN_HEIGHT = 8,
  OUT_WIDTH = 75,
  OUT_HEIGHT = 53,
  N_POINTS = OUT_WIDTH * OUT_HEIGHT,
};

/* Turned and reduced enough to show several periods on every side. The values are exact in single
 * precision, and the last bit of the shifts keeps every point off a pixel's edge. */
static const double matrix[6] = {0.875, 0.3125, -33 - 1 / 64.0, -0.1875, 0.625, -5 - 1 / 64.0};

static const char *source =
    "kernel void look_up(read_only image2d_t image, sampler_t sampler, global const float2 *at,\n"
    "                    global float4 *out) {\n"
    "  out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)]);\n"
    "}\n";

typedef struct OpenCL {
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel; /* NULL without a device that has images */
} OpenCL;

static cl_device_id find_device(void) {
  cl_platform_id platforms[8];
  cl_uint n_platforms = 0;
  clGetPlatformIDs(G_N_ELEMENTS(platforms), platforms, &n_platforms);
  for (cl_uint i = 0; i < MIN(n_platforms, G_N_ELEMENTS(platforms)); i++) {
    /* A GPU's texture units filter too coarsely to judge by. */
    cl_device_id device;
    cl_bool has_images = CL_FALSE;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
      clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL);
    if (has_images)
      return device;
  }
  return NULL;
}

static OpenCL open_opencl(void) {
  cl_device_id device = find_device();
  if (!device)
    return (OpenCL){0};
  OpenCL cl = {.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
  cl.queue = clCreateCommandQueue(cl.context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(cl.context, 1, &source, NULL, NULL);
  g_assert_cmpint(clBuildProgram(program, 1, &device, NULL, NULL, NULL), ==, CL_SUCCESS);
  cl.kernel = clCreateKernel(program, "look_up", NULL);
  g_assert_nonnull(cl.kernel);
  clReleaseProgram(program);
  return cl;
}

static void close_opencl(const OpenCL *cl) {
  if (!cl->kernel)
    return;
  clReleaseKernel(cl->kernel);
  clReleaseCommandQueue(cl->queue);
  clReleaseContext(cl->context);
}

static cl_mem new_image(const OpenCL *cl, const TxGuardedFrame *frame) {
  uint8_t pixels[IN_HEIGHT][IN_WIDTH * 4];
  tx_host_copy(&(TxCopy){pixels[0], sizeof pixels[0], frame->host[0].data, frame->host[0].pitch,
                         sizeof pixels[0], IN_HEIGHT});
  cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_desc description = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = IN_WIDTH, .image_height = IN_HEIGHT};
  return clCreateImage(cl->context, CL_MEM_COPY_HOST_PTR, &format, &description, pixels, NULL);
}

static cl_mem new_points(const OpenCL *cl) {
  float points[N_POINTS][2];
  for (int i = 0; i < N_POINTS; i++) {
    int column = i % OUT_WIDTH, row = i / OUT_WIDTH;
    points[i][0] = (matrix[0] * (column + 0.5) + matrix[1] * (row + 0.5) + matrix[2]) / IN_WIDTH;
    points[i][1] = (matrix[3] * (column + 0.5) + matrix[4] * (row + 0.5) + matrix[5]) / IN_HEIGHT;
  }
  return clCreateBuffer(cl->context, CL_MEM_COPY_HOST_PTR, sizeof points, points, NULL);
}

static void look_up(const OpenCL *cl, const TxGuardedFrame *frame, cl_addressing_mode mode,
                    cl_filter_mode filter, float values[N_POINTS][4]) {
  size_t n_points = N_POINTS, size = n_points * sizeof values[0];
  cl_sampler sampler = clCreateSampler(cl->context, CL_TRUE, mode, filter, NULL);
  cl_mem image = new_image(cl, frame), points = new_points(cl);
  cl_mem out = clCreateBuffer(cl->context, CL_MEM_WRITE_ONLY, size, NULL, NULL);
  cl_int status = clSetKernelArg(cl->kernel, 0, sizeof image, &image);
  status |= clSetKernelArg(cl->kernel, 1, sizeof sampler, &sampler);
  status |= clSetKernelArg(cl->kernel, 2, sizeof points, &points);
  status |= clSetKernelArg(cl->kernel, 3, sizeof out, &out);
  status |= clEnqueueNDRangeKernel(cl->queue, cl->kernel, 1, NULL, &n_points, NULL, 0, NULL, NULL);
  status |= clEnqueueReadBuffer(cl->queue, out, CL_TRUE, 0, size, values, 0, NULL, NULL);
  g_assert_cmpint(status, ==, CL_SUCCESS);
  clReleaseMemObject(out);
  clReleaseMemObject(points);
  clReleaseMemObject(image);
  clReleaseSampler(sampler);
}

static void test_against_opencl(const TxBackend *backend, const void *data) {
  static const struct {
    TxAddressMode ours;
    cl_addressing_mode theirs;
  } modes[] = {{TX_ADDRESS_CLAMP, CL_ADDRESS_CLAMP},
               {TX_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP_TO_EDGE},
               {TX_ADDRESS_REPEAT, CL_ADDRESS_REPEAT},
               {TX_ADDRESS_MIRROR, CL_ADDRESS_MIRRORED_REPEAT}};
  const OpenCL *cl = data;
  if (!cl->kernel) {
    g_test_skip("no OpenCL device on the CPU; install PoCL");
    return;
  }
  TxSampleParams params = {
      .in = tx_test_frame_info("RGBA", IN_WIDTH, IN_HEIGHT),
      .out = tx_test_frame_info("RGBA", OUT_WIDTH, OUT_HEIGHT),
      .matrix = {matrix[0], matrix[1], matrix[2], matrix[3], matrix[4], matrix[5], 0, 0, 1},
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &params.in);
  for (size_t run = 0; run < 2 * G_N_ELEMENTS(modes); run++) {
    gboolean linear = run % 2;
    params.filter = linear ? TX_FILTER_LINEAR : TX_FILTER_NEAREST;
    params.address_x = params.address_y = modes[run / 2].ours;
    g_autoptr(TxGuardedFrame) out = tx_test_sample(backend, random, &params, in);
    float values[N_POINTS][4];
    look_up(cl, in, modes[run / 2].theirs, linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, values);
    for (int i = 0; i < N_POINTS * 4; i++) {
      int ours = tx_plane_row(out->host[0], i / 4 / OUT_WIDTH)[i % (4 * OUT_WIDTH)];
      g_assert_cmpfloat(fabsf(ours - roundf(values[i / 4][i % 4] * 255)), <=, linear);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  OpenCL cl = open_opencl();
  tx_test_add_backends("/sample/opencl", test_against_opencl, &cl);
  int status = g_test_run();
  close_opencl(&cl);
  return status;
}
