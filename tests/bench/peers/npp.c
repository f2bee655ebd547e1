#include "tests/bench/peers/npp.h"

#include <npp.h>

#include "tests/support/formats.h"

typedef struct Peer {
  const TxSampleCase *row;
  TxSampleParams params;
  TxFrameInfo in, out; /* in the planar twin of the input's format */
  NppStreamContext context;
  uint8_t *maps;    /* for a lens */
  uint8_t *resized; /* for a conversion: what is converted */
  NppStatus failure;
} Peer;

typedef struct Image {
  void *data;
  int step;
  NppiSize size;
  NppiRect all;
} Image;

static void check(Peer *peer, NppStatus status) {
  if (status != NPP_SUCCESS)
    peer->failure = status;
}

static NppStreamContext context_of(const TxGpuBench *bench) {
  struct cudaDeviceProp gpu;
  tx_bench_require(cudaGetDeviceProperties(&gpu, 0) == cudaSuccess, "asking the GPU", NULL);
  NppStreamContext context = {
      .hStream = (cudaStream_t)bench->stream,
      .nMultiProcessorCount = gpu.multiProcessorCount,
      .nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor,
      .nMaxThreadsPerBlock = gpu.maxThreadsPerBlock,
      .nSharedMemPerBlock = gpu.sharedMemPerBlock,
      .nCudaDevAttrComputeCapabilityMajor = gpu.major,
      .nCudaDevAttrComputeCapabilityMinor = gpu.minor,
  };
  tx_bench_require(cudaStreamGetFlags(context.hStream, &context.nStreamFlags) == cudaSuccess,
                   "asking the stream", NULL);
  return context;
}

static int interpolation_of(const TxSampleCase *row) {
  static const int modes[] = {NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC,
                              NPPI_INTER_LANCZOS};
  return row->antialias ? NPPI_INTER_SUPER : modes[row->filter];
}

/* Calls the variant of an NPP function for pixels of that many bytes. */
#define BY_PIXEL(bytes, function, ...)                                                             \
  ((bytes) == 1   ? function##_8u_C1R_Ctx(__VA_ARGS__)                                             \
   : (bytes) == 2 ? function##_16u_C1R_Ctx(__VA_ARGS__)                                            \
   : (bytes) == 3 ? function##_8u_C3R_Ctx(__VA_ARGS__)                                             \
                  : function##_8u_C4R_Ctx(__VA_ARGS__))

static NppStatus run_plane(const Peer *peer, int bytes, int span, Image in, Image out) {
  const double *m = peer->params.matrix;
  const double back[3][3] = {
      {m[0], m[1], m[2] / span}, {m[3], m[4], m[5] / span}, {m[6] * span, m[7] * span, m[8]}};
  int mode = interpolation_of(peer->row), map_step = out.size.width * (int)sizeof(float);
  const float *maps = (const float *)peer->maps;
  switch (peer->row->shape) {
  case TX_SHAPE_ROTATE:
    return BY_PIXEL(bytes, nppiWarpAffineBack, in.data, in.size, in.step, in.all, out.data,
                    out.step, out.all, back, mode, peer->context);
  case TX_SHAPE_PERSPECTIVE:
    return BY_PIXEL(bytes, nppiWarpPerspectiveBack, in.data, in.size, in.step, in.all, out.data,
                    out.step, out.all, back, mode, peer->context);
  case TX_SHAPE_QUARTER_TURN:
    return BY_PIXEL(bytes, nppiTranspose, in.data, in.step, out.data, out.step, in.size,
                    peer->context);
  case TX_SHAPE_HALF_TURN:
    return BY_PIXEL(bytes, nppiMirror, in.data, in.step, out.data, out.step, in.size, NPP_BOTH_AXIS,
                    peer->context);
  case TX_SHAPE_LENS:
  case TX_SHAPE_TABLE:
    return nppiRemap_8u_C4R_Ctx(in.data, in.size, in.step, in.all, maps, map_step,
                                maps + (size_t)out.size.width * out.size.height, map_step, out.data,
                                out.step, out.size, mode, peer->context);
  default:
    return BY_PIXEL(bytes, nppiResize, in.data, in.step, in.size, in.all, out.data, out.step,
                    out.size, out.all, mode, peer->context);
  }
}

static Image image_of(TxPlane plane, int bytes) {
  int width = plane.width / bytes;
  return (Image){plane.data, (int)plane.pitch, {width, plane.height}, {0, 0, width, plane.height}};
}

static void run_frame(const TxGpuBench *bench, uint8_t *input, uint8_t *output, void *data) {
  Peer *peer = data;
  TxPlane in[TX_MAX_PLANES], out[TX_MAX_PLANES], rgb[TX_MAX_PLANES];
  tx_bench_planes(&peer->in, input, in);
  tx_bench_planes(&peer->out, peer->resized ? peer->resized : output, out);
  int bytes = peer->in.format.components[0].step;
  for (int p = 0; p < tx_format_n_planes(&peer->in.format); p++)
    check(peer, run_plane(peer, bytes, tx_test_span_x(&peer->in.format, p), image_of(in[p], bytes),
                          image_of(out[p], bytes)));
  if (!peer->resized)
    return;
  tx_bench_planes(&peer->params.out, output, rgb);
  check(peer, nppiYUV420ToRGB_8u_P3C3R_Ctx(
                  (const Npp8u *[]){out[0].data, out[1].data, out[2].data},
                  (int[]){(int)out[0].pitch, (int)out[1].pitch, (int)out[2].pitch}, rgb[0].data,
                  (int)rgb[0].pitch, image_of(out[0], 1).size, peer->context));
}

/* NV12 → RGBA, RGBA → NV12 or YUY2 → NV12. */
static void convert_frame(const TxGpuBench *bench, uint8_t *input, uint8_t *output, void *data) {
  Peer *peer = data;
  TxPlane in[TX_MAX_PLANES] = {0}, out[TX_MAX_PLANES] = {0};
  tx_bench_planes(&peer->in, input, in);
  tx_bench_planes(&peer->out, output, out);
  NppiSize size = {peer->in.width, peer->in.height};
  int in_steps[] = {(int)in[0].pitch, (int)in[1].pitch, (int)in[2].pitch};
  int out_steps[] = {(int)out[0].pitch, (int)out[1].pitch, (int)out[2].pitch};
  if (peer->out.format.model == TX_MODEL_RGB)
    check(peer,
          nppiYUV420ToRGB_8u_P3C4R_Ctx((const Npp8u *[]){in[0].data, in[1].data, in[2].data},
                                       in_steps, out[0].data, out_steps[0], size, peer->context));
  else if (peer->in.format.model == TX_MODEL_RGB)
    check(peer, nppiBGRToYUV420_8u_AC4P3R_Ctx(in[0].data, in_steps[0],
                                              (Npp8u *[]){out[0].data, out[1].data, out[2].data},
                                              out_steps, size, peer->context));
  else
    check(peer,
          nppiYCbCr422ToYCbCr420_8u_C2P2R_Ctx(in[0].data, in_steps[0], out[0].data, out_steps[0],
                                              out[1].data, out_steps[1], size, peer->context));
}

static void time_peer(const TxGpuBench *bench, TxGpuWork work, Peer *peer, const char *shortcut,
                      TxBenchRow *result) {
  TxPlane planes[TX_MAX_PLANES];
  TxGpuBench frames = *bench;
  size_t out_bytes = tx_bench_planes(&peer->out, NULL, planes);
  tx_gpu_bench_set_frames(&frames, tx_bench_planes(&peer->in, NULL, planes),
                          MAX(out_bytes, bench->output_stride));
  double time = tx_gpu_bench_time(&frames, work, peer);
  g_autofree char *reason = g_strdup_printf("it failed with status %d", peer->failure);
  if (peer->failure == NPP_SUCCESS)
    tx_bench_add_peer(result, "NPP", shortcut, time);
  else
    tx_bench_drop_peer(result, "NPP", reason);
}

static void measure_conversion(const TxGpuBench *bench, const TxSampleCase *row,
                               TxBenchRow *result) {
  static const struct {
    const char *in, *out, *npp_in, *npp_out, *shortcut;
  } conversions[] = {
      {"NV12", "RGBA", "I420", "RGBA", "three planes, repeats chroma"},
      {"RGBA", "NV12", "BGRA", "I420", "three planes, chroma not sited"},
      {"YUY2", "NV12", "YUY2", "NV12", "chroma not sited"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(conversions); i++) {
    if (!g_str_equal(row->in.format, conversions[i].in) ||
        !g_str_equal(row->out.format, conversions[i].out))
      continue;
    Peer peer = {.in = tx_test_frame_info(conversions[i].npp_in, row->in.width, row->in.height),
                 .out = tx_test_frame_info(conversions[i].npp_out, row->in.width, row->in.height),
                 .context = context_of(bench)};
    time_peer(bench, convert_frame, &peer, conversions[i].shortcut, result);
  }
}

/* NULL for a format that NPP has no equivalent of. */
static const char *planar_twin(const char *format) {
  static const char *const twins[][2] = {{"RGBA", "RGBA"},   {"RGB", "RGB"},
                                         {"I420", "I420"},   {"NV12", "I420"},
                                         {"GRAY8", "GRAY8"}, {"P010_10LE", "I420_10LE"}};
  for (size_t i = 0; i < G_N_ELEMENTS(twins); i++)
    if (g_str_equal(format, twins[i][0]))
      return twins[i][1];
  return NULL;
}

static bool can_do(const TxSampleCase *row) {
  bool resizes = row->shape == TX_SHAPE_RESIZE || row->shape == TX_SHAPE_LETTERBOX;
  bool remaps = row->shape == TX_SHAPE_LENS || row->shape == TX_SHAPE_TABLE;
  if (!planar_twin(row->in.format) || row->address != TX_ADDRESS_CLIP ||
      (row->out.format && row->shape != TX_SHAPE_LETTERBOX))
    return false;
  if (row->antialias)
    return resizes && row->filter == TX_FILTER_LINEAR;
  return (resizes || row->filter != TX_FILTER_LANCZOS) &&
         (!remaps || g_str_equal(row->in.format, "RGBA"));
}

static const char *shortcut_of(const TxSampleCase *row) {
  if (row->shape == TX_SHAPE_LETTERBOX)
    return row->antialias ? "a box filter, no bars" : "repeats chroma, no bars";
  if (row->antialias)
    return "a box filter";
  if (row->shape == TX_SHAPE_QUARTER_TURN)
    return "only transposes";
  return g_str_equal(planar_twin(row->in.format), row->in.format) ? NULL : "three planes";
}

const char *tx_npp_version(void) {
  return G_STRINGIFY(NPP_VER_MAJOR) "." G_STRINGIFY(NPP_VER_MINOR);
}

void tx_npp_measure(const TxGpuBench *bench, const TxSampleCase *row, TxBenchRow *result) {
  if (row->shape == TX_SHAPE_RESIZE && row->out.format && row->out.width == row->in.width)
    measure_conversion(bench, row, result);
  if (!can_do(row))
    return;
  Peer peer = {.row = row, .params = tx_sample_case_params(row), .context = context_of(bench)};
  const char *twin = planar_twin(row->in.format);
  int width = peer.params.out.width, height = peer.params.out.height;
  if (row->shape == TX_SHAPE_LETTERBOX)
    height = width * row->in.height / row->in.width;
  peer.in = tx_test_frame_info(twin, row->in.width, row->in.height);
  peer.out = tx_test_frame_info(twin, width, height);

  if (row->out.format) {
    TxPlane planes[TX_MAX_PLANES];
    size_t out_bytes = tx_bench_planes(&peer.out, NULL, planes);
    uint8_t *blank = g_malloc0(out_bytes);
    peer.resized = tx_gpu_bench_upload(bench, blank, out_bytes);
    g_free(blank);
  }
  if (peer.params.warp.kind != TX_WARP_NONE) {
    g_autofree float *maps = tx_sample_case_float_maps(row);
    peer.maps = tx_gpu_bench_upload(bench, maps, 2 * sizeof(float) * width * height);
  }

  time_peer(bench, run_frame, &peer, shortcut_of(row), result);
  if (peer.resized)
    tx_device_free(bench->device, peer.resized);
  if (peer.maps)
    tx_device_free(bench->device, peer.maps);
}

static void debayer_frame(const TxGpuBench *bench, uint8_t *input, uint8_t *output, void *data) {
  Peer *peer = data;
  NppiSize size = {peer->out.width, peer->out.height};
  NppiRect all = {0, 0, size.width, size.height};
  if (peer->out.format.n_components == 4)
    check(peer,
          nppiCFAToRGBA_8u_C1AC4R_Ctx(input, size.width, size, all, output, 4 * size.width,
                                      NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, 255, peer->context));
  else
    check(peer, nppiCFAToRGB_8u_C1C3R_Ctx(input, size.width, size, all, output, 3 * size.width,
                                          NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, peer->context));
}

void tx_npp_measure_bayer(const TxGpuBench *bench, const TxFrameInfo *out, TxBenchRow *result) {
  Peer peer = {.in = tx_test_frame_info("GRAY8", out->width, out->height),
               .out = *out,
               .context = context_of(bench)};
  time_peer(bench, debayer_frame, &peer, "its own method", result);
}
