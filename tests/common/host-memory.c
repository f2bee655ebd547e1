/* Staging copies, at sizes on both sides of the one from which they are sliced. */
#include "common/host-memory.h"
#include "tests/support/guarded-plane.h"

static void test_stage(void) {
  TxBackend cpu = {.device = tx_device_new_cpu()};
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  for (int round = 0; round < 100; round++) {
    TxFrameLayout layout = {.n_planes = g_rand_int_range(random, 1, TX_MAX_PLANES + 1)};
    TxGuardedPlane *sources[TX_MAX_PLANES], *targets[TX_MAX_PLANES];
    TxPlane from[TX_MAX_PLANES], to[TX_MAX_PLANES];
    for (int i = 0; i < layout.n_planes; i++) {
      gboolean one_row = round % 5 == 0;
      TxPlaneShape shape = {.width = g_rand_int_range(random, 1, one_row ? 1500000 : 1500),
                            .height = one_row ? 1 : g_rand_int_range(random, 1, 1000)};
      sources[i] = tx_guarded_plane_new(&cpu, random, shape);
      targets[i] = tx_guarded_plane_new(&cpu, random, shape);
      layout.planes[i] = (TxPlaneLayout){.row_bytes = (size_t)shape.width, .height = shape.height};
      from[i] = sources[i]->device;
      to[i] = targets[i]->device;
    }
    tx_host_stage(&layout, to, from, round % 4);
    for (int i = 0; i < layout.n_planes; i++) {
      tx_guarded_plane_fetch(targets[i]);
      tx_test_assert_rows_equal(targets[i]->host, sources[i]->host, layout.planes[i].row_bytes);
      tx_guarded_plane_free(sources[i]);
      tx_guarded_plane_free(targets[i]);
    }
  }
  tx_device_unref(cpu.device);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/host-memory/stage", test_stage);
  return g_test_run();
}
