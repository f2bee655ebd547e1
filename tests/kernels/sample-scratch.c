/* The CPU sampler's scratch memory. The linker routes its allocations through this file. */
#include <stdatomic.h>

#include "common/host-memory.h"
#include "common/workers.h"
#include "kernels/sample/cpu/scratch.h"
#include "tests/support/formats.h"
#include "tests/support/guarded-frame.h"

#define MOST_THREADS 3

typedef struct Case {
  const char *name;
  TxFilter filter;
  bool turned;
} Case;

static atomic_int n_calls, failing_call;
static atomic_size_t bytes_taken;

uint8_t *__real_tx_host_alloc(size_t size, GError **error);
uint8_t *__wrap_tx_host_alloc(size_t size, GError **error);

uint8_t *__wrap_tx_host_alloc(size_t size, GError **error) {
  bytes_taken += size;
  return ++n_calls == failing_call ? NULL : __real_tx_host_alloc(size, error);
}

/* Halves a square frame. Allocation number `failing`, counted from 1, fails. */
static gboolean halve(const TxBackend *backend, const Case *self, int side, int failing,
                      int n_threads, GError **error) {
  TxSampleParams params = {.in = tx_test_frame_info("NV12", 2 * side, 2 * side),
                           .out = tx_test_frame_info("RGBA", side, side),
                           .filter = self->filter};
  params.matrix[self->turned ? 1 : 0] = params.matrix[self->turned ? 3 : 4] = 2;
  params.matrix[8] = 1;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(TxGuardedFrame) in = tx_guarded_frame_new(backend, random, &params.in);
  g_autoptr(TxGuardedFrame) out = tx_guarded_frame_new(backend, random, &params.out);
  TxSampleJob job;
  g_assert_true(tx_sample_prepare(&job, &params, NULL));
  tx_sample_bind(&job, in->host, out->host);

  n_calls = 0;
  bytes_taken = 0;
  failing_call = failing;
  gboolean done = tx_sample_kernel.run_cpu(&job, TX_THREADS(n_threads), error);
  failing_call = 0;
  return done;
}

/* It waits for the others, so that no thread takes two tasks. */
static void free_own_scratch(void *data, int task) {
  atomic_int *n_freed = data;
  tx_cpu_scratch_trim(tx_cpu_scratch_of_thread(), 0);
  for (++*n_freed; *n_freed < MOST_THREADS;)
    g_thread_yield();
}

/* That of the workers too, which may take all of a frame's tiles. */
static void free_scratch(void) {
  atomic_int n_freed = 0;
  tx_workers_run(MOST_THREADS, MOST_THREADS, free_own_scratch, &n_freed);
}

static void test_failure(const TxBackend *backend, const void *data) {
  for (int n_threads = 1; n_threads <= MOST_THREADS; n_threads += 2) {
    int failing = 1;
    for (;; failing++) {
      g_autoptr(GError) error = NULL;
      free_scratch();
      if (halve(backend, data, 48, failing, n_threads, &error))
        break;
      g_assert_error(error, TX_ERROR, TX_ERROR_NO_MEMORY);
    }
    g_assert_cmpint(failing, >, 1);
    g_assert_cmpint(n_calls, <, failing);
  }
}

static void test_growth(const TxBackend *backend, const void *data) {
  free_scratch();
  g_assert_true(halve(backend, data, 320, 0, 1, NULL));
  size_t for_small_frame = bytes_taken;
  free_scratch();
  g_assert_true(halve(backend, data, 960, 0, 1, NULL));
  g_assert_cmpuint(bytes_taken, <=, 2 * for_small_frame);
}

static void test_reuse(const TxBackend *backend, const void *data) {
  g_assert_true(halve(backend, data, 320, 0, 1, NULL));
  g_assert_true(halve(backend, data, 320, 0, 1, NULL));
  g_assert_cmpint(n_calls, ==, 0);
}

int main(int argc, char **argv) {
  static const Case cases[] = {{"linear", TX_FILTER_LINEAR, false},
                               {"linear-turned", TX_FILTER_LINEAR, true},
                               {"cubic", TX_FILTER_CUBIC, false},
                               {"cubic-turned", TX_FILTER_CUBIC, true}};
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *failure = g_strconcat("/sample/scratch/failure/", cases[i].name, NULL);
    g_autofree char *growth = g_strconcat("/sample/scratch/growth/", cases[i].name, NULL);
    g_autofree char *reuse = g_strconcat("/sample/scratch/reuse/", cases[i].name, NULL);
    tx_test_add_cpu_backends(reuse, test_reuse, &cases[i]);
    tx_test_add_cpu_backends(failure, test_failure, &cases[i]);
    tx_test_add_cpu_backends(growth, test_growth, &cases[i]);
  }
  return g_test_run();
}
