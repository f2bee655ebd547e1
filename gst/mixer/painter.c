#include "gst/mixer/painter.h"

#include "gst/caps/color.h"
#include "gst/caps/video-format.h"
#include "gst/memory/caps-features.h"
#include "gst/view/metas/metas.h"

void gst_texel_painter_init(GstTexelPainter *painter, GstTexelDeviceHolder *holder) {
  *painter = (GstTexelPainter){.holder = holder};
  tx_scene_init(&painter->scene);
}

void gst_texel_painter_clear(GstTexelPainter *painter) {
  gst_texel_output_clear(&painter->output);
  tx_scene_clear(&painter->scene);
}

gboolean gst_texel_painter_set_caps(GstTexelPainter *painter, GstCaps *caps, GError **error) {
  if (painter->output.type.caps && gst_caps_is_strictly_equal(caps, painter->output.type.caps))
    return TRUE;
  GstTexelFrameType type = {0};
  GstVideoInfo info;
  if (!gst_texel_video_info_from_caps(&info, caps))
    return TX_FAIL(error, TX_ERROR_FRAME, "The output's caps do not describe raw video");
  if (!gst_texel_frame_type_set(&type, caps, error))
    return FALSE;
  gst_texel_keep_unknown_open(&info.colorimetry, caps);
  gst_texel_output_set_type(&painter->output, &type);
  painter->info = info;
  painter->canvas_is_current = FALSE;
  return TRUE;
}

/* The pad with the lowest number leads, since the order of the others may change with each frame.
 */
static gboolean follow_leader(GstTexelPainter *painter, const GPtrArray *pads, GError **error) {
  GstTexelMixerPad *leader = NULL;
  for (guint i = 0; i < pads->len; i++) {
    GstTexelMixerPad *pad = pads->pdata[i];
    if (gst_texel_mixer_pad_has_caps(pad) && gst_texel_caps_is_cuda(pad->source.input.type.caps) &&
        (!leader || pad->number < leader->number))
      leader = pad;
  }
  g_autoptr(GstBuffer) buffer = leader ? gst_texel_mixer_pad_buffer(leader) : NULL;
  /* Caps that change only the memory hold at once, while the old buffer may still be shown. */
  if (buffer && gst_texel_buffer_is_cuda(buffer) &&
      gst_texel_input_lead(&leader->source.input, painter->holder, buffer))
    gst_texel_output_drop_pool(&painter->output);
  if (painter->output.pool)
    return TRUE;
  g_autoptr(GstQuery) unanswered = gst_query_new_allocation(painter->output.type.caps, TRUE);
  return gst_texel_output_choose_pool(&painter->output, painter->holder, unanswered, error);
}

GstBuffer *gst_texel_painter_acquire(GstTexelPainter *painter, const GPtrArray *pads,
                                     GError **error) {
  return follow_leader(painter, pads, error) ? gst_texel_pool_acquire(painter->output.pool, error)
                                             : NULL;
}

static gboolean prepare_canvas(GstTexelPainter *painter, const GstTexelMixerSettings *settings,
                               GError **error) {
  bool averages = settings->blend == GST_TEXEL_BLEND_AVERAGE;
  if (painter->canvas_is_current && painter->canvas.background == settings->background &&
      painter->canvas.job.averages == averages)
    return TRUE;
  TxFrameInfo frame = gst_texel_output_frame_info(&painter->info);
  painter->canvas_is_current =
      tx_canvas_prepare(&painter->canvas, &frame, settings->background, averages, error);
  return painter->canvas_is_current;
}

static gboolean follow_output(GstTexelPainter *painter, GstTexelMixerPad *pad, GError **error) {
  GstTexelLiveView *live = &pad->source.live;
  if (pad->known_canvas == painter->canvas.serial)
    return TRUE;
  if (!gst_texel_check_logarithmic(painter->holder->element, &live->in.colorimetry,
                                   &painter->info.colorimetry, error))
    return FALSE;
  gst_texel_live_view_set_output(live, &painter->info);
  pad->known_canvas = painter->canvas.serial;
  return TRUE;
}

static gboolean blame(GstTexelMixerPad *pad, GError **error) {
  if (!g_error_matches(*error, TX_ERROR, TX_ERROR_DEVICE))
    g_prefix_error(error, "%s: ", GST_OBJECT_NAME(pad));
  return FALSE;
}

/* The pads that have a buffer, with those buffers and their layers. */
typedef struct Cast {
  GPtrArray *pads, *buffers, *layers;
} Cast;

static gboolean plan_scene(GstTexelPainter *painter, const GPtrArray *pads,
                           const GstTexelMixerSettings *settings, const Cast *cast,
                           GError **error) {
  if (!prepare_canvas(painter, settings, error))
    return FALSE;
  const TxFormat *format = &painter->canvas.frame.format;
  GstTexelSeating seating = {settings, (int)pads->len, gst_texel_video_shape(&painter->info),
                             format->sub_x, format->sub_y};
  for (guint i = 0; i < pads->len; i++) {
    GstTexelMixerPad *pad = pads->pdata[i];
    g_autoptr(GstBuffer) buffer = gst_texel_mixer_pad_buffer(pad);
    if (!buffer) {
      gst_texel_mixer_pad_set_shown(pad, FALSE);
      continue;
    }
    if (!follow_output(painter, pad, error) ||
        !gst_texel_mixer_pad_prepare(pad, buffer, painter->holder, &seating, pads, &painter->canvas,
                                     error))
      return blame(pad, error);
    g_ptr_array_add(cast->pads, pad);
    g_ptr_array_add(cast->buffers, g_steal_pointer(&buffer));
    g_ptr_array_add(cast->layers, &pad->layer);
  }
  return tx_scene_plan(&painter->scene, &painter->canvas, (TxLayer **)cast->layers->pdata,
                       (int)cast->layers->len, error);
}

static void carry_regions(GstTexelMixerPad *pad, GstBuffer *in, GstBuffer *out) {
  void *state = NULL;
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                           in, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));)
    gst_texel_view_carry_region(&pad->source.live.view, out, (GstVideoRegionOfInterestMeta *)meta);
}

/* Counts the frame once it is open. */
static gboolean open_pad(GstTexelPainter *painter, GstTexelMixerPad *pad, GstBuffer *buffer,
                         TxStream *stream, GstTexelFrame *frames, int *n_frames, GError **error) {
  GstTexelInput *input = &pad->source.input;
  GstTexelFrame *frame = &frames[*n_frames];
  if (!gst_texel_input_read(input, painter->holder, stream, buffer, frame, error))
    return FALSE;
  ++*n_frames;
  return gst_texel_input_bind_layer(input, frame, &pad->source.live.view, &pad->layer, error);
}

static gboolean launch(GstTexelPainter *painter, const Cast *cast, GstBuffer *out, GError **error) {
  GstTexelDeviceHolder *holder = painter->holder;
  /* An input's stream may go with its pad, while the holder still waits on it for other inputs. */
  TxStream *stream = gst_texel_frame_choose_stream(holder, out, out, error);
  g_autofree GstTexelFrame *frames = g_new(GstTexelFrame, cast->pads->len + 1);
  int n_frames = 0;
  gboolean ok = stream != NULL;
  for (guint i = 0; ok && i < cast->pads->len; i++)
    if (tx_scene_shows(&painter->scene, (int)i))
      ok = open_pad(painter, cast->pads->pdata[i], cast->buffers->pdata[i], stream, frames,
                    &n_frames, error) ||
           blame(cast->pads->pdata[i], error);
  GstTexelFrame *target = &frames[n_frames];
  ok = ok && gst_texel_output_write(&painter->output, holder, stream, out, target, error);
  n_frames += ok;
  TxComposition composition = {&painter->scene, &painter->canvas,
                               .layers = (TxLayer **)cast->layers->pdata};
  ok = ok && gst_texel_output_compose(&painter->output, target, composition, error);
  return gst_texel_frames_end(frames, n_frames, ok, error);
}

gboolean gst_texel_painter_draw(GstTexelPainter *painter, const GPtrArray *pads,
                                const GstTexelMixerSettings *settings, GstBuffer *out,
                                GError **error) {
  g_autoptr(GPtrArray) drawn = g_ptr_array_new();
  g_autoptr(GPtrArray) layers = g_ptr_array_new();
  g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
  Cast cast = {drawn, buffers, layers};
  if (!plan_scene(painter, pads, settings, &cast, error))
    return FALSE;
  for (guint i = 0; i < drawn->len; i++) {
    gboolean shows = tx_scene_shows(&painter->scene, (int)i);
    gst_texel_mixer_pad_set_shown(drawn->pdata[i], shows);
    if (shows)
      carry_regions(drawn->pdata[i], buffers->pdata[i], out);
  }
  return launch(painter, &cast, out, error) &&
         gst_texel_output_finish(&painter->output, painter->holder, out, error);
}
