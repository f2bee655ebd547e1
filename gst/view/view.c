#include "gst/view/view.h"

#include <string.h>

#include "common/error.h"
#include "gst/caps/color.h"
#include "gst/caps/multiview.h"
#include "gst/caps/video-format.h"
#include "kernels/recode/recode.h"

#define MAX_EXTENSION (1 << 20) /* pixels; doubles still place a ray to a billionth of one */
#define SAMPLE_REACH 2          /* output pixels past the frame, for chroma and for slopes */

TxDirection gst_texel_view_direction(const GstTexelViewRequest *request) {
  GstVideoOrientationMethod method = request->settings->direction;
  return (TxDirection)(method == GST_VIDEO_ORIENTATION_AUTO ? request->orientation : method);
}

static TxGeometry find_geometry(const GstTexelViewRequest *request) {
  TxGeometry geometry = request->settings->geometry;
  geometry.direction = gst_texel_view_direction(request);
  if (geometry.zoom == 0) /* the owner has no such property */
    geometry.zoom = 1;
  return geometry;
}

static TxShape resized(TxShape shape, TxRect rect) {
  return (TxShape){rect.width, rect.height, shape.par_n, shape.par_d};
}

static TxRect whole(TxShape shape) {
  return (TxRect){0, 0, shape.width, shape.height};
}

static TxShape picture_shape(const GstTexelViewRequest *request) {
  TxShape shape = gst_texel_video_shape(request->in);
  shape.width = request->crop_meta.width > 0 ? request->crop_meta.width : shape.width;
  shape.height = request->crop_meta.height > 0 ? request->crop_meta.height : shape.height;
  return shape;
}

TxShape gst_texel_view_corrected_shape(const GstTexelViewRequest *request) {
  return tx_warp_corrected_shape(request->warp, picture_shape(request));
}

static bool has_free_shape(const GstTexelViewRequest *request) {
  return tx_warp_has_free_shape(request->warp, &request->settings->lens);
}

/* All of the corrected picture if the crop would leave nothing. */
static TxRect window_or_whole(const GstTexelViewRequest *request, TxShape corrected) {
  TxRect window = whole(corrected);
  gst_texel_crop_apply(request->settings->crop, corrected, &window, NULL);
  return window;
}

GstTexelWish gst_texel_view_wish(const GstTexelViewRequest *request) {
  TxGeometry geometry = find_geometry(request);
  TxShape corrected = gst_texel_view_corrected_shape(request);
  TxShape window = resized(corrected, window_or_whole(request, corrected));
  /* A matrix or a quadrilateral gives the picture a new shape on purpose. */
  return (GstTexelWish){tx_geometry_natural_shape(&geometry, window),
                        geometry.fit == TX_FIT_STRETCH && geometry.matrix.count == 0 &&
                            geometry.source_corners.count == 0 && !has_free_shape(request)};
}

gboolean gst_texel_view_keeps_multiview(const GstTexelViewRequest *request, TxShape output) {
  TxGeometry geometry = find_geometry(request);
  TxShape corrected = gst_texel_view_corrected_shape(request);
  TxRect window = window_or_whole(request, corrected);
  TxMatrix to_picture =
      tx_matrix_compose(tx_matrix_shift(window.x, window.y),
                        tx_geometry_matrix(&geometry, resized(corrected, window), output));
  return gst_texel_multiview_survives(GST_VIDEO_INFO_MULTIVIEW_MODE(request->in),
                                      request->warp ? NULL : &to_picture, corrected, output);
}

static gboolean find_picture(GstTexelView *view, TxRect crop_meta, GError **error) {
  int width = view->params.in.width, height = view->params.in.height;
  TxRect rect = crop_meta;
  if (rect.width == 0 && rect.height == 0) /* no meta, or one that nobody filled in */
    rect = (TxRect){0, 0, view->in.width, view->in.height};
  view->picture = rect;
  if (rect.x >= 0 && rect.y >= 0 && rect.width > 0 && rect.height > 0 &&
      rect.width <= width - rect.x && rect.height <= height - rect.y)
    return TRUE;
  return TX_FAIL(error, TX_ERROR_FRAME,
                 "The GstVideoCropMeta (%ux%u at %u,%u) does not lie within the %dx%d frame",
                 rect.width, rect.height, rect.x, rect.y, width, height);
}

static gboolean find_window(GstTexelView *view, GstTexelCrop crop, const GstTexelView *previous,
                            GPtrArray *warnings, GError **error) {
  if (!previous)
    return gst_texel_crop_apply(crop, view->corrected, &view->window, error);
  g_autoptr(GError) misfit = NULL;
  view->window = whole(view->corrected);
  view->crop_is_off = !gst_texel_crop_apply(crop, view->corrected, &view->window,
                                            previous->crop_is_off ? NULL : &misfit);
  if (misfit)
    g_ptr_array_add(warnings,
                    g_strconcat(misfit->message, "; nothing is cropped until it fits again", NULL));
  return TRUE;
}

/* Gives the corrected picture the size of which the crop leaves just `wanted`. */
static void make_to_measure(GstTexelView *view, TxShape wanted) {
  view->corrected = (TxShape){view->corrected.width - view->window.width + wanted.width,
                              view->corrected.height - view->window.height + wanted.height,
                              wanted.par_n, wanted.par_d};
  view->window.width = wanted.width;
  view->window.height = wanted.height;
}

static void find_matrix(GstTexelView *view, const GstTexelViewRequest *request) {
  TxGeometry geometry = find_geometry(request);
  TxShape output = request->box ? request->box->shape : gst_texel_video_shape(&view->out);
  if (has_free_shape(request))
    make_to_measure(view, tx_geometry_natural_shape(&geometry, output));
  if (request->matrix)
    geometry.matrix = *request->matrix;
  view->matrix = tx_geometry_matrix(&geometry, resized(view->corrected, view->window), output);
  if (request->box)
    view->matrix = tx_matrix_compose(view->matrix, request->box->from_output);
}

static gboolean find_warp(GstTexelView *view, const GstTexelViewRequest *request,
                          const GstTexelView *previous, GPtrArray *warnings, GError **error) {
  TxWarpRequest wanted = {picture_shape(request), view->corrected, request->settings->lens};
  return tx_warp_resolve(&view->warp, request->warp, &wanted, previous ? &previous->warp : NULL,
                         warnings, error);
}

/* Grows the corrected picture until it holds all that the output shows. A side that is cropped
 * stays an edge. */
static void extend_corrected(GstTexelView *view) {
  TxRect *window = &view->window;
  TxShape *corrected = &view->corrected;
  TxBox shown = {-SAMPLE_REACH, -SAMPLE_REACH, view->out.width + SAMPLE_REACH,
                 view->out.height + SAMPLE_REACH};
  const TxBox most = {-MAX_EXTENSION, -MAX_EXTENSION, MAX_EXTENSION, MAX_EXTENSION};
  if (!tx_matrix_map_box(&view->matrix, most, &shown))
    return;
  int left = window->x > 0 ? 0 : MAX((int)ceil(-shown.left), 0);
  int top = window->y > 0 ? 0 : MAX((int)ceil(-shown.top), 0);
  int right = window->x + window->width < corrected->width
                  ? 0
                  : MAX((int)ceil(shown.right) - window->width, 0);
  int bottom = window->y + window->height < corrected->height
                   ? 0
                   : MAX((int)ceil(shown.bottom) - window->height, 0);
  window->width += left + right;
  window->height += top + bottom;
  corrected->width += left + right;
  corrected->height += top + bottom;
  view->matrix = tx_matrix_compose(tx_matrix_shift(left, top), view->matrix);
  tx_resolved_warp_reframe(&view->warp, (TxRect){-left, -top, corrected->width, corrected->height});
}

static void find_color(GstTexelView *view, const GstTexelViewRequest *request,
                       const GstTexelView *previous) {
  TxColorRequest wanted = {gst_texel_color_space(&view->in.colorimetry),
                           gst_texel_color_space(&view->out.colorimetry), request->stated_peak,
                           request->settings->color};
  view->params.color = view->color = tx_color_plan(&wanted, previous ? previous->color : NULL);
}

static void fill_params(GstTexelView *view, const GstTexelSettings *settings) {
  TxSampleParams *params = &view->params;
  gboolean one_mode = settings->address_y == GST_TEXEL_ADDRESS_SAME;
  params->filter = settings->filter;
  params->antialias = settings->antialias;
  params->address_x = settings->address_x;
  params->address_y = one_mode ? settings->address_x : (TxAddressMode)settings->address_y;
  params->border_argb = settings->border_argb;
  params->alpha_mode = settings->alpha_mode;
  memcpy(params->matrix, view->matrix.m, sizeof params->matrix);
  params->crop = view->window;
  if (gst_texel_view_has_warp(view)) {
    params->warp = view->warp.warp;
    params->warp_input = view->picture;
  } else {
    params->crop.x += view->picture.x;
    params->crop.y += view->picture.y;
  }
}

static bool keeps_places(const GstTexelView *view) {
  const TxSampleParams *params = &view->params;
  TxRect all = {0, 0, params->out.width, params->out.height};
  return !gst_texel_view_has_warp(view) && tx_matrix_is_identity(&view->matrix) &&
         memcmp(&params->crop, &all, sizeof all) == 0 && params->in.width == all.width &&
         params->in.height == all.height;
}

gboolean gst_texel_view_init(GstTexelView *view, const GstTexelViewRequest *request,
                             const GstVideoInfo *out, const GstTexelView *previous,
                             GPtrArray *warnings, GError **error) {
  *view = (GstTexelView){
      .in = *request->in,
      .out = *out,
      .stored_in = gst_texel_stored_frame_info(request->in),
      .stored_out = gst_texel_stored_frame_info(out),
      .corrected = gst_texel_view_corrected_shape(request),
  };
  view->params.in = tx_stand_in(&view->stored_in, TX_SIDE_INPUT);
  view->params.out = tx_stand_in(&view->stored_out, TX_SIDE_OUTPUT);
  if (request->frame_width > 0) {
    view->params.in.width = request->frame_width;
    view->params.in.height = request->frame_height;
  }
  if (!find_picture(view, request->crop_meta, error) ||
      !find_window(view, request->settings->crop, previous, warnings, error))
    return FALSE;
  find_matrix(view, request);
  if (request->warp && !find_warp(view, request, previous, warnings, error))
    return FALSE;
  if (request->settings->extend && tx_warp_is_camera(&view->warp.warp))
    extend_corrected(view);
  find_color(view, request, previous);
  fill_params(view, request->settings);
  view->same_places = keeps_places(view);
  bool flattens =
      view->params.alpha_mode == TX_ALPHA_FLATTEN && view->params.in.format.n_components > TX_ALPHA;
  view->same_colors = !view->color && !flattens &&
                      gst_texel_same_encoding_and_siting(&view->stored_in, &view->stored_out);
  return TRUE;
}

void gst_texel_view_copy(GstTexelView *copy, const GstTexelView *view) {
  *copy = *view;
  copy->warp = tx_resolved_warp_copy(&view->warp);
  tx_color_plan_ref(view->color);
}

void gst_texel_view_clear(GstTexelView *view) {
  tx_resolved_warp_clear(&view->warp);
  g_clear_pointer(&view->color, tx_color_plan_unref);
}
