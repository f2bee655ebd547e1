#include "gst/base/source.h"

#include "gst/caps/video-format.h"
#include "gst/log.h"
#include "gst/memory/caps-features.h"

#define GST_CAT_DEFAULT gst_texel_debug_category()

void gst_texel_source_init(GstTexelSource *source, GstObject *owner) {
  *source = (GstTexelSource){0};
  gst_texel_live_view_init(&source->live, owner);
}

void gst_texel_source_clear(GstTexelSource *source) {
  gst_texel_input_clear(&source->input);
  gst_texel_live_view_clear(&source->live);
  g_free(source->stream_id);
}

gboolean gst_texel_source_start(GstTexelSource *source, GError **error) {
  source->started = source->started || gst_texel_store_start(source->live.store, error);
  return source->started;
}

void gst_texel_source_stop(GstTexelSource *source) {
  gst_texel_store_stop(source->live.store);
  gst_texel_live_view_stop(&source->live);
  gst_texel_input_clear(&source->input);
  source->started = FALSE;
}

GstCaps *gst_texel_source_caps(void) {
  return gst_texel_caps_add_cuda(gst_texel_video_caps_new());
}

static gboolean read_caps(GstCaps *caps, GstVideoInfo *info, GError **error) {
  if (!gst_caps_is_fixed(caps))
    return TX_FAIL(error, TX_ERROR_FRAME, "the caps are not fixed");
  g_autoptr(GstCaps) known = gst_texel_video_caps_new();
  gst_caps_set_features_simple(known, gst_caps_features_new_any());
  if (gst_caps_can_intersect(caps, known) && gst_texel_video_info_from_caps(info, caps))
    return gst_texel_check_progressive(info, NULL, error);
  g_autofree char *text = gst_caps_to_string(caps);
  return TX_FAIL(error, TX_ERROR_FRAME, "these caps are no raw video that can be sampled: %s",
                 text);
}

gboolean gst_texel_source_check_caps(GstCaps *caps, GError **error) {
  GstTexelFrameType type = {0};
  GstVideoInfo info;
  gboolean ok = read_caps(caps, &info, error) && gst_texel_frame_type_set(&type, caps, error);
  gst_texel_frame_type_clear(&type);
  return ok;
}

gboolean gst_texel_source_set_caps(GstTexelSource *source, GstCaps *caps, GError **error) {
  GstTexelFrameType type = {0};
  GstVideoInfo info;
  gboolean ok = gst_texel_source_start(source, error) && read_caps(caps, &info, error) &&
                gst_texel_frame_type_set(&type, caps, error);
  gst_texel_input_set_type(&source->input, &type, TRUE);
  if (!ok)
    return FALSE;
  gst_texel_live_view_set_input(&source->live, &info);
  gst_texel_live_view_set_peak(&source->live, caps);
  GST_DEBUG_OBJECT(source->live.owner, "takes %" GST_PTR_FORMAT, caps);
  return TRUE;
}

void gst_texel_source_follow_event(GstTexelSource *source, GstEvent *event) {
  if (GST_EVENT_TYPE(event) != GST_EVENT_STREAM_START) {
    gst_texel_orientation_follow_tag(&source->live.tags, event);
    return;
  }
  const char *id;
  gst_event_parse_stream_start(event, &id);
  if (g_strcmp0(id, source->stream_id) != 0)
    source->live.tags = (GstTexelOrientation){0};
  g_free(source->stream_id);
  source->stream_id = g_strdup(id);
}

gboolean gst_texel_source_answer(GstTexelDeviceHolder *holder, GstPad *pad, GstQuery *query) {
  GstQueryType type = GST_QUERY_TYPE(query);
  if (type != GST_QUERY_CAPS && type != GST_QUERY_ACCEPT_CAPS)
    return gst_texel_holder_answer(holder, query);
  g_autoptr(GstCaps) usable = gst_pad_get_pad_template_caps(pad);
  if (!gst_texel_holder_may_use_cuda_memory(holder))
    gst_caps_take(&usable, gst_texel_caps_strip(usable, TRUE, FALSE));
  GstCaps *asked;
  if (type == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps(query, &asked);
    gst_query_set_accept_caps_result(query, gst_caps_can_intersect(asked, usable));
    return TRUE;
  }
  gst_query_parse_caps(query, &asked);
  if (asked)
    gst_caps_take(&usable, gst_caps_intersect_full(asked, usable, GST_CAPS_INTERSECT_FIRST));
  gst_query_set_caps_result(query, usable);
  gst_texel_answer_preferred_first(query);
  return TRUE;
}
