core_sources += files('maxflow.c', 'potts.c')
