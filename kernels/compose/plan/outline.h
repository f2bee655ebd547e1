/* From a box in the output to its outline, and what that covers of a rectangle. */
#pragma once

#include "kernels/compose/math/coverage.h"
#include "kernels/geometry/matrix.h"

/* All in the output's pixels, but for the size. */
typedef struct TxFrameBox {
  TxMatrix from_output; /* to the box, whose top-left corner is (0, 0) */
  double width, height;
  double corner_radius;
  double feathers[TX_N_SIDES];
} TxFrameBox;

typedef enum TxCover {
  TX_COVER_NONE,
  TX_COVER_SOME, /* or it is not known */
  TX_COVER_ALL,
} TxCover;

typedef struct TxPlannedOutline {
  TxOutline outline;
  TxBox bounds;    /* no sample outside them is covered */
  bool is_upright; /* then it covers `core`, and between that and its sides has one profile */
  TxBox core;
} TxPlannedOutline;

/* Without a feather, an edge fades over one pixel about itself. */
TxFade tx_feather_fade(double feather);

/* False for a box that has no place in the output's plane. */
bool tx_plan_outline(TxPlannedOutline *planned, const TxFrameBox *box);

/* Of the samples that lie in `points`. */
TxCover tx_outline_cover(const TxOutline *outline, TxBox points);
