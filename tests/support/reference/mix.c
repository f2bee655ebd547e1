#include "tests/support/reference/mix.h"

#include "tests/support/formats.h"
#include "tests/support/reference/color.h"

#define COVERAGE_SLACK 1e-4 /* floats hold the distances */

/* One component's samples. */
typedef struct Grid {
  int component, width, height, span_x, span_y;
  double top; /* the greatest code */
} Grid;

typedef struct Sample {
  double premultiplied, weight; /* the colour times `weight` */
  double alpha;
  double doubt;      /* by how much the weights may be off */
  double code_slack; /* of the least accurate picture in it */
  bool is_touched, is_unspecified;
} Sample;

static double fade(double distance, double feather) {
  return feather >= 1 ? distance / feather : distance + (1 - feather) / 2;
}

static bool is_whole(double coordinate) {
  return fabs(coordinate - round(coordinate)) < 1e-7;
}

static double distance_inside(const TxMixLayer *layer, int side, TxPoint at) {
  TxPoint from = layer->corners[(side + 3) % 4], to = layer->corners[side];
  TxPoint opposite = layer->corners[(side + 1) % 4];
  double heading = atan2(to.y - from.y, to.x - from.x);
  double distance = (at.y - from.y) * cos(heading) - (at.x - from.x) * sin(heading);
  bool is_mirrored = (opposite.y - from.y) * cos(heading) < (opposite.x - from.x) * sin(heading);
  return is_mirrored ? -distance : distance;
}

/* Negative outside. `pixel` is the centre of the sample's first pixel. */
static double box_coverage(const TxMixLayer *layer, TxPoint at, TxPoint pixel) {
  double coverage = 1, radius = layer->radius, distances[TX_N_SIDES];
  for (int side = 0; side < TX_N_SIDES; side++) {
    TxPoint from = layer->corners[(side + 3) % 4], to = layer->corners[side];
    bool is_hard = layer->feathers[side] == 0 && ((fabs(from.x - to.x) < 1e-7 && is_whole(to.x)) ||
                                                  (fabs(from.y - to.y) < 1e-7 && is_whole(to.y)));
    distances[side] = distance_inside(layer, side, at);
    coverage = fmin(coverage, is_hard ? copysign(1, distance_inside(layer, side, pixel))
                                      : fade(distances[side], layer->feathers[side]));
    radius = fmin(radius, hypot(to.x - from.x, to.y - from.y) / 2);
  }
  int a = distances[TX_SIDE_LEFT] < distances[TX_SIDE_RIGHT] ? TX_SIDE_LEFT : TX_SIDE_RIGHT;
  int b = distances[TX_SIDE_TOP] < distances[TX_SIDE_BOTTOM] ? TX_SIDE_TOP : TX_SIDE_BOTTOM;
  if (radius > 0 && distances[a] < radius && distances[b] < radius) {
    double inside = radius - hypot(radius - distances[a], radius - distances[b]);
    double turn = atan2(radius - distances[b], radius - distances[a]);
    double share_a = cos(turn) * cos(turn) * fmax(layer->feathers[a], 1);
    double share_b = sin(turn) * sin(turn) * fmax(layer->feathers[b], 1);
    coverage = fmin(coverage, (share_a * fade(inside, layer->feathers[a]) +
                               share_b * fade(inside, layer->feathers[b])) /
                                  (share_a + share_b));
  }
  return coverage;
}

static bool has_alpha(const TxFrameInfo *frame) {
  return frame->format.n_components > TX_ALPHA;
}

static double background_code(const TxMixCheck *check, const Grid *grid, int x, int y) {
  double level = check->background == TX_BACKGROUND_WHITE, codes[4];
  tx_reference_encode(&check->frame, (double[4]){level, level, level, 1}, codes);
  bool is_shaded = grid->component == 0 || check->frame.format.model == TX_MODEL_RGB;
  if (check->background != TX_BACKGROUND_CHECKER || !is_shaded)
    return codes[grid->component];
  return (x / 8 % 2 == y / 8 % 2 ? 80 : 160) * (grid->top + 1) / 256;
}

static void blend(Sample *sample, const TxMixCheck *check, const TxMixLayer *layer, double coverage,
                  double opacity, double code) {
  bool replaces = layer->op == TX_OPERATOR_SOURCE && !check->averages;
  double weight = coverage * (replaces && !has_alpha(&check->frame) ? 1 : opacity * layer->alpha);
  if (isnan(code)) {
    sample->doubt += weight;
    code = 0;
  }
  if (check->averages) {
    sample->premultiplied += weight * code;
    sample->alpha = sample->weight += weight;
    return;
  }
  double color = sample->weight > 0 ? sample->premultiplied / sample->weight : 0;
  double kept = sample->alpha * (1 - (replaces ? coverage : weight));
  sample->premultiplied = weight * code + kept * color;
  sample->weight = weight + kept;
  sample->alpha = layer->op == TX_OPERATOR_ADD ? fmin(sample->alpha + weight, 1) : sample->weight;
}

static double code_slack(const TxMixLayer *layer, const Grid *grid) {
  bool is_affine = !layer->map && layer->params.matrix[6] == 0 && layer->params.matrix[7] == 0;
  double in_16_bits = layer->color || has_alpha(&layer->params.in) ? 128 : is_affine ? 2 : 32;
  return fmax(in_16_bits * (grid->top + 1) / 65536, 1);
}

static void add_layer(Sample *samples, const TxMixCheck *check, const Grid *grid,
                      const TxMixLayer *layer) {
  const TxColorimetry *color = &check->frame.color;
  TxSampleParams params = layer->params;
  params.out = check->frame;
  params.address_x =
      params.warp.kind == TX_WARP_EQUIRECT ? TX_ADDRESS_REPEAT : TX_ADDRESS_CLAMP_TO_EDGE;
  params.address_y = TX_ADDRESS_CLAMP_TO_EDGE;
  params.alpha_mode = has_alpha(&params.in) ? TX_ALPHA_WEIGHTED : TX_ALPHA_INDEPENDENT;
  size_t count = (size_t)grid->width * grid->height;
  g_autofree double *codes = g_new(double, count), *opacities = g_new(double, count);
  tx_reference_component(&(TxSampleCheck){&params, layer->in, NULL, layer->map, layer->map_data,
                                          .color = layer->color},
                         grid->component, codes, opacities);
  for (int i = 0; i < (int)count; i++) {
    int column = i % grid->width, row = i / grid->width;
    TxPoint pixel = {column * grid->span_x + 0.5, row * grid->span_y + 0.5};
    TxPoint at = {pixel.x + (color->cosited_x ? 0 : (grid->span_x - 1) / 2.0),
                  pixel.y + (color->cosited_y ? 0 : (grid->span_y - 1) / 2.0)};
    double coverage = box_coverage(layer, at, pixel);
    double further = layer->cover ? layer->cover(layer->map_data, at.x, at.y) : INFINITY;
    bool is_near_edge = further > -layer->cover_slack && further < 1 + layer->cover_slack;
    samples[i].is_unspecified |= isnan(further);
    samples[i].doubt += COVERAGE_SLACK + (is_near_edge ? layer->cover_slack : 0);
    samples[i].is_touched |= coverage > -COVERAGE_SLACK && further > -layer->cover_slack;
    coverage = fmin(coverage, further);
    if (coverage <= 0)
      continue;
    samples[i].doubt += has_alpha(&params.in) ? coverage / 255 : 0;
    samples[i].code_slack = fmax(samples[i].code_slack, code_slack(layer, grid));
    blend(&samples[i], check, layer, coverage, opacities[i], codes[i]);
  }
}

static gboolean check_component(const TxMixCheck *check, int c, GError **error) {
  const TxFormat *format = &check->frame.format;
  Grid grid = {c, .span_x = tx_test_span_x(format, c), .span_y = tx_test_span_y(format, c),
               .top = exp2(format->components[c].depth) - 1};
  grid.width = tx_div_up(check->frame.width, grid.span_x);
  grid.height = tx_div_up(check->frame.height, grid.span_y);
  double ground = !has_alpha(&check->frame) || check->background != TX_BACKGROUND_TRANSPARENT;
  g_autoptr(GArray) array = g_array_new(FALSE, TRUE, sizeof(Sample));
  Sample *samples = &g_array_index(g_array_set_size(array, grid.width * grid.height), Sample, 0);
  for (int i = 0; i < grid.width * grid.height && !check->averages; i++) {
    double code =
        background_code(check, &grid, i % grid.width * grid.span_x, i / grid.width * grid.span_y);
    samples[i] = (Sample){ground * code, .weight = ground, .alpha = ground};
  }
  for (int k = 0; k < check->n_layers; k++)
    add_layer(samples, check, &grid, &check->layers[k]);

  for (int i = 0; i < grid.width * grid.height; i++) {
    const Sample *sample = &samples[i];
    int x = i % grid.width, y = i / grid.width;
    double expected = sample->premultiplied / sample->weight,
           doubt = sample->doubt / sample->weight;
    if (c == TX_ALPHA) {
      expected = grid.top * fmax(fmin(sample->alpha, 1), check->averages ? ground : 0);
      doubt = sample->doubt;
    } else if (sample->weight == 0) {
      /* The colour of what is transparent is any. Next to an edge, a trace of a picture wins. */
      expected = background_code(check, &grid, x * grid.span_x, y * grid.span_y);
      doubt = ground == 0 || sample->is_touched;
    }
    int code = tx_test_get_sample(format, check->out, c, x, y);
    double slack = sample->code_slack + 1 + doubt * grid.top;
    if (!sample->is_unspecified && !(fabs(code - expected) <= slack))
      return TX_FAIL(error, TX_ERROR_FRAME, "component %d at (%d, %d) is %d, not %.3f within %.2f",
                     c, x, y, code, expected, slack);
  }
  return TRUE;
}

gboolean tx_check_mix(const TxMixCheck *check, GError **error) {
  for (int c = 0; c < check->frame.format.n_components; c++)
    if (!check_component(check, c, error))
      return FALSE;
  return TRUE;
}

TxMixLayer tx_mix_layer(int width, int height, TxRect box, double degrees) {
  double c = cos(degrees * G_PI / 180), s = sin(degrees * G_PI / 180);
  double x = box.x + box.width / 2.0, y = box.y + box.height / 2.0;
  double across = (double)width / box.width, down = (double)height / box.height;
  TxMixLayer layer = {
      .params = {.matrix = {c * across, s * across, width / 2.0 - (c * x + s * y) * across,
                            -s * down, c * down, height / 2.0 - (c * y - s * x) * down, 0, 0, 1},
                 .filter = TX_FILTER_LINEAR},
      .alpha = 1,
      .op = TX_OPERATOR_OVER};
  for (int i = 0; i < 4; i++) {
    double dx = (i == 1 || i == 2 ? 0.5 : -0.5) * box.width,
           dy = (i >= 2 ? 0.5 : -0.5) * box.height;
    layer.corners[i] = (TxPoint){x + c * dx - s * dy, y + s * dx + c * dy};
  }
  return layer;
}
