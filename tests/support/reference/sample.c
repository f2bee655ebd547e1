#include "tests/support/reference/sample.h"

#include <math.h>
#include <string.h>

#include "common/error.h"
#include "tests/support/formats.h"
#include "tests/support/reference/color.h"
#include "tests/support/reference/filter.h"

/* Beyond this, a coordinate may saturate: it has a side, but no place in a repeating pattern. */
#define HUGE_COORDINATE 0x1p22

/* One axis of one component of the input. */
typedef struct Axis {
  TxAddressMode mode;
  int pixels;    /* of the picture */
  int span;      /* pixels to a sample */
  int first;     /* the first sample that overlaps the picture */
  int samples;   /* how many do */
  double phase;  /* a picture coordinate u lies at (u + phase) / span among them */
  TxField field; /* if vertical; the members above then count the field's rows */
} Axis;

typedef struct Tap {
  int index; /* -1: the border */
  double weight;
} Tap;

/* Where an output sample falls in the picture. */
typedef struct Point {
  gboolean visible;
  gboolean undecided; /* so close to a horizon or a kink that rounding decides the side */
  double at[2];
  double reduction[2]; /* picture pixels to an output sample */
} Point;

typedef struct Reference {
  const TxSampleCheck *check;
  TxFrameInfo in, out;
  TxRect picture;
  gboolean affine;
  gboolean staged; /* the result goes through R'G'B'A */
  double border_opacity;
  double max_reduction;
  double convert[4][5]; /* input codes and 1 to output codes */
  double absent[4];     /* the input's value for a component that it lacks */
  double border[4];     /* in input codes */
  GArray *taps[2];
} Reference;

static int modulo(int i, int n) {
  return (i % n + n) % n;
}

/* A field's rows are two of the frame's high, around the frame's rows of that field. */
static double in_field(TxField field, double v) {
  return field == TX_WHOLE_FRAME ? v : (v - (field == TX_TOP_FIELD ? 0.5 : 1.5)) / 2 + 0.5;
}

static int count_rows(TxField field, int rows) {
  return field == TX_WHOLE_FRAME ? rows : field == TX_TOP_FIELD ? rows - rows / 2 : rows / 2;
}

static int frame_row(TxField field, int row) {
  return field == TX_WHOLE_FRAME || row < 0 ? row : 2 * row + (field == TX_BOTTOM_FIELD);
}

static double site(int span, gboolean cosited, int i) {
  return span * i + (cosited ? 0.5 : span / 2.0);
}

static int address(const Axis *axis, int i) {
  int n = axis->samples;
  switch (axis->mode) {
  case TX_ADDRESS_REPEAT:
    return axis->first + modulo(i, n);
  case TX_ADDRESS_MIRROR:
    return axis->first + MIN(modulo(i, 2 * n), 2 * n - 1 - modulo(i, 2 * n));
  case TX_ADDRESS_CLAMP:
  case TX_ADDRESS_NONE:
    return i >= 0 && i < n ? axis->first + i : -1;
  default:
    return axis->first + CLAMP(i, 0, n - 1);
  }
}

static Axis input_axis(const Reference *ref, int component, gboolean vertical) {
  const TxSampleParams *params = ref->check->params;
  const TxFormat *format = &ref->in.format;
  int start = vertical ? ref->picture.y : ref->picture.x;
  gboolean cosited = vertical ? ref->in.color.cosited_y : ref->in.color.cosited_x;
  Axis axis = {
      .mode = vertical ? params->address_y : params->address_x,
      .pixels = vertical ? ref->picture.height : ref->picture.width,
      .span = vertical ? tx_test_span_y(format, component) : tx_test_span_x(format, component),
  };
  axis.field = vertical ? params->field : TX_WHOLE_FRAME;
  if (axis.field && axis.mode == TX_ADDRESS_CLIP && params->matrix[5] > -1e-6 &&
      params->matrix[4] * ref->out.height + params->matrix[5] < axis.pixels + 1e-6)
    axis.mode = TX_ADDRESS_CLAMP_TO_EDGE; /* the frames show no border */
  int stored = tx_div_up(vertical ? ref->in.height : ref->in.width, axis.span);
  start = count_rows(axis.field, start);
  axis.pixels = count_rows(axis.field, axis.pixels);
  axis.first = start / axis.span;
  axis.samples =
      MIN(tx_div_up(start + axis.pixels, axis.span), count_rows(axis.field, stored)) - axis.first;
  double first_site = in_field(axis.field, site(axis.span, cosited, frame_row(axis.field, 0)));
  axis.phase = start % axis.span + axis.span / 2.0 - first_site;
  return axis;
}

static double fold(const Axis *axis, double u, double nudge) {
  double period = floor((u + nudge) / axis->pixels);
  if (axis->mode == TX_ADDRESS_MIRROR && fmod(period, 2) != 0)
    return (period + 1) * axis->pixels - u;
  return u - period * axis->pixels;
}

/* `nudge` moves the point for decisions that jump, never for weights. FALSE: unspecified. */
static gboolean find_taps(const Reference *ref, const Axis *axis, double u, double reduction,
                          double nudge, GArray *taps) {
  const TxSampleParams *params = ref->check->params;
  gboolean periodic = axis->mode == TX_ADDRESS_REPEAT || axis->mode == TX_ADDRESS_MIRROR;
  if (periodic && fabs(u) > HUGE_COORDINATE)
    return FALSE;
  u = CLAMP(u, -HUGE_COORDINATE, HUGE_COORDINATE);
  if (periodic && axis->span == 2)
    u = fold(axis, u, nudge);
  double centre = (u + axis->phase) / axis->span;

  if (params->filter == TX_FILTER_NEAREST) {
    g_array_set_size(taps, 1);
    Tap tap = {address(axis, (int)floor(centre + nudge / axis->span)), 1};
    g_array_index(taps, Tap, 0) = tap;
    return axis->mode != TX_ADDRESS_NONE || tap.index >= 0;
  }

  double width = params->antialias ? fmax(fmin(reduction, ref->max_reduction) / axis->span, 1) : 1;
  double radius = tx_reference_radius(params->filter) * width, total = 0;
  int first = (int)floor(centre - 0.5 - radius) + 1, end = (int)ceil(centre - 0.5 + radius);
  g_array_set_size(taps, end - first);
  for (int i = first; i < end; i++) {
    Tap tap = {address(axis, i), tx_reference_weight(params->filter, (i + 0.5 - centre) / width)};
    if (axis->mode == TX_ADDRESS_NONE && tap.index < 0)
      return FALSE;
    g_array_index(taps, Tap, i - first) = tap;
    total += tap.weight;
  }
  for (guint i = 0; i < taps->len; i++)
    g_array_index(taps, Tap, i).weight /= total;
  return TRUE;
}

/* Subsampled chroma has the mean of the picture's pixels that it covers. */
static double opacity_at(const Reference *ref, const Axis axes[2], int x, int y) {
  const TxFormat *format = &ref->check->params->in.format;
  if (x < 0 || y < 0)
    return ref->border_opacity;
  if (format->n_components <= TX_ALPHA)
    return 1;
  double sum = 0, count = 0;
  for (int i = 0; i < axes[0].span * axes[1].span; i++) {
    int column = x * axes[0].span + i % axes[0].span;
    int row = frame_row(axes[1].field, y * axes[1].span + i / axes[0].span);
    if (column < ref->picture.x || column >= ref->picture.x + ref->picture.width ||
        row < ref->picture.y || row >= ref->picture.y + ref->picture.height)
      continue;
    sum += tx_test_get_sample(format, ref->check->in, TX_ALPHA, column, row);
    count++;
  }
  return sum / count / (exp2(format->components[TX_ALPHA].depth) - 1);
}

/* Sums over the taps. */
typedef struct Sums {
  double value, border_share, weight;
} Sums;

/* An input component at a point. The value is NaN where it is unspecified. */
static Sums sum_taps(const Reference *ref, int c, const Point *point, const double nudge[2],
                     gboolean by_opacity) {
  double border_weight = by_opacity ? ref->border_opacity : 1;
  Sums border = {ref->border[c] * border_weight, border_weight, border_weight}, sums = {0};
  if (!point->visible)
    return border;
  Axis axes[2] = {input_axis(ref, c, FALSE), input_axis(ref, c, TRUE)};
  for (int a = 0; a < 2; a++) {
    double u = in_field(axes[a].field, point->at[a]) + nudge[a];
    if (axes[a].mode == TX_ADDRESS_CLIP && (u < 0 || u >= axes[a].pixels))
      return border;
  }
  for (int a = 0; a < 2; a++)
    if (!find_taps(ref, &axes[a], in_field(axes[a].field, point->at[a]), point->reduction[a],
                   nudge[a], ref->taps[a]))
      return (Sums){NAN, 1, 1};

  for (guint j = 0; j < ref->taps[1]->len; j++) {
    Tap row = g_array_index(ref->taps[1], Tap, j);
    for (guint i = 0; i < ref->taps[0]->len; i++) {
      Tap column = g_array_index(ref->taps[0], Tap, i);
      gboolean outside = row.index < 0 || column.index < 0;
      double value = outside ? ref->border[c] : ref->absent[c];
      if (!outside && c < ref->in.format.n_components)
        value = tx_test_get_sample(&ref->in.format, ref->check->in, c, column.index,
                                   frame_row(axes[1].field, row.index));
      double weight = row.weight * column.weight;
      weight *= by_opacity ? opacity_at(ref, axes, column.index, row.index) : 1;
      sums.value += weight * value;
      sums.border_share += outside ? weight : 0;
      sums.weight += weight;
    }
  }
  return sums;
}

/* Whether taps stay transparent if the point moves by what a position may be off. */
static gboolean is_firmly_clear(const Reference *ref, int c, const Point *point,
                                const double nudge[2]) {
  for (int corner = 0; corner < 4; corner++) {
    Point moved = *point;
    moved.at[0] += corner % 2 ? 0x1p-11 : -0x1p-11;
    moved.at[1] += corner / 2 ? 0x1p-11 : -0x1p-11;
    moved.reduction[0] *= 1.001;
    moved.reduction[1] *= 1.001;
    if (sum_taps(ref, c, &moved, nudge, TRUE).weight != 0)
      return FALSE;
  }
  return TRUE;
}

/* An input component's filtered value at a point, or NaN where it is unspecified. So is a colour
 * that is nearly transparent, since dividing by its alpha magnifies any error in the position. */
static double sample_component(const Reference *ref, int c, const Point *point,
                               const double nudge[2], double *border_share) {
  const TxSampleParams *params = ref->check->params;
  gboolean weighs = params->alpha_mode != TX_ALPHA_INDEPENDENT && c != TX_ALPHA;
  Sums sums = sum_taps(ref, c, point, nudge, weighs);
  /* Flattening hides such a colour, unless it is chroma that shows under another alpha. */
  gboolean shows =
      params->alpha_mode == TX_ALPHA_WEIGHTED ||
      (ref->in.format.n_components > TX_ALPHA && tx_test_span_x(&ref->in.format, c) > 1);
  if (shows && weighs && fabs(sums.weight) < (ref->affine ? 0x1p-10 : 0x1p-3) &&
      !(sums.weight == 0 && is_firmly_clear(ref, c, point, nudge)))
    return NAN;
  if (sums.weight == 0)
    sums = sum_taps(ref, c, point, nudge, FALSE);
  *border_share = sums.border_share / (params->alpha_mode == TX_ALPHA_WEIGHTED ? sums.weight : 1);
  return sums.value / sums.weight;
}

static Point map_by_matrix(const double m[9], double x, double y, int span_x, int span_y) {
  double w = m[6] * x + m[7] * y + m[8];
  Point point = {.visible = w > 0,
                 .undecided = fabs(w) < 1e-12 * (fabs(m[6] * x) + fabs(m[7] * y) + fabs(m[8]))};
  for (int a = 0; a < 2; a++) {
    const double *row = m + 3 * a;
    double u = (row[0] * x + row[1] * y + row[2]) / w;
    point.at[a] = u;
    point.visible &= isfinite(u) != 0;
    point.reduction[a] = hypot((row[0] - u * m[6]) / w * span_x, (row[1] - u * m[7]) / w * span_y);
  }
  return point;
}

/* The mean of the slopes on the point's two sides, the short way around a repeating picture. NaN
 * beside a hole or a sharp bend. */
static double slope_over(const TxSampleCheck *check, const Point *point, int a, double x, double y,
                         double dx, double dy, double step) {
  const TxSampleParams *params = check->params;
  double slopes[2], near[2];
  for (int i = 0; i < 2; i++) {
    double signed_step = i ? step : -step;
    if (!check->map(check->map_data, x + signed_step * dx, y + signed_step * dy, near, near + 1))
      return NAN;
    double rise = near[a] - point->at[a];
    gboolean wraps = a == 0 && params->warp.kind == TX_WARP_EQUIRECT;
    slopes[i] = (wraps ? remainder(rise, params->in.width) : rise) / signed_step;
  }
  double mean = (slopes[0] + slopes[1]) / 2;
  return fabs(slopes[0] - slopes[1]) < 0.2 * fmax(fabs(mean), 1) ? mean : NAN;
}

/* NaN unless the map is smooth at the scale of a sample: only then is there one local reduction. */
static double slope(const TxSampleCheck *check, const Point *point, int a, double x, double y,
                    double dx, double dy) {
  double fine = slope_over(check, point, a, x, y, dx, dy, 0x1p-10);
  double coarse = slope_over(check, point, a, x, y, dx, dy, 0.499);
  return fabs(fine - coarse) < 2e-4 * fmax(fabs(fine), 1) ? fine : NAN;
}

static Point map_by_callback(const TxSampleCheck *check, double x, double y, int span_x,
                             int span_y) {
  Point point = {0};
  point.visible = check->map(check->map_data, x, y, &point.at[0], &point.at[1]);
  for (int a = 0; a < 2 && point.visible && check->params->antialias; a++)
    point.reduction[a] =
        hypot(slope(check, &point, a, x, y, span_x, 0), slope(check, &point, a, x, y, 0, span_y));
  point.undecided = point.visible && isnan(point.at[0] + point.reduction[0] + point.reduction[1]);
  return point;
}

static Point locate(const Reference *ref, int c, int i, int j) {
  const TxFrameInfo *out = &ref->out;
  int span_x = tx_test_span_x(&out->format, c), span_y = tx_test_span_y(&out->format, c);
  double x = site(span_x, out->color.cosited_x, i), y = site(span_y, out->color.cosited_y, j);
  return ref->check->map ? map_by_callback(ref->check, x, y, span_x, span_y)
                         : map_by_matrix(ref->check->params->matrix, x, y, span_x, span_y);
}

static void pass_stages(const Reference *ref, const double ground[4], double rgba[4]) {
  const TxSampleParams *params = ref->check->params;
  for (int k = 0; k < 3 && params->alpha_mode != TX_ALPHA_INDEPENDENT; k++)
    rgba[k] = CLAMP(rgba[k], -8, 8);
  if (ref->check->color)
    tx_reference_stages(ref->check->color, rgba);
  if (params->alpha_mode != TX_ALPHA_FLATTEN || params->in.format.n_components <= TX_ALPHA)
    return;
  double alpha = CLAMP(rgba[TX_ALPHA], 0, 1);
  for (int k = 0; k < 4; k++)
    rgba[k] = k == TX_ALPHA ? 1 : alpha * rgba[k] + (1 - alpha) * ground[k];
}

/* Colour stages magnify what is near black without bound. So the result is the one nearest to
 * `code` that R'G'B' can give if it is off by `slack`. */
static double staged_code(const Reference *ref, int c, const double in[4], double border_share,
                          double slack, int code) {
  if (isnan(in[0] + in[1] + in[2] + in[3]))
    return NAN;
  double border[4], changed[4], least = INFINITY, most = -INFINITY;
  tx_reference_decode(&ref->in, ref->border, border);
  memcpy(changed, border, sizeof changed);
  if (border_share != 0)
    pass_stages(ref, border, changed);
  for (int corner = 8; corner >= 0 && (code < least - 1 || code > most + 1); corner--) {
    double rgba[4], codes[4];
    tx_reference_decode(&ref->in, in, rgba);
    for (int k = 0; k < 3 && corner < 8; k++)
      rgba[k] += corner >> k & 1 ? slack : -slack;
    pass_stages(ref, border, rgba);
    bool is_border = border_share >= 0.9999 + (corner == 8 ? 0 : corner % 2 ? slack : -slack);
    /* Without colour stages, chroma that reaches further than luma may still show. */
    is_border &= ref->check->color || corner == 0;
    for (int k = 0; k < 3; k++)
      rgba[k] = is_border ? border[k] : rgba[k] + border_share * (border[k] - changed[k]);
    tx_reference_encode(&ref->out, rgba, codes);
    least = fmin(least, codes[c]);
    most = fmax(most, codes[c]);
  }
  return CLAMP(code, least, most);
}

/* Each of the nine `sides` is one way to settle ties, with 0 for none. The input's luma grid and
 * its chroma grid settle theirs independently. NaN: unspecified. */
static double expected_code(const Reference *ref, int c, const Point *point, int luma_sides,
                            int chroma_sides, int actual) {
  static const int directions[3] = {0, -1, 1};
  double slack = ref->affine ? 0x1p-15 : 0x1p-12, code = ref->convert[c][4];
  double in[4] = {0}, border_shares[4] = {0};
  for (int k = 0; k < 4; k++) {
    int sides = tx_test_span_x(&ref->in.format, k) > 1 ? chroma_sides : luma_sides;
    int across = directions[sides % 3], down = directions[sides / 3];
    double nudge[2] = {across * slack, down * slack};
    if (ref->staged || fabs(ref->convert[c][k]) > 1e-9)
      in[k] = sample_component(ref, k, point, nudge, &border_shares[k]);
    code += ref->convert[c][k] * in[k];
  }
  if (ref->staged)
    code = staged_code(ref, c, in, border_shares[0], 2 * slack, actual);
  double top = (1 << ref->out.format.components[c].depth) - 1;
  return isnan(code) ? NAN : CLAMP(code, 0, top);
}

static gboolean close_enough(const Reference *ref, int c, int code, double expected) {
  int depth = ref->out.format.components[c].depth;
  if (isnan(expected))
    return TRUE;
  if (depth < 8)
    return fabs(code - expected) < 0.51;
  int tolerance = MAX((ref->staged ? 128 : ref->affine ? 2 : 32) >> (16 - depth), 1);
  return fabs(code - round(expected)) <= tolerance;
}

static gboolean check_one(const Reference *ref, int c, int x, int y, GError **error) {
  const TxFormat *format = &ref->out.format;
  int code = tx_test_get_sample(format, ref->check->out, c, x, y);
  uint32_t word = tx_test_get_word(format, ref->check->out, c, x, y);
  if (format->word_bytes == 2 && word != (uint32_t)code << format->components[c].shift) {
    g_set_error(error, TX_ERROR, TX_ERROR_FRAME,
                "component %d at (%d, %d) has unused bits set: 0x%04x", c, x, y, word);
    return FALSE;
  }

  Point point = locate(ref, c, x, y);
  if (point.undecided)
    return TRUE;
  for (int ties = 0; ties < (ref->in.format.sub_x ? 81 : 9); ties++)
    if (close_enough(ref, c, code, expected_code(ref, c, &point, ties % 9, ties / 9, code)))
      return TRUE;
  g_set_error(error, TX_ERROR, TX_ERROR_FRAME,
              "component %d at (%d, %d) is %d, not %.3f; it maps to (%.9g, %.9g)%s", c, x, y, code,
              expected_code(ref, c, &point, 0, 0, code), point.at[0], point.at[1],
              point.visible ? "" : ", which is not visible");
  return FALSE;
}

/* One time in four, among the first or last few. */
static int scatter(GRand *rand, int n) {
  if (g_rand_int_range(rand, 0, 4))
    return g_rand_int_range(rand, 0, n);
  return modulo(g_rand_int_range(rand, -3, 3), n);
}

static gboolean check_component(const Reference *ref, int c, GError **error) {
  int width = tx_div_up(ref->out.width, tx_test_span_x(&ref->out.format, c));
  TxField field = ref->check->params->field;
  int height = count_rows(field, tx_div_up(ref->out.height, tx_test_span_y(&ref->out.format, c)));
  int limit = ref->check->max_samples;
  gboolean all = limit == 0 || limit >= width * height;
  g_autoptr(GRand) rand = all ? NULL : g_rand_new_with_seed(c);
  for (int i = 0; i < (all ? width * height : limit); i++) {
    int x = all ? i % width : scatter(rand, width);
    int y = all ? i / width : scatter(rand, height);
    if (!check_one(ref, c, x, frame_row(field, y), error))
      return FALSE;
  }
  return TRUE;
}

/* Counts the unused byte of RGBx and its kin as alpha. */
static void reveal_filler(TxFormat *format) {
  TxComponent *c = format->components;
  if (format->model != TX_MODEL_RGB || format->n_components != 3 || c[0].step != 4)
    return;
  c[format->n_components++] =
      (TxComponent){0, 6 - c[0].offset - c[1].offset - c[2].offset, 4, 0, 8};
}

static gboolean same_encoding(const TxFrameInfo *a, const TxFrameInfo *b) {
  return a->color.full_range == b->color.full_range &&
         (a->format.model == TX_MODEL_RGB ||
          (a->color.kr == b->color.kr && a->color.kb == b->color.kb));
}

static void convert_codes(const Reference *ref, const double in[4], double out[4]) {
  double rgba[4];
  tx_reference_decode(&ref->in, in, rgba);
  tx_reference_encode(&ref->out, rgba, out);
}

static void prepare_colors(Reference *ref) {
  gboolean same_format =
      !ref->staged && memcmp(&ref->in.format, &ref->out.format, sizeof(TxFormat)) == 0;
  if (same_format)
    reveal_filler(&ref->in.format);
  if (ref->check->params->alpha_mode == TX_ALPHA_INDEPENDENT)
    reveal_filler(&ref->out.format);
  if (ref->out.format.model == TX_MODEL_GRAY && !ref->check->color) { /* luma is kept as it is */
    ref->in.color.kr = ref->out.color.kr;
    ref->in.color.kb = ref->out.color.kb;
  }

  double origin[4], moved[4];
  convert_codes(ref, (double[4]){0}, origin);
  for (int k = 0; k < 4; k++) {
    convert_codes(ref, (double[4]){k == 0, k == 1, k == 2, k == 3}, moved);
    for (int c = 0; c < 4; c++)
      ref->convert[c][k] = moved[c] - origin[c];
    ref->convert[k][4] = origin[k];
  }

  uint32_t argb = ref->check->params->border_argb;
  argb |= ref->check->params->alpha_mode == TX_ALPHA_FLATTEN ? 0xff000000 : 0;
  ref->border_opacity = (argb >> 24) / 255.0;
  double border[4] = {(argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0, (argb & 255) / 255.0,
                      (argb >> 24) / 255.0};
  tx_reference_encode(&ref->in, border, ref->border);
  tx_reference_encode(&ref->in, (double[4]){0, 0, 0, 1}, ref->absent);
  if (!same_format || !same_encoding(&ref->in, &ref->out))
    return;
  for (int c = 0; c < ref->in.format.n_components; c++)
    ref->border[c] = fmin(round(ref->border[c]), (1 << ref->in.format.components[c].depth) - 1);
}

static double max_reduction(const Reference *ref) {
  const TxSampleParams *params = ref->check->params;
  const double *m = params->matrix;
  double width = ref->picture.width, height = ref->picture.height;
  bool follows_axes = (m[1] == 0 && m[3] == 0) || (m[0] == 0 && m[4] == 0);
  if (ref->affine && follows_axes && params->address_x == TX_ADDRESS_CLIP &&
      input_axis(ref, 0, TRUE).mode == TX_ADDRESS_CLIP)
    return fmax(32, fmax(width, height));
  return fmax(32, 4 * fmax(width / ref->out.width, height / ref->out.height));
}

static Reference reference_for(const TxSampleCheck *check, GArray *columns, GArray *rows) {
  const TxSampleParams *params = check->params;
  TxRect whole = {0, 0, params->in.width, params->in.height};
  Reference ref = {
      .check = check,
      .in = params->in,
      .out = params->out,
      .picture = params->crop.width ? params->crop : whole,
      .affine = !check->map && params->matrix[6] == 0 && params->matrix[7] == 0,
      .staged = check->color || params->alpha_mode != TX_ALPHA_INDEPENDENT,
      .taps = {columns, rows},
  };
  ref.max_reduction = max_reduction(&ref);
  prepare_colors(&ref);
  return ref;
}

gboolean tx_check_sample(const TxSampleCheck *check, GError **error) {
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Tap));
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Tap));
  Reference ref = reference_for(check, columns, rows);
  for (int c = 0; c < ref.out.format.n_components; c++)
    if (!check_component(&ref, c, error))
      return FALSE;
  return TRUE;
}

void tx_reference_component(const TxSampleCheck *check, int c, double *codes, double *opacities) {
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Tap));
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Tap));
  Reference ref = reference_for(check, columns, rows);
  const TxFormat *in = &check->params->in.format;
  int width = tx_div_up(ref.out.width, tx_test_span_x(&ref.out.format, c));
  int height = tx_div_up(ref.out.height, tx_test_span_y(&ref.out.format, c));
  for (int i = 0; i < width * height; i++) {
    Point point = locate(&ref, c, i % width, i / width);
    double border_share;
    codes[i] = point.undecided ? NAN : expected_code(&ref, c, &point, 0, 0, 0);
    opacities[i] = 1;
    if (in->n_components > TX_ALPHA && !point.undecided)
      opacities[i] = sample_component(&ref, TX_ALPHA, &point, (double[2]){0}, &border_share) /
                     (exp2(in->components[TX_ALPHA].depth) - 1);
    opacities[i] = CLAMP(opacities[i], 0, 1);
  }
}

static void describe_frame(GString *text, const TxFrameInfo *frame) {
  for (int i = 0; i < tx_test_n_formats; i++)
    if (memcmp(&tx_test_formats[i].format, &frame->format, sizeof(TxFormat)) == 0)
      g_string_append(text, tx_test_formats[i].name);
  g_string_append_printf(
      text, " %dx%d (kr %g, %s range, cosited %d %d)", frame->width, frame->height, frame->color.kr,
      frame->color.full_range ? "full" : "limited", frame->color.cosited_x, frame->color.cosited_y);
}

char *tx_describe_sample_params(const TxSampleParams *params) {
  static const char *const filters[] = {"nearest", "linear", "cubic", "lanczos"};
  static const char *const modes[] = {"clip", "clamp", "clamp-to-edge", "repeat", "mirror", "none"};
  GString *text = g_string_new(NULL);
  describe_frame(text, &params->in);
  g_string_append(text, " to ");
  describe_frame(text, &params->out);
  g_string_append_printf(
      text, ", crop %d,%d %dx%d, %s%s, %s/%s, border 0x%08x, alpha mode %d, field %d, matrix",
      params->crop.x, params->crop.y, params->crop.width, params->crop.height,
      filters[params->filter], params->antialias ? " with antialias" : "", modes[params->address_x],
      modes[params->address_y], params->border_argb, params->alpha_mode, params->field);
  for (int i = 0; i < 9; i++)
    g_string_append_printf(text, " %.17g", params->matrix[i]);
  return g_string_free(text, FALSE);
}
