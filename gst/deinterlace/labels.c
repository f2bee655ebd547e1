#include "gst/deinterlace/labels.h"

/* Captions would be shown twice. */
static gboolean drop_if_sent(GstBuffer *buffer, GstMeta **meta, void *unused) {
  GType api = (*meta)->info->api;
  if (api == GST_VIDEO_CAPTION_META_API_TYPE || api == g_type_from_name("GstAncillaryMetaAPI"))
    *meta = NULL;
  return TRUE;
}

void gst_texel_label_turn(GstBuffer *out, const GstTexelFieldTurn *turn, gboolean doubles) {
  GST_BUFFER_FLAG_UNSET(out, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                 GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  GST_BUFFER_PTS(out) = turn->pts;
  GST_BUFFER_DURATION(out) = turn->duration;
  GST_BUFFER_DTS(out) = GST_CLOCK_TIME_NONE;
  GST_BUFFER_OFFSET(out) = GST_BUFFER_OFFSET_END(out) = GST_BUFFER_OFFSET_NONE;
  if (!turn->leads) {
    GST_BUFFER_FLAG_UNSET(out, GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
    gst_buffer_foreach_meta(out, drop_if_sent, NULL);
  }
  GstVideoTimeCodeMeta *meta = gst_buffer_get_video_time_code_meta(out);
  if (!meta)
    return;
  meta->tc.config.flags &= ~GST_VIDEO_TIME_CODE_FLAGS_INTERLACED;
  meta->tc.field_count = 0;
  if (doubles) {
    meta->tc.config.fps_n *= 2;
    meta->tc.frames = 2 * meta->tc.frames + (turn->place > 0);
  }
}
