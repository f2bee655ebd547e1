/* Seeded choices for the random tests. */
#pragma once

#include <glib.h>

static inline gboolean one_in(GRand *random, int n) {
  return g_rand_int_range(random, 0, n) == 0;
}

#define ONE_OF(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]
