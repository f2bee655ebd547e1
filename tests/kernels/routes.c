/* Each fast path is the one that its jobs take. A planner needs no GPU to be asked. */
#include <string.h>

#include "common/cpu.h"
#include "config.h"
#include "kernels/bits/bits.h"
#include "kernels/geometry/geometry.h"
#include "kernels/sample/cpu/slide/slide.h"
#include "kernels/sample/cpu/tiling.h"
#include "kernels/sample/sample.h"
#include "tests/support/backends.h"
#include "tests/support/colors.h"
#include "tests/support/formats.h"

enum {
  WIDTH = 1920,
  HEIGHT = 1080,
  PITCH = 16384
};

static const TxGpuInfo gpu = {.n_multiprocessors = 132, .max_shared_bytes = 227 * 1024};

/* Of a plane, a planner heeds only the alignment. */
static _Alignas(256) uint8_t memory[WIDTH * HEIGHT];

typedef struct Case {
  const char *name;
  const char *cpu, *cuda;
  const char *in, *out; /* NULL: as `in` */
  int width, height;    /* of the output; 0: as the input */
  TxGeometry geometry;
  double tilt;
  TxFilter wide_filter;
  bool antialias;
  const TxTestColor *color;
  TxAlphaMode alpha_mode;
  TxWarpKind warp;
} Case;

static const TxTestColor hdr = {.request = {.in = TX_TEST_HLG, .out = TX_TEST_SDR}};
static const TxTestColor graded = {.lut = TX_TEST_CUBE(33)};
static const TxTestColor both = {{.in = TX_TEST_PQ, .out = TX_TEST_SDR}, TX_TEST_CUBE(33)};

static const Case cases[] = {
    {"flip", "copy", "tx_direct_affine, window", "RGBA", .geometry.direction = TX_DIRECTION_FLIP_X},
    {"quarter-turn", "turned copy", "tx_direct_affine, window", "GRAY8", .width = HEIGHT,
     .height = WIDTH, .geometry.direction = TX_DIRECTION_RIGHT},
    {"flip-sited", "copy, shift", "tx_direct_affine, window", "NV12",
     .geometry.direction = TX_DIRECTION_FLIP_X},
    {"turn-sited", "turned copy, turned shift", "tx_direct_affine, window", "I420", .width = HEIGHT,
     .height = WIDTH, .geometry.direction = TX_DIRECTION_RIGHT},
    {"enlarge", "resize", "tx_direct_affine, window", "RGBA", .width = 3840, .height = 2160},
    {"reduce", "resize", "tx_upright_direct", "RGBA", .width = 640, .height = 360},
    {"turned-reduce", "turned resize", "tx_direct_affine, window", "GRAY8", .width = 720,
     .height = 1280, .geometry.direction = TX_DIRECTION_RIGHT},
    {"rotate", "warp", "tx_direct_affine, window", "NV12", .geometry.angle = 3.5},
    {"perspective", "warp", "tx_direct_curved", "RGBA", .tilt = 0.2},
    {"narrow-perspective", "warp", "tx_direct_patched", "NV12", .tilt = 0.2},
    {"flip-narrow", "copy", "tx_lattice_triples", "RGB", .geometry.direction = TX_DIRECTION_FLIP_X},
    {"rotate-packed", "warp", "tx_convert_packed", "YUY2", .geometry.angle = 3.5},
    {"convert-and-reduce", "resize", "tx_upright_convert", "NV12", "RGBP", 640, 360, .tilt = 0},
    {"convert-and-rotate", "warp", "tx_windowed_affine", "NV12", "RGBA", .geometry.angle = 3.5},
    {"convert-in-perspective", "warp", "tx_windowed_curved", "NV12", "RGBA", .tilt = 0.2},
    {"rotate-rare-layout", "warp", "tx_convert_affine", "RGB10A2_LE", "RGBA",
     .geometry.angle = 3.5},
    {"rare-layout-in-perspective", "warp", "tx_convert_curved", "RGB10A2_LE", "RGBA", .tilt = 0.2},
    {"panorama", "warp", "tx_panorama_direct", "NV12", .warp = TX_WARP_DUAL_FISHEYE},
    {"convert-panorama", "warp", "tx_panorama_convert", "NV12", "RGBA",
     .warp = TX_WARP_DUAL_FISHEYE},
    {"from-gray", "repack", "tx_lattice_gray", "GRAY8", .out = "NV12"},
    {"from-planes", "repack", "tx_lattice_planar", "RGBP", .out = "UYVY"},
    {"from-triples", "repack", "tx_lattice_triples", "RGB", .out = "P010_10LE"},
    {"from-quads", "repack", "tx_lattice_quads", "RGBA", .out = "NV12"},
    {"from-packed", "repack", "tx_lattice_packed", "YUY2", .out = "I420"},
    {"from-semi-planar", "repack", "tx_lattice_semi_planar_420", "NV12", .out = "RGBA"},
    {"from-planar-420", "repack", "tx_lattice_planar_420", "I420", .out = "RGB"},
    {"from-deep-semi-planar", "repack", "tx_lattice_deep_semi_planar_420", "P010_10LE",
     .out = "RGBP"},
    {"from-deep-planar", "repack", "tx_lattice_deep_planar_420", "I420_10LE", .out = "GRAY8"},
    {"convert-and-halve", "repack", "tx_upright_convert", "NV12", "RGBA", 960, 540, .tilt = 0},
    {"flip-packed", "resize", "tx_lattice_packed", "YUY2",
     .geometry.direction = TX_DIRECTION_HALF_TURN},
    {"enlarge-cubic", "separable", "tx_enlarge_cubic_pairs", "RGBA", .width = 3840, .height = 2160,
     .wide_filter = TX_FILTER_CUBIC},
    {"enlarge-lanczos", "separable", "tx_enlarge_lanczos_pairs", "NV12", .width = 3840,
     .height = 2160, .wide_filter = TX_FILTER_LANCZOS},
    {"enlarge-odd-cubic", "separable", "tx_enlarge_cubic", "RGBA", .width = 3839, .height = 2160,
     .wide_filter = TX_FILTER_CUBIC},
    {"enlarge-triples", "separable", "tx_enlarge_lanczos", "RGB", .width = 3840, .height = 2160,
     .wide_filter = TX_FILTER_LANCZOS},
    {"antialias", "separable", "tx_separable", "NV12", "RGB", 398, 224, .antialias = true},
    {"antialias-alone", "separable", "tx_reduce", "NV12", .width = 960, .height = 540,
     .antialias = true},
    {"turned-antialias", "turned separable", "tx_separable", "RGBA", .width = 360, .height = 640,
     .geometry.direction = TX_DIRECTION_RIGHT, .antialias = true},
    {"rotate-cubic", "warp", "tx_wide_cubic", "RGBA", .geometry.angle = 3.5,
     .wide_filter = TX_FILTER_CUBIC},
    {"rotate-lanczos", "warp", "tx_wide_lanczos", "RGBA", .geometry.angle = 3.5,
     .wide_filter = TX_FILTER_LANCZOS},
    {"rotate-antialias", "warp", "tx_wide_antialias", "RGBA", .width = 640, .height = 360,
     .geometry.angle = 3.5, .antialias = true},
    {"pool", "warp", "tx_pooled", "RGBA", .width = 8, .height = 8, .geometry.angle = 3.5,
     .antialias = true},
    {"tone-map", "resize", "tx_tone_map_deep_semi_planar_420", "P010_10LE", "NV12", .color = &hdr},
    {"tone-map-planes", "resize", "tx_tone_map_deep_planar_420", "I420_10LE", "I420",
     .color = &hdr},
    {"tone-map-to-rgb", "resize", "tx_staged_lattice_deep_semi_planar_420", "P010_10LE", "RGBA",
     .color = &hdr},
    {"lut", "resize", "tx_grade_quads, shared cube", "RGBA", .color = &graded},
    {"lut-to-video", "resize", "tx_staged_lattice_quads, shared cube", "RGBA", "NV12",
     .color = &graded},
    {"flatten-to-video", "warp", "tx_weighted_linear", "RGBA", "NV12",
     .alpha_mode = TX_ALPHA_FLATTEN},
    {"tone-map-and-lut", "resize", "tx_staged_lattice_deep_planar_420", "I420_10LE", "BGRx",
     .color = &both},
    {"tone-map-and-reduce", "resize", "tx_staged_upright", "P010_10LE", "NV12", 1280, 720,
     .color = &hdr},
    {"tone-map-and-rotate", "warp", "tx_staged_affine", "P010_10LE", .geometry.angle = 3.5,
     .color = &hdr},
    {"tone-map-in-perspective", "warp", "tx_staged_curved", "P010_10LE", .tilt = 0.2,
     .color = &hdr},
    {"tone-map-and-antialias", "separable", "tx_staged_separable", "P010_10LE", "NV12", 640, 360,
     .antialias = true, .color = &hdr},
    {"tone-map-and-pool", "warp", "tx_staged_pooled", "P010_10LE", "RGB", 8, 8,
     .geometry.angle = 3.5, .antialias = true, .color = &hdr},
    {"tone-map-and-rotate-cubic", "warp", "tx_staged_any", "P010_10LE", .geometry.angle = 3.5,
     .wide_filter = TX_FILTER_CUBIC, .color = &hdr},
    {"weigh-and-resize", "resize", "tx_weighted_affine, window", "RGBA", .width = 1280,
     .height = 720, .alpha_mode = TX_ALPHA_WEIGHTED},
    {"weigh-and-rotate", "warp", "tx_weighted_affine, window", "RGBA", .geometry.angle = 3.5,
     .alpha_mode = TX_ALPHA_WEIGHTED},
    {"flatten-in-perspective", "warp", "tx_weighted_curved", "ARGB", .tilt = 0.2,
     .alpha_mode = TX_ALPHA_FLATTEN},
    {"weigh-and-pool", "warp", "tx_weighted_pooled", "RGBA", .width = 8, .height = 8,
     .antialias = true, .alpha_mode = TX_ALPHA_WEIGHTED},
    {"flatten", "resize", "tx_staged_lattice_quads", "RGBA", "BGRx",
     .alpha_mode = TX_ALPHA_FLATTEN},
    {"weigh-one-tap", "copy", "tx_direct_affine, window", "RGBA",
     .geometry.direction = TX_DIRECTION_FLIP_X, .alpha_mode = TX_ALPHA_WEIGHTED},
    {"weigh-opaque", "warp", "tx_direct_affine, window", "NV12", .geometry.angle = 3.5,
     .alpha_mode = TX_ALPHA_WEIGHTED},
};

static TxSampleJob plan_job(const Case *c) {
  TxShape picture = {WIDTH, HEIGHT, 1, 1};
  TxShape output = {c->width ? c->width : WIDTH, c->height ? c->height : HEIGHT, 1, 1};
  TxSampleParams params = {
      .in = tx_test_frame_info(c->in, picture.width, picture.height),
      .out = tx_test_frame_info(c->out ? c->out : c->in, output.width, output.height),
      .filter = MAX(c->wide_filter, TX_FILTER_LINEAR),
      .antialias = c->antialias,
      .address_x = TX_ADDRESS_CLIP,
      .address_y = TX_ADDRESS_CLIP,
      .alpha_mode = c->alpha_mode,
      .warp = {.kind = c->warp, .width = output.width, .height = output.height},
  };
  g_autoptr(TxColorPlan) plan = c->color ? tx_test_color_plan(c->color) : NULL;
  params.color = plan;
  TxGeometry geometry = c->geometry;
  geometry.zoom = 1;
  TxMatrix tilt = {{1, 0, 0, 0, 1, 0, c->tilt / output.width, 0, 1}};
  memcpy(params.matrix, tx_matrix_compose(tx_geometry_matrix(&geometry, picture, output), tilt).m,
         sizeof params.matrix);

  TxPlane planes[TX_MAX_PLANES];
  for (int p = 0; p < TX_MAX_PLANES; p++)
    planes[p] = (TxPlane){.data = memory, .pitch = PITCH};
  TxSampleJob job;
  g_assert_true(tx_sample_prepare(&job, &params, NULL));
  tx_sample_bind(&job, planes, planes);
  return job;
}

static void assert_cpu_route(const TxKernel *kernel, const void *job, const char *route) {
  g_autofree char *way = tx_kernel_describe(kernel, job, NULL);
  g_autofree char *expected = g_strconcat(tx_cpu_name(), ": ", route, NULL);
  g_assert_cmpstr(way, ==, expected);
}

static void assert_cuda_function(const TxKernel *kernel, const void *job, const char *function) {
  if (!TX_HAVE_CUDA) {
    g_test_skip("built without CUDA");
    return;
  }
  g_autofree char *way = tx_kernel_describe(kernel, job, &gpu);
  g_assert_cmpstr(way, ==, function);
}

static void test_sample_on_cpu(const void *data) {
  TxSampleJob job = plan_job(data);
  assert_cpu_route(&tx_sample_kernel, &job, ((const Case *)data)->cpu);
}

static void test_sample_plan(const void *data) {
  TxSampleJob job = plan_job(data);
  assert_cuda_function(&tx_sample_kernel, &job, ((const Case *)data)->cuda);
}

/* With vectors, it makes every span of a tile in the middle of a gently turned frame. */
static void test_slide(const TxBackend *backend, const void *data) {
  static const char *const formats[] = {"NV12", "I420", "RGB", "RGBA"};
  g_autofree uint8_t *in = g_malloc0((size_t)PITCH * HEIGHT),
                     *out = g_malloc((size_t)PITCH * HEIGHT);
  TxPlane from[TX_MAX_PLANES], to[TX_MAX_PLANES];
  for (int p = 0; p < TX_MAX_PLANES; p++) {
    from[p] = (TxPlane){.data = in, .pitch = PITCH};
    to[p] = (TxPlane){.data = out, .pitch = PITCH};
  }
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    TxSampleJob job = plan_job(&(Case){.in = formats[i], .geometry.angle = 3.5});
    tx_sample_bind(&job, from, to);
    for (int p = 0; p < job.item.n_parts; p++) {
      TxCpuTiling tiling;
      tx_plan_tiling(&tiling, &job.item, &job.output, p, 1);
      TxCpuTile tile =
          tx_subtile(&tiling.whole, 4 * TX_CELL, 4 * TX_CELL, tiling.width, tiling.height);
      uint64_t done[TX_WARP_CELLS] = {0};
      TX_CPU_CHOOSE(tx_slide_tile)(&tile, done);
      for (int cell = 0; cell < TX_WARP_CELLS; cell++)
        g_assert_cmphex(done[cell], ==, tx_cpu_flags() ? UINT64_MAX : 0);
    }
  }
}

static void test_bits_plans(void) {
  static const struct {
    TxBitsSettings settings;
    const char *functions[2]; /* by TxBitsDirection */
  } layouts[] = {
      {{TX_BITS_SWATH, .threshold = TX_BITS_NO_THRESHOLD, .head_length = 64},
       {"tx_bits_to_columns", "tx_bits_to_lines"}},
      {{TX_BITS_SWATH, .threshold = 128, .head_length = 64},
       {"tx_bits_from_gray_lines", "tx_bits_to_gray_lines"}},
      {{TX_BITS_SHUFFLE, .threshold = TX_BITS_NO_THRESHOLD, .block_size = 4008},
       {"tx_bits_to_joined_lines", "tx_bits_from_joined_lines"}},
  };
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(layouts); i++) {
    TxBitsFormat format = {layouts[i / 2].settings, 1, {{WIDTH, HEIGHT, 1}}};
    TxBitsJob job;
    tx_bits_prepare(&job, &format, i % 2,
                    (TxPlane[TX_MAX_PLANES]){{.data = memory, .pitch = PITCH}}, memory);
    assert_cpu_route(&tx_bits_kernel, &job, "bits");
    assert_cuda_function(&tx_bits_kernel, &job, layouts[i / 2].functions[i % 2]);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (const Case *c = cases; c < cases + G_N_ELEMENTS(cases); c++) {
    g_autofree char *cpu = g_strdup_printf("/routes/%s/cpu", c->name);
    g_autofree char *plan = g_strdup_printf("/routes/%s/gpu-plan", c->name);
    g_test_add_data_func(cpu, c, test_sample_on_cpu);
    g_test_add_data_func(plan, c, test_sample_plan);
  }
  tx_test_add_cpu_backends("/routes/slide", test_slide, NULL);
  g_test_add_func("/routes/bits", test_bits_plans);
  return g_test_run();
}
