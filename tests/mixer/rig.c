#include "tests/mixer/rig.h"

#define PATIENCE (60 * GST_SECOND)

TxMixRig *tx_mix_rig_new(const char *mixer, const char *out_caps) {
  TxMixRig *rig = g_new0(TxMixRig, 1);
  rig->pipeline = tx_test_pipeline_new(
      "%s name=m ! video/x-raw%s%s ! appsink name=sink sync=false async=false wait-on-eos=false",
      mixer, *out_caps ? "," : "", out_caps);
  rig->mixer = gst_bin_get_by_name(GST_BIN(rig->pipeline), "m");
  rig->sink = gst_bin_get_by_name(GST_BIN(rig->pipeline), "sink");
  return rig;
}

static void assert_quiet_bus(const TxMixRig *rig) {
  g_autoptr(GstBus) bus = gst_element_get_bus(rig->pipeline);
  g_autoptr(GstMessage) message =
      gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  GError *error = NULL;
  if (message)
    gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &error, NULL);
  g_assert_no_error(error);
}

void tx_mix_rig_free(TxMixRig *rig) {
  assert_quiet_bus(rig);
  for (TxRigInput *input = rig->inputs; input < rig->inputs + rig->n_inputs; input++) {
    gst_clear_object(&input->pad);
    gst_clear_buffer(&input->latest);
    g_free(input->caps);
  }
  g_clear_pointer(&rig->out, gst_sample_unref);
  gst_object_unref(rig->mixer);
  gst_object_unref(rig->sink);
  tx_test_pipeline_free(rig->pipeline);
  g_free(rig);
}

void tx_mix_rig_set(void *object, const char *properties) {
  g_auto(GStrv) words = g_strsplit_set(properties, " =", -1);
  for (char **word = words; word[0] && word[1]; word += 2) {
    g_assert_nonnull(g_object_class_find_property(G_OBJECT_GET_CLASS(object), word[0]));
    gst_util_set_object_arg(object, word[0], word[1]);
  }
}

void tx_mix_rig_set_caps(TxMixRig *rig, int input, const char *caps) {
  g_free(rig->inputs[input].caps);
  rig->inputs[input].caps = g_strconcat("video/x-raw,framerate=25/1,", caps, NULL);
  gst_util_set_object_arg(G_OBJECT(rig->inputs[input].source), "caps", rig->inputs[input].caps);
}

int tx_mix_rig_add(TxMixRig *rig, const char *caps, const char *properties) {
  TxRigInput *input = &rig->inputs[rig->n_inputs];
  input->source = gst_element_factory_make("appsrc", NULL);
  g_object_set(input->source, "format", GST_FORMAT_TIME, NULL);
  tx_mix_rig_set_caps(rig, rig->n_inputs, caps);
  gst_bin_add(GST_BIN(rig->pipeline), input->source);
  input->pad = gst_element_request_pad_simple(rig->mixer, "sink_%u");
  tx_mix_rig_set(input->pad, properties);
  g_assert_cmpint(gst_pad_link(input->source->srcpads->data, input->pad), ==, GST_PAD_LINK_OK);
  gst_element_sync_state_with_parent(input->source);
  return rig->n_inputs++;
}

void tx_mix_rig_remove(TxMixRig *rig, int index) {
  TxRigInput *input = &rig->inputs[index];
  gst_element_set_state(input->source, GST_STATE_NULL);
  gst_bin_remove(GST_BIN(rig->pipeline), g_steal_pointer(&input->source));
  gst_element_release_request_pad(rig->mixer, input->pad);
  gst_clear_object(&input->pad);
}

GstBuffer *tx_mix_rig_noise(const TxMixRig *rig, int input) {
  GstBuffer *buffer = tx_test_frame_new_noise(rig->inputs[input].caps, 100 * rig->n_frames + input);
  GST_BUFFER_PTS(buffer) = rig->n_frames * TX_RIG_FRAME;
  GST_BUFFER_DURATION(buffer) = TX_RIG_FRAME;
  return buffer;
}

static void play(TxMixRig *rig) {
  if (GST_STATE_TARGET(rig->pipeline) != GST_STATE_PLAYING)
    gst_element_set_state(rig->pipeline, GST_STATE_PLAYING);
}

void tx_mix_rig_push(TxMixRig *rig, int input, GstBuffer *buffer) {
  GstFlowReturn flow;
  play(rig);
  gst_clear_buffer(&rig->inputs[input].latest);
  rig->inputs[input].latest = buffer;
  g_signal_emit_by_name(rig->inputs[input].source, "push-buffer", buffer, &flow);
  g_assert_cmpint(flow, ==, GST_FLOW_OK);
}

GstBuffer *tx_mix_rig_pull(TxMixRig *rig) {
  play(rig);
  g_clear_pointer(&rig->out, gst_sample_unref);
  g_signal_emit_by_name(rig->sink, "try-pull-sample", PATIENCE, &rig->out);
  if (!rig->out)
    assert_quiet_bus(rig);
  g_assert_nonnull(rig->out);
  rig->n_frames++;
  return gst_sample_get_buffer(rig->out);
}

GstBuffer *tx_mix_rig_step(TxMixRig *rig) {
  for (int i = 0; i < rig->n_inputs; i++)
    if (rig->inputs[i].source)
      tx_mix_rig_push(rig, i, tx_mix_rig_noise(rig, i));
  return tx_mix_rig_pull(rig);
}

GstVideoInfo tx_mix_rig_output(const TxMixRig *rig) {
  GstVideoInfo video;
  g_assert_true(gst_video_info_from_caps(&video, gst_sample_get_caps(rig->out)));
  return video;
}

void tx_mix_rig_assert(const TxMixRig *rig, TxMixCheck check, const int *inputs) {
  GstVideoFrame frames[TX_RIG_INPUTS + 1];
  TxPlane planes[TX_RIG_INPUTS + 1][TX_MAX_PLANES];
  TxUnpacked unpacked[TX_RIG_INPUTS + 1] = {0};
  g_autofree TxMixLayer *layers = g_new(TxMixLayer, TX_RIG_INPUTS);
  int n = check.n_layers;
  for (int i = 0; i < n; i++) {
    const TxRigInput *input = &rig->inputs[inputs ? inputs[i] : i];
    g_autoptr(GstCaps) caps = gst_caps_from_string(input->caps);
    GstVideoInfo video;
    g_assert_true(gst_video_info_from_caps(&video, caps));
    layers[i] = check.layers[i];
    layers[i].params.in =
        tx_sampling_map_frame(&frames[i], video, input->latest, &unpacked[i], planes[i]);
    layers[i].in = planes[i];
  }
  check.layers = layers;
  check.frame = tx_sampling_map_frame(&frames[n], tx_mix_rig_output(rig),
                                      gst_sample_get_buffer(rig->out), &unpacked[n], planes[n]);
  check.out = planes[n];
  g_autoptr(GError) error = NULL;
  if (!tx_check_mix(&check, &error))
    g_error("frame %d: %s", rig->n_frames - 1, error->message);
  for (int i = 0; i <= n; i++) {
    gst_video_frame_unmap(&frames[i]);
    tx_unpacked_clear(&unpacked[i]);
  }
}
