kernel_sources += files('matrix.c')
