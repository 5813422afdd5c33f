gimp_suites += {'gegl': files('suite.c', '../denoise/suite.c')}
