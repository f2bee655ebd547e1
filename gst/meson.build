subdir('readers')

gst_sources = files(
  'api/converter.c',
  'api/geometry.c',
  'api/memory.c',
  'api/wrap.c',
  'base/aggregator.c',
  'base/child-pads.c',
  'base/device-holder.c',
  'base/element.c',
  'base/filter.c',
  'base/frame.c',
  'base/input.c',
  'base/one-view.c',
  'base/output.c',
  'base/sampling-filter.c',
  'base/source.c',
  'base/stand-in.c',
  'base/transform.c',
  'caps/bayer.c',
  'caps/bits.c',
  'caps/color.c',
  'caps/formats.c',
  'caps/layout.c',
  'caps/multiview.c',
  'caps/raw.c',
  'caps/sampler.c',
  'caps/tensor.c',
  'caps/video-format.c',
  'deinterlace/caps.c',
  'deinterlace/field-queue.c',
  'deinterlace/labels.c',
  'deinterlace/pixels.c',
  'elements/bit-rotate.c',
  'elements/bit-unrotate.c',
  'elements/bits-framer.c',
  'elements/debayer.c',
  'elements/deinterlace.c',
  'elements/dewarp.c',
  'elements/dither.c',
  'elements/mixer.c',
  'elements/plugin.c',
  'elements/remap.c',
  'elements/sample.c',
  'elements/tensor.c',
  'elements/transfer.c',
  'log.c',
  'memory/buffer-pool.c',
  'memory/caps-features.c',
  'memory/default-strides.c',
  'memory/host-packing.c',
  'memory/memory.c',
  'memory/table.c',
  'mixer/caps.c',
  'mixer/pad.c',
  'mixer/painter.c',
  'mixer/seating.c',
  'mixer/settings.c',
  'readers/preprocessor/preprocessor.c',
  'tensor/assembler.c',
  'tensor/collector.c',
  'tensor/colors.c',
  'tensor/heads.c',
  'tensor/meta.c',
  'tensor/outlet.c',
  'tensor/pad.c',
  'tensor/pick.c',
  'tensor/regions.c',
  'tensor/settings.c',
  'tensor/waiting.c',
  'view/color-settings.c',
  'view/live-view.c',
  'view/metas/foreign-meta.c',
  'view/metas/metas.c',
  'view/metas/transform-meta.c',
  'view/object-settings.c',
  'view/orientation-tag.c',
  'view/points.c',
  'view/property-value.c',
  'view/property.c',
  'view/queries.c',
  'view/settings-store.c',
  'view/settings.c',
  'view/view.c',
  'view/warp-loader.c',
)
headers_dep = declare_dependency(include_directories: 'public', dependencies: gst_deps)
plugin_deps = [readers_dep, headers_dep]

# 1.22 has the library too, but without streams and with another ABI.
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: '>= 1.24', include_type: 'system',
  required: get_option('cuda-memory').require(have_cuda, error_message: 'it needs nvcc'))
if gst_cuda_dep.found()
  gst_sources += files('memory/cuda-bridge.c')
  plugin_deps += [gst_cuda_dep, cuda_headers_dep]
else
  gst_sources += files('memory/cuda-bridge-stub.c')
endif
summary('memory:CUDAMemory', gst_cuda_dep.found(), bool_yn: true, section: 'Back ends')

# An SDK may have the .pc file without the library.
analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24', include_type: 'system',
  required: false)
have_analytics = analytics_dep.found() and cc.has_function(
  'gst_buffer_add_analytics_relation_meta', dependencies: analytics_dep)
if have_analytics
  gst_sources += files('view/metas/analytics-meta.c')
  plugin_deps += analytics_dep
else
  gst_sources += files('view/metas/analytics-meta-stub.c')
endif
config.set10('TX_HAVE_ANALYTICS', have_analytics)
summary('Analytics metas', have_analytics, bool_yn: true, section: 'Metadata')

# Tests and benchmarks link this, to reach what the plugin does not export.
plugin_lib = static_library('texel-gst', gst_sources, dependencies: plugin_deps, pic: true)
plugin_dep = declare_dependency(link_with: plugin_lib, dependencies: plugin_deps)

# The library holds all the code, so that an application and the plugin share one copy of it.
texel_lib = shared_library('gsttexel-1.0', link_whole: plugin_lib, dependencies: plugin_deps,
  include_directories: 'public', soversion: 0, install: true)
texel_dep = declare_dependency(link_with: texel_lib, dependencies: headers_dep,
  variables: {'pluginsdir': meson.current_build_dir()})
meson.override_dependency('gstreamer-texel-1.0', texel_dep)

# GStreamer's registry goes by the plugin's date, but Meson alone would link it anew only when the
# library's symbols change.
library_stamp = custom_target(input: texel_lib, output: 'library.stamp',
  command: ['touch', '@OUTPUT@'])
plugin = shared_module('gsttexel', 'elements/plugin-module.c', dependencies: texel_dep,
  link_depends: library_stamp, install: not get_option('wheel'),
  install_dir: get_option('libdir') / 'gstreamer-1.0', install_rpath: '$ORIGIN/..')

install_headers('public/gst/texel/plane.h', 'public/gst/texel/texel.h',
  subdir: 'gstreamer-1.0/gst/texel')
import('pkgconfig').generate(texel_lib, name: 'gstreamer-texel-1.0', subdirs: 'gstreamer-1.0',
  description: 'Access to the frames and the geometry of the texel elements',
  requires: ['gstreamer-1.0 >= 1.20', 'gstreamer-video-1.0'],
  variables: {'pluginsdir': '${libdir}/gstreamer-1.0'})
