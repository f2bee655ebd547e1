/* Tensors on one thread of the CPU, each beside the sampler making an 8-bit frame of its size.
 * Arguments choose rows by name. */
#include <stdlib.h>

#include "common/cpu.h"
#include "tests/bench/sample-run-cpu.h"
#include "tests/bench/tensor/case.h"

#define REPEATS 25

typedef struct Row {
  TxTensorCase tensor;
  TxSampleCase frame; /* without a name if there is none */
} Row;

static const Row rows[] = {
    {.tensor =
         {"RGB → 398×224, cubic, antialias", {"RGB", FHD}, 1, {398, 224, CUBIC}, SPEED(1, NULL)},
     .frame = {"texel, to 8-bit RGB", {"RGB", FHD}, {NULL, 398, 224}, CUBIC, .antialias = true}},
    {.tensor = {"NV12, letterbox 640²", {"NV12", FHD}, 1, LETTERBOX_640, .n_boxes = 0},
     .frame = {"texel, to 8-bit RGB", {"NV12", FHD}, LETTERBOX, LINEAR}},
    {.tensor =
         {"NV12, centre crop 224², cubic, antialias", {"NV12", FHD}, 1, CROP_224, .n_boxes = 0}},
    {.tensor = {"NV12, 64 boxes → 224²", {"NV12", FHD}, 1, PLAIN_224, .n_boxes = 64}},
    {.tensor = {"NV12, 64 warped boxes → 112²",
                {"NV12", FHD},
                1,
                SQUARE(112, LINEAR, .match = TX_MATCH_OPENCV),
                64,
                .warped = true}},
};

typedef struct Work {
  TxTensorRun *run;
  TxBatcher *batcher;
  TxStream *stream;
  uint8_t *frame, *batch;
} Work;

static void make_batch(void *data) {
  const Work *work = data;
  tx_tensor_run_launch(work->run, work->batcher, work->stream, work->frame, work->batch, 1);
}

static void measure(TxBatcher *batcher, TxStream *stream, const Row *row) {
  g_autofree TxTensorRun *run = tx_tensor_run_new(&row->tensor);
  uint8_t *frame = tx_cpu_run_new_noise(run->frame_bytes, 1);
  uint8_t *batch = tx_cpu_run_new_noise(run->tensor.bytes, 2);
  TxBenchRow result = {.name = row->tensor.name, .target = row->tensor.target};
  result.ours =
      tx_bench_time_host(make_batch, &(Work){run, batcher, stream, frame, batch}, REPEATS);
  tx_tensor_run_check(run, frame, batch + run->tensor.bytes - run->tensor.slot_bytes);
  free(frame);
  free(batch);
  if (row->frame.name && !tx_bench_options.quick) {
    TxCpuRun peer;
    tx_cpu_run_start(&peer, &row->frame, 1, REPEATS);
    tx_bench_add_peer(&result, row->frame.name, NULL, tx_cpu_run_time(&peer));
    tx_cpu_run_finish(&peer);
  }
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  GError *error = NULL;
  TxDevice *device = tx_device_new_cpu();
  TxStream *stream = tx_device_new_stream(device, &error);
  tx_bench_require(stream != NULL, "creating a stream", &error);
  TxBatcher *batcher = tx_batcher_new(device);
  g_autofree char *title = g_strdup_printf(
      "Tensors on 1 thread (%s; 1080p to float32 NCHW, linear unless stated)", tx_cpu_name());
  tx_bench_print_header(title);
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    if (tx_bench_wants(argv, rows[i].tensor.name))
      measure(batcher, stream, &rows[i]);
  tx_batcher_free(batcher);
  tx_device_free_stream(device, stream);
  tx_device_unref(device);
  return 0;
}
