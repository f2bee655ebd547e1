/* A row is made in runs of whole periods. Each component's codes are spread out side by side,
 * blended there, and then put into the output's words. */
#include "kernels/recode/cpu/rows.h"

#include <glib.h>
#include <string.h>

#include "kernels/sample/math/pixel.h"

enum {
  RUN_WORDS = 384, /* whole periods of any length */
  RUN_SAMPLES = 4 * RUN_WORDS,
  /* Of the input for one run: four to a sample, and the rest of their first and last period. */
  MOST_READ = 4 * RUN_SAMPLES + 4 * TX_MOST_PERIOD_SAMPLES,
};

static void order_bytes(uint32_t *words, int n, uint32_t byte_order) {
  for (int i = 0; i < n && byte_order != TX_LITTLE_ENDIAN; i++)
    words[i] = (words[i] & 0xff00ff) << 8 | (words[i] >> 8 & 0xff00ff);
  for (int i = 0; i < n && byte_order >> 12 == 0; i++)
    words[i] = words[i] << 16 | words[i] >> 16;
}

/* Runs a statement with SAMPLES as a constant, so that its loops become vectors. */
#define WITH_SAMPLES(samples, ...)                                                                 \
  if ((samples) == TX_MOST_PERIOD_SAMPLES) {                                                       \
    const int SAMPLES = TX_MOST_PERIOD_SAMPLES;                                                    \
    __VA_ARGS__;                                                                                   \
  } else {                                                                                         \
    TX_WITH_BYTES(samples, const int SAMPLES = BYTES; __VA_ARGS__)                                 \
  }

/* Between a row's order and one in which the first words of all periods come first, and so on. The
 * loops over codes then read and write side by side. */
TX_INLINE void sort_words(int period, bool back, int n_periods, const uint32_t *restrict from,
                          uint32_t *restrict to) {
  for (ptrdiff_t i = 0; i < n_periods; i++) {
    TX_UNROLL_FULLY
    for (int k = 0; k < period; k++) {
      ptrdiff_t in_row = i * period + k, sorted = k * (RUN_WORDS / period) + i;
      to[back ? in_row : sorted] = from[back ? sorted : in_row];
    }
  }
}

/* Gives `from` if it needs no sorting, and otherwise `room`. */
TX_INLINE uint32_t *sorted(int period, bool back, int n_periods, uint32_t *from, uint32_t *room) {
  if (period > 1)
    TX_WITH_BYTES(period, sort_words(BYTES, back, n_periods, from, room))
  return period > 1 ? room : from;
}

/* NOLINTBEGIN(clang-analyzer-core.*): it takes a run for empty here and not there. */
TX_INLINE void spread(int samples, TxCodedComponent component, int period, int n_periods,
                      const uint32_t *restrict words, uint16_t *restrict codes) {
  for (ptrdiff_t i = 0, run = RUN_WORDS / period; i < n_periods; i++) {
    TX_UNROLL_FULLY
    for (int k = 0; k < samples; k++)
      codes[i * samples + k] =
          words[component.spots[k].word * run + i] >> component.spots[k].shift & component.mask;
  }
}

TX_INLINE void insert(int samples, TxCodedComponent component, int period, int n_periods,
                      const uint16_t *restrict codes, uint32_t *restrict words) {
  uint32_t fields[TX_MOST_PERIOD_SAMPLES][RUN_WORDS];
  for (ptrdiff_t i = 0; i < n_periods; i++) {
    TX_UNROLL_FULLY
    for (int k = 0; k < samples; k++)
      fields[k][i] = (uint32_t)codes[i * samples + k] << component.spots[k].shift;
  }
  for (int k = 0; k < samples; k++)
    for (ptrdiff_t i = 0, first = component.spots[k].word * (RUN_WORDS / period); i < n_periods;
         i++)
      words[first + i] |= fields[k][i];
}

/* The codes of the periods that hold samples `first` to `last` of a row. Gives the first of them.
 */
static int read_codes(const TxCodedFrame *in, int c, int y, int first, int last, uint16_t *codes) {
  const TxCodedComponent *component = &in->components[c];
  const TxCodedPlane *plane = &in->planes[component->plane];
  int samples = component->per_period, period_bytes = 4 * plane->period;
  const uint8_t *row = plane->data + (size_t)y * plane->pitch;
  for (int from = first / samples, n; from <= last / samples; from += n, codes += n * samples) {
    uint32_t words[RUN_WORDS], room[RUN_WORDS];
    n = MIN(last / samples + 1 - from, RUN_WORDS / plane->period);
    int bytes = MIN(n * period_bytes, plane->row_bytes - from * period_bytes);
    memcpy(words, row + from * period_bytes, bytes);
    memset((uint8_t *)words + bytes, 0, n * period_bytes - bytes);
    order_bytes(words, n * plane->period, in->byte_order);
    const uint32_t *apart = sorted(plane->period, false, n, words, room);
    WITH_SAMPLES(samples, spread(SAMPLES, *component, plane->period, n, apart, codes))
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

/* NOLINTEND(clang-analyzer-core.*) */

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
  WITH_SAMPLES(samples, insert(SAMPLES, component, period, n_periods, codes, words))
}

static void make_row(const TxRecodeJob *job, int p, int y) {
  const TxCodedPlane *plane = &job->out.planes[p];
  for (int done = 0; done < plane->row_bytes; done += 4 * RUN_WORDS) {
    int bytes = MIN(plane->row_bytes - done, 4 * RUN_WORDS);
    int n_periods = tx_div_up(bytes, 4 * plane->period), n_words = n_periods * plane->period;
    uint32_t words[RUN_WORDS], room[RUN_WORDS], filler = job->out.filler;
    for (int i = 0; i < RUN_WORDS; i++)
      words[i] = filler;
    for (int c = 0; c < job->out.n_components; c++)
      if (job->out.components[c].plane == p)
        add_component(job, c, y, done / (4 * plane->period), n_periods, words);
    uint32_t *in_order = sorted(plane->period, true, n_periods, words, room);
    order_bytes(in_order, n_words, job->out.byte_order);
    memcpy(plane->data + (size_t)y * plane->pitch + done, in_order, bytes);
  }
}

const TxRecodeSteps TX_CPU_OWN(tx_recode_steps) = {make_row};
