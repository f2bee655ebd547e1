#include "gst/deinterlace/field-queue.h"

#include "gst/caps/sampler.h"

enum {
  TOP,
  BOTTOM,
  EITHER, /* a progressive frame has whichever field its neighbours need */
};

/* For the first frame of a stream that has neither a rate nor durations. */
#define GUESSED_INTERVAL (GST_SECOND / 30)

typedef struct Field {
  GstBuffer *pixels, *labels; /* no labels: it is only a neighbour */
  GList *events;
  int parity, place;
  gboolean leads;
  /* Its frame is shown from `pts` for `duration`, and its output in `n_slots` of the `n_fields`
   * equal parts of that, from `slot` on. */
  GstClockTime pts, duration;
  int n_fields, slot, n_slots;
} Field;

static void field_free(void *data) {
  g_autofree Field *field = data;
  gst_clear_buffer(&field->pixels);
  gst_clear_buffer(&field->labels);
}

static gboolean has_flag(GstBuffer *buffer, GstVideoBufferFlags flag) {
  return GST_BUFFER_FLAG_IS_SET(buffer, flag);
}

static gboolean alternates(const GstVideoInfo *video) {
  return video->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}

static int count_fields(const GstVideoInfo *video, GstBuffer *buffer) {
  if (alternates(video) || has_flag(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD))
    return 1;
  return has_flag(buffer, GST_VIDEO_BUFFER_FLAG_RFF) ? 3 : 2;
}

/* Some sources of single fields give each the duration of a frame. */
GstClockTime gst_texel_fields_duration(const GstVideoInfo *video, GstBuffer *buffer) {
  GstClockTime by_rate =
      video->fps_n > 0 ? gst_util_uint64_scale_int(count_fields(video, buffer) * GST_SECOND / 2,
                                                   video->fps_d, video->fps_n)
                       : GST_CLOCK_TIME_NONE;
  GstClockTime stated = GST_BUFFER_DURATION(buffer);
  if (!GST_CLOCK_TIME_IS_VALID(stated) || stated == 0)
    return by_rate;
  return alternates(video) && stated / 3 > by_rate / 2 ? by_rate : stated;
}

static int first_parity(const GstTexelFieldRules *rules, GstBuffer *buffer) {
  GstVideoFieldOrder stated = GST_VIDEO_INFO_FIELD_ORDER(rules->video);
  if (rules->order != GST_VIDEO_FIELD_ORDER_UNKNOWN || alternates(rules->video))
    return (rules->order ? rules->order : stated) == GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
  return stated != GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST &&
         !has_flag(buffer, GST_VIDEO_BUFFER_FLAG_TFF);
}

/* Frames without a duration last until the next. */
static void note_time(GstTexelFieldQueue *queue, GstClockTime pts) {
  if (!queue->has_begun)
    queue->last_pts = queue->least_interval = GST_CLOCK_TIME_NONE;
  queue->has_begun = TRUE;
  GstClockTime last = queue->last_pts;
  queue->last_pts = pts;
  if (!GST_CLOCK_TIME_IS_VALID(pts) || !GST_CLOCK_TIME_IS_VALID(last) || pts == last)
    return;
  GstClockTime interval = MAX(pts, last) - MIN(pts, last);
  queue->least_interval = MIN(queue->least_interval, interval);
  for (GList *link = queue->waiting.head; link; link = link->next) {
    Field *field = link->data;
    if (!GST_CLOCK_TIME_IS_VALID(field->duration))
      field->duration = interval;
  }
}

static void add(GstTexelFieldQueue *queue, Field field) {
  field.events = g_steal_pointer(&queue->events);
  field.pixels = field.pixels ? gst_buffer_ref(field.pixels) : NULL;
  field.labels = field.labels ? gst_buffer_ref(field.labels) : NULL;
  Field *copy = g_new(Field, 1);
  *copy = field;
  g_queue_push_tail(&queue->waiting, copy);
}

/* A buffer of one field says which that is. Both of a frame may come with the frame's time. */
static void add_single_field(GstTexelFieldQueue *queue, const GstTexelFieldRules *rules,
                             Field field, gboolean repeats_pts) {
  field.parity = has_flag(field.labels, GST_VIDEO_BUFFER_FLAG_TFF) ? TOP : BOTTOM;
  field.leads = TRUE;
  if (alternates(rules->video)) {
    field.place = field.parity != first_parity(rules, field.labels);
    field.slot = repeats_pts && !rules->reverse;
    field.n_slots = rules->doubles ? 1 : 2;
    field.labels = rules->doubles || field.place == 0 ? field.labels : NULL;
  }
  add(queue, field);
}

void gst_texel_field_queue_push(GstTexelFieldQueue *queue, const GstTexelFieldRules *rules,
                                GstBuffer *labels, GstBuffer *pixels) {
  Field field = {.pixels = pixels,
                 .labels = labels,
                 .parity = EITHER,
                 .pts = GST_BUFFER_PTS(labels),
                 .duration = gst_texel_fields_duration(rules->video, labels),
                 .n_fields = count_fields(rules->video, labels),
                 .n_slots = 1};
  gboolean repeats_pts = queue->has_begun && field.pts == queue->last_pts;
  note_time(queue, field.pts);
  queue->was_interlaced = gst_texel_is_interlaced(rules->video, labels);
  if (!queue->was_interlaced) {
    add(queue, field);
    field.labels = NULL;
    add(queue, field);
  } else if (field.n_fields == 1) {
    add_single_field(queue, rules, field, repeats_pts);
  } else {
    for (int i = 0; i < field.n_fields; i++) {
      field.place = field.slot = rules->reverse ? field.n_fields - 1 - i : i;
      field.parity = (first_parity(rules, labels) + field.place) % 2;
      field.leads = i == 0 || !rules->doubles;
      field.n_slots = rules->doubles ? 1 : field.n_fields;
      field.labels = rules->doubles || field.place == 0 ? labels : NULL;
      add(queue, field);
    }
  }
}

gboolean gst_texel_field_queue_push_event(GstTexelFieldQueue *queue, GstEvent *event) {
  if (g_queue_is_empty(&queue->waiting))
    return FALSE;
  queue->events = g_list_append(queue->events, event);
  return TRUE;
}

/* Where the fields do not take turns, one is missing or their order has changed, and those beyond
 * are no neighbours. */
static void find_neighbours(const GList *link, int direction, GstTexelFieldTurn *turn) {
  for (int distance = 1; link && distance <= 2; distance++) {
    const Field *field = link->data;
    if (field->parity != EITHER && field->parity != (turn->parity + distance) % 2)
      return;
    turn->pixels[TX_PRESENT + direction * distance] = field->pixels;
    link = direction > 0 ? link->next : link->prev;
  }
}

static void find_time(const GstTexelFieldQueue *queue, const Field *field,
                      GstTexelFieldTurn *turn) {
  GstClockTime whole = GST_CLOCK_TIME_IS_VALID(field->duration)         ? field->duration
                       : GST_CLOCK_TIME_IS_VALID(queue->least_interval) ? queue->least_interval
                                                                        : GUESSED_INTERVAL;
  GstClockTime start = gst_util_uint64_scale_int(whole, field->slot, field->n_fields);
  GstClockTime end =
      gst_util_uint64_scale_int(whole, field->slot + field->n_slots, field->n_fields);
  turn->pts = GST_CLOCK_TIME_IS_VALID(field->pts) ? field->pts + start : GST_CLOCK_TIME_NONE;
  turn->duration = GST_CLOCK_TIME_IS_VALID(field->duration) ? end - start : GST_CLOCK_TIME_NONE;
}

gboolean gst_texel_field_queue_pop(GstTexelFieldQueue *queue, gboolean awaits,
                                   GstTexelFieldTurn *turn) {
  while (queue->done.length > 2)
    field_free(g_queue_pop_head(&queue->done));
  if (queue->done.tail)
    gst_clear_buffer(&((Field *)queue->done.tail->data)->labels);

  Field *field = g_queue_peek_head(&queue->waiting);
  if (!field) {
    *turn = (GstTexelFieldTurn){.events = g_steal_pointer(&queue->events)};
    return turn->events != NULL;
  }
  gboolean is_made = field->labels && field->parity != EITHER;
  if (is_made && awaits && queue->waiting.length <= 2) {
    *turn = (GstTexelFieldTurn){.events = g_steal_pointer(&field->events)};
    return turn->events != NULL;
  }
  *turn = (GstTexelFieldTurn){.events = g_steal_pointer(&field->events),
                              .labels = field->labels,
                              .passes = !is_made,
                              .pixels[TX_PRESENT] = field->pixels,
                              .parity = field->parity,
                              .place = field->place,
                              .leads = field->leads};
  g_queue_pop_head(&queue->waiting);
  if (is_made) {
    find_neighbours(queue->done.tail, -1, turn);
    find_neighbours(queue->waiting.head, 1, turn);
    find_time(queue, field, turn);
  }
  g_queue_push_tail(&queue->done, field);
  return TRUE;
}

void gst_texel_field_queue_forget(GstTexelFieldQueue *queue) {
  g_queue_clear_full(&queue->done, field_free);
}

GList *gst_texel_field_queue_clear(GstTexelFieldQueue *queue) {
  GList *events = queue->events;
  for (GList *link = queue->waiting.tail; link; link = link->prev)
    events = g_list_concat(((Field *)link->data)->events, events);
  gst_texel_field_queue_forget(queue);
  g_queue_clear_full(&queue->waiting, field_free);
  *queue = (GstTexelFieldQueue){0};
  return events;
}
