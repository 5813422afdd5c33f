core_sources += files('measure.c', 'noise.c')
