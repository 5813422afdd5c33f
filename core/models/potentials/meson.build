core_sources += files('observation.c', 'pairwise.c', 'potentials.c', 'range.c')
