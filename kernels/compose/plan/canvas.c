#include "kernels/compose/plan/canvas.h"

#include <stdatomic.h>

#include "kernels/color/conversion.h"
#include "kernels/sample/plan/output.h"

uint64_t tx_new_serial(void) {
  static _Atomic uint64_t latest;
  return ++latest;
}

/* The squares of the chequerboard have the codes 80 and 160 of 8 bits, in any range. */
static void plan_background(TxBlendStore *to, const TxStore *store, const TxFrameInfo *frame,
                            TxBackground background) {
  TxConversion conversion = tx_plan_conversion(frame, frame, tx_background_argb(background));
  for (int k = 0; k < store->n_slots; k++) {
    int component = store->component[k];
    bool is_shaded = background == TX_BACKGROUND_CHECKER &&
                     (component == 0 || frame->format.model == TX_MODEL_RGB);
    for (int square = 0; square < 2; square++)
      to->squares[square].value[k] = is_shaded ? (float)(80 << square) * (store->max[k] + 1) / 256
                                               : (float)conversion.border_out[component];
    if (component == TX_ALPHA)
      to->alpha_slot = k;
  }
}

/* Alpha in 16 bits, wherever the output has a sample. */
static void plan_matte(TxCanvas *canvas) {
  const TxOutput *output = &canvas->job.output;
  TxOutput *matte = &canvas->job.matte;
  matte->n_stores = matte->n_targets = output->n_stores;
  for (int p = 0; p < output->n_stores; p++) {
    matte->targets[p] = (TxTarget){.anchor.plane = p, .step = sizeof(uint16_t)};
    matte->stores[p] =
        (TxStore){TX_PACKING_FIELDS, output->stores[p].sub_x, output->stores[p].sub_y,
                  .first_target = p, .n_targets = 1,          .bytes = sizeof(uint16_t),
                  .n_slots = 1,      .component = {TX_ALPHA}, .max = {TX_MATTE_MAX}};
  }
  canvas->matte_frame = canvas->frame;
  TxFormat *format = &canvas->matte_frame.format;
  format->n_components = 4;
  for (int c = 0; c < 4; c++)
    format->components[c] = (TxComponent){.depth = 16};
}

gboolean tx_canvas_prepare(TxCanvas *canvas, const TxFrameInfo *frame, TxBackground background,
                           bool averages, GError **error) {
  TxOutput output;
  if (!tx_output_prepare(&output, &frame->format, error))
    return FALSE;
  bool has_alpha = frame->format.n_components > TX_ALPHA;
  *canvas = (TxCanvas){
      .frame = *frame,
      .all = {0, 0, frame->width + (output.paired ? frame->width % 2 : 0), frame->height},
      .has_alpha = has_alpha,
      .background = background,
      .job = {.output = output,
              .background_alpha = has_alpha && background == TX_BACKGROUND_TRANSPARENT ? 0 : 1,
              .averages = averages},
      .serial = tx_new_serial(),
  };
  for (int p = 0; p < output.n_stores; p++) {
    const TxStore *store = &output.stores[p];
    canvas->job.stores[p] =
        (TxBlendStore){{store->sub_x, store->sub_x && !frame->color.cosited_x ? 1 : 0.5f},
                       {store->sub_y, store->sub_y && !frame->color.cosited_y ? 1 : 0.5f},
                       .alpha_slot = -1};
    plan_background(&canvas->job.stores[p], store, frame, background);
  }
  plan_matte(canvas);
  return TRUE;
}

static int on_grid(double coordinate, int sub, int limit, double (*to_whole)(double)) {
  return coordinate >= limit
             ? limit
             : tx_min((int)to_whole(fmax(coordinate, 0) / (1 << sub)) << sub, limit);
}

static TxRect rect_on_grid(const TxCanvas *canvas, TxBox box, double (*begin)(double),
                           double (*end)(double)) {
  int sub_x = canvas->frame.format.sub_x, sub_y = canvas->frame.format.sub_y;
  int left = on_grid(box.left, sub_x, canvas->all.width, begin);
  int top = on_grid(box.top, sub_y, canvas->all.height, begin);
  return (TxRect){left, top, tx_max(on_grid(box.right, sub_x, canvas->all.width, end) - left, 0),
                  tx_max(on_grid(box.bottom, sub_y, canvas->all.height, end) - top, 0)};
}

TxRect tx_canvas_rect_around(const TxCanvas *canvas, TxBox box) {
  return rect_on_grid(canvas, box, floor, ceil);
}

TxRect tx_canvas_rect_within(const TxCanvas *canvas, TxBox box) {
  return rect_on_grid(canvas, box, ceil, floor);
}

TxBox tx_canvas_samples(const TxCanvas *canvas, TxRect rect) {
  TxBox box = TX_NO_BOX;
  for (int p = 0; p < canvas->job.output.n_stores; p++) {
    TxBlendAxis x = canvas->job.stores[p].x, y = canvas->job.stores[p].y;
    tx_box_include(&box, (TxPoint){tx_sample_place(x, rect.x, 0), tx_sample_place(y, rect.y, 0)});
    tx_box_include(&box, (TxPoint){tx_sample_place(x, rect.x, (rect.width - 1) >> x.sub),
                                   tx_sample_place(y, rect.y, (rect.height - 1) >> y.sub)});
  }
  return box;
}
