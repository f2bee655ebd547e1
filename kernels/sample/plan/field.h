/* Interlaced frames. Each field is a job of its own, bound to the field's rows of both frames, in
 * which every row of luma and of chroma keeps the position that it has in the frame. */
#pragma once

#include "kernels/sample/params.h"

/* Whether the request keeps each field's rows in that field: it has no warp, turn or vertical flip,
 * and where it only moves rows, it moves them by an even number. */
bool tx_keeps_fields(const TxSampleParams *params);

/* For such a request: false where sampling whole frames mixes no rows, and where the picture or the
 * output has under 4 rows, so that a field may have no chroma. Only if true may it name a field. */
bool tx_samples_by_field(const TxSampleParams *params);

/* How many of a plane's rows belong to a field. */
static inline int tx_field_rows(int rows, TxField field) {
  return (rows + (field == TX_TOP_FIELD)) / 2;
}

/* A field's rows of a frame's planes. Planes without data stay so. */
void tx_field_planes(const TxPlane frame[TX_MAX_PLANES], TxField field,
                     TxPlane planes[TX_MAX_PLANES]);

/* For the planner: the request with the sizes, the crop and the map of its field. */
TxSampleParams tx_field_as_picture(const TxSampleParams *params);
