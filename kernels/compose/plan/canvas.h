/* The output of a composition, and what shows where no layer does. */
#pragma once

#include "common/error.h"
#include "kernels/compose/math/blend.h"
#include "kernels/geometry/matrix.h"

/* The numbers are those of the property `background`. */
typedef enum TxBackground {
  TX_BACKGROUND_CHECKER,
  TX_BACKGROUND_BLACK,
  TX_BACKGROUND_WHITE,
  TX_BACKGROUND_TRANSPARENT,
} TxBackground;

/* The colour of any but the chequerboard, as if it were opaque. */
static inline uint32_t tx_background_argb(TxBackground background) {
  return background == TX_BACKGROUND_WHITE ? 0xffffffff : 0xff000000;
}

typedef struct TxCanvas {
  TxFrameInfo frame;
  TxRect all; /* in packed 4:2:2, with the spare pixel of an odd width */
  bool has_alpha;
  TxBackground background;
  TxFrameInfo matte_frame; /* for an item that makes `job.matte` */
  TxBlendJob job;          /* without tiles, and not bound */
  uint64_t serial;         /* another for each that is prepared */
} TxCanvas;

/* Under `averages`, every layer has TX_OPERATOR_AVERAGE. Fails as tx_output_prepare() does. */
gboolean tx_canvas_prepare(TxCanvas *canvas, const TxFrameInfo *frame, TxBackground background,
                           bool averages, GError **error);

/* The least rectangle on the canvas that holds all its samples within `box`, and whole chroma
 * samples. It may be empty. */
TxRect tx_canvas_rect_around(const TxCanvas *canvas, TxBox box);

/* The greatest such rectangle within `box`. */
TxRect tx_canvas_rect_within(const TxCanvas *canvas, TxBox box);

/* The bounds of where the samples of such a rectangle lie. */
TxBox tx_canvas_samples(const TxCanvas *canvas, TxRect rect);

/* A number that no canvas or layer has had. For any thread. */
uint64_t tx_new_serial(void);
