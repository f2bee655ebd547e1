kernel_sources += files('format.c')
