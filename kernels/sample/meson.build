kernel_sources += files(
  'color.c',
  'cpu.c',
  'format.c',
  'plan-map.c',
  'plan-planes.c',
  'sample.c',
  'views.c',
)
