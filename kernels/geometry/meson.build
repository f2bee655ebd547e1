kernel_sources += files('geometry.c', 'inverse.c', 'matrix.c', 'number-list.c')
