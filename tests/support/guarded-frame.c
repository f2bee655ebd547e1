#include "tests/support/guarded-frame.h"

#include "common/cpu.h"
#include "kernels/sample/math/staged.h"
#include "kernels/sample/plan/field.h"
#include "tests/support/chance.h"
#include "tests/support/colors.h"
#include "tests/support/formats.h"
#include "tests/support/reference/sample.h"

static size_t least_alignment(const TxBackend *backend, const TxFormat *format, int plane) {
  int step = 1;
  for (int c = 0; c < format->n_components; c++)
    if (format->components[c].plane == plane)
      step = MAX(step, format->components[c].step);
  return step == 3 || !g_str_equal(backend->name, "cuda") ? 1 : step;
}

TxGuardedFrame *tx_guarded_frame_new(const TxBackend *backend, GRand *random,
                                     const TxFrameInfo *info) {
  /* Mostly what the fastest paths want, of all planes at once. */
  static const size_t alignments[] = {1, 4, 16, 16, 128, 256};
  size_t alignment = ONE_OF(random, alignments);
  return tx_guarded_frame_new_aligned(backend, random, info, alignment);
}

TxGuardedFrame *tx_guarded_frame_new_aligned(const TxBackend *backend, GRand *random,
                                             const TxFrameInfo *info, size_t alignment) {
  TxGuardedFrame *frame = g_new0(TxGuardedFrame, 1);
  frame->info = *info;
  frame->n_planes = tx_format_n_planes(&info->format);
  for (int p = 0; p < frame->n_planes; p++) {
    TxPlaneShape shape = {.width = tx_frame_plane_row_bytes(info, p),
                          .height = tx_frame_plane_rows(info, p),
                          .alignment = MAX(alignment, least_alignment(backend, &info->format, p))};
    frame->planes[p] = tx_guarded_plane_new(backend, random, shape);
    frame->host[p] = frame->planes[p]->host;
    frame->device[p] = frame->planes[p]->device;
  }
  return frame;
}

void tx_guarded_frame_free(TxGuardedFrame *frame) {
  for (int p = 0; p < frame->n_planes; p++)
    tx_guarded_plane_free(frame->planes[p]);
  g_free(frame);
}

static void sample_cell(const TxSampleJob *job, int p, const TxPart *part, int left, int top) {
  const TxStore *store = &job->output.stores[p];
  TxPatch patch;
  tx_build_patch(&job->item, part, left, top, &patch);
  for (int y = top; y < MIN(top + TX_CELL, part->height); y++) {
    for (int x = left; x < MIN(left + TX_CELL, part->width); x++) {
      TxSlots slots = tx_staged_slots(&job->item, p, &patch, x, y);
      tx_output_write(store, &job->output.targets[store->first_target], &slots, x, y);
    }
  }
}

/* Does a job on the host, one sample at a time, with none of the back ends' shortcuts. */
static void sample_by_definition(const TxSampleJob *job) {
  for (int p = 0; p < job->output.n_stores; p++) {
    const TxPart *part = &job->item.parts[tx_part_of_store(&job->item, p)];
    for (int y = 0; y < part->height; y += TX_CELL)
      for (int x = 0; x < part->width; x += TX_CELL)
        sample_cell(job, p, part, x, y);
  }
}

static void bind(TxSampleJob *job, TxField field, const TxPlane *in, const TxPlane *out) {
  TxPlane in_rows[TX_MAX_PLANES], out_rows[TX_MAX_PLANES];
  tx_field_planes(in, field, in_rows);
  tx_field_planes(out, field, out_rows);
  tx_sample_bind(job, field ? in_rows : in, field ? out_rows : out);
}

/* Zeroes the field that a job must leave alone, as it is in the expected frame. */
static void clear_other_field(TxGuardedFrame *frame, TxField field) {
  for (int p = 0; field && p < frame->n_planes; p++) {
    for (int y = field == TX_TOP_FIELD; y < frame->host[p].height; y += 2)
      memset(tx_plane_row(frame->host[p], y), 0, frame->planes[p]->row_bytes);
    tx_guarded_plane_put(frame->planes[p]);
  }
}

static void assert_same_as_defined(const TxSampleParams *params, const TxGuardedFrame *in,
                                   const TxGuardedPlane *table, const TxGuardedFrame *out) {
  TxPlane expected[TX_MAX_PLANES] = {0};
  for (int p = 0; p < out->n_planes; p++) {
    expected[p] = out->host[p];
    expected[p].data = g_malloc0(expected[p].pitch * expected[p].height);
  }
  TxSampleJob job;
  g_assert_true(tx_sample_prepare(&job, params, NULL));
  bind(&job, params->field, in->host, expected);
  if (table)
    tx_sample_bind_table(&job, table->host);
  sample_by_definition(&job);
  for (int p = 0; p < out->n_planes; p++) {
    tx_test_assert_rows_equal(out->host[p], expected[p], out->planes[p]->row_bytes);
    g_free(expected[p].data);
  }
}

static void log_with_params(const char *domain, GLogLevelFlags level, const char *message,
                            void *params) {
  g_autofree char *description = tx_describe_sample_params(params);
  g_printerr("%s\n  while sampling %s (%s on a CPU)\n", message, description, tx_cpu_name());
}

static TxGuardedPlane *table_new(const TxBackend *backend, GRand *random, const TxWarp *warp,
                                 const double *positions) {
  TxPlaneShape shape = {warp->width, warp->height, warp->width * sizeof(TxTableEntry),
                        .alignment = sizeof(TxTableEntry)};
  TxGuardedPlane *table = tx_guarded_plane_new(backend, random, shape);
  for (int y = 0; y < warp->height; y++)
    for (int x = 0; x < warp->width; x++, positions += 2)
      ((TxTableEntry *)tx_plane_row(table->host, y))[x] =
          tx_table_entry(positions[0], positions[1]);
  tx_guarded_plane_put(table);
  return table;
}

static void fence_inputs(const TxGuardedFrame *in, TxGuardedPlane *table, gboolean up) {
  for (int p = 0; p < in->n_planes; p++)
    tx_guarded_plane_fence(in->planes[p], up);
  if (table)
    tx_guarded_plane_fence(table, up);
}

static void launch_and_fetch(const TxBackend *backend, GRand *random, const TxSampleJob *job,
                             const TxGuardedFrame *in, TxGuardedPlane *table, TxGuardedFrame *out) {
  fence_inputs(in, table, TRUE);
  tx_test_launch(backend, &tx_sample_kernel, job, g_rand_int_range(random, 0, 4));
  fence_inputs(in, table, FALSE);
  for (int p = 0; p < out->n_planes; p++)
    tx_guarded_plane_fetch(out->planes[p]);
}

/* What a frame holds on the host. */
typedef struct Snapshot {
  TxPlane planes[TX_MAX_PLANES];
} Snapshot;

static Snapshot take_snapshot(const TxGuardedFrame *frame) {
  Snapshot snapshot = {0};
  for (int p = 0; p < frame->n_planes; p++) {
    TxPlane *plane = &snapshot.planes[p];
    *plane = frame->host[p];
    plane->data = g_malloc(plane->pitch * plane->height);
    memcpy(plane->data, frame->host[p].data, plane->pitch * plane->height);
  }
  return snapshot;
}

static void clear_snapshot(Snapshot *snapshot) {
  for (int p = 0; p < TX_MAX_PLANES; p++)
    g_free(snapshot->planes[p].data);
}

/* Does the job again with each instruction set below the best, whose result is in `out`. */
static void assert_same_in_lesser_sets(const TxBackend *backend, GRand *random,
                                       const TxSampleJob *job, const TxGuardedFrame *in,
                                       TxGuardedPlane *table, const Snapshot *before,
                                       TxGuardedFrame *out) {
  Snapshot expected = take_snapshot(out);
  const char *best = tx_cpu_name();
  for (const TxCpuSet *set = tx_cpu_sets; set->name != best; set++) {
    for (int p = 0; p < out->n_planes; p++) {
      memcpy(out->host[p].data, before->planes[p].data, out->host[p].pitch * out->host[p].height);
      tx_guarded_plane_put(out->planes[p]);
    }
    tx_cpu_set_mask(set->mask);
    launch_and_fetch(backend, random, job, in, table, out);
    for (int p = 0; p < out->n_planes; p++)
      tx_test_assert_rows_equal(out->host[p], expected.planes[p], out->planes[p]->row_bytes);
  }
  tx_cpu_set_mask(~0u);
  clear_snapshot(&expected);
}

static gboolean stores_by_definition;

void tx_test_store_by_definition(gboolean on) {
  stores_by_definition = on;
}

TxGuardedFrame *tx_test_sample(const TxBackend *backend, GRand *random,
                               const TxSampleParams *params, TxGuardedFrame *in) {
  return tx_test_sample_warped(backend, random, params, NULL, in);
}

TxGuardedFrame *tx_test_sample_warped(const TxBackend *backend, GRand *random,
                                      const TxSampleParams *params, const double *positions,
                                      TxGuardedFrame *in) {
  g_autoptr(TxGuardedPlane) table =
      positions ? table_new(backend, random, &params->warp, positions) : NULL;
  TxGuardedFrame *out = tx_guarded_frame_new(backend, random, &params->out);
  guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, log_with_params,
                                    (void *)params);
  for (int p = 0; p < in->n_planes; p++)
    tx_guarded_plane_put(in->planes[p]);

  g_autoptr(GError) error = NULL;
  TxSampleJob job;
  if (!tx_sample_prepare(&job, params, &error))
    g_error("%s", error->message);
  bool keeps_format =
      job.item.method <= TX_METHOD_WEIGHTED || job.item.keeps_channels || job.item.keeps_packing;
  for (int p = 0; stores_by_definition && !keeps_format && p < job.output.n_stores; p++)
    job.output.stores[p].packing = TX_PACKING_BY_DEFINITION;
  clear_other_field(out, params->field);
  bind(&job, params->field, in->device, out->device);
  if (table)
    tx_sample_bind_table(&job, table->device);
  g_auto(TxTestTables) stage_tables = tx_test_bind_stages(backend, params->color, &job.item);
  Snapshot before = take_snapshot(out);
  launch_and_fetch(backend, random, &job, in, table, out);

  gboolean trigonometric =
      params->warp.kind == TX_WARP_FISHEYE || params->warp.kind == TX_WARP_EQUIRECT;
  bool is_cuda = g_str_equal(backend->name, "cuda");
  if (!tx_warp_is_panoramic(&params->warp) && !(trigonometric && is_cuda))
    assert_same_as_defined(params, in, table, out);
  if (g_str_equal(backend->name, "cpu"))
    assert_same_in_lesser_sets(backend, random, &job, in, table, &before, out);
  clear_snapshot(&before);
  g_log_remove_handler(NULL, handler);
  return out;
}
