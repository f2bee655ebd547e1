gst_sources = files(
  'backend.c',
  'bit-rotate.c',
  'bit-unrotate.c',
  'bits-caps.c',
  'bits-framer.c',
  'buffer-pool.c',
  'caps-features.c',
  'element.c',
  'filter.c',
  'filter-negotiation.c',
  'frame.c',
  'layout.c',
  'log.c',
  'memory.c',
  'orientation-tag.c',
  'plugin.c',
  'sample.c',
  'sampler.c',
  'sampler-caps.c',
  'sampler-metas.c',
  'sampler-settings.c',
  'transfer.c',
  'transform-meta.c',
  'video-format.c',
)
plugin_deps = [kernels_dep, gst_deps]

# 1.22 has the library too, but without streams and with another ABI.
gst_cuda_dep = dependency('gstreamer-cuda-1.0', version: '>= 1.24', include_type: 'system',
  required: get_option('cuda-memory').require(have_cuda, error_message: 'it needs nvcc'))
if gst_cuda_dep.found()
  gst_sources += files('cuda-bridge.c')
  plugin_deps += [gst_cuda_dep, cuda_headers_dep]
else
  gst_sources += files('cuda-bridge-stub.c')
endif
summary('memory:CUDAMemory', gst_cuda_dep.found(), bool_yn: true, section: 'Back ends')

# Tests and benchmarks link this, to reach what the plugin does not export.
plugin_lib = static_library('texel-gst', gst_sources, dependencies: plugin_deps, pic: true)
plugin_dep = declare_dependency(link_with: plugin_lib, dependencies: plugin_deps)

plugin = shared_module('gsttexel', link_whole: plugin_lib, dependencies: plugin_deps,
  install: true, install_dir: get_option('libdir') / 'gstreamer-1.0')
