foreach name : [
  'bayer',
  'bits',
  'color',
  'compose',
  'dither',
  'fields',
  'geometry',
  'lens',
  'routes',
  'sample-batch',
  'sample-exact',
  'sample-pairs',
  'tensor-random',
  'tensor-routes',
]
  test(name, executable(name, name + '.c', dependencies: support_dep), suite: 'kernels',
    protocol: 'tap', timeout: 300)
endforeach

# The longest, so its groups run side by side, and first.
sample_random = executable('sample-random', 'sample-random.c', dependencies: support_dep)
foreach group : ['sample', 'layouts', 'staged', 'alpha']
  test('random-' + group, sample_random, args: ['--run-prefix', '/' + group], suite: 'kernels',
    protocol: 'tap', timeout: 300, priority: 1)
endforeach

test('sample-scratch', executable('sample-scratch', 'sample-scratch.c', dependencies: support_dep,
  link_args: '-Wl,--wrap=tx_host_alloc'), suite: 'kernels', protocol: 'tap', timeout: 300)

opencl_dep = dependency('OpenCL', required: false, include_type: 'system')
if opencl_dep.found()
  test('sample-opencl', executable('sample-opencl', 'sample-opencl.c',
    dependencies: [support_dep, opencl_dep]), suite: 'kernels', protocol: 'tap', timeout: 300)
endif
