#include "kernels/sample/format.h"

static bool is_chroma(int component) {
  return component == 1 || component == 2;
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
      rows = tx_max(rows, tx_div_up(frame->height, is_chroma(c) ? 1 << format->sub_y : 1));
  return rows;
}

int tx_frame_plane_row_bytes(const TxFrameInfo *frame, int plane) {
  const TxFormat *format = &frame->format;
  int bytes = 0;
  for (int c = 0; c < format->n_components; c++) {
    int samples = tx_div_up(frame->width, is_chroma(c) ? 1 << format->sub_x : 1);
    if (format->components[c].plane == plane)
      bytes = tx_max(bytes, samples * format->components[c].step);
  }
  return bytes;
}
