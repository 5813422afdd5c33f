core_sources += files('bp.c', 'potential.c')
kernel_sources += files('cliques.c', 'pairs.c')
