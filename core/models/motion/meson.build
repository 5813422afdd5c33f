core_sources += files('cliques.c', 'cuts.c', 'dust.c', 'flow.c', 'pixels.c')
kernel_sources += files('clique_kernels.c', 'flow_kernels.c')
