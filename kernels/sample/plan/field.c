#include "kernels/sample/plan/field.h"

#include <math.h>

#include "kernels/sample/plan/map.h"

#define TOLERANCE 1e-6 /* rows; for the noise of arithmetic in a matrix */

static bool only_moves_rows(const TxSampleParams *params) {
  return fabs(params->matrix[4] / params->matrix[8] - 1) * params->out.height < TOLERANCE;
}

bool tx_keeps_fields(const TxSampleParams *params) {
  const double *m = params->matrix;
  if (params->warp.kind != TX_WARP_NONE || m[1] != 0 || m[3] != 0 || m[6] != 0 || m[7] != 0 ||
      !(m[8] > 0 && m[4] > 0) || tx_plan_picture(params).y % 2 != 0)
    return false;
  return !only_moves_rows(params) || fabs(remainder(m[5] / m[8], 2)) < TOLERANCE;
}

bool tx_samples_by_field(const TxSampleParams *params) {
  bool mixes_rows = !only_moves_rows(params) || params->in.format.sub_y || params->out.format.sub_y;
  return mixes_rows && tx_plan_picture(params).height >= 4 && params->out.height >= 4;
}

void tx_field_planes(const TxPlane frame[TX_MAX_PLANES], TxField field,
                     TxPlane planes[TX_MAX_PLANES]) {
  for (int p = 0; p < TX_MAX_PLANES; p++)
    planes[p] = frame[p].data ? (TxPlane){tx_plane_row(frame[p], field == TX_BOTTOM_FIELD),
                                          2 * frame[p].pitch, frame[p].width,
                                          tx_field_rows(frame[p].height, field)}
                              : frame[p];
}

TxSampleParams tx_field_as_picture(const TxSampleParams *params) {
  TxSampleParams field = *params;
  TxRect picture = tx_plan_picture(params);
  field.in.height = tx_field_rows(params->in.height, params->field);
  field.out.height = tx_field_rows(params->out.height, params->field);
  field.crop = (TxRect){picture.x, picture.y / 2, picture.width,
                        tx_field_rows(picture.height, params->field)};

  /* The place v in a field is 2 * v + lead in its frame. */
  double lead = params->field == TX_BOTTOM_FIELD ? 0.5 : -0.5;
  const double *m = params->matrix;
  field.matrix[5] = (m[5] + (m[4] - m[8]) * lead) / 2;

  /* A field ends up to a row short of its frame, which must not bring the border into view. */
  double top = m[5] / m[8], bottom = (m[4] * params->out.height + m[5]) / m[8];
  if (field.address_y == TX_ADDRESS_CLIP && top > -TOLERANCE && bottom < picture.height + TOLERANCE)
    field.address_y = TX_ADDRESS_CLAMP_TO_EDGE;
  return field;
}
