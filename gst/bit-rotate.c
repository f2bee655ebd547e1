/* texelbitrotate: packs the bits of a frame for a print head, a micromirror device or a compressor.
 *
 *   gst-launch-1.0 videotestsrc num-buffers=1 ! texelbitrotate head-length=24 threshold=128 \
 *     invert=true bit-order=msb-first ! filesink location=columns.bin
 *
 * The properties only choose the output caps, and the caps choose the work, so that a change while
 * playing cannot give a buffer that disagrees with its caps. */
#include "gst/bits-caps.h"
#include "gst/bits-elements.h"
#include "gst/filter.h"
#include "kernels/bits/bits.h"

G_DECLARE_FINAL_TYPE(GstTexelBitRotate, gst_texel_bit_rotate, GST, TEXEL_BIT_ROTATE, GstTexelFilter)

struct _GstTexelBitRotate {
  GstTexelFilter parent;
  TxBitsSettings properties; /* under the object lock */
  TxBitsSettings published;  /* likewise: the properties after the last whole g_object_set() */
  TxBitsFormat format;
};

G_DEFINE_TYPE(GstTexelBitRotate, gst_texel_bit_rotate, GST_TYPE_TEXEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE(texelbitrotate, "texelbitrotate", GST_RANK_NONE,
                            gst_texel_bit_rotate_get_type())

enum {
  PROP_LAYOUT = 1,
  PROP_BIT_ORDER,
  PROP_THRESHOLD,
  PROP_INVERT,
  PROP_HEAD_LENGTH,
  PROP_STRIDE,
  PROP_PLANE_MASK,
  PROP_BLOCK_SIZE,
  N_PROPERTIES,
};

static TxBitsSettings published_settings(GstTexelFilter *filter) {
  GST_OBJECT_LOCK(filter);
  TxBitsSettings settings = GST_TEXEL_BIT_ROTATE(filter)->published;
  GST_OBJECT_UNLOCK(filter);
  return settings;
}

/* Half of a change, such as layout=shuffle before threshold=-1, could be an error. */
static void dispatch_properties_changed(GObject *object, guint n_specs, GParamSpec **specs) {
  GstTexelBitRotate *self = GST_TEXEL_BIT_ROTATE(object);
  gboolean ours = FALSE;
  for (guint i = 0; i < n_specs; i++)
    ours |= specs[i]->owner_type == gst_texel_bit_rotate_get_type();
  if (ours) {
    GST_OBJECT_LOCK(self);
    self->published = self->properties;
    GST_OBJECT_UNLOCK(self);
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
  }
  G_OBJECT_CLASS(gst_texel_bit_rotate_parent_class)
      ->dispatch_properties_changed(object, n_specs, specs);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec) {
  TxBitsSettings *settings = &GST_TEXEL_BIT_ROTATE(object)->properties;
  GST_OBJECT_LOCK(object);
  switch (id) {
  case PROP_LAYOUT:
    settings->layout = g_value_get_enum(value);
    break;
  case PROP_BIT_ORDER:
    settings->bit_order = g_value_get_enum(value);
    break;
  case PROP_THRESHOLD:
    settings->threshold = g_value_get_int(value);
    break;
  case PROP_INVERT:
    settings->invert = g_value_get_boolean(value);
    break;
  case PROP_HEAD_LENGTH:
    settings->head_length = g_value_get_int(value);
    break;
  case PROP_STRIDE:
    settings->stride = g_value_get_int(value);
    break;
  case PROP_PLANE_MASK:
    settings->plane_mask = g_value_get_uint64(value);
    break;
  case PROP_BLOCK_SIZE:
    settings->block_size = g_value_get_int(value);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
  GST_OBJECT_UNLOCK(object);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec) {
  GST_OBJECT_LOCK(object);
  TxBitsSettings settings = GST_TEXEL_BIT_ROTATE(object)->properties;
  GST_OBJECT_UNLOCK(object);
  switch (id) {
  case PROP_LAYOUT:
    g_value_set_enum(value, settings.layout);
    break;
  case PROP_BIT_ORDER:
    g_value_set_enum(value, settings.bit_order);
    break;
  case PROP_THRESHOLD:
    g_value_set_int(value, settings.threshold);
    break;
  case PROP_INVERT:
    g_value_set_boolean(value, settings.invert);
    break;
  case PROP_HEAD_LENGTH:
    g_value_set_int(value, settings.head_length);
    break;
  case PROP_STRIDE:
    g_value_set_int(value, settings.stride);
    break;
  case PROP_PLANE_MASK:
    g_value_set_uint64(value, settings.plane_mask);
    break;
  case PROP_BLOCK_SIZE:
    g_value_set_int(value, settings.block_size);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

/* A threshold asks upstream for GRAY8. Other frames that arrive anyway get as far as set_caps,
 * whose error says more than a failed negotiation would. */
static GstCaps *transform_caps(GstTexelFilter *filter, GstPadDirection direction, GstCaps *caps) {
  TxBitsSettings settings = published_settings(filter);
  if (direction == GST_PAD_SINK)
    return gst_texel_bits_caps_from_raw(caps, &settings);

  g_autoptr(GstCaps) raw = gst_texel_bits_caps_to_raw(caps);
  if (settings.threshold == TX_BITS_NO_THRESHOLD)
    return g_steal_pointer(&raw);
  g_autoptr(GstCaps) gray = gst_caps_from_string("video/x-raw,format=GRAY8");
  return gst_caps_intersect_full(raw, gray, GST_CAPS_INTERSECT_FIRST);
}

static gboolean start(GstTexelFilter *filter, GError **error) {
  TxBitsSettings settings = published_settings(filter);
  if (settings.invert && settings.threshold == TX_BITS_NO_THRESHOLD)
    GST_ELEMENT_WARNING(filter, LIBRARY, SETTINGS, ("invert does nothing without a threshold"),
                        (NULL));
  return tx_bits_settings_check(&settings, error);
}

static gboolean set_caps(GstTexelFilter *filter, GstCaps *in, GstCaps *out, GError **error) {
  return gst_texel_bits_format_from_caps(&GST_TEXEL_BIT_ROTATE(filter)->format, out, error);
}

static gboolean process(GstTexelFilter *filter, const GstTexelFrames *frames, GError **error) {
  TxBitsJob job;
  tx_bits_prepare(&job, &GST_TEXEL_BIT_ROTATE(filter)->format, TX_BITS_ROTATE, frames->in,
                  frames->out[0].data);
  return gst_texel_filter_launch(filter, &tx_bits_kernel, &job, error);
}

/* The sizes take any number: GObject would only log one that is out of range, and carry on with
 * the default, where `start` gives an error. */
static void install_properties(GObjectClass *klass) {
  const TxBitsSettings *defaults = &gst_texel_bits_defaults;
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING;
  GParamSpec *specs[N_PROPERTIES] = {
      [PROP_LAYOUT] = g_param_spec_enum("layout", "Layout", "How the bits are arranged",
                                        GST_TYPE_TEXEL_BITS_LAYOUT, defaults->layout, flags),
      [PROP_BIT_ORDER] =
          g_param_spec_enum("bit-order", "Bit order", "The order of bits in an output byte",
                            GST_TYPE_TEXEL_BIT_ORDER, defaults->bit_order, flags),
      [PROP_THRESHOLD] = g_param_spec_int(
          "threshold", "Threshold",
          "Make each pixel of a GRAY8 frame one bit, set from this value (0 to 255) up (-1: off)",
          G_MININT, G_MAXINT, defaults->threshold, flags),
      [PROP_INVERT] = g_param_spec_boolean("invert", "Invert",
                                           "Set the bits of the pixels below the threshold instead",
                                           defaults->invert, flags),
      [PROP_HEAD_LENGTH] = g_param_spec_int("head-length", "Head length",
                                            "swath: rows in a band, a positive multiple of 8",
                                            G_MININT, G_MAXINT, defaults->head_length, flags),
      [PROP_STRIDE] = g_param_spec_int(
          "stride", "Stride", "planes: bytes in a row of a bit plane (0: as few as hold the row)",
          G_MININT, G_MAXINT, defaults->stride, flags),
      [PROP_PLANE_MASK] = g_param_spec_uint64("plane-mask", "Plane mask",
                                              "planes: the bits of a pixel to keep (default: all)",
                                              0, G_MAXUINT64, defaults->plane_mask, flags),
      [PROP_BLOCK_SIZE] = g_param_spec_int(
          "block-size", "Block size",
          "shuffle: pixels in a block, a multiple of 8 (0: as the bitshuffle library chooses)",
          G_MININT, G_MAXINT, defaults->block_size, flags),
  };
  klass->set_property = set_property;
  klass->get_property = get_property;
  klass->dispatch_properties_changed = dispatch_properties_changed;
  g_object_class_install_properties(klass, N_PROPERTIES, specs);
}

static void gst_texel_bit_rotate_class_init(GstTexelBitRotateClass *klass) {
  install_properties(G_OBJECT_CLASS(klass));
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "Bit rotation", "Filter/Converter/Video",
      "Transposes the bits of frames into swaths, bit planes or shuffled blocks",
      "The texel authors");

  GstTexelFilterClass *filter = GST_TEXEL_FILTER_CLASS(klass);
  GstCaps *raw = gst_texel_bits_raw_caps();
  gst_texel_filter_class_add_pads(filter, raw, gst_texel_bits_caps_from_raw(raw, NULL));
  filter->transform_caps = transform_caps;
  filter->start = start;
  filter->set_caps = set_caps;
  filter->process = process;
}

static void gst_texel_bit_rotate_init(GstTexelBitRotate *self) {
  self->properties = self->published = gst_texel_bits_defaults;
}
