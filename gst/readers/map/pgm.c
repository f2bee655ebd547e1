/* Netpbm's gray maps, binary (P5) or ASCII (P2), whose values are pixel indexes. */
#include "gst/readers/map/draft.h"
#include "kernels/text/text.h"

#include <string.h>

#define MAX_VALUE 65535
/* Text must keep yielding numbers, so that a long file of junk is refused near its start. */
#define MAX_FILLER_MIB 1
#define BYTES_PER_NUMBER 256

typedef struct Scanner {
  FILE *file;
  TxTextEncoding encoding;
  int c; /* the character after the last word */
  int line;
  int allowance; /* bytes of text that may still be read; below 0, the file seems to end */
} Scanner;

static void advance(Scanner *scanner) {
  int previous = scanner->c;
  int unit_bytes = scanner->encoding.unit_bytes;
  do {
    scanner->allowance -= unit_bytes;
    scanner->c = scanner->allowance < 0 ? EOF : tx_text_read_unit(scanner->file, scanner->encoding);
  } while (unit_bytes > 1 && scanner->c == 0); /* wide text is often padded */
  scanner->line += previous == '\n' || (previous == '\r' && scanner->c != '\n');
}

static gboolean is_space(int c) {
  return c != EOF && c < 0x80 && (g_ascii_isspace(c) || c == 0x1a); /* Ctrl-Z ends a DOS file */
}

static void skip_comment(Scanner *scanner) {
  if (scanner->c == '#')
    while (scanner->c != '\n' && scanner->c != '\r' && scanner->c != EOF)
      advance(scanner);
}

static void skip_blanks(Scanner *scanner) {
  for (skip_comment(scanner); is_space(scanner->c); skip_comment(scanner))
    advance(scanner);
}

static gboolean check_allowance(const Scanner *scanner, GError **error) {
  return scanner->allowance >= 0 ||
         TX_REFUSE(error, "line %d: more than the limit of %d MiB of blanks, comments or zeros",
                   scanner->line, MAX_FILLER_MIB);
}

static gboolean read_number(Scanner *scanner, guint64 most, guint64 *number, GError **error) {
  skip_blanks(scanner);
  if (scanner->c == EOF)
    return check_allowance(scanner, error) &&
           TX_REFUSE(error, "line %d: the file ends early", scanner->line);
  for (*number = 0; scanner->c >= '0' && scanner->c <= '9' && *number <= most; advance(scanner))
    *number = *number * 10 + (scanner->c - '0');
  if (!check_allowance(scanner, error))
    return FALSE;
  scanner->allowance = MIN(scanner->allowance + BYTES_PER_NUMBER, MAX_FILLER_MIB << 20);
  return (*number <= most && (is_space(scanner->c) || scanner->c == '#' || scanner->c == EOF)) ||
         TX_REFUSE(error, "line %d: expected a whole number from 0 to %" G_GUINT64_FORMAT,
                   scanner->line, most);
}

/* '2' or '5' for a PGM. */
static int read_magic(Scanner *scanner) {
  do
    advance(scanner);
  while (scanner->c >= 0x80); /* a byte order mark */
  skip_blanks(scanner);
  if (scanner->c != 'P' && scanner->c != 'p')
    return 0;
  advance(scanner);
  int kind = scanner->c;
  advance(scanner);
  return kind;
}

/* Takes the next byte if it is one of `wanted`, and the raster fits without it. */
static void take_spare(Scanner *scanner, const char *wanted, guint64 raster_bytes) {
  if (tx_file_remaining(scanner->file) <= raster_bytes)
    return;
  advance(scanner);
  if (scanner->c <= 0 || !strchr(wanted, scanner->c))
    ungetc(scanner->c, scanner->file);
}

static void finish_line_end(Scanner *scanner, guint64 raster_bytes) {
  if (scanner->c == '\r')
    take_spare(scanner, "\n", raster_bytes);
}

/* One blank ends the header, or the two of a Windows line end. Netpbm asks for that blank after a
 * comment's own line end too, and some writers leave it out. */
static void find_raster(Scanner *scanner, guint64 raster_bytes) {
  if (scanner->c == '#') {
    skip_comment(scanner);
    finish_line_end(scanner, raster_bytes);
    scanner->c = 0;
    take_spare(scanner, " \t\r\n", raster_bytes);
  }
  finish_line_end(scanner, raster_bytes);
}

static gboolean read_binary(Scanner *scanner, guint64 *value, GError **error) {
  int high = getc_unlocked(scanner->file), low = getc_unlocked(scanner->file);
  *value = (guint8)high << 8 | (guint8)low;
  return low != EOF || TX_REFUSE(error, "it could not be read to its end");
}

gboolean tx_map_read_pgm(TxMapDraft *draft, FILE *file, GError **error) {
  Scanner scanner = {file, tx_text_file_encoding(file), .line = 1,
                     .allowance = MAX_FILLER_MIB << 20};
  int kind = read_magic(&scanner);
  gboolean binary = kind == '5' && scanner.encoding.unit_bytes == 1;
  if (!binary && kind != '2')
    return TX_REFUSE(error, "not a .npy, PGM or EXR file");
  guint64 width, height, most;
  if (!read_number(&scanner, G_MAXINT, &width, error) ||
      !read_number(&scanner, G_MAXINT, &height, error) ||
      !read_number(&scanner, MAX_VALUE, &most, error))
    return FALSE;
  if (most < 256)
    return TX_REFUSE(error, "line %d: an 8-bit PGM, but a map has 16 bits", scanner.line);
  if (binary)
    find_raster(&scanner, 2 * width * height);
  if (!check_allowance(&scanner, error) ||
      !tx_map_draft_begin(draft, width, height, 1, (tx_file_remaining(file) + !binary) / 2, error))
    return FALSE;

  for (size_t i = 0; i < width * height; i++) {
    guint64 value;
    if (!(binary ? read_binary(&scanner, &value, error)
                 : read_number(&scanner, MAX_VALUE, &value, error)))
      return FALSE;
    tx_map_draft_set(draft, i, 0, (double)value + 0.5);
  }
  if (binary)
    advance(&scanner);
  skip_blanks(&scanner);
  if (!check_allowance(&scanner, error))
    return FALSE;
  return scanner.c == EOF || TX_REFUSE(error, "it has more than the %dx%d values of its header",
                                       draft->width, draft->height);
}
