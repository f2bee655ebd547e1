/* NumPy's .npz: a zip archive of .npy files. Only the start of each is unpacked, so the maps and
 * corner points that people save beside a calibration cost nothing. */
#include <string.h>
#include <zip.h>

#include "gst/readers/calibration/files/syntaxes.h"

#define MAX_MEMBERS 1000
#define MAX_UNPACKED_BYTES 4096 /* of each */
#define MAX_READ_MIB 32         /* of the archive, which bounds libzip's time and memory */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(zip_error_t, zip_error_fini)

/* libzip's own source for a FILE would close it, and has no limit. */
typedef struct Source {
  FILE *file;
  guint64 size, bytes_read;
} Source;

static gboolean is_spent(const Source *source) {
  return source->bytes_read > MAX_READ_MIB << 20;
}

static zip_int64_t serve(void *state, void *data, zip_uint64_t length, zip_source_cmd_t command) {
  Source *source = state;
  zip_error_t failure = {.zip_err = ZIP_ER_READ};
  switch (command) {
  case ZIP_SOURCE_SUPPORTS:
    return ZIP_SOURCE_SUPPORTS_SEEKABLE;
  case ZIP_SOURCE_OPEN:
    return fseeko(source->file, 0, SEEK_SET);
  case ZIP_SOURCE_READ:
    source->bytes_read += length;
    return is_spent(source) ? -1 : (zip_int64_t)fread(data, 1, length, source->file);
  case ZIP_SOURCE_SEEK: {
    zip_int64_t offset =
        zip_source_seek_compute_offset(ftello(source->file), source->size, data, length, &failure);
    return offset < 0 ? -1 : fseeko(source->file, offset, SEEK_SET);
  }
  case ZIP_SOURCE_TELL:
    return ftello(source->file);
  case ZIP_SOURCE_STAT:
    ((zip_stat_t *)data)->size = source->size;
    ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
    return sizeof(zip_stat_t);
  case ZIP_SOURCE_ERROR:
    return zip_error_to_data(&failure, data, length);
  default:
    return 0;
  }
}

static gboolean refuse(const Source *source, zip_error_t *cause, GError **error) {
  if (is_spent(source))
    return TX_REFUSE(error, "its arrays take more than the limit of %d MiB to find", MAX_READ_MIB);
  return TX_REFUSE(error, "a damaged or incomplete archive (libzip: %s); save it again",
                   zip_error_strerror(cause));
}

static gboolean read_member(GPtrArray *entries, zip_t *archive, const zip_stat_t *member,
                            const char *name, const Source *source, GError **error) {
  /* Other methods take as much memory as the archive asks for. */
  if (member->encryption_method != ZIP_EM_NONE ||
      (member->comp_method != ZIP_CM_STORE && member->comp_method != ZIP_CM_DEFLATE))
    return TX_REFUSE(error, "encrypted, or packed in another way than numpy.savez_compressed's");
  g_autoptr(zip_file_t) packed = zip_fopen_index(archive, member->index, 0);
  if (!packed)
    return refuse(source, zip_get_error(archive), error);
  char bytes[MAX_UNPACKED_BYTES];
  size_t size = 0;
  /* The read that meets the end compares the checksum. */
  for (zip_int64_t count = 1; count > 0 && size < sizeof bytes; size += count) {
    count = zip_fread(packed, bytes + size, sizeof bytes - size);
    if (count < 0)
      return refuse(source, zip_file_get_error(packed), error);
  }
  g_autoptr(FILE) file = size > 0 ? fmemopen(bytes, size, "rb") : NULL;
  return file ? tx_parse_npy(entries, file, name, error) : TX_REFUSE(error, "it is empty");
}

/* Folders are dropped, since an archive that was packed anew often has one. */
static gboolean check_name_is_new(const GPtrArray *entries, const char *name, GError **error) {
  const GPtrArray *arrays = ((const TxEntry *)entries->pdata[0])->children;
  for (guint i = 0; i < arrays->len; i++)
    if (g_str_equal(((const TxEntry *)arrays->pdata[i])->key, name))
      return TX_REFUSE(error, "another folder has one of that name; save each camera by itself");
  return TRUE;
}

static gboolean read_members(GPtrArray *entries, zip_t *archive, const Source *source,
                             GError **error) {
  zip_int64_t count = zip_get_num_entries(archive, 0);
  if (count > MAX_MEMBERS)
    return TX_REFUSE(error, "more than the limit of %d arrays", MAX_MEMBERS);
  for (zip_int64_t i = 0; i < count; i++) {
    zip_stat_t member;
    if (zip_stat_index(archive, i, 0, &member) != 0)
      return refuse(source, zip_get_error(archive), error);
    g_autofree char *name = g_path_get_basename(member.name);
    if (!g_str_has_suffix(name, ".npy") || *name == '.') /* macOS adds ._mtx.npy */
      continue;
    name[strlen(name) - strlen(".npy")] = 0;
    if (!check_name_is_new(entries, name, error) ||
        !read_member(entries, archive, &member, name, source, error)) {
      g_autofree char *shown = g_utf8_make_valid(name, strnlen(name, 100));
      g_prefix_error(error, "array %s: ", shown);
      return FALSE;
    }
  }
  return entries->len > 1 ||
         TX_REFUSE(error, "a zip archive without NumPy arrays; unpack it, or if PyTorch wrote it, "
                          "save the arrays with numpy.savez");
}

gboolean tx_parse_npz(GPtrArray *entries, FILE *file, GError **error) {
  Source source = {.file = file, .size = tx_file_remaining(file)};
  g_auto(zip_error_t) cause;
  zip_error_init(&cause);
  zip_source_t *stream = zip_source_function_create(serve, &source, &cause);
  g_autoptr(zip_t) archive = stream ? zip_open_from_source(stream, ZIP_RDONLY, &cause) : NULL;
  if (archive)
    return read_members(entries, archive, &source, error);
  zip_source_free(stream);
  return refuse(&source, &cause, error);
}
