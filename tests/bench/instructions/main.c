/* The instructions that a frame takes in plain C and in the best instruction set, under qemu with
 * counter.c. tools/test-arm runs it. Arguments choose rows by name. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

#include "common/cpu.h"
#include "tests/bench/bits-case.h"
#include "tests/bench/color/cases.h"
#include "tests/bench/sample-run-cpu.h"

static const TxSampleCase samplings[] = {
    {"RGBA, rotate 3.5°", {"RGBA", FHD}, ROTATE(3.5), LINEAR},
    {"NV12, rotate 3.5°", {"NV12", FHD}, ROTATE(3.5), LINEAR},
    {"NV12, quarter turn", {"NV12", FHD}, {NULL, 1080, 1920}, TX_SHAPE_QUARTER_TURN, LINEAR},
    {"RGBA → 720p", {"RGBA", FHD}, {NULL, HD}, LINEAR},
    {"NV12 → 720p", {"NV12", FHD}, {NULL, HD}, LINEAR},
    {"NV12 → 720p, antialias", {"NV12", FHD}, {NULL, HD}, LINEAR, .antialias = true},
    {"RGBA 720p → 1080p, cubic", {"RGBA", HD}, {NULL, FHD}, CUBIC},
    {"NV12 → RGB 640×640 letterbox", {"NV12", FHD}, LETTERBOX, LINEAR},
    {"NV12 → RGBA", {"NV12", FHD}, {"RGBA", FHD}, LINEAR},
    {"RGBA → NV12", {"RGBA", FHD}, {"NV12", FHD}, LINEAR},
    {"YUY2 → NV12", {"YUY2", FHD}, {"NV12", FHD}, LINEAR},
    {"I420 10-bit PQ → I420 BT.709",
     {"I420_10LE", FHD},
     {"I420", FHD},
     LINEAR,
     .color = &pq_to_sdr},
    {"RGBA through a 33³ LUT", {"RGBA", FHD}, LINEAR, .color = &cube_33},
};

static const volatile uint64_t *counter;

static void print_row(const char *name, void (*run)(void *data), void *data) {
  double millions[2];
  run(data);
  for (int best = 0; best < 2; best++) {
    tx_cpu_set_mask(best ? ~0u : 0);
    uint64_t before = *counter;
    run(data);
    millions[best] = (double)(*counter - before) / 1e6;
  }
  printf("| %s | %.1f | %.1f | %.1f× |\n", name, millions[0], millions[1],
         millions[0] / millions[1]);
  (void)fflush(stdout);
}

static void sample(void *job) {
  tx_bench_require(tx_sample_kernel.run_cpu(job, TX_THREADS(1), NULL), "sampling", NULL);
}

static void rotate_bits(void *job) {
  tx_bench_require(tx_bits_kernel.run_cpu(job, TX_THREADS(1), NULL), "bit rotation", NULL);
}

static void count_sampling(char **argv) {
  for (const TxSampleCase *row = samplings; row < samplings + G_N_ELEMENTS(samplings); row++) {
    if (!tx_bench_wants(argv, row->name))
      continue;
    TxCpuRun run;
    tx_cpu_run_start(&run, row, 1, 1);
    print_row(row->name, sample, &run.job);
    tx_cpu_run_finish(&run);
  }
}

static void count_bits(char **argv) {
  g_autoptr(GArray) cases = tx_bits_cases(FHD);
  for (guint i = 0; i < cases->len; i++) {
    const TxBitsCase *row = &g_array_index(cases, TxBitsCase, i);
    if (!g_str_has_prefix(row->name, "GRAY8, swath 24") || !tx_bench_wants(argv, row->name))
      continue;
    TxBitsJob job;
    uint8_t *in = g_malloc0(row->in_bytes), *out = g_malloc(row->out_bytes);
    tx_bits_case_prepare(row, &job, in, out);
    print_row(row->name, rotate_bits, &job);
    g_free(in);
    g_free(out);
  }
}

int main(int argc, char **argv) {
  const char *path = g_getenv("TEXEL_COUNTER");
  counter = mmap(NULL, sizeof *counter, PROT_READ, MAP_SHARED, path ? open(path, O_RDONLY) : -1, 0);
  tx_bench_require(counter != MAP_FAILED && *counter > 0, "finding qemu's counter", NULL);
  printf("| case | plain C, millions | %s, millions | fewer by |\n|---|--:|--:|--:|\n",
         tx_cpu_name());
  count_sampling(argv);
  count_bits(argv);
  return 0;
}
