/* YAML and JSON, with the liberties that OpenCV takes in both. */
#include <string.h>
#include <yaml.h>

#include "gst/readers/document.h"

#define MAX_ALIAS_BYTES 1024

typedef struct Level {
  TxEntry *entry;
  gboolean is_list;
  TxEntry *pending; /* in a mapping: the key whose value comes next */
} Level;

typedef struct Parser {
  GPtrArray *entries;
  GHashTable *anchors; /* to TxEntry */
  size_t alias_room;   /* bytes that aliases may still repeat */
  Level levels[TX_DOCUMENT_MAX_DEPTH + 1];
  int depth;
} Parser;

/* Makes comments of OpenCV's `%YAML:1.0` and of the `//` in its JSON, puts a space into `data:[`,
 * and defuses the escapes that libyaml refuses: \' and JSON's surrogate pairs. Lines stay put. */
static GString *standardize(const char *text) {
  GString *result = g_string_new(NULL);
  gboolean in_first_word = TRUE;
  char previous = '\n';
  for (const char *at = text; *at; previous = *at++) {
    gboolean directive = previous == '\n' && *at == '%';
    gboolean comment = g_ascii_isspace(previous) && at[0] == '/' && at[1] == '/';
    g_string_append_c(result, directive || comment ? '#' : *at);
    if (in_first_word && *at == ':' && at[1] && strchr("[{+-.0123456789", at[1]))
      g_string_append_c(result, ' ');
    if (*at == '\\' && (at[1] == '\'' || at[1] == 'u'))
      g_string_append_c(result, '\\');
    else if (*at == '\\' && at[1] == '\\')
      g_string_append_c(result, *++at);
    in_first_word = *at == '\n' || (in_first_word && (g_ascii_isalnum(*at) || strchr(" ._", *at)));
  }
  return result;
}

/* The entry that the next value belongs to. One in the place of a key gets a nameless entry. */
static TxEntry *take_owner(Parser *parser, gboolean is_mapping, int line, GError **error) {
  Level *level = &parser->levels[parser->depth];
  if (parser->depth == 0 || (level->is_list && !is_mapping))
    return level->entry;
  if (level->is_list)
    return tx_document_add(parser->entries, level->entry, NULL, line, error);
  if (level->pending)
    return g_steal_pointer(&level->pending);
  return level->pending = tx_document_add(parser->entries, level->entry, "", line, error);
}

static void note_anchor(Parser *parser, const yaml_char_t *anchor, TxEntry *entry) {
  if (anchor && !parser->levels[parser->depth].is_list)
    g_hash_table_insert(parser->anchors, g_strdup((const char *)anchor), entry);
}

static gboolean add_scalar(Parser *parser, const char *text, const yaml_char_t *anchor, int line,
                           GError **error) {
  Level *level = &parser->levels[parser->depth];
  if (parser->depth > 0 && !level->is_list && !level->pending) {
    level->pending = tx_document_add(parser->entries, level->entry, text, line, error);
    return level->pending != NULL;
  }
  TxEntry *entry = take_owner(parser, FALSE, line, error);
  note_anchor(parser, anchor, entry);
  /* An item that was left out must not make the list shorter. */
  g_string_append(g_string_append_c(entry->text, ' '), *text || !level->is_list ? text : "null");
  return TRUE;
}

/* An alias of a key's number or short list has that value. Any other stays a word. */
static gboolean add_alias(Parser *parser, const char *anchor, int line, GError **error) {
  const TxEntry *source = g_hash_table_lookup(parser->anchors, anchor);
  size_t length = source ? source->text->len : 0;
  gboolean usable = length > 0 && length <= MIN(parser->alias_room, MAX_ALIAS_BYTES);
  parser->alias_room -= usable ? length : 0;
  g_autofree char *text = usable ? g_strdup(source->text->str) : g_strconcat("*", anchor, NULL);
  return add_scalar(parser, text, NULL, line, error);
}

static gboolean open_level(Parser *parser, gboolean is_list, const yaml_char_t *anchor, int line,
                           GError **error) {
  TxEntry *entry = take_owner(parser, !is_list, line, error);
  if (!entry || !tx_document_check_depth(parser->depth + 1, line, error))
    return FALSE;
  note_anchor(parser, anchor, entry);
  parser->levels[++parser->depth] = (Level){entry, is_list, NULL};
  return TRUE;
}

static gboolean take_event(Parser *parser, const yaml_event_t *event, GError **error) {
  int line = (int)event->start_mark.line + 1;
  switch (event->type) {
  case YAML_SCALAR_EVENT:
    return add_scalar(parser, (const char *)event->data.scalar.value, event->data.scalar.anchor,
                      line, error);
  case YAML_ALIAS_EVENT:
    return add_alias(parser, (const char *)event->data.alias.anchor, line, error);
  case YAML_SEQUENCE_START_EVENT:
    return open_level(parser, TRUE, event->data.sequence_start.anchor, line, error);
  case YAML_MAPPING_START_EVENT:
    return open_level(parser, FALSE, event->data.mapping_start.anchor, line, error);
  case YAML_SEQUENCE_END_EVENT:
  case YAML_MAPPING_END_EVENT:
    parser->depth--;
    return TRUE;
  default:
    return TRUE;
  }
}

static gboolean refuse_syntax(const yaml_parser_t *yaml, const GString *text, GError **error) {
  const char *problem = yaml->problem ? yaml->problem : "out of memory";
  size_t line = yaml->problem_mark.line;
  if (yaml->error == YAML_READER_ERROR) {
    line = 0;
    for (size_t i = 0; i < MIN(yaml->problem_offset, text->len); i++)
      line += text->str[i] == '\n';
  }
  if (yaml->error == YAML_SCANNER_ERROR && yaml->buffer.pointer[0] == '\t')
    problem = "a tab, where YAML wants spaces";
  return TX_REFUSE(error, "line %zu: not YAML or JSON: %s", line + 1, problem);
}

gboolean tx_document_parse_yaml(GPtrArray *entries, const char *text, GError **error) {
  yaml_parser_t yaml;
  if (!yaml_parser_initialize(&yaml))
    return TX_REFUSE(error, "out of memory");
  g_autoptr(GString) standard = standardize(text);
  g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Parser parser = {entries, anchors, 1 << 20, {{.entry = entries->pdata[0]}}, 0};
  yaml_parser_set_input_string(&yaml, (const guint8 *)standard->str, standard->len);

  gboolean good = TRUE, done = FALSE;
  while (good && !done) {
    yaml_event_t event;
    good = yaml_parser_parse(&yaml, &event) ? take_event(&parser, &event, error)
                                            : refuse_syntax(&yaml, standard, error);
    done = event.type == YAML_STREAM_END_EVENT;
    yaml_event_delete(&event);
  }
  yaml_parser_delete(&yaml);
  return good;
}
