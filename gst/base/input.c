#include "gst/base/input.h"

#include "gst/log.h"
#include "gst/memory/caps-features.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

static void leave_device(GstTexelInput *input) {
  gst_texel_table_clear(&input->table);
  gst_texel_table_clear(&input->segments);
  gst_texel_table_clear(&input->lut);
  gst_texel_spare_pool_clear(&input->spares);
  gst_texel_stand_ins_clear(&input->stand_ins);
  gst_clear_object(&input->allocator);
}

void gst_texel_input_clear(GstTexelInput *input) {
  leave_device(input);
  gst_texel_frame_type_clear(&input->type);
  gst_texel_frame_type_clear(&input->uncropped);
  *input = (GstTexelInput){0};
}

void gst_texel_input_set_type(GstTexelInput *input, GstTexelFrameType *type, gboolean crops) {
  gst_texel_frame_type_clear(&input->type);
  gst_texel_frame_type_clear(&input->uncropped);
  input->type = *type;
  *type = (GstTexelFrameType){0};
  input->crops = crops;
  input->is_uncropped = FALSE;
  input->may_adopt = TRUE;
}

static void propose_pool(GstTexelDeviceHolder *holder, guint min_buffers, GstQuery *query) {
  GstCaps *caps;
  gboolean needs_pool;
  TxFrameLayout layout;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  if (!caps || !gst_caps_is_fixed(caps) || !gst_texel_layout_from_caps(&layout, caps, NULL))
    return;

  guint size = (guint)layout.size;
  g_autoptr(GstBufferPool) pool = NULL;
  if (needs_pool && gst_texel_caps_is_cuda(caps)) {
    pool = holder->cuda ? gst_texel_cuda_new_pool(holder->cuda, caps, &size) : NULL;
  } else if (needs_pool && !tx_device_is_cpu(holder->device)) {
    pool = gst_texel_buffer_pool_new(holder->allocator, caps);
    min_buffers = MAX(min_buffers, GST_TEXEL_POOL_MIN_BUFFERS);
  }
  GST_DEBUG_OBJECT(holder->owner, "pool proposed upstream: %s, with at least %u buffers",
                   pool ? G_OBJECT_TYPE_NAME(pool) : "none", min_buffers);
  if (pool || min_buffers > 0)
    gst_query_add_allocation_pool(query, pool, size, min_buffers, 0);
}

void gst_texel_input_propose(const GstTexelInput *input, GstTexelDeviceHolder *holder,
                             guint min_buffers, GstQuery *query) {
  propose_pool(holder, min_buffers, query);
  if (input->type.format != GST_VIDEO_FORMAT_UNKNOWN)
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  if (input->crops)
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, NULL);
}

gboolean gst_texel_input_lead(GstTexelInput *input, GstTexelDeviceHolder *holder,
                              GstBuffer *buffer) {
  gboolean moved = input->may_adopt && gst_texel_holder_adopt(holder, buffer);
  input->may_adopt = FALSE;
  return moved;
}

static gboolean find_frame_type(GstTexelInput *input, GstBuffer *buffer, GError **error) {
  input->is_uncropped = FALSE;
  if (!input->crops || !gst_buffer_get_video_crop_meta(buffer))
    return TRUE;
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
  if (!meta ||
      (meta->width == (guint)input->type.width && meta->height == (guint)input->type.height))
    return TRUE;
  if (!gst_texel_check_sides(meta->width, meta->height, error))
    return FALSE;
  input->is_uncropped = TRUE;
  int width = (int)meta->width, height = (int)meta->height;
  if (input->uncropped.width == width && input->uncropped.height == height)
    return TRUE;
  g_autoptr(GstCaps) caps = gst_caps_copy(input->type.caps);
  gst_caps_set_simple(caps, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);
  return gst_texel_frame_type_set(&input->uncropped, caps, error);
}

gboolean gst_texel_input_accept(GstTexelInput *input, GstTexelDeviceHolder *holder,
                                GstBuffer *buffer, GError **error) {
  if (input->allocator != holder->allocator) {
    leave_device(input);
    input->allocator = gst_object_ref(holder->allocator);
  }
  return find_frame_type(input, buffer, error) &&
         gst_texel_layout_from_buffer(&input->layout, gst_texel_input_frame_type(input), buffer,
                                      error);
}

gboolean gst_texel_input_read(GstTexelInput *input, GstTexelDeviceHolder *holder, TxStream *stream,
                              GstBuffer *buffer, GstTexelFrame *frame, GError **error) {
  const GstTexelFrameType *type = gst_texel_input_frame_type(input);
  return type->needs_host ? gst_texel_stand_in_read(&input->stand_ins, frame, holder, stream,
                                                    buffer, type, error)
                          : gst_texel_frame_read(frame, holder, &input->spares, stream, buffer,
                                                 type, &input->layout, error);
}

gboolean gst_texel_input_unpack(GstTexelInput *input, GstTexelFrame *frame, gboolean nearest,
                                GError **error) {
  return gst_texel_stand_in_unpack(&input->stand_ins, frame, gst_texel_input_frame_type(input),
                                   nearest, error);
}

GstBuffer *gst_texel_input_upload(GstTexelInput *input, GstTexelDeviceHolder *holder,
                                  GstBuffer *buffer, GError **error) {
  return gst_texel_frame_upload(holder, &input->spares, buffer, gst_texel_input_frame_type(input),
                                &input->layout, error);
}

/* Without `bytes` the table is emptied, and the address is NULL. */
static gboolean use(GstTexelInput *input, GstTexelTable *table, GstTexelFrame *frame, GBytes *bytes,
                    const uint8_t **address, GError **error) {
  *address = NULL;
  if (bytes)
    *address = gst_texel_frame_read_table(
        frame, gst_texel_table_hold(table, input->allocator, bytes), error);
  else
    gst_texel_table_clear(table);
  return *address || !bytes;
}

gboolean gst_texel_input_bind_item(GstTexelInput *input, GstTexelFrame *frame,
                                   const GstTexelView *view, TxSampleItem *item, GError **error) {
  const TxColorPlan *color = view->color;
  const uint8_t *map, *segments, *lut;
  if (!gst_texel_input_unpack(input, frame, view->params.filter == TX_FILTER_NEAREST, error) ||
      !use(input, &input->table, frame, tx_resolved_warp_table(&view->warp), &map, error) ||
      !use(input, &input->segments, frame, color ? color->segments : NULL, &segments, error) ||
      !use(input, &input->lut, frame, color ? color->request.settings.lut : NULL, &lut, error))
    return FALSE;
  tx_item_bind(item, frame->planes);
  tx_item_bind_stages(item, segments, lut);
  if (map)
    tx_item_bind_table(item, tx_warp_table_plane(&view->params.warp, map));
  return TRUE;
}

gboolean gst_texel_input_bind_layer(GstTexelInput *input, GstTexelFrame *frame,
                                    const GstTexelView *view, TxLayer *layer, GError **error) {
  if (!gst_texel_input_bind_item(input, frame, view, layer->items, error))
    return FALSE;
  tx_layer_bind_others(layer, frame->planes);
  return TRUE;
}
