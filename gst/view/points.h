/* Takes points and rectangles through a view. Coordinates are in the pixels of the whole input and
 * output frames. */
#pragma once

#include "gst/view/view.h"

/* FALSE if the point has no source. It may land outside the frame. */
gboolean gst_texel_view_point_to_input(const GstTexelView *view, TxPoint *point);

/* FALSE if the point has no place in the output. It may land outside the frame. */
gboolean gst_texel_view_point_to_output(const GstTexelView *view, TxPoint *point);

/* To the whole pixels of the output that show any of it. FALSE if there are none. */
gboolean gst_texel_view_rect_to_output(const GstTexelView *view, TxRect *rect);

/* From the input to the bounding box of where it shows in the corrected picture, if it does. */
gboolean gst_texel_view_box_to_corrected(const GstTexelView *view, TxBox *box);

/* F, from the output to the input. FALSE behind a warp, which no matrix describes. */
gboolean gst_texel_view_matrix_to_input(const GstTexelView *view, TxMatrix *matrix);

/* From the rays of the camera, as it is rectified and aimed, to the output's pixels, with their
 * centres on whole numbers as in OpenCV. FALSE without a lens or a projection. */
gboolean gst_texel_view_camera_matrix(const GstTexelView *view, TxMatrix *matrix);

/* Whether the picture is only scaled, shifted and perhaps mirrored. */
gboolean gst_texel_view_keeps_axes(const GstTexelView *view);

/* Whether it is only scaled and shifted. */
gboolean gst_texel_view_is_upright(const GstTexelView *view);

/* FALSE for a navigation event that has none. */
gboolean gst_texel_navigation_point(GstEvent *event, TxPoint *point);

/* Takes a navigation event, and gives it with the position that upstream expects; NULL if its point
 * has no source. */
GstEvent *gst_texel_view_carry_navigation(const GstTexelView *view, GstEvent *event);
