foreach name : [
  'bits',
  'geometry',
  'lens',
  'sample-exact',
  'sample-random',
]
  test(name, executable(name, name + '.c', dependencies: support_dep), suite: 'kernels',
    protocol: 'tap', timeout: 300)
endforeach

opencl_dep = dependency('OpenCL', required: false, include_type: 'system')
if opencl_dep.found()
  test('sample-opencl', executable('sample-opencl', 'sample-opencl.c',
    dependencies: [support_dep, opencl_dep]), suite: 'kernels', protocol: 'tap', timeout: 300)
endif
