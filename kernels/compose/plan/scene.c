/* A rectangle is cut in two for as long as an edge of some layer that shows in it offers a line:
 * exactly along upright edges, and down to squares along any other. Like neighbours are then joined
 * again. */
#include "kernels/compose/plan/scene.h"

#include "kernels/sample/math/job.h"
#include "kernels/sample/math/patch.h"

enum {
  LEAST_SIDE = TX_CELL, /* of the squares */
};

void tx_scene_init(TxScene *scene) {
  *scene = (TxScene){g_array_new(FALSE, FALSE, sizeof(TxScenePiece)),
                     g_array_new(FALSE, FALSE, sizeof(TxScenePiece)),
                     g_array_new(FALSE, FALSE, sizeof(TxLayerEntry)),
                     g_array_new(FALSE, TRUE, sizeof(TxLayerUse)),
                     g_array_new(FALSE, TRUE, sizeof(uint64_t))};
}

void tx_scene_clear(TxScene *scene) {
  g_array_unref(scene->plain);
  g_array_unref(scene->tiles);
  g_array_unref(scene->entries);
  g_array_unref(scene->uses);
  g_array_unref(scene->serials);
}

/* A line across a rectangle; at 0 there is none. */
typedef struct Cut {
  bool is_vertical;
  int at;
} Cut;

typedef struct Cutter {
  TxScene *scene;
  const TxCanvas *canvas;
  TxLayer *const *layers;
  GArray *pieces;
  /* TxLayerEntry: for each rectangle that is being cut, its layers from the top down. */
  GArray *stack;
} Cutter;

/* Rows come first, since long ones are what is fast. */
static Cut cut_along(TxRect rect, TxRect by) {
  const int ys[2] = {by.y, by.y + by.height}, xs[2] = {by.x, by.x + by.width};
  for (int i = 0; i < 2; i++)
    if (ys[i] > rect.y && ys[i] < rect.y + rect.height)
      return (Cut){false, ys[i]};
  for (int i = 0; i < 2; i++)
    if (xs[i] > rect.x && xs[i] < rect.x + rect.width)
      return (Cut){true, xs[i]};
  return (Cut){0};
}

static Cut cut_in_half(TxRect rect) {
  bool is_vertical = rect.height <= LEAST_SIDE;
  int squares = tx_div_up(is_vertical ? rect.width : rect.height, LEAST_SIDE);
  int at = (is_vertical ? rect.x : rect.y) + squares / 2 * LEAST_SIDE;
  return (Cut){is_vertical, squares > 1 ? at : 0};
}

/* Stacks the layers that show in `rect`, of those stacked from `begin` on. Gives the first cut that
 * any of them offers. Without one, their entries are filled in. */
static Cut stack_layers(Cutter *cutter, TxRect rect, guint begin) {
  Cut cut = {0};
  for (guint i = begin, end = cutter->stack->len; i < end; i++) {
    TxLayerEntry entry = g_array_index(cutter->stack, TxLayerEntry, i);
    const TxLayer *layer = cutter->layers[entry.layer];
    TxRect shared = tx_overlap_within(layer->reach, rect);
    if (shared.width <= 0 || shared.height <= 0)
      continue;
    Cut own = cut_along(rect, layer->reach);
    TxCover cover = own.at ? TX_COVER_SOME : tx_layer_cover(layer, cutter->canvas, rect, &entry);
    if (cover == TX_COVER_NONE)
      continue;
    if (!own.at && (cover == TX_COVER_SOME || entry.n_lenses > 1))
      own = layer->is_upright ? cut_along(rect, layer->core) : cut_in_half(rect);
    cut = cut.at ? cut : own;
    g_array_append_val(cutter->stack, entry);
    if (cover == TX_COVER_ALL && layer->hides)
      break;
  }
  return cut;
}

static void add_piece(Cutter *cutter, TxRect rect, guint begin) {
  GArray *entries = cutter->scene->entries;
  TxScenePiece piece = {rect, (int)entries->len, (int)(cutter->stack->len - begin)};
  g_array_append_val(cutter->pieces, piece);
  for (guint i = cutter->stack->len; i > begin; i--)
    g_array_append_val(entries, g_array_index(cutter->stack, TxLayerEntry, i - 1));
}

/* A rectangle that waits to be cut, and the part of the stack that lists its layers. */
typedef struct Pending {
  TxRect rect;
  guint begin, end;
} Pending;

static void cut_canvas(Cutter *cutter) {
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
  g_array_append_vals(pending, &(Pending){cutter->canvas->all, 0, cutter->stack->len}, 1);
  while (pending->len > 0) {
    Pending next = g_array_index(pending, Pending, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);
    g_array_set_size(cutter->stack, next.end);
    Cut cut = stack_layers(cutter, next.rect, next.begin);
    if (!cut.at) {
      add_piece(cutter, next.rect, next.end);
      continue;
    }
    Pending halves[2] = {{next.rect, next.end, cutter->stack->len},
                         {next.rect, next.end, cutter->stack->len}};
    TxRect *after = &halves[0].rect, *before = &halves[1].rect;
    if (cut.is_vertical) {
      before->width = cut.at - before->x;
      *after = (TxRect){cut.at, after->y, after->width - before->width, after->height};
    } else {
      before->height = cut.at - before->y;
      *after = (TxRect){after->x, cut.at, after->width, after->height - before->height};
    }
    g_array_append_vals(pending, halves, 2);
  }
}

static const TxLayerEntry *entries_of(const TxScene *scene, const TxScenePiece *piece) {
  return &g_array_index(scene->entries, TxLayerEntry, piece->first);
}

static int compare_in_rows(const void *first, const void *second) {
  const TxRect *a = &((const TxScenePiece *)first)->rect,
               *b = &((const TxScenePiece *)second)->rect;
  return a->y != b->y ? a->y - b->y : a->x - b->x;
}

/* Joins the like pieces that stand side by side, and then transposes all. */
static void join_and_transpose(const TxScene *scene, GArray *array) {
  g_array_sort(array, compare_in_rows);
  TxScenePiece *pieces = &g_array_index(array, TxScenePiece, 0), *last = pieces;
  for (const TxScenePiece *next = pieces + 1; next < pieces + array->len; next++) {
    bool joins = next->rect.y == last->rect.y && next->rect.height == last->rect.height &&
                 next->rect.x == last->rect.x + last->rect.width && next->count == last->count &&
                 (next->count == 0 || memcmp(entries_of(scene, next), entries_of(scene, last),
                                             sizeof(TxLayerEntry) * next->count) == 0);
    if (joins)
      last->rect.width += next->rect.width;
    else
      *++last = *next;
  }
  for (TxScenePiece *piece = pieces; piece <= last; piece++)
    piece->rect = (TxRect){piece->rect.y, piece->rect.x, piece->rect.height, piece->rect.width};
  g_array_set_size(array, (guint)(last + 1 - pieces));
}

static void add_tiles(TxScene *scene, const TxCanvas *canvas, const TxScenePiece *piece) {
  TxRect rect = piece->rect;
  int height = TX_CELL << canvas->frame.format.sub_y;
  for (int y = 0; y < rect.height; y += height) {
    for (int x = 0; x < rect.width; x += TX_BLEND_WIDTH) {
      TxScenePiece tile = {{rect.x + x, rect.y + y, tx_min(TX_BLEND_WIDTH, rect.width - x),
                            tx_min(height, rect.height - y)},
                           piece->first,
                           piece->count};
      g_array_append_val(scene->tiles, tile);
    }
  }
}

static void file_piece(const Cutter *cutter, const TxScenePiece *piece) {
  TxScene *scene = cutter->scene;
  bool is_plain = piece->count == 1;
  for (int i = 0; i < piece->count; i++) {
    const TxLayerEntry *entry = &entries_of(scene, piece)[i];
    TxLayerUse *use = &g_array_index(scene->uses, TxLayerUse, entry->layer);
    is_plain &= !entry->is_partial && entry->n_lenses == 1 &&
                cutter->layers[entry->layer]->lone_items[entry->first_lens] != TX_NO_ITEM;
    use->shows = true;
    use->blends |= !is_plain;
  }
  if (is_plain)
    g_array_append_vals(scene->plain, piece, 1);
  else
    add_tiles(scene, cutter->canvas, piece);
}

/* Whether anything has changed. */
static bool note_serials(TxScene *scene, const TxCanvas *canvas, TxLayer *const *layers,
                         int n_layers) {
  bool changed = (int)scene->serials->len != n_layers + 1;
  g_array_set_size(scene->serials, n_layers + 1);
  for (int i = 0; i <= n_layers; i++) {
    uint64_t *noted = &g_array_index(scene->serials, uint64_t, i);
    uint64_t serial = i < n_layers ? layers[i]->serial : canvas->serial;
    changed |= *noted != serial;
    *noted = serial;
  }
  return changed;
}

gboolean tx_scene_plan(TxScene *scene, const TxCanvas *canvas, TxLayer *const *layers, int n_layers,
                       GError **error) {
  if (n_layers > TX_MAX_LAYERS)
    return TX_FAIL(error, TX_ERROR_FRAME, "%d pictures are past the limit of %d", n_layers,
                   TX_MAX_LAYERS);
  if (!note_serials(scene, canvas, layers, n_layers))
    return TRUE;
  g_array_set_size(scene->plain, 0);
  g_array_set_size(scene->tiles, 0);
  g_array_set_size(scene->entries, 0);
  g_array_set_size(g_array_set_size(scene->uses, 0), n_layers);

  g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(TxScenePiece));
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(TxLayerEntry));
  for (int i = n_layers - 1; i >= 0; i--)
    g_array_append_vals(stack, &(TxLayerEntry){.layer = (uint16_t)i}, 1);
  Cutter cutter = {scene, canvas, layers, pieces, stack};
  cut_canvas(&cutter);
  join_and_transpose(scene, pieces);
  join_and_transpose(scene, pieces);
  for (guint i = 0; i < pieces->len; i++)
    file_piece(&cutter, &g_array_index(pieces, TxScenePiece, i));
  return TRUE;
}
