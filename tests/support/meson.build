support_lib = static_library('texel-test-support',
  'backends.c',
  'bits-reference.c',
  'bitshuffle.c',
  'color-reference.c',
  'formats.c',
  'guarded-frame.c',
  'guarded-plane.c',
  'sample-reference.c',
  dependencies: kernels_dep)
support_dep = declare_dependency(link_with: support_lib, dependencies: kernels_dep)
