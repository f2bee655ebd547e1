#include "kernels/color/conversion.h"

#include <math.h>
#include <string.h>

/* code = scale * value + zero, where values span 0 to 1, or -0.5 to 0.5 for chroma. */
typedef struct Coding {
  double scale, zero;
} Coding;

static Coding coding_of(const TxFrameInfo *frame, int component) {
  int codes = 1 << tx_component_depth(&frame->format, component);
  int one = 1 << frame->format.fraction_bits;
  bool chroma = frame->format.model != TX_MODEL_RGB && (component == 1 || component == 2);
  if (frame->color.full_range || component == TX_ALPHA)
    return (Coding){codes - one, chroma ? 0.5 * codes : 0};
  double unit = codes / 256.0;
  return chroma ? (Coding){224 * unit, 128 * unit} : (Coding){219 * unit, 16 * unit};
}

static bool same_weights(const TxColorimetry *a, const TxColorimetry *b) {
  return a->kr == b->kr && a->kb == b->kb;
}

static void from_rgb(const TxFrameInfo *frame, double c[3]) {
  if (frame->format.model == TX_MODEL_RGB)
    return;
  double kr = frame->color.kr, kb = frame->color.kb;
  double red = c[0], blue = c[2];
  c[0] = c[1] + kr * (red - c[1]) + kb * (blue - c[1]);
  c[1] = (blue - c[0]) / (2 * (1 - kb));
  c[2] = (red - c[0]) / (2 * (1 - kr));
}

static void to_rgb(const TxFrameInfo *frame, double c[3]) {
  if (frame->format.model == TX_MODEL_RGB)
    return;
  double kr = frame->color.kr, kb = frame->color.kb;
  double luma = c[0], red = 2 * (1 - kr) * c[2], blue = 2 * (1 - kb) * c[1];
  c[0] = luma + red;
  c[1] = luma - (kr * red + kb * blue) / (1 - kr - kb);
  c[2] = luma + blue;
}

static void convert_values(const TxFrameInfo *in, const TxFrameInfo *out, double c[3]) {
  bool both_luma = in->format.model != TX_MODEL_RGB && out->format.model != TX_MODEL_RGB;
  if (both_luma && (out->format.model == TX_MODEL_GRAY || same_weights(&in->color, &out->color)))
    return;
  to_rgb(in, c);
  from_rgb(out, c);
}

static bool same_format(const TxFormat *a, const TxFormat *b) {
  return a->model == b->model && a->n_components == b->n_components &&
         a->word_bytes == b->word_bytes && a->big_endian == b->big_endian && a->sub_x == b->sub_x &&
         a->sub_y == b->sub_y &&
         !memcmp(a->components, b->components, sizeof(TxComponent) * (size_t)a->n_components);
}

static bool same_encoding(const TxFrameInfo *a, const TxFrameInfo *b) {
  return same_format(&a->format, &b->format) && a->color.full_range == b->color.full_range &&
         (a->format.model != TX_MODEL_YUV || same_weights(&a->color, &b->color));
}

static TxColorMatrix color_matrix(const TxFrameInfo *in, const TxFrameInfo *out) {
  TxColorMatrix matrix = {0};
  for (int i = 0; i < 4; i++)
    matrix.m[i][4] = coding_of(out, i).zero;
  if (same_format(&in->format, &out->format))
    matrix.m[TX_ALPHA][TX_ALPHA] = 1; /* the x of RGBx too */
  else if (in->format.n_components <= TX_ALPHA)
    matrix.m[TX_ALPHA][4] = coding_of(out, TX_ALPHA).scale;

  for (int j = 0; j < in->format.n_components; j++) {
    double column[4] = {0};
    column[j] = 1;
    convert_values(in, out, column);
    Coding from = coding_of(in, j);
    for (int i = 0; i < 4; i++) {
      matrix.m[i][j] = column[i] * coding_of(out, i).scale / from.scale;
      matrix.m[i][4] -= matrix.m[i][j] * from.zero;
    }
  }
  return matrix;
}

static void encode(const TxFrameInfo *frame, uint32_t argb, double codes[4]) {
  static const int shifts[4] = {16, 8, 0, 24};
  for (int i = 0; i < 4; i++)
    codes[i] = (argb >> shifts[i] & 0xff) / 255.0;
  from_rgb(frame, codes);
  for (int i = 0; i < 4; i++) {
    Coding coding = coding_of(frame, i);
    codes[i] = coding.scale * codes[i] + coding.zero;
  }
}

TxConversion tx_plan_conversion(const TxFrameInfo *in, const TxFrameInfo *out,
                                uint32_t border_argb) {
  TxConversion conversion = {.keeps_encoding = same_encoding(in, out)};
  encode(out, border_argb, conversion.border_out);
  if (!conversion.keeps_encoding) {
    conversion.matrix = color_matrix(in, out);
    encode(in, border_argb, conversion.border_in);
    return conversion;
  }
  for (int c = 0; c < 4; c++) {
    double most = (1 << tx_component_depth(&out->format, c)) - 1;
    conversion.matrix.m[c][c] = 1;
    conversion.border_in[c] = conversion.border_out[c] =
        fmin(floor(conversion.border_out[c] + 0.5), most);
  }
  return conversion;
}
