#include "gst/view/metas/metas.h"

#include <math.h>

#include "gst/view/metas/analytics-meta.h"
#include "gst/view/metas/foreign-meta.h"
#include "gst/view/metas/transform-meta.h"
#include "gst/view/points.h"

TxRect gst_texel_region_meta_rect(const GstVideoRegionOfInterestMeta *region) {
  /* Detectors do store negative corners in these unsigned fields. */
  return (TxRect){(gint)region->x, (gint)region->y, (gint)MIN(region->w, G_MAXINT),
                  (gint)MIN(region->h, G_MAXINT)};
}

void gst_texel_view_carry_region(const GstTexelView *view, GstBuffer *out,
                                 const GstVideoRegionOfInterestMeta *region) {
  TxRect rect = gst_texel_region_meta_rect(region);
  if (!gst_texel_view_rect_to_output(view, &rect))
    return;
  GstVideoRegionOfInterestMeta *copy = gst_buffer_add_video_region_of_interest_meta_id(
      out, region->roi_type, rect.x, rect.y, rect.width, rect.height);
  copy->id = region->id;
  copy->parent_id = region->parent_id;
  for (const GList *param = region->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param(copy, gst_structure_copy(param->data));
}

/* An overlay is drawn into a rectangle as it is, so it can neither be clipped nor turned. */
static gboolean move_overlay(const GstTexelView *view, GstVideoOverlayRectangle *overlay) {
  gint x, y;
  guint width, height;
  gst_video_overlay_rectangle_get_render_rectangle(overlay, &x, &y, &width, &height);
  TxPoint corners[2] = {{x, y}, {(double)x + width, (double)y + height}};
  TxBox box = TX_NO_BOX;
  for (int i = 0; i < 2; i++) {
    if (!gst_texel_view_point_to_output(view, &corners[i]) ||
        fmax(fabs(corners[i].x), fabs(corners[i].y)) > G_MAXINT / 2)
      return FALSE;
    tx_box_include(&box, (TxPoint){round(corners[i].x), round(corners[i].y)});
  }
  gst_video_overlay_rectangle_set_render_rectangle(overlay, (gint)box.left, (gint)box.top,
                                                   (guint)fmax(box.right - box.left, 1),
                                                   (guint)fmax(box.bottom - box.top, 1));
  return TRUE;
}

static void carry_overlays(const GstTexelView *view, GstBuffer *out,
                           const GstVideoOverlayCompositionMeta *meta) {
  g_autoptr(GstVideoOverlayComposition) moved = gst_video_overlay_composition_new(NULL);
  guint count = gst_texel_view_keeps_axes(view)
                    ? gst_video_overlay_composition_n_rectangles(meta->overlay)
                    : 0;
  for (guint i = 0; i < count; i++) {
    g_autoptr(GstVideoOverlayRectangle) overlay = gst_video_overlay_rectangle_copy(
        gst_video_overlay_composition_get_rectangle(meta->overlay, i));
    if (move_overlay(view, overlay))
      gst_video_overlay_composition_add_rectangle(moved, overlay);
  }
  if (gst_video_overlay_composition_n_rectangles(moved) > 0)
    gst_buffer_add_video_overlay_composition_meta(out, moved);
}

gboolean gst_texel_view_carry_meta(const GstTexelView *view, GstBuffer *out, GstMeta *meta,
                                   GstBuffer *in) {
  GType api = meta->info->api;
  if (api == GST_VIDEO_CROP_META_API_TYPE || meta->info == gst_texel_transform_meta_get_info())
    return FALSE; /* applied */

  /* Up to GStreamer 1.24 these two have no tags. */
  gboolean is_overlay = api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
  gboolean is_analytics = g_str_equal(g_type_name(api), "GstAnalyticsRelationMetaAPI");
  gboolean placed = is_overlay || is_analytics;
  for (const char *const *tag = gst_meta_api_type_get_tags(api); tag && *tag; tag++) {
    if (g_str_equal(*tag, GST_META_TAG_VIDEO_SIZE_STR) ||
        g_str_equal(*tag, GST_META_TAG_VIDEO_ORIENTATION_STR))
      placed = TRUE;
    else if (!g_str_equal(*tag, GST_META_TAG_VIDEO_STR) &&
             !(g_str_equal(*tag, GST_META_TAG_VIDEO_COLORSPACE_STR) && view->same_colors))
      return FALSE;
  }
  if (!placed || view->same_places)
    return TRUE;

  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    gst_texel_view_carry_region(view, out, (GstVideoRegionOfInterestMeta *)meta);
  else if (is_overlay)
    carry_overlays(view, out, (GstVideoOverlayCompositionMeta *)meta);
  else if (is_analytics)
    gst_texel_view_carry_analytics(view, out, meta, in);
  else
    gst_texel_view_carry_foreign_meta(view, out, meta, in);
  return FALSE;
}
