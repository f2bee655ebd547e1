/* A sampling element in a GstHarness, with its output judged by the reference. Every failure is an
 * assertion. */
#pragma once

#include "tests/support/gst/elements.h"
#include "tests/support/gst/frames.h"
#include "tests/support/gst/unpacked.h"
#include "tests/support/reference/sample.h"

typedef struct TxSampling {
  GstHarness *harness;
  GstElement *element;
  const TxTestColor *color; /* the stages that are expected; NULL at first */
} TxSampling;

/* `element` is its description in a launch line. Caps are given without the "video/x-raw," in
 * front; the input runs at 25 frames a second. */
TxSampling *tx_sampling_new(const char *element, const char *in_caps, const char *out_caps);

/* Also asserts that no error or warning is left on the bus. */
void tx_sampling_free(TxSampling *sampling);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TxSampling, tx_sampling_free)

void tx_sampling_set_input(TxSampling *sampling, const char *caps);
void tx_sampling_set_output(TxSampling *sampling, const char *caps);

/* A frame of noise for the input caps, with the timestamp 0. */
GstBuffer *tx_sampling_noise(TxSampling *sampling);

void tx_sampling_add_crop_meta(GstBuffer *buffer, TxRect rect);

/* Pushes `in`, which stays the caller's, and gives the one frame that comes out. */
GstBuffer *tx_sampling_pass(TxSampling *sampling, GstBuffer *in);

/* Maps a frame for the references, and describes it. A format that the tests do not describe
 * themselves is read from `unpacked`. */
TxFrameInfo tx_sampling_map_frame(GstVideoFrame *frame, GstVideoInfo video, GstBuffer *buffer,
                                  TxUnpacked *unpacked, TxPlane *planes);

/* Asserts that `out` is `in` sampled with `expected`, whose frames are filled in from the current
 * caps and from GstVideoMeta. `map` may be NULL; see TxSampleCheck. */
void tx_sampling_assert_mapped(TxSampling *sampling, GstBuffer *in, GstBuffer *out,
                               TxSampleParams expected, TxReferenceMap map, const void *map_data);

/* Passes `in`, or noise if that is NULL, and asserts the same of the result. */
void tx_sampling_assert(TxSampling *sampling, GstBuffer *in, TxSampleParams expected);

/* Parameters with an element's defaults and this matrix; the last row may be left out. */
#define TX_PARAMS(...) tx_sampling_params((const double[9]){__VA_ARGS__})
TxSampleParams tx_sampling_params(const double matrix[9]);

/* Asserts that the output caps have at least these fields. */
void tx_sampling_assert_output(TxSampling *sampling, const char *fields);

/* Sends a pointer's position upstream, and replaces it by what arrives. FALSE if nothing does. */
gboolean tx_sampling_navigate(TxSampling *sampling, double *x, double *y);

/* Binds a property to a straight line, from the stream's start to its eighth second. */
void tx_sampling_animate(TxSampling *sampling, const char *property, double from, double to);
