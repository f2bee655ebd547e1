#include "tests/support/backends.h"

#include <string.h>

#include "common/cpu.h"
#include "common/workers.h"

typedef struct Case {
  const TxCpuSet *set; /* NULL for the GPU */
  TxBackendTest test;
  const void *data;
} Case;

TxDevice *tx_test_gpu(void) {
  static TxDevice *gpu;
  g_autoptr(GError) error = NULL;
  if (!gpu)
    gpu = tx_device_new_cuda(0, &error);
  if (g_error_matches(error, TX_ERROR, TX_ERROR_NO_DEVICE))
    g_test_skip(error->message);
  else
    g_assert_no_error(error);
  return gpu;
}

static void run_on(const Case *self, TxDevice *device) {
  g_autoptr(GError) error = NULL;
  TxBackend backend = {self->set ? self->set->name : "cuda", device,
                       tx_device_new_stream(device, &error)};
  g_assert_no_error(error);
  tx_cpu_set_mask(self->set ? self->set->mask : 0);
  tx_workers_set_eager(true);
  self->test(&backend, self->data);
  tx_workers_set_eager(false);
  tx_cpu_set_mask(~0u);
  tx_device_finish(device, backend.stream, &error);
  g_assert_no_error(error);
  tx_device_free_stream(device, backend.stream);
}

static void run_case(const void *data) {
  const Case *self = data;
  if (!self->set) {
    TxDevice *gpu = tx_test_gpu();
    if (gpu)
      run_on(self, gpu);
  } else if (self->set->flag & ~tx_cpu_flags()) {
    g_test_skip("the processor lacks these instructions");
  } else {
    TxDevice *cpu = tx_device_new_cpu();
    run_on(self, cpu);
    tx_device_unref(cpu);
  }
}

static void add_case(const char *path, const TxCpuSet *set, TxBackendTest test, const void *data) {
  g_autofree char *full_path = g_strconcat(path, "/", set ? set->name : "cuda", NULL);
  /* Kept to the end, since GLib would free only those that it runs. */
  static GPtrArray *cases;
  if (!cases)
    cases = g_ptr_array_new();
  Case *self = g_new(Case, 1);
  *self = (Case){set, test, data};
  g_ptr_array_add(cases, self);
  g_test_add_data_func(full_path, self, run_case);
}

void tx_test_add_cpu_backends(const char *path, TxBackendTest test, const void *data) {
  for (int i = 0; i < tx_cpu_n_sets; i++)
    add_case(path, &tx_cpu_sets[i], test, data);
}

void tx_test_add_backends(const char *path, TxBackendTest test, const void *data) {
  tx_test_add_cpu_backends(path, test, data);
  add_case(path, NULL, test, data);
}

void tx_test_add_sampling_backends(const char *path, TxBackendTest test, const void *data) {
  static const TxCpuSet all = {"cpu", 0, ~0u};
  add_case(path, &all, test, data);
  add_case(path, NULL, test, data);
}

/* So that machines without a GPU run the planners too. */
static void assert_launchable(const TxKernel *kernel, const void *job) {
  g_autofree void *copy = memcpy(g_malloc(kernel->job_size), job, kernel->job_size);
  TxCudaLaunch launch = kernel->plan_cuda(copy, &(TxGpuInfo){.n_multiprocessors = 132});
  g_assert_nonnull(launch.function);
  g_assert_cmpint((int)launch.grid[0], >, 0);
  g_assert_cmpuint(launch.block[0], <=, 1024);
  g_assert_cmpuint(launch.shared_bytes, <=, 48 << 10);
}

void tx_test_launch(const TxBackend *backend, const TxKernel *kernel, const void *job,
                    int n_threads) {
  if (kernel->plan_cuda)
    assert_launchable(kernel, job);
  g_autoptr(GError) error = NULL;
  if (tx_device_launch(backend->device, backend->stream, kernel, job, TX_THREADS(n_threads),
                       &error))
    tx_device_finish(backend->device, backend->stream, &error);
  g_assert_no_error(error);
}

void tx_test_run_in_plain_c(const TxKernel *kernel, const void *job) {
  unsigned flags = tx_cpu_flags();
  tx_cpu_set_mask(0);
  g_assert_true(kernel->run_cpu(job, TX_THREADS(1), NULL));
  tx_cpu_set_mask(flags);
}

void tx_test_assert_route(const TxKernel *kernel, const void *job, const char *cpu,
                          const char *cuda) {
  g_autofree char *route = tx_kernel_describe(kernel, job, NULL);
  g_assert_true(g_str_has_suffix(route, cpu));
  if (kernel->plan_cuda) {
    g_autofree char *function =
        tx_kernel_describe(kernel, job, &(TxGpuInfo){.n_multiprocessors = 132});
    g_assert_cmpstr(function, ==, cuda);
  }
}
