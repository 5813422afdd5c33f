core_sources += files('observation.c')
