#include "tests/support/random-job.h"

#include <math.h>
#include <string.h>

#include "kernels/sample/plan/field.h"
#include "tests/support/chance.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/random-warp.h"

static void choose_color(GRand *random, TxColorimetry *color) {
  static const double weights[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const double *chosen = ONE_OF(random, weights);
  color->kr = chosen[0];
  color->kb = chosen[1];
  color->full_range ^= one_in(random, 4);
  color->cosited_x = g_rand_boolean(random);
  color->cosited_y = one_in(random, 4);
}

void tx_random_formats(GRand *random, const char **in, const char **out) {
  static const char *const common[] = {"GRAY8", "GRAY16_LE", "RGBA", "BGRx", "NV12",
                                       "I420",  "P010_10LE", "RGB",  "YUY2"};
  static const char *const video[] = {"NV12", "I420", "P010_10LE"};
  static const char *const rgb[] = {"RGBA", "BGRA", "BGRx", "RGB", "BGR", "RGBP"};
  static const char *const to_encode[] = {"RGBA", "BGRx", "RGB", "YUY2"};
  int kind = g_rand_int_range(random, 0, 10);
  *in = tx_test_formats[g_rand_int_range(random, 0, tx_test_n_formats)].name;
  *out = tx_test_formats[g_rand_int_range(random, 0, tx_test_n_formats)].name;
  if (kind < 4) {
    *in = *out = ONE_OF(random, common);
  } else if (kind < 6) {
    *in = *out;
  } else if (kind < 8) {
    *in = ONE_OF(random, video);
    *out = ONE_OF(random, rgb);
  } else if (kind < 9) {
    *in = ONE_OF(random, to_encode);
    *out = "NV12";
  }
}

static TxRect random_crop(GRand *random, TxShape frame) {
  int x = g_rand_int_range(random, 0, frame.width / 4 + 1);
  int y = g_rand_int_range(random, 0, frame.height / 4 + 1);
  int width = frame.width - x - g_rand_int_range(random, 0, frame.width / 4 + 1);
  int height = frame.height - y - g_rand_int_range(random, 0, frame.height / 4 + 1);
  return (TxRect){x, y, width, height};
}

static TxSampleParams choose_params(GRand *random, const TxJobKind *kind, const char *in,
                                    const char *out, TxWarpCase *warp) {
  static const TxFilter filters[] = {TX_FILTER_NEAREST, TX_FILTER_LINEAR, TX_FILTER_LINEAR,
                                     TX_FILTER_CUBIC, TX_FILTER_LANCZOS};
  TxSampleParams params = {.in = tx_test_frame_info(in, 0, 0),
                           .out = tx_test_frame_info(out, 0, 0)};
  choose_color(random, &params.in.color);
  choose_color(random, &params.out.color);
  if (params.in.format.model == params.out.format.model && !one_in(random, 6))
    params.out.color = params.in.color;
  params.filter = ONE_OF(random, filters);
  params.antialias = one_in(random, 4);
  params.address_x = one_in(random, 4) ? TX_ADDRESS_CLIP : g_rand_int_range(random, 0, 6);
  params.address_y = one_in(random, 3) ? g_rand_int_range(random, 0, 6) : (int)params.address_x;
  params.border_argb = g_rand_int(random);
  kind->sizes(random, &params);

  TxShape picture = {params.in.width, params.in.height, 1, 1};
  TxShape output = {params.out.width, params.out.height, 1, 1};
  if (kind->warp != TX_WARP_NONE) {
    g_free(warp->positions);
    TxShape coarse = {output.width / 3 + 1, output.height / 3 + 1, 1, 1};
    params.warp = (kind->panoramic ? tx_random_panorama : tx_random_warp)(
        random, kind->warp, picture, one_in(random, 4) ? coarse : output, warp);
    picture = warp->view;
  }
  if (one_in(random, 3)) {
    params.crop = random_crop(random, picture);
    picture = (TxShape){params.crop.width, params.crop.height, 1, 1};
  }
  TxMatrix f = kind->matrix(random, picture, output);
  memcpy(params.matrix, f.m, sizeof f.m);
  if (kind->by_field && tx_keeps_fields(&params) && tx_samples_by_field(&params))
    params.field = g_rand_boolean(random) ? TX_TOP_FIELD : TX_BOTTOM_FIELD;
  return params;
}

/* Roughly how many taps the reference takes for a sample. */
static double taps_per_sample(const TxSampleParams *params) {
  double taps = MAX(4 * params->filter * params->filter, 1);
  if (!params->antialias || params->filter == TX_FILTER_NEAREST)
    return taps;
  const double *m = params->matrix;
  double cap = fmax(32, 4 * fmax((double)params->in.width / params->out.width,
                                 (double)params->in.height / params->out.height));
  if (!(fabs(m[6]) * params->out.width + fabs(m[7]) * params->out.height < 0.85 * m[8]))
    return taps * cap * cap;
  for (int axis = 0; axis < 2; axis++)
    taps *= fmin(fmax(hypot(m[3 * axis], m[3 * axis + 1]) / m[8], 1), cap);
  return params->warp.kind == TX_WARP_NONE ? taps : 16 * taps;
}

/* Makes patches of the noise transparent, and others opaque, as a logo is. */
static void cut_out(GRand *random, const TxFrameInfo *frame, const TxPlane *planes) {
  if (frame->format.n_components <= TX_ALPHA)
    return;
  int side = g_rand_int_range(random, 1, 12);
  int opaque = (1 << frame->format.components[TX_ALPHA].depth) - 1;
  for (int y = 0; y < frame->height; y++) {
    for (int x = 0; x < frame->width; x++) {
      int kind = (x / side + y / side) % 3;
      if (kind < 2)
        tx_test_set_sample(&frame->format, planes, TX_ALPHA, x, y, kind * opaque);
    }
  }
}

void tx_test_random_staged_job(const TxBackend *backend, GRand *random, const TxJobKind *kind,
                               const char *in_name, const char *out_name, const TxTestColor *color,
                               TxAlphaMode alpha_mode) {
  TxSampleParams params;
  TxWarpCase warp = {0};
  do
    params = choose_params(random, kind, in_name, out_name, &warp);
  while (taps_per_sample(&params) * params.out.width * params.out.height > 6e6);
  g_autoptr(TxColorPlan) plan = color ? tx_test_color_plan(color) : NULL;
  params.color = plan;
  params.alpha_mode = alpha_mode;
  if (alpha_mode != TX_ALPHA_INDEPENDENT && g_rand_boolean(random))
    params.border_argb &= 0xffffff;

  g_autoptr(GRand) noise = g_rand_new_with_seed(g_rand_int(random));
  g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, noise, &params.in);
  if (alpha_mode != TX_ALPHA_INDEPENDENT)
    cut_out(noise, &params.in, in->host);
  g_autoptr(TxGuardedFrame) out =
      tx_test_sample_warped(backend, noise, &params, warp.positions, in);

  /* Every back end has just been held to the same bytes, so one close look is enough. */
  double budget = g_str_equal(backend->name, "cpu") && !color && !alpha_mode ? 2e5 : 1e4;
  TxSampleCheck check = {.params = &params,
                         .in = in->host,
                         .out = out->host,
                         .color = color,
                         .max_samples = 8 + (int)(budget / (taps_per_sample(&params) + 16))};
  if (kind->warp != TX_WARP_NONE) {
    warp.params = params;
    params = tx_warp_case_check_params(&warp);
    check.map = tx_warp_case_map;
    check.map_data = &warp;
    check.max_samples = 8 + check.max_samples / 4;
  }
  g_autoptr(GError) error = NULL;
  if (!tx_check_sample(&check, &error)) {
    g_autofree char *description = tx_describe_sample_params(&params);
    g_printerr("%s\n  while sampling %s\n", error->message, description);
    g_test_fail();
  }
  g_free(warp.positions);
}

void tx_test_random_job(const TxBackend *backend, GRand *random, const TxJobKind *kind,
                        const char *in_name, const char *out_name) {
  tx_test_random_staged_job(backend, random, kind, in_name, out_name, NULL, TX_ALPHA_INDEPENDENT);
}
