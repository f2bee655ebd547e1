#include "kernels/recode/recode.h"

#include "config.h"
#include "kernels/recode/cpu/run.h"
#include "kernels/recode/cuda/plan.h"
#include "kernels/sample/plan/format-planes.h"

G_STATIC_ASSERT(sizeof(TxRecodeJob) <= TX_MAX_JOB_SIZE);

/* Stand-ins */

bool tx_needs_stand_in(const TxFormat *format) {
  TxFormatPlanes planes;
  return !tx_format_planes(format, &planes, NULL);
}

TxFormat tx_planar_format(const TxFormat *format) {
  TxFormat planar = {format->model, format->n_components, .word_bytes = 1, .sub_x = format->sub_x,
                     .sub_y = format->sub_y};
  for (int c = 0; c < format->n_components; c++)
    if (format->components[c].depth != 8)
      planar.word_bytes = 2;
  for (int c = 0; c < format->n_components; c++)
    planar.components[c] =
        (TxComponent){.plane = c, .step = planar.word_bytes, .depth = format->components[c].depth};
  return planar;
}

TxFrameInfo tx_stand_in(const TxFrameInfo *frame, TxSide side) {
  TxFrameInfo stand_in = *frame;
  if (!tx_needs_stand_in(&frame->format))
    return stand_in;
  TxFormat *format = &stand_in.format;
  *format = tx_planar_format(format);
  if (format->sub_x < 2)
    return stand_in;
  format->sub_x = format->sub_y = 0;
  stand_in.color.cosited_x = stand_in.color.cosited_y = false;
  if (side == TX_SIDE_INPUT && format->word_bytes == 1) {
    format->fraction_bits = TX_SUM_BITS;
    format->word_bytes = 2;
    for (int c = 0; c < format->n_components; c++)
      format->components[c] = (TxComponent){c, .step = 2, .depth = 8 + TX_SUM_BITS};
  }
  return stand_in;
}

/* How one axis of a component is sampled. */
typedef struct Grid {
  int sub, samples;
  int origin; /* of the first sample, in halves of a pixel */
} Grid;

static Grid grid_of(const TxFrameInfo *frame, int component, bool down) {
  bool chroma = component == 1 || component == 2;
  int sub = !chroma ? 0 : down ? frame->format.sub_y : frame->format.sub_x;
  bool cosited = down ? frame->color.cosited_y : frame->color.cosited_x;
  return (Grid){sub, tx_div_up(down ? frame->height : frame->width, 1 << sub),
                cosited ? 1 : 1 << sub};
}

TxFrameLayout tx_planar_layout(const TxFrameInfo *frame) {
  TxFrameLayout layout = {.n_planes = frame->format.n_components};
  for (int c = 0; c < layout.n_planes; c++) {
    int width = grid_of(frame, c, false).samples;
    layout.planes[c] = (TxPlaneLayout){.row_bytes = (size_t)width * frame->format.word_bytes,
                                       .width = width,
                                       .height = grid_of(frame, c, true).samples};
  }
  return tx_frame_layout_for_device(&layout);
}

/* Jobs */

/* Not so with padding between the components, or a fourth in a word of three. */
static bool fills_words_evenly(const TxFormat *format) {
  const TxComponent *first = format->components;
  if (format->word_bytes == 4)
    return format->n_components == 3;
  return first->step != 4 * format->word_bytes || format->n_components == 4;
}

bool tx_can_recode(const TxFrameInfo *in, const TxFrameInfo *out) {
  const TxFormat *a = &in->format, *b = &out->format;
  bool can = in->width == out->width && in->height == out->height && a->model == b->model &&
             a->n_components == b->n_components && fills_words_evenly(a) && fills_words_evenly(b) &&
             in->color.full_range == out->color.full_range &&
             (a->model != TX_MODEL_YUV ||
              (in->color.kr == out->color.kr && in->color.kb == out->color.kb));
  for (int c = 0; can && c < a->n_components; c++)
    can = a->components[c].depth == b->components[c].depth;
  return can;
}

static TxRecodeAxis plan_axis(const TxFrameInfo *in, const TxFrameInfo *out, int component,
                              bool down, bool nearest) {
  Grid from = grid_of(in, component, down), to = grid_of(out, component, down);
  int start = 4 * (to.origin - from.origin) / (1 << from.sub);
  return (TxRecodeAxis){start + (nearest ? 4 : 0), (8 << to.sub) >> from.sub, nearest ? ~7 : ~0};
}

static bool falls_between(TxRecodeAxis axis) {
  return ((axis.start | axis.step) & axis.keeps & 7) != 0;
}

bool tx_recode_moves_chroma(const TxFrameInfo *in, const TxFrameInfo *out) {
  TxRecodeAxis across = plan_axis(in, out, 1, false, false),
               down = plan_axis(in, out, 1, true, false);
  return across.start != 0 || across.step != 8 || down.start != 0 || down.step != 8;
}

/* The first bit of a sample, counted through the row's words once they are little-endian. */
static int first_bit(const TxFormat *format, const TxComponent *component, int x) {
  int at = component->offset + x * component->step;
  return format->in_triples ? at / 3 * 32 + at % 3 * component->depth : 8 * at + component->shift;
}

static int period_of(const TxFormat *format, int plane) {
  int step = 1;
  for (int c = 0; c < format->n_components; c++)
    if (format->components[c].plane == plane)
      step = MAX(step, format->components[c].step);
  return format->in_triples || step == 3 ? step : tx_div_up(step, 4);
}

static void describe_frame(TxCodedFrame *frame, TxRecodeSide side) {
  const TxFormat *format = &side.info->format;
  *frame = (TxCodedFrame){
      .n_planes = side.layout->n_planes,
      .n_components = format->n_components,
      .byte_order = !format->big_endian       ? TX_LITTLE_ENDIAN
                    : format->word_bytes == 2 ? 0x2301
                                              : 0x0123,
      .filler = format->filler,
  };
  for (int p = 0; p < frame->n_planes; p++)
    frame->planes[p] = (TxCodedPlane){
        side.planes[p].data,           side.planes[p].pitch, (int)side.layout->planes[p].row_bytes,
        side.layout->planes[p].height, period_of(format, p), .n_taps = 1};
  int n_fields[TX_MAX_PLANES][TX_MOST_PERIOD_WORDS] = {0};
  for (int c = 0; c < format->n_components; c++) {
    const TxComponent *stored = &format->components[c];
    TxCodedPlane *plane = &frame->planes[stored->plane];
    TxCodedComponent *coded = &frame->components[c];
    *coded =
        (TxCodedComponent){stored->plane, grid_of(side.info, c, false).samples,
                           grid_of(side.info, c, true).samples, .mask = (1u << stored->depth) - 1};
    for (int x = 0, bit; (bit = first_bit(format, stored, x)) < 32 * plane->period; x++) {
      TxFieldSpot spot = {c, x, bit / 32, bit % 32 + format->fraction_bits};
      coded->spots[coded->per_period++] = spot;
      plane->spots[spot.word][n_fields[stored->plane][spot.word]++] = spot;
    }
  }
  frame->word_fields = n_fields[0][0];
}

void tx_recode_prepare(TxRecodeJob *job, TxRecodeSide in, TxRecodeSide out, bool nearest) {
  *job = (TxRecodeJob){.keeps_fraction = out.info->format.fraction_bits > 0};
  describe_frame(&job->in, in);
  describe_frame(&job->out, out);
  for (int c = 0; c < job->out.n_components; c++) {
    job->across[c] = plan_axis(in.info, out.info, c, false, nearest);
    job->down[c] = plan_axis(in.info, out.info, c, true, nearest);
    TxCodedPlane *plane = &job->out.planes[job->out.components[c].plane];
    int n_taps = falls_between(job->across[c]) ? 4 : falls_between(job->down[c]) ? 2 : 1;
    plane->n_taps = MAX(plane->n_taps, n_taps);
  }
}

const TxKernel tx_recode_kernel = {
    .name = "recode",
    .job_size = sizeof(TxRecodeJob),
    .run_cpu = tx_recode_run_cpu,
    .describe_cpu = tx_recode_describe_cpu,
#if TX_HAVE_CUDA
    .plan_cuda = tx_recode_plan_cuda,
#endif
};
