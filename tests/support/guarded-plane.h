/* A plane for kernel tests, with a twin on a device. The pixels, the padding of the rows and a
 * guard before and after are all noise, so a stray read shows in the result and a stray write in
 * tx_guarded_plane_fetch(). Every failure is an assertion. */
#pragma once

#include "tests/support/backends.h"

typedef struct TxPlaneShape {
  int width, height;
  size_t row_bytes; /* 0: width */
  size_t pitch;     /* 0: row_bytes and a random padding, as a multiple of the alignment */
  /* A power of two that divides the address; 0 stands for 1. Larger ones divide it at random. */
  size_t alignment;
} TxPlaneShape;

typedef struct TxGuardedPlane {
  TxPlane host;   /* for the test to fill and to read */
  TxPlane device; /* for the kernel; separate memory on the CPU too */
  size_t row_bytes;
} TxGuardedPlane;

/* Both twins start with the same noise, drawn from `random`. */
TxGuardedPlane *tx_guarded_plane_new(const TxBackend *backend, GRand *random, TxPlaneShape shape);
void tx_guarded_plane_free(TxGuardedPlane *plane);

/* Gives the device what the test has written to `host`, in the order of the back end's stream. */
void tx_guarded_plane_put(TxGuardedPlane *plane);

/* Under AddressSanitizer, makes it an error for the CPU's kernels even to read around the pixels.
 * Nothing can be put or fetched until the fence is down again. */
void tx_guarded_plane_fence(TxGuardedPlane *plane, gboolean up);

/* Waits for the back end's stream, checks that the guards and the padding are untouched, and
 * brings the pixels to `host`. */
void tx_guarded_plane_fetch(TxGuardedPlane *plane);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxGuardedPlane, tx_guarded_plane_free)

void tx_test_fill_noise(GRand *random, uint8_t *data, size_t size);

/* Asserts that two host planes have the same first `row_bytes` in each row, naming the first byte
 * that differs. */
void tx_test_assert_rows_equal(TxPlane actual, TxPlane expected, size_t row_bytes);
