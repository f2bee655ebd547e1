kernel_sources += files('lens.c', 'region.c', 'table-index.c', 'undistort.c')
