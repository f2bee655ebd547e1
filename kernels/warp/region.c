/* The part of the corrected picture that shows a box is bounded by the image of the box's outline,
 * by its own outline and by the rim of the lens's field, so walking along those finds its extent.
 */
#include "kernels/warp/region.h"

#include "kernels/warp/undistort.h"

#define SIDE_STEPS 48
#define BISECTIONS 12
#define SLACK 1e-3 /* pixels */

typedef enum Outline {
  OUTLINE_BOX,
  OUTLINE_CORRECTED,
  OUTLINE_RIM,
} Outline;

typedef struct Search {
  const TxWarp *warp;
  TxBox corrected, wanted, found;
} Search;

/* Takes in a point of one of the outlines, if it is in the corrected picture and shows the box. */
static bool visit(Search *search, Outline outline, double sides) {
  TxPoint point =
      tx_box_outline(outline == OUTLINE_CORRECTED ? search->corrected : search->wanted, sides);
  if (outline != OUTLINE_CORRECTED) {
    double ray[3];
    if (outline == OUTLINE_RIM)
      tx_field_rim(search->warp, sides / 4, ray);
    else
      tx_undistort(search->warp, point, ray);
    point = (TxPoint){ray[0] / ray[2], ray[1] / ray[2]};
    if (!(ray[2] > 0) || !tx_box_holds(search->corrected, point, SLACK))
      return false;
  }
  /* A sphere's seams and poles have more than one position, so going back may find another. */
  TxWarpKind kind = search->warp->kind;
  if (outline != OUTLINE_BOX || (kind != TX_WARP_EQUIRECT && kind != TX_WARP_DUAL_FISHEYE)) {
    TxPoint source = point;
    if (!tx_camera_project(search->warp, &source) || !tx_box_holds(search->wanted, source, SLACK))
      return false;
  }
  tx_box_include(&search->found, point);
  return true;
}

static void walk(Search *search, Outline outline) {
  bool was_in = visit(search, outline, 0);
  for (int step = 1; step <= 4 * SIDE_STEPS; step++) {
    double before = (step - 1.0) / SIDE_STEPS, after = (double)step / SIDE_STEPS;
    bool is_in = visit(search, outline, after);
    for (int i = 0; is_in != was_in && i < BISECTIONS; i++) {
      double between = (before + after) / 2;
      *(visit(search, outline, between) == is_in ? &after : &before) = between;
    }
    was_in = is_in;
  }
}

bool tx_camera_unwarp_box(const TxWarp *warp, TxBox *box) {
  Search search = {warp, {0, 0, warp->width, warp->height}, *box, TX_NO_BOX};
  walk(&search, OUTLINE_BOX);
  walk(&search, OUTLINE_CORRECTED);
  if (isfinite(warp->camera.field_limit))
    walk(&search, OUTLINE_RIM);
  *box = search.found;
  return tx_box_clip(box, search.corrected);
}
