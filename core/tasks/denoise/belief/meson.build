core_sources += files('channels.c', 'experts.c', 'pairs.c')
