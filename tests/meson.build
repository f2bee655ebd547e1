subdir('support')

if get_option('tests').allowed()
  subdir('common')
  subdir('kernels')
  subdir('elements')
endif

if get_option('bench').allowed()
  subdir('bench')
endif
