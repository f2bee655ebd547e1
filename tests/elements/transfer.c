/* texelupload and texeldownload, and the buffers that the base class takes. */
#include "gst/layout.h"
#include "gst/memory.h"
#include "tests/support/elements.h"
#include "tests/support/frames.h"

#define ROUND_TRIP "texelupload ! texeldownload"
#define GRAY "video/x-raw,format=GRAY8,width=17,height=9"
#define NV12 "video/x-raw,format=NV12,width=17,height=9"

static void test_every_format(const void *unused) {
  g_autoptr(GstCaps) all = gst_texel_raw_caps();
  const GValue *formats = gst_structure_get_value(gst_caps_get_structure(all, 0), "format");
  for (guint i = 0; i < gst_value_list_get_size(formats); i++) {
    g_autofree char *caps =
        g_strdup_printf("video/x-raw,format=%s,width=37,height=11",
                        g_value_get_string(gst_value_list_get_value(formats, i)));
    g_autoptr(GstHarness) harness = tx_test_harness_new(ROUND_TRIP, caps, NULL);
    g_autoptr(GstBuffer) in = tx_test_frame_new_noise(caps, i);
    g_autoptr(GstBuffer) out = tx_test_harness_convert(harness, gst_buffer_ref(in));
    tx_test_assert_frames_equal(out, in, caps);
  }
}

int main(int argc, char **argv) {
  tx_test_init_elements(&argc, &argv);
  tx_test_add_element_case("/transfer/every-format", TX_TEST_ON_ALL, test_every_format, NULL);
  return tx_test_run_elements();
}
