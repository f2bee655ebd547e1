#include "gst/view/points.h"

#include <math.h>

#include "kernels/geometry/inverse.h"

static TxMatrix to_corrected_picture(const GstTexelView *view) {
  return tx_matrix_compose(tx_matrix_shift(view->window.x, view->window.y), view->matrix);
}

static gboolean point_to_picture(const GstTexelView *view, TxPoint *point) {
  TxMatrix matrix = to_corrected_picture(view);
  return tx_matrix_map_point(&matrix, point) && tx_resolved_warp_point(&view->warp, point);
}

gboolean gst_texel_view_point_to_input(const GstTexelView *view, TxPoint *point) {
  if (!point_to_picture(view, point))
    return FALSE;
  *point = (TxPoint){point->x + view->picture.x, point->y + view->picture.y};
  return TRUE;
}

static TxBox box_of(double x, double y, double width, double height) {
  return (TxBox){x, y, x + width, y + height};
}

static bool apply_warp(void *warp, TxPoint *point) {
  return tx_resolved_warp_point(warp, point);
}

gboolean gst_texel_view_point_to_output(const GstTexelView *view, TxPoint *point) {
  TxBox domain = box_of(view->window.x, view->window.y, view->window.width, view->window.height);
  TxMatrix matrix = to_corrected_picture(view), inverse;
  *point = (TxPoint){point->x - view->picture.x, point->y - view->picture.y};
  if (gst_texel_view_has_warp(view) &&
      !tx_find_preimage(apply_warp, (void *)&view->warp, domain, point))
    return FALSE;
  return tx_matrix_invert(&matrix, &inverse) && tx_matrix_map_point(&inverse, point);
}

/* Cuts a box down to a rectangle, and measures it from there. */
static gboolean enter_rect(TxBox *box, TxRect rect) {
  *box = (TxBox){box->left - rect.x, box->top - rect.y, box->right - rect.x, box->bottom - rect.y};
  return tx_box_clip(box, box_of(0, 0, rect.width, rect.height));
}

gboolean gst_texel_view_box_to_corrected(const GstTexelView *view, TxBox *box) {
  return enter_rect(box, view->picture) && tx_resolved_warp_box(&view->warp, box);
}

static gboolean map_box(const GstTexelView *view, TxBox *box) {
  TxMatrix forward;
  return gst_texel_view_box_to_corrected(view, box) && enter_rect(box, view->window) &&
         tx_matrix_invert(&view->matrix, &forward) &&
         tx_matrix_map_box(&forward, box_of(0, 0, view->out.width, view->out.height), box);
}

gboolean gst_texel_view_rect_to_output(const GstTexelView *view, TxRect *rect) {
  TxBox box = box_of(rect->x, rect->y, rect->width, rect->height);
  if (!map_box(view, &box))
    return FALSE;
  const double rounding_error = 1e-6;
  int left = (int)floor(box.left + rounding_error), right = (int)ceil(box.right - rounding_error);
  int top = (int)floor(box.top + rounding_error), bottom = (int)ceil(box.bottom - rounding_error);
  *rect = (TxRect){left, top, right - left, bottom - top};
  return right > left && bottom > top;
}

gboolean gst_texel_view_matrix_to_input(const GstTexelView *view, TxMatrix *matrix) {
  *matrix = tx_matrix_compose(tx_matrix_shift(view->picture.x, view->picture.y),
                              to_corrected_picture(view));
  return !gst_texel_view_has_warp(view);
}

gboolean gst_texel_view_camera_matrix(const GstTexelView *view, TxMatrix *matrix) {
  TxMatrix to_plane = tx_matrix_compose(
      tx_matrix_compose(view->warp.framing, to_corrected_picture(view)), tx_matrix_shift(0.5, 0.5));
  if (!tx_matrix_invert(&to_plane, matrix))
    return FALSE;
  double scale = matrix->m[8] != 0 ? fabs(matrix->m[8]) : 1;
  for (int i = 0; i < 9; i++)
    matrix->m[i] = matrix->m[i] / scale + 0.0; /* no negative zeros */
  return TRUE;
}

gboolean gst_texel_view_keeps_axes(const GstTexelView *view) {
  const double *m = view->matrix.m;
  return !gst_texel_view_has_warp(view) && m[1] == 0 && m[3] == 0 && m[6] == 0 && m[7] == 0 &&
         m[0] != 0 && m[4] != 0;
}

gboolean gst_texel_view_is_upright(const GstTexelView *view) {
  const double *m = view->matrix.m;
  return gst_texel_view_keeps_axes(view) && m[0] > 0 && m[4] > 0;
}

/* Where the input caps give the size after a GstVideoCropMeta, the element that attached the meta
 * adds its offset to the position. */
static gboolean navigate(const GstTexelView *view, TxPoint *point) {
  gboolean caps_are_cropped =
      view->picture.width == view->in.width && view->picture.height == view->in.height;
  return caps_are_cropped ? point_to_picture(view, point)
                          : gst_texel_view_point_to_input(view, point);
}

gboolean gst_texel_navigation_point(GstEvent *event, TxPoint *point) {
  const GstStructure *structure = gst_event_get_structure(event);
  return gst_structure_get_double(structure, "pointer_x", &point->x) &&
         gst_structure_get_double(structure, "pointer_y", &point->y);
}

GstEvent *gst_texel_view_carry_navigation(const GstTexelView *view, GstEvent *event) {
  TxPoint point;
  if (!gst_texel_navigation_point(event, &point))
    return event;
  if (!navigate(view, &point)) {
    gst_event_unref(event);
    return NULL;
  }
  event = gst_event_make_writable(event);
  gst_structure_set(gst_event_writable_structure(event), "pointer_x", G_TYPE_DOUBLE, point.x,
                    "pointer_y", G_TYPE_DOUBLE, point.y, NULL);
  return event;
}
