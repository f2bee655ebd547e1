/* Deinterlacing: a frame from a field and its neighbours. Every back end gives the same bytes. */
#pragma once

#include "common/device/kernel.h"
#include "common/layout.h"
#include "kernels/color/format.h"
#include "kernels/fields/job.h"

/* False for a format that cannot be deinterlaced. */
bool tx_words_of_format(TxWords *words, const TxFormat *format);

typedef struct TxFieldsRequest {
  TxWords words;
  const TxFrameLayout *layout; /* of the output, for the sizes of its planes */
  int parity;                  /* of the present field: 0 for the top one */
  bool interleaved;            /* whether an input's planes hold a frame, or just the field */
  /* The planes that hold each field, or NULL for a neighbour that there is not. Those of the other
   * side then stand in for it, and without two fields to compare the present one is used alone. */
  const TxPlane *fields[TX_N_FIELDS];
  const TxPlane *out;
} TxFieldsRequest;

/* Fills in a job for tx_fields_kernel. On a GPU addresses and pitches are multiples of 4. The
 * padding of rows is neither read nor written. */
void tx_fields_prepare(TxFieldsJob *job, const TxFieldsRequest *request);

extern const TxKernel tx_fields_kernel;
