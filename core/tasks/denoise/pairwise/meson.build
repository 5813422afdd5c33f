core_sources += files('nlmeans.c', 'switchable.c')
kernel_sources += files('nlmeans_kernels.c')
