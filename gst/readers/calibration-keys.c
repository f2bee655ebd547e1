#include "gst/readers/calibration-keys.h"

#include <string.h>

#define MAX_CAMERAS 1000
#define MAX_NAMES_SHOWN 8

static const char *const role_names[TX_N_ROLES] = {
    [TX_ROLE_CAMERA] = ("cameramatrix k m mtx cammatrix cammtx cameramtx cameramat intrinsics "
                        "intrinsic intrinsicmatrix intrinsicsmatrix cameraintrinsics "),
    [TX_ROLE_DISTORTION] =
        ("distortioncoefficients d dist distortion distcoeffs distcoeff distcoef "
         "distcoefs distcoefficients distortioncoeffs distortioncoeff "
         "distortioncoefficient distortionmatrix cameradistortion "),
    [TX_ROLE_RECTIFICATION] = "rectificationmatrix r rectification ",
    [TX_ROLE_PROJECTION] = "projectionmatrix p projection ",
    [TX_ROLE_WIDTH] = "imagewidth width imgwidth framewidth ",
    [TX_ROLE_HEIGHT] = "imageheight height imgheight frameheight ",
    [TX_ROLE_SIZE] = "imagesize resolution cameraresolution imageresolution imgsize framesize dim ",
    [TX_ROLE_DISTORTION_MODEL] = "distortionmodel distmodel distortiontype ",
    [TX_ROLE_CAMERA_MODEL] = "cameramodel model modeltype lensmodel cameratype ",
    [TX_ROLE_FISHEYE_FLAG] = "fisheyemodel fisheye isfisheye usefisheye ",
};

/* A key with a role. Its camera is told by the mapping it is in and by a side, as in `M1`,
 * `K_left` or `RIGHT.D`. */
typedef struct Match {
  TxKey key;
  TxRole role;
  const TxEntry *scope;
  char side[8];
} Match;

char *tx_bare_name(const char *text) {
  char *name = g_ascii_strdown(text, -1), *end = name;
  for (const char *at = name; *at; at++)
    if (g_ascii_isalnum(*at))
      *end++ = *at;
  *end = 0;
  return name;
}

gboolean tx_is_listed(const char *word, const char *list) {
  size_t length = strlen(word);
  for (const char *at = list; *at; at = strchr(at, ' ') + 1)
    if (strncmp(at, word, length) == 0 && at[length] == ' ')
      return TRUE;
  return FALSE;
}

static gboolean find_role(const char *name, size_t length, const char *side, Match *match) {
  g_autofree char *word = g_strndup(name, length);
  g_strlcpy(match->side, side, sizeof match->side);
  match->key.terse = length == 1;
  for (match->role = 0; match->role < TX_N_ROLES; match->role++)
    if (tx_is_listed(word, role_names[match->role]))
      return TRUE;
  return FALSE;
}

static gboolean recognize(const char *key, Match *match) {
  static const char *const sides[] = {"left", "right"};
  g_autofree char *name = tx_bare_name(key);
  size_t length = strlen(name), stem = length;
  while (stem > 0 && length - stem < 2 && g_ascii_isdigit(name[stem - 1]))
    stem--;
  if (find_role(name, stem, name + stem, match))
    return TRUE;
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
    size_t n = strlen(sides[i]);
    if ((g_str_has_prefix(name, sides[i]) && find_role(name + n, length - n, sides[i], match)) ||
        (g_str_has_suffix(name, sides[i]) && find_role(name, length - n, sides[i], match)) ||
        (length > 0 && name[length - 1] == sides[i][0] &&
         find_role(name, length - 1, sides[i], match)))
      return TRUE;
  }
  return FALSE;
}

static int count_words(const char *text, int most) {
  int count = 0;
  for (const char *at = text; *at && count < most; at++)
    count += !g_ascii_isspace(*at) && (at == text || g_ascii_isspace(at[-1]));
  return count;
}

/* Takes the parts of a matrix from the entries after `index`. FALSE for any other mapping. */
static gboolean read_parts(const GPtrArray *document, guint index, TxKey *key) {
  const TxEntry *owner = document->pdata[index];
  gboolean is_mapping = FALSE;
  for (guint i = index + 1; i < document->len; i++) {
    const TxEntry *part = document->pdata[i];
    if (part->parent->parent == owner) /* an item of an XML list */
      continue;
    if (part->parent != owner)
      break;
    is_mapping = TRUE;
    if (g_ascii_strcasecmp(part->key, "data") == 0)
      key->text = part->text->str;
    else if (g_ascii_strcasecmp(part->key, "rows") == 0)
      key->rows = part->text->str;
    else if (g_ascii_strcasecmp(part->key, "cols") == 0)
      key->cols = part->text->str;
  }
  return !is_mapping || key->rows || count_words(key->text, 1) > 0;
}

static GArray *find_matches(const GPtrArray *document) {
  GArray *matches = g_array_new(FALSE, FALSE, sizeof(Match));
  for (guint i = 1; i < document->len; i++) {
    const TxEntry *entry = document->pdata[i];
    Match match = {.key = {.name = entry->key, .text = entry->text->str, .line = entry->line},
                   .scope = entry->parent};
    Match outer;
    if (!recognize(entry->key, &match) || !read_parts(document, i, &match.key))
      continue;
    if (match.key.terse && count_words(match.key.text, 2) == 1) /* k1 and p2 are no matrices */
      continue;
    if (recognize(entry->parent->key, &outer) && outer.role == TX_ROLE_SIZE) {
      match.scope = entry->parent->parent; /* as in image_size: {width: 640, height: 480} */
      memcpy(match.side, outer.side, sizeof match.side);
    }
    g_array_append_val(matches, match);
  }
  return matches;
}

static gboolean same_camera(const Match *a, const Match *b) {
  return a->scope == b->scope && g_str_equal(a->side, b->side);
}

static gboolean same_value(const Match *a, const Match *b) {
  return g_str_equal(a->key.text, b->key.text);
}

static char *camera_name(const Match *match) {
  GString *name = g_string_new(match->side);
  for (const TxEntry *scope = match->scope; scope->parent; scope = scope->parent)
    g_string_prepend(name->len ? g_string_prepend_c(name, '.') : name, scope->key);
  return g_string_free(name, FALSE);
}

/* 2 for the whole name, 1 for its end. */
static int likeness(const Match *match, const char *wanted) {
  g_autofree char *name = camera_name(match);
  if (!*name)
    return g_ascii_strcasecmp(wanted, match->key.name) == 0 ? 2 : !*wanted;
  size_t length = strlen(name), n = strlen(wanted);
  if (n > length || g_ascii_strcasecmp(name + length - n, wanted) != 0)
    return 0;
  return n == length ? 2 : 1;
}

static gboolean refuse_choice(const GPtrArray *cameras, const char *wanted, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < MIN(cameras->len, MAX_NAMES_SHOWN); i++) {
    const Match *match = cameras->pdata[i];
    g_autofree char *name = camera_name(match);
    g_string_append_printf(names, "%s%s (line %d)", i ? ", " : "", *name ? name : match->key.name,
                           match->key.line);
  }
  const char *more = cameras->len > MAX_NAMES_SHOWN ? " and more" : "";
  if (!*wanted)
    return TX_REFUSE(error, "it has several cameras; set camera to one of %s%s", names->str, more);
  return TX_REFUSE(error, "camera=%s does not single out one of %s%s", wanted, names->str, more);
}

static gboolean choose_camera(GArray *matches, const char *wanted, const Match **chosen,
                              GError **error) {
  g_autoptr(GPtrArray) cameras = g_ptr_array_new();
  int best = 0, n_best = 0;
  for (guint i = 0; i < matches->len; i++) {
    Match *match = &g_array_index(matches, Match, i);
    if (match->role != TX_ROLE_CAMERA ||
        g_ptr_array_find_with_equal_func(cameras, match, (GEqualFunc)same_camera, NULL))
      continue;
    if (cameras->len == MAX_CAMERAS)
      return TX_REFUSE(error, "more than the limit of %d cameras", MAX_CAMERAS);
    g_ptr_array_add(cameras, match);
    int score = likeness(match, wanted);
    n_best = score > best ? 1 : n_best + (score == best);
    if (score > best)
      *chosen = match;
    best = MAX(best, score);
  }
  if (cameras->len == 0)
    return TX_REFUSE(error, "no camera matrix; looked for camera_matrix, K, M1, mtx, intrinsics "
                            "and their like");
  return (best > 0 && n_best == 1) || refuse_choice(cameras, wanted, error);
}

/* 0 for the camera's own keys, more for those further out, G_MAXINT for those of others. */
static int distance_from(const Match *camera, const Match *match) {
  if (same_camera(camera, match))
    return 0;
  int distance = 1;
  for (const TxEntry *scope = camera->scope; scope; scope = scope->parent, distance++)
    if (scope == match->scope && !*match->side && match->role >= TX_ROLE_WIDTH)
      return distance;
  return G_MAXINT;
}

gboolean tx_find_calibration_keys(const GPtrArray *document, const char *camera,
                                  TxKey keys[TX_N_ROLES], GError **error) {
  g_autoptr(GArray) matches = find_matches(document);
  const Match *chosen = NULL, *nearest[TX_N_ROLES] = {0};
  if (!choose_camera(matches, camera ? camera : "", &chosen, error))
    return FALSE;
  memset(keys, 0, TX_N_ROLES * sizeof *keys);
  for (guint i = 0; i < matches->len; i++) {
    const Match *match = &g_array_index(matches, Match, i), *rival = nearest[match->role];
    int distance = distance_from(chosen, match);
    int to_beat = rival ? distance_from(chosen, rival) : G_MAXINT;
    if (rival && distance == to_beat && !same_value(match, rival))
      return TX_REFUSE(error, "line %d: %s contradicts %s on line %d", match->key.line,
                       match->key.name, rival->key.name, rival->key.line);
    if (distance < to_beat) {
      nearest[match->role] = match;
      keys[match->role] = match->key;
    }
  }
  return TRUE;
}
