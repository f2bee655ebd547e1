support_lib = static_library('texel-test-support',
  'backends.c',
  'guarded-plane.c',
  dependencies: kernels_dep)
support_dep = declare_dependency(link_with: support_lib, dependencies: kernels_dep)
