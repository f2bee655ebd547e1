subdir('support')

if tests_option.allowed()
  # For a build with -Db_sanitize=address,undefined. What the leak tracer finds fails the test.
  add_test_setup('leaks', timeout_multiplier: 4, env: {
    'G_SLICE': 'always-malloc',
    'GST_TRACERS': 'leaks',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  })
  # For a build with -Db_sanitize=thread. GLib's own allocator would hide the reuse of memory.
  add_test_setup('races', timeout_multiplier: 4, env: {
    'G_SLICE': 'always-malloc',
    'TSAN_OPTIONS': 'halt_on_error=1',
  })
  # For the tests that run stock programs with the built plugin.
  users_env = environment({
    'G_TEST_SRCDIR': meson.project_source_root(),
    'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  })
  users_env.prepend('GST_PLUGIN_PATH', meson.project_build_root() / 'gst')
  users_env.prepend('PYTHONPATH', meson.current_source_dir() / 'support')

  subdir('common')
  subdir('kernels')
endif

if tests_option.allowed() and not kernels_only
  subdir('readers')
  subdir('view')
  subdir('elements')
  subdir('launch')
  subdir('mixer')
  subdir('tensor')
  subdir('api')
  subdir('released')
  if have_python
    subdir('python')
    subdir('models')
  endif
  if have_cuda
    subdir('driver')
  endif
endif

if bench_option.allowed()
  subdir('bench')
endif
