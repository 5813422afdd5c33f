core_sources += files('grid.c', 'solve.c')
kernel_sources += files('kernels.c')
