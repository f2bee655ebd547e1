#include "tests/bench/peers/ffmpeg.h"

enum {
  N_RUNS = 5,
};

/* In microseconds; 0 on failure. */
static double time_ffmpeg(const TxFfmpegRun *run, int n_loops) {
  g_autofree char *graph = g_strdup_printf("loop=%d:%d,%s", n_loops, run->n_stored, run->filters);
  const char *command[] = {"ffmpeg", "-nostdin",  "-v",       "error",    "-filter_threads",
                           "1",      "-f",        "rawvideo", "-pix_fmt", run->pixel_format,
                           "-s",     "1920x1080", "-i",       run->path,  "-vf",
                           graph,    "-f",        "null",     "-",        NULL};
  int status;
  gint64 start = g_get_monotonic_time();
  gboolean ran = g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                              NULL, &status, NULL);
  return ran && status == 0 ? (double)(g_get_monotonic_time() - start) : 0;
}

void tx_ffmpeg_measure(const TxFfmpegRun *run, const char *name, TxBenchRow *result) {
  int n_loops = run->n_timed / run->n_stored;
  double times[N_RUNS];
  for (int i = 0; i < N_RUNS; i++) {
    double once = time_ffmpeg(run, 0), more = time_ffmpeg(run, n_loops);
    if (once == 0 || more == 0) {
      tx_bench_drop_peer(result, name, "it is missing, or failed");
      return;
    }
    times[i] = (more - once) / (n_loops * run->n_stored * run->outputs_each);
  }
  tx_bench_add_peer(result, name, NULL, tx_bench_median(times, N_RUNS));
}
