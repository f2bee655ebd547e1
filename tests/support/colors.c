#include "tests/support/colors.h"

#include <string.h>

#include "tests/support/chance.h"

static TxColorSpace random_space(GRand *random) {
  static const TxTransfer transfers[] = {
      TX_TRANSFER_STANDARD, TX_TRANSFER_STANDARD, TX_TRANSFER_SRGB, TX_TRANSFER_LINEAR,
      TX_TRANSFER_PQ,       TX_TRANSFER_PQ,       TX_TRANSFER_HLG};
  TxColorSpace space = {.transfer = ONE_OF(random, transfers)};
  space.primaries = g_rand_int_range(random, TX_PRIMARIES_BT709, TX_PRIMARIES_ADOBE_RGB + 1);
  return space;
}

static TxLutAxes random_axes(GRand *random, int size) {
  TxLutAxes axes = TX_TEST_AXES(size);
  for (int c = one_in(random, 3) ? 0 : 3; c < 3; c++) {
    axes.low[c] = g_rand_double_range(random, -0.2, 0.2);
    axes.high[c] = g_rand_double_range(random, 0.8, 1.5);
  }
  return axes;
}

TxTestColor tx_test_random_color(GRand *random) {
  TxTestColor color = {.request.in = random_space(random)};
  TxColorRequest *request = &color.request;
  request->out = one_in(random, 4) ? request->in : random_space(random);
  request->stated_peak = one_in(random, 2) ? g_rand_int_range(random, 100, 10001) : 0;
  request->settings.tone_mapping = one_in(random, 4) ? g_rand_int_range(random, 1, 3) : 0;
  request->settings.reference_white = one_in(random, 3) ? exp(g_rand_double(random) * 9) : 0;
  request->settings.source_peak = one_in(random, 4) ? g_rand_int_range(random, 100, 10001) : 0;
  if (request->in.primaries == request->out.primaries || one_in(random, 5)) {
    int tables = g_rand_int_range(random, 0, 4);
    if (tables < 2)
      color.lut.shaper = random_axes(random, g_rand_int_range(random, 2, 300));
    if (tables > 0)
      color.lut.cube = random_axes(random, g_rand_int_range(random, 2, 12));
    color.lut.swing = one_in(random, 3) ? 0.7 : 0.2;
  }
  return color;
}

static void entry_at(const TxTestLut *lut, size_t index, double rgb[3]) {
  int i = (int)index - lut->shaper.size, n = MAX(lut->cube.size, 1);
  for (int c = 0; c < 3; c++)
    rgb[c] = i < 0 ? tx_test_shaper_entry(lut, c, (int)index)
                   : tx_test_cube_entry(lut, c, (int[3]){i % n, i / n % n, i / n / n});
}

static GBytes *lut_bytes(const TxTestLut *recipe) {
  TxLut *lut = tx_lut_new(&recipe->shaper, &recipe->cube, NULL);
  for (size_t i = 0; i < tx_lut_n_entries(recipe->shaper.size, recipe->cube.size); i++) {
    double rgb[3];
    entry_at(recipe, i, rgb);
    lut->entries[i] = (TxVector){{(float)rgb[0], (float)rgb[1], (float)rgb[2]}};
  }
  return tx_lut_finish(lut);
}

TxColorPlan *tx_test_color_plan(const TxTestColor *color) {
  g_autoptr(GBytes) lut =
      color->lut.shaper.size || color->lut.cube.size ? lut_bytes(&color->lut) : NULL;
  TxColorRequest request = color->request;
  request.settings.lut = lut;
  return tx_color_plan(&request, NULL);
}

static void append_axes(GString *text, const char *kind, const TxLutAxes *axes, bool alone) {
  if (axes->size == 0)
    return;
  g_string_append_printf(text, "LUT_%s_SIZE %d\n", kind, axes->size);
  if (alone)
    g_string_append_printf(text, "DOMAIN_MIN %.9f %.9f %.9f\nDOMAIN_MAX %.9f %.9f %.9f\n",
                           axes->low[0], axes->low[1], axes->low[2], axes->high[0], axes->high[1],
                           axes->high[2]);
  else
    g_string_append_printf(text, "LUT_%s_INPUT_RANGE %.9f %.9f\n", kind, axes->low[0],
                           axes->high[0]);
}

char *tx_test_lut_text(const TxTestLut *lut) {
  GString *text = g_string_new(NULL);
  append_axes(text, "1D", &lut->shaper, lut->cube.size == 0);
  append_axes(text, "3D", &lut->cube, lut->shaper.size == 0);
  for (size_t i = 0; i < tx_lut_n_entries(lut->shaper.size, lut->cube.size); i++) {
    double rgb[3];
    entry_at(lut, i, rgb);
    g_string_append_printf(text, "%.9f %.9f %.9f\n", rgb[0], rgb[1], rgb[2]);
  }
  return g_string_free(text, FALSE);
}

static TxGuardedPlane *upload(const TxBackend *backend, GBytes *bytes) {
  if (!bytes)
    return NULL;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  gsize size;
  const void *data = g_bytes_get_data(bytes, &size);
  TxGuardedPlane *plane = tx_guarded_plane_new(
      backend, random, (TxPlaneShape){(int)size, 1, .alignment = sizeof(TxVector)});
  memcpy(plane->host.data, data, size);
  tx_guarded_plane_put(plane);
  return plane;
}

TxTestTables tx_test_bind_stages(const TxBackend *backend, const TxColorPlan *plan,
                                 TxSampleItem *item) {
  if (!plan)
    return (TxTestTables){0};
  TxTestTables tables = {upload(backend, plan->segments),
                         upload(backend, plan->request.settings.lut)};
  tx_item_bind_stages(item, tables.segments ? tables.segments->device.data : NULL,
                      tables.lut ? tables.lut->device.data : NULL);
  return tables;
}

void tx_test_tables_clear(TxTestTables *tables) {
  g_clear_pointer(&tables->segments, tx_guarded_plane_free);
  g_clear_pointer(&tables->lut, tx_guarded_plane_free);
}
