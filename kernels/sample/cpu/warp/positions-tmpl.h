/* The positions of a span: one row of a cell. */
#pragma once

#include "kernels/sample/cpu/steps-tmpl.h"

/* Vectors do far more with 32 bits than with 64, so a TxFixed is cut in two. Sitings and roundings
 * touch only the coarse part, and that is all that 8-bit weights need. */
#define FINE_BITS 23
#define FINE_MASK ((1u << FINE_BITS) - 1)
#define COARSE_BITS (32 - FINE_BITS)      /* below the point */
#define COARSE_REACH (TX_FIXED_ONE << 20) /* what fits, with room for sums */
#define COARSE_NOWHERE INT32_MIN          /* in u */

typedef struct Coordinates {
  _Alignas(TX_CACHE_LINE) int32_t coarse[TX_SPAN];
  uint32_t fine[TX_SPAN]; /* the bits above FINE_MASK have any value */
} Coordinates;

/* Those past the end of the part have any value. */
typedef struct Positions {
  Coordinates u, v;
} Positions;

TX_INLINE bool is_in_reach(TxPosition position) {
  return position.u > -COARSE_REACH && position.u < COARSE_REACH && position.v > -COARSE_REACH &&
         position.v < COARSE_REACH;
}

TX_INLINE TxFixed coordinate_at(const Coordinates *from, int i) {
  return from->coarse[i] * (INT64_C(1) << FINE_BITS) + (from->fine[i] & FINE_MASK);
}

TX_INLINE TxPosition position_at(const Positions *from, int i) {
  TxPosition position = {coordinate_at(&from->u, i), coordinate_at(&from->v, i)};
  return from->u.coarse[i] == COARSE_NOWHERE ? tx_nowhere() : position;
}

TX_INLINE void set_coordinate(Coordinates *to, int i, TxFixed coordinate) {
  to->coarse[i] = (int32_t)(coordinate >> FINE_BITS);
  to->fine[i] = (uint32_t)coordinate & FINE_MASK;
}

/* False if the position is out of reach. */
TX_INLINE bool set_position(Positions *to, int i, TxPosition position) {
  set_coordinate(&to->u, i, position.u);
  set_coordinate(&to->v, i, position.v);
  if (!tx_is_somewhere(position))
    to->u.coarse[i] = COARSE_NOWHERE;
  return !tx_is_somewhere(position) || is_in_reach(position);
}
