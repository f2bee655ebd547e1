#include "kernels/fields/fields.h"

#include "config.h"
#include "kernels/fields/cpu/run.h"
#include "kernels/fields/cuda/plan.h"

bool tx_words_of_format(TxWords *words, const TxFormat *format) {
  const TxComponent *first = &format->components[0];
  TxWordKind halves = format->big_endian ? TX_WORDS_16_BE : TX_WORDS_16_LE;
  if (format->word_bytes == 4) {
    *words = (TxWords){.kind = TX_WORDS_10_10_10_2};
    return first->depth == 10 && !format->big_endian;
  }
  *words = (TxWords){format->word_bytes == 1 ? TX_WORDS_8 : halves, first->shift, first->depth};
  return first->depth >= 8;
}

static const TxPlane *find_field(const TxFieldsRequest *request, int field) {
  const TxPlane *own = request->fields[field], *mirrored = request->fields[TX_N_FIELDS - 1 - field];
  return own ? own : mirrored ? mirrored : request->fields[TX_PRESENT];
}

static bool can_see_motion(const TxPlane *const *fields) {
  bool has_second = fields[TX_SECOND_BEFORE] || fields[TX_SECOND_AFTER];
  return (fields[TX_BEFORE] && fields[TX_AFTER]) ||
         (has_second && (fields[TX_BEFORE] || fields[TX_AFTER]));
}

void tx_fields_prepare(TxFieldsJob *job, const TxFieldsRequest *request) {
  *job = (TxFieldsJob){
      .adapts = can_see_motion(request->fields),
      .rule = {request->words, !request->fields[TX_BEFORE] || !request->fields[TX_AFTER]},
      .n_planes = request->layout->n_planes};
  for (int p = 0; p < job->n_planes; p++) {
    const TxPlaneLayout *size = &request->layout->planes[p];
    TxFieldsPlane *plane = &job->planes[p];
    /* A lone row serves both fields. */
    *plane = (TxFieldsPlane){.out = request->out[p].data,
                             .out_pitch = request->out[p].pitch,
                             .row_bytes = (int)size->row_bytes,
                             .height = size->height,
                             .parity = size->height > 1 ? request->parity : 0};
    for (int field = 0; field < TX_N_FIELDS; field++) {
      TxPlane in = find_field(request, field)[p];
      int first_row = size->height > 1 ? (plane->parity + field) % 2 : 0;
      plane->fields[field] = request->interleaved
                                 ? (TxFieldRows){tx_plane_row(in, first_row), 2 * in.pitch}
                                 : (TxFieldRows){in.data, in.pitch};
    }
  }
}

const TxKernel tx_fields_kernel = {
    .name = "deinterlace",
    .job_size = sizeof(TxFieldsJob),
    .run_cpu = tx_fields_run_cpu,
    .describe_cpu = tx_fields_describe_cpu,
#if TX_HAVE_CUDA
    .plan_cuda = tx_fields_plan_cuda,
#endif
};
