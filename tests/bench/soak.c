/* Endurance checks that need the GPU to themselves. Each prints a line, or ends the program.
 *
 *   soak [--seconds=S] [pipelines] [growth] [tensors] [restarts] [out-of-memory] */
#include <stdio.h>

#include "tests/bench/harness.h"
#include "tests/bench/pipeline-harness.h"
#include "tests/support/gst/elements.h"

enum {
  N_PIPELINES = 64,
  N_RESTARTS = 200,
  GROWTH_FRAMES = 100000,
};

static double seconds = 180;

/* What a variant does beside the main job, with @ for the back end. */
static const char *const extras[] = {
    "identity",
    "capssetter caps=video/x-raw,interlace-mode=interleaved ! texeldeinterlace backend=@",
    "texelsample backend=@ ! video/x-raw,format=v210",
    "texelsample backend=@ ! video/x-raw,format=RGB ! texeldither backend=@ method=atkinson",
    "texelsample backend=@ ! video/x-raw,format=GRAY8,width=480,height=270 ! capssetter join=false "
    "replace=true caps=video/x-bayer,format=rggb,width=480,height=270,framerate=30/1 ! "
    "texeldebayer backend=@",
    "tee name=t ! queue ! m. t. ! queue ! texelmixer name=m backend=@ sink_1::width=200 "
    "sink_1::angle=20 sink_1::alpha=0.7",
    "texelsample backend=@ ! video/x-raw,format=P010_10LE,colorimetry=bt2100-pq",
};

static GArray *play(const char *source, const char *backend, int variant) {
  g_autofree char *pattern = g_strdup_printf(
      "%s ! texelupload backend=@ ! %s ! texelsample backend=@ angle=%d address-mode=mirror ! %s "
      "texelbitrotate backend=@ ! texeldownload backend=@ frames-in-flight=%d ! fakesink name=sink",
      source, extras[variant % G_N_ELEMENTS(extras)], 5 * variant + 1, variant % 2 ? "queue !" : "",
      variant % 3 + 1);
  g_auto(GStrv) pieces = g_strsplit(pattern, "@", -1);
  g_autofree char *launch = g_strjoinv(backend, pieces);
  return tx_test_pipeline_checksums(tx_bench_pipeline_new(launch));
}

static void check(const char *source, int variant) {
  g_autoptr(GArray) expected = play(source, "cpu", variant);
  g_autoptr(GArray) actual = play(source, "cuda", variant);
  tx_test_assert_checksums_equal(actual, expected);
}

#define SNOW(frames, size)                                                                         \
  "videotestsrc pattern=snow num-buffers=" frames " ! video/x-raw,format=NV12," size
#define SOAK_SOURCE SNOW("200", "width=480,height=270")

typedef struct Soaker {
  int variant;
  GArray *expected;
  gint64 deadline;
  gint64 frames;
} Soaker;

static void *soak(void *data) {
  Soaker *soaker = data;
  do {
    g_autoptr(GArray) actual = play(SOAK_SOURCE, "cuda", soaker->variant);
    tx_test_assert_checksums_equal(actual, soaker->expected);
    soaker->frames += actual->len;
  } while (g_get_monotonic_time() < soaker->deadline);
  return NULL;
}

static void *find_expected(void *data) {
  Soaker *soaker = data;
  soaker->expected = play(SOAK_SOURCE, "cpu", soaker->variant);
  return NULL;
}

static void run_at_once(GThreadFunc function, Soaker *soakers) {
  GThread *threads[N_PIPELINES];
  for (int i = 0; i < N_PIPELINES; i++)
    threads[i] = g_thread_new("soak", function, &soakers[i]);
  for (int i = 0; i < N_PIPELINES; i++)
    g_thread_join(threads[i]);
}

static void soak_pipelines(void) {
  Soaker soakers[N_PIPELINES];
  for (int i = 0; i < N_PIPELINES; i++)
    soakers[i] = (Soaker){.variant = i};
  run_at_once(find_expected, soakers);
  gint64 start = g_get_monotonic_time(), frames = 0;
  for (int i = 0; i < N_PIPELINES; i++)
    soakers[i].deadline = start + (gint64)(seconds * G_USEC_PER_SEC);
  run_at_once(soak, soakers);
  for (int i = 0; i < N_PIPELINES; i++) {
    frames += soakers[i].frames;
    g_array_unref(soakers[i].expected);
  }
  printf("%d pipelines at once for %.0f s: all %" G_GINT64_FORMAT " frames equal the CPU's\n",
         N_PIPELINES, (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, frames);
}

static void check_growth(void) {
  TxPipelineRun run = {
      .launch = "repeatsrc ! video/x-raw,format=NV12,width=320,height=180,framerate=60/1 ! "
                "texelupload ! texelsample angle=10 ! texeldownload frames-in-flight=3",
      .n_pipelines = 1,
      .sink_reads = TRUE,
      .seconds = 0.2};
  run.seconds = 1.2 * GROWTH_FRAMES * tx_bench_run_pipelines(&run).frame_time / G_USEC_PER_SEC;
  TxPipelineResult result = tx_bench_run_pipelines(&run);
  printf("GPU memory grew by %" G_GINT64_FORMAT " bytes in %" G_GINT64_FORMAT " frames\n",
         result.gpu_growth, result.frames);
  tx_bench_require(result.gpu_growth <= 0, "growth", NULL);
}

static void check_tensor_growth(void) {
  TxPipelineRun run = {
      .launch = "repeatsrc ! video/x-raw,format=NV12,width=320,height=180,framerate=60/1 ! t. "
                "repeatsrc ! video/x-raw,format=RGBA,width=160,height=120,framerate=60/1 ! t. "
                "texeltensor name=t width=64 height=64 resize=letterbox",
      .n_pipelines = 1,
      .seconds = 0.2};
  TxPipelineResult result = tx_bench_run_pipelines(&run);
  for (run.seconds = GROWTH_FRAMES * result.frame_time / G_USEC_PER_SEC;
       result.frames < GROWTH_FRAMES;) {
    run.seconds *= 1.5;
    result = tx_bench_run_pipelines(&run);
  }
  printf("In %" G_GINT64_FORMAT " batches GPU memory grew by %" G_GINT64_FORMAT
         " bytes, and the heap by %" G_GINT64_FORMAT "\n",
         result.frames, result.gpu_growth, result.heap_growth);
  /* The least block that could leak has 32 bytes; frames in flight make the count wander. */
  tx_bench_require(result.gpu_growth <= 0 && result.heap_growth < 8 * result.frames, "tensors",
                   NULL);
}

static void check_restarts(void) {
  gint64 once_loaded = 0; /* every variant's code */
  for (int cycle = 0; cycle < N_RESTARTS; cycle++) {
    g_array_unref(play(SNOW("3", "width=640,height=360"), "cuda", cycle));
    if (cycle == 2 * G_N_ELEMENTS(extras))
      once_loaded = (gint64)tx_bench_free_gpu_bytes();
  }
  gint64 growth = once_loaded - (gint64)tx_bench_free_gpu_bytes();
  printf("GPU memory grew by %" G_GINT64_FORMAT " bytes in %d restarts\n", growth, N_RESTARTS);
  tx_bench_require(growth <= 0, "restarts", NULL);
}

static void check_out_of_memory(void) {
  const size_t headroom = 64 << 20; /* enough to start, and too little for a frame */
  TxDevice *gpu = tx_device_new_cuda(0, NULL);
  g_autoptr(GPtrArray) blocks = g_ptr_array_new();
  for (size_t size = (size_t)1 << 34, pitch; size >= headroom / 4; size /= 2)
    for (uint8_t *block; tx_bench_free_gpu_bytes() > size + headroom &&
                         (block = tx_device_alloc(gpu, size, 1, &pitch, NULL));)
      g_ptr_array_add(blocks, block);
  tx_test_pipeline_assert_error(
      tx_bench_pipeline_new(
          SNOW("3", "width=64,height=64") " ! texelsample backend=cuda ! "
                                          "video/x-raw,width=16384,height=16384 ! fakesink"),
      "out of memory");
  for (guint i = 0; i < blocks->len; i++)
    tx_device_free(gpu, blocks->pdata[i]);
  tx_device_unref(gpu);
  check(SNOW("3", "width=1920,height=1080"), 0);
  printf("A full GPU gave an error that says so, and the next pipeline was right\n");
}

int main(int argc, char **argv) {
  const GOptionEntry options[] = {
      {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds, "How long the pipelines run", "S"},
      {0},
  };
  if (!tx_bench_start_pipelines(&argc, &argv, options))
    return 0;
  setlinebuf(stdout);
  if (tx_bench_wants(argv, "restarts"))
    check_restarts();
  if (tx_bench_wants(argv, "out-of-memory"))
    check_out_of_memory();
  if (tx_bench_wants(argv, "growth"))
    check_growth();
  if (tx_bench_wants(argv, "tensors"))
    check_tensor_growth();
  if (tx_bench_wants(argv, "pipelines"))
    soak_pipelines();
  return 0;
}
