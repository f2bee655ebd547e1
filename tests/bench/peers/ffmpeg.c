#include "tests/bench/peers/ffmpeg.h"

#include <sys/resource.h>

enum {
  N_RUNS = 5,
};

static double children_time(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return 1e6 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* In microseconds; 0 on failure. */
static double time_ffmpeg(const TxFfmpegRun *run, int n_loops) {
  g_autofree char *graph = g_strdup_printf("loop=%d:%d,%s", n_loops, run->n_stored, run->filters);
  const char *command[] = {"ffmpeg", "-nostdin", "-v",       "error",    "-filter_threads",
                           "1",      "-f",       "rawvideo", "-pix_fmt", run->pixel_format,
                           "-s",     run->size,  "-i",       run->path,  "-vf",
                           graph,    "-f",       "null",     "-",        NULL};
  int status;
  double start = children_time();
  gboolean ran = g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                              NULL, &status, NULL);
  return ran && status == 0 ? children_time() - start : 0;
}

double tx_ffmpeg_time(const TxFfmpegRun *run) {
  int n_loops = run->n_timed / run->n_stored;
  double once = time_ffmpeg(run, 0), more = time_ffmpeg(run, n_loops);
  if (once == 0 || more == 0)
    return 0;
  return (more - once) / (n_loops * run->n_stored * run->outputs_each);
}

void tx_ffmpeg_measure(const TxFfmpegRun *run, const char *name, TxBenchRow *result) {
  double times[N_RUNS];
  for (int i = 0; i < N_RUNS; i++) {
    times[i] = tx_ffmpeg_time(run);
    if (times[i] == 0) {
      tx_bench_drop_peer(result, name, "it is missing, or failed");
      return;
    }
  }
  tx_bench_add_peer(result, name, NULL, tx_bench_median(times, N_RUNS));
}
