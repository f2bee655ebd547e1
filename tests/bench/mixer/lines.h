/* The mixer's rows as launch lines, for texelmixer and for its peers alike. */
#pragma once

#include "tests/bench/harness.h"

typedef struct TxMixerCase {
  const char *name;
  const char *format; /* of the output, and of the inputs, which are 1080p */
  int width, height;
  int side;          /* of a grid that fills the output, with a pad for each cell */
  const char *inset; /* the properties of one more pad on top, or NULL */
  const char *inset_format;
  gboolean has_peer;
  double least_speed;
} TxMixerCase;

/* An endless stream without its sink, for g_free(). `upload` is what follows each source's one
 * frame, `feature` that of the caps, and `pad_property` is set on every pad; each may be empty. */
char *tx_mixer_case_line(const TxMixerCase *row, const char *mixer, const char *pad_property,
                         const char *upload, const char *feature);
