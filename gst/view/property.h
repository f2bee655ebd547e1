/* Properties as tables. A row describes one GObject property, and the field of a settings struct in
 * which frames find its value. Any class can install any group of rows: see object-settings.h. */
#pragma once

#include <gst/gst.h>

typedef enum GstTexelPropertyFlags {
  GST_TEXEL_PROPERTY_CONTROLLABLE = 1 << 0,
  GST_TEXEL_PROPERTY_LOADS = 1 << 1,     /* it names a file, or says how to read one */
  GST_TEXEL_PROPERTY_OVERRIDES = 1 << 2, /* an interface of the class has declared it */
} GstTexelPropertyFlags;

typedef struct GstTexelProperty {
  const char *name, *nick, *blurb;
  /* G_TYPE_BOOLEAN, _INT, _UINT, _UINT64, _DOUBLE, _ENUM or _STRING. The field is a bool, int,
   * guint, guint64, double, int or const char *. */
  GType type;
  size_t offset;
  GstTexelPropertyFlags flags;

  double initial;     /* for G_TYPE_UINT64, -1 sets every bit */
  double least, most; /* both 0: the type's whole range */
  const char *enum_name;
  const GEnumValue *enum_values;

  /* Optional. Stores a string as something else, or says why it cannot. */
  gboolean (*parse)(const char *text, void *field, GError **error);
  /* Optional. What is wrong with the field's value, or NULL. GObject's own range check only logs a
   * line and lets the stream run without the value, so most ranges are open and checked here. */
  const char *(*complain)(const void *field);
  /* Optional. Reads the file that a string names, which no other property has a say in. The field
   * is then a GBytes *, which gst_texel_store_take() alone sets. */
  GBytes *(*read)(const char *path, GError **error);
} GstTexelProperty;

/* As GstTexelProperty.complain, for a double. */
const char *gst_texel_complain_unless_positive(const void *field);

#define GST_TEXEL_MAX_PROPERTIES 64

/* Ids below this are left to the properties that a class installs in the usual way. */
#define GST_TEXEL_FIRST_TABLE_ID 1000

/* The tabled properties of one class, its ancestors' first. Property i has the id
 * GST_TEXEL_FIRST_TABLE_ID + i. */
typedef struct GstTexelSchema {
  guint count;
  const GstTexelProperty *properties[GST_TEXEL_MAX_PROPERTIES];
  GParamSpec *specs[GST_TEXEL_MAX_PROPERTIES];
} GstTexelSchema;

/* Adds a group, which ends with a row without a name, to the class and its schema. */
void gst_texel_schema_install(GstTexelSchema *schema, GObjectClass *klass,
                              const GstTexelProperty *group);

/* Puts a value into its field of `settings`. A plain string is borrowed from `value`, and is NULL
 * if empty. Fails, naming the property, for a value that cannot be used. */
gboolean gst_texel_property_write(const GstTexelProperty *property, const GValue *value,
                                  void *settings, GError **error);
