#include "kernels/compose/plan/mask.h"

#include <stdlib.h>

#include "common/host-memory.h"

enum {
  /* The step doubles until the nodes are so few, or it has reached its limit. */
  WANTED_NODES = 1 << 15,
  FINEST_STEP = 2,
  COARSEST_SMOOTH_STEP = 32,
  COARSEST_EDGE_STEP = 8,
  WIDEST_MARGIN = 1024, /* pixels around the rectangle in which an edge is looked for */
  BISECTIONS = 8,
  NO_SEGMENT = -1,
};

static size_t count_nodes(const TxMask *mask) {
  return (size_t)mask->columns * (size_t)mask->rows;
}

static float *make_grid(TxMask *mask, TxRect rect, int margin, int coarsest, GError **error) {
  for (int step = FINEST_STEP; step <= coarsest; step *= 2) {
    int rim = margin > 0 ? margin + step : 0;
    *mask = (TxMask){NULL,
                     rect.x - rim,
                     rect.y - rim,
                     step,
                     (rect.width + 2 * rim) / step + 2,
                     (rect.height + 2 * rim) / step + 2};
    if (count_nodes(mask) <= WANTED_NODES)
      break;
  }
  float *values = (float *)tx_host_alloc(tx_mask_bytes(mask), error);
  mask->values = values;
  return values;
}

void tx_mask_clear(TxMask *mask) {
  free((void *)mask->values);
  *mask = (TxMask){0};
}

static TxPoint node_at(const TxMask *mask, int column, int row) {
  return (TxPoint){mask->x + column * mask->step, mask->y + row * mask->step};
}

gboolean tx_mask_sample(TxMask *mask, TxRect rect, double (*value)(const void *data, TxPoint at),
                        const void *data, GError **error) {
  float *values = make_grid(mask, rect, 0, COARSEST_SMOOTH_STEP, error);
  for (int row = 0; values && row < mask->rows; row++)
    for (int column = 0; column < mask->columns; column++)
      *values++ = (float)value(data, node_at(mask, column, row));
  return values != NULL;
}

/* A piece of a region's edge. */
typedef struct Segment {
  TxPoint from, to;
} Segment;

typedef struct Node {
  bool is_inside;
  int nearest; /* of the segments, so far */
} Node;

typedef struct Survey {
  const TxMask *mask;
  bool (*holds)(const void *data, TxPoint at);
  const void *data;
  Node *nodes;
  float *squares; /* of each node's distance to its nearest segment */
  GArray *segments;
} Survey;

static Node *node_of(const Survey *survey, int column, int row) {
  return &survey->nodes[(size_t)row * survey->mask->columns + column];
}

static void offer_segment(const Survey *survey, int column, int row, int index) {
  Node *node = node_of(survey, column, row);
  if (index == NO_SEGMENT || index == node->nearest)
    return;
  const Segment *segment = &g_array_index(survey->segments, Segment, index);
  TxPoint at = node_at(survey->mask, column, row);
  double x = at.x - segment->from.x, y = at.y - segment->from.y;
  double dx = segment->to.x - segment->from.x, dy = segment->to.y - segment->from.y;
  double along = (x * dx + y * dy) / (dx * dx + dy * dy);
  along = CLAMP(along, 0, 1);
  x -= along * dx;
  y -= along * dy;
  float *square = &survey->squares[node - survey->nodes];
  if (x * x + y * y < *square) {
    *square = (float)(x * x + y * y);
    node->nearest = index;
  }
}

static TxPoint find_crossing(const Survey *survey, TxPoint inside, TxPoint outside) {
  for (int i = 0;; i++) {
    TxPoint middle = {(inside.x + outside.x) / 2, (inside.y + outside.y) / 2};
    if (i == BISECTIONS)
      return middle;
    *(survey->holds(survey->data, middle) ? &inside : &outside) = middle;
  }
}

/* Joins the points at which the edge crosses the sides of the square below and right of a node. */
static void trace_square(const Survey *survey, int column, int row) {
  const int xs[5] = {column, column + 1, column + 1, column, column};
  const int ys[5] = {row, row, row + 1, row + 1, row};
  TxPoint crossings[4];
  int count = 0;
  for (int i = 0; i < 4; i++) {
    bool leaves = node_of(survey, xs[i], ys[i])->is_inside;
    if (leaves == node_of(survey, xs[i + 1], ys[i + 1])->is_inside)
      continue;
    crossings[count++] =
        find_crossing(survey, node_at(survey->mask, xs[i + !leaves], ys[i + !leaves]),
                      node_at(survey->mask, xs[i + leaves], ys[i + leaves]));
  }
  for (int i = 0; i + 1 < count; i += 2) {
    Segment segment = {crossings[i], crossings[i + 1]};
    g_array_append_val(survey->segments, segment);
    for (int y = MAX(row - 1, 0); y < MIN(row + 3, survey->mask->rows); y++)
      for (int x = MAX(column - 1, 0); x < MIN(column + 3, survey->mask->columns); x++)
        offer_segment(survey, x, y, (int)survey->segments->len - 1);
  }
}

/* Lets each node try the nearest segments of those that came before it, going down or up. */
static void sweep(const Survey *survey, int down) {
  int columns = survey->mask->columns, rows = survey->mask->rows;
  for (int row = down > 0 ? 1 : rows - 2; row >= 0 && row < rows; row += down) {
    for (int column = 0; column < columns; column++) {
      for (int x = MAX(column - 1, 0); x < MIN(column + 2, columns); x++)
        offer_segment(survey, column, row, node_of(survey, x, row - down)->nearest);
      offer_segment(survey, column, row, node_of(survey, MAX(column - 1, 0), row)->nearest);
    }
    for (int column = columns - 2; column >= 0; column--)
      offer_segment(survey, column, row, node_of(survey, column + 1, row)->nearest);
  }
}

gboolean tx_mask_of_region(TxMask *mask, TxRect rect, TxFade fade,
                           bool (*holds)(const void *data, TxPoint at), const void *data,
                           GError **error) {
  int margin = (int)ceilf(fminf(fade.width, WIDEST_MARGIN));
  float *values = make_grid(mask, rect, margin, COARSEST_EDGE_STEP, error);
  Node *nodes = values ? (Node *)tx_host_alloc(sizeof *nodes * count_nodes(mask), error) : NULL;
  if (!nodes) {
    tx_mask_clear(mask);
    return FALSE;
  }
  g_autoptr(GArray) segments = g_array_new(FALSE, FALSE, sizeof(Segment));
  Survey survey = {mask, holds, data, nodes, values, segments};
  const float far = 4.0f * TX_MAX_SIDE + fade.width;
  for (int row = 0, i = 0; row < mask->rows; row++) {
    for (int column = 0; column < mask->columns; column++, i++) {
      nodes[i] = (Node){holds(data, node_at(mask, column, row)), NO_SEGMENT};
      values[i] = far * far;
    }
  }
  for (int row = 0; row + 1 < mask->rows; row++)
    for (int column = 0; column + 1 < mask->columns; column++)
      trace_square(&survey, column, row);
  if (segments->len > 0) {
    sweep(&survey, 1);
    sweep(&survey, -1);
  }
  bool is_all_inside = true;
  for (size_t i = 0; i < count_nodes(mask); i++) {
    is_all_inside &= nodes[i].is_inside;
    values[i] = ((nodes[i].is_inside ? 1.0f : -1.0f) * sqrtf(values[i]) + fade.lead) / fade.width;
  }
  free(nodes);
  if (is_all_inside)
    tx_mask_clear(mask);
  return TRUE;
}

TxCover tx_mask_cover(const TxMask *mask, TxBox points) {
  if (!mask->values)
    return TX_COVER_ALL;
  int left = ((int)points.left - mask->x) / mask->step;
  int right = ((int)points.right - mask->x) / mask->step + 1;
  int bottom = ((int)points.bottom - mask->y) / mask->step + 1;
  bool any = false, all = true;
  for (int row = ((int)points.top - mask->y) / mask->step; row <= bottom; row++) {
    const float *values = mask->values + (size_t)row * mask->columns;
    for (int column = left; column <= right; column++) {
      any |= values[column] > 0;
      all &= values[column] >= 1;
    }
    if (any && !all)
      return TX_COVER_SOME;
  }
  return all ? TX_COVER_ALL : TX_COVER_NONE;
}
