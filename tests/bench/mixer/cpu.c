/* texelmixer beside compositor, and panoramas beside ffmpeg's v360, on one thread of the CPU.
 * Arguments choose rows by name. */
#include <stdatomic.h>
#include <time.h>

#include "common/cpu.h"
#include "tests/bench/mixer/lines.h"
#include "tests/bench/peers/ffmpeg.h"
#include "tests/bench/repeat-source.h"
#include "tests/bench/sample-case.h"
#include "tests/support/files.h"
#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"

GST_PLUGIN_STATIC_DECLARE(texel);

enum {
  WARM_FRAMES = 3,
  N_FRAMES = 8,
  N_ROUNDS = 5,
};

#define INSET "xpos=600 ypos=300 width=960 height=540"

static const TxMixerCase mixes[] = {
    {"16 inputs → 4K grid, NV12", "NV12", UHD, 4, .has_peer = TRUE, .least_speed = 2},
    {"16 inputs → 4K grid, BGRx", "BGRx", UHD, 4, .has_peer = TRUE, .least_speed = 2},
    {"16 inputs → 4K grid, RGBA", "RGBA", UHD, 4, .has_peer = TRUE, .least_speed = 2},
    {"4 inputs → 1080p grid, NV12", "NV12", FHD, 2, .has_peer = TRUE},
    {"16 inputs → 1080p grid, NV12", "NV12", FHD, 4, .has_peer = TRUE},
    {"64 inputs → 1080p grid, NV12", "NV12", 1920, 1088, 8, .has_peer = TRUE},
    {"an opaque inset, NV12", "NV12", FHD, 1, INSET, .has_peer = TRUE},
    {"a turned inset with round corners, NV12", "NV12", FHD, 1, INSET " angle=10 corner-radius=40",
     .has_peer = FALSE},
    {"a cross-fade, NV12", "NV12", FHD, 1, "alpha=0.5", .has_peer = TRUE},
    {"RGBA over BGRx", "BGRx", FHD, 1, "alpha=1", "RGBA", .has_peer = TRUE},
    {"RGBA over NV12", "NV12", FHD, 1, "alpha=1", "RGBA", .has_peer = TRUE},
};

/* compositor's default is a wide cubic filter. This is its setting with the taps of `linear`. */
#define TWO_TAPS                                                                                   \
  "converter-config=\"c,GstVideoConverter.resampler-method=(GstVideoResamplerMethod)linear,"       \
  "GstVideoResampler.max-taps=2\""

static const struct {
  const char *name, *properties;
  int width, height;
  const char *v360;
} panoramas[] = {
    {"dual fisheye → equirect", "projection=dual-fisheye input-fov=195 output-projection=equirect",
     3840, 1920, "dfisheye:equirect:ih_fov=195:iv_fov=195"},
    {"equirect, turned", "projection=equirect output-projection=equirect yaw=40 pitch=20", 3840,
     1920, "equirect:equirect:yaw=40:pitch=20"},
    {"a little planet, 1920²",
     "projection=equirect output-projection=stereographic output-fov=270 pitch=-90", 1920, 1920,
     "equirect:sg:h_fov=270:v_fov=270:pitch=-90"},
};

#define PANORAMA_CAPS "video/x-raw,framerate=60/1,format=I420,width=3840,height=1920"

typedef struct Watch {
  int n_frames;
  double times[2];
  atomic_bool is_done;
} Watch;

static GstPadProbeReturn note_frame(GstPad *pad, GstPadProbeInfo *info, void *data) {
  Watch *watch = data;
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  watch->times[watch->n_frames++ >= WARM_FRAMES] =
      (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
  watch->is_done = watch->n_frames == WARM_FRAMES + N_FRAMES;
  return watch->is_done ? GST_PAD_PROBE_REMOVE : GST_PAD_PROBE_OK;
}

/* Microseconds of the whole process's time a frame. Takes `line`. */
static double time_line(char *line) {
  GstElement *pipeline =
      tx_test_pipeline_new("%s ! fakesink name=sink enable-last-sample=false", line);
  Watch watch = {0};
  GstElement *sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_frame, &watch, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
  GError *error = NULL;
  while (!watch.is_done) {
    g_autoptr(GstMessage) message =
        gst_bus_timed_pop_filtered(bus, 50 * GST_MSECOND, GST_MESSAGE_ERROR);
    if (message)
      gst_message_parse_error(message, &error, NULL);
    tx_bench_require(!message, "a pipeline", &error);
  }
  gst_object_unref(sink);
  tx_test_pipeline_free(pipeline);
  g_free(line);
  return (watch.times[1] - watch.times[0]) / N_FRAMES;
}

static void measure_mix(const TxMixerCase *row) {
  g_autoptr(GstElementFactory) factory = gst_element_factory_find("compositor");
  gboolean has_peer = row->has_peer && factory && !tx_bench_options.quick;
  const char *peer = "compositor max-threads=1 background=black";
  double ours[N_ROUNDS], usual[N_ROUNDS], two_taps[N_ROUNDS];
  for (int i = 0; i < N_ROUNDS; i++) {
    ours[i] = time_line(tx_mixer_case_line(row, "texelmixer backend=cpu n-threads=1", "", "", ""));
    usual[i] = has_peer ? time_line(tx_mixer_case_line(row, peer, "", "", "")) : 0;
    two_taps[i] = has_peer ? time_line(tx_mixer_case_line(row, peer, TWO_TAPS, "", "")) : 0;
  }
  TxBenchRow result = {.name = row->name,
                       .ours = tx_bench_median(ours, N_ROUNDS),
                       .target.least_speed = row->least_speed};
  if (has_peer) {
    tx_bench_add_peer(&result, "compositor", NULL, tx_bench_median(usual, N_ROUNDS));
    tx_bench_add_peer(&result, "compositor, two taps", NULL, tx_bench_median(two_taps, N_ROUNDS));
  }
  tx_bench_print_row(&result);
}

static void measure_panorama(size_t index, const char *frame) {
  int width = panoramas[index].width, height = panoramas[index].height;
  g_autofree char *filter =
      g_strdup_printf("v360=%s:interp=line:w=%d:h=%d", panoramas[index].v360, width, height);
  TxFfmpegRun v360 = {frame, "yuv420p", "3840x1920", 1, filter, N_FRAMES, 1};
  double ours[N_ROUNDS], theirs[N_ROUNDS];
  for (int i = 0; i < N_ROUNDS; i++) {
    ours[i] = time_line(g_strdup_printf("repeatsrc ! " PANORAMA_CAPS
                                        " ! texeldewarp backend=cpu n-threads=1 %s"
                                        " ! video/x-raw,width=%d,height=%d",
                                        panoramas[index].properties, width, height));
    theirs[i] = tx_bench_options.quick ? 0 : tx_ffmpeg_time(&v360);
  }
  TxBenchRow result = {.name = panoramas[index].name,
                       .ours = tx_bench_median(ours, N_ROUNDS),
                       .target.least_speed = 1.5};
  double peer = tx_bench_median(theirs, N_ROUNDS);
  if (peer > 0)
    tx_bench_add_peer(&result, "ffmpeg v360", index == 0 ? "no cross-fade" : NULL, peer);
  else if (!tx_bench_options.quick)
    tx_bench_drop_peer(&result, "ffmpeg v360", "it is missing, or failed");
  tx_bench_print_row(&result);
}

int main(int argc, char **argv) {
  tx_bench_parse_options(&argc, &argv);
  gst_init(NULL, NULL);
  GST_PLUGIN_STATIC_REGISTER(texel);
  tx_bench_register_repeat_source();
  g_autofree char *title = g_strdup_printf("Mixing 1080p inputs, and panoramas from 3840×1920 "
                                           "I420, on 1 thread (%s; linear; processor time)",
                                           tx_cpu_name());
  tx_bench_print_header(title);
  for (const TxMixerCase *row = mixes; row < mixes + G_N_ELEMENTS(mixes); row++)
    if (tx_bench_wants(argv, row->name))
      measure_mix(row);

  g_autoptr(GstBuffer) noise = tx_test_frame_new_noise(PANORAMA_CAPS, 1);
  g_autoptr(GstCaps) caps = gst_caps_from_string(PANORAMA_CAPS);
  g_autoptr(GBytes) pixels = tx_test_frame_pixels(noise, caps);
  g_autoptr(TxTempFile) frame =
      tx_temp_file_new(g_bytes_get_data(pixels, NULL), (gssize)g_bytes_get_size(pixels));
  for (size_t i = 0; i < G_N_ELEMENTS(panoramas); i++)
    if (tx_bench_wants(argv, panoramas[i].name))
      measure_panorama(i, frame);
  return 0;
}
