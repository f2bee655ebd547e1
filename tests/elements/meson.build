element_tests = [
  'backend',
  'bits',
  'color',
  'deinterlace',
  'deinterlace-streams',
  'device-holder',
  'dither',
  'early-meta',
  'every-format',
  'faults',
  'file-changes',
  'interlaced',
  'log',
  'neighbours',
  'overlap',
  'random-lines',
  'sample-caps',
  'sample-changes',
  'sample-metas',
  'sample-pixels',
  'slow-frames',
  'stress',
  'transfer',
  'warps',
]

foreach name : element_tests
  test(name, executable(name, name + '.c', dependencies: element_support_dep),
    suite: 'elements', protocol: 'tap', timeout: 300)
endforeach

test('debayer', executable('debayer', 'debayer.c', dependencies: element_support_dep),
  env: {'G_TEST_SRCDIR': meson.project_source_root()}, suite: 'elements', protocol: 'tap',
  timeout: 300)

if gst_cuda_dep.found()
  cuda_memory_test = executable('cuda-memory', 'cuda-memory.c', dependencies: element_support_dep)
  test('cuda-memory', cuda_memory_test, suite: 'elements', protocol: 'tap', timeout: 300)
  test('cuda-memory-blocking', cuda_memory_test, env: {'CUDA_LAUNCH_BLOCKING': '1'},
    suite: 'elements', protocol: 'tap', timeout: 300)
endif
