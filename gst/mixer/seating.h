/* Where texelmixer's pictures go, and how large an output they ask for. These are pure functions.
 */
#pragma once

#include "gst/mixer/settings.h"
#include "gst/view/view.h"
#include "kernels/compose/plan/layer.h"

/* What all pads have in common. */
typedef struct GstTexelSeating {
  const GstTexelMixerSettings *settings;
  int n_pads;
  TxShape output;
  int sub_x, sub_y; /* of its chroma */
} GstTexelSeating;

/* One pad. */
typedef struct GstTexelSeat {
  const GstTexelMixerPadSettings *settings;
  int rank;        /* among the pads, by their numbers */
  TxShape picture; /* as it would be by itself */
} GstTexelSeat;

/* All that a pad's place depends on but the pad's own settings, its picture and the output. They
 * can be compared by their bytes. */
typedef struct GstTexelSeatTerms {
  int n_pads, rank;
  int columns; /* 0 without a grid */
  gboolean zero_size_is_unscaled;
} GstTexelSeatTerms;

GstTexelSeatTerms gst_texel_seating_terms(const GstTexelSeating *seating, int rank);

/* Grows `size` to an output that has room for the pad. Only the pixel aspect ratio of the seating's
 * output is used. */
void gst_texel_seating_make_room(const GstTexelSeating *seating, const GstTexelSeat *seat,
                                 TxShape *size);

/* FALSE if the pad's box is empty. */
gboolean gst_texel_seating_place(const GstTexelSeating *seating, const GstTexelSeat *seat,
                                 GstTexelBox *box, TxPlacement *placement);
