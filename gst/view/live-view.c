#include "gst/view/live-view.h"

#include <string.h>

#include "gst/caps/color.h"
#include "gst/log.h"
#include "gst/view/metas/transform-meta.h"
#include "gst/view/object-settings.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

void gst_texel_live_view_init(GstTexelLiveView *live, GstObject *owner) {
  *live = (GstTexelLiveView){.owner = owner, .store = gst_texel_object_store(owner)};
  live->has_matrix = g_object_class_find_property(G_OBJECT_GET_CLASS(owner), "matrix") != NULL;
  live->settings = gst_texel_store_new_settings(live->store);
  live->warnings = g_ptr_array_new_with_free_func(g_free);
  g_mutex_init(&live->lock);
}

void gst_texel_live_view_clear(GstTexelLiveView *live) {
  gst_texel_live_view_stop(live);
  g_mutex_clear(&live->lock);
  g_ptr_array_unref(live->warnings);
  g_free(live->settings);
}

/* Takes `view`, which is NULL for none. */
static void publish(GstTexelLiveView *live, const GstTexelView *view) {
  g_mutex_lock(&live->lock);
  gst_texel_view_clear(&live->view);
  live->has_view = view != NULL;
  if (view)
    live->view = *view;
  g_mutex_unlock(&live->lock);
  live->item_is_current = FALSE;
  live->n_views++;
}

gboolean gst_texel_live_view_copy_latest(GstTexelLiveView *live, GstTexelView *copy) {
  g_mutex_lock(&live->lock);
  gboolean has_view = live->has_view;
  if (has_view)
    gst_texel_view_copy(copy, &live->view);
  g_mutex_unlock(&live->lock);
  return has_view;
}

void gst_texel_live_view_stop(GstTexelLiveView *live) {
  publish(live, NULL);
  g_clear_pointer(&live->warp, tx_warp_model_unref);
  live->tags = (GstTexelOrientation){0};
  live->crop_meta = (TxRect){0};
  live->view_is_current = FALSE;
}

void gst_texel_live_view_set_input(GstTexelLiveView *live, const GstVideoInfo *in) {
  live->in = *in;
  live->view_is_current = FALSE;
}

void gst_texel_live_view_set_peak(GstTexelLiveView *live, const GstCaps *in) {
  live->stated_peak = gst_texel_stated_peak(in);
  live->view_is_current = FALSE;
}

void gst_texel_live_view_set_output(GstTexelLiveView *live, const GstVideoInfo *out) {
  live->out = *out;
  live->view_is_current = FALSE;
}

void gst_texel_live_view_set_box(GstTexelLiveView *live, const GstTexelBox *box) {
  if (memcmp((const uint8_t *)box, (const uint8_t *)&live->box, sizeof *box) != 0)
    live->view_is_current = FALSE;
  live->box = *box;
}

GstEvent *gst_texel_live_view_follow_event(GstTexelLiveView *live, GstPad *sinkpad,
                                           GstEvent *event) {
  if (!gst_texel_orientation_follow(&live->tags, sinkpad, event))
    return event;
  g_autofree GstTexelSettings *settings = gst_texel_store_new_settings(live->store);
  gst_texel_store_peek(live->store, settings);
  gboolean applies =
      settings->direction == GST_VIDEO_ORIENTATION_AUTO && settings->geometry.matrix.count == 0;
  return applies ? gst_texel_orientation_mark_applied(event) : event;
}

static GstTexelViewRequest request_for(const GstTexelLiveView *live, const GstVideoInfo *in) {
  return (GstTexelViewRequest){live->settings,
                               in,
                               live->warp,
                               .crop_meta = live->crop_meta,
                               .orientation = live->orientation,
                               .stated_peak = live->stated_peak,
                               .box = live->box.shape.width > 0 ? &live->box : NULL};
}

GstTexelViewRequest gst_texel_live_view_request(const GstTexelLiveView *live) {
  return request_for(live, &live->in);
}

/* While the new crop leaves nothing, the side that has grown most gets its last value back. If the
 * last crop does not fit either, the input is at fault and not the change, which then stays. */
static void refuse_bad_crop(GstTexelLiveView *live, GstTexelCrop last, TxShape corrected) {
  GstTexelCrop *crop = &live->settings->crop;
  TxRect window;
  if (!gst_texel_crop_apply(last, corrected, &window, NULL))
    return;
  for (GError *error = NULL; !gst_texel_crop_apply(*crop, corrected, &window, &error);
       error = NULL) {
    gboolean across = (gint64)crop->left + crop->right >= corrected.width;
    int *near = across ? &crop->left : &crop->top, *far = across ? &crop->right : &crop->bottom;
    int last_near = across ? last.left : last.top, last_far = across ? last.right : last.bottom;
    gboolean blames_near = *near - last_near > *far - last_far;
    int *side = blames_near ? near : far;
    *side = blames_near ? last_near : last_far;
    gst_texel_store_refuse(live->store, (size_t)((char *)side - (char *)live->settings), *side,
                           error);
  }
}

static void take_settings(GstTexelLiveView *live, const GstVideoInfo *in) {
  GstTexelCrop last_crop = live->settings->crop;
  gboolean changed = gst_texel_store_take(live->store, live->settings, (void **)&live->warp);
  if (changed && live->has_view) {
    GstTexelViewRequest request = request_for(live, in);
    refuse_bad_crop(live, last_crop, gst_texel_view_corrected_shape(&request));
  }
  GstVideoOrientationMethod orientation = gst_texel_orientation_method(live->tags);
  if (changed || orientation != live->orientation)
    live->view_is_current = FALSE;
  live->orientation = orientation;
}

GstTexelViewRequest gst_texel_live_view_foresee(GstTexelLiveView *live, const GstVideoInfo *in) {
  /* The latest buffer's crop meta says nothing about frames of another size. */
  if (in->width != live->in.width || in->height != live->in.height)
    live->crop_meta = (TxRect){0};
  take_settings(live, in);
  return request_for(live, in);
}

gboolean gst_texel_live_view_latch(GstTexelLiveView *live, GstBuffer *buffer) {
  const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(buffer);
  TxRect crop_meta = meta ? (TxRect){meta->x, meta->y, meta->width, meta->height} : (TxRect){0};
  if (memcmp(&crop_meta, &live->crop_meta, sizeof crop_meta) != 0) {
    live->crop_meta = crop_meta;
    live->view_is_current = FALSE;
  }
  take_settings(live, &live->in);
  return !live->view_is_current;
}

static gboolean read_matrix(GstTexelLiveView *live, GstCustomMeta *meta, TxNumberList *matrix) {
  g_autoptr(GError) error = NULL;
  if (gst_texel_transform_meta_read(meta, matrix, &error))
    return TRUE;
  gst_texel_post_warning(live->owner, error->message, "the properties apply instead");
  return FALSE;
}

const GstTexelView *gst_texel_live_view_update(GstTexelLiveView *live, GstBuffer *buffer, int width,
                                               int height, GError **error) {
  if (!live->takes_fields && !gst_texel_check_progressive(&live->in, buffer, error))
    return NULL;
  GstCustomMeta *transform = live->has_matrix ? gst_texel_buffer_get_transform_meta(buffer) : NULL;
  const TxFrameInfo *last_frame = &live->view.params.in;
  if (live->view_is_current && !transform && width == last_frame->width &&
      height == last_frame->height)
    return &live->view;

  GstTexelViewRequest request = gst_texel_live_view_request(live);
  request.frame_width = width;
  request.frame_height = height;
  TxNumberList matrix;
  if (transform && read_matrix(live, transform, &matrix))
    request.matrix = &matrix;
  GstTexelView view;
  gboolean ok = gst_texel_view_init(&view, &request, &live->out,
                                    live->has_view ? &live->view : NULL, live->warnings, error);
  for (guint i = 0; i < live->warnings->len; i++)
    gst_texel_post_warning(live->owner, live->warnings->pdata[i], NULL);
  g_ptr_array_set_size(live->warnings, 0);
  live->view_is_current = ok && !transform;
  if (!ok)
    return NULL;
  if (view.color != live->view.color) {
    g_autofree char *stages = tx_color_plan_describe(view.color);
    GST_DEBUG_OBJECT(live->owner, "colour stages: %s", stages);
  }
  publish(live, &view);
  return &live->view;
}

/* Items depend on an output's description, and not on the frame that it is bound to. */
static void copy_unbound(TxOutput *copy, const TxOutput *output) {
  memcpy(copy, output, sizeof *copy);
  for (int t = 0; t < copy->n_targets; t++) {
    copy->targets[t].data = NULL;
    copy->targets[t].pitch = 0;
  }
}

/* By bytes, so that a new field counts too. Padding that differs only costs another preparation. */
static gboolean is_prepared_for(const GstTexelLiveView *live, const TxOutput *output) {
  TxOutput unbound;
  copy_unbound(&unbound, output);
  return memcmp((const uint8_t *)&unbound, (const uint8_t *)&live->item_output, sizeof unbound) ==
         0;
}

TxSampleItem *gst_texel_live_view_item(GstTexelLiveView *live, const TxOutput *output, int x, int y,
                                       GError **error) {
  if (live->item_is_current && live->item.x == x && live->item.y == y &&
      is_prepared_for(live, output))
    return &live->item;
  TxSampleParams params = live->view.params;
  params.x = x;
  params.y = y;
  copy_unbound(&live->item_output, output);
  live->item_is_current = tx_item_prepare(&live->item, output, &params, error);
  return live->item_is_current ? &live->item : NULL;
}
