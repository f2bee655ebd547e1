/* Which fields texeldeinterlace makes each frame of, when it leaves, and with which time. */
#include <string.h>

#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/reference/fields.h"

#define FIELD (20 * GST_MSECOND)
#define SHAPE ",format=GRAY8,width=12,height=10"
#define INTERLEAVED "video/x-raw" SHAPE ",framerate=25/1,interlace-mode=interleaved"
#define MIXED "video/x-raw" SHAPE ",framerate=25/1,interlace-mode=mixed"
#define NO_RATE "video/x-raw" SHAPE ",framerate=0/1,interlace-mode=interleaved"
#define ALTERNATE "video/x-raw(format:Interlaced)" SHAPE ",framerate=25/1,interlace-mode=alternate"

enum {
  WIDTH = 12,
  HEIGHT = 10,
  MOST_BUFFERS = 10,
};

/* Each step is an input, a colon, and all that leaves for it.
 *
 * A buffer is T or B, for its first field, or P if progressive; then any of r (RFF), 1 (ONEFIELD),
 * d (DISCONT) and n (no duration); then @ and its time, in fields. Other inputs are events, or a
 * property to set. A frame that leaves is t or b, for its field; the numbers of the buffers that
 * its five fields come from; @ and its time; and + and its duration, if that is not 1. ! marks
 * DISCONT. =2 is buffer 2 itself. */
typedef struct Story {
  const char *name, *properties, *caps;
  const char *steps[12];
} Story;

static const Story stories[] = {
    {"top-first",
     "",
     INTERLEAVED,
     {"T@0:", "T@2: t--001@0 b-0011@1", "T@4: t00112@2 b01122@3", "eos: t1122-@4 b122--@5 eos"}},
    {"bottom-first",
     "",
     INTERLEAVED,
     {"B@0:", "B@2: b--001@0 t-0011@1", "eos: b0011-@2 t011--@3 eos"}},
    {"order-in-caps",
     "",
     INTERLEAVED ",field-order=top-field-first",
     {"B@0:", "B@2: t--001@0 b-0011@1"}},
    {"variable-rate", "", NO_RATE ",max-framerate=25/1", {"T@0:", "T@2: t--001@0 b-0011@1"}},
    {"forced-order", "parity=bff", INTERLEAVED, {"T@0:", "T@2: b--001@0 t-0011@1"}},
    {"order-changes",
     "",
     INTERLEAVED,
     {"T@0:", "T@2: t--001@0 b-0011@1", "B@4: t0011-@2 b011--@3", "B@6: b--223@4 t-2233@5"}},
    {"first", "fields=first", INTERLEAVED, {"T@0:", "T@2: t--001@0+2", "eos: t0011-@2+2 eos"}},
    {"bob",
     "method=bob",
     INTERLEAVED,
     {"T@0: t--0--@0 b--0--@1", "B@2: b--1--@2 t--1--@3", "eos: eos"}},
    {"lone-frame", "", INTERLEAVED, {"T@0:", "eos: t--0--@0 b--0--@1 eos"}},
    {"repeated-field",
     "",
     INTERLEAVED,
     {"Tr@0: t--000@0", "B@3: b-0001@1 t00011@2", "eos: b0011-@3 t011--@4 eos"}},
    {"one-field",
     "",
     INTERLEAVED,
     {"T@0:", "T1@2: t--001@0", "B@3: b-0012@1 t00122@2", "eos: b0122-@3 t122--@4 eos"}},
    {"mixed",
     "",
     MIXED,
     {"P@0: =0", "T@2:", "P@4: t--112@2 b-1122@3 =2", "T@6:", "P@8: t22334@6 b23344@7 =4",
      "P@10: =5", "eos: eos"}},
    {"alternate",
     "",
     ALTERNATE,
     {"T1@0:", "B1@1:", "T1@2: t--012@0", "B1@3: b-0123@1", "eos: t0123-@2 b123--@3 eos"}},
    {"alternate-with-frame-times",
     "",
     ALTERNATE ",field-order=bottom-field-first",
     {"B1@0:", "T1@0:", "B1@2: b--012@0", "T1@2: t-0123@1"}},
    {"alternate-first",
     "fields=first",
     ALTERNATE,
     {"T1@0:", "B1@1:", "T1@2: t--012@0+2", "B1@3:", "eos: t0123-@2+2 eos"}},
    {"alternate-loses-one",
     "",
     ALTERNATE,
     {"T1@0:", "B1@1:", "B1@3: t--0--@0", "T1@4: b--1--@1", "B1@5: b--234@3"}},
    {"discont",
     "",
     INTERLEAVED,
     {"Td@0:", "T@2: !t--001@0 b-0011@1", "Td@10: t0011-@2 b011--@3",
      "T@12: !t--223@10 b-2233@11"}},
    {"gap",
     "",
     INTERLEAVED,
     {"T@0:", "gap: t--0--@0 b--0--@1 gap", "T@8:", "T@10: t--112@8 b-1122@9"}},
    {"segment",
     "",
     INTERLEAVED,
     {"T@0:", "segment: t--0--@0 b--0--@1 segment", "T@0:", "T@2: t--112@0 b-1122@1"}},
    {"seek",
     "",
     INTERLEAVED,
     {"T@0:", "tag:", "flush: segment", "T@20:", "T@22: tag t--112@20 b-1122@21"}},
    {"reverse",
     "",
     INTERLEAVED,
     {"reverse: segment", "T@4:", "T@2: b--001@5 t-0011@4", "eos: b0011-@3 t011--@2 eos"}},
    {"reverse-first", "fields=first", INTERLEAVED, {"reverse: segment", "T@4:", "T@2: t-0011@4+2"}},
    {"events-keep-their-place",
     "",
     INTERLEAVED,
     {"tag: tag", "T@0:", "tag:", "T@2: t--001@0 b-0011@1 tag",
      "tag:", "eos: t0011-@2 b011--@3 tag eos"}},
    {"drain", "", INTERLEAVED, {"T@0:", "drain: t--0--@0 b--0--@1"}},
    {"same-caps", "", INTERLEAVED, {"T@0:", "caps:", "T@2: t--001@0 b-0011@1"}},
    {"no-durations", "", INTERLEAVED, {"Tn@0:", "Tn@2: t--001@0 b-0011@1"}},
    {"no-rate",
     "",
     NO_RATE,
     {"Tn@0:", "Tn@6: t--001@0+3 b-0011@3+3", "eos: t0011-@6+0 b011--@9+0 eos"}},
    {"changes",
     "",
     INTERLEAVED,
     {"T@0:", "method=bob:", "T@2: t--0--@0 b--0--@1 t--1--@2 b--1--@3",
      "fields=first:", "T@4: t--2--@4+2", "method=adaptive:", "T@6:", "T@8: t--334@6+2"}},
};

typedef struct Run {
  const Story *story;
  GstHarness *harness;
  GQueue left; /* buffers and events */
  uint8_t pixels[MOST_BUFFERS][HEIGHT][WIDTH];
  GstBuffer *buffers[MOST_BUFFERS];
  int n_buffers;
} Run;

static GstPadProbeReturn note(GstPad *pad, GstPadProbeInfo *info, void *left) {
  GstEventType type = GST_IS_EVENT(info->data) ? GST_EVENT_TYPE(info->data) : GST_EVENT_UNKNOWN;
  if (type != GST_EVENT_CAPS && type != GST_EVENT_STREAM_START)
    g_queue_push_tail(left, gst_mini_object_ref(info->data));
  return GST_PAD_PROBE_OK;
}

static GstBuffer *new_buffer(Run *run, const char *word) {
  uint8_t(*rows)[WIDTH] = run->pixels[run->n_buffers];
  gboolean alternates = strstr(run->story->caps, "alternate") != NULL;
  GstBuffer *buffer = gst_buffer_new_allocate(NULL, WIDTH * HEIGHT / (1 + alternates), NULL);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++)
      rows[y][x] = (uint8_t)(y % 3 * 60 + g_test_rand_int_range(0, 60));
    if (!alternates || y % 2 == (word[0] == 'B'))
      gst_buffer_fill(buffer, WIDTH * (y >> alternates), rows[y], WIDTH);
  }
  g_autofree char *flags = g_strndup(word, strcspn(word, "@"));
  GST_BUFFER_FLAG_SET(buffer, (word[0] != 'P' ? GST_VIDEO_BUFFER_FLAG_INTERLACED : 0) |
                                  (word[0] == 'T' ? GST_VIDEO_BUFFER_FLAG_TFF : 0) |
                                  (strchr(flags, 'r') ? GST_VIDEO_BUFFER_FLAG_RFF : 0) |
                                  (strchr(flags, '1') ? GST_VIDEO_BUFFER_FLAG_ONEFIELD : 0) |
                                  (strchr(flags, 'd') ? GST_BUFFER_FLAG_DISCONT : 0));
  int n_fields = strchr(flags, 'r') ? 3 : strchr(flags, '1') ? 1 : 2;
  if (strstr(run->story->name, "frame-times"))
    n_fields = 2;
  GST_BUFFER_PTS(buffer) = FIELD * g_ascii_strtoull(strchr(word, '@') + 1, NULL, 10);
  GST_BUFFER_DURATION(buffer) =
      strchr(flags, 'n') ? GST_CLOCK_TIME_NONE : (GstClockTime)n_fields * FIELD;
  run->buffers[run->n_buffers++] = buffer;
  return gst_buffer_ref(buffer);
}

static GstEvent *new_event(const Run *run, const char *word) {
  if (g_str_equal(word, "eos"))
    return gst_event_new_eos();
  if (g_str_equal(word, "gap"))
    return gst_event_new_gap(2 * FIELD, 6 * FIELD);
  if (g_str_equal(word, "tag"))
    return gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "title", NULL));
  g_autoptr(GstCaps) caps = gst_caps_from_string(run->story->caps);
  if (g_str_equal(word, "caps"))
    return gst_event_new_caps(caps);
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.rate = g_str_equal(word, "reverse") ? -1 : 1;
  segment.stop = GST_SECOND;
  return gst_event_new_segment(&segment);
}

static void give(Run *run, const char *word) {
  if (strchr(word, '@')) {
    g_assert_cmpint(gst_harness_push(run->harness, new_buffer(run, word)), ==, GST_FLOW_OK);
  } else if (strchr(word, '=')) {
    g_auto(GStrv) setting = g_strsplit(word, "=", 2);
    g_autoptr(GstElement) element = gst_harness_find_element(run->harness, "texeldeinterlace");
    gst_util_set_object_arg(G_OBJECT(element), setting[0], setting[1]);
  } else if (g_str_equal(word, "drain")) {
    g_autoptr(GstQuery) query = gst_query_new_drain();
    gst_pad_peer_query(run->harness->srcpad, query);
  } else {
    if (g_str_equal(word, "flush")) {
      gst_harness_push_event(run->harness, gst_event_new_flush_start());
      gst_harness_push_event(run->harness, gst_event_new_flush_stop(TRUE));
    }
    g_assert_true(gst_harness_push_event(run->harness, new_event(run, word)));
  }
}

static void assert_frame(const Run *run, GstBuffer *out, const char *word) {
  g_assert_cmpint(GST_BUFFER_IS_DISCONT(out), ==, word[0] == '!');
  g_assert_cmphex(GST_BUFFER_FLAGS(out) & -GST_BUFFER_FLAG_LAST, ==, 0);
  word += word[0] == '!';
  char *rest;
  g_assert_cmpuint(GST_BUFFER_PTS(out), ==, FIELD * g_ascii_strtoull(word + 7, &rest, 10));
  GstClockTime duration = *rest ? FIELD * g_ascii_strtoull(rest + 1, NULL, 10) : FIELD;
  g_assert_cmpuint(GST_BUFFER_DURATION(out), ==, duration ? duration : GST_CLOCK_TIME_NONE);
  uint8_t made[HEIGHT][WIDTH];
  g_assert_cmpuint(gst_buffer_extract(out, 0, made, sizeof made), ==, sizeof made);
  for (int x = 0; x < WIDTH; x++) {
    double samples[5][HEIGHT];
    const double *columns[5] = {0};
    for (int f = 0; f < 5; f++)
      for (int y = 0; word[1 + f] != '-' && y < HEIGHT; y++) {
        samples[f][y] = run->pixels[word[1 + f] - '0'][y][x];
        columns[f] = samples[f];
      }
    for (int y = 0; y < HEIGHT; y++)
      g_assert_cmpfloat_with_epsilon(
          made[y][x], tx_reference_deinterlace(columns, HEIGHT, word[0] == 'b', 8, y),
          TX_DEINTERLACE_TOLERANCE);
  }
}

static void expect(Run *run, const char *word) {
  GstMiniObject *left = g_queue_pop_head(&run->left);
  g_assert_nonnull(left);
  if (GST_IS_EVENT(left))
    g_assert_cmpstr(GST_EVENT_TYPE_NAME(left), ==, word);
  else if (word[0] == '=')
    g_assert_true(GST_BUFFER(left) == run->buffers[word[1] - '0']);
  else if (strchr(word, '@'))
    assert_frame(run, GST_BUFFER(left), word);
  else
    g_error("a frame has left in place of the %s", word);
  gst_mini_object_unref(left);
}

static void tell(const Story *story, int frames_in_flight) {
  g_autofree char *launch = g_strdup_printf("texeldeinterlace frames-in-flight=%d %s",
                                            frames_in_flight, story->properties);
  g_autoptr(GstHarness) harness = tx_test_harness_new(launch, story->caps, NULL);
  Run run = {story, harness, .n_buffers = 0};
  gulong probe = gst_pad_add_probe(harness->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, note,
                                   &run.left, NULL);
  g_autoptr(GString) due = g_string_new(NULL);
  for (const char *const *step = story->steps; *step; step++) {
    g_test_message("%s", *step);
    g_auto(GStrv) sides = g_strsplit(*step, ":", 2);
    give(&run, sides[0]);
    g_string_append(due, sides[1]);
    if (frames_in_flight > 1 && step[1])
      continue;
    g_auto(GStrv) words = g_strsplit(due->str, " ", -1);
    for (guint i = 1; i < g_strv_length(words); i++)
      expect(&run, words[i]);
    g_string_truncate(due, 0);
    g_assert_cmpuint(run.left.length, ==, 0);
  }
  gst_pad_remove_probe(harness->sinkpad, probe);
  for (int i = 0; i < run.n_buffers; i++)
    gst_buffer_unref(run.buffers[i]);
}

/* With frames in flight the same leaves, only later. */
static void test_story(const void *data) {
  const Story *story = data;
  tell(story, 1);
  if (g_str_has_prefix(story->steps[g_strv_length((char **)story->steps) - 1], "eos"))
    tell(story, 3);
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(stories); i++) {
    g_autofree char *path = g_strconcat("/deinterlace-streams/", stories[i].name, NULL);
    tx_test_add_element_case(path, TX_TEST_ON_ALL, test_story, &stories[i]);
  }
  return tx_test_run_elements();
}
