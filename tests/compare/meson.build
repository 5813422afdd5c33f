core_suites += {'compare': files('suite.c')}
