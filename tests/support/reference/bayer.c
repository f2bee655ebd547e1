#include "tests/support/reference/bayer.h"

#include <math.h>

#include "tests/support/formats.h"

enum {
  OWN,
  GREEN,    /* at red or blue */
  BESIDE,   /* at green, the colour to its left and right; transposed, the other */
  DIAGONAL, /* blue at red, or red at blue */
};

/* In eighths. */
static const double filters[2][4][5][5] = {
    [TX_BAYER_MALVAR] =
        {
            {{0}, {0}, {0, 0, 8}},
            {{0, 0, -1}, {0, 0, 2}, {-1, 2, 4, 2, -1}, {0, 0, 2}, {0, 0, -1}},
            {{0, 0, 0.5}, {0, -1, 0, -1}, {-1, 4, 5, 4, -1}, {0, -1, 0, -1}, {0, 0, 0.5}},
            {{0, 0, -1.5}, {0, 2, 0, 2}, {-1.5, 0, 6, 0, -1.5}, {0, 2, 0, 2}, {0, 0, -1.5}},
        },
    [TX_BAYER_BILINEAR] =
        {
            {{0}, {0}, {0, 0, 8}},
            {{0}, {0, 0, 2}, {0, 2, 0, 2}, {0, 0, 2}},
            {{0}, {0}, {0, 4, 0, 4}},
            {{0}, {0, 2, 0, 2}, {0}, {0, 2, 0, 2}},
        },
};

static int fold(int i, int size) {
  while (size > 1 && (i < 0 || i >= size))
    i = i < 0 ? -i : 2 * (size - 1) - i;
  return size > 1 ? i : 0;
}

static double sample_at(TxMosaic mosaic, TxPlane in, int x, int y) {
  const uint8_t *row = tx_plane_row(in, fold(y, in.height));
  x = fold(x, in.width);
  if (mosaic.depth == 8)
    return row[x];
  return 256 * row[2 * x + !mosaic.big_endian] + row[2 * x + mosaic.big_endian];
}

static int color_at(TxMosaic mosaic, int x, int y) {
  return (x + mosaic.red_x) % 2 + (y + mosaic.red_y) % 2;
}

static double channel_at(const TxBayerSettings *settings, TxMosaic mosaic, TxPlane in, int channel,
                         int x, int y) {
  int own = color_at(mosaic, x, y);
  int filter = own == channel ? OWN : channel == 1 ? GREEN : own == 1 ? BESIDE : DIAGONAL;
  bool transposed = filter == BESIDE && color_at(mosaic, x + 1, y) != channel;
  double value = 0;
  for (int j = 0; j < 5; j++)
    for (int i = 0; i < 5; i++) {
      double weight = filters[settings->method][filter][transposed ? i : j][transposed ? j : i];
      value += weight != 0 ? weight / 8 * sample_at(mosaic, in, x + i - 2, y + j - 2) : 0;
    }
  double light = settings->gains[channel] * (value - settings->black_level) /
                 (pow(2, mosaic.depth) - 1 - settings->black_level);
  return pow(CLAMP(light, 0, 1), 1 / settings->gamma);
}

static double top_code(const TxFormat *format) {
  return pow(2, format->components[0].depth) - 1;
}

double tx_reference_debayer_error(const TxBayerSettings *settings, TxMosaic mosaic, TxPlane in,
                                  const TxFormat *format, const TxPlane *out) {
  double worst = 0, top = top_code(format);
  for (int y = 0; y < in.height; y++)
    for (int x = 0; x < in.width; x++) {
      double pixel[4] = {[TX_ALPHA] = 1};
      for (int c = 0; c < 3; c++)
        pixel[c] = channel_at(settings, mosaic, in, c, x, y);
      if (format->model == TX_MODEL_GRAY)
        pixel[0] = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
      for (int c = 0; c < format->n_components; c++)
        worst = fmax(worst, fabs(tx_test_get_sample(format, out, c, x, y) - top * pixel[c]));
    }
  return worst;
}

double tx_reference_debayer_tolerance(const TxBayerSettings *settings, const TxFormat *format) {
  bool gray = format->model == TX_MODEL_GRAY;
  double relative = (settings->gamma != 1 ? 7e-6 : 3e-7) + (gray ? 7e-6 : 0);
  return (gray ? 1 : 0.5) + relative * top_code(format);
}
