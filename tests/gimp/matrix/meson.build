gimp_suites += {'matrix': files('filters.c', 'suite.c')}
