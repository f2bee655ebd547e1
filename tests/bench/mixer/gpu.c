/* Mixing on a GPU: the kernels beside a copy, and pipelines beside cudacompositor. Arguments choose
 * rows by name. */
#include "kernels/compose/composer.h"
#include "kernels/warp/projection.h"
#include "tests/bench/gpu-harness.h"
#include "tests/bench/mixer/lines.h"
#include "tests/bench/pipeline-harness.h"
#include "tests/bench/sample-case.h"
#include "tests/support/formats.h"
#include "tests/support/reference/mix.h"

enum {
  MOST_INPUTS = 64,
  N_ROUNDS = 3,
};

typedef struct KernelCase {
  const char *name;
  TxBenchFrame in, out;
  int side; /* of a grid; 0 for a dual fisheye */
  double alpha;
  TxBenchTarget target;
} KernelCase;

static const KernelCase kernel_cases[] = {
    {"16 × 1080p → 4K grid, NV12", {"NV12", FHD}, {"NV12", UHD}, 4, 1, COPIES(1.5)},
    {"16 × 1080p → 4K grid, RGBA", {"RGBA", FHD}, {"RGBA", UHD}, 4, 1, COPIES(1.5)},
    {"4 × 1080p → 4K grid, NV12", {"NV12", FHD}, {"NV12", UHD}, 2, .alpha = 1},
    {"64 × 1080p → 4K grid, NV12", {"NV12", FHD}, {"NV12", UHD}, 8, .alpha = 1},
    {"16 × 1080p → 4K grid, NV12, translucent", {"NV12", FHD}, {"NV12", UHD}, 4, .alpha = 0.5},
    {"16 × 1080p → 4K grid, RGBA, translucent", {"RGBA", FHD}, {"RGBA", UHD}, 4, .alpha = 0.5},
    {"dual fisheye → equirect, 5760×2880 NV12",
     {"NV12", 5760, 2880},
     {"NV12", 5760, 2880},
     0,
     1,
     COPIES(4)},
};

static const TxMixerCase pipeline_cases[] = {
    {"pipeline: 16 inputs → 4K grid, NV12", "NV12", UHD, 4, .least_speed = 2},
    {"pipeline: 16 inputs → 4K grid, RGBA", "RGBA", UHD, 4, .least_speed = 2},
    {"pipeline: 4 inputs → 4K grid, NV12", "NV12", UHD, .side = 2},
    {"pipeline: 64 inputs → 4K grid, NV12", "NV12", UHD, .side = 8},
};

typedef struct Run {
  TxFrameInfo in;
  size_t in_bytes; /* of one input */
  TxCanvas canvas;
  TxScene scene;
  int n_layers;
  TxLayer layers[MOST_INPUTS], *listed[MOST_INPUTS];
  TxComposer *composer;
} Run;

static void prepare_layer(Run *run, const KernelCase *row, int i) {
  int side = MAX(row->side, 1), width = row->out.width / side, height = row->out.height / side;
  TxRect cell = {i % side * width, i / side * height, width, height};
  TxSampleParams params = tx_mix_layer(run->in.width, run->in.height, cell, 0).params;
  params.in = run->in;
  params.out = run->canvas.frame;
  TxPlacement placement = {{tx_matrix_shift(-cell.x, -cell.y), .width = width, .height = height},
                           .alpha = row->alpha,
                           .op = TX_OPERATOR_OVER};
  TxResolvedWarp warp = {0};
  GError *error = NULL;
  if (row->side == 0) {
    g_autoptr(TxWarpModel) model = tx_projection_warp_new(TX_PROJECTION_DUAL_FISHEYE);
    TxShape shape = {width, height, 1, 1};
    TxWarpRequest request = {
        shape, shape, {.input_fov = 195, .surface = TX_SURFACE_EQUIRECT, .blend_width = -1}};
    tx_bench_require(tx_warp_resolve(&warp, model, &request, NULL, NULL, &error), row->name,
                     &error);
    params.warp = warp.warp;
  }
  run->listed[i] = &run->layers[i];
  tx_bench_require(
      tx_layer_prepare(&run->layers[i], &run->canvas, &params, &warp, &placement, &error),
      row->name, &error);
  tx_resolved_warp_clear(&warp);
}

static void compose(Run *run, TxComposer *composer, TxStream *stream, uint8_t *input,
                    uint8_t *output) {
  TxPlane planes[TX_MAX_PLANES];
  for (int i = 0; i < run->n_layers; i++) {
    tx_bench_planes(&run->in, input + i * run->in_bytes, planes);
    tx_item_bind(run->layers[i].items, planes);
    tx_layer_bind_others(&run->layers[i], planes);
  }
  tx_bench_planes(&run->canvas.frame, output, planes);
  GError *error = NULL;
  TxComposition what = {&run->scene, &run->canvas, run->listed, planes};
  tx_bench_require(tx_composer_launch(composer, stream, &what, TX_THREADS(0), &error), "mixing",
                   &error);
}

static void run_frame(const TxGpuBench *bench, uint8_t *input, uint8_t *output, void *data) {
  compose(data, ((Run *)data)->composer, bench->stream, input, output);
}

/* Against the CPU, whose arc tangents may differ. These frames have no padding. */
static void check(Run *run, const TxGpuBench *bench, const KernelCase *row, size_t out_bytes) {
  tx_gpu_bench_spoil_output(bench);
  run_frame(bench, bench->inputs, bench->outputs, run);
  g_autofree uint8_t *input =
      tx_gpu_bench_download(bench, bench->inputs, run->n_layers * run->in_bytes);
  g_autofree uint8_t *actual = tx_gpu_bench_download(bench, bench->outputs, out_bytes);
  g_autofree uint8_t *expected = g_malloc0(out_bytes);
  TxDevice *cpu = tx_device_new_cpu();
  TxStream *stream = tx_device_new_stream(cpu, NULL);
  TxComposer *composer = tx_composer_new(cpu);
  compose(run, composer, stream, input, expected);
  tx_composer_free(composer);
  tx_device_free_stream(cpu, stream);
  tx_device_unref(cpu);
  for (size_t i = 0; i < out_bytes; i++)
    tx_bench_require(abs(actual[i] - expected[i]) <= (row->side == 0 ? 2 : 0), row->name, NULL);
}

static void measure_kernels(TxGpuBench *bench, const KernelCase *row) {
  g_autofree Run *run = g_new0(Run, 1);
  TxFrameInfo out = tx_test_frame_info(row->out.format, row->out.width, row->out.height);
  TxPlane planes[TX_MAX_PLANES];
  GError *error = NULL;
  run->in = tx_test_frame_info(row->in.format, row->in.width, row->in.height);
  run->in_bytes = tx_bench_planes(&run->in, NULL, planes);
  run->n_layers = MAX(row->side * row->side, 1);
  run->composer = tx_composer_new(bench->device);
  tx_scene_init(&run->scene);
  tx_bench_require(tx_canvas_prepare(&run->canvas, &out, TX_BACKGROUND_BLACK, false, &error),
                   row->name, &error);
  for (int i = 0; i < run->n_layers; i++)
    prepare_layer(run, row, i);
  tx_bench_require(tx_scene_plan(&run->scene, &run->canvas, run->listed, run->n_layers, &error),
                   row->name, &error);

  size_t in_bytes = run->n_layers * run->in_bytes, out_bytes = tx_bench_planes(&out, NULL, planes);
  tx_gpu_bench_set_frames(bench, in_bytes, out_bytes);
  check(run, bench, row, out_bytes);
  TxBenchRow result = {
      .name = row->name, .ours = tx_gpu_bench_time(bench, run_frame, run), .target = row->target};
  result.copy = tx_gpu_bench_time_copy(bench, (in_bytes + out_bytes) / 2);
  tx_bench_print_row(&result);
  tx_composer_free(run->composer);
  tx_scene_clear(&run->scene);
  for (int i = 0; i < run->n_layers; i++)
    tx_layer_clear(&run->layers[i]);
}

static double time_pipeline(const TxMixerCase *row, const char *mixer) {
  g_autofree char *line = tx_mixer_case_line(
      row, mixer, "", "! cudaupload ! video/x-raw(memory:CUDAMemory)", "(memory:CUDAMemory)");
  return tx_bench_run_pipelines(&(TxPipelineRun){line, 1, FALSE, 0.5}).frame_time;
}

static void measure_pipelines(const TxMixerCase *row) {
  g_autoptr(GstElementFactory) upload = gst_element_factory_find("cudaupload");
  g_autoptr(GstElementFactory) peer = gst_element_factory_find("cudacompositor");
  TxBenchRow result = {.name = row->name, .target.least_speed = row->least_speed};
  if (!upload || !peer) {
    tx_bench_drop_peer(&result, "cudacompositor", "it is missing");
    return;
  }
  double ours[N_ROUNDS], theirs[N_ROUNDS];
  for (int i = 0; i < N_ROUNDS; i++) {
    ours[i] = time_pipeline(row, "texelmixer");
    theirs[i] = time_pipeline(row, "cudacompositor");
  }
  result.ours = tx_bench_median(ours, N_ROUNDS);
  tx_bench_add_peer(&result, "cudacompositor", NULL, tx_bench_median(theirs, N_ROUNDS));
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  TxGpuBench bench;
  if (!tx_gpu_bench_open(&bench))
    return 0;
  g_autofree char *title = g_strdup_printf("Mixing on %s (linear)", tx_device_name(bench.device));
  tx_bench_print_header(title);
  for (size_t i = 0; i < G_N_ELEMENTS(kernel_cases); i++)
    if (tx_bench_wants(argv, kernel_cases[i].name))
      measure_kernels(&bench, &kernel_cases[i]);
  tx_gpu_bench_close(&bench);

  if (tx_bench_options.quick || !tx_bench_start_pipelines(&argc, &argv, (GOptionEntry[]){{0}}))
    return 0;
  for (size_t i = 0; i < G_N_ELEMENTS(pipeline_cases); i++)
    if (tx_bench_wants(argv, pipeline_cases[i].name))
      measure_pipelines(&pipeline_cases[i]);
  return 0;
}
