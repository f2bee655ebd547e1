#include "kernels/geometry/inverse.h"

enum {
  GRID = 24,     /* starting points along each side of the domain */
  N_STARTS = 8,  /* the best of them, since a fold or a seam can lead one astray */
  N_TRIALS = 60, /* from each */
};

#define TOLERANCE 1e-3

typedef struct Search {
  TxPointMap map;
  void *data;
  TxBox domain;
  TxPoint target;
} Search;

typedef struct Guess {
  TxPoint point, image;
  double miss; /* infinite without an image */
} Guess;

static Guess try_point(const Search *search, double x, double y) {
  TxBox domain = search->domain;
  TxPoint point = {fmin(fmax(x, domain.left), domain.right),
                   fmin(fmax(y, domain.top), domain.bottom)};
  Guess guess = {point, point, INFINITY};
  if (search->map(search->data, &guess.image))
    guess.miss = hypot(guess.image.x - search->target.x, guess.image.y - search->target.y);
  return guess;
}

/* Along one axis, on the side where the image moves less: the other may be past a seam. */
static TxPoint slope(const Search *search, Guess at, double dx, double dy) {
  TxPoint gentlest = {INFINITY, INFINITY};
  for (int side = -1; side <= 1; side += 2) {
    Guess near = try_point(search, at.point.x + side * dx, at.point.y + side * dy);
    double run = near.point.x - at.point.x + near.point.y - at.point.y;
    TxPoint rate = {(near.image.x - at.image.x) / run, (near.image.y - at.image.y) / run};
    if (isfinite(near.miss) && hypot(rate.x, rate.y) < hypot(gentlest.x, gentlest.y))
      gentlest = rate;
  }
  return gentlest;
}

static TxPoint newton_step(const Search *search, Guess at) {
  const double h = 1.0 / 16;
  TxPoint right = slope(search, at, h, 0), down = slope(search, at, 0, h);
  double x = search->target.x - at.image.x, y = search->target.y - at.image.y;
  double determinant = right.x * down.y - down.x * right.y;
  return (TxPoint){(x * down.y - y * down.x) / determinant,
                   (y * right.x - x * right.y) / determinant};
}

/* A step that does not get closer is halved. */
static Guess refine(const Search *search, Guess best) {
  TxPoint step = newton_step(search, best);
  for (int trial = 0; trial < N_TRIALS && best.miss > TOLERANCE; trial++) {
    Guess next = try_point(search, best.point.x + step.x, best.point.y + step.y);
    step = next.miss < best.miss ? newton_step(search, next) : (TxPoint){step.x / 2, step.y / 2};
    best = next.miss < best.miss ? next : best;
  }
  return best;
}

static void find_starts(const Search *search, Guess starts[N_STARTS]) {
  TxBox domain = search->domain;
  for (int i = 0; i < N_STARTS; i++)
    starts[i] = (Guess){.miss = INFINITY};
  for (int row = 0; row < GRID; row++) {
    for (int column = 0; column < GRID; column++) {
      Guess guess =
          try_point(search, domain.left + (column + 0.5) / GRID * (domain.right - domain.left),
                    domain.top + (row + 0.5) / GRID * (domain.bottom - domain.top));
      for (int i = N_STARTS - 1; i >= 0 && guess.miss < starts[i].miss; i--) {
        if (i + 1 < N_STARTS)
          starts[i + 1] = starts[i];
        starts[i] = guess;
      }
    }
  }
}

bool tx_find_preimage(TxPointMap map, void *data, TxBox domain, TxPoint *point) {
  Search search = {map, data, domain, *point};
  Guess starts[N_STARTS];
  find_starts(&search, starts);
  for (int i = 0; i < N_STARTS && isfinite(starts[i].miss); i++) {
    Guess found = refine(&search, starts[i]);
    if (found.miss <= TOLERANCE) {
      *point = found.point;
      return true;
    }
  }
  return false;
}
