#include "gst/mixer/pad.h"

#include <string.h>

#include "gst/base/child-pads.h"
#include "gst/view/points.h"

static void direction_init(GstVideoDirectionInterface *interface) {}

G_DEFINE_TYPE_WITH_CODE(GstTexelMixerPad, gst_texel_mixer_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, direction_init))

GPtrArray *gst_texel_mixer_pads(GstElement *element) {
  GPtrArray *pads = g_ptr_array_new_with_free_func(gst_object_unref);
  GST_OBJECT_LOCK(element);
  for (const GList *link = element->sinkpads; link; link = link->next)
    g_ptr_array_add(pads, gst_object_ref(link->data));
  GST_OBJECT_UNLOCK(element);
  return pads;
}

/* Caps */

/* GstVideoAggregator wants one interlace-mode on all pads, but each frame is checked by itself. */
static GstCaps *without_interlacing(GstCaps *caps) {
  GstCaps *copy = gst_caps_copy(caps);
  gst_structure_remove_fields(gst_caps_get_structure(copy, 0), "interlace-mode", "field-order",
                              NULL);
  return copy;
}

/* GstVideoAggregator changes its own description of the pad when it takes such a buffer. */
static gboolean are_next_caps_due(const GstTexelMixerPad *pad) {
  g_autoptr(GstCaps) shown = without_interlacing(pad->next_caps);
  GstVideoInfo next;
  return pad->parent.info.finfo && gst_video_info_from_caps(&next, shown) &&
         gst_video_info_is_equal(&next, &pad->parent.info);
}

gboolean gst_texel_mixer_pad_catch_up(GstTexelMixerPad *pad, GError **error) {
  if (!pad->next_caps || !are_next_caps_due(pad))
    return TRUE;
  g_autoptr(GstCaps) caps = g_steal_pointer(&pad->next_caps);
  pad->known_canvas = 0;
  return gst_texel_source_set_caps(&pad->source, caps, error);
}

GstCaps *gst_texel_mixer_pad_expect_caps(GstTexelMixerPad *pad, GstCaps *caps, GError **error) {
  if (!gst_texel_mixer_pad_catch_up(pad, error) || !gst_texel_source_start(&pad->source, error) ||
      !gst_texel_source_check_caps(caps, error))
    return NULL;
  gst_caps_replace(&pad->next_caps, caps);
  return without_interlacing(caps);
}

/* In a gap of missing data GstVideoAggregator moves on to new caps, yet keeps the old buffer. */
void gst_texel_mixer_pad_expect_gap(GstTexelMixerPad *pad) {
  if (!pad->next_caps || are_next_caps_due(pad))
    return;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pad->flush_lock);
  gst_buffer_replace(&pad->outdated, gst_video_aggregator_pad_get_current_buffer(&pad->parent));
}

/* Frames */

/* Before GStreamer 1.22.7, asking a pad that has just been released aborts. */
gboolean gst_texel_mixer_pad_is_active(GstTexelMixerPad *pad) {
  g_autoptr(GstElement) mixer = gst_pad_get_parent_element(GST_PAD(pad));
  if (!mixer || !gst_texel_mixer_pad_has_caps(pad))
    return FALSE;
  GST_OBJECT_LOCK(mixer);
  gboolean is_active =
      g_list_find(mixer->sinkpads, pad) && !gst_aggregator_pad_is_inactive(GST_AGGREGATOR_PAD(pad));
  GST_OBJECT_UNLOCK(mixer);
  return is_active;
}

/* An inactive or released pad has no buffer, so this need not take the mixer's lock, for which all
 * of upstream's threads contend. */
GstBuffer *gst_texel_mixer_pad_buffer(GstTexelMixerPad *pad) {
  if (!gst_texel_mixer_pad_has_caps(pad))
    return NULL;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pad->flush_lock);
  GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer(&pad->parent);
  if (buffer != pad->outdated)
    gst_clear_buffer(&pad->outdated);
  else if (!pad->next_caps)
    return NULL;
  gboolean is_gap = !buffer || (GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) &&
                                gst_buffer_get_size(buffer) == 0);
  return is_gap ? NULL : gst_buffer_ref(buffer);
}

/* Drops the current buffer, on upstream's thread. */
static GstFlowReturn flush(GstAggregatorPad *pad, GstAggregator *mixer) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&GST_TEXEL_MIXER_PAD(pad)->flush_lock);
  return GST_AGGREGATOR_PAD_CLASS(gst_texel_mixer_pad_parent_class)->flush(pad, mixer);
}

static int rank_among(const GstTexelMixerPad *pad, const GPtrArray *pads) {
  int rank = 0;
  for (guint i = 0; i < pads->len; i++)
    rank += ((const GstTexelMixerPad *)pads->pdata[i])->number < pad->number;
  return rank;
}

GstTexelSeat gst_texel_mixer_pad_seat(const GstTexelMixerPad *pad, const GPtrArray *pads) {
  GstTexelViewRequest request = gst_texel_live_view_request(&pad->source.live);
  return (GstTexelSeat){(const GstTexelMixerPadSettings *)request.settings, rank_among(pad, pads),
                        gst_texel_view_wish(&request).natural};
}

/* FALSE if the box is empty. New settings, caps or a new output all outdate the view. */
static gboolean take_seat(GstTexelMixerPad *pad, gboolean view_is_outdated,
                          const GstTexelSeating *seating, const GPtrArray *pads) {
  GstTexelSeatTerms terms = gst_texel_seating_terms(seating, rank_among(pad, pads));
  if (!view_is_outdated && memcmp(&terms, &pad->seat_terms, sizeof terms) == 0)
    return TRUE;
  GstTexelSeat seat = gst_texel_mixer_pad_seat(pad, pads);
  GstTexelBox box;
  pad->seat_terms = (GstTexelSeatTerms){0};
  if (!gst_texel_seating_place(seating, &seat, &box, &pad->placement))
    return FALSE;
  gst_texel_live_view_set_box(&pad->source.live, &box);
  pad->seat_terms = terms;
  return TRUE;
}

gboolean gst_texel_mixer_pad_prepare(GstTexelMixerPad *pad, GstBuffer *buffer,
                                     GstTexelDeviceHolder *holder, const GstTexelSeating *seating,
                                     const GPtrArray *pads, const TxCanvas *canvas,
                                     GError **error) {
  GstTexelLiveView *live = &pad->source.live;
  if (!gst_texel_input_accept(&pad->source.input, holder, buffer, error))
    return FALSE;
  if (!take_seat(pad, gst_texel_live_view_latch(live, buffer), seating, pads)) {
    tx_layer_clear(&pad->layer);
    pad->layer_view = 0;
    return TRUE;
  }
  const GstTexelFrameType *type = gst_texel_input_frame_type(&pad->source.input);
  const GstTexelView *view =
      gst_texel_live_view_update(live, buffer, type->width, type->height, error);
  if (!view)
    return FALSE;
  if (pad->layer_view == live->n_views)
    return TRUE;
  gboolean ok =
      tx_layer_prepare(&pad->layer, canvas, &view->params, &view->warp, &pad->placement, error);
  pad->layer_view = ok ? live->n_views : 0;
  return ok;
}

/* Navigation */

void gst_texel_mixer_pad_set_shown(GstTexelMixerPad *pad, gboolean shown) {
  GST_OBJECT_LOCK(pad);
  pad->was_shown = shown;
  pad->outline = pad->layer.blend.outline;
  GST_OBJECT_UNLOCK(pad);
}

static gboolean shows_input(const GstTexelView *view, TxPoint point) {
  TxRect picture = view->picture;
  TxBox box = {picture.x, picture.y, picture.x + picture.width, picture.y + picture.height};
  return gst_texel_view_point_to_input(view, &point) && tx_box_holds(box, point, 1);
}

GstEvent *gst_texel_mixer_pad_navigate(GstTexelMixerPad *pad, GstEvent *event, TxPoint point) {
  GST_OBJECT_LOCK(pad);
  gboolean covers =
      pad->was_shown && tx_outline_coverage(&pad->outline, (float)floor(point.x) + 0.5f,
                                            (float)floor(point.y) + 0.5f) > 0;
  GST_OBJECT_UNLOCK(pad);
  g_auto(GstTexelView) view = {0};
  if (!covers || !gst_texel_live_view_copy_latest(&pad->source.live, &view) ||
      !shows_input(&view, point))
    return NULL;
  return gst_texel_view_carry_navigation(&view, gst_event_ref(event));
}

/* Lifetime */

void gst_texel_mixer_pad_stop(GstTexelMixerPad *pad) {
  gst_texel_source_stop(&pad->source);
  gst_clear_caps(&pad->next_caps);
  gst_clear_buffer(&pad->outdated);
  tx_layer_clear(&pad->layer);
  gst_texel_mixer_pad_set_shown(pad, FALSE);
}

static void constructed(GObject *object) {
  GstTexelMixerPad *self = GST_TEXEL_MIXER_PAD(object);
  G_OBJECT_CLASS(gst_texel_mixer_pad_parent_class)->constructed(object);
  self->number = gst_texel_child_pad_number(GST_PAD(self));
  gst_texel_source_init(&self->source, GST_OBJECT(self));
}

static void finalize(GObject *object) {
  GstTexelMixerPad *self = GST_TEXEL_MIXER_PAD(object);
  gst_texel_source_clear(&self->source);
  gst_clear_caps(&self->next_caps);
  gst_clear_buffer(&self->outdated);
  tx_layer_clear(&self->layer);
  g_mutex_clear(&self->flush_lock);
  G_OBJECT_CLASS(gst_texel_mixer_pad_parent_class)->finalize(object);
}

static void gst_texel_mixer_pad_class_init(GstTexelMixerPadClass *klass) {
  G_OBJECT_CLASS(klass)->constructed = constructed;
  G_OBJECT_CLASS(klass)->finalize = finalize;
  gst_texel_class_use_mixer_pad_settings(klass);
  GST_AGGREGATOR_PAD_CLASS(klass)->flush = flush;
  /* These would map every frame on the host. */
  GST_VIDEO_AGGREGATOR_PAD_CLASS(klass)->prepare_frame = NULL;
  GST_VIDEO_AGGREGATOR_PAD_CLASS(klass)->clean_frame = NULL;
}

static void gst_texel_mixer_pad_init(GstTexelMixerPad *self) {
  g_mutex_init(&self->flush_lock);
}
