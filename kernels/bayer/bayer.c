#include "kernels/bayer/bayer.h"

#include "config.h"
#include "kernels/bayer/cpu/run.h"
#include "kernels/bayer/cuda/plan.h"

/* A scale or an exponent stays a finite float, so that no product with 0 is a NaN. */
#define HUGE_FACTOR 1e30

static TxBayerPacking find_packing(const TxFormat *format) {
  const TxComponent *green = &format->components[1];
  if (format->model == TX_MODEL_GRAY)
    return TX_BAYER_TO_GRAY;
  if (green->step == format->word_bytes)
    return TX_BAYER_TO_PLANES;
  if (green->step == 3 * format->word_bytes)
    return TX_BAYER_TO_TRIPLES;
  return green->offset == format->word_bytes ? TX_BAYER_TO_ALPHA_LAST : TX_BAYER_TO_ALPHA_FIRST;
}

static TxBayerTone find_tone(const TxBayerSettings *settings, bool keeps_bytes) {
  const double *gains = settings->gains;
  if (settings->gamma != 1)
    return TX_TONE_POWER;
  bool adjusts = settings->black_level != 0 || gains[0] != 1 || gains[1] != 1 || gains[2] != 1;
  return keeps_bytes && !adjusts ? TX_TONE_ROUNDED : TX_TONE_LINEAR;
}

void tx_bayer_prepare(TxBayerJob *job, const TxBayerSettings *settings, TxMosaic mosaic, TxPlane in,
                      const TxFormat *format, const TxPlane out[TX_MAX_PLANES]) {
  const TxComponent *components = format->components;
  TxBayerPacking packing = find_packing(format);
  bool blue_first = packing > TX_BAYER_TO_PLANES && components[2].offset < components[0].offset;
  *job = (TxBayerJob){
      .method = settings->method,
      .tone = find_tone(settings, mosaic.depth == 8 && format->word_bytes == 1),
      .packing = packing,
      .in_bytes = tx_mosaic_sample_bytes(mosaic),
      .out_bytes = format->word_bytes,
      .big_endian = mosaic.big_endian,
      .first_x = mosaic.red_x ^ blue_first,
      .first_y = mosaic.red_y ^ blue_first,
      .levels = {.black = 16 * settings->black_level,
                 .exponent = (float)MIN(1 / settings->gamma, HUGE_FACTOR),
                 .top = format->word_bytes == 1 ? UINT8_MAX : UINT16_MAX},
      .in = in,
  };
  double range = 16.0 * (tx_mosaic_white(mosaic) - settings->black_level);
  for (int c = 0; c < 3; c++) {
    job->levels.scales[c] =
        (float)MIN(settings->gains[blue_first ? 2 - c : c] / range, HUGE_FACTOR);
    job->out[c] = out[packing == TX_BAYER_TO_PLANES ? components[c].plane : 0];
  }
}

const TxKernel tx_bayer_kernel = {
    .name = "debayer",
    .job_size = sizeof(TxBayerJob),
    .run_cpu = tx_bayer_run_cpu,
    .describe_cpu = tx_bayer_describe_cpu,
#if TX_HAVE_CUDA
    .plan_cuda = tx_bayer_plan_cuda,
#endif
};
