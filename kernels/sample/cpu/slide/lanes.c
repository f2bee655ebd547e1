/* The slide for instruction sets that shuffle within lanes. Each lane has a window of its own, from
 * which it makes eight 16-bit channels. */
#include "kernels/sample/cpu/slide/slide.h"

#include "kernels/sample/cpu/slide/plan.h"
#include "kernels/sample/cpu/vector/byte-blend.h"

enum {
  LANE_CHANNELS = LANE_BYTES / 2,
  LANE_WORDS = LANE_BYTES / 4,
  MOST_ROWS = 10, /* of a window; with more, fetching is as fast */
};

/* Source rows for each sample. Under a steeper map, a row of the tile reads too many lines for the
 * cache. */
#define STEEPEST_FOR_WIDE_PIXELS (TX_FIXED_ONE >> 2)

TX_INLINE int samples_in_lane(int bytes) {
  return LANE_CHANNELS / tx_padded_bytes(bytes);
}

/* One coordinate, from a window's first sample to each channel's. */
typedef struct Steps {
  VecU32 fractions[2]; /* only pixels of one byte need the second */
  VecU32 of_lanes;     /* the fraction from the first lane's window to each lane's */
  VecU16 whole;        /* counted from the window's corner */
} Steps;

TX_INLINE Steps plan_steps(const Axis *axis, int odd, int bytes) {
  const int n = samples_in_lane(bytes);
  Steps steps;
  for (int i = 0; i < VEC_WORDS; i++) {
    for (int k = 0; k < 2; k++) {
      int sample = bytes == 1 ? k * LANE_WORDS + i % LANE_WORDS : i % LANE_WORDS * n / LANE_WORDS;
      steps.fractions[k][i] = (uint32_t)step_to(axis, odd, sample);
    }
    steps.of_lanes[i] = (uint32_t)step_to(axis, 0, i / LANE_WORDS * n);
  }
  for (int i = 0; i < 2 * VEC_WORDS; i++)
    steps.whole[i] =
        (uint16_t)(tx_whole(step_to(axis, odd, i % LANE_CHANNELS * n / LANE_CHANNELS)) -
                   least_step(axis, odd, n));
  return steps;
}

/* One coordinate of a vector of channels. */
typedef struct Coordinates {
  VecU16 stays;   /* all ones where the fractions have not carried */
  VecU16 weights; /* in 256ths, or if `high` in 65536ths */
} Coordinates;

/* One coordinate along a row of the tile. */
typedef struct Walk {
  Track track;
  Steps steps;
  VecU32 sums[2]; /* the steps' fractions, plus that of their window's first sample */
} Walk;

/* `steps` are those from an even and from an odd position. */
TX_INLINE Walk start_walk(Track track, const Steps steps[2], int n_skipped) {
  track.at += track.step * n_skipped;
  const Steps own = steps[track.odd];
  const VecU32 firsts = own.of_lanes + (uint32_t)track.at;
  return (Walk){track, own, {firsts + own.fractions[0], firsts + own.fractions[1]}};
}

/* Moves the fractions on. */
TX_INLINE Coordinates take_coordinates(Walk *walk, int bytes, bool high) {
  const VecU32 sums[2] = {walk->sums[0], walk->sums[1]};
  const VecI32 stays[2] = {sums[0] >= walk->steps.fractions[0],
                           sums[1] >= walk->steps.fractions[1]};
  for (int k = 0; k < 2; k++)
    walk->sums[k] += (uint32_t)(walk->track.step * VEC_LANES);
  if (bytes == 1)
    return (Coordinates){vec_pack_to_i16(stays[0], stays[1]),
                         vec_pack_to_u16((VecI32)(sums[0] >> 24), (VecI32)(sums[1] >> 24))
                             << 8 * high};
  return (Coordinates){(VecU16)stays[0], spread_weights(sums[0], high)};
}

/* The indexes of each channel's pair in a row of its window, if the fractions have carried. */
TX_INLINE VecU16 index_pairs(const Steps *u, int bytes) {
  const LaneU16 channels = bytes == 3 ? (LaneU16){0, 1, 2, 2, 0, 1, 2, 2}
                                      : (LaneU16){0, 1, 2, 3, 4, 5, 6, 7} % (uint16_t)bytes;
  VecU16 first = (u->whole + 1) * (uint16_t)bytes + (VecU16)vec_all_lanes((LaneU8)channels);
  return first * 0x0101 + (uint16_t)(bytes << 8);
}

/* Makes the next vector of channels. */
TX_INLINE VecU16 take_step(Walk *across, Walk *down, TxPlane plane, int bytes, int n_rows,
                           bool nearest, ptrdiff_t ahead, bool prefetches) {
  const uint8_t *windows[VEC_LANES];
  for (int k = 0; k < VEC_LANES; k++) {
    windows[k] =
        plane.data + (down->track.at >> 32) * plane.pitch + (across->track.at >> 32) * bytes;
    across->track.at += across->track.step;
    down->track.at += down->track.step;
  }
  if (prefetches)
    tx_prefetch((uintptr_t)windows[0] + ahead, 1);
  const Coordinates u = take_coordinates(across, bytes, false),
                    v = take_coordinates(down, bytes, true);
  const VecU16 indexes =
      index_pairs(&across->steps, bytes) - (u.stays & (uint16_t)(bytes * 0x0101));
  const VecU16 rows_above = down->steps.whole + v.stays; /* -1 in the window's first row */
  VecU8 upper = {0}, lower = {0}, wanted = {0};
  for (int y = 0; y < n_rows - nearest; y++) {
    LaneU8 lanes[VEC_LANES];
    for (int k = 0; k < VEC_LANES; k++)
      lanes[k] = lane_load(windows[k] + y * plane.pitch);
    const VecU8 row = vec_from_lanes(lanes);
    if (y > 0)
      lower |= vec_shuffle(row, wanted);
    /* With two rows to choose from, `rows_above` is a mask itself. */
    const VecU16 elsewhere = n_rows == 3 ? (y == 0 ? ~rows_above : rows_above)
                                         : (VecU16)(rows_above != (uint16_t)(y - 1));
    wanted = (VecU8)(indexes | elsewhere);
    if (y < n_rows - 1)
      upper |= vec_shuffle(row, wanted);
  }
  if (nearest)
    return (VecU16)upper & 0xff;
  return blend_down(blend_across(upper, u.weights), blend_across(lower, u.weights), v.weights);
}

TX_INLINE void slide_rows(const Slide *slide, const TxCpuTile *tile, int bytes, int n_rows,
                          bool nearest, uint64_t done[TX_WARP_CELLS]) {
  const int n = samples_in_lane(bytes), at_once = 2 * VEC_LANES * n;
  const WindowShape shape = {n, tx_div_up(LANE_BYTES, bytes), n_rows};
  const TxPlane plane = slide->plane;
  const ptrdiff_t ahead = find_ahead(slide, shape);
  const size_t to_ahead = 2 * tile->targets->pitch;
  const Steps u_steps[2] = {plan_steps(&slide->u, 0, bytes), plan_steps(&slide->u, 1, bytes)};
  const Steps v_steps[2] = {plan_steps(&slide->v, 0, bytes), plan_steps(&slide->v, 1, bytes)};
  for (int y = 0; y < tile->height; y++) {
    const Track across = start_track(&slide->u, y, n), down = start_track(&slide->v, y, n);
    const Cells cells = claim_cells(tile, y, across, down, shape, plane, done);
    Walk u = start_walk(across, u_steps, cells.first * TX_SPAN / n);
    Walk v = start_walk(down, v_steps, cells.first * TX_SPAN / n);
    uint8_t *to = tx_target_sample(tile->targets, cells.first * TX_SPAN, y);
    for (int left = cells.count * TX_SPAN / at_once; left > 0; left--, to += at_once * bytes) {
      tx_prefetch((uintptr_t)to + to_ahead, 1);
      const VecU16 first = take_step(&u, &v, plane, bytes, n_rows, nearest, ahead, true);
      const VecU16 second = take_step(&u, &v, plane, bytes, n_rows, nearest, ahead, false);
      const VecU8 pixels = vec_join_halves(vec_pack_to_u8(first, second));
      if (bytes == 3)
        vec_store_triples(to, vec_drop_fourth(pixels));
      else
        vec_store(to, pixels);
    }
  }
}

TX_INLINE void slide_pixels(const Slide *slide, const TxCpuTile *tile, int bytes,
                            uint64_t done[TX_WARP_CELLS]) {
  const int n_rows = tx_max(find_reach(&slide->v, samples_in_lane(bytes)), 1) + 2;
  if ((find_reach(&slide->u, samples_in_lane(bytes)) + 2) * bytes > LANE_BYTES ||
      n_rows > MOST_ROWS || (bytes > 2 && llabs(slide->v.per_x) > STEEPEST_FOR_WIDE_PIXELS))
    return;
  if (n_rows == 3 && tile->part.nearest)
    slide_rows(slide, tile, bytes, 3, true, done);
  else if (n_rows == 3)
    slide_rows(slide, tile, bytes, 3, false, done);
  else if (!tile->part.nearest)
    slide_rows(slide, tile, bytes, n_rows, false, done);
}

void TX_CPU_OWN(tx_slide_tile)(const TxCpuTile *tile, uint64_t done[TX_WARP_CELLS]) {
  Slide slide;
  if (plan_slide(&slide, tile))
    TX_WITH_BYTES(tile->store.bytes, slide_pixels(&slide, tile, BYTES, done))
}
