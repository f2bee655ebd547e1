/* A row is made in runs of whole periods. Each component's codes are spread out side by side,
 * blended there, and then put into the output's words. */
#include "kernels/recode/cpu/run.h"

#include <string.h>

#include "common/workers.h"
#include "kernels/recode/job.h"

enum {
  RUN_WORDS = 240, /* whole periods of any length */
  RUN_SAMPLES = 4 * RUN_WORDS,
  /* Of the input for one run: four to a sample, and the rest of their first and last period. */
  MOST_READ = 4 * RUN_SAMPLES + 4 * TX_MOST_PERIOD_SAMPLES,
  BAND_ROWS = 32,
  THREAD_PIXELS = 64 << 10, /* enough to be worth waking a thread */
};

static void order_bytes(uint32_t *words, int n, uint32_t byte_order) {
  for (int i = 0; i < n && byte_order != TX_LITTLE_ENDIAN; i++)
    words[i] = (words[i] & 0xff00ff) << 8 | (words[i] >> 8 & 0xff00ff);
  for (int i = 0; i < n && byte_order >> 12 == 0; i++)
    words[i] = words[i] << 16 | words[i] >> 16;
}

/* Runs a statement with PERIOD and SAMPLES as constants, so that its loops become vectors. */
#define SHAPE(period, samples) ((period) << 3 | (samples))
#define SHAPE_CASE(period, samples, ...)                                                           \
  case SHAPE(period, samples): {                                                                   \
    const int PERIOD = period, SAMPLES = samples;                                                  \
    __VA_ARGS__;                                                                                   \
  } break;
#define WITH_SHAPE(period, samples, ...)                                                           \
  switch (SHAPE(period, samples)) {                                                                \
    SHAPE_CASE(1, 1, __VA_ARGS__)                                                                  \
    SHAPE_CASE(1, 2, __VA_ARGS__)                                                                  \
    SHAPE_CASE(1, 4, __VA_ARGS__)                                                                  \
    SHAPE_CASE(2, 1, __VA_ARGS__)                                                                  \
    SHAPE_CASE(2, 2, __VA_ARGS__)                                                                  \
    SHAPE_CASE(4, 3, __VA_ARGS__)                                                                  \
    SHAPE_CASE(4, 6, __VA_ARGS__)                                                                  \
  default: {                                                                                       \
    const int PERIOD = period, SAMPLES = samples;                                                  \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  }

TX_INLINE void spread(int period, int samples, TxCodedComponent component, int n_periods,
                      const uint32_t *restrict words, uint16_t *restrict codes) {
  for (ptrdiff_t i = 0; i < n_periods; i++)
    for (int k = 0; k < samples; k++)
      codes[i * samples + k] = words[i * period + (period > 1 ? component.spots[k].word : 0)] >>
                                   component.spots[k].shift &
                               component.mask;
}

TX_INLINE void insert(int period, int samples, TxCodedComponent component, int n_periods,
                      const uint16_t *restrict codes, uint32_t *restrict words) {
  for (ptrdiff_t i = 0; i < n_periods; i++)
    for (int k = 0; k < samples; k++)
      words[i * period + (period > 1 ? component.spots[k].word : 0)] |=
          (uint32_t)codes[i * samples + k] << component.spots[k].shift;
}

/* The codes of the periods that hold samples `first` to `last` of a row. Gives the first of them.
 */
static int read_codes(const TxCodedFrame *in, int c, int y, int first, int last, uint16_t *codes) {
  const TxCodedComponent *component = &in->components[c];
  const TxCodedPlane *plane = &in->planes[component->plane];
  int samples = component->per_period, period_bytes = 4 * plane->period;
  const uint8_t *row = plane->data + (size_t)y * plane->pitch;
  for (int from = first / samples, n; from <= last / samples; from += n, codes += n * samples) {
    uint32_t words[RUN_WORDS];
    n = MIN(last / samples + 1 - from, RUN_WORDS / plane->period);
    int bytes = MIN(n * period_bytes, plane->row_bytes - from * period_bytes);
    memcpy(words, row + from * period_bytes, bytes);
    memset((uint8_t *)words + bytes, 0, n * period_bytes - bytes);
    order_bytes(words, n * plane->period, in->byte_order);
    WITH_SHAPE(plane->period, samples, spread(PERIOD, SAMPLES, *component, n, words, codes))
  }
  return first / samples * samples;
}

/* Output samples `first` to `first + count - 1` of a component's row, all within its width. */
static void make_codes(const TxRecodeJob *job, int c, int y, int first, int count,
                       uint16_t *restrict codes) {
  const TxCodedComponent *source = &job->in.components[c];
  TxRecodeAxis across = job->across[c];
  TxRecodeTaps rows = tx_recode_taps(job->down[c], y, source->height);
  int left = tx_recode_taps(across, first, source->width).first;
  int right = tx_recode_taps(across, first + count - 1, source->width).second;
  uint16_t upper[MOST_READ], second_row[MOST_READ];
  int origin = read_codes(&job->in, c, rows.first, left, right, upper);
  const uint16_t *lower = rows.weight ? second_row : upper;
  if (rows.weight)
    read_codes(&job->in, c, rows.second, left, right, second_row);

  bool keeps_fraction = job->keeps_fraction;
  bool keeps_columns = across.step == 8 && (across.start & across.keeps) == 0;
  if (keeps_columns && !rows.weight && !keeps_fraction) {
    memcpy(codes, upper + first - origin, count * sizeof *codes);
    return;
  }
  for (ptrdiff_t i = 0, x = first - origin; keeps_columns && i < count; i++, x++)
    codes[i] =
        tx_recode_round(8 * tx_recode_blend(upper[x], lower[x], rows.weight), keeps_fraction);
  for (int i = 0; !keeps_columns && i < count; i++) {
    TxRecodeTaps taps = tx_recode_taps(across, first + i, source->width);
    int a = taps.first - origin, b = taps.second - origin;
    codes[i] = tx_recode_round(tx_recode_blend(tx_recode_blend(upper[a], lower[a], rows.weight),
                                               tx_recode_blend(upper[b], lower[b], rows.weight),
                                               taps.weight),
                               keeps_fraction);
  }
}

static void add_component(const TxRecodeJob *job, int c, int y, int first_period, int n_periods,
                          uint32_t *words) {
  TxCodedComponent component = job->out.components[c];
  int samples = component.per_period, period = job->out.planes[component.plane].period;
  for (int k = 0; job->keeps_fraction && k < samples; k++)
    component.spots[k].shift -= TX_SUM_BITS;
  uint16_t codes[RUN_SAMPLES];
  int first = MIN(first_period * samples, component.width - 1);
  int count = MIN(n_periods * samples, component.width - first);
  make_codes(job, c, y, first, count, codes);
  for (int i = count; i < n_periods * samples; i++)
    codes[i] = codes[count - 1];
  WITH_SHAPE(period, samples, insert(PERIOD, SAMPLES, component, n_periods, codes, words))
}

static void make_row(const TxRecodeJob *job, int p, int y) {
  const TxCodedPlane *plane = &job->out.planes[p];
  for (int done = 0; done < plane->row_bytes; done += 4 * RUN_WORDS) {
    int bytes = MIN(plane->row_bytes - done, 4 * RUN_WORDS);
    int n_periods = tx_div_up(bytes, 4 * plane->period), n_words = n_periods * plane->period;
    uint32_t words[RUN_WORDS], filler = job->out.filler;
    for (int i = 0; i < RUN_WORDS; i++)
      words[i] = filler;
    for (int c = 0; c < job->out.n_components; c++)
      if (job->out.components[c].plane == p)
        add_component(job, c, y, done / (4 * plane->period), n_periods, words);
    order_bytes(words, n_words, job->out.byte_order);
    memcpy(plane->data + (size_t)y * plane->pitch + done, words, bytes);
  }
}

static int count_bands(const TxRecodeJob *job) {
  return tx_div_up(job->out.planes[0].rows, BAND_ROWS);
}

/* The same share of every plane, so that a packed input is still in the cache for the last. */
static void make_band(void *data, int band) {
  const TxRecodeJob *job = data;
  for (int p = 0, n = count_bands(job); p < job->out.n_planes; p++)
    for (int rows = job->out.planes[p].rows, y = band * rows / n; y < (band + 1) * rows / n; y++)
      make_row(job, p, y);
}

gboolean tx_recode_run_cpu(const void *data, TxCpuTerms terms, GError **error) {
  const TxRecodeJob *job = data;
  const TxCodedComponent *first = job->out.components;
  int worthwhile = tx_div_up(first->width * first->height, THREAD_PIXELS);
  tx_workers_run(MIN(tx_workers_count(terms.n_threads), worthwhile), count_bands(job), make_band,
                 (void *)job);
  return TRUE;
}
