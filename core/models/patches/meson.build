core_sources += files('canvas.c', 'labels.c', 'patches.c', 'peel.c', 'pyramid.c', 'seams.c')
kernel_sources += files('kernels.c')
