#include "gst/readers/calibration.h"

#include <string.h>

#include "gst/readers/calibration-keys.h"

#define MAX_NUMBERS 16
#define MAX_QUOTED 40
#define SEPARATORS " \t\n[]()"

#define PINHOLE_NAMES                                                                              \
  "pinhole plumbbob rationalpolynomial rational radtan radialtangential brownconrady opencv "      \
  "fullopencv pinholeradtan perspective standard none "
#define FISHEYE_NAMES                                                                              \
  "fisheye equidistant equi kannalabrandt kannalabrandt4 kannalabrandt8 kb4 opencvfisheye "        \
  "pinholeequi "
#define OTHER_MODEL_NAMES                                                                          \
  "omni omnidir omnidirectional mei ucm eucm ds doublesphere fov scaramuzza "

#define REFUSE_KEY(error, key, format, ...)                                                        \
  TX_REFUSE(error, "line %d: %s " format, (key)->line, (key)->name, __VA_ARGS__)

typedef struct Numbers {
  int count; /* may exceed the room; the rest is not kept */
  double at[MAX_NUMBERS];
} Numbers;

static gboolean refuse_word(const TxKey *key, const char *word, size_t length,
                            const char *complaint, GError **error) {
  g_autofree char *quoted = g_utf8_make_valid(word, MIN(length, MAX_QUOTED));
  return REFUSE_KEY(error, key, "has \"%s\", %s", g_strstrip(quoted), complaint);
}

/* A comma separates only before a space, so that a decimal comma cannot make two numbers of one. */
static gboolean parse_numbers(const TxKey *key, const char *text, const char *separators,
                              Numbers *numbers, GError **error) {
  *numbers = (Numbers){0};
  for (const char *word = text; *(word += strspn(word, separators));) {
    size_t length = strcspn(word, separators), digits = length - (word[length - 1] == ',');
    char *end;
    double value = g_ascii_strtod(word, &end);
    if (digits > 0 && (end != word + digits || !isfinite(value)))
      return refuse_word(key, word, length, "which is not a finite number", error);
    if (digits > 0 && numbers->count++ < MAX_NUMBERS)
      numbers->at[numbers->count - 1] = value;
    word += length;
  }
  return TRUE;
}

static gboolean read_numbers(const TxKey *key, Numbers *numbers, GError **error) {
  Numbers rows, cols;
  if (!parse_numbers(key, key->text, SEPARATORS, numbers, error))
    return FALSE;
  if (!key->rows || !key->cols)
    return TRUE;
  if (!parse_numbers(key, key->rows, SEPARATORS, &rows, error) ||
      !parse_numbers(key, key->cols, SEPARATORS, &cols, error))
    return FALSE;
  return rows.at[0] * cols.at[0] == numbers->count ||
         REFUSE_KEY(error, key, "has %d numbers, but %g rows and %g cols", numbers->count,
                    rows.at[0], cols.at[0]);
}

/* The first three columns of three rows. */
static TxMatrix as_matrix(const Numbers *numbers) {
  TxMatrix matrix = {0};
  for (int i = 0; i < 9 && (numbers->count == 9 || numbers->count == 12); i++)
    matrix.m[i] = numbers->at[i / 3 * (numbers->count / 3) + i % 3];
  return matrix;
}

static gboolean is_camera_matrix(const TxMatrix *matrix) {
  const double *m = matrix->m;
  TxMatrix inverse;
  return m[0] > 0 && m[4] > 0 && m[3] == 0 && m[6] == 0 && m[7] == 0 && m[8] == 1 &&
         tx_matrix_invert(matrix, &inverse);
}

static gboolean refuse_camera_matrix(const TxKey *key, GError **error) {
  return REFUSE_KEY(error, key, "is not %s, row by row, with fx and fy above 0",
                    "fx 0 cx, 0 fy cy, 0 0 1");
}

static gboolean read_camera(const TxKey *key, TxMatrix *camera, GError **error) {
  Numbers k;
  if (!read_numbers(key, &k, error))
    return FALSE;
  if (k.count != 4 && k.count != 9)
    return REFUSE_KEY(error, key, "has %d numbers, not 9 (a matrix) or 4 (fx fy cx cy)", k.count);
  *camera =
      k.count == 9 ? as_matrix(&k) : tx_matrix_affine(k.at[0], 0, k.at[2], 0, k.at[1], k.at[3]);
  return is_camera_matrix(camera) || refuse_camera_matrix(key, error);
}

/* Drivers fill the matrices that they do not have with zeros. */
static gboolean is_blank(const Numbers *numbers) {
  for (int i = 0; i < MIN(numbers->count, MAX_NUMBERS); i++)
    if (numbers->at[i] != 0)
      return FALSE;
  return TRUE;
}

/* A bare R or P may be a camera's pose, so they count only where P looks like a camera matrix. */
static gboolean read_view(const TxKey *keys, TxCalibration *calibration, GError **error) {
  const TxKey *r_key = &keys[TX_ROLE_RECTIFICATION], *p_key = &keys[TX_ROLE_PROJECTION];
  Numbers r = {0}, p = {0};
  if (p_key->name && !read_numbers(p_key, &p, error))
    return FALSE;
  TxMatrix projection = as_matrix(&p), inverse;
  gboolean projects = is_camera_matrix(&projection);
  if (!projects && !is_blank(&p) && !p_key->terse)
    return refuse_camera_matrix(p_key, error);
  calibration->projection = projects ? projection : calibration->camera;

  if (r_key->name && (projects || !r_key->terse) && !read_numbers(r_key, &r, error))
    return FALSE;
  calibration->rectification = is_blank(&r) ? tx_matrix_shift(0, 0) : as_matrix(&r);
  return tx_matrix_invert(&calibration->rectification, &inverse) ||
         REFUSE_KEY(error, r_key, "is not %s", "a rotation, as a 3x3 matrix");
}

static gboolean read_sides(const TxKey *key, int count, int *sides, GError **error) {
  Numbers numbers;
  if (!parse_numbers(key, key->text, SEPARATORS "x,", &numbers, error))
    return FALSE;
  if (numbers.count != count)
    return REFUSE_KEY(error, key, "has %d numbers, not %d", numbers.count, count);
  for (int i = 0; i < count; i++) {
    double side = numbers.at[i];
    if (side < 0 || side > TX_MAX_SIDE || side != floor(side))
      return REFUSE_KEY(error, key, "is %g, not a whole number up to %d", side, TX_MAX_SIDE);
    sides[i] = (int)side;
  }
  return TRUE;
}

static gboolean read_size(const TxKey *keys, TxCalibration *calibration, GError **error) {
  const TxKey *width = &keys[TX_ROLE_WIDTH], *height = &keys[TX_ROLE_HEIGHT];
  int sides[2] = {0, 0};
  if (width->name && height->name) {
    if (!read_sides(width, 1, &sides[0], error) || !read_sides(height, 1, &sides[1], error))
      return FALSE;
  } else if (keys[TX_ROLE_SIZE].name) {
    if (!read_sides(&keys[TX_ROLE_SIZE], 2, sides, error))
      return FALSE;
  } else if (width->name || height->name) {
    return REFUSE_KEY(error, width->name ? width : height, "has no %s to go with it",
                      width->name ? "height" : "width");
  }
  calibration->width = sides[1] ? sides[0] : 0;
  calibration->height = sides[0] ? sides[1] : 0;
  return TRUE;
}

static TxWarpKind model_named(const TxKey *key, TxRole role) {
  g_autofree char *name = tx_bare_name(key->text);
  gboolean is_flag = role == TX_ROLE_FISHEYE_FLAG;
  if (tx_is_listed(name, is_flag ? "1 true yes " : FISHEYE_NAMES))
    return TX_WARP_FISHEYE;
  return tx_is_listed(name, is_flag ? "0 false no " : PINHOLE_NAMES) ? TX_WARP_PINHOLE
                                                                     : TX_WARP_NONE;
}

static gboolean says(const TxKey *key, const char *names) {
  g_autofree char *name = key->name ? tx_bare_name(key->text) : NULL;
  return name && tx_is_listed(name, names);
}

/* The distortion's model comes first: to Kalibr, a fisheye's camera_model is pinhole too. */
static gboolean read_model(const TxKey *keys, TxWarpKind *model, GError **error) {
  static const TxRole roles[] = {TX_ROLE_DISTORTION_MODEL, TX_ROLE_FISHEYE_FLAG,
                                 TX_ROLE_CAMERA_MODEL};
  gboolean stated = FALSE;
  for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
    const TxKey *key = &keys[roles[i]];
    if (!key->name || says(key, " null "))
      continue;
    TxWarpKind named = model_named(key, roles[i]);
    const char *complaint = NULL;
    if (says(key, OTHER_MODEL_NAMES))
      complaint = "but only pinhole and fisheye (equidistant) lenses are supported";
    else if (roles[i] == TX_ROLE_DISTORTION_MODEL && !named && !*model)
      complaint = "which is unknown; set lens-model if it is OpenCV's pinhole or fisheye";
    else if (!stated && named && *model && named != *model)
      complaint = "which contradicts lens-model";
    if (complaint)
      return refuse_word(key, key->text, strlen(key->text), complaint, error);
    *model = *model ? *model : named;
    stated |= named != TX_WARP_NONE;
  }
  return TRUE;
}

static gboolean read_distortion(const TxKey *keys, TxCalibration *calibration, GError **error) {
  const TxKey *key = &keys[TX_ROLE_DISTORTION], *camera = &keys[TX_ROLE_CAMERA];
  Numbers d = {0};
  if (key->name && !read_numbers(key, &d, error))
    return FALSE;
  if (is_blank(&d) && says(&keys[TX_ROLE_DISTORTION_MODEL], "none "))
    return TRUE;
  if (!key->name)
    return REFUSE_KEY(error, camera, "has no distortion coefficients beside it; looked for %s",
                      "distortion_coefficients, dist_coeffs, D, dist and their like");

  if (calibration->model == TX_WARP_FISHEYE) {
    /* ROS tools may pad them to the length of plumb_bob. */
    if (d.count != 4 && (d.count != 5 || d.at[4] != 0))
      return REFUSE_KEY(error, key, "has %d numbers, but a fisheye lens has 4", d.count);
  } else if (d.count != 4 && d.count != 5 && d.count != 8 && d.count != 12 && d.count != 14) {
    return REFUSE_KEY(error, key, "has %d numbers, not 4, 5, 8, 12 or 14", d.count);
  } else if (d.count == 4 && calibration->model == TX_WARP_NONE) {
    return REFUSE_KEY(error, key, "has 4 numbers, which suits both models; set %s",
                      "lens-model to pinhole or fisheye");
  } else {
    calibration->model = TX_WARP_PINHOLE;
  }
  memcpy(calibration->distortion, d.at, sizeof calibration->distortion);
  return TRUE;
}

gboolean tx_calibration_read(TxCalibration *calibration, FILE *file, const char *camera,
                             TxWarpKind model, GError **error) {
  g_autoptr(GPtrArray) document = tx_document_read(file, error);
  TxKey keys[TX_N_ROLES];
  *calibration = (TxCalibration){.model = model};
  return document && tx_find_calibration_keys(document, camera, keys, error) &&
         read_model(keys, &calibration->model, error) &&
         read_camera(&keys[TX_ROLE_CAMERA], &calibration->camera, error) &&
         read_distortion(keys, calibration, error) && read_view(keys, calibration, error) &&
         read_size(keys, calibration, error);
}

gboolean tx_calibration_load(TxCalibration *calibration, const char *path, const char *camera,
                             TxWarpKind model, GError **error) {
  g_autoptr(FILE) file = tx_file_open(path, error);
  if (file && tx_calibration_read(calibration, file, camera, model, error))
    return TRUE;
  tx_file_blame(path, error);
  return FALSE;
}
