/* Finds the keys of one camera in a document, under the many names that they go by. */
#pragma once

#include "gst/readers/document.h"

typedef enum TxRole {
  /* A camera's own. */
  TX_ROLE_CAMERA,
  TX_ROLE_DISTORTION,
  TX_ROLE_RECTIFICATION,
  TX_ROLE_PROJECTION,
  /* These may also stand further out, for several cameras. */
  TX_ROLE_WIDTH,
  TX_ROLE_HEIGHT,
  TX_ROLE_SIZE,
  TX_ROLE_DISTORTION_MODEL,
  TX_ROLE_CAMERA_MODEL,
  TX_ROLE_FISHEYE_FLAG,
  TX_N_ROLES,
} TxRole;

/* Points into the document. */
typedef struct TxKey {
  const char *name;        /* NULL if the file lacks it */
  const char *text;        /* the value, or a matrix's `data` */
  const char *rows, *cols; /* NULL unless it is a matrix that has them */
  int line;
  gboolean terse; /* a single letter, which may well mean something else */
} TxKey;

/* `camera` chooses among several, by a name or its end; it may be NULL if there is only one. Fails
 * without a camera matrix, and for a key that is there twice with different values. */
gboolean tx_find_calibration_keys(const GPtrArray *document, const char *camera,
                                  TxKey keys[TX_N_ROLES], GError **error);

/* In lower case, and without all but letters and digits. */
char *tx_bare_name(const char *text);

/* Whether a list of words, with a space after each, has this one. */
gboolean tx_is_listed(const char *word, const char *list);
