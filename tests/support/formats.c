#include "tests/support/formats.h"

#include <glib.h>

// clang-format off
#define WORD(depth) ((depth) > 8 ? 2 : 1)
#define PLANE(plane, depth) {plane, 0, WORD(depth), 0, depth}
#define BYTE(offset, step) {0, offset, step, 0, 8}

#define GRAY(depth, order) {TX_MODEL_GRAY, 1, {PLANE(0, depth)}, WORD(depth), .big_endian = (order)}
#define PLANAR(model, a, b, c, depth, across, down) \
  {model, 3, {PLANE(a, depth), PLANE(b, depth), PLANE(c, depth)}, WORD(depth), across, .sub_y = (down)}
#define PLANAR_YUV(depth, sub_x, sub_y) PLANAR(TX_MODEL_YUV, 0, 1, 2, depth, sub_x, sub_y)
#define PLANAR_RGB(r, g, b, depth) PLANAR(TX_MODEL_RGB, r, g, b, depth, 0, 0)
#define WITH_ALPHA(model, a, b, c, depth, across, down) \
  {model, 4, {PLANE(a, depth), PLANE(b, depth), PLANE(c, depth), PLANE(3, depth)}, WORD(depth), across, .sub_y = (down)}
#define NV(u, v, down) {TX_MODEL_YUV, 3, {PLANE(0, 8), {1, u, 2, 0, 8}, {1, v, 2, 0, 8}}, 1, 1, .sub_y = (down)}
#define P0(depth) \
  {TX_MODEL_YUV, 3, \
   {{0, 0, 2, 16 - (depth), depth}, {1, 0, 4, 16 - (depth), depth}, {1, 2, 4, 16 - (depth), depth}}, \
   2, 1, .sub_y = 1}
#define PACKED_422(y, u, v) {TX_MODEL_YUV, 3, {BYTE(y, 2), BYTE(u, 4), BYTE(v, 4)}, 1, .sub_x = 1}
#define PACKED_RGB(r, g, b, step) \
  {TX_MODEL_RGB, 3, {BYTE(r, step), BYTE(g, step), BYTE(b, step)}, .word_bytes = 1}
#define PACKED_ALPHA(model, a, b, c, alpha) \
  {model, 4, {BYTE(a, 4), BYTE(b, 4), BYTE(c, 4), BYTE(alpha, 4)}, .word_bytes = 1}
#define PACKED_10(model, a, b, c) \
  {model, 4, {{0, 0, 4, a, 10}, {0, 0, 4, b, 10}, {0, 0, 4, c, 10}, {0, 0, 4, 30, 2}}, .word_bytes = 4}
// clang-format on

const TxNamedFormat tx_test_formats[] = {
    {"GRAY8", GRAY(8, 0)},
    {"GRAY10_LE16", GRAY(10, 0)},
    {"GRAY16_LE", GRAY(16, 0)},
    {"GRAY16_BE", GRAY(16, 1)},
    {"I420", PLANAR_YUV(8, 1, 1)},
    {"YV12", PLANAR(TX_MODEL_YUV, 0, 2, 1, 8, 1, 1)},
    {"I420_10LE", PLANAR_YUV(10, 1, 1)},
    {"I420_12LE", PLANAR_YUV(12, 1, 1)},
    {"Y42B", PLANAR_YUV(8, 1, 0)},
    {"I422_10LE", PLANAR_YUV(10, 1, 0)},
    {"I422_12LE", PLANAR_YUV(12, 1, 0)},
    {"Y444", PLANAR_YUV(8, 0, 0)},
    {"Y444_10LE", PLANAR_YUV(10, 0, 0)},
    {"Y444_12LE", PLANAR_YUV(12, 0, 0)},
    {"Y444_16LE", PLANAR_YUV(16, 0, 0)},
    {"NV12", NV(0, 1, 1)},
    {"NV21", NV(1, 0, 1)},
    {"NV16", NV(0, 1, 0)},
    {"P010_10LE", P0(10)},
    {"P012_LE", P0(12)},
    {"P016_LE", P0(16)},
    {"YUY2", PACKED_422(0, 1, 3)},
    {"UYVY", PACKED_422(1, 0, 2)},
    {"AYUV", PACKED_ALPHA(TX_MODEL_YUV, 1, 2, 3, 0)},
    {"VUYA", PACKED_ALPHA(TX_MODEL_YUV, 2, 1, 0, 3)},
    {"RGBA", PACKED_ALPHA(TX_MODEL_RGB, 0, 1, 2, 3)},
    {"BGRA", PACKED_ALPHA(TX_MODEL_RGB, 2, 1, 0, 3)},
    {"ARGB", PACKED_ALPHA(TX_MODEL_RGB, 1, 2, 3, 0)},
    {"ABGR", PACKED_ALPHA(TX_MODEL_RGB, 3, 2, 1, 0)},
    {"RGBx", PACKED_RGB(0, 1, 2, 4)},
    {"BGRx", PACKED_RGB(2, 1, 0, 4)},
    {"xRGB", PACKED_RGB(1, 2, 3, 4)},
    {"xBGR", PACKED_RGB(3, 2, 1, 4)},
    {"RGB", PACKED_RGB(0, 1, 2, 3)},
    {"BGR", PACKED_RGB(2, 1, 0, 3)},
    {"RGB10A2_LE", PACKED_10(TX_MODEL_RGB, 0, 10, 20)},
    {"BGR10A2_LE", PACKED_10(TX_MODEL_RGB, 20, 10, 0)},
    {"RGBP", PLANAR_RGB(0, 1, 2, 8)},
    {"BGRP", PLANAR_RGB(2, 1, 0, 8)},
    {"GBR", PLANAR_RGB(2, 0, 1, 8)},
    {"GBR_10LE", PLANAR_RGB(2, 0, 1, 10)},
    {"GBR_12LE", PLANAR_RGB(2, 0, 1, 12)},
    {"GBR_16LE", PLANAR_RGB(2, 0, 1, 16)},
    {"GBRA", WITH_ALPHA(TX_MODEL_RGB, 2, 0, 1, 8, 0, 0)},
    {"GBRA_12LE", WITH_ALPHA(TX_MODEL_RGB, 2, 0, 1, 12, 0, 0)},
    {"A420", WITH_ALPHA(TX_MODEL_YUV, 0, 1, 2, 8, 1, 1)},
    {"A420_10LE", WITH_ALPHA(TX_MODEL_YUV, 0, 1, 2, 10, 1, 1)},
    {"A422_10LE", WITH_ALPHA(TX_MODEL_YUV, 0, 1, 2, 10, 1, 0)},
    {"A444_16LE", WITH_ALPHA(TX_MODEL_YUV, 0, 1, 2, 16, 0, 0)},
    {"AV12",
     {TX_MODEL_YUV,
      4,
      {PLANE(0, 8), {1, 0, 2, 0, 8}, {1, 1, 2, 0, 8}, PLANE(2, 8)},
      1,
      1,
      .sub_y = 1}},
    {"NV61", NV(1, 0, 0)},
    {"YVYU", PACKED_422(0, 3, 1)},
    {"VYUY", PACKED_422(1, 2, 0)},
    {"IYU2", {TX_MODEL_YUV, 3, {BYTE(1, 3), BYTE(0, 3), BYTE(2, 3)}, .word_bytes = 1}},
    {"Y410", PACKED_10(TX_MODEL_YUV, 10, 0, 20)},
    {"planes of RGB16",
     {TX_MODEL_RGB, 3, {{0, 0, 2, 0, 5}, {1, 0, 2, 0, 6}, {2, 0, 2, 0, 5}}, .word_bytes = 2}},
};

const int tx_test_n_formats = G_N_ELEMENTS(tx_test_formats);

const TxFormat *tx_test_find_format(const char *name) {
  for (int i = 0; i < tx_test_n_formats; i++)
    if (g_str_equal(tx_test_formats[i].name, name))
      return &tx_test_formats[i].format;
  return NULL;
}

TxFrameInfo tx_test_frame_info(const char *name, int width, int height) {
  const TxFormat *format = tx_test_find_format(name);
  if (!format)
    g_error("unknown format %s", name);
  TxColorimetry color = {
      .kr = 0.2126, .kb = 0.0722, .full_range = format->model != TX_MODEL_YUV, .cosited_x = true};
  return (TxFrameInfo){*format, color, width, height};
}

int tx_test_span_x(const TxFormat *format, int component) {
  return component == 1 || component == 2 ? 1 << format->sub_x : 1;
}

int tx_test_span_y(const TxFormat *format, int component) {
  return component == 1 || component == 2 ? 1 << format->sub_y : 1;
}

static uint8_t *word_address(const TxComponent *layout, const TxPlane *planes, int x, int y) {
  return tx_plane_pixel(planes[layout->plane], x, y, layout->step) + layout->offset;
}

uint32_t tx_test_get_word(const TxFormat *format, const TxPlane *planes, int component, int x,
                          int y) {
  const uint8_t *bytes = word_address(&format->components[component], planes, x, y);
  uint32_t word = 0;
  for (int i = 0; i < format->word_bytes; i++)
    word |= (uint32_t)bytes[i ^ format->big_endian] << 8 * i;
  return word;
}

int tx_test_get_sample(const TxFormat *format, const TxPlane *planes, int component, int x, int y) {
  const TxComponent *layout = &format->components[component];
  uint32_t word = tx_test_get_word(format, planes, component, x, y);
  return word >> layout->shift & ((1u << layout->depth) - 1);
}

void tx_test_set_sample(const TxFormat *format, const TxPlane *planes, int component, int x, int y,
                        int value) {
  const TxComponent *layout = &format->components[component];
  uint32_t field = ((1u << layout->depth) - 1) << layout->shift;
  uint32_t others = tx_test_get_word(format, planes, component, x, y) & ~field;
  uint32_t word = (format->word_bytes == 4 ? others : 0) | (uint32_t)value << layout->shift;
  uint8_t *bytes = word_address(layout, planes, x, y);
  for (int i = 0; i < format->word_bytes; i++)
    bytes[i ^ format->big_endian] = word >> 8 * i;
}

int tx_format_n_planes(const TxFormat *format) {
  int last = 0;
  for (int c = 0; c < format->n_components; c++)
    last = tx_max(last, format->components[c].plane);
  return last + 1;
}

int tx_frame_plane_rows(const TxFrameInfo *frame, int plane) {
  const TxFormat *format = &frame->format;
  int rows = 0;
  for (int c = 0; c < format->n_components; c++)
    if (format->components[c].plane == plane)
      rows = tx_max(rows, tx_div_up(frame->height, tx_test_span_y(format, c)));
  return rows;
}

int tx_frame_plane_row_bytes(const TxFrameInfo *frame, int plane) {
  const TxFormat *format = &frame->format;
  int bytes = 0;
  for (int c = 0; c < format->n_components; c++) {
    int samples = tx_div_up(frame->width, tx_test_span_x(format, c));
    if (format->components[c].plane == plane)
      bytes = tx_max(bytes, samples * format->components[c].step);
  }
  return bytes;
}
