/* Makes an element's sink pads its children, so that a launch line can set sink_0::crop-left. */
#pragma once

#include <gst/gst.h>

/* For G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, ...). */
void gst_texel_child_pads_init(GstChildProxyInterface *interface);

/* For request_new_pad(), with what the parent class gave, which may be NULL, and is returned. */
GstPad *gst_texel_child_pad_added(GstElement *element, GstPad *pad);

/* For release_pad(), before it chains up. */
void gst_texel_child_pad_removed(GstElement *element, GstPad *pad);

/* The number in a name such as sink_3, or 0. */
guint gst_texel_child_pad_number(GstPad *pad);
