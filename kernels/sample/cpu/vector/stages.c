/* math/stages.h, a vector of samples at a time. Each stage is a pass of its own over the run, since
 * short loops let the processor overlap their look-ups. */
#include "kernels/sample/cpu/vector/stages.h"

#include "kernels/sample/cpu/vector/fetch.h"

#define FOR_VECTORS(i, n) for (ptrdiff_t i = 0; (i) < (n); (i) += VEC_WORDS)

#define ENTRY_SHIFT 4 /* from an index to bytes */

/* A vector of entries, with value k of each in vector k. */
typedef struct Entries {
  VecF32 value[4];
} Entries;

/* Whole entries and a transposition beat four gathers. The offsets are in bytes. */
TX_INLINE Entries load_entries(const TxVector *table, const uint32_t *offsets) {
  VecU8 rows[4];
  for (int i = 0; i < 4; i++) {
    LaneU8 lanes[VEC_LANES];
    for (int k = 0; k < VEC_LANES; k++)
      lanes[k] = lane_load((const uint8_t *)table + offsets[i + 4 * k]);
    rows[i] = vec_from_lanes(lanes);
  }
  VecU8 low[2] = {vec_zip_low(rows[0], rows[1], 8), vec_zip_low(rows[2], rows[3], 8)};
  VecU8 high[2] = {vec_zip_high(rows[0], rows[1], 8), vec_zip_high(rows[2], rows[3], 8)};
  return (Entries){{(VecF32)vec_unzip_words(low[0], low[1], false),
                    (VecF32)vec_unzip_words(low[0], low[1], true),
                    (VecF32)vec_unzip_words(high[0], high[1], false),
                    (VecF32)vec_unzip_words(high[0], high[1], true)}};
}

TX_INLINE VecI32 entry_offsets(VecI32 indexes) {
  return indexes << ENTRY_SHIFT;
}

TX_INLINE VecF32 positive(VecF32 value) {
  return vec_max(value, (VecF32){0});
}

TX_INLINE VecF32 clamp(VecF32 value, float limit) {
  return vec_min(positive(value), vec_all_floats(limit));
}

TX_INLINE VecF32 saturate(VecF32 value) {
  return clamp(value, 1);
}

static void saturate_all(float *const rgb[3], int n) {
  for (int c = 0; c < 3; c++)
    FOR_VECTORS(i, n) vec_store_floats(rgb[c] + i, saturate(vec_load_floats(rgb[c] + i)));
}

typedef void TxLookUpFunc(const TxVector *segments, TxCurve curve, float limit, float *values,
                          int n);
TX_CPU_DECLARE(TxLookUpFunc, tx_look_up_curve);

/* Values on a curve. */
typedef struct Points {
  VecI32 segment; /* among all the curves' */
  VecU32 start;   /* the bits of the float at which that begins */
  VecF32 along;
} Points;

TX_INLINE Points find_points(TxCurve curve, VecF32 values, float limit) {
  VecF32 key = clamp(values, limit) + curve.offset;
  VecU32 start = (VecU32)key & curve.mask;
  return (Points){(VecI32)(((VecU32)key >> vec_all_words(curve.shift)) + curve.origin), start,
                  key - (VecF32)start};
}

#ifndef VEC_IS_AVX512
void TX_CPU_OWN(tx_look_up_curve)(const TxVector *segments, TxCurve curve, float limit,
                                  float *values, int n) {
  _Alignas(TX_CACHE_LINE) uint32_t offsets[TX_RUN];
  const TxVector *from_origin =
      (const TxVector *)((uintptr_t)segments + (int32_t)curve.origin * sizeof *segments);
  FOR_VECTORS(i, n) {
    Points points = find_points(curve, vec_load_floats(values + i), limit);
    vec_store(offsets + i, (VecU8)(points.start >> vec_all_words(curve.shift - ENTRY_SHIFT)));
    vec_store_floats(values + i, points.along);
  }
  FOR_VECTORS(i, n) {
    Entries c = load_entries(from_origin, offsets + i);
    VecF32 along = vec_load_floats(values + i), sum = c.value[3];
    for (int k = 2; k >= 0; k--)
      sum = vec_fma(sum, along, c.value[k]);
    vec_store_floats(values + i, sum);
  }
}
#else
enum {
  PAGE_SEGMENTS = 2 * VEC_WORDS, /* that one permute chooses from */
  MOST_PAGES = 2,                /* with more, loads are faster */
  LEAST_PERMUTED = 128,          /* values, for the pages to be worth making */
};

/* Some of a curve's segments, coefficient by coefficient. */
typedef struct Pages {
  VecF32 of[MOST_PAGES][2][4];
} Pages;

/* Those past `count` are zeros. */
static void make_pages(const TxVector *segments, int count, Pages *pages) {
  const Raw evens = (Raw)(VecU32){0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29};
  const Raw odds = (Raw)((VecU32)evens + 2);
  for (int half = 0; half < 2 * tx_div_up(count, PAGE_SEGMENTS); half++) {
    VecF32 fours[4], *to = pages->of[half / 2][half % 2];
    for (int i = 0; i < 4; i++) {
      int first = tx_min(half * VEC_WORDS + 4 * i, count), n = tx_min(count - first, 4);
      fours[i] = _mm512_maskz_loadu_ps((__mmask16)((1 << 4 * n) - 1), segments + first);
    }
    for (int k = 0; k < 4; k += 2) {
      VecF32 low = _mm512_permutex2var_ps(fours[0], k ? odds : evens, fours[1]);
      VecF32 high = _mm512_permutex2var_ps(fours[2], k ? odds : evens, fours[3]);
      to[k] = _mm512_shuffle_f32x4(low, high, _MM_SHUFFLE(1, 0, 1, 0));
      to[k + 1] = _mm512_shuffle_f32x4(low, high, _MM_SHUFFLE(3, 2, 3, 2));
    }
  }
}

/* A masked permute replaces only the indexes that lie in its page, so none needs a blend. */
TX_INLINE void permute_pages(const Pages *pages, int n_pages, TxCurve curve, float limit,
                             float *values, int n) {
  FOR_VECTORS(i, n) {
    Points points = find_points(curve, vec_load_floats(values + i), limit);
    const Raw page = (Raw)(points.segment >> __builtin_ctz(PAGE_SEGMENTS));
    __mmask16 in_page[MOST_PAGES] = {(__mmask16)~0};
    for (int p = 0; p < n_pages && n_pages > 1; p++)
      in_page[p] = _mm512_cmpeq_epi32_mask(page, _mm512_set1_epi32(p));
    VecF32 sum = {0};
    TX_UNROLL_FULLY
    for (int k = 3; k >= 0; k--) {
      VecF32 c = (VecF32)points.segment;
      for (int p = 0; p < n_pages; p++)
        c = _mm512_mask2_permutex2var_ps(pages->of[p][0][k], (Raw)c, in_page[p],
                                         pages->of[p][1][k]);
      sum = k == 3 ? c : vec_fma(sum, points.along, c);
    }
    vec_store_floats(values + i, sum);
  }
}

/* Those that the rows need. False if they are too many for the pages. */
TX_INLINE bool find_segments(TxCurve curve, float limit, float *const *rows, int n_rows, int n,
                             int *first, int *count) {
  VecF32 least = vec_all_floats(limit), most = {0};
  for (int c = 0; c < n_rows; c++) {
    FOR_VECTORS(i, n) {
      least = vec_min(positive(vec_load_floats(rows[c] + i)), least);
      most = vec_max(vec_load_floats(rows[c] + i), most);
    }
  }
  *first = _mm512_reduce_min_epi32((Raw)find_points(curve, least, limit).segment);
  *count = _mm512_reduce_max_epi32((Raw)find_points(curve, most, limit).segment) + 1 - *first;
  return *count <= MOST_PAGES * PAGE_SEGMENTS;
}

/* Holds the segments that the rows need in registers. False, with nothing done, if they are too
 * many. */
static bool permute_curve(const TxVector *segments, TxCurve curve, float limit, float *const *rows,
                          int n_rows, int n) {
  if (n_rows * n < LEAST_PERMUTED)
    return false;
  int first, count; /* a glance is enough to give up on most runs that need many */
  if (!find_segments(curve, limit, rows, n_rows, tx_min(n, 2 * VEC_WORDS), &first, &count) ||
      !find_segments(curve, limit, rows, n_rows, n, &first, &count))
    return false;
  Pages pages;
  make_pages(segments + first, count, &pages);
  curve.origin -= (uint32_t)first;
  for (int c = 0; c < n_rows; c++)
    if (count <= PAGE_SEGMENTS)
      permute_pages(&pages, 1, curve, limit, rows[c], n);
    else
      permute_pages(&pages, MOST_PAGES, curve, limit, rows[c], n);
  return true;
}
#endif

/* The values are clamped to 0..limit first. */
static void pass_curve(const TxStages *stages, TxCurve curve, float limit, float *const *rows,
                       int n_rows, int n) {
#ifdef VEC_IS_AVX512
  if (permute_curve(stages->segments, curve, limit, rows, n_rows, n))
    return;
  /* Look-ups are mostly shuffles, for which narrower vectors have more ports. */
  TxLookUpFunc *look_up = VEC_NARROWER(tx_look_up_curve);
#else
  TxLookUpFunc *look_up = TX_CPU_OWN(tx_look_up_curve);
#endif
  for (int c = 0; c < n_rows; c++)
    look_up(stages->segments, curve, limit, rows[c], n);
}

typedef struct Colors {
  VecF32 of[3];
} Colors;

typedef struct Rows {
  float *of[3];
} Rows;

TX_INLINE Colors load_colors(Rows rows, ptrdiff_t i) {
  return (Colors){{vec_load_floats(rows.of[0] + i), vec_load_floats(rows.of[1] + i),
                   vec_load_floats(rows.of[2] + i)}};
}

TX_INLINE VecF32 weigh(Colors colors, const float weights[3]) {
  VecF32 sum = weights[0] * colors.of[0];
  for (int c = 1; c < 3; c++)
    sum = vec_fma(vec_all_floats(weights[c]), colors.of[c], sum);
  return sum;
}

static void change_primaries(const TxStages *stages, Rows rows, int n) {
  float matrix[3][3];
  memcpy(matrix, stages->primaries, sizeof matrix);
  FOR_VECTORS(i, n) {
    Colors colors = load_colors(rows, i);
    for (int c = 0; c < 3; c++)
      vec_store_floats(rows.of[c] + i, weigh(colors, matrix[c]));
  }
}

/* For the three stages that multiply all channels alike. */
TX_INLINE void apply_gain(const TxStages *stages, TxStage stage, TxCurve curve, Rows rows, int n) {
  static const float luminance[3] = {TX_HLG_RED, TX_HLG_GREEN, TX_HLG_BLUE};
  _Alignas(TX_CACHE_LINE) float gains[TX_RUN];
  FOR_VECTORS(i, n) {
    Colors colors = load_colors(rows, i);
    for (int c = 0; c < 3 && stage == TX_STAGE_INVERSE_OOTF; c++)
      vec_store_floats(rows.of[c] + i, colors.of[c] = positive(colors.of[c]));
    vec_store_floats(gains + i, stage == TX_STAGE_TONE_MAP
                                    ? vec_max(vec_max(colors.of[0], colors.of[1]), colors.of[2])
                                    : weigh(colors, luminance));
  }
  pass_curve(stages, curve, INFINITY, (float *[]){gains}, 1, n);
  FOR_VECTORS(i, n) {
    Colors colors = load_colors(rows, i);
    for (int c = 0; c < 3; c++)
      vec_store_floats(rows.of[c] + i, colors.of[c] * vec_load_floats(gains + i));
  }
}

/* With the clamp before them. */
static void pass_light(const TxStages *stages, Rows rows, int n) {
  pass_curve(stages, stages->decode, 1, rows.of, 3, n);
  if (stages->list & TX_STAGE_OOTF)
    apply_gain(stages, TX_STAGE_OOTF, stages->ootf, rows, n);
  if (stages->list & TX_STAGE_PRIMARIES)
    change_primaries(stages, rows, n);
  if (stages->list & TX_STAGE_TONE_MAP)
    apply_gain(stages, TX_STAGE_TONE_MAP, stages->tone_map, rows, n);
  if (stages->list & TX_STAGE_INVERSE_OOTF)
    apply_gain(stages, TX_STAGE_INVERSE_OOTF, stages->inverse_ootf, rows, n);
  pass_curve(stages, stages->encode, 1, rows.of, 3, n);
}

typedef struct Places {
  VecI32 index;
  VecF32 fraction;
} Places;

TX_INLINE Places find_places(const TxLutTable *table, int c, VecF32 values) {
  VecF32 at = vec_fma(values, vec_all_floats(table->scale[c]), vec_all_floats(table->bias[c]));
  at = clamp(at, (float)(table->size - 1));
  VecI32 index = vec_min_i32(vec_truncate(at), (VecI32){0} + (table->size - 2));
  return (Places){index, at - vec_to_floats(index)};
}

static void pass_shaper(const TxVector *entries, TxLutTable shaper, int c, float *values, int n) {
  _Alignas(TX_CACHE_LINE) uint32_t offsets[TX_RUN];
  const bool gathers = gathers_are_fast();
  FOR_VECTORS(i, n) {
    Places places = find_places(&shaper, c, vec_load_floats(values + i));
    vec_store(offsets + i, (VecU8)entry_offsets(places.index));
    vec_store_floats(values + i, places.fraction);
  }
  FOR_VECTORS(i, n) {
    VecF32 ends[2], fraction = vec_load_floats(values + i);
    for (int k = 0; k < 2; k++)
      ends[k] = (VecF32)fetch_vector((const uint8_t *)&entries[k].value[c], offsets + i,
                                     sizeof(float), gathers);
    vec_store_floats(values + i, vec_fma(fraction, ends[1], (1 - fraction) * ends[0]));
  }
}

/* A vector of TxTetrahedron. */
typedef struct Tetrahedra {
  uint32_t offsets[4][VEC_WORDS];
  VecF32 weights[4];
} Tetrahedra;

/* The step along the first axis whose fraction is the one wanted. */
TX_INLINE VecI32 step_along(const Places places[3], VecF32 wanted, const VecI32 steps[3]) {
  VecI32 step = steps[2];
  for (int c = 1; c >= 0; c--)
    step = vec_select_if_equal(places[c].fraction, wanted, steps[c], step);
  return step;
}

TX_INLINE void find_tetrahedra(const TxLutTable *cube, Colors colors, Tetrahedra *around) {
  const int entry = sizeof(TxVector), row = cube->size * entry, plane = cube->size * row;
  const VecI32 steps[3] = {(VecI32){0} + entry, (VecI32){0} + row, (VecI32){0} + plane};
  Places at[3];
  for (int c = 0; c < 3; c++)
    at[c] = find_places(cube, c, colors.of[c]);
  VecF32 high = vec_max(at[0].fraction, at[1].fraction);
  VecF32 low = vec_min(at[0].fraction, at[1].fraction);
  VecF32 most = vec_max(high, at[2].fraction), least = vec_min(low, at[2].fraction);
  VecF32 middle = vec_max(low, vec_min(high, at[2].fraction));
  VecI32 first = entry_offsets(at[0].index) + at[1].index * steps[1] + at[2].index * steps[2];
  VecI32 last = first + (entry + row + plane);
  vec_store(around->offsets[0], (VecU8)first);
  vec_store(around->offsets[1], (VecU8)(first + step_along(at, most, steps)));
  vec_store(around->offsets[2], (VecU8)(last - step_along(at, least, steps)));
  vec_store(around->offsets[3], (VecU8)last);
  around->weights[0] = 1 - most;
  around->weights[1] = most - middle;
  around->weights[2] = middle - least;
  around->weights[3] = least;
}

/* With the clamp after it. */
static void pass_cube(const TxVector *entries, TxLutTable cube, Rows rows, int n) {
  Tetrahedra all[TX_RUN / VEC_WORDS];
  FOR_VECTORS(i, n) find_tetrahedra(&cube, load_colors(rows, i), &all[i / VEC_WORDS]);
  FOR_VECTORS(i, n) {
    const Tetrahedra *around = &all[i / VEC_WORDS];
    Colors sums = {0};
    for (int k = 0; k < 4; k++) {
      Entries corners = load_entries(entries + cube.first, around->offsets[k]);
      for (int c = 0; c < 3; c++)
        sums.of[c] = vec_fma(around->weights[k], corners.value[c], sums.of[c]);
    }
    for (int c = 0; c < 3; c++)
      vec_store_floats(rows.of[c] + i, saturate(sums.of[c]));
  }
}

void TX_CPU_OWN(tx_pass_stage_rows)(const TxStages *stages, float *const rgb[3], int n) {
  Rows rows = {{rgb[0], rgb[1], rgb[2]}};
  if (stages->list & TX_STAGE_DECODE)
    pass_light(stages, rows, n);
  else if (stages->list & TX_STAGE_CLAMP)
    saturate_all(rgb, n);
  for (int c = 0; c < 3 && stages->list & TX_STAGE_SHAPER; c++)
    pass_shaper(stages->entries, stages->lut.shaper, c, rgb[c], n);
  if (stages->list & TX_STAGE_CUBE)
    pass_cube(stages->entries, stages->lut.cube, rows, n);
  else if (stages->list & TX_STAGE_SHAPER)
    saturate_all(rgb, n);
}
