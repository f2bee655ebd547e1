/* How many workers there are, and where they run, when threads are pinned. */
#include <pthread.h>
#include <sched.h>

#include <glib.h>

#include "common/workers.h"

static cpu_set_t at_start;

static void allow(const cpu_set_t *processors) {
  g_assert_cmpint(sched_setaffinity(0, sizeof *processors, processors), ==, 0);
}

static void pin_this_thread(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  allow(&one);
}

static gboolean needs_two_processors(void) {
  if (sched_getaffinity(0, sizeof at_start, &at_start) == 0 && CPU_COUNT(&at_start) > 1)
    return TRUE;
  g_test_skip("it takes two processors");
  return FALSE;
}

static void run_in_thread(void *(*body)(void *)) {
  pthread_t thread;
  g_assert_cmpint(pthread_create(&thread, NULL, body, NULL), ==, 0);
  g_assert_cmpint(pthread_join(thread, NULL), ==, 0);
}

static void assert_all_processors_count(void) {
  g_assert_cmpint(tx_workers_count(0), ==, MIN(CPU_COUNT(&at_start), 256));
}

/* As under taskset. */
static void test_pinned_process(void) {
  if (!needs_two_processors())
    return;
  pin_this_thread();
  g_assert_cmpint(tx_workers_count(0), ==, 1);
  g_assert_cmpint(tx_workers_count(3), ==, 3);
  allow(&at_start);
  assert_all_processors_count();
}

typedef struct Meeting {
  pthread_barrier_t barrier; /* gives each task a thread of its own */
  int n_processors[2];
} Meeting;

static void note_processors(void *data, int task) {
  Meeting *meeting = data;
  pthread_barrier_wait(&meeting->barrier);
  cpu_set_t mine;
  g_assert_cmpint(sched_getaffinity(0, sizeof mine, &mine), ==, 0);
  meeting->n_processors[task] = CPU_COUNT(&mine);
}

static void *work_while_pinned(void *unused) {
  pin_this_thread();
  assert_all_processors_count();
  Meeting meeting;
  pthread_barrier_init(&meeting.barrier, NULL, 2);
  tx_workers_run(2, 2, note_processors, &meeting);
  pthread_barrier_destroy(&meeting.barrier);
  g_assert_cmpint(meeting.n_processors[0] + meeting.n_processors[1], ==, 1 + CPU_COUNT(&at_start));
  return NULL;
}

static void test_pinned_caller(void) {
  if (needs_two_processors())
    run_in_thread(work_while_pinned);
}

static void *count_while_free(void *unused) {
  allow(&at_start);
  assert_all_processors_count();
  return NULL;
}

static void test_pinned_main_thread(void) {
  if (!needs_two_processors())
    return;
  pin_this_thread();
  run_in_thread(count_while_free);
  allow(&at_start);
}

static void test_worth(void) {
  g_assert_cmpint(tx_workers_worth(8, 0), ==, 1);
  g_assert_cmpint(tx_workers_worth(8, 100), ==, 1);
  g_assert_cmpint(tx_workers_worth(8, 200), ==, 3);
  g_assert_cmpint(tx_workers_worth(8, 1e12), ==, 8);
  g_assert_cmpint(tx_workers_worth(0, 1e12), ==, tx_workers_count(0));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/workers/pinned-process", test_pinned_process);
  g_test_add_func("/workers/pinned-caller", test_pinned_caller);
  g_test_add_func("/workers/pinned-main-thread", test_pinned_main_thread);
  g_test_add_func("/workers/worth", test_worth);
  return g_test_run();
}
