/* A gst-check test to copy into your own project: known pixels in, known pixels out.
 *
 *   cc check-pixels.c -o check-pixels \
 *     $(pkg-config --cflags --libs gstreamer-texel-1.0 gstreamer-check-1.0)
 */
#include <gst/check/check.h>
#include <gst/texel/texel.h>

#define CAPS "video/x-raw,format=GRAY8,width=4,height=4,framerate=30/1"

static GstBuffer *new_frame(void) {
  static const guint8 pixels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  return gst_buffer_new_memdup(pixels, sizeof pixels);
}

static void check_output(const char *launch, GstBuffer *in, const guint8 expected[16]) {
  GstHarness *harness = gst_harness_new_parse(launch);
  gst_harness_set_caps_str(harness, CAPS, CAPS);
  GstBuffer *out = gst_harness_push_and_pull(harness, in);
  fail_unless(out != NULL);
  fail_unless(gst_is_texel_memory(gst_buffer_peek_memory(out, 0)));
  gst_check_buffer_data(out, expected, 16);
  gst_buffer_unref(out);
  gst_harness_teardown(harness);
}

GST_START_TEST(quarter_turn) {
  check_output("texelsample angle=90", new_frame(),
               (guint8[]){13, 9, 5, 1, 14, 10, 6, 2, 15, 11, 7, 3, 16, 12, 8, 4});
}
GST_END_TEST

GST_START_TEST(shift_of_one_buffer) {
  GstBuffer *in = new_frame();
  gst_texel_buffer_set_transform(in, (double[]){1, 0, 1, 0, 1, 0, 0, 0, 1});
  check_output("texelsample address-mode=repeat", in,
               (guint8[]){2, 3, 4, 1, 6, 7, 8, 5, 10, 11, 12, 9, 14, 15, 16, 13});
}
GST_END_TEST

static Suite *pixels_suite(void) {
  Suite *suite = suite_create("pixels");
  TCase *cases = tcase_create("texelsample");
  tcase_set_timeout(cases, 60); /* a GPU can take seconds to wake up */
  tcase_add_test(cases, quarter_turn);
  tcase_add_test(cases, shift_of_one_buffer);
  suite_add_tcase(suite, cases);
  return suite;
}

GST_CHECK_MAIN(pixels)
