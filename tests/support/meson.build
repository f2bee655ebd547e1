support_lib = static_library('texel-test-support',
  'backends.c',
  'reference/bayer.c',
  'reference/bits.c',
  'reference/bitshuffle.c',
  'reference/color.c',
  'colors.c',
  'reference/dither.c',
  'reference/fields.c',
  'files.c',
  'reference/filter.c',
  'formats.c',
  'reference/mix.c',
  'guarded-frame.c',
  'guarded-plane.c',
  'process.c',
  'random-job.c',
  'random-warp.c',
  'round-trip.c',
  'reference/sample.c',
  'reference/stages.c',
  'reference/tensor.c',
  'test-device.c',
  'reference/warp.c',
  dependencies: kernels_dep)
support_dep = declare_dependency(link_with: support_lib, dependencies: kernels_dep)

if kernels_only
  gst_check_dep = disabler()
  element_support_dep = disabler()
  subdir_done()
endif
gst_check_dep = dependency('gstreamer-check-1.0', include_type: 'system',
  required: get_option('tests'), disabler: true)
controller_dep = dependency('gstreamer-controller-1.0', include_type: 'system')
element_support_lib = static_library('texel-element-support',
  'gst/copy-log.c',
  'gst/elements.c',
  'gst/frames.c',
  'gst/h264.c',
  'gst/random-line.c',
  'gst/sampling.c',
  'gst/tensors.c',
  'gst/unpacked.c',
  dependencies: [support_dep, plugin_dep, gst_check_dep, controller_dep])
sanitizer_sources = get_option('b_sanitize') == 'thread' ? files('gst/thread-sanitizer.c') : []
element_support_dep = declare_dependency(link_with: element_support_lib, sources: sanitizer_sources,
  dependencies: [support_dep, plugin_dep, gst_check_dep, controller_dep])
