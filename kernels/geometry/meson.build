kernel_sources += files('geometry.c', 'matrix.c', 'number-list.c')
