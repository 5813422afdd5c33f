core_sources += files('cliques.c', 'descent.c', 'experts.c', 'gradient.c')
kernel_sources += files('kernels.c')
trainers += {'mrf-train-foe': files('train.c')}
