#include "common/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include <glib.h>

enum {
  MAX_THREADS = 256,
  MAX_PROCESSORS = 8192, /* Linux's limit. It refuses a mask too small for the machine. */
  /* Waking a thread can take as long as a batch does, above all in a virtual machine. So after
   * several short waits in a row a worker stays awake. A stream that is paced lets it sleep. */
  SHORT_WAIT_US = 500,
  SHORT_WAITS_TO_STAY_AWAKE = 4,
  LEAST_SHARE_US = 60, /* of a thread that is worth waking, and moving data to its cache */
};

typedef struct Batch {
  TxTaskFunc func;
  void *data;
  int n_tasks;
  atomic_int next_task;
  int seats;  /* workers that may still join */
  int seated; /* workers that are running its tasks */
  gint64 posted;
  pthread_cond_t vacated;
  GList link;
} Batch;

typedef struct Processors {
  cpu_set_t mask[MAX_PROCESSORS / CPU_SETSIZE];
} Processors;

/* POSIX locks, because ThreadSanitizer cannot see GLib's. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work_posted = PTHREAD_COND_INITIALIZER;
static GQueue open_batches = G_QUEUE_INIT; /* those with seats */
static int n_workers;
static atomic_uint n_posted; /* batches, ever */
static atomic_bool is_eager;

static void run_tasks(Batch *batch) {
  for (int task; (task = atomic_fetch_add(&batch->next_task, 1)) < batch->n_tasks;)
    batch->func(batch->data, task);
}

/* Called with the lock, which it gives up while it waits. */
static Batch *await_batch(gint64 awake_until) {
  while (!open_batches.head && g_get_monotonic_time() < awake_until) {
    unsigned seen = n_posted;
    pthread_mutex_unlock(&lock);
    while (n_posted == seen && g_get_monotonic_time() < awake_until)
      sched_yield();
    pthread_mutex_lock(&lock);
  }
  while (!open_batches.head)
    pthread_cond_wait(&work_posted, &lock);
  return open_batches.head->data;
}

static void *work(void *unused) {
  pthread_mutex_lock(&lock);
  for (int short_waits = 0;;) {
    gint64 soon = g_get_monotonic_time() + SHORT_WAIT_US;
    Batch *batch = await_batch(short_waits == SHORT_WAITS_TO_STAY_AWAKE ? soon : 0);
    short_waits = batch->posted < soon ? MIN(short_waits + 1, SHORT_WAITS_TO_STAY_AWAKE) : 0;
    if (--batch->seats == 0)
      g_queue_unlink(&open_batches, &batch->link);
    batch->seated++;
    pthread_mutex_unlock(&lock);
    run_tasks(batch);
    pthread_mutex_lock(&lock);
    if (--batch->seated == 0)
      pthread_cond_signal(&batch->vacated);
  }
  return NULL;
}

/* Linux keeps a mask for each thread. taskset and cpusets narrow them all, but an application may
 * pin its main thread or a streaming thread alone, so either one's processors count. */
static bool find_usable_processors(Processors *usable) {
  Processors own;
  if (sched_getaffinity(getpid(), sizeof usable->mask, usable->mask) != 0 ||
      sched_getaffinity(0, sizeof own.mask, own.mask) != 0)
    return false;
  CPU_OR_S(sizeof own.mask, usable->mask, usable->mask, own.mask);
  return true;
}

/* Where the system refuses a thread, the ones that exist do the work. */
static void grow_pool(int wanted) {
  for (pthread_t thread; n_workers < wanted && pthread_create(&thread, NULL, work, NULL) == 0;) {
    /* It would inherit the pinning of whichever thread needed it first. */
    Processors usable;
    if (find_usable_processors(&usable))
      pthread_setaffinity_np(thread, sizeof usable.mask, usable.mask);
    pthread_setname_np(thread, "texel-worker");
    pthread_detach(thread);
    n_workers++;
  }
}

static int count_usable_processors(void) {
  Processors usable;
  return find_usable_processors(&usable) ? CPU_COUNT_S(sizeof usable.mask, usable.mask)
                                         : (int)g_get_num_processors();
}

int tx_workers_count(int n_threads) {
  if (n_threads <= 0)
    n_threads = count_usable_processors();
  return MIN(n_threads, MAX_THREADS);
}

int tx_workers_worth(int n_threads, double microseconds) {
  double shares = is_eager ? MAX_THREADS : microseconds / LEAST_SHARE_US;
  return shares < 2 ? 1 : (int)MIN(shares, tx_workers_count(n_threads));
}

void tx_workers_set_eager(bool eager) {
  is_eager = eager;
}

void tx_workers_run(int n_threads, int n_tasks, TxTaskFunc func, void *data) {
  int helpers = MIN(tx_workers_count(n_threads), n_tasks) - 1;
  Batch batch = {.func = func, .data = data, .n_tasks = n_tasks, .seats = helpers};
  if (helpers <= 0) {
    run_tasks(&batch);
    return;
  }

  batch.link.data = &batch;
  pthread_cond_init(&batch.vacated, NULL);
  pthread_mutex_lock(&lock);
  grow_pool(helpers);
  batch.posted = g_get_monotonic_time();
  g_queue_push_tail_link(&open_batches, &batch.link);
  n_posted++;
  pthread_mutex_unlock(&lock);
  for (int i = 0; i < helpers; i++)
    pthread_cond_signal(&work_posted);

  run_tasks(&batch);

  pthread_mutex_lock(&lock);
  if (batch.seats > 0)
    g_queue_unlink(&open_batches, &batch.link);
  while (batch.seated > 0)
    pthread_cond_wait(&batch.vacated, &lock);
  pthread_mutex_unlock(&lock);
  pthread_cond_destroy(&batch.vacated);
}
