#include "gst/view/property.h"

#include <stdbool.h>

#include "common/error.h"

const char *gst_texel_complain_unless_positive(const void *field) {
  return *(const double *)field > 0 ? NULL : "it must be above 0";
}

static GType enum_type(const GstTexelProperty *property) {
  /* Classes are initialized one at a time, and several may install the same group. */
  GType type = g_type_from_name(property->enum_name);
  return type ? type : g_enum_register_static(property->enum_name, property->enum_values);
}

static GParamSpec *new_spec(const GstTexelProperty *p) {
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING |
                      (p->flags & GST_TEXEL_PROPERTY_CONTROLLABLE ? GST_PARAM_CONTROLLABLE : 0);
  gboolean bounded = p->least < p->most;
  switch (p->type) {
  case G_TYPE_BOOLEAN:
    return g_param_spec_boolean(p->name, p->nick, p->blurb, p->initial != 0, flags);
  case G_TYPE_INT:
    return g_param_spec_int(p->name, p->nick, p->blurb, bounded ? (int)p->least : G_MININT,
                            bounded ? (int)p->most : G_MAXINT, (int)p->initial, flags);
  case G_TYPE_UINT:
    return g_param_spec_uint(p->name, p->nick, p->blurb, (guint)p->least,
                             bounded ? (guint)p->most : G_MAXUINT, (guint)p->initial, flags);
  case G_TYPE_UINT64:
    return g_param_spec_uint64(p->name, p->nick, p->blurb, (guint64)p->least,
                               bounded ? (guint64)p->most : G_MAXUINT64,
                               (guint64)(gint64)p->initial, flags);
  case G_TYPE_DOUBLE:
    return g_param_spec_double(p->name, p->nick, p->blurb, bounded ? p->least : -G_MAXDOUBLE,
                               bounded ? p->most : G_MAXDOUBLE, p->initial, flags);
  case G_TYPE_ENUM:
    return g_param_spec_enum(p->name, p->nick, p->blurb, enum_type(p), (int)p->initial, flags);
  default:
    return g_param_spec_string(p->name, p->nick, p->blurb, NULL, flags);
  }
}

void gst_texel_schema_install(GstTexelSchema *schema, GObjectClass *klass,
                              const GstTexelProperty *group) {
  for (const GstTexelProperty *property = group; property->name; property++) {
    g_assert(schema->count < GST_TEXEL_MAX_PROPERTIES);
    guint index = schema->count++;
    if (property->flags & GST_TEXEL_PROPERTY_OVERRIDES)
      g_object_class_override_property(klass, GST_TEXEL_FIRST_TABLE_ID + index, property->name);
    else
      g_object_class_install_property(klass, GST_TEXEL_FIRST_TABLE_ID + index, new_spec(property));
    schema->properties[index] = property;
    schema->specs[index] = g_object_class_find_property(klass, property->name);
  }
}

static void write_field(GType type, const GValue *value, void *field) {
  switch (type) {
  case G_TYPE_BOOLEAN:
    *(bool *)field = g_value_get_boolean(value);
    break;
  case G_TYPE_INT:
    *(int *)field = g_value_get_int(value);
    break;
  case G_TYPE_UINT:
    *(guint *)field = g_value_get_uint(value);
    break;
  case G_TYPE_UINT64:
    *(guint64 *)field = g_value_get_uint64(value);
    break;
  case G_TYPE_DOUBLE:
    *(double *)field = g_value_get_double(value);
    break;
  case G_TYPE_ENUM:
    *(int *)field = g_value_get_enum(value);
    break;
  default: {
    const char *text = g_value_get_string(value);
    *(const char **)field = text && *text ? text : NULL;
  }
  }
}

gboolean gst_texel_property_write(const GstTexelProperty *property, const GValue *value,
                                  void *settings, GError **error) {
  void *field = G_STRUCT_MEMBER_P(settings, property->offset);
  gboolean good = TRUE;
  if (property->parse)
    good = property->parse(g_value_get_string(value), field, error);
  else if (!property->read)
    write_field(property->type, value, field);
  const char *complaint = good && property->complain ? property->complain(field) : NULL;
  if (complaint)
    good = TX_FAIL(error, TX_ERROR_SETTING, "%s", complaint);
  if (!good)
    g_prefix_error(error, "Bad value for %s: ", property->name);
  return good;
}
