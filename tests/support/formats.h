/* Pixel formats of every kind that the sampler reads and writes itself, by GStreamer's name but
 * without GStreamer. */
#pragma once

#include "kernels/color/format.h"

typedef struct TxNamedFormat {
  const char *name;
  TxFormat format;
} TxNamedFormat;

extern const TxNamedFormat tx_test_formats[];
extern const int tx_test_n_formats;

/* NULL if it is not among them. */
const TxFormat *tx_test_find_format(const char *name);

/* A frame of that format: BT.709 with chroma sited as in MPEG-2, in limited range for YUV and in
 * full range for RGB and gray. Aborts on an unknown name. */
TxFrameInfo tx_test_frame_info(const char *name, int width, int height);

/* How many of a frame's pixels one sample of a component spans: 1, 2 or 4. */
int tx_test_span_x(const TxFormat *format, int component);
int tx_test_span_y(const TxFormat *format, int component);

int tx_format_n_planes(const TxFormat *format);

/* The rows of a plane, and the bytes of pixels in each. */
int tx_frame_plane_rows(const TxFrameInfo *frame, int plane);
int tx_frame_plane_row_bytes(const TxFrameInfo *frame, int plane);

/* Sample (x, y) of a component, in the component's own grid, on the host. */
int tx_test_get_sample(const TxFormat *format, const TxPlane *planes, int component, int x, int y);
void tx_test_set_sample(const TxFormat *format, const TxPlane *planes, int component, int x, int y,
                        int value);

/* The whole word that holds that sample, with its unused bits. */
uint32_t tx_test_get_word(const TxFormat *format, const TxPlane *planes, int component, int x,
                          int y);
