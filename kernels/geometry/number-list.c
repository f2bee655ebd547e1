#include "kernels/geometry/number-list.h"

#include <math.h>
#include <string.h>

#include "common/error.h"

#define SEPARATORS ",;()[]{}<> \t\r\n\f\v"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

static size_t separator_length(const char *text) {
  if (*text == '#')
    return strcspn(text, "\r\n");
  if (strncmp(text, BYTE_ORDER_MARK, 3) == 0)
    return 3;
  if (strncmp(text, NO_BREAK_SPACE, 2) == 0)
    return 2;
  return *text && strchr(SEPARATORS, *text);
}

static gboolean is_python_noise(const char *word, size_t length) {
  return g_str_has_prefix(word, "dtype=") || (g_ascii_isalpha(*word) && word[length] == '(');
}

static gboolean refuse(const char *word, size_t length, const char *kind, GError **error) {
  g_autofree char *quoted = g_utf8_make_valid(word, MIN(length, 40));
  g_set_error(error, TX_ERROR, TX_ERROR_SETTING, "\"%s\" is not a %s", quoted, kind);
  return FALSE;
}

void tx_number_list_append(TxNumberList *list, double value) {
  if (list->count < TX_MAX_NUMBERS)
    list->values[list->count] = value;
  list->count++;
}

gboolean tx_number_list_parse(TxNumberList *list, const char *text, GError **error) {
  *list = (TxNumberList){0};
  for (size_t length; text && *text; text += length) {
    length = separator_length(text);
    if (length > 0)
      continue;
    while (text[length] && !separator_length(text + length))
      length++;
    char *end;
    double value = g_ascii_strtod(text, &end);
    if (end == text + length && !isfinite(value))
      return refuse(text, length, "finite number", error);
    if (end == text + length)
      tx_number_list_append(list, value);
    else if (!is_python_noise(text, length))
      return refuse(text, length, "number", error);
  }
  return TRUE;
}
