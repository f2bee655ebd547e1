#include "gst/mixer/seating.h"

#define LONGEST_SIDE (1 << 24) /* of a box; sums with it cannot overflow */

/* In the output's pixels. A position may be as large as an int, and have a size added to it. */
typedef struct Area {
  double x, y, width, height;
} Area;

static bool is_grid(const GstTexelSeating *seating) {
  return seating->settings->layout == GST_TEXEL_LAYOUT_GRID;
}

static int count_columns(const GstTexelSeating *seating) {
  guint columns = seating->settings->columns;
  return columns > 0 ? (int)columns : (int)ceil(sqrt(seating->n_pads));
}

static int count_rows(const GstTexelSeating *seating) {
  return tx_div_up(seating->n_pads, count_columns(seating));
}

GstTexelSeatTerms gst_texel_seating_terms(const GstTexelSeating *seating, int rank) {
  return (GstTexelSeatTerms){seating->n_pads, rank, is_grid(seating) ? count_columns(seating) : 0,
                             seating->settings->zero_size_is_unscaled};
}

/* A size in the picture's pixels, in the output's. One side keeps its length, as in `compositor`:
 * the width if only that makes the other come out whole. */
static Area in_output_pixels(int width, int height, TxShape picture, TxShape output) {
  guint n, d;
  if (!gst_video_calculate_display_ratio(&n, &d, width, height, picture.par_n, picture.par_d,
                                         output.par_n, output.par_d))
    return (Area){0, 0, width, height};
  if (height % n != 0 && width % d == 0)
    return (Area){0, 0, width, (double)gst_util_uint64_scale(width, d, n)};
  return (Area){0, 0, (double)gst_util_uint64_scale(height, n, d), height};
}

/* The largest area of the picture's aspect in the middle of `frame`, in whole pixels. */
static Area contain(Area frame, TxShape picture, TxShape output) {
  double wide = (double)picture.width * picture.par_n * output.par_d;
  double high = (double)picture.height * picture.par_d * output.par_n;
  double width = fmin(floor(frame.height * wide / high), frame.width);
  double height = fmin(floor(frame.width * high / wide), frame.height);
  return (Area){frame.x + floor((frame.width - width) / 2),
                frame.y + floor((frame.height - height) / 2), width, height};
}

static int side_of(int wanted, int natural, const GstTexelSeating *seating) {
  bool is_natural = wanted < 0 || (wanted == 0 && seating->settings->zero_size_is_unscaled);
  return MIN(is_natural ? natural : wanted, LONGEST_SIDE);
}

/* What the pad's position and size say, before any aspect is kept. */
static Area manual_frame(const GstTexelSeating *seating, const GstTexelSeat *seat) {
  const GstTexelMixerPadSettings *pad = seat->settings;
  int width = side_of(pad->width, seat->picture.width, seating);
  int height = side_of(pad->height, seat->picture.height, seating);
  Area frame = {0, 0, width, height};
  if (width > 0 && height > 0 && pad->sizing_policy == GST_TEXEL_SIZING_NONE)
    frame = in_output_pixels(width, height, seat->picture, seating->output);
  return (Area){pad->x, pad->y, fmin(frame.width, LONGEST_SIDE), fmin(frame.height, LONGEST_SIDE)};
}

void gst_texel_seating_make_room(const GstTexelSeating *seating, const GstTexelSeat *seat,
                                 TxShape *size) {
  const TxNumberList *corners = &seat->settings->corners;
  double right = 0, bottom = 0;
  if (is_grid(seating)) {
    Area cell =
        in_output_pixels(seat->picture.width, seat->picture.height, seat->picture, seating->output);
    right = cell.width * count_columns(seating);
    bottom = cell.height * count_rows(seating);
  } else if (corners->count > 0) {
    for (int i = 0; i < corners->count; i += 2) {
      right = fmax(right, ceil(corners->values[i]));
      bottom = fmax(bottom, ceil(corners->values[i + 1]));
    }
  } else {
    Area frame = manual_frame(seating, seat);
    if (frame.width == 0 || frame.height == 0)
      return;
    right = fmax(frame.x, 0) + frame.width;
    bottom = fmax(frame.y, 0) + frame.height;
  }
  size->width = (int)fmin(fmax(size->width, right), G_MAXINT);
  size->height = (int)fmin(fmax(size->height, bottom), G_MAXINT);
}

static double on_chroma(double coordinate, int sub, double (*to_whole)(double)) {
  return to_whole(coordinate / (1 << sub)) * (1 << sub);
}

static double grid_line(int i, int count, int length, int sub) {
  return i == count ? length : on_chroma((double)i * length / count, sub, floor);
}

static Area grid_area(const GstTexelSeating *seating, const GstTexelSeat *seat) {
  int columns = count_columns(seating), rows = count_rows(seating);
  int column = seat->rank % columns, row = seat->rank / columns;
  TxShape output = seating->output;
  Area cell = {.x = grid_line(column, columns, output.width, seating->sub_x),
               .y = grid_line(row, rows, output.height, seating->sub_y)};
  cell.width = grid_line(column + 1, columns, output.width, seating->sub_x) - cell.x;
  cell.height = grid_line(row + 1, rows, output.height, seating->sub_y) - cell.y;
  Area area = contain(cell, seat->picture, output);
  /* Whole chroma samples leave nothing to blend at the edges. */
  return (Area){on_chroma(area.x, seating->sub_x, floor), on_chroma(area.y, seating->sub_y, floor),
                fmin(on_chroma(area.width, seating->sub_x, ceil), cell.width),
                fmin(on_chroma(area.height, seating->sub_y, ceil), cell.height)};
}

/* As in `compositor`, it begins on a chroma sample. */
static Area manual_area(const GstTexelSeating *seating, const GstTexelSeat *seat) {
  Area area = manual_frame(seating, seat);
  if (seat->settings->sizing_policy == GST_TEXEL_SIZING_KEEP_ASPECT)
    area = contain(area, seat->picture, seating->output);
  return (Area){on_chroma(area.x, seating->sub_x, ceil), on_chroma(area.y, seating->sub_y, ceil),
                area.width, area.height};
}

gboolean gst_texel_seating_place(const GstTexelSeating *seating, const GstTexelSeat *seat,
                                 GstTexelBox *box, TxPlacement *placement) {
  const GstTexelMixerPadSettings *pad = seat->settings;
  Area area = is_grid(seating) ? grid_area(seating, seat) : manual_area(seating, seat);
  if (area.width < 1 || area.height < 1)
    return FALSE;
  box->shape =
      (TxShape){(int)area.width, (int)area.height, seating->output.par_n, seating->output.par_d};
  bool is_pinned = !is_grid(seating) && pad->corners.count > 0;
  TxGeometry geometry =
      is_pinned ? (TxGeometry){.zoom = 1, .corners = pad->corners}
                : (TxGeometry){.zoom = 1, .angle = pad->angle, .pan_x = area.x, .pan_y = area.y};
  box->from_output = tx_geometry_matrix(&geometry, box->shape, box->shape);

  *placement = (TxPlacement){
      .box = {box->from_output, area.width, area.height, .corner_radius = pad->corner_radius},
      .extends = pad->picture.extend,
      .feather = pad->feather,
      .alpha = pad->alpha,
      .op = pad->op};
  for (int side = 0; side < TX_N_SIDES; side++)
    placement->box.feathers[side] =
        pad->side_feathers[side] < 0 ? pad->feather : pad->side_feathers[side];
  return TRUE;
}
