/* Written so that a compiler can vectorize each loop for any instruction set. */
#include "kernels/dither/cpu/steps.h"

#include <string.h>

/* Up to one period of the screen's row `y`. */
TX_INLINE void screen_bytes(const TxDitherJob *job, int y, const uint8_t *restrict in,
                            uint8_t *restrict out, int n) {
  const uint8_t *thresholds = job->tables->thresholds[y];
  const uint16_t *offsets = job->tables->offsets[y];
  const int32_t *tones = job->tables->tones;
  uint16_t tone_step = (uint16_t)tx_tone_step(job->top_level);
  uint32_t code_step = job->code_step;
  if (job->way == TX_DITHER_BY_THRESHOLD)
    for (int i = 0; i < n; i++)
      out[i] = in[i] >= thresholds[i] ? UINT8_MAX : 0;
  else if (job->way == TX_DITHER_BY_PRODUCT)
    for (int i = 0; i < n; i++)
      out[i] = (uint8_t)tx_level_code(tx_ordered_level(in[i] * tone_step, offsets[i]), code_step);
  else {
    uint32_t looked_up[TX_SCREEN_PITCH]; /* apart, so that the rest is done in vectors */
#pragma GCC unroll 8
    for (int i = 0; i < n; i++) {
      uint32_t tone = tones[in[i]];
      __asm__("" : "+r"(tone)); /* or the compiler would build vectors word by word, slowly */
      looked_up[i] = tone;
    }
    for (int i = 0; i < n; i++)
      out[i] = (uint8_t)tx_level_code(tx_ordered_level(looked_up[i], offsets[i]), code_step);
  }
}

TX_INLINE void keep_bits(const uint8_t *restrict in, uint8_t *restrict out, uint32_t kept, int n) {
  for (int i = 0; i < n; i += 4) {
    uint32_t given, made;
    memcpy(&given, in + i, 4);
    memcpy(&made, out + i, 4);
    made = (given & kept) | (made & ~kept);
    memcpy(out + i, &made, 4);
  }
}

static void screen_row(const TxDitherJob *job, const TxDitherPlane *plane, int y) {
  const uint8_t *in = plane->in + y * plane->in_pitch;
  uint8_t *out = plane->out + y * plane->out_pitch;
  int row_bytes = job->width * job->pixel_bytes, period = tx_screen_period(job->pixel_bytes);
  if (plane->kept == ~0u) {
    memcpy(out, in, row_bytes);
    return;
  }
  for (int i = 0; i < row_bytes; i += period) {
    int n = tx_min(period, row_bytes - i);
    screen_bytes(job, y % TX_SCREEN_SIDE, in + i, out + i, n);
    if (plane->kept)
      keep_bits(in + i, out + i, plane->kept, n);
  }
}

TX_INLINE void diffuse_by(TxDitherWay way, const TxDitherJob *job, TxDiffusionTile *restrict tile,
                          TxTileErrors errors) {
  TxTone top_tone = (TxTone)(255 * job->top_level);
  uint32_t code_step = job->code_step;
  for (int step = 0; step < TX_TILE_STEPS; step++) {
    int s = TX_STEPS_BEHIND + step;
    TxTone *tones = tile->tones[step];
    for (int row = 0; row < TX_BAND_ROWS; row++) {
      int r = TX_ROWS_ABOVE + row;
      TxErrors around = {errors[s - 2][r],     errors[s - 1][r],     errors[s - 3][r - 1],
                         errors[s - 2][r - 1], errors[s - 1][r - 1], errors[s - 4][r - 2]};
      tones[row] = tx_corrected_tone(way, tones[row], around, top_tone);
    }
    for (int row = 0; row < TX_BAND_ROWS; row++) {
      errors[s][TX_ROWS_ABOVE + row] = tx_tone_error(tones[row]);
      tile->codes[step][row] = (uint8_t)tx_level_code(tx_diffused_level(tones[row]), code_step);
    }
  }
}

static void diffuse(const TxDitherJob *job, TxDiffusionTile *tile, TxTileErrors errors) {
  if (job->way == TX_DITHER_BY_EIGHTHS)
    diffuse_by(TX_DITHER_BY_EIGHTHS, job, tile, errors);
  else
    diffuse_by(TX_DITHER_BY_SIXTEENTHS, job, tile, errors);
}

const TxDitherSteps TX_CPU_OWN(tx_dither_steps) = {screen_row, diffuse};
