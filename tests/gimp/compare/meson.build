gimp_suites += {'compare': files('suite.c', '../denoise/suite.c')}
