#include "gst/base/child-pads.h"

#include <string.h>

static GObject *get_child_by_index(GstChildProxy *proxy, guint index) {
  GST_OBJECT_LOCK(proxy);
  GObject *pad = g_list_nth_data(GST_ELEMENT(proxy)->sinkpads, index);
  if (pad)
    gst_object_ref(pad);
  GST_OBJECT_UNLOCK(proxy);
  return pad;
}

static guint get_children_count(GstChildProxy *proxy) {
  GST_OBJECT_LOCK(proxy);
  guint count = GST_ELEMENT(proxy)->numsinkpads;
  GST_OBJECT_UNLOCK(proxy);
  return count;
}

void gst_texel_child_pads_init(GstChildProxyInterface *interface) {
  interface->get_child_by_index = get_child_by_index;
  interface->get_children_count = get_children_count;
}

GstPad *gst_texel_child_pad_added(GstElement *element, GstPad *pad) {
  if (pad)
    gst_child_proxy_child_added(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_OBJECT_NAME(pad));
  return pad;
}

void gst_texel_child_pad_removed(GstElement *element, GstPad *pad) {
  gst_child_proxy_child_removed(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_OBJECT_NAME(pad));
}

guint gst_texel_child_pad_number(GstPad *pad) {
  const char *digits = strchr(GST_OBJECT_NAME(pad), '_');
  return digits ? (guint)g_ascii_strtoull(digits + 1, NULL, 10) : 0;
}
