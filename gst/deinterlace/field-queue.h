/* The fields of texeldeinterlace's input, in the order in which they are shown: which ones a buffer
 * has, when each is due, and which are its neighbours. It looks at no pixel. */
#pragma once

#include <gst/video/video.h>

#include "kernels/fields/job.h"

/* How to read a buffer's flags and times. */
typedef struct GstTexelFieldRules {
  const GstVideoInfo *video;
  GstVideoFieldOrder order; /* UNKNOWN: as the caps and the flags say */
  gboolean doubles;         /* every field becomes a frame, and not just a frame's first */
  gboolean reverse;         /* playback */
} GstTexelFieldRules;

/* All zero is an empty one. */
typedef struct GstTexelFieldQueue {
  GQueue done;    /* the latest fields, as neighbours of the next */
  GQueue waiting; /* for their turn, or for their neighbours */
  GList *events;  /* that came after the latest buffer */
  /* Of the stream since the queue was cleared. */
  gboolean has_begun, was_interlaced;
  GstClockTime last_pts, least_interval;
} GstTexelFieldQueue;

/* What is due next. The buffers are lent until the next call on the queue. */
typedef struct GstTexelFieldTurn {
  GList *events;                  /* to send first; the caller takes them */
  GstBuffer *labels;              /* NULL if no frame is to leave */
  gboolean passes;                /* `labels` is a progressive frame, and the rest is unset */
  GstBuffer *pixels[TX_N_FIELDS]; /* NULL for a neighbour that there is not */
  int parity;
  int place;      /* among the fields of its frame, from 0 */
  gboolean leads; /* it is the first to leave for its buffer */
  GstClockTime pts, duration;
} GstTexelFieldTurn;

/* How long a buffer's fields are shown, or GST_CLOCK_TIME_NONE. */
GstClockTime gst_texel_fields_duration(const GstVideoInfo *video, GstBuffer *buffer);

/* Adds a buffer's fields, with references of their own. `labels` has its flags, times and metas,
 * and its memory too if it is progressive. Only then may `pixels` be NULL, for no neighbour. */
void gst_texel_field_queue_push(GstTexelFieldQueue *queue, const GstTexelFieldRules *rules,
                                GstBuffer *labels, GstBuffer *pixels);

/* Takes a serialized event, to keep it behind the fields that wait. FALSE, with nothing taken, if
 * none does. */
gboolean gst_texel_field_queue_push_event(GstTexelFieldQueue *queue, GstEvent *event);

/* FALSE if nothing is due. While `awaits`, a field is not due before the two after it have come. */
gboolean gst_texel_field_queue_pop(GstTexelFieldQueue *queue, gboolean awaits,
                                   GstTexelFieldTurn *turn);

/* Releases the fields that have had their turn. */
void gst_texel_field_queue_forget(GstTexelFieldQueue *queue);

/* Leaves it all zero, and gives the events that it held, in order. */
GList *gst_texel_field_queue_clear(GstTexelFieldQueue *queue);
