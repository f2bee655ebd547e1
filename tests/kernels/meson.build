foreach name : [
  'bits',
  'geometry',
  'sample-exact',
  'sample-random',
]
  test(name, executable(name, name + '.c', dependencies: support_dep), suite: 'kernels',
    protocol: 'tap', timeout: 300)
endforeach
