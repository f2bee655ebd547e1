/* The sampler's CPU back end beside its fastest peer and a copy, on one thread and on all.
 * Arguments choose rows by name. */
#include <gst/gst.h>

#include "common/cpu.h"
#include "common/workers.h"
#include "tests/bench/peers/cpu.h"

#define MIRRORED(degrees) ROTATE(degrees), .zoom = 1, .address = TX_ADDRESS_MIRROR
#define QUARTER_TURN .out = {NULL, 1080, 1920}, .shape = TX_SHAPE_QUARTER_TURN
#define ANTIALIAS LINEAR, .antialias = true
#define NEAR_LIBYUV .target = {.least_speed = 0.7, .rival = "libyuv", .with_avx512 = 1}
#define FAR_AHEAD .target = {.least_speed = 3, .with_avx512 = 3.5}
#define TEN_FHD 6080, 3420
#define FORTY_FHD 12160, 6840

/* Targets hold for one thread. */
static const TxSampleCase rows[] = {
    {"RGBA, rotate 3.5°, mirror", {"RGBA", FHD}, MIRRORED(3.5), LINEAR, FAR_AHEAD},
    {"NV12, rotate 3.5°, mirror", {"NV12", FHD}, MIRRORED(3.5), LINEAR, FAR_AHEAD},
    {"RGBA → 720p", {"RGBA", FHD}, {NULL, HD}, LINEAR, SPEED(1.2, NULL)},
    {"NV12 → 720p", {"NV12", FHD}, {NULL, HD}, LINEAR, SPEED(1.2, NULL)},
    {"RGBA, lens", {"RGBA", FHD}, .shape = TX_SHAPE_LENS, LINEAR, SPEED(1, NULL)},
    {"NV12, lens", {"NV12", FHD}, .shape = TX_SHAPE_LENS, LINEAR, SPEED(1, NULL)},
    {"RGBA, lens from a map", {"RGBA", FHD}, .shape = TX_SHAPE_TABLE, LINEAR, SPEED(1, NULL)},
    {"NV12, lens from a map", {"NV12", FHD}, .shape = TX_SHAPE_TABLE, LINEAR, SPEED(1, NULL)},

    {"RGBA, half turn", {"RGBA", FHD}, .shape = TX_SHAPE_HALF_TURN, LINEAR},
    {"NV12, half turn", {"NV12", FHD}, .shape = TX_SHAPE_HALF_TURN, LINEAR, SPEED(1, NULL)},
    {"RGBA, quarter turn", {"RGBA", FHD}, QUARTER_TURN, LINEAR},
    {"NV12, quarter turn", {"NV12", FHD}, QUARTER_TURN, LINEAR, SPEED(1, NULL)},
    {"I420, quarter turn", {"I420", FHD}, QUARTER_TURN, LINEAR, SPEED(1, NULL)},
    {"RGBA, rotate 30°", {"RGBA", FHD}, ROTATE(30), .zoom = 1, LINEAR},
    {"RGBA, rotate 3.5°, nearest", {"RGBA", FHD}, ROTATE(3.5)},
    {"RGBA, rotate 3.5°, cubic", {"RGBA", FHD}, ROTATE(3.5), CUBIC},
    {"RGB, rotate 3.5°", {"RGB", FHD}, ROTATE(3.5), LINEAR},
    {"P010, rotate 3.5°", {"P010_10LE", FHD}, ROTATE(3.5), LINEAR},
    {"YUY2, rotate 3.5°", {"YUY2", FHD}, ROTATE(3.5), LINEAR},
    {"RGBA, perspective", {"RGBA", FHD}, .shape = TX_SHAPE_PERSPECTIVE, LINEAR},
    {"NV12, perspective → 360p, antialias",
     {"NV12", FHD},
     {NULL, 640, 360},
     TX_SHAPE_PERSPECTIVE,
     ANTIALIAS},
    {"NV12 8K 360° → 1080p",
     {"NV12", 7680, 3840},
     {NULL, FHD},
     TX_SHAPE_PANORAMA,
     170,
     LINEAR,
     .address = TX_ADDRESS_REPEAT},

    {"P010 → 720p", {"P010_10LE", FHD}, {NULL, HD}, LINEAR},
    {"RGBA → 4K", {"RGBA", FHD}, {NULL, UHD}, LINEAR},
    {"RGBA → 4K, cubic", {"RGBA", FHD}, {NULL, UHD}, CUBIC, SPEED(1.2, NULL)},
    {"NV12 → 4K, cubic", {"NV12", FHD}, {NULL, UHD}, CUBIC},
    {"RGBA → 720p, antialias", {"RGBA", FHD}, {NULL, HD}, ANTIALIAS},
    {"NV12 → 720p, antialias", {"NV12", FHD}, {NULL, HD}, ANTIALIAS},
    {"RGBA, reduce by 50, antialias", {"RGBA", FHD}, {NULL, 38, 22}, ANTIALIAS},
    {"RGBA, 3° at a tenth, antialias", {"RGBA", FHD}, SHRUNK(CLIP)},
    {"RGBA, 3° at a tenth, antialias, clamp", {"RGBA", FHD}, SHRUNK(CLAMP)},
    {"RGBA, 3° at a tenth, antialias, clamp-to-edge", {"RGBA", FHD}, SHRUNK(CLAMP_TO_EDGE)},
    {"RGBA, 3° at a tenth, antialias, repeat", {"RGBA", FHD}, SHRUNK(REPEAT)},

    {"NV12 → RGB 640×640 letterbox", {"NV12", FHD}, LETTERBOX, LINEAR, SPEED(1, NULL)},
    {"NV12 → RGB 640×640 letterbox, antialias", {"NV12", FHD}, LETTERBOX, ANTIALIAS},
    {"NV12 → RGBA", {"NV12", FHD}, {"RGBA", FHD}, LINEAR, NEAR_LIBYUV},
    {"I420 → RGBP", {"I420", FHD}, {"RGBP", FHD}, LINEAR},
    {"P010 → RGBA", {"P010_10LE", FHD}, {"RGBA", FHD}, LINEAR},
    {"RGBA → NV12", {"RGBA", FHD}, {"NV12", FHD}, LINEAR, NEAR_LIBYUV},
    {"YUY2 → NV12", {"YUY2", FHD}, {"NV12", FHD}, LINEAR, NEAR_LIBYUV},
    {"NV12 → I420", {"NV12", FHD}, {"I420", FHD}, LINEAR, NEAR_LIBYUV},
    {"RGBA → BGRA", {"RGBA", FHD}, {"BGRA", FHD}, LINEAR, NEAR_LIBYUV},
    {"NV12 → RGBA, rotated 3.5°", {"NV12", FHD}, {"RGBA", FHD}, ROTATE(3.5), LINEAR},
    {"NV12 → RGBA, behind a lens", {"NV12", FHD}, {"RGBA", FHD}, TX_SHAPE_LENS, LINEAR},

    {"RGBA, 4× the area, rotate 3.5°, mirror", {"RGBA", UHD}, MIRRORED(3.5), LINEAR},
    {"RGBA, 10× the area, rotate 3.5°, mirror", {"RGBA", TEN_FHD}, MIRRORED(3.5), LINEAR},
    {"RGBA, 40× the area, rotate 3.5°, mirror", {"RGBA", FORTY_FHD}, MIRRORED(3.5), LINEAR},
    {"NV12, 4× the area → two thirds", {"NV12", UHD}, {NULL, 2560, 1440}, LINEAR},
    {"NV12, 10× the area → two thirds", {"NV12", TEN_FHD}, {NULL, 4054, 2280}, LINEAR},
    {"NV12, 40× the area → two thirds", {"NV12", FORTY_FHD}, {NULL, 8106, 4560}, LINEAR},
};

static void measure(const TxSampleCase *row, int n_threads) {
  TxCpuRun run;
  tx_cpu_run_start(&run, row, n_threads, row->in.height > 2160 ? 5 : 25);
  TxBenchRow result = {.name = row->name, .ours = tx_cpu_run_time(&run)};
  if (n_threads == 1)
    result.target = row->target;
  if (!tx_bench_options.quick) {
    tx_cpu_peers_measure(&run, &result);
    result.copy = tx_cpu_run_time_copy(&run);
  }
  tx_bench_print_row(&result);
  tx_cpu_run_finish(&run);
}

static void print_table(char **argv, int n_threads) {
  g_autofree char *peers = tx_bench_options.quick ? g_strdup("no peers") : tx_cpu_peers_versions();
  g_autofree char *title =
      g_strdup_printf("Sampling on %d %s (%s; 1080p and linear unless stated; %s)", n_threads,
                      n_threads == 1 ? "thread" : "threads", tx_cpu_name(), peers);
  tx_bench_print_header(title);
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    if (tx_bench_wants(argv, rows[i].name))
      measure(&rows[i], n_threads);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  gst_init(NULL, NULL);
  print_table(argv, 1);
  if (tx_workers_count(0) > 1 && !tx_bench_options.processor_time)
    print_table(argv, tx_workers_count(0));
  return 0;
}
