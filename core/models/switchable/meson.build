core_sources += files('calibration.c', 'exact.c', 'outliers.c', 'switchable.c')
kernel_sources += files('kernels.c')
