/* The colour stages: which are planned, known values, and their accuracy on noise. sample-random.c
 * has them under every map and filter. */
#include <math.h>

#include "kernels/sample/math/stages.h"
#include "tests/support/chance.h"
#include "tests/support/colors.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/reference/color.h"
#include "tests/support/reference/sample.h"

// clang-format off
#define SPACE(transfer, primaries) {TX_TRANSFER_##transfer, TX_PRIMARIES_##primaries}
// clang-format on

static void test_lists(void) {
  static const struct {
    TxTestColor color;
    const char *stages;
  } cases[] = {
      {{.request.in = TX_TEST_PQ, .request.out = TX_TEST_SDR},
       "clamp, decode, primaries, tone map, encode"},
      {{.request.in = TX_TEST_HLG, .request.out = TX_TEST_SDR},
       "clamp, decode, OOTF, primaries, tone map, encode"},
      {{.request.in = TX_TEST_SDR, .request.out = TX_TEST_HLG},
       "clamp, decode, primaries, inverse OOTF, encode"},
      {{.request.in = TX_TEST_PQ, .request.out = TX_TEST_HLG},
       "clamp, decode, inverse OOTF, encode"},
      {{.request.in = TX_TEST_PQ, .request.out = TX_TEST_HLG, .request.stated_peak = 1001},
       "clamp, decode, tone map, inverse OOTF, encode"},
      {{.request.in = TX_TEST_PQ, .request.out = TX_TEST_SDR, .request.stated_peak = 203},
       "clamp, decode, primaries, encode"},
      {{.request.in = TX_TEST_PQ,
        .request.out = TX_TEST_SDR,
        .request.settings.tone_mapping = TX_TONE_MAPPING_CLIP},
       "clamp, decode, primaries, encode"},
      {{.request.in = TX_TEST_PQ,
        .request.out = TX_TEST_SDR,
        .request.settings.tone_mapping = TX_TONE_MAPPING_OFF,
        .lut = TX_TEST_CUBE(2)},
       "clamp, cube"},
      {{.request.in = TX_TEST_PQ,
        .request.out = TX_TEST_PQ,
        .lut = {TX_TEST_AXES(2), TX_TEST_AXES(2), 0}},
       "shaper, cube"},
      {{.request.in = TX_TEST_PQ, .request.out = TX_TEST_PQ}, "none"},
      {{.request.in = SPACE(SRGB, BT709), .request.out = TX_TEST_SDR}, "none"},
      {{.request.in = TX_TEST_PQ, .request.out = SPACE(UNKNOWN, UNKNOWN)}, "none"},
      {{.request.in = SPACE(UNKNOWN, UNKNOWN), .request.out = TX_TEST_HLG}, "none"},
      {{.request.in = SPACE(LOG_100, BT2020), .request.out = SPACE(LOG_100, BT709)}, "none"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TxColorPlan) plan = tx_test_color_plan(&cases[i].color);
    g_autofree char *stages = tx_color_plan_describe(plan);
    g_assert_cmpstr(stages, ==, cases[i].stages);
  }
}

static void test_reuse(void) {
  TxColorRequest request = {.in = TX_TEST_PQ, .out = TX_TEST_SDR};
  g_autoptr(TxColorPlan) first = tx_color_plan(&request, NULL);
  g_autoptr(TxColorPlan) same = tx_color_plan(&request, first);
  request.settings.reference_white = 100;
  g_autoptr(TxColorPlan) other = tx_color_plan(&request, first);
  g_assert_true(same == first && other != first);
}

static double pass_gray(TxColorSpace in, TxColorSpace out, double value) {
  g_autoptr(TxColorPlan) plan = tx_color_plan(&(TxColorRequest){.in = in, .out = out}, NULL);
  TxSlots slots = {{(float)value, (float)value, (float)value}};
  tx_pass_stages(&plan->stages, tx_own_segments(&plan->stages), &slots, 1);
  g_assert_cmpfloat_with_epsilon(slots.value[0], slots.value[2], 1e-5);
  return slots.value[1];
}

/* PQ's values for 100, 203, 500 and 1000 cd/m². BT.2408 puts white at 58% of PQ and 75% of HLG. */
static void test_known_values(void) {
  static const double levels[][2] = {
      {0, 0}, {0.508078, 99.4}, {0.580689, 159.0}, {0.676585, 198.9}, {0.751827, 203}, {1, 203}};
  const TxColorSpace sdr = TX_TEST_SDR, pq = TX_TEST_PQ, hlg = TX_TEST_HLG;
  for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
    g_assert_cmpfloat_with_epsilon(203 * pow(pass_gray(pq, sdr, levels[i][0]), 2.4), levels[i][1],
                                   0.06);
  g_assert_cmpfloat_with_epsilon(pass_gray(sdr, pq, 1), 0.580689, 2e-5);
  g_assert_cmpfloat_with_epsilon(pass_gray(sdr, hlg, 1), 0.75, 2e-4);
  g_assert_cmpfloat_with_epsilon(pass_gray(hlg, pq, 1), 0.751827, 2e-5);
  g_assert_cmpfloat_with_epsilon(
      10000 * tx_transfer_decode(TX_TRANSFER_PQ, pass_gray(hlg, pq, 0.75)), 203.2, 0.06);
}

static TxSampleParams same_size(const char *in, const char *out, int width, int height) {
  return (TxSampleParams){.in = tx_test_frame_info(in, width, height),
                          .out = tx_test_frame_info(out, width, height),
                          .matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                          .filter = TX_FILTER_LINEAR};
}

/* 99.9% within one code of 8 bits or two of 10, and none beyond four times that. */
static void assert_accurate(const TxTestColor *color, const TxGuardedFrame *in,
                            const TxGuardedFrame *out) {
  int tolerance = out->info.format.components[0].depth > 8 ? 2 : 1, n_beyond = 0;
  int width = in->info.width, count = width * in->info.height;
  for (int i = 0; i < count; i++) {
    double codes[4] = {0}, rgba[4];
    for (int c = 0; c < 3; c++)
      codes[c] = tx_test_get_sample(&in->info.format, in->host, c, i % width, i / width);
    tx_reference_decode(&in->info, codes, rgba);
    tx_reference_stages(color, rgba);
    tx_reference_encode(&out->info, rgba, codes);
    for (int c = 0; c < 3; c++) {
      double miss = fabs(tx_test_get_sample(&out->info.format, out->host, c, i % width, i / width) -
                         codes[c]);
      g_assert_cmpfloat(miss, <=, 4 * tolerance);
      n_beyond += miss > tolerance;
    }
  }
  g_assert_cmpint(n_beyond, <=, 3 * count / 1000);
}

static void test_accuracy(const TxBackend *backend, const void *data) {
  static const char *const ins[] = {"GBR_10LE", "Y444_10LE", "RGBA", "GBR_16LE"};
  static const char *const outs[] = {"GBR_10LE", "Y444", "RGBA", "Y444_10LE", "RGB10A2_LE"};
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(backend->name));
  for (int i = 0; i < (g_test_quick() ? 80 : 4000); i++) {
    TxTestColor color = tx_test_random_color(random);
    g_autoptr(TxColorPlan) plan = tx_test_color_plan(&color);
    TxSampleParams params = same_size(ins[i % 4], outs[i % 5], 100, 40);
    params.color = plan;
    g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &params.in);
    g_autoptr(TxGuardedFrame) out = tx_test_sample(backend, random, &params, in);
    assert_accurate(&color, in, out);
  }
}

/* The formats and the cubes that have kernels of their own on a GPU, flipped or not. The tallest
 * frames give each of its warps several tiles. */
static void test_lattices(const TxBackend *backend, const void *data) {
  static const char *const ins[] = {"RGBA", "NV12", "I420", "P010_10LE", "I420_10LE", "xBGR"};
  static const char *const outs[] = {"NV12",       "I420",      "BGRA", "P010_10LE",
                                     "RGB10A2_LE", "I420_12LE", "AYUV"};
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  static const struct {
    const char *in, *out;
    TxTestColor color;
  } usual[] = {
      {"P010_10LE", "NV12", {.request = {.in = TX_TEST_PQ, .out = TX_TEST_SDR}}},
      {"I420_10LE", "I420", {.request = {.in = TX_TEST_HLG, .out = TX_TEST_SDR}}},
      {"BGRA", "RGBA", {.lut = TX_TEST_CUBE(33)}},
  };
  for (int i = 0; i < 162; i++) {
    bool is_usual = i >= 126;
    TxTestColor color = is_usual ? usual[i % 3].color : tx_test_random_color(random);
    if (i % 11 == 0 && !is_usual)
      color.lut.cube = (TxLutAxes)TX_TEST_AXES(i % 4 ? 33 : 34);
    g_autoptr(TxColorPlan) plan = tx_test_color_plan(&color);
    int width = 4 * g_rand_int_range(random, 1, i % 20 ? 70 : 3);
    int height = i % 20 ? g_rand_int_range(random, 1, 20) : 14000;
    TxSampleParams params = same_size(is_usual ? usual[i % 3].in : ins[i % 6],
                                      is_usual ? usual[i % 3].out : outs[i % 7], width, height);
    params.color = plan;
    params.in.color.cosited_y = one_in(random, 3);
    params.out.color.cosited_x = one_in(random, 2);
    for (int axis = 0; axis < 2; axis++) {
      if (one_in(random, 4)) {
        params.matrix[4 * axis] = -1;
        params.matrix[3 * axis + 2] = axis ? height : width;
      }
    }
    g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &params.in);
    g_autoptr(TxGuardedFrame) out = tx_test_sample(backend, random, &params, in);
    g_autoptr(GError) error = NULL;
    tx_check_sample(
        &(TxSampleCheck){&params, in->host, out->host, .max_samples = 50, .color = &color}, &error);
    g_assert_no_error(error);
  }
}

/* A LUT that makes everything white shows whether the border went through it. */
static void test_border(const TxBackend *backend, const void *data) {
  TxLut *lut = tx_lut_new(&(TxLutAxes)TX_TEST_AXES(2), &(TxLutAxes){0}, NULL);
  lut->entries[0] = lut->entries[1] = (TxVector){{1, 1, 1}};
  g_autoptr(GBytes) white = tx_lut_finish(lut);
  g_autoptr(TxColorPlan) plan = tx_color_plan(
      &(TxColorRequest){.in = TX_TEST_PQ, .out = TX_TEST_SDR, .settings.lut = white}, NULL);
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (int mode = TX_ADDRESS_CLIP; mode <= TX_ADDRESS_CLAMP; mode++) {
    TxSampleParams params = same_size("P010_10LE", "RGBA", 16, 2);
    params.color = plan;
    params.address_x = mode;
    params.border_argb = 0x00336699;
    params.matrix[2] = -4.25;
    g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &params.in);
    g_autoptr(TxGuardedFrame) out = tx_test_sample(backend, random, &params, in);
    static const uint8_t border[] = {0x33, 0x66, 0x99, 0}, picture[] = {255, 255, 255, 255},
                         quarter[] = {204, 217, 230, 191};
    for (ptrdiff_t x = 0; x < 16; x++)
      g_assert_cmpmem(out->host[0].data + 4 * x, 4,
                      x < 4                                ? border
                      : x == 4 && mode == TX_ADDRESS_CLAMP ? quarter
                                                           : picture,
                      4);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/color/lists", test_lists);
  g_test_add_func("/color/reuse", test_reuse);
  g_test_add_func("/color/known-values", test_known_values);
  tx_test_add_sampling_backends("/color/accuracy", test_accuracy, NULL);
  tx_test_add_sampling_backends("/color/lattices", test_lattices, NULL);
  tx_test_add_sampling_backends("/color/border", test_border, NULL);
  return g_test_run();
}
