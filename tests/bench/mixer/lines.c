#include "tests/bench/mixer/lines.h"

char *tx_mixer_case_line(const TxMixerCase *row, const char *mixer, const char *pad_property,
                         const char *upload, const char *feature) {
  GString *line = g_string_new(NULL);
  g_autoptr(GString) pads = g_string_new(NULL);
  int n_cells = row->side * row->side, width = row->width / row->side,
      height = row->height / row->side;
  for (int i = 0; i < n_cells + (row->inset != NULL); i++) {
    g_autofree char *own =
        i == n_cells ? g_strdup(row->inset)
                     : g_strdup_printf("xpos=%d ypos=%d width=%d height=%d", i % row->side * width,
                                       i / row->side * height, width, height);
    g_auto(GStrv) properties = g_strsplit(own, " ", -1);
    for (char **property = properties; *property; property++)
      g_string_append_printf(pads, " sink_%d::%s", i, *property);
    if (*pad_property)
      g_string_append_printf(pads, " sink_%d::%s", i, pad_property);
    g_string_append_printf(
        line,
        "repeatsrc num-buffers=1 ! "
        "video/x-raw,framerate=60/1,interlace-mode=progressive,format=%s,width=1920,height=1080 %s"
        " ! imagefreeze ! m.sink_%d ",
        i == n_cells && row->inset_format ? row->inset_format : row->format, upload, i);
  }
  /* compositor takes alpha only where its output has it. */
  gboolean converts = row->inset_format && g_str_has_prefix(mixer, "compositor");
  g_string_append_printf(line, "%s name=m%s %s ! video/x-raw%s,format=%s,width=%d,height=%d", mixer,
                         pads->str, converts ? "! videoconvert" : "", feature, row->format,
                         row->width, row->height);
  return g_string_free(line, FALSE);
}
