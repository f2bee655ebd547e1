#include "common/layout.h"

TxFrameLayout tx_frame_layout_for_device(const TxFrameLayout *layout) {
  TxFrameLayout aligned = *layout;
  aligned.size = 0;
  for (int i = 0; i < aligned.n_planes; i++) {
    TxPlaneLayout *plane = &aligned.planes[i];
    plane->offset = aligned.size;
    plane->pitch = tx_device_align(plane->row_bytes);
    aligned.size += plane->pitch * (size_t)plane->height;
  }
  return aligned;
}

bool tx_frame_layout_holds(const TxFrameLayout *a, const TxFrameLayout *b) {
  bool holds = a->n_planes == b->n_planes;
  for (int i = 0; holds && i < a->n_planes; i++) {
    const TxPlaneLayout *p = &a->planes[i], *q = &b->planes[i];
    holds = p->offset == q->offset && p->pitch == q->pitch && p->row_bytes == q->row_bytes &&
            p->height >= q->height;
  }
  return holds;
}

bool tx_frame_layout_equal(const TxFrameLayout *a, const TxFrameLayout *b) {
  return tx_frame_layout_holds(a, b) && tx_frame_layout_holds(b, a);
}

size_t tx_frame_layout_unpadded_size(const TxFrameLayout *layout) {
  size_t bytes = 0;
  for (int i = 0; i < layout->n_planes; i++)
    bytes += layout->planes[i].row_bytes * (size_t)layout->planes[i].height;
  return bytes;
}

void tx_frame_layout_planes(const TxFrameLayout *layout, uint8_t *block,
                            TxPlane planes[TX_MAX_PLANES]) {
  for (int i = 0; i < layout->n_planes; i++) {
    const TxPlaneLayout *plane = &layout->planes[i];
    planes[i] = (TxPlane){block + plane->offset, plane->pitch, plane->width, plane->height};
  }
}
