core_suites += {'tiles': files('tiles.c')}
