core_sources += files('bands.c', 'measure.c', 'noise.c')
