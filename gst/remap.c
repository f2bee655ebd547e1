#include "gst/readers/map.h"
#include "gst/sampler.h"
#include "gst/warp-elements.h"
#include "kernels/lens/table-index.h"

enum {
  PROP_MAP = 1,
  PROP_MAP_Y,
  N_PROPS,
};

G_DECLARE_FINAL_TYPE(GstTexelRemap, gst_texel_remap, GST, TEXEL_REMAP, GstTexelSampler)

struct _GstTexelRemap {
  GstTexelSampler parent;

  /* Under the object lock. */
  char *paths[N_PROPS];
  TxMap loaded; /* until `latch` takes it */

  /* The streaming thread's, which changes the first two under the object lock. */
  TxMap map;
  GBytes *table;
  int input_width, input_height; /* that the table is for */
  TxTableIndex *index;           /* made for the first region of interest */
};

G_DEFINE_TYPE(GstTexelRemap, gst_texel_remap, GST_TYPE_TEXEL_SAMPLER)
GST_ELEMENT_REGISTER_DEFINE(texelremap, "texelremap", GST_RANK_NONE, gst_texel_remap_get_type())

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  GstTexelRemap *self = GST_TEXEL_REMAP(object);
  const char *path = g_value_get_string(value);
  GST_OBJECT_LOCK(self);
  g_free(self->paths[id]);
  self->paths[id] = path && *path ? g_strdup(path) : NULL;
  gst_texel_sampler_note_change(GST_TEXEL_SAMPLER(self));
  GST_OBJECT_UNLOCK(self);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GST_OBJECT_LOCK(object);
  g_value_set_string(value, GST_TEXEL_REMAP(object)->paths[id]);
  GST_OBJECT_UNLOCK(object);
}

static gboolean load(GstTexelSampler *sampler, GError **error) {
  GstTexelRemap *self = GST_TEXEL_REMAP(sampler);
  GST_OBJECT_LOCK(self);
  g_autofree char *path = g_strdup(self->paths[PROP_MAP]);
  g_autofree char *y_path = g_strdup(self->paths[PROP_MAP_Y]);
  GST_OBJECT_UNLOCK(self);

  TxMap map;
  if (!path)
    return TX_REFUSE(error, "Set map to a .npy, PGM or EXR file");
  if (!tx_map_load(&map, path, y_path, error)) {
    g_prefix_error(error, "Bad map: ");
    return FALSE;
  }
  GST_OBJECT_LOCK(self);
  g_bytes_unref(self->loaded.entries);
  self->loaded = map;
  GST_OBJECT_UNLOCK(self);
  return TRUE;
}

/* Takes `table`, with the object lock held. */
static void replace_table(GstTexelRemap *self, GBytes *table) {
  g_clear_pointer(&self->index, tx_table_index_free);
  g_bytes_unref(self->table);
  self->table = table;
}

static void latch(GstTexelSampler *sampler) {
  GstTexelRemap *self = GST_TEXEL_REMAP(sampler);
  if (!self->loaded.entries)
    return;
  replace_table(self, NULL);
  g_bytes_unref(self->map.entries);
  self->map = self->loaded;
  self->loaded.entries = NULL;
}

static TxShape corrected_shape(GstTexelSampler *sampler, TxShape input) {
  const TxMap *map = &GST_TEXEL_REMAP(sampler)->map;
  return (TxShape){map->width, map->height, input.par_n, input.par_d};
}

static gboolean add_warp(GstTexelSampler *sampler, const GstTexelView *view, TxShape input,
                         TxWarp *warp, GError **error) {
  GstTexelRemap *self = GST_TEXEL_REMAP(sampler);
  *warp = (TxWarp){.kind = TX_WARP_TABLE, .width = self->map.width, .height = self->map.height};
  if (self->table && input.width == self->input_width && input.height == self->input_height)
    return TRUE;
  GBytes *table = tx_map_table(&self->map, input.width, input.height, error);
  self->input_width = input.width;
  self->input_height = input.height;
  GST_OBJECT_LOCK(self);
  replace_table(self, table);
  GST_OBJECT_UNLOCK(self);
  return table != NULL;
}

static TxPlane table_at(const GstTexelRemap *self, const void *address) {
  const TxMap *map = &self->map;
  return (TxPlane){(uint8_t *)address, map->width * sizeof(TxTableEntry), map->width, map->height};
}

static gboolean bind_warp(GstTexelSampler *sampler, TxSampleJob *job, GError **error) {
  GstTexelRemap *self = GST_TEXEL_REMAP(sampler);
  const uint8_t *address = gst_texel_filter_use_table(GST_TEXEL_FILTER(self), self->table, error);
  tx_sample_bind_table(job, table_at(self, address));
  return address != NULL;
}

static gboolean warp_point(GstTexelSampler *sampler, const GstTexelView *view, TxPoint *point) {
  GstTexelRemap *self = GST_TEXEL_REMAP(sampler);
  if (!self->table)
    return FALSE;
  TxPlane table = table_at(self, g_bytes_get_data(self->table, NULL));
  return tx_table_project(&table, point);
}

static gboolean unwarp_box(GstTexelSampler *sampler, const GstTexelView *view, TxBox *box) {
  GstTexelRemap *self = GST_TEXEL_REMAP(sampler);
  if (!self->index)
    self->index = tx_table_index_new(table_at(self, g_bytes_get_data(self->table, NULL)),
                                     self->input_width, self->input_height);
  return tx_table_index_unwarp_box(self->index, box);
}

static void forget_maps(GstTexelRemap *self) {
  GST_OBJECT_LOCK(self);
  replace_table(self, NULL);
  g_clear_pointer(&self->map.entries, g_bytes_unref);
  g_clear_pointer(&self->loaded.entries, g_bytes_unref);
  GST_OBJECT_UNLOCK(self);
}

static void stop(GstTexelFilter *filter) {
  GST_TEXEL_FILTER_CLASS(gst_texel_remap_parent_class)->stop(filter);
  forget_maps(GST_TEXEL_REMAP(filter));
}

static void finalize(GObject *object) {
  GstTexelRemap *self = GST_TEXEL_REMAP(object);
  forget_maps(self);
  g_free(self->paths[PROP_MAP]);
  g_free(self->paths[PROP_MAP_Y]);
  G_OBJECT_CLASS(gst_texel_remap_parent_class)->finalize(object);
}

static void gst_texel_remap_init(GstTexelRemap *self) {}

static void gst_texel_remap_class_init(GstTexelRemapClass *klass) {
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING |
                      GST_TEXEL_PARAM_LOADS;
  g_object_class_install_property(
      object_class, PROP_MAP,
      g_param_spec_string("map", "Map", "Path of a .npy, PGM or EXR file with both axes, or with x",
                          NULL, flags));
  g_object_class_install_property(
      object_class, PROP_MAP_Y,
      g_param_spec_string("map-y", "Y map", "Path of the file with y, where there are two", NULL,
                          flags));

  GST_TEXEL_FILTER_CLASS(klass)->stop = stop;
  GstTexelSamplerClass *sampler_class = GST_TEXEL_SAMPLER_CLASS(klass);
  sampler_class->load = load;
  sampler_class->latch = latch;
  sampler_class->corrected_shape = corrected_shape;
  sampler_class->add_warp = add_warp;
  sampler_class->bind_warp = bind_warp;
  sampler_class->warp_point = warp_point;
  sampler_class->unwarp_box = unwarp_box;
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Texel remapper", "Filter/Effect/Converter/Video/Scaler",
      "Warps video by a map file from OpenCV, ffmpeg or a compositor", "The texel authors");
}
