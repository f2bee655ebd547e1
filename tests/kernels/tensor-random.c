/* Seeded batches on every back end: against the reference, and against the bytes of the definition.
 */
#include "kernels/sample/math/sample.h"
#include "tests/support/chance.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"
#include "tests/support/random-warp.h"
#include "tests/support/reference/tensor.h"

enum {
  MOST_FRAMES = 3,
  MOST_ITEMS = 100,
};

typedef struct Family {
  const char *name;
  const char *kernel; /* on a GPU; NULL: any, and the frames are chosen without regard to it */
  int n_batches, n_items;
  int frame_side, item_side; /* at most */
  TxFilter least_filter, greatest_filter;
  TxMatch match; /* auto: any */
  bool warped;
} Family;

static const Family families[] = {
    {"linear", "tx_tensor_linear", 100, 3, 150, 80, TX_FILTER_LINEAR, TX_FILTER_LINEAR,
     .match = TX_MATCH_OPENCV},
    {"wide", "tx_tensor_wide", 100, 3, 100, 50, TX_FILTER_CUBIC,
     .greatest_filter = TX_FILTER_LANCZOS},
    {"antialias", NULL, 60, 4, 120, 70, TX_FILTER_LINEAR, TX_FILTER_LINEAR,
     .match = TX_MATCH_PILLOW},
    {"many-linear", "tx_tensor_linear_sent", 3, MOST_ITEMS, 60, 40, TX_FILTER_LINEAR,
     TX_FILTER_LINEAR, .match = TX_MATCH_OPENCV},
    {"many-wide", "tx_tensor_wide_sent", 3, MOST_ITEMS, 50, 30, TX_FILTER_CUBIC,
     .greatest_filter = TX_FILTER_CUBIC},
    {"nearest", "tx_tensor_any", 60, 2, 150, 80, TX_FILTER_NEAREST,
     .greatest_filter = TX_FILTER_NEAREST},
    {"tiny", NULL, 200, 3, 5, 5, TX_FILTER_NEAREST, .greatest_filter = TX_FILTER_LANCZOS},
    {"steep", NULL, 20, 2, 400, 9, TX_FILTER_LINEAR, .greatest_filter = TX_FILTER_LANCZOS},
    {"warped", "tx_tensor_any", 60, 2, 80, 70, TX_FILTER_NEAREST, TX_FILTER_LANCZOS,
     .warped = true},
};

static int between(GRand *random, int least, int most) {
  return g_rand_int_range(random, least, most + 1);
}

static TxTensorSettings choose_settings(GRand *random, const Family *family) {
  int least_side = family->kernel ? 12 : 1;
  TxTensorSettings settings = TX_TENSOR_DEFAULTS;
  settings.width = between(random, least_side, family->item_side);
  settings.height = between(random, least_side, family->item_side);
  settings.dtype = one_in(random, 2) ? TX_DTYPE_FLOAT32 : between(random, 1, 3);
  settings.layout = between(random, 0, 1);
  settings.channels = between(random, 0, 2);
  settings.scale = one_in(random, 4) ? 1 : settings.scale;
  for (int n = one_in(random, 2) ? tx_tensor_n_channels(&settings) : between(random, 0, 1); n > 0;
       n--) {
    tx_number_list_append(&settings.mean, g_rand_double(random));
    tx_number_list_append(&settings.std, g_rand_double_range(random, 0.2, 2));
  }
  settings.resize = between(random, 0, 2);
  settings.shortest_edge = one_in(random, 2) ? between(random, least_side, family->item_side) : 0;
  if (one_in(random, 4)) {
    settings.resized_width = between(random, least_side, family->item_side);
    settings.resized_height = between(random, least_side, family->item_side);
  }
  settings.align = between(random, 0, 1);
  settings.border_argb = g_rand_int(random);
  settings.filter = between(random, family->least_filter, family->greatest_filter);
  settings.match = family->match ? family->match : (TxMatch)between(random, 0, 3);
  return settings;
}

static TxRect choose_part(GRand *random, int width, int height) {
  TxRect part = {0, 0, between(random, 1, width), between(random, 1, height)};
  part.x = between(random, 0, width - part.width);
  part.y = between(random, 0, height - part.height);
  return part;
}

typedef struct Frame {
  TxSampleParams params;
  TxTensorInput input;
  TxTensorMemo memo;
  TxGuardedFrame *planes;
} Frame;

/* As real frames have, and as the fast kernels want. */
static void match_pitches(const TxBackend *backend, GRand *random, TxGuardedFrame *frame) {
  for (int p = 1; frame->n_planes >= 3 && p < 3; p++) {
    TxPlane before = frame->host[p - 1];
    if (frame->host[p].width != before.width)
      continue;
    TxPlaneShape shape = {before.width, frame->host[p].height, .pitch = before.pitch,
                          .alignment = frame->info.format.word_bytes};
    tx_guarded_plane_free(frame->planes[p]);
    frame->planes[p] = tx_guarded_plane_new(backend, random, shape);
    frame->host[p] = frame->planes[p]->host;
    frame->device[p] = frame->planes[p]->device;
  }
}

/* Those have no fast kernel. */
static bool has_unequal_depths(const TxFormat *format) {
  return tx_component_depth(format, 1) != tx_component_depth(format, 0) ||
         tx_component_depth(format, TX_ALPHA) != tx_component_depth(format, 0);
}

static void choose_frame(Frame *frame, const TxBackend *backend, GRand *random,
                         const Family *family) {
  TxFrameInfo in;
  do {
    const char *format = one_in(random, 4)
                             ? "NV12"
                             : tx_test_formats[between(random, 0, tx_test_n_formats - 1)].name;
    in = tx_test_frame_info(format, between(random, 1, family->frame_side),
                            between(random, 1, family->frame_side));
  } while (family->kernel && has_unequal_depths(&in.format));
  in.color.cosited_x = one_in(random, 2);
  in.color.cosited_y = one_in(random, 4);
  in.color.full_range ^= one_in(random, 4);
  *frame = (Frame){.params = {.in = in},
                   .input = {&frame->params, one_in(random, 2) ? between(random, 0, 7) : 0,
                             .memo = &frame->memo},
                   .planes = tx_guarded_frame_new(backend, random, &in)};
  if (one_in(random, 3))
    frame->params.crop = choose_part(random, in.width, in.height);
  if (one_in(random, 4)) {
    frame->input.par_n = between(random, 3, 6);
    frame->input.par_d = between(random, 3, 6);
  }
  if (family->kernel || one_in(random, 2))
    match_pitches(backend, random, frame->planes);
}

typedef struct Item {
  TxTensorCheck check;
  TxRect region;
  TxMatrix matrix;
} Item;

static TxMatrix choose_matrix(GRand *random, const TxFrameInfo *in,
                              const TxTensorSettings *settings) {
  double angle = one_in(random, 4) ? 0 : g_rand_double_range(random, -G_PI, G_PI);
  double scale = g_rand_double_range(random, 0.3, 2), c = scale * cos(angle),
         s = scale * sin(angle);
  return tx_matrix_compose(tx_matrix_affine(c, -s, g_rand_double(random) * in->width, s, c,
                                            g_rand_double(random) * in->height),
                           tx_matrix_shift(-settings->width / 2.0, -settings->height / 2.0));
}

/* The first of a batch is a whole picture or a warped one, so that it decides the kernel. */
static void choose_item(Item *item, TxSampleItem *prepared, GRand *random, const Family *family,
                        const TxTensor *tensor, const Frame *frame, bool first) {
  const TxFrameInfo *in = &frame->params.in;
  g_autoptr(GError) error = NULL;
  item->check = (TxTensorCheck){
      .settings = &tensor->settings, .input = &frame->input, .in = frame->planes->host};
  if (!first && one_in(random, 10)) {
    item->check.input = NULL;
    tx_tensor_border_item(tensor, prepared);
    return;
  }
  if (family->warped && (first || one_in(random, 2))) {
    item->matrix = choose_matrix(random, in, &tensor->settings);
    item->check.warped = &item->matrix;
    tx_tensor_warped_item(tensor, &frame->input, &item->matrix, prepared, &error);
  } else {
    item->region = choose_part(random, in->width + 6, in->height + 6);
    item->region.x -= 3;
    item->region.y -= 3;
    item->check.region = first || one_in(random, 4) ? NULL : &item->region;
    item->check.to_frame = &item->matrix;
    tx_tensor_item(tensor, &frame->input, item->check.region, prepared, &item->matrix, &error);
  }
  g_assert_no_error(error);
  tx_item_bind(prepared, frame->planes->device);
}

static TxSampleItem prepare_without_memo(const TxTensor *tensor, const TxTensorCheck *check) {
  TxSampleItem item;
  if (!check->input) {
    tx_tensor_border_item(tensor, &item);
    return item;
  }
  TxTensorInput input = *check->input;
  input.memo = NULL;
  g_assert_true(check->warped ? tx_tensor_warped_item(tensor, &input, check->warped, &item, NULL)
                              : tx_tensor_item(tensor, &input, check->region, &item, NULL, NULL));
  return item;
}

/* With none of the back ends' shortcuts. */
static void make_by_definition(TxTensor tensor, TxSampleItem item, const TxPlane *in, uint8_t *to) {
  tx_item_bind(&item, in);
  tx_tensor_bind(&tensor, to);
  const TxPart *part = &item.parts[0];
  for (int top = 0; top < part->height; top += TX_CELL) {
    for (int left = 0; left < part->width; left += TX_CELL) {
      TxPatch patch;
      tx_build_patch(&item, part, left, top, &patch);
      for (int y = top; y < MIN(top + TX_CELL, part->height); y++) {
        for (int x = left; x < MIN(left + TX_CELL, part->width); x++) {
          TxSlots slots = tx_sample_slots(&item, 0, &patch, x, y);
          tx_output_write(tensor.output.stores, tensor.output.targets, &slots, x, y);
        }
      }
    }
  }
}

/* Gives a plane with one row for each slot, whose slots after the items are zero. */
static TxGuardedPlane *launch(const TxBackend *backend, GRand *random, TxBatcher *batcher,
                              TxTensor *tensor, const TxSampleItem *items, int n_items) {
  TxPlaneShape shape = {(int)tensor->slot_bytes, tensor->n_slots, .pitch = tensor->slot_bytes,
                        .alignment = tx_dtype_bytes(tensor->settings.dtype)};
  TxGuardedPlane *out = tx_guarded_plane_new(backend, random, shape);
  tx_tensor_bind(tensor, out->device.data);
  g_autoptr(GError) error = NULL;
  tx_batcher_launch(batcher, backend->stream, &tensor->output, items, n_items,
                    TX_THREADS(between(random, 0, 3)), &error);
  g_assert_no_error(error);
  tx_guarded_plane_fetch(out);
  for (size_t i = n_items * tensor->slot_bytes; i < tensor->bytes; i++)
    if (out->host.data[i] != 0)
      g_error("byte %zu is not zero, though only %d slots are used", i, n_items);
  return out;
}

static void assert_as_defined(const TxTensor *tensor, const TxSampleItem *item, const TxPlane *in,
                              uint8_t *made) {
  g_autofree uint8_t *expected = g_malloc(tensor->slot_bytes);
  make_by_definition(*tensor, *item, in, expected);
  tx_test_assert_rows_equal((TxPlane){.data = made, .height = 1},
                            (TxPlane){.data = expected, .height = 1}, tensor->slot_bytes);
}

static void fence_frames(const Frame *frames, int n_frames, gboolean up) {
  for (const Frame *frame = frames; frame < frames + n_frames; frame++)
    for (int p = 0; p < frame->planes->n_planes; p++)
      tx_guarded_plane_fence(frame->planes->planes[p], up);
}

static void check_batch(const TxBackend *backend, TxBatcher *batcher, const Family *family,
                        int seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(family->name) + seed);
  TxTensorSettings settings = choose_settings(random, family);
  int n_frames = between(random, 1, MOST_FRAMES), n_items = family->n_items;
  TxTensor tensor;
  g_assert_true(tx_tensor_prepare(&tensor, &settings, n_items + between(random, 0, 2), NULL));
  Frame frames[MOST_FRAMES] = {0};
  g_assert(n_frames > 0);
  for (int f = 0; f < n_frames; f++)
    choose_frame(&frames[f], backend, random, family);
  Item *items = g_new(Item, n_items);
  TxSampleItem *prepared = g_new(TxSampleItem, n_items);
  for (int i = 0; i < n_items; i++)
    choose_item(&items[i], &prepared[i], random, family, &tensor, &frames[i % n_frames], i == 0);

  fence_frames(frames, n_frames, TRUE);
  g_autoptr(TxGuardedPlane) out = launch(backend, random, batcher, &tensor, prepared, n_items);
  fence_frames(frames, n_frames, FALSE);
  for (int i = 0; i < n_items; i++) {
    g_autoptr(GError) error = NULL;
    items[i].check.item = tx_plane_row(out->host, i);
    if (!tx_check_tensor_item(&items[i].check, &error))
      g_error("batch %d, item %d: %s", seed, i, error->message);
    TxSampleItem afresh = prepare_without_memo(&tensor, &items[i].check);
    assert_as_defined(&tensor, &afresh, items[i].check.in, tx_plane_row(out->host, i));
  }
  for (int f = 0; f < n_frames; f++)
    tx_guarded_frame_free(frames[f].planes);
  g_free(prepared);
  g_free(items);
}

static void test_family(const TxBackend *backend, const void *data) {
  const Family *family = data;
  g_autoptr(TxBatcher) batcher = tx_batcher_new(backend->device);
  int n_batches = g_test_quick() ? tx_div_up(family->n_batches, 2) : 5 * family->n_batches,
      n_taken = 0;
  for (int seed = 0; seed < n_batches; seed++) {
    check_batch(backend, batcher, family, seed);
    g_autofree char *way = tx_batcher_describe(batcher);
    n_taken += g_strcmp0(way, family->kernel) == 0;
  }
  /* A few hit their samples, or reduce too much. */
  if (family->kernel && tx_device_gpu_info(backend->device))
    g_assert_cmpint(n_taken, >=, 0.9 * n_batches);
}

static void test_no_items(const TxBackend *backend, const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TxBatcher) batcher = tx_batcher_new(backend->device);
  for (int i = 0; i < 8; i++) {
    TxTensorSettings settings = choose_settings(random, &families[0]);
    TxTensor tensor;
    g_assert_true(tx_tensor_prepare(&tensor, &settings, 1 + i, NULL));
    tx_guarded_plane_free(launch(backend, random, batcher, &tensor, NULL, 0));
  }
}

/* As 8-bit RGB, such an item is a frame that the sampler's reference can judge. */
static void test_behind_a_lens(const TxBackend *backend, const void *data) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autoptr(TxBatcher) batcher = tx_batcher_new(backend->device);
  for (int i = 0; i < 12; i++) {
    TxShape shape = {between(random, 60, 160), between(random, 60, 120), 1, 1};
    TxWarpCase lens = {
        .params = {.in = tx_test_frame_info(i % 2 ? "NV12" : "BGRx", shape.width, shape.height),
                   .out = tx_test_frame_info("RGB", 70, 66),
                   .filter = TX_FILTER_LINEAR + i % 3,
                   .antialias = true,
                   .border_argb = g_rand_int(random)}};
    lens.params.warp = tx_random_warp(random, TX_WARP_PINHOLE, shape, shape, &lens);
    TxTensorSettings settings = {70,
                                 66,
                                 TX_DTYPE_UINT8,
                                 TX_TENSOR_NHWC,
                                 .resize = TX_RESIZE_LETTERBOX,
                                 .border_argb = lens.params.border_argb,
                                 .filter = lens.params.filter,
                                 .match = TX_MATCH_PILLOW};
    TxTensor tensor;
    TxSampleItem item;
    TxMatrix to_frame;
    TxRect region = {between(random, 0, 20), between(random, 0, 20), 40, 35};
    g_assert_true(tx_tensor_prepare(&tensor, &settings, 1, NULL));
    g_assert_true(tx_tensor_item(&tensor, &(TxTensorInput){&lens.params, i % 8, 1, 1, NULL},
                                 &region, &item, &to_frame, NULL));
    g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &lens.params.in);
    tx_item_bind(&item, in->device);
    g_autoptr(TxGuardedPlane) out = launch(backend, random, batcher, &tensor, &item, 1);
    assert_as_defined(&tensor, &item, in->host, out->host.data);

    lens.params.crop = region;
    memcpy(lens.params.matrix, tx_matrix_compose(tx_matrix_shift(-region.x, -region.y), to_frame).m,
           sizeof to_frame.m);
    TxSampleParams params = tx_warp_case_check_params(&lens);
    TxPlane frame = {out->host.data, 3 * (size_t)settings.width, settings.width, settings.height};
    g_autoptr(GError) error = NULL;
    tx_check_sample(
        &(TxSampleCheck){&params, in->host, &frame, tx_warp_case_map, &lens, .max_samples = 500},
        &error);
    g_assert_no_error(error);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
    g_autofree char *path = g_strconcat("/tensor-random/", families[i].name, NULL);
    tx_test_add_backends(path, test_family, &families[i]);
  }
  tx_test_add_backends("/tensor-random/no-items", test_no_items, NULL);
  tx_test_add_backends("/tensor-random/behind-a-lens", test_behind_a_lens, NULL);
  return g_test_run();
}
