/* A mixer between appsrcs and an appsink, run frame by frame at 25 a second. Caps are given without
 * the "video/x-raw," in front. Every failure is an assertion. */
#pragma once

#include "tests/support/gst/sampling.h"
#include "tests/support/reference/mix.h"

#define TX_RIG_INPUTS 64
#define TX_RIG_FRAME (GST_SECOND / 25)

typedef struct TxRigInput {
  GstElement *source; /* NULL once it is removed */
  GstPad *pad;        /* the mixer's */
  char *caps;
  GstBuffer *latest; /* that was pushed */
} TxRigInput;

typedef struct TxMixRig {
  GstElement *pipeline, *mixer, *sink;
  TxRigInput inputs[TX_RIG_INPUTS];
  int n_inputs, n_frames;
  GstSample *out; /* the latest */
} TxMixRig;

/* `mixer` is its description in a launch line. It starts with the first frame. */
TxMixRig *tx_mix_rig_new(const char *mixer, const char *out_caps);

/* Also asserts that no error or warning is left on the bus. */
void tx_mix_rig_free(TxMixRig *rig);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxMixRig, tx_mix_rig_free)

/* Properties are written as in a launch line, without quotes. Adding returns the input's number. */
int tx_mix_rig_add(TxMixRig *rig, const char *caps, const char *properties);
void tx_mix_rig_remove(TxMixRig *rig, int index);
void tx_mix_rig_set(void *object, const char *properties);
void tx_mix_rig_set_caps(TxMixRig *rig, int input, const char *caps);

/* Noise with the time of the next frame, the same in every rig. */
GstBuffer *tx_mix_rig_noise(const TxMixRig *rig, int input);

/* Takes the buffer. */
void tx_mix_rig_push(TxMixRig *rig, int input, GstBuffer *buffer);

/* Waits for the next frame. */
GstBuffer *tx_mix_rig_pull(TxMixRig *rig);

/* Pushes noise into every input first. */
GstBuffer *tx_mix_rig_step(TxMixRig *rig);

GstVideoInfo tx_mix_rig_output(const TxMixRig *rig);

/* Asserts that the latest frame is what `check` says. Layer i shows the latest buffer of
 * `inputs[i]`, or without those, of input i. The frames are filled in. */
void tx_mix_rig_assert(const TxMixRig *rig, TxMixCheck check, const int *inputs);

/* Layers from the bottom up, on black. */
#define TX_LAYERS(...)                                                                             \
  ((TxMixCheck){.background = TX_BACKGROUND_BLACK,                                                 \
                .layers = (TxMixLayer[]){__VA_ARGS__},                                             \
                .n_layers = sizeof((TxMixLayer[]){__VA_ARGS__}) / sizeof(TxMixLayer)})
