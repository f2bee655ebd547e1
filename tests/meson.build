subdir('support')

if tests_option.allowed()
  # For a build with -Db_sanitize=address,undefined. What the leak tracer finds fails the test.
  add_test_setup('leaks', timeout_multiplier: 4, env: {
    'G_SLICE': 'always-malloc',
    'GST_TRACERS': 'leaks',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  })
  subdir('common')
  subdir('kernels')
  subdir('readers')
  subdir('elements')
  subdir('api')
endif

if bench_option.allowed()
  subdir('bench')
endif
